// In a function that is to be small, one register serves for variables that lie near each other, and for the fields of
// one variable, or the ports of one device. That register holds a base, the address of the first of them, and the
// others are offsets from it.
#ifndef CG_LOWER_BASES_H
#define CG_LOWER_BASES_H

#include "lower/builder/builder.h"

// Has the input's symbols name their bases, and marks those in the output with NODE_BASE, so that an offset stays a
// sum. Gives, for each input constant that is the address of an access, its base or 0; or NULL if none has one.
const NodeId *cg_bases_choose(Builder *builder);

// The address of an access at that constant, as a sum that is not folded.
NodeId cg_bases_reach(Builder *builder, NodeId base, int64_t address);

#endif
