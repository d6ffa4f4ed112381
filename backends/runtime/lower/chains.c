// On a machine with an accumulator, a value that waits for its user must be stored and loaded again. A wide operation
// is lowered whole, so each word would wait for the others. This moves what leaves the carry alone (loads, stores and
// logic) in among the sums and shifts, so that each word goes as far as it can at once:
//
//   load a0, load a1, add, addcarry, store, store    becomes    load a0, add, store, load a1, addcarry, store
#include "lower/order.h"

enum { FARTHEST_MOVE = 48 };

typedef struct {
    NodeOrder *order;
    const Function *function;
    uint32_t *use_counts; // by live users. The carry out of a sum does not count, as it is no instruction.
    bool *is_live;
    BlockId block;
} Chainer;

NodeId cg_order_sum_of_carry(const Function *function, NodeId carry) {
    const Node *node = function_node(function, carry);
    Operator op = node->op == OP_UADDO    ? OP_ADD
                  : node->op == OP_USUBO  ? OP_SUB
                  : node->op == OP_CARRY  ? OP_ADDCARRY
                  : node->op == OP_BORROW ? OP_SUBBORROW
                                          : OP_NONE;
    for (NodeId id = carry - 1; op && id && id + FARTHEST_MOVE / 4 >= carry; id--) {
        const Node *sum = function_node(function, id);
        if (operator_has(sum->op, OPERATOR_ENDS_BLOCK))
            break;
        uint32_t same = 0;
        while (sum->op == op && same < node->operand_count &&
               function_operand(function, sum, same) == function_operand(function, node, same))
            same++;
        if (same == node->operand_count)
            return id;
    }
    return 0;
}

// ---- Uses ----

static bool is_pinned(const Node *node) {
    return operator_has(node->op, OPERATOR_ORDERED) ||
           (node->op == OP_LOAD && node->flags & (NODE_VOLATILE | NODE_ATOMIC));
}

static void count_uses(Chainer *chainer, CgArena *arena) {
    const Function *function = chainer->function;
    ARRAY(NodeId) work = {0};
    for (NodeId id = 1; id < function->nodes.count; id++)
        if ((chainer->is_live[id] = is_pinned(function_node(function, id))))
            ARRAY_PUSH(arena, work, id);
    // Each node enters the list once, when it is first found live.
    while (work.count) {
        NodeId id = work.items[--work.count];
        const Node *node = function_node(function, id);
        // A sum stays beside its carry even if only that is wanted.
        for (uint32_t i = 0; i <= node->operand_count; i++) {
            NodeId needed =
                i < node->operand_count ? function_operand(function, node, i) : cg_order_sum_of_carry(function, id);
            if (needed && !chainer->is_live[needed]) {
                ARRAY_PUSH(arena, work, needed);
                chainer->is_live[needed] = true;
            }
        }
    }
    for (NodeId id = 1; id < function->nodes.count; id++) {
        const Node *node = function_node(function, id);
        NodeId sum = chainer->is_live[id] ? cg_order_sum_of_carry(function, id) : 0;
        for (uint32_t i = 0; chainer->is_live[id] && !(sum && chainer->is_live[sum]) && i < node->operand_count; i++)
            chainer->use_counts[function_operand(function, node, i)]++;
    }
}

// ---- What may pass what ----

typedef struct {
    const Node *base; // a symbol, a stack object, or any other value
    int64_t offset;
} AccessPlace;

static AccessPlace place_of(const Function *function, const Node *access) {
    const Node *address = function_node(function, function_operand(function, access, access->op == OP_STORE));
    int64_t offset = 0;
    if (address->op == OP_ADD) {
        const Node *left = function_node(function, function_operand(function, address, 0));
        const Node *right = function_node(function, function_operand(function, address, 1));
        offset = right->op == OP_CONSTANT ? right->value : 0;
        address = right->op == OP_CONSTANT ? left : address;
    }
    return (AccessPlace){address, offset + (address->op == OP_SYMBOL || address->op == OP_FRAME ? address->value : 0)};
}

static uint64_t bytes_of(const Function *function, const Node *access) {
    return type_bytes(access->op == OP_LOAD ? access->type
                                            : function_node(function, function_operand(function, access, 0))->type);
}

// Whether the place is within a variable that no other name can reach.
static bool is_in_own_object(const Chainer *chainer, AccessPlace place) {
    if (place.offset < 0)
        return false;
    if (place.base->op == OP_FRAME)
        return (uint64_t)place.offset < chainer->function->objects.items[place.base->detail].size;
    const Symbol *symbol =
        place.base->op == OP_SYMBOL ? module_symbol(chainer->order->context, place.base->detail) : NULL;
    return symbol && symbol->kind == SYMBOL_DATA && symbol->defined && symbol->linkage != LINKAGE_WEAK &&
           (uint64_t)place.offset < symbol->size;
}

static bool may_overlap(const Chainer *chainer, const Node *first, const Node *second) {
    const Function *function = chainer->function;
    AccessPlace one = place_of(function, first), other = place_of(function, second);
    if (bytes_of(function, first) > 1 || bytes_of(function, second) > 1)
        return true;
    if (one.base == other.base)
        return one.offset == other.offset;
    if (!is_in_own_object(chainer, one) || !is_in_own_object(chainer, other))
        return true;
    if (one.base->op == other.base->op && one.base->detail == other.base->detail)
        return one.offset == other.offset;
    // Stack objects may share their place.
    return one.base->op == OP_FRAME && other.base->op == OP_FRAME;
}

static bool is_plain_access(const Node *node) {
    return (node->op == OP_LOAD || node->op == OP_STORE) && !(node->flags & (NODE_VOLATILE | NODE_ATOMIC));
}

static bool may_pass(const Chainer *chainer, const Node *moving, const Node *other) {
    if (other->op == OP_CALL || other->op == OP_RESULT || other->op == OP_PHI || other->op == OP_ARGUMENT)
        return false;
    if (!is_plain_access(moving) || (!is_pinned(other) && other->op != OP_LOAD))
        return true;
    return is_plain_access(other) &&
           ((moving->op == OP_LOAD && other->op == OP_LOAD) || !may_overlap(chainer, moving, other));
}

// Logic, unless it is a rotation through the carry.
static bool is_logic(const Function *function, const Node *node) {
    if (node->op != OP_AND && node->op != OP_OR && node->op != OP_XOR)
        return false;
    Operator right = function_node(function, function_operand(function, node, 1))->op;
    Operator left = function_node(function, function_operand(function, node, 0))->op;
    return node->type != TYPE_CONDITION &&
           !(node->op == OP_OR && operator_has(left, OPERATOR_SHIFTS) && (right == OP_SHL || right == OP_ZEXT));
}

static bool has_operand(const Function *function, const Node *node, NodeId operand) {
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (function_operand(function, node, i) == operand)
            return true;
    return false;
}

static bool is_in_block(const Chainer *chainer, NodeId id) {
    const Block *block = &chainer->function->blocks.items[chainer->block];
    return id >= block->first_node && id < block->end_node &&
           !operator_has(function_node(chainer->function, id)->op, OPERATOR_BLOCKLESS);
}

// ---- Moves ----

// A store's address is as good as folded if it only adds a constant or a symbol, and so it moves with the store.
static NodeId own_address(const Chainer *chainer, const Node *node) {
    const Function *function = chainer->function;
    NodeId address = node->op == OP_STORE ? function_operand(function, node, 1) : 0;
    const Node *sum = function_node(function, address);
    bool is_offset = sum->op == OP_ADD &&
                     operator_has(function_node(function, function_operand(function, sum, 1))->op, OPERATOR_BLOCKLESS);
    return is_offset ? address : 0;
}

// Up to just after the operand that is computed last.
static void move_up(Chainer *chainer, NodeId id) {
    const Function *function = chainer->function;
    const Node *node = function_node(function, id);
    NodeId address = own_address(chainer, node), at = chainer->order->previous[id];
    bool passed_address = false;
    for (uint32_t distance = 0; at && distance < FARTHEST_MOVE; at = chainer->order->previous[at], distance++) {
        const Node *other = function_node(function, at);
        if (!chainer->is_live[at] || operator_has(other->op, OPERATOR_BLOCKLESS))
            continue;
        if (at == address) {
            passed_address = true;
        } else if (!may_pass(chainer, node, other) && !(other->op == OP_LOAD && has_operand(function, node, at))) {
            return;
        } else if (has_operand(function, node, at)) {
            NodeId anchor = chainer->order->next[at];
            if (passed_address)
                cg_order_move(chainer->order, address, chainer->block, anchor, chainer->block);
            cg_order_move(chainer->order, id, chainer->block, chainer->order->next[passed_address ? address : at],
                          chainer->block);
            return;
        } else if (passed_address && has_operand(function, function_node(function, address), at)) {
            return;
        }
    }
}

// Whether the node takes its operand straight from an instruction that cannot move.
static bool follows_operand(const Chainer *chainer, NodeId id) {
    const Function *function = chainer->function;
    NodeId before = chainer->order->previous[id];
    const Node *earlier = function_node(function, before);
    if (!before || earlier->op == OP_LOAD || !has_operand(function, function_node(function, id), before) ||
        !is_in_block(chainer, before))
        return false;
    return !is_logic(function, earlier) || chainer->use_counts[before] > 1 || follows_operand(chainer, before);
}

// Down to just before its only user. A carry that reads it too comes after that.
static void move_down(Chainer *chainer, NodeId id, NodeId user) {
    const Function *function = chainer->function;
    const Node *node = function_node(function, id);
    if (node->op == OP_LOAD ? !is_plain_access(node) : !is_logic(function, node) || follows_operand(chainer, id))
        return;
    NodeId at = chainer->order->next[id];
    for (uint32_t distance = 0; at && at != user && distance < FARTHEST_MOVE; at = chainer->order->next[at], distance++)
        if (chainer->is_live[at] && (has_operand(function, function_node(function, at), id) ||
                                     !may_pass(chainer, node, function_node(function, at))))
            return;
    if (at == user)
        cg_order_move(chainer->order, id, chainer->block, user, chainer->block);
}

static void order_block(Chainer *chainer) {
    const Function *function = chainer->function;
    const Block *block = &function->blocks.items[chainer->block];
    for (NodeId id = block->first_node; id < block->end_node; id++) {
        const Node *node = function_node(function, id);
        if (chainer->is_live[id] && (is_logic(function, node) || (node->op == OP_STORE && is_plain_access(node))))
            move_up(chainer, id);
    }
    for (NodeId id = block->end_node - 1; id; id = chainer->order->previous[id]) {
        const Node *node = function_node(function, id);
        for (uint32_t i = 0; chainer->is_live[id] && node->op != OP_PHI && i < node->operand_count; i++) {
            NodeId operand = function_operand(function, node, i);
            NodeId sum = cg_order_sum_of_carry(function, id);
            if (!(sum && chainer->is_live[sum]) && is_in_block(chainer, operand) && chainer->use_counts[operand] == 1)
                move_down(chainer, operand, id);
        }
    }
}

void cg_order_for_accumulator(NodeOrder *lowered) {
    const Function *function = lowered->function;
    CgArena *arena = &lowered->context->function_arena;
    Chainer chainer = {lowered, function, ARENA_NEW(arena, uint32_t, function->nodes.count),
                       ARENA_NEW(arena, bool, function->nodes.count), 0};
    count_uses(&chainer, arena);
    for (uint32_t i = 0; i < function->order.count; i++) {
        chainer.block = function->order.items[i];
        order_block(&chainer);
    }
}
