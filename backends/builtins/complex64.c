// __muldc3 and __divdc3, for pairs of 64-bit floats, where C has them.
// Defines: __*dc3
#include "types.h"

#ifdef HAS_FLOAT64

typedef Complex64 Complex;
typedef Float64 Float;
typedef uint64_t Bits;
enum { FRACTION_BITS = FRACTION_BITS_64 };
#define NAME(before, after) __##before##dc##after

#include "complex_float.h"

#endif
