// An 8-bit machine keeps its addresses in pairs of registers, and has few instructions that work on a whole pair.
// Lowering does the arithmetic of such a type on its halves, so that each half can be in any register. The rules here
// go between a pair and its halves, and make on halves the few things that stay whole because an address may fold them.
#include "tdc/rules/rule_draft.h"

typedef struct {
    Selection *selection;
    Terms *terms;
    const SelectionNonterminal *whole, *half;
    const TargetIndex *indices[2]; // the low one first
} Pairs;

// ---- Which type ----

static const CoveredOperation *covered(const Selection *selection, Operator op, const TargetType *type,
                                       Operator inner) {
    for (uint32_t i = 0; i < selection->coverage.count; i++) {
        const CoveredOperation *operation = &selection->coverage.items[i];
        if (operation->op == op && operation->type == type && operation->inner == inner && !operation->features.count)
            return operation;
    }
    return NULL;
}

static bool is_covered_at_all(const Selection *selection, Operator op, const TargetType *type) {
    for (uint32_t i = 0; i < selection->coverage.count; i++)
        if (selection->coverage.items[i].op == op && selection->coverage.items[i].type == type)
            return true;
    return false;
}

// Expansions make the third logical operator from two, and all else from those and a sum.
static bool has_arithmetic(const Selection *selection, const TargetType *type) {
    int logic = is_covered_at_all(selection, OP_AND, type) + is_covered_at_all(selection, OP_OR, type) +
                is_covered_at_all(selection, OP_XOR, type);
    return logic >= 2 && is_covered_at_all(selection, OP_ADD, type);
}

static const SelectionNonterminal *widest_integer_bank(const Selection *selection) {
    const SelectionNonterminal *best = NULL;
    for (uint32_t i = 0; i < selection->nonterminal_count; i++) {
        const SelectionNonterminal *bank = &selection->nonterminals[i];
        if (!nonterminal_is_allocatable(bank) || !bank->type->is_integer || bank->type->lanes)
            continue;
        if (!best || bank->type->size > best->type->size ||
            (bank->type == best->type && bank->bank->members.count > best->bank->members.count))
            best = bank;
    }
    return best;
}

static bool find_indices(Pairs *pairs) {
    const TargetRegister *first = pairs->whole->bank->members.items[0];
    uint32_t bits = pairs->whole->type->size / 2;
    for (uint32_t i = 0; i < first->direct_part_count; i++) {
        const TargetIndex *index = first->parts[i].index;
        if (index->size == bits && index->offset % bits == 0 && index->offset <= bits)
            pairs->indices[index->offset / bits] = index;
    }
    return first->direct_part_count == 2 && pairs->indices[0] && pairs->indices[1];
}

// Whether the halves of all that can be allocated in `whole` are in `half`.
static bool holds_halves(const Pairs *pairs, const SelectionNonterminal *whole, const SelectionNonterminal *half) {
    if (!whole->bank || whole->type != pairs->whole->type || !nonterminal_is_allocatable(half) ||
        !half->type->is_integer || half->type->lanes || half->type->size * 2 != whole->type->size)
        return false;
    for (uint32_t i = 0; i < whole->bank->members.count * 2; i++) {
        const TargetRegister *reg = whole->bank->members.items[i / 2];
        const TargetRegister *part = target_sub_register(reg, pairs->indices[i % 2]);
        if (!part || (!reg->is_reserved && !target_class_has(half->bank, part)))
            return false;
    }
    return true;
}

static bool find_pairs(Pairs *pairs) {
    const Selection *selection = pairs->selection;
    pairs->whole = widest_integer_bank(selection);
    if (!pairs->whole || has_arithmetic(selection, pairs->whole->type) || !find_indices(pairs))
        return false;
    for (uint32_t i = 0; i < selection->nonterminal_count; i++) {
        const SelectionNonterminal *half = &selection->nonterminals[i];
        if (holds_halves(pairs, pairs->whole, half) &&
            (!pairs->half || half->bank->members.count > pairs->half->bank->members.count))
            pairs->half = half;
    }
    return pairs->half;
}

// ---- Terms ----

static const Term *in_bank(RuleDraft *draft, const SelectionNonterminal *bank) {
    return rule_draft_add_variable(draft, (RuleVariable){BINDING_NONTERMINAL, .type = bank->type, .nonterminal = bank});
}

// As the IR has it.
static const Term *half_of_value(const Pairs *pairs, const Term *value, uint32_t which) {
    const Term *count = term_leaf(pairs->terms, OP_CONSTANT, value->type, pairs->half->type->size);
    return term_unary(pairs->terms, OP_TRUNC, pairs->half->type,
                      which ? term_binary(pairs->terms, OP_SRL, value->type, value, count) : value);
}

static const Term *half_of_register(const Pairs *pairs, const Term *value, uint32_t which) {
    Term model = {OP_EXTRACT_SUBREG, pairs->half->type, pairs->indices[which]->id, .child_count = 1,
                  .children = &value};
    return term_intern(pairs->terms, model);
}

static const Term *joined(const Pairs *pairs, const Term *low, const Term *high) {
    const Term *whole = term_leaf(pairs->terms, OP_UNDEF, pairs->whole->type, 0);
    for (uint32_t i = 0; i < 2; i++)
        whole = term_intern(pairs->terms, (Term){OP_INSERT_SUBREG, whole->type, pairs->indices[i]->id, .child_count = 2,
                                                 .children = (const Term *[]){whole, i ? high : low}});
    return whole;
}

static const Term *in_turn(const Pairs *pairs, const Term *value) {
    return term_intern(pairs->terms,
                       (Term){OP_MATERIALISE, value->type, pairs->half->id, .child_count = 1, .children = &value});
}

// ---- Rules ----

static void commit(RuleDraft *draft, const SelectionNonterminal *result, const Term *pattern, const Term *output) {
    draft->rule.result = result;
    draft->rule.pattern = pattern;
    draft->rule.output = output;
    rule_draft_commit(draft);
}

// Taking the low half is a free rule of every register that has parts.
static void add_free_rules(const Pairs *pairs, const SelectionNonterminal *whole, const SelectionNonterminal *half) {
    RuleDraft draft = rule_draft_new(pairs->selection, whole->bank->record);
    const Term *pair = in_bank(&draft, whole);
    commit(&draft, half, half_of_value(pairs, pair, 1), half_of_register(pairs, pair, 1));
    if (!nonterminal_is_allocatable(whole))
        return;
    draft = rule_draft_new(pairs->selection, whole->bank->record);
    const Term *low = in_bank(&draft, half);
    const Term *high = in_bank(&draft, half);
    commit(&draft, whole, term_binary(pairs->terms, OP_CONCAT, whole->type, low, high), joined(pairs, low, high));
}

static RuleDraft draft_on_halves(const Pairs *pairs, int64_t cost) {
    RuleDraft draft = rule_draft_new(pairs->selection, pairs->whole->bank->record);
    draft.rule.is_on_halves = true;
    draft.rule.cost = cost + 1; // a rule of the description wins a tie
    return draft;
}

static const Term *immediate(const Pairs *pairs, RuleDraft *draft, BindingKind kind) {
    return rule_draft_add_variable(draft, (RuleVariable){kind, .type = pairs->whole->type});
}

static void add_immediate(const Pairs *pairs, BindingKind kind, int64_t cost) {
    RuleDraft draft = draft_on_halves(pairs, 2 * cost);
    const Term *value = immediate(pairs, &draft, kind);
    commit(
        &draft, pairs->whole, value,
        joined(pairs, in_turn(pairs, half_of_value(pairs, value, 0)), in_turn(pairs, half_of_value(pairs, value, 1))));
}

static void add_extension(const Pairs *pairs, int64_t cost) {
    RuleDraft draft = draft_on_halves(pairs, cost);
    const Term *low = in_bank(&draft, pairs->half);
    commit(&draft, pairs->whole, term_unary(pairs->terms, OP_ZEXT, pairs->whole->type, low),
           joined(pairs, low, in_turn(pairs, term_leaf(pairs->terms, OP_CONSTANT, low->type, 0))));
}

static void add_sum(const Pairs *pairs, BindingKind kind, const TargetType *condition, int64_t cost) {
    Terms *terms = pairs->terms;
    RuleDraft draft = draft_on_halves(pairs, cost);
    const Term *left = in_bank(&draft, pairs->whole);
    const Term *right = kind == BINDING_NONTERMINAL ? in_bank(&draft, pairs->whole) : immediate(pairs, &draft, kind);
    const Term *halves[2][3];
    for (uint32_t i = 0; i < 2; i++) {
        halves[i][0] = half_of_register(pairs, left, i);
        halves[i][1] = (kind == BINDING_NONTERMINAL ? half_of_register : half_of_value)(pairs, right, i);
    }
    halves[1][2] = term_binary(terms, OP_UADDO, condition, halves[0][0], halves[0][1]);
    const Term *low = term_binary(terms, OP_ADD, pairs->half->type, halves[0][0], halves[0][1]);
    const Term *high = term_intern(terms, (Term){OP_ADDCARRY, low->type, .child_count = 3, .children = halves[1]});
    commit(&draft, pairs->whole, term_binary(terms, OP_ADD, left->type, left, right),
           joined(pairs, in_turn(pairs, low), in_turn(pairs, high)));
}

// A stack object may lie just where the frame's register points.
static void add_sum_with_zero(const Pairs *pairs) {
    RuleDraft draft = draft_on_halves(pairs, 0);
    const Term *base = in_bank(&draft, pairs->whole);
    const Term *zero = term_leaf(pairs->terms, OP_CONSTANT, base->type, 0);
    commit(&draft, pairs->whole, term_binary(pairs->terms, OP_ADD, base->type, base, zero), base);
}

static bool has_half_of_symbol(const Pairs *pairs) {
    for (uint32_t i = 0; i < pairs->selection->rules.count; i++) {
        const SelectionRule *rule = &pairs->selection->rules.items[i];
        if (term_is(rule->pattern, OP_TRUNC) && term_is(rule->pattern->children[0], OP_VARIABLE) &&
            rule->variables->kind == BINDING_SYMBOL)
            return true;
    }
    return false;
}

static void add_rules_on_halves(const Pairs *pairs) {
    const CoveredOperation *constant = covered(pairs->selection, OP_CONSTANT, pairs->half->type, OP_NONE);
    const CoveredOperation *sum = covered(pairs->selection, OP_ADDCARRY, pairs->half->type, OP_UADDO);
    // Adding a rule moves the others.
    const TargetType *condition = sum ? sum->rule->pattern->children[2]->type : NULL;
    int64_t constant_cost = constant ? constant->cost : 4;
    bool has_symbols = has_half_of_symbol(pairs);
    add_immediate(pairs, BINDING_CONSTANT, constant_cost);
    add_extension(pairs, constant_cost);
    add_sum_with_zero(pairs);
    if (has_symbols)
        add_immediate(pairs, BINDING_SYMBOL, constant_cost);
    if (!sum)
        return;
    add_sum(pairs, BINDING_NONTERMINAL, condition, sum->cost + 2 * constant_cost);
    add_sum(pairs, BINDING_CONSTANT, condition, sum->cost + 2 * constant_cost);
    if (has_symbols)
        add_sum(pairs, BINDING_SYMBOL, condition, sum->cost + 2 * constant_cost);
}

bool pair_rules_add(Selection *selection) {
    Pairs pairs = {.selection = selection, .terms = &selection->terms};
    if (!find_pairs(&pairs))
        return false;
    selection->pair_type = pairs.whole->type;
    add_rules_on_halves(&pairs);
    const SelectionNonterminal *end = selection->nonterminals + selection->nonterminal_count;
    for (const SelectionNonterminal *whole = selection->nonterminals; whole < end; whole++)
        for (const SelectionNonterminal *half = selection->nonterminals; half < end; half++)
            if (holds_halves(&pairs, whole, half))
                add_free_rules(&pairs, whole, half);
    return true;
}
