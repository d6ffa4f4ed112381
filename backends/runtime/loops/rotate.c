// At -Oz the optimiser leaves a loop's test at its top, since a test at the bottom would need a copy before the loop.
// Where constants show that the first round is made, no copy is needed. The test then moves to the bottom, which saves
// a jump and lets the counter be reshaped as any other.
#include "loops/loops.h"

#include "ir/debug.h"
#include "machine/evaluate.h"

#include <string.h>

typedef struct {
    NodeId test; // 0 if the loop stays as it is
    BlockId latch, body, exit;
    bool meets_bound; // it counts up by one while it is less, so `!=` does as well, and may then count down
} TopTest;

typedef struct {
    Context *context;
    Function *function;
    TopTest *loops;   // by header
    BlockId *headers; // by node: for a phi or the test of such a loop; otherwise 0
} Rotation;

// A value is used in the block `at`. If a phi uses it, that is on the way to the block `to`.
typedef struct {
    BlockId at, to;
} UsePlace;

typedef enum { USED_INSIDE, USED_AFTER, USED_EITHER_WAY } UseSide;

static Block *block_at(const Function *function, BlockId id) {
    return &function->blocks.items[id];
}

static BlockId *sources_of(const Function *function, const Node *phi) {
    return &function->block_lists.items[phi->detail];
}

// Whether every path to `block` takes the edge from `header` to `next`.
static bool is_behind_edge(const Function *function, BlockId header, BlockId next, BlockId block) {
    const Block *gate = block_at(function, next);
    if (!flow_dominates(gate, block_at(function, block)) || flow_dominates(gate, block_at(function, header)))
        return false;
    uint32_t others = 0;
    for (uint32_t i = 0; i < gate->predecessor_count && !others; i++) {
        BlockId from = function_predecessor(function, gate, i);
        others += from != header && !flow_dominates(gate, block_at(function, from));
    }
    return !others;
}

// ---- Which loops ----

// The comparison of a phi with a constant on which the block branches, if the block does nothing else.
static NodeId only_test(const Function *function, const Block *block) {
    const Node *branch = function_node(function, block->end_node - 1);
    NodeId test = branch->op == OP_BRCOND ? function_operand(function, branch, 0) : 0;
    const Node *comparison = function_node(function, test);
    if (test < block->first_node || test >= block->end_node || !operator_has(comparison->op, OPERATOR_TESTS) ||
        comparison->operand_count != 2)
        return 0;
    for (NodeId id = block->first_node; id < block->end_node - 1; id++) {
        const Node *node = function_node(function, id);
        if (node->op == OP_PHI ? node->operand_count != 2
                               : id != test && node->op != OP_NONE && !operator_has(node->op, OPERATOR_BLOCKLESS))
            return 0;
    }
    NodeId counter = function_operand(function, comparison, 0);
    bool is_own = counter >= block->first_node && counter < block->end_node;
    return is_own && function_node(function, counter)->op == OP_PHI ? test : 0;
}

static bool steps_by_one(const Function *function, NodeId phi, uint32_t back) {
    const Node *next = function_node(function, function_operand(function, function_node(function, phi), back));
    if (next->op != OP_ADD || function_operand(function, next, 0) != phi)
        return false;
    const Node *step = function_node(function, function_operand(function, next, 1));
    return step->op == OP_CONSTANT && step->value == 1;
}

static TopTest find_top_test(const Function *function, BlockId header) {
    const Block *block = block_at(function, header);
    NodeId test = block->loop_header == header && block->predecessor_count == 2 ? only_test(function, block) : 0;
    if (!test)
        return (TopTest){0};
    const Node *comparison = function_node(function, test);
    const Node *phi = function_node(function, function_operand(function, comparison, 0));
    uint32_t entry = flow_dominates(block, block_at(function, sources_of(function, phi)[0]));
    const Node *start = function_node(function, function_operand(function, phi, entry));
    const Node *bound = function_node(function, function_operand(function, comparison, 1));
    int64_t holds = 0;
    if (start->op != OP_CONSTANT || bound->op != OP_CONSTANT || phi->type == TYPE_CONDITION || phi->type > 64 ||
        !cg_evaluate_integer(comparison->op, phi->type, (int64_t[3]){start->value, bound->value}, &holds))
        return (TopTest){0};
    TopTest loop = {test, sources_of(function, phi)[!entry], function_successor(function, block, !holds),
                    function_successor(function, block, holds != 0),
                    holds && (comparison->op == OP_SETULT || comparison->op == OP_SETLT) &&
                        steps_by_one(function, function_operand(function, comparison, 0), !entry)};
    bool suits = loop.body != loop.exit && is_behind_edge(function, header, loop.body, loop.latch) &&
                 function_node(function, block_at(function, loop.latch)->end_node - 1)->op == OP_BR;
    return suits ? loop : (TopTest){0};
}

static bool find_top_tests(Rotation *rotation) {
    const Function *function = rotation->function;
    CgArena *arena = &rotation->context->function_arena;
    for (BlockId id = 0; id < function->blocks.count; id++) {
        TopTest loop = find_top_test(function, id);
        if (!loop.test)
            continue;
        if (!rotation->loops) {
            rotation->loops = ARENA_NEW(arena, TopTest, function->blocks.count);
            rotation->headers = ARENA_NEW(arena, BlockId, function->nodes.count);
        }
        rotation->loops[id] = loop;
        for (NodeId node = block_at(function, id)->first_node; node <= loop.test; node++)
            if (node == loop.test || function_node(function, node)->op == OP_PHI)
                rotation->headers[node] = id;
    }
    return rotation->loops;
}

// ---- The uses of phis ----

static UsePlace place_of_use(const Function *function, BlockId block, const Node *user, uint32_t index) {
    return user->op == OP_PHI ? (UsePlace){sources_of(function, user)[index], block} : (UsePlace){block, NO_BLOCK};
}

// The test itself counts as after the loop, since it too is to see the values of the next round.
static UseSide side_of(const Rotation *rotation, BlockId header, UsePlace place) {
    const TopTest *loop = &rotation->loops[header];
    if (place.at == header)
        return place.to == loop->body ? USED_INSIDE : USED_AFTER;
    if (is_behind_edge(rotation->function, header, loop->body, place.at))
        return USED_INSIDE;
    return is_behind_edge(rotation->function, header, loop->exit, place.at) ? USED_AFTER : USED_EITHER_WAY;
}

// A loop stays if its test has another use, or if one of its phis would need a new phi where its exits meet.
static void check_uses(const Rotation *rotation, BlockId block, const Node *user) {
    for (uint32_t i = 0; user->op != OP_NONE && i < user->operand_count; i++) {
        NodeId value = function_operand(rotation->function, user, i);
        BlockId header = rotation->headers[value];
        TopTest *loop = &rotation->loops[header];
        if (loop->test &&
            (value == loop->test
                 ? block != header || user->op != OP_BRCOND
                 : side_of(rotation, header, place_of_use(rotation->function, block, user, i)) == USED_EITHER_WAY))
            loop->test = 0;
    }
}

// After its loop, a phi gives way to what the latch would have given it. That may be the phi of another such loop.
static NodeId value_at(const Rotation *rotation, NodeId value, UsePlace place) {
    const Function *function = rotation->function;
    for (;;) {
        BlockId header = rotation->headers[value];
        const TopTest *loop = &rotation->loops[header];
        if (!loop->test || value == loop->test || side_of(rotation, header, place) != USED_AFTER)
            return value;
        const Node *phi = function_node(function, value);
        value = function_operand(function, phi, sources_of(function, phi)[0] != loop->latch);
        place = (UsePlace){loop->latch, header};
    }
}

static void forget_stale_variables(const Rotation *rotation) {
    const FunctionDebug *debug = rotation->function->debug;
    for (uint32_t i = 0; debug && i < debug->records.count; i++) {
        const DebugRecord *record = &debug->records.items[i];
        BlockId block = debug_block(debug, record->line);
        for (DebugValue *value = record->values; value && value < record->values + record->value_count; value++) {
            BlockId header = rotation->headers[debug_watched(debug, value)];
            if (rotation->loops[header].test &&
                (debug_watched(debug, value) == rotation->loops[header].test || block == NO_BLOCK ||
                 (block != header && side_of(rotation, header, (UsePlace){block, NO_BLOCK}) != USED_INSIDE)))
                value->kind = DEBUG_UNKNOWN;
        }
    }
}

static void replace_uses(const Rotation *rotation) {
    Function *function = rotation->function;
    NodeId *operands = ARENA_NEW(&rotation->context->function_arena, NodeId, function->operands.count);
    memcpy(operands, function->operands.items, function->operands.count * sizeof *operands);
    for (uint32_t position = 0; position < function->order.count; position++) {
        BlockId block = function->order.items[position];
        for (NodeId id = block_at(function, block)->first_node; id < block_at(function, block)->end_node; id++) {
            const Node *user = function_node(function, id);
            for (uint32_t i = 0; user->op != OP_NONE && i < user->operand_count; i++)
                operands[user->first_operand + i] =
                    value_at(rotation, function_operand(function, user, i), place_of_use(function, block, user, i));
        }
    }
    memcpy(function->operands.items, operands, function->operands.count * sizeof *operands);
}

// ---- The edges ----

static void redirect_phis(const Rotation *rotation, BlockId header) {
    Function *function = rotation->function;
    const TopTest *loop = &rotation->loops[header];
    for (NodeId id = block_at(function, loop->exit)->first_node; id < block_at(function, loop->exit)->end_node; id++) {
        Node *phi = function_node(function, id);
        if (phi->op != OP_PHI)
            continue;
        uint32_t first = function->block_lists.count;
        for (uint32_t i = 0; i < phi->operand_count; i++) {
            BlockId source = sources_of(function, phi)[i];
            ARRAY_PUSH(&rotation->context->function_arena, function->block_lists,
                       source == header ? loop->latch : source);
        }
        phi->detail = first;
    }
}

// The header and the latch exchange their last nodes and their lists of successors. Each keeps its line.
static void exchange_endings(const Rotation *rotation, BlockId header) {
    const Function *function = rotation->function;
    const TopTest *loop = &rotation->loops[header];
    Block *top = block_at(function, header), *bottom = block_at(function, loop->latch), old_top = *top;
    Node *upper = function_node(function, top->end_node - 1), *lower = function_node(function, bottom->end_node - 1);
    Node branch = *upper;
    *upper = *lower;
    upper->line = branch.line;
    branch.line = function_node(function, loop->test)->line = lower->line;
    *lower = branch;

    BlockId *successors = function->block_lists.items;
    successors[top->first_successor + (successors[top->first_successor] != loop->body)] = header;
    successors[bottom->first_successor] = loop->body;
    top->first_successor = bottom->first_successor;
    top->successor_count = 1;
    top->taken = 0;
    bottom->first_successor = old_top.first_successor;
    bottom->successor_count = 2;
    bottom->taken = old_top.taken;
}

void cg_loops_rotate(Context *context, Function *function) {
    Rotation rotation = {.context = context, .function = function};
    if (!find_top_tests(&rotation))
        return;
    for (uint32_t position = 0; position < function->order.count; position++) {
        BlockId block = function->order.items[position];
        for (NodeId id = block_at(function, block)->first_node; id < block_at(function, block)->end_node; id++)
            check_uses(&rotation, block, function_node(function, id));
    }
    forget_stale_variables(&rotation);
    replace_uses(&rotation);
    NodeId *anchors = ARENA_NEW(&context->function_arena, NodeId, function->nodes.count);
    for (BlockId header = 0; header < function->blocks.count; header++) {
        const TopTest *loop = &rotation.loops[header];
        if (!loop->test)
            continue;
        redirect_phis(&rotation, header);
        exchange_endings(&rotation, header);
        if (loop->meets_bound)
            function_node(function, loop->test)->op = OP_SETNE;
        anchors[loop->test] = block_at(function, loop->latch)->end_node - 1;
    }
    cg_function_move_nodes(context, function, anchors);
    cg_flow_analyse(context, function);
}
