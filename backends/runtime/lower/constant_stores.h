// Constants that are stored side by side, as when a struct is filled in, take fewer and wider stores.
#ifndef CG_LOWER_CONSTANT_STORES_H
#define CG_LOWER_CONSTANT_STORES_H

#include "ir/function.h"

void cg_constant_stores_join(Context *context, Function *input);

#endif
