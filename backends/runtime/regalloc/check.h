// Proves that an allocation is right, with no knowledge of how it was made.
#ifndef CG_REGALLOC_CHECK_H
#define CG_REGALLOC_CHECK_H

#include "mir/code.h"

#define NO_ORIGIN ((InstructionId)0)

// What the allocator claims of a finished instruction. The checker trusts none of it.
typedef struct {
    InstructionId instruction; // the selector's that it is or repeats, or NO_ORIGIN for a move
    InstructionId serves;      // the selector's copy to a reserved register that it helps to do, or 0
    bool swapped;              // its commuting operands have changed places
} Origin;

// A copy of the code that allocation will not touch.
Code cg_check_snapshot(const Code *code);

// Fails, saying which instruction is wrong and why, unless `after` does what `before` does. `reserved_units` has a bit
// for each register unit that this function may not use, beyond the registers that none may. In both versions, the
// instructions of each block have consecutive ids, as selection and allocation leave them.
void cg_check_allocation(const Code *before, const Code *after, const Origin *origins, const uint64_t *reserved_units);

#endif
