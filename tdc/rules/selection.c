#include "tdc/rules/selection.h"

#include "tdc/rules/rule_draft.h"
#include "tdc/support/memory.h"

#include <string.h>

Operator selection_root(const SelectionRule *rule) {
    if (!term_is(rule->pattern, OP_VARIABLE))
        return rule->pattern->op;
    switch (rule->variables[rule->pattern->value].kind) {
    case BINDING_CONSTANT: return OP_CONSTANT;
    case BINDING_SYMBOL: return OP_SYMBOL;
    default: return OP_VARIABLE;
    }
}

// How specific a rule's pattern is. Of two rules that cost the same the more specific wins, since it leaves fewer
// values to be put in registers.
static int64_t demands(const SelectionRule *rule) {
    int64_t count = term_size(rule->pattern) + (rule->guard != NULL);
    for (uint32_t i = 0; i < rule->variable_count; i++)
        count += rule->variables[i].kind == BINDING_CONSTANT || rule->variables[i].kind == BINDING_SYMBOL;
    return count + term_is(rule->pattern, OP_CONSTANT) * 2L;
}

static int64_t type_rank(const SelectionRule *rule) {
    return rule->pattern->type ? (int64_t)rule->pattern->type->id : -1;
}

static int compare_rules(const void *first, const void *second) {
    const SelectionRule *left = first;
    const SelectionRule *right = second;
    int64_t order = (int64_t)selection_root(left) - selection_root(right);
    order = order ? order : type_rank(left) - type_rank(right);
    order = order ? order : demands(right) - demands(left);
    order = order ? order : (int64_t)left->order - right->order;
    return (order > 0) - (order < 0);
}

// The tables hold these numbers in a few bits each.
static void check_limits(const Selection *selection) {
    const Target *target = selection->terms.target;
    Diagnostics *diagnostics = selection->terms.diagnostics;
    Place place = target->record->place;
    if (selection->rules.count > SELECTION_RULE_LIMIT)
        diagnostics_error(diagnostics, place, NULL, "there are more than %d selection rules", SELECTION_RULE_LIMIT);
    if (selection->terms.transforms.count >= UINT8_MAX)
        diagnostics_error(diagnostics, place, NULL, "more than %d transforms are in use", UINT8_MAX - 1);
    if (target->features.count > 64)
        diagnostics_error(diagnostics, target->features.items[64]->place, NULL, "there are more than 64 features");
    for (const Variant *variant = selection->variants.items;
         variant < selection->variants.items + selection->variants.count; variant++) {
        int64_t alignment = variant->instruction->alignment;
        if (variant->cost < 0 || variant->cost > 10000 || variant->size < 0 || variant->size > UINT8_MAX ||
            alignment < 1 || alignment > 128 || alignment & (alignment - 1))
            diagnostics_error(diagnostics, variant->instruction->record->place, NULL,
                              "'%s' needs a Cost from 0 to 10000, a Size from 0 to 255, and an Alignment that is a "
                              "power of two up to 128",
                              variant->instruction->name);
    }
    for (const SelectionRule *rule = selection->rules.items; rule < selection->rules.items + selection->rules.count;
         rule++)
        if (rule->is_pattern && (rule->cost < 0 || rule->cost > 30000))
            diagnostics_error(diagnostics, rule->record->place, NULL, "the cost of a rule must be from 0 to 30000");
}

// That of the shortest copy.
static int64_t find_plain_size(const Selection *selection) {
    int64_t shortest = 0;
    for (const FoundMove *move = selection->moves.items; move < selection->moves.items + selection->moves.count; move++)
        if (move->kind == FOUND_COPY && (!shortest || move->variant->size < shortest))
            shortest = move->variant->size;
    for (uint32_t i = 0; i < selection->variants.count; i++)
        if (!selection->variants.items[i].size && !selection->variants.items[i].instruction->has_side_effects)
            return 0;
    return shortest;
}

// What the description added to the costs of the instructions stays.
int64_t selection_size_cost(const Selection *selection, const SelectionRule *rule) {
    enum { PLAIN_COST = 4, MOST = 30000 };
    int64_t cost = selection->plain_size ? rule->cost - rule->spent + rule->bytes * PLAIN_COST / selection->plain_size
                                         : rule->cost;
    return cost < 0 ? 0 : cost > MOST ? MOST : cost;
}

static void sort_and_cover(Selection *selection) {
    qsort(selection->rules.items, selection->rules.count, sizeof(SelectionRule), compare_rules);
    selection->coverage.count = 0;
    coverage_build(selection);
}

static void add_rules(Selection *selection) {
    effect_rules_add(selection);
    pattern_rules_add(selection);
    free_rules_add(selection);
}

static void settle_rules(Selection *selection) {
    sort_and_cover(selection);
    if (pair_rules_add(selection))
        sort_and_cover(selection);
}

Selection *selection_build(const TypedRules *rules, Diagnostics *diagnostics) {
    Selection *selection = memory_zeroed(1, sizeof(Selection));
    uint32_t errors = diagnostics->error_count;
    selection->typed = rules;
    selection->terms = (Terms){.target = rules->target, .diagnostics = diagnostics};
    formula_check_all(&selection->terms);
    selection->expansions = expansions_read(&selection->terms);
    selection->variants = variants_build(&selection->terms, rules);
    nonterminals_build(selection);
    if (!selection->variants.items)
        return selection;

    selection->encodings = encodings_build(&selection->terms, &selection->variants);
    add_rules(selection);
    check_limits(selection);
    if (diagnostics->error_count > errors)
        return selection;
    selection->moves = moves_find(&selection->terms, &selection->variants);
    if (!selection->rules.count)
        return selection;
    selection->plain_size = find_plain_size(selection);
    settle_rules(selection);
    return selection;
}

void selection_change_patterns(Selection *selection, const TypedRules *rules) {
    selection->typed = rules;
    selection->rules.count = 0;
    selection->pair_type = NULL;
    add_rules(selection);
    if (selection->rules.count)
        settle_rules(selection);
}

void selection_free(Selection *selection) {
    if (!selection)
        return;
    terms_free(&selection->terms);
    ARRAY_FREE(&selection->moves);
    ARRAY_FREE(&selection->rules);
    ARRAY_FREE(&selection->coverage);
    ARRAY_FREE(&selection->atomics);
    free(selection);
}
