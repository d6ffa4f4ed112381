// Machine code as text that reads back, so that a pass can be watched and tested alone. docs/machine-ir.md has the
// grammar.
#ifndef CG_MIR_TEXT_H
#define CG_MIR_TEXT_H

#include "mir/code.h"
#include "support/text.h"

void cg_code_print(const Code *code, CgText *out);

// Reads one function from text that ends with a NUL, and verifies it. A symbol that the module lacks is declared there.
Code *cg_code_read(Context *context, const char *text);

#endif
