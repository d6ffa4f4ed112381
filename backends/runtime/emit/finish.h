// From a lowered function to the instructions that are printed or simulated.
#ifndef CG_EMIT_FINISH_H
#define CG_EMIT_FINISH_H

#include "mir/code.h"

// Selects, allocates, builds the frame, orders the blocks and mends branches that are out of range. Only described
// instructions are left, and a block that does not end with a jump falls through to the next in Code.order.
Code *cg_finish_function(Context *context, Function *lowered);

#endif
