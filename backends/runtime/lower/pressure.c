// Lowering makes each lane of a vector where the input has it, and puts the lanes together only where they are needed.
// In a long block that leaves dozens of loads waiting, or dozens of lanes that were taken out. This moves each down to
// its one user. That never keeps more values alive, since each reads one value and makes one.
#include "lower/order.h"

enum { LONG_BLOCK = 96 }; // in nodes

typedef struct {
    uint32_t use_count;
    NodeId user;
    NodeId place; // the node that stays, and that this one ends up before; or itself
} WaitingNode;

static bool is_crowded(const Function *function, const Block *block) {
    if (block->end_node - block->first_node < LONG_BLOCK || block->position == NO_BLOCK)
        return false;
    for (NodeId id = block->first_node; id < block->end_node; id++)
        if (type_is_vector(function_node(function, id)->type))
            return true;
    return false;
}

bool cg_order_has_pressure(const Function *lowered) {
    for (BlockId id = 0; id < lowered->blocks.count && !lowered->is_unoptimised; id++)
        if (is_crowded(lowered, &lowered->blocks.items[id]))
            return true;
    return false;
}

static bool is_pinned(const Node *node) {
    return operator_has(node->op, OPERATOR_ORDERED) || node->flags & (NODE_VOLATILE | NODE_ATOMIC);
}

static void note_operands(const Function *function, WaitingNode *waiting, NodeId id) {
    for (uint32_t i = 0; i < function_node(function, id)->operand_count; i++) {
        WaitingNode *operand = &waiting[function_operand(function, function_node(function, id), i)];
        operand->use_count += operand->user != id;
        operand->user = id;
    }
}

// Lowering leaves nodes that nothing uses, which do not count as users. Only a phi's operands come after it.
static WaitingNode *find_users(Context *context, const Function *function) {
    WaitingNode *waiting = ARENA_NEW(&context->function_arena, WaitingNode, function->nodes.count);
    for (NodeId id = 1; id < function->nodes.count; id++)
        if (function_node(function, id)->op == OP_PHI)
            note_operands(function, waiting, id);
    for (NodeId id = function->nodes.count; id-- > 1;) {
        const Node *node = function_node(function, id);
        waiting[id].place = id;
        if (node->op != OP_PHI && (waiting[id].use_count || is_pinned(node) || node->type == TYPE_NONE))
            note_operands(function, waiting, id);
    }
    return waiting;
}

static bool can_wait(const Function *function, const Node *node) {
    uint32_t inputs = 0;
    bool has_vector = type_is_vector(node->type);
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const Node *operand = function_node(function, function_operand(function, node, i));
        if (operand->flags & (NODE_VOLATILE | NODE_ATOMIC) || operand->type == TYPE_CONDITION)
            return false;
        inputs += !operator_has(operand->op, OPERATOR_BLOCKLESS);
        has_vector |= type_is_vector(operand->type);
    }
    bool converts = operator_resizes(node->op) || node->op == OP_BITCONVERT;
    return inputs == 1 && node->op != OP_PHI && !is_pinned(node) && (has_vector || converts || node->op == OP_LOAD);
}

// A narrow load is made by the extension that holds it, so that is as bound to its place as the load.
static bool reads_memory(const Function *function, const Node *node) {
    return node->op == OP_LOAD || function_node(function, function_operand(function, node, 0))->op == OP_LOAD;
}

static void relieve_block(NodeOrder *order, WaitingNode *waiting, BlockId block) {
    const Function *function = order->function;
    NodeId next_pinned = function->blocks.items[block].end_node - 1, next_call = next_pinned;
    for (NodeId id = next_pinned; id-- > function->blocks.items[block].first_node;) {
        const Node *node = function_node(function, id);
        NodeId user = waiting[id].user;
        if (is_pinned(node)) {
            next_pinned = id;
            next_call = node->op == OP_STORE ? next_call : id;
        } else if (waiting[id].use_count == 1 && user > id && function_node(function, user)->op != OP_PHI &&
                   can_wait(function, node) &&
                   waiting[user].place <= (reads_memory(function, node) ? next_pinned : next_call)) {
            cg_order_move(order, id, block, user, block);
            waiting[id].place = waiting[user].place;
        }
    }
}

void cg_order_for_pressure(NodeOrder *lowered) {
    const Function *function = lowered->function;
    WaitingNode *waiting = find_users(lowered->context, function);
    for (BlockId id = 0; id < function->blocks.count; id++)
        if (is_crowded(function, &function->blocks.items[id]))
            relieve_block(lowered, waiting, id);
}
