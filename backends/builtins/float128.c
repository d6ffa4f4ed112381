// The routines for 128-bit floats, such as __addtf3, where C has them.
// Defines: __*tf2 __*tf3 __fixtf* __fixunstf* __float*tf
#include "types.h"

#ifdef HAS_FLOAT128

typedef Float128 Float;
typedef Unsigned128 Bits;
enum { FRACTION_BITS = FRACTION_BITS_128 };
#define NAME(before, after) __##before##tf##after

#include "float_resize.h"
#include "soft_float.h"

DEFINE_EXTENSION(hf, 16, uint16_t)
DEFINE_EXTENSION(sf, 32, uint32_t)
DEFINE_EXTENSION(df, 64, uint64_t)

#endif
