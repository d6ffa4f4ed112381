// Takes the functions of a module through the passes, one at a time.
#ifndef CG_PASSES_H
#define CG_PASSES_H

#include "observer.h"

// The symbols that the output needs. Merging a function adds symbols, so this grows.
typedef struct {
    ARRAY(bool) flags;
    ARRAY(SymbolId) queue;
} Reached;

static inline bool passes_reached(const Reached *reached, SymbolId symbol) {
    return symbol < reached->flags.count && reached->flags.items[symbol];
}

// What compiling one function gives. It lives in the function arena of the context that compiled it.
typedef struct {
    Code *code;
    const Additions *additions;
} CompiledFunction;

// Only reads the module, so several contexts that share one may each compile a function at the same time.
CompiledFunction cg_passes_compile_function(Context *context, SymbolId symbol);

// Puts the function's additions into the module, and gives its code, which now names them by their ids there. No
// function may be in the course of compilation meanwhile.
const Code *cg_passes_merge(Context *context, CompiledFunction compiled);

// Is given each finished function, which lasts until it returns.
typedef void CodeConsumer(void *consumer, const Code *code);

// Compiles every function of the module, or only those that main, the structors and the retained symbols reach.
Reached cg_passes_compile(Context *context, bool only_reached, CodeConsumer *consume, void *consumer);

#endif
