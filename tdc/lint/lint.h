// The checks that `tdc --lint` runs on a description whose types have been inferred. docs/lint.md explains each.
#pragma once

#include "tdc/rules/selection.h"

#define CHECK_COMPLETENESS "completeness"
#define CHECK_WRONG_CODE "wrong-code"
#define CHECK_UNREACHED "unreached-instruction"

typedef struct LintPolicy LintPolicy;

typedef struct {
    const Target *target;
    const LintPolicy *policy; // see policy.h
    const TypedRules *rules;
    const Selection *selection; // null for LLVM's descriptions, and after an error
    Diagnostics *diagnostics;
    bool is_thorough;    // as --lint is: the slow checks run too
    bool follows_errors; // in the model or the types, so some rules may be missing
} Lint;

typedef enum {
    LINT_ON_TDC = 1 << 0,  // descriptions built on tdc's standard library
    LINT_ON_LLVM = 1 << 1, // those built on LLVM's
    LINT_ON_BOTH = LINT_ON_TDC | LINT_ON_LLVM,
    LINT_NEEDS_SELECTION = 1 << 2, // skipped if `selection` is null
    LINT_IS_SLOW = 1 << 3,         // run by --lint, but not each time that a back end is generated
} LintScope;

// One row of the table in lint.c.
typedef struct {
    const char *name; // as -Wno-NAME and `tdc: allow(NAME)` spell it
    const char *summary;
    unsigned scope;                // LintScope
    void (*run)(const Lint *lint); // null if the model, inference or another row's function reports it
} LintCheck;

extern const LintCheck lint_checks[];
extern const size_t lint_check_count;

void lint_run(const Description *description, const Selection *selection, bool with_slow_checks,
              Diagnostics *diagnostics);

// The findings as a SARIF 2.1.0 log.
void lint_print_sarif(Text *out, const Diagnostics *diagnostics);
