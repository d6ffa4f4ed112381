// The functions whose calls a description binds to rules, by its Intrinsic records.
#ifndef CG_IR_BINDINGS_H
#define CG_IR_BINDINGS_H

#include "machine/context.h"

// The OP_INTRINSIC pattern of a rule for the function of that name, or NULL if none has its features on.
const Expression *cg_bindings_find(const Context *context, const char *name);

#endif
