// __mulsc3 and __divsc3, for pairs of 32-bit floats.
// Defines: __*sc3
#include "types.h"

typedef Complex32 Complex;
typedef Float32 Float;
typedef uint32_t Bits;
enum { FRACTION_BITS = FRACTION_BITS_32 };
#define NAME(before, after) __##before##sc##after

#include "complex_float.h"
