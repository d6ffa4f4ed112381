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

static void make_room(Context *context, Function *function, uint32_t line, uint32_t operand_count) {
    if (function->nodes.count >= MAXIMUM_NODES || function->operands.count >= 4 * MAXIMUM_NODES)
        cg_fail_at(&context->failure, line,
                   "the function is too large: the limit is %d operations, once wide values are split", MAXIMUM_NODES);
    ARRAY_RESERVE(&context->function_arena, function->operands, operand_count);
    ARRAY_RESERVE(&context->function_arena, function->nodes, 1);
}

// Field by field: the model has just been written so, and a processor stalls if it is then read in larger pieces.
NodeId cg_function_add_node_at(Context *context, Function *function, const Node *model, uint32_t line,
                               const NodeId *operands, uint32_t count) {
    make_room(context, function, line, count);
    uint32_t first = function->operands.count;
    function->operands.count += count;
    for (uint32_t i = 0; i < count; i++)
        function->operands.items[first + i] = operands ? operands[i] : 0;
    Node *node = &function->nodes.items[function->nodes.count];
    _Static_assert(sizeof *node == 32, "a new field must be copied here");
    node->op = model->op;
    node->flags = model->flags;
    node->alignment = model->alignment;
    node->ordering = model->ordering;
    node->type = model->type;
    node->first_operand = first;
    node->operand_count = count;
    node->detail = model->detail;
    node->line = line;
    node->value = model->value;
    return function->nodes.count++;
}

NodeId cg_function_add_node(Context *context, Function *function, Node node, const NodeId *operands, uint32_t count) {
    return cg_function_add_node_at(context, function, &node, node.line, operands, count);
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
