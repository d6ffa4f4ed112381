// Reshapes the input's loops for speed, before lowering. An optimiser leaves a loop in the form that is easiest to
// reason about, with one counter that every address is computed from; which form runs best depends on the machine.
//   rotate.c      moves a test from the top of a loop to the bottom, where bytes count
//   editor.c      adds, deletes and moves nodes
//   offsets.c     makes a sum of each phi that is a constant away from another value, in a loop or not
//   lines.c       writes an address as a linear function of a counter
//   strides.c     gives such addresses pointers of their own, where that saves instructions
//   tests.c       frees a loop of a counter that only ends it
//   delays.c      steps each counter after the last use of its old value
//   neighbours.c  brings together the loads that one instruction could make
#ifndef CG_LOOPS_LOOPS_H
#define CG_LOOPS_LOOPS_H

#include "ir/function.h"

void cg_loops_rotate(Context *context, Function *function);
void cg_loops_reshape(Context *context, Function *input);

#endif
