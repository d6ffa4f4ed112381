#include "lower/usage.h"

#include "lower/legalise/operations.h"

enum { USAGE_EXTENSIONS = USAGE_ZEROS | USAGE_SIGN | USAGE_EITHER };

// The extension that these want of their operands, whatever is wanted of them.
// clang-format off
static const uint8_t extensions_wanted[OP_COUNT] = {
    [OP_SEXT] = USAGE_SIGN, [OP_SETLT] = USAGE_SIGN, [OP_SETLE] = USAGE_SIGN, [OP_SETGT] = USAGE_SIGN,
    [OP_SETGE] = USAGE_SIGN, [OP_SRA] = USAGE_SIGN, [OP_SDIV] = USAGE_SIGN, [OP_SREM] = USAGE_SIGN,
    [OP_SMIN] = USAGE_SIGN, [OP_SMAX] = USAGE_SIGN, [OP_ABS] = USAGE_SIGN, [OP_SINT_TO_FP] = USAGE_SIGN,
    [OP_SETEQ] = USAGE_EITHER, [OP_SETNE] = USAGE_EITHER, [OP_SETULT] = USAGE_EITHER, [OP_SETULE] = USAGE_EITHER,
    [OP_SETUGT] = USAGE_EITHER, [OP_SETUGE] = USAGE_EITHER, [OP_UMIN] = USAGE_EITHER, [OP_UMAX] = USAGE_EITHER,
    [OP_SRL] = USAGE_EITHER, [OP_UDIV] = USAGE_EITHER, [OP_UREM] = USAGE_EITHER, [OP_UINT_TO_FP] = USAGE_EITHER,
    [OP_SWITCH] = USAGE_EITHER, [OP_CALL] = USAGE_EITHER, [OP_RET] = USAGE_EITHER,
};
// clang-format on

static bool adds_constant(const Function *input, const Node *sum) {
    return function_node(input, function_operand(input, sum, 1))->op == OP_CONSTANT;
}

// What a node wants of its operands, given what is wanted of it. A store wants its second as a load does its only one.
static uint32_t wanted_by(const Function *input, const Node *user, uint32_t own) {
    uint32_t value = own & USAGE_VALUE; // for those that may only serve to make an address
    switch (user->op) {
    case OP_LOAD: return USAGE_POINTER;
    case OP_ZEXT: return value | (user->flags & NODE_NOT_NEGATIVE ? USAGE_EITHER : USAGE_ZEROS);
    case OP_ADD:
        return value | (user->flags & NODE_NOT_NEGATIVE ? own & (USAGE_ZEROS | USAGE_EITHER) : 0) |
               (own & USAGE_POINTER && adds_constant(input, user) ? USAGE_POINTER : 0);
    case OP_MUL:
    case OP_SHL:
    case OP_SEXT: return value | extensions_wanted[user->op];
    case OP_OR: return (user->flags & NODE_DISJOINT ? value : USAGE_VALUE) | (own & USAGE_EXTENSIONS);
    case OP_PHI: return USAGE_VALUE | (own & (USAGE_EXTENSIONS | USAGE_POINTER));
    case OP_SELECT:
    case OP_AND:
    case OP_XOR: return USAGE_VALUE | (own & USAGE_EXTENSIONS);
    default: return USAGE_VALUE | extensions_wanted[user->op];
    }
}

// Blocks are visited backwards, users before their operands. A value that a loop carries round is the exception: it is
// met before the phi that uses it.
static void note_phi_operands(const Function *input, const Block *block, uint8_t *usage) {
    for (NodeId id = block->first_node; id < block->end_node; id++) {
        const Node *node = function_node(input, id);
        for (uint32_t i = 0; node->op == OP_PHI && i < node->operand_count; i++)
            usage[function_operand(input, node, i)] |= USAGE_VALUE | USAGE_CARRIED;
    }
}

// Gives whether a phi's operand that was already passed got something new.
static bool visit_block(const Function *input, const Block *block, uint8_t *usage) {
    uint32_t news = 0;
    NodeId first = block->first_node, length = block->end_node - first;
    for (NodeId id = first + length; id-- > first;) {
        Node node = *function_node(input, id);
        if (!node.operand_count)
            continue;
        const NodeId *operands = &input->operands.items[node.first_operand];
        uint32_t wanted = wanted_by(input, &node, usage[id]);
        for (uint32_t i = 0; i < node.operand_count; i++) {
            NodeId operand = operands[i];
            news |= node.op == OP_PHI && operand > id ? wanted & ~(uint32_t)usage[operand] : 0;
            usage[operand] |= (uint8_t)((node.op == OP_STORE && i == 1 ? USAGE_POINTER : wanted) |
                                        (operand - first >= length ? USAGE_ELSEWHERE : 0));
        }
    }
    return news & USAGE_EXTENSIONS;
}

static void find_last_users(Builder *builder, uint8_t *usage) {
    const Function *input = builder->input;
    bool *is_used_later = ARENA_NEW(builder->arena, bool, input->nodes.count);
    for (uint32_t i = input->order.count; i-- > 0;) {
        const Block *block = &input->blocks.items[input->order.items[i]];
        for (NodeId id = block->end_node; id-- > block->first_node;) {
            const Node *node = function_node(input, id);
            for (uint32_t j = 0; node->op != OP_NONE && j < node->operand_count; j++) {
                NodeId operand = function_operand(input, node, j);
                usage[id] |= j || is_used_later[operand] || usage[operand] & USAGE_CARRIED ? 0 : USAGE_ENDS_OPERAND;
                is_used_later[operand] = true;
            }
        }
    }
}

static void note_signed_arguments(const Function *input, uint8_t *usage) {
    for (const Node *node = input->nodes.items; node < input->nodes.items + input->nodes.count; node++) {
        if (node->op != OP_CALL && node->op != OP_TAILCALL)
            continue;
        const Signature *signature = &input->calls.items[node->detail].signature;
        for (uint32_t i = 1; i < node->operand_count && i <= signature->parameter_count; i++)
            if (signature->parameters[i - 1].flags & PARAMETER_SIGN_EXTENDED)
                usage[function_operand(input, node, i)] |= USAGE_SIGN;
    }
}

const uint8_t *cg_usage_find(Builder *builder) {
    const Function *input = builder->input;
    uint8_t *usage = ARENA_NEW(builder->arena, uint8_t, input->nodes.count);
    for (BlockId id = 0; id < input->blocks.count; id++)
        if (input->blocks.items[id].loop_header == id)
            note_phi_operands(input, &input->blocks.items[id], usage);
    if (builder->machine->minimises_size)
        note_signed_arguments(input, usage);
    // A second round passes on what the phis of loops want. Anything that would need a third costs at worst a needless
    // extension.
    bool changed = true;
    for (uint32_t round = 0; round < 2 && changed; round++) {
        changed = false;
        for (uint32_t i = input->order.count; i-- > 0;)
            changed |= visit_block(input, &input->blocks.items[input->order.items[i]], usage);
    }
    if (builder->cache->accumulator)
        find_last_users(builder, usage);
    return usage;
}

const bool *cg_usage_find_shared(Builder *builder) {
    const Function *input = builder->input;
    bool *is_used = ARENA_NEW(builder->arena, bool, input->nodes.count);
    bool *is_shared = ARENA_NEW(builder->arena, bool, input->nodes.count);
    for (const Node *node = input->nodes.items; node < input->nodes.items + input->nodes.count; node++) {
        for (uint32_t i = 0; node->op != OP_NONE && i < node->operand_count; i++) {
            NodeId operand = function_operand(input, node, i);
            is_shared[operand] = is_used[operand];
            is_used[operand] = true;
        }
    }
    return is_shared;
}

Operator cg_usage_extension(const Builder *builder, uint8_t usage, ValueType type) {
    switch (usage & USAGE_EXTENSIONS) {
    case 0: return OP_ANYEXT;
    case USAGE_ZEROS: return OP_ZEXT;
    case USAGE_SIGN:
    case USAGE_SIGN | USAGE_EITHER: return OP_SEXT;
    default: return cg_narrow_natural_extension(builder, type);
    }
}
