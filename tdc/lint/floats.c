#include "tdc/lint/floats.h"

#include <math.h>
#include <string.h>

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

double floats_read(Datum bits) {
    if (bits.width == 16)
        return read_half((uint32_t)bits.number);
    float single = 0;
    double number = 0;
    memcpy(&single, &(uint32_t){(uint32_t)bits.number}, sizeof single);
    memcpy(&number, &(uint64_t){(uint64_t)bits.number}, sizeof number);
    return bits.width == 32 ? single : number;
}

Datum floats_write(double number, uint32_t width) {
    if (width == 16)
        return datum_of(write_half(number), width);
    uint32_t single = 0;
    uint64_t bits = 0;
    memcpy(&single, &(float){(float)number}, sizeof single);
    memcpy(&bits, &number, sizeof bits);
    return datum_of(width == 32 ? single : bits, width);
}

static Meaning to_integer(double p, bool is_signed, uint32_t width) {
    double limit = ldexp(1, (int)width - is_signed);
    if (!(trunc(p) < limit && trunc(p) >= (is_signed ? -limit : 0)))
        return (Meaning){datum_of(0, width), datum_of_truth(true)};
    return (Meaning){datum_of(is_signed ? (Number)(SignedNumber)p : (Number)trunc(p), width), datum_of_truth(false)};
}

// By way of a double, a float would be rounded twice.
static double from_integer(Datum integer, bool is_signed, bool single) {
    if (!is_signed)
        return single ? (double)(float)integer.number : (double)integer.number;
    SignedNumber number = (SignedNumber)number_sign_extend(integer.number, integer.width);
    return single ? (double)(float)number : (double)number;
}

static Datum compute(Operator op, double p, double q, double r, uint32_t width) {
    switch (op) {
    case OP_FADD: return floats_write(p + q, width);
    case OP_FSUB: return floats_write(p - q, width);
    case OP_FMUL: return floats_write(p * q, width);
    case OP_FDIV: return floats_write(p / q, width);
    case OP_FREM: return floats_write(fmod(p, q), width);
    case OP_FMA: return floats_write(width == 32 ? fmaf((float)p, (float)q, (float)r) : fma(p, q, r), width);
    case OP_FSQRT: return floats_write(sqrt(p), width);
    case OP_FMINNUM: return floats_write(p < q || isnan(q) ? p : q, width);
    case OP_FMAXNUM: return floats_write(p > q || isnan(q) ? p : q, width);
    case OP_FFLOOR: return floats_write(floor(p), width);
    case OP_FCEIL: return floats_write(ceil(p), width);
    case OP_FTRUNC: return floats_write(trunc(p), width);
    case OP_FROUND: return floats_write(round(p), width);
    case OP_FRINT: return floats_write(rint(p), width);
    case OP_FPEXTEND:
    case OP_FPROUND: return floats_write(p, width);
    default: return (Datum){0};
    }
}

Meaning floats_compute(Algebra *algebra, Operator op, uint32_t width, const Datum operands[3]) {
    (void)algebra;
    if (op == OP_SINT_TO_FP || op == OP_UINT_TO_FP)
        return (Meaning){floats_write(from_integer(operands[0], op == OP_SINT_TO_FP, width == 32), width),
                         datum_of_truth(false)};
    double p = floats_read(operands[0]), q = floats_read(operands[1]);
    if (op == OP_FP_TO_SINT || op == OP_FP_TO_UINT)
        return to_integer(p, op == OP_FP_TO_SINT, width);
    // Which of two zeros is the lesser is left open.
    bool is_open = (op == OP_FMINNUM || op == OP_FMAXNUM) && p == q && operands[0].number != operands[1].number;
    return (Meaning){compute(op, p, q, floats_read(operands[2]), width), datum_of_truth(is_open)};
}

bool floats_may_be_undefined(Operator op) {
    return op == OP_FP_TO_SINT || op == OP_FP_TO_UINT || op == OP_FMINNUM || op == OP_FMAXNUM;
}
