// The selector makes a constant or an address anew in each block, and after each call. Where bytes count, this makes it
// once, in the last block that comes before all its users. If that takes a register that something else needs more, the
// allocator makes it again, or keeps it on the stack.
//
// A constant is the instruction that gives it, with any before it that serve only that one, as `lui` serves `addi`.
#include "select/gaps.h"

#include "support/memo.h"

enum { LONGEST_CHAIN = 8 };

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
    CodeGaps gaps;
    AnswerMemo leaders; // by a hash
} ConstantSharer;

// ---- What may move ----

static void count_reads(const ConstantSharer *sharer, const CodeInstruction *instruction) {
    const CodeOperand *operands = code_operands(sharer->code, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_VIRTUAL && !(operands[i].flags & CODE_WRITTEN))
            sharer->states[operands[i].id].reads++;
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

static void rename_to_leader(const ConstantSharer *sharer, CodeOperand *operand) {
    if (operand->kind == CODE_VIRTUAL && !(operand->flags & CODE_WRITTEN) && sharer->states[operand->id].leader)
        operand->id = sharer->states[operand->id].leader;
}

static void rewrite(const ConstantSharer *sharer) {
    Code *code = sharer->code;
    for (VirtualRegister id = 1; id < code->virtual_types.count; id++) {
        const ConstantState *state = &sharer->states[id];
        if (state->leader) {
            move_constant(sharer, id, NULL);
        } else if (state->maker && state->home != state->block) {
            CodeCursor cursor = cg_gaps_before(&sharer->gaps, state->home, code_block(code, state->home)->last);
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
    if (!cg_gaps_can_find(selector))
        return;
    cg_stack_arguments_delay(selector);
    ConstantSharer sharer = {selector, code, ARENA_NEW(selector->arena, ConstantState, code->virtual_types.count),
                             cg_gaps_find(selector), .leaders = {0}};
    FOR_EACH_BLOCK (block, code)
        FOR_EACH_INSTRUCTION (instruction, code, block)
            count_reads(&sharer, instruction);
    FOR_EACH_BLOCK (block, code)
        FOR_EACH_INSTRUCTION (instruction, code, block)
            if (cg_gaps_can_move(&sharer.gaps, instruction, INSTRUCTION_REPEATABLE))
                find_constant(&sharer, block, instruction);
    bool has_twins = false;
    for (VirtualRegister id = 1; id < code->virtual_types.count; id++)
        if (sharer.states[id].maker && !sharer.states[id].is_part)
            has_twins |= join_leader(&sharer, id);
    if (has_twins)
        rewrite(&sharer);
}
