// A convention passes a value as pieces of the types that its registers hold. The way there is through an integer:
// read the bits as one, widen it, and cut it.
#include "lower/abi/call_state.h"
#include "lower/legalise/memory.h"
#include "support/bits.h"

enum { WIDEST_INTEGER_BITS = 128 };

static Handle reinterpret(Builder *builder, ValueType type, Handle value) {
    return value_type(builder, value) == type ? value : cg_build_unary(builder, OP_BITCONVERT, type, value);
}

static Handle as_integer(Builder *builder, Handle value) {
    return reinterpret(builder, TYPE_INTEGER(type_bits(value_type(builder, value))), value);
}

static bool pads_whole(const PassingPlace *location) {
    return location->padding == PADDING_ONES || location->padding == PADDING_BELOW;
}

// A vector that is too wide for an integer, or that has an odd shape such as three lanes, is cut into lanes instead.
static bool goes_by_lanes(ValueType type, const PassingPlace *location) {
    uint32_t element_bits = type_element_bits(type);
    return type_is_vector(type) && !pads_whole(location) && element_bits >= 8 &&
           type_bits(location->type) % element_bits == 0 &&
           (type_bits(type) > WIDEST_INTEGER_BITS || !bits_is_power_of_two(type_lanes(type)));
}

static ValueType lanes_of_piece(ValueType vector, const PassingPlace *location) {
    uint32_t lanes = type_bits(location->type) / type_element_bits(vector);
    return lanes == 1 ? type_element(vector) : TYPE_VECTOR(lanes, type_element(vector));
}

static Handle lane_of(Builder *builder, Handle value, uint32_t lane) {
    ValueType type = value_type(builder, value);
    if (lane >= type_lanes(type))
        return cg_build_undefined(builder, type_element(type));
    Handle operands[] = {value, cg_build_constant(builder, builder->pointer_type, lane)};
    return type_is_vector(type) ? cg_build_operation(builder, OP_EXTRACTELT, type_element(type), operands, 2) : value;
}

static Handle extract_lanes(Builder *builder, Handle vector, const PassingPlace *location) {
    ValueType type = lanes_of_piece(value_type(builder, vector), location);
    uint32_t start = builder->machine->big_endian ? location->whole_bits - location->first_bit - type_bits(type)
                                                  : location->first_bit;
    Handle *lanes = ARENA_NEW(builder->arena, Handle, type_lanes(type));
    for (uint32_t i = 0; i < type_lanes(type); i++)
        lanes[i] = lane_of(builder, vector, start / type_element_bits(type) + i);
    return type_is_vector(type) ? cg_build_operation(builder, OP_BUILD_VECTOR, type, lanes, type_lanes(type))
                                : lanes[0];
}

// The lanes of `vector`, as wide as the location has them.
static ValueType with_promoted_lanes(ValueType vector, const PassingPlace *location) {
    return TYPE_VECTOR(type_lanes(vector), TYPE_INTEGER(location->whole_bits >> bits_length(type_lanes(vector) - 1)));
}

static Handle widen(Builder *builder, Handle value, const PassingPlace *location) {
    uint32_t bits = type_bits(value_type(builder, value));
    ValueType type = TYPE_INTEGER(location->whole_bits);
    Handle whole = cg_build_resize(builder, (Operator)location->extension, type, as_integer(builder, value));
    if (!pads_whole(location) || bits == location->whole_bits)
        return whole;
    if (location->padding == PADDING_BELOW)
        return cg_build_with_constant(builder, OP_SHL, whole, location->whole_bits - bits);
    Handle ones = cg_build_with_constant(builder, OP_SHL, cg_build_constant(builder, type, -1), bits);
    return cg_build_binary(builder, OP_OR, whole, ones);
}

Handle cg_pieces_extract(Builder *builder, Handle value, const PassingPlace *location) {
    if (location->padding == PADDING_IN_LANES)
        value = cg_build_unary(builder, OP_ZEXT, with_promoted_lanes(value_type(builder, value), location), value);
    ValueType type = value_type(builder, value);
    uint32_t bits = type_bits(location->type);
    if (type_bits(type) == bits && location->whole_bits == bits)
        return reinterpret(builder, location->type, value);
    if (goes_by_lanes(type, location))
        return reinterpret(builder, location->type, extract_lanes(builder, value, location));
    Handle piece = widen(builder, value, location);
    if (bits < location->whole_bits)
        piece = cg_build_extract_bits(builder, TYPE_INTEGER(bits), piece, location->first_bit);
    return reinterpret(builder, location->type, piece);
}

static Handle join_lanes(Builder *builder, ValueType type, const PassingPlace *locations, const Handle *pieces) {
    ValueType piece_type = lanes_of_piece(type, locations);
    uint32_t each = type_lanes(piece_type);
    Handle *lanes = ARENA_NEW(builder->arena, Handle, type_lanes(type));
    for (uint32_t i = 0; i < type_lanes(type); i++)
        lanes[i] = lane_of(builder, reinterpret(builder, piece_type, pieces[i / each]), i % each);
    return cg_build_operation(builder, OP_BUILD_VECTOR, type, lanes, type_lanes(type));
}

static Handle join_bits(Builder *builder, ValueType type, const PassingPlace *locations, const Handle *pieces,
                        uint32_t count) {
    uint32_t bits = type_bits(locations->type);
    if (count == 1 && type_bits(type) == bits)
        return reinterpret(builder, type, pieces[0]);
    if (goes_by_lanes(type, locations))
        return join_lanes(builder, type, locations, pieces);
    if (count == 1) {
        Handle whole = as_integer(builder, pieces[0]);
        if (locations->extension != OP_ANYEXT && cg_builder_is_legal(builder, TYPE_INTEGER(bits)))
            cg_builder_assume_extended(builder, whole, (Operator)locations->extension, type_bits(type));
        return reinterpret(builder, type, cg_build_resize(builder, OP_ANYEXT, TYPE_INTEGER(type_bits(type)), whole));
    }
    Handle *ordered = ARENA_NEW(builder->arena, Handle, count);
    for (uint32_t i = 0; i < count; i++)
        ordered[locations[i].first_bit / bits] = as_integer(builder, pieces[i]);
    uint32_t needed = (type_bits(type) + bits - 1) / bits;
    return reinterpret(builder, type, cg_build_join(builder, TYPE_INTEGER(type_bits(type)), ordered, needed));
}

Handle cg_pieces_join(Builder *builder, ValueType type, const PassingPlace *locations, const Handle *pieces,
                      uint32_t count) {
    if (locations->padding == PADDING_IN_LANES)
        return cg_build_unary(builder, OP_TRUNC, type,
                              join_bits(builder, with_promoted_lanes(type, locations), locations, pieces, count));
    if (locations->padding != PADDING_BELOW || type_bits(type) == locations->whole_bits)
        return join_bits(builder, type, locations, pieces, count);
    Handle whole = join_bits(builder, TYPE_INTEGER(locations->whole_bits), locations, pieces, count);
    whole = cg_build_with_constant(builder, OP_SRL, whole, locations->whole_bits - type_bits(type));
    return reinterpret(builder, type, cg_build_resize(builder, OP_ANYEXT, TYPE_INTEGER(type_bits(type)), whole));
}

Handle cg_pieces_receive(Builder *builder, const Parameter *parameter, const PassingPlace *locations,
                         const Handle *pieces, uint32_t count) {
    if (locations->content == LOCATION_BITS || parameter->flags & PARAMETER_BY_VALUE)
        return cg_pieces_join(builder, parameter->type, locations, pieces, count);
    Handle address = cg_pieces_join(builder, builder->pointer_type, locations, pieces, count);
    return cg_build_load(builder, parameter->type, address, cg_convention_alignment(builder->machine, parameter->type),
                         0);
}
