// Where a mask or a sign extension takes two shifts, or a constant in a register, a shift beside it comes for nothing:
// one shift to the left and one to the right take any field of bits, and put it anywhere. So `(x & 0xffff) >> 9` is
// `(x << 16) >> 25`.
#include "lower/legalise/operations.h"

// `width` bits of `source` from bit `from` on, moved to bit `to`, with zeros below, and zeros or the sign above.
typedef struct {
    NodeId source;
    uint32_t from, width, to;
    bool is_signed;
} FieldMove;

static bool takes_one_step(Builder *builder, Operator op, NodeId left, int64_t constant) {
    ValueType type = node_at(builder, left)->type;
    return cg_coverage_is_one_step(builder, op, type, (NodeId[]){left, node_constant(builder, type, constant)}, 2);
}

// Either `from` or `to` is 0. Gives 0 if the machine's shifts are not one instruction each.
static Handle build_field(Builder *builder, FieldMove field) {
    uint32_t bits = node_at(builder, field.source)->type;
    Operator down = field.is_signed ? OP_SRA : OP_SRL;
    if (!takes_one_step(builder, OP_SHL, field.source, bits / 2 + 1) ||
        !takes_one_step(builder, down, field.source, bits / 2 + 1))
        return 0;
    Handle raised = cg_build_with_constant(builder, OP_SHL, field.source, bits - field.from - field.width);
    return cg_build_with_constant(builder, down, raised, bits - field.width - field.to);
}

// The low bits that the node keeps, by a mask or a sign extension. The width is 0 if it is neither.
static FieldMove low_field_of(const Builder *builder, NodeId node) {
    int64_t mask = 0;
    if (node_has_constant(builder, node, OP_AND, &mask) && mask > 0 && bits_is_power_of_two((uint64_t)mask + 1))
        return (FieldMove){node_operand(builder, node, 0), .width = bits_length((uint64_t)mask)};
    NodeId low = node_is(builder, node, OP_SEXT) ? node_operand(builder, node, 0) : 0;
    if (!node_is(builder, low, OP_TRUNC) ||
        node_at(builder, node_operand(builder, low, 0))->type != node_at(builder, node)->type)
        return (FieldMove){0};
    return (FieldMove){node_operand(builder, low, 0), .width = node_at(builder, low)->type, .is_signed = true};
}

static Handle shift_field(Builder *builder, Operator op, NodeId left, uint32_t count) {
    Node inner = *node_at(builder, left);
    FieldMove field = low_field_of(builder, left);
    if (field.width && op == OP_SHL && count + field.width >= inner.type)
        return cg_build_with_constant(builder, OP_SHL, field.source, count);
    // The machine has instructions of its own for that type.
    if (!field.width || field.width == builder->cache->extended_type)
        return 0;
    if (op == OP_SRL && field.is_signed && count + 1 == inner.type)
        return build_field(builder, (FieldMove){field.source, field.width - 1, 1, 0, false});
    if (cg_coverage_is_one_step(builder, inner.op, inner.type, &builder->output->operands.items[inner.first_operand],
                                inner.operand_count))
        return 0;
    if (op == OP_SHL)
        return build_field(builder, (FieldMove){field.source, 0, field.width, count, field.is_signed});
    return count < field.width && (op == OP_SRA || !field.is_signed)
               ? build_field(builder, (FieldMove){field.source, count, field.width - count, 0, field.is_signed})
               : 0;
}

// Bits that are known to be zero may count as part of the mask, to make it one run that starts where the field does.
static Handle mask_field(Builder *builder, NodeId left, int64_t constant) {
    Node inner = *node_at(builder, left);
    uint64_t mask = (uint64_t)constant & bits_mask(inner.type), zeros = node_facts(builder, left)->known.zeros;
    FieldMove extended = low_field_of(builder, left);
    if (extended.width && extended.width != builder->cache->extended_type && !(mask & ~bits_mask(extended.width)))
        return cg_build_with_constant(builder, OP_AND, extended.source, constant);
    int64_t count = 0;
    if (!operator_has(inner.op, OPERATOR_SHIFTS) || !node_has_constant(builder, left, inner.op, &count))
        return 0;
    uint32_t by = (uint32_t)count, top = bits_length(mask & ~zeros);
    bool goes_left = inner.op == OP_SHL;
    if ((bits_mask(top) & ~(mask | zeros)) || (goes_left ? top <= by : top + by > inner.type) ||
        takes_one_step(builder, OP_AND, left, constant))
        return 0;
    NodeId source = node_operand(builder, left, 0);
    return build_field(builder, goes_left ? (FieldMove){source, 0, top - by, by, false}
                                          : (FieldMove){source, by, top, 0, false});
}

Handle cg_fields_combine(Builder *builder, Operator op, NodeId left, int64_t constant) {
    if (builder->cache->is_narrow || left < builder->scope || node_facts(builder, left)->is_shared)
        return 0;
    return op == OP_AND ? mask_field(builder, left, constant) : shift_field(builder, op, left, (uint32_t)constant);
}
