#include "ir/entrances.h"

static void replace_block(const Function *function, uint32_t first, uint32_t count, BlockId old, BlockId replacement) {
    BlockId *list = &function->block_lists.items[first];
    for (uint32_t i = 0; i < count; i++)
        list[i] = list[i] == old ? replacement : list[i];
}

void cg_entrances_insert(Context *context, Function *function, BlockId from, BlockId header, NodeId first) {
    Node jump = {.op = OP_BR, .line = function_node(function, function->blocks.items[from].end_node - 1)->line};
    Block entrance = {.first_node = first,
                      .end_node = cg_function_add_node(context, function, jump, NULL, 0) + 1,
                      .first_successor = function->block_lists.count,
                      .successor_count = 1};
    BlockId id = function->blocks.count;
    ARRAY_PUSH(&context->function_arena, function->block_lists, header);
    ARRAY_PUSH(&context->function_arena, function->blocks, entrance);

    const Block *source = &function->blocks.items[from], *target = &function->blocks.items[header];
    replace_block(function, source->first_successor, source->successor_count, header, id);
    for (const Node *phi = function_node(function, target->first_node); phi < function_node(function, target->end_node);
         phi++)
        if (phi->op == OP_PHI)
            replace_block(function, phi->detail, phi->operand_count, from, id);
}

static bool follows_loop(const Function *function, BlockId id) {
    const Block *header = &function->blocks.items[id];
    if (header->loop_header != id)
        return false;
    const Block *before = &function->blocks.items[header->dominator];
    return before->loop_depth >= header->loop_depth && function_node(function, before->end_node - 1)->op == OP_BRCOND &&
           (function_successor(function, before, 0) == id || function_successor(function, before, 1) == id);
}

void cg_entrances_part_loops(Context *context, Function *function) {
    uint32_t block_count = function->blocks.count;
    for (uint32_t i = 0; i < function->order.count; i++) {
        BlockId id = function->order.items[i];
        if (follows_loop(function, id))
            cg_entrances_insert(context, function, function->blocks.items[id].dominator, id, function->nodes.count);
    }
    if (function->blocks.count > block_count)
        cg_flow_analyse(context, function);
}
