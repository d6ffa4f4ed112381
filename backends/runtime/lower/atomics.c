// Atomic operations. A load or a store that one instruction makes, and a fence, follow the description's
// AtomicMappings. An update is left to atomic_updates.c if the machine has instructions for it. The rest are the
// __atomic routines, which are told the ordering.
#include "lower/atomics.h"

#include "lower/atomic_updates.h"
#include "lower/legalise/inputs.h"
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
static Handle call_sized(Builder *builder, const AtomicUpdate *update, Service service, const Handle *operands,
                         uint32_t count) {
    uint32_t bytes = type_bytes(update->integer);
    if (update->integer % 8 || !bits_is_power_of_two(bytes) || bytes > 16)
        cg_fail_at(&builder->context->failure, builder->line, "an atomic access cannot have the type %s",
                   cg_type_name(update->integer).text);
    char name[LONGEST_ROUTINE_NAME];
    (void)snprintf(name, sizeof name, "%s_%u", builder->machine->lowering->services[service], (unsigned)bytes);
    bool compares = service == SERVICE_ATOMIC_COMPARE_EXCHANGE;
    Handle arguments[5] = {update->access.address};
    for (uint32_t i = 0; i < count; i++)
        arguments[1 + i] = operands[i];
    arguments[1 + count] = ordering_argument(builder, update->ordering);
    if (compares)
        arguments[2 + count] = ordering_argument(builder, update->failure_ordering);
    ValueType type = compares || service == SERVICE_ATOMIC_STORE ? TYPE_NONE : update->integer;
    return cg_routine_call(builder, name, type, arguments, 2 + count + compares, OP_ZEXT);
}

// Gives the old value. The routine leaves it where the expected one was put.
static Handle compare_exchange(Builder *builder, const AtomicUpdate *update, Handle expected, Handle replacement) {
    Access slot = cg_access_scratch(builder, update->integer);
    cg_access_store(builder, expected, slot);
    Handle slot_address = cg_build_resize(builder, OP_ZEXT, builder->pointer_type, slot.address);
    call_sized(builder, update, SERVICE_ATOMIC_COMPARE_EXCHANGE, (Handle[]){slot_address, replacement}, 2);
    return cg_access_load(builder, update->integer, slot);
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

static Handle by_routine(Builder *builder, const Node *input, const AtomicUpdate *update) {
    if (input->op == OP_LOAD)
        return call_sized(builder, update, SERVICE_ATOMIC_LOAD, NULL, 0);
    if (input->op == OP_COMPARE_EXCHANGE)
        return compare_exchange(builder, update, update->expected, update->operand);
    Service service = input->op == OP_STORE ? SERVICE_ATOMIC_STORE : service_for(update->op);
    if (service == SERVICE_COUNT)
        return cg_atomic_updates_retry(builder, update, compare_exchange);
    return call_sized(builder, update, service,
                      (Handle[]){cg_build_bitconvert(builder, update->integer, update->operand)}, 1);
}

// ---- The operations ----

static bool is_used(Builder *builder, const Node *node) {
    const Function *input = builder->input;
    if (!builder->is_used) {
        builder->is_used = ARENA_NEW(builder->arena, bool, input->nodes.count);
        for (const Node *user = input->nodes.items; user < input->nodes.items + input->nodes.count; user++)
            for (uint32_t i = 0; user->op != OP_NONE && i < user->operand_count; i++)
                builder->is_used[function_operand(input, user, i)] = true;
    }
    return builder->is_used[node - input->nodes.items];
}

// A load that is too wide for an instruction exchanges 0 for 0, and such a store is an exchange.
static AtomicUpdate update_of(Builder *builder, const Node *input) {
    AtomicUpdate update = {.access = {.address = builder_operand(builder, input, input->op == OP_STORE),
                                      .alignment = 1U << input->alignment,
                                      .flags = NODE_VOLATILE},
                           .ordering = node_ordering(input),
                           .failure_ordering = node_failure_ordering(input),
                           .load_ordering =
                               find_mapping(builder, &(Node){.op = OP_LOAD, .ordering = input->ordering}).instruction,
                           .op = input->op == OP_ATOMIC_UPDATE ? input->detail
                                 : input->op == OP_STORE       ? OP_NONE
                                                               : OP_COMPARE_EXCHANGE};
    if (input->op != OP_LOAD)
        update.operand = builder_operand(builder, input, input->op == OP_STORE ? 0 : input->operand_count - 1);
    update.integer = TYPE_INTEGER(type_bits(update.operand ? value_type(builder, update.operand) : input->type));
    if (input->op == OP_LOAD)
        update.expected = update.operand = cg_build_constant(builder, update.integer, 0);
    else if (input->op == OP_COMPARE_EXCHANGE)
        update.expected = builder_operand(builder, input, 1);
    return update;
}

// Where the instructions do not give the ordering themselves, fences do.
static Handle by_instructions(Builder *builder, const Node *input, AtomicUpdate update) {
    Ordering ordering = node_binds_one_thread(input) ? ORDERING_RELAXED : update.ordering;
    update.ordering = ordering;
    update.is_wanted = is_used(builder, input);
    if (cg_atomic_updates_are_native(builder, &update))
        return cg_atomic_updates_lower(builder, &update);
    update.ordering = ORDERING_RELAXED;
    bool has_both = ordering == ORDERING_ACQUIRE_RELEASE;
    fence(builder, has_both ? ORDERING_RELEASE : ordering == ORDERING_ACQUIRE ? ORDERING_NONE : ordering);
    Handle old = cg_atomic_updates_lower(builder, &update);
    fence(builder, has_both ? ORDERING_ACQUIRE : ordering == ORDERING_RELEASE ? ORDERING_NONE : ordering);
    return old;
}

// Gives the bits that were in memory.
static Handle lower_access(Builder *builder, const Node *input) {
    AtomicUpdate update = update_of(builder, input), relaxed = update;
    if ((input->op == OP_LOAD || input->op == OP_STORE) && is_single_access(builder, update.integer, update.access))
        return access_by_mapping(builder, input, update.integer, update.access,
                                 input->op == OP_STORE ? cg_build_bitconvert(builder, update.integer, update.operand)
                                                       : 0);
    relaxed.ordering = ORDERING_RELAXED;
    return cg_atomic_updates_are_native(builder, &relaxed) ? by_instructions(builder, input, update)
                                                           : by_routine(builder, input, &update);
}

Handle cg_atomics_lower(Builder *builder, const Node *input) {
    if (input->op == OP_FENCE) {
        AtomicMapping mapping = find_mapping(builder, input);
        fence(builder, mapping.before);
        fence(builder, mapping.instruction);
        fence(builder, mapping.after);
        return 0;
    }
    Handle old = lower_access(builder, input);
    return input->op == OP_STORE ? 0 : cg_build_bitconvert(builder, input->type, old);
}
