// Each edge into the start of an input block is noted with the input block that it came from, since that is what the
// input's phis name.
#include "lower/builder/blocks.h"

#include "lower/builder/nodes.h"

BlockId cg_builder_new_block(Builder *builder) {
    ARRAY_PUSH(builder->arena, builder->output->blocks, (Block){0});
    ARRAY_PUSH(builder->arena, builder->notes, (BlockNotes){0});
    return builder->output->blocks.count - 1;
}

void cg_builder_start_block(Builder *builder, BlockId block) {
    builder->block = block;
    builder->scope = builder->output->nodes.count;
    builder->output->blocks.items[block].first_node = builder->scope;
}

static void note_edge(Builder *builder, BlockId target) {
    BlockNotes *notes = &builder->notes.items[target];
    if (notes->last_edge && builder->edges.items[notes->last_edge].from == builder->block)
        return;
    ARRAY_PUSH(builder->arena, builder->edges, (LoweredEdge){builder->block, builder->input_block, notes->last_edge});
    notes->last_edge = builder->edges.count - 1;
}

void cg_builder_end_block(Builder *builder, const BlockId *successors, uint32_t count) {
    Function *output = builder->output;
    Block *block = &output->blocks.items[builder->block];
    block->end_node = output->nodes.count;
    block->first_successor = output->block_lists.count;
    block->successor_count = count;
    for (uint32_t i = 0; i < count; i++) {
        ARRAY_PUSH(builder->arena, output->block_lists, successors[i]);
        if (successors[i] < builder->input->blocks.count)
            note_edge(builder, successors[i]);
    }
}

void cg_build_jump(Builder *builder, BlockId target) {
    cg_builder_append(builder, (Node){.op = OP_BR}, NULL, 0);
    cg_builder_end_block(builder, &target, 1);
}

uint32_t cg_builder_add_block_list(Builder *builder, const BlockId *blocks, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(builder->arena, builder->output->block_lists, blocks[i]);
    return builder->output->block_lists.count - count;
}

Handle cg_build_phi(Builder *builder, const NodeId *values, const BlockId *predecessors, uint32_t count) {
    Node phi = {.op = OP_PHI,
                .type = node_at(builder, values[0])->type,
                .detail = cg_builder_add_block_list(builder, predecessors, count)};
    return cg_builder_append(builder, phi, values, count);
}
