#include "call_graph.h"

#include "mir/shared.h"

static CallNode *node_of(CallGraph *graph, SymbolId symbol) {
    while (module_symbol(graph->context, symbol)->kind == SYMBOL_ALIAS)
        symbol = module_symbol(graph->context, symbol)->target;
    return &graph->nodes.items[symbol];
}

static void make_nodes(CallGraph *graph) {
    while (graph->nodes.count < graph->context->module->symbols.count)
        ARRAY_PUSH(&graph->context->module_arena, graph->nodes, (CallNode){0});
}

static void add_instruction(CallGraph *graph, CallNode *caller, const Code *code, const CodeInstruction *instruction) {
    const CodeOperand *operands = code_operands(code, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (operands[i].kind != CODE_SYMBOL)
            continue;
        CallNode *named = node_of(graph, operands[i].id);
        if (code_has(code, instruction, INSTRUCTION_CALLS | INSTRUCTION_RETURNS))
            ARRAY_PUSH(&graph->context->module_arena, caller->callees, (SymbolId)(named - graph->nodes.items));
        else
            named->is_loose = true;
    }
}

// A function may enter a shared routine past some of its calls, so each counts just those that it has given up.
void cg_call_graph_add(void *consumer, const Code *code) {
    CallGraph *graph = consumer;
    make_nodes(graph);
    if (code->routine)
        return;
    CallNode *caller = node_of(graph, code->symbol);
    caller->is_loose |= code->frame->is_handler;
    FOR_EACH_BLOCK (block, code) {
        FOR_EACH_INSTRUCTION (instruction, code, block) {
            const Detour *detour = code_detour(code, instruction);
            if (!detour)
                add_instruction(graph, caller, code, instruction);
            else
                FOR_EACH_REPLACED (replaced, code, detour)
                    add_instruction(graph, caller, code, replaced);
        }
    }
}

// ---- Circles, by Tarjan's method ----

typedef struct {
    CallGraph *graph;
    uint32_t
        *lowest; // by symbol: 0 until it is visited, and then the earliest place on the stack that it leads back to
    ARRAY(SymbolId) stack;
} CircleSearch;

static void visit(CircleSearch *search, SymbolId symbol) {
    CallGraph *graph = search->graph;
    CallNode *node = &graph->nodes.items[symbol];
    ARRAY_PUSH(&graph->context->module_arena, search->stack, symbol);
    uint32_t place = search->lowest[symbol] = search->stack.count;
    for (uint32_t i = 0; i < node->callees.count; i++) {
        SymbolId callee = node->callees.items[i];
        if (!search->lowest[callee])
            visit(search, callee);
        if (graph->nodes.items[callee].leader)
            continue;
        node->is_reentrant = true;
        if (search->lowest[callee] < search->lowest[symbol])
            search->lowest[symbol] = search->lowest[callee];
    }
    while (search->lowest[symbol] == place && search->stack.count >= place) {
        SymbolId member = search->stack.items[--search->stack.count];
        graph->nodes.items[member].leader = symbol;
        ARRAY_PUSH(&graph->context->module_arena, graph->order, member);
    }
}

// ---- What may start at any time ----

static void loosen(CallGraph *graph, CallNode *node) {
    node->is_loose = node->is_reentrant = true;
    for (uint32_t i = 0; i < node->callees.count; i++) {
        CallNode *callee = &graph->nodes.items[node->callees.items[i]];
        if (!callee->is_loose || !callee->is_reentrant)
            loosen(graph, callee);
    }
}

static void note_mentions(CallGraph *graph, const Reached *reached) {
    SymbolId entry = cg_module_find(graph->context, "main");
    for (uint32_t i = 0; i < reached->queue.count; i++) {
        const Symbol *symbol = module_symbol(graph->context, reached->queue.items[i]);
        node_of(graph, reached->queue.items[i])->is_loose |= symbol->retained && reached->queue.items[i] != entry;
        for (uint32_t k = 0; k < symbol->fixups.count; k++)
            node_of(graph, symbol->fixups.items[k].symbol)->is_loose = true;
    }
}

void cg_call_graph_analyse(CallGraph *graph, const Reached *reached) {
    make_nodes(graph);
    note_mentions(graph, reached);
    graph->order.count = 0;
    for (SymbolId id = 1; id < graph->nodes.count; id++)
        graph->nodes.items[id].leader = 0;
    CircleSearch search = {.graph = graph,
                           .lowest = ARENA_NEW(&graph->context->module_arena, uint32_t, graph->nodes.count)};
    for (SymbolId id = 1; id < graph->nodes.count; id++)
        if (!search.lowest[id])
            visit(&search, id);
    for (SymbolId id = 1; id < graph->nodes.count; id++)
        if (graph->nodes.items[id].is_loose)
            loosen(graph, &graph->nodes.items[id]);
}
