// Prices the copies between banks that a shared value will need. Its own rule does not tell: a word that can be loaded
// into either bank costs nothing in both, but it can only be in one. That is settled by the users that have no choice,
// so the first round of selection notes what they demand, and the second lets the other users follow them.
#include "select/selector.h"

static bool needs_copy(const TypeInfo *type, uint32_t from, uint32_t to) {
    return type->copy_costs[from * type->nonterminal_count + to] != 0;
}

static const Nonterminal *bank_of(const Machine *machine, const Variable *variable) {
    const Nonterminal *bank = &machine->nonterminals[variable->nonterminal];
    return variable->kind == VARIABLE_NONTERMINAL && bank->kind == NONTERMINAL_BANK ? bank : NULL;
}

// A bit for each variable that two rules with one pattern take in different banks.
static uint16_t differing_banks(const Machine *machine, const Rule *rule, const Rule *other) {
    uint32_t differing = 0;
    for (uint32_t i = 0; i < rule->variable_count && i < other->variable_count; i++) {
        const Nonterminal *own = bank_of(machine, &rule->variables[i]),
                          *theirs = bank_of(machine, &other->variables[i]);
        differing |= (uint32_t)(own && theirs && own != theirs) << i;
    }
    return (uint16_t)differing;
}

const uint16_t *cg_demand_find_choices(Context *context, uint32_t rule_count) {
    const Machine *machine = context->machine;
    const RuleGroup *end = machine->rule_groups + machine->rule_group_count;
    uint16_t *choices = ARENA_NEW(&context->worker_arena, uint16_t, rule_count);
    for (const RuleGroup *group = machine->rule_groups; group < end; group++) {
        const Rule *rules = &machine->rules[group->first_rule];
        for (uint32_t i = 0; i < group->rule_count; i++)
            for (uint32_t j = 0; j < group->rule_count; j++)
                if (rules[i].pattern == rules[j].pattern)
                    choices[group->first_rule + i] |= differing_banks(machine, &rules[i], &rules[j]);
    }
    return choices;
}

// A rule that has a choice passes on what is demanded of its result, as does one that works in place.
void cg_demand_note(Selector *selector, const Tile *tile, uint32_t variable) {
    const NodeState *root = selector_state(selector, tile->root);
    NodeState *leaf = selector_state(selector, tile->nodes[variable]);
    uint32_t slot = tile_nonterminal(selector, tile, variable)->slot;
    bool has_choice = selector->cache->bank_choices[tile->rule - selector->machine->rules] >> variable & 1;
    uint32_t demanded = has_choice ? 0 : 1U << slot;
    if ((has_choice || tile->rule->variables[variable].overwritten) && root->type == leaf->type)
        for (uint32_t other = 0; root->demanded >> other; other++)
            demanded |= needs_copy(leaf->type, slot, other) ? 0 : root->demanded & 1U << other;
    leaf->demanded |= (uint16_t)demanded;
}

// Whether some demand puts the value in `slot` rather than in `rival`.
static bool is_demanded_against(const NodeState *state, uint32_t slot, uint32_t rival) {
    for (uint32_t other = 0; state->demanded >> other; other++)
        if (state->demanded >> other & 1 && !needs_copy(state->type, other, slot) &&
            needs_copy(state->type, other, rival))
            return true;
    return false;
}

static uint32_t copy_cost(const Selector *selector, NodeId id, uint32_t slot) {
    const NodeState *state = selector_state(selector, id);
    const Choice *choices = selector_choices(selector, id);
    uint32_t cost = choices[slot].cost;
    for (uint32_t rival = 0; state->demanded >> rival; rival++) {
        if (!(state->demanded >> rival & 1) || !needs_copy(state->type, rival, slot))
            continue;
        // Either the copy is due in any case, or the value will be made in the rival bank if it can be.
        if (is_demanded_against(state, slot, rival))
            return 0;
        if (!choices[rival].cost && !cost)
            cost = PLAIN_COST;
    }
    return cost;
}

uint32_t cg_demand_cost(const Selector *selector, NodeId id, uint32_t slot, NodeId user) {
    const Block *blocks = selector->function->blocks.items;
    // A sum that is only an address need not be made at all, if each user folds it.
    const NodeState *state = selector_state(selector, id);
    if (selector_node(selector, id)->op == OP_ADD && state->foldable && !state->computed && !selector->cache->is_narrow)
        return copy_cost(selector, id, slot) + PLAIN_COST / 2;
    // One copy may serve several users, and none of them would choose it at its full price.
    uint32_t cost = copy_cost(selector, id, slot) / (selector_state(selector, id)->use_count > 1 ? 2 : 1);
    float made = blocks[selector_state(selector, id)->block].frequency;
    float used = blocks[selector_state(selector, user)->block].frequency;
    // The allocator puts the copy outside any loop that the value is not made in.
    return cost && made < used ? 1 + (uint32_t)((float)(cost - 1) * made / used) : cost;
}
