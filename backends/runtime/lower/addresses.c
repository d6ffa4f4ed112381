// Moves constants to the outside of arithmetic that serves only addresses: `base + (i + 1) * 4` becomes
// `(base + i * 4) + 4`. The access then takes the constant as its offset, and neighbouring accesses share the rest.
#include "lower/addresses.h"

#include "lower/legalise/inputs.h"
#include "lower/legalise/operations.h"
#include "lower/ranges.h"
#include "lower/usage.h"
#include "machine/evaluate.h"
#include "machine/indexing.h"
#include "support/bits.h"

// Keeps the arithmetic on offsets from overflowing.
enum { FARTHEST_OFFSET = 1 << 24 };

typedef struct {
    Handle variable;
    int64_t offset;
} AddressSum;

static bool is_near(int64_t offset) {
    return offset > -FARTHEST_OFFSET && offset < FARTHEST_OFFSET;
}

// Whether some load takes the offset.
static bool is_in_reach(const Machine *machine, int64_t offset) {
    for (uint32_t i = 0; i < machine->registers->move_count; i++) {
        const Move *move = &machine->registers->moves[i];
        if (move->kind == MOVE_LOAD && move->offset_operand != NO_OPERAND &&
            evaluate_accepts(machine, machine->instructions[move->opcode].operands[move->offset_operand].accepts,
                             offset))
            return true;
    }
    return false;
}

// A sum that something else wants is computed anyway, and taking it apart would only keep its operand alive.
static bool would_vanish(const uint8_t *usage, NodeId input) {
    return !(usage[input] & (USAGE_VALUE | USAGE_ELSEWHERE));
}

static AddressSum operand_as_sum(Builder *builder, const uint8_t *usage, const Node *input, uint32_t index) {
    Handle value = builder_operand(builder, input, index);
    int64_t offset = 0;
    NodeId operand = function_operand(builder->input, input, index);
    bool is_from_base = function_node(builder->input, operand)->op == OP_SYMBOL && builder->machine->minimises_size;
    if ((is_from_base || would_vanish(usage, operand)) && value_is_node(value) &&
        node_has_constant(builder, value, OP_ADD, &offset) && is_near(offset))
        return (AddressSum){node_operand(builder, value, 0), offset};
    return (AddressSum){value, 0};
}

// Whether an access takes an index only without an offset, and the loop can keep each of its bases in a register.
static bool keeps_bases(Builder *builder) {
    enum { MANY_REGISTERS = 24 };
    if (!builder->input->blocks.items[builder->input_block].loop_depth || builder->machine->minimises_size)
        return false;
    const Indexing *indexing = cg_indexing_find(builder->context);
    return indexing->from_register && !indexing->from_register_offset && indexing->register_count >= MANY_REGISTERS;
}

// Moves a symbol's offset into the sum's, so that `table + 40 + i` and `table + 80 + i` share `table + i`.
static AddressSum without_symbol_offset(Builder *builder, AddressSum sum) {
    if (!value_is_node(sum.variable) || !node_is(builder, sum.variable, OP_SYMBOL))
        return sum;
    Node symbol = *node_at(builder, sum.variable);
    if (!symbol.value || !is_near(symbol.value) || !is_in_reach(builder->machine, symbol.value) || keeps_bases(builder))
        return sum;
    return (AddressSum){cg_node_leaf(builder, OP_SYMBOL, symbol.type, symbol.detail, 0), symbol.value};
}

static AddressSum add(Builder *builder, const uint8_t *usage, const Node *input) {
    if (function_node(builder->input, function_operand(builder->input, input, 1))->op == OP_CONSTANT)
        return (AddressSum){0};
    AddressSum left = without_symbol_offset(builder, operand_as_sum(builder, usage, input, 0));
    AddressSum right = operand_as_sum(builder, usage, input, 1);
    if (!left.offset && !right.offset)
        return (AddressSum){0};
    return (AddressSum){cg_build_binary(builder, OP_ADD, left.variable, right.variable), left.offset + right.offset};
}

static AddressSum scale(Builder *builder, const uint8_t *usage, const Node *input) {
    AddressSum left = operand_as_sum(builder, usage, input, 0);
    Handle right = builder_operand(builder, input, 1);
    int64_t factor = 0;
    if (!left.offset || !cg_builder_is_constant(builder, right, &factor))
        return (AddressSum){0};
    if (input->op == OP_SHL)
        factor = factor >= 0 && factor < 32 ? (int64_t)1 << factor : FARTHEST_OFFSET;
    if (!is_near(factor) || !is_near(left.offset * factor))
        return (AddressSum){0};
    return (AddressSum){cg_build_binary(builder, input->op, left.variable, right), left.offset * factor};
}

// An extension distributes over a sum that does not wrap.
static AddressSum extend(Builder *builder, const uint8_t *usage, const Node *input) {
    NodeId operand = function_operand(builder->input, input, 0);
    const Node *sum = function_node(builder->input, operand);
    int64_t offset = 0;
    if ((sum->op != OP_ADD && sum->op != OP_OR) || !would_vanish(usage, operand) ||
        !cg_builder_is_constant(builder, builder_operand(builder, sum, 1), &offset) || !is_near(offset))
        return (AddressSum){0};
    bool keeps_zeros = input->op == OP_ZEXT && offset > 0 && sum->flags & (NODE_NO_UNSIGNED_WRAP | NODE_DISJOINT);
    bool keeps_sign = (input->op == OP_SEXT || input->flags & NODE_NOT_NEGATIVE) &&
                      sum->flags & (NODE_NO_SIGNED_WRAP | NODE_DISJOINT);
    if (!keeps_zeros && !keeps_sign)
        return (AddressSum){0};
    // Where either would do, the neighbour with no offset has the cheaper.
    Handle narrow = builder_operand(builder, sum, 0);
    Operator extension = keeps_zeros ? OP_ZEXT : OP_SEXT;
    if (keeps_zeros && keeps_sign)
        extension = cg_narrow_cheaper_extension(builder, narrow, narrow);
    return (AddressSum){cg_build_resize(builder, extension, input->type, narrow), offset};
}

// The operand of an input node that is `op` with a constant, and serves only addresses. Otherwise 0.
static NodeId take_apart(const Builder *builder, const uint8_t *usage, NodeId id, Operator op, int64_t *constant) {
    const Node *node = function_node(builder->input, id);
    if (node->op != op || usage[id] & USAGE_ELSEWHERE)
        return 0;
    const Node *right = function_node(builder->input, function_operand(builder->input, node, 1));
    *constant = right->value;
    return right->op == OP_CONSTANT ? function_operand(builder->input, node, 0) : 0;
}

// A field that indexes a table takes a shift, a mask and another shift. Unless the access does that last shift, the
// field is better taken straight to its place: `((x >> 8) & 255) << 2` is `(x >> 6) & 1020`.
static Handle scale_field(Builder *builder, const uint8_t *usage, NodeId id) {
    int64_t up = 0, mask = 0, down = 0;
    const Node *input = function_node(builder->input, id);
    if (!cg_builder_is_constant(builder, builder_operand(builder, input, 1), &up))
        return 0;
    NodeId field = function_operand(builder->input, input, 0);
    if (function_node(builder->input, field)->op == OP_ZEXT && would_vanish(usage, field))
        field = function_operand(builder->input, function_node(builder->input, field), 0);
    NodeId shifted = would_vanish(usage, field) ? take_apart(builder, usage, field, OP_AND, &mask) : 0;
    NodeId source = shifted ? take_apart(builder, usage, shifted, OP_SRL, &down) : 0;
    ValueType type = function_node(builder->input, field)->type;
    if (!source || up <= 0 || up > down || down >= type || type > builder->cache->word ||
        (up < 8 && cg_indexing_find(builder->context)->from_register >> up & 1))
        return 0;
    mask = (int64_t)(((uint64_t)mask & bits_mask(type - (uint32_t)down)) << up);
    Handle moved = cg_build_with_constant(builder, OP_SRL, cg_builder_input(builder, source), down - up);
    NodeId held = cg_value_holder(builder, moved);
    ValueType holding = node_at(builder, held)->type;
    if (!cg_coverage_is_one_step(builder, OP_AND, holding, (NodeId[]){held, node_constant(builder, holding, mask)}, 2))
        return 0;
    return cg_build_resize(builder, OP_ZEXT, input->type, cg_build_with_constant(builder, OP_AND, moved, mask));
}

static Handle add_pairs(Builder *builder, const Node *input) {
    Handle base = builder_operand(builder, input, 0), index = builder_operand(builder, input, 1);
    ValueType type = cg_ranges_of_index(builder, input);
    if (type != input->type)
        index = cg_build_resize(builder, OP_ZEXT, input->type, cg_build_resize(builder, OP_ANYEXT, type, index));
    return cg_build_address_sum(builder, base, index);
}

Handle cg_addresses_lower(Builder *builder, const uint8_t *usage, NodeId id) {
    const Node *input = function_node(builder->input, id);
    if (usage[id] & USAGE_VALUE || input->type != builder->cache->address)
        return 0;
    if (coverage_is_pair(builder, input->type))
        return input->op == OP_ADD ? add_pairs(builder, input) : 0;
    Handle field = input->op == OP_SHL ? scale_field(builder, usage, id) : 0;
    if (field)
        return field;
    AddressSum sum = {0};
    switch (input->op) {
    case OP_ADD: sum = add(builder, usage, input); break;
    case OP_SHL:
    case OP_MUL: sum = scale(builder, usage, input); break;
    case OP_SEXT:
    case OP_ZEXT: sum = extend(builder, usage, input); break;
    default: break;
    }
    if (!sum.variable || (input->op == OP_ADD && !is_in_reach(builder->machine, sum.offset)))
        return 0;
    return cg_build_with_constant(builder, OP_ADD, sum.variable, sum.offset);
}
