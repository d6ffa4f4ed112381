// Puts the frames of functions that are never entered twice at once at fixed addresses. They share one variable, in
// which a function's frame lies beyond those of all that may be calling it. So they take no more than a stack would.
#ifndef CG_FIXED_FRAMES_H
#define CG_FIXED_FRAMES_H

#include "call_graph.h"

// Sets Symbol.fixed_frame to a variable of the function's own. The graph has been analysed.
void cg_fixed_frames_choose(const CallGraph *graph, const Reached *reached);

// Once each of those has its size, makes them names for parts of one variable. Gives that.
SymbolId cg_fixed_frames_overlay(const CallGraph *graph);

#endif
