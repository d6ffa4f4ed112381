#ifndef CG_LATE_REPEATS_H
#define CG_LATE_REPEATS_H

#include "mir/edit.h"

// Drops the instructions that give registers what they hold already, and makes others cheaper from what they hold.
void cg_repeats_remove(Code *code);

#endif
