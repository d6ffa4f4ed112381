// Appends output nodes, notes what is known of each, and finds equal ones. Equal pure nodes are shared only within a
// block: sharing further would lengthen live ranges that the optimiser chose to keep short.
#include "lower/builder/nodes.h"

#include "lower/builder/coverage.h"

#include <string.h>

NodeId cg_builder_append(Builder *builder, Node node, const NodeId *operands, uint32_t count) {
    NodeId id = cg_function_add_node_at(builder->context, builder->output, &node, builder->line, operands, count);
    ARRAY_PUSH(builder->arena, builder->facts, (Facts){.sign_bits = 1});
    if (node.type && (operands || !count))
        cg_known_bits_derive(builder->context, builder->output, builder->facts.items, node_at(builder, id),
                             &builder->facts.items[builder->facts.count - 1]);
    return id;
}

static uint32_t mix(uint64_t key) {
    return (uint32_t)(key * 0x9e3779b97f4a7c15U >> 32);
}

static NodeId *leaf_chain(const Builder *builder, Operator op, ValueType type, uint32_t detail, int64_t value) {
    uint64_t bits = (uint64_t)value;
    uint32_t hash = mix(mix(bits ^ bits >> 32) + ((uint64_t)detail << 16) + (uint64_t)op * 131 + type);
    return &builder->leaf_nodes[hash & builder->hash_mask];
}

// Splitting wide values can make far more nodes than the input had. Leaves move to the new table; the other nodes are
// forgotten, since missing an equal one does no harm.
static void grow_tables_if_crowded(Builder *builder) {
    uint32_t old_size = builder->hash_mask + 1;
    if (builder->output->nodes.count / 8 < old_size)
        return;
    const NodeId *old_leaves = builder->leaf_nodes;
    builder->hash_mask = old_size * 8 - 1;
    builder->local_nodes = ARENA_NEW(builder->arena, NodeId, builder->hash_mask + 1);
    builder->leaf_nodes = ARENA_NEW(builder->arena, NodeId, builder->hash_mask + 1);
    for (uint32_t i = 0; i < old_size; i++) {
        for (NodeId id = old_leaves[i], next = 0; id; id = next) {
            const Node *node = node_at(builder, id);
            NodeId *head = leaf_chain(builder, node->op, node->type, node->detail, node->value);
            next = node_facts(builder, id)->next;
            node_facts(builder, id)->next = *head;
            *head = id;
        }
    }
}

NodeId cg_node_leaf(Builder *builder, Operator op, ValueType type, uint32_t detail, int64_t value) {
    grow_tables_if_crowded(builder);
    NodeId *head = leaf_chain(builder, op, type, detail, value);
    for (NodeId id = *head; id; id = node_facts(builder, id)->next) {
        const Node *node = node_at(builder, id);
        if (node->value == value && node->op == op && node->type == type && node->detail == detail)
            return id;
    }
    NodeId id =
        cg_builder_append(builder, (Node){.op = (uint8_t)op, .type = type, .detail = detail, .value = value}, NULL, 0);
    node_facts(builder, id)->next = *head;
    return *head = id;
}

NodeId cg_node_pure(Builder *builder, Operator op, ValueType type, const NodeId *operands, uint32_t count) {
    grow_tables_if_crowded(builder);
    uint32_t hash = (uint32_t)op * 131 + type;
    for (uint32_t i = 0; i < count; i++)
        hash = mix((uint64_t)hash << 24 ^ operands[i]);
    NodeId *head = &builder->local_nodes[hash & builder->hash_mask];
    for (NodeId id = *head; id >= builder->scope; id = node_facts(builder, id)->next) {
        const Node *node = node_at(builder, id);
        if (node->op == op && node->type == type && node->operand_count == count &&
            !memcmp(&builder->output->operands.items[node->first_operand], operands, count * sizeof *operands))
            return id;
    }
    NodeId id = cg_builder_append(builder, (Node){.op = (uint8_t)op, .type = type}, operands, count);
    node_facts(builder, id)->next = *head;
    return *head = id;
}

bool cg_node_is_extended(const Builder *builder, NodeId id, Operator extension, uint32_t bits) {
    const Facts *facts = node_facts(builder, id);
    uint32_t width = node_at(builder, id)->type;
    if (extension == OP_SEXT)
        return facts->sign_bits + bits > width;
    return extension == OP_ANYEXT || (facts->known.zeros | bits_mask(bits)) == bits_mask(width);
}

void cg_builder_assume_extended(Builder *builder, Handle value, Operator extension, uint32_t bits) {
    uint32_t width = value_type(builder, value);
    if (!value_is_node(value) || width > WIDEST_WORD || bits >= width || extension == OP_ANYEXT)
        return;
    Facts *facts = node_facts(builder, value);
    uint32_t sign_bits = width - bits + (extension == OP_SEXT);
    facts->sign_bits = sign_bits > facts->sign_bits ? sign_bits : facts->sign_bits;
    if (extension == OP_ZEXT)
        facts->known.zeros |= bits_mask(width) & ~bits_mask(bits);
}

void cg_builder_assume_aligned(Builder *builder, Handle address, uint32_t alignment) {
    if (value_kind(builder, address) == VALUE_PARTS)
        address = value_of(builder, address).items[0];
    ValueType type = value_type(builder, address);
    if (alignment > 1 && value_is_node(address) && type <= WIDEST_WORD)
        node_facts(builder, address)->known.zeros |= (alignment - 1U) & bits_mask(type);
}

uint32_t cg_builder_add_object(Builder *builder, uint64_t size, uint32_t alignment) {
    ARRAY_PUSH(builder->arena, builder->output->objects, (StackObject){.size = size, .alignment = alignment});
    return builder->output->objects.count - 1;
}
