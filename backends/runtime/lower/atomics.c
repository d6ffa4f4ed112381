// Atomic accesses, all sequentially consistent. A load or a store that one instruction makes needs only fences round
// it; a machine with no fence is taken to have one processor. The rest are the __atomic routines.
#include "lower/atomics.h"

#include "lower/builder/blocks.h"
#include "lower/legalise/inputs.h"
#include "lower/legalise/loops.h"
#include "lower/legalise/memory.h"
#include "lower/legalise/routines.h"

#include <stdio.h>

enum { SEQUENTIALLY_CONSISTENT = 5, LONGEST_ROUTINE_NAME = 256 };

static void fence(Builder *builder) {
    bool has_fence = cg_builder_covers(builder, OP_FENCE, TYPE_NONE, TYPE_NONE);
    cg_builder_append(builder, (Node){.op = has_fence ? OP_FENCE : OP_BARRIER}, NULL, 0);
}

// Each routine has a variant for each size, named with the number of bytes.
static Handle call_sized(Builder *builder, Service service, ValueType sized, ValueType type, Handle *arguments,
                         uint32_t count) {
    uint32_t bytes = type_bytes(sized);
    if (sized % 8 || !bits_is_power_of_two(bytes) || bytes > 16)
        cg_fail_at(&builder->context->failure, builder->line, "an atomic access cannot have the type %s",
                   cg_type_name(sized).text);
    char name[LONGEST_ROUTINE_NAME];
    (void)snprintf(name, sizeof name, "%s_%u", builder->machine->lowering->services[service], (unsigned)bytes);
    arguments[count++] = cg_build_constant(builder, cg_routine_int_type(builder), SEQUENTIALLY_CONSISTENT);
    if (service == SERVICE_ATOMIC_COMPARE_EXCHANGE) {
        arguments[count] = arguments[count - 1];
        count++;
    }
    return cg_routine_call(builder, name, type, arguments, count, OP_ZEXT);
}

static bool is_single_access(const Builder *builder, ValueType integer, Access access) {
    return integer <= builder->pointer_type && access.alignment >= type_bytes(integer) &&
           cg_access_is_direct(builder, integer, access.alignment);
}

static Handle load(Builder *builder, ValueType integer, Access access) {
    if (!is_single_access(builder, integer, access))
        return call_sized(builder, SERVICE_ATOMIC_LOAD, integer, integer, (Handle[2]){access.address}, 1);
    fence(builder);
    Handle value = cg_access_load(builder, integer, access);
    fence(builder);
    return value;
}

static void store(Builder *builder, Handle value, Access access) {
    ValueType integer = value_type(builder, value);
    if (!is_single_access(builder, integer, access)) {
        call_sized(builder, SERVICE_ATOMIC_STORE, integer, TYPE_NONE, (Handle[3]){access.address, value}, 2);
        return;
    }
    fence(builder);
    cg_access_store(builder, value, access);
    fence(builder);
}

// Gives the old value. The routine leaves it where the expected one was put.
static Handle compare_exchange(Builder *builder, Handle address, Handle expected, Handle replacement) {
    ValueType integer = value_type(builder, expected);
    Access slot = cg_access_scratch(builder, integer);
    cg_access_store(builder, expected, slot);
    Handle slot_address = cg_build_resize(builder, OP_ZEXT, builder->pointer_type, slot.address);
    call_sized(builder, SERVICE_ATOMIC_COMPARE_EXCHANGE, integer, TYPE_NONE,
               (Handle[5]){address, slot_address, replacement}, 3);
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

static Handle update(Builder *builder, uint32_t op, Access access, Handle operand) {
    ValueType type = value_type(builder, operand);
    ValueType integer = TYPE_INTEGER(type_bits(type));
    if (service_for(op) != SERVICE_COUNT)
        return call_sized(builder, service_for(op), integer, integer,
                          (Handle[3]){access.address, cg_build_bitconvert(builder, integer, operand)}, 2);
    // No routine does this operation. So load, compute, and compare-exchange, and start again if another thread has
    // changed the value meanwhile.
    Loop loop = cg_loop_begin(builder, cg_access_load(builder, integer, access), operand);
    Handle wanted = cg_build_binary(builder, (Operator)op, cg_build_bitconvert(builder, type, loop.values[0]), operand);
    Handle found =
        compare_exchange(builder, access.address, loop.values[0], cg_build_bitconvert(builder, integer, wanted));
    BlockId exit = cg_builder_new_block(builder);
    cg_loop_repeat_if(builder, &loop, cg_build_binary(builder, OP_SETNE, found, loop.values[0]), found, operand, exit);
    cg_builder_start_block(builder, exit);
    return found;
}

Handle cg_atomics_lower(Builder *builder, const Node *input) {
    if (input->op == OP_FENCE) {
        fence(builder);
        return 0;
    }
    Access access = {.address = builder_operand(builder, input, input->op == OP_STORE),
                     .alignment = 1U << input->alignment,
                     .flags = NODE_VOLATILE};
    if (input->op == OP_STORE) {
        Handle value = builder_operand(builder, input, 0);
        store(builder, cg_build_bitconvert(builder, TYPE_INTEGER(type_bits(value_type(builder, value))), value),
              access);
        return 0;
    }
    if (input->op == OP_LOAD)
        return cg_build_bitconvert(builder, input->type, load(builder, TYPE_INTEGER(type_bits(input->type)), access));
    Handle operand = builder_operand(builder, input, 1);
    if (input->op == OP_COMPARE_EXCHANGE)
        return compare_exchange(builder, access.address, operand, builder_operand(builder, input, 2));
    return cg_build_bitconvert(builder, input->type, update(builder, input->detail, access, operand));
}
