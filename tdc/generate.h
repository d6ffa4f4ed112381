// Writes the folder that is a machine's back end: its tables, the runtime, and the support library in builtins/.
#pragma once

#include "tdc/support/diagnostics.h"
#include "tdc/support/text.h"

#include <stdbool.h>

// The file in the folder that holds the tables. It alone follows the description, so it is the target of a depfile.
#define GENERATE_TABLES_FILE "machine.c"

typedef struct {
    const char *const *items;
    size_t count;
} GeneratedPaths;

// All that a back end puts into `folder`, for any machine.
GeneratedPaths generate_paths(Arena *arena, const char *folder);

// `machine_name` is a C identifier, and `tables` is C that defines `const Machine NAME_machine`.
// Unchanged files keep their time, files from an earlier tdc go, and no other file is ever replaced or removed.
// On failure the reason is reported, and the files of the folder are as they were.
bool generate_backend(const char *folder, const char *machine_name, const Text *tables, Diagnostics *diagnostics);
