// Simplifies gates as they are made, so that two ways to say one thing tend to end as one gate. Constants go to the
// right, shifts by constants become slices and joins, and those are taken apart again wherever they are sliced.
// Every step goes to a smaller or narrower gate, or to a primitive that no step brings back, so it ends.
#include "tdc/lint/circuit.h"

// ---- Looking at operands ----

// The gate, if the datum is one of that kind.
static const Gate *as(Datum datum, GateKind kind) {
    const Gate *gate = (const Gate *)datum.symbol;
    return gate && gate->kind == kind ? gate : NULL;
}

static Datum operand(const Gate *gate, int index) {
    return gate_datum(gate->operands[index]);
}

static bool are_same(Datum left, Datum right) {
    return left.symbol == right.symbol && left.number == right.number;
}

// The gate, if the datum is that primitive with a constant.
static const Gate *with_constant(Datum datum, Primitive primitive) {
    const Gate *gate = as(datum, GATE_COMBINE);
    return gate && gate->detail == primitive && !operand(gate, 1).symbol ? gate : NULL;
}

static const Gate *as_choice_of_constants(Datum datum) {
    const Gate *gate = as(datum, GATE_CHOOSE);
    return gate && !operand(gate, 1).symbol && !operand(gate, 2).symbol ? gate : NULL;
}

// The bits above this many are known to be zero.
static uint32_t used_width(Datum datum) {
    if (!datum.symbol && datum.number >> 64)
        return NUMBER_BITS - (uint32_t)__builtin_clzll((uint64_t)(datum.number >> 64));
    if (!datum.symbol)
        return 64 - (uint32_t)__builtin_clzll((uint64_t)datum.number | 1);
    const Gate *join = as(datum, GATE_JOIN);
    return join && datum_is(operand(join, 0), 0) ? join->operands[1]->width : datum.width;
}

// ---- Primitives. A function here gives a datum of no width if it has nothing simpler to offer. ----

static Datum fold_shift(Algebra *algebra, Primitive primitive, Datum x, Number count) {
    uint32_t width = x.width, lost = count < width ? (uint32_t)count : width;
    if (primitive == PRIMITIVE_SHIFT_LEFT)
        return datum_join(algebra, datum_resize(x, width - lost), datum_of(0, lost));
    if (primitive == PRIMITIVE_SHIFT_RIGHT)
        return datum_slice(x, lost, width);
    lost -= lost == width;
    return datum_resize_signed(datum_slice(x, lost, width - lost), width);
}

static Datum fold_equal_to_constant(Datum x, Datum constant) {
    const Gate *choice = as_choice_of_constants(x);
    if (choice)
        return datum_choose(operand(choice, 0), datum_equal(operand(choice, 1), constant),
                            datum_equal(operand(choice, 2), constant));
    return x.width > 1 ? (Datum){0} : constant.number ? x : datum_not(x);
}

static Datum fold_constant(Algebra *algebra, Primitive primitive, Datum x, Datum constant) {
    Number number = constant.number, ones = number_mask(x.width);
    const Gate *inner = with_constant(x, primitive);
    if (inner && (primitive == PRIMITIVE_ADD || primitive == PRIMITIVE_AND || primitive == PRIMITIVE_XOR))
        return datum_combine(primitive, operand(inner, 0), datum_combine(primitive, operand(inner, 1), constant));
    switch (primitive) {
    case PRIMITIVE_ADD:
    case PRIMITIVE_XOR: return number ? (Datum){0} : x;
    case PRIMITIVE_SUBTRACT: return datum_add(x, datum_of(-number, x.width));
    case PRIMITIVE_MULTIPLY: return !number ? constant : number == 1 ? x : (Datum){0};
    case PRIMITIVE_REMAINDER: return number & (number - 1) ? (Datum){0} : datum_and(x, datum_of(number - 1, x.width));
    case PRIMITIVE_AND: return !number ? constant : number == ones ? x : (Datum){0};
    case PRIMITIVE_OR: return !number ? x : number == ones ? constant : (Datum){0};
    case PRIMITIVE_SHIFT_LEFT:
    case PRIMITIVE_SHIFT_RIGHT:
    case PRIMITIVE_SIGNED_SHIFT_RIGHT: return fold_shift(algebra, primitive, x, number);
    case PRIMITIVE_EQUAL: return fold_equal_to_constant(x, constant);
    case PRIMITIVE_BELOW: return number ? (Datum){0} : datum_of_truth(false);
    default: return (Datum){0};
    }
}

static Datum fold_same(Primitive primitive, Datum x) {
    switch (primitive) {
    case PRIMITIVE_SUBTRACT:
    case PRIMITIVE_XOR: return datum_of(0, x.width);
    case PRIMITIVE_AND:
    case PRIMITIVE_OR: return x;
    case PRIMITIVE_EQUAL: return datum_of_truth(true);
    case PRIMITIVE_BELOW:
    case PRIMITIVE_SIGNED_BELOW: return datum_of_truth(false);
    default: return (Datum){0};
    }
}

// (a - y) + y is a, and (high << n) | low is a join.
static Datum fold_ordered_pair(Algebra *algebra, Primitive primitive, Datum x, Datum y) {
    const Gate *inner = as(x, GATE_COMBINE), *join = as(x, GATE_JOIN);
    if (primitive == PRIMITIVE_ADD && inner && inner->detail == PRIMITIVE_SUBTRACT && are_same(operand(inner, 1), y))
        return operand(inner, 0);
    if (primitive == PRIMITIVE_OR && join && datum_is(operand(join, 1), 0) && used_width(y) <= join->operands[1]->width)
        return datum_join(algebra, operand(join, 0), datum_resize(y, join->operands[1]->width));
    return (Datum){0};
}

// A formula keeps its conditions in 64 bits, and the machine its addresses.
static Datum fold_high_zeros(Primitive primitive, Datum left, Datum right) {
    bool tests = primitive == PRIMITIVE_EQUAL || primitive == PRIMITIVE_BELOW;
    if (!tests && primitive != PRIMITIVE_AND && primitive != PRIMITIVE_OR && primitive != PRIMITIVE_XOR)
        return (Datum){0};
    uint32_t a = used_width(left), b = used_width(right), width = (a < b) == (primitive == PRIMITIVE_AND) ? a : b;
    if (width == left.width)
        return (Datum){0};
    Datum narrow = datum_combine(primitive, datum_resize(left, width), datum_resize(right, width));
    return tests ? narrow : datum_resize(narrow, left.width);
}

// The bytes of one access are at different offsets from one base.
static Datum fold_equal_offsets(Datum left, Datum right) {
    const Gate *a = with_constant(left, PRIMITIVE_ADD), *b = with_constant(right, PRIMITIVE_ADD);
    if (!are_same(a ? operand(a, 0) : left, b ? operand(b, 0) : right))
        return (Datum){0};
    return datum_of_truth((a ? operand(a, 1).number : 0) == (b ? operand(b, 1).number : 0));
}

// The narrow factor, if the datum is one extended to twice its width or more.
static Datum unextended(Datum datum, bool is_signed) {
    const Gate *join = as(datum, GATE_JOIN);
    if (!join || join->operands[0]->width < join->operands[1]->width)
        return (Datum){0};
    Datum low = operand(join, 1);
    bool is_extension =
        is_signed ? as_choice_of_constants(operand(join, 0)) && are_same(datum, datum_resize_signed(low, datum.width))
                  : datum_is(operand(join, 0), 0);
    return is_extension ? low : (Datum){0};
}

static Datum fold_wide_product(Algebra *algebra, Datum x, Datum y) {
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        Datum a = unextended(x, is_signed), b = unextended(y, is_signed);
        if (!a.width || a.width != b.width)
            continue;
        Datum high = datum_combine(is_signed ? PRIMITIVE_SIGNED_HIGH_PRODUCT : PRIMITIVE_HIGH_PRODUCT, a, b);
        Datum product = datum_join(algebra, high, datum_combine(PRIMITIVE_MULTIPLY, a, b));
        return is_signed ? datum_resize_signed(product, x.width) : datum_resize(product, x.width);
    }
    return (Datum){0};
}

// Where the narrow division is undefined the wide one has more to say, in the high bits.
static Datum fold_wide_quotient(Algebra *algebra, Primitive primitive, Datum x, Datum y) {
    bool is_signed = primitive == PRIMITIVE_SIGNED_DIVIDE;
    Datum a = unextended(x, is_signed), b = unextended(y, is_signed);
    if (!a.width || a.width != b.width)
        return (Datum){0};
    Datum quotient = datum_combine(primitive, a, b);
    if (!is_signed)
        return datum_join(algebra, datum_resize_signed(datum_equals_number(b, 0), x.width - a.width), quotient);
    Datum is_lowest = datum_equals_number(a, (Number)1 << (a.width - 1));
    Datum overflows = datum_and(is_lowest, datum_equals_number(b, ~(Number)0));
    Datum is_negative = datum_and(datum_slice(quotient, a.width - 1, 1), datum_not(overflows));
    return datum_join(algebra, datum_resize_signed(is_negative, x.width - a.width), quotient);
}

// `y` if `x` is negative, and else 0.
static Datum if_negative(Datum x, Datum y) {
    return datum_and(datum_resize_signed(datum_slice(x, x.width - 1, 1), x.width), y);
}

static Datum remainder_by(Primitive division, Datum x, Datum y) {
    return datum_subtract(x, datum_combine(PRIMITIVE_MULTIPLY, datum_combine(division, x, y), y));
}

// A solver takes too long to see that two multipliers or two dividers agree, so all are built from the same few.
static Datum fold_arithmetic(Algebra *algebra, Primitive primitive, Datum x, Datum y) {
    switch (primitive) {
    case PRIMITIVE_MULTIPLY: return fold_wide_product(algebra, x, y);
    case PRIMITIVE_DIVIDE:
    case PRIMITIVE_SIGNED_DIVIDE: return fold_wide_quotient(algebra, primitive, x, y);
    case PRIMITIVE_SIGNED_HIGH_PRODUCT: {
        Datum from_x = if_negative(x, y), correction = datum_add(from_x, if_negative(y, x));
        return datum_subtract(datum_combine(PRIMITIVE_HIGH_PRODUCT, x, y), correction);
    }
    case PRIMITIVE_REMAINDER: return y.symbol ? remainder_by(PRIMITIVE_DIVIDE, x, y) : (Datum){0};
    case PRIMITIVE_SIGNED_REMAINDER: return y.symbol ? remainder_by(PRIMITIVE_SIGNED_DIVIDE, x, y) : (Datum){0};
    default: return (Datum){0};
    }
}

static bool should_swap(Primitive primitive, Datum left, Datum right) {
    bool commutes = primitive == PRIMITIVE_ADD || primitive == PRIMITIVE_MULTIPLY || primitive == PRIMITIVE_AND ||
                    primitive == PRIMITIVE_OR || primitive == PRIMITIVE_XOR || primitive == PRIMITIVE_EQUAL ||
                    primitive == PRIMITIVE_HIGH_PRODUCT || primitive == PRIMITIVE_SIGNED_HIGH_PRODUCT;
    return commutes && right.symbol &&
           (!left.symbol || ((const Gate *)left.symbol)->index > ((const Gate *)right.symbol)->index);
}

Datum folding_combine(Algebra *algebra, Primitive primitive, Datum left, Datum right) {
    if (should_swap(primitive, left, right))
        return folding_combine(algebra, primitive, right, left);
    Datum folded = !right.symbol           ? fold_constant(algebra, primitive, left, right)
                   : are_same(left, right) ? fold_same(primitive, left)
                                           : (Datum){0};
    if (!folded.width)
        folded = fold_ordered_pair(algebra, primitive, left, right);
    if (!folded.width)
        folded = fold_ordered_pair(algebra, primitive, right, left);
    if (!folded.width)
        folded = fold_high_zeros(primitive, left, right);
    if (!folded.width)
        folded = primitive == PRIMITIVE_EQUAL ? fold_equal_offsets(left, right)
                                              : fold_arithmetic(algebra, primitive, left, right);
    if (folded.width)
        return folded;
    return circuit_make((Circuit *)algebra, GATE_COMBINE, primitive_tests(primitive) ? 1 : left.width, primitive,
                        (const Datum[3]){left, right});
}

// ---- Slices, joins and choices ----

static Datum slice_join(Algebra *algebra, Datum high, Datum low, uint32_t offset, uint32_t width) {
    if (offset >= low.width)
        return datum_slice(high, offset - low.width, width);
    if (offset + width <= low.width)
        return datum_slice(low, offset, width);
    Datum lower = datum_slice(low, offset, low.width - offset);
    return datum_join(algebra, datum_resize(high, width - lower.width), lower);
}

Datum folding_slice(Algebra *algebra, Datum datum, uint32_t offset, uint32_t width) {
    const Gate *gate = (const Gate *)datum.symbol;
    if (gate->kind == GATE_JOIN)
        return slice_join(algebra, operand(gate, 0), operand(gate, 1), offset, width);
    if (gate->kind == GATE_SLICE)
        return datum_slice(operand(gate, 0), gate->detail + offset, width);
    if (as_choice_of_constants(datum))
        return datum_choose(operand(gate, 0), datum_slice(operand(gate, 1), offset, width),
                            datum_slice(operand(gate, 2), offset, width));
    return circuit_make((Circuit *)algebra, GATE_SLICE, width, offset, (const Datum[3]){datum});
}

Datum folding_join(Algebra *algebra, Datum high, Datum low) {
    const Gate *upper = as(high, GATE_SLICE), *lower = as(low, GATE_SLICE), *inner = as(low, GATE_JOIN);
    uint32_t width = high.width + low.width;
    if (upper && lower && upper->operands[0] == lower->operands[0] && upper->detail == lower->detail + low.width)
        return datum_slice(operand(lower, 0), lower->detail, width);
    if (inner && !high.symbol && !operand(inner, 0).symbol && width <= NUMBER_BITS)
        return datum_join(algebra, datum_join(algebra, high, operand(inner, 0)), operand(inner, 1));
    const Gate *signs = as_choice_of_constants(high);
    if (signs && low.width == 1 && operand(signs, 0).symbol == low.symbol && width <= NUMBER_BITS)
        return datum_choose(low, datum_join(algebra, operand(signs, 1), datum_of_truth(true)),
                            datum_join(algebra, operand(signs, 2), datum_of_truth(false)));
    return circuit_make((Circuit *)algebra, GATE_JOIN, width, 0, (const Datum[3]){high, low});
}

Datum folding_choose(Algebra *algebra, Datum condition, Datum then, Datum otherwise) {
    if (are_same(then, otherwise))
        return then;
    if (then.width > NUMBER_BITS) {
        uint32_t rest = then.width - NUMBER_BITS;
        Datum high_then = datum_slice(then, NUMBER_BITS, rest), high_else = datum_slice(otherwise, NUMBER_BITS, rest);
        Datum low_then = datum_resize(then, NUMBER_BITS), low_else = datum_resize(otherwise, NUMBER_BITS);
        Datum low = datum_choose(condition, low_then, low_else);
        return datum_join(algebra, datum_choose(condition, high_then, high_else), low);
    }
    const Gate *negation = with_constant(condition, PRIMITIVE_XOR);
    if (negation)
        return datum_choose(operand(negation, 0), otherwise, then);
    if (then.width == 1 && !then.symbol && !otherwise.symbol)
        return then.number ? condition : datum_not(condition);
    return circuit_make((Circuit *)algebra, GATE_CHOOSE, then.width, 0, (const Datum[3]){condition, then, otherwise});
}
