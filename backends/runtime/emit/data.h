// Prints what follows the functions in an assembly file.
#ifndef CG_EMIT_DATA_H
#define CG_EMIT_DATA_H

#include "emit/symbols.h"

// Defines a variable or an alias, or declares a symbol that is defined elsewhere. All functions must have been printed.
void cg_data_print_symbol(Printer *printer, SymbolId id);

// The lists of functions that run before and after main.
void cg_data_print_structors(Printer *printer);

#endif
