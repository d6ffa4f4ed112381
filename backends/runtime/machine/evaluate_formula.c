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

static int64_t evaluate_in_full(const Formula *formula, const Expression *expression, int64_t left, int64_t right) {
    int64_t operands[3] = {left, right}, result = 0;
    if (expression->child_count > 2)
        operands[2] = evaluate(formula, expression_child(formula->machine, expression, 2));
    return cg_evaluate_integer(expression->op, 64, operands, &result) ? result : 0;
}

static int64_t evaluate_operator(const Formula *formula, const Expression *expression) {
    Operator op = expression->op;
    if (!operator_is_lanewise(op))
        return formula->leaves ? formula->leaves(formula->asker, expression) : 0;

    const Expression *all = formula->machine->expressions;
    const ExpressionId *children = &formula->machine->children[expression->first_child];
    int64_t left = evaluate(formula, &all[children[0]]);
    if (op == OP_SELECT)
        return evaluate(formula, &all[children[left ? 1 : 2]]);
    if (op == OP_AND && !left)
        return 0;
    int64_t right = expression->child_count > 1 ? evaluate(formula, &all[children[1]]) : 0;
    uint64_t quick = 0;
    if (evaluate_quickly(op, 64, (uint64_t)left, (uint64_t)right, 0, &quick))
        return (int64_t)quick;
    return evaluate_in_full(formula, expression, left, right);
}

int64_t cg_evaluate_formula(const Machine *machine, ExpressionId formula, int64_t value, LeafEvaluator *leaves,
                            void *asker) {
    return evaluate(&(Formula){machine, value, leaves, asker}, expression_at(machine, formula));
}
