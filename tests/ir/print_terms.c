// Prints the reader's table of terms: a line for each row, with tabs between its fields.
#include "read/terms.h"

#include <stdio.h>

int main(void) {
    static const char *const kinds[TERM_KIND_COUNT] = {
        [TERM_PARAMETER] = "parameter",   [TERM_FLAG] = "flag",         [TERM_SYMBOL] = "symbol",
        [TERM_CONVENTION] = "convention", [TERM_FUNCTION] = "function", [TERM_STRING] = "string",
        [TERM_METADATA] = "metadata",     [TERM_BUNDLE] = "bundle",     [TERM_MODULE_FLAG] = "module flag"};
    static const char *const verdicts[] = {[VERDICT_HONOURED] = "honoured",
                                           [VERDICT_IGNORED] = "ignored",
                                           [VERDICT_WARNED] = "warning",
                                           [VERDICT_REFUSED] = "refused"};
    for (const TermRow *row = cg_terms; row < cg_terms + cg_term_count; row++) {
        const char *reach = row->attributes & FUNCTION_SPARES_BODY     ? "in calls"
                            : row->attributes & FUNCTION_BINDS_CALLERS ? "in calls too"
                                                                       : "";
        (void)printf("%s\t%s\t%s\t%s\t%s\n", kinds[row->kind], verdicts[row->verdict], reach, row->names, row->note);
    }
    return 0;
}
