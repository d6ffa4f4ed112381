// The operators that choose among the lanes of vectors, or combine them.
#include "lower/legalise/vectors.h"

#include "lower/legalise/memory.h"
#include "lower/legalise/picks.h"

#include <string.h>

static ValueType with_lanes(ValueType type, uint32_t lanes) {
    return TYPE_VECTOR(lanes, type_element(type));
}

static Handle lane_of(Builder *builder, Handle vector, uint32_t index) {
    return cg_lanes_piece(builder, vector, type_element(value_type(builder, vector)), index);
}

// ---- Lanes by number ----

// The address of a lane that a variable chooses. One that is out of range gives poison, but must stay in the object.
static Access lane_address(Builder *builder, Access vector, ValueType type, Handle index) {
    uint32_t lanes = type_lanes(type);
    uint32_t bytes = type_bytes(type_element(type));
    index = cg_build_resize(builder, OP_ZEXT, builder->cache->address, index);
    index = cg_build_with_constant(builder, bits_is_power_of_two(lanes) ? OP_AND : OP_UMIN, index, lanes - 1);
    vector.address =
        cg_build_binary(builder, OP_ADD, vector.address, cg_build_with_constant(builder, OP_MUL, index, bytes));
    vector.alignment = bytes & (0 - bytes);
    vector.word = 0;
    return vector;
}

static Handle is_index(Builder *builder, Handle index, uint32_t lane) {
    return cg_build_with_constant(builder, OP_SETEQ, cg_build_resize(builder, OP_ZEXT, TYPE_INTEGER(16), index), lane);
}

static Handle extract(Builder *builder, Handle vector, Handle index) {
    ValueType type = value_type(builder, vector);
    ValueType element = type_element(type);
    int64_t lane = 0;
    if (cg_builder_is_constant(builder, index, &lane)) {
        uint64_t place = (uint64_t)lane & bits_mask(value_type(builder, index));
        return place < type_lanes(type) ? lane_of(builder, vector, (uint32_t)place)
                                        : cg_build_undefined(builder, element);
    }
    index = cg_build_resize(builder, OP_ZEXT, builder->cache->address, index);
    Handle result = value_is_node(vector)
                        ? cg_operation_select_narrow(builder, &(Operation){OP_EXTRACTELT, element, 2, {vector, index}})
                        : 0;
    if (result)
        return result;
    if (type_bits(element) % 8 == 0) {
        Access scratch = cg_access_scratch(builder, type);
        cg_access_store(builder, vector, scratch);
        return cg_access_load(builder, element, lane_address(builder, scratch, type, index));
    }
    result = lane_of(builder, vector, 0);
    for (uint32_t i = 1; i < type_lanes(type); i++) {
        Handle candidate = lane_of(builder, vector, i);
        result = cg_build_select(builder, is_index(builder, index, i), candidate, result);
    }
    return result;
}

// Only the register that has the lane is touched. Declines if no rule can put the lane into a register.
static Handle insert_in_register(Builder *builder, Handle vector, Handle lane, uint32_t place) {
    ValueType type = value_type(builder, vector), whole = cg_picks_register_type(builder, type);
    if (!whole || cg_lanes_is_list(builder, vector) || place >= type_lanes(type))
        return 0;
    uint32_t each = type_lanes(whole), first = place / each * each;
    size_t bytes = type_bytes(type_element(type));
    Handle window =
        cg_picks_window(builder, vector, first, type_lanes(type) - first < each ? type_lanes(type) - first : each);
    Handle index = node_constant(builder, builder->cache->address, place - first);
    Handle changed = cg_operation_select_narrow(builder, &(Operation){OP_INSERTELT, whole, 3, {window, lane, index}});
    Pick *picks = cg_picks_of(builder, vector);
    if (changed)
        memcpy(picks + first * bytes, cg_picks_of(builder, changed),
               (type_lanes(type) - first < each ? type_lanes(type) - first : each) * bytes * sizeof *picks);
    return changed || cg_picks_from_scalar(builder, lane, picks + place * bytes) ? cg_picks_value(builder, type, picks)
                                                                                 : 0;
}

static Handle insert(Builder *builder, Handle vector, Handle lane, Handle index) {
    ValueType type = value_type(builder, vector);
    index = cg_build_resize(builder, OP_ZEXT, builder->cache->address, index);
    Handle result =
        value_is_node(vector)
            ? cg_operation_select_narrow(builder, &(Operation){OP_INSERTELT, type, 3, {vector, lane, index}})
            : 0;
    if (result)
        return result;
    int64_t place = 0;
    bool is_known = cg_builder_is_constant(builder, index, &place);
    if (is_known && (result = insert_in_register(builder, vector, lane, (uint32_t)place)))
        return result;
    if (!is_known && type_element_bits(type) % 8 == 0) {
        Access scratch = cg_access_scratch(builder, type);
        cg_access_store(builder, vector, scratch);
        cg_access_store(builder, lane, lane_address(builder, scratch, type, index));
        return cg_access_load(builder, type, scratch);
    }
    Handle *lanes = value_list(builder, type_lanes(type));
    for (uint32_t i = 0; i < type_lanes(type); i++) {
        lanes[i] = is_known && i == place ? lane : lane_of(builder, vector, i);
        if (!is_known)
            lanes[i] = cg_build_select(builder, is_index(builder, index, i), lane, lanes[i]);
    }
    return cg_lanes_join(builder, type, lanes, type_lanes(type));
}

// ---- Shuffles ----

// The lane of the two sources that an item of a shuffle's mask names, or -1.
static int64_t lane_named(const Builder *builder, Handle item, uint32_t source_lanes) {
    int64_t lane = 0;
    return cg_builder_is_constant(builder, item, &lane) && lane >= 0 && lane < (int64_t)source_lanes * 2 ? lane : -1;
}

static Handle shuffle_picks(Builder *builder, ValueType type, const Handle *sources, const Handle *mask) {
    uint32_t source_lanes = type_lanes(value_type(builder, sources[0]));
    size_t each = type_bytes(type_element(type));
    const Pick *old[2] = {0};
    Pick *picks = ARENA_NEW(builder->arena, Pick, type_bytes(type));
    for (uint32_t i = 0; i < type_lanes(type); i++) {
        int64_t lane = lane_named(builder, mask[i], source_lanes);
        if (lane < 0)
            continue;
        const Pick **source = &old[lane / source_lanes];
        *source = *source ? *source : cg_picks_of(builder, sources[lane / source_lanes]);
        memcpy(picks + i * each, *source + (size_t)(lane % source_lanes) * each, each * sizeof *picks);
    }
    return cg_picks_value(builder, type, picks);
}

// Lanes that come from lists stay a list.
static Handle shuffle(Builder *builder, ValueType type, const Handle *sources, const Handle *mask) {
    uint32_t source_lanes = type_lanes(value_type(builder, sources[0]));
    for (uint32_t i = 0; i < type_lanes(type) && cg_picks_register_type(builder, type); i++) {
        int64_t lane = lane_named(builder, mask[i], source_lanes);
        if (lane >= 0 && !cg_lanes_is_list(builder, sources[lane / source_lanes]))
            return shuffle_picks(builder, type, sources, mask);
    }
    Handle *lanes = value_list(builder, type_lanes(type));
    for (uint32_t i = 0; i < type_lanes(type); i++) {
        int64_t lane = lane_named(builder, mask[i], source_lanes);
        lanes[i] = lane < 0 ? cg_build_undefined(builder, type_element(type))
                            : lane_of(builder, sources[lane / source_lanes], (uint32_t)lane % source_lanes);
    }
    return cg_lanes_join(builder, type, lanes, type_lanes(type));
}

// ---- Any operator ----

Handle cg_vector_operate(Builder *builder, Operator op, ValueType type, const Handle *operands, uint32_t count) {
    switch (op) {
    case OP_SPLAT: return cg_lanes_splat(builder, type, operands[0]);
    case OP_BUILD_VECTOR:
    case OP_CONCAT: {
        Handle *pieces = value_list(builder, count);
        for (uint32_t i = 0; i < count; i++)
            pieces[i] = operands[i];
        return cg_lanes_join(builder, type, pieces, count);
    }
    case OP_ROW: {
        int64_t index = 0;
        cg_builder_is_constant(builder, operands[1], &index);
        return cg_lanes_piece(builder, operands[0], type, (uint32_t)index);
    }
    case OP_LOOKUP: return cg_tuples_look_up(builder, operands[0], operands[1]);
    case OP_EXTRACTELT: return extract(builder, operands[0], operands[1]);
    case OP_INSERTELT: return insert(builder, operands[0], operands[1], operands[2]);
    case OP_SHUFFLE: {
        Handle masks = cg_masks_operate(builder, op, type, operands, count);
        return masks ? masks : shuffle(builder, type, operands, operands + 2);
    }
    default: break;
    }
    if (op == OP_SELECT && !type_is_vector(value_type(builder, operands[0])))
        return cg_build_select(builder, operands[0], operands[1], operands[2]);
    Operation operation = {.op = op, .type = type, .count = count};
    for (uint32_t i = 0; i < count; i++)
        operation.operands[i] = operands[i];
    return cg_vector_lanewise(builder, &operation);
}

// With a start the lanes must be taken in order. Otherwise one half is combined with the other, for as long as that
// pays.
Handle cg_vector_reduce(Builder *builder, Operator op, Handle vector, Handle start) {
    ValueType type = value_type(builder, vector);
    if (value_kind(builder, vector) == VALUE_MASK && !start && (op == OP_AND || op == OP_OR || op == OP_XOR))
        return cg_masks_reduce(builder, op, vector);
    while (!start && type_lanes(type) % 2 == 0 && cg_picks_register_type(builder, type) &&
           !cg_lanes_is_list(builder, vector)) {
        Handle reduced =
            type == cg_picks_register_type(builder, type) ? cg_vector_rules_reduce(builder, op, vector) : 0;
        if (reduced)
            return reduced;
        ValueType half = with_lanes(type, type_lanes(type) / 2);
        Handle low = cg_lanes_piece(builder, vector, half, 0);
        Handle combined = cg_vector_try(builder, op, low, cg_lanes_piece(builder, vector, half, 1));
        if (!combined)
            break;
        vector = combined;
        type = half;
    }
    for (uint32_t i = 0; i < type_lanes(type); i++) {
        Handle lane = lane_of(builder, vector, i);
        start = start ? cg_build_binary(builder, op, start, lane) : lane;
    }
    return start;
}
