// Reads the command line. As in llvm-tblgen, a long option takes one dash or two.
#include "tdc/options.h"

#include "tdc/lint/warning_options.h"
#include "tdc/records/records.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

const char options_help[] =
    "usage: tdc FILE.td [ACTION] [OPTIONS]\n"
    "\n"
    "Actions:\n"
    "  -o FOLDER            with no other action: write the back end into FOLDER\n"
    "  --cg ARGUMENTS...    be the generated compiler at once; see --cg --help\n"
    "  --test               compile a built-in suite of C programs with clang, and simulate them\n"
    "  --lint               report mistakes in the description\n"
    "  --prove              prove every rule for all inputs, with an SMT solver\n"
    "  --suggest [FILE.ll...]\n"
    "                       print the rules that the description lacks, weighed by any IR files\n"
    "  --report FILE.html   write a page about the registers, copies and operations\n"
    "  --print-patterns     print every rule with its inferred types and cost\n"
    "  --print-records      print all classes and defs (the default)\n"
    "  --dump-json          print all defs as JSON\n"
    "  --null-backend       evaluate the description and print nothing\n"
    "\n"
    "Options:\n"
    "  -I FOLDER            look there for included files\n"
    "  -D NAME              define a macro for #ifdef\n"
    "  -o FILE              print to FILE instead of standard output\n"
    "  -d FILE              write a depfile for Make or Ninja; needs -o\n"
    "  --depfile-target NAME\n"
    "                       the depfile's target (default: FILE, or FOLDER/machine.c)\n"
    "  --write-if-changed   leave an output alone if it would not change\n"
    "  -w                   show no warnings\n"
    "  -Werror[=NAME]       treat warnings as errors: all, or those of the check NAME\n"
    "  -Wno-error[=NAME]    do not\n"
    "  -Wno-NAME, -WNAME    turn the check NAME off, or on again\n"
    "  --no-warn-on-unused-template-args\n"
    "                       the same as -Wno-" CHECK_UNUSED_TEMPLATE_ARGUMENT "\n"
    "  --sarif FILE         also write all messages to FILE, as a SARIF log\n"
    "  --baseline FILE      with --lint: show only the findings that FILE does not list\n"
    "  --write-baseline FILE\n"
    "                       with --lint: list the findings in FILE, and do not show them\n"
    "  --solver PROGRAM     the solver for --prove and --suggest (default: z3, or else cvc5)\n"
    "  --timeout SECONDS    how long the solver may take for one rule (default: 10)\n"
    "  --proof-cache FOLDER where proofs are kept (default: ~/.cache/tdc/proofs)\n"
    "  --search-limit COUNT how many sequences each search of --suggest may try (default: 100000)\n"
    "  --color[=false]      colour messages, or do not (default: on a terminal)\n"
    "  --help, --version\n"
    "\n"
    "FILE.td may be -, for standard input. Exit status: 0 success, 1 wrong input, 2 wrong command line.\n";

// An action's code is FIRST_ACTION plus its CommandAction.
enum {
    WRITE_IF_CHANGED = 256,
    NO_UNUSED_WARNINGS,
    COLOUR,
    SARIF,
    BASELINE,
    WRITE_BASELINE,
    DEPFILE_TARGET,
    SOLVER,
    TIMEOUT,
    PROOF_CACHE,
    SEARCH_LIMIT,
    IGNORED,
    FIRST_ACTION
};

static const struct option long_options[] = {
    {"lint", no_argument, NULL, FIRST_ACTION + ACTION_LINT},
    {"test", no_argument, NULL, FIRST_ACTION + ACTION_TEST},
    {"cg", no_argument, NULL, FIRST_ACTION + ACTION_CG},
    {"prove", no_argument, NULL, FIRST_ACTION + ACTION_PROVE},
    {"suggest", no_argument, NULL, FIRST_ACTION + ACTION_SUGGEST},
    {"report", required_argument, NULL, FIRST_ACTION + ACTION_REPORT},
    {"print-patterns", no_argument, NULL, FIRST_ACTION + ACTION_PRINT_PATTERNS},
    {"print-records", no_argument, NULL, FIRST_ACTION + ACTION_PRINT_RECORDS},
    {"dump-json", no_argument, NULL, FIRST_ACTION + ACTION_DUMP_JSON},
    {"null-backend", no_argument, NULL, FIRST_ACTION + ACTION_NULL_BACKEND},
    {"help", no_argument, NULL, FIRST_ACTION + ACTION_HELP},
    {"version", no_argument, NULL, FIRST_ACTION + ACTION_VERSION},
    {"write-if-changed", no_argument, NULL, WRITE_IF_CHANGED},
    {"no-warn-on-unused-template-args", no_argument, NULL, NO_UNUSED_WARNINGS},
    {"depfile-target", required_argument, NULL, DEPFILE_TARGET},
    {"sarif", required_argument, NULL, SARIF},
    {"baseline", required_argument, NULL, BASELINE},
    {"write-baseline", required_argument, NULL, WRITE_BASELINE},
    {"solver", required_argument, NULL, SOLVER},
    {"timeout", required_argument, NULL, TIMEOUT},
    {"proof-cache", required_argument, NULL, PROOF_CACHE},
    {"search-limit", required_argument, NULL, SEARCH_LIMIT},
    {"color", optional_argument, NULL, COLOUR},
    // LLVM's builds pass this one, which concerns only the C++ that llvm-tblgen writes.
    {"long-string-literals", optional_argument, NULL, IGNORED},
    {0},
};

__attribute__((format(printf, 1, 2))) static bool refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("tdc: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("; see tdc --help\n", stderr);
    va_end(arguments);
    return false;
}

static bool refuse_unknown(const char *word) {
    Suggestion suggestion = suggestion_for(word + strspn(word, "-"));
    for (const struct option *option = long_options; option->name; option++)
        suggestion_offer(&suggestion, option->name);
    if (suggestion.best)
        return refuse("unknown option '%s' (did you mean '--%s'?)", word, suggestion.best);
    return refuse("unknown option '%s'", word);
}

static bool is_macro_name(const char *word) {
    static const char characters[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return *word && !(*word >= '0' && *word <= '9') && !word[strspn(word, characters)];
}

static bool take_warning_option(Options *options, const char *word) {
    Text problem = {0};
    bool is_taken = warning_option_take(&options->checks, word, &problem) || refuse("%s", text_contents(&problem));
    text_free(&problem);
    return is_taken;
}

static bool take_action(Options *options, CommandAction action) {
    bool overrides = action >= ACTION_HELP || options->action >= ACTION_HELP;
    if (options->action != ACTION_NONE && options->action != action && !overrides)
        return refuse("only one action can be given");
    options->action = action > options->action ? action : options->action;
    return true;
}

static bool take_timeout(Options *options, const char *word) {
    char *end = NULL;
    options->proof.seconds = strtod(word, &end);
    return (!*end && options->proof.seconds > 0 && options->proof.seconds <= 1e6) ||
           refuse("--timeout needs a number of seconds, above 0 and at most a million, not '%s'", word);
}

static bool take_search_limit(Options *options, const char *word) {
    char *end = NULL;
    long long limit = strtoll(word, &end, 10);
    options->search_limit = (uint64_t)limit;
    return (!*end && limit >= 1 && limit <= 1000000000000) ||
           refuse("--search-limit needs a whole number from 1 to a million million, not '%s'", word);
}

static bool take_option(Options *options, int code, const char *value, const char *word) {
    switch (code) {
    case 'I': ARRAY_PUSH(&options->include_folders, value); return true;
    case 'D':
        ARRAY_PUSH(&options->macros, value);
        return is_macro_name(value) || refuse("-D needs the name of a macro, not '%s'", value);
    case 'o': options->output = value; return true;
    case 'd': options->depfile = value; return true;
    case 'w': options->checks.no_warnings = true; return true;
    case 'W': return take_warning_option(options, value);
    case WRITE_IF_CHANGED: options->write_if_changed = true; return true;
    case NO_UNUSED_WARNINGS: return take_warning_option(options, "no-" CHECK_UNUSED_TEMPLATE_ARGUMENT);
    case COLOUR: options->colour = strcmp(value, "false") != 0 && strcmp(value, "0") != 0; return true;
    case DEPFILE_TARGET: options->depfile_target = value; return true;
    case SARIF: options->sarif = value; return true;
    case BASELINE: options->baseline = value; return true;
    case WRITE_BASELINE: options->new_baseline = value; return true;
    case FIRST_ACTION + ACTION_REPORT: options->output = value; return take_action(options, ACTION_REPORT);
    case SOLVER: options->proof.solver = value; return true;
    case TIMEOUT: return take_timeout(options, value);
    case PROOF_CACHE: options->proof.cache = value; return true;
    case SEARCH_LIMIT: return take_search_limit(options, value);
    case IGNORED: return true;
    case ':': return refuse("'%s' needs a value", word);
    case '?': return refuse_unknown(word);
    default: return take_action(options, (CommandAction)(code - FIRST_ACTION));
    }
}

// What follows --cg is not for tdc. Gives how many words are.
static int split_at_cg(Options *options, int count, char **arguments) {
    for (int i = 1; i < count; i++) {
        if (strcmp(arguments[i], "--cg") == 0 || strcmp(arguments[i], "-cg") == 0) {
            options->cg_words = arguments + i + 1;
            return i + 1;
        }
    }
    options->cg_words = arguments + count;
    return count;
}

static bool has_ending(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, ending) == 0;
}

// With --suggest, the first file that is not named as IR is the description.
static bool take_files(Options *options, char **files, int count) {
    for (int i = 0; i < count; i++) {
        bool may_be_program = options->action == ACTION_SUGGEST && !has_ending(files[i], ".td");
        if (may_be_program && has_ending(files[i], ".c"))
            return refuse("--suggest takes IR, so first make that of '%s' with clang -S -emit-llvm", files[i]);
        if (may_be_program && (options->names_input || has_ending(files[i], ".ll"))) {
            ARRAY_PUSH(&options->programs, files[i]);
        } else if (options->names_input) {
            return refuse("only one description can be given, but there are '%s' and '%s'", options->input, files[i]);
        } else {
            options->input = files[i];
            options->names_input = true;
        }
    }
    return options->names_input || options->action >= ACTION_HELP || !isatty(STDIN_FILENO) ||
           refuse("no description is given");
}

bool options_parse(Options *options, int count, char **arguments) {
    *options = (Options){.input = "-", .output = "-", .colour = isatty(STDERR_FILENO) && !getenv("NO_COLOR")};
    options->proof.seconds = PROOF_DEFAULT_SECONDS;
    count = split_at_cg(options, count, arguments);
    for (int code = 0; (code = getopt_long_only(count, arguments, ":I:D:o:d:wW:", long_options, NULL)) != -1;) {
        bool is_joined = optarg && optarg[0] == '=' && optarg != arguments[optind - 1]; // -I=folder
        if (!take_option(options, code, optarg ? optarg + is_joined : "", arguments[optind - 1]))
            return false;
    }
    bool has_output = strcmp(options->output, "-") != 0;
    if (options->action == ACTION_NONE)
        options->action = has_output ? ACTION_GENERATE : ACTION_PRINT_RECORDS;
    if (has_output && (options->action == ACTION_CG || options->action == ACTION_TEST))
        return refuse("%s",
                      options->action == ACTION_CG ? "the compiler's -o goes after --cg" : "--test writes no file");
    if ((options->baseline || options->new_baseline) && options->action != ACTION_LINT && options->action < ACTION_HELP)
        return refuse("a baseline is for --lint");
    // The gaps are what it is to fill.
    if (options->action == ACTION_SUGGEST)
        take_warning_option(options, "no-" CHECK_COMPLETENESS);
    if (options->search_limit && options->action != ACTION_SUGGEST && options->action < ACTION_HELP)
        return refuse("--search-limit is for --suggest");
    return take_files(options, arguments + optind, count - optind) &&
           (!options->depfile || has_output || refuse("-d needs -o, which names the depfile's target"));
}

void options_free(Options *options) {
    ARRAY_FREE(&options->include_folders);
    ARRAY_FREE(&options->macros);
    ARRAY_FREE(&options->programs);
    ARRAY_FREE(&options->checks.list);
}
