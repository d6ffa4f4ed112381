// One pass in reverse postorder gives each value an unsigned interval. A value that comes round a loop is bounded only
// by the tests on its way there, so nothing needs a second round.
#include "lower/ranges.h"

#include "lower/legalise/operations.h"

// No sum or product of two such values overflows 64 bits.
enum { WIDEST_RANGE = 32 };
// How many dominators are asked for their tests, and how far to look under a value that comes round a loop.
enum { FARTHEST_TEST = 16, DEEPEST_OPERAND = 2 };

typedef struct {
    uint64_t low, high;
} ValueRange;

typedef struct {
    const Function *function;
    ValueRange *ranges;
    bool *is_known;
} Ranges;

typedef struct {
    BlockId from, to;
} FlowEdge;

// A comparison that holds.
typedef struct {
    Operator op;
    NodeId left, right;
} Truth;

static bool has_range(ValueType type) {
    return type && type <= WIDEST_RANGE;
}

static ValueRange anything(ValueType type) {
    return (ValueRange){0, has_range(type) ? bits_mask(type) : UINT64_MAX};
}

static uint64_t lesser(uint64_t left, uint64_t right) {
    return left < right ? left : right;
}

static uint64_t greater(uint64_t left, uint64_t right) {
    return left > right ? left : right;
}

static ValueRange united(ValueRange left, ValueRange right) {
    return (ValueRange){lesser(left.low, right.low), greater(left.high, right.high)};
}

static ValueRange known_range(const Ranges *ranges, NodeId id) {
    const Node *node = function_node(ranges->function, id);
    if (node->op == OP_CONSTANT && has_range(node->type))
        return (ValueRange){(uint64_t)node->value & bits_mask(node->type),
                            (uint64_t)node->value & bits_mask(node->type)};
    return ranges->is_known[id] ? ranges->ranges[id] : anything(node->type);
}

// ---- Operators ----

// Both ends must wrap alike, as they do when a small constant is taken from a value that is large enough.
static ValueRange wrapped(uint64_t low, uint64_t high, ValueType type) {
    return low >> type == high >> type ? (ValueRange){low & bits_mask(type), high & bits_mask(type)} : anything(type);
}

static ValueRange of_binary_operator(Operator op, ValueType type, ValueRange a, ValueRange b) {
    switch (op) {
    case OP_ADD: return wrapped(a.low + b.low, a.high + b.high, type);
    case OP_SUB: return wrapped(a.low - b.high, a.high - b.low, type);
    case OP_MUL: return wrapped(a.low * b.low, a.high * b.high, type);
    case OP_SHL: return b.high < type ? wrapped(a.low << b.low, a.high << b.high, type) : anything(type);
    case OP_SRL: return (ValueRange){0, b.low < type ? a.high >> b.low : a.high};
    case OP_AND:
    case OP_UMIN: return (ValueRange){0, lesser(a.high, b.high)};
    case OP_OR:
    case OP_XOR: return (ValueRange){0, bits_mask(bits_length(a.high | b.high))};
    case OP_UDIV: return (ValueRange){0, a.high / greater(b.low, 1)};
    case OP_UREM: return (ValueRange){0, lesser(a.high, b.high - 1)};
    default: return anything(type);
    }
}

static ValueRange range_on(const Ranges *ranges, NodeId id, FlowEdge edge, uint32_t depth);

static ValueRange of_operation(const Ranges *ranges, const Node *node, FlowEdge edge, uint32_t depth) {
    bool is_followed = node->op == OP_SELECT || operator_resizes(node->op) || operator_has(node->op, OPERATOR_UNIFORM);
    if (!has_range(node->type) || !is_followed || node->operand_count > 3)
        return anything(node->type);
    ValueRange operands[3] = {{0}};
    for (uint32_t i = 0; i < node->operand_count; i++)
        operands[i] = range_on(ranges, function_operand(ranges->function, node, i), edge, depth);
    switch (node->op) {
    case OP_SELECT: return united(operands[1], operands[2]);
    case OP_TRUNC: return wrapped(operands[0].low, operands[0].high, node->type);
    case OP_ZEXT: {
        ValueType narrow = function_node(ranges->function, function_operand(ranges->function, node, 0))->type;
        uint64_t most = bits_mask(node->flags & NODE_NOT_NEGATIVE ? narrow - 1 : narrow);
        return (ValueRange){lesser(operands[0].low, most), lesser(operands[0].high, most)};
    }
    default:
        return node->operand_count == 2 ? of_binary_operator(node->op, node->type, operands[0], operands[1])
                                        : anything(node->type);
    }
}

// ---- Tests ----

static Truth truth_on(const Function *function, FlowEdge edge) {
    if (edge.from == NO_BLOCK)
        return (Truth){0};
    const Block *block = &function->blocks.items[edge.from];
    const Node *branch = function_node(function, block->end_node - 1);
    if (branch->op != OP_BRCOND || function_successor(function, block, 0) == function_successor(function, block, 1))
        return (Truth){0};
    const Node *test = function_node(function, function_operand(function, branch, 0));
    if (!operator_compares_integers(test->op))
        return (Truth){0};
    return (Truth){function_successor(function, block, 0) == edge.to ? test->op : operator_opposite(test->op),
                   function_operand(function, test, 0), function_operand(function, test, 1)};
}

// The only way into the block, or else an edge that says nothing.
static FlowEdge entrance_of(const Function *function, BlockId id) {
    const Block *block = &function->blocks.items[id];
    return (FlowEdge){block->predecessor_count == 1 ? function_predecessor(function, block, 0) : NO_BLOCK, id};
}

static ValueRange narrowed_by(ValueRange range, Operator op, ValueRange other) {
    ValueRange result = range;
    if (op == OP_SETULT || op == OP_SETULE)
        result.high = lesser(range.high, other.high - (op == OP_SETULT));
    else if (op == OP_SETUGT || op == OP_SETUGE)
        result.low = greater(range.low, other.low + (op == OP_SETUGT));
    else if (op == OP_SETNE && other.low == other.high && other.low == range.low)
        result.low++;
    return result.low <= result.high ? result : range;
}

// The range of a value when control goes along the edge.
static ValueRange range_on(const Ranges *ranges, NodeId id, FlowEdge edge, uint32_t depth) {
    const Function *function = ranges->function;
    const Node *node = function_node(function, id);
    bool looks_under = depth && (!ranges->is_known[id] || node->op == OP_ZEXT) && node->operand_count;
    ValueRange range = looks_under ? of_operation(ranges, node, edge, depth - 1) : known_range(ranges, id);
    for (uint32_t i = 0; i < FARTHEST_TEST && has_range(node->type) && node->op != OP_CONSTANT; i++) {
        Truth truth = truth_on(function, edge);
        if (truth.left == id)
            range = narrowed_by(range, truth.op, known_range(ranges, truth.right));
        BlockId earlier = edge.from == NO_BLOCK ? function->blocks.items[edge.to].dominator : edge.from;
        if (earlier == NO_BLOCK)
            break;
        edge = entrance_of(function, earlier);
    }
    return range;
}

// ---- Phis ----

// A counter that goes round until it equals a bound stays between its start and that, if no step can pass the bound.
static bool is_counter(const Ranges *ranges, NodeId id, BlockId header, uint32_t round, ValueRange *range) {
    const Function *function = ranges->function;
    const Node *phi = function_node(function, id);
    const BlockId *from = &function->block_lists.items[phi->detail];
    const Node *next = function_node(function, function_operand(function, phi, round));
    Truth truth = truth_on(function, (FlowEdge){from[round], header});
    if (next->op != OP_ADD || function_operand(function, next, 0) != id || truth.op != OP_SETNE ||
        truth.left != function_operand(function, phi, round) ||
        function->blocks.items[header].dominator != from[!round])
        return false;
    const Node *step = function_node(function, function_operand(function, next, 1));
    if (step->op != OP_CONSTANT || !step->value ||
        !(ranges->is_known[truth.right] || function_node(function, truth.right)->op == OP_CONSTANT))
        return false;
    FlowEdge entry = {from[!round], header};
    ValueRange start = range_on(ranges, function_operand(function, phi, !round), entry, 1);
    ValueRange bound = range_on(ranges, truth.right, entry, 1);
    uint64_t stride = (uint64_t)(step->value < 0 ? -step->value : step->value);
    ValueRange first = step->value > 0 ? start : bound, last = step->value > 0 ? bound : start;
    bool meets =
        stride == 1 || (first.low == first.high && last.low == last.high && (last.low - first.low) % stride == 0);
    *range =
        step->value > 0 ? (ValueRange){first.low, last.high - stride} : (ValueRange){first.low + stride, last.high};
    return meets && first.high < last.low;
}

static ValueRange of_phi(const Ranges *ranges, NodeId id, BlockId block) {
    const Function *function = ranges->function;
    const Node *phi = function_node(function, id);
    ValueRange range = {0};
    for (uint32_t round = 0; phi->operand_count == 2 && round < 2; round++)
        if (is_counter(ranges, id, block, round, &range))
            return range;
    range = (ValueRange){UINT64_MAX, 0};
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        BlockId from = function->block_lists.items[phi->detail + i];
        if (function->blocks.items[from].position != NO_BLOCK)
            range = united(
                range, range_on(ranges, function_operand(function, phi, i), (FlowEdge){from, block}, DEEPEST_OPERAND));
    }
    return range;
}

// A block's phis become known together, so that none is taken for a bound that was fixed before the loop.
static void find_in_block(Ranges *ranges, BlockId block) {
    const Function *function = ranges->function;
    NodeId first = function->blocks.items[block].first_node, end = function->blocks.items[block].end_node;
    for (NodeId id = first; id < end; id++) {
        const Node *node = function_node(function, id);
        if (node->op == OP_PHI && has_range(node->type))
            ranges->ranges[id] = of_phi(ranges, id, block);
    }
    for (NodeId id = first; id < end; id++) {
        const Node *node = function_node(function, id);
        if (!has_range(node->type) || operator_has(node->op, OPERATOR_BLOCKLESS))
            continue;
        if (node->op != OP_PHI)
            ranges->ranges[id] = of_operation(ranges, node, entrance_of(function, block), 0);
        ranges->is_known[id] = true;
    }
}

static ValueType words_for(const Builder *builder, uint64_t highest, ValueType type) {
    uint32_t bits = wide_part_count(builder, bits_length(highest | 1)) * builder->cache->word;
    return bits < type ? bits : type;
}

ValueType cg_ranges_of_index(const Builder *builder, const Node *sum) {
    enum { STAYS_WITHIN = NODE_EXACT | NODE_NO_UNSIGNED_WRAP };
    if (sum->op != OP_ADD || (sum->flags & STAYS_WITHIN) != STAYS_WITHIN || !has_range(sum->type))
        return sum->type;
    const Node *base = function_node(builder->input, function_operand(builder->input, sum, 0));
    const Symbol *symbol = base->op == OP_SYMBOL ? module_symbol(builder->context, base->detail) : NULL;
    uint64_t size = base->op == OP_FRAME ? builder->input->objects.items[base->detail].size : 0;
    if (symbol && symbol->kind == SYMBOL_DATA && symbol->defined && symbol->linkage != LINKAGE_WEAK && symbol->local)
        size = symbol->size;
    return size && base->value >= 0 ? words_for(builder, size, sum->type) : sum->type;
}

// What is computed only to be such an index needs no more words than the index does.
static void narrow_indices(const Builder *builder, ValueType *types) {
    const Function *function = builder->input;
    const Node *end = function->nodes.items + function->nodes.count;
    uint32_t *use_counts = ARENA_NEW(builder->arena, uint32_t, function->nodes.count);
    for (const Node *node = function->nodes.items; node < end; node++)
        for (uint32_t i = 0; node->op != OP_NONE && i < node->operand_count; i++)
            use_counts[function_operand(function, node, i)]++;
    for (const Node *node = function->nodes.items; node < end; node++) {
        NodeId index = node->op == OP_ADD ? function_operand(function, node, 1) : 0;
        ValueType type = cg_ranges_of_index(builder, node);
        if (index && type < types[index] && use_counts[index] == 1 &&
            operator_has(function_node(function, index)->op, OPERATOR_PLAIN))
            types[index] = type;
    }
}

static Ranges find_ranges(Builder *builder) {
    const Function *function = builder->input;
    Ranges ranges = {function, ARENA_NEW(builder->arena, ValueRange, function->nodes.count),
                     ARENA_NEW(builder->arena, bool, function->nodes.count)};
    for (uint32_t i = 0; i < function->order.count; i++)
        find_in_block(&ranges, function->order.items[i]);
    return ranges;
}

static bool is_narrow_sum(const Builder *builder, const Node *node) {
    return node->op == OP_ADD && node->type > TYPE_CONDITION && has_range(node->type) &&
           cg_builder_holding_type(builder, node->type) > node->type && node->type != builder->cache->extended_type &&
           function_node(builder->input, function_operand(builder->input, node, 1))->op == OP_CONSTANT;
}

void cg_ranges_mark_sums(Builder *builder) {
    const Function *function = builder->input;
    Ranges ranges = {0};
    for (uint32_t i = 0; i < function->order.count; i++) {
        const Block *block = &function->blocks.items[function->order.items[i]];
        for (NodeId id = block->first_node; id < block->end_node; id++) {
            Node *sum = function_node(function, id);
            if (!is_narrow_sum(builder, sum))
                continue;
            ranges = ranges.function ? ranges : find_ranges(builder);
            int64_t step = function_node(function, function_operand(function, sum, 1))->value;
            ValueRange range = range_on(&ranges, function_operand(function, sum, 0),
                                        entrance_of(function, function->order.items[i]), 0);
            if (step < 0 ? range.low >= (uint64_t)-step
                         : sum->flags & NODE_NO_UNSIGNED_WRAP || range.high + (uint64_t)step <= bits_mask(sum->type))
                sum->flags |= NODE_NOT_NEGATIVE;
        }
    }
}

const ValueType *cg_ranges_find(Builder *builder) {
    const Function *function = builder->input;
    Ranges ranges = find_ranges(builder);
    ValueType *types = ARENA_NEW(builder->arena, ValueType, function->nodes.count);
    for (NodeId id = 1; id < function->nodes.count; id++) {
        ValueType type = function_node(function, id)->type;
        types[id] = ranges.is_known[id] ? words_for(builder, ranges.ranges[id].high, type) : type;
    }
    narrow_indices(builder, types);
    return types;
}
