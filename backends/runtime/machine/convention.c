// Runs a signature through the rules of the described calling convention.
#include "machine/convention.h"

#include "machine/halves.h"
#include "machine/passing_checks.h"
#include "machine/units.h"
#include "support/bits.h"

#include <string.h>

enum { WIDEST_VALUE_BITS = 1 << 15 };

// Values of one type that go down the rules together. Each is cut into as many pieces of `shape.type` as make
// `shape.whole_bits`.
typedef struct {
    const Parameter *parameter; // the first
    PassingPlace shape;
    uint32_t value_count;
    uint32_t placed; // pieces
    uint32_t traits; // those that do not follow from the type
} Group;

typedef struct {
    Context *context;
    CgArena *arena;
    const PassingRule *rules;
    uint32_t traits; // that do not depend on the value
    uint32_t line;
    Placement placement;
    const PhysicalRegister *block; // that holds the aggregate whose leaves are being placed, or NULL
} ConventionPlacer;

uint32_t cg_convention_count_taken(const Machine *machine, const Placement *placement,
                                   const PhysicalRegister *registers) {
    uint32_t count = 0;
    while (registers[count] && cg_units_overlap(machine, placement->taken_units, registers[count]))
        count++;
    return count;
}

static uint32_t next_power_of_two(uint32_t number) {
    return 1U << bits_length(number - 1);
}

uint32_t cg_convention_alignment(const Machine *machine, ValueType type) {
    uint32_t natural = next_power_of_two(type_bytes(type));
    return natural < machine->calls->stack_alignment ? natural : machine->calls->stack_alignment;
}

// The rules see only powers of two: an i24 is an i32, three floats are four, and a vector of i1 is an integer.
static ValueType regular_type(ValueType type) {
    uint32_t element_bits = type_element_bits(type);
    if (element_bits < 8 || !bits_is_power_of_two(element_bits))
        return TYPE_INTEGER(type_bits(type) < 8 ? 8 : next_power_of_two(type_bits(type)));
    return type_is_vector(type) ? TYPE_VECTOR(next_power_of_two(type_lanes(type)), type_element(type)) : type;
}

static uint32_t pieces_per_value(const Group *group) {
    return group->shape.whole_bits / type_bits(group->shape.type);
}

static uint32_t pieces_left(const Group *group) {
    return group->value_count * pieces_per_value(group) - group->placed;
}

static void set_whole_type(Group *group, ValueType type) {
    group->shape.type = type;
    group->shape.whole_bits = type_bits(type);
}

static bool rule_applies(const PassingRule *rule, const Group *group) {
    ValueType type = group->shape.type;
    Trait kind = type_is_vector(type) ? TRAIT_VECTOR : type_is_float(type) ? TRAIT_FLOAT : TRAIT_INTEGER;
    if (rule->traits & ~(group->traits | 1U << kind) || group->parameter->alignment < rule->least_alignment)
        return false;
    if (type_bits(type) < rule->least_bits || (rule->most_bits && type_bits(type) > rule->most_bits))
        return false;
    const ValueType *wanted = rule->types;
    while (wanted && *wanted && *wanted != type)
        wanted++;
    return !wanted || *wanted;
}

static void place_piece(ConventionPlacer *placer, Group *group, PhysicalRegister physical, int64_t offset) {
    uint32_t pieces = pieces_per_value(group);
    uint32_t index = group->placed % pieces;
    PassingPlace location = group->shape;
    location.value += group->placed / pieces;
    location.first_bit = (placer->context->machine->big_endian ? pieces - 1 - index : index) * type_bits(location.type);
    location.physical = physical;
    location.offset = offset;
    ARRAY_PUSH(placer->arena, placer->placement.locations, location);
    group->placed++;
}

static void place_in_registers(ConventionPlacer *placer, Group *group, const PassingRule *rule) {
    const Machine *machine = placer->context->machine;
    for (uint32_t i = 0; rule->registers[i] && pieces_left(group); i++) {
        if (cg_units_overlap(machine, placer->placement.taken_units, rule->registers[i]))
            continue;
        cg_units_add(machine, placer->placement.taken_units, rule->registers[i]);
        if (rule->shadows)
            cg_units_add(machine, placer->placement.taken_units, rule->shadows[i]);
        place_piece(placer, group, rule->registers[i], 0);
    }
}

// Takes the highest free block that has room for so many registers, or gives NULL.
static const PhysicalRegister *take_block(ConventionPlacer *placer, const PassingRule *rule, uint64_t needed) {
    const Machine *machine = placer->context->machine;
    uint32_t end = 0;
    while (rule->registers[end] && !cg_units_overlap(machine, placer->placement.taken_units, rule->registers[end]))
        end++;
    uint64_t enough = needed < 64 ? rule->block_sizes >> needed << needed : 0;
    if (!enough || bits_trailing_zeros(enough) > end)
        return NULL;
    uint32_t start = end - bits_trailing_zeros(enough);
    for (uint32_t i = start; i < end; i++)
        cg_units_add(machine, placer->placement.taken_units, rule->registers[i]);
    return &rule->registers[start];
}

static uint32_t pieces_that_count(const Group *group, uint32_t bits) {
    bool is_leaf = group->parameter->leaves_left || group->parameter->offset;
    return ((is_leaf ? type_bits(group->parameter->type) : group->shape.whole_bits) + bits - 1) / bits;
}

// Whether each piece has a register that is made of just the block's registers for it.
static bool pieces_have_registers(const Machine *machine, const Group *group, const PhysicalRegister *first) {
    uint32_t bits = type_bits(group->shape.type), narrow = machine->registers->registers[*first].bits;
    if (pieces_that_count(group, narrow) * narrow != group->shape.whole_bits)
        return false;
    for (size_t i = 0; i < pieces_left(group); i++)
        if (!cg_halves_join(machine, first + i * (bits / narrow), bits / narrow))
            return false;
    return true;
}

// Whether every leaf of an aggregate starts a register of its own.
static bool leaves_fit(const Parameter *first, uint32_t bytes) {
    for (uint32_t i = 0; i <= first->leaves_left; i++)
        if (first[i].offset % bytes)
            return false;
    return true;
}

// The first leaf of an aggregate takes the block for them all.
static void place_in_block(ConventionPlacer *placer, Group *group, const PassingRule *rule) {
    const Machine *machine = placer->context->machine;
    const Parameter *parameter = group->parameter;
    uint32_t bytes = register_bytes(machine, *rule->registers);
    uint64_t size = parameter->leaves_left ? parameter->size : group->shape.whole_bits / 8;
    if (group->placed || (group->shape.content == LOCATION_ADDRESS && (parameter->leaves_left || parameter->offset)))
        return;
    if (!parameter->offset && leaves_fit(parameter, bytes))
        placer->block = take_block(placer, rule, (size + bytes - 1) / bytes);
    if (!placer->block)
        return;
    const PhysicalRegister *next = placer->block + parameter->offset / bytes;
    if (type_bytes(group->shape.type) > bytes && !pieces_have_registers(machine, group, next))
        group->shape.type = TYPE_INTEGER(bytes * 8);
    uint32_t each = (type_bytes(group->shape.type) + bytes - 1) / bytes, pieces = pieces_per_value(group);
    uint32_t counting = pieces_that_count(group, type_bits(group->shape.type));
    while (pieces_left(group)) {
        uint32_t index = group->placed % pieces;
        // The top byte of an i24 that has become an i32 would take the register of the next leaf.
        if ((machine->big_endian ? pieces - 1 - index : index) >= counting) {
            group->placed++;
            continue;
        }
        place_piece(placer, group, cg_halves_join(machine, next, each), 0);
        next += each;
    }
}

static uint32_t count_free(const ConventionPlacer *placer, const PhysicalRegister *registers) {
    uint32_t count = 0;
    for (; *registers; registers++)
        count += !cg_units_overlap(placer->context->machine, placer->placement.taken_units, *registers);
    return count;
}

static void give_up_registers(ConventionPlacer *placer, const PhysicalRegister *registers, uint32_t multiple) {
    const Machine *machine = placer->context->machine;
    uint32_t index = cg_convention_count_taken(machine, &placer->placement, registers);
    for (; registers[index] && (!multiple || index % multiple); index++)
        cg_units_add(machine, placer->placement.taken_units, registers[index]);
}

// Gives the offset of the lowest of the bytes.
static int64_t take_stack(ConventionPlacer *placer, uint64_t size, uint32_t alignment) {
    Placement *placement = &placer->placement;
    if (alignment > placement->stack_alignment)
        placement->stack_alignment = alignment;
    if (placer->context->machine->calls->stack_grows_up) {
        placement->stack_bytes = bits_align_up(placement->stack_bytes + size, alignment);
        return -(int64_t)placement->stack_bytes;
    }
    uint64_t start = bits_align_up(placement->stack_bytes, alignment);
    placement->stack_bytes = start + size;
    return (int64_t)start;
}

static void place_on_stack(ConventionPlacer *placer, Group *group, const PassingRule *rule) {
    placer->traits &= ~(1U << TRAIT_STACK_IS_EMPTY);
    uint32_t slot = type_bytes(group->shape.type) > rule->size ? type_bytes(group->shape.type) : rule->size;
    int64_t offset = take_stack(placer, (uint64_t)slot * pieces_left(group), group->placed ? 1 : rule->alignment);
    for (; pieces_left(group); offset += slot)
        place_piece(placer, group, 0, offset);
}

// Gives how many of its bytes the free registers have taken.
static uint64_t copy_in_registers(ConventionPlacer *placer, const Group *group, const PhysicalRegister *registers) {
    const Machine *machine = placer->context->machine;
    uint32_t bytes = 0;
    for (; registers && *registers && bytes < group->parameter->size; registers++) {
        if (cg_units_overlap(machine, placer->placement.taken_units, *registers))
            continue;
        cg_units_add(machine, placer->placement.taken_units, *registers);
        PassingPlace word = {
            .value = group->shape.value, .content = LOCATION_OBJECT, .first_bit = bytes * 8, .physical = *registers};
        word.type = TYPE_INTEGER(machine->registers->registers[*registers].bits);
        ARRAY_PUSH(placer->arena, placer->placement.locations, word);
        bytes += type_bytes(word.type);
    }
    return bytes;
}

static void copy_on_stack(ConventionPlacer *placer, Group *group, const PassingRule *rule) {
    const Parameter *object = group->parameter;
    if (!(object->flags & PARAMETER_BY_VALUE) || group->placed)
        return;
    uint32_t alignment = object->alignment > rule->alignment ? object->alignment : rule->alignment;
    group->shape.content = LOCATION_OBJECT;
    set_whole_type(group, object->type);
    uint64_t done = copy_in_registers(placer, group, rule->registers);
    if (done && done >= object->size) {
        group->placed++;
        return;
    }
    place_piece(placer, group, 0,
                take_stack(placer, bits_align_up(object->size - done, rule->size), done ? 1 : alignment));
    placer->placement.locations.items[placer->placement.locations.count - 1].first_bit = (uint32_t)done * 8;
}

// Even at the same width, since an i24 comes here as an i32.
static void pad(Group *group, ValueType type, PassingPadding padding) {
    PassingPlace *shape = &group->shape;
    if (type_bits(shape->type) != shape->whole_bits || type_bits(type) < shape->whole_bits)
        return;
    set_whole_type(group, type);
    shape->padding = (uint8_t)padding;
    shape->extension = OP_ANYEXT;
}

static void promote_lanes(Group *group, ValueType type) {
    ValueType given = group->parameter->type;
    if (type_is_vector(given) && !type_is_float(type_element(given)) && group->shape.type == regular_type(given) &&
        type_lanes(group->shape.type) == type_lanes(type) && type_bits(type) > group->shape.whole_bits)
        pad(group, type, PADDING_IN_LANES);
}

// An action that makes no sense for the value, such as widening it to a narrower type, leaves it as it is.
static void reshape(const ConventionPlacer *placer, Group *group, const PassingRule *rule) {
    PassingPlace *shape = &group->shape;
    uint32_t bits = type_bits(shape->type);
    ValueType type = rule->action == PASS_CONVERT_TO_INTEGER ? TYPE_INTEGER(bits) : rule->type;
    bool whole = bits == shape->whole_bits;
    if (rule->action == PASS_INDIRECTLY) {
        if (!group->placed && shape->content == LOCATION_BITS) {
            *shape = (PassingPlace){.value = shape->value, .content = LOCATION_ADDRESS, .extension = OP_ANYEXT};
            set_whole_type(group, TYPE_INTEGER(placer->context->machine->pointer_bits));
        }
    } else if (type_bits(type) == bits) {
        shape->type = type;
    } else if (rule->action == PASS_SPLIT) {
        if (type_bits(type) < bits) {
            group->placed *= bits / type_bits(type);
            group->traits |= 1U << TRAIT_SPLIT;
            shape->type = type;
        }
    } else if (whole && type_bits(type) > bits) {
        set_whole_type(group, type);
        if (rule->action == PASS_SIGN_EXTEND)
            shape->extension = OP_SEXT;
    }
}

static void apply_rule(ConventionPlacer *placer, Group *group, const PassingRule *rule) {
    switch ((PassingAction)rule->action) {
    case PASS_IN_REGISTERS:
    case PASS_ALL_IN_REGISTERS:
        if (rule->action == PASS_IN_REGISTERS || count_free(placer, rule->registers) >= pieces_left(group))
            place_in_registers(placer, group, rule);
        break;
    case PASS_IN_REGISTER_BLOCK: place_in_block(placer, group, rule); break;
    case PASS_ALIGN_REGISTERS: give_up_registers(placer, rule->registers, rule->alignment); break;
    case PASS_EXHAUST_REGISTERS: give_up_registers(placer, rule->registers, 0); break;
    case PASS_ON_STACK: place_on_stack(placer, group, rule); break;
    case PASS_COPY_ON_STACK: copy_on_stack(placer, group, rule); break;
    case PASS_PROMOTE_TO_UPPER_BITS: pad(group, rule->type, PADDING_BELOW); break;
    case PASS_BOX: pad(group, rule->type, PADDING_ONES); break;
    case PASS_PROMOTE_LANES: promote_lanes(group, rule->type); break;
    default: reshape(placer, group, rule);
    }
}

static uint32_t parameter_traits(const Parameter *parameter) {
    uint32_t traits = 1U << (parameter->flags & PARAMETER_UNNAMED ? TRAIT_UNNAMED : TRAIT_NAMED);
    traits |= parameter->flags & PARAMETER_BY_VALUE ? 1U << TRAIT_BY_VALUE : 0;
    traits |= parameter->flags & PARAMETER_RESULT_ADDRESS ? 1U << TRAIT_RESULT_ADDRESS : 0;
    traits |= parameter->flags & PARAMETER_IN_REGISTER ? 1U << TRAIT_IN_REGISTER : 0;
    return traits | (parameter->flags & PARAMETER_IN_ARRAY ? 1U << TRAIT_IN_ARRAY : 0);
}

// The last piece of a struct may be short. Clang's va_arg reads it from the first bytes of its place, which on a
// big-endian machine are not where an integer's bits go.
static void check_struct_piece(const ConventionPlacer *placer, const Group *group) {
    const Parameter *parameter = group->parameter;
    if (placer->context->machine->big_endian && parameter->flags & PARAMETER_IN_REGISTER &&
        parameter->flags & PARAMETER_UNNAMED &&
        !(parameter->flags & (PARAMETER_SIGN_EXTENDED | PARAMETER_ZERO_EXTENDED)) &&
        type_bits(parameter->type) < group->shape.whole_bits && group->shape.padding != PADDING_BELOW)
        cg_fail_at(&placer->context->failure, placer->line,
                   "va_arg would misread this struct: the calling convention of %s needs CCPromoteToUpperBitsInType "
                   "for its last %s",
                   placer->context->machine->name, cg_type_name(parameter->type).text);
}

static bool place_group(ConventionPlacer *placer, const Parameter *parameter, uint32_t index, uint32_t count) {
    if (type_bits(parameter->type) > WIDEST_VALUE_BITS)
        cg_fail_at(&placer->context->failure, placer->line, "a value of more than %d bits cannot be passed or returned",
                   WIDEST_VALUE_BITS);
    placer->block = parameter->offset ? placer->block : NULL;
    Group group = {.parameter = parameter, .value_count = count};
    group.traits = placer->traits | parameter_traits(parameter);
    group.shape.value = index;
    group.shape.content = parameter->flags & PARAMETER_BY_VALUE ? LOCATION_ADDRESS : LOCATION_BITS;
    group.shape.extension = parameter->flags & PARAMETER_SIGN_EXTENDED   ? OP_SEXT
                            : parameter->flags & PARAMETER_ZERO_EXTENDED ? OP_ZEXT
                                                                         : OP_ANYEXT;
    set_whole_type(&group, regular_type(parameter->type));
    for (const PassingRule *rule = placer->rules; rule->action != PASS_END && pieces_left(&group); rule++) {
        if (!rule_applies(rule, &group) || !context_has_features(placer->context, rule->features))
            rule += rule->action == PASS_DELEGATE ? rule->size : 0;
        else if (rule->action != PASS_DELEGATE)
            apply_rule(placer, &group, rule);
    }
    check_struct_piece(placer, &group);
    return !pieces_left(&group);
}

static uint32_t group_length(const Parameter *first) {
    uint32_t count = 1;
    while (first->flags & PARAMETER_IN_ARRAY && count <= first->leaves_left && first[count].type == first->type &&
           first[count].flags == first->flags)
        count++;
    return count;
}

// Gives the first value that finds no place, or NULL.
static const Parameter *place_all(ConventionPlacer *placer, const Parameter *parameters, uint32_t count) {
    for (uint32_t i = 0, length = 0; i < count; i += length) {
        length = group_length(&parameters[i]);
        if (!place_group(placer, &parameters[i], i, length))
            return &parameters[i];
    }
    return NULL;
}

static ConventionPlacer new_placer(Context *context, CgArena *arena, const PassingRule *rules, uint32_t traits,
                                   uint32_t line) {
    uint64_t *taken = ARENA_NEW(arena, uint64_t, bitset_words(context->machine->registers->unit_count));
    traits |= 1U << TRAIT_STACK_IS_EMPTY;
    return (ConventionPlacer){context, arena, rules, traits, line, {.stack_alignment = 1, .taken_units = taken}, NULL};
}

static _Noreturn void fail_to_place(const ConventionPlacer *placer, const Parameter *parameter) {
    cg_fail_at(&placer->context->failure, placer->line,
               "the calling convention of %s has no place for an argument of type %s", placer->context->machine->name,
               cg_type_name(parameter->type).text);
}

static bool is_listed(const char *const *names, const char *name) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

const CallingConvention *cg_convention_find(const Machine *machine, const char *name) {
    const CallTables *calls = machine->calls;
    for (uint32_t i = 1; i < calls->convention_count; i++)
        if (is_listed(calls->conventions[i].names, name))
            return &calls->conventions[i];
    return NULL;
}

bool cg_convention_names_functions(const Machine *machine) {
    for (uint32_t i = 1; i < machine->calls->convention_count; i++)
        for (const char *const *name = machine->calls->conventions[i].names; *name; name++)
            if (**name == '@')
                return true;
    return false;
}

const char *cg_convention_of_function(const Machine *machine, const char *function, const char *otherwise) {
    const CallTables *calls = machine->calls;
    for (uint32_t i = 1; i < calls->convention_count; i++)
        for (const char *const *name = calls->conventions[i].names; *name; name++)
            if (**name == '@' && strcmp(*name + 1, function) == 0)
                return *name;
    return otherwise;
}

const HandlerConvention *cg_convention_find_handler(const Machine *machine, const char *kind) {
    const CallTables *calls = machine->calls;
    for (uint32_t i = 0; i < calls->handler_count; i++)
        if (is_listed(calls->handlers[i].kinds, kind))
            return &calls->handlers[i];
    return calls->handler_count && !*calls->handlers->kinds ? calls->handlers : NULL;
}

static const CallingConvention *convention_named(Context *context, const char *name, uint32_t line) {
    // The IR leaves fastcc and coldcc to the back end.
    static const char *const usual[] = {CONVENTION_LIBRARY, "fastcc", "coldcc", "ccc", NULL};
    const CallingConvention *described = name ? cg_convention_find(context->machine, name) : NULL;
    if (!described && name && !is_listed(usual, name))
        cg_fail_at(&context->failure, line,
                   "the calling convention '%s' is not supported: the ABI of %s does not describe it", name,
                   context->machine->name);
    return described ? described : context->machine->calls->conventions;
}

static uint32_t signature_traits(const Signature *signature) {
    bool is_library = signature->convention && strcmp(signature->convention, CONVENTION_LIBRARY) == 0;
    return (signature->variadic ? 1U << TRAIT_VARIADIC : 0) | (is_library ? 1U << TRAIT_LIBRARY : 0);
}

static bool has_result_address(const Signature *signature) {
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (signature->parameters[i].flags & PARAMETER_RESULT_ADDRESS)
            return true;
    return false;
}

static Placement place_returned_address(Context *context, CgArena *arena, const PassingRule *rules, uint32_t line) {
    ConventionPlacer placer = new_placer(context, arena, rules, 0, line);
    place_group(&placer, &(Parameter){.type = TYPE_INTEGER(context->machine->pointer_bits)}, 0, 1);
    return placer.placement;
}

static bool only_bits_in_registers(const Placement *placement) {
    for (uint32_t i = 0; i < placement->locations.count; i++)
        if (!placement->locations.items[i].physical || placement->locations.items[i].content != LOCATION_BITS)
            return false;
    return true;
}

CallPlan cg_convention_plan(Context *context, CgArena *arena, const Signature *signature, uint32_t line) {
    const CallingConvention *convention = convention_named(context, signature->convention, line);
    uint32_t traits = signature_traits(signature);
    ConventionPlacer results = new_placer(context, arena, convention->results, traits, line);
    bool in_memory =
        place_all(&results, signature->results, signature->result_count) || !only_bits_in_registers(&results.placement);

    ConventionPlacer arguments = new_placer(context, arena, convention->arguments, traits, line);
    arguments.placement.stack_bytes = convention->reserved_bytes;
    if (in_memory) {
        results.placement.locations.count = 0;
        Parameter area = {.type = TYPE_INTEGER(context->machine->pointer_bits), .flags = PARAMETER_RESULT_ADDRESS};
        if (!place_group(&arguments, &area, RESULT_AREA, 1))
            fail_to_place(&arguments, &area);
    }
    const Parameter *homeless = place_all(&arguments, signature->parameters, signature->parameter_count);
    if (homeless)
        fail_to_place(&arguments, homeless);
    CallPlan plan = {convention, arguments.placement, results.placement, .results_in_memory = in_memory};
    if (context->machine->calls->returns_result_address && !plan.results.locations.count &&
        (in_memory || has_result_address(signature)))
        plan.returned_address = place_returned_address(context, arena, convention->results, line);
    cg_passing_check(context, signature, &plan, line);
    return plan;
}

Placement cg_convention_place_on_stack(Context *context, CgArena *arena, const CallingConvention *convention,
                                       const Parameter *parameter, uint32_t line) {
    ConventionPlacer placer = new_placer(context, arena, convention->arguments, 1U << TRAIT_VARIADIC, line);
    memset(placer.placement.taken_units, 0xff,
           bitset_words(context->machine->registers->unit_count) * sizeof(uint64_t));
    if (!place_group(&placer, parameter, 0, 1))
        fail_to_place(&placer, parameter);
    return placer.placement;
}
