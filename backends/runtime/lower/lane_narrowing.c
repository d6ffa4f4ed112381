// Instructions that narrow as they shift, saturate or halve a sum. Their effects compute on lanes that no register
// holds, such as those of two registers in a row. So the effect itself is built as nodes, and kept if a rule takes it.
#include "lower/lane_widths.h"

#include "lower/legalise/inputs.h"
#include "lower/legalise/picks.h"
#include "lower/legalise/vectors.h"

// What is done to the lanes before they are cut to half their width.
typedef struct {
    Operator shift; // or OP_NONE
    int64_t count;
    LaneRange limits; // if they are found
} NarrowingStep;

// A value of the input, and the limits that minimums and maximums then put on it.
typedef struct {
    NodeId inner;
    LaneRange range, limits;
} Clamped;

static const Node *input_node(const Builder *builder, NodeId id) {
    return function_node(builder->input, id);
}

static NodeId input_operand(const Builder *builder, NodeId id, uint32_t index) {
    return function_operand(builder->input, input_node(builder, id), index);
}

uint32_t cg_lane_bits_unextended(Builder *builder, Handle vector) {
    ValueType type = value_type(builder, vector);
    uint32_t each = type_bytes(type_element(type)), needed = 1;
    const Pick *picks = value_kind(builder, vector) == VALUE_PICKS ? value_of(builder, vector).picks : NULL;
    for (uint32_t i = 0; picks && i < type_bytes(type); i++)
        while (picks[i].kind == PICK_BYTE && needed <= pick_place(builder->machine, each, i % each))
            needed *= 2;
    return picks ? needed * 8 : each * 8;
}

static NodeId with_constant(Builder *builder, Operator op, NodeId vector, int64_t constant) {
    ValueType type = node_at(builder, vector)->type;
    NodeId lane = node_constant(builder, type_element(type), constant);
    return cg_node_pure(builder, op, type, (NodeId[]){vector, cg_node_pure(builder, OP_SPLAT, type, &lane, 1)}, 2);
}

// 0 if no rule takes it.
static NodeId truncated(Builder *builder, NodeId wide) {
    ValueType from = node_at(builder, wide)->type, type = TYPE_VECTOR(type_lanes(from), type_element_bits(from) / 2);
    return cg_coverage_accepts_tree(builder, OP_TRUNC, type, &wide, 1, 0)
               ? cg_node_pure(builder, OP_TRUNC, type, &wide, 1)
               : 0;
}

// The register of a vector that starts at that lane.
static NodeId register_at(Builder *builder, Handle vector, uint32_t first) {
    ValueType type = value_type(builder, vector);
    uint32_t each = type_lanes(cg_picks_register_type(builder, type)), left = type_lanes(type) - first;
    return cg_builder_node(builder, cg_picks_window(builder, vector, first, left < each ? left : each));
}

// ---- Two registers into one ----

static NodeId narrow_registers(Builder *builder, NodeId low, NodeId high, NarrowingStep how) {
    ValueType half = node_at(builder, low)->type;
    NodeId wide = cg_node_pure(builder, OP_CONCAT, TYPE_VECTOR(type_lanes(half) * 2, type_element(half)),
                               (NodeId[]){low, high}, 2);
    wide = how.shift ? with_constant(builder, how.shift, wide, how.count) : wide;
    if (how.limits.is_found)
        wide = with_constant(builder, OP_SMIN, with_constant(builder, OP_SMAX, wide, how.limits.lowest),
                             how.limits.highest);
    return truncated(builder, wide);
}

static bool can_narrow(Builder *builder, uint32_t bits, NarrowingStep how) {
    ValueType whole = cg_picks_register_type(builder, bits);
    return whole && narrow_registers(builder, cg_node_leaf(builder, OP_UNDEF, whole, 0, 0),
                                     cg_node_leaf(builder, OP_UNDEF, whole, 1, 0), how);
}

static Handle narrow_vector(Builder *builder, Handle vector, NarrowingStep how) {
    ValueType type = value_type(builder, vector), whole = cg_picks_register_type(builder, type);
    uint32_t each = type_lanes(whole), lanes = type_lanes(type);
    Handle *windows = value_list(builder, lanes / each + 1);
    for (uint32_t first = 0; first < lanes; first += 2 * each) {
        NodeId low = register_at(builder, vector, first);
        NodeId high = first + each < lanes ? register_at(builder, vector, first + each) : low;
        windows[first / each / 2] = narrow_registers(builder, low, high, how);
    }
    return cg_picks_join_windows(builder, TYPE_VECTOR(lanes, type_element_bits(type) / 2), windows, 2 * each);
}

// Takes the shift that makes the value into the first step, if a rule can. Gives the value that the step starts from.
static NodeId take_shift(Builder *builder, NodeId id, NarrowingStep *step) {
    const Node *node = input_node(builder, id);
    if (node->op != OP_SRL && node->op != OP_SRA)
        return id;
    uint32_t bits = type_element_bits(node->type);
    NodeId shifted = input_operand(builder, id, 0);
    LaneRange count = cg_lane_range_of(builder, input_operand(builder, id, 1));
    NarrowingStep with_shift = {step->limits.is_found ? OP_SRA : OP_SRL, count.lowest, step->limits};
    bool means_the_same =
        node->op == with_shift.shift || !step->limits.is_found || cg_lane_range_of(builder, shifted).lowest >= 0;
    if (!means_the_same || !lane_range_is_one(count) || count.lowest > bits / 2 ||
        cg_lane_bits_unextended(builder, cg_builder_input(builder, shifted)) < bits ||
        !can_narrow(builder, bits, with_shift))
        return id;
    *step = with_shift;
    return shifted;
}

// Each step but the last keeps the sign.
static NarrowingStep saturating_step(uint32_t from, uint32_t to, bool is_signed) {
    return (NarrowingStep){.limits = lane_range_of_width(from / 2, is_signed || from / 2 > to)};
}

static Handle saturate(Builder *builder, Clamped value, uint32_t to, bool is_signed) {
    uint32_t bits = type_element_bits(input_node(builder, value.inner)->type);
    uint32_t from = cg_lane_bits_unextended(builder, cg_builder_input(builder, value.inner));
    while (from < bits && !lane_range_fits(value.range, from, true))
        from *= 2;
    for (uint32_t at = from; at > to; at /= 2)
        if (!can_narrow(builder, at, saturating_step(at, to, is_signed)))
            return 0;
    if (from <= to)
        return 0;
    NarrowingStep first = saturating_step(from, to, is_signed);
    Handle vector = cg_builder_input(builder, from == bits ? take_shift(builder, value.inner, &first) : value.inner);
    vector = narrow_vector(builder, lanes_resized(builder, OP_ANYEXT, from, vector), first);
    for (uint32_t at = from / 2; at > to; at /= 2)
        vector = narrow_vector(builder, vector, saturating_step(at, to, is_signed));
    return vector;
}

// ---- Truncations ----

static Clamped without_clamps(Builder *builder, NodeId id) {
    const Node *node = input_node(builder, id);
    LaneRange range = cg_lane_range_of(builder, id);
    Clamped plain = {id, range, lane_range_of_width(64, true)};
    if (node->op != OP_SMIN && node->op != OP_SMAX && node->op != OP_UMIN)
        return plain;
    NodeId operand = input_operand(builder, id, 0);
    LaneRange limit = cg_lane_range_of(builder, input_operand(builder, id, 1));
    if (!lane_range_is_one(limit) ||
        (node->op == OP_UMIN && (limit.lowest < 0 || cg_lane_range_of(builder, operand).lowest < 0)))
        return plain;
    Operator inner = input_node(builder, operand)->op;
    bool has_other = node->op == OP_SMAX ? inner == OP_SMIN : inner == OP_SMAX;
    LaneRange other = has_other ? cg_lane_range_of(builder, input_operand(builder, operand, 1)) : (LaneRange){0};
    if (has_other && lane_range_is_one(other)) {
        operand = input_operand(builder, operand, 0);
        *(node->op == OP_SMAX ? &plain.limits.highest : &plain.limits.lowest) = other.lowest;
    }
    *(node->op == OP_SMAX ? &plain.limits.lowest : &plain.limits.highest) = limit.lowest;
    return (Clamped){operand, cg_lane_range_of(builder, operand), plain.limits};
}

// Whether saturating to that width does to the value just what its limits do.
static bool saturates(Clamped value, uint32_t bits, bool is_signed) {
    LaneRange all = lane_range_of_width(bits, is_signed);
    return value.limits.lowest <= value.limits.highest &&
           (value.limits.lowest == all.lowest ||
            (value.limits.lowest <= value.range.lowest && value.range.lowest >= all.lowest)) &&
           (value.limits.highest == all.highest ||
            (value.limits.highest >= value.range.highest && value.range.highest <= all.highest));
}

// A clamped sum or difference of two values that were narrow to begin with.
static Handle saturating_sum(Builder *builder, NodeId sum, uint32_t bits, bool is_signed) {
    const Node *node = input_node(builder, sum);
    Operator op = node->op == OP_ADD ? (is_signed ? OP_SADDSAT : OP_UADDSAT) : is_signed ? OP_SSUBSAT : OP_USUBSAT;
    ValueType whole = cg_picks_register_type(builder, bits);
    if ((node->op != OP_ADD && node->op != OP_SUB) || !cg_builder_covers(builder, op, whole, whole))
        return 0;
    Handle terms[2];
    for (uint32_t i = 0; i < 2; i++) {
        if (!lane_range_fits(cg_lane_range_of(builder, input_operand(builder, sum, i)), bits, is_signed))
            return 0;
        terms[i] = lanes_resized(builder, OP_ANYEXT, bits, builder_operand(builder, node, i));
    }
    return cg_build_binary(builder, op, terms[0], terms[1]);
}

// A machine that can cut lanes in one step has no use for knowing that they fit.
Handle cg_lane_narrowing_truncate(Builder *builder, NodeId id) {
    NodeId wide = input_operand(builder, id, 0);
    uint32_t to = type_element_bits(input_node(builder, id)->type),
             from = type_element_bits(input_node(builder, wide)->type);
    if (from > WIDEST_WORD || !cg_picks_register_type(builder, from) ||
        cg_lanes_is_list(builder, cg_builder_input(builder, wide)) ||
        cg_lane_bits_unextended(builder, cg_builder_input(builder, wide)) <= to)
        return 0;
    Clamped value = without_clamps(builder, wide);
    bool cuts_freely = can_narrow(builder, from, (NarrowingStep){0});
    Handle result = 0;
    for (int is_signed = 0; is_signed < 2 && !result; is_signed++) {
        if (value.inner != wide && saturates(value, to, is_signed)) {
            result = saturating_sum(builder, value.inner, to, is_signed);
            result = result ? result : saturate(builder, value, to, is_signed);
        } else if (!cuts_freely && lane_range_fits(cg_lane_range_of(builder, wide), to, is_signed)) {
            result =
                saturate(builder, (Clamped){.inner = wide, .range = cg_lane_range_of(builder, wide)}, to, is_signed);
        }
    }
    NarrowingStep step = {0};
    NodeId shifted = result || from != 2 * to ? wide : take_shift(builder, wide, &step);
    return step.shift && step.count % 8 ? narrow_vector(builder, cg_builder_input(builder, shifted), step) : result;
}

// ---- Averages ----

typedef struct {
    NodeId terms[2];
    uint32_t count;
    bool rounds; // 1 is added too
} HalvedSum;

static bool add_terms(Builder *builder, HalvedSum *sum, NodeId id, uint32_t depth) {
    LaneRange range = cg_lane_range_of(builder, id);
    if (input_node(builder, id)->op == OP_ADD && depth < 2)
        return add_terms(builder, sum, input_operand(builder, id, 0), depth + 1) &&
               add_terms(builder, sum, input_operand(builder, id, 1), depth + 1);
    if (lane_range_is_one(range) && range.lowest == 1 && !sum->rounds)
        return sum->rounds = true;
    if (sum->count == 2)
        return false;
    sum->terms[sum->count++] = id;
    return true;
}

static Handle average_of(Builder *builder, const Handle narrow[2], Operator extension, bool rounds) {
    ValueType type = value_type(builder, narrow[0]), whole = cg_picks_register_type(builder, type);
    ValueType wide = TYPE_VECTOR(type_lanes(whole), type_element_bits(type) * 2);
    Handle *windows = value_list(builder, type_lanes(type) / type_lanes(whole) + 1);
    for (uint32_t first = 0; first < type_lanes(type); first += type_lanes(whole)) {
        NodeId terms[2];
        for (uint32_t i = 0; i < 2; i++)
            terms[i] = cg_node_pure(builder, extension, wide, (NodeId[]){register_at(builder, narrow[i], first)}, 1);
        NodeId sum = cg_node_pure(builder, OP_ADD, wide, terms, 2);
        sum = with_constant(builder, OP_SRL, rounds ? with_constant(builder, OP_ADD, sum, 1) : sum, 1);
        if (!(windows[first / type_lanes(whole)] = truncated(builder, sum)))
            return 0;
    }
    return cg_picks_join_windows(builder, type, windows, type_lanes(whole));
}

Handle cg_lane_narrowing_average(Builder *builder, NodeId id) {
    LaneRange count = cg_lane_range_of(builder, input_operand(builder, id, 1));
    uint32_t wide = type_element_bits(input_node(builder, id)->type), bits = 8;
    HalvedSum sum = {0};
    if (!lane_range_is_one(count) || count.lowest != 1 || !add_terms(builder, &sum, input_operand(builder, id, 0), 0) ||
        sum.count != 2)
        return 0;
    bool is_signed = cg_lane_range_of(builder, input_operand(builder, id, 0)).lowest < 0;
    for (uint32_t i = 0; i < 2; i++)
        while (bits < wide && (cg_lane_bits_unextended(builder, cg_builder_input(builder, sum.terms[i])) > bits ||
                               !lane_range_fits(cg_lane_range_of(builder, sum.terms[i]), bits, is_signed)))
            bits *= 2;
    if (bits >= wide || !cg_picks_register_type(builder, bits) || (is_signed && input_node(builder, id)->op == OP_SRL))
        return 0;
    Operator extension = is_signed ? OP_SEXT : OP_ZEXT;
    Handle narrow[2];
    for (uint32_t i = 0; i < 2; i++)
        narrow[i] = lanes_resized(builder, OP_ANYEXT, bits, cg_builder_input(builder, sum.terms[i]));
    Handle average = average_of(builder, narrow, extension, sum.rounds);
    return average ? lanes_resized(builder, extension, wide, average) : 0;
}
