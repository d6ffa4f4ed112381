// Which functions of a whole program call which, read from their finished code, and so which can be entered again
// before they have returned.
#ifndef CG_CALL_GRAPH_H
#define CG_CALL_GRAPH_H

#include "ir/reached.h"
#include "mir/code.h"

typedef struct {
    ARRAY(SymbolId) callees;
    // It may start at any time: it is a handler, or its address is taken, or something outside the module names it.
    bool is_loose;

    // From cg_call_graph_analyse:
    bool is_reentrant;
    SymbolId leader; // the same for all functions that call each other in a circle
} CallNode;

typedef struct {
    Context *context;
    ARRAY(CallNode) nodes; // by SymbolId
    ARRAY(SymbolId) order; // callees before their callers, and a circle's members together
} CallGraph;

// A CodeConsumer, for a CallGraph. The code names symbols by their ids in the module.
void cg_call_graph_add(void *consumer, const Code *code);

// More code may be added afterwards, and the graph analysed again.
void cg_call_graph_analyse(CallGraph *graph, const Reached *reached);

#endif
