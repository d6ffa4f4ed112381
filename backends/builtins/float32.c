// The routines for 32-bit floats, such as __addsf3.
// Defines: __*sf2 __*sf3 __fixsf* __fixunssf* __float*sf
#include "types.h"

typedef Float32 Float;
typedef uint32_t Bits;
enum { FRACTION_BITS = FRACTION_BITS_32 };
#define NAME(before, after) __##before##sf##after

#include "float_resize.h"
#include "soft_float.h"

DEFINE_EXTENSION(hf, 16, uint16_t)
#ifdef HAS_FLOAT64
DEFINE_TRUNCATION(df, 64, uint64_t)
#endif
#ifdef HAS_FLOAT128
DEFINE_TRUNCATION(tf, 128, Unsigned128)
#endif
