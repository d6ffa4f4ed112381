// Loops that stand for one operation, such as a shift by a variable count on a machine that shifts only by one.
#ifndef CG_LOWER_LEGALISE_LOOPS_H
#define CG_LOWER_LEGALISE_LOOPS_H

#include "lower/builder/builder.h"

enum { MOST_CARRIED = 3 };

typedef struct {
    BlockId header;
    NodeId first_phi;
    uint32_t count;
    Handle values[MOST_CARRIED]; // as they are at the start of each round
} Loop;

// Starts a loop that carries `count` values from round to round.
Loop cg_loop_begin(Builder *builder, const Handle *values, uint32_t count);

// Goes on in a new block if `condition` holds, and otherwise leaves for `exit`.
void cg_loop_continue_if(Builder *builder, Handle condition, BlockId exit);

// Ends a round with the values for the next, and goes on in `exit`.
void cg_loop_end(Builder *builder, const Loop *loop, const Handle *values, BlockId exit);

// Both of those, for a loop that is tested at its end.
void cg_loop_repeat_if(Builder *builder, const Loop *loop, Handle condition, const Handle *values);

#endif
