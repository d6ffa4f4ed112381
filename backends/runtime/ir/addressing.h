// The IR says of each symbol whether it is `dso_local`, and a description chooses its instructions by that. But a
// linker cannot always keep the promise: an absent weak symbol is at 0, however far away that is, and a shared
// library's symbols may be taken over. This corrects the symbols for such cases, once, between reading and compiling.
#ifndef CG_IR_ADDRESSING_H
#define CG_IR_ADDRESSING_H

#include "ir/module.h"

// A whole program, such as an image, has no shared library. This also refuses a code model that the description lacks.
void cg_addressing_settle(Context *context, bool is_whole_program);

#endif
