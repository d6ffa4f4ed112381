// `tdc --suggest`: finds the rules that a description lacks. docs/suggestions.md is the manual.
//
// tdc/search proposes rules. Whether one is any good depends on lowering and selection in many ways, so as in the rest
// of the survey that is learnt by trying: the description is read again with the proposals at its end, and small
// functions are compiled with and without each. What is left is proved and printed.
#pragma once

#include "backends/runtime/cg.h"
#include "tdc/prove/prove.h"

enum { SUGGEST_DEFAULT_LIMIT = 100000 };

typedef struct {
    RecordOptions records; // with which the description was read
    ProofOptions proof;
    uint64_t limit;           // of sequences, for each search
    const CgSource *programs; // IR files
    uint32_t program_count;
    bool shows_progress;
} SuggestOptions;

// Appends TableGen to `out`. Reports an error if a program cannot be read or the solver fails.
void suggest_rules(Text *out, const Selection *selection, const struct Machine *machine, const SuggestOptions *options,
                   Diagnostics *diagnostics);
