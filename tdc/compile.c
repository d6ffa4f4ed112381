#include "tdc/compile.h"

#include "backends/survey/survey.h"
#include "tdc/embedded.h"
#include "tdc/lint/lint.h"
#include "tdc/search/unreached.h"
#include "tdc/target/blame.h"
#include "tdc/target/convention.h"
#include "tdc/target/dialect.h"
#include "tdc/target/fields.h"

// Each stage runs if what it reads is sound, so that one run shows as many errors as it can.
static void run_stages(Compiled *compiled, Records *records, bool is_lint, Diagnostics *diagnostics) {
    *compiled = (Compiled){0};
    bool is_sound = description_build(&compiled->description, records, diagnostics);
    Target *target = compiled->description.target;
    if (target && !target->dialect->is_complete && !is_lint)
        diagnostics_error(diagnostics, target->record->place, NULL,
                          "a description built on LLVM's Target.td leaves most of its back end to C++, so it can be "
                          "linted but not generated; include \"tdc/Target.td\" instead");
    uint32_t errors = diagnostics->error_count;
    if (is_sound && target && target->dialect->is_complete)
        compiled->selection = selection_build(compiled->description.rules, diagnostics);
    Selection *selection = errors == diagnostics->error_count ? compiled->selection : NULL;
    lint_run(&compiled->description, selection, is_lint, diagnostics);
    if (!target || !target->dialect->is_complete)
        return;

    if (selection && is_lint && diagnostics_enabled(diagnostics, CHECK_UNREACHED))
        unreached_report(selection, diagnostics);
    bool has_abi = records_of_class(records, "ABI").count;
    if (selection && (has_abi || !is_lint))
        compiled->machine = tables_write(&compiled->tables, selection, diagnostics);
    else if (has_abi)
        convention_read(target, diagnostics);
    else if (selection)
        diagnostics_warning(diagnostics, target->record->place, CHECK_COMPLETENESS,
                            "%s has no calling convention, so no function can be compiled: define one ABI, as "
                            "tdc/Calls.td describes",
                            target->name);
    if (compiled->machine)
        survey_report(compiled->machine, selection, is_lint, diagnostics);
}

void compiled_build(Compiled *compiled, Records *records, bool is_lint, Diagnostics *diagnostics) {
    bool was_holding = diagnostics->is_holding;
    diagnostics_hold(diagnostics);
    run_stages(compiled, records, is_lint, diagnostics);
    if (compiled->description.target)
        blame_settle(compiled->description.target);
    if (!was_holding)
        diagnostics_release(diagnostics);
}

void compiled_free(Compiled *compiled) {
    text_free(&compiled->tables);
    selection_free(compiled->selection);
    description_free(&compiled->description);
}

bool compiled_goes_past_errors(const Compiled *compiled) {
    return compiled->description.rules && !compiled->description.target->dialect->is_complete;
}

Sources sources_for_project(const Project *project) {
    return (Sources){.include_folders = project->include_folders.items,
                     .include_folder_count = project->include_folders.count,
                     .builtins = embedded_library.files,
                     .builtin_count = embedded_library.count};
}
