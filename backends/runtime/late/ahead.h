// Looks ahead from a place in ordered code, along every path, in the order in which the processor runs it. Each look is
// short and starts afresh, so the code may change between two. Every instruction that has delay slots has its bundle.
#ifndef CG_LATE_AHEAD_H
#define CG_LATE_AHEAD_H

#include "late/dependences.h"

// Just before an instruction, or with 0 at the end of the block.
typedef struct {
    BlockId block;
    InstructionId instruction;
} CodePlace;

typedef struct {
    BlockId next;     // in the order; NO_BLOCK after the last
    uint32_t entries; // how many ways lead to its start
    bool is_named;    // otherwise than by a branch, so it must keep its start
} AheadBlock;

typedef struct {
    Dependences dependences;
    Code *code;
    ARRAY(AheadBlock) blocks;
} Ahead;

// It lives in the pass arena.
Ahead cg_ahead_new(Code *code);

// How many more instructions would have to follow the one at `source` for its hazards to hold on every path. Nothing
// may be pending when control goes to another function, or to a computed address.
uint32_t cg_ahead_missing_padding(Ahead *ahead, CodePlace source);

// Whether it is sure that from `start` on, nothing reads what the units hold.
bool cg_ahead_is_dead(Ahead *ahead, CodePlace start, const uint64_t *units);

static inline CodePlace ahead_block_start(const Ahead *ahead, BlockId block) {
    return (CodePlace){block, code_block(ahead->code, block)->first};
}

// The block that runs next if this one ends without a jump, or NO_BLOCK.
static inline BlockId ahead_falls_into(const Ahead *ahead, BlockId block) {
    return code_block(ahead->code, block)->is_dead_end ? NO_BLOCK : ahead->blocks.items[block].next;
}

static inline InstructionId ahead_bundle_head(const Code *code, InstructionId id) {
    while (code_at(code, id)->bundled)
        id = code_at(code, id)->previous;
    return id;
}

#endif
