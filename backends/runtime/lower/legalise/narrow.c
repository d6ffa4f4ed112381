// Integers that fit in a register. One that does not fill it is held with anything in the other bits, and is extended
// only where an operation reads them and the known bits do not show that it already is.
#include "lower/legalise/operations.h"

// ---- Conversions ----

static NodeId extend_in_place(Builder *builder, Operator extension, NodeId node, ValueType from) {
    ValueType type = node_at(builder, node)->type;
    if (cg_node_is_extended(builder, node, extension, from))
        return node;
    if (extension == OP_ZEXT)
        return cg_build_with_constant(builder, OP_AND, node, (int64_t)bits_mask(from));
    if (from == TYPE_CONDITION && cg_node_is_extended(builder, node, OP_ZEXT, 1))
        return cg_build_binary(builder, OP_SUB, node_constant(builder, type, 0), node);
    if (cg_coverage_find(builder, OP_SEXT, type, from, OP_TRUNC, type)) {
        NodeId low = cg_node_pure(builder, OP_TRUNC, from, &node, 1);
        return cg_node_pure(builder, OP_SEXT, type, &low, 1);
    }
    NodeId raised = cg_build_with_constant(builder, OP_SHL, node, type - from);
    return cg_build_with_constant(builder, OP_SRA, raised, type - from);
}

static bool is_extension(Operator op) {
    return op == OP_ZEXT || op == OP_SEXT || op == OP_ANYEXT;
}

// The operand of a conversion, if its type is legal.
static NodeId converted_node(const Builder *builder, NodeId node) {
    Operator op = node_at(builder, node)->op;
    if (op != OP_TRUNC && !is_extension(op))
        return 0;
    NodeId operand = node_operand(builder, node, 0);
    return cg_builder_is_legal(builder, node_at(builder, operand)->type) ? operand : 0;
}

static NodeId truncate_node(Builder *builder, ValueType type, NodeId node) {
    ValueType from = node_at(builder, node)->type;
    NodeId source = converted_node(builder, node);
    if (source && (node >= builder->scope || node_is(builder, node, OP_TRUNC)) &&
        (node_at(builder, source)->type == type ||
         cg_builder_covers(builder, OP_TRUNC, type, node_at(builder, source)->type)))
        return cg_build_resize(builder, node_at(builder, node)->op, type, source);
    if (cg_builder_covers(builder, OP_TRUNC, type, from))
        return cg_node_pure(builder, OP_TRUNC, type, &node, 1);
    ValueType between = coverage_wider_type(builder, type);
    if (between == from)
        cg_coverage_fail(builder, OP_TRUNC, type, &node, 1);
    return truncate_node(builder, type, truncate_node(builder, between, node));
}

static NodeId extend_node(Builder *builder, Operator extension, ValueType type, NodeId node) {
    ValueType from = node_at(builder, node)->type;
    Operator made_by = node_at(builder, node)->op;
    NodeId source = converted_node(builder, node);
    if (source && made_by == OP_TRUNC && cg_node_is_extended(builder, source, extension, from)) {
        ValueType whole = node_at(builder, source)->type;
        if (whole == type)
            return source;
        if (whole > type && !builder->cache->is_narrow && cg_builder_covers(builder, OP_TRUNC, type, whole))
            return cg_node_pure(builder, OP_TRUNC, type, &source, 1);
    }
    if (source && made_by != OP_TRUNC && node >= builder->scope &&
        (made_by == extension || made_by == OP_ZEXT || extension == OP_ANYEXT) &&
        cg_builder_covers(builder, made_by, type, node_at(builder, source)->type))
        return cg_node_pure(builder, made_by, type, &source, 1);
    const Operator choices[] = {extension, OP_ANYEXT, OP_ZEXT, OP_SEXT};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (cg_builder_covers(builder, choices[i], type, from))
            return extend_in_place(builder, extension, cg_node_pure(builder, choices[i], type, &node, 1), from);
    ValueType between = coverage_wider_type(builder, from);
    if (between == type)
        cg_coverage_fail(builder, extension, type, &node, 1);
    return extend_node(builder, extension, type, extend_node(builder, extension, between, node));
}

static NodeId extend_held(Builder *builder, Operator extension, ValueType type, NodeId node, ValueType from) {
    ValueType holding = node_at(builder, node)->type;
    if (holding == type)
        return extend_in_place(builder, extension, node, from);
    if (extension == OP_SEXT && !cg_node_is_extended(builder, node, extension, from) &&
        cg_coverage_find(builder, OP_SEXT, type, from, OP_TRUNC, holding)) {
        NodeId low = cg_node_pure(builder, OP_TRUNC, from, &node, 1);
        return cg_node_pure(builder, OP_SEXT, type, &low, 1);
    }
    return extend_node(builder, extension, type, extend_in_place(builder, extension, node, from));
}

Handle cg_narrow_convert(Builder *builder, Operator op, ValueType type, Handle value) {
    LoweredValue from = value_of(builder, value);
    ValueType holding = cg_builder_holding_type(builder, type);
    if (from.kind == VALUE_TEST || from.kind == VALUE_LOGIC)
        return value_held_in(builder, type, cg_choice_extend(builder, op == OP_SEXT ? op : OP_ZEXT, holding, value));
    NodeId node = from.operands[0];
    Node holder = *node_at(builder, node);
    bool keeps_node = holder.type == holding && (op == OP_TRUNC || op == OP_ANYEXT);
    if (keeps_node)
        return value_held_in(builder, type, node);
    if (holder.op == OP_UNDEF)
        return op == OP_TRUNC || op == OP_ANYEXT ? cg_build_undefined(builder, type)
                                                 : cg_build_constant(builder, type, 0);
    if (holder.op == OP_CONSTANT) {
        uint64_t low = (uint64_t)holder.value & bits_mask(from.type);
        bool is_unsigned = op == OP_ZEXT || (op == OP_ANYEXT && from.type == TYPE_CONDITION);
        return cg_build_constant(builder, type, is_unsigned ? (int64_t)low : bits_sign_extend(low, from.type));
    }
    node = op == OP_TRUNC ? truncate_node(builder, holding, node) : extend_held(builder, op, holding, node, from.type);
    return value_held_in(builder, type, node);
}

// ---- Choosing an extension ----

Operator cg_narrow_natural_extension(const Builder *builder, ValueType type) {
    return type == builder->cache->extended_type ? OP_SEXT : OP_ZEXT;
}

static bool extends_for_nothing(const Builder *builder, Handle value, Operator extension) {
    LoweredValue held = value_of(builder, value);
    if (held.kind != VALUE_HELD)
        return extension == OP_ZEXT;
    return node_is(builder, held.operands[0], OP_CONSTANT) ||
           cg_node_is_extended(builder, held.operands[0], extension, held.type);
}

Operator cg_narrow_cheaper_extension(const Builder *builder, Handle left, Handle right) {
    int zeros = extends_for_nothing(builder, left, OP_ZEXT) + extends_for_nothing(builder, right, OP_ZEXT);
    int signs = extends_for_nothing(builder, left, OP_SEXT) + extends_for_nothing(builder, right, OP_SEXT);
    if (zeros == signs)
        return cg_narrow_natural_extension(builder, value_type(builder, left));
    return zeros > signs ? OP_ZEXT : OP_SEXT;
}

// ---- Operations ----

// What the operator needs of its first operand to give the same low bits at a wider type.
static Operator extension_for(Operator op) {
    return cg_operator_infos[op].extension;
}

bool cg_narrow_can_widen(Operator op) {
    return extension_for(op) != OP_NONE;
}

static NodeId unshared(Builder *builder, Operator op, ValueType type, NodeId left, NodeId right) {
    return cg_builder_append(builder, (Node){.op = (uint8_t)op, .type = type}, (NodeId[]){left, right}, right ? 2 : 1);
}

// The instruction extends its operands itself, so the extension is written out even where it is known to change
// nothing, and is shared with no other user: the rule then always matches.
static NodeId extended_operand(Builder *builder, Handle value, Operator extension, uint64_t mask) {
    NodeId node = cg_value_holder(builder, value);
    ValueType type = node_at(builder, node)->type;
    int64_t earlier = 0;
    if (extension == OP_SEXT)
        return unshared(builder, OP_SEXT, type, unshared(builder, OP_TRUNC, value_type(builder, value), node, 0), 0);
    if (extension == OP_ANYEXT)
        return node;
    if (node_has_constant(builder, node, OP_AND, &earlier) && earlier == (int64_t)mask)
        node = node_operand(builder, node, 0);
    return unshared(builder, OP_AND, type, node, node_constant(builder, type, (int64_t)mask));
}

// (sext (trunc (op ...))) is one instruction, so the result is kept sign-extended, ready for a compare or a call.
static Handle in_extended_form(Builder *builder, const Operation *operation, ValueType wider) {
    Operator op = operation->op;
    ValueType type = operation->type;
    Operator extension = extension_for(op);
    NodeId left = extended_operand(builder, operation->operands[0], extension, bits_mask(type));
    NodeId right = cg_value_holder(builder, operation->operands[1]);
    if (!operator_is_shift(op))
        right = extended_operand(builder, operation->operands[1], extension, bits_mask(type));
    else if (node_is(builder, right, OP_CONSTANT))
        right = cg_build_resize(builder, OP_ZEXT, wider, operation->operands[1]);
    else
        right = extended_operand(builder, operation->operands[1], OP_ZEXT, type - 1);
    NodeId result = unshared(builder, op, wider, left, right);
    if (extension != OP_ANYEXT || !cg_node_is_extended(builder, result, OP_SEXT, type))
        result = unshared(builder, OP_SEXT, wider, unshared(builder, OP_TRUNC, type, result, 0), 0);
    return value_held_in(builder, type, result);
}

static bool prefers_extended_form(const Builder *builder, const Operation *operation, ValueType wider) {
    const LoweringCache *cache = builder->cache;
    return operation->type == cache->extended_type && cache->has_extended_form[operation->op] &&
           wider == operation->type * 2 && cg_builder_covers(builder, operation->op, wider, wider);
}

// A byte's constant is kept positive, so that logic on zero-extended bytes leaves them so.
static Operator second_extension(const Builder *builder, const Operation *operation, Operator first) {
    Handle right = operation->operands[1];
    int64_t constant = 0;
    if (operator_is_shift(operation->op))
        return cg_narrow_cheaper_extension(builder, right, right);
    bool is_logic = operation->op == OP_AND || operation->op == OP_OR || operation->op == OP_XOR;
    return is_logic && operation->type <= 8 && cg_builder_is_constant(builder, right, &constant) ? OP_ZEXT : first;
}

static Handle widen_unary(Builder *builder, Operator op, Handle operand, uint32_t bits) {
    ValueType wider = value_type(builder, operand);
    if (op == OP_CTTZ)
        operand = cg_build_binary(builder, OP_OR, operand,
                                  cg_build_with_constant(builder, OP_SHL, cg_build_constant(builder, wider, 1), bits));
    Handle result = cg_build_unary(builder, op, wider, operand);
    if (op == OP_CTLZ)
        return cg_build_with_constant(builder, OP_SUB, result, wider - bits);
    if (op == OP_BSWAP || op == OP_BITREVERSE)
        return cg_build_with_constant(builder, OP_SRL, result, wider - bits);
    return result;
}

Handle cg_narrow_widen(Builder *builder, const Operation *operation, ValueType wider) {
    if (prefers_extended_form(builder, operation, wider))
        return in_extended_form(builder, operation, wider);
    Operator op = operation->op;
    Operator extension = extension_for(op);
    Handle result = cg_build_resize(builder, extension, wider, operation->operands[0]);
    if (operation->count == 1) {
        result = widen_unary(builder, op, result, operation->type);
    } else {
        Handle right =
            cg_build_resize(builder, second_extension(builder, operation, extension), wider, operation->operands[1]);
        if (op == OP_MULHS || op == OP_MULHU)
            result = cg_build_with_constant(builder, op == OP_MULHS ? OP_SRA : OP_SRL,
                                            cg_build_binary(builder, OP_MUL, result, right), operation->type);
        else
            result = cg_build_binary(builder, op, result, right);
    }
    return cg_build_resize(builder, OP_ANYEXT, operation->type, result);
}
