// Where an address takes instructions of its own, variables that lie at known distances can all be reached from one
// register. This settles those distances before any function is compiled; lower/bases.h then uses them.
//
// Each variable keeps its own symbol, size and debug information. Only the order in the section is fixed.
#ifndef CG_IR_NEIGHBOURS_H
#define CG_IR_NEIGHBOURS_H

#include "ir/module.h"

// Not if a store can name a symbol as cheaply as an offset, nor if an address takes a pair of registers.
bool cg_neighbours_pay(const Machine *machine);

// Puts together those of the symbols that are variables of this output alone, and that go into one of the usual
// sections. The nearer two are in the list, the nearer they will lie.
void cg_neighbours_arrange(Context *context, const SymbolId *symbols, uint32_t count);

#endif
