// Prints the lines of described instructions, which are most of an assembly file. An instruction's text and the names
// of the registers are cut into pieces of one size when first wanted, so that a piece is copied with no loop.
#ifndef CG_EMIT_TEMPLATES_H
#define CG_EMIT_TEMPLATES_H

#include "emit/symbols.h"
#include "mir/code.h"

// Whether the character ends a line of an instruction's text, and the next line has no tab of its own.
static inline bool templates_needs_tab(const char *character) {
    return character[0] == '\n' && character[1] != '\t';
}

// Prints any operand, in any way that a piece may ask for.
typedef void OperandPrinter(Printer *printer, SymbolId function, const InstructionInfo *info,
                            const TemplatePiece *piece, const CodeOperand *operand);

// Prints a tab and the instruction, whose opcode is one of the machine's own.
void cg_templates_print(Printer *printer, const Code *code, const CodeInstruction *instruction,
                        OperandPrinter *print_operand);

#endif
