#include "lower/wide_loads.h"

#include "lower/legalise/operations.h"

// The upper half of a word is commonly cleared by any instruction that writes the lower, and the selector knows that.
static bool is_worth_it(const Builder *builder, const Node *extension, const Node *load) {
    return load->op == OP_LOAD && !(load->flags & NODE_ATOMIC) && extension->type <= builder->cache->word &&
           (extension->op == OP_SEXT || 2 * load->type < builder->cache->word) &&
           cg_builder_is_legal(builder, load->type) && cg_builder_is_legal(builder, extension->type) &&
           cg_builder_covers(builder, OP_TRUNC, load->type, extension->type);
}

const NodeId *cg_wide_loads_find(Builder *builder) {
    const Function *input = builder->input;
    if (builder->cache->is_narrow || input->is_unoptimised ||
        cg_builder_holding_type(builder, TYPE_CONDITION) == builder->cache->word)
        return NULL;
    NodeId *widest = NULL;
    for (NodeId id = 1; id < input->nodes.count; id++) {
        const Node *node = function_node(input, id);
        NodeId load = node->op == OP_ZEXT || node->op == OP_SEXT ? function_operand(input, node, 0) : 0;
        if (!load || !is_worth_it(builder, node, function_node(input, load)))
            continue;
        widest = widest ? widest : ARENA_NEW(builder->arena, NodeId, input->nodes.count);
        if (node->type > function_node(input, widest[load])->type)
            widest[load] = id;
    }
    return widest;
}

// The builder would take the truncation of an extension straight back to the load.
Handle cg_wide_loads_extend(Builder *builder, Handle loaded, NodeId extension) {
    if (!value_is_node(loaded) || !node_is(builder, loaded, OP_LOAD))
        return loaded;
    const Node *node = function_node(builder->input, extension);
    NodeId wide = cg_builder_node(builder, cg_build_resize(builder, node->op, node->type, loaded));
    return cg_node_pure(builder, OP_TRUNC, node_at(builder, loaded)->type, &wide, 1);
}
