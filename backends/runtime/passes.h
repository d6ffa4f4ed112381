// The passes that one function goes through.
#ifndef CG_PASSES_H
#define CG_PASSES_H

#include "mir/code.h"

typedef uint32_t PassId; // a place in the list

// NULL past the end of the list.
const char *cg_passes_name(PassId pass);

// Fails, naming those that there are, if none has the name.
PassId cg_passes_find(Context *context, const char *name);

// Compiles a function of the module. The result and Context.additions live in the function arena. This only reads the
// module, so several contexts that share one may each compile a function at the same time.
Code *cg_passes_compile(Context *context, SymbolId symbol);

// Runs only the passes from `first` to `last`, so that they can be tested alone. Starts from the function's IR if
// `code` is NULL, and gives NULL if `last` comes before selection.
Code *cg_passes_run(Context *context, SymbolId symbol, Code *code, PassId first, PassId last);

#endif
