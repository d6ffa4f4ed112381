#include "lower/bases.h"

#include "ir/bindings.h"
#include "ir/neighbours.h"
#include "lower/builder/coverage.h"
#include "machine/accepted.h"

#include <stdlib.h>

// An access that adds the low part of its address itself needs little else, so a base must save more of those.
enum { WEIGHT_OF_SPLIT_ACCESS = 1, WEIGHT_OF_ADDRESS = 2, WEIGHT_OF_BASE = 4 };
enum { FARTHEST_BITS = 12, NO_ACCESS = COUNT_OF((LoweringCache){0}.reaches) };

// One use of a variable's address, or one access at a constant address, which has no leader.
typedef struct {
    NodeId leaf;
    SymbolId leader; // of its neighbours, or else itself
    int64_t place;   // of the address, from the leader
    uint8_t access;  // the logarithm of the bytes that are likely to be loaded or stored there, or NO_ACCESS
    uint8_t weight;
} AddressUse;

typedef ARRAY(AddressUse) AddressUses;

// ---- How far offsets reach ----

// The offset of a store through an ordinary register, or NULL.
static const OperandInfo *offset_of_store(const Context *context, const InstructionInfo *info) {
    const OperandInfo *offset = NULL;
    if (info->properties != INSTRUCTION_STORES || info->operand_count != 3 || info->output_count ||
        !context_has_features(context, info->features))
        return NULL;
    for (const OperandInfo *operand = info->operands; operand < info->operands + info->operand_count; operand++) {
        if (operand->kind == OPERAND_IMMEDIATE)
            offset = operand;
        else if (!context->machine->registers->classes[operand->register_class].order_count)
            return NULL;
    }
    return offset;
}

static void study_machine(Builder *builder) {
    const Machine *machine = builder->machine;
    LoweringCache *cache = builder->cache;
    cache->has_bases = cg_neighbours_pay(machine) && cg_builder_is_legal(builder, cache->address) ? 1 : -1;
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < machine->instruction_count; opcode++) {
        const OperandInfo *offset = offset_of_store(builder->context, &machine->instructions[opcode]);
        for (uint32_t access = 0; offset && access < NO_ACCESS; access++) {
            uint32_t size = 1U << access, bits = access + 1;
            while (bits <= FARTHEST_BITS && cg_accepts_number(builder->context, offset->accepts, (1 << bits) - size))
                bits++;
            uint32_t reach = (1U << (bits - 1)) - size;
            cache->reaches[access] = reach > cache->reaches[access] ? reach : cache->reaches[access];
            cache->farthest_offset = reach > cache->farthest_offset ? reach : cache->farthest_offset;
        }
    }
    for (uint32_t at = cache->first_group[OP_SYMBOL]; at < cache->end_group[OP_SYMBOL]; at++)
        for (uint32_t i = 0; i < machine->rule_groups[at].rule_count; i++)
            cache->splits_symbols |=
                machine->nonterminals[machine->rules[machine->rule_groups[at].first_rule + i].result].kind ==
                NONTERMINAL_MODE;
}

static bool is_within_reach(Builder *builder, const AddressUse *use, int64_t base) {
    const LoweringCache *cache = builder->cache;
    uint64_t offset = (uint64_t)use->place - (uint64_t)base;
    if (use->access != NO_ACCESS)
        return offset <= cache->reaches[use->access] && offset % (1U << use->access) == 0;
    NodeId operands[] = {cg_node_leaf(builder, OP_UNDEF, cache->address, 0, 0),
                         node_constant(builder, cache->address, (int64_t)offset)};
    return offset <= cache->farthest_offset && cg_coverage_is_one_step(builder, OP_ADD, cache->address, operands, 2);
}

// ---- The uses ----

static uint8_t access_of(uint64_t bytes) {
    uint32_t logarithm = bits_trailing_zeros(bytes);
    return (uint8_t)(logarithm < NO_ACCESS ? logarithm : NO_ACCESS - 1);
}

static bool is_variable(const Builder *builder, const Node *leaf) {
    const Symbol *symbol = leaf->op == OP_SYMBOL ? module_symbol(builder->context, leaf->detail) : NULL;
    return symbol && symbol->kind == SYMBOL_DATA && symbol->local && !symbol->per_thread && !symbol->space &&
           leaf->value >= 0 && leaf->value <= INT32_MAX;
}

static void note_use(Builder *builder, AddressUses *uses, const Node *user, uint32_t index) {
    const Function *input = builder->input;
    NodeId id = function_operand(input, user, index);
    const Node *leaf = function_node(input, id);
    bool is_access = (user->op == OP_LOAD || user->op == OP_STORE) && index == (user->op == OP_STORE) && !user->detail;
    AddressUse use = {id, 0, leaf->value, NO_ACCESS, WEIGHT_OF_ADDRESS};
    if (is_variable(builder, leaf)) {
        const Symbol *symbol = module_symbol(builder->context, leaf->detail);
        use.leader = symbol->leader ? symbol->leader : leaf->detail;
        use.place += (int64_t)symbol->distance;
        if (user->op == OP_ADD)
            use.access = access_of(symbol->alignment | (uint64_t)leaf->value | builder->cache->address / 8);
    } else if (leaf->op != OP_CONSTANT || !is_access) {
        return;
    }
    if (is_access) {
        const Node *value = user->op == OP_LOAD ? user : function_node(input, function_operand(input, user, 0));
        use.access = access_of(1U << user->alignment | type_bytes(value->type));
        use.weight = builder->cache->splits_symbols ? WEIGHT_OF_SPLIT_ACCESS : WEIGHT_OF_ADDRESS;
    }
    ARRAY_PUSH(builder->arena, *uses, use);
}

// Inline assembly and the rule for a function may want the symbol itself.
static bool may_want_symbols(const Builder *builder, const Node *node) {
    if (node->op != OP_CALL)
        return node->op == OP_ASSEMBLY || node->op == OP_ASSEMBLY_BRANCH;
    const Node *callee = function_node(builder->input, function_operand(builder->input, node, 0));
    return builder->machine->lowering->intrinsic_count && callee->op == OP_SYMBOL &&
           cg_bindings_find(builder->context, module_symbol(builder->context, callee->detail)->name);
}

// None, if some symbol must stay as it is.
static AddressUses find_uses(Builder *builder) {
    const Function *input = builder->input;
    AddressUses uses = {0};
    for (const Node *node = input->nodes.items; node < input->nodes.items + input->nodes.count; node++) {
        uint32_t count = uses.count;
        for (uint32_t i = 0; node->op != OP_NONE && i < node->operand_count; i++)
            note_use(builder, &uses, node, i);
        if (uses.count > count && may_want_symbols(builder, node))
            return (AddressUses){0};
    }
    return uses;
}

static int compare_uses(const void *first, const void *second) {
    const AddressUse *left = first, *right = second;
    if (left->leader != right->leader)
        return left->leader < right->leader ? -1 : 1;
    if (left->place != right->place)
        return left->place < right->place ? -1 : 1;
    if (left->leaf != right->leaf)
        return left->leaf < right->leaf ? -1 : 1;
    return left->access - right->access;
}

// ---- The bases ----

// Offsets may have to be multiples of an access's size, so an aligned variable just before the first is the better.
static SymbolId base_for(Builder *builder, const AddressUse *first) {
    SymbolId own = function_node(builder->input, first->leaf)->detail;
    SymbolId aligned = module_symbol(builder->context, own)->aligned_neighbour;
    return aligned && is_within_reach(builder, first, (int64_t)module_symbol(builder->context, aligned)->distance)
               ? aligned
               : own;
}

static void rebase_symbols(Builder *builder, const AddressUse *first, const AddressUse *end, SymbolId base) {
    for (const AddressUse *use = first; use < end; use++) {
        Node *leaf = function_node(builder->input, use->leaf);
        leaf->detail = base;
        leaf->value = use->place - (int64_t)module_symbol(builder->context, base)->distance;
    }
    NodeId marked = cg_node_leaf(builder, OP_SYMBOL, builder->cache->address, base, 0);
    node_at(builder, marked)->flags |= NODE_BASE;
}

// The first use gives the base of all that it reaches. Gives the first use that is left.
static const AddressUse *choose_base(Builder *builder, const AddressUse *first, const AddressUse *end, NodeId **bases) {
    const AddressUse *next = first;
    SymbolId base = first->leader ? base_for(builder, first) : 0;
    int64_t start = base ? (int64_t)module_symbol(builder->context, base)->distance : first->place;
    uint32_t weight = 0;
    for (; next < end && next->leader == first->leader &&
           ((next > first && next->leaf == next[-1].leaf) || is_within_reach(builder, next, start));
         next++)
        weight += next->weight;
    if (weight < WEIGHT_OF_BASE) {
        while (next < end && next->leaf == first->leaf)
            next++;
    } else if (first->leader) {
        rebase_symbols(builder, first, next, base);
    } else {
        *bases = *bases ? *bases : ARENA_NEW(builder->arena, NodeId, builder->input->nodes.count);
        for (const AddressUse *use = first; use < next; use++)
            (*bases)[use->leaf] = node_constant(builder, builder->cache->address, start);
    }
    return next;
}

const NodeId *cg_bases_choose(Builder *builder) {
    if (!builder->cache->has_bases)
        study_machine(builder);
    AddressUses uses = builder->cache->has_bases > 0 ? find_uses(builder) : (AddressUses){0};
    if (!uses.count)
        return NULL;
    qsort(uses.items, uses.count, sizeof *uses.items, compare_uses);
    NodeId *bases = NULL;
    for (const AddressUse *next = uses.items, *end = next + uses.count; next < end;)
        next = choose_base(builder, next, end, &bases);
    return bases;
}

NodeId cg_bases_reach(Builder *builder, NodeId base, int64_t address) {
    ValueType type = builder->cache->address;
    NodeId operands[] = {base, node_constant(builder, type, address - node_at(builder, base)->value)};
    return cg_builder_append(builder, (Node){.op = OP_ADD, .type = type}, operands, 2);
}
