// Moves each cheap operation on one value down to its first user. That never keeps more values alive, and it often lets
// the operation overwrite its operand: `next = i + 1` waits until `a[i]` is done with `i`. What a branch tests comes
// last of all, so that the branch finds its flags set.
#include "lower/order.h"

typedef struct {
    uint32_t waiting; // users that have no place yet
    BlockId home;     // where it was
    // The latest place that is before all its placed users: ahead of `anchor` and of all that has been moved there.
    BlockId block;
    NodeId anchor;
    NodeId front;            // the first of the nodes that have been moved to just before this one, or 0
    NodeId step, last_other; // of its users: one that adds a constant for a phi, and the last of the rest
    bool is_placed, feeds_phi;
} SinkState;

typedef struct {
    NodeOrder order;
    const Function *function;
    SinkState *states;
    bool has_stepping_accesses;
} Sinker;

static const Block *block_at(const Sinker *sinker, BlockId id) {
    return &sinker->function->blocks.items[id];
}

static bool is_leaf(const Function *function, NodeId id) {
    return operator_has(function_node(function, id)->op, OPERATOR_BLOCKLESS);
}

// The one operand of a cheap operation that is no constant, or 0 if the node stays.
static NodeId sole_operand(const Function *function, NodeId id) {
    const Node *node = function_node(function, id);
    bool is_cheap = (operator_has(node->op, OPERATOR_PLAIN) && !operator_has(node->op, OPERATOR_MULTIPLIES)) ||
                    operator_resizes(node->op) || operator_compares_integers(node->op);
    if (!is_cheap || type_is_vector(node->type))
        return 0;
    NodeId first = function_operand(function, node, 0),
           last = function_operand(function, node, node->operand_count - 1);
    // A comparison takes no instruction until its user asks for it.
    if (node->operand_count == 1 || is_leaf(function, last) || operator_compares_integers(node->op))
        return first;
    return is_leaf(function, first) ? last : 0;
}

static void note_user_at(Sinker *sinker, NodeId id, BlockId block, NodeId anchor) {
    SinkState *state = &sinker->states[id];
    while (state->anchor && !flow_dominates(block_at(sinker, block), block_at(sinker, state->block))) {
        block = block_at(sinker, block)->dominator;
        anchor = block_at(sinker, block)->end_node - 1;
    }
    if (!state->anchor || block != state->block || anchor < state->anchor) {
        state->block = block;
        state->anchor = anchor;
    }
}

// An access may step its own pointer, so a step goes just after the access that is the last to need the old value.
static void follow_access(const Sinker *sinker, NodeId id, SinkState *state) {
    const Function *function = sinker->function;
    NodeId pointer = sole_operand(function, id), last = sinker->states[pointer].last_other;
    const Node *access = function_node(function, last);
    if (sinker->states[pointer].step != id || (access->op != OP_LOAD && access->op != OP_STORE) ||
        function_operand(function, access, access->op == OP_STORE) != pointer)
        return;
    BlockId block = sinker->states[last].home;
    if (block_at(sinker, block)->loop_header != block_at(sinker, state->block)->loop_header)
        return;
    NodeId anchor = last + 1;
    while (sole_operand(function, anchor))
        anchor++;
    if (block == state->block ? anchor <= state->anchor
                              : flow_dominates(block_at(sinker, block), block_at(sinker, state->block))) {
        state->block = block;
        state->anchor = anchor;
    }
}

// Where the node stays, what it needs is put ahead of it.
static void choose_place(Sinker *sinker, NodeId id) {
    SinkState *state = &sinker->states[id];
    if (state->anchor && sole_operand(sinker->function, id)) {
        if (block_at(sinker, state->block)->loop_header != block_at(sinker, state->home)->loop_header) {
            state->block = state->home;
            state->anchor = block_at(sinker, state->home)->end_node - 1;
        }
        if (sinker->has_stepping_accesses)
            follow_access(sinker, id, state);
        SinkState *anchor = &sinker->states[state->anchor];
        cg_order_move(&sinker->order, id, state->home, anchor->front ? anchor->front : state->anchor, state->block);
        anchor->front = id;
    } else {
        state->block = state->home;
        state->anchor = id;
    }
}

// Places the node, and then the operands that waited only for it, as far as one of them goes on to do the same.
static void place(Sinker *sinker, NodeId id, uint32_t depth) {
    enum { DEEPEST = 8 };
    const Function *function = sinker->function;
    const Node *node = function_node(function, id);
    sinker->states[id].is_placed = true;
    choose_place(sinker, id);
    for (uint32_t i = 0; node->op != OP_PHI && i < node->operand_count; i++) {
        NodeId operand = function_operand(function, node, i);
        if (is_leaf(function, operand))
            continue;
        note_user_at(sinker, operand, sinker->states[id].block, sinker->states[id].anchor);
        if (!--sinker->states[operand].waiting && depth < DEEPEST && sole_operand(function, operand))
            place(sinker, operand, depth + 1);
    }
}

static void note_phi(Sinker *sinker, const Node *phi) {
    const Function *function = sinker->function;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        BlockId from = function->block_lists.items[phi->detail + i];
        NodeId operand = function_operand(function, phi, i);
        if (block_at(sinker, from)->position == NO_BLOCK || is_leaf(function, operand))
            continue;
        note_user_at(sinker, operand, from, block_at(sinker, from)->end_node - 1);
        sinker->states[operand].feeds_phi = true;
    }
}

static void count_uses(Sinker *sinker, BlockId block) {
    const Function *function = sinker->function;
    for (NodeId id = block_at(sinker, block)->first_node; id < block_at(sinker, block)->end_node; id++) {
        const Node *node = function_node(function, id);
        sinker->states[id].home = block;
        bool is_step = node->op == OP_ADD && sinker->states[id].feeds_phi &&
                       function_node(function, function_operand(function, node, 1))->op == OP_CONSTANT;
        for (uint32_t i = 0; node->op != OP_PHI && node->op != OP_NONE && i < node->operand_count; i++) {
            SinkState *operand = &sinker->states[function_operand(function, node, i)];
            operand->waiting++;
            *(is_step ? &operand->step : &operand->last_other) = id;
        }
    }
}

static bool has_stepping_accesses(const Machine *machine) {
    for (const RuleGroup *group = machine->rule_groups; group < machine->rule_groups + machine->rule_group_count;
         group++)
        for (uint32_t i = 0; group->op == OP_LOAD && i < group->rule_count; i++)
            if (machine->rules[group->first_rule + i].companion)
                return true;
    return false;
}

void cg_order_sink(Context *context, Function *input) {
    // What went below setjmp would be made again on its second return, from an operand that may have changed since.
    if (input->calls_returns_twice)
        return;
    Sinker sinker = {cg_order_begin(context, input), input,
                     ARENA_NEW(&context->function_arena, SinkState, input->nodes.count),
                     has_stepping_accesses(context->machine)};
    for (uint32_t i = 0; i < input->order.count; i++) {
        const Block *block = block_at(&sinker, input->order.items[i]);
        for (NodeId id = block->first_node; id < block->end_node; id++)
            if (function_node(input, id)->op == OP_PHI)
                note_phi(&sinker, function_node(input, id));
    }
    for (uint32_t i = 0; i < input->order.count; i++)
        count_uses(&sinker, input->order.items[i]);
    for (uint32_t i = input->order.count; i-- > 0;) {
        const Block *block = block_at(&sinker, input->order.items[i]);
        for (NodeId id = block->end_node; id-- > block->first_node;)
            if (!sinker.states[id].is_placed && function_node(input, id)->op != OP_NONE)
                place(&sinker, id, 0);
    }
    cg_order_finish(&sinker.order);
}
