// Which instructions a short form can stand for. That follows from the effects, which must be the same but for the
// operands: where the longer instruction has one, the shorter may have one too, or a register or a number.
#pragma once

#include "tdc/rules/variants.h"

// See ShortOperand in backends/runtime/machine/tables_sizes.h.
typedef struct {
    uint8_t place;
    bool is_known;
    const TargetRegister *reg;
    int64_t number;
} ShortenedOperand;

typedef struct {
    const Variant *longer, *shorter;
    ShortenedOperand operands[VARIANT_OPERAND_LIMIT]; // for each of the longer's
} Shortening;

typedef ARRAY(Shortening) Shortenings;

// In the order of the longer variants, and for each the shortest first. It reports a short form that stands for
// nothing. The caller frees the array.
Shortenings short_forms_find(const Terms *terms, const Variants *variants);
