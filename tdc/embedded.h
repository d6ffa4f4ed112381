// The files that the build puts into the tdc binary. Each is named by its path within its folder.
#pragma once

#include "tdc/support/source.h"

#include <stddef.h>

typedef struct {
    const BuiltinFile *files;
    size_t count;
} EmbeddedFolder;

extern const EmbeddedFolder embedded_library;  // descriptions/include/, for Sources.builtins
extern const EmbeddedFolder embedded_runtime;  // backends/runtime/, and the table of operators
extern const EmbeddedFolder embedded_builtins; // backends/builtins/
extern const EmbeddedFolder embedded_programs; // backends/survey/programs/
