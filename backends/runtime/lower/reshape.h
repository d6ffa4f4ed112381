// The optimiser's favourite forms suit machines whose every operation is one instruction, and where only time counts.
// For a narrow machine, or a function that is to be small, this changes some of them back before they are lowered.
#ifndef CG_LOWER_RESHAPE_H
#define CG_LOWER_RESHAPE_H

#include "ir/function.h"

void cg_reshape_function(Context *context, Function *input);

#endif
