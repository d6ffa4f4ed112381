// The routines for integers and real floats against the host's.
#include "comparing.h"

enum { ROUNDS = 100000 };

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists
#define CHECK_RELATION(Float, name, relation)                                                                          \
    do {                                                                                                               \
        Int tested__##name(Float, Float);                                                                              \
        expect(#name, (tested__##name(a, b) relation 0) == (a relation b));                                            \
    } while (0)

static int count_ones(Wide value) {
    return __builtin_popcountll((uint64_t)value) + __builtin_popcountll((uint64_t)(value >> 64));
}

static int bit_length(Wide value) {
    return value >> 64 ? 128 - __builtin_clzll((uint64_t)(value >> 64))
           : value     ? 64 - __builtin_clzll((uint64_t)value)
                       : 0;
}

#define DEFINE_INTEGER_CHECKS(mode, Unsigned, Signed)                                                                  \
    static void check_##mode(void) {                                                                                   \
        int width = sizeof(Unsigned) * 8;                                                                              \
        Unsigned a = (Unsigned)(first_input = random_bits((unsigned)width));                                           \
        Unsigned b = (Unsigned)(second_input = random_bits((unsigned)width));                                          \
        Int count = (Int)(b % (unsigned)width);                                                                        \
        CHECK(Unsigned, mul##mode##3, (Unsigned, Unsigned), (a, b), (Wide)a * b);                                      \
        CHECK(Unsigned, ashl##mode##3, (Unsigned, Int), (a, count), (Wide)a << count);                                 \
        CHECK(Unsigned, lshr##mode##3, (Unsigned, Int), (a, count), a >> count);                                       \
        CHECK(Signed, ashr##mode##3, (Signed, Int), ((Signed)a, count), (Signed)a >> count);                           \
        CHECK(Int, popcount##mode##2, (Unsigned), (a), count_ones(a));                                                 \
        CHECK(Int, clz##mode##2, (Unsigned), (a), width - bit_length(a));                                              \
        CHECK(Int, ctz##mode##2, (Unsigned), (a), a ? bit_length(a & -(Wide)a) - 1 : width);                           \
        if (!b)                                                                                                        \
            return;                                                                                                    \
        CHECK(Unsigned, udiv##mode##3, (Unsigned, Unsigned), (a, b), a / b);                                           \
        CHECK(Unsigned, umod##mode##3, (Unsigned, Unsigned), (a, b), a % b);                                           \
        if ((Signed)b == -1 && a == (Wide)1 << (width - 1))                                                            \
            return;                                                                                                    \
        CHECK(Signed, div##mode##3, (Signed, Signed), ((Signed)a, (Signed)b), (Signed)a / (Signed)b);                  \
        CHECK(Signed, mod##mode##3, (Signed, Signed), ((Signed)a, (Signed)b), (Signed)a % (Signed)b);                  \
    }

// The quotient, and above it the remainder.
#define DEFINE_DIVISION_CHECKS(mode, Unsigned, Signed, Both)                                                           \
    static void check_division_##mode(void) {                                                                          \
        unsigned width = sizeof(Unsigned) * 8;                                                                         \
        Unsigned a = (Unsigned)(first_input = random_bits(width));                                                     \
        Unsigned b = (Unsigned)(second_input = random_bits(width));                                                    \
        if (!b)                                                                                                        \
            return;                                                                                                    \
        CHECK(Both, udivmod##mode##4, (Unsigned, Unsigned), (a, b), (Wide)(a % b) << width | a / b);                   \
        int64_t dividend = (Signed)a, divisor = (Signed)b;                                                             \
        CHECK(Both, divmod##mode##4, (Signed, Signed), ((Signed)a, (Signed)b),                                         \
              (Wide)(dividend % divisor) << width | (Unsigned)(dividend / divisor));                                   \
    }

#define CHECK_CONVERSIONS(format, Float, mode, Unsigned, Signed)                                                       \
    do {                                                                                                               \
        double limit = ldexp(1, sizeof(Unsigned) * 8 - 1);                                                             \
        if (a >= -limit && a < limit)                                                                                  \
            CHECK(Signed, fix##format##mode, (Float), (a), a);                                                         \
        if (a > -1 && a < 2 * limit)                                                                                   \
            CHECK(Unsigned, fixuns##format##mode, (Float), (a), a);                                                    \
        Unsigned integer = (Unsigned)(second_input = random_bits(sizeof(Unsigned) * 8));                               \
        CHECK(Float, floatun##mode##format, (Unsigned), (integer), integer);                                           \
        CHECK(Float, float##mode##format, (Signed), ((Signed)integer), (Signed)integer);                               \
    } while (0)

#ifdef NARROW_INT
#define IF_WIDE(...)
#else
#define IF_WIDE(...) __VA_ARGS__
#endif

#define DEFINE_FLOAT_CHECKS(format, Float, fraction_bits, other_checks)                                                \
    static void check_##format(void) {                                                                                 \
        RANDOM_FLOAT(Float, a, fraction_bits, first_input);                                                            \
        RANDOM_FLOAT(Float, b, fraction_bits, second_input);                                                           \
        CHECK(Float, add##format##3, (Float, Float), (a, b), a + b);                                                   \
        CHECK(Float, sub##format##3, (Float, Float), (a, b), a - b);                                                   \
        CHECK(Float, mul##format##3, (Float, Float), (a, b), (a) * (b));                                               \
        CHECK(Float, div##format##3, (Float, Float), (a, b), a / b);                                                   \
        CHECK(Float, neg##format##2, (Float), (a), -a);                                                                \
        other_checks(a);                                                                                               \
        CHECK(Int, unord##format##2, (Float, Float), (a, b), isunordered(a, b));                                       \
        CHECK_RELATION(Float, eq##format##2, ==);                                                                      \
        CHECK_RELATION(Float, ne##format##2, !=);                                                                      \
        CHECK_RELATION(Float, lt##format##2, <);                                                                       \
        CHECK_RELATION(Float, le##format##2, <=);                                                                      \
        CHECK_RELATION(Float, gt##format##2, >);                                                                       \
        CHECK_RELATION(Float, ge##format##2, >=);                                                                      \
        CHECK_CONVERSIONS(format, Float, si, uint32_t, int32_t);                                                       \
        CHECK_CONVERSIONS(format, Float, di, uint64_t, int64_t);                                                       \
        IF_WIDE(CHECK_CONVERSIONS(format, Float, ti, __uint128_t, __int128_t));                                        \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_INTEGER_CHECKS(qi, uint8_t, int8_t)
DEFINE_INTEGER_CHECKS(hi, uint16_t, int16_t)
DEFINE_INTEGER_CHECKS(si, uint32_t, int32_t)
DEFINE_INTEGER_CHECKS(di, uint64_t, int64_t)
IF_WIDE(DEFINE_INTEGER_CHECKS(ti, __uint128_t, __int128_t))
DEFINE_DIVISION_CHECKS(qi, uint8_t, int8_t, uint16_t) // NOLINT(bugprone-signed-char-misuse): it is a number
DEFINE_DIVISION_CHECKS(hi, uint16_t, int16_t, uint32_t)
DEFINE_DIVISION_CHECKS(si, uint32_t, int32_t, uint64_t)

// A library for a machine without _Float16 takes and gives its bits.
#ifdef HALF_AS_BITS
typedef uint16_t PassedHalf;
#else
typedef _Float16 PassedHalf;
#endif

typedef union {
    _Float16 value;
    PassedHalf passed;
} EitherHalf;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define CHECK_HALVES(format, Float)                                                                                    \
    do {                                                                                                               \
        PassedHalf tested__trunc##format##hf2(Float);                                                                  \
        _Float16 rounded = (EitherHalf){.passed = tested__trunc##format##hf2(a)}.value;                                \
        _Float16 wanted = (_Float16)a;                                                                                 \
        expect("trunc" #format "hf2", same(&rounded, &wanted, sizeof wanted, rounded != rounded && a != a));           \
        RANDOM_FLOAT(_Float16, half, 10, second_input);                                                                \
        CHECK(Float, extendhf##format##2, (PassedHalf), ((EitherHalf){half}.passed), half);                            \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

static void resize_sf(float a) {
    CHECK_HALVES(sf, float);
    CHECK(double, extendsfdf2, (float), (a), a);
    IF_WIDE(CHECK(Quad, extendsftf2, (float), (a), a));
}

static void resize_df(double a) {
    CHECK_HALVES(df, double);
    CHECK(float, truncdfsf2, (double), (a), a);
    IF_WIDE(CHECK(Quad, extenddftf2, (double), (a), a));
}

DEFINE_FLOAT_CHECKS(sf, float, 23, resize_sf)
DEFINE_FLOAT_CHECKS(df, double, 52, resize_df)

#ifndef NARROW_INT
static void resize_tf(Quad a) {
    CHECK_HALVES(tf, Quad);
    CHECK(float, trunctfsf2, (Quad), (a), a);
    CHECK(double, trunctfdf2, (Quad), (a), a);
}

DEFINE_FLOAT_CHECKS(tf, Quad, 112, resize_tf)
#endif

int main(void) {
    for (int i = 0; i < ROUNDS; i++) {
        check_qi();
        check_hi();
        check_si();
        check_di();
        IF_WIDE(check_ti());
        check_division_qi();
        check_division_hi();
        check_division_si();
        check_sf();
        check_df();
        IF_WIDE(check_tf());
    }
    return finish();
}
