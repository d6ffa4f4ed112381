// The routines for 64-bit integers, such as __muldi3.
// Defines: __*di2 __*di3
#include <stdint.h>

typedef uint64_t Unsigned;
typedef int64_t Signed;
#define NAME(operation, operand_count) __##operation##di##operand_count

#include "integer.h"
