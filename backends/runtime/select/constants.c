// The selector makes a constant or an address anew in each block, and after each call. Where bytes count, this makes it
// once, in the last block that comes before all its users. If that takes a register that something else needs more, the
// allocator makes it again, or keeps it on the stack.
//
// A constant is the instruction that gives it, with any before it that serve only that one, as `lui` serves `addi`.
#include "select/selector.h"

#include "support/memo.h"

enum { LONGEST_CHAIN = 8, MOST_FLAGS = 64 };

typedef struct {
    InstructionId maker; // if that gives a constant
    BlockId block;       // of the maker
    uint32_t reads;
    uint8_t length;         // in instructions
    bool is_part;           // of another constant
    VirtualRegister leader; // the first that is the same; 0 for that one itself
    BlockId home;           // for a leader: the last block before all of them
} ConstantState;

typedef struct {
    Selector *selector;
    Code *code;
    ConstantState *states; // by virtual register
    bool *passes_flags;    // by instruction: a flag is wanted after it
    AnswerMemo leaders;    // by a hash
} ConstantSharer;

// ---- What may move ----

static uint64_t flags_of(const Selector *selector, PhysicalRegister physical) {
    uint64_t flags = 0;
    for (uint32_t i = 0; selector->flags && i < selector->cache->flags_within[physical].count; i++)
        flags |= (uint64_t)1 << selector->cache->flags_within[physical].items[i];
    return flags;
}

static void study_block(const ConstantSharer *sharer, BlockId block) {
    const Code *code = sharer->code;
    uint64_t wanted = 0;
    for (InstructionId id = code_block(code, block)->last; id; id = code_at(code, id)->previous) {
        const InstructionInfo *info = code_info(code, code_at(code, id));
        const CodeOperand *operands = code_operands(code, code_at(code, id));
        sharer->passes_flags[id] = wanted;
        for (const PhysicalRegister *def = info->implicit_defs; def && *def; def++)
            wanted &= ~flags_of(sharer->selector, *def);
        for (const PhysicalRegister *use = info->implicit_uses; use && *use; use++)
            wanted |= flags_of(sharer->selector, *use);
        for (uint32_t i = 0; i < code_at(code, id)->operand_count; i++) {
            if (operands[i].kind == CODE_PHYSICAL && !(operands[i].flags & CODE_WRITTEN))
                wanted |= flags_of(sharer->selector, (PhysicalRegister)operands[i].id);
            if (operands[i].kind == CODE_VIRTUAL)
                sharer->states[operands[i].id].reads += !(operands[i].flags & CODE_WRITTEN);
        }
    }
}

static bool only_computes(const ConstantSharer *sharer, const CodeInstruction *instruction) {
    const Machine *machine = sharer->selector->machine;
    const InstructionInfo *info = code_info(sharer->code, instruction);
    const CodeOperand *result = code_operands(sharer->code, instruction);
    if (instruction->opcode < OPCODE_FIRST_DESCRIBED || instruction->opcode >= machine->instruction_count ||
        info->output_count != 1 || info->properties & ~INSTRUCTION_REPEATABLE || *info->implicit_uses ||
        result->kind != CODE_VIRTUAL || result->part)
        return false;
    for (const PhysicalRegister *def = info->implicit_defs; *def; def++)
        if (machine->registers->registers[*def].type != TYPE_CONDITION ||
            sharer->passes_flags[code_id(sharer->code, instruction)])
            return false;
    return true;
}

// A whole address is a constant of its own, which other sums can share.
static bool can_be_part(const ConstantSharer *sharer, const CodeOperand *operand, BlockId block) {
    const ConstantState *state = &sharer->states[operand->id];
    if (!state->maker || state->reads != 1 || state->block != block || operand->part)
        return false;
    const CodeInstruction *maker = code_at(sharer->code, state->maker);
    const CodeOperand *last = &code_operands(sharer->code, maker)[maker->operand_count - 1];
    return last->kind != CODE_SYMBOL || (last->transform && state->length == 1);
}

static void find_constant(const ConstantSharer *sharer, BlockId block, const CodeInstruction *instruction) {
    const CodeOperand *operands = code_operands(sharer->code, instruction);
    uint32_t length = 1;
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        if (operands[i].kind == CODE_VIRTUAL ? !can_be_part(sharer, &operands[i], block)
                                             : operands[i].kind != CODE_NUMBER && operands[i].kind != CODE_SYMBOL)
            return;
        length += operands[i].kind == CODE_VIRTUAL ? sharer->states[operands[i].id].length : 0;
    }
    if (length > LONGEST_CHAIN)
        return;
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_VIRTUAL)
            sharer->states[operands[i].id].is_part = true;
    ConstantState *state = &sharer->states[operands->id];
    state->maker = code_id(sharer->code, instruction);
    state->block = state->home = block;
    state->length = (uint8_t)length;
}

// ---- Those that are the same ----

static const CodeInstruction *maker_of(const ConstantSharer *sharer, VirtualRegister id) {
    return code_at(sharer->code, sharer->states[id].maker);
}

static uint64_t hash_of(const ConstantSharer *sharer, VirtualRegister id) {
    const CodeOperand *operands = code_operands(sharer->code, maker_of(sharer, id));
    uint64_t hash = maker_of(sharer, id)->opcode;
    for (uint32_t i = 1; i < maker_of(sharer, id)->operand_count; i++)
        hash = hash * 65599 + (operands[i].kind == CODE_VIRTUAL ? hash_of(sharer, operands[i].id)
                                                                : (uint64_t)operands[i].value * 8191 + operands[i].id);
    return hash;
}

static bool are_the_same(const ConstantSharer *sharer, VirtualRegister first, VirtualRegister second) {
    const Code *code = sharer->code;
    const CodeOperand *left = code_operands(code, maker_of(sharer, first)),
                      *right = code_operands(code, maker_of(sharer, second));
    bool is_same = maker_of(sharer, first)->opcode == maker_of(sharer, second)->opcode &&
                   code->virtual_types.items[first] == code->virtual_types.items[second];
    for (uint32_t i = 1; is_same && i < maker_of(sharer, first)->operand_count; i++)
        is_same = left[i].kind == right[i].kind &&
                  (left[i].kind == CODE_VIRTUAL ? are_the_same(sharer, left[i].id, right[i].id)
                                                : left[i].id == right[i].id && left[i].value == right[i].value &&
                                                      left[i].transform == right[i].transform);
    return is_same;
}

// Takes the instructions out, and puts them back at the cursor if there is one.
static void move_constant(const ConstantSharer *sharer, VirtualRegister id, const CodeCursor *cursor) {
    Code *code = sharer->code;
    CodeInstruction maker = *maker_of(sharer, id);
    for (uint32_t i = 1; i < maker.operand_count; i++)
        if (code_operands(code, &maker)[i].kind == CODE_VIRTUAL)
            move_constant(sharer, code_operands(code, &maker)[i].id, cursor);
    cg_code_remove(code, sharer->states[id].block, sharer->states[id].maker);
    if (cursor)
        code_link(cursor, maker);
}

// Virtual registers are numbered in the order of the blocks, so a leader comes first in its own.
static bool join_leader(ConstantSharer *sharer, VirtualRegister id) {
    const Block *blocks = sharer->selector->function->blocks.items;
    uint64_t *known = cg_memo_answer(sharer->selector->arena, &sharer->leaders, hash_of(sharer, id) << 1 | 1);
    if (!*known || !are_the_same(sharer, (VirtualRegister)*known, id)) {
        *known = id;
        return false;
    }
    ConstantState *leader = &sharer->states[*known];
    while (!flow_dominates(&blocks[leader->home], &blocks[sharer->states[id].block]))
        leader->home = blocks[leader->home].dominator;
    sharer->states[id].leader = (VirtualRegister)*known;
    return true;
}

// Before the block's branches, and whatever gets flags or fixed registers ready for them.
static CodeCursor end_of(const ConstantSharer *sharer, BlockId block, uint32_t old_count) {
    Code *code = sharer->code;
    CodeCursor cursor = {.code = code, .block = block, .before = code_block(code, block)->last};
    for (InstructionId id; (id = code_at(code, cursor.before)->previous) && id < old_count; cursor.before = id) {
        const CodeInstruction *instruction = code_at(code, id);
        bool fixes = instruction->opcode == OPCODE_COPY && code_operands(code, instruction)->kind == CODE_PHYSICAL;
        if (!sharer->passes_flags[id] && !fixes && !code_has(code, instruction, INSTRUCTION_TERMINATES))
            break;
    }
    return cursor;
}

static void rename_to_leader(const ConstantSharer *sharer, CodeOperand *operand) {
    if (operand->kind == CODE_VIRTUAL && !(operand->flags & CODE_WRITTEN) && sharer->states[operand->id].leader)
        operand->id = sharer->states[operand->id].leader;
}

static void rewrite(const ConstantSharer *sharer) {
    Code *code = sharer->code;
    uint32_t old_count = code->instructions.count;
    for (VirtualRegister id = 1; id < code->virtual_types.count; id++) {
        const ConstantState *state = &sharer->states[id];
        if (state->leader) {
            move_constant(sharer, id, NULL);
        } else if (state->maker && state->home != state->block) {
            CodeCursor cursor = end_of(sharer, state->home, old_count);
            move_constant(sharer, id, &cursor);
        }
    }
    cg_dead_close_gaps(sharer->selector);
    for (uint32_t i = 0; i < code->operands.count; i++)
        rename_to_leader(sharer, &code->operands.items[i]);
    for (NodeId id = 1; id < sharer->selector->states.count; id++)
        rename_to_leader(sharer, &selector_state(sharer->selector, id)->location);
}

void cg_constants_share(Selector *selector) {
    Code *code = selector->code;
    // A call that may throw has to stay just before its branches.
    if (selector->cache->flags.count > MOST_FLAGS || selector->function->exceptions)
        return;
    ConstantSharer sharer = {selector, code, ARENA_NEW(selector->arena, ConstantState, code->virtual_types.count),
                             ARENA_NEW(selector->arena, bool, code->instructions.count), .leaders = {0}};
    FOR_EACH_BLOCK (block, code)
        study_block(&sharer, block);
    FOR_EACH_BLOCK (block, code)
        FOR_EACH_INSTRUCTION (instruction, code, block)
            if (only_computes(&sharer, instruction))
                find_constant(&sharer, block, instruction);
    bool has_twins = false;
    for (VirtualRegister id = 1; id < code->virtual_types.count; id++)
        if (sharer.states[id].maker && !sharer.states[id].is_part)
            has_twins |= join_leader(&sharer, id);
    if (has_twins)
        rewrite(&sharer);
}
