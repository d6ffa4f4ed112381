// The routines that are built on float arithmetic: complex products and quotients, and powers.
#include "comparing.h"

enum { ROUNDS = 40000 };

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define SAME(ours, theirs)                                                                                             \
    ((ours) != (ours) ? (theirs) != (theirs) : (ours) == (theirs) && signbit(ours) == signbit(theirs))
#define SAME_PARTS(ours, theirs) (SAME(__real__ ours, __real__ theirs) && SAME(__imag__ ours, __imag__ theirs))
#define IS_INFINITE(z) (isinf(__real__ z) || isinf(__imag__ z))
#define IS_FINITE(z) (isfinite(__real__ z) && isfinite(__imag__ z))
#define IS_ZERO(z) (__real__ z == 0 && __imag__ z == 0)

// Libraries round a quotient in different ways, so it is judged by what Annex G asks of infinities and zeros, and
// otherwise by the usual formula. That is worked out with this format's precision and a Quad's range, which holds the
// products of two doubles.
#define DEFINE_CHECKS(format, Float, Pair, fraction_bits)                                                              \
    static Quad rounded_##format(Quad value) {                                                                         \
        Wide bits = 0, unit = (Wide)1 << (112 - fraction_bits);                                                        \
        memcpy(&bits, &value, sizeof bits);                                                                            \
        if (unit > 1)                                                                                                  \
            bits = (bits + unit / 2 - 1 + !!(bits & unit)) & -unit;                                                    \
        memcpy(&value, &bits, sizeof bits);                                                                            \
        return value;                                                                                                  \
    }                                                                                                                  \
                                                                                                                       \
    static Quad products_##format(Quad a, Quad b, Quad c, Quad d) {                                                    \
        return rounded_##format(rounded_##format(a * b) + rounded_##format(c * d));                                    \
    }                                                                                                                  \
                                                                                                                       \
    static void check_quotient_##format(Pair x, Pair y) {                                                              \
        Pair tested__div##format##3(Float, Float, Float, Float);                                                       \
        Float a = __real__ x, b = __imag__ x, c = __real__ y, d = __imag__ y;                                          \
        Pair ours = tested__div##format##3(a, b, c, d);                                                                \
        if ((IS_INFINITE(x) && IS_FINITE(y)) || (IS_FINITE(x) && !IS_ZERO(x) && IS_ZERO(y))) {                         \
            expect("div" #format "3 to infinity", IS_INFINITE(ours));                                                  \
        } else if (IS_FINITE(x) && IS_INFINITE(y)) {                                                                   \
            expect("div" #format "3 to zero", IS_ZERO(ours));                                                          \
        } else if (IS_FINITE(x) && IS_FINITE(y) && !IS_ZERO(y)) {                                                      \
            if (fraction_bits == 112 && !(is_moderate(a) && is_moderate(b) && is_moderate(c) && is_moderate(d)))       \
                return;                                                                                                \
            Quad divisor = products_##format(c, c, d, d);                                                              \
            expect("div" #format "3",                                                                                  \
                   __real__ ours == (Float)rounded_##format(products_##format(a, c, b, d) / divisor) &&                \
                       __imag__ ours == (Float)rounded_##format(products_##format(b, c, -a, d) / divisor));            \
        } else if (!IS_ZERO(y) || IS_ZERO(x)) {                                                                        \
            expect("div" #format "3 to NaN", isnan(__real__ ours) && isnan(__imag__ ours));                            \
        }                                                                                                              \
    }                                                                                                                  \
                                                                                                                       \
    static void check_##format(void) {                                                                                 \
        RANDOM_FLOAT(Float, a, fraction_bits, first_input);                                                            \
        RANDOM_FLOAT(Float, b, fraction_bits, first_input);                                                            \
        RANDOM_FLOAT(Float, c, fraction_bits, second_input);                                                           \
        RANDOM_FLOAT(Float, d, fraction_bits, second_input);                                                           \
        Pair tested__mul##format##3(Float, Float, Float, Float);                                                       \
        Pair __mul##format##3(Float, Float, Float, Float);                                                             \
        Pair ours = tested__mul##format##3(a, b, c, d);                                                                \
        Pair theirs = __mul##format##3(a, b, c, d);                                                                    \
        expect("mul" #format "3", SAME_PARTS(ours, theirs));                                                           \
        check_quotient_##format(__builtin_complex(a, b), __builtin_complex(c, d));                                     \
    }

#define CHECK_POWER(format, Float, fraction_bits)                                                                      \
    do {                                                                                                               \
        Float __powi##format##2(Float, int);                                                                           \
        RANDOM_FLOAT(Float, base, fraction_bits, first_input);                                                         \
        int exponent = (int)(second_input = random_bits(32)) >> random_word() % 32;                                    \
        CHECK(Float, powi##format##2, (Float, int), (base, exponent), __powi##format##2(base, exponent));              \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

static bool is_moderate(Quad value) {
    Quad square = value * value;
    return value == 0 || (square > DBL_MIN && square < DBL_MAX);
}

DEFINE_CHECKS(hc, _Float16, _Float16 _Complex, 10)
DEFINE_CHECKS(sc, float, float _Complex, 23)
DEFINE_CHECKS(dc, double, double _Complex, 52)
DEFINE_CHECKS(tc, Quad, __typeof__(__builtin_complex((Quad)0, (Quad)0)), 112)

int main(void) {
    for (int i = 0; i < ROUNDS; i++) {
        check_hc();
        check_sc();
        check_dc();
        check_tc();
        CHECK_POWER(sf, float, 23);
        CHECK_POWER(df, double, 52);
        CHECK_POWER(tf, Quad, 112);
    }
    return finish();
}
