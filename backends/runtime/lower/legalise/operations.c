// Chooses how to compute an operation: as it is, at a wider type, in parts, or by an expansion.
#include "lower/legalise/operations.h"

#include "lower/legalise/vectors.h"

Handle cg_operation_select(Builder *builder, const Operation *operation) {
    if (!cg_builder_is_legal(builder, operation->type))
        return 0;
    bool has_constant = false;
    for (uint32_t i = 0; i < operation->count; i++) {
        Handle operand = operation->operands[i];
        if (!value_is_node(operand) && !cg_builder_is_legal(builder, value_type(builder, operand)))
            return 0;
        has_constant |= !value_is_node(operand) || node_is(builder, operand, OP_CONSTANT);
    }
    bool covered =
        cg_builder_covers(builder, operation->op, operation->type, value_type(builder, operation->operands[0]));
    if (!covered && (!has_constant || !builder->cache->end_group[operation->op]))
        return 0;
    NodeId nodes[3] = {0};
    for (uint32_t i = 0; i < operation->count; i++)
        nodes[i] = cg_builder_node(builder, operation->operands[i]);
    if (!covered && !cg_coverage_accepts(builder, operation->op, operation->type, nodes, operation->count))
        return 0;
    return cg_node_pure(builder, operation->op, operation->type, nodes, operation->count);
}

Handle cg_operation_select_narrow(Builder *builder, const Operation *operation) {
    NodeId nodes[3] = {0};
    for (uint32_t i = 0; i < operation->count; i++) {
        Handle operand = operation->operands[i];
        ValueType type = value_type(builder, operand);
        if (cg_builder_is_legal(builder, type))
            nodes[i] = cg_builder_node(builder, operand);
        else if (value_kind(builder, operand) == VALUE_HELD)
            nodes[i] = cg_node_pure(builder, OP_TRUNC, type, (NodeId[]){cg_value_holder(builder, operand)}, 1);
        else
            return 0;
    }
    if (cg_builder_is_legal(builder, operation->type)) {
        if (!cg_coverage_accepts(builder, operation->op, operation->type, nodes, operation->count))
            return 0;
        return cg_node_pure(builder, operation->op, operation->type, nodes, operation->count);
    }
    ValueType holding = cg_builder_holding_type(builder, operation->type);
    if (!holding)
        return 0;
    NodeId inner = cg_node_pure(builder, operation->op, operation->type, nodes, operation->count);
    static const Operator extensions[] = {OP_ZEXT, OP_SEXT, OP_ANYEXT};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (cg_coverage_accepts(builder, extensions[i], holding, &inner, 1))
            return value_held_in(builder, operation->type, cg_node_pure(builder, extensions[i], holding, &inner, 1));
    return 0;
}

// ---- Integers ----

static bool is_high_product(Operator op) {
    return op == OP_MULHS || op == OP_MULHU;
}

static Handle in_wider_register(Builder *builder, const Operation *operation) {
    ValueType type = operation->type;
    if (operator_has(operation->op, OPERATOR_PLAIN) && !cg_builder_is_legal(builder, type))
        return cg_narrow_widen(builder, operation, cg_builder_holding_type(builder, type));
    if (!cg_narrow_can_widen(operation->op))
        return 0;
    Operator needed = is_high_product(operation->op) ? OP_MUL : operation->op;
    for (ValueType wider = coverage_wider_type(builder, needed == operation->op ? type : type * 2 - 1); wider;
         wider = coverage_wider_type(builder, wider))
        if (cg_builder_covers(builder, needed, wider, wider))
            return cg_narrow_widen(builder, operation, wider);
    return 0;
}

// Routines, and some expansions, exist only for a few widths.
static Handle at_wider_type(Builder *builder, const Operation *operation) {
    ValueType type = operation->type;
    if (!cg_narrow_can_widen(operation->op))
        return 0;
    if (is_high_product(operation->op))
        return cg_narrow_widen(builder, operation, type * 2);
    for (uint32_t bits = (uint32_t)1 << bits_length(type); bits <= 128; bits *= 2)
        if (cg_expand_exists(builder, operation->op, bits, bits))
            return cg_narrow_widen(builder, operation, bits);
    return 0;
}

static Handle integer_operate(Builder *builder, Operation *operation) {
    Handle result = cg_simplify_integer(builder, operation);
    if (!result && operation->type == TYPE_CONDITION)
        result = cg_condition_logic(builder, operation);
    bool legal = cg_builder_is_legal(builder, operation->type);
    if (!result && legal)
        result = cg_simplify_node(builder, operation);
    if (!result && operator_has(operation->op, OPERATOR_MULTIPLIES | OPERATOR_DIVIDES))
        result = cg_by_constant_operate(builder, operation);
    if (!result && legal)
        result = cg_operation_select(builder, operation);
    if (!result && coverage_is_pair(builder, operation->type))
        result = cg_pair_operate(builder, operation);
    if (!result)
        result = coverage_is_wide(builder, operation->type) ? cg_wide_operate(builder, operation)
                                                            : in_wider_register(builder, operation);
    if (!result)
        result = cg_expand_operation(builder, operation);
    if (!result && operator_is_shift(operation->op))
        result = cg_shifts_in_steps(builder, operation);
    if (!result)
        result = at_wider_type(builder, operation);
    if (!result && operator_has(operation->op, OPERATOR_DIVIDES))
        result = cg_longhand_divide(builder, operation);
    return result;
}

static Handle convert_integer(Builder *builder, Operator op, ValueType type, Handle value) {
    ValueType from = value_type(builder, value);
    if (from == type)
        return value;
    if (coverage_is_wide(builder, from) || coverage_is_wide(builder, type))
        return cg_wide_convert(builder, op, type, value);
    return cg_narrow_convert(builder, op, type, value);
}

// ---- Any type ----

static Handle scalar_operate(Builder *builder, Operation *operation) {
    const Handle *operands = operation->operands;
    switch (operation->op) {
    case OP_ZEXT:
    case OP_SEXT:
    case OP_ANYEXT:
    case OP_TRUNC: return convert_integer(builder, operation->op, operation->type, operands[0]);
    case OP_SELECT: return cg_build_select(builder, operands[0], operands[1], operands[2]);
    default: break;
    }
    if (operator_has(operation->op, OPERATOR_TESTS))
        return cg_condition_test(builder, operation);
    if (type_is_float(operation->type) || type_is_float(value_type(builder, operands[0])))
        return cg_float_operate(builder, operation);
    return integer_operate(builder, operation);
}

Handle cg_build_operation(Builder *builder, Operator op, ValueType type, const Handle *operands, uint32_t count) {
    if (op == OP_BITCONVERT)
        return cg_build_bitconvert(builder, type, operands[0]);
    if (type_is_vector(type) || op == OP_EXTRACTELT)
        return cg_vector_operate(builder, op, type, operands, count);
    Operation operation = {.op = op, .type = type, .count = count};
    for (uint32_t i = 0; i < count; i++)
        operation.operands[i] = operands[i];
    Handle result = scalar_operate(builder, &operation);
    if (!result)
        cg_coverage_fail(builder, operation.op, type, operation.operands, count);
    return result;
}

Handle cg_build_unary(Builder *builder, Operator op, ValueType type, Handle operand) {
    return cg_build_operation(builder, op, type, &operand, 1);
}

Handle cg_build_binary(Builder *builder, Operator op, Handle left, Handle right) {
    ValueType type = value_type(builder, left);
    if (operator_has(op, OPERATOR_TESTS))
        type = type_is_vector(type) ? TYPE_VECTOR(type_lanes(type), TYPE_CONDITION) : TYPE_CONDITION;
    return cg_build_operation(builder, op, type, (Handle[]){left, right}, 2);
}

Handle cg_build_with_constant(Builder *builder, Operator op, Handle left, int64_t right) {
    if (right == 0 && (op == OP_ADD || operator_is_shift(op)))
        return left;
    return cg_build_binary(builder, op, left, cg_build_constant(builder, value_type(builder, left), right));
}

Handle cg_build_resize(Builder *builder, Operator extension, ValueType type, Handle value) {
    return convert_integer(builder, type < value_type(builder, value) ? OP_TRUNC : extension, type, value);
}

Handle cg_build_extract_bits(Builder *builder, ValueType type, Handle value, uint32_t offset) {
    ValueType whole = value_type(builder, value);
    uint32_t word = builder->cache->word;
    if (offset >= whole)
        return cg_build_undefined(builder, type);
    if (coverage_is_wide(builder, whole)) {
        // Only the words that hold the bits are shifted.
        uint32_t first = offset / word;
        uint32_t count = wide_part_count(builder, offset % word + type);
        uint32_t available = wide_part_count(builder, whole) - first;
        count = count < available ? count : available;
        value = cg_wide_from_parts(builder, count * word, cg_wide_parts(builder, value, OP_ANYEXT) + first);
        offset %= word;
    } else if (offset) {
        value = cg_value_holder(builder, value);
    }
    return cg_build_resize(builder, OP_ANYEXT, type, cg_build_with_constant(builder, OP_SRL, value, offset));
}

Handle cg_build_join(Builder *builder, ValueType type, const Handle *pieces, uint32_t count) {
    uint32_t each = value_type(builder, pieces[0]);
    uint32_t word = builder->cache->word;
    if (coverage_is_wide(builder, type) && word % each == 0) {
        uint32_t per_part = word / each;
        Handle *parts = value_list(builder, wide_part_count(builder, type));
        for (uint32_t i = 0, at = 0; i < wide_part_count(builder, type); i++, at += per_part)
            parts[i] = at >= count
                           ? cg_build_undefined(builder, word)
                           : cg_build_join(builder, word, pieces + at, count - at < per_part ? count - at : per_part);
        return cg_wide_from_parts(builder, type, parts);
    }
    Handle joined = 0;
    for (uint32_t i = 0; i < count && i * each < type; i++) {
        bool is_last = i + 1 == count || (i + 1) * each >= type;
        Handle piece = cg_build_resize(builder, is_last ? OP_ANYEXT : OP_ZEXT, type, pieces[i]);
        piece = cg_build_with_constant(builder, OP_SHL, piece, (int64_t)i * each);
        joined = joined ? cg_build_binary(builder, OP_OR, joined, piece) : piece;
    }
    return joined;
}
