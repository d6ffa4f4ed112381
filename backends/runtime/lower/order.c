// Keeps each block's nodes in a list while they are moved, and numbers them again afterwards.
#include "lower/order.h"

NodeOrder cg_order_begin(Context *context, Function *function) {
    CgArena *arena = &context->function_arena;
    NodeOrder order = {context, function, ARENA_NEW(arena, NodeId, function->nodes.count),
                       ARENA_NEW(arena, NodeId, function->nodes.count),
                       ARENA_NEW(arena, NodeId, function->blocks.count)};
    for (BlockId id = 0; id < function->blocks.count; id++) {
        const Block *block = &function->blocks.items[id];
        order.first[id] = block->first_node < block->end_node ? block->first_node : 0;
        for (NodeId node = block->first_node; node + 1 < block->end_node; node++) {
            order.next[node] = node + 1;
            order.previous[node + 1] = node;
        }
    }
    return order;
}

void cg_order_move(NodeOrder *order, NodeId id, BlockId from, NodeId anchor, BlockId to) {
    if (anchor == id)
        return;
    *(order->previous[id] ? &order->next[order->previous[id]] : &order->first[from]) = order->next[id];
    order->previous[order->next[id]] = order->previous[id];
    *(order->previous[anchor] ? &order->next[order->previous[anchor]] : &order->first[to]) = id;
    order->previous[id] = order->previous[anchor];
    order->next[id] = anchor;
    order->previous[anchor] = id;
}

static NodeId number_block(const NodeOrder *order, BlockId id, NodeId *renamed, NodeId count) {
    Block *block = &order->function->blocks.items[id];
    block->first_node = count;
    for (NodeId node = order->first[id]; node; node = order->next[node])
        renamed[node] = count++;
    return block->end_node = count;
}

// The blocks are numbered in their order, so that a node with a higher number also comes later.
const NodeId *cg_order_finish(const NodeOrder *order) {
    Function *function = order->function;
    CgArena *arena = &order->context->function_arena;
    NodeId *renamed = ARENA_NEW(arena, NodeId, function->nodes.count);
    NodeId count = 1;
    for (uint32_t i = 0; i < function->order.count; i++)
        count = number_block(order, function->order.items[i], renamed, count);
    for (BlockId id = 0; id < function->blocks.count; id++)
        if (function->blocks.items[id].position == NO_BLOCK)
            count = number_block(order, id, renamed, count);
    Node *nodes = ARENA_NEW(arena, Node, function->nodes.count);
    for (NodeId id = 1; id < function->nodes.count; id++) {
        renamed[id] = renamed[id] ? renamed[id] : count++;
        nodes[renamed[id]] = function->nodes.items[id];
    }
    for (uint32_t i = 0; i < function->operands.count; i++)
        function->operands.items[i] = renamed[function->operands.items[i]];
    function->nodes.items = nodes;
    function->nodes.capacity = function->nodes.count;
    return renamed;
}
