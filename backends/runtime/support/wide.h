// Unsigned integers of 128 bits, which portable C lacks.
#ifndef CG_SUPPORT_WIDE_H
#define CG_SUPPORT_WIDE_H

#include "support/bits.h"

enum { WIDE_BITS = 128 };

typedef struct {
    uint64_t low, high;
} Wide;

static inline Wide wide_of(uint64_t number) {
    return (Wide){number, 0};
}

static inline Wide wide_mask(uint32_t bits) {
    return (Wide){bits_mask(bits), bits > 64 ? bits_mask(bits - 64) : 0};
}

static inline bool wide_any(Wide a) {
    return a.low || a.high;
}

static inline bool wide_equal(Wide a, Wide b) {
    return a.low == b.low && a.high == b.high;
}

static inline bool wide_below(Wide a, Wide b) {
    return a.high != b.high ? a.high < b.high : a.low < b.low;
}

static inline Wide wide_not(Wide a) {
    return (Wide){~a.low, ~a.high};
}

static inline Wide wide_and(Wide a, Wide b) {
    return (Wide){a.low & b.low, a.high & b.high};
}

static inline Wide wide_or(Wide a, Wide b) {
    return (Wide){a.low | b.low, a.high | b.high};
}

static inline Wide wide_xor(Wide a, Wide b) {
    return (Wide){a.low ^ b.low, a.high ^ b.high};
}

static inline Wide wide_add(Wide a, Wide b) {
    return (Wide){a.low + b.low, a.high + b.high + (a.low + b.low < a.low)};
}

static inline Wide wide_subtract(Wide a, Wide b) {
    return (Wide){a.low - b.low, a.high - b.high - (a.low < b.low)};
}

static inline Wide wide_negate(Wide a) {
    return wide_subtract(wide_of(0), a);
}

// Both give zero if `amount` is 128 or more.
Wide cg_wide_shift_left(Wide a, uint32_t amount);
Wide cg_wide_shift_right(Wide a, uint32_t amount);

static inline bool wide_bit(Wide a, uint32_t index) {
    return (index < 64 ? a.low : a.high) >> index % 64 & 1;
}

static inline Wide wide_sign_extend(Wide a, uint32_t bits) {
    return wide_bit(a, bits - 1) ? wide_or(a, wide_not(wide_mask(bits))) : a;
}

// The number of bits up to and including the highest one that is set.
static inline uint32_t wide_length(Wide a) {
    return a.high ? 64 + bits_length(a.high) : bits_length(a.low);
}

// 128 for zero.
static inline uint32_t wide_trailing_zeros(Wide a) {
    return a.low ? bits_trailing_zeros(a.low) : 64 + bits_trailing_zeros(a.high);
}

// The low half of the product, and the high.
Wide cg_wide_multiply(Wide a, Wide b);
Wide cg_wide_high_product(Wide a, Wide b);

// Leaves the remainder in `dividend`. The divisor is not zero.
Wide cg_wide_divide(Wide *dividend, Wide divisor);

#endif
