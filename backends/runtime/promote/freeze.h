#ifndef CG_PROMOTE_FREEZE_H
#define CG_PROMOTE_FREEZE_H

#include "ir/function.h"

// Removes each OP_FREEZE. It comes after promotion, which turns loads into undef and into what was stored.
void cg_freeze_remove(Context *context, Function *function);

#endif
