#include "lower/thread_locals.h"

#include "lower/legalise/build.h"
#include "lower/legalise/inputs.h"

struct ThreadLocals {
    Builder *builder;
    // For each input node, the input block of the latest call for it. That serves every block which it dominates.
    const Block **located_in;
};

static bool needs_locator(const Builder *builder, const Node *node) {
    return node->op == OP_SYMBOL && module_symbol(builder->context, node->detail)->needs_locator;
}

ThreadLocals *cg_thread_locals_find(Builder *builder) {
    const Function *input = builder->input;
    NodeId id = 1;
    while (id < input->nodes.count && !needs_locator(builder, function_node(input, id)))
        id++;
    if (id == input->nodes.count)
        return NULL;
    ThreadLocals *locals = ARENA_NEW(builder->arena, ThreadLocals, 1);
    *locals = (ThreadLocals){builder, ARENA_NEW(builder->arena, const Block *, input->nodes.count)};
    return locals;
}

static Handle call_locator(Builder *builder, SymbolId symbol) {
    NodeId variable = cg_node_leaf(builder, OP_SYMBOL, builder->cache->address, symbol, 0);
    Node node = {.op = OP_THREAD_LOCATOR, .type = TYPE_INTEGER(builder->machine->code_address_bits)};
    NodeId locator = cg_builder_append(builder, node, &variable, 1);
    uint32_t bytes = type_bytes(builder->pointer_type);
    Parameter result = {.type = builder->pointer_type, .alignment = bytes, .size = bytes};
    return builder->call_routine(builder, locator, &(Signature){.results = &result, .result_count = 1}, NULL);
}

static void locate(ThreadLocals *locals, NodeId id) {
    Builder *builder = locals->builder;
    const Node *node = function_node(builder->input, id);
    const Block *block = &builder->input->blocks.items[builder->input_block];
    if (!needs_locator(builder, node) || (locals->located_in[id] && flow_dominates(locals->located_in[id], block)))
        return;
    locals->located_in[id] = block;
    Handle address = call_locator(builder, node->detail);
    cg_builder_define(builder, id, cg_build_with_constant(builder, OP_ADD, address, node->value));
}

static void locate_for_phis(ThreadLocals *locals, const Block *successor) {
    const Function *input = locals->builder->input;
    for (NodeId id = successor->first_node; id < successor->end_node; id++) {
        const Node *phi = function_node(input, id);
        for (uint32_t i = 0; phi->op == OP_PHI && i < phi->operand_count; i++)
            if (input->block_lists.items[phi->detail + i] == locals->builder->input_block)
                locate(locals, function_operand(input, phi, i));
    }
}

void cg_thread_locals_locate(ThreadLocals *locals, const Node *user) {
    const Function *input = locals->builder->input;
    for (uint32_t i = 0; i < user->operand_count; i++)
        locate(locals, function_operand(input, user, i));
    const Block *block = &input->blocks.items[locals->builder->input_block];
    for (uint32_t i = 0; operator_has(user->op, OPERATOR_ENDS_BLOCK) && i < block->successor_count; i++)
        locate_for_phis(locals, &input->blocks.items[function_successor(input, block, i)]);
}
