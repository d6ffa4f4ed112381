// While a function is built, each node's facts follow from its operands' once, so a loop's phi knows nothing. Only if
// the selector asks are the phis solved, from the best hope downwards.
#include "lower/builder/known_bits.h"

#include "lower/builder/coverage.h"

static uint32_t least(uint32_t left, uint32_t right) {
    return left < right ? left : right;
}

static uint32_t leading_set(uint64_t set, uint32_t bits) {
    return bits - bits_length(~set & bits_mask(bits));
}

static uint64_t high_bits(uint32_t count, uint32_t bits) {
    return count >= bits ? bits_mask(bits) : bits_mask(bits) & ~bits_mask(bits - count);
}

static KnownBits exactly(uint64_t value) {
    return (KnownBits){~value, value};
}

static KnownBits inverted(KnownBits known) {
    return (KnownBits){known.ones, known.zeros};
}

static KnownBits either(KnownBits left, KnownBits right) {
    return (KnownBits){left.zeros & right.zeros, left.ones & right.ones};
}

// A carry is known where the least and the greatest sums agree on it.
static KnownBits sum(KnownBits left, KnownBits right, uint64_t carry) {
    uint64_t greatest = ~left.zeros + ~right.zeros + carry;
    uint64_t smallest = left.ones + right.ones + carry;
    uint64_t carries = ~(greatest ^ left.zeros ^ right.zeros) | (smallest ^ left.ones ^ right.ones);
    uint64_t known = (left.zeros | left.ones) & (right.zeros | right.ones) & carries;
    return (KnownBits){~greatest & known, smallest & known};
}

static KnownBits offset_from_aligned(uint32_t alignment, int64_t offset) {
    uint64_t low = alignment ? alignment - 1U : 0;
    return (KnownBits){~(uint64_t)offset & low, (uint64_t)offset & low};
}

static KnownBits of_leaf(const Context *context, const Function *function, const Node *node) {
    const CallTables *calls = context->machine->calls;
    const SpaceTables *spaces = context->machine->spaces;
    switch (node->op) {
    case OP_CONSTANT: return exactly((uint64_t)node->value);
    case OP_SYMBOL: {
        const Symbol *symbol = module_symbol(context, node->detail);
        if (symbol->is_code && context->machine->encodings->function_mark)
            return (KnownBits){0};
        return offset_from_aligned(symbol->alignment >> space_shift(spaces, symbol->space), node->value);
    }
    case OP_FRAME:
        return offset_from_aligned(function->objects.items[node->detail].alignment >> space_shift(spaces, 0),
                                   node->value);
    case OP_REGISTER:
        return offset_from_aligned(
            node->detail == calls->stack_pointer ? calls->stack_alignment >> space_shift(spaces, 0) : 1,
            stack_addresses(spaces, calls->stack_bias));
    default: return (KnownBits){0};
    }
}

static Facts of_shift(Operator op, const Facts *value, const Facts *count, uint32_t bits) {
    KnownBits known = value->known;
    if ((count->known.zeros | count->known.ones) != bits_mask(bits) || count->known.ones >= bits) {
        if (op == OP_SHL)
            return (Facts){.known = {.zeros = bits_mask(bits_trailing_zeros(~known.zeros))}};
        return (Facts){.known = {.zeros = high_bits(leading_set(known.zeros, bits), bits)},
                       .sign_bits = op == OP_SRA ? value->sign_bits : 1};
    }
    uint32_t by = (uint32_t)count->known.ones;
    if (op == OP_SHL)
        return (Facts){.known = {known.zeros << by | bits_mask(by), known.ones << by},
                       .sign_bits = value->sign_bits > by ? value->sign_bits - by : 1};
    if (op == OP_SRL)
        return (Facts){.known = {known.zeros >> by | high_bits(by, bits), known.ones >> by}};
    return (Facts){.known = {(uint64_t)bits_sign_extend(known.zeros >> by, bits - by),
                             (uint64_t)bits_sign_extend(known.ones >> by, bits - by)},
                   .sign_bits = least(value->sign_bits + by, bits)};
}

static Facts of_product(const Facts *left, const Facts *right, uint32_t bits) {
    uint32_t low = bits_trailing_zeros(~left->known.zeros) + bits_trailing_zeros(~right->known.zeros);
    uint32_t high = leading_set(left->known.zeros, bits) + leading_set(right->known.zeros, bits);
    uint32_t signs = left->sign_bits + right->sign_bits;
    return (Facts){.known = {.zeros = bits_mask(low) | (high > bits ? high_bits(high - bits, bits) : 0)},
                   .sign_bits = signs > bits + 1 ? signs - bits - 1 : 1};
}

static Facts of_binary(Operator op, const Facts *left, const Facts *right, uint32_t bits) {
    KnownBits a = left->known;
    KnownBits b = right->known;
    uint32_t signs = least(left->sign_bits, right->sign_bits);
    switch (op) {
    case OP_ADD: return (Facts){.known = sum(a, b, 0), .sign_bits = signs - 1};
    case OP_SUB: return (Facts){.known = sum(a, inverted(b), 1), .sign_bits = signs - 1};
    case OP_AND: return (Facts){.known = {a.zeros | b.zeros, a.ones & b.ones}, .sign_bits = signs};
    case OP_OR: return (Facts){.known = {a.zeros & b.zeros, a.ones | b.ones}, .sign_bits = signs};
    case OP_XOR:
        return (Facts){.known = {(a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros)},
                       .sign_bits = signs};
    case OP_SHL:
    case OP_SRL:
    case OP_SRA: return of_shift(op, left, right, bits);
    case OP_CONCAT: return (Facts){.known = {a.zeros | b.zeros << bits / 2, a.ones | b.ones << bits / 2}};
    case OP_MUL: return of_product(left, right, bits);
    case OP_UDIV: return (Facts){.known = {.zeros = high_bits(leading_set(a.zeros, bits), bits)}};
    case OP_UREM:
        return (Facts){.known = {.zeros = high_bits(leading_set(a.zeros, bits), bits) |
                                          high_bits(leading_set(b.zeros, bits), bits)}};
    case OP_SREM: return (Facts){.sign_bits = left->sign_bits};
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMIN:
    case OP_UMAX: return (Facts){.known = either(a, b), .sign_bits = signs};
    default: return (Facts){0};
    }
}

static Facts of_unary(Operator op, const Facts *operand, uint32_t operand_bits, uint32_t bits) {
    KnownBits known = operand->known;
    switch (op) {
    case OP_ZEXT: return (Facts){.known = {known.zeros | ~bits_mask(operand_bits), known.ones}};
    case OP_SEXT:
        return (Facts){.known = {(uint64_t)bits_sign_extend(known.zeros, operand_bits),
                                 (uint64_t)bits_sign_extend(known.ones, operand_bits)},
                       .sign_bits = operand->sign_bits + bits - operand_bits};
    case OP_ANYEXT: return (Facts){.known = known};
    case OP_TRUNC: {
        uint32_t dropped = operand_bits - bits;
        return (Facts){.known = known, .sign_bits = operand->sign_bits > dropped ? operand->sign_bits - dropped : 1};
    }
    default:
        return (Facts){.known = {.zeros = operator_has(op, OPERATOR_COUNTS_BITS) ? ~bits_mask(bits_length(bits)) : 0}};
    }
}

static Facts of_choice(const Facts *facts, const NodeId *operands, uint32_t count) {
    Facts result = facts[operands[0]];
    for (uint32_t i = 1; i < count; i++) {
        result.known = either(result.known, facts[operands[i]].known);
        result.sign_bits = least(result.sign_bits, facts[operands[i]].sign_bits);
    }
    return result;
}

static Facts of_node(const Context *context, const Function *function, const Facts *facts, const Node *node) {
    if (!node->operand_count)
        return (Facts){.known = of_leaf(context, function, node)};
    const NodeId *operands = &function->operands.items[node->first_operand];
    if (node->op == OP_PHI)
        return of_choice(facts, operands, node->operand_count);
    if (node->op == OP_SELECT)
        return of_choice(facts, operands + 1, 2);
    if (node->operand_count == 2)
        return of_binary(node->op, &facts[operands[0]], &facts[operands[1]], node->type);
    ValueType operand_type = function_node(function, operands[0])->type;
    if (node->operand_count == 1 && operand_type <= WIDEST_WORD)
        return of_unary(node->op, &facts[operands[0]], operand_type, node->type);
    return (Facts){0};
}

void cg_known_bits_derive(const Context *context, const Function *function, const Facts *facts, const Node *node,
                          Facts *result) {
    uint32_t bits = node->type;
    if (bits == 0 || bits > WIDEST_WORD) {
        result->known = (KnownBits){0};
        result->sign_bits = 1;
        return;
    }
    Facts found = of_node(context, function, facts, node);
    result->known = (KnownBits){found.known.zeros & bits_mask(bits), found.known.ones & bits_mask(bits)};
    uint32_t equal = 1;
    if ((result->known.zeros | result->known.ones) >> (bits - 1))
        equal = leading_set(result->known.zeros >> (bits - 1) ? result->known.zeros : result->known.ones, bits);
    result->sign_bits = found.sign_bits > equal ? found.sign_bits : equal;
}

// ---- Through loops ----

enum { MOST_ROUNDS = 12 };

void cg_known_bits_keep(Context *context, const Function *function, const Facts *facts, uint32_t count) {
    LoweringCache *cache = context->caches.lowering;
    cache->noted_function = function;
    cache->noted = facts;
    cache->noted_count = count;
    cache->solved = NULL;
}

// Gives whether the node lost a fact. A phi that loses a bit gives up all above it too, or a counter would lose one in
// each round.
static bool solve_node(const Context *context, const Function *function, NodeId id, bool hopeful) {
    const LoweringCache *cache = context->caches.lowering;
    const Node *node = function_node(function, id);
    Facts *facts = &cache->solved[id];
    KnownBits before = facts->known;
    if (node->op == OP_PHI && !hopeful)
        facts->known = (KnownBits){0};
    else
        cg_known_bits_derive(context, function, cache->solved, node, facts);
    facts->sign_bits = 1;
    if (node->op == OP_PHI && !(before.zeros & before.ones)) {
        uint64_t lost = (before.zeros & ~facts->known.zeros) | (before.ones & ~facts->known.ones);
        uint64_t kept = bits_mask(bits_trailing_zeros(lost));
        facts->known = (KnownBits){before.zeros & kept, before.ones & kept};
    }
    if (id < cache->noted_count) {
        facts->known.zeros |= cache->noted[id].known.zeros;
        facts->known.ones |= cache->noted[id].known.ones;
    }
    return node->op == OP_PHI && (facts->known.zeros != before.zeros || facts->known.ones != before.ones);
}

// The times count the nodes that have been solved.
typedef struct {
    uint32_t solved, changed;
} SolvingTimes;

typedef struct {
    const Context *context;
    const Function *function;
    SolvingTimes *times; // by node
    uint32_t now;
} BitSolver;

static bool needs_solving(const BitSolver *solver, NodeId id) {
    const Node *node = function_node(solver->function, id);
    bool is_needed = !solver->times[id].solved || node->op == OP_PHI;
    for (uint32_t i = 0; i < node->operand_count && !is_needed; i++)
        is_needed = solver->times[function_operand(solver->function, node, i)].changed >= solver->times[id].solved;
    return is_needed;
}

static bool solve_round(BitSolver *solver, bool hopeful) {
    const Function *function = solver->function;
    const Facts *solved = solver->context->caches.lowering->solved;
    bool changed = false;
    for (uint32_t i = 0; i < function->order.count; i++) {
        const Block *block = &function->blocks.items[function->order.items[i]];
        for (NodeId id = block->first_node; id < block->end_node; id++) {
            if (!needs_solving(solver, id))
                continue;
            KnownBits before = solved[id].known;
            changed |= solve_node(solver->context, function, id, hopeful);
            solver->times[id].solved = ++solver->now;
            if (solved[id].known.zeros != before.zeros || solved[id].known.ones != before.ones)
                solver->times[id].changed = solver->now;
        }
    }
    return changed;
}

static void solve(Context *context, const Function *function) {
    Facts *solved = cg_arena_reserve(&context->function_arena, function->nodes.count, sizeof *solved);
    BitSolver solver = {context, function, ARENA_NEW(&context->function_arena, SolvingTimes, function->nodes.count), 1};
    context->caches.lowering->solved = solved;
    context->caches.lowering->solved_count = function->nodes.count;
    solved[0] = (Facts){0};
    // A value that has not been reached yet is both all zeros and all ones, which takes nothing from a phi.
    for (NodeId id = 1; id < function->nodes.count; id++) {
        solved[id] = (Facts){.known = {UINT64_MAX, UINT64_MAX}, .sign_bits = 1};
        if (operator_has(function_node(function, id)->op, OPERATOR_BLOCKLESS)) {
            solve_node(context, function, id, false);
            solver.times[id].solved = solver.now;
        }
    }
    for (uint32_t round = 0; round < MOST_ROUNDS; round++)
        if (!solve_round(&solver, true))
            return;
    solve_round(&solver, false);
}

KnownBits cg_known_bits_of(Context *context, const Function *function, NodeId id) {
    const LoweringCache *cache = context->caches.lowering;
    const Node *node = function_node(function, id);
    if (function == cache->noted_function && !cache->solved && node->op != OP_CONSTANT)
        solve(context, function);
    // Selection adds leaves and small functions of its own, and the frame changes constants.
    if (function != cache->noted_function || node->op == OP_CONSTANT || id >= cache->solved_count) {
        Facts facts = {0};
        if (operator_has(node->op, OPERATOR_BLOCKLESS))
            cg_known_bits_derive(context, function, NULL, node, &facts);
        return facts.known;
    }
    KnownBits known = cache->solved[id].known;
    return known.zeros & known.ones ? (KnownBits){0} : known;
}
