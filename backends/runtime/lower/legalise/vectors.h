// The legaliser's steps for vectors. Those that may decline give 0.
#ifndef CG_LOWER_LEGALISE_VECTORS_H
#define CG_LOWER_LEGALISE_VECTORS_H

#include "lower/legalise/operations.h"

// ---- vectors.c ----

Handle cg_vector_operate(Builder *builder, Operator op, ValueType type, const Handle *operands, uint32_t count);
Handle cg_vector_reduce(Builder *builder, Operator op, Handle vector, Handle start);

// ---- lanewise.c ----

Handle cg_vector_lanewise(Builder *builder, const Operation *operation);
Handle cg_vector_by_lanes(Builder *builder, const Operation *operation);
// Declines if it would go lane by lane.
Handle cg_vector_try(Builder *builder, Operator op, Handle left, Handle right);
// Fails the trial that is going on, and gives a value that will not be used.
Handle cg_vector_give_up(Builder *builder, ValueType type);

// ---- lanes.c ----

// The widest legal vector into which the type divides, or else its element.
ValueType cg_lanes_piece_type(const Builder *builder, ValueType type);
Handle cg_lanes_join(Builder *builder, ValueType type, const Handle *pieces, uint32_t count);
Handle cg_lanes_splat(Builder *builder, ValueType type, Handle lane);

// `piece_type` is the element or a vector of it; `index` counts such pieces.
Handle cg_lanes_piece(Builder *builder, Handle vector, ValueType piece_type, uint32_t index);
NodeId cg_lanes_node(Builder *builder, Handle vector);

// Whether the vector is still a list of scalars; of constants; and the scalar that is in all its defined lanes, or 0.
bool cg_lanes_is_list(const Builder *builder, Handle vector);
bool cg_lanes_are_constant(Builder *builder, Handle vector);
Handle cg_lanes_uniform(Builder *builder, Handle vector);
bool cg_lanes_are_all(Builder *builder, Handle vector, int64_t number);

// ---- masks.c ----

// Between a vector of conditions, and integers that are -1 or 0.
Handle cg_masks_value(Builder *builder, Handle integers);
Handle cg_masks_as_integers(Builder *builder, Handle condition, ValueType type);
// The integers as which a vector of conditions crosses a phi, or TYPE_NONE.
ValueType cg_masks_held_type(const Builder *builder, ValueType type);

// These two take and give single registers, with masks as their integers.
Handle cg_masks_compare(Builder *builder, const Operation *test);
Handle cg_masks_select(Builder *builder, Handle mask, Handle if_true, Handle if_false);

// Logic, choices, shuffles and extensions, where an operand is a VALUE_MASK.
Handle cg_masks_operate(Builder *builder, Operator op, ValueType type, const Handle *operands, uint32_t count);
Handle cg_masks_to_bits(Builder *builder, Handle condition);
// For OP_AND, OP_OR and OP_XOR.
Handle cg_masks_reduce(Builder *builder, Operator op, Handle condition);

// ---- vector_rules.c: each takes whole registers ----

// Whether a rule puts a scalar into a vector of that type, and clears the rest.
bool cg_vector_rules_clear_on_entry(const Builder *builder, ValueType type);
// For a sum or a difference, where one rule also makes one of its terms.
NodeId cg_vector_rules_accumulate(Builder *builder, const Operation *operation);
Handle cg_vector_rules_reduce(Builder *builder, Operator op, Handle vector);
// An integer with the top bit of each lane, the first lowest.
NodeId cg_vector_rules_signs(Builder *builder, Handle vector);
// A rule that looks up the bytes of one register, and gives 0 for a negative index. NULL if there is none.
const Rule *cg_vector_rules_find_lookup(const Builder *builder);
NodeId cg_vector_rules_look_up(Builder *builder, const Rule *rule, Handle table, Handle indices);

// ---- tuples.c ----

// The lanes of `table`, a legal vector or a tuple, that `indices` name.
Handle cg_tuples_look_up(Builder *builder, Handle table, Handle indices);

#endif
