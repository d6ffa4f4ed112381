#include "lower/usage.h"

#include "lower/legalise/operations.h"

enum { USAGE_EXTENSIONS = USAGE_ZEROS | USAGE_SIGN | USAGE_EITHER };

// What a node wants of its operands, given what is wanted of it.
static uint8_t wanted_by(const Node *user, uint8_t own) {
    switch (user->op) {
    case OP_ZEXT: return user->flags & NODE_NOT_NEGATIVE ? USAGE_EITHER : USAGE_ZEROS;
    case OP_SEXT:
    case OP_SETLT:
    case OP_SETLE:
    case OP_SETGT:
    case OP_SETGE:
    case OP_SRA:
    case OP_SDIV:
    case OP_SREM:
    case OP_SMIN:
    case OP_SMAX:
    case OP_ABS:
    case OP_SINT_TO_FP: return USAGE_SIGN;
    case OP_SETEQ:
    case OP_SETNE:
    case OP_SETULT:
    case OP_SETULE:
    case OP_SETUGT:
    case OP_SETUGE:
    case OP_UMIN:
    case OP_UMAX:
    case OP_SRL:
    case OP_UDIV:
    case OP_UREM:
    case OP_UINT_TO_FP:
    case OP_SWITCH:
    case OP_CALL:
    case OP_RET: return USAGE_EITHER;
    case OP_ADD: return user->flags & NODE_NOT_NEGATIVE ? own & (USAGE_ZEROS | USAGE_EITHER) : 0;
    case OP_PHI:
    case OP_SELECT:
    case OP_AND:
    case OP_OR:
    case OP_XOR: return own & USAGE_EXTENSIONS;
    default: return 0;
    }
}

static bool serves_address(const Node *user, uint32_t operand, uint8_t own) {
    switch (user->op) {
    case OP_LOAD: return true;
    case OP_STORE: return operand == 1;
    case OP_OR: return user->flags & NODE_DISJOINT && !(own & USAGE_VALUE);
    case OP_ADD:
    case OP_MUL:
    case OP_SHL:
    case OP_SEXT:
    case OP_ZEXT: return !(own & USAGE_VALUE);
    default: return false;
    }
}

static bool takes_pointer(const Function *input, const Node *user, uint32_t operand, uint8_t own) {
    if (user->op == OP_LOAD || user->op == OP_STORE)
        return operand == (user->op == OP_STORE);
    bool adds_constant =
        user->op == OP_ADD && function_node(input, function_operand(input, user, 1))->op == OP_CONSTANT;
    return own & USAGE_POINTER && (adds_constant || user->op == OP_PHI);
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
    bool changed = false;
    for (NodeId id = block->end_node; id-- > block->first_node;) {
        const Node *node = function_node(input, id);
        uint8_t wanted = wanted_by(node, usage[id]);
        for (uint32_t i = 0; i < node->operand_count; i++) {
            NodeId operand = function_operand(input, node, i);
            changed |= node->op == OP_PHI && operand > id && (wanted & ~usage[operand]);
            usage[operand] |= wanted | (serves_address(node, i, usage[id]) ? 0 : USAGE_VALUE);
            usage[operand] |= takes_pointer(input, node, i, usage[id]) ? USAGE_POINTER : 0;
            if (operand < block->first_node || operand >= block->end_node)
                usage[operand] |= USAGE_ELSEWHERE;
        }
    }
    return changed;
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

const uint8_t *cg_usage_find(Builder *builder) {
    const Function *input = builder->input;
    uint8_t *usage = ARENA_NEW(builder->arena, uint8_t, input->nodes.count);
    for (BlockId id = 0; id < input->blocks.count; id++)
        if (input->blocks.items[id].loop_header == id)
            note_phi_operands(input, &input->blocks.items[id], usage);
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
