// A libFuzzer target for all that follows the front end: any records must give tables, or an error.
#include "backends/tables/tables.h"
#include "description.h"
#include "tdc/lint/lint.h"
#include "tdc/target/dialect.h"

static void generate(Records *records, Diagnostics *diagnostics) {
    Description description;
    Selection *selection = NULL;
    Text text = {0};
    if (description_build(&description, records, diagnostics) && description.target->dialect->is_complete) {
        rules_print(&text, description.rules);
        selection = selection_build(description.rules, diagnostics);
    }
    lint_run(&description, diagnostics->error_count ? NULL : selection, false, diagnostics);
    bool written = !diagnostics->error_count && selection && tables_write(&text, selection, diagnostics);
    if (selection && !written && !diagnostics->error_count)
        abort();
    text_free(&text);
    selection_free(selection);
    description_free(&description);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    return fuzz_description("include \"tdc/Target.td\"\n", bytes, length, generate);
}
