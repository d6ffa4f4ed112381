// Runs an instruction's effects on facts. Only what frames are made of is understood: moving bytes, arithmetic on
// numbers, and a number added to a stack address.
#include "frame/facts.h"

#include "machine/evaluate.h"
#include "machine/register_lists.h"
#include "mir/pools.h"
#include "support/bits.h"

enum { MOST_WRITES = LONGEST_LIST + 8 };

static uint32_t bytes_of(ValueType type) {
    return type ? type_bytes(type) : 8; // a number with no type is an address or an index
}

// ---- Scalars ----

static void set_number(ValueFacts *value, uint32_t count, uint64_t number) {
    value_facts_fill(value, count, FACT_NUMBER);
    for (uint32_t i = 0; i < value->count; i++)
        value->bytes[i].value = (uint8_t)(i < 8 ? number >> 8 * i : number >> 63 ? UINT8_MAX : 0);
}

static bool is_number(const ValueFacts *value, uint64_t *number) {
    *number = 0;
    for (uint32_t i = 0; i < value->count; i++) {
        if (value->bytes[i].kind != FACT_NUMBER || i >= 8)
            return false;
        *number |= (uint64_t)value->bytes[i].value << 8 * i;
    }
    return true;
}

static void give_up(const ValueFacts *operands, uint32_t count, ValueType type, ValueFacts *value) {
    bool is_unknown = false;
    for (uint32_t i = 0; i < count; i++)
        is_unknown |= value_facts_has(&operands[i], FACT_UNKNOWN);
    value_facts_fill(value, bytes_of(type), is_unknown ? FACT_UNKNOWN : FACT_LOST);
}

// The caller's stack pointer is aligned, so a mask within that alignment acts on the offset alone.
static bool move_address(const FrameFacts *facts, Operator op, const ValueFacts *address, const ValueFacts *other,
                         ValueFacts *value) {
    int64_t offset;
    uint64_t number;
    if (!cg_facts_is_stack_address(facts, address, &offset) || !is_number(other, &number))
        return false;
    uint32_t shift = space_shift(facts->machine->spaces, 0);
    uint64_t cleared = (~number & bits_mask(facts->machine->data_address_bits)) << shift;
    number <<= shift;
    if (op == OP_ADD || op == OP_SUB)
        cg_facts_stack_address(facts, (int64_t)((uint64_t)offset + (op == OP_ADD ? number : -number)), value);
    else if (op == OP_AND && cleared < facts->machine->calls->stack_alignment)
        cg_facts_stack_address(facts, (int64_t)((uint64_t)offset & ~cleared), value);
    else
        return false;
    return true;
}

// What an operation on bytes adds to its first operand, apart from a carry.
static bool byte_step(Operator op, const ValueFacts *operands, int32_t *step) {
    uint64_t number;
    bool adds = op == OP_ADD || op == OP_ADDCARRY;
    if ((!adds && op != OP_SUB && op != OP_SUBBORROW) || operands[0].count != 1 ||
        operands[0].bytes->kind != FACT_STACK || !is_number(&operands[1], &number))
        return false;
    *step = adds ? (int32_t)number : -(int32_t)number;
    return true;
}

// Follows a sum that is made byte by byte. That each byte takes the right carry is for the tests of the rules to show.
static bool move_address_byte(const FrameFacts *facts, Operator op, const ValueFacts *operands, ValueFacts *value) {
    int32_t step;
    if (!byte_step(op, operands, &step))
        return false;
    ByteFact byte = operands->bytes[0];
    bool takes_carry = byte.index && facts->has_low_sum && (op == OP_ADDCARRY || op == OP_SUBBORROW);
    if (byte.index > 1 || (takes_carry && (byte.value - facts->low_sum_from) % 256))
        return false;
    byte.value += byte.index ? 256 * step + (takes_carry ? facts->low_sum_step : 0) : step;
    *value = (ValueFacts){.count = 1, .bytes = {byte}};
    return true;
}

static bool compute_number(Operator op, ValueType type, ValueType operand_type, const ValueFacts *operands,
                           uint32_t count, ValueFacts *value) {
    Wide numbers[3] = {0}, result;
    for (uint32_t i = 0; i < count; i++)
        if (!is_number(&operands[i], &numbers[i].low))
            return false;
    if (type_bits(type) > 64 || type_bits(operand_type) % 8 || !cg_evaluate_knows(op, type, operand_type) ||
        !cg_evaluate(op, type, operand_type, numbers, &result))
        return false;
    set_number(value, type_bytes(type), result.low);
    return true;
}

// Many machines copy a register by adding or or-ing zero, or the register itself.
static bool is_copy(Operator op, const ValueFacts *kept, const ValueFacts *other) {
    uint64_t number;
    if (is_number(other, &number))
        return !number && (op == OP_ADD || op == OP_OR || op == OP_XOR || op == OP_SUB);
    bool same = op == OP_OR || op == OP_AND;
    for (uint32_t i = 0; same && i < kept->count; i++)
        same = byte_facts_agree(kept->bytes[i], other->bytes[i]);
    return same;
}

static void compute_lane(const FrameFacts *facts, Operator op, ValueType type, ValueType operand_type,
                         const ValueFacts *operands, uint32_t count, ValueFacts *value) {
    if (compute_number(op, type, operand_type, operands, count, value) || move_address_byte(facts, op, operands, value))
        return;
    // Where every sum takes the carry, a rule has cleared it.
    Operator plain = op == OP_ADDCARRY ? OP_ADD : op == OP_SUBBORROW ? OP_SUB : op;
    for (uint32_t side = 0; (count == 2 || plain != op) && side <= operator_has(op, OPERATOR_COMMUTES); side++) {
        if (move_address(facts, plain, &operands[side], &operands[!side], value))
            return;
        if (type == operand_type && is_copy(op, &operands[side], &operands[!side])) {
            *value = operands[side];
            return;
        }
    }
    if (op != OP_TRUNC && op != OP_ZEXT && op != OP_ANYEXT && op != OP_BSWAP) {
        give_up(operands, count, type, value);
        return;
    }
    value_facts_fill(value, type_bytes(type), op == OP_ZEXT ? FACT_NUMBER : FACT_UNKNOWN);
    for (uint32_t i = 0; i < value->count && i < operands->count; i++)
        value->bytes[i] = operands->bytes[op == OP_BSWAP ? operands->count - 1 - i : i];
}

// ---- Vectors ----

// Lane 0 is at the lowest address, which on a big-endian machine is the most significant end.
static uint32_t lane_start(const FrameFacts *facts, ValueType type, uint32_t lane) {
    return (facts->machine->big_endian ? type_lanes(type) - 1 - lane : lane) * type_bytes(type_element(type));
}

static void take_bytes(const ValueFacts *whole, uint32_t first, uint32_t count, ValueFacts *part) {
    value_facts_fill(part, count, FACT_UNKNOWN);
    for (uint32_t i = 0; i < part->count && first + i < whole->count; i++)
        part->bytes[i] = whole->bytes[first + i];
}

static void put_bytes(ValueFacts *whole, uint32_t first, const ValueFacts *part) {
    for (uint32_t i = 0; i < part->count && first + i < whole->count; i++)
        whole->bytes[first + i] = part->bytes[i];
}

static void repeat_lane(const FrameFacts *facts, ValueType type, const ValueFacts *lane, ValueFacts *value) {
    value_facts_fill(value, bytes_of(type), FACT_UNKNOWN);
    for (uint32_t i = 0; i < type_lanes(type); i++)
        put_bytes(value, lane_start(facts, type, i), lane);
}

static void compute_lanes(const FrameFacts *facts, const Expression *expression, const ValueFacts *operands,
                          ValueFacts *value) {
    ValueType type = expression->type, operand_type = expression_child(facts->machine, expression, 0)->type;
    if (!type_is_vector(type)) {
        compute_lane(facts, expression->op, type, operand_type, operands, expression->child_count, value);
        return;
    }
    value_facts_fill(value, type_bytes(type), FACT_UNKNOWN);
    for (uint32_t lane = 0; lane < type_lanes(type); lane++) {
        ValueFacts lanes[3], result;
        for (uint32_t i = 0; i < expression->child_count; i++) {
            ValueType child = expression_child(facts->machine, expression, i)->type;
            take_bytes(&operands[i], type_is_vector(child) ? lane_start(facts, child, lane) : 0,
                       bytes_of(type_element(child)), &lanes[i]);
        }
        compute_lane(facts, expression->op, type_element(type), type_element(operand_type), lanes,
                     expression->child_count, &result);
        put_bytes(value, lane_start(facts, type, lane), &result);
    }
}

// ---- Expressions ----

// The register that an expression names, or 0.
static PhysicalRegister named_register(const FrameFacts *facts, const Subject *subject, const Expression *expression) {
    if (expression->op == OP_REGISTER)
        return (PhysicalRegister)expression->value;
    if (expression->op == OP_OPERAND && subject->operands && subject->operands[expression->value].kind == CODE_PHYSICAL)
        return (PhysicalRegister)subject->operands[expression->value].id;
    if (expression->op != OP_EXTRACT_SUBREG)
        return 0;
    const RegisterTables *tables = facts->machine->registers;
    PhysicalRegister whole = named_register(facts, subject, expression_child(facts->machine, expression, 0));
    return whole ? tables->sub_registers[whole * tables->part_count + (size_t)expression->value] : 0;
}

static ClassId class_of(const Subject *subject, const Expression *expression) {
    return expression->op == OP_OPERAND ? subject->info->operands[expression->value].register_class : 0;
}

static void evaluate_leaf(const FrameFacts *facts, const Subject *subject, const Expression *leaf, ValueFacts *value) {
    const CodeOperand *operand = leaf->op == OP_OPERAND && subject->operands ? &subject->operands[leaf->value] : NULL;
    if (operand && code_pool_entry(facts->code, operand))
        operand = code_pool_entry(facts->code, operand);
    uint32_t lane_bytes = bytes_of(type_element(leaf->type));
    ValueFacts lane;
    if (leaf->op == OP_CONSTANT || (operand && operand->kind == CODE_NUMBER))
        set_number(&lane, lane_bytes, (uint64_t)(operand ? operand->value : leaf->value));
    else
        value_facts_fill(&lane, lane_bytes,
                         leaf->op == OP_NEXT_ADDRESS && (subject->is_entry || !subject->operands) ? FACT_RETURN
                         : operand                                                                ? FACT_LOST
                                                                                                  : FACT_UNKNOWN);
    repeat_lane(facts, leaf->type, &lane, value);
}

static bool is_followed(const FrameFacts *facts, const ValueFacts *address, int64_t *offset) {
    uint64_t number;
    return cg_facts_is_stack_address(facts, address, offset) ||
           (is_number(address, &number) && cg_facts_is_return_stack(facts, number, offset));
}

static void evaluate_load(const FrameFacts *facts, ValueType type, const ValueFacts *address, ValueFacts *value) {
    int64_t offset;
    if (is_followed(facts, address, &offset))
        cg_facts_load(facts, offset, type_bytes(type), value);
    else
        give_up(address, 1, type, value);
}

// Gives false if the operator does more than move whole bytes.
static bool rearrange(const FrameFacts *facts, const Expression *expression, const ValueFacts *operands,
                      ValueFacts *value) {
    ValueType type = expression->type, first_type = expression_child(facts->machine, expression, 0)->type;
    uint64_t lane;
    switch (expression->op) {
    case OP_BITCONVERT: *value = operands[0]; return true;
    case OP_SPLAT: repeat_lane(facts, type, &operands[0], value); return true;
    case OP_EXTRACTELT:
        if (!is_number(&operands[1], &lane) || lane >= type_lanes(first_type))
            return false;
        take_bytes(&operands[0], lane_start(facts, first_type, (uint32_t)lane), type_bytes(type), value);
        return true;
    case OP_INSERTELT:
        if (!is_number(&operands[2], &lane) || lane >= type_lanes(type))
            return false;
        *value = operands[0];
        put_bytes(value, lane_start(facts, type, (uint32_t)lane), &operands[1]);
        return true;
    default: return false;
    }
}

// A frame's own instruction may add the register that is kept zero to a byte of a stack address, for the carry's sake.
static void evaluate_operands(const FrameFacts *facts, const Subject *subject, const Expression *expression,
                              uint32_t count, ValueFacts *operands) {
    for (uint32_t i = 0; i < count; i++) {
        const Expression *operand = expression_child(facts->machine, expression, i);
        if (i && subject->is_framework && operands->bytes->kind == FACT_STACK &&
            facts->machine->registers->registers[named_register(facts, subject, operand)].kept_zero)
            set_number(&operands[i], bytes_of(operand->type), 0);
        else
            cg_facts_evaluate(facts, subject, operand, &operands[i]);
    }
}

void cg_facts_evaluate(const FrameFacts *facts, const Subject *subject, const Expression *expression,
                       ValueFacts *value) {
    PhysicalRegister physical = named_register(facts, subject, expression);
    ValueFacts operands[3];
    if (physical) {
        cg_facts_read_register(facts, physical, class_of(subject, expression), expression->type, value);
    } else if (!expression->child_count) {
        evaluate_leaf(facts, subject, expression, value);
    } else if (expression->child_count > COUNT_OF(operands) || type_element_bits(expression->type) < 8) {
        value_facts_fill(value, bytes_of(expression->type), FACT_LOST);
    } else {
        evaluate_operands(facts, subject, expression, expression->child_count, operands);
        if (expression->op == OP_LOAD)
            evaluate_load(facts, expression->type, operands, value);
        else if (operator_is_lanewise(expression->op))
            compute_lanes(facts, expression, operands, value);
        else if (!rearrange(facts, expression, operands, value))
            give_up(operands, expression->child_count, expression->type, value);
    }
}

// ---- Effects ----

typedef struct {
    const Expression *target; // NULL for a store
    int64_t offset;
    ValueFacts value;
} PlannedWrite;

// The body has no excuse: whatever it does to a register, that no longer holds what the caller left there.
static void withdraw_doubt(ValueFacts *value) {
    for (uint32_t i = 0; i < value->count; i++)
        if (value->bytes[i].kind == FACT_LOST)
            value->bytes[i] = (ByteFact){0};
}

static void note_low_sum(FrameFacts *facts, const Subject *subject, const Expression *sum) {
    ValueFacts operands[2];
    if (sum->type != TYPE_INTEGER(8) || sum->child_count < 2)
        return;
    evaluate_operands(facts, subject, sum, COUNT_OF(operands), operands);
    if (!byte_step(sum->op, operands, &facts->low_sum_step))
        return;
    facts->low_sum_from = operands->bytes->value;
    facts->has_low_sum = !operands->bytes->index;
}

static bool plan_write(FrameFacts *facts, const Subject *subject, const Expression *effect, PlannedWrite *write) {
    if (effect->op != OP_SET && (effect->op != OP_STORE || !subject->stores_count))
        return false;
    const Expression *first = expression_child(facts->machine, effect, 0);
    if (first->type == TYPE_CONDITION)
        return false;
    cg_facts_evaluate(facts, subject, expression_child(facts->machine, effect, 1), &write->value);
    write->target = effect->op == OP_SET ? first : NULL;
    note_low_sum(facts, subject, expression_child(facts->machine, effect, 1));
    if (effect->op == OP_STORE) {
        if (!is_followed(facts, &write->value, &write->offset))
            return false;
        cg_facts_evaluate(facts, subject, first, &write->value);
    }
    if (!subject->is_framework)
        withdraw_doubt(&write->value);
    return true;
}

void cg_facts_execute(FrameFacts *facts, const Subject *subject) {
    const InstructionInfo *info = subject->info;
    PlannedWrite writes[MOST_WRITES];
    uint32_t count = 0;
    for (const ExpressionId *id = info->effects; *id && count < MOST_WRITES; id++)
        count += plan_write(facts, subject, expression_at(facts->machine, *id), &writes[count]);

    FactKind unstated = subject->is_framework && info->properties & INSTRUCTION_OPAQUE ? FACT_LOST : FACT_UNKNOWN;
    for (const PhysicalRegister *written = info->implicit_defs; *written; written++)
        cg_facts_forget_register(facts, *written, unstated);
    for (uint32_t i = 0; subject->operands && i < info->output_count; i++)
        cg_facts_forget_register(facts, (PhysicalRegister)subject->operands[i].id, unstated);
    for (const PlannedWrite *write = writes; write < writes + count; write++) {
        PhysicalRegister physical = write->target ? named_register(facts, subject, write->target) : 0;
        if (physical)
            cg_facts_write_register(facts, physical, class_of(subject, write->target), write->target->type,
                                    &write->value, subject->is_framework);
        else if (!write->target)
            cg_facts_store(facts, write->offset, &write->value, subject->is_framework);
    }
}
