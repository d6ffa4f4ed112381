// Says what memory a selected instruction touches, from the loads and stores of the IR that its tile covers.
#include "select/selector.h"

#include <stdlib.h>

enum { MOST_ACCESSES = 8 };

typedef struct {
    NodeId nodes[MOST_ACCESSES];
    uint32_t count; // may pass MOST_ACCESSES, and then the rest are not kept
} CoveredAccesses;

static void find_in_tile(const Selector *selector, const Tile *tile, CoveredAccesses *found);

static void find_in_pattern(const Selector *selector, const Tile *tile, const Expression *pattern, NodeId id,
                            CoveredAccesses *found) {
    if (pattern->op == OP_VARIABLE) {
        const Nonterminal *inner = tile_nonterminal(selector, tile, (uint32_t)pattern->value);
        if (inner && inner->kind != NONTERMINAL_BANK && selector_choices(selector, id)[inner->slot].holds_load) {
            Tile operand;
            cg_match_again(selector, tile_inner_rule(selector, tile, (uint32_t)pattern->value), id, &operand);
            find_in_tile(selector, &operand, found);
        }
        return;
    }
    const Node *node = selector_node(selector, id);
    if (node->op == OP_BY_RULE)
        return;
    if ((node->op == OP_LOAD || node->op == OP_STORE) && found->count++ < MOST_ACCESSES)
        found->nodes[found->count - 1] = id;
    for (uint32_t i = 0; i < pattern->child_count && i < node->operand_count; i++)
        find_in_pattern(selector, tile, expression_child(selector->machine, pattern, i),
                        function_operand(selector->function, node, i), found);
}

static void find_in_tile(const Selector *selector, const Tile *tile, CoveredAccesses *found) {
    find_in_pattern(selector, tile, expression_at(selector->machine, tile->rule->pattern), tile->root, found);
}

static void add_sizes(const Machine *machine, const Expression *effect, AccessSizes *sizes) {
    if (effect->op == OP_LOAD)
        sizes->loaded |= (uint16_t)type_bytes(effect->type);
    if (effect->op == OP_STORE)
        sizes->stored |= (uint16_t)type_bytes(expression_child(machine, effect, 0)->type);
    for (uint32_t i = 0; i < effect->child_count; i++)
        add_sizes(machine, expression_child(machine, effect, i), sizes);
}

static AccessSizes sizes_of(const Selector *selector, Opcode opcode) {
    AccessSizes *sizes = &selector->cache->access_sizes[opcode];
    if (!sizes->loaded && !sizes->stored)
        for (const ExpressionId *id = selector->machine->instructions[opcode].effects; *id; id++)
            add_sizes(selector->machine, expression_at(selector->machine, *id), sizes);
    return *sizes;
}

static int compare_with_node(const void *node, const void *address) {
    NodeId wanted = *(const NodeId *)node, found = ((const FrameAddress *)address)->node;
    return (wanted > found) - (wanted < found);
}

static void find_object(const Selector *selector, NodeId id, MemoryOperand *access) {
    const Node *node = selector_node(selector, id);
    uint32_t shift = space_shift(selector->machine->spaces, access->space);
    uint64_t added = 0;
    if (node->op == OP_ADD && !(node->flags & NODE_INVARIANT) &&
        selector_node(selector, selector_operand(selector, id, 1))->op == OP_CONSTANT) {
        added = (uint64_t)selector_node(selector, selector_operand(selector, id, 1))->value;
        id = selector_operand(selector, id, 0);
        node = selector_node(selector, id);
    }
    const Frame *frame = selector->function->frame;
    // An alias, or a weak definition, may turn out to be another symbol's memory.
    const Symbol *symbol = node->op == OP_SYMBOL ? module_symbol(selector->context, node->detail) : NULL;
    if (symbol && symbol->kind == SYMBOL_DATA && symbol->defined && symbol->linkage != LINKAGE_WEAK) {
        access->object_kind = OBJECT_SYMBOL;
        access->object = symbol->leader ? symbol->leader : node->detail; // one may be reached from another
        access->offset = (int64_t)((symbol->distance + (uint64_t)node->value + added) << shift);
    }
    if (!frame->addresses.count || !(node->op == OP_REGISTER || node->flags & NODE_INVARIANT))
        return;
    const FrameAddress *address =
        bsearch(&id, frame->addresses.items, frame->addresses.count, sizeof *address, compare_with_node);
    if (!address || address->object == frame->outgoing_end_object)
        return;
    access->object_kind = address->object == frame->incoming_object   ? OBJECT_INCOMING
                          : address->object == frame->outgoing_object ? OBJECT_OUTGOING
                                                                      : OBJECT_STACK;
    access->object = access->object_kind == OBJECT_STACK ? address->object : 0;
    access->offset = (int64_t)((uint64_t)address->offset + (added << shift));
}

static MemoryOperand operand_for(const Selector *selector, NodeId id, uint32_t size) {
    const Node *node = selector_node(selector, id);
    bool stores = node->op == OP_STORE;
    MemoryOperand access = {.space = (uint8_t)node->detail,
                            .stores = stores,
                            .is_volatile = node->flags & NODE_VOLATILE,
                            .ordering = (uint8_t)node_ordering(node)};
    // A machine may load a whole line to get at one word. Then nothing is known of what the instruction touches.
    if (size != type_bytes(stores ? selector_node(selector, selector_operand(selector, id, 0))->type : node->type))
        return access;
    access.size = (uint16_t)size;
    find_object(selector, selector_operand(selector, id, stores), &access);
    return access;
}

void cg_accesses_describe(Selector *selector) {
    CoveredAccesses found;
    found.count = 0;
    find_in_tile(selector, selector->tile, &found);
    CodeInstruction *instruction = selector_last(selector);
    AccessSizes sizes = sizes_of(selector, instruction->opcode);
    uint32_t unexplained =
        code_info(selector->code, instruction)->properties & (INSTRUCTION_LOADS | INSTRUCTION_STORES);
    for (uint32_t i = 0; found.count <= MOST_ACCESSES && i < found.count; i++) {
        bool stores = selector_node(selector, found.nodes[i])->op == OP_STORE;
        uint32_t size = stores ? sizes.stored : sizes.loaded;
        if (size)
            cg_code_add_memory(selector->code, instruction, operand_for(selector, found.nodes[i], size));
        unexplained &= size ? ~(uint32_t)(stores ? INSTRUCTION_STORES : INSTRUCTION_LOADS) : UINT32_MAX;
    }
    // A list that left out an access would promise too much.
    if (unexplained)
        instruction->memory_count = 0;
}
