// __multc3 and __divtc3, for pairs of 128-bit floats, where C has them.
// Defines: __*tc3
#include "types.h"

#ifdef HAS_FLOAT128

typedef Complex128 Complex;
typedef Float128 Float;
typedef Unsigned128 Bits;
enum { FRACTION_BITS = FRACTION_BITS_128 };
#define NAME(before, after) __##before##tc##after

#include "complex_float.h"

#endif
