// The check for an operation that no rule selects although one instruction does it, as a shift does that masks its
// count. The compiler is then right but slow, and nothing else would say so.
#pragma once

#include "tdc/rules/selection.h"

void unreached_report(const Selection *selection, Diagnostics *diagnostics);
