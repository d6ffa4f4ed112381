// Clang gathers all of a function's computed gotos into one block. Giving each its own copy again saves a jump, and
// gives the processor a separate history by which to predict each.
#include "late/layout.h"

enum { LONGEST_DISPATCH = 6 };

static bool is_dispatch(const Context *context, const Code *code, const CodeBlock *block) {
    uint32_t length = block->end_instruction - block->first_instruction;
    return block->loop_depth && length && length <= LONGEST_DISPATCH &&
           code_info(context, &code->instructions.items[block->end_instruction - 1])->properties &
               INSTRUCTION_JUMPS_INDIRECTLY;
}

// The dispatch that is the only way out of a block, or NULL.
static const CodeBlock *dispatch_after(const Context *context, const Code *code, const CodeBlock *block) {
    uint32_t length = block->end_instruction - block->first_instruction;
    const CodeInstruction *end = &code->instructions.items[block->end_instruction];
    if (!length || end[-1].opcode != context->machine->jump ||
        (length > 1 && code_branch_target(context, code, &end[-2])))
        return NULL;
    const CodeBlock *next = &code->blocks.items[code_operands(code, &end[-1])->id];
    return is_dispatch(context, code, next) ? next : NULL;
}

static void append_range(Context *context, Code *code, uint32_t first, uint32_t end) {
    for (uint32_t index = first; index < end; index++) {
        CodeInstruction instruction = code->instructions.items[index];
        ARRAY_PUSH(&context->function_arena, code->instructions, instruction);
    }
}

void cg_layout_repeat_dispatches(Context *context, Code *code) {
    for (uint32_t i = 0; code->labels.count && i < code->order.count; i++) {
        CodeBlock *block = &code->blocks.items[code->order.items[i]];
        const CodeBlock *dispatch = block->loop_depth ? dispatch_after(context, code, block) : NULL;
        if (!dispatch)
            continue;
        uint32_t first = code->instructions.count;
        append_range(context, code, block->first_instruction, block->end_instruction - 1);
        append_range(context, code, dispatch->first_instruction, dispatch->end_instruction);
        block->first_instruction = first;
        block->end_instruction = code->instructions.count;
    }
}
