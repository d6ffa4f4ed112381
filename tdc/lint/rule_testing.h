// Looks for inputs on which a claim is false, by trying some. The inputs are seeded, so a description always gets the
// same findings.
#pragma once

#include "tdc/lint/claims.h"
#include "tdc/support/hash.h"

typedef struct {
    Judge *judge;
    uint64_t random; // the state of the generator
    Gates gates;     // that the case depends on
    Gates targets;   // those of them at which trials are aimed
    uint32_t steps;  // that aiming may still take
    Map pools;       // by what decides them
    Arena arena;
} RuleTester;

static inline uint64_t tester_random(RuleTester *tester) {
    return hash_mix(hash_mix(++tester->random, 0), 0);
}

static inline uint32_t tester_below(RuleTester *tester, uint32_t limit) {
    return (uint32_t)(tester_random(tester) % limit);
}

// ---- rule_testing.c ----

typedef enum { TEST_PASSED, TEST_NEVER_APPLIED, TEST_FAILED } TestResult;

// Tries the case that the judge has built. If it fails, the circuit's variables hold the inputs.
TestResult tester_try(RuleTester *tester, bool is_thorough);
void tester_free(RuleTester *tester);

// ---- rule_testing_inputs.c ----

// Gives every variable of the circuit a value.
void tester_draw(RuleTester *tester);

// ---- rule_testing_aim.c ----

// Whether a gate is a comparison, another condition, or has a constant.
bool tester_can_aim_at(const Gate *gate);

// These change variables, going by the values that the gates have. They may miss, and do not evaluate the gates again.
void tester_aim_at(RuleTester *tester, Gate *target);
void tester_make_hold(RuleTester *tester, Gate *condition);
