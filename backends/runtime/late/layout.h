// The order of a function's blocks, and the branches between them.
#ifndef CG_LATE_LAYOUT_H
#define CG_LATE_LAYOUT_H

#include "mir/code.h"

#include <assert.h>

// Copies a short block that jumps indirectly to the ends of the blocks in a loop that lead to it.
void cg_layout_repeat_dispatches(Context *context, Code *code);

// Makes blocks that end alike share their ending. Every block still ends with all its branches, but successor lists
// mean nothing afterwards.
void cg_layout_merge_tails(Context *context, Code *code);

// Skips blocks that only jump, puts the rest in an order in which likely paths fall through, and drops the jumps that
// this makes needless.
void cg_layout_blocks(Context *context, Code *code);

// Rewrites the branches whose targets are out of their reach.
void cg_layout_mend_branches(Context *context, Code *code);

// The label of a direct jump or branch, or NULL.
static inline CodeOperand *code_branch_target(const Context *context, const Code *code,
                                              const CodeInstruction *instruction) {
    if (!(code_info(context, instruction)->properties & (INSTRUCTION_JUMPS | INSTRUCTION_BRANCHES)))
        return NULL;
    CodeOperand *operand = code_operands(code, instruction);
    while (operand->kind != CODE_LABEL)
        operand++;
    return operand;
}

// ---- Writing a function out again, block by block ----

// Empties the instructions and the order, and gives what they were.
static inline Code code_start_again(Context *context, Code *code) {
    Code old = *code;
    code->instructions.items = NULL;
    code->instructions.count = code->instructions.capacity = 0;
    code->order.items = NULL;
    code->order.count = code->order.capacity = 0;
    ARRAY_RESERVE(&context->function_arena, code->instructions, old.instructions.count + old.order.count);
    return old;
}

static inline void code_close_block(Code *code) {
    assert(code->order.items);
    code->blocks.items[code->order.items[code->order.count - 1]].end_instruction = code->instructions.count;
}

static inline void code_open_block(Context *context, Code *code, BlockId id) {
    if (code->order.count)
        code_close_block(code);
    code->blocks.items[id].first_instruction = code->instructions.count;
    ARRAY_PUSH(&context->function_arena, code->order, id);
}

static inline void code_append_jump(Context *context, Code *code, BlockId to, uint32_t line) {
    code_append(context, code, context->machine->jump, &(CodeOperand){.kind = CODE_LABEL, .id = to}, 1, line);
}

#endif
