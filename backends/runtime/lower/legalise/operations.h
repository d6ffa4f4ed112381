// The legaliser's steps for scalars, one file for each. A step builds its result with cg_build_operation, which may
// take further steps; that ends because each leads to narrower types or simpler operators. Those that may decline give
// 0.
#ifndef CG_LOWER_LEGALISE_OPERATIONS_H
#define CG_LOWER_LEGALISE_OPERATIONS_H

#include "lower/legalise/build.h"

// An operator with at most three operands, on its way through the builder.
typedef struct {
    Operator op;
    ValueType type;
    uint32_t count;
    Handle operands[3];
} Operation;

static inline bool type_is_integer(ValueType type) {
    return !type_is_float(type) && !type_is_vector(type);
}

static inline bool operator_is_shift(Operator op) {
    return operator_has(op, OPERATOR_SHIFTS);
}

// ---- operations.c ----

// The node, if a rule selects the operation as it is.
Handle cg_operation_select(Builder *builder, const Operation *operation);

// Where an operand or the result is a narrow integer: as the inner part of a Coverage entry.
Handle cg_operation_select_narrow(Builder *builder, const Operation *operation);

// ---- simplify.c: these may rewrite the operation and still decline ----

Handle cg_simplify_integer(Builder *builder, Operation *operation); // at any width
Handle cg_simplify_node(Builder *builder, Operation *operation);    // at a legal one

// ---- fields.c ----

// For a shift or a mask of a node by a constant: the same in fewer instructions, or else 0.
Handle cg_fields_combine(Builder *builder, Operator op, NodeId left, int64_t constant);

// ---- narrow.c ----

Handle cg_narrow_convert(Builder *builder, Operator op, ValueType type, Handle value);
bool cg_narrow_can_widen(Operator op);

// Computes an integer operation at the wider type.
Handle cg_narrow_widen(Builder *builder, const Operation *operation, ValueType wider);

// The extension that costs less, for narrow values of a type or for these two.
Operator cg_narrow_natural_extension(const Builder *builder, ValueType type);
Operator cg_narrow_cheaper_extension(const Builder *builder, Handle left, Handle right);

// ---- wide.c ----

Handle cg_wide_from_parts(Builder *builder, ValueType type, const Handle *parts);
Handle cg_wide_convert(Builder *builder, Operator op, ValueType type, Handle value);
Handle cg_wide_operate(Builder *builder, const Operation *operation);
Handle cg_wide_compare(Builder *builder, Operator op, Handle left, Handle right);
bool cg_wide_adds_with_carry(const Builder *builder);

// The words of a wide integer, with `extension` applied to the last.
const Handle *cg_wide_parts(Builder *builder, Handle value, Operator extension);

static inline uint32_t wide_part_count(const Builder *builder, ValueType type) {
    return (type + builder->cache->word - 1) / builder->cache->word;
}

// ---- pairs.c: for values of the pair type ----
NodeId cg_pair_whole(Builder *builder, Handle value);
const Handle *cg_pair_halves(Builder *builder, NodeId whole);
// Declines unless the operation folds into a leaf, or a rule does it on whole pairs.
Handle cg_pair_operate(Builder *builder, const Operation *operation);
// Adds one or takes one, with a branch round the step of the high half.
Handle cg_pair_step(Builder *builder, Handle value, bool goes_up);
// Declines unless a rule for whole pairs is the way to make the comparison.
Handle cg_pair_compare(Builder *builder, const Operation *test);

// ---- shifts.c ----

Handle cg_shifts_wide(Builder *builder, const Operation *operation);

// For a machine that shifts only by some constants.
Handle cg_shifts_in_steps(Builder *builder, const Operation *operation);

// ---- longhand.c: for integers that are too wide for any routine ----

Handle cg_longhand_divide(Builder *builder, const Operation *operation);
Handle cg_longhand_convert(Builder *builder, const Operation *operation); // to or from a float

// ---- by_constant.c ----

Handle cg_by_constant_operate(Builder *builder, const Operation *operation);
Handle cg_by_constant_divide(Builder *builder, Operator op, Handle value, int64_t divisor); // a vector too
Handle cg_by_constant_divide_exactly(Builder *builder, Operator op, Handle dividend, Handle divisor);

// Whether the high half of a product takes one multiplication.
bool cg_by_constant_has_high_product(const Builder *builder, Operator op, ValueType type);

// ---- conditions.c ----

Handle cg_condition_test(Builder *builder, const Operation *operation);
Handle cg_condition_logic(Builder *builder, const Operation *operation);
Handle cg_condition_not(Builder *builder, Handle condition);
// A test for which cg_coverage_branches_on holds. It is used just as it is, and only by branches.
Handle cg_condition_for_branch(Builder *builder, Operator op, NodeId left, NodeId right);

// Whether a branch or a zext can use the test, if need be swapped or inverted.
bool cg_condition_is_native(const Builder *builder, Operator op, ValueType operand_type);

// The i1 node with which `user`, giving `type`, can use a VALUE_TEST, or 0. It may have the opposite sense.
NodeId cg_condition_node(Builder *builder, Handle test, Operator user, ValueType type, bool *inverted);

// ---- choices.c ----

// A VALUE_TEST or a VALUE_LOGIC, extended to a legal integer.
NodeId cg_choice_extend(Builder *builder, Operator extension, ValueType type, Handle condition);

// ---- floats.c ----

Handle cg_float_operate(Builder *builder, const Operation *operation);
Handle cg_float_from_bits(Builder *builder, ValueType type, Handle bits);
NodeId cg_float_constant_node(Builder *builder, ValueType type, Handle bits);

// ---- expand.c ----

Handle cg_expand_operation(Builder *builder, const Operation *operation);
bool cg_expand_exists(Builder *builder, Operator op, ValueType type, ValueType operand_type);

#endif
