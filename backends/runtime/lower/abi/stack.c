// The operators that look at the stack or move it, and objects that need more alignment than it has.
#include "lower/abi/call_state.h"
#include "lower/abi/calls.h"
#include "lower/legalise/inputs.h"
#include "lower/legalise/memory.h"
#include "lower/legalise/operations.h"
#include "lower/legalise/words.h"
#include "machine/halves.h"
#include "support/bits.h"

uint32_t cg_stack_alignment_at(const Builder *builder, int64_t offset) {
    return 1U << bits_trailing_zeros((uint64_t)offset | builder->machine->calls->stack_alignment);
}

Handle cg_stack_round_up(Builder *builder, Handle number, uint32_t alignment) {
    Handle beyond = cg_build_with_constant(builder, OP_ADD, number, alignment - 1);
    return cg_build_with_constant(builder, OP_AND, beyond, -(int64_t)alignment);
}

Handle cg_stack_new_object(Builder *builder, uint64_t size, uint32_t alignment) {
    uint32_t given = builder->machine->calls->stack_alignment;
    if (alignment <= given)
        return cg_build_frame_address(builder, cg_builder_add_object(builder, size, alignment), 0);
    uint32_t object = cg_builder_add_object(builder, size + alignment - given, given);
    return cg_build_with_constant(builder, OP_AND, cg_build_frame_address(builder, object, alignment - given),
                                  -(int64_t)alignment);
}

void cg_stack_align_objects(Builder *builder) {
    const Function *input = builder->input;
    Handle *addresses = ARENA_NEW(builder->arena, Handle, input->objects.count);
    bool any = false;
    for (uint32_t i = 0; i < input->objects.count; i++)
        any |= input->objects.items[i].alignment > builder->machine->calls->stack_alignment;
    for (NodeId id = 1; any && id < input->nodes.count; id++) {
        const Node *node = function_node(input, id);
        if (node->op != OP_FRAME)
            continue;
        StackObject object = input->objects.items[node->detail];
        if (object.alignment <= builder->machine->calls->stack_alignment)
            continue;
        if (!addresses[node->detail])
            addresses[node->detail] = cg_stack_new_object(builder, object.size, object.alignment);
        cg_builder_define(builder, id, cg_build_with_constant(builder, OP_ADD, addresses[node->detail], node->value));
    }
}

static ValueType address_type(const Builder *builder) {
    return TYPE_INTEGER(builder->machine->data_address_bits);
}

static Handle read_register(Builder *builder, PhysicalRegister physical, ValueType type) {
    return cg_builder_append(builder, (Node){.op = OP_READ_REGISTER, .type = type, .detail = physical}, NULL, 0);
}

static Handle read_stack_pointer(Builder *builder) {
    RegisterHalves halves = cg_halves_of_stack_pointer(builder->machine);
    if (!halves.low)
        return read_register(builder, builder->machine->calls->stack_pointer, address_type(builder));
    ValueType half = builder->machine->registers->registers[halves.low].type;
    Handle pieces[2];
    pieces[0] = read_register(builder, halves.low, half);
    pieces[1] = read_register(builder, halves.high, half);
    return cg_build_join(builder, address_type(builder), pieces, 2);
}

static void write_register(Builder *builder, PhysicalRegister physical, NodeId value) {
    cg_builder_append(builder, (Node){.op = OP_WRITE_REGISTER, .detail = physical}, &value, 1);
}

static void write_stack_pointer(Builder *builder, Handle value) {
    RegisterHalves halves = cg_halves_of_stack_pointer(builder->machine);
    if (!halves.low) {
        write_register(builder, builder->machine->calls->stack_pointer, cg_builder_node(builder, value));
        return;
    }
    ValueType half = builder->machine->registers->registers[halves.low].type;
    NodeId low = cg_builder_node(builder, cg_build_extract_bits(builder, half, value, 0));
    NodeId high = cg_builder_node(builder, cg_build_extract_bits(builder, half, value, type_bits(half)));
    write_register(builder, halves.high, high);
    write_register(builder, halves.low, low);
}

Handle cg_stack_top(Builder *builder) {
    const CallTables *calls = builder->machine->calls;
    if (!builder->calls->frame->is_dynamic)
        return cg_build_frame_address(builder, builder->calls->frame->outgoing_object, 0);
    Handle top = cg_words_pointer(builder, space_shift(builder->machine->spaces, 0), read_stack_pointer(builder),
                                  -calls->stack_bias);
    if (calls->stack_alignment > 1 && value_is_node(top))
        cg_builder_assume_aligned(builder, top, calls->stack_alignment);
    return cg_build_resize(builder, OP_ZEXT, builder->pointer_type, top);
}

void cg_stack_set_top(Builder *builder, Handle top) {
    const CallTables *calls = builder->machine->calls;
    uint32_t shift = space_shift(builder->machine->spaces, 0);
    Handle address = cg_words_address(builder, shift, cg_build_resize(builder, OP_ZEXT, address_type(builder), top));
    int64_t bias = stack_addresses(builder->machine->spaces, calls->stack_bias);
    write_stack_pointer(builder, cg_build_with_constant(builder, OP_ADD, address, bias));
    if (!calls->has_back_chain)
        return;
    Handle chain = cg_build_frame_address(builder, builder->calls->frame->incoming_object, 0);
    cg_build_store(builder, cg_words_address(builder, shift, chain), top, calls->stack_alignment, NODE_VOLATILE);
}

void cg_stack_align_top(Builder *builder, uint32_t alignment) {
    Handle top = cg_stack_top(builder);
    cg_stack_set_top(builder, builder->machine->calls->stack_grows_up
                                  ? cg_stack_round_up(builder, top, alignment)
                                  : cg_build_with_constant(builder, OP_AND, top, -(int64_t)alignment));
}

// The room for outgoing arguments moves along with the stack pointer, and the new object lies behind it. Its size is
// not known until all calls are lowered, so it is the difference of two frame addresses.
static Handle allocate(Builder *builder, Handle bytes, uint32_t alignment) {
    const CallTables *calls = builder->machine->calls;
    const Frame *frame = builder->calls->frame;
    uint32_t slack = alignment > calls->stack_alignment ? alignment - calls->stack_alignment : 0;
    Handle size =
        cg_build_with_constant(builder, OP_ADD, cg_build_resize(builder, OP_ZEXT, builder->pointer_type, bytes), slack);
    size = cg_stack_round_up(builder, size, calls->stack_alignment);
    Handle old_top = cg_stack_top(builder);
    Handle top = cg_build_binary(builder, calls->stack_grows_up ? OP_ADD : OP_SUB, old_top, size);
    cg_stack_set_top(builder, top);
    Handle behind = cg_build_binary(builder, OP_SUB, cg_build_frame_address(builder, frame->outgoing_end_object, 0),
                                    cg_build_frame_address(builder, frame->outgoing_object, 0));
    Handle address = cg_build_binary(builder, OP_ADD, calls->stack_grows_up ? old_top : top, behind);
    return slack ? cg_stack_round_up(builder, address, alignment) : address;
}

static Handle return_address(Builder *builder) {
    const Machine *machine = builder->machine;
    Frame *frame = builder->calls->frame;
    if (machine->calls->return_stack)
        cg_fail_at(&builder->context->failure, builder->line,
                   "the return address cannot be read on %s, which keeps it on a stack of its own", machine->name);
    frame->saves_return_address = true;
    int64_t offset = cg_frame_return_address_offset(machine, frame);
    Handle address = cg_build_load(builder, TYPE_INTEGER(machine->code_address_bits),
                                   cg_build_frame_address(builder, frame->incoming_object, offset),
                                   cg_stack_alignment_at(builder, offset), 0);
    if (machine->calls->return_address_is_swapped)
        address = cg_build_unary(builder, OP_BSWAP, TYPE_INTEGER(machine->code_address_bits), address);
    return cg_build_resize(builder, OP_ZEXT, builder->pointer_type, address);
}

static Handle frame_address(Builder *builder) {
    Frame *frame = builder->calls->frame;
    frame->has_frame_pointer = true;
    return cg_build_frame_address(builder, frame->incoming_object, cg_frame_pointer_offset(builder->machine, frame));
}

Handle cg_calls_lower_stack_operator(Builder *builder, const Node *input) {
    Handle operand = input->operand_count ? builder_operand(builder, input, 0) : 0;
    switch ((Operator)input->op) {
    case OP_ALLOCATE: return allocate(builder, operand, 1U << input->alignment);
    case OP_STACK_SAVE: return cg_stack_top(builder);
    case OP_STACK_RESTORE: cg_stack_set_top(builder, operand); return 0;
    case OP_FRAME_ADDRESS: return frame_address(builder);
    default: return return_address(builder);
    }
}
