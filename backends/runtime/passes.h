// Takes the functions of a module through the passes, one at a time.
#ifndef CG_PASSES_H
#define CG_PASSES_H

#include "observer.h"

// The symbols that the output needs. Lowering adds symbols, so this grows.
typedef struct {
    ARRAY(bool) flags;
    ARRAY(SymbolId) queue;
} Reached;

static inline bool passes_reached(const Reached *reached, SymbolId symbol) {
    return symbol < reached->flags.count && reached->flags.items[symbol];
}

// Is given each finished function, which lasts until it returns.
typedef void CodeConsumer(void *consumer, const Code *code);

// Compiles every function of the module, or only those that main, the structors and the retained symbols reach.
Reached cg_passes_compile(Context *context, bool only_reached, CodeConsumer *consume, void *consumer);

#endif
