// Operations on each lane of a vector: a register at a time if rules or expansions can do that, or else lane by lane.
#include "lower/legalise/picks.h"
#include "lower/legalise/vectors.h"

static ValueType with_element(ValueType type, ValueType element) {
    return TYPE_VECTOR(type_lanes(type), element);
}

static ValueType operand_type(const Builder *builder, const Operation *operation, uint32_t index) {
    return value_type(builder, operation->operands[index]);
}

Handle cg_vector_by_lanes(Builder *builder, const Operation *operation) {
    uint32_t count = type_lanes(operation->type);
    Handle *lanes = value_list(builder, count);
    for (uint32_t at = 0; at < count; at++) {
        Handle operands[3] = {0};
        for (uint32_t i = 0; i < operation->count; i++)
            operands[i] =
                cg_lanes_piece(builder, operation->operands[i], type_element(operand_type(builder, operation, i)), at);
        lanes[at] =
            cg_build_operation(builder, operation->op, type_element(operation->type), operands, operation->count);
    }
    return cg_lanes_join(builder, operation->type, lanes, count);
}

// ---- Trials ----

// Whether an expansion or another roundabout way is any good shows only by building it. During a trial, an operation
// that would go lane by lane fails it instead, and what was built is then never used.
static VectorTrial trial_begin(Builder *builder) {
    VectorTrial outer = builder->vector_trial;
    builder->vector_trial = VECTOR_TRIAL_GOING;
    return outer;
}

static Handle trial_end(Builder *builder, VectorTrial outer, Handle result) {
    bool has_failed = builder->vector_trial == VECTOR_TRIAL_FAILED;
    builder->vector_trial = outer;
    return has_failed ? 0 : result;
}

Handle cg_vector_give_up(Builder *builder, ValueType type) {
    builder->vector_trial = VECTOR_TRIAL_FAILED;
    return cg_build_undefined(builder, type);
}

Handle cg_vector_try(Builder *builder, Operator op, Handle left, Handle right) {
    VectorTrial outer = trial_begin(builder);
    return trial_end(builder, outer, cg_build_binary(builder, op, left, right));
}

// ---- One register ----

static Handle as_bits(Builder *builder, const Operation *operation) {
    bool is_bitwise = operation->op == OP_AND || operation->op == OP_OR || operation->op == OP_XOR;
    ValueType type = is_bitwise ? cg_bytes_type_for(builder, operation->op) : TYPE_NONE;
    if (!type || type_bits(type) != type_bits(operation->type))
        return 0;
    Handle left = cg_build_bitconvert(builder, type, operation->operands[0]);
    Handle right = cg_build_bitconvert(builder, type, operation->operands[1]);
    return cg_build_bitconvert(builder, operation->type, cg_build_binary(builder, operation->op, left, right));
}

// The bits that cross into a neighbour are cleared afterwards.
static Handle shift_in_pairs(Builder *builder, const Operation *operation, int64_t count) {
    uint32_t bits = type_element_bits(operation->type);
    ValueType pairs = cg_picks_register_type(builder, bits * 2);
    if (!pairs || type_bits(pairs) != type_bits(operation->type) || count < 0 || count >= bits)
        return 0;
    Operator op = operation->op == OP_SHL ? OP_SHL : OP_SRL;
    Handle moved =
        cg_build_with_constant(builder, op, cg_build_bitconvert(builder, pairs, operation->operands[0]), count);
    uint64_t kept = op == OP_SHL ? UINT64_MAX << count : bits_mask(bits) >> count;
    Handle result =
        cg_build_with_constant(builder, OP_AND, cg_build_bitconvert(builder, operation->type, moved), (int64_t)kept);
    int64_t sign = (int64_t)((uint64_t)1 << (bits - 1 - count));
    return operation->op == OP_SRA
               ? cg_build_with_constant(builder, OP_SUB, cg_build_with_constant(builder, OP_XOR, result, sign), sign)
               : result;
}

static Handle in_wider_lanes(Builder *builder, const Operation *operation) {
    Operator extension = cg_operator_infos[operation->op].extension;
    ValueType wider = with_element(operation->type, type_element_bits(operation->type) * 2);
    if (!operator_has(operation->op, OPERATOR_PLAIN) || type_element_bits(wider) > 16 ||
        !cg_picks_register_type(builder, wider))
        return 0;
    Handle left = cg_build_unary(builder, extension, wider, operation->operands[0]);
    Handle right =
        cg_build_unary(builder, operator_is_shift(operation->op) ? OP_ZEXT : extension, wider, operation->operands[1]);
    return cg_build_unary(builder, OP_TRUNC, operation->type, cg_build_binary(builder, operation->op, left, right));
}

// Where a product takes many instructions, and the factor is a sum or a difference of two powers of two.
static Handle multiply_by_shifts(Builder *builder, const Operation *operation) {
    Handle lane = operation->op == OP_MUL ? cg_lanes_uniform(builder, operation->operands[1]) : 0;
    int64_t factor = 0;
    if (!lane || !cg_builder_is_constant(builder, lane, &factor) || factor <= 0 || factor > INT32_MAX ||
        type_element_bits(operation->type) == 8 || cg_coverage_cost(builder, OP_MUL, operation->type) <= 3 * PLAIN_COST)
        return 0;
    int64_t lowest = factor & -factor;
    bool adds = bits_is_power_of_two((uint64_t)(factor - lowest));
    if (!adds && !bits_is_power_of_two((uint64_t)(factor + lowest)))
        return 0;
    Handle terms[2];
    for (uint32_t i = 0; i < 2; i++)
        terms[i] = cg_build_with_constant(builder, OP_SHL, operation->operands[0],
                                          bits_trailing_zeros((uint64_t)(i      ? lowest
                                                                         : adds ? factor - lowest
                                                                                : factor + lowest)));
    return bits_length((uint64_t)(factor + lowest)) > type_element_bits(operation->type)
               ? 0
               : cg_build_binary(builder, adds ? OP_ADD : OP_SUB, terms[0], terms[1]);
}

// Swapping bytes only moves them.
static Handle swap_bytes(Builder *builder, const Operation *operation) {
    uint32_t each = type_bytes(type_element(operation->type));
    if (operation->op != OP_BSWAP || !bits_is_power_of_two(each))
        return 0;
    const Pick *old = cg_picks_of(builder, operation->operands[0]);
    Pick picks[WIDEST_VECTOR_BYTES];
    for (uint32_t i = 0; i < type_bytes(operation->type); i++)
        picks[i] = old[i ^ (each - 1)];
    NodeId swapped = cg_bytes_gather(builder, picks);
    return swapped ? cg_build_bitconvert(builder, operation->type, swapped) : 0;
}

static Handle by_constant(Builder *builder, const Operation *operation) {
    Handle lane = operation->count == 2 ? cg_lanes_uniform(builder, operation->operands[1]) : 0;
    int64_t constant = 0;
    if (!lane || !cg_builder_is_constant(builder, lane, &constant))
        return 0;
    if (operator_is_shift(operation->op))
        return constant ? shift_in_pairs(builder, operation, constant) : operation->operands[0];
    return operator_has(operation->op, OPERATOR_DIVIDES)
               ? cg_by_constant_divide(builder, operation->op, operation->operands[0], constant)
               : 0;
}

static Handle multiply_and_add(Builder *builder, const Operation *operation) {
    const Handle *operands = operation->operands;
    if (operation->op != OP_FMULADD)
        return 0;
    if (cg_builder_covers(builder, OP_FMA, operation->type, operation->type))
        return cg_build_operation(builder, OP_FMA, operation->type, operands, 3);
    return cg_build_binary(builder, OP_FADD, cg_build_binary(builder, OP_FMUL, operands[0], operands[1]), operands[2]);
}

static Handle by_other_operations(Builder *builder, const Operation *operation) {
    Handle (*const ways[])(Builder *, const Operation *) = {multiply_and_add,    as_bits,       swap_bytes, by_constant,
                                                            cg_expand_operation, in_wider_lanes};
    Handle result = 0;
    for (size_t i = 0; i < COUNT_OF(ways) && !result; i++) {
        VectorTrial outer = trial_begin(builder);
        result = trial_end(builder, outer, ways[i](builder, operation));
    }
    return result;
}

// By a rule that takes the constant as an immediate, where the machine could not make it in a register as a splat.
static Handle with_immediate(Builder *builder, const Operation *operation) {
    Handle lane = operation->count == 2 ? cg_lanes_uniform(builder, operation->operands[1]) : 0;
    int64_t constant = 0;
    if (!lane || !cg_builder_is_constant(builder, lane, &constant) ||
        cg_builder_covers(builder, operation->op, operation->type, operation->type))
        return 0;
    NodeId number = node_constant(builder, type_element(operation->type), constant);
    NodeId nodes[] = {cg_node_leaf(builder, OP_UNDEF, operation->type, 0, 0),
                      cg_node_pure(builder, OP_SPLAT, operation->type, &number, 1)};
    if (!cg_coverage_accepts(builder, operation->op, operation->type, nodes, 2))
        return 0;
    nodes[0] = cg_builder_node(builder, operation->operands[0]);
    return cg_node_pure(builder, operation->op, operation->type, nodes, 2);
}

// The operands are whole registers, of which only the first `lanes` lanes matter. A condition is a mask here.
static Handle on_registers(Builder *builder, const Operation *operation, uint32_t lanes) {
    const Handle *operands = operation->operands;
    if (operation->op == OP_SELECT)
        return cg_masks_select(builder, operands[0], operands[1], operands[2]);
    for (uint32_t i = 0; operation->op == OP_ADD && i < 2; i++)
        if (cg_lanes_are_all(builder, operands[i], 0))
            return operands[!i];
    if (operator_has(operation->op, OPERATOR_TESTS)) {
        Operation test = *operation;
        test.type = with_element(operation->type, TYPE_CONDITION);
        Handle mask = cg_masks_compare(builder, &test);
        Handle expanded = mask ? 0 : by_other_operations(builder, &test);
        return expanded ? cg_masks_as_integers(builder, expanded, operation->type) : mask;
    }
    bool is_even = type_lanes(operation->type) == type_lanes(operand_type(builder, operation, 0));
    bool is_gathered = true;
    for (uint32_t i = 0; i < operation->count; i++)
        is_gathered &= value_kind(builder, operands[i]) != VALUE_PICKS;
    bool is_covered =
        is_even && cg_builder_covers(builder, operation->op, operation->type, operand_type(builder, operation, 0));
    Handle result = is_even ? with_immediate(builder, operation) : 0;
    if (!result && (operation->op == OP_ADD || operation->op == OP_SUB))
        result = cg_vector_rules_accumulate(builder, operation);
    if (!result && is_covered && operation->op == OP_MUL)
        result = multiply_by_shifts(builder, operation);
    if (!result && !(is_covered && is_gathered))
        result = cg_bytes_operate(builder, operation, lanes);
    if (!result && is_covered)
        result = cg_operation_select(builder, operation);
    return result || !is_even ? result : by_other_operations(builder, operation);
}

// ---- Several ----

static Handle in_windows(Builder *builder, const Operation *operation) {
    ValueType whole = cg_picks_register_type(builder, operation->type),
              operand_whole = cg_picks_register_type(builder, operand_type(builder, operation, 0));
    if (!whole || !operand_whole)
        return 0;
    uint32_t lanes = type_lanes(operation->type),
             each = type_lanes(whole) < type_lanes(operand_whole) ? type_lanes(whole) : type_lanes(operand_whole);
    Handle *windows = value_list(builder, (lanes + each - 1) / each);
    for (uint32_t first = 0; first < lanes; first += each) {
        Operation part = {operation->op, whole, operation->count, {0}};
        uint32_t count = lanes - first < each ? lanes - first : each;
        for (uint32_t i = 0; i < operation->count; i++)
            part.operands[i] = cg_picks_window(builder, operation->operands[i], first, count);
        if (!(windows[first / each] = on_registers(builder, &part, count)))
            return 0;
    }
    return cg_picks_join_windows(builder, operation->type, windows, each);
}

// Between floats and narrower integers, by way of integers of that many bits.
static Handle convert_through(Builder *builder, const Operation *operation, uint32_t bits) {
    if (!operator_has(operation->op, OPERATOR_CONVERTS) || !cg_picks_register_type(builder, TYPE_INTEGER(bits)))
        return 0;
    ValueType words = with_element(operation->type, bits);
    Handle operand = operation->operands[0];
    Operator op = operation->op;
    if ((op == OP_FP_TO_SINT || op == OP_FP_TO_UINT) && type_element_bits(operation->type) < bits)
        return cg_build_unary(builder, OP_TRUNC, operation->type,
                              cg_build_unary(builder, OP_FP_TO_SINT, words, operand));
    if ((op == OP_SINT_TO_FP || op == OP_UINT_TO_FP) && type_element_bits(value_type(builder, operand)) < bits)
        return cg_build_unary(builder, OP_SINT_TO_FP, operation->type,
                              cg_build_unary(builder, op == OP_SINT_TO_FP ? OP_SEXT : OP_ZEXT, words, operand));
    return 0;
}

// A half of a 64-bit lane is seen as an extension, since what follows is often a product that widens.
static Handle as_extended_half(Builder *builder, const Operation *operation) {
    enum { HALF = WIDEST_WORD / 2 };
    bool may_be = (operation->op == OP_AND || operation->op == OP_SRL) && type_element(operation->type) == WIDEST_WORD;
    Handle lane = may_be && cg_picks_register_type(builder, operation->type)
                      ? cg_lanes_uniform(builder, operation->operands[1])
                      : 0;
    if (!lane || cg_lanes_are_constant(builder, operation->operands[0]) ||
        !cg_value_equals(builder, lane, operation->op == OP_AND ? (int64_t)bits_mask(HALF) : HALF))
        return 0;
    Pick *picks = cg_picks_of(builder, operation->operands[0]);
    size_t bytes = HALF / 8, low = builder->machine->big_endian ? bytes : 0, high = bytes - low;
    for (size_t at = 0; at < type_bytes(operation->type); at += 2 * bytes)
        for (size_t i = at; i < at + bytes; i++) {
            picks[i + low] = picks[i + (operation->op == OP_AND ? low : high)];
            picks[i + high] = (Pick){.kind = PICK_ZERO};
        }
    return cg_picks_value(builder, operation->type, picks);
}

static Handle resize(Builder *builder, const Operation *operation) {
    ValueType from = operand_type(builder, operation, 0);
    if (!cg_picks_register_type(builder, operation->type) || !cg_picks_register_type(builder, from) ||
        cg_lanes_is_list(builder, operation->operands[0]))
        return 0;
    return cg_picks_resize(builder, operation->op, operation->type, operation->operands[0]);
}

static Handle with_conditions(Builder *builder, Operation operation) {
    ValueType other = operation.op == OP_SELECT ? operation.type : operand_type(builder, &operation, 0);
    ValueType integers = with_element(other, type_element_bits(other));
    if (operation.op == OP_SELECT ? type_element(other) == TYPE_CONDITION : !operator_has(operation.op, OPERATOR_TESTS))
        return cg_masks_operate(builder, operation.op, operation.type, operation.operands, operation.count);
    if (!cg_picks_register_type(builder, integers) || !cg_picks_register_type(builder, other))
        return 0;
    if (operation.op == OP_SELECT)
        operation.operands[0] = cg_masks_as_integers(builder, operation.operands[0], integers);
    else
        operation.type = integers;
    Handle result = in_windows(builder, &operation);
    return result && operation.op != OP_SELECT ? cg_masks_value(builder, result) : result;
}

// In a register of a smaller size than the machine's largest.
static Handle as_it_stands(Builder *builder, const Operation *operation) {
    bool is_small =
        type_bytes(operation->type) < builder->cache->vector_bytes || operator_has(operation->op, OPERATOR_CONVERTS);
    return is_small && cg_builder_is_legal(builder, operand_type(builder, operation, 0))
               ? cg_operation_select(builder, operation)
               : 0;
}

static Handle in_registers(Builder *builder, const Operation *operation) {
    enum { NARROWEST_CONVERTED = 32 }; // on nearly every machine
    ValueType first = type_element(operand_type(builder, operation, 0));
    Handle result = convert_through(builder, operation, NARROWEST_CONVERTED);
    if (!result && (first == TYPE_CONDITION || type_element(operation->type) == TYPE_CONDITION))
        return with_conditions(builder, *operation);
    result = result ? result : as_it_stands(builder, operation);
    if (!result)
        result = operator_resizes(operation->op) ? resize(builder, operation) : in_windows(builder, operation);
    if (result)
        return result;
    VectorTrial outer = trial_begin(builder);
    return trial_end(builder, outer, convert_through(builder, operation, 2 * NARROWEST_CONVERTED));
}

// What is the same in every lane is computed once, and constants are folded.
static Handle on_known_lanes(Builder *builder, const Operation *operation) {
    Handle lanes[3] = {0};
    bool is_uniform = true, is_constant = true;
    for (uint32_t i = 0; i < operation->count; i++) {
        is_uniform = is_uniform && (lanes[i] = cg_lanes_uniform(builder, operation->operands[i]));
        is_constant = is_constant && cg_lanes_are_constant(builder, operation->operands[i]);
    }
    if (is_uniform)
        return cg_lanes_splat(
            builder, operation->type,
            cg_build_operation(builder, operation->op, type_element(operation->type), lanes, operation->count));
    return is_constant && !type_is_float(operation->type) ? cg_vector_by_lanes(builder, operation) : 0;
}

Handle cg_vector_lanewise(Builder *builder, const Operation *operation) {
    if (builder->vector_trial == VECTOR_TRIAL_FAILED)
        return cg_build_undefined(builder, operation->type);
    Handle (*const ways[])(Builder *, const Operation *) = {as_extended_half, on_known_lanes, in_registers};
    Handle result = 0;
    for (size_t i = 0; i < COUNT_OF(ways) && !result && builder->cache->vector_bytes; i++)
        result = ways[i](builder, operation);
    if (result)
        return result;
    return builder->vector_trial ? cg_vector_give_up(builder, operation->type) : cg_vector_by_lanes(builder, operation);
}
