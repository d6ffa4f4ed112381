// Runs the exercises on the machine's own tables, and explains the first that goes wrong at the line to change.
#pragma once

#include "backends/survey/survey.h"

void wrong_code_report(Survey *survey);
