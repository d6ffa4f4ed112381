// libgcc's routines for one IEEE 754 format, in integer arithmetic. They raise no exceptions. float_format.h says what
// the file that includes this defines.
#include "float_format.h"

// The result of an invalid operation: an operand's NaN if there is one.
static Float invalid(Bits left, Bits right) {
    return float_of(QUIET_NAN | (is_nan(left) ? left : is_nan(right) ? right : 0));
}

static Float add(Bits left, Bits right) {
    if (is_nan(left) || is_nan(right))
        return invalid(left, right);
    bool in_order = (left & ~SIGN) >= (right & ~SIGN);
    Bits larger = in_order ? left : right;
    Bits smaller = in_order ? right : left;
    if ((larger ^ smaller) == SIGN)
        return (larger & ~SIGN) == INFINITE ? invalid(left, right) : float_of(0);
    if ((larger & ~SIGN) == INFINITE || !(smaller & ~SIGN))
        return float_of(larger);

    Unpacked a = unpack(larger & ~SIGN);
    Unpacked b = unpack(smaller & ~SIGN);
    Bits aligned = shift_right_sticky(b.significand, a.exponent - b.exponent);
    Bits sum = (left ^ right) & SIGN ? a.significand - aligned : a.significand + aligned;
    return round_and_pack(larger & SIGN, sum, a.exponent);
}

Float NAME(add, 3)(Float left, Float right) {
    return add(bits_of(left), bits_of(right));
}

Float NAME(sub, 3)(Float left, Float right) {
    return add(bits_of(left), is_nan(bits_of(right)) ? bits_of(right) : bits_of(right) ^ SIGN);
}

Float NAME(mul, 3)(Float left, Float right) {
    Bits sign = (bits_of(left) ^ bits_of(right)) & SIGN;
    Bits x = bits_of(left) & ~SIGN;
    Bits y = bits_of(right) & ~SIGN;
    if (x >= INFINITE || y >= INFINITE)
        return x > INFINITE || y > INFINITE || !x || !y ? invalid(bits_of(left), bits_of(right))
                                                        : float_of(sign | INFINITE);
    if (!x || !y)
        return float_of(sign);

    Unpacked a = unpack(x);
    Unpacked b = unpack(y);
    Bits product = 0;
    for (Bits multiplier = b.significand >> GUARD_BITS; multiplier; multiplier >>= 1)
        product = (product >> 1 | (product & 1)) + (multiplier & 1 ? a.significand : 0);
    return round_and_pack(sign, product, a.exponent + b.exponent - BIAS);
}

Float NAME(div, 3)(Float left, Float right) {
    Bits sign = (bits_of(left) ^ bits_of(right)) & SIGN;
    Bits x = bits_of(left) & ~SIGN;
    Bits y = bits_of(right) & ~SIGN;
    if (x > INFINITE || y > INFINITE || (x == y && (x == INFINITE || !x)))
        return invalid(bits_of(left), bits_of(right));
    if (x == INFINITE || !y)
        return float_of(sign | INFINITE);
    if (!x || y == INFINITE)
        return float_of(sign);

    Unpacked a = unpack(x);
    Unpacked b = unpack(y);
    Bits quotient = 0;
    Bits remainder = a.significand;
    for (int i = 0; i <= POINT; i++, remainder <<= 1) {
        quotient <<= 1;
        if (remainder >= b.significand) {
            remainder -= b.significand;
            quotient |= 1;
        }
    }
    return round_and_pack(sign, quotient | (remainder != 0), a.exponent - b.exponent + BIAS);
}

Float NAME(neg, 2)(Float value) {
    return float_of(bits_of(value) ^ SIGN);
}

int NAME(unord, 2)(Float left, Float right) {
    return is_nan(bits_of(left)) || is_nan(bits_of(right));
}

// An unsigned number in the same order as the floats, and the same for both zeros.
static Bits rank(Float value) {
    Bits bits = bits_of(value);
    return bits & SIGN ? 0 - bits : bits | SIGN;
}

static int compare(Float left, Float right, int if_unordered) {
    if (NAME(unord, 2)(left, right))
        return if_unordered;
    return rank(left) < rank(right) ? -1 : rank(left) > rank(right);
}

// The caller compares the result with zero by the same relation. A NaN makes each relation false, but for "ne".
#define DEFINE_COMPARISON(relation, if_unordered)                                                                      \
    int NAME(relation, 2)(Float left, Float right) {                                                                   \
        return compare(left, right, if_unordered);                                                                     \
    }

DEFINE_COMPARISON(eq, 1)
DEFINE_COMPARISON(ne, 1)
DEFINE_COMPARISON(lt, 1)
DEFINE_COMPARISON(le, 1)
DEFINE_COMPARISON(gt, -1)
DEFINE_COMPARISON(ge, -1)

// To and from the integers of one width. As in C, a float that is out of their range gives no particular result.
#define DEFINE_CONVERSIONS(mode, Unsigned, Signed)                                                                     \
    static Float from_##mode(Bits sign, Unsigned magnitude) {                                                          \
        int exponent = BIAS + POINT;                                                                                   \
        for (; magnitude != (Bits)magnitude; exponent++)                                                               \
            magnitude = magnitude >> 1 | (magnitude & 1);                                                              \
        return round_and_pack(sign, (Bits)magnitude, exponent);                                                        \
    }                                                                                                                  \
                                                                                                                       \
    Float NAME(floatun##mode, )(Unsigned value) {                                                                      \
        return from_##mode(0, value);                                                                                  \
    }                                                                                                                  \
                                                                                                                       \
    Float NAME(float##mode, )(Signed value) {                                                                          \
        return value < 0 ? from_##mode(SIGN, 0 - (Unsigned)value) : from_##mode(0, (Unsigned)value);                   \
    }                                                                                                                  \
                                                                                                                       \
    Unsigned NAME(fixuns, mode)(Float value) {                                                                         \
        Bits magnitude = bits_of(value) & ~SIGN;                                                                       \
        int power = (int)(magnitude >> FRACTION_BITS) - BIAS;                                                          \
        if (power < 0 || power >= (int)sizeof(Unsigned) * 8)                                                           \
            return 0;                                                                                                  \
        Bits significand = unpack(magnitude).significand;                                                              \
        return power < POINT ? (Unsigned)(significand >> (POINT - power)) : (Unsigned)significand << (power - POINT);  \
    }                                                                                                                  \
                                                                                                                       \
    Signed NAME(fix, mode)(Float value) {                                                                              \
        Unsigned magnitude = NAME(fixuns, mode)(value);                                                                \
        return (Signed)(bits_of(value) & SIGN ? 0 - magnitude : magnitude);                                            \
    }

DEFINE_CONVERSIONS(si, uint32_t, int32_t)
DEFINE_CONVERSIONS(di, uint64_t, int64_t)
#ifdef HAS_INTEGER128
DEFINE_CONVERSIONS(ti, Unsigned128, Signed128)
#endif
