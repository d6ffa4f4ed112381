// Finds rules that would select an instruction on a machine that lacks it.
#include "tdc/lint/checks.h"
#include "tdc/support/memory.h"

bool feature_is_always_true(const Record *feature) {
    const Value *condition = record_get(feature, "CondString");
    return value_as_string(condition) && (!condition->text->length || name_is(condition->text, "true"));
}

// Only where the def ends with its parents, and no list of features is there to be joined.
static void offer_requirement(const Target *target, const TypedPattern *pattern, const Record *feature) {
    const Sources *sources = records_sources(target->records);
    const StatementExtent *def = sources_statement(sources, pattern->record->place.location, NULL);
    if (def && !pattern->features.count && !feature->is_anonymous && !sources_in_library(sources, def->start) &&
        sources_text(sources, def->end - 1)[0] == ';')
        diagnostics_offer_fix(target->diagnostics, def->end - 1, 0,
                              arena_format(&target->diagnostics->arena, ", Requires<[%s]>", feature->name->text));
}

// A feature can name only itself and earlier ones, so this ends.
static bool brings(const Record *feature, const Record *wanted) {
    const Value *implied = record_get(feature, "Implies");
    bool found = feature == wanted;
    for (uint32_t i = 0; implied && implied->kind == VALUE_LIST && i < implied->count && !found; i++) {
        const Record *base = value_as_def(implied->items[i]);
        found = base && base != feature && brings(base, wanted);
    }
    return found;
}

static bool is_implied(RecordList features, const Record *wanted) {
    for (uint32_t i = 0; i < features.count; i++)
        if (brings(features.items[i], wanted))
            return true;
    return false;
}

static bool check_output(const Target *target, const TypedPattern *pattern, const Tree *tree) {
    const TargetSignature *signature = tree->kind == TREE_INSTRUCTION ? &tree->instruction->signature
                                       : tree->kind == TREE_FORM      ? &tree->form->signature
                                                                      : NULL;
    for (uint32_t i = 0; signature && i < signature->features.count; i++) {
        const Record *feature = signature->features.items[i];
        if (features_include(pattern->features, feature) || is_implied(pattern->features, feature) ||
            feature_is_always_true(feature))
            continue;
        const char *name = record_title(target->records, feature);
        if (report_warning(target, pattern->record, tree->place.location, "missing-feature",
                           "%s needs %s, but this rule applies without it; add Requires<[%s]>",
                           tree->record->name->text, name, name))
            offer_requirement(target, pattern, feature);
        return false;
    }
    for (uint32_t i = 0; i < tree->child_count; i++)
        if (!check_output(target, pattern, tree->children[i]))
            return false;
    return true;
}

void check_rule_features(const Lint *lint) {
    const TypedRules *rules = lint->rules;
    bool *is_excused = memory_zeroed(rules->pattern_count + 1, sizeof *is_excused);
    if (lint->policy->excuse_features)
        lint->policy->excuse_features(rules, is_excused);
    for (uint32_t i = 0; i < rules->pattern_count; i++)
        if (!is_excused[i])
            check_output(lint->target, &rules->patterns[i], rules->patterns[i].output);
    free(is_excused);
}
