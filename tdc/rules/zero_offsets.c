// `ld $d, $offset($base)` also loads from a plain register, with an offset of 0. No program adds that 0, so each rule
// whose address is a register plus an immediate gets a twin for the register alone, unless the description has one.
#include "tdc/rules/formula.h"
#include "tdc/rules/rule_draft.h"

typedef struct {
    RuleDraft *draft;
    const Term *sum; // (add BASE, OFFSET), of two variables
} Removal;

static bool is_bound_as(const SelectionRule *rule, const Term *term, BindingKind kind) {
    return term_is(term, OP_VARIABLE) && rule->variables[term->value].kind == kind;
}

static bool may_add_zero(const SelectionRule *rule, const Term *address) {
    return term_is(address, OP_ADD) && is_bound_as(rule, address->children[0], BINDING_NONTERMINAL) &&
           rule->variables[address->children[0]->value].nonterminal->bank &&
           is_bound_as(rule, address->children[1], BINDING_CONSTANT) &&
           formula_accepts(rule->variables[address->children[1]->value].accepts, 0);
}

static const Term *find_address(const Term *term) {
    if (term_is(term, OP_LOAD) || term_is(term, OP_STORE))
        return term->children[term->child_count - 1];
    const Term *found = NULL;
    for (uint32_t i = 0; i < term->child_count && !found; i++)
        found = find_address(term->children[i]);
    return found;
}

// The variables after the offset move down to take its place.
static const Term *without_offset(const Removal *removal, const Term *term) {
    Terms *terms = removal->draft->terms;
    const Term *offset = removal->sum->children[1];
    if (term == removal->sum)
        return without_offset(removal, term->children[0]);
    if (term == offset)
        return term_leaf(terms, OP_CONSTANT, term->type, 0);
    const Term **children = ARENA_ARRAY(&terms->arena, const Term *, term->child_count);
    for (uint32_t i = 0; i < term->child_count; i++)
        children[i] = without_offset(removal, term->children[i]);
    Term model = *term;
    model.children = children;
    model.value -= term_is(term, OP_VARIABLE) && term->value > offset->value;
    return term_intern(terms, model);
}

static bool is_described(const Selection *selection, const RuleDraft *draft) {
    for (uint32_t i = 0; i < selection->rules.count; i++) {
        const SelectionRule *other = &selection->rules.items[i];
        if (other->pattern != draft->rule.pattern || other->result != draft->rule.result || other->guard ||
            other->features.count > draft->rule.features.count || other->cost > draft->rule.cost)
            continue;
        uint32_t same = 0;
        while (same < draft->rule.variable_count &&
               other->variables[same].nonterminal == draft->variables[same].nonterminal &&
               other->variables[same].accepts == draft->variables[same].accepts)
            same++;
        if (same == draft->rule.variable_count)
            return true;
    }
    return false;
}

static void add_twin(Selection *selection, SelectionRule rule, const Term *sum) {
    RuleDraft draft = rule_draft_new(selection, rule.record);
    Removal removal = {&draft, sum};
    draft.rule = rule;
    draft.rule.pattern = without_offset(&removal, rule.pattern);
    draft.rule.output = without_offset(&removal, rule.output);
    draft.rule.variable_count = 0;
    for (uint32_t i = 0; i < rule.variable_count; i++)
        if (i != sum->children[1]->value)
            rule_draft_add_variable(&draft, rule.variables[i]);
    if (!is_described(selection, &draft))
        rule_draft_commit(&draft);
}

void zero_offsets_add(Selection *selection) {
    for (uint32_t i = 0, count = selection->rules.count; i < count; i++) {
        SelectionRule rule = selection->rules.items[i];
        bool makes_mode = rule.result && rule.result->mode && term_is(rule.pattern, OP_ADD);
        const Term *address = makes_mode ? rule.pattern : find_address(rule.pattern);
        if (address && !rule.is_pattern && !rule.companion && may_add_zero(&rule, address))
            add_twin(selection, rule, address);
    }
}
