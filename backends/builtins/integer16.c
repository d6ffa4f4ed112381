// The routines for 16-bit integers, such as __mulhi3.
// Defines: __*hi2 __*hi3 __*divmodhi4
#include <stdint.h>

typedef uint16_t Unsigned;
typedef int16_t Signed;
#define TWICE_AS_WIDE uint32_t
#define NAME(operation, operand_count) __##operation##hi##operand_count

#include "integer.h"
