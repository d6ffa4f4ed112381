// Multiplies and divides a + bi by c + di. The file that includes this defines Complex, and what float_format.h needs.
//
// The usual formulas can make two NaNs of an infinite operand. Annex G of the C standard counts a number as infinite if
// either part is, whatever the other holds, so such a result is worked out from the operands' directions.
//
// Each product is a statement of its own, which keeps a compiler from fusing it with a sum and rounding differently.
#include "float_format.h"

static Complex complex_of(Float real, Float imaginary) {
    union {
        Float parts[2];
        Complex whole;
    } number = {{real, imaginary}};
    return number.whole;
}

static Bits magnitude_of(Float value) {
    return (Bits)(bits_of(value) & ~SIGN);
}

static Float with_sign_of(Float value, Bits magnitude) {
    return float_of((bits_of(value) & SIGN) | magnitude);
}

static bool both_nan(Float real, Float imaginary) {
    return is_nan(bits_of(real)) && is_nan(bits_of(imaginary));
}

static bool both_finite(Float real, Float imaginary) {
    return magnitude_of(real) < INFINITE && magnitude_of(imaginary) < INFINITE;
}

static bool either_infinite(Float real, Float imaginary) {
    return magnitude_of(real) == INFINITE || magnitude_of(imaginary) == INFINITE;
}

static Float direction_of(Float part, bool beside_infinity) {
    if (magnitude_of(part) == INFINITE)
        return with_sign_of(part, bits_of(1));
    return beside_infinity || is_nan(bits_of(part)) ? with_sign_of(part, 0) : part;
}

// Leaves a finite number that points the same way: an infinite part becomes 1, and a NaN, or what is beside an
// infinity, 0.
static void keep_direction(Float *real, Float *imaginary) {
    bool is_infinite = either_infinite(*real, *imaginary);
    *real = direction_of(*real, is_infinite);
    *imaginary = direction_of(*imaginary, is_infinite);
}

static Float sum_of_products(Float a, Float b, Float c, Float d) {
    Float first = a * b;
    Float second = c * d;
    return first + second;
}

Complex NAME(mul, 3)(Float a, Float b, Float c, Float d) {
    Float real = sum_of_products(a, c, -b, d);
    Float imaginary = sum_of_products(a, d, b, c);
    if (!both_nan(real, imaginary))
        return complex_of(real, imaginary);
    bool overflows = either_infinite(a * c, b * d) || either_infinite(a * d, b * c);
    if (!overflows && !either_infinite(a, b) && !either_infinite(c, d))
        return complex_of(real, imaginary);
    keep_direction(&a, &b);
    keep_direction(&c, &d);
    return complex_of(float_of(INFINITE) * sum_of_products(a, c, -b, d),
                      float_of(INFINITE) * sum_of_products(a, d, b, c));
}

// The number fraction * 2^exponent. A division squares its divisor, which would leave the range of a Float long before
// the quotient does.
typedef struct {
    Float fraction;
    int exponent;
} Scaled;

static Float times_power_of_two(Float value, int power) {
    if (!magnitude_of(value) || magnitude_of(value) >= INFINITE)
        return value;
    Unpacked number = unpack(magnitude_of(value));
    return round_and_pack(bits_of(value) & SIGN, number.significand, number.exponent + power);
}

// The exponent of zero is so low that in a sum any other product outweighs one with zero.
static Scaled scaled(Float value) {
    int exponent = magnitude_of(value) ? unpack(magnitude_of(value)).exponent - BIAS : -3 * EXPONENT_LIMIT;
    return (Scaled){times_power_of_two(value, -exponent), exponent};
}

static Scaled scaled_product(Float left, Float right) {
    Scaled x = scaled(left);
    Scaled y = scaled(right);
    return (Scaled){x.fraction * y.fraction, x.exponent + y.exponent};
}

static Scaled scaled_sum_of_products(Float a, Float b, Float c, Float d) {
    Scaled first = scaled_product(a, b);
    Scaled second = scaled_product(c, d);
    int exponent = first.exponent > second.exponent ? first.exponent : second.exponent;
    return (Scaled){times_power_of_two(first.fraction, first.exponent - exponent) +
                        times_power_of_two(second.fraction, second.exponent - exponent),
                    exponent};
}

static Float scaled_quotient(Scaled dividend, Scaled divisor) {
    return times_power_of_two(dividend.fraction / divisor.fraction, dividend.exponent - divisor.exponent);
}

Complex NAME(div, 3)(Float a, Float b, Float c, Float d) {
    if (!magnitude_of(c) && !magnitude_of(d))
        return complex_of(with_sign_of(c, INFINITE) * a, with_sign_of(c, INFINITE) * b);
    bool is_infinite = either_infinite(a, b) && both_finite(c, d);
    bool is_zero = both_finite(a, b) && either_infinite(c, d);
    if (is_infinite)
        keep_direction(&a, &b);
    if (is_zero)
        keep_direction(&c, &d);
    Scaled real = scaled_sum_of_products(a, c, b, d);
    Scaled imaginary = scaled_sum_of_products(b, c, -a, d);
    if (is_infinite || is_zero) {
        Float size = float_of(is_infinite ? INFINITE : 0);
        return complex_of(size * real.fraction, size * imaginary.fraction);
    }
    Scaled divisor = scaled_sum_of_products(c, c, d, d);
    return complex_of(scaled_quotient(real, divisor), scaled_quotient(imaginary, divisor));
}
