// In a function that is to be small, one register serves for variables that lie near each other, and for the fields of
// one variable. That register holds a base, the address of the first of them, and the others are offsets from it.
#ifndef CG_LOWER_BASES_H
#define CG_LOWER_BASES_H

#include "lower/builder/builder.h"

// Has the input's symbols name their bases, and marks those in the output with NODE_BASE, so that an offset stays a
// sum.
void cg_bases_choose(Builder *builder);

#endif
