// Prints finished machine code as assembly.
#ifndef CG_EMIT_PRINT_H
#define CG_EMIT_PRINT_H

#include "emit/symbols.h"
#include "mir/code.h"

// A finished function, with its section, linkage and labels.
void cg_print_function(Printer *printer, const Code *code);

// One finished instruction of `function`, with no indentation before it and no line break after.
void cg_print_instruction(Printer *printer, SymbolId function, const InstructionInfo *info,
                          const CodeOperand *operands);

// Puts the instructions from `start` on in one line, with semicolons between them.
void cg_print_join_lines(CgText *text, size_t start);

// The label of a block, which lasts as long as the function.
const char *cg_print_spell_block(Printer *printer, SymbolId function, BlockId block);

#endif
