// The value that each node of the input has been given. A constant or an address belongs to no block, and gets its
// value when it is first asked for.
#ifndef CG_LOWER_LEGALISE_INPUTS_H
#define CG_LOWER_LEGALISE_INPUTS_H

#include "lower/builder/builder.h"

// The lowered value of an input node, and of one of its operands.
Handle cg_builder_input(Builder *builder, NodeId input);

static inline Handle builder_operand(Builder *builder, const Node *input, uint32_t index) {
    NodeId operand = function_operand(builder->input, input, index);
    return builder->inputs[operand] ? builder->inputs[operand] : cg_builder_input(builder, operand);
}

// Gives an input node its value, which has the node's type: for OP_ARGUMENT and OP_RESULT.
void cg_builder_define(Builder *builder, NodeId input, Handle value);

#endif
