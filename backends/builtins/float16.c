// The conversions to 16-bit floats, such as __truncsfhf2. Their arithmetic is done in a wider format.
// Defines: __*hf2
#include "types.h"

typedef Float16 Float;
typedef uint16_t Bits;
enum { FRACTION_BITS = FRACTION_BITS_16 };
#define NAME(before, after) __##before##hf##after

#include "float_resize.h"

DEFINE_TRUNCATION(sf, 32, uint32_t)
#ifdef HAS_FLOAT64
DEFINE_TRUNCATION(df, 64, uint64_t)
#endif
#ifdef HAS_FLOAT128
DEFINE_TRUNCATION(tf, 128, Unsigned128)
#endif
