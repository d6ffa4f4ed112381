// Completeness. What lowering can produce depends on the rules in many ways, so rather than foresee it, tdc runs the
// code generator itself on the machine's tables, and reports each different way in which a probe fails.
#pragma once

#include "backends/runtime/machine/tables.h"
#include "tdc/rules/selection.h"

// With the default features. A thorough search has more probes, and also tries no feature, each alone and all.
void gaps_report(const Machine *machine, const Selection *selection, bool is_thorough, Diagnostics *diagnostics);

FeatureSet gaps_default_features(const Machine *machine);

// What an error of the code generator says, without its place.
const char *gaps_reason(const char *error);
