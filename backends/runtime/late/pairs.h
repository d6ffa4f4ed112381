#ifndef CG_LATE_PAIRS_H
#define CG_LATE_PAIRS_H

#include "mir/edit.h"

// Joins two loads, or two stores, of neighbouring places, if the machine has an instruction with both effects.
// The code is CODE_FRAMED.
void cg_pairs_fuse(Code *code);
// Joins the copies of two halves into one copy of their pair, if the machine has that.
void cg_pairs_fuse_copies(Code *code);

#endif
