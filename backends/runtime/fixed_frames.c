#include "fixed_frames.h"

#include "support/bits.h"

static SymbolId add_variable(Context *context, const char *stem) {
    SymbolId id = cg_module_add_private(context, SYMBOL_DATA, stem);
    module_symbol(context, id)->alignment = context->machine->calls->stack_alignment;
    return id;
}

void cg_fixed_frames_choose(const CallGraph *graph, const Reached *reached) {
    Context *context = graph->context;
    for (uint32_t i = 0; i < reached->queue.count; i++) {
        SymbolId id = reached->queue.items[i];
        const Symbol *symbol = module_symbol(context, id);
        if (symbol->kind != SYMBOL_FUNCTION || !symbol->defined || graph->nodes.items[id].is_reentrant)
            continue;
        SymbolId frame = add_variable(context, "frame");
        module_symbol(context, id)->fixed_frame = frame;
    }
}

// Gives the end of the function's frame.
static uint64_t place_frame(const CallGraph *graph, SymbolId id, SymbolId whole, uint64_t start) {
    Context *context = graph->context;
    const Symbol *function = module_symbol(context, id);
    if (!function->fixed_frame)
        return start;
    if (graph->nodes.items[id].is_reentrant)
        cg_fail_at(&context->failure, function->line,
                   "@%s has a fixed frame, but may be re-entered; this is a bug in tdc", function->name);
    Symbol *frame = module_symbol(context, function->fixed_frame);
    frame->kind = SYMBOL_ALIAS;
    frame->target = whole;
    frame->offset = (int64_t)start;
    return bits_align_up(start + frame->size, frame->alignment);
}

SymbolId cg_fixed_frames_overlay(const CallGraph *graph) {
    Context *context = graph->context;
    SymbolId whole = add_variable(context, "frames");
    uint64_t *starts = ARENA_NEW(&context->module_arena, uint64_t, graph->nodes.count), size = 0; // by leader
    for (uint32_t i = graph->order.count; i-- > 0;) {
        const CallNode *node = &graph->nodes.items[graph->order.items[i]];
        uint64_t end = place_frame(graph, graph->order.items[i], whole, starts[node->leader]);
        size = end > size ? end : size;
        for (uint32_t k = 0; k < node->callees.count; k++) {
            uint64_t *start = &starts[graph->nodes.items[node->callees.items[k]].leader];
            *start = end > *start ? end : *start;
        }
    }
    module_symbol(context, whole)->size = size;
    return whole;
}
