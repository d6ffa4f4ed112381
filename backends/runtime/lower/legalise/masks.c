// Vectors of conditions. No register holds an i1 for each lane, so such a vector is a *mask*: integers that are all
// ones where it is true, as wide as what was compared. Whoever wants it at another width gets it by moving bytes.
#include "lower/legalise/picks.h"
#include "lower/legalise/vectors.h"

static ValueType integers_like(ValueType type, uint32_t bits) {
    return TYPE_VECTOR(type_lanes(type), TYPE_INTEGER(bits));
}

Handle cg_masks_value(Builder *builder, Handle integers) {
    ValueType type = integers_like(value_type(builder, integers), 1);
    return cg_value_new(builder, (LoweredValue){.type = type, .kind = VALUE_MASK, .operands = {integers}});
}

ValueType cg_masks_held_type(const Builder *builder, ValueType type) {
    uint32_t bits = 8;
    while (bits < WIDEST_WORD && bits * type_lanes(type) < builder->cache->vector_bytes * 8)
        bits *= 2;
    return type_element(type) == TYPE_CONDITION && cg_picks_register_type(builder, bits) ? integers_like(type, bits)
                                                                                         : TYPE_NONE;
}

// If a lane lies whole in a register, any of its bytes will do for any other.
static Pick pick_for_lane(const Pick *lane, uint32_t bytes) {
    bool is_whole = lane->kind == PICK_BYTE && !lane->span;
    for (uint32_t i = 1; i < bytes && is_whole; i++)
        is_whole = pick_equal(lane[i], (Pick){lane->source, PICK_BYTE, (uint8_t)(lane->byte + i), 0});
    Pick pick = *lane;
    pick.span = (uint16_t)(is_whole ? bytes : pick.kind == PICK_BYTE && !pick.span ? 1 : pick.span);
    return pick;
}

Handle cg_masks_as_integers(Builder *builder, Handle condition, ValueType type) {
    LoweredValue mask = value_of(builder, condition);
    if (mask.kind != VALUE_MASK || !cg_picks_register_type(builder, type))
        return cg_vector_by_lanes(builder, &(Operation){OP_SEXT, type, 1, {condition}});
    ValueType old_type = value_type(builder, mask.operands[0]);
    if (old_type == type)
        return mask.operands[0];
    size_t from = type_bytes(type_element(old_type)), to = type_bytes(type_element(type));
    const Pick *old = cg_picks_of(builder, mask.operands[0]);
    Pick *picks = ARENA_NEW(builder->arena, Pick, type_bytes(type));
    for (uint32_t i = 0; i < type_bytes(type); i++)
        picks[i] = pick_for_lane(old + i / to * from, (uint32_t)from);
    return cg_picks_value(builder, type, picks);
}

// ---- One register at a time ----

static Handle invert(Builder *builder, Handle integers) {
    return cg_build_with_constant(builder, OP_XOR, integers, -1);
}

static Handle test_of(Builder *builder, Operator op, NodeId left, NodeId right) {
    ValueType type = integers_like(node_at(builder, left)->type, 1);
    return cg_value_new(builder,
                        (LoweredValue){.type = type, .kind = VALUE_TEST, .op = (uint8_t)op, .operands = {left, right}});
}

Handle cg_masks_compare(Builder *builder, const Operation *test) {
    ValueType operand_type = value_type(builder, test->operands[0]),
              type = integers_like(operand_type, type_element_bits(operand_type));
    if (!operator_opposite(test->op) || !cg_builder_is_legal(builder, type))
        return 0;
    NodeId left = cg_builder_node(builder, test->operands[0]);
    Handle lazy = test_of(builder, test->op, left, cg_builder_node(builder, test->operands[1]));
    bool inverted = false;
    NodeId nodes[3] = {cg_condition_node(builder, lazy, OP_SEXT, type, &inverted)};
    if (nodes[0]) {
        Handle mask = cg_node_pure(builder, OP_SEXT, type, nodes, 1);
        return inverted ? invert(builder, mask) : mask;
    }
    if (!(nodes[0] = cg_condition_node(builder, lazy, OP_SELECT, type, &inverted)))
        return 0;
    nodes[1 + inverted] = cg_builder_node(builder, cg_build_constant(builder, type, -1));
    nodes[2 - inverted] = cg_builder_node(builder, cg_build_constant(builder, type, 0));
    return cg_node_pure(builder, OP_SELECT, type, nodes, 3);
}

// What the mask is the inverse of, or 0.
static NodeId uninverted(const Builder *builder, Handle mask) {
    if (!value_is_node(mask) || !node_is(builder, mask, OP_XOR))
        return 0;
    NodeId right = node_operand(builder, mask, 1);
    return node_is(builder, right, OP_SPLAT) && cg_value_equals(builder, node_operand(builder, right, 0), -1)
               ? node_operand(builder, mask, 0)
               : 0;
}

// A rule for a select on a comparison may know better, as for a minimum. It would repeat one from another block.
static NodeId select_by_rule(Builder *builder, Handle mask, Handle if_true, Handle if_false) {
    if (!value_is_node(mask) || mask < builder->scope || !node_is(builder, mask, OP_SEXT))
        return 0;
    NodeId test = node_operand(builder, mask, 0);
    ValueType type = value_type(builder, if_true);
    if (!operator_opposite(node_at(builder, test)->op))
        return 0;
    bool inverted = false;
    Handle lazy =
        test_of(builder, node_at(builder, test)->op, node_operand(builder, test, 0), node_operand(builder, test, 1));
    NodeId nodes[3] = {cg_condition_node(builder, lazy, OP_SELECT, type, &inverted)};
    if (!nodes[0])
        return 0;
    nodes[1 + inverted] = cg_builder_node(builder, if_true);
    nodes[2 - inverted] = cg_builder_node(builder, if_false);
    return cg_node_pure(builder, OP_SELECT, type, nodes, 3);
}

Handle cg_masks_select(Builder *builder, Handle mask, Handle if_true, Handle if_false) {
    if (uninverted(builder, mask))
        return cg_masks_select(builder, uninverted(builder, mask), if_false, if_true);
    ValueType type = value_type(builder, if_true), bits = value_type(builder, mask);
    bool is_simple = cg_lanes_are_all(builder, if_false, 0) || cg_lanes_are_all(builder, if_true, 0) ||
                     cg_lanes_are_all(builder, if_true, -1);
    Handle chosen = is_simple && !type_is_float(type) ? 0 : select_by_rule(builder, mask, if_true, if_false);
    if (chosen)
        return chosen;
    Handle yes = cg_build_bitconvert(builder, bits, if_true), no = cg_build_bitconvert(builder, bits, if_false);
    if (cg_lanes_are_all(builder, if_false, 0))
        chosen = cg_build_binary(builder, OP_AND, mask, yes);
    else if (cg_lanes_are_all(builder, if_true, 0))
        chosen = cg_build_binary(builder, OP_AND, invert(builder, mask), no);
    else if (cg_lanes_are_all(builder, if_true, -1))
        chosen = cg_build_binary(builder, OP_OR, mask, no);
    else
        chosen = cg_build_binary(builder, OP_XOR,
                                 cg_build_binary(builder, OP_AND, cg_build_binary(builder, OP_XOR, yes, no), mask), no);
    return cg_build_bitconvert(builder, type, chosen);
}

// ---- Whole vectors ----

// The type of the first operand that is a mask already, or TYPE_NONE.
static ValueType type_among(const Builder *builder, const Handle *operands, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (value_kind(builder, operands[i]) == VALUE_MASK)
            return value_type(builder, value_of(builder, operands[i]).operands[0]);
    return TYPE_NONE;
}

Handle cg_masks_operate(Builder *builder, Operator op, ValueType type, const Handle *operands, uint32_t count) {
    uint32_t vector_count = op == OP_SHUFFLE ? 2 : count;
    ValueType held = type_among(builder, operands, vector_count);
    if (held && (op == OP_SEXT || op == OP_ZEXT || op == OP_ANYEXT) && cg_picks_register_type(builder, type)) {
        Handle integers = cg_masks_as_integers(builder, operands[0], type);
        return op == OP_ZEXT ? cg_build_with_constant(builder, OP_AND, integers, 1) : integers;
    }
    if (held && op == OP_SELECT) {
        Handle arms[3];
        for (uint32_t i = 0; i < 3; i++)
            arms[i] = cg_masks_as_integers(builder, operands[i], held);
        arms[0] = cg_masks_value(builder, arms[0]);
        return cg_masks_value(builder, cg_build_operation(builder, op, held, arms, 3));
    }
    if (!held || (op != OP_AND && op != OP_OR && op != OP_XOR && op != OP_SHUFFLE))
        return 0;
    Handle *integers = value_list(builder, count);
    for (uint32_t i = 0; i < count; i++)
        integers[i] = i < vector_count ? cg_masks_as_integers(builder, operands[i], held) : operands[i];
    return cg_masks_value(
        builder, cg_build_operation(builder, op, integers_like(type, type_element_bits(held)), integers, count));
}

// By an instruction that gathers the top bits of a register's lanes, if the mask fills registers at some width.
static Handle bits_by_rule(Builder *builder, Handle condition) {
    ValueType held = cg_masks_held_type(builder, value_type(builder, condition));
    uint32_t lanes = type_lanes(value_type(builder, condition));
    if (!held || !bits_is_power_of_two(lanes))
        return 0;
    for (uint32_t bits = type_element_bits(held); bits >= 8; bits /= 2) {
        ValueType whole = cg_picks_register_type(builder, bits);
        if (!whole || !cg_vector_rules_signs(builder, cg_build_undefined(builder, whole)))
            continue;
        Handle integers = cg_masks_as_integers(builder, condition, integers_like(held, bits));
        uint32_t each = type_lanes(whole) < lanes ? type_lanes(whole) : lanes;
        Handle *parts = value_list(builder, lanes / each);
        for (uint32_t i = 0; i < lanes / each; i++)
            parts[i] =
                cg_build_resize(builder, OP_ZEXT, each,
                                cg_vector_rules_signs(builder, cg_picks_window(builder, integers, i * each, each)));
        return cg_build_join(builder, lanes, parts, lanes / each);
    }
    return 0;
}

// A mask is all ones or all zeros, so its greatest lane tells as much as an `or` of them.
Handle cg_masks_reduce(Builder *builder, Operator op, Handle condition) {
    Handle bits = op == OP_XOR ? 0 : bits_by_rule(builder, condition),
           integers = value_of(builder, condition).operands[0];
    if (bits)
        return cg_build_with_constant(builder, op == OP_OR ? OP_SETNE : OP_SETEQ, bits, -(op == OP_AND));
    ValueType whole = cg_picks_register_type(builder, value_type(builder, integers));
    Operator extreme = op == OP_OR ? OP_UMAX : op == OP_AND ? OP_UMIN : OP_ADD;
    bool has_rule = whole && cg_vector_rules_reduce(builder, extreme, cg_build_undefined(builder, whole));
    return cg_build_resize(builder, OP_ANYEXT, TYPE_CONDITION,
                           cg_vector_reduce(builder, has_rule ? extreme : op, integers, 0));
}

// Failing that instruction, each lane keeps one bit of its own, and then they are all put together.
Handle cg_masks_to_bits(Builder *builder, Handle condition) {
    Handle integers = value_of(builder, condition).operands[0];
    ValueType type = value_type(builder, integers), element = type_element(type);
    uint32_t lanes = type_lanes(type), each = element < lanes ? element : lanes;
    if (!each || lanes % each || builder->machine->big_endian)
        return 0;
    Handle gathered = bits_by_rule(builder, condition);
    if (gathered)
        return gathered;
    Handle *weights = value_list(builder, lanes), *parts = value_list(builder, lanes / each);
    for (uint32_t i = 0; i < lanes; i++)
        weights[i] = cg_build_constant(builder, element, (int64_t)((uint64_t)1 << i % each));
    Handle bits = cg_build_binary(builder, OP_AND, integers, cg_lanes_join(builder, type, weights, lanes));
    for (uint32_t i = 0; i < lanes / each; i++) {
        Handle part =
            cg_vector_reduce(builder, OP_ADD, cg_lanes_piece(builder, bits, TYPE_VECTOR(each, element), i), 0);
        parts[i] = cg_build_resize(builder, OP_ZEXT, each, part);
    }
    return cg_build_join(builder, lanes, parts, lanes / each);
}
