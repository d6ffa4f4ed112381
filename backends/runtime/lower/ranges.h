// How large each integer of the input can be. The optimiser widens a loop's counter to the type of an address, which on
// a narrow machine doubles the work: `for (uint8_t i = 0; i < 200; i++)` arrives as an i16.
#ifndef CG_LOWER_RANGES_H
#define CG_LOWER_RANGES_H

#include "lower/builder/builder.h"

// For each input node, a type no wider than its own of which it is the zero extension. It is a number of whole words
// if it is narrower.
const ValueType *cg_ranges_find(Builder *builder);

// Gives NODE_NOT_NEGATIVE to each sum with a constant that stays within the unsigned range of a type that is narrower
// than its register. If the other operand has zeros above it, then so has the sum.
void cg_ranges_mark_sums(Builder *builder);

// The same for the second operand of an input node, if that is a sum which stays within a small object. For any other
// node, its type.
ValueType cg_ranges_of_index(const Builder *builder, const Node *sum);

#endif
