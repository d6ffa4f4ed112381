// Messages about a description: `file:line:column: error: text [check-name]`, the source line and a caret.
// Each is printed at once, and also kept as data.
#pragma once

#include "tdc/support/arena.h"
#include "tdc/support/array.h"
#include "tdc/support/map.h"
#include "tdc/support/source.h"
#include "tdc/support/suggest.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

// In the list of findings, the notes of an error or warning follow it. So do the steps of its instantiation stack.
typedef struct {
    Severity severity;
    Location location;
    const char *check; // null for notes, and for errors that cannot be turned off
    const char *text;
} Finding;

// Zero it, then set `sources` and any of the other settings.
typedef struct {
    const Sources *sources;
    FILE *stream; // null: keep the findings, print nothing
    bool colour;
    bool no_warnings; // whether or not they are errors
    bool warnings_are_errors;
    const char *const *disabled_checks;
    size_t disabled_check_count;

    ARRAY(Finding) findings;
    uint32_t error_count, warning_count;

    Location last_location; // of an error or warning
    bool dropping_notes;
    HashSet reported;
    Arena arena;
} Diagnostics;

// Each returns whether the finding counts. It does not, and its notes are dropped with it, if
//  - its check is disabled, or it is a warning and there are to be none,
//  - `tdc: allow(check-name)` stands on its line, or in a comment line just above, at any step of its stack, or
//  - the same text was already reported at the same location.
__attribute__((format(printf, 4, 5))) bool diagnostics_error(Diagnostics *diagnostics, Place place, const char *check,
                                                             const char *format, ...);
__attribute__((format(printf, 4, 5))) bool diagnostics_warning(Diagnostics *diagnostics, Place place, const char *check,
                                                               const char *format, ...);
__attribute__((format(printf, 5, 0))) bool diagnostics_report(Diagnostics *diagnostics, Severity severity, Place place,
                                                              const char *check, const char *format, va_list arguments);

// These add to the last error or warning.
__attribute__((format(printf, 3, 4))) void diagnostics_note(Diagnostics *diagnostics, Place place, const char *format,
                                                            ...);
void diagnostics_suggest(Diagnostics *diagnostics, const Suggestion *suggestion); // "did you mean", if there is a best

// A note that stands alone.
void diagnostics_remark(Diagnostics *diagnostics, Place place, const char *text);

bool diagnostics_enabled(const Diagnostics *diagnostics, const char *check);
bool diagnostics_is_silenced(const Diagnostics *diagnostics, Place place, const char *check); // or not enabled
void diagnostics_free(Diagnostics *diagnostics);
