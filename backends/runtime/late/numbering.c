#include "late/numbering.h"

#include "machine/evaluate.h"
#include "machine/subclasses.h"

#include <string.h>

static CgArena *arena_of(const Numbering *numbering) {
    return &numbering->flow->code->context->function_arena;
}

static const RegisterTables *tables_of(const Numbering *numbering) {
    return numbering->flow->cache->tables;
}

Numbering cg_numbering_new(const CodeFlow *flow) {
    const RegisterTables *tables = flow->cache->tables;
    Numbering numbering = {.flow = flow,
                           .bucket_mask = (uint32_t)bits_mask(bits_length(flow->code->instructions.count) + 2)};
    numbering.buckets = ARENA_NEW(arena_of(&numbering), uint32_t, numbering.bucket_mask + 1);
    numbering.now = ARENA_NEW(arena_of(&numbering), ValueNumber, tables->register_count);
    numbering.halves = tables->pair_type ? cg_subclasses_of_type(flow->cache, tables->pair_type)->lanes : NULL;
    cg_numbering_restart(&numbering);
    return numbering;
}

void cg_numbering_restart(Numbering *numbering) {
    memset(numbering->buckets, 0, ((size_t)numbering->bucket_mask + 1) * sizeof *numbering->buckets);
    numbering->values.count = 0;
    cg_numbering_unknown(numbering);
    cg_numbering_forget(numbering);
}

void cg_numbering_forget(Numbering *numbering) {
    memset(numbering->now, 0, tables_of(numbering)->register_count * sizeof *numbering->now);
}

void cg_numbering_assume_zeros(Numbering *numbering) {
    const RegisterTables *tables = tables_of(numbering);
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++)
        if (tables->registers[physical].kept_zero)
            numbering->now[physical] = cg_numbering_constant(numbering, tables->registers[physical].type, 0);
}

// ---- Values ----

ValueNumber cg_numbering_unknown(Numbering *numbering) {
    ARRAY_PUSH(arena_of(numbering), numbering->values, (NumberedValue){0});
    return numbering->values.count - 1;
}

ValueNumber cg_numbering_find(Numbering *numbering, NumberedValue value) {
    uint64_t hash = (uint64_t)value.value * 131 + value.op;
    for (size_t i = 0; i < COUNT_OF(value.operands); i++)
        hash = (hash + value.operands[i]) * 0x9e3779b97f4a7c15U;
    uint32_t *bucket = &numbering->buckets[(hash >> 32) & numbering->bucket_mask];
    for (ValueNumber number = *bucket; number; number = numbered(numbering, number)->next) {
        const NumberedValue *known = numbered(numbering, number);
        if (known->op == value.op && known->type == value.type && known->value == value.value &&
            !memcmp(known->operands, value.operands, sizeof value.operands))
            return known->same_as ? known->same_as : number;
    }
    value.next = *bucket;
    ARRAY_PUSH(arena_of(numbering), numbering->values, value);
    return *bucket = numbering->values.count - 1;
}

ValueNumber cg_numbering_constant(Numbering *numbering, ValueType type, int64_t value) {
    return cg_numbering_find(numbering,
                             (NumberedValue){OP_CONSTANT, type, .value = bits_sign_extend((uint64_t)value, type)});
}

static bool is_constant(const Numbering *numbering, ValueNumber number) {
    return numbered(numbering, number)->op == OP_CONSTANT;
}

// 0 unless all the operands are constants.
static ValueNumber fold(Numbering *numbering, const NumberedValue *value) {
    int64_t operands[3] = {0}, result;
    for (size_t i = 0; i < COUNT_OF(operands) && value->operands[i]; i++) {
        const NumberedValue *operand = numbered(numbering, value->operands[i]);
        if (operand->op != OP_CONSTANT)
            return 0;
        operands[i] = operand->type == TYPE_CONDITION ? operand->value & 1 : operand->value;
    }
    ValueType type = numbered(numbering, value->operands[0])->type;
    if (value->op == OP_ZEXT && value->type <= 64)
        return cg_numbering_constant(numbering, value->type, (int64_t)((uint64_t)operands[0] & bits_mask(type)));
    bool is_arithmetic = operator_has(value->op, OPERATOR_UNIFORM | OPERATOR_TESTS | OPERATOR_TAKES_CARRY);
    return is_arithmetic && value->op != OP_SELECT && cg_evaluate_integer(value->op, type, operands, &result)
               ? cg_numbering_constant(numbering, value->type, result)
               : 0;
}

static ValueNumber operation(Numbering *numbering, NumberedValue value);

static ValueNumber binary(Numbering *numbering, Operator op, ValueType type, ValueNumber left, ValueNumber right) {
    return operation(numbering, (NumberedValue){op, type, .operands = {left, right}});
}

// One form for the ways in which instructions say the same: `dec` sets Z if a - 1 is 0, and `subi` if a is 1.
// Gives 0 if the value has that form already. Each step leaves a smaller expression, or one without OP_SUB.
static ValueNumber simplify_with_constant(Numbering *numbering, const NumberedValue *value) {
    NumberedValue left = *numbered(numbering, value->operands[0]), right = *numbered(numbering, value->operands[1]);
    Operator op = value->op;
    if (!right.value && (op == OP_ADD || op == OP_OR || op == OP_XOR))
        return value->operands[0];
    if (op == OP_SUB)
        return binary(numbering, OP_ADD, value->type, value->operands[0],
                      cg_numbering_constant(numbering, right.type, (int64_t)(0 - (uint64_t)right.value)));
    if (op == OP_SETEQ && !right.value && (left.op == OP_SUB || left.op == OP_XOR))
        return binary(numbering, op, value->type, left.operands[0], left.operands[1]);
    if ((op == OP_ADD || op == OP_SETEQ) && left.op == OP_ADD && is_constant(numbering, left.operands[1]))
        return binary(
            numbering, op, value->type, left.operands[0],
            binary(numbering, op == OP_ADD ? OP_ADD : OP_SUB, right.type, value->operands[1], left.operands[1]));
    return 0;
}

static ValueNumber operation(Numbering *numbering, NumberedValue value) {
    ValueNumber *operands = value.operands, simpler = fold(numbering, &value);
    if (simpler)
        return simpler;
    if (operator_has(value.op, OPERATOR_COMMUTES) && !is_constant(numbering, operands[1]) &&
        (is_constant(numbering, operands[0]) || operands[0] > operands[1])) {
        ValueNumber first = operands[0];
        operands[0] = operands[1];
        operands[1] = first;
    }
    if (is_constant(numbering, operands[1]) && (simpler = simplify_with_constant(numbering, &value)))
        return simpler;
    return cg_numbering_find(numbering, value);
}

// ---- Registers ----

static PhysicalRegister half_of(const Numbering *numbering, PhysicalRegister pair, uint32_t index) {
    return register_part(numbering->flow->cache, pair, numbering->halves[index]);
}

static ValueNumber read_pair(Numbering *numbering, PhysicalRegister pair) {
    NumberedValue joined = {OP_CONCAT, .type = tables_of(numbering)->pair_type};
    for (uint32_t i = 0; i < 2; i++)
        joined.operands[i] = cg_numbering_read(numbering, half_of(numbering, pair, i));
    const NumberedValue *low = numbered(numbering, joined.operands[0]), *high = numbered(numbering, joined.operands[1]);
    if (low->op == OP_ROW && high->op == OP_ROW && low->operands[0] == high->operands[0] && low->value < high->value)
        return low->operands[0];
    return cg_numbering_find(numbering, joined);
}

ValueNumber cg_numbering_read(Numbering *numbering, PhysicalRegister physical) {
    if (numbering_is_pair(numbering, physical))
        return read_pair(numbering, physical);
    if (!numbering->now[physical])
        numbering->now[physical] = cg_numbering_unknown(numbering);
    return numbering->now[physical];
}

static void forget_units(Numbering *numbering, UnitSet units) {
    const RegisterCache *cache = numbering->flow->cache;
    FOR_EACH_UNIT(unit, units)
    for (uint32_t i = 0; i < cache->unit_holders[unit].count; i++)
        numbering->now[cache->unit_holders[unit].items[i]] = 0;
}

static void write_register(Numbering *numbering, PhysicalRegister physical, ValueNumber value) {
    if (!numbering_is_pair(numbering, physical)) {
        numbering->now[physical] = tables_of(numbering)->registers[physical].constant ? 0 : value;
        return;
    }
    for (uint32_t i = 0; i < 2; i++) {
        const NumberedValue *whole = numbered(numbering, value);
        NumberedValue half = {OP_ROW, tables_of(numbering)->pair_type / 2, {value}, .value = i};
        write_register(numbering, half_of(numbering, physical, i),
                       whole->op == OP_CONCAT ? whole->operands[i] : cg_numbering_find(numbering, half));
    }
}

// ---- Effects ----

typedef struct {
    Numbering *numbering;
    const CodeOperand *operands;
    bool are_plain;
} NumberedInstruction;

// 0 unless the expression names all of a register.
static PhysicalRegister register_of(const NumberedInstruction *instruction, const Expression *expression) {
    const CodeOperand *operand = expression->op == OP_OPERAND ? &instruction->operands[expression->value] : NULL;
    PhysicalRegister physical = (PhysicalRegister)(expression->op == OP_REGISTER               ? expression->value
                                                   : operand && operand->kind == CODE_PHYSICAL ? operand->id
                                                                                               : 0);
    return tables_of(instruction->numbering)->registers[physical].type == expression->type ? physical : 0;
}

static ValueNumber of_immediate(Numbering *numbering, const CodeOperand *operand, ValueType type) {
    if (operand->kind == CODE_NUMBER && type <= 64)
        return cg_numbering_constant(numbering, type, operand->value);
    if (operand->kind != CODE_SYMBOL)
        return cg_numbering_unknown(numbering);
    ValueNumber name = cg_numbering_constant(numbering, 64, (int64_t)operand->id << 8 | operand->transform);
    return cg_numbering_find(numbering, (NumberedValue){OP_SYMBOL, type, {name}, .value = operand->value});
}

static ValueNumber evaluate(const NumberedInstruction *instruction, const Expression *expression) {
    Numbering *numbering = instruction->numbering;
    const Machine *machine = numbering->flow->code->context->machine;
    PhysicalRegister physical = register_of(instruction, expression);
    if (physical)
        return cg_numbering_read(numbering, physical);
    if (expression->op == OP_OPERAND)
        return of_immediate(numbering, &instruction->operands[expression->value], expression->type);
    if (expression->op == OP_CONSTANT && expression->type <= 64)
        return cg_numbering_constant(numbering, expression->type, expression->value);
    if (!expression->child_count || expression->child_count > 3 || expression->op == OP_ROW ||
        expression->op == OP_CONCAT || (expression->op == OP_LOAD && !instruction->are_plain))
        return cg_numbering_unknown(numbering);

    NumberedValue value = {expression->op, expression->type, .value = expression->value};
    for (uint32_t i = 0; i < expression->child_count; i++)
        value.operands[i] = evaluate(instruction, expression_child(machine, expression, i));
    if (expression->op == OP_LOAD)
        value.operands[1] = cg_numbering_read(numbering, 0);
    return operation(numbering, value);
}

bool cg_numbering_writes(Numbering *numbering, const InstructionInfo *info, const CodeOperand *operands, bool are_plain,
                         NumberedWrites *writes) {
    const Machine *machine = numbering->flow->code->context->machine;
    NumberedInstruction instruction = {numbering, operands, are_plain};
    writes->count = 0;
    if (info == &numbering->flow->code->descriptors[OPCODE_COPY]) {
        writes->items[0].physical = (PhysicalRegister)operands[0].id;
        writes->items[writes->count++].value = cg_numbering_read(numbering, (PhysicalRegister)operands[1].id);
    }
    for (const ExpressionId *id = info->effects; id && *id; id++) {
        const Expression *effect = expression_at(machine, *id);
        if (effect->op != OP_SET)
            continue;
        PhysicalRegister physical = register_of(&instruction, expression_child(machine, effect, 0));
        if (!physical || writes->count == MOST_WRITES)
            return false;
        writes->items[writes->count].physical = physical;
        writes->items[writes->count++].value = evaluate(&instruction, expression_child(machine, effect, 1));
    }
    return true;
}

ValueNumber cg_numbering_condition(Numbering *numbering, const InstructionInfo *info, const CodeOperand *operands) {
    const Machine *machine = numbering->flow->code->context->machine;
    for (const ExpressionId *id = info->effects; *id; id++)
        if (expression_at(machine, *id)->op == OP_BRCOND)
            return evaluate(&(NumberedInstruction){numbering, operands, false},
                            expression_child(machine, expression_at(machine, *id), 0));
    return cg_numbering_unknown(numbering);
}

static void replace_held(Numbering *numbering, ValueNumber old, ValueNumber new) {
    for (PhysicalRegister physical = 1; physical < tables_of(numbering)->register_count; physical++)
        if (numbering->now[physical] == old)
            numbering->now[physical] = new;
}

void cg_numbering_learn(Numbering *numbering, ValueNumber condition, bool holds) {
    NumberedValue value = *numbered(numbering, condition);
    if (value.op == OP_CONSTANT)
        return;
    replace_held(numbering, condition, cg_numbering_constant(numbering, TYPE_CONDITION, holds));
    if (value.op == OP_XOR && is_constant(numbering, value.operands[1]))
        cg_numbering_learn(numbering, value.operands[0], !holds);
}

// What is stored last can be loaded again.
static void note_stores(const NumberedInstruction *instruction, const InstructionInfo *info) {
    Numbering *numbering = instruction->numbering;
    const Machine *machine = numbering->flow->code->context->machine;
    NumberedValue load = {0};
    uint32_t count = 0;
    for (const ExpressionId *id = info->effects; id && *id; id++) {
        const Expression *effect = expression_at(machine, *id);
        if (effect->op != OP_STORE)
            continue;
        const Expression *value = expression_child(machine, effect, 0);
        load = (NumberedValue){OP_LOAD, value->type, .value = effect->value, .same_as = evaluate(instruction, value)};
        load.operands[0] = evaluate(instruction, expression_child(machine, effect, 1));
        count++;
    }
    load.operands[1] = numbering->now[0] = cg_numbering_unknown(numbering);
    if (count == 1 && instruction->are_plain)
        cg_numbering_find(numbering, load);
}

static void pass_call(Numbering *numbering, UnitAccesses accesses) {
    const CodeFlow *flow = numbering->flow;
    forget_units(numbering,
                 units_union(units_union(accesses.writes, accesses.clobbers), units_union(flow->flags, flow->fixed)));
    numbering->now[0] = 0;
    cg_numbering_assume_zeros(numbering);
}

void cg_numbering_step(Numbering *numbering, const CodeInstruction *instruction) {
    const CodeFlow *flow = numbering->flow;
    const Code *code = flow->code;
    const InstructionInfo *info = code_info(code, instruction);
    const CodeOperand *operands = code_operands(code, instruction);
    UnitAccesses accesses = cg_flow_accesses(flow, instruction);
    bool are_plain = !code->has_barrier && code_has_plain_accesses(code, instruction);
    NumberedWrites writes;
    if (info->properties & INSTRUCTION_CALLS && instruction->clobbers) {
        pass_call(numbering, accesses);
        return;
    }
    if (info->properties & (INSTRUCTION_OPAQUE | INSTRUCTION_CALLS) ||
        !cg_numbering_writes(numbering, info, operands, are_plain, &writes)) {
        cg_numbering_forget(numbering);
        return;
    }
    // A volatile load may be how a program learns that a handler has changed its variables.
    if (info->properties & INSTRUCTION_STORES || (info->properties & INSTRUCTION_LOADS && !are_plain))
        note_stores(&(NumberedInstruction){numbering, operands, are_plain}, info);
    // These are not instructions yet. They may change any flag that is not live, and a spill what the frame keeps.
    if (instruction->opcode == OPCODE_SPILL || instruction->opcode == OPCODE_RELOAD)
        accesses.writes =
            units_union(accesses.writes, units_union(flow->constant, flow_index_units(flow, instruction)));
    if (instruction->opcode < OPCODE_FIRST_DESCRIBED)
        accesses.writes = units_union(accesses.writes, flow->flags);
    forget_units(numbering, accesses.writes);
    for (uint32_t i = 0; i < writes.count; i++)
        write_register(numbering, writes.items[i].physical, writes.items[i].value);
}
