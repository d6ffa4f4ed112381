// Clang gathers all of a function's computed gotos into one block. Giving each its own copy again saves a jump, and
// gives the processor a separate history by which to predict each.
#include "late/layout.h"

enum { LONGEST_DISPATCH = 12 };

static bool is_dispatch(const Code *code, BlockId id) {
    const CodeBlock *block = code_block(code, id);
    if (!block->loop_depth || !code_has(code, code_at(code, block->last), INSTRUCTION_JUMPS_INDIRECTLY))
        return false;
    uint32_t length = 0;
    FOR_EACH_INSTRUCTION (instruction, code, id)
        if (++length > LONGEST_DISPATCH || code_has(code, instruction, INSTRUCTION_IS_ASSEMBLY)) // it may define labels
            return false;
    return true;
}

// The dispatch that is the only way out of a block, or NO_BLOCK.
static BlockId dispatch_after(const Code *code, const CodeBlock *block) {
    const CodeInstruction *last = code_at(code, block->last);
    if (!block->last || last->opcode != code->context->machine->jump ||
        code_branch_target(code, code_at(code, last->previous)))
        return NO_BLOCK;
    BlockId next = code_operands(code, last)->id;
    return is_dispatch(code, next) ? next : NO_BLOCK;
}

void cg_layout_repeat_dispatches(Code *code) {
    if (!code->labels.count || code->context->machine->minimises_size)
        return;
    FOR_EACH_BLOCK (id, code) {
        const CodeBlock *block = code_block(code, id);
        BlockId dispatch = block->loop_depth ? dispatch_after(code, block) : NO_BLOCK;
        if (dispatch == NO_BLOCK)
            continue;
        cg_code_remove(code, id, block->last);
        for (InstructionId next = code_block(code, dispatch)->first; next; next = code_at(code, next)->next)
            cg_code_insert_twin(&(CodeCursor){.code = code, .block = id}, next);
    }
}
