// Decides which functions are compiled, and in what order. What a function needs is read from its finished code, so a
// library routine counts as reached only if a call to it survives lowering and selection.
#include "program.h"

#include "fixed_frames.h"
#include "ir/additions.h"
#include "ir/addressing.h"
#include "ir/exceptions.h"
#include "ir/neighbours.h"
#include "observer.h"
#include "passes.h"
#include "read/library.h"
#include "read/read.h"
#include "share/share.h"
#include "targets.h"
#include "workers.h"

#include <inttypes.h>

void cg_program_merge(Context *context, Code *code, const Additions *additions) {
    if (!additions->symbols.count && !additions->unused_labels.count)
        return;
    const SymbolId *merged = cg_additions_merge(context, additions);
    for (uint32_t i = 0; i < code->operands.count; i++)
        if (code->operands.items[i].kind == CODE_SYMBOL)
            code->operands.items[i].id = additions_merged_id(merged, code->operands.items[i].id);
    for (uint32_t i = 0; i < code->memory.count; i++)
        if (code->memory.items[i].object_kind == OBJECT_SYMBOL)
            code->memory.items[i].object = additions_merged_id(merged, code->memory.items[i].object);
}

static void reach(Context *context, Reached *reached, SymbolId symbol) {
    if (!symbol || reached_has(reached, symbol))
        return;
    while (reached->flags.count <= symbol)
        ARRAY_PUSH(&context->module_arena, reached->flags, false);
    reached->flags.items[symbol] = true;
    ARRAY_PUSH(&context->module_arena, reached->queue, symbol);
}

// What an earlier compilation of the program has added to the module counts only if this one needs it too.
static void reach_roots(Context *context, Reached *reached, bool only_reached) {
    const Module *module = context->module;
    SymbolId end = only_reached ? 0 : module->first_rehearsed ? module->first_rehearsed : module->symbols.count;
    for (SymbolId id = 1; id < module->symbols.count; id++) {
        const Symbol *symbol = module_symbol(context, id);
        if (symbol->defined && (symbol->retained || (id < end && symbol->kind != SYMBOL_LABEL)))
            reach(context, reached, id);
    }
    if (only_reached)
        reach(context, reached, cg_module_find(context, "main"));
    for (uint32_t i = 0; i < module->constructors.count; i++)
        reach(context, reached, module->constructors.items[i].function);
    for (uint32_t i = 0; i < module->destructors.count; i++)
        reach(context, reached, module->destructors.items[i].function);
}

static void reach_from_code(Context *context, Reached *reached, const Code *code) {
    if (code->has_landings)
        reach(context, reached, code->frame->exceptions->personality);
    for (uint32_t i = 0; code->has_landings && i < code->frame->exceptions->types.count; i++)
        reach(context, reached, code->frame->exceptions->types.items[i]);
    FOR_EACH_BLOCK (block, code) {
        FOR_EACH_INSTRUCTION (instruction, code, block) {
            const CodeOperand *operands = code_operands(code, instruction);
            for (uint32_t k = 0; instruction->opcode != OPCODE_LABEL && k < instruction->operand_count; k++)
                if (operands[k].kind == CODE_SYMBOL)
                    reach(context, reached, operands[k].id);
        }
    }
}

static void reach_from_data(Context *context, Reached *reached, const Symbol *symbol) {
    reach(context, reached, symbol->target);
    reach(context, reached, symbol->next_neighbour);
    for (uint32_t i = 0; i < symbol->fixups.count; i++) {
        reach(context, reached, symbol->fixups.items[i].symbol);
        reach(context, reached, symbol->fixups.items[i].relative_to);
    }
}

// Padding and the stack need more, but only a linker and a run can tell how much.
static void check_data_fits(Context *context, const Reached *reached) {
    const Machine *machine = context->machine;
    if (machine->data_address_bits >= 64)
        return;
    uint64_t room = ((uint64_t)1 << machine->data_address_bits) - machine->data_start;
    uint64_t total = 0;
    for (uint32_t i = 0; i < reached->queue.count; i++) {
        const Symbol *symbol = module_symbol(context, reached->queue.items[i]);
        total += symbol->kind == SYMBOL_DATA && symbol->defined && !symbol->space ? symbol->size : 0;
        if (total <= room)
            continue;
        context->failure.file = symbol->file;
        cg_fail_at(&context->failure, symbol->line,
                   "@%s does not fit in memory: with it the data takes %" PRIu64 " bytes, and %s has %" PRIu64,
                   symbol->name, total, machine->name, room);
    }
}

// One journey through the symbols that the program reaches.
typedef struct {
    Context *context;
    Reached reached;
    CodeConsumer *consume;
    void *consumer;
    Workers *workers; // NULL on one thread
    uint32_t offered; // how far along the queue the workers have been given its functions
} Journey;

static bool has_body(const Symbol *symbol) {
    return symbol->kind == SYMBOL_FUNCTION && symbol->defined;
}

// Workers get no further than a name that the library may supply, since its file can change the code of the rest.
static void offer_ahead(Journey *journey, uint32_t position) {
    if (journey->offered < position)
        journey->offered = position;
    for (; journey->offered < journey->reached.queue.count; journey->offered++) {
        SymbolId id = journey->reached.queue.items[journey->offered];
        const Symbol *symbol = module_symbol(journey->context, id);
        if (has_body(symbol) ? !cg_workers_offer(journey->workers, id) : !symbol->defined && journey->context->library)
            return;
    }
}

static void compile_symbol(Journey *journey, SymbolId id, bool was_offered) {
    Context *context = journey->context;
    const Symbol *symbol = module_symbol(context, id);
    if (!has_body(symbol)) {
        reach_from_data(context, &journey->reached, symbol);
        return;
    }
    context->failure.file = symbol->file;
    Code *code = was_offered ? cg_workers_take(journey->workers) : NULL;
    if (!code)
        code = cg_passes_compile(context, id);
    cg_program_merge(context, code, context->additions);
    reach_from_code(context, &journey->reached, code);
    journey->consume(journey->consumer, code);
    cg_arena_reset(&context->function_arena);
    cg_observe_time(context, TIME_OF_PRINTING);
}

// A weak reference takes nothing from a library, as in any linker. A file that is taken brings its constructors.
static void ask_library(Context *context, Reached *reached, SymbolId id) {
    const Symbol *symbol = module_symbol(context, id);
    if (symbol->defined || symbol->linkage == LINKAGE_WEAK || !cg_library_supply(context, symbol->name))
        return;
    cg_targets_check_files(context);
    cg_addressing_settle(context, context->library->is_whole_program);
    reach_roots(context, reached, true);
}

typedef ARRAY(SymbolId) AbsentSymbols;

// A file that was read for another name may define one that was passed over, or refer to it other than weakly.
static SymbolId take_arrival(Context *context, Reached *reached, AbsentSymbols *absent) {
    for (uint32_t i = 0; i < absent->count; i++)
        ask_library(context, reached, absent->items[i]);
    for (uint32_t i = 0; i < absent->count; i++) {
        SymbolId id = absent->items[i];
        if (module_symbol(context, id)->defined) {
            absent->items[i] = absent->items[--absent->count];
            return id;
        }
    }
    return 0;
}

// This ends because a symbol is queued once, and a file of the library is read once.
static void travel(void *data) {
    Journey *journey = data;
    Context *context = journey->context;
    Reached *reached = &journey->reached;
    AbsentSymbols absent = {0};
    for (uint32_t next = 0;;) {
        bool is_queued = next < reached->queue.count;
        SymbolId id = is_queued ? reached->queue.items[next++] : take_arrival(context, reached, &absent);
        if (!id && next == reached->queue.count)
            return;
        if (!id)
            continue;
        ask_library(context, reached, id);
        if (is_queued && journey->workers)
            offer_ahead(journey, next - 1);
        compile_symbol(journey, id, is_queued && journey->workers);
        if (context->library && !module_symbol(context, id)->defined)
            ARRAY_PUSH(&context->module_arena, absent, id);
    }
}

static Reached compile_functions(Context *context, bool only_reached, CodeConsumer *consume, void *consumer) {
    Journey journey = {.context = context, .consume = consume, .consumer = consumer};
    reach_roots(context, &journey.reached, only_reached);
    journey.workers = cg_workers_start(context);
    bool has_arrived = cg_attempt(&context->failure, travel, &journey);
    if (journey.workers)
        cg_workers_stop(journey.workers);
    if (!has_arrived)
        longjmp(context->failure.exit, 1);
    return journey.reached;
}

// ---- Neighbours ----

typedef struct {
    Context *context;
    Reached reached, used; // the second by small functions
    bool is_small;         // the function in hand
} MentionFinder;

static void note_mention(void *visitor, SymbolId symbol) {
    MentionFinder *finder = visitor;
    reach(finder->context, &finder->reached, symbol);
    if (finder->is_small)
        reach(finder->context, &finder->used, symbol);
}

static bool is_to_be_small(const Symbol *symbol) {
    return has_body(symbol) && properties_find(&symbol->attributes, "optsize");
}

// Neighbours are kept or dropped together, so a variable is none if only functions that are not reached use it.
void cg_program_arrange_variables(Context *context, bool only_reached) {
    SymbolId small = 1;
    while (small < context->module->symbols.count && !is_to_be_small(module_symbol(context, small)))
        small++;
    if (small == context->module->symbols.count || !cg_neighbours_pay(context->machine))
        return;
    MentionFinder finder = {.context = context};
    reach_roots(context, &finder.reached, only_reached);
    for (uint32_t i = 0; i < finder.reached.queue.count; i++) {
        const Symbol *symbol = module_symbol(context, finder.reached.queue.items[i]);
        finder.is_small = is_to_be_small(symbol);
        if (has_body(symbol))
            cg_function_skim(context, finder.reached.queue.items[i], note_mention, &finder);
        else
            reach_from_data(context, &finder.reached, symbol);
    }
    cg_neighbours_arrange(context, finder.used.queue.items, finder.used.queue.count);
}

// Compiles the program only to learn from its code, so that nothing is shown or checked twice.
static Reached compile_unseen(Context *context, bool only_reached, CodeConsumer *consume, void *consumer) {
    struct Observer *observer = context->observer;
    FILE *remarks = context->remarks;
    bool check = context->check;
    context->observer = NULL;
    context->remarks = NULL;
    context->check = false;
    Reached reached = compile_functions(context, only_reached, consume, consumer);
    context->observer = observer;
    context->remarks = remarks;
    context->check = check;
    return reached;
}

static Reached compile_and_share(Context *context, bool only_reached, CodeConsumer *consume, void *consumer) {
    Rehearsal *rehearsal = cg_share_start_rehearsal(context);
    if (rehearsal) {
        context->module->first_rehearsed = context->module->symbols.count;
        compile_unseen(context, only_reached, cg_share_note_function, rehearsal);
        cg_share_make_plan(rehearsal);
        cg_observe_time(context, cg_passes_find(context, "share"));
    }
    return compile_functions(context, only_reached, consume, consumer);
}

// ---- Fixed frames ----

typedef struct {
    CallGraph graph;
    CodeConsumer *consume;
    void *consumer;
} FixedProgram;

// Only finished code shows which routines a function calls, so the whole program is compiled once for its calls alone.
static void choose_fixed_frames(CallGraph *graph) {
    Reached reached = compile_unseen(graph->context, true, cg_call_graph_add, graph);
    cg_call_graph_analyse(graph, &reached);
    cg_fixed_frames_choose(graph, &reached);
}

static void consume_with_frame(void *consumer, const Code *code) {
    FixedProgram *program = consumer;
    if (code->frame->fixed_symbol)
        module_symbol(code->context, code->frame->fixed_symbol)->size = code->frame->fixed_bytes;
    cg_call_graph_add(&program->graph, code);
    program->consume(program->consumer, code);
}

static Reached compile_with_fixed_frames(Context *context, CodeConsumer *consume, void *consumer) {
    FixedProgram program = {.graph.context = context, .consume = consume, .consumer = consumer};
    choose_fixed_frames(&program.graph);
    Reached reached = compile_and_share(context, true, consume_with_frame, &program);
    cg_call_graph_analyse(&program.graph, &reached);
    SymbolId frames = cg_fixed_frames_overlay(&program.graph);
    if (module_symbol(context, frames)->size)
        reach(context, &reached, frames);
    return reached;
}

Reached cg_program_compile(Context *context, bool only_reached, CodeConsumer *consume, void *consumer) {
    if (cg_library_supply_wanted(context))
        cg_addressing_settle(context, context->library->is_whole_program);
    cg_targets_check_files(context);
    Reached reached = only_reached && context->machine->calls->has_fixed_frames
                          ? compile_with_fixed_frames(context, consume, consumer)
                          : compile_and_share(context, only_reached, consume, consumer);
    cg_targets_enter_program(context, &reached);
    check_data_fits(context, &reached);
    context->failure.file = NULL;
    return reached;
}
