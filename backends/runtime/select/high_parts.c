// A rule may make a value on its way that other rules could use: the high part of a symbol, as `lui %hi(x)` before
// `lw %lo(x)`; a base plus the high part of an offset; or a mask that goes from an integer register to a float's. That
// is no node, so the selector neither shares it nor takes it out of a loop. This does both, where it would for a
// constant; the allocator may make it again.
#include "select/selector.h"

#include "machine/moves.h"
#include "support/memo.h"

// What is known of a virtual register.
typedef struct {
    InstructionId maker;      // if that can be moved
    bool is_constant;         // and it follows from numbers and symbols alone
    BlockId block;            // that writes it
    uint32_t scope;           // in which it is shared
    VirtualRegister stand_in; // that has taken its place, or 0
} MadeValue;

typedef struct {
    Selector *selector;
    Code *code;
    AnswerMemo known;  // by a hash of a constant and its scope: the register that has it
    MadeValue *values; // by virtual register
    bool is_changed;
} PartSharer;

static VirtualRegister current(const PartSharer *sharer, VirtualRegister id) {
    while (sharer->values[id].stand_in)
        id = sharer->values[id].stand_in;
    return id;
}

static bool can_move(const Code *code, const CodeInstruction *instruction) {
    const InstructionInfo *info = code_info(code, instruction);
    const CodeOperand *operands = code_operands(code, instruction);
    if (info->output_count != 1 || info->properties & ~INSTRUCTION_REPEATABLE || info->cost > 2 * PLAIN_COST ||
        instruction->opcode < OPCODE_FIRST_DESCRIBED || operands[0].kind != CODE_VIRTUAL || operands[0].part)
        return false;
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_PHYSICAL)
            return false;
    return !*info->implicit_defs && !*info->implicit_uses;
}

static bool reads_only_constants(const PartSharer *sharer, const CodeInstruction *instruction) {
    const CodeOperand *operands = code_operands(sharer->code, instruction);
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_VIRTUAL && !sharer->values[operands[i].id].is_constant)
            return false;
    return true;
}

// Of two blocks that both dominate some third.
static bool is_no_later(const PartSharer *sharer, BlockId first, BlockId second) {
    const Block *blocks = sharer->selector->function->blocks.items;
    return blocks[first].position <= blocks[second].position;
}

static bool can_go_home(const PartSharer *sharer, const CodeInstruction *instruction, BlockId home) {
    const CodeOperand *operands = code_operands(sharer->code, instruction);
    for (uint32_t i = 1; home != NO_BLOCK && i < instruction->operand_count; i++) {
        const MadeValue *input =
            operands[i].kind == CODE_VIRTUAL ? &sharer->values[current(sharer, operands[i].id)] : NULL;
        if (input && !input->is_constant && !is_no_later(sharer, input->block, home))
            return false;
    }
    return home != NO_BLOCK;
}

// A symbol's high part, or a step toward an address.
static bool is_high_part(const Code *code, const CodeInstruction *instruction) {
    const Machine *machine = code->context->machine;
    const CodeOperand *operands = code_operands(code, instruction);
    if (instruction->operand_count == 2 && operands[1].kind == CODE_SYMBOL && operands[1].transform)
        return true;
    const Rule *rule = instruction->rule ? &machine->rules[instruction->rule - 1] : NULL;
    return rule && expression_at(machine, rule->pattern)->type == TYPE_INTEGER(machine->data_address_bits) &&
           machine->nonterminals[rule->result].kind == NONTERMINAL_MODE;
}

static uint32_t input_id(const PartSharer *sharer, const CodeOperand *operand) {
    return operand->kind == CODE_VIRTUAL  ? current(sharer, operand->id)
           : operand->kind == CODE_SYMBOL ? operand->id
                                          : 0;
}

static bool make_the_same(const PartSharer *sharer, const CodeInstruction *first, const CodeInstruction *second) {
    const Code *code = sharer->code;
    const CodeOperand *left = code_operands(code, first), *right = code_operands(code, second);
    bool same = first->opcode == second->opcode && first->operand_count == second->operand_count &&
                code->virtual_types.items[left->id] == code->virtual_types.items[right->id];
    for (uint32_t i = 1; same && i < first->operand_count; i++)
        same = left[i].kind == right[i].kind && input_id(sharer, &left[i]) == input_id(sharer, &right[i]) &&
               left[i].value == right[i].value && left[i].transform == right[i].transform &&
               left[i].part == right[i].part;
    return same;
}

// The instruction keeps its operands, under a new id.
static void move_to_end(Code *code, MadeValue *value, BlockId home) {
    CodeCursor cursor = {.code = code, .block = home, .before = code_block(code, home)->last};
    while (code_has(code, code_at(code, code_at(code, cursor.before)->previous), INSTRUCTION_TERMINATES))
        cursor.before = code_at(code, cursor.before)->previous;
    cg_code_remove(code, value->block, value->maker);
    code_link(&cursor, *code_at(code, value->maker));
    value->maker = code->instructions.count - 1;
    value->block = home;
}

// A scope is the block before a loop, or else a stretch of a block with no call in it. What the constant is made from
// goes there first.
static void share(PartSharer *sharer, VirtualRegister id, uint32_t scope) {
    Code *code = sharer->code;
    MadeValue *value = &sharer->values[id];
    bool is_home = scope < code->blocks.count;
    if (is_home && is_no_later(sharer, value->block, scope))
        return;
    const CodeInstruction instruction = *code_at(code, value->maker);
    uint64_t hash = (uint64_t)scope << 32 | instruction.opcode;
    for (uint32_t i = 1; i < instruction.operand_count; i++) {
        const CodeOperand *operand = &code_operands(code, &instruction)[i];
        const MadeValue *input = operand->kind == CODE_VIRTUAL ? &sharer->values[current(sharer, operand->id)] : NULL;
        if (input && input->is_constant && (is_home || input->block == value->block))
            share(sharer, current(sharer, operand->id), scope);
        hash = (hash * 65599 + input_id(sharer, operand)) * 65599 + (uint64_t)operand->value;
    }
    uint64_t *known = cg_memo_answer(sharer->selector->arena, &sharer->known, hash << 1 | 1);
    const MadeValue *earlier = &sharer->values[*known];
    if (*known && earlier->scope == scope && (is_home || earlier->maker < value->maker) &&
        make_the_same(sharer, code_at(code, earlier->maker), &instruction)) {
        value->stand_in = (VirtualRegister)*known;
        cg_code_remove(code, value->block, value->maker);
    } else {
        *known = id;
        value->scope = scope;
        if (is_home)
            move_to_end(code, value, scope);
    }
    sharer->is_changed |= is_home || value->stand_in;
}

// One instruction that makes a plain constant is left where it is: it may be all that an argument or a phi needs.
static void share_in_block(PartSharer *sharer, BlockId block, uint32_t *stretch) {
    Code *code = sharer->code;
    const BlockState *state = &sharer->selector->blocks[block];
    ++*stretch;
    for (InstructionId id = code_block(code, block)->first, next = 0; id; id = next) {
        const CodeInstruction *instruction = code_at(code, id);
        next = instruction->next;
        *stretch += code_has(code, instruction, INSTRUCTION_CALLS);
        const CodeOperand *operands = code_operands(code, instruction);
        for (uint32_t i = 0; i < instruction->operand_count && operands[i].flags & CODE_WRITTEN; i++)
            if (operands[i].kind == CODE_VIRTUAL)
                sharer->values[operands[i].id].block = block;
        if (!can_move(code, instruction))
            continue;
        MadeValue *value = &sharer->values[operands->id];
        value->maker = id;
        value->is_constant = reads_only_constants(sharer, instruction);
        if (is_high_part(code, instruction))
            share(sharer, operands->id,
                  can_go_home(sharer, instruction, state->constant_home) ? state->constant_home : *stretch);
        else if (value->is_constant && state->constant_home != NO_BLOCK && !state->is_among_calls &&
                 !code_has(code, instruction, INSTRUCTION_REPEATABLE))
            share(sharer, operands->id, state->constant_home);
    }
}

// What is moved may come between a comparison and its branch, and be spilled there.
static bool has_fragile_flags(const Selector *selector) {
    for (uint32_t i = 0; i < selector->cache->flags.count; i++)
        if (cg_move_flag_is_fragile(selector->context, selector->cache->flags.items[i]))
            return true;
    return selector->flags && selector->cache->is_narrow;
}

void cg_high_parts_share(Selector *selector) {
    if (has_fragile_flags(selector) || (selector->flags && selector->function->is_unoptimised))
        return;
    Code *code = selector->code;
    PartSharer sharer = {selector, code, .values = ARENA_NEW(selector->arena, MadeValue, code->virtual_types.count)};
    uint32_t stretch = code->blocks.count;
    // A home comes before its loop, so nothing is met twice.
    FOR_EACH_BLOCK (block, code)
        share_in_block(&sharer, block, &stretch);
    if (!sharer.is_changed)
        return;
    cg_dead_close_gaps(selector);
    for (uint32_t i = 0; i < code->operands.count; i++) {
        CodeOperand *operand = &code->operands.items[i];
        if (operand->kind == CODE_VIRTUAL && !(operand->flags & CODE_WRITTEN))
            operand->id = current(&sharer, operand->id);
    }
}
