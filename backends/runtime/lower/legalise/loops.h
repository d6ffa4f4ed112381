// Loops that stand for one operation, such as a shift by a variable count on a machine that shifts only by one.
#ifndef CG_LOWER_LEGALISE_LOOPS_H
#define CG_LOWER_LEGALISE_LOOPS_H

#include "lower/builder/builder.h"

typedef struct {
    BlockId header;
    NodeId first_phi;
    Handle values[2]; // as they are at the start of each round
} Loop;

// Starts a loop that carries two values. cg_loop_repeat_if ends the current block.
Loop cg_loop_begin(Builder *builder, Handle first, Handle second);
void cg_loop_repeat_if(Builder *builder, const Loop *loop, Handle condition, Handle first, Handle second, BlockId exit);

#endif
