// The tdc command: reads a description and carries out one action on it.
#include "backends/runtime/driver/depfile.h"
#include "backends/survey/report.h"
#include "backends/survey/suggest/suggest.h"
#include "backends/survey/suite.h"
#include "tdc/compile.h"
#include "tdc/embedded.h"
#include "tdc/generate.h"
#include "tdc/lint/lint.h"
#include "tdc/options.h"
#include "tdc/outputs.h"
#include "tdc/records/print_records.h"
#include "tdc/records/records.h"
#include "tdc/support/file.h"
#include "tdc/support/memory.h"
#include "tdc/target/dialect.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool report_file_error(Diagnostics *diagnostics, const char *verb, const char *path) {
    diagnostics_error(diagnostics, place_at(NO_LOCATION), NULL, "cannot %s '%s': %s", verb, path, strerror(errno));
    return false;
}

// It names every file that was read, except built-in ones and standard input.
static bool write_depfile(const Options *options, const char *output, Diagnostics *diagnostics) {
    if (!options->depfile)
        return true;
    const Sources *sources = diagnostics->sources;
    const char **paths = memory_zeroed(sources->files.count + 1, sizeof *paths), **next = paths;
    for (uint32_t i = 0; i < sources->files.count; i++)
        if (!sources->files.items[i]->is_builtin && strcmp(sources->files.items[i]->path, STANDARD_INPUT_NAME) != 0)
            *next++ = sources->files.items[i]->path;
    char *text = cg_depfile_text(options->depfile_target ? options->depfile_target : output, paths);
    bool written = (text && file_write(options->depfile, text, strlen(text), false)) ||
                   report_file_error(diagnostics, "write", options->depfile);
    free(text);
    free(paths);
    return written;
}

static bool print(const Options *options, const Records *records, Diagnostics *diagnostics) {
    OutputFile output;
    if (!output_file_open(&output, options->output))
        return report_file_error(diagnostics, "write", options->output);
    if (options->action == ACTION_PRINT_RECORDS)
        print_records(output.stream, records);
    else if (options->action == ACTION_DUMP_JSON)
        print_json(output.stream, records);
    if (!output_file_commit(&output, options->write_if_changed))
        return report_file_error(diagnostics, "write", options->output);
    return write_depfile(options, options->output, diagnostics);
}

static bool write_text(const Options *options, Text *text, Diagnostics *diagnostics) {
    bool written = file_write(options->output, text_contents(text), text->length, options->write_if_changed) ||
                   report_file_error(diagnostics, "write", options->output);
    text_free(text);
    return written && write_depfile(options, options->output, diagnostics);
}

static bool print_patterns(const Options *options, Records *records, Diagnostics *diagnostics) {
    Description description;
    Text text = {0};
    bool is_sound = description_build(&description, records, diagnostics);
    if (is_sound)
        rules_print(&text, description.rules);
    description_free(&description);
    return is_sound && write_text(options, &text, diagnostics);
}

// Errors that are left mean that some checks did not run, so the old baseline is then kept.
static void write_baseline(const char *path, bool with_errors, Diagnostics *diagnostics) {
    Baseline baseline = {0};
    Text text = {0};
    baseline_make(&baseline, &text, diagnostics, with_errors);
    baseline_hide(&baseline, diagnostics, with_errors);
    if (!diagnostics->error_count && !file_write(path, text.bytes, text.length, true))
        report_file_error(diagnostics, "write", path);
    baseline_free(&baseline);
    text_free(&text);
}

// Its output is empty, and serves a build as a stamp. `records` is null if they have errors.
static bool lint(const Options *options, const Project *project, Records *records, Diagnostics *diagnostics) {
    Compiled compiled = {0};
    if (records)
        compiled_build(&compiled, records, true, diagnostics);
    if (options->new_baseline)
        write_baseline(options->new_baseline, compiled_goes_past_errors(&compiled), diagnostics);
    else
        baseline_hide(&project->baseline, diagnostics, compiled_goes_past_errors(&compiled));
    compiled_free(&compiled);
    return !diagnostics->error_count && !diagnostics->promoted_count && write_text(options, &(Text){0}, diagnostics);
}

// Only the rules are read, so a description need not have an ABI yet. The counts are shown even if a rule is wrong, but
// a file that a build takes for a stamp is written only if none is.
static bool prove(const Options *options, Records *records, Diagnostics *diagnostics) {
    Description description;
    Selection *selection = NULL;
    Text summary = {0};
    bool is_sound = description_build(&description, records, diagnostics);
    const Target *target = description.target;
    if (target && !target->dialect->is_complete)
        diagnostics_error(diagnostics, target->record->place, NULL,
                          "a description built on LLVM's Target.td does not say what its instructions do, so its rules "
                          "cannot be proved");
    else if (is_sound && target)
        selection = selection_build(description.rules, diagnostics);
    if (selection && !diagnostics->error_count)
        prove_rules(&summary, selection, &options->proof, diagnostics);
    selection_free(selection);
    description_free(&description);
    if (!diagnostics->error_count)
        return write_text(options, &summary, diagnostics);
    if (strcmp(options->output, "-") == 0)
        fputs(text_contents(&summary), stdout);
    text_free(&summary);
    return false;
}

static bool read_programs(CgSource *programs, Words paths, Arena *arena, Diagnostics *diagnostics) {
    enum { MOST_BYTES = 1 << 30 };
    for (uint32_t i = 0; i < paths.count; i++) {
        Text text = {0};
        bool is_read =
            file_read(paths.items[i], MOST_BYTES, &text) || report_file_error(diagnostics, "read", paths.items[i]);
        programs[i] = (CgSource){paths.items[i], arena_string(arena, text_contents(&text), text.length), text.length};
        text_free(&text);
        if (!is_read)
            return false;
    }
    return true;
}

static bool suggest(const Options *options, Records *records, Diagnostics *diagnostics) {
    Compiled compiled;
    Arena arena = {0};
    Text rules = {0};
    CgSource *programs = ARENA_ARRAY(&arena, CgSource, options->programs.count);
    SuggestOptions wanted = {{.macros = options->macros.items, .macro_count = options->macros.count},
                             options->proof,
                             options->search_limit ? options->search_limit : SUGGEST_DEFAULT_LIMIT,
                             programs,
                             options->programs.count,
                             isatty(STDERR_FILENO)};
    compiled_build(&compiled, records, false, diagnostics);
    if (!diagnostics->error_count && read_programs(programs, options->programs, &arena, diagnostics))
        suggest_rules(&rules, compiled.selection, compiled.machine, &wanted, diagnostics);
    compiled_free(&compiled);
    arena_free(&arena);
    return !diagnostics->error_count && write_text(options, &rules, diagnostics);
}

static bool report(const Options *options, Records *records, Diagnostics *diagnostics) {
    Compiled compiled;
    Text page = {0};
    compiled_build(&compiled, records, false, diagnostics);
    if (!diagnostics->error_count)
        report_write(&page, compiled.machine, compiled.selection);
    compiled_free(&compiled);
    return diagnostics->error_count == 0 && write_text(options, &page, diagnostics);
}

static bool write_backend(const Options *options, const Target *target, const Text *tables, Diagnostics *diagnostics) {
    Text made = {0};
    const char *last_slash = strrchr(options->output, '/');
    text_format(&made, "%s%s%s", options->output, last_slash && !last_slash[1] ? "" : "/", GENERATE_TABLES_FILE);
    bool written = generate_backend(options->output, target->name, tables, diagnostics) &&
                   write_depfile(options, text_contents(&made), diagnostics);
    text_free(&made);
    return written;
}

static bool generate(const Options *options, Records *records, Diagnostics *diagnostics) {
    Compiled compiled;
    compiled_build(&compiled, records, false, diagnostics);
    bool written =
        !diagnostics->error_count && write_backend(options, compiled.description.target, &compiled.tables, diagnostics);
    compiled_free(&compiled);
    return written;
}

static CgSource *as_sources(Arena *arena, const EmbeddedFolder *folder) {
    CgSource *sources = ARENA_ARRAY(arena, CgSource, folder->count);
    for (size_t i = 0; i < folder->count; i++)
        sources[i] = (CgSource){folder->files[i].name, folder->files[i].text, folder->files[i].length};
    return sources;
}

static const char **paths_read(Arena *arena, const Sources *sources) {
    const char **paths = ARENA_ARRAY(arena, const char *, sources->files.count + 1), **next = paths;
    for (uint32_t i = 0; i < sources->files.count; i++)
        if (!sources->files.items[i]->is_builtin)
            *next++ = sources->files.items[i]->path;
    return paths;
}

// --cg and --test use the tables as they lie in memory. Gives the exit status.
static int use_compiler(const Options *options, Records *records, Diagnostics *diagnostics) {
    Compiled compiled;
    compiled_build(&compiled, records, false, diagnostics);
    Arena arena = {0};
    Driver driver = {compiled.machine, as_sources(&arena, &embedded_builtins), embedded_builtins.count,
                     paths_read(&arena, diagnostics->sources)};
    int status = EXIT_BAD_INPUT;
    if (!diagnostics->error_count && options->action == ACTION_CG)
        status = cg_driver_run(&driver, options->cg_words);
    else if (!diagnostics->error_count &&
             suite_run(compiled.description.target, &driver, as_sources(&arena, &embedded_programs),
                       embedded_programs.count, stdout))
        status = EXIT_SUCCESS;
    arena_free(&arena);
    compiled_free(&compiled);
    return status;
}

static bool write_sarif(const char *path, Diagnostics *diagnostics) {
    Text log = {0};
    baseline_take_fingerprints(diagnostics);
    lint_print_sarif(&log, diagnostics);
    bool written = file_write(path, log.bytes, log.length, false) || report_file_error(diagnostics, "write", path);
    text_free(&log);
    return written;
}

static bool act(const Options *options, Records *records, Diagnostics *diagnostics) {
    switch (options->action) {
    case ACTION_PRINT_RECORDS:
    case ACTION_DUMP_JSON:
    case ACTION_NULL_BACKEND: return print(options, records, diagnostics);
    case ACTION_PRINT_PATTERNS: return print_patterns(options, records, diagnostics);
    case ACTION_PROVE: return prove(options, records, diagnostics);
    case ACTION_SUGGEST: return suggest(options, records, diagnostics);
    case ACTION_REPORT: return report(options, records, diagnostics);
    default: return generate(options, records, diagnostics);
    }
}

static int act_and_log(const Options *options, const Project *project, Records *records, OutputPlan *outputs,
                       Diagnostics *diagnostics) {
    int status = EXIT_BAD_INPUT;
    if (records && (options->action == ACTION_CG || options->action == ACTION_TEST))
        status = use_compiler(options, records, diagnostics);
    else if (options->action == ACTION_LINT ? lint(options, project, records, diagnostics)
                                            : records && act(options, records, diagnostics))
        status = EXIT_SUCCESS;
    diagnostics_release(diagnostics);
    if (options->sarif && !write_sarif(options->sarif, diagnostics))
        status = EXIT_BAD_INPUT;
    if (status == EXIT_SUCCESS)
        outputs_remove_leftovers(outputs, diagnostics->sources);
    return status;
}

static int read_and_act(const Options *options, const Project *project, Sources *sources, OutputPlan *outputs,
                        Diagnostics *diagnostics) {
    const SourceFile *file = sources_open(sources, project->root);
    if (!file)
        report_file_error(diagnostics, "read", project->root);
    RecordOptions record_options = {.macros = project->macros.items, .macro_count = project->macros.count};
    Records *records = file ? records_read(sources, file, &record_options, diagnostics) : NULL;
    // The project's own files and the IR are inputs too: a depfile names them, and no output may replace them.
    for (uint32_t i = 0; i < project->sources.files.count; i++)
        sources_add(sources, project->sources.files.items[i]->path, "", 0);
    for (uint32_t i = 0; i < options->programs.count; i++)
        sources_add(sources, options->programs.items[i], "", 0);
    int status = outputs_spare_sources(outputs, diagnostics)
                     ? act_and_log(options, project, records, outputs, diagnostics)
                     : EXIT_BAD_USAGE;
    records_free(records);
    return status;
}

// Only --lint looks for a project. The rest build something, and take all that decides it from the command line.
static bool find_project(Project *project, const Options *options) {
    *project = (Project){.baseline_path = options->new_baseline ? "" : options->baseline,
                         .diagnostics = {.stream = stderr, .colour = options->colour}};
    ARRAY_PUSH_ALL(&project->include_folders, &options->include_folders);
    ARRAY_PUSH_ALL(&project->macros, &options->macros);
    bool is_sound = true;
    if (options->action == ACTION_LINT)
        is_sound = project_find(project, options->input);
    else
        project->root = options->input;
    ARRAY_PUSH_ALL(&project->checks.list, &options->checks.list);
    project->checks.no_warnings = options->checks.no_warnings;
    return is_sound;
}

static int run_on_project(const Options *options, const Project *project) {
    Sources sources = sources_for_project(project);
    Diagnostics diagnostics = {.sources = &sources,
                               .stream = stderr,
                               .colour = options->colour,
                               .settings = project->checks,
                               .goes_on_after_promoted = options->action == ACTION_LINT,
                               .is_holding = options->action == ACTION_LINT};
    OutputPlan outputs;
    int status = outputs_plan(&outputs, options, &diagnostics)
                     ? read_and_act(options, project, &sources, &outputs, &diagnostics)
                     : EXIT_BAD_USAGE;
    diagnostics_release(&diagnostics);
    outputs_free(&outputs);
    diagnostics_free(&diagnostics);
    sources_free(&sources);
    return status;
}

static int run(const Options *options) {
    Project project;
    int status = find_project(&project, options) ? run_on_project(options, &project) : EXIT_BAD_INPUT;
    project_free(&project);
    return status;
}

int main(int count, char **arguments) {
    Options options;
    int status = EXIT_SUCCESS;
    if (!options_parse(&options, count, arguments))
        status = EXIT_BAD_USAGE;
    else if (options.action == ACTION_HELP)
        fputs(options_help, stdout);
    else if (options.action == ACTION_VERSION)
        puts("tdc " TDC_VERSION);
    else
        status = run(&options);
    options_free(&options);
    return status;
}
