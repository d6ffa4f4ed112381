// Appends nodes to a function, working out their types and folding what is constant in addresses and conversions.
#ifndef CG_IR_COMPOSE_H
#define CG_IR_COMPOSE_H

#include "ir/function.h"

enum { MAXIMUM_INTEGER_BITS = 1024 };

// The bits of a scalar, least significant word first. An integer is sign-extended through all the words.
typedef struct {
    uint64_t words[MAXIMUM_INTEGER_BITS / 64];
} WideNumber;

typedef struct {
    Context *context;
    Function *function;
    uint32_t line;
    NodeId recent_leaves[256]; // by hash, so that most equal constants are one node
} Composer;

static inline const Node *compose_look(const Composer *composer, NodeId id) {
    return function_node(composer->function, id);
}

static inline ValueType compose_type_of(const Composer *composer, NodeId id) {
    return compose_look(composer, id)->type;
}

static inline ValueType compose_address_type(const Composer *composer) {
    return TYPE_INTEGER(composer->context->machine->pointer_bits);
}

// `element`, or a vector of it if `shape` is a vector.
static inline ValueType type_shaped_like(ValueType shape, ValueType element) {
    return type_is_vector(shape) ? TYPE_VECTOR(type_lanes(shape), element) : element;
}

NodeId cg_compose_node(Composer *composer, Node node, const NodeId *operands, uint32_t count);
NodeId cg_compose_leaf(Composer *composer, Operator op, ValueType type, uint32_t detail, int64_t value);
NodeId cg_compose_undef(Composer *composer, ValueType type);

// For a vector type, these give the constant in every lane. For a float, `value` is its bits.
NodeId cg_compose_constant(Composer *composer, ValueType type, int64_t value);
NodeId cg_compose_wide_constant(Composer *composer, ValueType type, const WideNumber *number);

NodeId cg_compose_unary(Composer *composer, Operator op, ValueType type, NodeId operand);
NodeId cg_compose_binary(Composer *composer, Operator op, NodeId left, NodeId right);
NodeId cg_compose_with_constant(Composer *composer, Operator op, NodeId left, int64_t right);
NodeId cg_compose_select(Composer *composer, NodeId condition, NodeId if_true, NodeId if_false);

// These give back their operand if there is nothing to do.
NodeId cg_compose_resize(Composer *composer, NodeId integer, ValueType type, bool is_signed);
NodeId cg_compose_reinterpret(Composer *composer, NodeId value, ValueType type);
NodeId cg_compose_spread(Composer *composer, NodeId scalar_or_vector, ValueType shape);
NodeId cg_compose_offset(Composer *composer, NodeId address, uint64_t offset);
NodeId cg_compose_scale(Composer *composer, NodeId integer, uint64_t factor);
NodeId cg_compose_lane(Composer *composer, NodeId scalar_or_vector, uint32_t lane);

// The address of a new stack object.
NodeId cg_compose_object(Composer *composer, uint64_t size, uint32_t alignment);

// `access` gives the flags and the alignment.
NodeId cg_compose_load(Composer *composer, Node access, ValueType type, NodeId address);
void cg_compose_store(Composer *composer, Node access, NodeId value, NodeId address);

#endif
