// The value of each integer operator. The linter has its own, in tdc/rules/meaning.c, and a test compares the two.
#include "machine/evaluate.h"

// ---- Integers, zero beyond `bits` ----

static bool is_negative(Wide a, uint32_t bits) {
    return wide_bit(a, bits - 1);
}

static bool less(Wide a, Wide b, uint32_t bits) {
    return is_negative(a, bits) != is_negative(b, bits) ? is_negative(a, bits) : wide_below(a, b);
}

static Wide magnitude(Wide a, uint32_t bits) {
    return is_negative(a, bits) ? wide_and(wide_negate(a), wide_mask(bits)) : a;
}

static bool carries(Wide a, Wide b, bool carry, uint32_t bits) {
    Wide room = wide_xor(a, wide_mask(bits));
    return carry ? !wide_below(b, room) : wide_below(room, b);
}

static bool sum_overflows(Wide a, Wide b, uint32_t bits) {
    return is_negative(a, bits) == is_negative(b, bits) && is_negative(wide_add(a, b), bits) != is_negative(a, bits);
}

static bool difference_overflows(Wide a, Wide b, uint32_t bits) {
    return is_negative(wide_subtract(a, b), bits) != less(a, b, bits);
}

// The end of the signed range on the side of `a`.
static Wide saturated(Wide a, uint32_t bits) {
    return wide_add(wide_mask(bits - 1), wide_of(is_negative(a, bits)));
}

static Wide high_half(Wide a, Wide b, uint32_t bits) {
    return bits <= 64 ? cg_wide_shift_right(cg_wide_multiply(a, b), bits)
                      : cg_wide_high_product(cg_wide_shift_left(a, WIDE_BITS - bits), b);
}

static Wide signed_high_half(Wide a, Wide b, uint32_t bits) {
    Wide excess = wide_add(is_negative(a, bits) ? b : wide_of(0), is_negative(b, bits) ? a : wide_of(0));
    return wide_and(wide_subtract(high_half(a, b, bits), excess), wide_mask(bits));
}

static bool product_overflows(Wide a, Wide b, uint32_t bits) {
    return !wide_equal(signed_high_half(a, b, bits), wide_mask(is_negative(cg_wide_multiply(a, b), bits) ? bits : 0));
}

// Dividing the lowest number by -1 wraps, where C would trap.
static Wide divide(Operator op, Wide a, Wide b, uint32_t bits) {
    bool is_signed = operator_has(op, OPERATOR_SIGNED), wants_quotient = op == OP_SDIV || op == OP_UDIV;
    Wide remainder = is_signed ? magnitude(a, bits) : a;
    Wide quotient = cg_wide_divide(&remainder, is_signed ? magnitude(b, bits) : b);
    Wide result = wants_quotient ? quotient : remainder;
    return is_signed && is_negative(a, bits) != (wants_quotient && is_negative(b, bits)) ? wide_negate(result) : result;
}

static Wide shift_signed(Wide a, uint32_t amount, uint32_t bits) {
    return wide_sign_extend(cg_wide_shift_right(a, amount), bits - amount);
}

// There must be a spare copy of the sign for each place that it moves.
static Wide shift_saturating(Wide a, uint32_t amount, uint32_t bits) {
    uint32_t spare = bits - 1 - wide_length(is_negative(a, bits) ? wide_xor(a, wide_mask(bits)) : a);
    return amount > spare ? saturated(a, bits) : cg_wide_shift_left(a, amount);
}

static Wide funnel(bool leftward, Wide high, Wide low, Wide amount, uint32_t bits) {
    cg_wide_divide(&amount, wide_of(bits));
    uint32_t left = leftward ? (uint32_t)amount.low : bits - (uint32_t)amount.low;
    return wide_or(cg_wide_shift_left(high, left), cg_wide_shift_right(low, bits - left));
}

static Wide reverse(Wide a, uint32_t step, uint32_t bits) {
    Wide reversed = {0};
    for (uint32_t at = 0; at < bits; at += step)
        reversed = wide_or(cg_wide_shift_left(reversed, step), wide_and(cg_wide_shift_right(a, at), wide_mask(step)));
    return reversed;
}

static bool test(Operator op, Wide a, Wide b, bool carry, uint32_t bits) {
    switch (op) {
    case OP_SETEQ: return wide_equal(a, b);
    case OP_SETNE: return !wide_equal(a, b);
    case OP_SETLT: return less(a, b, bits);
    case OP_SETLE: return !less(b, a, bits);
    case OP_SETGT: return less(b, a, bits);
    case OP_SETGE: return !less(a, b, bits);
    case OP_SETULT:
    case OP_USUBO: return wide_below(a, b);
    case OP_SETULE: return !wide_below(b, a);
    case OP_SETUGT: return wide_below(b, a);
    case OP_SETUGE: return !wide_below(a, b);
    case OP_UADDO: return carries(a, b, false, bits);
    case OP_CARRY: return carries(a, b, carry, bits);
    case OP_BORROW: return carry ? !wide_below(b, a) : wide_below(a, b);
    case OP_SADDO: return sum_overflows(a, b, bits);
    case OP_SSUBO: return difference_overflows(a, b, bits);
    case OP_UMULO: return wide_any(high_half(a, b, bits));
    case OP_SMULO: return product_overflows(a, b, bits);
    default: return false;
    }
}

// Gives false if the result is undefined. Bits beyond the width may be left in it.
static bool compute(Operator op, const Wide operands[3], uint32_t bits, Wide *result) {
    Wide a = operands[0], b = operands[1], carry = wide_of(operands[2].low & 1);
    if ((operator_has(op, OPERATOR_DIVIDES) && !wide_any(b)) ||
        (operator_has(op, OPERATOR_SHIFTS) && !wide_below(b, wide_of(bits))))
        return false;
    switch (op) {
    case OP_ADD: *result = wide_add(a, b); break;
    case OP_SUB: *result = wide_subtract(a, b); break;
    case OP_MUL: *result = cg_wide_multiply(a, b); break;
    case OP_MULHS: *result = signed_high_half(a, b, bits); break;
    case OP_MULHU: *result = high_half(a, b, bits); break;
    case OP_SDIV:
    case OP_UDIV:
    case OP_SREM:
    case OP_UREM: *result = divide(op, a, b, bits); break;
    case OP_AND: *result = wide_and(a, b); break;
    case OP_OR: *result = wide_or(a, b); break;
    case OP_XOR: *result = wide_xor(a, b); break;
    case OP_SHL: *result = cg_wide_shift_left(a, (uint32_t)b.low); break;
    case OP_SRL: *result = cg_wide_shift_right(a, (uint32_t)b.low); break;
    case OP_SRA: *result = shift_signed(a, (uint32_t)b.low, bits); break;
    case OP_ROTL:
    case OP_ROTR: *result = funnel(op == OP_ROTL, a, a, b, bits); break;
    case OP_FSHL:
    case OP_FSHR: *result = funnel(op == OP_FSHL, a, b, operands[2], bits); break;
    case OP_SMIN: *result = less(a, b, bits) ? a : b; break;
    case OP_SMAX: *result = less(a, b, bits) ? b : a; break;
    case OP_UMIN: *result = wide_below(a, b) ? a : b; break;
    case OP_UMAX: *result = wide_below(a, b) ? b : a; break;
    case OP_ABS: *result = magnitude(a, bits); break;
    case OP_CTPOP: *result = wide_of(bits_count(a.low) + bits_count(a.high)); break;
    case OP_CTLZ: *result = wide_of(bits - wide_length(a)); break;
    case OP_CTTZ: *result = wide_of(wide_any(a) ? wide_trailing_zeros(a) : bits); break;
    case OP_BSWAP: *result = reverse(a, 8, bits); break;
    case OP_BITREVERSE: *result = reverse(a, 1, bits); break;
    case OP_SADDSAT: *result = sum_overflows(a, b, bits) ? saturated(a, bits) : wide_add(a, b); break;
    case OP_SSUBSAT: *result = difference_overflows(a, b, bits) ? saturated(a, bits) : wide_subtract(a, b); break;
    case OP_SSHLSAT: *result = shift_saturating(a, (uint32_t)b.low, bits); return wide_below(b, wide_of(bits));
    case OP_UADDSAT: *result = carries(a, b, false, bits) ? wide_mask(bits) : wide_add(a, b); break;
    case OP_USUBSAT: *result = wide_below(a, b) ? wide_of(0) : wide_subtract(a, b); break;
    case OP_ADDCARRY: *result = wide_add(wide_add(a, b), carry); break;
    case OP_SUBBORROW: *result = wide_subtract(wide_subtract(a, b), carry); break;
    case OP_SEXT: *result = wide_sign_extend(a, bits); break;
    case OP_ZEXT:
    case OP_ANYEXT:
    case OP_TRUNC: *result = a; break;
    case OP_SELECT: *result = wide_any(a) ? b : operands[2]; break;
    // These touch only the sign, so they serve floats of any format.
    case OP_FNEG: *result = wide_xor(a, wide_not(wide_mask(bits - 1))); break;
    case OP_FABS: *result = wide_and(a, wide_mask(bits - 1)); break;
    case OP_FCOPYSIGN: *result = wide_xor(b, wide_and(wide_xor(a, b), wide_mask(bits - 1))); break;
    default: return false;
    }
    return true;
}

// ---- Any type ----

static bool is_known_format(ValueType type) {
    return !type_is_float(type) || type == TYPE_FLOAT(16) || type == TYPE_FLOAT(32) || type == TYPE_FLOAT(64);
}

bool cg_evaluate_knows(Operator op, ValueType type, ValueType operand_type) {
    return operator_is_lanewise(op) && type_bits(type) <= WIDE_BITS && type_bits(operand_type) <= WIDE_BITS &&
           (!evaluate_needs_floats(op) || (is_known_format(type) && is_known_format(operand_type)));
}

bool cg_evaluate(Operator op, ValueType type, ValueType operand_type, const Wide operands[3], Wide *result) {
    if (evaluate_needs_floats(op))
        return cg_evaluate_float(op, type, operand_type, operands, result);
    uint32_t bits = type_element_bits(operand_type);
    if (operator_has(op, OPERATOR_TESTS)) {
        *result = wide_of(test(op, operands[0], operands[1], operands[2].low & 1, bits));
        return true;
    }
    Wide value = {0};
    bool defined = compute(op, operands, bits, &value);
    *result = wide_and(value, wide_mask(type_element_bits(type)));
    return defined;
}

bool cg_evaluate_integer(Operator op, uint32_t bits, const int64_t operands[3], int64_t *result) {
    if (op != OP_SELECT && (!operator_has(op, OPERATOR_TAKES_INTEGERS) || operator_has(op, OPERATOR_CONVERTS)))
        return false;
    uint64_t mask = bits_mask(bits);
    const Wide in[3] = {wide_of((uint64_t)operands[0] & mask), wide_of((uint64_t)operands[1] & mask),
                        wide_of((uint64_t)operands[2] & mask)};
    Wide value = {0};
    bool defined = evaluate_quickly(op, bits, in[0].low, in[1].low, in[2].low, &value.low) ||
                   cg_evaluate(op, TYPE_INTEGER(bits), TYPE_INTEGER(bits), in, &value);
    *result = operator_has(op, OPERATOR_TESTS) ? (int64_t)value.low : bits_sign_extend(value.low, bits);
    return defined;
}
