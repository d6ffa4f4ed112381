// Reaches the float routines as a program does, on a machine of any width. Returns the line of a check that fails.
#include <float.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define CHECK(condition)                                                                                               \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            return __LINE__;                                                                                           \
    } while (0)

#define INF __builtin_inff()
#define NOT_A_NUMBER __builtin_nanf("")

#define CHECK_COMPLEX(Float, a, b, operator, c, d, real, imaginary)                                                    \
    x = __builtin_complex((Float)(a), (Float)(b));                                                                     \
    y = __builtin_complex((Float)(c), (Float)(d));                                                                     \
    x = x operator y;                                                                                                  \
    CHECK(__real__ x == (Float)(real) && __imag__ x == (Float)(imaginary))

#define DEFINE_COMPLEX_CHECKS(name, Float, largest, smallest)                                                          \
    static int name(void) {                                                                                            \
        volatile Float _Complex x, y;                                                                                  \
        CHECK_COMPLEX(Float, -5, 10, *, 3, 4, -55, 10);                                                                \
        CHECK_COMPLEX(Float, INF, NOT_A_NUMBER, *, 3, 4, INF, INF);                                                    \
        CHECK_COMPLEX(Float, -5, 10, /, 3, 4, 1, 2);                                                                   \
        CHECK_COMPLEX(Float, INF, NOT_A_NUMBER, /, 3, 4, INF, -INF);                                                   \
        CHECK_COMPLEX(Float, -5, 10, /, 0, 0, -INF, INF);                                                              \
        CHECK_COMPLEX(Float, -5, 10, /, INF, NOT_A_NUMBER, 0, 0);                                                      \
        CHECK_COMPLEX(Float, largest, largest, /, largest, largest, 1, 0);                                             \
        CHECK_COMPLEX(Float, smallest, 0, /, 0, smallest, 0, -1);                                                      \
        CHECK_COMPLEX(Float, smallest, 0, /, largest, largest, 0, 0);                                                  \
        CHECK_COMPLEX(Float, largest, largest, /, smallest, 0, INF, INF);                                              \
        return 0;                                                                                                      \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_COMPLEX_CHECKS(complex_floats, float, FLT_MAX, FLT_TRUE_MIN)
DEFINE_COMPLEX_CHECKS(complex_doubles, double, DBL_MAX, DBL_TRUE_MIN)
#if LDBL_MANT_DIG == 113
DEFINE_COMPLEX_CHECKS(complex_quads, long double, LDBL_MAX, LDBL_TRUE_MIN)
#endif
#ifdef __FLT16_MANT_DIG__
DEFINE_COMPLEX_CHECKS(complex_halves, _Float16, 65504, 0x1p-24)
#endif

static int powers(void) {
    volatile float base = -2;
    volatile int exponent = -3;
    CHECK(__builtin_powif(base, exponent) == -0.125F);
    return 0;
}

#if LDBL_MANT_DIG == 113
static int quads(void) {
    volatile long double one = 1, three = 3;
    volatile long double third = one / three;
    CHECK(third == 0x1.5555555555555555555555555555p-2L && third * three == one && third < one && three >= third);
    CHECK(one + LDBL_EPSILON > one && one + LDBL_EPSILON / 2 == one && one - third != third + third);
    CHECK((double)third == 1.0 / 3 && (float)third == 1.0F / 3 && (_Float16)third == (_Float16)0x1.554p-2F);
    volatile double wide = 0.1;
    volatile float narrow = 0.1F;
    volatile _Float16 half = (_Float16)0.75F;
    CHECK(wide * one == 0x1.999999999999ap-4L && narrow * one == 0x1.99999ap-4L && half * one == 0.75L);
    volatile int small = -7;
    volatile unsigned long long large = ~0ULL;
    volatile _BitInt(128) vast = -((_BitInt(128))1 << 112) - 1;
    CHECK((int)(small * third) == -2 && (unsigned long long)(large * one) == large);
    CHECK((_BitInt(128))((long double)vast * one) == vast && vast / small * small + vast % small == vast);
    CHECK(__builtin_powil(three, -small) == 2187);
    return 0;
}
#endif

int main(void) {
    int line = complex_floats();
    line = line ? line : powers();
#ifndef ONLY_FLOAT
    line = line ? line : complex_doubles();
#endif
#if LDBL_MANT_DIG == 113
    line = line ? line : complex_quads();
    line = line ? line : quads();
#endif
#ifdef __FLT16_MANT_DIG__
    line = line ? line : complex_halves();
#endif
    return line;
}
