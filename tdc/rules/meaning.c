// Nothing here looks inside a Datum, or branches on one, so it serves symbols as well as numbers.
#include "tdc/rules/meaning.h"

// ---- Pieces ----

static Datum like(Datum x, Number number) {
    return datum_of(number, x.width);
}

static Datum sign_bit(Datum x) {
    return like(x, ~number_mask(x.width - 1));
}

static Datum less(Datum x, Datum y) {
    return datum_combine(PRIMITIVE_SIGNED_BELOW, x, y);
}

static Datum is_negative(Datum x) {
    return datum_slice(x, x.width - 1, 1);
}

static Datum shift_left(Datum x, Datum count) {
    return datum_combine(PRIMITIVE_SHIFT_LEFT, x, count);
}

static Datum shift_right(Datum x, Datum count) {
    return datum_combine(PRIMITIVE_SHIFT_RIGHT, x, count);
}

static Datum shift_signed(Datum x, Datum count) {
    return datum_combine(PRIMITIVE_SIGNED_SHIFT_RIGHT, x, count);
}

// Either half of `high` and `low` joined, after a shift by a count that wraps at the width.
static Datum funnel(bool leftward, Datum high, Datum low, Datum count) {
    Datum width = like(count, count.width);
    Datum along = datum_combine(PRIMITIVE_REMAINDER, count, width), against = datum_subtract(width, along);
    return datum_or(shift_left(high, leftward ? along : against), shift_right(low, leftward ? against : along));
}

// Adds neighbouring fields, which double in size each round.
static Datum count_ones(Datum x) {
    static const uint64_t lower_fields[] = {0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f,
                                            0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff};
    for (uint32_t round = 0, size = 1; size < x.width; round++, size *= 2) {
        Datum mask = like(x, size < 64 ? (Number)lower_fields[round] << 64 | lower_fields[round] : UINT64_MAX);
        x = datum_add(datum_and(x, mask), datum_and(shift_right(x, like(x, size)), mask));
    }
    return x;
}

static Datum count_leading_zeros(Datum x) {
    for (uint32_t shift = 1; shift < x.width; shift *= 2)
        x = datum_or(x, shift_right(x, like(x, shift)));
    return count_ones(datum_not(x));
}

static Datum reverse(Algebra *algebra, Datum x, uint32_t step) {
    Datum reversed = {0};
    for (uint32_t at = 0; at < x.width; at += step)
        reversed = datum_join(algebra, reversed, datum_slice(x, at, step));
    return datum_resize(reversed, x.width);
}

static Datum sum_carries(Datum x, Datum y) {
    return datum_below(datum_not(x), y);
}

static Datum sum_overflows(Datum x, Datum y) {
    Datum sum = datum_add(x, y);
    return is_negative(datum_and(datum_xor(sum, x), datum_xor(sum, y)));
}

static Datum difference_overflows(Datum x, Datum y) {
    return is_negative(datum_and(datum_xor(x, y), datum_xor(datum_subtract(x, y), x)));
}

static Datum product_overflows(Datum x, Datum y) {
    Datum signs = shift_signed(datum_combine(PRIMITIVE_MULTIPLY, x, y), like(x, x.width - 1));
    return datum_not(datum_equal(datum_combine(PRIMITIVE_SIGNED_HIGH_PRODUCT, x, y), signs));
}

static Datum shift_overflows(Datum x, Datum count) {
    return datum_not(datum_equal(shift_signed(shift_left(x, count), count), x));
}

// `exact`, unless it overflows: then the end of the signed range on the side of `x`.
static Datum saturate(Datum overflows, Datum x, Datum exact) {
    return datum_choose(overflows, datum_choose(is_negative(x), sign_bit(x), datum_not(sign_bit(x))), exact);
}

// ---- Floats, where their bits say all ----

static Datum magnitude(Datum x) {
    return datum_resize(x, x.width - 1);
}

Datum meaning_is_nan(Datum x) {
    uint32_t exponent_bits = x.width <= 16 ? 5 : x.width <= 32 ? 8 : x.width <= 64 ? 11 : 15;
    uint32_t fraction_bits = x.width > exponent_bits ? x.width - 1 - exponent_bits : 0;
    return datum_below(datum_of(~number_mask(fraction_bits), x.width - 1), magnitude(x));
}

// An integer that is in the same order as the float, and is 0 for both zeros.
static Datum rank(Datum x) {
    Datum size = datum_resize(magnitude(x), x.width);
    return datum_choose(is_negative(x), datum_subtract(like(x, 0), size), size);
}

static Datum test_floats(Operator op, Datum x, Datum y) {
    Datum unordered = datum_or(meaning_is_nan(x), meaning_is_nan(y)), ordered = datum_not(unordered);
    Datum p = rank(x), q = rank(y);
    switch (op) {
    case OP_SETO: return ordered;
    case OP_SETOEQ: return datum_and(ordered, datum_equal(p, q));
    case OP_SETONE: return datum_and(ordered, datum_not(datum_equal(p, q)));
    case OP_SETOLT: return datum_and(ordered, less(p, q));
    case OP_SETOLE: return datum_and(ordered, datum_not(less(q, p)));
    case OP_SETOGT: return datum_and(ordered, less(q, p));
    case OP_SETOGE: return datum_and(ordered, datum_not(less(p, q)));
    case OP_SETUO: return unordered;
    case OP_SETUEQ: return datum_or(unordered, datum_equal(p, q));
    case OP_SETUNE: return datum_or(unordered, datum_not(datum_equal(p, q)));
    case OP_SETFULT: return datum_or(unordered, less(p, q));
    case OP_SETFULE: return datum_or(unordered, datum_not(less(q, p)));
    case OP_SETFUGT: return datum_or(unordered, less(q, p));
    case OP_SETFUGE: return datum_or(unordered, datum_not(less(p, q)));
    default: return (Datum){0};
    }
}

// ---- The operators ----

static Datum test(Operator op, Datum x, Datum y, Datum carry) {
    switch (op) {
    case OP_SETEQ: return datum_equal(x, y);
    case OP_SETNE: return datum_not(datum_equal(x, y));
    case OP_SETLT: return less(x, y);
    case OP_SETLE: return datum_not(less(y, x));
    case OP_SETGT: return less(y, x);
    case OP_SETGE: return datum_not(less(x, y));
    case OP_SETULT:
    case OP_USUBO: return datum_below(x, y);
    case OP_SETULE: return datum_not(datum_below(y, x));
    case OP_SETUGT: return datum_below(y, x);
    case OP_SETUGE: return datum_not(datum_below(x, y));
    case OP_UADDO: return sum_carries(x, y);
    case OP_SADDO: return sum_overflows(x, y);
    case OP_SSUBO: return difference_overflows(x, y);
    case OP_UMULO: return datum_is_nonzero(datum_combine(PRIMITIVE_HIGH_PRODUCT, x, y));
    case OP_SMULO: return product_overflows(x, y);
    case OP_CARRY: return datum_or(sum_carries(x, y), datum_and(carry, datum_equal(datum_not(x), y)));
    case OP_BORROW: return datum_or(datum_below(x, y), datum_and(carry, datum_equal(x, y)));
    default: return (Datum){0};
    }
}

// Of an operator that is defined for all operands.
static Datum total_value(Algebra *algebra, Operator op, uint32_t width, const Datum operands[3]) {
    Datum x = operands[0], y = operands[1], z = operands[2];
    switch (op) {
    case OP_ADD: return datum_add(x, y);
    case OP_SUB: return datum_subtract(x, y);
    case OP_MUL: return datum_combine(PRIMITIVE_MULTIPLY, x, y);
    case OP_MULHU: return datum_combine(PRIMITIVE_HIGH_PRODUCT, x, y);
    case OP_MULHS: return datum_combine(PRIMITIVE_SIGNED_HIGH_PRODUCT, x, y);
    case OP_AND: return datum_and(x, y);
    case OP_OR: return datum_or(x, y);
    case OP_XOR: return datum_xor(x, y);
    case OP_ROTL:
    case OP_ROTR: return funnel(op == OP_ROTL, x, x, y);
    case OP_FSHL:
    case OP_FSHR: return funnel(op == OP_FSHL, x, y, z);
    case OP_SMIN: return datum_choose(less(x, y), x, y);
    case OP_SMAX: return datum_choose(less(x, y), y, x);
    case OP_UMIN: return datum_choose(datum_below(x, y), x, y);
    case OP_UMAX: return datum_choose(datum_below(x, y), y, x);
    case OP_ABS: return datum_choose(is_negative(x), datum_subtract(like(x, 0), x), x);
    case OP_CTPOP: return count_ones(x);
    case OP_CTLZ: return count_leading_zeros(x);
    case OP_CTTZ: return count_ones(datum_and(datum_not(x), datum_subtract(x, like(x, 1))));
    case OP_BSWAP: return reverse(algebra, x, 8);
    case OP_BITREVERSE: return reverse(algebra, x, 1);
    case OP_UADDSAT: return datum_choose(sum_carries(x, y), like(x, ~(Number)0), datum_add(x, y));
    case OP_USUBSAT: return datum_choose(datum_below(x, y), like(x, 0), datum_subtract(x, y));
    case OP_SADDSAT: return saturate(sum_overflows(x, y), x, datum_add(x, y));
    case OP_SSUBSAT: return saturate(difference_overflows(x, y), x, datum_subtract(x, y));
    case OP_ADDCARRY: return datum_add(datum_add(x, y), datum_resize(z, width));
    case OP_SUBBORROW: return datum_subtract(datum_subtract(x, y), datum_resize(z, width));
    case OP_SELECT: return datum_choose(datum_is_nonzero(x), y, z);
    case OP_ZEXT:
    case OP_TRUNC: return datum_resize(x, width);
    case OP_SEXT: return datum_resize_signed(x, width);
    case OP_ANYEXT: return datum_resize(datum_overlay(algebra, algebra->arbitrary(algebra, width), 0, x), width);
    case OP_FNEG: return datum_xor(x, sign_bit(x));
    case OP_FABS: return datum_and(x, datum_not(sign_bit(x)));
    case OP_FCOPYSIGN: return datum_xor(x, datum_and(datum_xor(x, y), sign_bit(x)));
    default: return operator_has(op, OPERATOR_TAKES_FLOATS) ? test_floats(op, x, y) : test(op, x, y, z);
    }
}

static Meaning unless(Datum is_undefined, Datum value) {
    return (Meaning){datum_choose(is_undefined, like(value, 0), value), is_undefined};
}

static Meaning shifted(Datum count, Datum value) {
    return unless(datum_not(datum_below(count, like(count, count.width))), value);
}

static Meaning divide(Primitive primitive, Datum x, Datum y) {
    return unless(datum_equals_number(y, 0), datum_combine(primitive, x, y));
}

static Meaning divide_signed(Primitive primitive, Datum x, Datum y) {
    Meaning meaning = divide(primitive, x, y);
    Datum overflows = datum_and(datum_equal(x, sign_bit(x)), datum_equals_number(y, ~(Number)0));
    meaning.is_undefined = datum_or(meaning.is_undefined, overflows);
    return meaning;
}

bool meaning_needs_floats(Operator op) {
    return operator_has(op, OPERATOR_TAKES_FLOATS | OPERATOR_GIVES_FLOATS) && op != OP_FNEG && op != OP_FABS &&
           op != OP_FCOPYSIGN && !operator_has(op, OPERATOR_TESTS);
}

Meaning meaning_of(Algebra *algebra, Operator op, uint32_t width, const Datum operands[3]) {
    if (meaning_needs_floats(op))
        return algebra->compute_float(algebra, op, width, operands);
    Datum x = operands[0], y = operands[1];
    switch (op) {
    case OP_SHL: return shifted(y, shift_left(x, y));
    case OP_SRL: return shifted(y, shift_right(x, y));
    case OP_SRA: return shifted(y, shift_signed(x, y));
    case OP_SSHLSAT: return shifted(y, saturate(shift_overflows(x, y), x, shift_left(x, y)));
    case OP_UDIV: return divide(PRIMITIVE_DIVIDE, x, y);
    case OP_UREM: return divide(PRIMITIVE_REMAINDER, x, y);
    case OP_SDIV: return divide_signed(PRIMITIVE_SIGNED_DIVIDE, x, y);
    case OP_SREM: return divide_signed(PRIMITIVE_SIGNED_REMAINDER, x, y);
    default: return (Meaning){total_value(algebra, op, width, operands), datum_of_truth(false)};
    }
}
