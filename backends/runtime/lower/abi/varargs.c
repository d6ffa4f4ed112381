// Variadic functions. Clang expands va_arg itself for most machines, against a va_list and register save areas whose
// layout the description must repeat.
#include "lower/abi/call_state.h"
#include "lower/abi/calls.h"
#include "lower/abi/list_reads.h"
#include "lower/legalise/inputs.h"
#include "lower/legalise/memory.h"
#include "machine/units.h"
#include "support/bits.h"

static const CallingConvention *own_convention(const Builder *builder) {
    return builder->calls->plan.convention;
}

static uint32_t register_count(const SaveArea *area) {
    uint32_t count = 0;
    while (area->registers[count])
        count++;
    return count;
}

static uint32_t named_count(const Builder *builder, const SaveArea *area) {
    return cg_convention_count_taken(builder->machine, &builder->calls->plan.arguments, area->registers);
}

// Registers whose features are off hold no arguments. A function that avoids floats saves them only if it may need to.
static uint32_t first_saved(const Builder *builder, const SaveArea *area) {
    const CallingConvention *convention = own_convention(builder);
    uint32_t index = (uint32_t)(area - convention->save_areas);
    bool is_avoided = builder->input->avoids_floats && (type_is_float(area->type) || type_is_vector(area->type)) &&
                      !cg_list_reads_area(builder->context, builder->input, convention, index);
    return is_avoided || !cg_builder_is_legal(builder, area->type) ? register_count(area) : named_count(builder, area);
}

// Where an area starts in CallState.save_object; for one past the last, the object's size.
static uint64_t area_start(const Builder *builder, uint32_t index) {
    const CallingConvention *convention = own_convention(builder);
    uint64_t offset = 0;
    for (uint32_t i = 0; i <= index && i < convention->save_area_count; i++) {
        const SaveArea *area = &convention->save_areas[i];
        if (area->adjoins_stack_arguments)
            continue;
        offset = bits_align_up(offset, cg_convention_alignment(builder->machine, area->type));
        offset += i < index ? (uint64_t)register_count(area) * type_bytes(area->type) : 0;
    }
    return offset;
}

// For an area that adjoins the stack arguments: how far from the caller's stack pointer a register's place begins,
// counted as the arguments' own places are. What is negative lies in the function's frame.
static int64_t adjoining_distance(const Builder *builder, const SaveArea *area, uint32_t index) {
    return own_convention(builder)->reserved_bytes - (int64_t)(register_count(area) - index) * type_bytes(area->type);
}

static Handle address_in_area(Builder *builder, uint32_t area_index, uint32_t index, uint32_t *alignment) {
    const SaveArea *area = &own_convention(builder)->save_areas[area_index];
    int64_t size = type_bytes(area->type);
    int64_t offset = (int64_t)area_start(builder, area_index) + index * size;
    uint32_t object = builder->calls->save_object;
    if (area->adjoins_stack_arguments) {
        offset = adjoining_distance(builder, area, index);
        offset = builder->machine->calls->stack_grows_up ? -offset - size : offset;
        object = builder->calls->frame->incoming_object;
    }
    *alignment = cg_stack_alignment_at(builder, offset);
    return cg_build_frame_address(builder, object, offset);
}

static void make_room(Builder *builder) {
    const CallingConvention *convention = own_convention(builder);
    if (!convention->va_field_count)
        cg_fail_at(&builder->context->failure, builder->line,
                   "'%s' takes variable arguments, but its convention in the ABI of %s has no VariableArguments",
                   module_symbol(builder->context, builder->input->symbol)->name, builder->machine->name);
    builder->calls->save_object = cg_builder_add_object(builder, area_start(builder, convention->save_area_count),
                                                        builder->machine->calls->stack_alignment);
    for (const SaveArea *area = convention->save_areas; area != convention->save_areas + convention->save_area_count;
         area++) {
        int64_t distance = adjoining_distance(builder, area, named_count(builder, area));
        if (area->adjoins_stack_arguments && distance < 0)
            builder->calls->frame->unnamed_bytes =
                bits_align_up((uint64_t)-distance, builder->machine->calls->stack_alignment);
    }
}

void cg_varargs_save_registers(Builder *builder, uint64_t *argument_units) {
    const CallingConvention *convention = own_convention(builder);
    ARRAY(NodeId) nodes = {0};
    for (uint32_t a = 0; a < convention->save_area_count; a++) {
        const SaveArea *area = &convention->save_areas[a];
        for (uint32_t i = first_saved(builder, area); area->registers[i]; i++) {
            Node node = {.op = OP_ARGUMENT, .type = area->type, .detail = area->registers[i]};
            ARRAY_PUSH(builder->arena, nodes, cg_builder_append(builder, node, NULL, 0));
            cg_units_add(builder->machine, argument_units, area->registers[i]);
        }
    }
    make_room(builder);
    for (uint32_t a = 0, next = 0; a < convention->save_area_count; a++) {
        const SaveArea *area = &convention->save_areas[a];
        for (uint32_t i = first_saved(builder, area); area->registers[i] && next < nodes.count; i++) {
            uint32_t alignment = 0;
            Handle address = address_in_area(builder, a, i, &alignment);
            cg_build_store(builder, nodes.items[next++], address, alignment, 0);
        }
    }
}

static Placement place_unnamed(Builder *builder, const Parameter *parameter) {
    return cg_convention_place_on_stack(builder->context, builder->arena, own_convention(builder), parameter,
                                        builder->line);
}

// What every unnamed argument on the stack is aligned to.
static uint32_t least_alignment(Builder *builder) {
    Parameter smallest = {.type = TYPE_INTEGER(8), .flags = PARAMETER_UNNAMED, .alignment = 1, .size = 1};
    return place_unnamed(builder, &smallest).stack_alignment;
}

static Handle next_argument(Builder *builder) {
    const CallingConvention *convention = own_convention(builder);
    int64_t distance = (int64_t)bits_align_up(builder->calls->plan.arguments.stack_bytes, least_alignment(builder));
    for (uint32_t i = 0; i < convention->save_area_count; i++) {
        const SaveArea *area = &convention->save_areas[i];
        if (area->adjoins_stack_arguments && area->registers[named_count(builder, area)])
            distance = adjoining_distance(builder, area, named_count(builder, area));
    }
    return cg_build_frame_address(builder, builder->calls->frame->incoming_object,
                                  builder->machine->calls->stack_grows_up ? -distance : distance);
}

static ValueType field_type(const Builder *builder, const VaField *field) {
    return field->kind == VA_AREA_USED ? TYPE_INTEGER(32) : builder->pointer_type;
}

static Handle first_value(Builder *builder, const VaField *field) {
    if (field->kind == VA_NEXT_ARGUMENT)
        return next_argument(builder);
    const SaveArea *area = &own_convention(builder)->save_areas[field->area];
    if (field->kind == VA_AREA_USED)
        return cg_build_constant(builder, field_type(builder, field),
                                 (int64_t)named_count(builder, area) * type_bytes(area->type) + field->addend);
    uint32_t alignment = 0;
    return cg_build_with_constant(builder, OP_ADD, address_in_area(builder, field->area, 0, &alignment), field->addend);
}

static void store_field(Builder *builder, Handle list, const VaField *field, Handle value) {
    cg_build_store(builder, value, cg_build_with_constant(builder, OP_ADD, list, field->offset),
                   cg_convention_alignment(builder->machine, field_type(builder, field)), 0);
}

static Handle load_field(Builder *builder, Handle list, const VaField *field) {
    ValueType type = field_type(builder, field);
    return cg_build_load(builder, type, cg_build_with_constant(builder, OP_ADD, list, field->offset),
                         cg_convention_alignment(builder->machine, type), 0);
}

static void start_list(Builder *builder, Handle list) {
    const CallingConvention *convention = own_convention(builder);
    if (!builder->input->signature.variadic)
        cg_fail_at(&builder->context->failure, builder->line,
                   "va_start in a function that takes no variable arguments");
    for (uint32_t i = 0; i < convention->va_field_count; i++)
        store_field(builder, list, &convention->va_fields[i], first_value(builder, &convention->va_fields[i]));
}

static void copy_list(Builder *builder, Handle to, Handle from) {
    const CallingConvention *convention = own_convention(builder);
    if (!convention->va_field_count)
        cg_fail_at(&builder->context->failure, builder->line, "va_copy needs VariableArguments in the ABI of %s",
                   builder->machine->name);
    for (uint32_t i = 0; i < convention->va_field_count; i++)
        store_field(builder, to, &convention->va_fields[i], load_field(builder, from, &convention->va_fields[i]));
}

static Handle take_from_list(Builder *builder, Handle list, ValueType type) {
    const CallingConvention *convention = own_convention(builder);
    if (convention->va_field_count != 1 || convention->va_fields->kind != VA_NEXT_ARGUMENT)
        cg_fail_at(&builder->context->failure, builder->line,
                   "the va_arg instruction needs a va_list that is one pointer, which that of %s is not",
                   builder->machine->name);
    Parameter parameter = {.type = type, .flags = PARAMETER_UNNAMED, .size = type_bytes(type)};
    parameter.alignment = cg_convention_alignment(builder->machine, type);
    Placement placement = place_unnamed(builder, &parameter);
    uint32_t alignment = placement.stack_alignment;

    Handle next = load_field(builder, list, convention->va_fields);
    if (alignment > least_alignment(builder))
        next = builder->machine->calls->stack_grows_up
                   ? cg_build_with_constant(builder, OP_AND, next, -(int64_t)alignment)
                   : cg_stack_round_up(builder, next, alignment);
    int64_t step = (int64_t)bits_align_up(placement.stack_bytes, least_alignment(builder));
    step = builder->machine->calls->stack_grows_up ? -step : step;
    store_field(builder, list, convention->va_fields, cg_build_with_constant(builder, OP_ADD, next, step));

    const PassingPlace *locations = placement.locations.items;
    Handle *pieces = ARENA_NEW(builder->arena, Handle, placement.locations.count);
    for (uint32_t i = 0; i < placement.locations.count; i++)
        pieces[i] = cg_build_load(builder, locations[i].type,
                                  cg_build_with_constant(builder, OP_ADD, next, locations[i].offset),
                                  cg_stack_alignment_at(builder, locations[i].offset | alignment), 0);
    return cg_pieces_receive(builder, &parameter, locations, pieces, placement.locations.count);
}

Handle cg_calls_lower_list_operator(Builder *builder, const Node *input) {
    Handle list = builder_operand(builder, input, 0);
    switch ((Operator)input->op) {
    case OP_VA_START: start_list(builder, list); return 0;
    case OP_VA_COPY: copy_list(builder, list, builder_operand(builder, input, 1)); return 0;
    default: return take_from_list(builder, list, input->type);
    }
}
