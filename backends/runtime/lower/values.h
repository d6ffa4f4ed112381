// How the builder holds a value. One that an output node computes is just that node: its Handle is the NodeId. Any
// other is a LoweredValue, which says how it is made of simpler ones. A legal integer is always a node.
#ifndef CG_LOWER_VALUES_H
#define CG_LOWER_VALUES_H

#include "lower/builder.h"
#include "lower/known_bits.h"
#include "support/bits.h"

typedef enum {
    VALUE_NODE,
    VALUE_HELD,   // a narrow integer: the low bits of the node operands[0], whose other bits may be anything
    VALUE_PARTS,  // a wide integer: words, the least significant first. The last may end in bits that are anything.
    VALUE_BITS,   // a float that has no registers, or is a constant: the integer operands[0]
    VALUE_PIECES, // a vector: its lanes, or shorter vectors of one legal type
    VALUE_TEST,   // a condition that each user computes for itself: `op` on the nodes in `operands`
    VALUE_LOGIC,  // OP_AND or OP_OR of two conditions, which a branch can test one after the other
} LoweredKind;

typedef struct LoweredValue {
    ValueType type;
    uint8_t kind;   // ValueKind
    uint8_t op;     // Operator
    bool negated;   // a test that is true when `op` is not
    uint32_t count; // of `items`, or of the tests in a VALUE_LOGIC
    Handle operands[3];
    const Handle *items;
} LoweredValue;

typedef struct LoweredEdge {
    BlockId from, input_from;
    uint32_t next; // with the same target; 0 ends the list
} LoweredEdge;

typedef struct BlockNotes {
    uint32_t last_edge;
    BlockId landing; // carries the label by which the next indirect jump reaches this block; 0: none
} BlockNotes;

// Any value is `count` nodes of one legal type.
typedef struct {
    ValueType type;
    uint32_t count;
} ValueLayout;

#define FIRST_VALUE_HANDLE ((Handle)1 << 31)

// ---- Nodes: nodes.c. Appending moves them, so hold ids across it, not pointers. ----

void cg_builder_start(Builder *builder, Context *context, const Function *input);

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

// These give an equal node if one is in scope, and else append one. They neither simplify nor ask what is covered.
NodeId cg_node_leaf(Builder *builder, Operator op, ValueType type, uint32_t detail, int64_t value);
NodeId cg_node_pure(Builder *builder, Operator op, ValueType type, const NodeId *operands, uint32_t count);

static inline NodeId node_constant(Builder *builder, ValueType type, int64_t value) {
    return cg_node_leaf(builder, OP_CONSTANT, type, 0, bits_sign_extend((uint64_t)value, type_bits(type)));
}

// ---- Values: values.c ----

static inline bool value_is_node(Handle value) {
    return value < FIRST_VALUE_HANDLE;
}

static inline LoweredValue value_of(const Builder *builder, Handle value) {
    if (value_is_node(value))
        return (LoweredValue){.type = node_at(builder, value)->type, .kind = VALUE_NODE, .operands = {value}};
    return builder->values.items[value - FIRST_VALUE_HANDLE];
}

static inline ValueType value_type(const Builder *builder, Handle value) {
    return value_is_node(value) ? node_at(builder, value)->type
                                : builder->values.items[value - FIRST_VALUE_HANDLE].type;
}

static inline LoweredKind value_kind(const Builder *builder, Handle value) {
    return value_is_node(value) ? VALUE_NODE : builder->values.items[value - FIRST_VALUE_HANDLE].kind;
}

static inline Handle *value_list(Builder *builder, uint32_t count) {
    return cg_arena_reserve(builder->arena, count, sizeof(Handle));
}

Handle cg_value_new(Builder *builder, LoweredValue value);

// The integer `type` in the low bits of a node of its holding type, and the node that holds an integer.
Handle cg_value_held_in(Builder *builder, ValueType type, NodeId node);
NodeId cg_value_holder(Builder *builder, Handle value);

bool cg_value_equals(const Builder *builder, Handle value, int64_t constant);
bool cg_value_is_undefined(const Builder *builder, Handle value);

// Computes now what each user would otherwise compute for itself, unless that is cheap.
Handle cg_value_settle(Builder *builder, Handle value);

// Between a value and its nodes, which is how it crosses a phi. A narrow scalar gets `extension` on the way.
ValueLayout cg_value_layout(const Builder *builder, ValueType type);
void cg_value_flatten(Builder *builder, Handle value, Operator extension, NodeId *nodes);
Handle cg_value_assemble(Builder *builder, ValueType type, const NodeId *nodes);

// ---- Loops that stand for one operation: blocks.c ----

typedef struct {
    BlockId header;
    NodeId first_phi;
    Handle values[2]; // as they are at the start of each round
} Loop;

// Starts a loop that carries two values. cg_loop_repeat_if ends the current block.
Loop cg_loop_begin(Builder *builder, Handle first, Handle second);
void cg_loop_repeat_if(Builder *builder, const Loop *loop, Handle condition, Handle first, Handle second, BlockId exit);

#endif
