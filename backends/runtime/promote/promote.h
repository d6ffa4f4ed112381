// Keeps local variables in SSA values instead of on the stack, which is most of what unoptimised IR lacks.
#ifndef CG_PROMOTE_PROMOTE_H
#define CG_PROMOTE_PROMOTE_H

#include "ir/function.h"

// Promotes each object whose address is used only by plain loads and stores that do not partly overlap. An object that
// is left unused gets size 0. Nodes may be renumbered; the results of cg_flow_analyse are needed, and stay valid.
void cg_promote_objects(Context *context, Function *function);

#endif
