// When no instruction will do for a save, a spill or a return, names those that come near and says what each lacks.
// These add notes to the latest finding.
#pragma once

#include "backends/survey/survey.h"

// For a register that cannot be stored on the stack, or else loaded from it.
void candidates_of_access(Survey *survey, FeatureSet features, const TargetRegister *reg, bool is_store);

// For whatever an error of the code generator finds lacking, if it is one of those things.
void candidates_explain(Survey *survey, FeatureSet features, const char *reason);
