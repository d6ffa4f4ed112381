// The costs of copies between banks assume that a value stays where it was made. That is not so for an accumulator: the
// next operation needs it too. So a value is taken to be there only for a user that comes straight after it, and for
// all others in the bank with the most registers, its store room. An instruction that works in the store room, such as
// an increment of a cell, then shows its worth.
#include "select/selector.h"

#include "machine/moves.h"

static uint32_t copy_cost(const NodeState *state, uint32_t from, uint32_t to) {
    return state->type->copy_costs[from * state->type->nonterminal_count + to];
}

// Of the cheapest instruction that does it, or of the two that it takes.
static uint16_t price_copy(const Machine *machine, const Nonterminal *from, const Nonterminal *to) {
    const RegisterTables *tables = machine->registers;
    uint16_t least = 4 * PLAIN_COST;
    for (const Move *move = tables->moves; move < tables->moves + tables->move_count; move++)
        if (move->kind == MOVE_COPY &&
            move_end_has(tables, move->from, tables->classes[from->register_class].order[0]) &&
            move_end_has(tables, move->to, tables->classes[to->register_class].order[0]) &&
            machine->instructions[move->opcode].cost < least)
            least = machine->instructions[move->opcode].cost;
    return least;
}

void cg_accumulator_price_copies(Context *context, struct SelectionCache *cache) {
    const Machine *machine = context->machine;
    const TypeInfo *type = machine->types;
    while (type->type != cache->accumulator->type)
        type++;
    uint32_t count = type->nonterminal_count;
    const Nonterminal *banks = &machine->nonterminals[type->first_nonterminal];
    uint16_t *costs = ARENA_NEW(&context->worker_arena, uint16_t, (size_t)count *count);
    for (uint32_t i = 0; i < count * count; i++) {
        const Nonterminal *from = &banks[i / count], *to = &banks[i % count];
        bool is_copy =
            type->copy_costs[i] == PLAIN_COST && machine->registers->classes[from->register_class].order_count;
        costs[i] = is_copy ? price_copy(machine, from, to) : type->copy_costs[i];
    }
    cache->accumulated = *type;
    cache->accumulated.copy_costs = costs;
}

static bool needs_accumulator(const Selector *selector, NodeId id, NodeId user) {
    const NodeState *state = selector_state(selector, id);
    const Node *node = selector_node(selector, id);
    if (!state->live || state->is_blockless || node->type == TYPE_CONDITION || node->op == OP_TRUNC)
        return false;
    // An address is mostly folded, and so is a load or a part of a rotation that is for the same user.
    if (node->type != TYPE_NONE && !selector_accumulates(selector, id))
        return node->op == OP_ADD && state->computed;
    bool may_fold = node->op == OP_LOAD || node->op == OP_ZEXT || node->op == OP_SHL || node->op == OP_SRL;
    return !(may_fold && !state->cut && state->first_user == user);
}

// A condition is computed by the instruction that reads it.
static NodeId first_reader(const Selector *selector, NodeId id) {
    NodeId user = selector_state(selector, id)->first_user;
    while (user && selector_node(selector, user)->type == TYPE_CONDITION && selector_state(selector, user)->first_user)
        user = selector_state(selector, user)->first_user;
    return user;
}

static bool waits(const Selector *selector, NodeId id) {
    enum { FARTHEST = 16 };
    NodeId user = first_reader(selector, id);
    if (selector_node(selector, id)->op == OP_PHI || !user || user < id || user > id + FARTHEST ||
        selector_state(selector, user)->block != selector_state(selector, id)->block)
        return true;
    for (NodeId between = id + 1; between < user; between++)
        if (needs_accumulator(selector, between, selector_state(selector, id)->first_user))
            return true;
    return false;
}

void cg_accumulator_find_waits(Selector *selector) {
    for (NodeId id = 1; id < selector->states.count; id++) {
        NodeState *state = selector_state(selector, id);
        if (state->live && !state->is_blockless && selector_accumulates(selector, id))
            state->waits = waits(selector, id);
    }
}

static bool leaves_block(const Selector *selector, const NodeState *state) {
    return state->feeds_phi || selector_state(selector, state->last_user)->block != state->block;
}

void cg_accumulator_label(Selector *selector, NodeId id) {
    const NodeState *state = selector_state(selector, id);
    const struct SelectionCache *cache = selector->cache;
    Choice *choices = selector_choices(selector, id);
    bool is_phi = selector_node(selector, id)->op == OP_PHI;
    if (is_phi)
        choices[cache->store_room->slot].cost = 0;
    Choice stored = choices[cache->store_room->slot];
    if (!state->waits || stored.cost >= UNREACHABLE_COST)
        return;
    // Another small bank, such as an index, can keep a value for a short while.
    for (uint32_t slot = 0; slot < state->type->nonterminal_count; slot++)
        if (selector_slot(selector, state->type, slot)->kind == NONTERMINAL_BANK &&
            (slot == cache->accumulator->slot || is_phi || leaves_block(selector, state)))
            choice_copy(&choices[slot], stored.cost + copy_cost(state, cache->store_room->slot, slot), stored.rule);
}

uint32_t cg_accumulator_wanted(const Selector *selector, NodeId id, uint32_t wanted) {
    const NodeState *state = selector_state(selector, id);
    uint32_t room = 1U << selector->cache->store_room->slot, accumulator = 1U << selector->cache->accumulator->slot;
    if (state->waits)
        return leaves_block(selector, state) || selector_node(selector, id)->op == OP_PHI
                   ? room
                   : (wanted & ~accumulator) | (wanted & accumulator ? room : 0);
    return wanted | (state->use_count > 1 ? room : 0);
}

uint32_t cg_accumulator_cost(const Selector *selector, NodeId id, uint32_t slot, NodeId user) {
    const NodeState *state = selector_state(selector, id);
    uint32_t fetch = copy_cost(state, selector->cache->store_room->slot, slot);
    uint32_t own = selector_choices(selector, id)[slot].cost;
    return !state->waits && user == state->first_user && own < fetch ? own : fetch;
}

// Any other bank is filled from the store room, which is a copy already.
uint32_t cg_accumulator_copy_cost(const Selector *selector, NodeId id, const Nonterminal *bank) {
    const NodeState *state = selector_state(selector, id);
    uint32_t room = selector->cache->store_room->slot, accumulator = selector->cache->accumulator->slot;
    return bank->slot == room
               ? copy_cost(state, room, accumulator) + copy_cost(state, accumulator, room) + TIED_COPY_COST
               : 0;
}
