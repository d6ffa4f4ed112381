// Correct code computes with poison all the time: it masks it off, shifts it out, adds to bytes above the ones that it
// wants, or picks the other arm of a select. So a bit of a result is poison only if the poison in the operands could
// change it, as nearly as that is cheap to tell.
#include "simulate/operators.h"

static Wide value_of(Operator op, ValueType type, ValueType operand_type, const Wide operands[3]) {
    Wide value = {0};
    cg_evaluate(op, type, operand_type, operands, &value);
    return value;
}

static Wide least(Scalar a) {
    return wide_and(a.value, wide_not(a.poison));
}

static Wide greatest(Scalar a) {
    return wide_or(a.value, a.poison);
}

// With its sign reversed, a signed number is ordered like an unsigned one.
static Wide extreme(Scalar a, bool upper, Wide sign) {
    a.value = wide_xor(a.value, sign);
    return wide_xor(upper ? greatest(a) : least(a), sign);
}

// For an operator that rises or falls steadily with each operand: the bits that differ between its two extremes.
static Wide spread(Operator op, uint32_t bits, const Scalar in[3], bool opposed, bool is_signed) {
    Wide sign = cg_wide_shift_left(wide_of(is_signed), bits - 1);
    Wide results[2];
    for (int upper = 0; upper < 2; upper++) {
        Wide operands[3] = {extreme(in[0], upper, sign), extreme(in[1], upper != opposed, sign),
                            extreme(in[2], upper != opposed, wide_of(0))};
        results[upper] = value_of(op, TYPE_INTEGER(bits), TYPE_INTEGER(bits), operands);
    }
    return wide_xor(results[0], results[1]);
}

// A product's low bits depend only on the operands' low bits, and each factor of two in one shifts the other.
static Wide product_poison(Scalar a, Scalar b) {
    uint32_t through_a = wide_trailing_zeros(a.poison) + wide_trailing_zeros(greatest(b));
    uint32_t through_b = wide_trailing_zeros(b.poison) + wide_trailing_zeros(greatest(a));
    return cg_wide_shift_left(wide_mask(WIDE_BITS), through_a < through_b ? through_a : through_b);
}

// For an operator that only moves bits about, as operand `amount` says.
static Wide moved_poison(Operator op, uint32_t bits, const Scalar in[3], uint32_t amount) {
    bool wraps = operator_has(op, OPERATOR_ROTATES) && bits_is_power_of_two(bits);
    if (wide_any(wide_and(in[amount].poison, wraps ? wide_of(bits - 1) : wide_mask(bits))))
        return wide_mask(bits);
    Wide operands[3] = {in[0].poison, in[1].poison, in[2].poison};
    operands[amount] = in[amount].value;
    return value_of(op, TYPE_INTEGER(bits), TYPE_INTEGER(bits), operands);
}

static Wide integer_poison(Operator op, uint32_t bits, const Scalar in[3]) {
    Wide either = wide_or(in[0].poison, in[1].poison);
    switch (op) {
    case OP_AND: return wide_and(either, wide_and(greatest(in[0]), greatest(in[1])));
    case OP_OR: return wide_and(either, wide_not(wide_or(least(in[0]), least(in[1]))));
    case OP_XOR: return either;
    case OP_ADD:
    case OP_ADDCARRY: return wide_or(either, spread(op, bits, in, false, false));
    case OP_SUB:
    case OP_SUBBORROW: return wide_or(either, spread(op, bits, in, true, false));
    case OP_MUL: return product_poison(in[0], in[1]);
    case OP_SHL:
    case OP_SRL:
    case OP_SRA:
    case OP_ROTL:
    case OP_ROTR: return moved_poison(op, bits, in, 1);
    case OP_FSHL:
    case OP_FSHR:
    case OP_BSWAP:
    case OP_BITREVERSE: return moved_poison(op, bits, in, 2);
    case OP_CTLZ:
    case OP_CTTZ: return wide_mask(wide_any(spread(op, bits, in, false, false)) ? bits : 0);
    case OP_SETEQ:
    case OP_SETNE: return wide_of(!wide_any(wide_and(wide_xor(in[0].value, in[1].value), wide_not(either))));
    case OP_SETLT:
    case OP_SETGE:
    case OP_SETGT:
    case OP_SETLE: return spread(op, bits, in, true, true);
    case OP_SETULT:
    case OP_SETUGE:
    case OP_SETUGT:
    case OP_SETULE:
    case OP_USUBO:
    case OP_BORROW: return spread(op, bits, in, true, false);
    case OP_UADDO:
    case OP_CARRY: return spread(op, bits, in, false, false);
    default: return wide_mask(bits);
    }
}

static Wide select_poison(const Scalar in[3]) {
    if (!in[0].poison.low)
        return in[in[0].value.low ? 1 : 2].poison;
    return wide_or(wide_or(in[1].poison, in[2].poison), wide_xor(in[1].value, in[2].value));
}

static Wide result_poison(Operator op, ValueType type, ValueType operand_type, const Scalar in[3]) {
    switch (op) {
    case OP_SELECT: return select_poison(in);
    case OP_FNEG: return in[0].poison;
    // Machines use the operators on a float's sign as moves.
    case OP_FABS:
    case OP_FCOPYSIGN:
    case OP_SEXT: return value_of(op, type, operand_type, (const Wide[3]){in[0].poison, in[1].poison});
    default: return evaluate_needs_floats(op) ? wide_mask(WIDE_BITS) : integer_poison(op, type_bits(operand_type), in);
    }
}

Scalar cg_operator_apply(Operator op, ValueType type, ValueType operand_type, const Scalar in[3]) {
    Scalar result = {0};
    if (!cg_evaluate(op, type, operand_type, (const Wide[3]){in[0].value, in[1].value, in[2].value}, &result.value))
        return (Scalar){.poison = wide_mask(type_bits(type))};
    if (wide_any(wide_or(wide_or(in[0].poison, in[1].poison), in[2].poison)))
        result.poison = wide_and(result_poison(op, type, operand_type, in), wide_mask(type_bits(type)));
    return result;
}
