// The operations that take a tuple of registers whole: see machine/tuples.h.
//
// A tuple's type does not count as legal. A vector of that size is held as its rows, so each has its own phis and its
// own life, and changing one touches no other. Only a load, a store or a lookup sees the whole: OP_CONCAT puts the rows
// together just before it, or OP_ROW takes them out just after, and the allocator then keeps them side by side.
#include "lower/legalise/memory.h"
#include "lower/legalise/vectors.h"

// The tuple whose rows are the pieces in which the builder holds a vector, or NULL.
static const TupleShape *shape_of(Builder *builder, ValueType type) {
    const TupleShape *shape = cg_tuple_shapes_holding(&builder->cache->tuples, type_bytes(type));
    bool fits = shape && type_bits(shape->whole) == type_bits(type) &&
                type_bits(shape->row) == type_bits(cg_lanes_piece_type(builder, type));
    return fits ? shape : NULL;
}

static NodeId join_rows(Builder *builder, const TupleShape *shape, Handle vector) {
    ValueType piece = cg_lanes_piece_type(builder, value_type(builder, vector));
    NodeId *rows = value_list(builder, shape->row_count);
    for (uint32_t i = 0; i < shape->row_count; i++)
        rows[i] = cg_builder_node(builder,
                                  cg_build_bitconvert(builder, shape->row, cg_lanes_piece(builder, vector, piece, i)));
    return cg_node_pure(builder, OP_CONCAT, shape->whole, rows, shape->row_count);
}

// Such an instruction seldom takes an offset, which a loop would then have to add in each round.
static bool allows(const Builder *builder, const Coverage *entry, Access access) {
    bool adds_offset = builder->input->blocks.items[builder->input_block].loop_depth && value_is_node(access.address) &&
                       node_has_constant(builder, access.address, OP_ADD, &(int64_t){0});
    return entry && entry->alignment <= access.alignment && !adds_offset;
}

Handle cg_tuples_load(Builder *builder, ValueType type, Access access) {
    const TupleShape *shape = shape_of(builder, type);
    if (!shape ||
        !allows(builder, cg_coverage_find(builder, OP_LOAD, shape->whole, builder->cache->address, OP_NONE, TYPE_NONE),
                access))
        return 0;
    NodeId whole = cg_access_append(builder, OP_LOAD, shape->whole, access, &access.address);
    Handle *pieces = value_list(builder, shape->row_count);
    for (uint32_t i = 0; i < shape->row_count; i++) {
        NodeId operands[] = {whole, node_constant(builder, builder->cache->address, i)};
        pieces[i] = cg_build_bitconvert(builder, cg_lanes_piece_type(builder, type),
                                        cg_node_pure(builder, OP_ROW, shape->row, operands, 2));
    }
    return cg_lanes_join(builder, type, pieces, shape->row_count);
}

bool cg_tuples_store(Builder *builder, Handle vector, Access access) {
    const TupleShape *shape = shape_of(builder, value_type(builder, vector));
    if (!shape ||
        !allows(builder, cg_coverage_find(builder, OP_STORE, TYPE_NONE, shape->whole, OP_NONE, TYPE_NONE), access))
        return false;
    cg_access_append(builder, OP_STORE, TYPE_NONE, access,
                     (NodeId[]){join_rows(builder, shape, vector), access.address});
    return true;
}

Handle cg_tuples_look_up(Builder *builder, Handle table, Handle indices) {
    const TupleShape *shape = cg_tuple_shapes_of_type(&builder->cache->tuples, value_type(builder, table));
    NodeId operands[2] = {0, cg_builder_node(builder, indices)};
    operands[0] = shape ? join_rows(builder, shape, table) : cg_builder_node(builder, table);
    return cg_node_pure(builder, OP_LOOKUP, value_type(builder, indices), operands, 2);
}
