// The output's blocks and the edges between them. An input block may become several, so each edge into the start of one
// is noted with the input block that it came from, which is what the phis there go by.
#include "lower/operations.h"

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

static uint32_t add_block_list(Builder *builder, const BlockId *blocks, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(builder->arena, builder->output->block_lists, blocks[i]);
    return builder->output->block_lists.count - count;
}

Handle cg_build_phi(Builder *builder, const NodeId *values, const BlockId *predecessors, uint32_t count) {
    Node phi = {.op = OP_PHI,
                .type = node_at(builder, values[0])->type,
                .detail = add_block_list(builder, predecessors, count)};
    return cg_builder_append(builder, phi, values, count);
}

// ---- Indirect jumps ----

static BlockId landing_for(Builder *builder, BlockId target) {
    if (!builder->notes.items[target].landing) {
        BlockId landing = cg_builder_new_block(builder);
        builder->notes.items[target].landing = landing;
    }
    return builder->notes.items[target].landing;
}

SymbolId cg_builder_table_label(Builder *builder, BlockId target) {
    BlockId landing = landing_for(builder, target);
    Block *block = &builder->output->blocks.items[landing];
    if (!block->label) {
        block->label = cg_module_add_private(builder->context, SYMBOL_LABEL, "case");
        module_symbol(builder->context, block->label)->target = builder->input->symbol;
    }
    return block->label;
}

void cg_build_indirect_jump(Builder *builder, Handle address, const BlockId *targets, uint32_t count) {
    NodeId to = cg_builder_callee(builder, address);
    if (!cg_builder_covers(builder, OP_BRIND, TYPE_NONE, node_at(builder, to)->type))
        cg_coverage_fail(builder, OP_BRIND, TYPE_NONE, &to, 1);
    BlockId *landings = cg_arena_reserve(builder->arena, count, sizeof *landings);
    BlockId *distinct = cg_arena_reserve(builder->arena, count, sizeof *distinct);
    uint32_t landing_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        BlockNotes *notes = &builder->notes.items[targets[i]];
        if (notes->landing) {
            distinct[landing_count] = targets[i];
            landings[landing_count++] = notes->landing;
            notes->landing = 0;
        }
    }
    cg_builder_append(builder, (Node){.op = OP_BRIND}, &to, 1);
    cg_builder_end_block(builder, landings, landing_count);
    for (uint32_t i = 0; i < landing_count; i++) {
        cg_builder_start_block(builder, landings[i]);
        cg_build_jump(builder, distinct[i]);
    }
}

// ---- Loops ----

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
    uint32_t predecessors = add_block_list(builder, (BlockId[]){builder->block, NO_BLOCK}, 2);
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
