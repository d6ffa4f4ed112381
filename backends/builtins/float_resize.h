// Conversions to one format from the others. float_format.h says what the file that includes this defines.
#include "float_format.h"

// A number of a format whose infinities have the exponent `limit`. Its fraction starts just below POINT.
static Float from_fields(bool negative, int exponent, int limit, Bits fraction) {
    Bits sign = negative ? SIGN : 0;
    if (exponent == limit)
        return float_of((Bits)(sign | (fraction ? QUIET_NAN | fraction >> GUARD_BITS : INFINITE)));
    return round_and_pack(sign, exponent ? fraction | BIT(POINT) : fraction,
                          (exponent ? exponent : 1) - limit / 2 + BIAS);
}

// `align` moves the other format's fraction to its place in this one.
#define DEFINE_RESIZE(name, Other, OtherBits, fraction_bits, align)                                                    \
    Float name(Other value) {                                                                                          \
        enum { TOP = sizeof(OtherBits) * 8 - 1, LIMIT = (1 << (TOP - (fraction_bits))) - 1 };                          \
        union {                                                                                                        \
            Other value;                                                                                               \
            OtherBits bits;                                                                                            \
        } other = {value};                                                                                             \
        OtherBits fraction = other.bits & (((OtherBits)1 << (fraction_bits)) - 1);                                     \
        return from_fields(other.bits >> TOP, (int)(other.bits >> (fraction_bits)) & LIMIT, LIMIT,                     \
                           align(fraction, fraction_bits));                                                            \
    }

#define PADDED(fraction, width) ((Bits)(fraction) << (POINT - (width)))
// What is cut off sets the lowest bit, as in shift_right_sticky.
#define CUT(fraction, width)                                                                                           \
    (Bits)((fraction) >> ((width) - POINT) | ((fraction) << (sizeof(fraction) * 8 - (width) + POINT) != 0))

#define DEFINE_EXTENSION(format, size, OtherBits)                                                                      \
    DEFINE_RESIZE(NAME(extend##format, 2), Float##size, OtherBits, FRACTION_BITS_##size, PADDED)
#define DEFINE_TRUNCATION(format, size, OtherBits)                                                                     \
    DEFINE_RESIZE(NAME(trunc##format, 2), Float##size, OtherBits, FRACTION_BITS_##size, CUT)
