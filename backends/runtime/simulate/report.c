// What the simulator says about a run: faults, the trace and the summary.
#include "emit/print.h"
#include "ir/metadata.h"
#include "simulate/pipeline.h"
#include "simulate/processor.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

enum { SHOWN_CALLERS = 8, SHOWN_INLINED_CALLS = 4 };

static const char *function_name(const Simulator *simulator, const LoadedInstruction *step) {
    return module_symbol(simulator->context, step->function)->name;
}

// Appends the instruction to the scratch text, on one line.
static void show_instruction(Simulator *simulator, const LoadedInstruction *step) {
    CgText *text = simulator->options.scratch;
    size_t start = text->length;
    cg_print_instruction(&simulator->printer, step->function, &simulator->machine->instructions[step->opcode],
                         step->operands);
    cg_printer_flush(&simulator->printer);
    cg_print_join_lines(text, start);
}

static void show_position(CgText *text, const char *lead, SourcePosition position) {
    cg_text_printf(text, "%s%s:%" PRIu32, lead, cg_metadata_file_name(position.file), position.line);
}

// Appends " (prog.c:12)" if the IR says so, with the calls that were inlined there, up to a number.
static void show_location(CgText *text, const Metadata *location, uint32_t calls) {
    if (!cg_metadata_position(location).line)
        return;
    for (uint32_t i = 0; location && i <= calls; i++) {
        show_position(text, i ? ", inlined at " : " (", cg_metadata_position(location));
        location = cg_metadata_node(location, META_KEY_INLINED_AT);
    }
    cg_text_character(text, ')');
}

static void show_place(Simulator *simulator, const LoadedInstruction *step) {
    CgText *text = simulator->options.scratch;
    cg_text_printf(text, "@%s", function_name(simulator, step));
    show_location(text, step->location, SHOWN_INLINED_CALLS);
    if (!step->opcode)
        return;
    cg_text_string(text, ", at `");
    show_instruction(simulator, step);
    cg_text_character(text, '`');
}

void cg_report_fault(Simulator *simulator, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (simulator->processor)
        cg_image_report_fault(simulator->processor, cause);

    CgText *text = simulator->options.scratch;
    text->length = 0;
    const LoadedInstruction *blamed = &simulator->steps.items[simulator->current];
    show_place(simulator, blamed);
    cg_text_printf(text, ": %s", cause);
    for (uint32_t depth = simulator->activations.count, shown = 0; depth-- > 0 && shown < SHOWN_CALLERS; shown++) {
        LoadedId call = simulator->activations.items[depth].call;
        if (!call || call == simulator->current)
            continue;
        const LoadedInstruction *caller = &simulator->steps.items[call];
        cg_text_string(text, "\n  called from ");
        show_place(simulator, caller);
        // A function that the host serves has no line of its own, and nor has a shared routine.
        if (!module_symbol(simulator->context, blamed->function)->defined || blamed->is_in_shared_routine)
            blamed = caller;
    }
    cg_text_character(text, '\0');
    const Symbol *function = module_symbol(simulator->context, blamed->function);
    SourcePosition source = cg_metadata_position(blamed->location);
    if (!source.line)
        source = cg_metadata_position(function->subprogram);
    uint32_t ir_line = blamed->line ? blamed->line : function->line;
    simulator->context->failure.file = source.line ? cg_metadata_file_name(source.file) : function->file;
    cg_fail_at(&simulator->context->failure, source.line ? source.line : ir_line, "in %s", text->bytes);
}

// ---- The trace ----

// In hexadecimal, with a question mark for a digit that holds poison.
static void show_bits(CgText *text, Scalar scalar, uint32_t width) {
    for (uint32_t digit = (width + 3) / 4; digit-- > 0;) {
        bool poisoned = cg_wide_shift_right(scalar.poison, 4 * digit).low & 15;
        cg_text_character(text,
                          "0123456789abcdef?"[poisoned ? 16 : cg_wide_shift_right(scalar.value, 4 * digit).low & 15]);
    }
}

static void show_register(Simulator *simulator, uint32_t physical) {
    CgText *text = simulator->options.scratch;
    const RegisterInfo *info = &simulator->machine->registers->registers[physical];
    if (info->constant)
        return;
    Fields span = simulator->registers[physical].span;
    cg_text_printf(text, " %s=", info->name);
    for (uint32_t word = (span.width + 63) / 64; word-- > 0;) {
        Fields part = cg_span_slice(&simulator->context->function_arena, span, 64 * word, 64);
        show_bits(text, cg_span_read(simulator, part), part.width);
    }
}

void cg_report_access(Simulator *simulator, TracedStore access) {
    CgText *text = simulator->options.scratch;
    cg_text_printf(text, " %s[%" PRIx64 "]=", access.space ? simulator->machine->spaces->spaces[access.space].name : "",
                   access.address >> simulator->spaces[access.space]->shift);
    show_bits(text, (Scalar){wide_of(access.cell.value), wide_of(access.cell.poison)}, 8 * access.size);
}

// `shown` has a bit for each unit of the registers so far.
static void show_once(Simulator *simulator, uint64_t *shown, PhysicalRegister physical) {
    const RegisterInfo *info = &simulator->machine->registers->registers[physical];
    bool is_new = false;
    for (uint32_t i = 0; i < info->unit_count; i++) {
        is_new |= !bitset_has(shown, info->units[i]);
        bitset_add(shown, info->units[i]);
    }
    if (is_new)
        show_register(simulator, physical);
}

void cg_report_changes(Simulator *simulator) {
    const LoadedInstruction *step = &simulator->steps.items[simulator->current];
    const InstructionInfo *info = &simulator->machine->instructions[step->opcode];
    CgArena *arena = &simulator->context->function_arena;
    uint64_t *shown = ARENA_NEW(arena, uint64_t, bitset_words(simulator->machine->registers->unit_count));
    for (uint32_t i = 0; i < info->output_count; i++)
        show_once(simulator, shown, (PhysicalRegister)step->operands[i].id);
    for (const PhysicalRegister *def = info->implicit_defs; def && *def; def++)
        show_once(simulator, shown, *def);
    for (uint32_t i = 0; i < simulator->written.count; i++)
        show_once(simulator, shown, simulator->written.items[i]);
    for (uint32_t i = 0; i < simulator->stores.count; i++)
        cg_report_access(simulator, simulator->stores.items[i]);
    simulator->stores.count = simulator->written.count = 0;
    cg_arena_reset(arena);
}

void cg_report_trace(Simulator *simulator) {
    enum { CHANGES_COLUMN = 48 };
    const LoadedInstruction *step = &simulator->steps.items[simulator->current];
    CgText *text = simulator->options.scratch;
    text->length = 0;
    cg_text_string(text, function_name(simulator, step));
    show_location(text, step->location, 0);
    cg_text_string(text, ": ");
    if (step->opcode)
        show_instruction(simulator, step);
    else
        cg_text_string(text, "(on the host)");
    size_t plain_length = text->length;
    while (text->length < CHANGES_COLUMN)
        cg_text_character(text, ' ');
    size_t padded_length = text->length;

    cg_report_changes(simulator);
    if (text->length == padded_length)
        text->length = plain_length;
    cg_text_character(text, '\n');
    (void)fwrite(text->bytes, 1, text->length, simulator->options.log);
}

// ---- The summary ----

typedef struct {
    uint64_t instructions, cost, cycles;
    uint32_t function; // a SymbolId; in an image, 1 + the index of a symbol, or 0. For a line, its order.
    const char *line;
} Tally;

static int costliest_first(const void *left, const void *right) {
    const Tally *a = left, *b = right;
    if (a->cost != b->cost)
        return a->cost > b->cost ? -1 : 1;
    return (a->function > b->function) - (a->function < b->function);
}

static void show_tally(const Simulator *simulator, const Tally *tally, const char *name) {
    (void)fprintf(simulator->options.log, "%14" PRIu64 " %14" PRIu64, tally->instructions, tally->cost);
    if (simulator->pipeline)
        (void)fprintf(simulator->options.log, " %14" PRIu64, tally->cycles);
    (void)fprintf(simulator->options.log, "  %s\n", name);
}

static void add_to_tally(const Simulator *simulator, LoadedId id, Tally *tally) {
    const LoadedInstruction *step = &simulator->steps.items[id];
    if (!step->opcode)
        return;
    if (!simulator->pipeline || !timing_of(simulator->machine, step->opcode)->is_unwritten)
        tally->instructions += step->executions;
    tally->cost += step->executions * simulator->machine->instructions[step->opcode].cost;
    tally->cycles += step->cycles;
}

static uint32_t owner_of(const Simulator *simulator, LoadedId id) {
    const Processor *processor = simulator->processor;
    if (!processor)
        return simulator->steps.items[id].function;
    const ImageSymbol *symbol =
        cg_image_symbol_at(processor, code_image_offset(simulator->machine) + processor->fetched.items[id].address);
    return symbol ? 1 + (uint32_t)(symbol - processor->image.symbols.items) : 0;
}

static const char *owner_name(const Simulator *simulator, uint32_t owner) {
    if (!simulator->processor)
        return module_symbol(simulator->context, owner)->name;
    CgText *text = simulator->options.scratch;
    text->length = 0;
    cg_image_write_name(text, owner ? simulator->processor->image.symbols.items[owner - 1].name : "(no symbol)");
    cg_text_character(text, '\0');
    return text->bytes;
}

static void show_heading(const Simulator *simulator, const char *before, const char *name) {
    (void)fprintf(simulator->options.log, "%s%14s %14s%s  %s\n", before, "instructions", "cost",
                  simulator->pipeline ? "         cycles" : "", name);
}

// Appends "prog.c:12", or nothing if there is no debug information for the step.
static void describe_source_line(const Simulator *simulator, LoadedId id, CgText *text) {
    const Processor *processor = simulator->processor;
    SourcePosition position = cg_metadata_position(simulator->steps.items[id].location);
    if (processor)
        cg_image_describe_line_at(processor, text, "", processor->fetched.items[id].address);
    else if (position.line)
        show_position(text, "", position);
}

static void summarise_lines(Simulator *simulator) {
    enum { SHOWN_LINES = 10 };
    CgArena *arena = &simulator->context->function_arena;
    CgText *text = simulator->options.scratch;
    NameTable lines = {0};
    ARRAY(Tally) tallies = {0};
    for (LoadedId id = 1; id < simulator->steps.count; id++) {
        text->length = 0;
        if (simulator->steps.items[id].executions)
            describe_source_line(simulator, id, text);
        if (!text->length)
            continue;
        const char *line = cg_arena_text(arena, text->bytes, text->length);
        NameEntry *known = cg_name_table_enter(&lines, arena, cg_span_of(line));
        if (!known->number) {
            ARRAY_PUSH(arena, tallies, (Tally){.function = tallies.count, .line = line});
            known->number = tallies.count;
        }
        assert(tallies.items);
        add_to_tally(simulator, id, &tallies.items[known->number - 1]);
    }
    if (!tallies.count)
        return;
    qsort(tallies.items, tallies.count, sizeof(Tally), costliest_first);
    show_heading(simulator, "\n", "line");
    for (uint32_t i = 0; i < tallies.count && i < SHOWN_LINES; i++)
        show_tally(simulator, &tallies.items[i], tallies.items[i].line);
}

void cg_report_summary(Simulator *simulator) {
    uint32_t count = simulator->processor ? simulator->processor->image.symbols.count + 1 : simulator->symbols.count;
    Tally *tallies = ARENA_NEW(&simulator->context->function_arena, Tally, count);
    for (uint32_t owner = 0; owner < count; owner++)
        tallies[owner].function = owner;
    for (LoadedId id = 1; id < simulator->steps.count; id++)
        add_to_tally(simulator, id, &tallies[owner_of(simulator, id)]);
    qsort(tallies, count, sizeof *tallies, costliest_first);

    show_heading(simulator, "", "function");
    Tally total = {0};
    for (const Tally *tally = tallies; tally < tallies + count; tally++) {
        if (tally->instructions)
            show_tally(simulator, tally, owner_name(simulator, tally->function));
        total.instructions += tally->instructions;
        total.cost += tally->cost;
        total.cycles += tally->cycles;
    }
    show_tally(simulator, &total, "(total)");
    summarise_lines(simulator);
}
