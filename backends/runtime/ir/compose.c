// The nodes that the reader and the promotion of stack objects make.
#include "ir/compose.h"

#include "support/bits.h"

NodeId cg_compose_node(Composer *composer, Node node, const NodeId *operands, uint32_t count) {
    return cg_function_add_node_at(composer->context, composer->function, &node, composer->line, operands, count);
}

NodeId cg_compose_leaf(Composer *composer, Operator op, ValueType type, uint32_t detail, int64_t value) {
    value = bits_sign_extend((uint64_t)value, type_element_bits(type));
    uint64_t hash = ((uint64_t)value + ((uint64_t)detail << 12) + ((uint64_t)type << 24) + op) * 0x9e3779b97f4a7c15U;
    NodeId *recent = &composer->recent_leaves[hash >> 56];
    const Node *node = compose_look(composer, *recent);
    if (node->op != op || node->type != type || node->detail != detail || node->value != value)
        *recent = cg_compose_node(composer, (Node){.op = (uint8_t)op, .type = type, .detail = detail, .value = value},
                                  NULL, 0);
    return *recent;
}

NodeId cg_compose_undef(Composer *composer, ValueType type) {
    return cg_compose_leaf(composer, OP_UNDEF, type, 0, 0);
}

NodeId cg_compose_constant(Composer *composer, ValueType type, int64_t value) {
    ValueType element = type_element(type);
    ValueType carrier = type_bits(element) > 64 ? TYPE_INTEGER(type_bits(element)) : element;
    NodeId scalar =
        cg_compose_reinterpret(composer, cg_compose_leaf(composer, OP_CONSTANT, carrier, 0, value), element);
    return cg_compose_spread(composer, scalar, type);
}

NodeId cg_compose_wide_constant(Composer *composer, ValueType type, const WideNumber *number) {
    const uint64_t *words = number->words;
    uint32_t top = (type_element_bits(type) - 1) / 64;
    while (top && words[top] == -(words[top - 1] >> 63))
        top--;
    if (!top)
        return cg_compose_constant(composer, type, (int64_t)words[0]);

    ValueType integer = TYPE_INTEGER(type_element_bits(type));
    NodeId value = words[top] ? cg_compose_constant(composer, integer, (int64_t)words[top]) : 0;
    while (top--) {
        NodeId word = cg_compose_constant(composer, TYPE_INTEGER(64), (int64_t)words[top]);
        word = cg_compose_unary(composer, OP_ZEXT, integer, word);
        value = value ? cg_compose_binary(composer, OP_OR, cg_compose_with_constant(composer, OP_SHL, value, 64), word)
                      : word;
    }
    return cg_compose_spread(composer, cg_compose_reinterpret(composer, value, type_element(type)), type);
}

NodeId cg_compose_unary(Composer *composer, Operator op, ValueType type, NodeId operand) {
    return cg_compose_node(composer, (Node){.op = (uint8_t)op, .type = type}, &operand, 1);
}

NodeId cg_compose_binary(Composer *composer, Operator op, NodeId left, NodeId right) {
    ValueType type = compose_type_of(composer, left);
    if (operator_has(op, OPERATOR_TESTS))
        type = type_shaped_like(type, TYPE_CONDITION);
    return cg_compose_node(composer, (Node){.op = (uint8_t)op, .type = type}, (NodeId[]){left, right}, 2);
}

NodeId cg_compose_with_constant(Composer *composer, Operator op, NodeId left, int64_t right) {
    return cg_compose_binary(composer, op, left, cg_compose_constant(composer, compose_type_of(composer, left), right));
}

NodeId cg_compose_select(Composer *composer, NodeId condition, NodeId if_true, NodeId if_false) {
    Node select = {.op = OP_SELECT, .type = compose_type_of(composer, if_true)};
    return cg_compose_node(composer, select, (NodeId[]){condition, if_true, if_false}, 3);
}

NodeId cg_compose_resize(Composer *composer, NodeId integer, ValueType type, bool is_signed) {
    const Node *node = compose_look(composer, integer);
    uint32_t from = type_element_bits(node->type);
    if (node->type == type)
        return integer;
    bool narrows = type_element_bits(type) < from;
    if (node->op == OP_CONSTANT && (narrows || is_signed || node->value >= 0))
        return cg_compose_constant(composer, type, node->value);
    if (node->op == OP_CONSTANT && from < 64)
        return cg_compose_constant(composer, type, (int64_t)((uint64_t)node->value & bits_mask(from)));
    Operator extension = is_signed ? OP_SEXT : OP_ZEXT;
    return cg_compose_unary(composer, narrows ? OP_TRUNC : extension, type, integer);
}

NodeId cg_compose_reinterpret(Composer *composer, NodeId value, ValueType type) {
    const Node *node = compose_look(composer, value);
    if (node->type == type)
        return value;
    if (node->op == OP_UNDEF || (node->op == OP_CONSTANT && !type_is_vector(type) && type_bits(type) <= 64))
        return cg_compose_leaf(composer, node->op, type, 0, node->value);
    return cg_compose_unary(composer, OP_BITCONVERT, type, value);
}

NodeId cg_compose_spread(Composer *composer, NodeId scalar_or_vector, ValueType shape) {
    ValueType type = compose_type_of(composer, scalar_or_vector);
    if (type_is_vector(type) || !type_is_vector(shape))
        return scalar_or_vector;
    return cg_compose_unary(composer, OP_SPLAT, type_shaped_like(shape, type), scalar_or_vector);
}

NodeId cg_compose_offset(Composer *composer, NodeId address, uint64_t offset) {
    const Node *node = compose_look(composer, address);
    if (!(offset & bits_mask(type_element_bits(node->type))))
        return address;
    if (node->op == OP_SYMBOL || node->op == OP_FRAME || node->op == OP_CONSTANT)
        return cg_compose_leaf(composer, node->op, node->type, node->detail, (int64_t)((uint64_t)node->value + offset));
    return cg_compose_with_constant(composer, OP_ADD, address, (int64_t)offset);
}

NodeId cg_compose_scale(Composer *composer, NodeId integer, uint64_t factor) {
    ValueType type = compose_type_of(composer, integer);
    factor &= bits_mask(type_element_bits(type));
    if (factor <= 1)
        return factor ? integer : cg_compose_constant(composer, type, 0);
    if (bits_is_power_of_two(factor))
        return cg_compose_with_constant(composer, OP_SHL, integer, bits_trailing_zeros(factor));
    return cg_compose_with_constant(composer, OP_MUL, integer, (int64_t)factor);
}

NodeId cg_compose_lane(Composer *composer, NodeId scalar_or_vector, uint32_t lane) {
    const Node *node = compose_look(composer, scalar_or_vector);
    if (!type_is_vector(node->type))
        return scalar_or_vector;
    if (node->op == OP_SPLAT || node->op == OP_BUILD_VECTOR)
        return function_operand(composer->function, node, node->op == OP_SPLAT ? 0 : lane);
    Node extract = {.op = OP_EXTRACTELT, .type = type_element(node->type)};
    NodeId index = cg_compose_constant(composer, compose_address_type(composer), lane);
    return cg_compose_node(composer, extract, (NodeId[]){scalar_or_vector, index}, 2);
}

NodeId cg_compose_object(Composer *composer, uint64_t size, uint32_t alignment) {
    Function *function = composer->function;
    ARRAY_PUSH(&composer->context->function_arena, function->objects, (StackObject){size, alignment});
    return cg_compose_leaf(composer, OP_FRAME, compose_address_type(composer), function->objects.count - 1, 0);
}

NodeId cg_compose_load(Composer *composer, Node access, ValueType type, NodeId address) {
    access.op = OP_LOAD;
    access.type = type;
    return cg_compose_node(composer, access, &address, 1);
}

void cg_compose_store(Composer *composer, Node access, NodeId value, NodeId address) {
    access.op = OP_STORE;
    cg_compose_node(composer, access, (NodeId[]){value, address}, 2);
}
