// What is legal follows from the rules that exist: an operation is covered if a rule matches it whatever its operands.
#include "tdc/rules/rule_draft.h"
#include "tdc/target/spaces.h"

#include <string.h>

typedef struct {
    Selection *selection;
    bool *takes_register; // by nonterminal: any value in a register can be put there
} CoverageFinder;

static const RuleVariable *binding_at(const SelectionRule *rule, const Term *term) {
    return term_is(term, OP_VARIABLE) ? &rule->variables[term->value] : NULL;
}

static bool is_general(const CoverageFinder *finder, const SelectionRule *rule, const Term *operand) {
    const RuleVariable *binding = binding_at(rule, operand);
    return binding && (binding->kind == BINDING_LABEL ||
                       (binding->nonterminal && finder->takes_register[binding->nonterminal->id]));
}

static bool is_extended_half(const CoverageFinder *finder, const SelectionRule *rule, const Term *term) {
    return term_is(term, OP_ZEXT) && term->children[0]->type->size * 2 == term->type->size &&
           is_general(finder, rule, term->children[0]);
}

// Lowering gives an address that no register holds as (or (shl (zext HIGH), BITS), (zext LOW)).
static bool is_split_address(const CoverageFinder *finder, const SelectionRule *rule, const Term *address) {
    if (!term_is(address, OP_OR) || !term_is(address->children[0], OP_SHL) ||
        selection_is_legal(finder->selection, address->type))
        return false;
    const Term *const *shift = address->children[0]->children;
    return term_is(shift[1], OP_CONSTANT) && shift[1]->value == address->type->size / 2 &&
           is_extended_half(finder, rule, shift[0]) && is_extended_half(finder, rule, address->children[1]);
}

static uint32_t count_variables(const Term *term) {
    uint32_t count = term_is(term, OP_VARIABLE);
    for (uint32_t i = 0; i < term->child_count; i++)
        count += count_variables(term->children[i]);
    return count;
}

// It has no guard, is not only for atomics, wants no two operands to be equal, and needs no companion.
static bool is_unconditional(const SelectionRule *rule) {
    uint32_t bound = 0;
    for (uint32_t i = 0; i < rule->variable_count; i++)
        bound += rule->variables[i].kind != BINDING_STEP;
    return !rule->guard && !rule->ordering && count_variables(rule->pattern) == bound;
}

static void find_general_nonterminals(CoverageFinder *finder) {
    const Selection *selection = finder->selection;
    for (uint32_t i = 0; i < selection->nonterminal_count; i++)
        finder->takes_register[i] = nonterminal_is_allocatable(&selection->nonterminals[i]);
    // Each round but the last finds another mode.
    for (bool changed = true; changed;) {
        changed = false;
        for (const SelectionRule *rule = selection->rules.items; rule < selection->rules.items + selection->rules.count;
             rule++)
            if (rule->result && rule->result->mode && !finder->takes_register[rule->result->id] &&
                is_unconditional(rule) && is_general(finder, rule, rule->pattern))
                changed = finder->takes_register[rule->result->id] = true;
    }
}

static bool same_operation(const CoveredOperation *left, const CoveredOperation *right) {
    return left->type == right->type && left->operand_type == right->operand_type &&
           left->inner_type == right->inner_type && left->op == right->op && left->inner == right->inner &&
           left->space == right->space;
}

static bool is_as_good(const CoveredOperation *left, const CoveredOperation *right) {
    return !left->features.count && left->cost <= right->cost && left->alignment <= right->alignment &&
           left->relaxed_alignment <= right->relaxed_alignment;
}

// Where addresses name words, no access starts inside one.
static void align_to_unit(const Selection *selection, CoveredOperation *operation) {
    if (operation->op != OP_LOAD && operation->op != OP_STORE && operation->inner != OP_LOAD)
        return;
    int64_t unit = (int64_t)1 << spaces_shift(selection->terms.target, operation->space);
    operation->alignment = operation->alignment > unit ? operation->alignment : unit;
    operation->relaxed_alignment = operation->relaxed_alignment > unit ? operation->relaxed_alignment : unit;
}

static void add(Selection *selection, CoveredOperation operation) {
    align_to_unit(selection, &operation);
    for (uint32_t i = 0; i < selection->coverage.count; i++) {
        CoveredOperation *known = &selection->coverage.items[i];
        if (same_operation(known, &operation) && (is_as_good(known, &operation) || is_as_good(&operation, known))) {
            *known = is_as_good(known, &operation) ? *known : operation;
            return;
        }
    }
    ARRAY_PUSH(&selection->coverage, operation);
}

// A carry into the inner operation is a flag, or a mode made of flags, which has rules of its own.
static void add_with_inner(const CoverageFinder *finder, CoveredOperation operation, const SelectionRule *rule,
                           const Term *inner) {
    for (uint32_t i = 0; i < inner->child_count; i++) {
        const RuleVariable *binding = binding_at(rule, inner->children[i]);
        if (!is_general(finder, rule, inner->children[i]) &&
            !(i == 2 && binding && binding->nonterminal && binding->type->size == 1))
            return;
    }
    if (!inner->child_count)
        return;
    operation.inner = inner->op;
    operation.space = term_is(inner, OP_LOAD) ? inner->value : operation.space;
    operation.inner_type = inner->children[0]->type;
    add(finder->selection, operation);
}

static void add_through_nonterminal(const CoverageFinder *finder, CoveredOperation outer,
                                    const SelectionNonterminal *nonterminal) {
    Selection *selection = finder->selection;
    for (const SelectionRule *rule = selection->rules.items; rule < selection->rules.items + selection->rules.count;
         rule++) {
        if (rule->result != nonterminal || !is_unconditional(rule))
            continue;
        CoveredOperation operation = outer;
        operation.cost += rule->cost;
        operation.size_cost += selection_size_cost(selection, rule);
        operation.alignment = rule->alignment > outer.alignment ? rule->alignment : outer.alignment;
        operation.relaxed_alignment =
            rule->relaxed_alignment > outer.relaxed_alignment ? rule->relaxed_alignment : outer.relaxed_alignment;
        operation.features = rule_features_join(selection, outer.features, rule->features);
        add_with_inner(finder, operation, rule, rule->pattern);
    }
}

static void cover_rule(const CoverageFinder *finder, const SelectionRule *rule) {
    const Term *pattern = rule->pattern;
    const RuleVariable *root = binding_at(rule, pattern);
    if (rule->is_on_halves || (rule->result && !nonterminal_is_allocatable(rule->result)) || !is_unconditional(rule) ||
        term_is(pattern, OP_CONSTANT) || (root && (root->nonterminal || root->accepts)))
        return;
    CoveredOperation operation = {.op = selection_root(rule),
                                  .type = pattern->type,
                                  .operand_type = pattern->child_count ? pattern->children[0]->type : NULL,
                                  .space = term_is(pattern, OP_LOAD) || term_is(pattern, OP_STORE) ? pattern->value : 0,
                                  .cost = rule->cost,
                                  .size_cost = selection_size_cost(finder->selection, rule),
                                  .alignment = rule->alignment,
                                  .relaxed_alignment = rule->relaxed_alignment,
                                  .features = rule->features,
                                  .rule = rule};
    const Term *folded = NULL;
    for (uint32_t i = 0; i < pattern->child_count; i++) {
        if (is_general(finder, rule, pattern->children[i]) ||
            (operation.space && i + 1 == pattern->child_count && is_split_address(finder, rule, pattern->children[i])))
            continue;
        if (folded || selection_is_legal(finder->selection, pattern->children[i]->type))
            return;
        folded = pattern->children[i];
    }
    if (!folded)
        add(finder->selection, operation);
    else if (!binding_at(rule, folded))
        add_with_inner(finder, operation, rule, folded);
    else if (binding_at(rule, folded)->nonterminal)
        add_through_nonterminal(finder, operation, binding_at(rule, folded)->nonterminal);
}

void coverage_build(Selection *selection) {
    CoverageFinder finder = {selection, ARENA_ARRAY(&selection->terms.arena, bool, selection->nonterminal_count)};
    find_general_nonterminals(&finder);
    for (uint32_t i = 0; i < selection->rules.count; i++)
        cover_rule(&finder, &selection->rules.items[i]);
}
