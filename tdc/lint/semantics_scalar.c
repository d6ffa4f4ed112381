// The operators on one lane, each in a line. They share nothing with the simulator's, so each is a check on the other.
#include "tdc/lint/semantics.h"

#include <math.h>
#include <string.h>

__extension__ typedef __int128 SignedLane;

// ---- Helpers for the table ----

static Number undefined(ScalarOperation *operation) {
    operation->is_undefined = true;
    return 0;
}

static Number count_ones(Number x) {
    return (Number)__builtin_popcountll((uint64_t)x) + (Number)__builtin_popcountll((uint64_t)(x >> 64));
}

static Number count_leading_zeros(Number x, uint32_t width) {
    for (uint32_t shift = 1; shift < NUMBER_BITS; shift *= 2)
        x |= x >> shift;
    return width - count_ones(x);
}

static Number reverse(Number x, uint32_t width, uint32_t step) {
    Number reversed = 0;
    for (uint32_t at = 0; at < width; at += step)
        reversed = reversed << step | (x >> at & number_mask(step));
    return reversed;
}

// The top half of `high` and `low` joined, after a shift to the left by `amount`, which may be the whole width.
static Number funnel(Number high, Number low, Number amount, uint32_t width) {
    return amount == 0 ? high : amount == width ? low : high << amount | low >> (width - amount);
}

static Number high_product(Number x, Number y, uint32_t width) {
    x <<= NUMBER_BITS - width;
    Number middle = (x >> 64) * (uint64_t)y + ((Number)(uint64_t)x * (uint64_t)y >> 64);
    Number other = (uint64_t)x * (y >> 64) + (uint64_t)middle;
    return (x >> 64) * (y >> 64) + (middle >> 64) + (other >> 64);
}

static Number signed_high_product(Number x, Number y, uint32_t width) {
    Number high = high_product(x, y, width) - (x >> (width - 1) ? y : 0) - (y >> (width - 1) ? x : 0);
    return high & number_mask(width);
}

// C has no type for these: 5 bits of exponent, biased by 15, above 10 of fraction.
static double read_half(uint32_t bits) {
    int exponent = bits >> 10 & 31;
    uint32_t fraction = bits & 1023;
    double magnitude = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    magnitude = exponent < 31 ? magnitude : fraction ? NAN : INFINITY;
    return bits >> 15 & 1 ? -magnitude : magnitude;
}

// A fraction that rounds up to the next power of two carries into the exponent.
static uint32_t write_half(double number) {
    uint32_t sign = signbit(number) ? 0x8000 : 0;
    if (!(fabs(number) < 0x1p16))
        return sign | (isnan(number) ? 0x7e00 : 0x7c00);
    int exponent = fabs(number) < 0x1p-14 ? -14 : ilogb(number);
    return sign | (((uint32_t)(exponent + 14) << 10) + (uint32_t)rint(ldexp(fabs(number), 10 - exponent)));
}

double semantics_read_float(const TargetType *type, Number bits) {
    if (type->size == 16)
        return read_half((uint32_t)bits);
    float single = 0;
    double number = 0;
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    memcpy(&number, &(uint64_t){(uint64_t)bits}, sizeof number);
    return type->size == 32 ? single : number;
}

Number semantics_write_float(const TargetType *type, double number) {
    if (type->size == 16)
        return write_half(number);
    uint32_t single = 0;
    uint64_t bits = 0;
    memcpy(&single, &(float){(float)number}, sizeof single);
    memcpy(&bits, &number, sizeof bits);
    return type->size == 32 ? single : bits;
}

static Number to_integer(ScalarOperation *operation, double p, bool is_signed) {
    double limit = ldexp(1, (int)operation->type->size - is_signed);
    if (!(trunc(p) < limit && trunc(p) >= (is_signed ? -limit : 0)))
        return undefined(operation);
    return is_signed ? (Number)(SignedLane)p : (Number)trunc(p);
}

// Which of two zeros is the lesser is left open.
static double extreme(ScalarOperation *operation, double p, double q, bool first_wins) {
    operation->is_undefined = p == q && operation->a != operation->b;
    return first_wins || isnan(q) ? p : q;
}

// ---- The table ----

// X(name, value): x, y and z are the operands, and a and b the first two as signed numbers. `top` is the sign bit.
// clang-format off
#define FOR_EACH_BIT_OPERATOR(X) \
    X(add, x + y) X(sub, x - y) X(mul, x * y) X(and, x & y) X(or, x | y) X(xor, x ^ y) \
    X(mulhu, high_product(x, y, width)) X(mulhs, signed_high_product(x, y, width)) \
    X(udiv, y ? x / y : undefined(operation)) X(urem, y ? x % y : undefined(operation)) \
    X(sdiv, y && (x != top || b != -1) ? (Number)(a / b) : undefined(operation)) \
    X(srem, y && (x != top || b != -1) ? (Number)(a % b) : undefined(operation)) \
    X(shl, y < width ? x << y : undefined(operation)) X(srl, y < width ? x >> y : undefined(operation)) \
    X(sra, y < width ? (Number)(a >> y) : undefined(operation)) \
    X(rotl, funnel(x, x, y % width, width)) X(rotr, funnel(x, x, width - y % width, width)) \
    X(fshl, funnel(x, y, z % width, width)) X(fshr, funnel(x, y, width - z % width, width)) \
    X(smin, a < b ? x : y) X(smax, a > b ? x : y) X(umin, x < y ? x : y) X(umax, x > y ? x : y) \
    X(abs, a < 0 ? -x : x) X(ctpop, count_ones(x)) X(ctlz, count_leading_zeros(x, width)) \
    X(cttz, count_ones(~x & (x - 1) & all)) X(bswap, reverse(x, width, 8)) X(bitreverse, reverse(x, width, 1)) \
    X(uaddsat, y > all - x ? all : x + y) X(usubsat, x < y ? 0 : x - y) \
    X(saddsat, ((x + y) ^ x) & ((x + y) ^ y) & top ? top - (a >= 0) : x + y) \
    X(ssubsat, (x ^ y) & ((x - y) ^ x) & top ? top - (a >= 0) : x - y) \
    X(addcarry, x + y + z) X(subborrow, x - y - z) \
    X(seteq, x == y) X(setne, x != y) X(setlt, a < b) X(setle, a <= b) X(setgt, a > b) X(setge, a >= b) \
    X(setult, x < y) X(setule, x <= y) X(setugt, x > y) X(setuge, x >= y) \
    X(uaddo, y > all - x) X(saddo, (((x + y) ^ x) & ((x + y) ^ y) & top) != 0) \
    X(usubo, x < y) X(ssubo, ((x ^ y) & ((x - y) ^ x) & top) != 0) \
    X(umulo, high_product(x, y, width) != 0) X(smulo, signed_high_product(x, y, width) != (x * y & top ? all : 0)) \
    X(carry, z ? y >= all - x : y > all - x) X(borrow, z ? x <= y : x < y) \
    X(select, x ? y : z) X(zext, x) X(sext, a) X(trunc, x) \
    X(fneg, x ^ top) X(fabs, x & ~top) X(fcopysign, (x & ~top) | (y & top))

// Here p, q and r are the operands as doubles.
#define FOR_EACH_FLOAT_OPERATOR(X) \
    X(fadd, FLOAT(p + q)) X(fsub, FLOAT(p - q)) X(fmul, FLOAT(p * q)) X(fdiv, FLOAT(p / q)) X(frem, FLOAT(fmod(p, q))) \
    X(fma, FLOAT(single ? fmaf((float)p, (float)q, (float)r) : fma(p, q, r))) X(fsqrt, FLOAT(sqrt(p))) \
    X(fminnum, FLOAT(extreme(operation, p, q, p < q))) X(fmaxnum, FLOAT(extreme(operation, p, q, p > q))) \
    X(ffloor, FLOAT(floor(p))) X(fceil, FLOAT(ceil(p))) X(ftrunc, FLOAT(trunc(p))) X(fround, FLOAT(round(p))) \
    X(frint, FLOAT(rint(p))) X(fpextend, FLOAT(p)) X(fpround, FLOAT(p)) \
    X(setoeq, p == q) X(setune, p != q) X(setone, p < q || p > q) X(setueq, !(p < q || p > q)) \
    X(setolt, p < q) X(setfuge, !(p < q)) X(setogt, p > q) X(setfule, !(p > q)) \
    X(setole, p <= q) X(setfugt, !(p <= q)) X(setoge, p >= q) X(setfult, !(p >= q)) \
    X(seto, !isnan(p) && !isnan(q)) X(setuo, isnan(p) || isnan(q)) \
    X(fp_to_sint, to_integer(operation, p, true)) X(fp_to_uint, to_integer(operation, p, false)) \
    X(sint_to_fp, FLOAT(single ? (double)(float)a : (double)a)) X(uint_to_fp, FLOAT(single ? (double)(float)x : (double)x))
// clang-format on

#define FLOAT(number) semantics_write_float(operation->type, number)

#define OPERATOR_CODE(name, value) CODE_##name,
typedef enum { FOR_EACH_BIT_OPERATOR(OPERATOR_CODE) FOR_EACH_FLOAT_OPERATOR(OPERATOR_CODE) } OperatorCode;

struct ScalarOperator {
    const char *name;
    OperatorCode code;
};

const ScalarOperator *semantics_find_scalar(const char *name) {
#define OPERATOR_ENTRY(name, value) {#name, CODE_##name},
    static const ScalarOperator operators[] = {FOR_EACH_BIT_OPERATOR(OPERATOR_ENTRY)
                                                   FOR_EACH_FLOAT_OPERATOR(OPERATOR_ENTRY)};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (strcmp(operators[i].name, name) == 0)
            return &operators[i];
    return NULL;
}

static bool host_has(const TargetType *type) {
    return !type->is_float || type->size <= 64;
}

bool semantics_can_compute(const ScalarOperator *op, const ScalarOperation *operation) {
    return op->code < CODE_fadd || (host_has(operation->type) && host_has(operation->operand_type));
}

#define OPERATOR_CASE(name, value)                                                                                     \
    case CODE_##name: return (Number)(value);

static Number compute_float(OperatorCode code, ScalarOperation *operation) {
    Number x = operation->a;
    SignedLane a = (SignedLane)number_sign_extend(x, operation->operand_type->size);
    bool single = operation->type->size == 32;
    double p = semantics_read_float(operation->operand_type, operation->a);
    double q = semantics_read_float(operation->operand_type, operation->b);
    double r = semantics_read_float(operation->operand_type, operation->c);
    switch (code) {
        FOR_EACH_FLOAT_OPERATOR(OPERATOR_CASE)
    default: return 0;
    }
}

Number semantics_compute(const ScalarOperator *op, ScalarOperation *operation) {
    uint32_t width = operation->operand_type->size;
    Number x = operation->a, y = operation->b, z = operation->c;
    Number all = number_mask(width), top = all ^ all >> 1;
    SignedLane a = (SignedLane)number_sign_extend(x, width), b = (SignedLane)number_sign_extend(y, width);
    switch (op->code) {
        FOR_EACH_BIT_OPERATOR(OPERATOR_CASE)
    default: return compute_float(op->code, operation);
    }
}
