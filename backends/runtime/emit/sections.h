// Choosing a symbol's section, and the flags of those that have names.
#ifndef CG_EMIT_SECTIONS_H
#define CG_EMIT_SECTIONS_H

#include "emit/symbols.h"

// Switches to the section that the program names for the symbol, or else to `usual`.
void cg_sections_enter(Printer *printer, SymbolId id, SyntaxField usual);

#endif
