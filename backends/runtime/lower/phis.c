#include "lower/phis.h"

#include "lower/builder/blocks.h"
#include "lower/legalise/inputs.h"
#include "lower/legalise/operations.h"
#include "lower/usage.h"

// One operand of an input phi.
typedef struct {
    NodeId phi, value;
    BlockId from;
    uint32_t next;       // from the same block; 0 ends the list
    const NodeId *nodes; // once that block is lowered
} Incoming;

typedef struct {
    NodeId input, first_output;
    BlockId block;
    uint32_t first_incoming;
} Phi;

struct Phis {
    Builder *builder;
    const uint8_t *usage;
    const ValueType *widths; // may be NULL
    ARRAY(Incoming) incoming;
    ARRAY(Phi) phis; // in the order in which they are lowered
    uint32_t next_phi;
    uint32_t *leaving; // for each input block, the first Incoming from it
};

static bool is_no_part(const Node *node) {
    return node->op == OP_NONE || operator_has(node->op, OPERATOR_BLOCKLESS);
}

static void note_phi(Phis *phis, BlockId block, NodeId id) {
    Builder *builder = phis->builder;
    const Function *input = builder->input;
    const Node *node = function_node(input, id);
    ARRAY_PUSH(builder->arena, phis->phis, (Phi){.input = id, .block = block, .first_incoming = phis->incoming.count});
    for (uint32_t i = 0; i < node->operand_count; i++) {
        BlockId from = input->block_lists.items[node->detail + i];
        ARRAY_PUSH(
            builder->arena, phis->incoming,
            (Incoming){
                .phi = id, .value = function_operand(input, node, i), .from = from, .next = phis->leaving[from]});
        phis->leaving[from] = phis->incoming.count - 1;
    }
}

Phis *cg_phis_prepare(Builder *builder, const uint8_t *usage, const ValueType *widths) {
    const Function *input = builder->input;
    Phis *phis = ARENA_NEW(builder->arena, Phis, 1);
    *phis = (Phis){.builder = builder,
                   .usage = usage,
                   .widths = widths,
                   .leaving = ARENA_NEW(builder->arena, uint32_t, input->blocks.count)};
    ARRAY_PUSH(builder->arena, phis->incoming, (Incoming){0});
    for (uint32_t i = 0; i < input->order.count; i++) {
        BlockId block = input->order.items[i];
        for (NodeId id = input->blocks.items[block].first_node;; id++) {
            const Node *node = function_node(input, id);
            if (node->op == OP_PHI)
                note_phi(phis, block, id);
            else if (!is_no_part(node))
                break;
        }
    }
    return phis;
}

// The type that the phi carries, which may lack words that are known to be zero.
static ValueType carried_type(const Phis *phis, NodeId phi) {
    return phis->widths ? phis->widths[phi] : function_node(phis->builder->input, phi)->type;
}

// Whether the phi is stepped by a constant, with a rule for whole pairs.
static bool is_stepped_whole(const Phis *phis, NodeId phi) {
    const Function *input = phis->builder->input;
    const Node *node = function_node(input, phi);
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const Node *next = function_node(input, function_operand(input, node, i));
        if (next->op == OP_ADD && function_operand(input, next, 0) == phi &&
            function_node(input, function_operand(input, next, 1))->op == OP_CONSTANT)
            return cg_coverage_takes_constant(phis->builder, OP_ADD, node->type);
    }
    return false;
}

// A pair that its users need whole stays so round a loop.
static bool is_whole_pair(const Phis *phis, NodeId phi) {
    return coverage_is_pair(phis->builder, carried_type(phis, phi)) &&
           (phis->usage[phi] & USAGE_POINTER || is_stepped_whole(phis, phi));
}

static ValueLayout layout_of(const Phis *phis, NodeId phi) {
    ValueType type = carried_type(phis, phi);
    return is_whole_pair(phis, phi) ? (ValueLayout){type, 1} : cg_value_layout(phis->builder, type);
}

// Every predecessor gives a narrow integer this extension, so that the phi has it even round a loop.
static Operator extension_of(const Phis *phis, NodeId phi) {
    ValueType type = function_node(phis->builder->input, phi)->type;
    if (type == TYPE_CONDITION)
        return OP_ZEXT;
    Operator wanted = cg_usage_extension(phis->builder, phis->usage[phi], type);
    return wanted != OP_ANYEXT && type == phis->builder->cache->extended_type ? OP_SEXT : wanted;
}

// A bit of the phi is known if it is the same from every predecessor. One that is not lowered yet, such as the end of a
// loop, stands as node 0, of which nothing is known.
static void learn_from_predecessors(const Phis *phis, const Phi *phi, uint32_t piece) {
    const Builder *builder = phis->builder;
    Facts common = {.known = {UINT64_MAX, UINT64_MAX}, .sign_bits = UINT32_MAX};
    for (uint32_t i = 0; i < function_node(builder->input, phi->input)->operand_count; i++) {
        const Incoming *incoming = &phis->incoming.items[phi->first_incoming + i];
        const Facts *facts = node_facts(builder, incoming->nodes ? incoming->nodes[piece] : 0);
        common.known.zeros &= facts->known.zeros;
        common.known.ones &= facts->known.ones;
        common.sign_bits = facts->sign_bits < common.sign_bits ? facts->sign_bits : common.sign_bits;
    }
    *node_facts(builder, phi->first_output + piece) = common;
}

NodeId cg_phis_begin_block(Phis *phis) {
    Builder *builder = phis->builder;
    NodeId rest = builder->input->blocks.items[builder->input_block].first_node;
    for (; phis->next_phi < phis->phis.count && phis->phis.items[phis->next_phi].block == builder->input_block;
         phis->next_phi++) {
        Phi *phi = &phis->phis.items[phis->next_phi];
        const Node *input = function_node(builder->input, phi->input);
        ValueLayout layout = layout_of(phis, phi->input);
        NodeId *nodes = value_list(builder, layout.count);
        builder->line = input->line;
        phi->first_output = builder->output->nodes.count;
        for (uint32_t i = 0; i < layout.count; i++) {
            nodes[i] = cg_builder_append(builder, (Node){.op = OP_PHI, .type = layout.type}, NULL, 0);
            learn_from_predecessors(phis, phi, i);
        }
        if (type_is_integer(input->type))
            cg_builder_assume_extended(builder, nodes[0], extension_of(phis, phi->input), input->type);
        rest = phi->input + 1;
        ValueType type = carried_type(phis, phi->input);
        Handle value = is_whole_pair(phis, phi->input) ? nodes[0] : cg_value_assemble(builder, type, nodes);
        cg_builder_define(builder, phi->input, value);
    }
    // An extension may append nodes, which must not come between the phis.
    for (NodeId id = builder->input->blocks.items[builder->input_block].first_node; phis->widths && id < rest; id++) {
        const Node *input = function_node(builder->input, id);
        if (input->op == OP_PHI && phis->widths[id] != input->type)
            cg_builder_define(builder, id, cg_build_resize(builder, OP_ZEXT, input->type, builder->inputs[id]));
    }
    return rest;
}

void cg_phis_leave_block(Phis *phis) {
    Builder *builder = phis->builder;
    for (uint32_t at = phis->leaving[builder->input_block]; at; at = phis->incoming.items[at].next) {
        Incoming *incoming = &phis->incoming.items[at];
        Handle value = cg_builder_input(builder, incoming->value);
        if (carried_type(phis, incoming->phi) != value_type(builder, value))
            value = cg_build_resize(builder, OP_ANYEXT, carried_type(phis, incoming->phi), value);
        NodeId *nodes = value_list(builder, layout_of(phis, incoming->phi).count);
        if (is_whole_pair(phis, incoming->phi))
            *nodes = cg_pair_whole(builder, value);
        else
            cg_value_flatten(builder, value, extension_of(phis, incoming->phi), nodes);
        incoming->nodes = nodes;
    }
}

NodeId cg_phis_incoming(const Phis *phis, NodeId phi) {
    uint32_t at = phis->leaving[phis->builder->input_block];
    while (at && phis->incoming.items[at].phi != phi)
        at = phis->incoming.items[at].next;
    return phis->incoming.items[at].value;
}

static void fill_operands(const Phis *phis, const Phi *phi, uint32_t predecessors, const NodeId **from_block) {
    Builder *builder = phis->builder;
    Function *output = builder->output;
    const Node *input = function_node(builder->input, phi->input);
    for (uint32_t i = 0; i < input->operand_count; i++) {
        const Incoming *incoming = &phis->incoming.items[phi->first_incoming + i];
        from_block[incoming->from] = incoming->nodes;
    }
    uint32_t count = layout_of(phis, phi->input).count;
    for (uint32_t piece = 0; piece < count; piece++) {
        Node *node = node_at(builder, phi->first_output + piece);
        node->detail = predecessors;
        node->first_operand = output->operands.count;
        for (uint32_t at = builder->notes.items[phi->block].last_edge; at; at = builder->edges.items[at].next)
            ARRAY_PUSH(builder->arena, output->operands, from_block[builder->edges.items[at].input_from][piece]);
        node->operand_count = output->operands.count - node->first_operand;
    }
}

void cg_phis_finish(Phis *phis) {
    Builder *builder = phis->builder;
    const NodeId **from_block = ARENA_NEW(builder->arena, const NodeId *, builder->input->blocks.count);
    uint32_t predecessors = 0;
    for (uint32_t i = 0; i < phis->phis.count; i++) {
        const Phi *phi = &phis->phis.items[i];
        if (i == 0 || phi[-1].block != phi->block) {
            predecessors = builder->output->block_lists.count;
            for (uint32_t at = builder->notes.items[phi->block].last_edge; at; at = builder->edges.items[at].next)
                ARRAY_PUSH(builder->arena, builder->output->block_lists, builder->edges.items[at].from);
        }
        fill_operands(phis, phi, predecessors, from_block);
    }
}
