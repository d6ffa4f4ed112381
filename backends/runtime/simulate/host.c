// Finds the host's version of a function that the program does not define, and carries values across.
#include "simulate/host.h"

#include "machine/units.h"
#include <inttypes.h>
#include <string.h>

typedef struct HostBinding {
    const HostRoutine *routine;
    Signature signature;
    CallPlan plan;
    const uint64_t *clobbered; // for each cell of the registers, the bits that it may change
} HostBinding;

// ---- Values in their locations ----

static const OpenCall *open_call(const Simulator *simulator) {
    return &simulator->activations.items[simulator->activations.count - 1];
}

// The address between the stack's used bytes and its free ones, given its pointer.
static uint64_t border_at(const Simulator *simulator, uint64_t stack_pointer) {
    return stack_pointer - (uint64_t)simulator->machine->calls->stack_bias;
}

static void set_stack_pointer(Simulator *simulator, uint64_t address) {
    cg_span_write(simulator, simulator->stack_pointer, host_result(address >> simulator->memory.shift));
}

static uint64_t stack_address(const Simulator *simulator, const PassingPlace *location) {
    return (border_at(simulator, open_call(simulator)->stack_pointer) + (uint64_t)location->offset) &
           simulator->memory.address_mask;
}

static Scalar read_location(Simulator *simulator, const PassingPlace *location) {
    if (!location->physical)
        return cg_memory_load_scalar(simulator, stack_address(simulator, location), type_bytes(location->type));
    return cg_span_read(simulator, cg_registers_span(simulator, &simulator->context->function_arena, location->physical,
                                                     location->type));
}

static uint64_t checked_address(Simulator *simulator, Scalar address) {
    if (address.poison.low & simulator->memory.address_mask)
        cg_report_fault(simulator, "an address is poison");
    return address.value.low & simulator->memory.address_mask;
}

static Scalar low_bits(Scalar scalar, uint32_t bits) {
    return (Scalar){wide_and(scalar.value, wide_mask(bits)), wide_and(scalar.poison, wide_mask(bits))};
}

static Scalar read_value(Simulator *simulator, const Placement *placement, uint32_t index, ValueType type) {
    Scalar whole = {0};
    bool indirect = false;
    for (uint32_t i = 0; i < placement->locations.count; i++) {
        const PassingPlace *location = &placement->locations.items[i];
        if (location->value != index)
            continue;
        Scalar part = read_location(simulator, location);
        whole.value = wide_or(whole.value, cg_wide_shift_left(part.value, location->first_bit));
        whole.poison = wide_or(whole.poison, cg_wide_shift_left(part.poison, location->first_bit));
        indirect = location->content == LOCATION_ADDRESS && index != RESULT_AREA;
    }
    if (indirect)
        return cg_memory_load_scalar(simulator, checked_address(simulator, whole), type_bytes(type));
    return low_bits(whole, type_bits(type));
}

static Scalar extend(Scalar scalar, uint32_t bits, Operator extension) {
    scalar = low_bits(scalar, bits);
    if (extension == OP_SEXT)
        return (Scalar){wide_sign_extend(scalar.value, bits), wide_sign_extend(scalar.poison, bits)};
    if (extension == OP_ANYEXT)
        scalar.poison = wide_or(scalar.poison, wide_not(wide_mask(bits)));
    return scalar;
}

static void write_value(Simulator *simulator, const Placement *placement, uint32_t index, ValueType type,
                        Scalar value) {
    for (uint32_t i = 0; i < placement->locations.count; i++) {
        const PassingPlace *location = &placement->locations.items[i];
        if (location->value != index)
            continue;
        Scalar whole = extend(value, type_bits(type), location->extension);
        Scalar part = {cg_wide_shift_right(whole.value, location->first_bit),
                       cg_wide_shift_right(whole.poison, location->first_bit)};
        if (location->physical)
            cg_registers_write(simulator, location->physical, location->type, part);
        else
            cg_memory_store_scalar(simulator, stack_address(simulator, location), type_bytes(location->type), part);
    }
}

// ---- Signatures ----

ValueType cg_host_type(const Machine *machine, char letter) {
    switch (letter) {
    case 'i': return TYPE_INTEGER(machine->pointer_bits < 32 ? 16 : 32);
    case 'l': return TYPE_INTEGER(machine->pointer_bits < 32 ? 32 : machine->pointer_bits);
    case 'L': return TYPE_INTEGER(64);
    case 'f': return TYPE_FLOAT(32);
    case 'd': return TYPE_FLOAT(64);
    default: return TYPE_INTEGER(machine->pointer_bits);
    }
}

static Parameter describe(const Machine *machine, ValueType type, uint16_t flags) {
    return (Parameter){
        .type = type, .flags = flags, .alignment = cg_convention_alignment(machine, type), .size = type_bytes(type)};
}

// The types that the wildcards in a routine's name stand for.
typedef struct {
    ValueType integer, real;
} Modes;

// The width in bits of the libgcc mode at the start of `name`, or 0.
static uint32_t read_mode(const char *name, const char *sizes, char kind, uint32_t smallest) {
    const char *size = *name ? strchr(sizes, *name) : NULL;
    return size && name[1] == kind ? smallest << (size - sizes) : 0;
}

static bool matches(const char *pattern, const char *name, Modes *modes) {
    for (; *pattern; pattern++) {
        if (*pattern == '^') {
            modes->real = TYPE_FLOAT(*name == 'f' ? 32 : 64);
            name += *name == 'f';
        } else if (*pattern == '#' && read_mode(name, "qhsdt", 'i', 8)) {
            modes->integer = TYPE_INTEGER(read_mode(name, "qhsdt", 'i', 8));
            name += 2;
        } else if (*pattern == '~' && read_mode(name, "sd", 'f', 32)) {
            modes->real = TYPE_FLOAT(read_mode(name, "sd", 'f', 32));
            name += 2;
        } else if (*pattern == '#' || *pattern == '~' || *pattern != *name++) {
            return false;
        }
    }
    return !*name;
}

static const HostRoutine *find_routine(const HostRoutine *routine, const char *name, Modes *modes) {
    while (routine->name && !matches(routine->name, name, modes))
        routine++;
    return routine->name ? routine : NULL;
}

static const uint64_t *clobbered_cells(Simulator *simulator, const CallPlan *plan) {
    const Machine *machine = simulator->machine;
    CgArena *arena = &simulator->context->module_arena;
    uint64_t *cells = ARENA_NEW(arena, uint64_t, simulator->first_temporary);
    const uint64_t *units = cg_convention_call_clobbers(machine, arena, plan);
    for (PhysicalRegister physical = 1; physical < machine->registers->register_count; physical++) {
        Fields span = simulator->registers[physical].span;
        if (!cg_units_overlap(machine, units, physical) || machine->registers->registers[physical].reserved)
            continue;
        for (uint32_t i = 0; i < span.fields.count; i++)
            cells[span.fields.items[i].cell] |= field_mask(span.fields.items[i]);
    }
    // A register may be kept in part.
    for (const PhysicalRegister *saved = plan->convention->callee_saved; *saved; saved++) {
        Fields span = simulator->registers[*saved].span;
        for (uint32_t i = 0; !cg_units_overlap(machine, units, *saved) && i < span.fields.count; i++)
            cells[span.fields.items[i].cell] &= ~field_mask(span.fields.items[i]);
    }
    return cells;
}

static HostBinding *bind_routine(Simulator *simulator, const char *name) {
    CgArena *arena = &simulator->context->module_arena;
    Modes modes = {0};
    const HostRoutine *routine = find_routine(cg_host_library_routines, name, &modes);
    if (!routine)
        routine = find_routine(cg_host_arithmetic_routines, name, &modes);
    if (!routine)
        cg_report_fault(simulator, "the program does not define this function, and the simulator does not serve it");

    uint32_t count = (uint32_t)strcspn(routine->types, ".");
    Parameter *values = ARENA_NEW(arena, Parameter, count);
    for (uint32_t i = 0; i < count; i++) {
        char letter = routine->types[i];
        ValueType type = letter == '#'   ? modes.integer
                         : letter == '2' ? TYPE_INTEGER(2 * type_bits(modes.integer))
                         : letter == '~' ? modes.real
                                         : cg_host_type(simulator->machine, letter);
        values[i] = describe(simulator->machine, type, type_is_float(type) ? 0 : PARAMETER_SIGN_EXTENDED);
    }
    HostBinding *binding = ARENA_NEW(arena, HostBinding, 1);
    binding->routine = routine;
    binding->signature = (Signature){
        .parameters = values + 1,
        .results = values,
        .parameter_count = count - 1,
        .result_count = routine->types[0] != 'v',
        .variadic = routine->types[count] == '.',
        .convention = cg_convention_of_function(simulator->machine, name, name[0] == '_' ? CONVENTION_LIBRARY : NULL)};
    binding->plan = cg_convention_plan(simulator->context, arena, &binding->signature, 0);
    binding->clobbered = clobbered_cells(simulator, &binding->plan);
    return binding;
}

// ---- Calls to the host ----

static const Scalar *fetch_arguments(Simulator *simulator, const Signature *signature, const CallPlan *plan) {
    // Operators take three operands, whatever they use.
    Scalar *arguments = ARENA_NEW(&simulator->context->function_arena, Scalar, signature->parameter_count + 3);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        arguments[i] = read_value(simulator, &plan->arguments, i, signature->parameters[i].type);
    return arguments;
}

HostCall cg_host_fetch_unnamed(const HostCall *call, const char *types) {
    Simulator *simulator = call->simulator;
    CgArena *arena = &simulator->context->function_arena;
    Signature *signature = ARENA_NEW(arena, Signature, 1);
    *signature = *call->signature;
    Parameter *parameters = ARENA_NEW(arena, Parameter, signature->parameter_count + strlen(types));
    memcpy(parameters, signature->parameters, signature->parameter_count * sizeof *parameters);
    for (; *types; types++)
        parameters[signature->parameter_count++] =
            describe(simulator->machine, cg_host_type(simulator->machine, *types), PARAMETER_UNNAMED);
    signature->parameters = parameters;
    CallPlan plan = cg_convention_plan(simulator->context, arena, signature, 0);
    return (HostCall){simulator, call->routine, signature, fetch_arguments(simulator, signature, &plan)};
}

void cg_host_call(Simulator *simulator, SymbolId function) {
    LoadedSymbol *loaded = &simulator->symbols.items[function];
    if (!loaded->binding)
        loaded->binding = bind_routine(simulator, module_symbol(simulator->context, function)->name);
    const Signature *signature = &loaded->binding->signature;
    const CallPlan *plan = &loaded->binding->plan;
    HostCall call = {simulator, loaded->binding->routine, signature, fetch_arguments(simulator, signature, plan)};
    Scalar result = call.routine->serve(&call);

    if (plan->results_in_memory) {
        Scalar area = read_value(simulator, &plan->arguments, RESULT_AREA, cg_host_type(simulator->machine, 'p'));
        cg_memory_store_scalar(simulator, checked_address(simulator, area), type_bytes(signature->results->type),
                               result);
    }
    // A real callee may change all these, so code that relies on one must not get away with it here.
    for (CellId cell = 0; cell < simulator->first_temporary; cell++)
        simulator->cells.items[cell].poison |= loaded->binding->clobbered[cell];
    write_value(simulator, &plan->results, 0, signature->results->type, result);
    set_stack_pointer(simulator, open_call(simulator)->stack_pointer);
    if (simulator->return_stack.step)
        cg_span_write(simulator, simulator->registers[simulator->machine->calls->return_stack].span,
                      host_result(open_call(simulator)->return_pointer));
    cg_execute_leave(simulator);
    if (simulator->exited)
        simulator->next = 0;
    cg_arena_reset(&simulator->context->function_arena);
}

uint64_t cg_host_bits(const HostCall *call, uint32_t index, uint64_t mask) {
    if (call->arguments[index].poison.low & mask)
        cg_report_fault(call->simulator, "argument %" PRIu32 " is poison", index + 1);
    return call->arguments[index].value.low & mask;
}

uint8_t cg_host_byte(const HostCall *call, uint64_t address) {
    StateCell cell = cg_memory_load(call->simulator, address, 1);
    if (cell.poison)
        cg_report_fault(call->simulator, "the byte at 0x%" PRIx64 " is poison", address);
    return (uint8_t)cell.value;
}

const char *cg_host_string(const HostCall *call, uint64_t address, uint64_t limit) {
    size_t length = 0;
    while (length < limit && cg_host_byte(call, address + length))
        length++;
    char *string = cg_arena_zeroed(&call->simulator->context->function_arena, length + 1, 1);
    for (size_t i = 0; i < length; i++)
        string[i] = (char)cg_host_byte(call, address + i);
    return string;
}

// ---- Calls to the program ----

// Does what a call does, with 0 for the next address.
static void push_on_return_stack(Simulator *simulator) {
    const Machine *machine = simulator->machine;
    const InstructionInfo *call = cg_linkage_find_call(simulator->context);
    PhysicalRegister pointer = machine->calls->return_stack;
    uint64_t before = open_call(simulator)->return_pointer, value, address;
    for (const ExpressionId *id = call->effects; *id; id++) {
        const Expression *effect = expression_at(machine, *id);
        if (effect->op == OP_STORE &&
            cg_linkage_evaluate(machine, expression_child(machine, effect, 0), pointer, before, &value) &&
            cg_linkage_evaluate(machine, expression_child(machine, effect, 1), pointer, before, &address))
            cg_memory_store(simulator, address, type_bytes(expression_child(machine, effect, 0)->type),
                            (StateCell){value, 0});
    }
    cg_span_write(simulator, simulator->registers[pointer].span,
                  host_result(cg_linkage_step(machine, call, pointer, before)));
}

// The address is 0, which reads the same in whichever order the machine's calls push its bytes.
static void pass_return_address(Simulator *simulator) {
    const CallTables *calls = simulator->machine->calls;
    if (calls->return_address) {
        cg_span_write(simulator, simulator->registers[calls->return_address].span, host_result(0));
        return;
    }
    if (simulator->return_stack.step) {
        push_on_return_stack(simulator);
        return;
    }
    uint32_t size = simulator->machine->code_address_bits / 8U;
    uint64_t before = open_call(simulator)->stack_pointer,
             after = calls->stack_grows_up ? before + size : before - size;
    cg_memory_store(simulator, border_at(simulator, calls->stack_grows_up ? before : after), size, (StateCell){0});
    set_stack_pointer(simulator, after);
}

// Moves the stack pointer on, and gives the address of the room that this makes.
static uint64_t make_room(Simulator *simulator, uint64_t size) {
    const CallTables *calls = simulator->machine->calls;
    uint64_t before = simulator_stack_pointer(simulator);
    size = bits_align_up(size, calls->stack_alignment);
    set_stack_pointer(simulator, calls->stack_grows_up ? before + size : before - size);
    return border_at(simulator, calls->stack_grows_up ? before : before - size);
}

Scalar cg_host_call_program(Simulator *simulator, SymbolId function, const Signature *signature,
                            const Scalar *arguments) {
    CallPlan plan = cg_convention_plan(simulator->context, &simulator->context->module_arena, signature, 0);
    uint32_t result_size = signature->result_count ? type_bytes(signature->results->type) : 0;
    uint64_t area = make_room(simulator, plan.results_in_memory ? result_size : 0);
    make_room(simulator, plan.arguments.stack_bytes);

    cg_execute_enter(simulator, 0);
    write_value(simulator, &plan.arguments, RESULT_AREA, cg_host_type(simulator->machine, 'p'), host_result(area));
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        write_value(simulator, &plan.arguments, i, signature->parameters[i].type, arguments[i]);
    pass_return_address(simulator);
    cg_execute_from(simulator, simulator->symbols.items[function].address);

    if (simulator->exited || !signature->result_count)
        return host_result(0);
    return plan.results_in_memory ? cg_memory_load_scalar(simulator, area, result_size)
                                  : read_value(simulator, &plan.results, 0, signature->results->type);
}
