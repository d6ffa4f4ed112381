// Finds, for each node and each nonterminal of its type, the cheapest rule that puts the node there. Operands come
// before their users, so one pass does it.
#include "select/selector.h"

// By whether it is pending.
static const Choice NO_CHOICES[] = {{UNREACHABLE_COST, NO_RULE, NO_RULE, NO_RULE, .is_pending = false},
                                    {UNREACHABLE_COST, NO_RULE, NO_RULE, NO_RULE, .is_pending = true}};

// A companion saves the plain instruction that would compute it. An instruction with a second result is used for its
// first alone only if nothing else is as good. If the second needs an operand of its own, it cannot be used so at all.
static uint32_t cost_with_companion(Selector *selector, Tile *tile, uint32_t cost) {
    if (cg_match_companion(selector, tile))
        return cost > PLAIN_COST ? cost - PLAIN_COST : 0;
    for (uint32_t i = 0; i < tile->rule->variable_count; i++)
        if (!tile->nodes[i] && tile->rule->variables[i].kind != VARIABLE_ANY)
            return UNREACHABLE_COST;
    return cost + 1;
}

// As `add sp, #8` would, if it were taken for the address of a local.
static bool moves_stack_unasked(const Selector *selector, NodeId id, const Matcher *matcher) {
    return matcher->may_move_stack && selector_node(selector, id)->op != OP_REGISTER &&
           selector_node(selector, selector_state(selector, id)->last_user)->op != OP_WRITE_REGISTER;
}

static void try_rules(Selector *selector, NodeId id, const Matcher *const *matchers, uint32_t count) {
    const NodeState *state = selector_state(selector, id);
    for (uint32_t i = 0; i < count; i++) {
        const Matcher *matcher = matchers[i];
        Choice *best = &state->labels->choices[matcher->slot];
        if (matcher->cost >= best->cost && !matcher->companion && !(best->holds_load && selector->cache->is_narrow))
            continue;
        if ((selector_withholds(selector, matcher->result) && state->type) ||
            moves_stack_unasked(selector, id, matcher))
            continue;
        // Until there is a plain rule, a dearer one is of use too.
        uint32_t bound = best->plain == NO_RULE || matcher->companion ? UNREACHABLE_COST + matcher->cost : best->cost;
        Tile tile;
        Fit fit = cg_match_tile(selector, matcher, id, bound, &tile);
        if (fit.cost == NO_FIT)
            continue;
        // The sum would have to be made again for its carry.
        if (state->gives_carry && !cg_flags_rule_carries(selector->machine, matcher->rule))
            fit.cost += 4 * PLAIN_COST;
        if (matcher->companion)
            fit.cost = cost_with_companion(selector, &tile, fit.cost);
        if (!fit.holds_load && (fit.cost < best->cost || best->plain == NO_RULE))
            best->plain = matcher->index;
        if (fit.cost < best->cost) {
            best->cost = fit.cost;
            best->rule = matcher->index;
            best->holds_load = fit.holds_load;
        }
    }
}

static void try_own_rules(Selector *selector, NodeId id, const RuleList *list) {
    if (list->first_chain)
        try_rules(selector, id, list->matchers, list->first_chain);
}

static void try_chain_rules(Selector *selector, NodeId id, const RuleList *list) {
    if (list->count > list->first_chain)
        try_rules(selector, id, list->matchers + list->first_chain, (uint32_t)(list->count - list->first_chain));
}

// The copies are not written here: the allocator finds that the classes disagree, and picks the place.
static void try_copies(Selector *selector, NodeId id, uint32_t banks) {
    const TypeInfo *type = selector_state(selector, id)->type;
    Choice *choices = selector_choices(selector, id);
    struct {
        uint32_t cost, rule, slot;
    } made[MAXIMUM_SLOTS];
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < banks; slot++) {
        made[count].cost = choices[slot].cost;
        made[count].rule = choices[slot].rule;
        made[count].slot = slot;
        count += choices[slot].cost != UNREACHABLE_COST;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint16_t *copies = &type->copy_costs[(size_t)made[i].slot * type->nonterminal_count];
        for (uint32_t to = 0; to < banks; to++)
            if (made[i].cost + copies[to] < choices[to].cost && copies[to] != COST_IMPOSSIBLE)
                choice_copy(&choices[to], made[i].cost + copies[to], (uint16_t)made[i].rule);
    }
}

static uint32_t least_cost(const Choice *choices, uint32_t count) {
    uint32_t least = UNREACHABLE_COST;
    for (uint32_t i = 0; i < count; i++)
        least = choices[i].cost < least ? choices[i].cost : least;
    return least;
}

// A user of a node that is computed anyway pays only for wanting it in a dearer bank.
static uint32_t discount(Choice *choices, uint32_t banks) {
    uint32_t least = least_cost(choices, banks);
    for (uint32_t i = 0; i < banks; i++)
        if (choices[i].cost < UNREACHABLE_COST)
            choices[i].cost -= least;
    return least;
}

// An operand that was computed outside a loop stays there, rather than keep its ingredients alive through the loop. A
// shared one that is only ever an address is folded into each user, so that it need not be computed at all.
static void settle_mode(const NodeState *state, Choice *choice) {
    uint16_t direct = choice->rule;
    uint32_t paid = state->labels->paid;
    if (state->hoisted || state->is_stepped)
        *choice = NO_CHOICES[false];
    else if (choice->cost < paid && !state->computed && !choice->holds_load && paid < UNREACHABLE_COST)
        choice->cost = 0;
    choice->direct = direct;
}

void cg_label_mode(Selector *selector, NodeId id, uint32_t slot) {
    const NodeState *state = selector_state(selector, id);
    const RuleList *rules = &state->labels->candidates->by_slot[slot];
    state->labels->choices[slot].is_pending = false;
    try_own_rules(selector, id, rules);
    settle_mode(state, &state->labels->choices[slot]);
    try_chain_rules(selector, id, rules);
}

// A phi is wherever its users were last found to want it, and a value that arrives in a register is in that one's
// banks.
static void label_without_rule(Selector *selector, NodeId id, uint32_t banks) {
    const Node *node = selector_node(selector, id);
    const NodeState *state = selector_state(selector, id);
    bool in_register = node->op == OP_REGISTER || node->op == OP_ARGUMENT || node->op == OP_RESULT;
    for (uint32_t slot = 0; slot < banks; slot++) {
        ClassId class = selector_slot(selector, state->type, slot)->register_class;
        bool holds = in_register && cg_selector_class_has(selector, class, (PhysicalRegister)node->detail);
        bool there = in_register ? holds : !state->wanted || state->wanted >> slot & 1;
        if (holds || selector->machine->registers->classes[class].order_count)
            selector_choices(selector, id)[slot].cost = there ? 0 : PLAIN_COST;
    }
}

// A sum and its carry both count their operands, so in rows of long sums a cost would grow until it meant "never".
static void cap_costs(Selector *selector, NodeId id) {
    enum { MOST = UNREACHABLE_COST / 256 };
    Labels *labels = selector_state(selector, id)->labels;
    uint32_t slots = labels->candidates->slot_count;
    for (uint32_t slot = 0; slot < slots; slot++) {
        if (labels->choices[slot].is_pending)
            cg_label_mode(selector, id, slot);
        if (labels->choices[slot].cost <= MOST)
            return;
    }
    discount(labels->choices, slots);
}

// A base is made once for all its users. A sum that is only an address need not be made at all, if each user folds it.
static void adjust_shared_address(Selector *selector, NodeId id) {
    const Node *node = selector_node(selector, id);
    const NodeState *state = selector_state(selector, id);
    uint32_t banks = state->labels->candidates->bank_count;
    if (node->op == OP_SYMBOL && node->flags & NODE_BASE)
        discount(state->labels->choices, banks);
    bool counts_bytes = selector->machine->minimises_size;
    if (node->op != OP_ADD || !(counts_bytes || (state->cut && state->foldable)) || state->computed ||
        selector->cache->is_narrow)
        return;
    // Where an offset takes bytes of its own, a user would otherwise take the sum to be free.
    uint32_t paid = counts_bytes && state->labels->paid < UNREACHABLE_COST / 2 ? state->labels->paid : 0;
    uint32_t share = 1 + (paid + state->use_count - 1) / state->use_count;
    for (uint32_t slot = 0; slot < banks; slot++)
        state->labels->choices[slot].cost += state->labels->choices[slot].cost < UNREACHABLE_COST ? share : 0;
}

static void label_in(Selector *selector, NodeId id, const Candidates *candidates, CgArena *arena) {
    const Node *node = selector_node(selector, id);
    NodeState *state = selector_state(selector, id);
    Labels *labels = cg_arena_reserve(arena, 1, sizeof(Labels) + candidates->slot_count * sizeof(Choice));
    state->labels = labels;
    labels->candidates = candidates;
    for (uint32_t slot = 0; slot < candidates->slot_count; slot++) {
        labels->choices[slot] = NO_CHOICES[candidates->pending >> slot & 1];
    }
    if (node->op == OP_BY_RULE) {
        int64_t rule = selector_node(selector, selector_operand(selector, id, node->operand_count - 1U))->value;
        try_rules(selector, id, (const Matcher *[]){cg_candidates_matcher(selector, (uint16_t)rule)}, 1);
    } else if (candidates->needs_no_rule) {
        label_without_rule(selector, id, candidates->bank_count);
    }
    try_rules(selector, id, candidates->at_once.matchers, candidates->at_once.count);
    if (!state->type)
        return;
    // A value can be narrowed to where two classes overlap for nothing, but a given register cannot.
    if (candidates->bank_count > 1 && node->op != OP_REGISTER)
        try_copies(selector, id, candidates->bank_count);
    if (selector_accumulates(selector, id))
        cg_accumulator_label(selector, id);
    labels->paid = state->cut ? discount(labels->choices, candidates->bank_count) : 0;
    adjust_shared_address(selector, id);
    for (uint32_t slot = candidates->bank_count; candidates->modes_at_once >> slot; slot++)
        if (candidates->modes_at_once >> slot & 1)
            settle_mode(state, &labels->choices[slot]);
    try_chain_rules(selector, id, &candidates->into_modes);
    cap_costs(selector, id);
}

// An entry is never replaced, so a program with very many constants takes no more memory for them.
static LabelledConstant *constant_entry(const Selector *selector, const Node *node) {
    enum { FARTHEST = 4 };
    uint64_t hash = ((uint64_t)node->value * 8191 + node->type) * 0x9e3779b97f4a7c15U >> 40;
    for (uint32_t i = 0; i < FARTHEST; i++) {
        LabelledConstant *entry = &selector->cache->constants[(hash + i) % LABELLED_CONSTANTS];
        if (!entry->labels || (entry->value == node->value && entry->type == node->type))
            return entry;
    }
    return NULL;
}

void cg_label_node(Selector *selector, NodeId id) {
    const Node *node = selector_node(selector, id);
    LabelledConstant *entry = node->op == OP_CONSTANT && !selector->is_withheld ? constant_entry(selector, node) : NULL;
    if (entry && entry->labels) {
        selector_state(selector, id)->labels = entry->labels;
        return;
    }
    const Candidates *candidates = cg_candidates_for(selector, id);
    bool is_kept = entry && !candidates->has_companions;
    label_in(selector, id, candidates, is_kept ? &selector->context->worker_arena : selector->arena);
    if (is_kept)
        *entry = (LabelledConstant){node->value, node->type, selector_state(selector, id)->labels};
}

void cg_label_function(Selector *selector) {
    const Function *function = selector->function;
    for (uint32_t i = 0; i < function->order.count; i++) {
        const Block *block = &function->blocks.items[function->order.items[i]];
        for (NodeId id = block->first_node; id < block->end_node; id++) {
            const NodeState *state = selector_state(selector, id);
            if (state->live && !state->is_blockless && (state->type || selector_node(selector, id)->type == TYPE_NONE))
                cg_label_node(selector, id);
        }
    }
}
