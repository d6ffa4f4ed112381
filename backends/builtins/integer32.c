// The routines for 32-bit integers, such as __mulsi3.
// Defines: __*si2 __*si3 __*divmodsi4
#include <stdint.h>

typedef uint32_t Unsigned;
typedef int32_t Signed;
#define TWICE_AS_WIDE uint64_t
#define NAME(operation, operand_count) __##operation##si##operand_count

#include "integer.h"
