// The predicates and transforms of a description: operators on signed 64-bit numbers.
#include "machine/evaluate.h"

typedef struct {
    const Machine *machine;
    int64_t value;
    LeafEvaluator *leaves;
    void *asker;
} Formula;

static int64_t evaluate_operator(const Formula *formula, const Expression *expression);

static inline int64_t evaluate(const Formula *formula, const Expression *expression) {
    if (expression->op == OP_CONSTANT)
        return expression->value;
    return expression->op == OP_VALUE ? formula->value : evaluate_operator(formula, expression);
}

static int64_t evaluate_operator(const Formula *formula, const Expression *expression) {
    Operator op = expression->op;
    if (!operator_is_lanewise(op))
        return formula->leaves ? formula->leaves(formula->asker, expression) : 0;

    int64_t operands[3] = {evaluate(formula, expression_child(formula->machine, expression, 0))};
    if (op == OP_SELECT)
        return evaluate(formula, expression_child(formula->machine, expression, operands[0] ? 1 : 2));
    if (op == OP_AND && !operands[0])
        return 0;
    for (uint32_t i = 1; i < expression->child_count; i++)
        operands[i] = evaluate(formula, expression_child(formula->machine, expression, i));
    uint64_t quick = 0;
    if (evaluate_quickly(op, 64, (uint64_t)operands[0], (uint64_t)operands[1], 0, &quick))
        return (int64_t)quick;
    int64_t result = 0;
    return cg_evaluate_integer(op, 64, operands, &result) ? result : 0;
}

int64_t cg_evaluate_formula(const Machine *machine, ExpressionId formula, int64_t value, LeafEvaluator *leaves,
                            void *asker) {
    return evaluate(&(Formula){machine, value, leaves, asker}, expression_at(machine, formula));
}
