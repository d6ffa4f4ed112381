// The contents of a variable in a memory whose addresses name words. An assembler for one has no smaller unit of data.
#ifndef CG_EMIT_WORDS_H
#define CG_EMIT_WORDS_H

#include "emit/symbols.h"

void cg_words_print_contents(Printer *printer, SymbolId id);

#endif
