// Atomic accesses and fences.
#ifndef CG_LOWER_ATOMICS_H
#define CG_LOWER_ATOMICS_H

#include "lower/builder/builder.h"

// Gives the value of the input node, if it has one.
Handle cg_atomics_lower(Builder *builder, const Node *input);

#endif
