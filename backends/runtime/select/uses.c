// Dynamic programming finds the best cover of a tree, but a function is a graph. This finds the live nodes and decides
// for each whether it is part of its user's tree, is cut off from it, or is cheap enough to repeat in every user.
#include "select/selector.h"

#include "lower/order.h"
#include "machine/indexing.h"

typedef ARRAY(NodeId) Worklist;

static bool is_legal(const NodeState *state) {
    return state->type && state->type->legal;
}

static bool is_pinned_load(const Node *node) {
    return node->op == OP_LOAD && node->flags & (NODE_VOLATILE | NODE_ATOMIC);
}

// Whether the node can be computed anywhere, and so belongs to no block.
static bool is_blockless(const Function *function, const Node *node) {
    if (node->op == OP_SPLAT)
        return function_node(function, function_operand(function, node, 0))->op == OP_CONSTANT;
    return operator_has(node->op, OPERATOR_BLOCKLESS) || node->flags & NODE_INVARIANT;
}

static bool must_stay(const Selector *selector, const Node *node) {
    if (operator_has(node->op, OPERATOR_ORDERED))
        return true;
    if (is_pinned_load(node))
        return is_legal(selector_state(selector, (NodeId)(node - selector->function->nodes.items)));
    // A narrow load can only be made by the extension that holds it.
    if (node->op != OP_ZEXT && node->op != OP_SEXT && node->op != OP_ANYEXT)
        return false;
    NodeId operand = function_operand(selector->function, node, 0);
    return is_pinned_load(selector_node(selector, operand)) && !is_legal(selector_state(selector, operand));
}

static inline void mark_live(Selector *selector, Worklist *work, NodeId id) {
    NodeState *state = selector_state(selector, id);
    if (state->live)
        return;
    state->live = true;
    const Node *node = selector_node(selector, id);
    if (is_blockless(selector->function, node)) {
        state->is_blockless = state->foldable = true;
        state->type = selector_find_type(selector, node->type);
    }
    work->items[work->count] = id;
    work->count += node->operand_count != 0;
}

static void place_nodes(Selector *selector, Worklist *work) {
    const Function *function = selector->function;
    uint32_t epoch = 0;
    for (uint32_t i = 0; i < function->order.count; i++) {
        const Block *block = &function->blocks.items[function->order.items[i]];
        for (NodeId id = block->first_node; id < block->end_node; id++) {
            const Node *node = selector_node(selector, id);
            if (node->op == OP_NONE || is_blockless(function, node))
                continue;
            NodeState *state = selector_state(selector, id);
            state->type = selector_find_type(selector, node->type);
            state->block = function->order.items[i];
            epoch += is_pinned_load(node);
            state->epoch = epoch;
            epoch += operator_has(node->op, OPERATOR_ORDERED);
            if (must_stay(selector, node))
                mark_live(selector, work, id);
        }
    }
}

static bool is_address_of(const Node *user, uint32_t index) {
    return (user->op == OP_LOAD && index == 0) || (user->op == OP_STORE && index == 1);
}

static bool adds_constant(const Selector *selector, NodeId id) {
    return selector_node(selector, id)->op == OP_ADD &&
           selector_node(selector, selector_operand(selector, id, 1))->op == OP_CONSTANT;
}

static void note_use(Selector *selector, NodeId user, uint32_t index, NodeId used) {
    const Block *blocks = selector->function->blocks.items;
    const Node *node = selector_node(selector, user);
    const NodeState *user_state = selector_state(selector, user);
    NodeState *state = selector_state(selector, used);
    state->use_count++;
    if (adds_constant(selector, user))
        state->has_offsets = true;
    else
        state->computed |= !is_address_of(node, index);
    state->feeds_phi |= node->op == OP_PHI;
    NodeId reader =
        node->op == OP_PHI ? blocks[selector->function->block_lists.items[node->detail + index]].end_node - 1 : user;
    state->last_reader = reader > state->last_reader ? reader : state->last_reader;
    if (state->is_blockless)
        return;
    for (uint32_t i = 0; node->op == OP_ZEXT && i < selector->cache->clearings.count; i++) {
        const Clearing *clearing = &selector->cache->clearings.items[i];
        if (clearing->wide == node->type && clearing->narrow == selector_node(selector, used)->type)
            state->clearing = (uint8_t)(i + 1);
    }
    state->hoisted |= blocks[user_state->block].loop_depth > blocks[state->block].loop_depth;
    if (user > state->last_user)
        state->last_user = user;
    // A phi reads its operand at the end of a block, not where it stands.
    if (node->op != OP_PHI && (!state->first_user || user < state->first_user))
        state->first_user = user;
}

static bool is_reachable(const Function *function, BlockId block) {
    return block == 0 || function->blocks.items[block].predecessor_count;
}

static void visit_operands(Selector *selector, Worklist *work, NodeId id) {
    const Function *function = selector->function;
    const Node *node = selector_node(selector, id);
    for (uint32_t i = 0; i < node->operand_count; i++) {
        if (node->op == OP_PHI) {
            BlockId from = function->block_lists.items[node->detail + i];
            if (!is_reachable(function, from))
                continue;
            selector_link(selector, &selector->blocks[from].phi_inputs, node->first_operand + i, id);
        }
        NodeId operand = function_operand(function, node, i);
        mark_live(selector, work, operand);
        note_use(selector, id, i, operand);
    }
    if (selector->cache->has_companions && node->operand_count == 2 && !selector_state(selector, id)->is_blockless) {
        NodeState *first = selector_state(selector, function_operand(function, node, 0));
        selector_state(selector, id)->next_follower = first->followers;
        first->followers = id;
    }
}

// As the index of an address, it is no instruction.
static bool extends_to_pair(const Selector *selector, NodeId id) {
    const Node *node = selector_node(selector, id);
    return node->op == OP_ZEXT && node->type == selector->machine->registers->pair_type;
}

static bool has_constant(const Selector *selector, NodeId id, int64_t value) {
    const Node *right = selector_node(selector, selector_operand(selector, id, 1));
    return right->op == OP_CONSTANT && right->value == value;
}

// The bit that a shift by one loses is a by-product of it too. Gives that shift, or 0.
static NodeId shift_that_tests(const Selector *selector, NodeId user) {
    enum { FARTHEST = 40 };
    Operator op = selector_node(selector, user)->op;
    bool is_top = (op == OP_SETLT || op == OP_SETGE) && has_constant(selector, user, 0);
    if (!is_top && !(op == OP_AND && has_constant(selector, user, 1)))
        return 0;
    for (NodeId id = user - 1; id && id + FARTHEST >= user; id--) {
        Operator shift = selector_node(selector, id)->op;
        if (operator_has(shift, OPERATOR_SHIFTS) && (shift == OP_SHL) == is_top && selector_state(selector, id)->live &&
            selector_operand(selector, id, 0) == selector_operand(selector, user, 0) && has_constant(selector, id, 1))
            return id;
    }
    return 0;
}

// The overflow of a sum is a by-product of the instruction that adds, so that is where its operands are last read.
static NodeId reader_for(const Selector *selector, NodeId user) {
    enum { FARTHEST = 4 };
    Operator op = selector_node(selector, user)->op;
    for (NodeId id = user - 1; (op == OP_UADDO || op == OP_SADDO) && id && id + FARTHEST >= user; id--)
        if (selector_node(selector, id)->op == OP_ADD && selector_state(selector, id)->live &&
            selector_operand(selector, id, 0) == selector_operand(selector, user, 0) &&
            selector_operand(selector, id, 1) == selector_operand(selector, user, 1))
            return id;
    NodeId shift = selector->cache->is_narrow ? shift_that_tests(selector, user) : 0;
    return shift ? shift : user;
}

// Folding a stepped pointer would keep its old value alive beside the new one, unless that lives on anyway. An access
// in the same block may be able to make the step itself.
static bool is_stepped(const Selector *selector, NodeId id) {
    const NodeState *state = selector_state(selector, id);
    if (!state->feeds_phi || !adds_constant(selector, id))
        return false;
    const NodeState *old = selector_state(selector, selector_operand(selector, id, 0));
    return selector->cache->is_narrow ||
           (!old->is_blockless && old->last_user <= id &&
            !(selector->cache->has_companions && selector_state(selector, state->first_user)->block == state->block));
}

// A sum with a few nearby accesses at offsets from it is not wanted for its value, if they can each make all of it.
static void note_offsets(const Selector *selector, NodeId id) {
    enum { MOST_USERS = 4, FARTHEST = 48 };
    NodeState *state = selector_state(selector, id);
    if (state->has_offsets && !state->computed)
        state->computed = state->use_count > MOST_USERS || state->last_user > id + FARTHEST ||
                          selector->cache->is_narrow || selector->machine->minimises_size ||
                          !cg_indexing_find(selector->context)->from_register_offset;
    if (state->computed && adds_constant(selector, id))
        selector_state(selector, selector_operand(selector, id, 0))->computed = true;
}

// A load that is folded reads its address only when its user comes.
static void prolong_address(const Selector *selector, NodeId load) {
    NodeState *address = selector_state(selector, selector_operand(selector, load, 0));
    NodeId user = selector_state(selector, load)->last_user;
    if (address->use_count > 1 && !address->is_blockless && address->last_user < user)
        address->last_user = user;
}

// The node's users have been classified.
static void classify(Selector *selector, NodeId id) {
    NodeState *state = selector_state(selector, id);
    const NodeState *user = selector_state(selector, state->last_user);
    bool single = state->use_count == 1 && selector_node(selector, state->last_user)->op != OP_PHI;
    bool user_is_repeated = user->use_count && user->cut && user->foldable;
    bool in_tree = single && !state->hoisted && !user_is_repeated;
    note_offsets(selector, id);
    state->is_stepped = is_stepped(selector, id);
    bool repeatable =
        !is_legal(state) || (adds_constant(selector, id) && !state->is_stepped) || extends_to_pair(selector, id);

    // A user of a type that no register holds, such as a narrow load, is computed inside each of its own users. Folding
    // the node into it would move the node there too, perhaps past a store.
    bool user_stays = is_legal(user) || user->movable || selector_node(selector, state->last_user)->type == TYPE_NONE;
    state->movable = single && user->epoch == state->epoch && user_stays && !state->is_carry;
    state->foldable = in_tree || repeatable;
    state->hoisted &= !repeatable;
    state->cut = !in_tree;
    if (!single)
        state->last_user = reader_for(selector, state->last_user);
    else if (state->movable && selector_node(selector, id)->op == OP_LOAD && !selector->cache->is_narrow)
        prolong_address(selector, id);
    if (selector->cache->is_narrow)
        state->last_reader = reader_for(selector, state->last_reader);
}

// The carry out of a sum is nearly always found in the flags, so it is no second user of the sum's operands: the sum
// may fold a load. In case the carry must be computed after all, it does not move, and so it has that load made in its
// place.
static void join_carries(Selector *selector) {
    for (NodeId id = 1; id < selector->states.count; id++) {
        NodeId sum = selector_state(selector, id)->live ? cg_order_sum_of_carry(selector->function, id) : 0;
        selector_state(selector, id)->is_carry = sum != 0;
        if (!sum || !selector_state(selector, sum)->live)
            continue;
        selector_state(selector, sum)->gives_carry = true;
        for (uint32_t i = 0; i < selector_node(selector, id)->operand_count; i++) {
            NodeId operand = selector_operand(selector, id, i);
            NodeState *state = selector_state(selector, operand);
            if (state->last_user == id && !is_pinned_load(selector_node(selector, operand))) {
                state->use_count--;
                state->last_user = sum;
            }
            if (state->last_reader == id) {
                state->last_reader = sum;
            }
        }
    }
}

void cg_uses_analyse(Selector *selector) {
    Worklist work = {0};
    ARRAY_RESERVE(selector->arena, work, selector->function->nodes.count);
    place_nodes(selector, &work);
    // A node with operands enters the list once, when it is first found live.
    while (work.count)
        visit_operands(selector, &work, work.items[--work.count]);
    if (selector->cache->is_narrow)
        join_carries(selector);

    const Function *function = selector->function;
    for (uint32_t i = function->order.count; i-- > 0;) {
        const Block *block = &function->blocks.items[function->order.items[i]];
        for (NodeId id = block->end_node; id-- > block->first_node;) {
            if (!selector_state(selector, id)->live || selector_state(selector, id)->is_blockless)
                continue;
            classify(selector, id);
            if (selector_node(selector, id)->op == OP_PHI)
                ARRAY_PUSH(selector->arena, selector->phis, id);
        }
    }
    if (selector->cache->accumulator)
        cg_accumulator_find_waits(selector);
}
