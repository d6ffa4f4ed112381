// Reads LLVM IR text: first all of a file but the bodies of its functions, and later each body when its turn comes.
#ifndef CG_READ_READ_H
#define CG_READ_READ_H

#include "ir/function.h"

// Adds an IR file to the module, which the first call creates. `text` ends with a NUL and outlives the module.
void cg_module_read(Context *context, const char *file, const char *text, size_t length);

// Reads and verifies the body of a defined function, and runs cg_flow_analyse on it. This is the first step in
// compiling the function, so it also starts the function's additions: see ir/additions.h.
Function *cg_function_read(Context *context, SymbolId symbol);

typedef void SymbolVisitor(void *visitor, SymbolId symbol);

// A quick look at a body that is not read yet: visits what each plain name after an @ stands for. It misses names in
// quotes, and may take text in a string or a comment for a name.
void cg_function_skim(const Context *context, SymbolId function, SymbolVisitor *visit, void *visitor);

#endif
