// A rule may make a constant on its way: the high part of a symbol, as `lui %hi(x)` before `lw %lo(x)`, or a mask that
// goes from an integer register to a float's. That is no node, so the selector neither shares it nor takes it out of a
// loop. This does both, where it would for a constant; the allocator may make it again.
#include "select/selector.h"

#include "machine/moves.h"
#include "support/memo.h"

// A virtual register whose value follows from numbers and symbols alone.
typedef struct {
    InstructionId maker; // 0 for any other
    BlockId block;
    uint32_t scope;           // in which it is shared
    VirtualRegister stand_in; // that has taken its place, or 0
} MadeConstant;

typedef struct {
    Selector *selector;
    Code *code;
    AnswerMemo known;        // by a hash of a constant and its scope: the register that has it
    MadeConstant *constants; // by virtual register
    bool is_changed;
} PartSharer;

static VirtualRegister current(const PartSharer *sharer, VirtualRegister id) {
    while (sharer->constants[id].stand_in)
        id = sharer->constants[id].stand_in;
    return id;
}

static bool makes_constant(const PartSharer *sharer, const CodeInstruction *instruction) {
    const InstructionInfo *info = code_info(sharer->code, instruction);
    const CodeOperand *operands = code_operands(sharer->code, instruction);
    if (info->output_count != 1 || info->properties & ~INSTRUCTION_REPEATABLE ||
        instruction->opcode < OPCODE_FIRST_DESCRIBED || operands[0].kind != CODE_VIRTUAL || operands[0].part)
        return false;
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_VIRTUAL ? !sharer->constants[operands[i].id].maker
                                             : operands[i].kind == CODE_PHYSICAL)
            return false;
    return !*info->implicit_defs && !*info->implicit_uses && info->cost <= 2 * PLAIN_COST;
}

static bool is_high_part(const Code *code, const CodeInstruction *instruction) {
    const Machine *machine = code->context->machine;
    const CodeOperand *operands = code_operands(code, instruction);
    return instruction->operand_count == 2 && operands[1].kind == CODE_SYMBOL &&
           (operands[1].transform ||
            (instruction->rule &&
             machine->nonterminals[machine->rules[instruction->rule - 1].result].kind == NONTERMINAL_MODE));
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
static void move_to_end(Code *code, MadeConstant *constant, BlockId home) {
    CodeCursor cursor = {.code = code, .block = home, .before = code_block(code, home)->last};
    while (code_has(code, code_at(code, code_at(code, cursor.before)->previous), INSTRUCTION_TERMINATES))
        cursor.before = code_at(code, cursor.before)->previous;
    cg_code_remove(code, constant->block, constant->maker);
    code_link(&cursor, *code_at(code, constant->maker));
    constant->maker = code->instructions.count - 1;
    constant->block = home;
}

// A scope is the block before a loop, or else a stretch of a block with no call in it. What the constant is made from
// goes there first.
static void share(PartSharer *sharer, VirtualRegister id, uint32_t scope) {
    Code *code = sharer->code;
    const Block *blocks = sharer->selector->function->blocks.items;
    MadeConstant *constant = &sharer->constants[id];
    bool is_home = scope < code->blocks.count;
    if (is_home && blocks[constant->block].position <= blocks[scope].position)
        return;
    const CodeInstruction instruction = *code_at(code, constant->maker);
    uint64_t hash = (uint64_t)scope << 32 | instruction.opcode;
    for (uint32_t i = 1; i < instruction.operand_count; i++) {
        const CodeOperand *operand = &code_operands(code, &instruction)[i];
        if (operand->kind == CODE_VIRTUAL)
            share(sharer, current(sharer, operand->id), scope);
        hash = (hash * 65599 + input_id(sharer, operand)) * 65599 + (uint64_t)operand->value;
    }
    uint64_t *known = cg_memo_answer(sharer->selector->arena, &sharer->known, hash << 1 | 1);
    const MadeConstant *earlier = &sharer->constants[*known];
    if (*known && earlier->scope == scope && make_the_same(sharer, code_at(code, earlier->maker), &instruction)) {
        constant->stand_in = (VirtualRegister)*known;
        cg_code_remove(code, constant->block, constant->maker);
    } else {
        *known = id;
        constant->scope = scope;
        if (is_home)
            move_to_end(code, constant, scope);
    }
    sharer->is_changed |= is_home || constant->stand_in;
}

// One instruction that makes a plain constant is left where it is: it may be all that an argument or a phi needs.
static void share_in_block(PartSharer *sharer, BlockId block, uint32_t *stretch) {
    Code *code = sharer->code;
    BlockId home = sharer->selector->blocks[block].constant_home;
    ++*stretch;
    for (InstructionId id = code_block(code, block)->first, next = 0; id; id = next) {
        const CodeInstruction *instruction = code_at(code, id);
        next = instruction->next;
        *stretch += code_has(code, instruction, INSTRUCTION_CALLS);
        if (!makes_constant(sharer, instruction))
            continue;
        VirtualRegister made = code_operands(code, instruction)->id;
        sharer->constants[made] = (MadeConstant){.maker = id, .block = block};
        if (is_high_part(code, instruction) || (home != NO_BLOCK && !sharer->selector->blocks[block].is_among_calls &&
                                                !code_has(code, instruction, INSTRUCTION_REPEATABLE)))
            share(sharer, made, home == NO_BLOCK ? *stretch : home);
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
    PartSharer sharer = {selector, code,
                         .constants = ARENA_NEW(selector->arena, MadeConstant, code->virtual_types.count)};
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
