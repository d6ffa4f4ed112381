#include "lower/legalise/picks.h"

#include "lower/legalise/vectors.h"

#include <string.h>

ValueType cg_picks_register_type(const Builder *builder, ValueType type) {
    uint32_t bits = type_element_bits(type), size = builder->cache->vector_bytes * 8;
    ValueType whole = bits && bits % 8 == 0 && size > bits && size % bits == 0
                          ? TYPE_VECTOR(size / bits, type_element(type))
                          : TYPE_NONE;
    return whole && cg_builder_is_legal(builder, whole) ? whole : TYPE_NONE;
}

static Pick *new_picks(Builder *builder, uint32_t count) {
    return ARENA_NEW(builder->arena, Pick, count);
}

static bool fills_register(const Builder *builder, ValueType type) {
    return type_is_vector(type) && type_bytes(type) == builder->cache->vector_bytes &&
           cg_builder_is_legal(builder, type);
}

// ---- From values ----

static void pick_register(const Builder *builder, NodeId node, Pick *picks, uint32_t count) {
    while (node_is(builder, node, OP_BITCONVERT) &&
           fills_register(builder, node_at(builder, node_operand(builder, node, 0))->type))
        node = node_operand(builder, node, 0);
    bool is_zero = node_is(builder, node, OP_SPLAT) && cg_value_equals(builder, node_operand(builder, node, 0), 0);
    PickKind kind = is_zero ? PICK_ZERO : node_is(builder, node, OP_UNDEF) ? PICK_ANY : PICK_BYTE;
    for (uint32_t i = 0; i < count; i++)
        picks[i] = kind == PICK_BYTE ? (Pick){node, PICK_BYTE, (uint8_t)i, 0} : (Pick){.kind = (uint8_t)kind};
}

static Handle list_window(Builder *builder, Handle vector, uint32_t first, uint32_t count) {
    ValueType type = cg_picks_register_type(builder, value_type(builder, vector));
    Handle *lanes = value_list(builder, type_lanes(type));
    for (uint32_t i = 0; i < type_lanes(type); i++)
        lanes[i] = i < count ? cg_lanes_piece(builder, vector, type_element(type), first + i)
                             : cg_build_undefined(builder, type_element(type));
    return cg_lanes_join(builder, type, lanes, type_lanes(type));
}

// A list of lanes goes into registers, and so does a vector in a register of another size.
static void pick_from(Builder *builder, Handle vector, Pick *picks) {
    LoweredValue whole = value_of(builder, vector);
    uint32_t bytes = type_bytes(whole.type), size = builder->cache->vector_bytes,
             each = type_bytes(type_element(whole.type));
    if (whole.kind == VALUE_PICKS) {
        memcpy(picks, whole.picks, bytes * sizeof *picks);
    } else if (whole.kind == VALUE_PIECES && !cg_lanes_is_list(builder, vector)) {
        for (size_t i = 0; i < whole.count; i++)
            pick_from(builder, whole.items[i], picks + i * (bytes / whole.count));
    } else if (whole.kind == VALUE_NODE && bytes == size) {
        pick_register(builder, vector, picks, bytes);
    } else {
        for (uint32_t at = 0; at < bytes; at += size) {
            uint32_t count = bytes - at < size ? bytes - at : size;
            pick_register(builder, cg_builder_node(builder, list_window(builder, vector, at / each, count / each)),
                          picks + at, count);
        }
    }
}

Pick *cg_picks_of(Builder *builder, Handle vector) {
    Pick *picks = new_picks(builder, type_bytes(value_type(builder, vector)));
    pick_from(builder, vector, picks);
    return picks;
}

// ---- To values ----

// The register in which all the picks are where they are wanted, or 0.
static NodeId source_in_place(const Pick *picks, uint32_t count) {
    NodeId source = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (picks[i].kind == PICK_ANY)
            continue;
        source = source ? source : picks[i].source;
        if (picks[i].kind != PICK_BYTE || picks[i].source != source ||
            i - picks[i].byte >= (picks[i].span ? picks[i].span : 1U))
            return 0;
    }
    return source;
}

Handle cg_picks_value(Builder *builder, ValueType type, const Pick *picks) {
    uint32_t kinds = 0;
    for (uint32_t i = 0; i < type_bytes(type); i++)
        kinds |= 1U << picks[i].kind;
    if (kinds < 1U << PICK_BYTE)
        return kinds & 1U << PICK_ZERO ? cg_build_constant(builder, type, 0) : cg_build_undefined(builder, type);
    NodeId source = fills_register(builder, type) ? source_in_place(picks, type_bytes(type)) : 0;
    return source ? cg_build_bitconvert(builder, type, source)
                  : cg_value_new(builder, (LoweredValue){.type = type, .kind = VALUE_PICKS, .picks = picks});
}

// ---- Scalars ----

static Handle picked_byte(Builder *builder, Pick pick) {
    ValueType byte = TYPE_INTEGER(8);
    if (!pick.source)
        return cg_build_constant(builder, byte, 0);
    ValueType element = type_element(node_at(builder, pick.source)->type);
    uint32_t each = type_bytes(element);
    Handle lane =
        cg_build_bitconvert(builder, each * 8, cg_lanes_piece(builder, pick.source, element, pick.byte / each));
    Handle value = cg_build_extract_bits(builder, byte, lane, pick_place(builder->machine, each, pick.byte % each) * 8);
    return cg_build_with_constant(builder, OP_SRA, value, pick.kind == PICK_SIGN ? 7 : 0);
}

// The lane of some register that the picks are, as they stand; or 0.
static Handle whole_lane(Builder *builder, ValueType element, const Pick *picks) {
    uint32_t each = type_bytes(element);
    ValueType type = cg_picks_register_type(builder, element);
    Pick first = picks[0];
    bool is_whole = type && first.kind == PICK_BYTE && first.byte % each == 0;
    for (uint32_t i = 0; i < each && is_whole; i++)
        is_whole = pick_equal(picks[i], (Pick){first.source, PICK_BYTE,
                                               (uint8_t)(first.byte + (first.span >= each ? 0 : i)), first.span});
    return is_whole
               ? cg_lanes_piece(builder, cg_build_bitconvert(builder, type, first.source), element, first.byte / each)
               : 0;
}

// An extended lane is taken as it was, and extended as a scalar.
static Handle extended_lane(Builder *builder, uint32_t bytes, const Pick *picks) {
    uint32_t half = bytes / 2;
    const Pick *low = picks + (builder->machine->big_endian ? half : 0),
               *high = picks + (builder->machine->big_endian ? 0 : half);
    Pick sign = pick_sign(low[pick_place(builder->machine, half, half - 1)]);
    bool is_zero = true, is_sign = true;
    for (uint32_t i = 0; i < half; i++) {
        is_zero &= !high[i].source;
        is_sign &= pick_equal(high[i], sign);
    }
    return is_zero || is_sign
               ? cg_build_resize(builder, is_zero ? OP_ZEXT : OP_SEXT, bytes * 8, cg_picks_lane(builder, half * 8, low))
               : 0;
}

Handle cg_picks_lane(Builder *builder, ValueType element, const Pick *picks) {
    uint32_t bytes = type_bytes(element), defined = 0;
    for (uint32_t i = 0; i < bytes; i++)
        defined += picks[i].kind != PICK_ANY;
    Handle lane = defined ? whole_lane(builder, element, picks) : cg_build_undefined(builder, element);
    if (lane)
        return lane;
    lane = bytes % 2 ? 0 : extended_lane(builder, bytes, picks);
    Handle *pieces = value_list(builder, bytes);
    for (uint32_t i = 0; i < bytes && !lane; i++)
        pieces[i] = picked_byte(builder, picks[pick_place(builder->machine, bytes, i)]);
    return cg_build_bitconvert(builder, element, lane ? lane : cg_build_join(builder, bytes * 8, pieces, bytes));
}

static Handle into_first_lane(Builder *builder, Handle scalar) {
    ValueType type = cg_picks_register_type(builder, value_type(builder, scalar));
    Handle index = node_constant(builder, builder->cache->address, 0), vector = 0;
    for (int is_cleared = type && cg_vector_rules_clear_on_entry(builder, type); type && !vector && is_cleared < 2;
         is_cleared++) {
        NodeId zero = node_constant(builder, type_element(type), 0);
        NodeId rest =
            is_cleared ? cg_node_pure(builder, OP_SPLAT, type, &zero, 1) : cg_node_leaf(builder, OP_UNDEF, type, 0, 0);
        vector = cg_operation_select_narrow(builder, &(Operation){OP_INSERTELT, type, 3, {rest, scalar, index}});
    }
    return vector;
}

// A narrow integer goes as a wider one if it can: the instruction for that sets the whole register, and waits for
// nothing.
bool cg_picks_from_scalar(Builder *builder, Handle scalar, Pick *picks) {
    uint32_t bytes = type_bytes(value_type(builder, scalar));
    Handle vector = bytes < 4 ? 0 : into_first_lane(builder, scalar);
    for (uint32_t wide = bytes < 4 ? 4 : bytes; !vector && wide * 8 <= builder->cache->word; wide *= 2)
        vector = into_first_lane(
            builder, cg_build_resize(builder, OP_ANYEXT, wide * 8, cg_build_bitconvert(builder, bytes * 8, scalar)));
    vector = vector || bytes >= 4 ? vector : into_first_lane(builder, scalar);
    uint32_t lane_bytes = vector ? type_bytes(type_element(value_type(builder, vector))) : 0;
    for (uint32_t i = 0; vector && i < bytes; i++)
        picks[i] = (Pick){vector, PICK_BYTE, (uint8_t)(builder->machine->big_endian ? lane_bytes - bytes + i : i), 0};
    return vector;
}

static Handle from_first_lane(Builder *builder, ValueType element, const Pick *picks, uint32_t bytes) {
    ValueType type = cg_picks_register_type(builder, element);
    NodeId operands[] = {type ? cg_node_leaf(builder, OP_UNDEF, type, 0, 0) : 0,
                         node_constant(builder, builder->cache->address, 0)};
    if (!type || !cg_builder_is_legal(builder, element) ||
        !cg_coverage_accepts(builder, OP_EXTRACTELT, element, operands, 2))
        return 0;
    Pick goal[WIDEST_VECTOR_BYTES] = {0};
    memcpy(goal + (builder->machine->big_endian ? type_bytes(element) - bytes : 0), picks, bytes * sizeof *picks);
    NodeId gathered = cg_bytes_gather(builder, goal);
    operands[0] = gathered ? cg_builder_node(builder, cg_build_bitconvert(builder, type, gathered)) : 0;
    return gathered ? cg_node_pure(builder, OP_EXTRACTELT, element, operands, 2) : 0;
}

Handle cg_picks_to_scalar(Builder *builder, ValueType type, const Pick *picks) {
    uint32_t bytes = type_bytes(type);
    Handle scalar = from_first_lane(builder, type, picks, bytes);
    for (uint32_t wide = bytes; !scalar && wide * 8 <= builder->cache->word; wide *= 2) {
        Handle lane = from_first_lane(builder, wide * 8, picks, bytes);
        scalar = lane ? cg_build_bitconvert(builder, type, cg_build_resize(builder, OP_ANYEXT, bytes * 8, lane)) : 0;
    }
    return scalar;
}

// ---- Resizing ----

// The instructions that narrow a lane often start by shifting it, so a shift by whole bytes is better left to them.
static Pick before_shift(const Builder *builder, Pick pick, uint32_t lane_bytes) {
    enum { WIDEST_LANE = 4 };
    const Node *shift = pick.kind == PICK_BYTE && !pick.span ? node_at(builder, pick.source) : NULL;
    if (!shift || (shift->op != OP_SRL && shift->op != OP_SRA) || type_element_bits(shift->type) != lane_bytes * 8 ||
        lane_bytes > WIDEST_LANE)
        return pick;
    NodeId count = node_operand(builder, pick.source, 1);
    int64_t bits = 0;
    if (!node_is(builder, count, OP_SPLAT) ||
        !cg_builder_is_constant(builder, node_operand(builder, count, 0), &bits) || bits <= 0 || bits % 8)
        return pick;
    uint32_t place = pick.byte % lane_bytes,
             significance = pick_place(builder->machine, lane_bytes, place) + (uint32_t)bits / 8;
    Pick earlier[WIDEST_VECTOR_BYTES];
    pick_register(builder, node_operand(builder, pick.source, 0), earlier, builder->cache->vector_bytes);
    return significance < lane_bytes
               ? earlier[pick.byte - place + pick_place(builder->machine, lane_bytes, significance)]
               : pick;
}

Handle cg_picks_resize(Builder *builder, Operator op, ValueType type, Handle vector) {
    // Beyond this, the instructions would be more than the search looks for at once.
    enum { LARGEST_SIGNED_STEP = 2 };
    const Machine *machine = builder->machine;
    uint32_t to = type_bytes(type_element(type)), from = type_bytes(type_element(value_type(builder, vector)));
    ValueType halfway = TYPE_VECTOR(type_lanes(type), TYPE_INTEGER(to * 4));
    if (op == OP_SEXT && to * 8 == WIDEST_WORD && to > LARGEST_SIGNED_STEP * from &&
        cg_picks_register_type(builder, halfway))
        return cg_picks_resize(builder, op, type,
                               cg_value_settle(builder, cg_picks_resize(builder, op, halfway, vector)));
    const Pick *old = cg_picks_of(builder, vector);
    Pick *picks = new_picks(builder, type_bytes(type));
    for (uint32_t lane = 0; lane < type_lanes(type); lane++, old += from) {
        Pick filling = op == OP_SEXT ? pick_sign(old[pick_place(machine, from, from - 1)])
                                     : (Pick){.kind = op == OP_ZEXT ? PICK_ZERO : PICK_ANY};
        for (uint32_t i = 0; i < to; i++) {
            Pick pick = i < from ? old[pick_place(machine, from, i)] : filling;
            picks[lane * to + pick_place(machine, to, i)] = to * 2 == from ? before_shift(builder, pick, from) : pick;
        }
    }
    return cg_picks_value(builder, type, picks);
}

// ---- Windows ----

Handle cg_picks_window(Builder *builder, Handle vector, uint32_t first, uint32_t count) {
    ValueType whole = value_type(builder, vector), type = cg_picks_register_type(builder, whole);
    if (count == type_lanes(type) && first % count == 0 && type_lanes(whole) % count == 0)
        return cg_lanes_piece(builder, vector, type, first / count);
    if (cg_lanes_is_list(builder, vector))
        return list_window(builder, vector, first, count);
    size_t each = type_bytes(type_element(type));
    Pick *picks = new_picks(builder, type_bytes(type));
    memcpy(picks, cg_picks_of(builder, vector) + first * each, count * each * sizeof *picks);
    return cg_picks_value(builder, type, picks);
}

Handle cg_picks_join_windows(Builder *builder, ValueType type, const Handle *windows, uint32_t each) {
    uint32_t lanes = type_lanes(type);
    if (each == type_lanes(value_type(builder, windows[0])) && lanes % each == 0)
        return cg_lanes_join(builder, type, windows, lanes / each);
    size_t bytes = type_bytes(type_element(type));
    Pick *picks = new_picks(builder, type_bytes(type));
    for (uint32_t first = 0; first < lanes; first += each)
        memcpy(picks + first * bytes, cg_picks_of(builder, windows[first / each]),
               (lanes - first < each ? lanes - first : each) * bytes * sizeof *picks);
    return cg_picks_value(builder, type, picks);
}
