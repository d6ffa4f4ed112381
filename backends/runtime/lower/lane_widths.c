#include "lower/lane_widths.h"

#include "lower/legalise/inputs.h"
#include "lower/legalise/picks.h"
#include "lower/legalise/vectors.h"

// An operation of the input on two vectors.
typedef struct {
    Operator op;
    ValueType type;
    NodeId operands[2];
    Handle values[2];
    LaneRange ranges[2], result;
} WideOperation;

static const Node *input_node(const Builder *builder, NodeId id) {
    return function_node(builder->input, id);
}

static NodeId input_operand(const Builder *builder, NodeId id, uint32_t index) {
    return function_operand(builder->input, input_node(builder, id), index);
}

static WideOperation operation_of(Builder *builder, NodeId id) {
    const Node *node = input_node(builder, id);
    WideOperation wide = {node->op, node->type, .result = cg_lane_range_of(builder, id)};
    for (uint32_t i = 0; i < 2; i++) {
        wide.operands[i] = input_operand(builder, id, i);
        wide.values[i] = builder_operand(builder, node, i);
        wide.ranges[i] = cg_lane_range_of(builder, wide.operands[i]);
    }
    return wide;
}

static bool operands_fit(const WideOperation *wide, uint32_t bits, bool is_signed) {
    return lane_range_fits(wide->ranges[0], bits, is_signed) && lane_range_fits(wide->ranges[1], bits, is_signed);
}

static bool is_extreme(Operator op) {
    return op == OP_SMIN || op == OP_SMAX || op == OP_UMIN || op == OP_UMAX;
}

// ---- In narrower lanes ----

// What is done to it is done once, before the loop: see select/invariants.h.
static bool is_invariant(const Builder *builder, NodeId id) {
    const Block *block = &builder->input->blocks.items[builder->input_block];
    return block->loop_header == builder->input_block && (id < block->first_node || id >= block->end_node);
}

// Whether cutting the operands costs nothing, and saves extending one.
static bool cuts_freely(Builder *builder, const WideOperation *wide, uint32_t bits) {
    bool saves = false;
    for (uint32_t i = 0; i < 2; i++) {
        bool is_extended = cg_lane_bits_unextended(builder, wide->values[i]) <= bits;
        if (!is_extended && !cg_lanes_are_constant(builder, wide->values[i]) &&
            !is_invariant(builder, wide->operands[i]))
            return false;
        saves |= is_extended;
    }
    return saves;
}

// For values that are not negative. More machines have the signed one.
static Operator as_signed(Operator op) {
    switch (op) {
    case OP_UMIN: return OP_SMIN;
    case OP_UMAX: return OP_SMAX;
    case OP_SETULT: return OP_SETLT;
    case OP_SETULE: return OP_SETLE;
    case OP_SETUGT: return OP_SETGT;
    case OP_SETUGE: return OP_SETGE;
    default: return op;
    }
}

// The operator that gives the result in that many bits, or OP_NONE.
static Operator narrow_operator(const WideOperation *wide, uint32_t bits) {
    Operator op = wide->op;
    if (!lane_range_fits(wide->result, bits, wide->result.lowest < 0) ||
        (operator_is_shift(op) && (wide->ranges[1].lowest < 0 || wide->ranges[1].highest >= bits)))
        return OP_NONE;
    if (op != OP_SRL && op != OP_SRA && !is_extreme(op))
        return op;
    if (op != OP_SRL && operands_fit(wide, bits, true))
        return operands_fit(wide, bits, false) ? as_signed(op) : op;
    if (!operands_fit(wide, bits, false))
        return OP_NONE;
    return op == OP_SRA ? OP_SRL : op == OP_SMIN ? OP_UMIN : op == OP_SMAX ? OP_UMAX : op;
}

// Within one register it saves nothing, unless it leads to a product that is dear in the wide lanes.
static Handle in_narrower_lanes(Builder *builder, const WideOperation *wide) {
    if (type_bytes(wide->type) <= builder->cache->vector_bytes &&
        cg_coverage_cost(builder, OP_MUL, cg_picks_register_type(builder, wide->type)) <= 2 * PLAIN_COST)
        return 0;
    for (uint32_t bits = 8; bits < type_element_bits(wide->type); bits *= 2) {
        Operator op = narrow_operator(wide, bits);
        ValueType whole = cg_picks_register_type(builder, bits);
        if (!op || !whole || !(cg_builder_covers(builder, op, whole, whole) || (operator_is_shift(op) && bits > 8)) ||
            !cuts_freely(builder, wide, bits))
            continue;
        Handle left = lanes_resized(builder, OP_ANYEXT, bits, wide->values[0]);
        Handle narrow = cg_vector_try(builder, op, left, lanes_resized(builder, OP_ANYEXT, bits, wide->values[1]));
        if (narrow)
            return lanes_resized(builder, wide->result.lowest < 0 ? OP_SEXT : OP_ZEXT, type_element_bits(wide->type),
                                 narrow);
    }
    return 0;
}

// Extensions keep the order of their values, but for signed comparisons of those that were unsigned.
static Handle compare_narrowly(Builder *builder, NodeId id) {
    ValueType type = input_node(builder, input_operand(builder, id, 0))->type;
    if (type_element_bits(type) > WIDEST_WORD || !cg_picks_register_type(builder, type))
        return 0;
    WideOperation wide = operation_of(builder, id);
    for (uint32_t bits = 8; bits < type_element_bits(type); bits *= 2) {
        bool fits_signed = operands_fit(&wide, bits, true), is_natural = operands_fit(&wide, bits, false);
        if (!(fits_signed || (is_natural && !operator_has(wide.op, OPERATOR_SIGNED))) ||
            !cg_picks_register_type(builder, bits) || !cuts_freely(builder, &wide, bits))
            continue;
        Handle left = lanes_resized(builder, OP_ANYEXT, bits, wide.values[0]);
        return cg_vector_try(builder, fits_signed && is_natural ? as_signed(wide.op) : wide.op, left,
                             lanes_resized(builder, OP_ANYEXT, bits, wide.values[1]));
    }
    return 0;
}

// Where the upper half of each lane is zero and stays so, a machine may do better on twice as many lanes.
static Handle on_halves(Builder *builder, const WideOperation *wide) {
    uint32_t half = type_element_bits(wide->type) / 2;
    ValueType whole = cg_picks_register_type(builder, wide->type), halves = cg_picks_register_type(builder, half);
    Operator op =
        operands_fit(wide, half, false) && !operator_is_shift(wide->op) ? narrow_operator(wide, half) : OP_NONE;
    if (!op || !halves || wide->result.lowest < 0 || type_lanes(wide->type) < 2 ||
        cg_coverage_cost(builder, op, halves) >= cg_coverage_cost(builder, wide->op, whole))
        return 0;
    ValueType type = TYPE_VECTOR(type_lanes(wide->type) * 2, half);
    Handle left = cg_build_bitconvert(builder, type, wide->values[0]);
    return cg_build_bitconvert(builder, wide->type,
                               cg_build_binary(builder, op, left, cg_build_bitconvert(builder, type, wide->values[1])));
}

// A factor that was extended before the loop can still meet the other in a widening product.
static Handle as_widening_product(Builder *builder, const WideOperation *wide) {
    uint32_t bits = type_element_bits(wide->type);
    bool is_signed = !operands_fit(wide, bits / 2, false);
    if (wide->op != OP_MUL || !operands_fit(wide, bits / 2, is_signed) || !cg_picks_register_type(builder, bits / 2) ||
        !cg_bytes_have_widening(builder, OP_MUL, wide->type) || !cuts_freely(builder, wide, bits / 2))
        return 0;
    Handle factors[2];
    for (uint32_t i = 0; i < 2; i++) {
        Handle narrow = lanes_resized(builder, OP_ANYEXT, bits / 2, wide->values[i]);
        if (is_invariant(builder, wide->operands[i]))
            narrow = cg_value_settle(builder, narrow);
        factors[i] = lanes_resized(builder, is_signed ? OP_SEXT : OP_ZEXT, bits, narrow);
    }
    return cg_build_binary(builder, OP_MUL, factors[0], factors[1]);
}

// A product of narrow factors whose low half is shifted out.
static Handle high_product(Builder *builder, const WideOperation *shift) {
    uint32_t bits = type_element_bits(shift->type), half = bits / 2;
    LaneRange count = shift->ranges[1];
    if ((shift->op != OP_SRL && shift->op != OP_SRA) || input_node(builder, shift->operands[0])->op != OP_MUL ||
        !lane_range_is_one(count) || count.lowest < half || count.lowest >= bits)
        return 0;
    WideOperation product = operation_of(builder, shift->operands[0]);
    bool is_signed = !operands_fit(&product, half, false);
    Operator op = is_signed ? OP_MULHS : OP_MULHU;
    ValueType whole = cg_picks_register_type(builder, half);
    if (!whole || !cg_builder_covers(builder, op, whole, whole) || !operands_fit(&product, half, is_signed) ||
        !cuts_freely(builder, &product, half))
        return 0;
    Handle left = lanes_resized(builder, OP_ANYEXT, half, product.values[0]);
    Handle high = cg_build_binary(builder, op, left, lanes_resized(builder, OP_ANYEXT, half, product.values[1]));
    return lanes_resized(builder, shift->op == OP_SRA ? OP_SEXT : OP_ZEXT, bits,
                         cg_build_with_constant(builder, shift->op, high, count.lowest - half));
}

static Handle greater_less_lesser(Builder *builder, Handle left, Handle right, bool is_signed) {
    Handle most = cg_build_binary(builder, is_signed ? OP_SMAX : OP_UMAX, left, right);
    return cg_build_binary(builder, OP_SUB, most, cg_build_binary(builder, is_signed ? OP_SMIN : OP_UMIN, left, right));
}

// The distance between two narrow numbers is the greater less the lesser, which is as narrow.
static Handle distance(Builder *builder, NodeId difference) {
    WideOperation wide = operation_of(builder, difference);
    for (uint32_t bits = 8; bits < type_element_bits(wide.type); bits *= 2) {
        bool is_signed = !operands_fit(&wide, bits, false);
        Operator greater = is_signed ? OP_SMAX : OP_UMAX;
        ValueType whole = cg_picks_register_type(builder, bits);
        if (!whole || !operands_fit(&wide, bits, is_signed) || !cg_builder_covers(builder, greater, whole, whole) ||
            !cuts_freely(builder, &wide, bits))
            continue;
        Handle left = lanes_resized(builder, OP_ANYEXT, bits, wide.values[0]);
        Handle right = lanes_resized(builder, OP_ANYEXT, bits, wide.values[1]);
        return lanes_resized(builder, OP_ZEXT, type_element_bits(wide.type),
                             greater_less_lesser(builder, left, right, is_signed));
    }
    return 0;
}

// ---- With masks ----

static bool has_mask(const Builder *builder, NodeId condition) {
    Handle value = builder->inputs[condition];
    return value && value_kind(builder, value) == VALUE_MASK;
}

// To add 1 where a condition holds is to subtract its mask.
static Handle counting(Builder *builder, const WideOperation *wide) {
    for (uint32_t i = 0; i < 2 && wide->op == OP_ADD; i++) {
        NodeId term = wide->operands[i];
        if (input_node(builder, term)->op == OP_ZEXT && has_mask(builder, input_operand(builder, term, 0)))
            return cg_build_binary(
                builder, OP_SUB, wide->values[!i],
                cg_masks_as_integers(builder, builder->inputs[input_operand(builder, term, 0)], wide->type));
    }
    return 0;
}

// `c ? x + y : x` is `x + (c ? y : 0)`, in which the choice is one instruction.
static Handle choice_of_term(Builder *builder, NodeId id) {
    const Node *select = input_node(builder, id);
    for (uint32_t side = 1; side <= 2 && has_mask(builder, input_operand(builder, id, 0)); side++) {
        NodeId changed = input_operand(builder, id, side), kept = input_operand(builder, id, 3 - side);
        Operator op = input_node(builder, changed)->op;
        if ((op != OP_ADD && op != OP_SUB && op != OP_OR && op != OP_XOR) || input_operand(builder, changed, 0) != kept)
            continue;
        Handle arms[3] = {builder_operand(builder, select, 0)};
        arms[side] = builder_operand(builder, input_node(builder, changed), 1);
        arms[3 - side] = cg_build_constant(builder, select->type, 0);
        Handle term = cg_build_operation(builder, OP_SELECT, select->type, arms, 3);
        return cg_build_binary(builder, op, builder_operand(builder, select, 3 - side), term);
    }
    return 0;
}

static bool is_difference(const Builder *builder, NodeId id, NodeId left, NodeId right) {
    return input_node(builder, id)->op == OP_SUB && input_operand(builder, id, 0) == left &&
           input_operand(builder, id, 1) == right;
}

// `x > y ? x - y : y - x`
static Handle choice_of_difference(Builder *builder, NodeId id) {
    NodeId test = input_operand(builder, id, 0);
    Operator op = input_node(builder, test)->op;
    if (!operator_compares_integers(op) || op == OP_SETEQ || op == OP_SETNE)
        return 0;
    bool is_less = as_signed(op) == OP_SETLT || as_signed(op) == OP_SETLE, is_signed = as_signed(op) == op;
    NodeId greater = input_operand(builder, test, is_less), lesser = input_operand(builder, test, !is_less);
    ValueType whole = cg_picks_register_type(builder, input_node(builder, id)->type);
    if (!is_difference(builder, input_operand(builder, id, 1), greater, lesser) ||
        !is_difference(builder, input_operand(builder, id, 2), lesser, greater) ||
        !cg_builder_covers(builder, is_signed ? OP_SMAX : OP_UMAX, whole, whole))
        return 0;
    return greater_less_lesser(builder, cg_builder_input(builder, greater), cg_builder_input(builder, lesser),
                               is_signed);
}

static Handle choice(Builder *builder, NodeId id) {
    Handle result = choice_of_term(builder, id);
    return result ? result : choice_of_difference(builder, id);
}

// ---- Any node ----

// Instructions that widen as they compute want their lanes in order, and one shuffle serves both halves of a register.
static Handle extension_of_shuffle(Builder *builder, const Node *node) {
    const Node *narrow = input_node(builder, function_operand(builder->input, node, 0));
    if (narrow->op != OP_SHUFFLE || type_bytes(narrow->type) % builder->cache->vector_bytes ||
        !cg_bytes_have_widening(builder, OP_ADD, node->type))
        return 0;
    return cg_build_unary(builder, node->op, node->type, cg_value_settle(builder, builder_operand(builder, node, 0)));
}

static bool is_stored_soon(const Builder *builder, NodeId id) {
    enum { FARTHEST_STORE = 16 };
    NodeId end = builder->input->blocks.items[builder->input_block].end_node;
    for (NodeId user = id + 1; user < end && user <= id + FARTHEST_STORE; user++)
        if (input_node(builder, user)->op == OP_STORE && input_operand(builder, user, 0) == id)
            return true;
    return false;
}

// Stores can be joined if their values are all made before the first of them.
static Handle truncation(Builder *builder, NodeId id) {
    const Node *node = input_node(builder, id);
    Handle narrow = cg_lane_narrowing_truncate(builder, id);
    if (narrow || type_bytes(node->type) % builder->cache->vector_bytes || !is_stored_soon(builder, id))
        return narrow;
    return cg_value_settle(builder, cg_build_unary(builder, OP_TRUNC, node->type, builder_operand(builder, node, 0)));
}

Handle cg_lane_widths_lower(Builder *builder, NodeId id) {
    const Node *node = input_node(builder, id);
    if (operator_compares_integers(node->op))
        return compare_narrowly(builder, id);
    if (type_is_float(node->type) || type_element_bits(node->type) > WIDEST_WORD ||
        !cg_picks_register_type(builder, node->type))
        return 0;
    cg_lane_range_of(builder, id);
    switch (node->op) {
    case OP_ZEXT:
    case OP_SEXT: return extension_of_shuffle(builder, node);
    case OP_TRUNC: return truncation(builder, id);
    case OP_SELECT: return choice(builder, id);
    case OP_ABS:
        return input_node(builder, input_operand(builder, id, 0))->op == OP_SUB
                   ? distance(builder, input_operand(builder, id, 0))
                   : 0;
    default: break;
    }
    if (!operator_has(node->op, OPERATOR_PLAIN) && !is_extreme(node->op))
        return 0;
    Handle (*const ways[])(Builder *, const WideOperation *) = {counting, high_product, in_narrower_lanes, on_halves,
                                                                as_widening_product};
    WideOperation wide = operation_of(builder, id);
    Handle result = node->op == OP_SRL || node->op == OP_SRA ? cg_lane_narrowing_average(builder, id) : 0;
    for (size_t i = 0; i < COUNT_OF(ways) && !result && type_element_bits(node->type) > 8; i++)
        result = ways[i](builder, &wide);
    return result;
}
