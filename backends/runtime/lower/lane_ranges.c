#include "lower/lane_ranges.h"

#include "support/bits.h"

// Lowering asks about each vector in turn, so only scalars are ever this far from what is known.
enum { DEEPEST_QUESTION = 8 };

static LaneRange range_at(Builder *builder, NodeId id, uint32_t depth);

static int64_t least(int64_t left, int64_t right) {
    return left < right ? left : right;
}

static int64_t greatest(int64_t left, int64_t right) {
    return left > right ? left : right;
}

static LaneRange between(int64_t lowest, int64_t highest) {
    return (LaneRange){lowest, highest, true};
}

static LaneRange either(LaneRange left, LaneRange right) {
    return between(least(left.lowest, right.lowest), greatest(left.highest, right.highest));
}

static LaneRange times(LaneRange range, int64_t factor) {
    return either(between(range.lowest * factor, range.lowest * factor),
                  between(range.highest * factor, range.highest * factor));
}

static LaneRange shifted_right(LaneRange range, int64_t count) {
    return between(bits_sign_extend((uint64_t)range.lowest >> count, (uint32_t)(64 - count)),
                   bits_sign_extend((uint64_t)range.highest >> count, (uint32_t)(64 - count)));
}

// The result may pass the ends of the type. Sums and products are tried only on operands that cannot overflow here.
static LaneRange of_operation(Operator op, uint32_t bits, LaneRange left, LaneRange right) {
    LaneRange all = lane_range_of_width(64, true);
    bool are_small = lane_range_fits(either(left, right), 32, true), are_natural = either(left, right).lowest >= 0;
    int64_t count = lane_range_is_one(right) && right.lowest > 0 && right.lowest < bits ? right.lowest : 0;
    int64_t ones = (int64_t)bits_mask(bits_length((uint64_t)either(left, right).highest));
    switch (op) {
    case OP_ADD: return are_small ? between(left.lowest + right.lowest, left.highest + right.highest) : all;
    case OP_SUB: return are_small ? between(left.lowest - right.highest, left.highest - right.lowest) : all;
    case OP_MUL: return are_small ? either(times(left, right.lowest), times(left, right.highest)) : all;
    case OP_SHL: return are_small && count && count < 32 ? times(left, (int64_t)1 << count) : all;
    case OP_SRA: return count ? shifted_right(left, count) : either(left, between(-1, 0));
    case OP_SRL:
        if (left.lowest < 0)
            return count ? lane_range_of_width(bits - (uint32_t)count, false) : all;
        return count ? shifted_right(left, count) : between(0, left.highest);
    case OP_OR:
    case OP_XOR: return are_natural ? between(0, ones) : all;
    case OP_AND:
    case OP_UMIN:
        if (left.lowest < 0 && right.lowest < 0)
            return all;
        return between(0,
                       least(left.lowest < 0 ? INT64_MAX : left.highest, right.lowest < 0 ? INT64_MAX : right.highest));
    case OP_SMIN: return between(least(left.lowest, right.lowest), least(left.highest, right.highest));
    case OP_SMAX: return between(greatest(left.lowest, right.lowest), greatest(left.highest, right.highest));
    case OP_UMAX: return either(left, right);
    default: return all;
    }
}

// Of the operands from `first` up to `end`, which hold all the lanes.
static LaneRange of_any(Builder *builder, const Node *node, uint32_t first, uint32_t end, uint32_t depth) {
    LaneRange range = {0};
    for (uint32_t i = first; i < end; i++) {
        NodeId operand = function_operand(builder->input, node, i);
        if (function_node(builder->input, operand)->op == OP_UNDEF)
            continue;
        range = range.is_found ? either(range, range_at(builder, operand, depth)) : range_at(builder, operand, depth);
    }
    return range;
}

// It may be one that is not found.
static LaneRange of_node(Builder *builder, const Node *node, uint32_t depth) {
    const Function *input = builder->input;
    switch (node->op) {
    case OP_CONSTANT: return between(node->value, node->value);
    case OP_SPLAT:
    case OP_BUILD_VECTOR: return of_any(builder, node, 0, node->operand_count, depth);
    case OP_INSERTELT:
    case OP_SHUFFLE: return of_any(builder, node, 0, 2, depth);
    case OP_SELECT: return of_any(builder, node, 1, 3, depth);
    case OP_SEXT:
    case OP_TRUNC: return of_any(builder, node, 0, 1, depth);
    case OP_ZEXT:
    case OP_ABS: {
        LaneRange inner = range_at(builder, function_operand(input, node, 0), depth);
        if (inner.lowest >= 0)
            return inner;
        if (node->op == OP_ABS)
            return inner.lowest == INT64_MIN ? (LaneRange){0} : between(0, greatest(-inner.lowest, inner.highest));
        return lane_range_of_width(type_element_bits(function_node(input, function_operand(input, node, 0))->type),
                                   false);
    }
    default: break;
    }
    if (node->operand_count != 2 || !operator_has(node->op, OPERATOR_UNIFORM))
        return (LaneRange){0};
    return of_operation(node->op, type_element_bits(node->type),
                        range_at(builder, function_operand(input, node, 0), depth),
                        range_at(builder, function_operand(input, node, 1), depth));
}

static LaneRange range_at(Builder *builder, NodeId id, uint32_t depth) {
    const Node *node = function_node(builder->input, id);
    uint32_t bits = type_element_bits(node->type);
    if (bits > 64)
        return lane_range_of_width(64, true);
    if (!builder->lane_ranges[id].is_found) {
        LaneRange range = depth < DEEPEST_QUESTION ? of_node(builder, node, depth + 1) : (LaneRange){0};
        builder->lane_ranges[id] =
            range.is_found && lane_range_fits(range, bits, true) ? range : lane_range_of_width(bits, true);
    }
    return builder->lane_ranges[id];
}

LaneRange cg_lane_range_of(Builder *builder, NodeId input) {
    if (!builder->lane_ranges)
        builder->lane_ranges = ARENA_NEW(builder->arena, LaneRange, builder->input->nodes.count);
    return range_at(builder, input, 0);
}
