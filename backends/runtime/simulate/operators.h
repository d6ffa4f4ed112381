// What the operators do to scalars that may be partly poison.
#ifndef CG_SIMULATE_OPERATORS_H
#define CG_SIMULATE_OPERATORS_H

#include "simulate/wide.h"

// A scalar of up to 128 bits, zero beyond its width. A poisoned bit is one that the description does not determine.
typedef struct {
    Wide value, poison;
} Scalar;

// The operand type is that of the first operand, or of the second for OP_SELECT.
bool cg_operator_can_apply(Operator op, ValueType type, ValueType operand_type);
Scalar cg_operator_apply(Operator op, ValueType type, ValueType operand_type, const Scalar operands[3]);

// For f32 and f64.
double cg_operator_read_float(ValueType type, uint64_t bits);
uint64_t cg_operator_write_float(ValueType type, double number);

#endif
