// Formulas: the predicates and transforms of a description, as untyped terms on signed 64-bit numbers.
// Calls of a Formula, an Immediate or a Transform are replaced by their bodies, and `all` and `any` by `and` and `or`.
#pragma once

#include "tdc/rules/datum.h"
#include "tdc/rules/term.h"

// What the names in a formula stand for.
typedef struct {
    uint32_t width;               // of `value`; 0 leaves `width` as a leaf
    const Name *const *variables; // `$name` becomes the variable with that index; an entry may be null
    uint32_t variable_count;
} FormulaScope;

// Reads a dag. One that is wrong is reported at `place`, and gives the constant 0.
const Term *formula_read(Terms *terms, const Value *dag, Place place, FormulaScope scope);

// Reads a field that holds a condition. NULL if the condition is (all), which always holds, or there is no such field.
const Term *formula_condition(Terms *terms, const Record *record, const char *field, FormulaScope scope);

// The index in Terms.transforms of a Transform applied to numbers of that width.
uint32_t formula_transform(Terms *terms, const Record *transform, uint32_t width);

// Computes a formula with `value` for (value). The caller answers for variables and questions such as (is_local);
// without `leaves` those are 0. So is whatever is undefined. Every Datum here has 64 bits.
typedef Datum FormulaLeaf(void *context, const Term *leaf);
Datum formula_compute(const Term *formula, Datum value, FormulaLeaf *leaves, void *context);

// The same for a number, with no leaves.
int64_t formula_evaluate(const Term *formula, int64_t value);

// A null condition accepts everything.
bool formula_accepts(const Term *condition, int64_t value);

// Reads every formula of the description, so that a wrong one is reported even if nothing uses it.
void formula_check_all(Terms *terms);
