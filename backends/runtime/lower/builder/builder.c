#include "lower/builder/builder.h"

#include "lower/builder/blocks.h"
#include "lower/builder/coverage.h"

void cg_builder_start(Builder *builder, Context *context, const Function *input, RoutineCaller *call_routine) {
    CgArena *arena = &context->function_arena;
    Function *output = cg_function_new(context, input->symbol);
    output->signature = input->signature;
    output->calls_returns_twice = input->calls_returns_twice;
    output->keeps_frame_pointer = input->keeps_frame_pointer;
    output->is_unoptimised = input->is_unoptimised;
    *builder = (Builder){.context = context,
                         .machine = context->machine,
                         .arena = arena,
                         .input = input,
                         .output = output,
                         .pointer_type = TYPE_INTEGER(context->machine->pointer_bits),
                         .call_routine = call_routine,
                         .cache = cg_coverage_prepare(context),
                         .inputs = ARENA_NEW(arena, Handle, input->nodes.count),
                         .hash_mask = (uint32_t)bits_mask(bits_length(input->nodes.count | 63))};
    builder->local_nodes = ARENA_NEW(arena, NodeId, builder->hash_mask + 1);
    builder->leaf_nodes = ARENA_NEW(arena, NodeId, builder->hash_mask + 1);

    size_t expected = (size_t)input->nodes.count * 3 / 2 + 16;
    ARRAY_RESERVE(arena, output->nodes, expected);
    ARRAY_RESERVE(arena, output->operands, expected * 2);
    ARRAY_RESERVE(arena, builder->facts, expected);
    ARRAY_RESERVE(arena, output->blocks, input->blocks.count + input->blocks.count / 4);
    ARRAY_RESERVE(arena, builder->notes, output->blocks.capacity);
    ARRAY_RESERVE(arena, output->block_lists, input->block_lists.count + input->block_lists.count / 4);
    ARRAY_RESERVE(arena, builder->edges, 2 * (size_t)input->blocks.count);
    ARRAY_RESERVE(arena, builder->values, input->nodes.count / 4);
    ARRAY_PUSH(arena, builder->facts, (Facts){.sign_bits = 1});
    ARRAY_PUSH(arena, builder->edges, (LoweredEdge){0});
    for (uint32_t i = 0; i < input->objects.count; i++)
        ARRAY_PUSH(arena, output->objects, input->objects.items[i]);
    for (uint32_t i = 0; i < input->blocks.count; i++)
        cg_builder_new_block(builder);
}
