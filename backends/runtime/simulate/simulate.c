// Loads finished functions, and plays the part of the C start-up code.
#include "frame/stack_access.h"
#include "ir/frame.h"
#include "machine/units.h"
#include "mir/debug.h"
#include "read/library.h"
#include "read/read.h"
#include "simulate/host.h"
#include "simulate/inline.h"
#include "simulate/pipeline.h"

#include <string.h>

// ---- Loading ----

static void keep(Simulator *simulator, PhysicalRegister physical, Fields span) {
    for (uint32_t i = 0; i < span.fields.count; i++) {
        BitField field = span.fields.items[i];
        ARRAY_PUSH(&simulator->context->module_arena, simulator->kept, (Kept){field.cell, physical, field_mask(field)});
    }
}

// A register is narrower without the feature that loads all of it.
static Fields saved_span(Simulator *simulator, PhysicalRegister physical) {
    const Move *load = cg_stack_whole_access(simulator->context, MOVE_LOAD, physical);
    Fields span = simulator->registers[physical].span;
    return load ? cg_span_slice(&simulator->context->module_arena, span, 0, load->bits) : span;
}

static void study_convention(Simulator *simulator) {
    const Machine *machine = simulator->machine;
    const CallTables *calls = machine->calls;
    CgArena *arena = &simulator->context->module_arena;
    simulator->stack_pointer =
        cg_registers_span(simulator, arena, calls->stack_pointer, TYPE_INTEGER(machine->data_address_bits));
    keep(simulator, calls->stack_pointer, simulator->stack_pointer);
    simulator->return_stack = cg_linkage_return_stack(simulator->context);
    if (calls->return_stack)
        keep(simulator, calls->return_stack, simulator->registers[calls->return_stack].span);
    for (const PhysicalRegister *saved = calls->conventions->callee_saved; *saved; saved++)
        if (*saved != calls->return_address && !machine->registers->registers[*saved].reserved)
            keep(simulator, *saved, saved_span(simulator, *saved));
}

Simulator *cg_simulator_new(Context *context, const SimulatorOptions *options) {
    Simulator *simulator = ARENA_NEW(&context->module_arena, Simulator, 1);
    simulator->context = simulator->printer.context = context;
    simulator->machine = context->machine;
    simulator->options = *options;
    simulator->printer.out = options->scratch;
    simulator->steps_left = options->step_limit;
    ARRAY_PUSH(&context->module_arena, simulator->steps, (LoadedInstruction){0});
    cg_registers_lay_out(simulator);
    simulator->usual_clobbers = cg_convention_clobbers(context->machine, &context->module_arena);
    return simulator;
}

// Lowering may have added some.
static void note_symbols(Simulator *simulator) {
    while (simulator->symbols.count < simulator->context->module->symbols.count)
        ARRAY_PUSH(&simulator->context->module_arena, simulator->symbols, (LoadedSymbol){0});
}

// NULL for a call by C's convention, and for anything that is no call.
static const uint64_t *unusual_clobbers(Simulator *simulator, const uint64_t *clobbers) {
    size_t words = bitset_words(simulator->machine->registers->unit_count);
    if (!clobbers || memcmp(clobbers, simulator->usual_clobbers, words * sizeof *clobbers) == 0)
        return NULL;
    return memcpy(ARENA_NEW(&simulator->context->module_arena, uint64_t, words), clobbers, words * sizeof *clobbers);
}

typedef ARRAY(CodeOperand *) LabelOperands;

static void load_instruction(Simulator *simulator, const Code *code, const CodeInstruction *instruction,
                             LabelOperands *labels) {
    CgArena *arena = &simulator->context->module_arena;
    uint32_t count = code_info(code, instruction)->operand_count;
    CodeOperand *operands = cg_arena_reserve(arena, count, sizeof *operands);
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = code_operands(code, instruction)[i];
        if (operands[i].kind == CODE_LABEL)
            ARRAY_PUSH(&simulator->context->function_arena, *labels, &operands[i]);
    }
    ARRAY_PUSH(arena, simulator->steps,
               (LoadedInstruction){.operands = operands,
                                   .clobbers = unusual_clobbers(simulator, instruction->clobbers),
                                   .function = code->symbol,
                                   .line = instruction->line,
                                   .location = code_location(code, instruction),
                                   .opcode = instruction->opcode,
                                   .is_in_shared_routine = code->routine != NULL});
}

void cg_simulator_load(void *consumer, const Code *code) {
    Simulator *simulator = consumer;
    note_symbols(simulator);
    cg_inline_load_files(simulator);
    LoadedId *block_starts = ARENA_NEW(&simulator->context->function_arena, LoadedId, code->blocks.count);
    LabelOperands labels = {0};
    simulator->symbols.items[code->symbol].address = simulator->steps.count;
    FOR_EACH_BLOCK (block, code) {
        block_starts[block] = simulator->steps.count;
        FOR_EACH_INSTRUCTION (instruction, code, block) {
            if (instruction->opcode == OPCODE_LABEL)
                simulator->symbols.items[code_operands(code, instruction)->id].address = simulator->steps.count;
            else if (instruction->opcode == OPCODE_DATA && !instruction->previous)
                block_starts[block] = cg_pools_load_entry(simulator, code_operands(code, instruction));
            else if (code_has(code, instruction, INSTRUCTION_IS_ASSEMBLY))
                cg_inline_load(simulator, code, instruction);
            else if (instruction->opcode >= OPCODE_FIRST_DESCRIBED)
                load_instruction(simulator, code, instruction, &labels);
        }
    }
    for (uint32_t i = 0; i < labels.count; i++)
        labels.items[i]->value = block_starts[labels.items[i]->id];
    cg_inline_place_blocks(simulator, block_starts);
    ARRAY_PUSH(&simulator->context->module_arena, simulator->steps, (LoadedInstruction){.function = code->symbol});
    simulator->steps.items[simulator->symbols.items[code->symbol].address].frame_bytes =
        (uint32_t)(code->frame->size - frame_entry_depth(simulator->machine));
}

// ---- Running ----

// A vector register that serves as a pointer gets the value in each lane, as loading a constant would give it.
static void set_pointer(Simulator *simulator, PhysicalRegister physical, uint64_t address) {
    Fields span = simulator->registers[physical].span;
    uint32_t width = simulator->machine->data_address_bits;
    for (uint32_t first = 0; first < span.width; first += width)
        cg_span_write(simulator, cg_span_slice(&simulator->context->function_arena, span, first, width),
                      host_result(address));
}

// Starts afresh from the host, as after `exit`.
static void reset_stack(Simulator *simulator) {
    const CallTables *calls = simulator->machine->calls;
    const Memory *memory = &simulator->memory;
    uint64_t slack = bits_align_up(memory->padding, calls->stack_alignment);
    uint64_t border = calls->stack_grows_up ? memory->stack_start + slack : memory->stack_end - slack;
    set_pointer(simulator, calls->stack_pointer, (border + (uint64_t)calls->stack_bias) >> memory->shift);
    const ReturnStack *returns = &simulator->return_stack;
    if (returns->step) {
        cg_memory_map(simulator, &simulator->memory, returns->room.start, returns->room.end - returns->room.start,
                      BYTE_WRITABLE);
        cg_span_write(simulator, simulator->registers[calls->return_stack].span, host_result(returns->first_pointer));
    }
    simulator->activations.count = simulator->kept_values.count = 0;
    simulator->exited = false;
}

// Constructors run by rising priority, and destructors in just the opposite order.
static void sort_structors(Structor *structors, uint32_t count) {
    for (uint32_t i = 1; i < count; i++)
        for (uint32_t j = i; j > 0 && structors[j - 1].priority > structors[j].priority; j--) {
            Structor later = structors[j - 1];
            structors[j - 1] = structors[j];
            structors[j] = later;
        }
}

static void run_constructors(Simulator *simulator) {
    Module *module = simulator->context->module;
    sort_structors(module->constructors.items, module->constructors.count);
    sort_structors(module->destructors.items, module->destructors.count);
    for (uint32_t i = 0; i < module->constructors.count && !simulator->exited; i++)
        cg_host_call_program(simulator, module->constructors.items[i].function, &(Signature){0}, NULL);
}

// A C library's exit takes them from the list itself, and leaves none.
static void run_destructors(Simulator *simulator) {
    for (SymbolId function; !simulator->exited && (function = cg_host_take_destructor(simulator));)
        cg_host_call_program(simulator, function, &(Signature){0}, NULL);
}

// It runs the handlers of atexit, and writes out the streams.
static void run_library_exit(Simulator *simulator) {
    const Library *library = simulator->context->library;
    if (!library || !library->exit || simulator->exited)
        return;
    ValueType type = cg_host_type(simulator->machine, 'i');
    Parameter status = {.type = type,
                        .flags = PARAMETER_SIGN_EXTENDED,
                        .alignment = cg_convention_alignment(simulator->machine, type),
                        .size = type_bytes(type)};
    Scalar argument = host_result((uint64_t)simulator->status);
    reset_stack(simulator);
    cg_host_call_program(simulator, library->exit, &(Signature){.parameters = &status, .parameter_count = 1},
                         &argument);
}

static Signature main_signature(Context *context, SymbolId entry) {
    const Symbol *symbol = module_symbol(context, entry);
    context->failure.file = symbol->file;
    Signature signature = cg_function_read(context, entry)->signature;
    if (signature.parameter_count > 3 || signature.result_count > 1)
        cg_fail_at(&context->failure, module_symbol(context, entry)->line, "@main does not have the type of C's main");
    Parameter *copies = ARENA_NEW(&context->module_arena, Parameter, signature.parameter_count + 1);
    for (uint32_t i = 0; i < signature.parameter_count; i++)
        copies[i + 1] = signature.parameters[i];
    if (signature.result_count)
        copies[0] = signature.results[0];
    signature.results = copies;
    signature.parameters = copies + 1;
    context->failure.file = NULL;
    return signature;
}

// An `argv` of one empty name, followed by that name's zero.
static uint64_t make_arguments(Simulator *simulator) {
    uint32_t size = simulator->machine->pointer_bits / 8U;
    uint64_t address = cg_memory_reserve(simulator, 2 * size);
    if (address) {
        cg_memory_store(simulator, address, size, (StateCell){address + size, 0});
        cg_memory_store(simulator, address + size, size, (StateCell){0});
    }
    return address;
}

static void run_main(Simulator *simulator, SymbolId entry, const Signature *signature) {
    uint64_t argv = signature->parameter_count > 1 ? make_arguments(simulator) : 0;
    const Scalar arguments[] = {host_result(1), host_result(argv),
                                host_result(argv + simulator->machine->pointer_bits / 8U)};
    Scalar result = cg_host_call_program(simulator, entry, signature, arguments);
    if (result.poison.low & UINT8_MAX)
        cg_report_fault(simulator, "the exit status is poison");
    if (!simulator->exited)
        simulator->status = (int)(result.value.low & UINT8_MAX);
}

int cg_simulator_run(Simulator *simulator, const Reached *reached) {
    Context *context = simulator->context;
    SymbolId entry = cg_module_find(context, "main");
    if (!entry || module_symbol(context, entry)->kind != SYMBOL_FUNCTION || !module_symbol(context, entry)->defined)
        cg_fail_at(&context->failure, 0, "there is no function @main to run");
    Signature signature = main_signature(context, entry);
    simulator->machine = context->machine; // now that of the whole program
    study_convention(simulator);
    note_symbols(simulator);
    simulator->current = (LoadedId)simulator->symbols.items[entry].address;
    cg_inline_finish(simulator);
    cg_link_program(simulator, reached);
    cg_inline_link(simulator, reached);
    simulator->pipeline = cg_pipeline_new(simulator);
    if (simulator->machine->calls->thread_pointer)
        set_pointer(simulator, simulator->machine->calls->thread_pointer, simulator->thread_pointer);

    reset_stack(simulator);
    run_constructors(simulator);
    if (!simulator->exited)
        run_main(simulator, entry, &signature);
    run_library_exit(simulator);
    reset_stack(simulator);
    run_destructors(simulator);
    if (simulator->options.summary)
        cg_report_summary(simulator);
    return simulator->status;
}
