// Guesses how often each block runs.
#ifndef CG_IR_FREQUENCY_H
#define CG_IR_FREQUENCY_H

#include "ir/function.h"

// The last step of cg_flow_analyse: it needs the order and the loops, and frequencies of zero.
void cg_frequency_estimate(Context *context, Function *function);

#endif
