// The runtime's evaluator, apart from its headers, which cannot be included beside tdc's.
#pragma once

#include "tdc/rules/datum.h"

typedef struct {
    Operator op;
    uint32_t width; // of the result
    Datum operands[3];
} Sample;

typedef enum { WAY_FULL, WAY_QUICK, WAY_SIGN_EXTENDED, WAY_COUNT } RuntimeWay;

// False if that way into the evaluator gives no value.
bool runtime_evaluate(RuntimeWay way, const Sample *sample, Number *result);
