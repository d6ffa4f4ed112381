// The routines for 16-bit integers, such as __mulhi3.
// Defines: __*hi2 __*hi3
#include <stdint.h>

typedef uint16_t Unsigned;
typedef int16_t Signed;
#define NAME(operation, operand_count) __##operation##hi##operand_count

#include "integer.h"
