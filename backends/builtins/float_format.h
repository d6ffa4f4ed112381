// Takes the numbers of one IEEE 754 format apart, and puts them together. Results round to the nearest value, ties to
// even, and may be subnormal. The file that includes this defines the types Float and Bits, the constant FRACTION_BITS,
// and NAME(before, after), which spells a routine's name round the format's two letters.
#pragma once

#include <stdbool.h>

_Static_assert(sizeof(Float) == sizeof(Bits), "a float and its bits must have one size");

enum {
    BITS = sizeof(Bits) * 8,
    EXPONENT_LIMIT = (1 << (BITS - 1 - FRACTION_BITS)) - 1, // of infinities and NaNs
    BIAS = EXPONENT_LIMIT / 2,
    // In working form a significand has its leading one here, which leaves room for a carry above and rounding below.
    POINT = BITS - 2,
    GUARD_BITS = POINT - FRACTION_BITS,
};

#define BIT(index) ((Bits)1 << (index))
#define SIGN ((Bits)BIT(BITS - 1))
#define INFINITE ((Bits)EXPONENT_LIMIT << FRACTION_BITS)
#define QUIET_NAN (INFINITE | BIT(FRACTION_BITS - 1))

typedef union {
    Float value;
    Bits bits;
} Representation;

static inline Bits bits_of(Float value) {
    return (Representation){.value = value}.bits;
}

static Float float_of(Bits bits) {
    return (Representation){.bits = bits}.value;
}

// The number significand * 2^(exponent - BIAS - POINT).
typedef struct {
    Bits significand;
    int exponent;
} Unpacked;

// Whatever is shifted out sets the lowest bit, so that rounding can tell "exactly half" from "just over".
static Bits shift_right_sticky(Bits value, int count) {
    if (count >= BITS)
        return value != 0;
    return (Bits)(value >> count | ((value & (BIT(count) - 1)) != 0));
}

// The significand must not be zero.
static Unpacked normalise(Bits significand, int exponent) {
    if (significand & SIGN)
        return (Unpacked){shift_right_sticky(significand, 1), exponent + 1};
    for (; significand < BIT(POINT - 7); exponent -= 8)
        significand = (Bits)(significand << 8);
    for (; significand < BIT(POINT); exponent--)
        significand = (Bits)(significand << 1);
    return (Unpacked){significand, exponent};
}

// Takes the bits of a finite number greater than zero.
static inline Unpacked unpack(Bits magnitude) {
    int exponent = (int)(magnitude >> FRACTION_BITS);
    Bits fraction = (Bits)((magnitude & (BIT(FRACTION_BITS) - 1)) << GUARD_BITS);
    return exponent ? (Unpacked){fraction | BIT(POINT), exponent} : normalise(fraction, 1);
}

static Float round_and_pack(Bits sign, Bits significand, int exponent) {
    if (!significand)
        return float_of(sign);
    Unpacked number = normalise(significand, exponent);
    if (number.exponent >= EXPONENT_LIMIT)
        return float_of(sign | INFINITE);
    if (number.exponent < 1)
        number = (Unpacked){shift_right_sticky(number.significand, 1 - number.exponent), 1};
    Bits odd = number.significand >> GUARD_BITS & 1;
    Bits rounded = (Bits)((number.significand + BIT(GUARD_BITS - 1) - 1 + odd) >> GUARD_BITS);
    // Adding lets the leading one, and any carry from rounding, count towards the exponent.
    return float_of((Bits)(sign | (((Bits)(number.exponent - 1) << FRACTION_BITS) + rounded)));
}

static inline bool is_nan(Bits bits) {
    return (bits & ~SIGN) > INFINITE;
}
