// Checks finished code by its effects, for `--check`. On every path to a return or a tail call, the stack pointer and
// the registers that the convention keeps must be the caller's, and control must go to the caller. Spill slots, stack
// objects and stack arguments must be reached where the frame has put them.
//
// The state on entry comes from the effects of the machine's own call, so this also finds a description whose calls,
// returns and ABI disagree with each other.
#ifndef CG_FRAME_CHECK_CHECK_H
#define CG_FRAME_CHECK_CHECK_H

#include "mir/code.h"

// The code is CODE_ORDERED. Fails at the first fault.
void cg_frame_check(const Code *code);

#endif
