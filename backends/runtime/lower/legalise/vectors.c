// Operations on vectors: in the widest pieces that have a rule for the operator, or else lane by lane.
#include "lower/legalise/vectors.h"

#include "lower/legalise/memory.h"
#include "lower/legalise/operations.h"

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

// The piece of a source that `count` lanes of a shuffle take whole and in order, or 0.
static Handle whole_piece(Builder *builder, const Handle *sources, const Handle *mask, ValueType piece_type) {
    uint32_t count = type_lanes(piece_type);
    uint32_t source_lanes = type_lanes(value_type(builder, sources[0]));
    int64_t first = 0;
    if (source_lanes % count || !cg_builder_is_constant(builder, mask[0], &first) || first < 0 || first % count ||
        first >= (int64_t)source_lanes * 2)
        return 0;
    for (uint32_t i = 1; i < count; i++)
        if (!cg_value_equals(builder, mask[i], first + i))
            return 0;
    return cg_lanes_piece(builder, sources[first / source_lanes], piece_type, (uint32_t)first % source_lanes / count);
}

static Handle shuffle(Builder *builder, ValueType type, const Handle *sources, const Handle *mask) {
    ValueType piece_type = cg_lanes_piece_type(builder, type);
    uint32_t each = type_lanes(piece_type);
    uint32_t count = type_lanes(type) / each;
    Handle *pieces = value_list(builder, count);
    for (uint32_t i = 0; i < count; i++, mask += each) {
        pieces[i] = whole_piece(builder, sources, mask, piece_type);
        if (!pieces[i])
            pieces[i] = cg_gather_shuffle(builder, piece_type, sources, mask);
        if (!pieces[i] && !type_is_vector(piece_type))
            pieces[i] = cg_build_undefined(builder, piece_type);
        if (pieces[i])
            continue;
        Handle *lanes = value_list(builder, each);
        for (uint32_t lane = 0; lane < each; lane++) {
            lanes[lane] = whole_piece(builder, sources, mask + lane, type_element(type));
            lanes[lane] = lanes[lane] ? lanes[lane] : cg_build_undefined(builder, type_element(type));
        }
        pieces[i] = cg_lanes_join(builder, piece_type, lanes, each);
    }
    return cg_lanes_join(builder, type, pieces, count);
}

// ---- Operations on each lane ----

// A select or an extension of a comparison whose lanes have not been taken.
static Handle use_test(Builder *builder, const Operation *operation) {
    bool inverted = false;
    if (!cg_builder_is_legal(builder, operation->type))
        return 0;
    Operator user = operation->op == OP_SELECT ? OP_SELECT : OP_SEXT;
    NodeId nodes[3] = {cg_condition_node(builder, operation->operands[0], user, operation->type, &inverted)};
    if (!nodes[0])
        return 0;
    if (user == OP_SELECT) {
        nodes[1 + inverted] = cg_builder_node(builder, operation->operands[1]);
        nodes[2 - inverted] = cg_builder_node(builder, operation->operands[2]);
        return cg_node_pure(builder, OP_SELECT, operation->type, nodes, 3);
    }
    Handle mask = cg_node_pure(builder, OP_SEXT, operation->type, nodes, 1);
    if (inverted)
        mask = cg_build_with_constant(builder, OP_XOR, mask, -1);
    return operation->op == OP_ZEXT ? cg_build_with_constant(builder, OP_AND, mask, 1) : mask;
}

static Handle whole_operation(Builder *builder, const Operation *operation) {
    Operator op = operation->op;
    ValueType operand_type = value_type(builder, operation->operands[0]);
    if (operator_has(op, OPERATOR_TESTS)) {
        if (!cg_builder_is_legal(builder, operand_type) || !operator_opposite(op))
            return 0;
        NodeId left = cg_builder_node(builder, operation->operands[0]);
        NodeId right = cg_builder_node(builder, operation->operands[1]);
        return cg_value_new(
            builder,
            (LoweredValue){.type = operation->type, .kind = VALUE_TEST, .op = (uint8_t)op, .operands = {left, right}});
    }
    if (value_kind(builder, operation->operands[0]) == VALUE_TEST)
        return op == OP_SELECT || op == OP_SEXT || op == OP_ZEXT ? use_test(builder, operation) : 0;
    if (!cg_builder_is_legal(builder, operation->type))
        return 0;
    if (op == OP_FMULADD) {
        const Handle *operands = operation->operands;
        if (cg_builder_covers(builder, OP_FMA, operand_type, operand_type))
            return cg_build_operation(builder, OP_FMA, operand_type, operands, 3);
        if (cg_builder_covers(builder, OP_FMUL, operand_type, operand_type))
            return cg_build_binary(builder, OP_FADD, cg_build_binary(builder, OP_FMUL, operands[0], operands[1]),
                                   operands[2]);
    }
    Handle result = cg_operation_select(builder, operation);
    return result ? result : cg_expand_operation(builder, operation);
}

// How many lanes to take together: as many as registers hold of both the result and the operands, or else 0.
static uint32_t lanes_per_piece(const Builder *builder, const Operation *operation) {
    uint32_t lanes = type_lanes(operation->type);
    ValueType types[] = {operation->type, value_type(builder, operation->operands[0])};
    for (uint32_t each = lanes / 2; each > 1 && lanes % each == 0; each /= 2) {
        bool fits = type_element_bits(types[0]) > 1 || type_element_bits(types[1]) > 1;
        for (size_t i = 0; i < COUNT_OF(types); i++)
            fits &= type_element_bits(types[i]) == 1 || cg_builder_is_legal(builder, with_lanes(types[i], each));
        if (fits)
            return each;
    }
    return 0;
}

static Handle lanewise(Builder *builder, const Operation *operation) {
    Handle result = whole_operation(builder, operation);
    if (!result && operator_resizes(operation->op))
        result = cg_gather_resize(builder, operation->op, operation->type, operation->operands[0]);
    if (result)
        return result;
    uint32_t each = lanes_per_piece(builder, operation);
    uint32_t count = type_lanes(operation->type) / (each ? each : 1);
    Handle *pieces = value_list(builder, count);
    for (uint32_t at = 0; at < count; at++) {
        Handle operands[3] = {0};
        for (uint32_t i = 0; i < operation->count; i++) {
            Handle operand = operation->operands[i];
            operands[i] = cg_lanes_piece(builder, operand, with_lanes(value_type(builder, operand), each), at);
        }
        pieces[at] =
            cg_build_operation(builder, operation->op, with_lanes(operation->type, each), operands, operation->count);
    }
    return cg_lanes_join(builder, operation->type, pieces, count);
}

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
    case OP_SHUFFLE: return shuffle(builder, type, operands, operands + 2);
    default: break;
    }
    if (op == OP_SELECT && !type_is_vector(value_type(builder, operands[0])))
        return cg_build_select(builder, operands[0], operands[1], operands[2]);
    Operation operation = {.op = op, .type = type, .count = count};
    for (uint32_t i = 0; i < count; i++)
        operation.operands[i] = operands[i];
    return lanewise(builder, &operation);
}

Handle cg_vector_reduce(Builder *builder, Operator op, Handle vector, Handle start) {
    ValueType type = value_type(builder, vector);
    ValueType piece_type = cg_lanes_piece_type(builder, type);
    // With a start the lanes must be taken in order. Otherwise whole registers can be combined first.
    if (!start && type_is_vector(piece_type) && cg_builder_covers(builder, op, piece_type, piece_type)) {
        Handle combined = cg_lanes_piece(builder, vector, piece_type, 0);
        for (uint32_t i = 1; i < type_lanes(type) / type_lanes(piece_type); i++)
            combined = cg_build_binary(builder, op, combined, cg_lanes_piece(builder, vector, piece_type, i));
        vector = combined;
        type = piece_type;
    }
    for (uint32_t i = 0; i < type_lanes(type); i++) {
        Handle lane = lane_of(builder, vector, i);
        start = start ? cg_build_binary(builder, op, start, lane) : lane;
    }
    return start;
}
