// Lowering: from any types and operators to those that the machine's rules cover.
#ifndef CG_LOWER_LOWER_H
#define CG_LOWER_LOWER_H

#include "ir/function.h"

// Needs cg_flow_analyse to have run on `input`, and runs it on the result. There, a node of a type that is not legal
// appears only as the inner part of a Coverage entry. Nodes that nothing needs may remain, as OP_NONE or unused.
Function *cg_lower_function(Context *context, Function *input);

#endif
