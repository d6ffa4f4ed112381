#include "lower/selects.h"

#include "lower/builder/blocks.h"
#include "lower/legalise/inputs.h"
#include "lower/legalise/operations.h"

// Neighbouring selects on one condition are a group, and share a branch. It is made where the last of them stands.
typedef struct SelectRole {
    uint32_t use_count;
    NodeId leader; // the last select of the group that this node is in, or that alone needs it; 0: none
    NodeId first;  // for a leader: the first such node
    uint8_t side;  // the operand of a select that needs the node; 0 for the selects themselves
} SelectRole;

// Between two constants, arithmetic on the condition may do with no branch.
static bool is_branching_select(const Builder *builder, const Node *node) {
    const Function *input = builder->input;
    if (node->op != OP_SELECT || !type_is_integer(node->type) || node->type == TYPE_CONDITION ||
        operator_has(function_node(input, function_operand(input, node, 0))->op, OPERATOR_BLOCKLESS))
        return false;
    return builder->cache->is_narrow || function_node(input, function_operand(input, node, 1))->op != OP_CONSTANT ||
           function_node(input, function_operand(input, node, 2))->op != OP_CONSTANT;
}

static bool can_wait(const Node *node) {
    return type_is_integer(node->type) && (operator_has(node->op, OPERATOR_PLAIN) || operator_resizes(node->op));
}

static void claim_operands(const Selects *selects, const Block *block, NodeId id) {
    const Function *input = selects->builder->input;
    const Node *node = function_node(input, id);
    const SelectRole *role = &selects->roles[id];
    selects->roles[role->leader].first = id;
    for (uint32_t i = !role->side; i < node->operand_count; i++) {
        NodeId operand = function_operand(input, node, i);
        if (operand >= block->first_node && operand < id && selects->roles[operand].use_count == 1 &&
            can_wait(function_node(input, operand)))
            selects->roles[operand] =
                (SelectRole){.leader = role->leader, .side = role->side ? role->side : (uint8_t)i};
    }
}

// Whether the select can wait for `leader`: nothing up to there uses it.
static bool joins_group(const Function *input, NodeId id, NodeId leader) {
    enum { FARTHEST = 12 };
    if (!leader || leader - id > FARTHEST ||
        function_operand(input, function_node(input, id), 0) !=
            function_operand(input, function_node(input, leader), 0))
        return false;
    for (NodeId later = id + 1; later <= leader; later++)
        for (uint32_t i = 0; i < function_node(input, later)->operand_count; i++)
            if (function_operand(input, function_node(input, later), i) == id)
                return false;
    return true;
}

Selects *cg_selects_find(Builder *builder, NodeLowerer *lower, const void *lowering) {
    const Function *input = builder->input;
    if (builder->cache->end_group[OP_SELECT])
        return NULL;
    Selects *selects = ARENA_NEW(builder->arena, Selects, 1);
    *selects = (Selects){builder, lower, lowering, ARENA_NEW(builder->arena, SelectRole, input->nodes.count)};
    for (const Node *node = input->nodes.items; node < input->nodes.items + input->nodes.count; node++)
        for (uint32_t i = 0; node->op != OP_NONE && i < node->operand_count; i++)
            selects->roles[function_operand(input, node, i)].use_count++;
    if (input->calls_returns_twice) // nothing may wait until after setjmp: see sink.c
        return selects;
    for (const Block *block = input->blocks.items; block < input->blocks.items + input->blocks.count; block++) {
        NodeId leader = 0;
        for (NodeId id = block->end_node; id-- > block->first_node;) {
            if (is_branching_select(builder, function_node(input, id)))
                selects->roles[id].leader = leader = joins_group(input, id, leader) ? leader : id;
            if (selects->roles[id].leader)
                claim_operands(selects, block, id);
        }
    }
    return selects;
}

static bool has_role(const Selects *selects, NodeId id, NodeId leader, uint32_t side) {
    return selects->roles[id].leader == leader && selects->roles[id].side == side;
}

// How much a side has to do: its own operations count for more than the constants that it gives.
static uint32_t work_on(const Selects *selects, NodeId leader, uint32_t side) {
    const Function *input = selects->builder->input;
    uint32_t work = 0;
    for (NodeId id = selects->roles[leader].first; id <= leader; id++) {
        if (has_role(selects, id, leader, side))
            work |= 2;
        else if (has_role(selects, id, leader, 0))
            work |= operator_has(function_node(input, function_operand(input, function_node(input, id), side))->op,
                                 OPERATOR_BLOCKLESS);
    }
    return work;
}

typedef ARRAY(NodeId) ArmWords;

static ArmWords lower_side(const Selects *selects, NodeId leader, uint32_t side) {
    Builder *builder = selects->builder;
    ArmWords words = {0};
    for (NodeId id = selects->roles[leader].first; id <= leader; id++) {
        const Node *node = function_node(builder->input, id);
        if (has_role(selects, id, leader, side))
            selects->lower(selects->lowering, id);
        if (!has_role(selects, id, leader, 0))
            continue;
        uint32_t count = cg_value_layout(builder, node->type).count;
        ARRAY_RESERVE(builder->arena, words, count);
        cg_value_flatten(builder, builder_operand(builder, node, side), OP_ANYEXT, words.items + words.count);
        words.count += count;
    }
    return words;
}

static void join_sides(const Selects *selects, NodeId leader, const ArmWords *sides, const BlockId *ends) {
    Builder *builder = selects->builder;
    NodeId *words = sides[0].items;
    for (uint32_t i = 0; i < sides[0].count; i++)
        if (words[i] != sides[1].items[i])
            words[i] = cg_build_phi(builder, (NodeId[]){words[i], sides[1].items[i]}, ends, 2);
    for (NodeId id = selects->roles[leader].first; id <= leader; id++) {
        if (!has_role(selects, id, leader, 0))
            continue;
        ValueType type = function_node(builder->input, id)->type;
        cg_builder_define(builder, id, cg_value_assemble(builder, type, words));
        words += cg_value_layout(builder, type).count;
    }
}

// The side with less to do needs no block of its own, if one branch decides.
static void lower_group(const Selects *selects, NodeId leader) {
    Builder *builder = selects->builder;
    Handle condition = builder_operand(builder, function_node(builder->input, leader), 0);
    uint32_t work[2] = {work_on(selects, leader, 1), work_on(selects, leader, 2)};
    uint32_t lighter = work[1] < work[0];
    bool is_direct = work[lighter] < 2 && value_kind(builder, condition) == VALUE_TEST;
    BlockId join = cg_builder_new_block(builder), starts[2] = {0}, ends[2] = {0};
    ArmWords sides[2] = {{0}};
    for (uint32_t i = 0; i < 2; i++)
        starts[i] = is_direct && i == lighter ? join : cg_builder_new_block(builder);
    if (is_direct)
        sides[lighter] = lower_side(selects, leader, lighter + 1);
    cg_build_branch(builder, condition, starts[0], starts[1], 0);
    ends[lighter] = builder->block;
    for (uint32_t i = 0; i < 2; i++) {
        if (starts[i] == join)
            continue;
        cg_builder_start_block(builder, starts[i]);
        sides[i] = lower_side(selects, leader, i + 1);
        ends[i] = builder->block;
        cg_build_jump(builder, join);
    }
    cg_builder_start_block(builder, join);
    join_sides(selects, leader, sides, ends);
}

bool cg_selects_lower(const Selects *selects, NodeId id) {
    if (selects->roles[id].leader == id)
        lower_group(selects, id);
    return selects->roles[id].leader;
}
