// Lowers a switch to tests and jump tables.
#ifndef CG_LOWER_SWITCH_H
#define CG_LOWER_SWITCH_H

#include "lower/builder/builder.h"

// `input` is the OP_SWITCH that ends Builder.input_block. Every block that this starts is ended.
void cg_switch_lower(Builder *builder, const Node *input);

#endif
