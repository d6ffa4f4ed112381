#include "late/numbering.h"

#include "machine/subclasses.h"
#include "support/bits.h"

#include <string.h>

// An operator on numbered values. A load's second operand is the state of memory.
typedef struct NumberedValue {
    Operator op;
    ValueType type;
    ValueNumber operands[3];
    int64_t value;
    ValueNumber same_as; // if a store has shown that this load gives another value
    uint32_t next;
} NumberedValue;

Numbering cg_numbering_new(Code *code) {
    CgArena *arena = &code->context->function_arena;
    Numbering numbering = {.code = code,
                           .cache = cg_register_cache(code->context),
                           .bucket_mask = (uint32_t)bits_mask(bits_length(code->instructions.count) + 1)};
    numbering.buckets = ARENA_NEW(arena, uint32_t, numbering.bucket_mask + 1);
    numbering.now.registers = ARENA_NEW(arena, ValueNumber, numbering.cache->tables->register_count);
    ARRAY_PUSH(arena, numbering.values, (NumberedValue){0});
    return numbering;
}

Holdings cg_numbering_copy(const Numbering *numbering) {
    size_t count = numbering->cache->tables->register_count;
    ValueNumber *registers = cg_arena_reserve(&numbering->code->context->function_arena, count, sizeof *registers);
    return (Holdings){memcpy(registers, numbering->now.registers, count * sizeof *registers), numbering->now.memory};
}

static ValueNumber unknown(Numbering *numbering) {
    ARRAY_PUSH(&numbering->code->context->function_arena, numbering->values, (NumberedValue){0});
    return numbering->values.count - 1;
}

void cg_numbering_forget(Numbering *numbering) {
    memset(numbering->now.registers, 0, numbering->cache->tables->register_count * sizeof(ValueNumber));
    numbering->now.memory = unknown(numbering);
}

// ---- Values ----

static ValueNumber find_or_add(Numbering *numbering, NumberedValue value) {
    uint64_t hash = (uint64_t)value.value * 131 + value.op;
    for (size_t i = 0; i < COUNT_OF(value.operands); i++)
        hash = (hash + value.operands[i]) * 0x9e3779b97f4a7c15U;
    uint32_t *bucket = &numbering->buckets[(hash >> 32) & numbering->bucket_mask];
    for (ValueNumber number = *bucket; number; number = numbering->values.items[number].next) {
        const NumberedValue *known = &numbering->values.items[number];
        if (known->op == value.op && known->type == value.type && known->value == value.value &&
            !memcmp(known->operands, value.operands, sizeof value.operands))
            return known->same_as ? known->same_as : number;
    }
    value.next = *bucket;
    ARRAY_PUSH(&numbering->code->context->function_arena, numbering->values, value);
    return *bucket = numbering->values.count - 1;
}

static ValueNumber constant(Numbering *numbering, ValueType type, int64_t value) {
    return find_or_add(numbering, (NumberedValue){OP_CONSTANT, type, .value = bits_sign_extend((uint64_t)value, type)});
}

static ValueNumber operation(Numbering *numbering, NumberedValue value) {
    const NumberedValue *left = &numbering->values.items[value.operands[0]];
    const NumberedValue *right = &numbering->values.items[value.operands[1]];
    if ((value.op == OP_ADD || value.op == OP_SUB) && right->op == OP_CONSTANT) {
        uint64_t added = value.op == OP_ADD ? (uint64_t)right->value : 0 - (uint64_t)right->value;
        if (!added)
            return value.operands[0];
        if (left->op == OP_CONSTANT)
            return constant(numbering, value.type, (int64_t)((uint64_t)left->value + added));
    }
    return find_or_add(numbering, value);
}

// ---- Registers ----

static const TypeFacts *pair_facts(const Numbering *numbering, PhysicalRegister physical) {
    const RegisterTables *tables = numbering->cache->tables;
    if (!tables->pair_type || tables->registers[physical].type != tables->pair_type)
        return NULL;
    const TypeFacts *facts = cg_subclasses_of_type(numbering->cache, tables->pair_type);
    return register_part(numbering->cache, physical, facts->lanes[0]) ? facts : NULL;
}

ValueNumber cg_numbering_read(Numbering *numbering, PhysicalRegister physical) {
    const RegisterInfo *info = &numbering->cache->tables->registers[physical];
    const TypeFacts *pair = pair_facts(numbering, physical);
    if (pair) {
        NumberedValue joined = {OP_CONCAT, .type = info->type};
        for (uint32_t i = 0; i < 2; i++)
            joined.operands[i] =
                cg_numbering_read(numbering, register_part(numbering->cache, physical, pair->lanes[i]));
        return find_or_add(numbering, joined);
    }
    if (!numbering->now.registers[physical])
        numbering->now.registers[physical] = unknown(numbering);
    return numbering->now.registers[physical];
}

static void forget_register(Numbering *numbering, PhysicalRegister physical) {
    const RegisterCache *cache = numbering->cache;
    const RegisterInfo *info = &cache->tables->registers[physical];
    size_t words = bitset_words(cache->tables->register_count);
    for (size_t i = 0; i < info->unit_count * words; i++)
        for (uint64_t left = cache->unit_holders[info->units[i / words] * words + i % words]; left; left &= left - 1)
            numbering->now.registers[i % words * 64 + bits_trailing_zeros(left)] = 0;
}

static void write_register(Numbering *numbering, PhysicalRegister physical, ValueNumber value) {
    const TypeFacts *pair = pair_facts(numbering, physical);
    const NumberedValue *whole = &numbering->values.items[value];
    if (!pair && !numbering->cache->tables->registers[physical].constant)
        numbering->now.registers[physical] = value;
    for (uint32_t i = 0; pair && whole->op == OP_CONCAT && i < 2; i++)
        numbering->now.registers[register_part(numbering->cache, physical, pair->lanes[i])] = whole->operands[i];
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
    return instruction->numbering->cache->tables->registers[physical].type == expression->type ? physical : 0;
}

static ValueNumber of_immediate(Numbering *numbering, const CodeOperand *operand, ValueType type) {
    if (operand->kind == CODE_NUMBER && type <= 64)
        return constant(numbering, type, operand->value);
    if (operand->kind != CODE_SYMBOL)
        return unknown(numbering);
    ValueNumber name = constant(numbering, 64, (int64_t)operand->id << 8 | operand->transform);
    return find_or_add(numbering, (NumberedValue){OP_SYMBOL, type, {name}, .value = operand->value});
}

static ValueNumber evaluate(const NumberedInstruction *instruction, const Expression *expression) {
    Numbering *numbering = instruction->numbering;
    PhysicalRegister physical = register_of(instruction, expression);
    if (physical)
        return cg_numbering_read(numbering, physical);
    if (expression->op == OP_OPERAND)
        return of_immediate(numbering, &instruction->operands[expression->value], expression->type);
    if (expression->op == OP_CONSTANT && expression->type <= 64)
        return constant(numbering, expression->type, expression->value);
    if (!expression->child_count || expression->child_count > 3 ||
        (expression->op == OP_LOAD && !instruction->are_plain))
        return unknown(numbering);

    NumberedValue value = {expression->op, expression->type, .value = expression->value};
    for (uint32_t i = 0; i < expression->child_count; i++)
        value.operands[i] = evaluate(instruction, expression_child(numbering->code->context->machine, expression, i));
    if (expression->op == OP_LOAD)
        value.operands[1] = numbering->now.memory;
    return operation(numbering, value);
}

bool cg_numbering_writes(Numbering *numbering, const InstructionInfo *info, const CodeOperand *operands, bool are_plain,
                         NumberedWrites *writes) {
    const Machine *machine = numbering->code->context->machine;
    NumberedInstruction instruction = {numbering, operands, are_plain};
    writes->count = 0;
    for (const ExpressionId *id = info->effects; *id; id++) {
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

// What is stored last can be loaded again.
static void note_stores(const NumberedInstruction *instruction, const InstructionInfo *info) {
    Numbering *numbering = instruction->numbering;
    const Machine *machine = numbering->code->context->machine;
    NumberedValue load = {0};
    uint32_t count = 0;
    for (const ExpressionId *id = info->effects; *id; id++) {
        const Expression *effect = expression_at(machine, *id);
        if (effect->op != OP_STORE)
            continue;
        const Expression *value = expression_child(machine, effect, 0);
        load = (NumberedValue){OP_LOAD, value->type, .value = effect->value, .same_as = evaluate(instruction, value)};
        load.operands[0] = evaluate(instruction, expression_child(machine, effect, 1));
        count++;
    }
    load.operands[1] = numbering->now.memory = unknown(numbering);
    if (count == 1 && instruction->are_plain)
        find_or_add(numbering, load);
}

void cg_numbering_step(Numbering *numbering, const CodeInstruction *instruction) {
    const Code *code = numbering->code;
    const InstructionInfo *info = code_info(code, instruction);
    const CodeOperand *operands = code_operands(code, instruction);
    bool are_plain = !code->has_barrier && code_has_plain_accesses(code, instruction);
    NumberedWrites writes;
    if (info->properties & (INSTRUCTION_OPAQUE | INSTRUCTION_CALLS) ||
        !cg_numbering_writes(numbering, info, operands, are_plain, &writes)) {
        cg_numbering_forget(numbering);
        return;
    }
    // A volatile load may be how a program learns that a handler has changed its variables.
    if (info->properties & INSTRUCTION_STORES || (info->properties & INSTRUCTION_LOADS && !are_plain))
        note_stores(&(NumberedInstruction){numbering, operands, are_plain}, info);
    for (const PhysicalRegister *def = info->implicit_defs; *def; def++)
        forget_register(numbering, *def);
    for (uint32_t i = 0; i < info->output_count; i++)
        forget_register(numbering, (PhysicalRegister)operands[i].id);
    for (uint32_t i = 0; i < writes.count; i++)
        write_register(numbering, writes.items[i].physical, writes.items[i].value);
}
