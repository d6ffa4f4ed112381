// Tests rules and expansions by evaluating both of their sides on the same inputs.
#pragma once

#include "tdc/lint/checks.h"
#include "tdc/lint/numbers.h"
#include "tdc/lint/semantics.h"

enum { TRIALS = 200, ATTEMPTS_PER_TRIAL = 40 };

// The value of a variable in one trial.
typedef struct {
    const char *name;
    const TargetType *type;
    Datum value;
    Datum number; // of a constant, sign-extended to 64 bits; else 0
    Datum known;  // which of the low 64 bits the compiler is taken to know
} Input;

// Drawing, comparing and printing values need a Semantics whose algebra is a Numbers.
static inline Numbers *testing_numbers(const Semantics *semantics) {
    return (Numbers *)semantics->algebra;
}

// ---- rule_testing_inputs.c ----

// The constants for which a predicate holds, of those that were tried.
typedef struct {
    const int64_t *numbers; // rising
    uint32_t count;
} Pool;

// Those of `width` bits that `accepts` takes. They include the numbers round each that it or `hints` names.
Pool inputs_find_pool(Semantics *semantics, const Term *accepts, const Term *hints, uint32_t width);

// Draws a value for `inputs[index]`, often one near to an earlier input. A constant comes from its `pool`.
void inputs_draw(Semantics *semantics, Input *inputs, uint32_t index, const Pool *pool);

// Computes a guard or a transform, in any algebra. `subject` is what `value` stands for, or null.
typedef struct {
    Semantics *semantics;
    const Input *inputs, *subject;
    FormulaLeaf *others; // is given this struct, for the leaves that are not about inputs; may be null
    uint32_t width;
} Question;
Datum inputs_answer(Question *question, const Term *formula);

// Appends "with $a = 1, $b = -2".
void inputs_print(Text *out, const Semantics *semantics, const Input *inputs, uint32_t count);
void inputs_print_value(Text *out, const Semantics *semantics, const TargetType *type, Datum value);

// ---- rule_testing.c ----

// What a pattern asks for. Evaluated with the junk all zeros and then all ones, it shows which bits it leaves open.
typedef struct {
    Datum value, with_ones;
} Expectation;

// False if the term is undefined on these inputs, so that any result is right.
bool testing_expect(Semantics *semantics, const Term *term, Expectation *expectation);

// Any NaN will do for a NaN.
bool testing_meets(const Semantics *semantics, const TargetType *type, const Expectation *expected, Datum found);

// Appends "the pattern gives 1 but the output gives 2".
void testing_print_difference(Text *out, const Semantics *semantics, const TargetType *type, Datum expected,
                              Datum found);

void testing_report_wrong(const Lint *lint, const Record *record, const Semantics *semantics, const Input *inputs,
                          uint32_t count, Text *difference);
// With no obstacle, the reason is that no inputs suited it.
void testing_report_untested(const Lint *lint, const Record *record, const char *obstacle);

// ---- rule_testing_expansions.c ----

void testing_check_expansions(const Lint *lint);
