#include "lower/legalise/inputs.h"

#include "lower/legalise/build.h"

Handle cg_builder_input(Builder *builder, NodeId input) {
    if (builder->inputs[input])
        return builder->inputs[input];
    const Node *leaf = function_node(builder->input, input);
    Handle value = 0;
    switch (leaf->op) {
    case OP_CONSTANT: return builder->inputs[input] = cg_build_constant(builder, leaf->type, leaf->value);
    case OP_SYMBOL: value = cg_build_symbol(builder, leaf->detail, leaf->value); break;
    case OP_FRAME: value = cg_build_frame_address(builder, leaf->detail, leaf->value); break;
    default: return builder->inputs[input] = cg_build_undefined(builder, leaf->type);
    }
    // An address that takes arithmetic is computed again in each block.
    if (value_is_node(value) && operator_has(node_at(builder, value)->op, OPERATOR_BLOCKLESS))
        builder->inputs[input] = value;
    return value;
}

void cg_builder_define(Builder *builder, NodeId input, Handle value) {
    builder->inputs[input] = value;
}
