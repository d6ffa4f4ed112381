// What a description claims: that the two sides of each rule and expansion do the same. A Judge turns one case of a
// claim into a circuit, with a condition that holds for just those inputs on which the claim is false. The tester
// (rule_testing.h) and the prover (tdc/prove) are two ways to look for such inputs.
#pragma once

#include "tdc/lint/circuit.h"
#include "tdc/lint/rule_testing_machine.h"

#define CHECK_WRONG_RULE "wrong-rule"

// ---- claims.c ----

typedef enum { CLAIM_PAT, CLAIM_DERIVED, CLAIM_EXPANSION } ClaimKind;

typedef struct {
    ClaimKind kind;
    const Record *record;
    // A rule has one case. An expansion has one for each choice of types, from the narrowest: a rule whose variables
    // are the operands, and whose output is made of operators, not of instructions.
    const SelectionRule *cases;
    uint32_t case_count;
} RuleClaim;

typedef struct {
    ARRAY(RuleClaim) all; // the rules in the order of the description, and then the expansions
    Terms terms;
} RuleClaims;

// A rule's commuted copies are left out. So is what only defines a meaning: an Intrinsic's rule, an
// indivisible instruction's, or a Routine.
void claims_list(RuleClaims *claims, const Lint *lint, bool with_library);
void claims_free(RuleClaims *claims);

// ---- claims_judge.c ----

// A byte that either side may store, and what each leaves there.
typedef struct {
    Datum address, wanted, found;
    Datum differs; // a condition
} ComparedByte;

typedef struct {
    TestMachine machine; // `machine.semantics.obstacle` says why a case could not be judged, if so
    Circuit circuit;
    const RuleClaim *claim;

    // Conditions on the circuit's variables.
    Datum applies;  // the predicates and the guard hold, and the pattern is defined
    Datum differs;  // the sides differ, if it applies
    Datum is_wrong; // both

    // The parts of `differs`, for the message.
    const TargetType *type; // of the two values, or null
    Datum wanted_value, found_value, value_differs;
    Datum companion_differs, transfer_differs, lacks_fence;
    Deeds wanted; // by the pattern; the output's are the machine's
    ARRAY(ComparedByte) bytes;
} Judge;

void judge_start(Judge *judge, const Lint *lint);
void judge_free(Judge *judge);

// Builds the circuit for a case, in place of the last. False if there is an obstacle.
bool judge_build(Judge *judge, const RuleClaim *claim, const SelectionRule *rule);

// Whether the case is wrong on the values that the variables have.
bool judge_finds_wrong(Judge *judge);

// ---- claims_report.c ----

// Reports the values of the variables, on which the case is wrong, once it has made them as small as it easily can.
void judge_report_wrong(Judge *judge, Severity severity);
