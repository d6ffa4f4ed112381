// The symbols that the output needs. Merging a function adds symbols, so this grows.
#ifndef CG_IR_REACHED_H
#define CG_IR_REACHED_H

#include "ir/module.h"

typedef struct {
    ARRAY(bool) flags;
    ARRAY(SymbolId) queue;
} Reached;

static inline bool reached_has(const Reached *reached, SymbolId symbol) {
    return symbol < reached->flags.count && reached->flags.items[symbol];
}

#endif
