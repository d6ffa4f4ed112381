// The routines for 128-bit integers, such as __multi3, where C has them.
// Defines: __*ti2 __*ti3
#include "types.h"

#ifdef HAS_INTEGER128

typedef Unsigned128 Unsigned;
typedef Signed128 Signed;
#define NAME(operation, operand_count) __##operation##ti##operand_count

#include "integer.h"

#endif
