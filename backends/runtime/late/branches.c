// A branch reaches only so far. Distances are summed from the most that each instruction and each padding can take, so
// one that fits here fits in the assembler too. A skip reaches over exactly one instruction, whatever its size.
#include "late/layout.h"

#include "machine/evaluate.h"

#include <string.h>

typedef struct {
    Code *code;
    const Machine *machine;
    int64_t *addresses; // by block
    bool *far;          // by instruction
    bool *split;        // likewise, for a branch: it goes round a jump already
} Mender;

// A far branch gains a jump, which is short until a later round finds that it does not reach.
static int64_t size_of(const Mender *mender, const CodeInstruction *instruction) {
    const Machine *machine = mender->machine;
    int64_t size = code_size(mender->code, instruction);
    if (!mender->far[code_id(mender->code, instruction)])
        return size;
    return code_has(mender->code, instruction, INSTRUCTION_JUMPS)
               ? machine->instructions[machine->jump].size
               : size + machine->instructions[machine->short_jump].size;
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
        if (!target || code_has(code, instruction, INSTRUCTION_SKIPS) ||
            (code_has(code, instruction, INSTRUCTION_BRANCHES) && mender->split[code_id(code, instruction)]) ||
            (!*far && reaches(mender, instruction->opcode, distance)))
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

// For a branch with a jump after it already: makes `branch NEAR; jump OTHER; NEAR: jump TARGET`.
static void go_round_jump(Code *code, BlockId id, InstructionId branch) {
    BlockId near = cg_code_add_block_like(code, id);
    CodeOperand *label = code_branch_target(code, code_at(code, branch));
    BlockId target = label->id;
    label->id = near;
    cg_code_insert_jump(&(CodeCursor){.code = code, .block = near, .line = code_at(code, branch)->line}, target);
    place_next(code, near);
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

// Gives whether it split a branch.
static bool mend_block(Mender *mender, BlockId id) {
    Code *code = mender->code;
    bool has_split = false;
    place_next(code, id);
    for (InstructionId next = code_block(code, id)->first; next;) {
        InstructionId at = next;
        next = code_at(code, at)->next;
        if (!mender->far[at])
            continue;
        if (code_has(code, code_at(code, at), INSTRUCTION_JUMPS)) {
            code_at(code, at)->opcode = mender->machine->jump;
            continue;
        }
        has_split = mender->split[at] = true;
        const CodeInstruction *after = code_at(code, next);
        if (!code_info(code, code_at(code, at))->inverse && code_has(code, after, INSTRUCTION_JUMPS) && !after->next) {
            go_round_jump(code, id, at);
        } else {
            id = split_far_branch(code, id, at);
            next = code_block(code, id)->first;
        }
    }
    return has_split;
}

static bool mend_far_ones(Mender *mender) {
    Code *code = mender->code;
    uint32_t count = code->order.count;
    const BlockId *old_order = cg_code_take_order(code);
    bool has_split = false;
    for (uint32_t i = 0; i < count; i++)
        has_split |= mend_block(mender, old_order[i]);
    return has_split;
}

static void start_round(Mender *mender) {
    CgArena *arena = &mender->code->context->function_arena;
    mender->addresses = ARENA_NEW(arena, int64_t, mender->code->blocks.count);
    mender->far = ARENA_NEW(arena, bool, mender->code->instructions.count);
}

// ---- Skips ----

static bool is_one_line(const InstructionInfo *info) {
    const TemplatePiece *piece = info->text;
    for (; !strchr(piece->text, '\n'); piece++)
        if (piece->operand == NO_OPERAND)
            return piece != info->text || *piece->text;
    return false;
}

// A branch may yet become several instructions.
static bool can_be_skipped(const Code *code, const CodeInstruction *instruction) {
    return instruction->opcode >= OPCODE_FIRST_DESCRIBED &&
           instruction->opcode < code->context->machine->instruction_count &&
           !code_has(code, instruction, INSTRUCTION_BRANCHES) && is_one_line(code_info(code, instruction));
}

// `position` is that of the skip's block in the order.
static bool skip_reaches(const Code *code, uint32_t position, const CodeInstruction *skip) {
    uint32_t skipped = 0;
    for (InstructionId next = skip->next;;) {
        for (; next; next = code_at(code, next)->next) {
            const CodeInstruction *instruction = code_at(code, next);
            bool is_mark = instruction->opcode == OPCODE_LABEL || instruction->opcode == OPCODE_FRAME_NOTE;
            if (!is_mark && (skipped++ || !can_be_skipped(code, instruction)))
                return false;
        }
        if (++position == code->order.count)
            return false;
        const CodeBlock *block = code_block(code, code->order.items[position]);
        if (code->order.items[position] == code_branch_target(code, skip)->id)
            return skipped;
        if (block->alignment > 1)
            return false;
        next = block->first;
    }
}

static bool mark_far_skips(Mender *mender) {
    const Code *code = mender->code;
    bool marked = false;
    for (uint32_t position = 0; position < code->order.count; position++)
        FOR_EACH_INSTRUCTION (instruction, code, code->order.items[position])
            if (code_has(code, instruction, INSTRUCTION_SKIPS) && !skip_reaches(code, position, instruction))
                marked = mender->far[code_id(code, instruction)] = true;
    return marked;
}

// ---- The pass ----

static bool mark_all_far_branches(Mender *mender) {
    bool any = false;
    // A branch that is far stays far, so this ends.
    for (bool marked = true; marked; any |= marked) {
        measure(mender);
        marked = false;
        FOR_EACH_BLOCK (id, mender->code)
            marked |= mark_far_branches(mender, id);
    }
    return any;
}

static bool can_skip_jump(const Machine *machine, Opcode jump) {
    return !jump || is_one_line(&machine->instructions[jump]);
}

void cg_layout_mend_branches(Code *code) {
    const Machine *machine = code->context->machine;
    Mender mender = {code, machine, .split = ARENA_NEW(&code->context->function_arena, bool, code->instructions.count)};
    start_round(&mender);
    if (mark_far_skips(&mender)) {
        if (!can_skip_jump(machine, machine->jump) || !can_skip_jump(machine, machine->short_jump))
            cg_fail_at(&code->context->failure, 0, "a skip cannot go over a jump of %s, which is several lines",
                       machine->name);
        mend_far_ones(&mender);
        start_round(&mender);
    }
    // Each round but the last splits a branch, and none is split twice.
    while (mark_all_far_branches(&mender) && mend_far_ones(&mender))
        start_round(&mender);
    cg_layout_relay_branches(code);
}
