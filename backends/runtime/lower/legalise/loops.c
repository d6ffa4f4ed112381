#include "lower/legalise/loops.h"

#include "lower/builder/blocks.h"
#include "lower/legalise/build.h"

typedef struct {
    NodeId *nodes;
    uint32_t first_count, count;
} Carried;

static Carried flatten_both(Builder *builder, Handle first, Handle second) {
    Carried carried = {.first_count = cg_value_layout(builder, value_type(builder, first)).count};
    carried.count = carried.first_count + cg_value_layout(builder, value_type(builder, second)).count;
    carried.nodes = value_list(builder, carried.count);
    cg_value_flatten(builder, first, OP_ANYEXT, carried.nodes);
    cg_value_flatten(builder, second, OP_ANYEXT, carried.nodes + carried.first_count);
    return carried;
}

Loop cg_loop_begin(Builder *builder, Handle first, Handle second) {
    Carried carried = flatten_both(builder, first, second);
    Loop loop = {.header = cg_builder_new_block(builder)};
    uint32_t predecessors = cg_builder_add_block_list(builder, (BlockId[]){builder->block, NO_BLOCK}, 2);
    cg_build_jump(builder, loop.header);
    cg_builder_start_block(builder, loop.header);
    loop.first_phi = builder->output->nodes.count;
    // Node 0 stands for the value that comes round, of which nothing is known.
    for (uint32_t i = 0; i < carried.count; i++) {
        Node phi = {.op = OP_PHI, .type = node_at(builder, carried.nodes[i])->type, .detail = predecessors};
        carried.nodes[i] = cg_builder_append(builder, phi, (NodeId[]){carried.nodes[i], 0}, 2);
    }
    loop.values[0] = cg_value_assemble(builder, value_type(builder, first), carried.nodes);
    loop.values[1] = cg_value_assemble(builder, value_type(builder, second), carried.nodes + carried.first_count);
    return loop;
}

void cg_loop_repeat_if(Builder *builder, const Loop *loop, Handle condition, Handle first, Handle second,
                       BlockId exit) {
    Carried carried = flatten_both(builder, first, second);
    // A branch may take several blocks, and the phis can name only one.
    BlockId latch = cg_builder_new_block(builder);
    cg_build_branch(builder, condition, latch, exit, 0);
    cg_builder_start_block(builder, latch);
    cg_build_jump(builder, loop->header);
    Function *output = builder->output;
    output->block_lists.items[node_at(builder, loop->first_phi)->detail + 1] = latch;
    for (uint32_t i = 0; i < carried.count; i++)
        output->operands.items[node_at(builder, loop->first_phi + i)->first_operand + 1] = carried.nodes[i];
}
