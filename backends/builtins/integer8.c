// The routines for 8-bit integers, such as __mulqi3.
// Defines: __*qi2 __*qi3 __*divmodqi4
#include <stdint.h>

typedef uint8_t Unsigned;
typedef int8_t Signed;
#define TWICE_AS_WIDE uint16_t
#define NAME(operation, operand_count) __##operation##qi##operand_count

#include "integer.h"
