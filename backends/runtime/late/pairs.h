#ifndef CG_LATE_PAIRS_H
#define CG_LATE_PAIRS_H

#include "mir/code.h"

// Joins two loads, or two stores, of neighbouring places, if the machine has an instruction with both effects.
// The code has its registers and its frame; `lowered` is what it was selected from.
void cg_pairs_fuse(Context *context, const Function *lowered, Code *code);

#endif
