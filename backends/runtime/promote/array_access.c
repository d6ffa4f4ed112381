// Rewrites whatever is done to an array as loads and stores of single rows, which cg_promote_objects then makes values.
//
// Each address in the array becomes its offset, so the additions, selects and phis that computed a variable address now
// compute an index for a lookup. A lifetime marker stores an undefined value in each row, which ends the row's life.
#include "promote/arrays.h"

#include "ir/compose.h"
#include "support/bits.h"

#include <assert.h>

typedef struct {
    Composer composer;
    ArrayCandidate *const *owners;
    ARRAY(NodeId) anchors; // for each node, the old one before which it belongs, or 0
} ArrayRewriter;

// Where some bytes are: in memory at `base` plus `offset`, or in an array at that offset. `base` may then be 0.
typedef struct {
    ArrayCandidate *array;
    NodeId base;
    uint64_t offset;
    Node access; // the flags and the alignment
} Spot;

static Spot spot_of(const ArrayRewriter *rewriter, const Node *access, uint32_t index) {
    NodeId address = function_operand(rewriter->composer.function, access, index);
    const Node *node = compose_look(&rewriter->composer, address);
    ArrayCandidate *array = rewriter->owners[address];
    Spot spot = {.base = address, .access = {.flags = access->flags, .alignment = access->alignment}};
    if (array && !array->obstacle)
        spot.array = array;
    if (spot.array && node->op == OP_CONSTANT) {
        spot.base = 0;
        spot.offset = (uint64_t)node->value;
    }
    return spot;
}

static Spot spot_after(Spot spot, uint64_t bytes) {
    spot.offset += bytes;
    spot.access.alignment = (uint8_t)bits_trailing_zeros(bytes | (uint64_t)1 << spot.access.alignment);
    return spot;
}

// ---- Rows ----

static uint32_t row_bytes(const ArrayCandidate *array) {
    assert(array);
    return type_bytes(array->shape->row);
}

static NodeId row_address(Composer *composer, const ArrayCandidate *array, uint64_t offset) {
    return cg_compose_leaf(composer, OP_FRAME, compose_address_type(composer), array->declared->object,
                           (int64_t)(offset - offset % row_bytes(array)));
}

static NodeId load_row(Composer *composer, const ArrayCandidate *array, uint64_t offset) {
    return cg_compose_load(composer, (Node){0}, array->shape->row, row_address(composer, array, offset));
}

static void store_row(Composer *composer, const ArrayCandidate *array, uint64_t offset, NodeId value) {
    value = cg_compose_reinterpret(composer, value, array->shape->row);
    cg_compose_store(composer, (Node){0}, value, row_address(composer, array, offset));
}

static NodeId *new_nodes(const Composer *composer, uint32_t count) {
    return ARENA_NEW(&composer->context->function_arena, NodeId, count);
}

// A row's worth of lanes from a variable offset.
static NodeId look_up_row(Composer *composer, Spot spot) {
    const TupleShape *shape = spot.array->shape;
    NodeId *rows = new_nodes(composer, shape->row_count);
    for (uint32_t i = 0; i < shape->row_count; i++)
        rows[i] = load_row(composer, spot.array, (uint64_t)i * row_bytes(spot.array));
    NodeId table = cg_compose_node(composer, (Node){.op = OP_CONCAT, .type = shape->whole}, rows, shape->row_count);

    ValueType lane = type_element(shape->row);
    uint32_t count = type_lanes(shape->row);
    NodeId *steps = new_nodes(composer, count);
    for (uint32_t i = 0; i < count; i++)
        steps[i] = cg_compose_constant(composer, lane, (int64_t)(spot.offset / type_bytes(lane) + i));
    NodeId first = cg_compose_with_constant(composer, OP_SRL, spot.base, bits_trailing_zeros(type_bytes(lane)));
    first = cg_compose_spread(composer, cg_compose_resize(composer, first, lane, false), shape->row);
    NodeId indices =
        cg_compose_binary(composer, OP_ADD, first,
                          cg_compose_node(composer, (Node){.op = OP_BUILD_VECTOR, .type = shape->row}, steps, count));
    spot.array->lookups++;
    return cg_compose_node(composer, (Node){.op = OP_LOOKUP, .type = shape->row}, (NodeId[]){table, indices}, 2);
}

// ---- Values ----

// A row as a vector in which a narrower type is one lane.
static ValueType in_lanes_of(const ArrayCandidate *array, ValueType type) {
    assert(type_bytes(type));
    return TYPE_VECTOR(row_bytes(array) / type_bytes(type), type_is_vector(type) ? type_bits(type) : type);
}

// One row of a vector that has several.
static ValueType row_of(const ArrayCandidate *array, ValueType type) {
    return TYPE_VECTOR(row_bytes(array) * 8 / type_element_bits(type), type_element(type));
}

static NodeId lane_index(Composer *composer, Spot spot, ValueType type) {
    uint64_t lane = spot.base ? 0 : spot.offset % row_bytes(spot.array) / type_bytes(type);
    return cg_compose_constant(composer, compose_address_type(composer), (int64_t)lane);
}

static NodeId read_value(Composer *composer, Spot spot, ValueType type) {
    if (!spot.array)
        return cg_compose_load(composer, spot.access, type, cg_compose_offset(composer, spot.base, spot.offset));
    uint32_t each = row_bytes(spot.array);
    if (type_bytes(type) > each) {
        uint32_t count = type_bytes(type) / each;
        NodeId *rows = new_nodes(composer, count);
        for (uint32_t i = 0; i < count; i++)
            rows[i] = read_value(composer, spot_after(spot, (uint64_t)i * each), row_of(spot.array, type));
        return cg_compose_node(composer, (Node){.op = OP_CONCAT, .type = type}, rows, count);
    }
    NodeId value = spot.base ? look_up_row(composer, spot) : load_row(composer, spot.array, spot.offset);
    if (type_bytes(type) < each) {
        ValueType lanes = in_lanes_of(spot.array, type);
        NodeId operands[] = {cg_compose_reinterpret(composer, value, lanes), lane_index(composer, spot, type)};
        value = cg_compose_node(composer, (Node){.op = OP_EXTRACTELT, .type = type_element(lanes)}, operands, 2);
    }
    return cg_compose_reinterpret(composer, value, type);
}

static void write_value(Composer *composer, Spot spot, NodeId value) {
    ValueType type = compose_type_of(composer, value);
    if (!spot.array) {
        cg_compose_store(composer, spot.access, value, cg_compose_offset(composer, spot.base, spot.offset));
    } else if (type_bytes(type) == row_bytes(spot.array)) {
        store_row(composer, spot.array, spot.offset, value);
    } else if (type_bytes(type) < row_bytes(spot.array)) {
        ValueType lanes = in_lanes_of(spot.array, type);
        NodeId operands[3] = {cg_compose_reinterpret(composer, load_row(composer, spot.array, spot.offset), lanes)};
        operands[1] = cg_compose_reinterpret(composer, value, type_element(lanes));
        operands[2] = lane_index(composer, spot, type);
        store_row(composer, spot.array, spot.offset,
                  cg_compose_node(composer, (Node){.op = OP_INSERTELT, .type = lanes}, operands, 3));
    } else {
        Node row = {.op = OP_ROW, .type = row_of(spot.array, type)};
        for (uint32_t i = 0; i < type_bytes(type) / row_bytes(spot.array); i++) {
            NodeId operands[] = {value, cg_compose_constant(composer, compose_address_type(composer), i)};
            store_row(composer, spot.array, spot.offset + (uint64_t)i * row_bytes(spot.array),
                      cg_compose_node(composer, row, operands, 2));
        }
    }
}

// ---- Blocks of bytes ----

// The largest value that both ends can take: whole rows, or one lane. A variable offset may have any alignment.
static ValueType next_chunk(Spot to, Spot from, uint64_t left) {
    const ArrayCandidate *array = to.array ? to.array : from.array;
    uint64_t offsets = (to.array ? to.offset : 0) | (from.array ? from.offset : 0);
    uint32_t bytes = from.array && row_bytes(from.array) < row_bytes(array) ? row_bytes(from.array) : row_bytes(array);
    bool is_one_kind = !to.array || !from.array || to.array->shape->row == from.array->shape->row;
    if (is_one_kind && offsets % bytes == 0 && left >= bytes)
        return TYPE_VECTOR(left / bytes * type_lanes(array->shape->row), type_element(array->shape->row));
    while (bytes > left || offsets % bytes)
        bytes /= 2;
    return TYPE_INTEGER(bytes * 8);
}

// Reads everything before it writes, since the two ends may overlap.
static void copy_bytes(Composer *composer, Spot to, Spot from, uint64_t size) {
    if (!size)
        return;
    ValueType type = next_chunk(to, from, size);
    NodeId value = read_value(composer, from, type);
    copy_bytes(composer, spot_after(to, type_bytes(type)), spot_after(from, type_bytes(type)), size - type_bytes(type));
    write_value(composer, to, value);
}

static void set_bytes(Composer *composer, Spot to, NodeId byte, uint64_t size) {
    while (size) {
        uint32_t bytes = type_bytes(next_chunk(to, (Spot){0}, size));
        bytes = bytes < row_bytes(to.array) ? bytes : row_bytes(to.array);
        write_value(composer, to,
                    bytes > 1 ? cg_compose_spread(composer, byte, TYPE_VECTOR(bytes, TYPE_INTEGER(8))) : byte);
        to = spot_after(to, bytes);
        size -= bytes;
    }
}

// ---- Nodes ----

// Gives what stands for the node: a value, the node itself if it touches no array, or 0.
static NodeId rewrite_node(ArrayRewriter *rewriter, NodeId id) {
    Composer *composer = &rewriter->composer;
    const Function *function = composer->function;
    Node node = *function_node(function, id);
    bool copies = node.op == OP_MEMCPY || node.op == OP_MEMMOVE;
    bool marks = node.op == OP_LIFETIME_START || node.op == OP_LIFETIME_END;
    if (node.op != OP_LOAD && node.op != OP_STORE && node.op != OP_MEMSET && !copies && !marks)
        return id;
    Spot spot = spot_of(rewriter, &node, node.op == OP_STORE);
    Spot from = copies ? spot_of(rewriter, &node, 1) : (Spot){0};
    if (!spot.array && !from.array)
        return id;

    composer->line = node.line;
    uint64_t size =
        node.operand_count > 2 ? (uint64_t)compose_look(composer, function_operand(function, &node, 2))->value : 0;
    if (node.op == OP_LOAD)
        return read_value(composer, spot, node.type);
    if (node.op == OP_STORE)
        write_value(composer, spot, function_operand(function, &node, 0));
    else if (node.op == OP_MEMSET)
        set_bytes(composer, spot, function_operand(function, &node, 1), size);
    else if (copies)
        copy_bytes(composer, spot, from, size);
    for (uint32_t i = 0; marks && i < spot.array->shape->row_count; i++)
        store_row(composer, spot.array, (uint64_t)i * row_bytes(spot.array),
                  cg_compose_undef(composer, spot.array->shape->row));
    return 0;
}

// A load is turned into a conversion of its value to the same type, so that its users need not change.
static void replace_node(ArrayRewriter *rewriter, NodeId id) {
    Function *function = rewriter->composer.function;
    NodeId value = rewrite_node(rewriter, id);
    while (rewriter->anchors.count < function->nodes.count)
        ARRAY_PUSH(&rewriter->composer.context->function_arena, rewriter->anchors, id);
    if (value == id)
        return;
    Node *node = function_node(function, id);
    node->op = value ? OP_BITCONVERT : OP_NONE;
    if (value)
        function->operands.items[node->first_operand] = value;
}

void cg_arrays_rewrite_accesses(Context *context, Function *function, ArrayCandidate *const *owners) {
    ArrayRewriter rewriter = {.composer = {.context = context, .function = function}, .owners = owners};
    for (NodeId id = 0; id < function->nodes.count; id++) {
        Node *node = function_node(function, id);
        if (node->op == OP_FRAME && owners[id] && !owners[id]->obstacle)
            *node = (Node){.op = OP_CONSTANT, .type = node->type, .value = node->value};
        ARRAY_PUSH(&context->function_arena, rewriter.anchors, 0);
    }
    for (uint32_t i = 0; i < function->order.count; i++) {
        const Block *block = &function->blocks.items[function->order.items[i]];
        for (NodeId id = block->first_node; id < block->end_node; id++)
            replace_node(&rewriter, id);
    }
    cg_function_move_nodes(context, function, rewriter.anchors.items);
}
