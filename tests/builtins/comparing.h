// Compares the support library, whose names the test has prefixed with "tested", with the host's own arithmetic.
// Prints each routine that disagrees, then how many comparisons were made. Int is the library's `int`.
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef NARROW_INT
typedef int16_t Int;
#else
typedef int Int;
#endif
typedef __uint128_t Wide;
#if LDBL_MANT_DIG == 113
typedef long double Quad;
#else
typedef __float128 Quad;
#endif

enum { REPORT_LIMIT = 20 };

static unsigned long comparisons, failures;
static Wide first_input, second_input;

static uint64_t random_word(void) {
    static uint64_t state = 0x2545F4914F6CDD1D;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

// Uniform numbers almost never carry far, cancel or tie, so most of these are runs of ones and their neighbours.
static Wide random_bits(unsigned width) {
    Wide noise = (Wide)random_word() << 64 | random_word();
    Wide high = (Wide)1 << random_word() % width;
    Wide low = (Wide)1 << random_word() % width;
    Wide choices[] = {noise, noise % high, noise - noise % high, high, high - 1, high + low, high - low, noise % 3};
    Wide value = choices[random_word() % 8];
    return (random_word() % 4 ? value : ~value) & ~(Wide)0 >> (128 - width);
}

// The exponents crowd round those of zero, one and infinity, and the limits of the integers and narrower floats.
static Wide random_float(unsigned width, unsigned fraction_bits) {
    uint64_t limit = ((uint64_t)1 << (width - 1 - fraction_bits)) - 1;
    uint64_t near = random_word() % 3;
    uint64_t exponents[] = {near,
                            limit - near,
                            limit / 2 + near,
                            limit / 2 - 160 + random_word() % 320,
                            random_word(),
                            limit / 2 - 28 + random_word() % 48,
                            limit / 2 - 1080 + random_word() % 64,
                            limit / 2 + 1022 + near};
    return (Wide)(random_word() & 1) << (width - 1) | (Wide)(exponents[random_word() % 8] & limit) << fraction_bits |
           random_bits(fraction_bits);
}

static void expect(const char *name, bool agrees) {
    comparisons++;
    if (!agrees && failures++ < REPORT_LIMIT)
        printf("%s is wrong for %lx:%016lx, %lx:%016lx\n", name, (uint64_t)(first_input >> 64), (uint64_t)first_input,
               (uint64_t)(second_input >> 64), (uint64_t)second_input);
}

// Which of two NaNs survives, and the sign of a new one, differ among processors.
static bool same(const void *ours, const void *theirs, size_t size, bool both_nan) {
    return both_nan || memcmp(ours, theirs, size) == 0;
}

static int finish(void) {
    printf("%lu comparisons\n", comparisons);
    return failures != 0;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists
#define CHECK(Result, name, parameters, arguments, expected)                                                           \
    do {                                                                                                               \
        Result tested__##name parameters;                                                                              \
        Result ours = tested__##name arguments;                                                                        \
        Result theirs = (Result)(expected);                                                                            \
        expect(#name, same(&ours, &theirs, sizeof ours, ours != ours && theirs != theirs));                            \
    } while (0)

#define RANDOM_FLOAT(Float, name, fraction_bits, shown)                                                                \
    Wide name##_bits = shown = random_float(sizeof(Float) * 8, fraction_bits);                                         \
    Float name;                                                                                                        \
    memcpy(&name, &name##_bits, sizeof name)
// NOLINTEND(bugprone-macro-parentheses)
