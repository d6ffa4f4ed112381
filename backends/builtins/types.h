// What C calls each width of number on the machine. The routines of a width that it cannot name are left out.
#pragma once

#include <float.h>
#include <limits.h>
#include <stdint.h>

// On a 32-bit machine clang has no __int128, but it has the type, and needs its routines for _BitInt(128).
#if defined(__SIZEOF_INT128__) || (defined(__clang__) && INT_MAX > INT16_MAX)
#define HAS_INTEGER128
typedef unsigned Unsigned128 __attribute__((mode(TI)));
typedef int Signed128 __attribute__((mode(TI)));
#endif

// Where C has no _Float16, the IR may still have halves. They are passed as their bits.
#ifdef __FLT16_MANT_DIG__
#define HAS_FLOAT16_ARITHMETIC
__extension__ typedef _Float16 Float16;
__extension__ typedef _Float16 _Complex Complex16;
#else
typedef uint16_t Float16;
#endif

typedef float Float32;
typedef float _Complex Complex32;

// On AVR, double is another float.
#if DBL_MANT_DIG == 53
#define HAS_FLOAT64
typedef double Float64;
typedef double _Complex Complex64;
#endif

#if defined(HAS_INTEGER128) && LDBL_MANT_DIG == 113
#define HAS_FLOAT128
typedef long double Float128;
typedef long double _Complex Complex128;
#elif defined(HAS_INTEGER128) && defined(__SIZEOF_FLOAT128__)
#define HAS_FLOAT128
__extension__ typedef __float128 Float128;
typedef float _Complex Complex128 __attribute__((mode(TC)));
#endif

enum { FRACTION_BITS_16 = 10, FRACTION_BITS_32 = 23, FRACTION_BITS_64 = 52, FRACTION_BITS_128 = 112 };
