// A branch reaches only so far. Distances are summed from the most that each instruction and each padding can take, so
// one that fits here fits in the assembler too.
#include "late/layout.h"

#include "machine/evaluate.h"

typedef struct {
    Context *context;
    Code *code;
    int64_t *addresses; // by block
    bool *far;          // by instruction
} Mender;

// A far branch gains a jump, and perhaps another that takes the place of falling through.
static int64_t size_of(const Mender *mender, uint32_t index) {
    const Machine *machine = mender->context->machine;
    int64_t size = code_info(mender->context, &mender->code->instructions.items[index])->size;
    return mender->far[index] ? size + 2 * (int64_t)machine->instructions[machine->jump].size : size;
}

static void measure(Mender *mender) {
    const Code *code = mender->code;
    int64_t address = 0;
    for (uint32_t i = 0; i < code->order.count; i++) {
        const CodeBlock *block = &code->blocks.items[code->order.items[i]];
        address += block->alignment;
        mender->addresses[code->order.items[i]] = address;
        for (uint32_t index = block->first_instruction; index < block->end_instruction; index++)
            address += size_of(mender, index);
    }
}

static bool reaches(const Machine *machine, Opcode opcode, int64_t distance) {
    const OperandInfo *label = machine->instructions[opcode].operands;
    while (label->kind != OPERAND_LABEL)
        label++;
    return evaluate_accepts(machine, label->accepts, distance);
}

static bool mark_far_branches(Mender *mender, BlockId id) {
    Context *context = mender->context;
    const CodeBlock *block = &mender->code->blocks.items[id];
    int64_t address = mender->addresses[id];
    bool marked = false;
    for (uint32_t index = block->first_instruction; index < block->end_instruction; index++) {
        const CodeInstruction *instruction = &mender->code->instructions.items[index];
        const CodeOperand *target = code_branch_target(context, mender->code, instruction);
        int64_t distance = target ? mender->addresses[target->id] - address : 0;
        address += size_of(mender, index);
        if (!target || (!mender->far[index] && reaches(context->machine, instruction->opcode, distance)))
            continue;
        if (!reaches(context->machine, context->machine->jump, distance))
            cg_fail_at(&context->failure, instruction->line,
                       "the function '%s' is too large: no jump of %s goes %lld bytes",
                       module_symbol(context, mender->code->symbol)->name, context->machine->name, (long long)distance);
        marked |= !mender->far[index];
        mender->far[index] = true;
    }
    return marked;
}

static BlockId new_block_like(Mender *mender, BlockId id) {
    CodeBlock block = mender->code->blocks.items[id];
    block.alignment = 0;
    ARRAY_PUSH(&mender->context->function_arena, mender->code->blocks, block);
    return mender->code->blocks.count - 1;
}

// Makes `inverse REST; jump TARGET; REST:`, or with no inverse `branch NEAR; jump REST; NEAR: jump TARGET; REST:`.
static void append_far_branch(Mender *mender, CodeInstruction branch, BlockId id) {
    Code *code = mender->code;
    const InstructionInfo *info = code_info(mender->context, &branch);
    CodeOperand *label = code_branch_target(mender->context, code, &branch);
    BlockId target = label->id;
    if (info->properties & INSTRUCTION_JUMPS) {
        code_append_jump(mender->context, code, target, branch.line);
        return;
    }
    BlockId rest = new_block_like(mender, id);
    BlockId near = info->inverse ? rest : new_block_like(mender, id);
    label->id = near;
    branch.opcode = info->inverse ? info->inverse : branch.opcode;
    ARRAY_PUSH(&mender->context->function_arena, code->instructions, branch);
    if (!info->inverse) {
        code_append_jump(mender->context, code, rest, branch.line);
        code_open_block(mender->context, code, near);
    }
    code_append_jump(mender->context, code, target, branch.line);
    code_open_block(mender->context, code, rest);
}

static void rewrite(Mender *mender) {
    Code *code = mender->code;
    Code old = code_start_again(mender->context, code);
    for (uint32_t i = 0; i < old.order.count; i++) {
        BlockId id = old.order.items[i];
        CodeBlock block = code->blocks.items[id];
        code_open_block(mender->context, code, id);
        for (uint32_t index = block.first_instruction; index < block.end_instruction; index++) {
            if (mender->far[index])
                append_far_branch(mender, old.instructions.items[index], id);
            else
                ARRAY_PUSH(&mender->context->function_arena, code->instructions, old.instructions.items[index]);
        }
    }
    code_close_block(code);
}

void cg_layout_mend_branches(Context *context, Code *code) {
    CgArena *arena = &context->function_arena;
    Mender mender = {context, code, ARENA_NEW(arena, int64_t, code->blocks.count),
                     ARENA_NEW(arena, bool, code->instructions.count)};
    for (uint32_t i = 0; i < code->instructions.count; i++)
        if (code->instructions.items[i].opcode == context->machine->jump)
            code->instructions.items[i].opcode = context->machine->short_jump;
    bool any = false;
    // A branch that is far stays far, so this ends.
    for (bool marked = true; marked; any |= marked) {
        measure(&mender);
        marked = false;
        for (uint32_t i = 0; i < code->order.count; i++)
            marked |= mark_far_branches(&mender, code->order.items[i]);
    }
    if (any)
        rewrite(&mender);
}
