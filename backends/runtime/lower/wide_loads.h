// Where registers hold bytes as well as words, a byte that has several users is loaded as a byte, and a user that wants
// a word extends it again. If the load extends it, the other users can take the low part for nothing.
#ifndef CG_LOWER_WIDE_LOADS_H
#define CG_LOWER_WIDE_LOADS_H

#include "lower/builder/builder.h"

// For each load of the input, the widest extension of it that is best made at once, or 0. NULL if there are none.
const NodeId *cg_wide_loads_find(Builder *builder);

// What is to stand for the loaded value: the low part of its `extension`, which is a node of the input.
Handle cg_wide_loads_extend(Builder *builder, Handle loaded, NodeId extension);

#endif
