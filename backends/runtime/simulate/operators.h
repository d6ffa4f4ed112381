// What the operators do to scalars that may be partly poison.
#ifndef CG_SIMULATE_OPERATORS_H
#define CG_SIMULATE_OPERATORS_H

#include "machine/evaluate.h"

// A scalar of up to 128 bits, zero beyond its width. A poisoned bit is one that the description does not determine.
typedef struct {
    Wide value, poison;
} Scalar;

// For an operator and types that cg_evaluate_knows.
Scalar cg_operator_apply(Operator op, ValueType type, ValueType operand_type, const Scalar in[3]);

#endif
