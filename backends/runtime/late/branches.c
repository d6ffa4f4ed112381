// A branch reaches only so far. Distances are summed from the most that each instruction and each padding can take, so
// one that fits here fits in the assembler too.
#include "late/layout.h"

#include "machine/evaluate.h"

typedef struct {
    Code *code;
    const Machine *machine;
    int64_t *addresses; // by block
    bool *far;          // by instruction
} Mender;

// A far branch gains a jump, and perhaps another that takes the place of falling through.
static int64_t size_of(const Mender *mender, const CodeInstruction *instruction) {
    int64_t size = code_size(mender->code, instruction);
    int64_t jump_size = mender->machine->instructions[mender->machine->jump].size;
    return mender->far[code_id(mender->code, instruction)] ? size + 2 * jump_size : size;
}

static void measure(Mender *mender) {
    const Code *code = mender->code;
    int64_t address = 0;
    FOR_EACH_BLOCK (id, code) {
        address += code_block(code, id)->alignment;
        mender->addresses[id] = address;
        FOR_EACH_INSTRUCTION (instruction, code, id) {
            if (instruction->opcode == mender->machine->jump)
                instruction->opcode = mender->machine->short_jump;
            address += size_of(mender, instruction);
        }
    }
}

static bool reaches(const Mender *mender, Opcode opcode, int64_t distance) {
    const OperandInfo *label = mender->code->descriptors[opcode].operands;
    while (label->kind != OPERAND_LABEL)
        label++;
    return evaluate_accepts(mender->machine, label->accepts, distance);
}

static bool mark_far_branches(Mender *mender, BlockId id) {
    const Code *code = mender->code;
    int64_t address = mender->addresses[id];
    bool marked = false;
    FOR_EACH_INSTRUCTION (instruction, code, id) {
        const CodeOperand *target = code_branch_target(code, instruction);
        int64_t distance = target ? mender->addresses[target->id] - address : 0;
        address += size_of(mender, instruction);
        bool *far = &mender->far[code_id(code, instruction)];
        if (!target || (!*far && reaches(mender, instruction->opcode, distance)))
            continue;
        if (!reaches(mender, mender->machine->jump, distance))
            cg_fail_at(&code->context->failure, instruction->line,
                       "the function '%s' is too large: no jump of %s goes %lld bytes",
                       module_symbol(code->context, code->symbol)->name, mender->machine->name, (long long)distance);
        marked |= !*far;
        *far = true;
    }
    return marked;
}

static void place_next(Code *code, BlockId id) {
    ARRAY_PUSH(&code->context->function_arena, code->order, id);
}

// Makes `inverse REST; jump TARGET; REST:`, or with no inverse `branch NEAR; jump REST; NEAR: jump TARGET; REST:`.
// Gives the block REST, which takes all that followed the branch and its bundle.
static BlockId split_far_branch(Code *code, BlockId id, InstructionId branch) {
    Opcode inverse = code_info(code, code_at(code, branch))->inverse;
    BlockId rest = cg_code_add_block_like(code, id);
    BlockId near = inverse ? rest : cg_code_add_block_like(code, id);
    InstructionId following = code_at(code, branch)->next;
    while (code_at(code, following)->bundled)
        following = code_at(code, following)->next;
    cg_code_split_block(code, id, following, rest);

    CodeOperand *label = code_branch_target(code, code_at(code, branch));
    BlockId target = label->id;
    label->id = near;
    CodeCursor cursor = {.code = code, .block = id, .line = code_at(code, branch)->line};
    if (inverse) {
        code_at(code, branch)->opcode = inverse;
    } else {
        cg_code_insert_jump(&cursor, rest);
        place_next(code, cursor.block = near);
    }
    cg_code_insert_jump(&cursor, target);
    place_next(code, rest);
    return rest;
}

static void mend_block(Mender *mender, BlockId id) {
    Code *code = mender->code;
    place_next(code, id);
    for (InstructionId next = code_block(code, id)->first; next;) {
        InstructionId at = next;
        next = code_at(code, at)->next;
        if (!mender->far[at])
            continue;
        if (code_has(code, code_at(code, at), INSTRUCTION_JUMPS)) {
            CodeCursor cursor = {.code = code, .block = id, .before = next, .line = code_at(code, at)->line};
            cg_code_insert_jump(&cursor, code_branch_target(code, code_at(code, at))->id);
            cg_code_remove(code, id, at);
        } else {
            id = split_far_branch(code, id, at);
            next = code_block(code, id)->first;
        }
    }
}

void cg_layout_mend_branches(Code *code) {
    CgArena *arena = &code->context->function_arena;
    Mender mender = {code, code->context->machine, ARENA_NEW(arena, int64_t, code->blocks.count),
                     ARENA_NEW(arena, bool, code->instructions.count)};
    bool any = false;
    // A branch that is far stays far, so this ends.
    for (bool marked = true; marked; any |= marked) {
        measure(&mender);
        marked = false;
        FOR_EACH_BLOCK (id, code)
            marked |= mark_far_branches(&mender, id);
    }
    if (!any)
        return;
    uint32_t count = code->order.count;
    const BlockId *old_order = cg_code_take_order(code);
    for (uint32_t i = 0; i < count; i++)
        mend_block(&mender, old_order[i]);
}
