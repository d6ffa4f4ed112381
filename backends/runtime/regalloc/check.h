// Proves that an allocation is right, with no knowledge of how it was made.
#ifndef CG_REGALLOC_CHECK_H
#define CG_REGALLOC_CHECK_H

#include "mir/code.h"

#define NO_ORIGIN UINT32_MAX

// What the allocator claims of a finished instruction. The checker trusts none of it.
typedef struct {
    uint32_t instruction; // the selector's that it is or repeats, or NO_ORIGIN for a move
    uint32_t serves;      // 1 + the selector's copy to a reserved register that it helps to do, or 0
    bool swapped;         // its commuting operands have changed places
} Origin;

// A copy of the code that allocation will not touch.
Code cg_check_snapshot(Context *context, const Code *code);

// cg_regalloc_function without the proof. Gives the origin of each instruction.
Origin *cg_regalloc_allocate(Context *context, Code *code, const uint64_t *reserved_units, const uint64_t *saved_units);

// Fails, saying which instruction is wrong and why, unless `after` does what `before` does.
void cg_check_allocation(Context *context, const Code *before, const Code *after, const Origin *origins,
                         const uint64_t *reserved_units);

#endif
