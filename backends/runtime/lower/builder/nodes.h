// The nodes of the lowered function. Nothing here simplifies a node or asks whether a rule covers it: that is the
// legaliser's work. Appending moves the nodes, so hold ids across it, not pointers.
#ifndef CG_LOWER_BUILDER_NODES_H
#define CG_LOWER_BUILDER_NODES_H

#include "lower/builder/builder.h"
#include "lower/builder/known_bits.h"
#include "support/bits.h"

// Appends a node as it is, but for its line. One that ends the block must be followed by cg_builder_end_block.
NodeId cg_builder_append(Builder *builder, Node node, const NodeId *operands, uint32_t count);

static inline Node *node_at(const Builder *builder, NodeId id) {
    return function_node(builder->output, id);
}

static inline NodeId node_operand(const Builder *builder, NodeId id, uint32_t index) {
    return function_operand(builder->output, node_at(builder, id), index);
}

static inline Facts *node_facts(const Builder *builder, NodeId id) {
    return &builder->facts.items[id];
}

static inline bool node_is(const Builder *builder, NodeId id, Operator op) {
    return node_at(builder, id)->op == op;
}

// Whether the node is `op` with a constant as its second operand.
static inline bool node_has_constant(const Builder *builder, NodeId id, Operator op, int64_t *constant) {
    if (!node_is(builder, id, op) || !node_is(builder, node_operand(builder, id, 1), OP_CONSTANT))
        return false;
    *constant = node_at(builder, node_operand(builder, id, 1))->value;
    return true;
}

// Whether a legal integer is known to be the OP_ZEXT or OP_SEXT of its low `bits`.
bool cg_node_is_extended(const Builder *builder, NodeId id, Operator extension, uint32_t bits);

// These give an equal node if one is in scope, and else append one.
NodeId cg_node_leaf(Builder *builder, Operator op, ValueType type, uint32_t detail, int64_t value);
NodeId cg_node_pure(Builder *builder, Operator op, ValueType type, const NodeId *operands, uint32_t count);

static inline NodeId node_constant(Builder *builder, ValueType type, int64_t value) {
    return cg_node_leaf(builder, OP_CONSTANT, type, 0, bits_sign_extend((uint64_t)value, type_bits(type)));
}

// Notes what a convention promises of a value of legal integer type: that it is the OP_ZEXT or OP_SEXT of its low
// `bits`. Needless extensions then vanish.
void cg_builder_assume_extended(Builder *builder, Handle value, Operator extension, uint32_t bits);

// Likewise, that an address is a multiple of `alignment` bytes.
void cg_builder_assume_aligned(Builder *builder, Handle address, uint32_t alignment);

// The index of a new entry in the output's `objects`, which starts as a copy of the input's.
uint32_t cg_builder_add_object(Builder *builder, uint64_t size, uint32_t alignment);

#endif
