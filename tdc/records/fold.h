// Applies operators to operands, as far as those are known.
#pragma once

#include "tdc/records/build.h"

// When an operator is applied, which matters to those that look for records by name.
typedef struct {
    const Draft *draft; // the record being built, if any
    bool is_final;      // it is being finished: a name that is not found now never will be
} Moment;

// The result, a VALUE_FAILURE, or the operation itself as a value if it must wait.
const Value *fold(Evaluator *evaluator, const BangOperation *operation, Moment moment);
const Value *fold_field(Evaluator *evaluator, const Value *record, const Name *field, const Type *type,
                        Location location);
const Value *fold_pair(Evaluator *evaluator, BangOperator code, Location location, const Type *type, const Value *left,
                       const Value *right);

// The failure in a value that no choice still to be made can avoid; NULL if there is none.
const Value *value_certain_failure(const Value *value);
void failure_report(Evaluator *evaluator, const Value *failure);
// Reports a certain failure, if any, and abandons the statement. Otherwise returns the value.
const Value *value_require_success(Evaluator *evaluator, const Value *value);

// The parts of fold, by the kind of operand. Each returns NULL if the operation must wait.
const Value *fold_string(Evaluator *evaluator, const BangOperation *operation);
const Value *fold_regex(Evaluator *evaluator, const BangOperation *operation);
const Value *fold_list(Evaluator *evaluator, const BangOperation *operation, Moment moment);
const Value *fold_dag(Evaluator *evaluator, const BangOperation *operation, Moment moment);

// Orders two numbers or two strings, or tells two defs apart. False if they are not known yet.
bool fold_compare(const Value *left, const Value *right, int *order);
// The body of !foreach or !filter with its variable set to `item`.
const Value *fold_apply(Evaluator *evaluator, const BangOperation *operation, const Value *item, Moment moment);
void regex_free(struct Regex *regex);

#define FOLD_FAILURE(evaluator, operation, ...)                                                                        \
    value_failure((evaluator), (operation)->type, (operation)->location, NULL, __VA_ARGS__)
