// The users of a condition: branches, selects and extensions. Whichever of them has no rule is made from another.
#include "lower/builder/blocks.h"
#include "lower/legalise/operations.h"
#include "lower/legalise/vectors.h"

// A select with no rule becomes a branch whose two sides are empty and meet at a phi. The latest is remembered, so that
// the next select on the same condition, such as the other word of a wide one, only adds a phi.
typedef struct SelectBranch {
    Handle condition;
    BlockId predecessors[2], join; // the first is the one for true
    NodeId first_new;              // nodes from here on are not there yet when the branch is taken
} SelectBranch;

// Turns a condition that is a bit in a register into a test of that register.
static Handle as_test(Builder *builder, Handle condition) {
    if (value_kind(builder, condition) != VALUE_HELD)
        return condition;
    ValueType holding = cg_builder_holding_type(builder, TYPE_CONDITION);
    NodeId bit = cg_build_resize(builder, OP_ZEXT, holding, condition);
    Handle test = cg_build_with_constant(builder, OP_SETNE, bit, 0);
    int64_t constant = 0;
    if (value_kind(builder, test) == VALUE_HELD && !cg_builder_is_constant(builder, test, &constant))
        cg_coverage_fail(builder, OP_SETNE, TYPE_CONDITION, (Handle[]){bit, bit}, 2);
    return test;
}

// A test as 0 or 1 in a register, of the type wanted or any other, or 0 if no rule does that.
static NodeId extend_by_rule(Builder *builder, Handle test, ValueType wanted, bool *inverted) {
    ValueType type = wanted;
    NodeId node = cg_condition_node(builder, test, OP_ZEXT, type, inverted);
    for (ValueType other = TYPE_CONDITION; !node && (other = coverage_wider_type(builder, other));)
        if (other != wanted)
            node = cg_condition_node(builder, test, OP_ZEXT, type = other, inverted);
    return node ? cg_node_pure(builder, OP_ZEXT, type, &node, 1) : 0;
}

// The node for a branch or a select: the test itself, or else a test of its value in a register.
static NodeId node_for(Builder *builder, Handle test, Operator user, ValueType type, bool *inverted) {
    NodeId node = cg_condition_node(builder, test, user, type, inverted);
    if (node)
        return node;
    bool bit_inverted = false;
    NodeId bit = extend_by_rule(builder, test, cg_builder_holding_type(builder, TYPE_CONDITION), &bit_inverted);
    if (!bit)
        return 0;
    for (ValueType held = node_at(builder, bit)->type; held && !node; held = coverage_wider_type(builder, held)) {
        LoweredValue nonzero = {.type = TYPE_CONDITION, .kind = VALUE_TEST, .op = bit_inverted ? OP_SETEQ : OP_SETNE};
        nonzero.operands[0] = cg_build_resize(builder, OP_ZEXT, held, bit);
        nonzero.operands[1] = node_constant(builder, held, 0);
        node = cg_condition_node(builder, cg_value_new(builder, nonzero), user, type, inverted);
    }
    return node;
}

// ---- Branches ----

static void branch_on_logic(Builder *builder, const LoweredValue *logic, BlockId if_true, BlockId if_false,
                            float taken) {
    BlockId second = cg_builder_new_block(builder);
    // `a || b` can reach `if_true` from either test, and each is given half of that chance; likewise `a && b` and
    // `if_false`. `late` is the second test's chance once the first has not left.
    float early = (logic->op == OP_OR ? taken : 1 - taken) / 2;
    float late = early / (1 - early);
    if (logic->op == OP_OR)
        cg_build_branch(builder, logic->operands[0], if_true, second, taken > 0 ? early : 0);
    else
        cg_build_branch(builder, logic->operands[0], second, if_false, taken > 0 ? 1 - early : 0);
    cg_builder_start_block(builder, second);
    late = logic->op == OP_OR ? late : 1 - late;
    cg_build_branch(builder, logic->operands[1], if_true, if_false, taken > 0 ? late : 0);
}

void cg_build_branch(Builder *builder, Handle condition, BlockId if_true, BlockId if_false, float taken) {
    int64_t constant = 0;
    condition = as_test(builder, condition);
    if (if_true == if_false || cg_builder_is_constant(builder, condition, &constant)) {
        cg_build_jump(builder, constant ? if_true : if_false);
        return;
    }
    LoweredValue test = value_of(builder, condition);
    if (test.kind == VALUE_LOGIC) {
        branch_on_logic(builder, &test, if_true, if_false, taken);
        return;
    }
    bool inverted = false;
    NodeId node = node_for(builder, condition, OP_BRCOND, TYPE_NONE, &inverted);
    if (!node) {
        NodeId zero = node_constant(builder, builder->cache->word, 0);
        cg_coverage_fail(builder, OP_SETNE, TYPE_CONDITION, (Handle[]){zero, zero}, 2);
    }
    cg_builder_append(builder, (Node){.op = OP_BRCOND}, &node, 1);
    builder->output->blocks.items[builder->block].taken = inverted && taken > 0 ? 1 - taken : taken;
    cg_builder_end_block(builder, inverted ? (BlockId[]){if_false, if_true} : (BlockId[]){if_true, if_false}, 2);
}

// ---- Selects ----

static bool belongs_to_block(const Builder *builder, NodeId node) {
    return !operator_has(node_at(builder, node)->op, OPERATOR_BLOCKLESS);
}

static bool can_join_choice(const Builder *builder, Handle condition, NodeId if_true, NodeId if_false) {
    const SelectBranch *choice = builder->choice;
    if (!choice || choice->condition != condition || choice->join != builder->block)
        return false;
    NodeId last = builder->output->nodes.count - 1;
    while (!belongs_to_block(builder, last))
        last--;
    return node_is(builder, last, OP_PHI) && (if_true < choice->first_new || !belongs_to_block(builder, if_true)) &&
           (if_false < choice->first_new || !belongs_to_block(builder, if_false));
}

static void start_choice(Builder *builder, Handle condition) {
    if (!builder->choice)
        builder->choice = ARENA_NEW(builder->arena, SelectBranch, 1);
    SelectBranch choice = {.condition = condition, .first_new = builder->output->nodes.count};
    NodeId scope = builder->scope;
    // Several tests may lead to each side, and then both need a block.
    bool is_single = value_kind(builder, condition) == VALUE_TEST;
    choice.join = cg_builder_new_block(builder);
    choice.predecessors[0] = is_single ? builder->block : cg_builder_new_block(builder);
    choice.predecessors[1] = cg_builder_new_block(builder);
    cg_build_branch(builder, condition, is_single ? choice.join : choice.predecessors[0], choice.predecessors[1], 0);
    for (uint32_t side = is_single; side < 2; side++) {
        cg_builder_start_block(builder, choice.predecessors[side]);
        cg_build_jump(builder, choice.join);
    }
    cg_builder_start_block(builder, choice.join);
    if (is_single)
        builder->scope = scope;
    *builder->choice = choice;
}

static NodeId select_by_branch(Builder *builder, Handle condition, NodeId if_true, NodeId if_false) {
    if (!can_join_choice(builder, condition, if_true, if_false))
        start_choice(builder, condition);
    return cg_build_phi(builder, (NodeId[]){if_true, if_false}, builder->choice->predecessors, 2);
}

static bool has_select_rules(const Builder *builder) {
    return builder->cache->end_group[OP_SELECT] != 0;
}

static NodeId select_by_rule(Builder *builder, Handle condition, NodeId if_true, NodeId if_false) {
    if (!has_select_rules(builder))
        return 0;
    if (value_kind(builder, condition) == VALUE_LOGIC && builder->cache->is_narrow)
        return 0;
    if (value_kind(builder, condition) == VALUE_LOGIC)
        condition = as_test(builder, cg_value_settle(builder, condition));
    if (value_kind(builder, condition) != VALUE_TEST)
        return 0;
    ValueType type = node_at(builder, if_true)->type;
    for (ValueType wider = type; wider; wider = coverage_wider_type(builder, wider)) {
        bool inverted = false;
        NodeId operands[3] = {node_for(builder, condition, OP_SELECT, wider, &inverted)};
        if (!operands[0])
            continue;
        operands[1 + inverted] = cg_build_resize(builder, OP_ANYEXT, wider, if_true);
        operands[2 - inverted] = cg_build_resize(builder, OP_ANYEXT, wider, if_false);
        return cg_build_resize(builder, OP_ANYEXT, type, cg_node_pure(builder, OP_SELECT, wider, operands, 3));
    }
    return 0;
}

static NodeId select_node(Builder *builder, Handle condition, NodeId if_true, NodeId if_false) {
    if (if_true == if_false)
        return if_true;
    NodeId node = select_by_rule(builder, condition, if_true, if_false);
    return node ? node : select_by_branch(builder, condition, if_true, if_false);
}

static bool extends_without_branch(Builder *builder, Handle condition, ValueType type) {
    bool inverted = false;
    return value_kind(builder, condition) == VALUE_TEST && extend_by_rule(builder, condition, type, &inverted);
}

// Between integers, of which one at least is a constant, by arithmetic on the condition's value.
static NodeId select_by_arithmetic(Builder *builder, Handle condition, NodeId if_true, NodeId if_false) {
    ValueType type = node_at(builder, if_true)->type;
    int64_t yes = 0;
    int64_t no = 0;
    bool has_yes = cg_builder_is_constant(builder, if_true, &yes);
    bool has_no = cg_builder_is_constant(builder, if_false, &no);
    if (!type_is_integer(type) || (!has_yes && !has_no) || !extends_without_branch(builder, condition, type))
        return 0;
    uint64_t rise = ((uint64_t)yes - (uint64_t)no) & bits_mask(type);
    uint64_t fall = (0 - rise) & bits_mask(type);
    if (has_yes && has_no && (bits_is_power_of_two(rise) || bits_is_power_of_two(fall))) {
        bool rises = bits_is_power_of_two(rise);
        NodeId bit = cg_build_resize(builder, OP_ZEXT, type, rises ? condition : cg_condition_not(builder, condition));
        return cg_build_with_constant(
            builder, OP_ADD, cg_build_with_constant(builder, OP_SHL, bit, bits_trailing_zeros(rise)), rises ? no : yes);
    }
    bool masks_true = has_no && (no == 0 || no == -1);
    if (has_select_rules(builder) || (!masks_true && !(has_yes && (yes == 0 || yes == -1))))
        return 0;
    bool clears = (masks_true ? no : yes) == 0;
    NodeId mask = cg_build_resize(builder, OP_SEXT, type,
                                  masks_true == clears ? condition : cg_condition_not(builder, condition));
    return cg_build_binary(builder, clears ? OP_AND : OP_OR, masks_true ? if_true : if_false, mask);
}

static Handle select_condition(Builder *builder, Handle condition, Handle if_true, Handle if_false) {
    if (cg_value_equals(builder, if_true, -1))
        return cg_build_binary(builder, OP_OR, condition, if_false);
    if (cg_value_equals(builder, if_false, -1))
        return cg_build_binary(builder, OP_OR, cg_condition_not(builder, condition), if_true);
    Handle yes = cg_build_binary(builder, OP_AND, condition, if_true);
    if (cg_value_equals(builder, if_false, 0))
        return yes;
    return cg_build_binary(builder, OP_OR, yes,
                           cg_build_binary(builder, OP_AND, cg_condition_not(builder, condition), if_false));
}

// A constant arm takes the extension that the other has, so that the result has it too.
static Operator arm_extension(const Builder *builder, Handle arm, Handle other) {
    int64_t constant = 0;
    if (value_kind(builder, arm) != VALUE_HELD || !cg_builder_is_constant(builder, arm, &constant))
        return OP_ANYEXT;
    return cg_narrow_cheaper_extension(builder, arm, other);
}

Handle cg_build_select(Builder *builder, Handle condition, Handle if_true, Handle if_false) {
    ValueType type = value_type(builder, if_true);
    if (type_is_vector(value_type(builder, condition)))
        return cg_vector_operate(builder, OP_SELECT, type, (Handle[]){condition, if_true, if_false}, 3);
    if (if_true == if_false || cg_value_is_undefined(builder, if_false))
        return if_true;
    if (cg_value_is_undefined(builder, if_true))
        return if_false;
    if (type == TYPE_CONDITION)
        return select_condition(builder, condition, if_true, if_false);
    int64_t constant = 0;
    condition = as_test(builder, condition);
    if (cg_builder_is_constant(builder, condition, &constant))
        return constant ? if_true : if_false;

    // The side for false has a block of its own, so a constant is best made there.
    if (builder->cache->is_narrow && cg_builder_is_constant(builder, if_true, &constant) &&
        !cg_builder_is_constant(builder, if_false, &constant))
        return cg_build_select(builder, cg_condition_not(builder, condition), if_false, if_true);

    uint32_t count = cg_value_layout(builder, type).count;
    NodeId *yes = value_list(builder, count * 2);
    NodeId *no = yes + count;
    cg_value_flatten(builder, if_true, arm_extension(builder, if_true, if_false), yes);
    cg_value_flatten(builder, if_false, arm_extension(builder, if_false, if_true), no);
    NodeId computed = count == 1 ? select_by_arithmetic(builder, condition, *yes, *no) : 0;
    for (uint32_t i = 0; i < count; i++)
        yes[i] = computed ? computed : select_node(builder, condition, yes[i], no[i]);
    return cg_value_assemble(builder, type, yes);
}

// ---- Extensions ----

// The register that a test compares with zero, if that is already 0 or 1.
static NodeId tested_bit(const Builder *builder, const LoweredValue *test) {
    bool is_bit = !test->is_fixed && (test->op == OP_SETNE || test->op == OP_SETEQ) &&
                  cg_value_equals(builder, test->operands[1], 0) &&
                  cg_node_is_extended(builder, test->operands[0], OP_ZEXT, 1);
    return is_bit ? test->operands[0] : 0;
}

static NodeId test_as_bit(Builder *builder, ValueType type, Handle condition, bool *inverted) {
    LoweredValue test = value_of(builder, condition);
    NodeId bit = tested_bit(builder, &test);
    *inverted = test.op == OP_SETEQ;
    if (bit)
        return bit;
    NodeId left = test.operands[0];
    if (!test.is_fixed && (test.op == OP_SETLT || test.op == OP_SETGE) &&
        cg_value_equals(builder, test.operands[1], 0) &&
        cg_builder_covers(builder, OP_SRL, node_at(builder, left)->type, node_at(builder, left)->type)) {
        *inverted = test.op == OP_SETGE;
        return cg_build_with_constant(builder, OP_SRL, left, node_at(builder, left)->type - 1);
    }
    bit = extend_by_rule(builder, condition, type, inverted);
    if (bit)
        return bit;
    *inverted = false;
    NodeId one = node_constant(builder, type, 1);
    return select_node(builder, condition, one, node_constant(builder, type, 0));
}

// Whether the condition is `a != b || c != d` and so on, in one type. With `joint` OP_AND, `a == b && c == d`.
static bool is_about_differences(Builder *builder, Handle condition, Operator joint, ValueType *type) {
    LoweredValue value = value_of(builder, condition);
    if (value.kind == VALUE_LOGIC)
        return value.op == joint && is_about_differences(builder, value.operands[0], joint, type) &&
               is_about_differences(builder, value.operands[1], joint, type);
    if (value.kind != VALUE_TEST || value.is_fixed || value.negated ||
        value.op != (joint == OP_OR ? OP_SETNE : OP_SETEQ))
        return false;
    ValueType compared = node_at(builder, value.operands[0])->type;
    *type = *type ? *type : compared;
    return compared == *type && type_is_integer(compared);
}

static Handle join_differences(Builder *builder, Handle condition) {
    LoweredValue value = value_of(builder, condition);
    if (value.kind == VALUE_TEST)
        return cg_build_binary(builder, OP_XOR, value.operands[0], value.operands[1]);
    Handle left = join_differences(builder, value.operands[0]);
    return cg_build_binary(builder, OP_OR, left, join_differences(builder, value.operands[1]));
}

NodeId cg_choice_extend(Builder *builder, Operator extension, ValueType type, Handle condition) {
    LoweredValue value = value_of(builder, condition);
    bool inverted = false;
    NodeId bit = 0;
    ValueType compared = TYPE_NONE;
    if (value.kind == VALUE_LOGIC && builder->cache->is_narrow) {
        // Each test would need a branch of its own.
        NodeId one = node_constant(builder, type, 1);
        bit = select_node(builder, condition, one, node_constant(builder, type, 0));
    } else if (value.kind == VALUE_LOGIC && builder->machine->minimises_size &&
               is_about_differences(builder, condition, value.op, &compared)) {
        Operator test = value.op == OP_OR ? OP_SETNE : OP_SETEQ;
        return cg_build_resize(builder, extension, type,
                               cg_build_with_constant(builder, test, join_differences(builder, condition), 0));
    } else if (value.kind == VALUE_LOGIC) {
        NodeId left = cg_build_resize(builder, OP_ZEXT, type, value.operands[0]);
        bit = cg_build_binary(builder, value.op, left, cg_build_resize(builder, OP_ZEXT, type, value.operands[1]));
    } else {
        NodeId node = extension == OP_SEXT ? cg_condition_node(builder, condition, OP_SEXT, type, &inverted) : 0;
        if (node)
            return cg_build_with_constant(builder, OP_XOR, cg_node_pure(builder, OP_SEXT, type, &node, 1),
                                          -(int64_t)inverted);
        bit = cg_build_resize(builder, OP_ZEXT, type, test_as_bit(builder, type, condition, &inverted));
    }
    int64_t count = 0;
    if (extension == OP_SEXT && !inverted && !builder->cache->is_narrow &&
        node_has_constant(builder, bit, OP_SRL, &count) && count + 1 == type &&
        cg_builder_covers(builder, OP_SRA, type, type))
        return cg_build_with_constant(builder, OP_SRA, node_operand(builder, bit, 0), count);
    if (extension == OP_SEXT)
        return inverted ? cg_build_with_constant(builder, OP_ADD, bit, -1)
                        : cg_build_binary(builder, OP_SUB, node_constant(builder, type, 0), bit);
    bit = cg_build_with_constant(builder, OP_XOR, bit, inverted);
    // Note which test the bit stands for, so that a branch on the bit can make that test directly. Not so if the bit
    // existed before: testing it is then cheaper than keeping the test's operands alive.
    if (value.kind == VALUE_TEST && bit >= builder->scope && !tested_bit(builder, &value) &&
        !node_is(builder, bit, OP_CONSTANT) && bit > value.operands[0] && bit > value.operands[1])
        node_facts(builder, bit)->derived = condition;
    return bit;
}
