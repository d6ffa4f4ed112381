// Takes each function of a module through the compiler alone, so that one which fails does not stop the rest.
#include "backends/survey/suggest/prices.h"

#include "backends/survey/suggest/shapes.h"
#include "ir/addressing.h"
#include "lower/lower.h"
#include "passes.h"
#include "promote/arrays.h"
#include "promote/freeze.h"
#include "read/read.h"
#include "support/bits.h"
#include "targets.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Context context;
    PricedCode code;
    ARRAY(SymbolId) functions;
    SymbolId current;

    CodePrice price;
    ShapeVisitor *visit;
    void *visitor;
} Pricing;

static void read_module(void *data) {
    Pricing *pricing = data;
    Context *context = &pricing->context;
    for (const CgSource *source = pricing->code.sources; source < pricing->code.sources + pricing->code.source_count;
         source++)
        cg_module_read(context, source->name, source->text, source->length);
    context->failure.file = NULL;
    cg_addressing_settle(context, false);
    cg_targets_check_files(context);
    for (SymbolId id = 1; id < context->module->symbols.count; id++)
        if (module_symbol(context, id)->kind == SYMBOL_FUNCTION && module_symbol(context, id)->defined)
            ARRAY_PUSH(&context->module_arena, pricing->functions, id);
}

static bool open_module(Pricing *pricing, const Machine *machine, PricedCode code) {
    *pricing = (Pricing){.context = {.machine = machine, .features = code.features}, .code = code};
    Context *context = &pricing->context;
    context->forced_on = code.are_probes ? code.features : 0;
    context->forced_off = code.are_probes ? ~code.features & bits_mask(machine->feature_count) : 0;
    context->module_arena.failure = context->worker_arena.failure = &context->failure;
    context->function_arena.failure = context->pass_arena.failure = &context->failure;
    return !code.source_count || cg_attempt(&context->failure, read_module, pricing);
}

static void close_module(Pricing *pricing) {
    cg_arena_release(&pricing->context.module_arena);
    cg_arena_release(&pricing->context.worker_arena);
    cg_arena_release(&pricing->context.function_arena);
    cg_arena_release(&pricing->context.pass_arena);
}

static bool work_on(Pricing *pricing, uint32_t index, void (*work)(void *pricing)) {
    Context *context = &pricing->context;
    pricing->current = pricing->functions.items[index];
    context->failure.file = module_symbol(context, pricing->current)->file;
    cg_arena_reset(&context->function_arena);
    cg_arena_reset(&context->pass_arena);
    return cg_attempt(&context->failure, work, pricing);
}

// ---- Prices ----

// A probe calls nothing itself, so a call there is to a routine.
static void add_instruction(Pricing *pricing, const Code *code, const CodeInstruction *instruction, uint32_t weight) {
    enum { LINE_OF_STORE = 2 }; // see gauges.c
    const InstructionInfo *info = code_info(code, instruction);
    bool returns = info->properties & INSTRUCTION_RETURNS;
    bool has_callee = instruction->operand_count && code_operands(code, instruction)->kind == CODE_SYMBOL;
    bool calls = info->properties & INSTRUCTION_CALLS || (returns && has_callee);
    if ((returns && !calls) || (pricing->code.are_probes && instruction->line == LINE_OF_STORE))
        return;
    pricing->price.cost += (int64_t)(info->cost + (calls ? PRICE_OF_ROUTINE : 0)) * weight;
    pricing->price.bytes += code_size(code, instruction);
    pricing->price.calls |= calls;
    pricing->price.loops |= weight > 1;
}

static void price_function(void *data) {
    Pricing *pricing = data;
    const Code *code = cg_passes_compile(&pricing->context, pricing->current);
    FOR_EACH_BLOCK (block, code)
        FOR_EACH_INSTRUCTION (instruction, code, block)
            add_instruction(pricing, code, instruction, shapes_weight(code_block(code, block)->frequency));
}

// The place and any numbers are left out, since they differ for one reason.
static uint64_t reason_of(const Failure *failure) {
    uint64_t hash = 0;
    for (const char *next = strstr(failure->message, "error: "); next && *next; next++)
        hash = isalpha((unsigned char)*next) ? hash * 131 + (unsigned char)*next : hash;
    return hash | 1;
}

void prices_take(const Machine *machine, PricedCode code, const bool *wanted, CodePrice *prices) {
    Pricing pricing;
    bool is_read = open_module(&pricing, machine, code);
    for (uint32_t i = 0; i < (code.are_probes ? code.source_count : pricing.functions.count); i++) {
        if (wanted && !wanted[i])
            continue;
        pricing.price = (CodePrice){0};
        bool compiles = is_read && work_on(&pricing, i, price_function);
        prices[i] = compiles ? pricing.price : (CodePrice){.failure = reason_of(&pricing.context.failure)};
    }
    close_module(&pricing);
}

// ---- Reading, and shapes ----

static Function *read_current(Pricing *pricing) {
    cg_targets_enter(&pricing->context, pricing->current);
    return cg_function_read(&pricing->context, pricing->current);
}

static void read_function(void *pricing) {
    read_current(pricing);
}

bool prices_count(const Machine *machine, PricedCode code, uint32_t *count, char *error, size_t room) {
    Pricing pricing;
    bool is_read = open_module(&pricing, machine, code);
    for (uint32_t i = 0; i < pricing.functions.count && is_read; i++)
        is_read = work_on(&pricing, i, read_function);
    *count = pricing.functions.count;
    (void)snprintf(error, room, "%s", pricing.context.failure.message);
    close_module(&pricing);
    return is_read;
}

static void find_shapes(void *data) {
    Pricing *pricing = data;
    Context *context = &pricing->context;
    Function *function = read_current(pricing);
    cg_arrays_promote(context, function);
    cg_freeze_remove(context, function);
    function = cg_lower_function(context, function);
    cg_flow_analyse(context, function);
    shapes_visit(context, function, pricing->visit, pricing->visitor);
}

void prices_visit_shapes(const Machine *machine, PricedCode code, ShapeVisitor *visit, void *visitor) {
    Pricing pricing;
    open_module(&pricing, machine, code);
    pricing.visit = visit;
    pricing.visitor = visitor;
    for (uint32_t i = 0; i < pricing.functions.count; i++)
        work_on(&pricing, i, find_shapes);
    close_module(&pricing);
}
