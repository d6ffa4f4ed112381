#include "backends/survey/survey.h"

#include "backends/survey/gaps.h"
#include "backends/survey/wrong_code.h"
#include "tdc/lint/lint.h"

FeatureSet survey_default_features(const Machine *machine) {
    FeatureSet features = 0;
    for (uint32_t i = 0; i < machine->feature_count; i++)
        features |= machine->features[i].enabled_by_default ? machine->features[i].brings : 0;
    return features;
}

static const char *feature_changes(Arena *arena, const Machine *machine, FeatureSet features) {
    const char *changes = "";
    for (uint32_t i = 0; i < machine->feature_count; i++)
        if ((features ^ survey_default_features(machine)) >> i & 1)
            changes = arena_format(arena, "%s%s%c%s", changes, *changes ? "," : "", features >> i & 1 ? '+' : '-',
                                   machine->features[i].name);
    return changes;
}

const char *survey_describe_features(Arena *arena, const Machine *machine, FeatureSet features) {
    const char *changes = feature_changes(arena, machine, features);
    return *changes ? arena_format(arena, "with --features=%s, ", changes) : "";
}

const char *survey_feature_changes(Survey *survey, FeatureSet features) {
    return feature_changes(&survey->probes.arena, survey->machine, features);
}

const char *survey_feature_words(Survey *survey, FeatureSet features) {
    return survey_describe_features(&survey->probes.arena, survey->machine, features);
}

static void choose_feature_sets(Survey *survey, bool is_thorough) {
    const Machine *machine = survey->machine;
    FeatureSet usual = survey_default_features(machine), all = 0;
    ARRAY_PUSH(&survey->feature_sets, usual);
    for (uint32_t i = 0; i <= machine->feature_count && is_thorough; i++) {
        FeatureSet alone = i ? machine->features[i - 1].brings : 0;
        all |= alone;
        if (alone != usual)
            ARRAY_PUSH(&survey->feature_sets, alone);
    }
    if (all & (all - 1) && all != usual)
        ARRAY_PUSH(&survey->feature_sets, all);
}

void survey_report(const Machine *machine, const Selection *selection, bool is_thorough, Diagnostics *diagnostics) {
    Survey survey = {.machine = machine, .selection = selection, .diagnostics = diagnostics};
    probes_make(&survey.probes, selection, machine, is_thorough);
    choose_feature_sets(&survey, is_thorough);
    // A wrong rule would make exercises fail, and a wrong ABI would seem to leave gaps.
    uint32_t errors = diagnostics->error_count;
    if (diagnostics_enabled(diagnostics, CHECK_WRONG_CODE) && !errors)
        wrong_code_report(&survey);
    if (diagnostics_enabled(diagnostics, CHECK_COMPLETENESS) && errors == diagnostics->error_count)
        gaps_report(&survey);
    probes_free(&survey.probes);
    ARRAY_FREE(&survey.feature_sets);
}
