// Writes a function as text, to see what a pass has made of it.
#ifndef CG_IR_PRINT_H
#define CG_IR_PRINT_H

#include "ir/function.h"
#include "support/text.h"

// Serves before and after lowering. Constants, symbols and frame addresses are written where they are used.
void cg_function_print(Context *context, const Function *function, CgText *text);

#endif
