#ifndef CG_LOWER_COUNTERS_H
#define CG_LOWER_COUNTERS_H

#include "ir/function.h"

// Makes each counter that only counts a loop's rounds go down to zero, where its step sets the flags for the branch.
void cg_counters_reverse(Context *context, Function *input);

#endif
