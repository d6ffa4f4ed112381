// Arithmetic on integers of 1 to 64 bits, and sets kept as arrays of words.
#ifndef CG_SUPPORT_BITS_H
#define CG_SUPPORT_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline uint64_t bits_mask(uint32_t width) {
    return width >= 64 ? UINT64_MAX : ((uint64_t)1 << width) - 1;
}

static inline int64_t bits_sign_extend(uint64_t value, uint32_t width) {
    uint64_t sign = bits_mask(width) ^ bits_mask(width) >> 1;
    return (int64_t)(((value & bits_mask(width)) ^ sign) - sign);
}

static inline uint32_t bits_count(uint64_t value) {
    value -= value >> 1 & 0x5555555555555555U;
    value = (value & 0x3333333333333333U) + (value >> 2 & 0x3333333333333333U);
    return (uint32_t)(((value + (value >> 4)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U >> 56);
}

// Which bit a power of two has. The factor is a de Bruijn sequence: each shift of it has other bits at the top.
static inline uint32_t bits_position(uint64_t power) {
    static const uint8_t positions[64] = {0,  1,  48, 2,  57, 49, 28, 3,  61, 58, 50, 42, 38, 29, 17, 4,
                                          62, 55, 59, 36, 53, 51, 43, 22, 45, 39, 33, 30, 24, 18, 12, 5,
                                          63, 47, 56, 27, 60, 41, 37, 16, 54, 35, 52, 21, 44, 32, 23, 11,
                                          46, 26, 40, 15, 34, 20, 31, 10, 25, 14, 19, 9,  13, 8,  7,  6};
    return positions[power * 0x03f79d71b4cb0a89U >> 58];
}

// 64 for zero.
static inline uint32_t bits_trailing_zeros(uint64_t value) {
    uint64_t below = ~value & (value - 1); // all ones only for zero
    return bits_position(below + 1) + (uint32_t)(below >> 63) * 64;
}

// The number of bits up to and including the highest one that is set.
static inline uint32_t bits_length(uint64_t value) {
    value |= value >> 1;
    value |= value >> 2;
    value |= value >> 4;
    value |= value >> 8;
    value |= value >> 16;
    value |= value >> 32;
    return bits_trailing_zeros(value + 1);
}

static inline bool bits_is_power_of_two(uint64_t value) {
    return value && !(value & (value - 1));
}

// `alignment` is a power of two.
static inline uint64_t bits_align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline size_t bitset_words(size_t members) {
    return (members + 63) / 64;
}

static inline bool bitset_has(const uint64_t *set, uint32_t member) {
    return set[member / 64] >> member % 64 & 1;
}

static inline void bitset_add(uint64_t *set, uint32_t member) {
    set[member / 64] |= (uint64_t)1 << member % 64;
}

static inline void bitset_remove(uint64_t *set, uint32_t member) {
    set[member / 64] &= ~((uint64_t)1 << member % 64);
}

#endif
