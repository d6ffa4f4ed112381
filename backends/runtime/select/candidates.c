// An operator may have hundreds of rules, of which a few suit a node's operands. Those few are listed once for each
// shape of node that the program turns out to have, so the lists are the used part of a matching automaton.
#include "select/selector.h"

// What is told apart.
typedef struct {
    uint32_t ops;                             // of the node, and of its first two operands, a byte each from the lowest
    ValueType type, operand_type, inner_type; // of the node, of its first operand, and of that one's
} NodeShape;

typedef struct ShapeEntry {
    NodeShape shape;
    struct ShapeEntry *next;
    Candidates candidates;
} ShapeEntry;

typedef ARRAY(const Matcher *) Matchers;

static NodeShape shape_of(const Selector *selector, NodeId id) {
    const Node *node = selector_node(selector, id);
    NodeShape shape = {.ops = node->op, .type = node->type};
    if (!node->operand_count || node->op == OP_PHI)
        return shape;
    const Node *first = selector_node(selector, function_operand(selector->function, node, 0));
    shape.ops |= (uint32_t)first->op << 8;
    shape.operand_type = first->type;
    if (first->operand_count && first->op != OP_PHI)
        shape.inner_type = selector_node(selector, function_operand(selector->function, first, 0))->type;
    if (node->operand_count > 1)
        shape.ops |= (uint32_t)selector_node(selector, function_operand(selector->function, node, 1))->op << 16;
    return shape;
}

static bool is_label(const Rule *rule, const Expression *pattern) {
    return pattern->op == OP_VARIABLE && rule->variables[pattern->value].kind == VARIABLE_LABEL;
}

static bool admits_operator(const Rule *rule, const Expression *pattern, Operator op) {
    if (pattern->op != OP_VARIABLE)
        return pattern->op == op;
    VariableKind kind = rule->variables[pattern->value].kind;
    return kind == VARIABLE_CONSTANT ? op == OP_CONSTANT : kind != VARIABLE_SYMBOL || op == OP_SYMBOL;
}

static bool admits(const Machine *machine, const Rule *rule, const NodeShape *shape) {
    const Expression *pattern = expression_at(machine, rule->pattern);
    if (!admits_operator(rule, pattern, (uint8_t)shape->ops))
        return false;
    for (uint32_t i = 0; i < pattern->child_count && i < 2; i++)
        if (!admits_operator(rule, expression_child(machine, pattern, i), (uint8_t)(shape->ops >> 8 * (i + 1))))
            return false;
    const Expression *first = pattern->child_count ? expression_child(machine, pattern, 0) : NULL;
    if (!first || is_label(rule, first))
        return true;
    return first->type == shape->operand_type &&
           (!first->child_count || expression_child(machine, first, 0)->type == shape->inner_type);
}

const Matcher *cg_candidates_matcher(const Selector *selector, uint16_t rule) {
    const Matcher **matcher = &selector->cache->matchers[rule];
    if (!*matcher)
        *matcher = cg_matcher_new(selector->context, rule);
    return *matcher;
}

static Matchers admitted_rules(const Selector *selector, const NodeShape *shape, Operator op) {
    const Machine *machine = selector->machine;
    Matchers admitted = {0};
    for (uint32_t i = selector->cache->first_group[op]; i < selector->cache->end_group[op]; i++) {
        const RuleGroup *group = &machine->rule_groups[i];
        for (uint32_t k = 0; group->type == shape->type && k < group->rule_count; k++) {
            uint16_t rule = (uint16_t)(group->first_rule + k);
            if (context_has_features(selector->context, machine->rules[rule].features) &&
                admits(machine, &machine->rules[rule], shape))
                ARRAY_PUSH(selector->arena, admitted, cg_candidates_matcher(selector, rule));
        }
    }
    return admitted;
}

// ---- Which chain rules can apply, and which modes can wait ----

static bool reads_own_mode(const Matcher *matcher) {
    return matcher->pattern.kind == PATTERN_NONTERMINAL && !matcher->pattern.is_bank;
}

static uint32_t slots_given(Matchers rules, uint32_t first) {
    uint32_t slots = 0;
    for (uint32_t i = first; i < rules.count; i++)
        slots |= 1U << rules.items[i]->slot;
    return slots;
}

static uint32_t slots_with_companions(Matchers rules) {
    uint32_t slots = 0;
    for (uint32_t i = 0; i < rules.count; i++)
        slots |= rules.items[i]->companion ? 1U << rules.items[i]->slot : 0;
    return slots;
}

// In the order in which they are tried, with those into modes last. One from a mode or a flag is left out if no earlier
// rule gives that.
static Matchers possible_chains(const Selector *selector, Matchers chains, uint32_t given) {
    Matchers possible = {0};
    for (uint32_t into_modes = 0; into_modes < 2; into_modes++) {
        for (uint32_t i = 0; i < chains.count; i++) {
            const Matcher *chain = chains.items[i];
            if ((chain->gives == NONTERMINAL_MODE) != into_modes ||
                (reads_own_mode(chain) && !(given >> chain->pattern.slot & 1)))
                continue;
            given |= 1U << chain->slot;
            ARRAY_PUSH(selector->arena, possible, chain);
        }
    }
    return possible;
}

// The slots that have a rule with a mode among its variables. Unless `any`, only one that is not listed earlier counts.
static uint32_t slots_reading_modes(const Machine *machine, Matchers rules, bool any) {
    uint32_t slots = 0;
    for (uint32_t i = 0; i < rules.count; i++) {
        const Rule *rule = rules.items[i]->rule;
        for (const Variable *variable = rule->variables; variable < rule->variables + rule->variable_count; variable++)
            if (variable->kind == VARIABLE_NONTERMINAL && (any || variable->nonterminal >= rule->result) &&
                machine->nonterminals[variable->nonterminal].kind == NONTERMINAL_MODE)
                slots |= 1U << rules.items[i]->slot;
    }
    return slots;
}

// To label a pending mode may label others. Each is one that is listed earlier, or one that reads no mode in its turn,
// so the calls cannot go deep. A chain rule that sees a mode half made must be tried in its turn, with both its ends.
static uint32_t slots_needed_at_once(const Machine *machine, Matchers own, Matchers chains) {
    uint32_t slots = slots_reading_modes(machine, own, false);
    uint32_t nested = slots_reading_modes(machine, own, true) | slots_reading_modes(machine, chains, true);
    for (uint32_t i = 0; i < chains.count; i++) {
        const Matcher *chain = chains.items[i];
        if (reads_own_mode(chain) &&
            (chain->gives != NONTERMINAL_MODE || (nested | slots_given(chains, i)) >> chain->pattern.slot & 1))
            slots |= 1U << chain->slot | 1U << chain->pattern.slot;
    }
    return slots;
}

// ---- The lists ----

static void append_rules(RuleList *list, Matchers rules, uint32_t slots) {
    for (uint32_t i = 0; i < rules.count; i++)
        if (slots >> rules.items[i]->slot & 1)
            list->matchers[list->count++] = rules.items[i];
}

// Each mask has a bit for each slot whose rules are wanted.
static RuleList list_rules(const Selector *selector, Matchers own, uint32_t own_slots, Matchers chains,
                           uint32_t chain_slots) {
    RuleList list = {.matchers = ARENA_NEW(selector->arena, const Matcher *, own.count + chains.count)};
    append_rules(&list, own, own_slots);
    list.first_chain = list.count;
    append_rules(&list, chains, chain_slots);
    const Matcher **kept = ARENA_NEW(&selector->context->worker_arena, const Matcher *, list.count);
    for (uint32_t i = 0; i < list.count; i++)
        kept[i] = list.matchers[i];
    list.matchers = kept;
    return list;
}

static bool needs_no_rule(Operator op) {
    return op == OP_REGISTER || op == OP_ARGUMENT || op == OP_RESULT || op == OP_PHI || op == OP_UNDEF ||
           op == OP_READ_REGISTER || op == OP_BARRIER || op == OP_ASSEMBLY_RESULT;
}

static Candidates find_candidates(const Selector *selector, NodeShape shape) {
    Operator op = (uint8_t)shape.ops;
    const TypeInfo *type = selector_find_type(selector, shape.type);
    Candidates found = {.slot_count = type ? type->nonterminal_count : 1, .needs_no_rule = needs_no_rule(op)};
    uint32_t modes = 0;
    for (uint32_t slot = 0; type && slot < found.slot_count; slot++) {
        NonterminalKind kind = selector_slot(selector, type, slot)->kind;
        found.bank_count += kind == NONTERMINAL_BANK && slot == found.bank_count;
        modes |= (uint32_t)(kind == NONTERMINAL_MODE) << slot;
    }
    Matchers own = found.needs_no_rule ? (Matchers){0} : admitted_rules(selector, &shape, op);
    Matchers chains = admitted_rules(selector, &shape, OP_VARIABLE);
    uint32_t accompanied = slots_with_companions(own) | slots_with_companions(chains);
    found.has_companions = accompanied;
    chains = possible_chains(selector, chains, op == OP_BY_RULE ? UINT32_MAX : slots_given(own, 0));
    if (op != OP_BY_RULE)
        found.pending = modes & ~accompanied & ~slots_needed_at_once(selector->machine, own, chains);
    found.modes_at_once = modes & ~found.pending;

    found.at_once = list_rules(selector, own, ~found.pending, chains, ~modes);
    found.into_modes = list_rules(selector, own, 0, chains, found.modes_at_once);
    RuleList *by_slot = ARENA_NEW(&selector->context->worker_arena, RuleList, found.slot_count);
    for (uint32_t slot = 0; slot < found.slot_count; slot++)
        if (found.pending >> slot & 1)
            by_slot[slot] = list_rules(selector, own, 1U << slot, chains, 1U << slot);
    found.by_slot = by_slot;
    return found;
}

const Candidates *cg_candidates_for(const Selector *selector, NodeId id) {
    NodeShape shape = shape_of(selector, id);
    uint64_t hash = (uint64_t)shape.ops << 32 ^ (uint64_t)shape.inner_type << 16 ^ shape.type << 8 ^ shape.operand_type;
    ShapeEntry **head = &selector->cache->shapes[(hash * 0x9e3779b97f4a7c15U >> 48) % SHAPE_BUCKETS];
    for (const ShapeEntry *entry = *head; entry; entry = entry->next)
        if (entry->shape.ops == shape.ops && entry->shape.type == shape.type &&
            entry->shape.operand_type == shape.operand_type && entry->shape.inner_type == shape.inner_type)
            return &entry->candidates;

    ShapeEntry *entry = ARENA_NEW(&selector->context->worker_arena, ShapeEntry, 1);
    *entry = (ShapeEntry){shape, *head, find_candidates(selector, shape)};
    *head = entry;
    return &entry->candidates;
}
