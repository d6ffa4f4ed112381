// Finds the small trees of integer operations in a lowered function, for which one rule might do better than several.
#pragma once

#include "backends/survey/suggest/prices.h"
#include "ir/function.h"

void shapes_visit(Context *context, const Function *function, ShapeVisitor *visit, void *visitor);

// How often code is thought to run for one call, and at least once.
static inline uint32_t shapes_weight(float frequency) {
    enum { MOST = 1000 };
    return frequency<1.5F ? 1 : frequency>(float) MOST ? MOST : (uint32_t)(frequency + 0.5F);
}
