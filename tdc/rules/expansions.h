// Expansions: how lowering computes an operation that no rule selects. One serves many widths, so its terms may have
// types that stand for those of the operation. descriptions/include/tdc/Expansions.td defines the language.
//
// In these terms, `variable` is the operand with that index, `width` is the width of the first, and `call` calls the
// routine that its value indexes.
#pragma once

#include "tdc/rules/term.h"

// The relative types. They have no record and no size, and their names are those of backends/runtime/machine/tables.h.
extern const TargetType expansion_operand_type, expansion_result_type, expansion_operand_bits, expansion_c_int;

enum { EXPANSION_NEED_LIMIT = 2, EXPANSION_ARGUMENT_LIMIT = 6 };

typedef struct {
    const Record *record;
    Operator op;
    const TargetType *type, *operand_type; // null: any scalar
    uint32_t operand_count;
    const Name *variables[3];
    uint32_t constant_operands; // a bit for each
    Operator needs[EXPANSION_NEED_LIMIT];
    const Term *guard, *result; // `guard` may be null
    RecordList features;
} TypedExpansion;

// It lives in the arena of the terms.
typedef struct {
    const TypedExpansion *items; // in the order in which they are tried
    uint32_t count;
    const char **routines;
    uint32_t routine_count;
} Expansions;

// One that is wrong is reported and left out.
Expansions expansions_read(Terms *terms);
