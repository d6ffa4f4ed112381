// Each input phi becomes one for each node of its value. A predecessor computes what it passes before it branches, and
// the operands are filled in at the end, when it is known which output blocks the edges leave from.
#ifndef CG_LOWER_PHIS_H
#define CG_LOWER_PHIS_H

#include "lower/builder/builder.h"

typedef struct Phis Phis;

Phis *cg_phis_prepare(Builder *builder, const uint8_t *usage, const ValueType *widths);

// At the start of Builder.input_block. Gives its first node that is not a phi.
NodeId cg_phis_begin_block(Phis *phis);

// Before the terminator of Builder.input_block.
void cg_phis_leave_block(Phis *phis);

// What the input phi gets from Builder.input_block, as an input node.
NodeId cg_phis_incoming(const Phis *phis, NodeId phi);

void cg_phis_finish(Phis *phis);

#endif
