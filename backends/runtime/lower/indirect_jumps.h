// Jumps to a computed address, for jump tables and `indirectbr`. No copy can be put on the edge of such a jump, so each
// target gets a landing: a block that only this jump reaches, which carries the label and goes on to the target.
#ifndef CG_LOWER_INDIRECT_JUMPS_H
#define CG_LOWER_INDIRECT_JUMPS_H

#include "lower/builder/builder.h"

// The label that a jump table holds for `target`, which must be among the targets of the next jump.
SymbolId cg_indirect_jump_label(Builder *builder, BlockId target);

// Ends the block. The targets may have other predecessors, and may repeat.
void cg_indirect_jump_build(Builder *builder, Handle address, const BlockId *targets, uint32_t count);

#endif
