// A float to the power of an integer, such as __powisf2, by repeated squaring.
// Defines: __powi*
#include "types.h"

#define DEFINE_POWER(format, Float)                                                                                    \
    Float __powi##format##2(Float base, int exponent) {                                                                \
        Float power = 1;                                                                                               \
        for (int rest = exponent; rest; rest /= 2, base *= base)                                                       \
            if (rest % 2)                                                                                              \
                power *= base;                                                                                         \
        return exponent < 0 ? 1 / power : power;                                                                       \
    }

DEFINE_POWER(sf, Float32)
#ifdef HAS_FLOAT64
DEFINE_POWER(df, Float64)
#endif
#ifdef HAS_FLOAT128
DEFINE_POWER(tf, Float128)
#endif
