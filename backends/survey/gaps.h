// Completeness: reports each different way in which a probe fails to compile.
#pragma once

#include "backends/survey/survey.h"

void gaps_report(Survey *survey);

// What an error of the code generator says, without its place.
const char *gaps_reason(const char *error);
