// The routines for 64-bit floats, such as __adddf3, where C has them.
// Defines: __*df2 __*df3 __fixdf* __fixunsdf* __float*df
#include "types.h"

#ifdef HAS_FLOAT64

typedef Float64 Float;
typedef uint64_t Bits;
enum { FRACTION_BITS = FRACTION_BITS_64 };
#define NAME(before, after) __##before##df##after

#include "float_resize.h"
#include "soft_float.h"

DEFINE_EXTENSION(hf, 16, uint16_t)
DEFINE_EXTENSION(sf, 32, uint32_t)
#ifdef HAS_FLOAT128
DEFINE_TRUNCATION(tf, 128, Unsigned128)
#endif

#endif
