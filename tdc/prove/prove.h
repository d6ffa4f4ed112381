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
