// memcpy, memmove and memset: a few loads and stores where the size is small and known, and otherwise the routine.
// Where a call is not allowed, a loop.
#include "lower/legalise/copies.h"

#include "lower/builder/blocks.h"
#include "lower/legalise/inputs.h"
#include "lower/legalise/loops.h"
#include "lower/legalise/memory.h"
#include "lower/legalise/operations.h"
#include "lower/legalise/routines.h"
#include "lower/legalise/vectors.h"

// A memmove loads everything before it stores, so each access of it takes a register. It gets few, and so does
// a function that is to be small.
enum { MOST_ACCESSES = 8, FEW_ACCESSES = 4, MOST_UNROLLED = 32, WIDEST_CHUNK = 16 };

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

// ---- Without a call ----

// One of the three operations. An address is of the machine's type, and its Access says what is known of it.
typedef struct {
    Operator op;
    Access to, from; // memset has no `from`
    Handle byte;     // only memset has this
} BlockAccess;

static BlockAccess advanced(Builder *builder, BlockAccess block, uint64_t offset) {
    block.to = cg_access_at_offset(builder, block.to, offset);
    if (block.op != OP_MEMSET)
        block.from = cg_access_at_offset(builder, block.from, offset);
    return block;
}

static uint32_t alignment_of(const BlockAccess *block) {
    return alignment_at(block->to.alignment, block->from.alignment);
}

// A byte that is not known would take too long to spread over a float or a vector.
static bool allows_others(const Builder *builder, const BlockAccess *block) {
    int64_t byte = 0;
    return block->op != OP_MEMSET || cg_builder_is_constant(builder, block->byte, &byte);
}

// Without a multiplier, a product might be a call.
static Handle spread_byte(Builder *builder, ValueType integer, Handle byte) {
    Handle repeated = cg_build_resize(builder, OP_ZEXT, integer, byte);
    if (cg_builder_covers(builder, OP_MUL, integer, integer))
        return cg_build_with_constant(builder, OP_MUL, repeated, 0x0101010101010101);
    for (uint32_t bits = 8; bits < integer; bits *= 2)
        repeated = cg_build_binary(builder, OP_OR, repeated, cg_build_with_constant(builder, OP_SHL, repeated, bits));
    return repeated;
}

static Handle repeat_byte(Builder *builder, ValueType type, Handle byte) {
    ValueType lane = TYPE_INTEGER(type_element_bits(type));
    Handle repeated = spread_byte(builder, lane < 64 ? lane : 64, byte);
    if (lane > 64)
        repeated = cg_build_join(builder, lane, (Handle[]){repeated, repeated}, 2);
    repeated = cg_build_bitconvert(builder, type_element(type), repeated);
    return type_is_vector(type) ? cg_lanes_splat(builder, type, repeated) : repeated;
}

static void follow_plan(Builder *builder, const Plan *plan, const BlockAccess *block) {
    Handle values[MOST_UNROLLED];
    for (uint32_t i = 0; i < plan->count; i++) {
        Chunk chunk = plan->chunks[i];
        values[i] = block->op == OP_MEMSET
                        ? repeat_byte(builder, chunk.type, block->byte)
                        : cg_access_load(builder, chunk.type, cg_access_at_offset(builder, block->from, chunk.offset));
        if (block->op != OP_MEMMOVE)
            cg_access_store(builder, values[i], cg_access_at_offset(builder, block->to, chunk.offset));
    }
    for (uint32_t i = 0; block->op == OP_MEMMOVE && i < plan->count; i++)
        cg_access_store(builder, values[i], cg_access_at_offset(builder, block->to, plan->chunks[i].offset));
}

// False if that would take more than `most` loads or stores.
static bool unroll(Builder *builder, const BlockAccess *block, uint64_t size, uint32_t most) {
    Plan plan;
    if (!make_plan(builder, &plan, size, alignment_of(block), most, allows_others(builder, block)))
        return false;
    follow_plan(builder, &plan, block);
    return true;
}

// Moves one `type` in each round, until the target's address is `end`. Gives the block as it then stands.
static BlockAccess loop_until(Builder *builder, BlockAccess block, ValueType type, Handle end, bool may_be_empty) {
    bool sets = block.op == OP_MEMSET;
    Handle value = sets ? repeat_byte(builder, type, block.byte) : 0;
    Loop loop = cg_loop_begin(builder, (Handle[]){block.to.address, block.from.address}, sets ? 1 : 2);
    block.to.address = loop.values[0];
    block.from.address = loop.values[1];
    block.to.word = block.from.word = 0;
    block.to.alignment = block.from.alignment = alignment_at(alignment_of(&block), type_bytes(type));

    BlockId exit = cg_builder_new_block(builder);
    if (may_be_empty)
        cg_loop_continue_if(builder, cg_build_binary(builder, OP_SETNE, block.to.address, end), exit);
    cg_access_store(builder, sets ? value : cg_access_load(builder, type, block.from), block.to);
    BlockAccess next = advanced(builder, block, type_bytes(type));
    if (!may_be_empty)
        cg_loop_continue_if(builder, cg_build_binary(builder, OP_SETNE, next.to.address, end), exit);
    cg_loop_end(builder, &loop, (Handle[]){next.to.address, next.from.address}, exit);
    return may_be_empty ? block : next;
}

static void inline_known_size(Builder *builder, BlockAccess block, uint64_t size) {
    if (unroll(builder, &block, size, MOST_UNROLLED))
        return;
    ValueType type = chunk_type(builder, size, alignment_of(&block), allows_others(builder, &block));
    uint64_t left_over = size % type_bytes(type);
    Handle end = cg_access_at_offset(builder, block.to, size - left_over).address;
    inline_known_size(builder, loop_until(builder, block, type, end, false), left_over);
}

static void inline_any_size(Builder *builder, BlockAccess block, Handle size) {
    size = cg_build_resize(builder, OP_ZEXT, value_type(builder, block.to.address), size);
    loop_until(builder, block, TYPE_INTEGER(8), cg_build_binary(builder, OP_ADD, block.to.address, size), true);
}

// ---- Choosing ----

// `second` is the source, or memset's byte.
static BlockAccess block_of(Builder *builder, Operator op, Access to, Handle second, uint8_t source_space) {
    BlockAccess block = {.op = op, .to = to};
    if (op == OP_MEMSET)
        block.byte = second;
    else
        block.from = (Access){.address = second, .alignment = to.alignment, .flags = to.flags, .space = source_space};
    return advanced(builder, block, 0);
}

static void call_routine(Builder *builder, Operator op, Handle to, Handle second, Handle size) {
    Service service = op == OP_MEMSET ? SERVICE_MEMSET : op == OP_MEMCPY ? SERVICE_MEMCPY : SERVICE_MEMMOVE;
    Handle arguments[3] = {cg_build_resize(builder, OP_ZEXT, builder->pointer_type, to)};
    arguments[1] = cg_build_resize(builder, OP_ZEXT,
                                   op == OP_MEMSET ? cg_routine_int_type(builder) : builder->pointer_type, second);
    arguments[2] = cg_build_resize(builder, OP_ZEXT, builder->pointer_type, size);
    cg_routine_call(builder, builder->machine->lowering->services[service], builder->pointer_type, arguments, 3,
                    OP_ZEXT);
}

void cg_build_copy(Builder *builder, Handle to, Handle from, uint64_t size, uint32_t alignment) {
    BlockAccess block = block_of(builder, OP_MEMCPY, (Access){.address = to, .alignment = alignment}, from, 0);
    if (!unroll(builder, &block, size, MOST_ACCESSES))
        call_routine(builder, OP_MEMCPY, to, from, cg_build_constant(builder, builder->pointer_type, (int64_t)size));
}

void cg_build_inline_copy(Builder *builder, Handle to, Handle from, uint64_t size, uint32_t alignment) {
    Access target = {.address = to, .alignment = alignment};
    inline_known_size(builder, block_of(builder, OP_MEMCPY, target, from, 0), size);
}

void cg_copies_lower(Builder *builder, const Node *input) {
    Handle to = builder_operand(builder, input, 0);
    Handle second = builder_operand(builder, input, 1);
    Handle size = builder_operand(builder, input, 2);
    Access target = {.address = to, .alignment = 1U << input->alignment, .flags = input->flags & NODE_VOLATILE};
    target.space = (uint8_t)PAIR_FIRST(input->value);
    BlockAccess block = block_of(builder, input->op, target, second, (uint8_t)PAIR_SECOND(input->value));
    // The routines know only the usual space. Two spaces never overlap.
    bool may_call = !input->detail && !block.to.space && !block.from.space;
    if (input->op == OP_MEMMOVE && block.to.space && block.to.space == block.from.space)
        cg_fail_at(&builder->context->failure, builder->line, "memmove within address space %u is not supported",
                   block.to.space);

    int64_t constant = 0;
    bool is_known = cg_builder_is_constant(builder, size, &constant);
    uint64_t bytes = (uint64_t)constant & bits_mask(value_type(builder, size));
    uint32_t most = input->op == OP_MEMMOVE || builder->machine->minimises_size ? FEW_ACCESSES : MOST_ACCESSES;
    if (input->detail && is_known)
        inline_known_size(builder, block, bytes);
    else if (is_known && unroll(builder, &block, bytes, most))
        return;
    else if (!may_call)
        inline_any_size(builder, block, size);
    else
        call_routine(builder, input->op, to, second, size);
}
