// Computes integer operators, and the predicates and transforms of a description that are made of them.
#ifndef CG_MACHINE_EVALUATE_H
#define CG_MACHINE_EVALUATE_H

#include "machine/context.h"

// Operands and result are sign-extended from `bits`, which is at most 64 and is the width of the first operand that is
// not a condition; a condition gives 0 or 1. Gives false if the result is undefined (a division by zero, a shift by
// the width or more) or `op` is not an integer operator or an integer condition.
bool cg_evaluate_integer(Operator op, uint32_t bits, const int64_t operands[3], int64_t *result);

// Answers what only the caller knows: a variable, or a question such as OP_WIDTH or OP_IS_LOCAL.
typedef int64_t LeafEvaluator(void *asker, const Expression *leaf);

// Computes a predicate or a transform, with `value` for OP_VALUE. Where it is undefined, it gives 0.
// `leaves` may be NULL, and then every other leaf is 0.
int64_t cg_evaluate_formula(const Machine *machine, ExpressionId formula, int64_t value, LeafEvaluator *leaves,
                            void *asker);

static inline bool evaluate_accepts(const Machine *machine, ExpressionId predicate, int64_t value) {
    return !predicate || cg_evaluate_formula(machine, predicate, value, NULL, NULL);
}

#endif
