// The ways in which the builder makes an operation legal, one file for each. They call each other through
// cg_build_operation, and each step leads to narrower types or simpler operators. Those that may decline give 0.
#ifndef CG_LOWER_OPERATIONS_H
#define CG_LOWER_OPERATIONS_H

#include "lower/coverage.h"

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
    return op == OP_SHL || op == OP_SRL || op == OP_SRA;
}

// ---- operations.c ----

// The node, if a rule selects the operation as it is.
Handle cg_operation_select(Builder *builder, const Operation *operation);

// Where an operand or the result is a narrow integer: as the inner part of a Coverage entry.
Handle cg_operation_select_narrow(Builder *builder, const Operation *operation);

// ---- simplify.c: these may rewrite the operation and still decline ----

Handle cg_simplify_integer(Builder *builder, Operation *operation); // at any width
Handle cg_simplify_node(Builder *builder, Operation *operation);    // at a legal one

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

// ---- shifts.c ----

Handle cg_shifts_wide(Builder *builder, const Operation *operation);

// For a machine that shifts only by some constants.
Handle cg_shifts_in_steps(Builder *builder, const Operation *operation);

// ---- addresses.c ----

// An input node that serves only addresses, with its constants gathered into one offset.
Handle cg_addresses_lower(Builder *builder, const uint8_t *usage, NodeId id);

// ---- by_constant.c ----

Handle cg_by_constant_operate(Builder *builder, const Operation *operation);
Handle cg_by_constant_divide_exactly(Builder *builder, Operator op, Handle dividend, Handle divisor);

// Whether the high half of a product takes one multiplication.
bool cg_by_constant_has_high_product(const Builder *builder, Operator op, ValueType type);

// ---- conditions.c ----

Handle cg_condition_test(Builder *builder, const Operation *operation);
Handle cg_condition_logic(Builder *builder, const Operation *operation);
Handle cg_condition_not(Builder *builder, Handle condition);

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
Handle cg_bitconvert(Builder *builder, ValueType type, Handle value);

// ---- vectors.c ----

Handle cg_vector_operate(Builder *builder, Operator op, ValueType type, const Handle *operands, uint32_t count);
Handle cg_vector_reduce(Builder *builder, Operator op, Handle vector, Handle start);

// ---- lanes.c ----

// The widest legal vector into which the type divides, or else its element.
ValueType cg_lanes_piece_type(const Builder *builder, ValueType type);
Handle cg_lanes_join(Builder *builder, ValueType type, const Handle *pieces, uint32_t count);
Handle cg_lanes_splat(Builder *builder, ValueType type, Handle lane);

// `piece_type` is the element or a vector of it; `index` counts such pieces.
Handle cg_lanes_piece(Builder *builder, Handle vector, ValueType piece_type, uint32_t index);
NodeId cg_lanes_node(Builder *builder, Handle vector);

// ---- gather.c ----

// One legal piece of a shuffle, whose lanes are named from `mask` on.
Handle cg_gather_shuffle(Builder *builder, ValueType piece, const Handle *sources, const Handle *mask);

// For OP_ZEXT, OP_SEXT, OP_ANYEXT and OP_TRUNC.
Handle cg_gather_resize(Builder *builder, Operator op, ValueType type, Handle vector);

// ---- expand.c ----

Handle cg_expand(Builder *builder, const Operation *operation);
bool cg_expand_exists(Builder *builder, Operator op, ValueType type, ValueType operand_type);

// Calls a routine of C's convention. Narrow arguments are passed with `extension`; `type` may be TYPE_NONE.
Handle cg_expand_call(Builder *builder, const char *name, ValueType type, const Handle *arguments, uint32_t count,
                      Operator extension);
ValueType cg_expand_c_int(const Builder *builder);

// ---- memory.c ----

typedef struct {
    Handle address;
    uint32_t alignment; // in bytes
    uint8_t flags;      // NodeFlag
    // What would best serve the users of a narrow load. Either may be 0.
    Operator extension;
    ValueType extended_type;
} Access;

Access cg_memory_at_offset(Builder *builder, Access access, uint64_t offset);
Handle cg_lowered_load(Builder *builder, ValueType type, Access access);
void cg_lowered_store(Builder *builder, Handle value, Access access);

// The OP_LOAD or OP_STORE itself, for a type and an alignment that a rule covers.
NodeId cg_memory_append_access(Builder *builder, Operator op, ValueType type, Access access, const NodeId *operands);

// Whether one instruction loads the type at that alignment.
bool cg_memory_is_direct(const Builder *builder, ValueType type, uint32_t alignment);

// A new stack object for a value of the type.
Access cg_memory_scratch(Builder *builder, ValueType type);

// Loads a legal type from a private constant with these scalar constants as its lanes.
NodeId cg_memory_load_constant(Builder *builder, ValueType type, const Handle *lanes);

// ---- tuples.c: a load or a store declines unless one instruction moves the whole vector ----

Handle cg_tuples_load(Builder *builder, ValueType type, Access access);
bool cg_tuples_store(Builder *builder, Handle vector, Access access);
Handle cg_tuples_look_up(Builder *builder, Handle table, Handle indices);

// ---- copies.c and atomics.c: these give the value of the input node, if it has one ----

void cg_copies_lower(Builder *builder, const Node *input);
Handle cg_atomics_lower(Builder *builder, const Node *input);

#endif
