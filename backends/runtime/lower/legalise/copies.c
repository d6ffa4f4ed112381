// memcpy, memmove and memset: a few loads and stores where the size is small and known, and otherwise the routine.
#include "lower/legalise/copies.h"

#include "lower/builder/blocks.h"
#include "lower/legalise/inputs.h"
#include "lower/legalise/loops.h"
#include "lower/legalise/memory.h"
#include "lower/legalise/operations.h"
#include "lower/legalise/routines.h"
#include "lower/legalise/vectors.h"

// A memmove loads everything before it stores, so each access of it takes a register.
enum { MOST_ACCESSES = 8, MOST_MOVE_ACCESSES = 4, MOST_UNROLLED = 32, WIDEST_CHUNK = 16 };

typedef struct {
    ValueType type;
    uint64_t offset;
} Chunk;

typedef struct {
    Chunk chunks[MOST_UNROLLED];
    uint32_t count;
} Plan;

// The widest type that one instruction moves, of at most `size` bytes. Others than integers are floats and vectors.
static ValueType chunk_type(const Builder *builder, uint64_t size, uint32_t alignment, bool allows_others) {
    const Machine *machine = builder->machine;
    for (uint32_t bytes = WIDEST_CHUNK; bytes > 1; bytes /= 2) {
        if (bytes > size)
            continue;
        if (cg_access_is_direct(builder, bytes * 8, alignment))
            return TYPE_INTEGER(bytes * 8);
        for (uint32_t i = 0; allows_others && !builder->input->avoids_floats && i < machine->type_count; i++) {
            ValueType type = machine->types[i].type;
            if (!type_is_integer(type) && type_bytes(type) == bytes && cg_access_is_direct(builder, type, alignment) &&
                cg_builder_covers(builder, OP_STORE, TYPE_NONE, type))
                return type;
        }
    }
    return TYPE_INTEGER(8);
}

static uint32_t alignment_at(uint32_t alignment, uint64_t offset) {
    return (uint32_t)1 << bits_trailing_zeros(offset | alignment);
}

static bool make_plan(const Builder *builder, Plan *plan, uint64_t size, uint32_t alignment, uint32_t most,
                      bool allows_others) {
    plan->count = 0;
    for (uint64_t offset = 0; offset < size; plan->count++) {
        if (plan->count == most)
            return false;
        ValueType type = chunk_type(builder, size - offset, alignment_at(alignment, offset), allows_others);
        // Three bytes left after a word take one more word, which overlaps it, if that needs no alignment.
        ValueType wider = chunk_type(builder, 2 * (uint64_t)type_bytes(type), 1, allows_others);
        if (offset + type_bytes(type) < size && offset + type_bytes(wider) >= size && type_bytes(wider) <= size) {
            type = wider;
            offset = size - type_bytes(wider);
        }
        plan->chunks[plan->count] = (Chunk){type, offset};
        offset += type_bytes(type);
    }
    return true;
}

static void copy_chunks(Builder *builder, const Plan *plan, Access to, Access from, bool may_overlap) {
    Handle values[MOST_UNROLLED];
    for (uint32_t i = 0; i < plan->count; i++) {
        values[i] =
            cg_access_load(builder, plan->chunks[i].type, cg_access_at_offset(builder, from, plan->chunks[i].offset));
        if (!may_overlap)
            cg_access_store(builder, values[i], cg_access_at_offset(builder, to, plan->chunks[i].offset));
    }
    for (uint32_t i = 0; may_overlap && i < plan->count; i++)
        cg_access_store(builder, values[i], cg_access_at_offset(builder, to, plan->chunks[i].offset));
}

static Handle repeat_byte(Builder *builder, ValueType type, Handle byte) {
    ValueType lane = TYPE_INTEGER(type_element_bits(type));
    Handle repeated = cg_build_resize(builder, OP_ZEXT, lane < 64 ? lane : 64, byte);
    repeated = cg_build_with_constant(builder, OP_MUL, repeated, 0x0101010101010101);
    if (lane > 64)
        repeated = cg_build_join(builder, lane, (Handle[]){repeated, repeated}, 2);
    repeated = cg_build_bitconvert(builder, type_element(type), repeated);
    return type_is_vector(type) ? cg_lanes_splat(builder, type, repeated) : repeated;
}

static void set_chunks(Builder *builder, const Plan *plan, Access to, Handle byte) {
    for (uint32_t i = 0; i < plan->count; i++) {
        Handle value = repeat_byte(builder, plan->chunks[i].type, byte);
        cg_access_store(builder, value, cg_access_at_offset(builder, to, plan->chunks[i].offset));
    }
}

static void call_routine(Builder *builder, Service service, Handle to, Handle second, Handle size) {
    Handle arguments[3] = {cg_build_resize(builder, OP_ZEXT, builder->pointer_type, to)};
    arguments[1] = cg_build_resize(
        builder, OP_ZEXT, service == SERVICE_MEMSET ? cg_routine_int_type(builder) : builder->pointer_type, second);
    arguments[2] = cg_build_resize(builder, OP_ZEXT, builder->pointer_type, size);
    cg_routine_call(builder, builder->machine->lowering->services[service], TYPE_NONE, arguments, 3, OP_ZEXT);
}

void cg_build_copy(Builder *builder, Handle to, Handle from, uint64_t size, uint32_t alignment) {
    Plan plan;
    if (make_plan(builder, &plan, size, alignment, MOST_ACCESSES, true))
        copy_chunks(builder, &plan, (Access){.address = to, .alignment = alignment},
                    (Access){.address = from, .alignment = alignment}, false);
    else
        call_routine(builder, SERVICE_MEMCPY, to, from,
                     cg_build_constant(builder, builder->pointer_type, (int64_t)size));
}

void cg_build_inline_copy(Builder *builder, Handle to, Handle from, uint64_t size, uint32_t alignment) {
    Access target = cg_access_at_offset(builder, (Access){.address = to, .alignment = alignment}, 0);
    Access source = cg_access_at_offset(builder, (Access){.address = from, .alignment = alignment}, 0);
    Plan plan;
    if (make_plan(builder, &plan, size, alignment, MOST_UNROLLED, true)) {
        copy_chunks(builder, &plan, target, source, false);
        return;
    }
    ValueType type = chunk_type(builder, size, alignment, true);
    uint32_t step = type_bytes(type);
    uint64_t looped = size - size % step;
    Handle end = cg_access_at_offset(builder, source, looped).address;
    Loop loop = cg_loop_begin(builder, target.address, source.address);
    cg_build_store(builder, cg_build_load(builder, type, loop.values[1], alignment_at(alignment, step), 0),
                   loop.values[0], alignment_at(alignment, step), 0);
    Handle next_to = cg_build_with_constant(builder, OP_ADD, loop.values[0], step);
    Handle next_from = cg_build_with_constant(builder, OP_ADD, loop.values[1], step);
    BlockId exit = cg_builder_new_block(builder);
    cg_loop_repeat_if(builder, &loop, cg_build_binary(builder, OP_SETNE, next_from, end), next_to, next_from, exit);
    cg_builder_start_block(builder, exit);
    cg_build_inline_copy(builder, next_to, next_from, size - looped, alignment_at(alignment, step));
}

void cg_copies_lower(Builder *builder, const Node *input) {
    Handle to = builder_operand(builder, input, 0);
    Handle second = builder_operand(builder, input, 1);
    Handle size = builder_operand(builder, input, 2);
    Access target = {.address = to, .alignment = 1U << input->alignment, .flags = input->flags & NODE_VOLATILE};
    Access source = target;
    source.address = second;
    target = cg_access_at_offset(builder, target, 0);
    bool sets = input->op == OP_MEMSET;
    uint32_t alignment =
        sets ? target.alignment : alignment_at(target.alignment, cg_access_at_offset(builder, source, 0).alignment);

    int64_t bytes = 0;
    int64_t byte = 0;
    Plan plan;
    bool is_inline = cg_builder_is_constant(builder, size, &bytes) &&
                     make_plan(builder, &plan, (uint64_t)bytes & bits_mask(value_type(builder, size)), alignment,
                               input->op == OP_MEMMOVE ? MOST_MOVE_ACCESSES : MOST_ACCESSES,
                               !sets || cg_builder_is_constant(builder, second, &byte));
    if (!is_inline)
        call_routine(builder,
                     sets                     ? SERVICE_MEMSET
                     : input->op == OP_MEMCPY ? SERVICE_MEMCPY
                                              : SERVICE_MEMMOVE,
                     to, second, size);
    else if (sets)
        set_chunks(builder, &plan, target, second);
    else
        copy_chunks(builder, &plan, target, source, input->op == OP_MEMMOVE);
}
