#include "lower/legalise/loops.h"

#include "lower/builder/blocks.h"
#include "lower/legalise/build.h"

// The nodes of all the values, one value after another.
typedef struct {
    NodeId *nodes;
    uint32_t starts[MOST_CARRIED], count;
} Carried;

static Carried flatten_all(Builder *builder, const Handle *values, uint32_t count) {
    Carried carried = {0};
    for (uint32_t i = 0; i < count; i++) {
        carried.starts[i] = carried.count;
        carried.count += cg_value_layout(builder, value_type(builder, values[i])).count;
    }
    carried.nodes = value_list(builder, carried.count);
    for (uint32_t i = 0; i < count; i++)
        cg_value_flatten(builder, values[i], OP_ANYEXT, carried.nodes + carried.starts[i]);
    return carried;
}

Loop cg_loop_begin(Builder *builder, const Handle *values, uint32_t count) {
    Carried carried = flatten_all(builder, values, count);
    Loop loop = {.header = cg_builder_new_block(builder), .count = count};
    uint32_t predecessors = cg_builder_add_block_list(builder, (BlockId[]){builder->block, NO_BLOCK}, 2);
    cg_build_jump(builder, loop.header);
    cg_builder_start_block(builder, loop.header);
    loop.first_phi = builder->output->nodes.count;
    // Node 0 stands for the value that comes round, of which nothing is known.
    for (uint32_t i = 0; i < carried.count; i++) {
        Node phi = {.op = OP_PHI, .type = node_at(builder, carried.nodes[i])->type, .detail = predecessors};
        carried.nodes[i] = cg_builder_append(builder, phi, (NodeId[]){carried.nodes[i], 0}, 2);
    }
    for (uint32_t i = 0; i < count; i++)
        loop.values[i] = cg_value_assemble(builder, value_type(builder, values[i]), carried.nodes + carried.starts[i]);
    return loop;
}

void cg_loop_continue_if(Builder *builder, Handle condition, BlockId exit) {
    BlockId rest = cg_builder_new_block(builder);
    cg_build_branch(builder, condition, rest, exit, 0);
    cg_builder_start_block(builder, rest);
}

void cg_loop_end(Builder *builder, const Loop *loop, const Handle *values, BlockId exit) {
    Carried carried = flatten_all(builder, values, loop->count);
    Function *output = builder->output;
    output->block_lists.items[node_at(builder, loop->first_phi)->detail + 1] = builder->block;
    for (uint32_t i = 0; i < carried.count; i++)
        output->operands.items[node_at(builder, loop->first_phi + i)->first_operand + 1] = carried.nodes[i];
    cg_build_jump(builder, loop->header);
    cg_builder_start_block(builder, exit);
}

void cg_loop_repeat_if(Builder *builder, const Loop *loop, Handle condition, const Handle *values) {
    BlockId exit = cg_builder_new_block(builder);
    cg_loop_continue_if(builder, condition, exit);
    cg_loop_end(builder, loop, values, exit);
}
