// The command line of tdc.
#pragma once

#include "tdc/project/project.h"
#include "tdc/prove/prove.h"

#include <stdbool.h>

enum { EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };

typedef enum {
    ACTION_NONE,
    ACTION_GENERATE, // -o with no other action
    ACTION_LINT,
    ACTION_PROVE,
    ACTION_SUGGEST,
    ACTION_TEST,
    ACTION_CG,
    ACTION_REPORT, // its file is the output
    ACTION_PRINT_PATTERNS,
    ACTION_PRINT_RECORDS,
    ACTION_DUMP_JSON,
    ACTION_NULL_BACKEND,
    ACTION_HELP,
    ACTION_VERSION,
} CommandAction;

typedef struct {
    CommandAction action;
    const char *input;                   // "-" for standard input
    const char *output;                  // "-" for standard output
    const char *depfile;                 // null if none is wanted
    const char *depfile_target;          // null for the output
    const char *sarif;                   // null if none is wanted; "-" for standard output
    const char *baseline, *new_baseline; // to read and to write; null if none is named
    Words include_folders, macros;
    CheckSettings checks;
    ProofOptions proof;
    Words programs;        // the IR files for --suggest
    uint64_t search_limit; // 0 for the default
    char **cg_words;       // all that follows --cg; ends with null
    bool names_input;      // if not, standard input is read
    bool write_if_changed;
    bool colour;
} Options;

// Prints a message and returns false if the command line is wrong. The options must be freed either way.
bool options_parse(Options *options, int count, char **arguments);
void options_free(Options *options);

extern const char options_help[];
