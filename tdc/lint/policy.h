// What the checks that run on both dialects do differently in each (see tdc/target/dialect.h). In LLVM's descriptions
// C++ can mend what looks like a mistake, so its side, in llvm/, is mostly excuses. A null function excuses nothing.
#pragma once

#include "tdc/lint/lint.h"

struct LintPolicy {
    LintScope scope; // the checks that apply

    // Whether a tie between classes that share no register may work all the same.
    bool (*excuses_tie)(const TargetClass *left, const TargetClass *right);
    // Whether an instruction's assembly string need not name its operands.
    bool (*excuses_assembly)(const TargetInstruction *instruction);
    // Marks the patterns, by their index, that may be kept from a machine by something other than their features.
    void (*excuse_features)(const TypedRules *rules, bool *is_excused);

    // Of two rules that match the same: why the selector takes `winner` ("costs less"), or NULL if it may not.
    const char *(*advantage)(const TypedPattern *winner, const TypedPattern *loser);
    const char *how_to_win; // advice for the loser
};

extern const LintPolicy llvm_lint_policy;
