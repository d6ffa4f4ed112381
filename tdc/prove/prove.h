// `tdc --prove`: shows that each rule and expansion is right for all inputs, or finds inputs for which it is wrong.
// docs/proofs.md says what a proof covers.
#pragma once

#include "tdc/lint/lint.h"

enum { PROOF_DEFAULT_SECONDS = 10 };

typedef struct {
    const char *solver; // null for z3, or else cvc5
    const char *cache;  // null for the user's own folder; empty for none
    double seconds;     // for one question
} ProofOptions;

// Wrong rules, and a solver that cannot be used, are reported as errors. The rules that are left unproved, and the
// counts, are added to `summary`, unless the solver failed.
void prove_rules(Text *summary, const Selection *selection, const ProofOptions *options, Diagnostics *diagnostics);

typedef enum { STANDING_DOUBTFUL, STANDING_TESTED, STANDING_TIMED_OUT, STANDING_PROVED } RuleStanding;

typedef struct {
    const Record *record;
    RuleStanding standing; // it is doubtful if it is wrong or cannot be tested
} CheckedRule;

// Sets the standing of some Pats, and reports nothing of them. They are only tested if `options` is null, or if it
// names no solver and there is none. A solver that cannot be used is an error.
void prove_some(const Selection *selection, CheckedRule *rules, uint32_t count, const ProofOptions *options,
                Diagnostics *diagnostics);
