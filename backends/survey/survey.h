// What lowering and frames come to depends on a description in many ways. So rather than foresee it, tdc runs the code
// generator itself on the machine's tables: gaps.c reports the probes that do not compile, and wrong_code.c those that
// do not run rightly.
#pragma once

#include "backends/survey/probes.h"

// With the default features. A thorough survey has more probes, and also tries no feature, each alone and all.
void survey_report(const Machine *machine, const Selection *selection, bool is_thorough, Diagnostics *diagnostics);

FeatureSet survey_default_features(const Machine *machine);
// To open a message: "with --features=+m,-f, ". It is empty for the default.
const char *survey_describe_features(Arena *arena, const Machine *machine, FeatureSet features);

// ---- For the parts of a survey ----

// An error of the code generator.
typedef struct {
    FeatureSet features;
    const char *opening, *reason; // the first says what was being compiled, or is empty
} Refusal;

typedef struct {
    const Machine *machine;
    const Selection *selection;
    Diagnostics *diagnostics;
    Probes probes;
    ARRAY(FeatureSet) feature_sets; // to try; the default is first
    Refusal refusal;                // of an exercise; it has no reason if they all compile
} Survey;

// How they differ from the default, as `cg --features` takes it: "+m,-f".
const char *survey_feature_changes(Survey *survey, FeatureSet features);
// As survey_describe_features.
const char *survey_feature_words(Survey *survey, FeatureSet features);
