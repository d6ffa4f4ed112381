// Loops that the processor counts by itself. This half finds them in a lowered function; late/timing.h has the other.
#ifndef CG_LOWER_COUNTED_LOOPS_H
#define CG_LOWER_COUNTED_LOOPS_H

#include "ir/function.h"

// The loops that an earlier try at the function could not close, by the lines of their last branches.
typedef struct {
    ARRAY(uint32_t) lines;
    bool is_all;
} RefusedLoops;

// Gives each innermost loop whose number of rounds is known on entry a block before it, which ends with an
// OP_WRITE_REGISTER of that number to the counter. The loop's last branch becomes an OP_BR with two successors: the
// loop's top, and its exit.
void cg_counted_loops_find(Context *context, Function *function, const RefusedLoops *refused);

#endif
