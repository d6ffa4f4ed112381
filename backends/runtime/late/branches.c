// Short forms, branches and pools change each other's distances, so one loop settles them all. Each instruction starts
// as short as its operands allow. A round plans the pools for the present lengths, and lengthens each branch that does
// not reach: to a longer form, then to a branch round a jump, and a jump to one that uses a register. Nothing is ever
// shortened, so the rounds end, and the pools of the last one are inserted.
//
// Distances are summed from the most that each instruction and each padding can take, so one that fits here fits in the
// assembler too. A skip reaches over exactly one instruction, whatever its size.
#include "late/layout.h"

#include "late/extents.h"

#include <string.h>

typedef struct {
    Code *code;
    const Machine *machine;
    ARRAY(InstructionExtent) extents; // by instruction
    int64_t *addresses;               // by block

    bool has_skips;
    // In this round:
    bool has_grown, has_far_ones;
    const CodeInstruction *far_jump; // one of those
} Mender;

static InstructionExtent *extent_of(const Mender *mender, const CodeInstruction *instruction) {
    return &mender->extents.items[code_id(mender->code, instruction)];
}

static void make_shortest(const Mender *mender, const CodeInstruction *instruction) {
    extent_of(mender, instruction)->form = 0;
    cg_short_forms_advance(mender->code, instruction, extent_of(mender, instruction));
}

// Gives extents to the instructions that are new since the last round.
static void start_round(Mender *mender) {
    Code *code = mender->code;
    const Machine *machine = mender->machine;
    bool has_short_forms = context_has_short_forms(code->context);
    uint32_t known = mender->extents.count, count = code->instructions.count;
    ARRAY_RESERVE(&code->context->function_arena, mender->extents, count - known + (known ? 0 : count / 4));
    for (CodeInstruction *instruction = code_at(code, known); instruction < code_at(code, count); instruction++) {
        ARRAY_PUSH(&code->context->function_arena, mender->extents, (InstructionExtent){0});
        if (instruction->opcode == machine->jump)
            instruction->opcode = machine->short_jump;
        mender->has_skips |= code_has(code, instruction, INSTRUCTION_SKIPS);
        if (has_short_forms)
            make_shortest(mender, instruction);
    }
    mender->addresses = ARENA_NEW(&code->context->function_arena, int64_t, code->blocks.count);
    mender->has_grown = mender->has_far_ones = false;
    mender->far_jump = NULL;
}

// ---- Finding what does not reach ----

static int64_t room_of(const Mender *mender, const CodeInstruction *instruction) {
    return extent_size(mender->code, mender->extents.items, instruction) + extent_of(mender, instruction)->pool_bytes;
}

static void measure(Mender *mender) {
    const Code *code = mender->code;
    int64_t address = 0;
    FOR_EACH_BLOCK (id, code) {
        address += code_block(code, id)->alignment;
        mender->addresses[id] = address;
        FOR_EACH_INSTRUCTION (instruction, code, id)
            address += room_of(mender, instruction);
    }
}

static void lengthen(Mender *mender, CodeInstruction *instruction, int64_t distance, bool is_skipped) {
    const Code *code = mender->code;
    const Machine *machine = mender->machine;
    InstructionExtent *extent = extent_of(mender, instruction);
    bool jumps = code_has(code, instruction, INSTRUCTION_JUMPS);
    if (extent->form) {
        cg_short_forms_advance(code, instruction, extent);
    } else if (instruction->opcode == machine->short_jump && machine->jump != machine->short_jump) {
        instruction->opcode = machine->jump;
        make_shortest(mender, instruction);
    } else if (extent->is_tight || instruction->opcode == machine->sizes->far_jump || (jumps && is_skipped)) {
        cg_fail_at(&code->context->failure, instruction->line,
                   "the function '%s' is too large: no jump of %s goes %lld bytes",
                   module_symbol(code->context, code->symbol)->name, machine->name, (long long)distance);
    } else {
        mender->has_far_ones = extent->is_far = true;
        mender->far_jump = jumps ? instruction : mender->far_jump;
    }
    mender->has_grown = true;
}

static void lengthen_all(Mender *mender) {
    const Code *code = mender->code;
    bool is_skipped = false;
    FOR_EACH_BLOCK (id, code) {
        int64_t address = mender->addresses[id];
        FOR_EACH_INSTRUCTION (instruction, code, id) {
            const CodeOperand *target = code_branch_target(code, instruction);
            int64_t distance = target ? mender->addresses[target->id] - address : 0;
            address += room_of(mender, instruction);
            bool skips = code_has(code, instruction, INSTRUCTION_SKIPS);
            if (target && !skips &&
                !label_reaches(
                    mender->machine,
                    &code->descriptors[extent_opcode(mender->machine, instruction, *extent_of(mender, instruction))],
                    distance))
                lengthen(mender, instruction, distance, is_skipped);
            is_skipped = instruction->opcode < OPCODE_FIRST_DESCRIBED ? is_skipped : skips;
        }
    }
}

// ---- Rewriting it ----

// For a branch with a jump after it already: makes `branch NEAR; jump OTHER; NEAR: jump TARGET`.
static void go_round_jump(Code *code, BlockId id, InstructionId branch) {
    BlockId near = cg_code_add_block_like(code, id);
    CodeOperand *label = code_branch_target(code, code_at(code, branch));
    BlockId target = label->id;
    label->id = near;
    cg_code_insert_jump(&(CodeCursor){.code = code, .block = near, .line = code_at(code, branch)->line}, target);
    code_place_next(code, near);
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
        code_place_next(code, cursor.block = near);
    }
    cg_code_insert_jump(&cursor, target);
    code_place_next(code, rest);
    return rest;
}

static void mend_block(Mender *mender, BlockId id) {
    Code *code = mender->code;
    code_place_next(code, id);
    for (InstructionId next = code_block(code, id)->first; next;) {
        InstructionId at = next;
        next = code_at(code, at)->next;
        if (at >= mender->extents.count || !mender->extents.items[at].is_far)
            continue;
        mender->extents.items[at].is_far = false;
        if (code_has(code, code_at(code, at), INSTRUCTION_JUMPS)) {
            cg_far_jumps_rewrite(code, id);
            continue;
        }
        const CodeInstruction *after = code_at(code, next);
        if (!code_info(code, code_at(code, at))->inverse && code_has(code, after, INSTRUCTION_JUMPS) && !after->next) {
            mender->extents.items[next].is_far = false; // until the next round, as its block is no longer the last
            go_round_jump(code, id, at);
        } else {
            id = split_far_branch(code, id, at);
            next = code_block(code, id)->first;
        }
        mender->extents.items[at].is_tight = true;
        make_shortest(mender, code_at(code, at));
    }
}

static void mend_far_ones(Mender *mender) {
    Code *code = mender->code;
    uint32_t count = code->order.count;
    const BlockId *old_order = cg_code_take_order(code);
    for (uint32_t i = 0; i < count; i++)
        mend_block(mender, old_order[i]);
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
            if (instruction->opcode != OPCODE_LABEL && (skipped++ || !can_be_skipped(code, instruction)))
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
                marked = extent_of(mender, instruction)->is_far = true;
    return marked;
}

// ---- The pass ----

static bool can_skip_jump(const Machine *machine, Opcode jump) {
    return !jump || is_one_line(&machine->instructions[jump]);
}

static void mend_skips(Mender *mender) {
    const Machine *machine = mender->machine;
    if (!mender->has_skips || !mark_far_skips(mender))
        return;
    if (!can_skip_jump(machine, machine->jump) || !can_skip_jump(machine, machine->short_jump))
        cg_fail_at(&mender->code->context->failure, 0, "a skip cannot go over a jump of %s, which is several lines",
                   machine->name);
    mend_far_ones(mender);
    start_round(mender);
}

bool cg_layout_settle_lengths(Code *code) {
    Mender mender = {.code = code, .machine = code->context->machine};
    start_round(&mender);
    mend_skips(&mender);
    PoolPlan *pools;
    for (;; start_round(&mender)) {
        pools = cg_pools_plan(code, mender.extents.items);
        measure(&mender);
        lengthen_all(&mender);
        if (!mender.has_grown)
            break;
        if (mender.far_jump && !cg_far_jumps_have_register(code, mender.far_jump->line))
            return false;
        if (mender.has_far_ones)
            mend_far_ones(&mender);
    }
    cg_short_forms_apply(code, mender.extents.items);
    if (pools)
        cg_pools_insert(pools);
    cg_layout_relay_branches(code);
    return true;
}
