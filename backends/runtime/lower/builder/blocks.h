// The blocks of the lowered function. One input block may become several, as when a select turns into a branch.
#ifndef CG_LOWER_BUILDER_BLOCKS_H
#define CG_LOWER_BUILDER_BLOCKS_H

#include "lower/builder/builder.h"

// An edge into the start of an input block. The phis there name `input_from`, but control now comes from `from`.
typedef struct LoweredEdge {
    BlockId from, input_from;
    uint32_t next; // with the same target; 0 ends the list
} LoweredEdge;

typedef struct BlockNotes {
    uint32_t last_edge;
    BlockId landing; // carries the label by which the next indirect jump reaches this block; 0: none
} BlockNotes;

// Each input block starts in the output block with the same id, so a successor is either one of the input block's own
// successors, whose phis are kept right by themselves, or a block from cg_builder_new_block.
BlockId cg_builder_new_block(Builder *builder);
void cg_builder_start_block(Builder *builder, BlockId block);
void cg_builder_end_block(Builder *builder, const BlockId *successors, uint32_t count);

// Ends the block.
void cg_build_jump(Builder *builder, BlockId target);

// Appends to the output's `block_lists`, and gives the index of the first.
uint32_t cg_builder_add_block_list(Builder *builder, const BlockId *blocks, uint32_t count);

// At the start of a new block: the value of a legal type that comes from each predecessor, as a node made there.
Handle cg_build_phi(Builder *builder, const NodeId *values, const BlockId *predecessors, uint32_t count);

#endif
