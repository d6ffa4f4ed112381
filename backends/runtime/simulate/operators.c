// Correct code computes with poison all the time: it masks it off, shifts it out, adds to bytes above the ones that it
// wants, or picks the other arm of a select. So a bit of a result is poison only if the poison in the operands could
// change it, as nearly as that is cheap to tell.
#include "simulate/operators.h"

#include "machine/type.h"

#include <math.h>
#include <string.h>

static Scalar all_poison(uint32_t bits) {
    return (Scalar){.poison = wide_mask(bits)};
}

// ---- Integers ----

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
        cg_wide_compute(op, bits, operands, &results[upper]);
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
    Wide operands[3] = {in[0].poison, in[1].poison, in[2].poison}, moved;
    operands[amount] = in[amount].value;
    cg_wide_compute(op, bits, operands, &moved);
    return moved;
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

static bool has_poison(const Scalar in[3]) {
    return wide_any(in[0].poison) || wide_any(in[1].poison) || wide_any(in[2].poison);
}

static Scalar apply_integer(Operator op, uint32_t result_bits, uint32_t bits, const Scalar in[3]) {
    Scalar result = {0};
    if (!cg_wide_compute(op, bits, (const Wide[3]){in[0].value, in[1].value, in[2].value}, &result.value))
        return all_poison(result_bits);
    if (has_poison(in))
        result.poison = wide_and(integer_poison(op, bits, in), wide_mask(result_bits));
    return result;
}

static Scalar apply_select(const Scalar in[3]) {
    Scalar result = in[in[0].value.low ? 1 : 2];
    if (in[0].poison.low)
        result.poison = wide_or(wide_or(in[1].poison, in[2].poison), wide_xor(in[1].value, in[2].value));
    return result;
}

// ---- Floats ----

double cg_operator_read_float(ValueType type, uint64_t bits) {
    if (type == TYPE_FLOAT(32)) {
        float single = 0;
        memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
        return single;
    }
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

uint64_t cg_operator_write_float(ValueType type, double number) {
    if (type == TYPE_FLOAT(32)) {
        uint32_t single = 0;
        memcpy(&single, &(float){(float)number}, sizeof single);
        return single;
    }
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static bool compare_floats(Operator op, double a, double b) {
    switch (op) {
    case OP_SETOEQ: return a == b;
    case OP_SETUNE: return a != b;
    case OP_SETONE: return islessgreater(a, b);
    case OP_SETUEQ: return !islessgreater(a, b);
    case OP_SETOLT: return a < b;
    case OP_SETFUGE: return !(a < b);
    case OP_SETOGT: return a > b;
    case OP_SETFULE: return !(a > b);
    case OP_SETOLE: return a <= b;
    case OP_SETFUGT: return !(a <= b);
    case OP_SETOGE: return a >= b;
    case OP_SETFULT: return !(a >= b);
    case OP_SETO: return !isunordered(a, b);
    default: return isunordered(a, b);
    }
}

// A double has more than twice a float's digits, so rounding twice is harmless everywhere but in a fused multiply.
static double compute_float(Operator op, ValueType type, double a, double b, double c) {
    switch (op) {
    case OP_FADD: return a + b;
    case OP_FSUB: return a - b;
    case OP_FMUL: return a * b;
    case OP_FDIV: return a / b;
    case OP_FREM: return fmod(a, b);
    case OP_FMA: return type == TYPE_FLOAT(32) ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
    case OP_FSQRT: return sqrt(a);
    case OP_FMINNUM: return isnan(a) || b < a ? b : a;
    case OP_FMAXNUM: return isnan(a) || b > a ? b : a;
    case OP_FFLOOR: return floor(a);
    case OP_FCEIL: return ceil(a);
    case OP_FTRUNC: return trunc(a);
    case OP_FROUND: return round(a);
    case OP_FRINT: return rint(a);
    default: return a;
    }
}

static Scalar float_to_integer(bool is_signed, uint32_t bits, double number) {
    double limit = ldexp(1, (int)bits - is_signed), whole = trunc(number);
    if (!(whole < limit && whole >= (is_signed ? -limit : 0)))
        return all_poison(bits);
    double high = floor(ldexp(fabs(whole), -64));
    Wide magnitude = {(uint64_t)(fabs(whole) - ldexp(high, 64)), (uint64_t)high};
    return (Scalar){.value = wide_and(whole < 0 ? wide_negate(magnitude) : magnitude, wide_mask(bits))};
}

static uint64_t integer_to_float(bool is_signed, uint32_t bits, Wide integer, ValueType type) {
    bool negative = is_signed && wide_bit(integer, bits - 1);
    Wide magnitude = negative ? wide_negate(wide_sign_extend(integer, bits)) : integer;
    // The bits that do not fit matter only in that they break a tie.
    uint32_t dropped = bits_length(magnitude.high);
    uint64_t kept = cg_wide_shift_right(magnitude, dropped).low | (wide_trailing_zeros(magnitude) < dropped);
    double number = ldexp(type == TYPE_FLOAT(32) ? (double)(float)kept : (double)kept, (int)dropped);
    return cg_operator_write_float(type, negative ? -number : number);
}

static Scalar apply_float(Operator op, ValueType type, ValueType operand_type, const Scalar in[3]) {
    if (has_poison(in))
        return all_poison(type_bits(type));
    if (op == OP_SINT_TO_FP || op == OP_UINT_TO_FP)
        return (Scalar){.value.low = integer_to_float(op == OP_SINT_TO_FP, type_bits(operand_type), in[0].value, type)};
    double a = cg_operator_read_float(operand_type, in[0].value.low);
    double b = cg_operator_read_float(operand_type, in[1].value.low);
    if (op == OP_FP_TO_SINT || op == OP_FP_TO_UINT)
        return float_to_integer(op == OP_FP_TO_SINT, type_bits(type), a);
    if (operator_has(op, OPERATOR_TESTS))
        return (Scalar){.value.low = compare_floats(op, a, b)};
    double c = cg_operator_read_float(operand_type, in[2].value.low);
    return (Scalar){.value.low = cg_operator_write_float(type, compute_float(op, type, a, b, c))};
}

// These touch only the sign, and machines use them as moves.
static Scalar apply_to_sign(Operator op, uint32_t bits, const Scalar in[3]) {
    Wide rest = wide_mask(bits - 1), sign = wide_xor(wide_mask(bits), rest);
    Scalar source = op == OP_FNEG ? (Scalar){wide_not(in[0].value), in[0].poison} : in[1];
    return (Scalar){wide_or(wide_and(in[0].value, rest), wide_and(source.value, sign)),
                    wide_or(wide_and(in[0].poison, rest), wide_and(source.poison, sign))};
}

// ---- All of them ----

static bool moves_bits(Operator op) {
    return op == OP_SELECT || op == OP_SEXT || op == OP_FNEG || op == OP_FABS || op == OP_FCOPYSIGN;
}

static bool is_known_float(ValueType type) {
    return !type_is_float(type) || type == TYPE_FLOAT(32) || type == TYPE_FLOAT(64);
}

bool cg_operator_can_apply(Operator op, ValueType type, ValueType operand_type) {
    if (!operator_is_lanewise(op) || type_bits(type) > WIDE_BITS || type_bits(operand_type) > WIDE_BITS)
        return false;
    if (moves_bits(op))
        return true;
    if (type_is_float(type) || type_is_float(operand_type))
        return is_known_float(type) && is_known_float(operand_type);
    return type_bits(operand_type) <= 64 || cg_wide_knows(op);
}

Scalar cg_operator_apply(Operator op, ValueType type, ValueType operand_type, const Scalar operands[3]) {
    uint32_t bits = type_bits(operand_type);
    if (op == OP_SELECT)
        return apply_select(operands);
    if (op == OP_SEXT)
        return (Scalar){wide_and(wide_sign_extend(operands[0].value, bits), wide_mask(type_bits(type))),
                        wide_and(wide_sign_extend(operands[0].poison, bits), wide_mask(type_bits(type)))};
    if (moves_bits(op))
        return apply_to_sign(op, bits, operands);
    if (type_is_float(type) || type_is_float(operand_type))
        return apply_float(op, type, operand_type, operands);
    return apply_integer(op, type_bits(type), bits, operands);
}
