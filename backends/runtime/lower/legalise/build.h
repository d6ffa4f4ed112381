// What the legaliser offers to the layers above it. It accepts any operator at any type, and appends whatever legal
// nodes compute it, folding constants and reusing equal pure nodes on the way. Asked for an i64 sum on a 32-bit
// machine, it appends two sums and a carry, and gives one handle for both words.
#ifndef CG_LOWER_LEGALISE_BUILD_H
#define CG_LOWER_LEGALISE_BUILD_H

#include "lower/builder/coverage.h"

// ---- Operations ----

// Any operator of descriptions that has a value and does not touch memory. A shift's count has the shifted type.
Handle cg_build_operation(Builder *builder, Operator op, ValueType type, const Handle *operands, uint32_t count);
Handle cg_build_unary(Builder *builder, Operator op, ValueType type, Handle operand);

// The type is that of `left`, or a condition if `op` is a test.
Handle cg_build_binary(Builder *builder, Operator op, Handle left, Handle right);
Handle cg_build_with_constant(Builder *builder, Operator op, Handle left, int64_t right);
Handle cg_build_select(Builder *builder, Handle condition, Handle if_true, Handle if_false);

// Truncates an integer, extends it with `extension`, or leaves it alone, as `type` requires.
Handle cg_build_resize(Builder *builder, Operator extension, ValueType type, Handle value);

// The same bits as another type of the same size.
Handle cg_build_bitconvert(Builder *builder, ValueType type, Handle value);

// The bits of the integer `value` from `offset` up, as the integer `type`. Those beyond its end are undefined.
Handle cg_build_extract_bits(Builder *builder, ValueType type, Handle value, uint32_t offset);

// Joins integers of one type, the least significant first, and truncates them to the integer `type`.
Handle cg_build_join(Builder *builder, ValueType type, const Handle *pieces, uint32_t count);

// Ends the block. `taken` is the chance of `if_true`, or 0 if it is not known.
void cg_build_branch(Builder *builder, Handle condition, BlockId if_true, BlockId if_false, float taken);

// ---- Constants and addresses ----

// `value` is sign-extended to a wide integer, is the bits of a float, and fills every lane of a vector.
Handle cg_build_constant(Builder *builder, ValueType type, int64_t value);
Handle cg_build_undefined(Builder *builder, ValueType type);

// These have the pointer type.
Handle cg_build_symbol(Builder *builder, SymbolId symbol, int64_t offset);
Handle cg_build_frame_address(Builder *builder, uint32_t object, int64_t offset);

// A sum that only loads and stores use, in a form that they may fold.
Handle cg_build_address_sum(Builder *builder, Handle base, Handle addend);
// An OP_REGISTER of a legal type. Constants added to it stay as sums.
Handle cg_build_register(Builder *builder, ValueType type, PhysicalRegister reserved);

// ---- Between values and nodes ----

// The node of a value of legal type. This may append nodes, so get all the operands of a node before appending it.
NodeId cg_builder_node(Builder *builder, Handle value);

// The node that OP_CALL or OP_BRIND takes for an address of the pointer type.
NodeId cg_builder_callee(Builder *builder, Handle address);

// The node whose low bits are an integer that fits in a register.
NodeId cg_value_holder(Builder *builder, Handle value);

// Any value is `count` nodes of one legal type.
typedef struct {
    ValueType type;
    uint32_t count;
} ValueLayout;

// Computes now what each user would otherwise compute for itself, unless that is cheap.
Handle cg_value_settle(Builder *builder, Handle value);

// Between a value and its nodes, which is how it crosses a phi. A narrow scalar gets `extension` on the way.
ValueLayout cg_value_layout(const Builder *builder, ValueType type);
void cg_value_flatten(Builder *builder, Handle value, Operator extension, NodeId *nodes);
Handle cg_value_assemble(Builder *builder, ValueType type, const NodeId *nodes);

#endif
