// Prints machine code: as assembly once it is finished, and for people at any stage.
#ifndef CG_EMIT_PRINT_H
#define CG_EMIT_PRINT_H

#include "emit/symbols.h"
#include "mir/code.h"

#include <stdio.h>

// A finished function, with its section, linkage and labels.
void cg_print_function(Printer *printer, const Code *code);

// One finished instruction of `function`, with no indentation before it and no line break after.
void cg_print_instruction(Printer *printer, SymbolId function, Opcode opcode, const CodeOperand *operands);

// Shows code at any stage, an instruction to a line: `%3:i64 = ADD %1, $a0`.
void cg_print_unfinished(const Context *context, const Code *code, FILE *stream);

#endif
