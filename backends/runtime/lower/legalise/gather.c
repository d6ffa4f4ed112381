// Shuffles, extends and truncates vectors by picking their bytes, on a machine that has a `lookup` of bytes. Each
// register of the result is one lookup, in a table of the registers that it draws on.
#include "lower/legalise/vectors.h"

enum { MOST_TABLE_ROWS = 8, NO_BYTE = -1 };

// The bytes of one register of the result.
typedef struct {
    Builder *builder;
    ValueType row; // as bytes
    Handle rows[MOST_TABLE_ROWS];
    uint32_t row_count;
    Handle *indices;
    uint32_t index_count;
    bool failed;
} Gather;

static Gather gather_start(Builder *builder, ValueType piece) {
    ValueType row = TYPE_VECTOR(type_bytes(piece), TYPE_INTEGER(8));
    bool possible =
        type_is_vector(piece) && type_element_bits(piece) % 8 == 0 && cg_builder_covers(builder, OP_LOOKUP, row, row);
    return (Gather){builder, row, .indices = possible ? value_list(builder, type_bytes(piece)) : NULL,
                    .failed = !possible};
}

static void pick_zero(Gather *gather) {
    if (!gather->failed)
        gather->indices[gather->index_count++] = cg_build_constant(gather->builder, TYPE_INTEGER(8), NO_BYTE);
}

// A vector that is still a list of lanes is better taken from that list.
static void pick_byte(Gather *gather, Handle vector, uint32_t byte) {
    Builder *builder = gather->builder;
    ValueType piece = cg_lanes_piece_type(builder, value_type(builder, vector));
    uint32_t size = type_bytes(gather->row);
    gather->failed |= !type_is_vector(piece) || type_bits(piece) != size * 8 || type_element_bits(piece) % 8;
    if (gather->failed)
        return;
    Handle source = cg_lanes_piece(builder, vector, piece, byte / size);
    uint32_t row = 0;
    while (row < gather->row_count && gather->rows[row] != source)
        row++;
    gather->failed = !value_is_node(source) || row == MOST_TABLE_ROWS || row * size + byte % size >= UINT8_MAX;
    if (gather->failed)
        return;
    gather->rows[row] = source;
    gather->row_count += row == gather->row_count;
    gather->indices[gather->index_count++] = cg_build_constant(builder, TYPE_INTEGER(8), row * size + byte % size);
}

static Handle gather_finish(const Gather *gather, ValueType piece) {
    Builder *builder = gather->builder;
    ValueType table = TYPE_VECTOR(type_lanes(gather->row) * gather->row_count, TYPE_INTEGER(8));
    if (gather->failed || !gather->row_count || !cg_builder_covers(builder, OP_LOOKUP, gather->row, table))
        return 0;
    Handle *rows = value_list(builder, gather->row_count);
    for (uint32_t i = 0; i < gather->row_count; i++)
        rows[i] = cg_build_bitconvert(builder, gather->row, gather->rows[i]);
    Handle indices = cg_lanes_join(builder, gather->row, gather->indices, gather->index_count);
    return cg_build_bitconvert(
        builder, piece, cg_tuples_look_up(builder, cg_lanes_join(builder, table, rows, gather->row_count), indices));
}

Handle cg_gather_shuffle(Builder *builder, ValueType piece, const Handle *sources, const Handle *mask) {
    Gather gather = gather_start(builder, piece);
    uint32_t each = type_bytes(type_element(piece));
    uint32_t source_lanes = type_lanes(value_type(builder, sources[0]));
    bool is_splat = true;
    for (uint32_t i = 0; i < type_lanes(piece) && !gather.failed; i++) {
        int64_t lane = 0;
        bool is_defined =
            cg_builder_is_constant(builder, mask[i], &lane) && lane >= 0 && lane < (int64_t)source_lanes * 2;
        is_splat &= !is_defined || cg_value_equals(builder, mask[0], lane);
        for (uint32_t byte = 0; byte < each; byte++)
            if (is_defined)
                pick_byte(&gather, sources[lane / source_lanes], (uint32_t)lane % source_lanes * each + byte);
            else
                pick_zero(&gather);
    }
    return is_splat ? 0 : gather_finish(&gather, piece);
}

// A lane that is to keep its sign goes to the top of the wider one, and is shifted down from there.
static Handle resize_piece(Builder *builder, Operator op, ValueType piece, Handle vector, uint32_t first_lane) {
    Gather gather = gather_start(builder, piece);
    uint32_t to = type_bytes(type_element(piece));
    uint32_t from = type_bytes(type_element(value_type(builder, vector)));
    uint32_t raised = op == OP_SEXT ? to - from : 0;
    bool big_endian = builder->machine->big_endian;
    for (uint32_t i = 0; i < type_bytes(piece) && !gather.failed; i++) {
        uint32_t significance = (big_endian ? to - 1 - i % to : i % to) - raised;
        if (significance < from)
            pick_byte(&gather, vector,
                      (first_lane + i / to) * from + (big_endian ? from - 1 - significance : significance));
        else
            pick_zero(&gather);
    }
    Handle result = gather_finish(&gather, piece);
    return result ? cg_build_with_constant(builder, OP_SRA, result, (int64_t)raised * 8) : 0;
}

Handle cg_gather_resize(Builder *builder, Operator op, ValueType type, Handle vector) {
    ValueType piece = cg_lanes_piece_type(builder, type);
    uint32_t count = type_lanes(type) / type_lanes(piece);
    Handle *pieces = value_list(builder, count);
    for (uint32_t i = 0; i < count; i++)
        if (!(pieces[i] = resize_piece(builder, op, piece, vector, i * type_lanes(piece))))
            return 0;
    return cg_lanes_join(builder, type, pieces, count);
}
