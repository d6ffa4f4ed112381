#include "tdc/search/unreached.h"

#include "tdc/lint/lint.h"
#include "tdc/search/search.h"
#include "tdc/support/memory.h"
#include "tdc/target/fields.h"
#include "tdc/target/report.h"

enum { MOST_TRIES = 20000 };

typedef struct {
    const Selection *selection;
    bool *has_rule; // by operator and by the id of its first operand's type
    bool lacks_comparisons;
} RuleReach;

// ---- What the rules reach ----

static bool *entry_for(const RuleReach *reach, Operator op, const TargetType *type) {
    return &reach->has_rule[type->id * OP_COUNT + op];
}

static void find_reach(RuleReach *reach) {
    const Selection *selection = reach->selection;
    for (uint32_t i = 0; i < selection->coverage.count; i++) {
        const CoveredOperation *covered = &selection->coverage.items[i];
        if (covered->inner_type)
            *entry_for(reach, covered->inner, covered->inner_type) |= operator_compares_integers(covered->inner);
        else if (covered->operand_type)
            *entry_for(reach, covered->op, covered->operand_type) = true;
    }
}

// Lowering swaps and inverts comparisons.
static bool is_covered(const RuleReach *reach, Operator op, const TargetType *type) {
    Operator mirror = operator_mirror(op) ? operator_mirror(op) : op;
    if (!operator_compares_integers(op))
        return *entry_for(reach, op, type);
    return *entry_for(reach, op, type) || *entry_for(reach, operator_opposite(op), type) ||
           *entry_for(reach, mirror, type) || *entry_for(reach, operator_opposite(mirror), type);
}

static bool takes_count(const Selection *selection, const Term *wanted) {
    for (const SelectionRule *rule = selection->rules.items; rule < selection->rules.items + selection->rules.count;
         rule++) {
        const Term *count = rule->pattern->op == wanted->op ? rule->pattern->children[1] : NULL;
        if (count && rule->pattern->type == wanted->type && term_is(count, OP_VARIABLE) &&
            rule->variables[count->value].kind == BINDING_CONSTANT)
            return true;
    }
    return false;
}

// Lowering makes a rotation from the opposite one, and does a narrow operation in a wider register.
static bool is_reached(const RuleReach *reach, const SearchGoal *goal) {
    const Term *term = goal->phrase.term;
    const Target *target = reach->selection->terms.target;
    Operator other = term_is(term, OP_ROTL) ? OP_ROTR : term_is(term, OP_ROTR) ? OP_ROTL : term->op;
    if (goal->domain)
        return takes_count(reach->selection, term) || takes_count(reach->selection, &(Term){other, .type = term->type});
    for (uint32_t bits = term->children[0]->type->size; bits <= 64; bits *= 2) {
        const TargetType *type = target_find_type(target, false, bits, 0);
        if (type && is_covered(reach, term->op, type))
            return true;
    }
    return false;
}

// ---- Which instructions to try ----

static bool is_plain(const Term *value) {
    for (uint32_t i = 0; i < value->child_count; i++)
        if (value->children[i]->child_count)
            return false;
    return true;
}

// One operator on plain operands is a rule already, so most instructions need no look. That keeps this check quick.
static bool is_suspect(const void *context, const Variant *variant) {
    const RuleReach *reach = context;
    if (variant->loads || variant->stores || variant->operand_count - variant->output_count > 3)
        return false;
    for (uint32_t i = 0; i < variant->effect_count; i++) {
        const Term *effect = variant->effects[i];
        const Term *value = term_is(effect, OP_SET)      ? effect->children[1]
                            : term_is(effect, OP_BRCOND) ? effect->children[0]
                                                         : NULL;
        if (value &&
            (value->type->size == 1 ? reach->lacks_comparisons : repertoire_handles(value->type) && !is_plain(value)))
            return true;
    }
    return false;
}

static bool lacks_comparisons(const RuleReach *reach) {
    const Target *target = reach->selection->terms.target;
    for (uint32_t bits = 64; bits >= 8; bits /= 2) {
        const TargetType *type = target_find_type(target, false, bits, 0);
        if (type && type != reach->selection->pair_type && selection_is_legal(reach->selection, type))
            return !is_covered(reach, OP_SETEQ, type) || !is_covered(reach, OP_SETLT, type) ||
                   !is_covered(reach, OP_SETULT, type);
    }
    return false;
}

// ---- Findings ----

// It must be one instruction, but for the branch after a comparison, which must be able to test the result.
static bool is_remedy(const Selection *selection, const Discovery *discovery) {
    const Outlet *ending = discovery->ending;
    bool is_tested = ending->kind != OUTLET_MODE && ending->kind != OUTLET_FLAG;
    for (uint32_t i = 0; i < selection->rules.count && !is_tested; i++) {
        const SelectionRule *rule = &selection->rules.items[i];
        const Term *tested = term_is(rule->pattern, OP_BRCOND) ? rule->pattern->children[0] : NULL;
        const SelectionNonterminal *place =
            tested && term_is(tested, OP_VARIABLE) ? rule->variables[tested->value].nonterminal : NULL;
        is_tested = place && place->mode == ending->mode && place->flag == ending->reg;
    }
    return is_tested && discovery->instruction && discovery->instruction_count <= 1U + (ending->kind == OUTLET_BRANCH);
}

// The rule goes at the end of the first file, where every name is known.
static void report(const Target *target, Diagnostics *diagnostics, const Discovery *discovery) {
    const Record *record = discovery->instruction->record;
    const Term *term = discovery->goal->phrase.term;
    Text rule = {0};
    for (uint32_t i = 0; i < discovery->rule.definition_count; i++)
        text_format(&rule, "%s\n", discovery->rule.definitions[i]);
    text_append(&rule, discovery->rule.text);
    if (report_warning(target, record, report_record_location(target, record), CHECK_UNREACHED,
                       "it can do %s on %s%s, but no rule reaches it for that", operator_name(term->op),
                       term->children[0]->type->name, discovery->goal->domain ? " by a constant" : "")) {
        const SourceFile *file = diagnostics->sources->files.items[0];
        bool ends_line = !file->length || file->text[file->length - 1] == '\n';
        diagnostics_offer_fix(diagnostics, file->start + file->length, 0,
                              arena_format(&diagnostics->arena, "%s%s\n", ends_line ? "" : "\n", text_contents(&rule)));
        diagnostics_note(diagnostics, place_at(NO_LOCATION), "add this rule, or run tdc --suggest:\n%s",
                         text_contents(&rule));
    }
    text_free(&rule);
}

static void search_and_report(RuleReach *reach, Repertoire *repertoire, Diagnostics *diagnostics) {
    Goals goals = {0};
    ARRAY(Wish) wishes = {0};
    Discoveries discoveries = {0};
    goals_add_operations(&goals, repertoire);
    for (uint32_t i = 0; i < goals.count; i++)
        if (!is_reached(reach, goals.items[i]))
            ARRAY_PUSH(&wishes, (Wish){goals.items[i], INT32_MAX, 0, 1, false});
    search_wishes(&discoveries, repertoire, wishes.items, wishes.count, &(SearchEffort){.limit = MOST_TRIES});
    const SearchGoal *reported = NULL;
    for (uint32_t i = 0; i < discoveries.count; i++) {
        const Discovery *discovery = &discoveries.items[i];
        const Term *term = discovery->goal->phrase.term;
        if (discovery->goal == reported || !is_remedy(reach->selection, discovery) ||
            is_reached(reach, discovery->goal))
            continue;
        report(repertoire->terms.target, diagnostics, discovery);
        reported = discovery->goal;
        *entry_for(reach, term->op, term->children[0]->type) |= !discovery->goal->domain;
    }
    ARRAY_FREE(&goals);
    ARRAY_FREE(&wishes);
    ARRAY_FREE(&discoveries);
}

void unreached_report(const Selection *selection, Diagnostics *diagnostics) {
    const Target *target = selection->terms.target;
    RuleReach reach = {selection, memory_zeroed((size_t)target->types.count * OP_COUNT, sizeof(bool)), false};
    find_reach(&reach);
    reach.lacks_comparisons = lacks_comparisons(&reach);
    Repertoire repertoire;
    repertoire_build(&repertoire, selection, is_suspect, &reach);
    if (repertoire.instructions.count)
        search_and_report(&reach, &repertoire, diagnostics);
    repertoire_free(&repertoire);
    free(reach.has_rule);
}
