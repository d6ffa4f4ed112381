// A vectorised loop reaches each array as `base + i * size + offset`. Where no address has that form, every round would
// compute it anew. So each array gets a pointer that steps with the loop, and the loop ends by one of those.
#ifndef CG_LOWER_STRIDES_H
#define CG_LOWER_STRIDES_H

#include "ir/function.h"

// Changes the input, before it is lowered.
void cg_strides_step_pointers(Context *context, Function *input);

#endif
