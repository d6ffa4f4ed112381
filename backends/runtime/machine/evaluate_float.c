// The value of each operator on floats, by the host's own arithmetic.
#include "machine/evaluate.h"

#include "support/bits.h"

#include <math.h>
#include <string.h>

// C has no such type. With its leading bit, the fraction counts units of 2^-24 in the lowest two binades.
static double read_half(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 31);
    uint32_t fraction = bits & 1023;
    double size = exponent ? ldexp(fraction + 1024, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -size : size;
}

static uint64_t write_half(double number) {
    uint64_t bits = isnan(number) ? 0x7e00 : 0x7c00;
    if (fabs(number) < 65520) {
        uint64_t whole_units = (uint64_t)ldexp(fabs(number), 24);
        uint32_t dropped = bits_length(whole_units >> 11);
        bits = (dropped << 10) + (uint64_t)rint(ldexp(fabs(number), 24 - (int)dropped));
    }
    return signbit(number) ? bits | 0x8000 : bits;
}

double cg_float_read(ValueType type, uint64_t bits) {
    if (type == TYPE_FLOAT(16))
        return read_half(bits);
    if (type == TYPE_FLOAT(32)) {
        float single = 0;
        memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
        return single;
    }
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

uint64_t cg_float_write(ValueType type, double number) {
    if (type == TYPE_FLOAT(16))
        return write_half(number);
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

static bool float_to_integer(bool is_signed, uint32_t bits, double number, Wide *result) {
    double limit = ldexp(1, (int)bits - is_signed), whole = trunc(number);
    if (!(whole < limit && whole >= (is_signed ? -limit : 0)))
        return false;
    double high = floor(ldexp(fabs(whole), -64));
    Wide magnitude = {(uint64_t)(fabs(whole) - ldexp(high, 64)), (uint64_t)high};
    *result = wide_and(whole < 0 ? wide_negate(magnitude) : magnitude, wide_mask(bits));
    return true;
}

static uint64_t integer_to_float(bool is_signed, uint32_t bits, Wide integer, ValueType type) {
    bool negative = is_signed && wide_bit(integer, bits - 1);
    Wide magnitude = negative ? wide_negate(wide_sign_extend(integer, bits)) : integer;
    // The bits that do not fit matter only in that they break a tie.
    uint32_t dropped = bits_length(magnitude.high);
    uint64_t kept = cg_wide_shift_right(magnitude, dropped).low | (wide_trailing_zeros(magnitude) < dropped);
    double number = ldexp(type == TYPE_FLOAT(32) ? (double)(float)kept : (double)kept, (int)dropped);
    return cg_float_write(type, negative ? -number : number);
}

bool cg_evaluate_float(Operator op, ValueType type, ValueType operand_type, const Wide operands[3], Wide *result) {
    if (op == OP_SINT_TO_FP || op == OP_UINT_TO_FP) {
        *result = wide_of(integer_to_float(op == OP_SINT_TO_FP, type_bits(operand_type), operands[0], type));
        return true;
    }
    double a = cg_float_read(operand_type, operands[0].low), b = cg_float_read(operand_type, operands[1].low);
    if (op == OP_FP_TO_SINT || op == OP_FP_TO_UINT)
        return float_to_integer(op == OP_FP_TO_SINT, type_bits(type), a, result);
    if (operator_has(op, OPERATOR_TESTS))
        *result = wide_of(compare_floats(op, a, b));
    else
        *result =
            wide_of(cg_float_write(type, compute_float(op, type, a, b, cg_float_read(operand_type, operands[2].low))));
    return true;
}
