// __mulhc3 and __divhc3, for pairs of 16-bit floats, where C has them.
// Defines: __*hc3
#include "types.h"

#ifdef HAS_FLOAT16_ARITHMETIC

typedef Complex16 Complex;
typedef Float16 Float;
typedef uint16_t Bits;
enum { FRACTION_BITS = FRACTION_BITS_16 };
#define NAME(before, after) __##before##hc##after

#include "complex_float.h"

#endif
