// Decides whether a machine goes through memory best by letting each access advance the pointer. It weighs what the
// next item of a copy costs, a load and a store, in the two ways of writing its address:
//
//   (p + 1) + 1   free after an access that advances; any other needs an addition
//   p + 2         free for an access that takes an offset; any other needs an addition
#include "machine/evaluate.h"
#include "select/selector.h"

// Modes are made of other modes only a few deep.
enum { DEEPEST_MODE = 4 };

static uint32_t least(uint32_t first, uint32_t second) {
    return first < second ? first : second;
}

static bool takes_constant(const Machine *machine, const Rule *rule, const Expression *pattern, int64_t value) {
    if (pattern->op != OP_VARIABLE)
        return pattern->op == OP_CONSTANT && pattern->value == value;
    const Variable *variable = &rule->variables[pattern->value];
    return variable->kind == VARIABLE_CONSTANT && evaluate_accepts(machine, variable->accepts, value);
}

static bool is_usable(const Context *context, const Rule *rule) {
    return !rule->guard && context_has_features(context, rule->features);
}

// What it costs for `address`, a part of the rule's pattern, to match a pointer in an allocated register plus `offset`.
// It is COST_IMPOSSIBLE or more if it cannot.
static uint32_t address_cost(const Context *context, const Rule *rule, const Expression *address, int64_t offset,
                             uint32_t depth) {
    const Machine *machine = context->machine;
    if (address->op == OP_ADD && takes_constant(machine, rule, expression_child(machine, address, 1), offset))
        return address_cost(context, rule, expression_child(machine, address, 0), 0, depth);
    if (address->op != OP_VARIABLE || rule->variables[address->value].kind != VARIABLE_NONTERMINAL)
        return COST_IMPOSSIBLE;
    NonterminalId id = rule->variables[address->value].nonterminal;
    const Nonterminal *wanted = &machine->nonterminals[id];
    if (wanted->kind == NONTERMINAL_BANK)
        return !offset && machine->registers->classes[wanted->register_class].order_count ? 0 : COST_IMPOSSIBLE;

    uint32_t best = COST_IMPOSSIBLE;
    for (uint32_t i = 0; depth < DEEPEST_MODE && i < machine->rule_group_count; i++) {
        const RuleGroup *group = &machine->rule_groups[i];
        for (uint32_t j = 0; group->type == wanted->type && j < group->rule_count; j++) {
            const Rule *form = &machine->rules[group->first_rule + j];
            if (form->result == id && is_usable(context, form))
                best = least(best, form->cost + address_cost(context, form, expression_at(machine, form->pattern),
                                                             offset, depth + 1));
        }
    }
    return best;
}

// By how much the access advances its pointer, or 0.
static int64_t step_of(const Machine *machine, const Rule *access) {
    const Expression *next = access->companion ? expression_at(machine, access->companion) : NULL;
    const Expression *step = next && next->op == OP_ADD ? expression_child(machine, next, 1) : NULL;
    return step && step->op == OP_CONSTANT ? step->value : 0;
}

// Of a load or a store at a pointer plus `offset`. One that advances is charged for a copy, as the pointer may be
// wanted later at its old value.
static uint32_t access_cost(const Context *context, const Rule *access, int64_t offset) {
    const Machine *machine = context->machine;
    const Expression *pattern = expression_at(machine, access->pattern);
    bool is_load = pattern->op == OP_LOAD;
    if (!is_usable(context, access) || (is_load && machine->nonterminals[access->result].kind != NONTERMINAL_BANK))
        return COST_IMPOSSIBLE;
    uint32_t cost = access->cost + (step_of(machine, access) ? TIED_COPY_COST : 0U);
    return cost + address_cost(context, access, expression_child(machine, pattern, is_load ? 0 : 1), offset, 0);
}

// The step of the cheapest load that advances, or 0 if none does.
static int64_t find_step(const Context *context) {
    const Machine *machine = context->machine;
    int64_t step = 0;
    uint32_t best = COST_IMPOSSIBLE;
    for (uint32_t i = 0; i < machine->rule_group_count; i++) {
        const RuleGroup *group = &machine->rule_groups[i];
        for (uint32_t j = 0; group->op == OP_LOAD && j < group->rule_count; j++) {
            const Rule *load = &machine->rules[group->first_rule + j];
            uint32_t cost = step_of(machine, load) ? access_cost(context, load, 0) : COST_IMPOSSIBLE;
            if (cost < best) {
                best = cost;
                step = step_of(machine, load);
            }
        }
    }
    return step;
}

typedef struct {
    uint32_t chained, from_base; // with the address as (p + 1) + 1, and as p + 2
} NextItemCost;

static NextItemCost next_item_cost(const Context *context, Operator op, int64_t step) {
    const Machine *machine = context->machine;
    NextItemCost best = {COST_IMPOSSIBLE, COST_IMPOSSIBLE};
    for (uint32_t i = 0; i < machine->rule_group_count; i++) {
        const RuleGroup *group = &machine->rule_groups[i];
        for (uint32_t j = 0; group->op == op && j < group->rule_count; j++) {
            const Rule *access = &machine->rules[group->first_rule + j];
            uint32_t cost = access_cost(context, access, 0);
            best.chained = least(best.chained, step_of(machine, access) == step ? cost : cost + PLAIN_COST);
            best.from_base = least(best.from_base, least(access_cost(context, access, step), cost + PLAIN_COST));
        }
    }
    return best;
}

int64_t cg_pointer_step_find(const Context *context) {
    int64_t step = find_step(context);
    if (!step)
        return 0;
    NextItemCost load = next_item_cost(context, OP_LOAD, step);
    NextItemCost store = next_item_cost(context, OP_STORE, step);
    return load.chained + store.chained <= load.from_base + store.from_base ? step : 0;
}
