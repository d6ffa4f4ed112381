// Lowering: from any types and operators to those that the machine's rules cover. It has four layers, and each uses
// only those before it:
//
//   builder/    the output function's nodes and blocks, how a value is held, and what the rules cover
//   legalise/   any operation as legal nodes. Its files call each other in a circle: a wide product is narrower sums
//               and products, and each of those is legalised in its turn
//   abi/        arguments, calls, returns and the stack, by the calling convention
//   this folder the walk over the input, with its phis, switches, atomics and thread-locals
//
// There is one way back up, Builder.call_routine, by which the legaliser has abi/ call a library routine.
#ifndef CG_LOWER_LOWER_H
#define CG_LOWER_LOWER_H

#include "ir/function.h"

// Needs cg_flow_analyse to have run on `input`, and runs it on the result. There, a node of a type that is not legal
// appears only as the inner part of a Coverage entry. Nodes that nothing needs may remain, as OP_NONE or unused.
Function *cg_lower_function(Context *context, Function *input);

#endif
