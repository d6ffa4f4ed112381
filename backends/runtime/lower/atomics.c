// Atomic operations. A load or a store that one instruction makes, and a fence, follow the description's
// AtomicMappings. The rest are the __atomic routines, which are told the ordering.
#include "lower/atomics.h"

#include "lower/builder/blocks.h"
#include "lower/legalise/inputs.h"
#include "lower/legalise/loops.h"
#include "lower/legalise/memory.h"
#include "lower/legalise/routines.h"

#include <stdio.h>

enum { LONGEST_ROUTINE_NAME = 256 };

// ---- Instructions ----

// With no row, an access is an ordinary one, and a fence is nothing.
static AtomicMapping find_mapping(const Builder *builder, const Node *input) {
    const LoweringTables *tables = builder->machine->lowering;
    for (uint32_t i = tables->atomic_mapping_count; i-- > 0 && !node_binds_one_thread(input);) {
        const AtomicMapping *mapping = &tables->atomic_mappings[i];
        if (mapping->op == input->op && mapping->orderings >> node_ordering(input) & 1 &&
            context_has_features(builder->context, mapping->features))
            return *mapping;
    }
    return (AtomicMapping){0};
}

// Whether the pattern is `op` on any `integer`, which if it is narrow is extended after a load or cut before a store.
static bool is_whole_access(const Machine *machine, const Rule *rule, Operator op, ValueType integer) {
    const Expression *part = expression_at(machine, rule->pattern);
    if (op == OP_LOAD && operator_resizes(part->op) && part->op != OP_TRUNC)
        part = expression_child(machine, part, 0);
    if (part->op != op || op == OP_FENCE)
        return part->op == op;
    if (op == OP_STORE)
        part = expression_child(machine, part, 0);
    for (uint32_t i = 0; i < rule->variable_count; i++)
        if (rule->variables[i].kind != VARIABLE_NONTERMINAL)
            return false;
    return part->type == integer && (op == OP_LOAD || part->op == OP_VARIABLE || part->op == OP_TRUNC);
}

// The pattern of a rule whose instruction gives the ordering, or NULL.
static const Expression *find_ordered(const Builder *builder, Operator op, ValueType integer, Ordering ordering) {
    const Machine *machine = builder->machine;
    for (uint32_t i = 0; i < machine->rule_group_count; i++) {
        const Rule *first = &machine->rules[machine->rule_groups[i].first_rule];
        for (const Rule *rule = first; rule < first + machine->rule_groups[i].rule_count; rule++)
            if (rule->ordering == ordering && !rule->guard && context_has_features(builder->context, rule->features) &&
                is_whole_access(machine, rule, op, integer))
                return expression_at(machine, rule->pattern);
    }
    return NULL;
}

// Where the processor needs no fence, the compiler still must not move an access past this place.
static void fence(Builder *builder, Ordering ordering) {
    Node node = {.op = OP_BARRIER};
    if (ordering && find_ordered(builder, OP_FENCE, TYPE_NONE, ordering))
        node = (Node){.op = OP_FENCE, .ordering = (uint8_t)ordering};
    else if (ordering && cg_builder_covers(builder, OP_FENCE, TYPE_NONE, TYPE_NONE))
        node = (Node){.op = OP_FENCE};
    cg_builder_append(builder, node, NULL, 0);
}

static Handle load_as(Builder *builder, const Expression *pattern, ValueType integer, Access access) {
    NodeId loaded = cg_access_append(builder, OP_LOAD, integer, access, &access.address);
    if (pattern->op != OP_LOAD)
        loaded = cg_builder_append(builder, (Node){.op = pattern->op, .type = pattern->type}, &loaded, 1);
    return cg_build_resize(builder, OP_ANYEXT, integer, loaded);
}

static void store_as(Builder *builder, const Expression *pattern, Handle value, Access access) {
    const Expression *stored = expression_child(builder->machine, pattern, 0);
    if (stored->op == OP_TRUNC) {
        NodeId holder = cg_build_resize(builder, OP_ANYEXT, expression_child(builder->machine, stored, 0)->type, value);
        value = cg_builder_append(builder, (Node){.op = OP_TRUNC, .type = stored->type}, &holder, 1);
    }
    cg_access_append(builder, OP_STORE, TYPE_NONE, access, (NodeId[]){value, access.address});
}

// Stores `value`, or if there is none loads.
static Handle access_by_mapping(Builder *builder, const Node *input, ValueType integer, Access access, Handle value) {
    AtomicMapping mapping = find_mapping(builder, input);
    const Expression *pattern =
        mapping.instruction ? find_ordered(builder, input->op, integer, mapping.instruction) : NULL;
    if (mapping.instruction && !pattern)
        mapping.before = mapping.after = ORDERING_SEQUENTIAL;
    access = cg_access_at_offset(builder, access, 0);
    access.flags |= NODE_ATOMIC;
    access.ordering = pattern ? mapping.instruction : ORDERING_RELAXED;

    fence(builder, mapping.before);
    if (!value)
        value = pattern ? load_as(builder, pattern, integer, access) : cg_access_load(builder, integer, access);
    else if (pattern)
        store_as(builder, pattern, value, access);
    else
        cg_access_store(builder, value, access);
    fence(builder, mapping.after);
    return value;
}

static bool is_single_access(const Builder *builder, ValueType integer, Access access) {
    return integer <= builder->pointer_type && access.alignment >= type_bytes(integer) &&
           cg_access_is_direct(builder, integer, access.alignment);
}

// ---- Routines ----

// C's memory_order.
static Handle ordering_argument(Builder *builder, Ordering ordering) {
    static const uint8_t numbers[ORDERING_COUNT] = {
        [ORDERING_ACQUIRE] = 2, [ORDERING_RELEASE] = 3, [ORDERING_ACQUIRE_RELEASE] = 4, [ORDERING_SEQUENTIAL] = 5};
    return cg_build_constant(builder, cg_routine_int_type(builder), numbers[ordering]);
}

// Each routine has a variant for each size, named with the number of bytes. `operands` follow the address.
static Handle call_sized(Builder *builder, const Node *input, Service service, Handle address, const Handle *operands,
                         uint32_t count) {
    ValueType sized = input->op == OP_STORE ? value_type(builder, operands[0]) : TYPE_INTEGER(type_bits(input->type));
    uint32_t bytes = type_bytes(sized);
    if (sized % 8 || !bits_is_power_of_two(bytes) || bytes > 16)
        cg_fail_at(&builder->context->failure, builder->line, "an atomic access cannot have the type %s",
                   cg_type_name(sized).text);
    char name[LONGEST_ROUTINE_NAME];
    (void)snprintf(name, sizeof name, "%s_%u", builder->machine->lowering->services[service], (unsigned)bytes);
    bool compares = service == SERVICE_ATOMIC_COMPARE_EXCHANGE;
    Handle arguments[5] = {address};
    for (uint32_t i = 0; i < count; i++)
        arguments[1 + i] = operands[i];
    arguments[1 + count] = ordering_argument(builder, node_ordering(input));
    if (compares)
        arguments[2 + count] = ordering_argument(builder, node_failure_ordering(input));
    ValueType type = compares || service == SERVICE_ATOMIC_STORE ? TYPE_NONE : sized;
    return cg_routine_call(builder, name, type, arguments, 2 + count + compares, OP_ZEXT);
}

// Gives the old value. The routine leaves it where the expected one was put.
static Handle compare_exchange(Builder *builder, const Node *input, Handle address, Handle expected,
                               Handle replacement) {
    ValueType integer = value_type(builder, expected);
    Access slot = cg_access_scratch(builder, integer);
    cg_access_store(builder, expected, slot);
    Handle slot_address = cg_build_resize(builder, OP_ZEXT, builder->pointer_type, slot.address);
    call_sized(builder, input, SERVICE_ATOMIC_COMPARE_EXCHANGE, address, (Handle[]){slot_address, replacement}, 2);
    return cg_access_load(builder, integer, slot);
}

static Service service_for(uint32_t update) {
    switch (update) {
    case OP_NONE: return SERVICE_ATOMIC_EXCHANGE;
    case OP_ADD: return SERVICE_ATOMIC_ADD;
    case OP_SUB: return SERVICE_ATOMIC_SUB;
    case OP_AND: return SERVICE_ATOMIC_AND;
    case OP_OR: return SERVICE_ATOMIC_OR;
    case OP_XOR: return SERVICE_ATOMIC_XOR;
    case OP_COUNT: return SERVICE_ATOMIC_NAND;
    default: return SERVICE_COUNT;
    }
}

// No routine does this operation. So load, compute, and compare-exchange, and start again if another thread has changed
// the value meanwhile. A round that fails needs no ordering, since only the last one counts.
static Handle update_in_loop(Builder *builder, const Node *input, Access access, Handle operand) {
    Operator op = (Operator)input->detail;
    ValueType type = value_type(builder, operand);
    ValueType integer = TYPE_INTEGER(type_bits(type));
    Handle guess = cg_build_load(builder, integer, access.address, access.alignment, NODE_VOLATILE);
    Loop loop = cg_loop_begin(builder, &guess, 1);
    Handle wanted = cg_build_binary(builder, op, cg_build_bitconvert(builder, type, loop.values[0]), operand);
    Handle found =
        compare_exchange(builder, input, access.address, loop.values[0], cg_build_bitconvert(builder, integer, wanted));
    cg_loop_repeat_if(builder, &loop, cg_build_binary(builder, OP_SETNE, found, loop.values[0]), &found);
    return found;
}

// ---- The operations ----

static Handle as_integer(Builder *builder, Handle value) {
    return cg_build_bitconvert(builder, TYPE_INTEGER(type_bits(value_type(builder, value))), value);
}

static void store(Builder *builder, const Node *input, Access access) {
    Handle value = as_integer(builder, builder_operand(builder, input, 0));
    ValueType integer = value_type(builder, value);
    if (is_single_access(builder, integer, access))
        access_by_mapping(builder, input, integer, access, value);
    else
        call_sized(builder, input, SERVICE_ATOMIC_STORE, access.address, &value, 1);
}

// Gives the bits that were in memory.
static Handle load_or_update(Builder *builder, const Node *input, Access access) {
    ValueType integer = TYPE_INTEGER(type_bits(input->type));
    if (input->op == OP_LOAD)
        return is_single_access(builder, integer, access)
                   ? access_by_mapping(builder, input, integer, access, 0)
                   : call_sized(builder, input, SERVICE_ATOMIC_LOAD, access.address, NULL, 0);
    Handle operand = builder_operand(builder, input, 1);
    if (input->op == OP_COMPARE_EXCHANGE)
        return compare_exchange(builder, input, access.address, operand, builder_operand(builder, input, 2));
    if (service_for(input->detail) == SERVICE_COUNT)
        return update_in_loop(builder, input, access, operand);
    return call_sized(builder, input, service_for(input->detail), access.address,
                      (Handle[]){as_integer(builder, operand)}, 1);
}

Handle cg_atomics_lower(Builder *builder, const Node *input) {
    if (input->op == OP_FENCE) {
        AtomicMapping mapping = find_mapping(builder, input);
        fence(builder, mapping.before);
        fence(builder, mapping.instruction);
        fence(builder, mapping.after);
        return 0;
    }
    Access access = {.address = builder_operand(builder, input, input->op == OP_STORE),
                     .alignment = 1U << input->alignment,
                     .flags = NODE_VOLATILE};
    if (input->op != OP_STORE)
        return cg_build_bitconvert(builder, input->type, load_or_update(builder, input, access));
    store(builder, input, access);
    return 0;
}
