// Making and rearranging a function's nodes.
#include "ir/function.h"

#include <string.h>

enum { MAXIMUM_NODES = 1 << 22 };

Function *cg_function_new(Context *context, SymbolId symbol) {
    Function *function = ARENA_NEW(&context->function_arena, Function, 1);
    function->symbol = symbol;
    cg_function_add_node(context, function, (Node){.op = OP_NONE}, NULL, 0);
    return function;
}

NodeId cg_function_add_node(Context *context, Function *function, Node node, const NodeId *operands, uint32_t count) {
    CgArena *arena = &context->function_arena;
    if (function->nodes.count >= MAXIMUM_NODES || function->operands.count >= 4 * MAXIMUM_NODES)
        cg_fail_at(&context->failure, node.line,
                   "the function is too large: the limit is %d operations, once wide values are split", MAXIMUM_NODES);
    node.first_operand = function->operands.count;
    node.operand_count = count;
    ARRAY_RESERVE(arena, function->operands, count);
    for (uint32_t i = 0; i < count; i++)
        function->operands.items[node.first_operand + i] = operands ? operands[i] : 0;
    function->operands.count += count;
    ARRAY_PUSH(arena, function->nodes, node);
    return function->nodes.count - 1;
}

// A counting sort, in which a node's key is its anchor, or else the node itself.
void cg_function_move_nodes(Context *context, Function *function, const NodeId *anchors) {
    CgArena *arena = &context->function_arena;
    uint32_t count = function->nodes.count;
    const Node *old = function->nodes.items;
    NodeId *starts = ARENA_NEW(arena, NodeId, (size_t)count + 1);
    starts[0] = starts[1] = 1;
    for (NodeId id = 1; id < count; id++)
        starts[(anchors[id] ? anchors[id] : id) + 1] += old[id].op != OP_NONE;
    for (NodeId id = 1; id < count; id++)
        starts[id + 1] += starts[id];

    for (BlockId id = 0; id < function->blocks.count; id++) {
        Block *block = &function->blocks.items[id];
        block->first_node = starts[block->first_node];
        block->end_node = starts[block->end_node];
    }
    Node *nodes = ARENA_NEW(arena, Node, starts[count]);
    NodeId *renamed = ARENA_NEW(arena, NodeId, count);
    for (NodeId id = 1; id < count; id++) {
        if (old[id].op != OP_NONE && anchors[id])
            renamed[id] = starts[anchors[id]]++;
    }
    for (NodeId id = 1; id < count; id++) {
        if (old[id].op == OP_NONE)
            continue;
        if (!anchors[id])
            renamed[id] = starts[id];
        nodes[renamed[id]] = old[id];
    }
    for (uint32_t i = 0; i < function->operands.count; i++)
        function->operands.items[i] = renamed[function->operands.items[i]];
    function->nodes.items = nodes;
    function->nodes.count = function->nodes.capacity = starts[count];
}
