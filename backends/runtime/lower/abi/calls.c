// Lowers a function's entry, its calls and its returns to the places that machine/convention.h gives their values.
#include "lower/abi/calls.h"

#include "lower/abi/call_state.h"
#include "lower/builder/blocks.h"
#include "lower/legalise/copies.h"
#include "lower/legalise/inputs.h"
#include "lower/legalise/memory.h"
#include "machine/halves.h"
#include "machine/units.h"
#include "support/bits.h"

// The operands of a lowered call or return, with the register of each.
typedef struct {
    NodeId *nodes;
    PhysicalRegister *registers;
    uint32_t count;
} Passed;

static void check_register_type(const Builder *builder, const PassingPlace *location) {
    if (!coverage_has_registers(builder, location->type))
        cg_fail_at(&builder->context->failure, builder->line,
                   "the calling convention puts a value of type %s in %s, but no instruction works on that type",
                   cg_type_name(location->type).text, builder->machine->registers->registers[location->physical].name);
}

// How many locations, from the one at `first`, belong to one value.
static uint32_t piece_count(const Placement *placement, uint32_t first) {
    const PassingPlace *locations = placement->locations.items;
    uint32_t end = first + 1;
    while (end < placement->locations.count && locations[end].value == locations[first].value)
        end++;
    return end - first;
}

// Appends an OP_ARGUMENT or an OP_RESULT for each register, and gives the nodes by location.
static NodeId *receive_registers(Builder *builder, Operator op, const Placement *placement) {
    NodeId *nodes = ARENA_NEW(builder->arena, NodeId, placement->locations.count);
    for (uint32_t i = 0; i < placement->locations.count; i++) {
        const PassingPlace *location = &placement->locations.items[i];
        if (!location->physical)
            continue;
        check_register_type(builder, location);
        Node node = {.op = (uint8_t)op, .type = location->type, .detail = location->physical};
        nodes[i] = cg_builder_append(builder, node, NULL, 0);
    }
    return nodes;
}

// ---- Results that go through memory ----

// Fills in the offset of each result, and gives the size and alignment of them all.
static StackObject lay_out_results(const Builder *builder, const Signature *signature, int64_t *offsets) {
    StackObject area = {0, 1};
    for (uint32_t i = 0; i < signature->result_count; i++) {
        uint32_t alignment = cg_convention_alignment(builder->machine, signature->results[i].type);
        offsets[i] = (int64_t)bits_align_up(area.size, alignment);
        area.size = (uint64_t)offsets[i] + type_bytes(signature->results[i].type);
        area.alignment = alignment > area.alignment ? alignment : area.alignment;
    }
    return area;
}

static void store_results(Builder *builder, const Signature *signature, Handle area, const Handle *values) {
    int64_t *offsets = ARENA_NEW(builder->arena, int64_t, signature->result_count);
    lay_out_results(builder, signature, offsets);
    for (uint32_t i = 0; i < signature->result_count; i++)
        cg_build_store(builder, values[i], cg_build_with_constant(builder, OP_ADD, area, offsets[i]),
                       cg_convention_alignment(builder->machine, signature->results[i].type), 0);
}

static void load_results(Builder *builder, const Signature *signature, Handle area, const int64_t *offsets,
                         Handle *results) {
    for (uint32_t i = 0; i < signature->result_count; i++) {
        ValueType type = signature->results[i].type;
        results[i] = cg_build_load(builder, type, cg_build_with_constant(builder, OP_ADD, area, offsets[i]),
                                   cg_convention_alignment(builder->machine, type), 0);
    }
}

// ---- The entry ----

static bool input_has(const Builder *builder, Operator op) {
    for (NodeId id = 1; id < builder->input->nodes.count; id++)
        if (function_node(builder->input, id)->op == op)
            return true;
    return false;
}

// What the stack pointer must be a multiple of for the objects among a call's arguments. Aligning it further than the
// ABI does takes a frame pointer. With none, only a callee's va_arg would go wrong: a named object is copied on entry.
static uint32_t alignment_for_call(const Builder *builder, const Signature *signature, const Placement *arguments) {
    const CallTables *calls = builder->machine->calls;
    uint32_t most = calls->stack_alignment;
    for (uint32_t i = 0; i < arguments->locations.count; i++) {
        if (arguments->locations.items[i].content != LOCATION_OBJECT)
            continue;
        const Parameter *object = &signature->parameters[arguments->locations.items[i].value];
        if (object->alignment > most && object->alignment > builder->machine->ignored_alignment &&
            (calls->frame_pointer || object->flags & PARAMETER_UNNAMED))
            most = object->alignment;
    }
    return most;
}

static bool call_aligns_stack(const Builder *builder, const Call *call) {
    const Signature *signature = &call->signature;
    uint32_t usual = builder->machine->calls->stack_alignment;
    for (uint32_t i = 0; i < signature->parameter_count && !call->must_be_tail; i++)
        if (signature->parameters[i].flags & PARAMETER_BY_VALUE && signature->parameters[i].alignment > usual) {
            CallPlan plan = cg_plans_find(builder, signature);
            return alignment_for_call(builder, signature, &plan.arguments) > usual;
        }
    return false;
}

static bool moves_stack_pointer(const Builder *builder) {
    for (uint32_t i = 0; i < builder->input->calls.count; i++)
        if (call_aligns_stack(builder, &builder->input->calls.items[i]))
            return true;
    return input_has(builder, OP_ALLOCATE) || input_has(builder, OP_STACK_RESTORE);
}

// An interrupt may come while only one half of the stack pointer has been written. The pointer is then out by less than
// the low half can count, so a handler passes over that much.
static uint64_t bytes_in_doubt(const Machine *machine) {
    PhysicalRegister low = cg_halves_of_stack_pointer(machine).low;
    uint32_t bits = machine->registers->registers[low].bits;
    return low && bits < 32 && !machine->calls->disable_interrupts ? (uint64_t)1 << bits : 0;
}

static Frame *new_frame(Builder *builder, const CallPlan *plan) {
    const CallTables *calls = builder->machine->calls;
    Frame *frame = ARENA_NEW(builder->arena, Frame, 1);
    frame->fixed_symbol = module_symbol(builder->context, builder->input->symbol)->fixed_frame;
    frame->incoming_object = cg_builder_add_object(builder, 0, calls->stack_alignment);
    frame->outgoing_object = cg_builder_add_object(builder, 0, calls->stack_alignment);
    frame->outgoing_end_object = cg_builder_add_object(builder, 0, calls->stack_alignment);
    frame->is_dynamic = moves_stack_pointer(builder);
    frame->has_frame_pointer = frame->is_dynamic || (builder->input->keeps_frame_pointer && calls->frame_pointer &&
                                                     !calls->ignores_frame_pointer_requests);
    frame->slot_scratch = frame->is_dynamic && calls->disable_interrupts ? calls->frame_scratch : 0;
    frame->convention = (uint32_t)(plan->convention - calls->conventions);
    frame->result_units = cg_convention_result_units(builder->machine, builder->arena, plan);
    frame->is_naked = builder->input->is_naked;
    frame->exceptions = builder->input->exceptions;
    frame->is_handler = builder->input->handler != NULL;
    frame->handler_kind = frame->is_handler ? (uint32_t)(builder->input->handler - calls->handlers) : 0;
    frame->unnamed_bytes = frame->is_handler ? bytes_in_doubt(builder->machine) : 0;
    return frame;
}

static const char *convention_of(const Builder *builder, SymbolId function, const char *stated) {
    return cg_convention_of_function(builder->machine, module_symbol(builder->context, function)->name, stated);
}

static CallState *new_state(Builder *builder) {
    CallState *state = ARENA_NEW(builder->arena, CallState, 1);
    Signature signature = builder->input->signature;
    signature.convention = convention_of(builder, builder->input->symbol, signature.convention);
    state->plan = cg_plans_find(builder, &signature);
    state->frame = builder->output->frame = new_frame(builder, &state->plan);
    state->lends_frame =
        (builder->input->signature.variadic && input_has(builder, OP_VA_START)) || input_has(builder, OP_FRAME_ADDRESS);
    return state;
}

static Handle incoming_address(Builder *builder, int64_t offset) {
    return cg_build_frame_address(builder, builder->calls->frame->incoming_object, offset);
}

static Handle receive_object(Builder *builder, const Parameter *parameter, Handle address, int64_t offset) {
    uint32_t alignment = cg_stack_alignment_at(builder, offset);
    if (parameter->alignment <= alignment)
        return address;
    Handle copy = cg_stack_new_object(builder, parameter->size, parameter->alignment);
    cg_build_inline_copy(builder, copy, address, parameter->size, alignment);
    return copy;
}

// The size of an object that starts in registers, up to the end of the last of those.
static uint64_t padded_size(const Parameter *object, const PassingPlace *word) {
    return bits_align_up(object->size, type_bytes(word->type));
}

static uint32_t padded_alignment(const Parameter *object, const PassingPlace *word) {
    return object->alignment > type_bytes(word->type) ? object->alignment : type_bytes(word->type);
}

static Handle gather_object(Builder *builder, const Parameter *object, const PassingPlace *locations,
                            const NodeId *nodes, uint32_t count) {
    uint32_t word = type_bytes(locations->type);
    Handle copy = cg_stack_new_object(builder, padded_size(object, locations), padded_alignment(object, locations));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t start = locations[i].first_bit / 8, alignment = cg_stack_alignment_at(builder, locations[i].offset);
        Handle address = cg_build_with_constant(builder, OP_ADD, copy, start);
        if (locations[i].physical)
            cg_build_store(builder, nodes[i], address, word, 0);
        else
            cg_build_inline_copy(builder, address, incoming_address(builder, locations[i].offset), object->size - start,
                                 alignment < word ? alignment : word);
    }
    return copy;
}

// Sets `home` if the argument has memory of its own.
static Handle receive_argument(Builder *builder, const PassingPlace *locations, const NodeId *nodes, uint32_t count,
                               Handle *home) {
    Parameter area = {.type = builder->pointer_type, .flags = PARAMETER_RESULT_ADDRESS};
    const Parameter *parameter =
        locations->value == RESULT_AREA ? &area : &builder->input->signature.parameters[locations->value];
    if (locations->content == LOCATION_OBJECT && locations->physical)
        return gather_object(builder, parameter, locations, nodes, count);
    if (locations->content == LOCATION_OBJECT) {
        *home = incoming_address(builder, locations->offset);
        return receive_object(builder, parameter, *home, locations->offset);
    }
    Handle *pieces = ARENA_NEW(builder->arena, Handle, count);
    for (uint32_t i = 0; i < count; i++)
        pieces[i] = nodes[i] ? nodes[i]
                             : cg_build_load(builder, locations[i].type, incoming_address(builder, locations[i].offset),
                                             cg_stack_alignment_at(builder, locations[i].offset), 0);
    if (locations->content == LOCATION_ADDRESS)
        *home = cg_pieces_join(builder, builder->pointer_type, locations, pieces, count);
    Handle value = cg_pieces_receive(builder, parameter, locations, pieces, count);
    if (parameter->flags & PARAMETER_RESULT_ADDRESS)
        builder->calls->result_address = value;
    return value;
}

void cg_calls_lower_entry(Builder *builder) {
    CallState *state = builder->calls = new_state(builder);
    const Placement *arguments = &state->plan.arguments;
    const PassingPlace *locations = arguments->locations.items;
    uint64_t *units = ARENA_NEW(builder->arena, uint64_t, bitset_words(builder->machine->registers->unit_count));
    state->frame->argument_units = units;
    for (uint32_t i = 0; i < arguments->locations.count; i++)
        cg_units_add(builder->machine, units, locations[i].physical);

    const NodeId *nodes = receive_registers(builder, OP_ARGUMENT, arguments);
    if (builder->input->signature.variadic && input_has(builder, OP_VA_START))
        cg_varargs_save_registers(builder, units);

    Handle *values = ARENA_NEW(builder->arena, Handle, builder->input->signature.parameter_count);
    Handle *homes = ARENA_NEW(builder->arena, Handle, builder->input->signature.parameter_count);
    for (uint32_t i = 0, count = 0; i < arguments->locations.count; i += count) {
        count = piece_count(arguments, i);
        Handle home = 0;
        Handle value = receive_argument(builder, &locations[i], &nodes[i], count, &home);
        if (locations[i].value != RESULT_AREA) {
            values[locations[i].value] = value;
            homes[locations[i].value] = home;
        }
    }
    state->homes = homes;
    for (NodeId id = 1; id < builder->input->nodes.count; id++)
        if (function_node(builder->input, id)->op == OP_ARGUMENT)
            cg_builder_define(builder, id, values[function_node(builder->input, id)->detail]);
    cg_stack_align_objects(builder);
    cg_protector_enter(builder);
}

// ---- Passing values ----

static Passed new_passed(Builder *builder, uint32_t capacity) {
    return (Passed){ARENA_NEW(builder->arena, NodeId, capacity), ARENA_NEW(builder->arena, PhysicalRegister, capacity),
                    0};
}

static void pass_in_register(Builder *builder, Passed *passed, Handle value, const PassingPlace *location) {
    check_register_type(builder, location);
    passed->nodes[passed->count] = cg_builder_node(builder, cg_pieces_extract(builder, value, location));
    passed->registers[passed->count++] = location->physical;
}

static uint32_t add_call(Builder *builder, Call call) {
    ARRAY_PUSH(builder->arena, builder->output->calls, call);
    return builder->output->calls.count - 1;
}

void cg_calls_lower_return(Builder *builder, const Handle *values) {
    const CallState *state = builder->calls;
    const Signature *signature = &builder->input->signature;
    Placement results = state->plan.results;
    cg_protector_leave(builder);
    if (state->plan.results_in_memory)
        store_results(builder, signature, state->result_address, values);
    if (state->plan.returned_address.locations.count) {
        results = state->plan.returned_address;
        values = &state->result_address;
    }
    Passed passed = new_passed(builder, results.locations.count);
    for (uint32_t i = 0; i < results.locations.count; i++)
        pass_in_register(builder, &passed, values[results.locations.items[i].value], &results.locations.items[i]);
    uint32_t call = add_call(builder, (Call){.signature = *signature, .registers = passed.registers});
    cg_builder_append(builder, (Node){.op = OP_RET, .detail = call}, passed.nodes, passed.count);
    cg_builder_end_block(builder, NULL, 0);
}

static Handle make_copy(Builder *builder, const Parameter *parameter, Handle value) {
    if (parameter->flags & PARAMETER_BY_VALUE) {
        uint32_t alignment = parameter->alignment ? parameter->alignment : 1;
        Handle copy = cg_stack_new_object(builder, parameter->size, alignment);
        cg_build_copy(builder, copy, value, parameter->size, alignment);
        return copy;
    }
    uint32_t alignment = cg_convention_alignment(builder->machine, parameter->type);
    Handle copy = cg_stack_new_object(builder, type_bytes(parameter->type), alignment);
    cg_build_store(builder, value, copy, alignment, 0);
    return copy;
}

// The last load for a register must not read past the end of the object.
static Handle pad_object(Builder *builder, const Parameter *object, const PassingPlace *last, Handle address) {
    if (!last->physical || padded_size(object, last) == object->size)
        return address;
    uint32_t alignment = object->alignment ? object->alignment : 1;
    Handle copy = cg_stack_new_object(builder, padded_size(object, last), padded_alignment(object, last));
    cg_build_inline_copy(builder, copy, address, object->size, alignment);
    return copy;
}

// The greatest alignment that the object's bytes from the location on are sure to have.
static uint32_t alignment_within(const Parameter *object, const PassingPlace *location) {
    uint32_t bits = (object->alignment ? object->alignment : 1) | location->first_bit / 8;
    return bits & -bits;
}

static Handle load_word(Builder *builder, const Parameter *object, const PassingPlace *location, Handle address) {
    return cg_build_load(builder, location->type,
                         cg_build_with_constant(builder, OP_ADD, address, location->first_bit / 8),
                         alignment_within(object, location), 0);
}

static bool splits_object(const Placement *placement) {
    for (uint32_t i = 0; i < placement->locations.count; i++)
        if (placement->locations.items[i].content == LOCATION_OBJECT && placement->locations.items[i].physical)
            return true;
    return false;
}

// Gives the value that each location holds a piece of. A copy may take a call, so all are made before any is passed.
// `are_copied` says that the arguments with memory of their own are in it already, and are given by their addresses.
static Handle *whole_values(Builder *builder, const Signature *signature, const Placement *placement,
                            const Handle *arguments, Handle result_area, bool are_copied) {
    const PassingPlace *locations = placement->locations.items;
    Handle *values = ARENA_NEW(builder->arena, Handle, placement->locations.count);
    for (uint32_t i = 0; i < placement->locations.count; i++) {
        uint32_t index = locations[i].value;
        if (i > 0 && locations[i - 1].value == index)
            values[i] = values[i - 1];
        else if (index == RESULT_AREA)
            values[i] = result_area;
        else if (locations[i].content == LOCATION_ADDRESS && !are_copied)
            values[i] = make_copy(builder, &signature->parameters[index], arguments[index]);
        else if (locations[i].content == LOCATION_OBJECT)
            values[i] = pad_object(builder, &signature->parameters[index],
                                   &locations[i + piece_count(placement, i) - 1], arguments[index]);
        else
            values[i] = arguments[index];
    }
    return values;
}

static void pass_on_stack(Builder *builder, const Signature *signature, const Placement *placement,
                          const Handle *values, bool is_tail) {
    Handle base = 0;
    for (uint32_t i = 0; i < placement->locations.count; i++) {
        const PassingPlace *location = &placement->locations.items[i];
        if (location->physical || (is_tail && location->content == LOCATION_OBJECT))
            continue;
        if (!base)
            base = is_tail ? incoming_address(builder, 0) : cg_stack_top(builder);
        Handle address = cg_build_with_constant(builder, OP_ADD, base, location->offset);
        uint32_t alignment = cg_stack_alignment_at(builder, location->offset);
        if (location->content != LOCATION_OBJECT) {
            cg_build_store(builder, cg_pieces_extract(builder, values[i], location), address, alignment, 0);
            continue;
        }
        const Parameter *object = &signature->parameters[location->value];
        uint32_t start = location->first_bit / 8, known = alignment_within(object, location);
        cg_build_inline_copy(builder, address,
                             start ? cg_build_with_constant(builder, OP_ADD, values[i], start) : values[i],
                             object->size - start, known < alignment ? known : alignment);
    }
}

static void pass_register_count(Builder *builder, Passed *passed, const CallPlan *plan) {
    const CallingConvention *convention = plan->convention;
    PassingPlace location = {.type = builder->machine->registers->registers[convention->count_register].type,
                             .physical = convention->count_register};
    location.whole_bits = type_bits(location.type);
    uint32_t count = cg_convention_count_taken(builder->machine, &plan->arguments, convention->counted_registers);
    pass_in_register(builder, passed, cg_build_constant(builder, location.type, count), &location);
}

// ---- Calls ----

static void receive_results(Builder *builder, const Signature *signature, const Placement *placement, Handle *results) {
    const NodeId *nodes = receive_registers(builder, OP_RESULT, placement);
    for (uint32_t i = 0, count = 0; i < placement->locations.count; i += count) {
        const PassingPlace *location = &placement->locations.items[i];
        count = piece_count(placement, i);
        results[location->value] =
            cg_pieces_join(builder, signature->results[location->value].type, location, &nodes[i], count);
    }
}

static void append_call(Builder *builder, Call call, const CallPlan *plan, NodeId callee, const Handle *values,
                        bool is_tail) {
    const Placement *placement = &plan->arguments;
    Passed passed = new_passed(builder, placement->locations.count + 2);
    passed.nodes[passed.count++] = callee;
    pass_on_stack(builder, &call.signature, placement, values, is_tail);
    for (uint32_t i = 0; i < placement->locations.count; i++) {
        const PassingPlace *location = &placement->locations.items[i];
        if (location->physical && location->content == LOCATION_OBJECT)
            pass_in_register(
                builder, &passed, load_word(builder, &call.signature.parameters[location->value], location, values[i]),
                &(PassingPlace){
                    .type = location->type, .whole_bits = type_bits(location->type), .physical = location->physical});
        else if (location->physical)
            pass_in_register(builder, &passed, values[i], location);
    }
    if (call.signature.variadic && plan->convention->count_register)
        pass_register_count(builder, &passed, plan);
    call.registers = passed.registers + 1;
    Node node = {.op = is_tail ? OP_TAILCALL : OP_CALL, .detail = add_call(builder, call)};
    cg_builder_append(builder, node, passed.nodes, passed.count);
}

static const uint64_t *clobbers_of(Builder *builder, const CallPlan *plan) {
    if (plan->convention != builder->machine->calls->conventions)
        return cg_convention_call_clobbers(builder->machine, builder->arena, plan);
    if (!builder->cache->clobbers)
        builder->cache->clobbers = cg_convention_clobbers(builder->machine, &builder->context->worker_arena);
    return builder->cache->clobbers;
}

static void lower_jump(Builder *builder, Call call, const CallPlan *plan, NodeId callee, const Handle *arguments) {
    cg_protector_leave(builder);
    if (call.must_be_tail)
        arguments = cg_tail_call_move_objects(builder, &call.signature, plan, arguments);
    const Handle *values =
        whole_values(builder, &call.signature, &plan->arguments, arguments, builder->calls->result_address, true);
    append_call(builder, call, plan, callee, values, true);
    cg_builder_end_block(builder, NULL, 0);
}

// What is left to do after the OP_CALL.
typedef struct BegunCall {
    Call call;
    CallPlan plan;
    int64_t *offsets; // of its results in `area`, if they are in memory
    Handle area, old_top;
} BegunCall;

static BegunCall plan_call(Builder *builder, const Call *call, Handle callee) {
    BegunCall open = {.call = *call};
    if (cg_convention_names_functions(builder->machine)) {
        NodeId id = cg_builder_callee(builder, callee);
        const Node *node = function_node(builder->output, id);
        if (node->op == OP_SYMBOL)
            open.call.signature.convention = convention_of(builder, node->detail, call->signature.convention);
    }
    open.plan = cg_plans_find(builder, &open.call.signature);
    open.call.clobbers = clobbers_of(builder, &open.plan);
    return open;
}

static void begin_call(Builder *builder, BegunCall *open, Handle callee, const Handle *arguments) {
    const Signature *signature = &open->call.signature;
    const CallPlan *plan = &open->plan;
    if (plan->results_in_memory) {
        open->offsets = ARENA_NEW(builder->arena, int64_t, signature->result_count);
        StackObject object = lay_out_results(builder, signature, open->offsets);
        open->area = cg_stack_new_object(builder, object.size, object.alignment);
    }
    const Handle *values = whole_values(builder, signature, &plan->arguments, arguments, open->area, false);
    uint32_t alignment = alignment_for_call(builder, signature, &plan->arguments);
    open->old_top = alignment > builder->machine->calls->stack_alignment ? cg_stack_top(builder) : 0;
    if (open->old_top)
        cg_stack_align_top(builder, alignment);
    append_call(builder, open->call, plan, cg_builder_callee(builder, callee), values, false);
    if (plan->arguments.stack_bytes > builder->calls->frame->outgoing_bytes)
        builder->calls->frame->outgoing_bytes = plan->arguments.stack_bytes;
}

// The unwinder restores only the registers that C's convention keeps.
static void prepare_to_land(Builder *builder, BegunCall *open) {
    const Machine *machine = builder->machine;
    const Placement *results = &open->plan.results;
    PhysicalRegister *arrivals = ARENA_NEW(builder->arena, PhysicalRegister, results->locations.count + 3);
    open->call.arrivals = arrivals;
    for (uint32_t i = 0; !open->plan.results_in_memory && i < results->locations.count; i++)
        *arrivals++ = results->locations.items[i].physical;
    memcpy(arrivals, machine->calls->exception_registers, 2 * sizeof *arrivals);
    if (open->plan.convention == machine->calls->conventions)
        return;
    const uint64_t *usual = cg_convention_clobbers(machine, builder->arena);
    uint64_t *either = ARENA_NEW(builder->arena, uint64_t, bitset_words(machine->registers->unit_count));
    for (size_t i = 0; i < bitset_words(machine->registers->unit_count); i++)
        either[i] = usual[i] | open->call.clobbers[i];
    open->call.clobbers = either;
}

BegunCall *cg_calls_begin(Builder *builder, const Call *call, Handle callee, const Handle *arguments) {
    BegunCall *open = ARENA_NEW(builder->arena, BegunCall, 1);
    *open = plan_call(builder, call, callee);
    if (call->is_invoked)
        prepare_to_land(builder, open);
    begin_call(builder, open, callee, arguments);
    return open;
}

void cg_calls_finish(Builder *builder, const BegunCall *open, Handle *results) {
    if (open->offsets)
        load_results(builder, &open->call.signature, open->area, open->offsets, results);
    else
        receive_results(builder, &open->call.signature, &open->plan.results, results);
    if (open->old_top)
        cg_stack_set_top(builder, open->old_top);
}

void cg_calls_land(Builder *builder, const BegunCall *open, Handle values[2]) {
    for (uint32_t i = 0; i < 2; i++) {
        PassingPlace place = {.type = builder->pointer_type,
                              .physical = builder->machine->calls->exception_registers[i]};
        check_register_type(builder, &place);
        values[i] =
            cg_builder_append(builder, (Node){.op = OP_RESULT, .type = place.type, .detail = place.physical}, NULL, 0);
    }
    if (open->old_top)
        cg_stack_set_top(builder, open->old_top);
}

bool cg_calls_lower_call(Builder *builder, const Call *call, Handle callee, const Handle *arguments, Handle *results) {
    BegunCall open = plan_call(builder, call, callee);
    NodeId target = call->may_be_tail ? cg_builder_callee(builder, callee) : 0;
    if (target && !splits_object(&open.plan.arguments) &&
        cg_tail_call_is_possible(builder, &open.call, &open.plan, target)) {
        lower_jump(builder, open.call, &open.plan, target, arguments);
        return true;
    }
    if (call->must_be_tail)
        cg_fail_at(&builder->context->failure, builder->line, "this musttail call cannot be made a jump on %s",
                   builder->machine->name);
    begin_call(builder, &open, callee, arguments);
    cg_calls_finish(builder, &open, results);
    return false;
}

Handle cg_calls_lower_routine(Builder *builder, Handle routine, const Signature *signature, const Handle *arguments) {
    Handle *result = ARENA_NEW(builder->arena, Handle, 1);
    Call call = {.signature = *signature};
    call.signature.convention = CONVENTION_LIBRARY;
    cg_calls_lower_call(builder, &call, routine, arguments, result);
    return *result;
}
