// The type that pairs of registers hold, on a machine with no arithmetic for it. It is a wide integer like any other,
// whose words are its halves. But an address has to be one node, and a few rules may take whole pairs. So a value of
// the type may also be a node, and this file goes between the two forms. Neither way takes an instruction.
#include "lower/builder/blocks.h"
#include "lower/builder/coverage.h"
#include "lower/legalise/operations.h"

static NodeId pure_unary(Builder *builder, Operator op, ValueType type, NodeId operand) {
    return cg_node_pure(builder, op, type, &operand, 1);
}

// ---- Between the forms ----

static NodeId take_half(Builder *builder, NodeId whole, bool is_high) {
    const LoweringCache *cache = builder->cache;
    KnownBits known = node_facts(builder, whole)->known;
    uint32_t offset = is_high ? cache->word : 0;
    if (is_high && !(~(known.zeros | known.ones) >> offset & bits_mask(cache->word)))
        return node_constant(builder, cache->word, (int64_t)(known.ones >> offset));

    NodeId shifted = whole;
    if (is_high)
        shifted = cg_node_pure(builder, OP_SRL, cache->pair,
                               (NodeId[]){whole, node_constant(builder, cache->pair, offset)}, 2);
    NodeId half = pure_unary(builder, OP_TRUNC, cache->word, shifted);
    if (node_is(builder, whole, OP_SYMBOL)) {
        node_at(builder, half)->flags |= NODE_INVARIANT;
        node_at(builder, shifted)->flags |= is_high ? NODE_INVARIANT : 0;
    }
    return half;
}

const Handle *cg_pair_halves(Builder *builder, NodeId whole) {
    Node node = *node_at(builder, whole);
    if (node.op == OP_CONSTANT)
        return value_of(builder, cg_build_constant(builder, node.type, node.value)).items;
    if (node.op == OP_UNDEF)
        return value_of(builder, cg_build_undefined(builder, node.type)).items;
    Handle *halves = value_list(builder, 2);
    for (uint32_t i = 0; i < 2; i++)
        halves[i] = node.op == OP_CONCAT || (node.op == OP_ZEXT && !i) ? node_operand(builder, whole, i)
                                                                       : take_half(builder, whole, i);
    return halves;
}

// The node of which these are the halves, or 0.
static NodeId source_of(const Builder *builder, NodeId low, NodeId high) {
    if (!node_is(builder, low, OP_TRUNC) || !node_is(builder, high, OP_TRUNC))
        return 0;
    NodeId whole = node_operand(builder, low, 0), shifted = node_operand(builder, high, 0);
    int64_t count = 0;
    bool is_same = node_has_constant(builder, shifted, OP_SRL, &count) && count == builder->cache->word &&
                   node_operand(builder, shifted, 0) == whole;
    return is_same && coverage_is_pair(builder, node_at(builder, whole)->type) ? whole : 0;
}

static Operator extension_in(const Builder *builder, NodeId low, NodeId high) {
    const LoweringCache *cache = builder->cache;
    if (cg_value_equals(builder, high, 0))
        return OP_ZEXT;
    int64_t count = 0;
    bool is_sign = node_has_constant(builder, high, OP_SRA, &count) && count == cache->word - 1 &&
                   node_operand(builder, high, 0) == low;
    return is_sign && cg_builder_covers(builder, OP_SEXT, cache->pair, cache->word) ? OP_SEXT : OP_NONE;
}

NodeId cg_pair_whole(Builder *builder, Handle value) {
    ValueType pair = builder->cache->pair;
    int64_t constant = 0;
    if (value_is_node(value))
        return value;
    if (cg_builder_is_constant(builder, value, &constant))
        return node_constant(builder, pair, constant);
    const Handle *halves = value_of(builder, value).items;
    NodeId source = source_of(builder, halves[0], halves[1]);
    if (source)
        return source;
    // No other user shares an extension, so that a rule which has one in its pattern is sure to match.
    Operator extension = extension_in(builder, halves[0], halves[1]);
    if (extension)
        return cg_builder_append(builder, (Node){.op = (uint8_t)extension, .type = pair}, halves, 1);
    return cg_node_pure(builder, OP_CONCAT, pair, halves, 2);
}

// ---- Operations on whole pairs ----

static Operation on_wholes(Builder *builder, const Operation *operation) {
    Operation whole = *operation;
    for (uint32_t i = 0; i < whole.count; i++)
        if (coverage_is_pair(builder, value_type(builder, whole.operands[i])))
            whole.operands[i] = cg_pair_whole(builder, whole.operands[i]);
    if (whole.op == OP_ADD && node_is(builder, whole.operands[0], OP_SYMBOL) &&
        !node_is(builder, whole.operands[1], OP_CONSTANT))
        return (Operation){OP_ADD, whole.type, 2, {whole.operands[1], whole.operands[0]}};
    return whole;
}

// An offset joins a symbol, a frame address or an earlier offset. An address had better start from a sum that is
// computed anyway, since what that adds to may then die.
static Handle fold_offset(Builder *builder, Operation *sum, bool is_address) {
    if (sum->op != OP_ADD || !node_is(builder, sum->operands[1], OP_CONSTANT))
        return 0;
    NodeId base = sum->operands[0];
    if (node_is(builder, base, OP_SYMBOL) || node_is(builder, base, OP_FRAME))
        return cg_simplify_node(builder, sum);
    int64_t earlier = 0;
    bool may_join = node_facts(builder, base)->is_offset || (!is_address && base >= builder->scope);
    if (!may_join || !node_has_constant(builder, base, OP_ADD, &earlier))
        return 0;
    sum->operands[0] = node_operand(builder, base, 0);
    sum->operands[1] = node_constant(builder, sum->type, earlier + node_at(builder, sum->operands[1])->value);
    return cg_value_equals(builder, sum->operands[1], 0) ? sum->operands[0] : 0;
}

static bool has_zero_low_half(const Builder *builder, Handle value) {
    int64_t constant = 0;
    return cg_builder_is_constant(builder, value, &constant) && !((uint64_t)constant & bits_mask(builder->cache->word));
}

Handle cg_pair_operate(Builder *builder, const Operation *operation) {
    if (operator_has(operation->op, OPERATOR_TAKES_CARRY))
        return 0;
    Operation whole = on_wholes(builder, operation);
    Handle folded = fold_offset(builder, &whole, false);
    if (folded)
        return folded;
    // Adding a multiple of a word's range takes one step on the high half.
    if (whole.op == OP_ADD && has_zero_low_half(builder, operation->operands[1]))
        return 0;
    if (!cg_builder_covers(builder, whole.op, whole.type, whole.type) &&
        !cg_coverage_accepts_tree(builder, whole.op, whole.type, whole.operands, whole.count, 0))
        return 0;
    return cg_node_pure(builder, whole.op, whole.type, whole.operands, whole.count);
}

// Halves can be in any registers, so a comparison is not worth joining them for.
Handle cg_pair_compare(Builder *builder, const Operation *test) {
    int64_t constant = 0;
    bool has_constant = cg_builder_is_constant(builder, test->operands[1], &constant);
    if (!value_is_node(test->operands[0]) || !(has_constant || value_is_node(test->operands[1])))
        return 0;
    NodeId operands[2] = {test->operands[0], cg_pair_whole(builder, test->operands[1])};
    if (!cg_coverage_branches_on(builder, cg_node_pure(builder, test->op, TYPE_CONDITION, operands, 2)))
        return 0;
    return cg_condition_for_branch(builder, test->op, operands[0], operands[1]);
}

// The halves then need not pass through an accumulator, as they must for a carry.
Handle cg_pair_step(Builder *builder, Handle value, bool goes_up) {
    const Handle *halves = cg_wide_parts(builder, value, OP_ANYEXT);
    Handle *stepped = value_list(builder, 2);
    stepped[0] = goes_up ? cg_build_with_constant(builder, OP_ADD, halves[0], 1) : halves[0];
    BlockId side = cg_builder_new_block(builder), join = cg_builder_new_block(builder);
    cg_build_branch(builder, cg_build_with_constant(builder, OP_SETNE, stepped[0], 0), join, side, 0);
    BlockId predecessors[2] = {builder->block};
    cg_builder_start_block(builder, side);
    NodeId highs[2] = {halves[1], cg_build_with_constant(builder, OP_ADD, halves[1], goes_up ? 1 : -1)};
    predecessors[1] = builder->block;
    cg_build_jump(builder, join);
    cg_builder_start_block(builder, join);
    stepped[1] = cg_build_phi(builder, highs, predecessors, 2);
    stepped[0] = goes_up ? stepped[0] : cg_build_with_constant(builder, OP_ADD, halves[0], -1);
    return cg_wide_from_parts(builder, builder->cache->pair, stepped);
}

// ---- Addresses ----

static Handle pair_address_sum(Builder *builder, Handle base, Handle addend) {
    Operation sum = on_wholes(builder, &(Operation){OP_ADD, builder->cache->pair, 2, {base, addend}});
    Handle folded = fold_offset(builder, &sum, true);
    if (folded)
        return folded;
    NodeId left = sum.operands[0], right = sum.operands[1];
    bool has_offset = node_is(builder, right, OP_CONSTANT);
    // `table[i]` and the byte after it differ in their symbols' offsets, and share the index.
    if (has_offset && builder->cache->indexes_pairs && node_is(builder, left, OP_ADD) &&
        node_is(builder, node_operand(builder, left, 0), OP_ZEXT) &&
        node_is(builder, node_operand(builder, left, 1), OP_SYMBOL))
        return pair_address_sum(builder, node_operand(builder, left, 0),
                                cg_build_binary(builder, OP_ADD, node_operand(builder, left, 1), right));
    bool has_index = node_is(builder, left, OP_ZEXT) || node_is(builder, right, OP_ZEXT);
    if (!has_offset && !(has_index && builder->cache->indexes_pairs))
        return 0;
    NodeId first_new = builder->output->nodes.count, address = cg_node_pure(builder, OP_ADD, sum.type, sum.operands, 2);
    node_facts(builder, address)->is_offset |= address >= first_new;
    return address;
}

Handle cg_build_address_sum(Builder *builder, Handle base, Handle addend) {
    int64_t constant = 0;
    if (cg_value_equals(builder, addend, 0))
        return base;
    bool folds = cg_builder_is_constant(builder, base, &constant) && cg_builder_is_constant(builder, addend, &constant);
    Handle sum =
        coverage_is_pair(builder, value_type(builder, base)) && !folds ? pair_address_sum(builder, base, addend) : 0;
    return sum ? sum : cg_build_binary(builder, OP_ADD, base, addend);
}
