#ifndef CG_LATE_RECOLOUR_H
#define CG_LATE_RECOLOUR_H

#include "mir/code.h"

// On a machine that works on the halves of pairs, moves values to the registers in which the code costs least.
// The code is CODE_ALLOCATED.
void cg_recolour_function(Code *code);

#endif
