// One unit of flow enters the function and divides at each branch. A loop multiplies what enters it by its number
// of trips, and its exits share out exactly what entered, so the code after a loop is as hot as the code before it.
#include "ir/frequency.h"

#include "ir/exceptions.h"

// Deeper loops multiply no further, which keeps a float from overflowing and the work on exits linear.
enum { TRIPS = 8, MOST_TRIPS = 256, DEEPEST_COUNTED = 10 };

#define COLD_WEIGHT (1.0F / 1024)
#define EQUAL_WEIGHT 0.6F
#define LEAST_FREQUENCY 1e-6F

typedef struct {
    BlockId to;
    float flow;
} Exit;

typedef struct {
    float entering;
    uint32_t first_exit;
} OpenLoop;

typedef struct {
    CgArena *arena;
    Function *function;
    Block *blocks;
    bool *cold;         // for each block: it leads only to `unreachable`
    uint32_t *loop_end; // for each header: the position after its loop
    uint32_t *cases;    // likewise: the most ways out of any block of its own
    ARRAY(OpenLoop) loops;
    ARRAY(Exit) exits; // of the open loops, the innermost's last
} Estimate;

static void find_cold_blocks(Estimate *estimate) {
    const Function *function = estimate->function;
    for (uint32_t position = function->order.count; position-- > 0;) {
        BlockId id = function->order.items[position];
        const Block *block = &estimate->blocks[id];
        bool cold = block->successor_count || function_node(function, block->end_node - 1)->op == OP_UNREACHABLE;
        for (uint32_t i = 0; cold && i < block->successor_count; i++)
            cold = estimate->cold[function_successor(function, block, i)];
        estimate->cold[id] = cold;
    }
}

// How many of the loops that are open before a block hold it too.
static uint32_t inherited_depth(const Estimate *estimate, BlockId id) {
    return estimate->blocks[id].loop_depth - (estimate->blocks[id].loop_header == id);
}

static void find_loop_ends(Estimate *estimate) {
    const Function *function = estimate->function;
    BlockId *open = cg_arena_reserve(estimate->arena, function->order.count, sizeof(BlockId));
    uint32_t depth = 0;
    for (uint32_t position = 0; position < function->order.count; position++) {
        BlockId id = function->order.items[position];
        while (depth > inherited_depth(estimate, id))
            estimate->loop_end[open[--depth]] = position;
        if (estimate->blocks[id].loop_header == id)
            open[depth++] = id;
        if (depth && estimate->blocks[id].successor_count > estimate->cases[open[depth - 1]])
            estimate->cases[open[depth - 1]] = estimate->blocks[id].successor_count;
    }
    while (depth)
        estimate->loop_end[open[--depth]] = function->order.count;
}

static bool leaves_loop(const Estimate *estimate, BlockId header, BlockId to) {
    if (header == NO_BLOCK)
        return false;
    uint32_t position = estimate->blocks[to].position;
    return position >= estimate->loop_end[header] || position < estimate->blocks[header].position;
}

static float edge_weight(const Estimate *estimate, const Block *block, uint32_t index) {
    const Function *function = estimate->function;
    const Node *branch = function_node(function, block->end_node - 1);
    if (branch->op == OP_BRCOND && block->taken > 0)
        return (index ? 1 - block->taken : block->taken) + LEAST_FREQUENCY;
    BlockId to = function_successor(function, block, index);
    if (branch->op == OP_INVOKE)
        return index == INVOKE_LANDS ? COLD_WEIGHT : 1;
    if (estimate->cold[to])
        return COLD_WEIGHT;
    if (leaves_loop(estimate, block->loop_header, to))
        return 1.0F / (TRIPS - 1);
    if (branch->op != OP_BRCOND)
        return 1;
    Operator test = function_node(function, function_operand(function, branch, 0))->op;
    bool equal = index ? test == OP_SETNE || test == OP_SETUNE : test == OP_SETEQ || test == OP_SETOEQ;
    return equal ? EQUAL_WEIGHT : 1;
}

static void divide_flow(Estimate *estimate, const Block *block) {
    float total = 0, weights[2] = {0}; // few blocks have more
    for (uint32_t i = 0; i < block->successor_count; i++)
        total += weights[i % 2] = edge_weight(estimate, block, i);
    for (uint32_t i = 0; i < block->successor_count; i++) {
        BlockId to = function_successor(estimate->function, block, i);
        float flow =
            block->frequency * (block->successor_count > 2 ? edge_weight(estimate, block, i) : weights[i]) / total;
        if (leaves_loop(estimate, block->loop_header, to))
            ARRAY_PUSH(estimate->arena, estimate->exits, (Exit){to, flow});
        else if (estimate->blocks[to].position > block->position)
            estimate->blocks[to].frequency += flow;
    }
}

// Scales the exits of the innermost open loop. Those that also leave the loop of `outer` become exits of that.
static void close_loop(Estimate *estimate, BlockId outer, uint32_t position) {
    OpenLoop loop = estimate->loops.items[--estimate->loops.count];
    Exit *exits = estimate->exits.items;
    float total = 0;
    for (uint32_t i = loop.first_exit; i < estimate->exits.count; i++)
        total += exits[i].flow;
    uint32_t kept = loop.first_exit;
    for (uint32_t i = loop.first_exit; total > 0 && i < estimate->exits.count; i++) {
        Exit edge = {exits[i].to, exits[i].flow / total * loop.entering};
        if (estimate->loops.count <= DEEPEST_COUNTED && leaves_loop(estimate, outer, edge.to))
            exits[kept++] = edge;
        else if (estimate->blocks[edge.to].position >= position)
            estimate->blocks[edge.to].frequency += edge.flow;
    }
    estimate->exits.count = kept;
}

// A loop round a large switch, such as an interpreter's, is taken to run each case about once. With fewer trips, its
// cases would seem colder than the code that cleans up after it.
static float trips_of(const Estimate *estimate, BlockId header) {
    uint32_t cases = estimate->cases[header];
    return (float)(cases < TRIPS ? TRIPS : cases < MOST_TRIPS ? cases : MOST_TRIPS);
}

void cg_frequency_estimate(Context *context, Function *function) {
    CgArena *arena = &context->function_arena;
    Estimate estimate = {.arena = arena,
                         .function = function,
                         .blocks = function->blocks.items,
                         .cold = ARENA_NEW(arena, bool, function->blocks.count),
                         .loop_end = ARENA_NEW(arena, uint32_t, function->blocks.count),
                         .cases = ARENA_NEW(arena, uint32_t, function->blocks.count)};
    find_cold_blocks(&estimate);
    find_loop_ends(&estimate);

    BlockId *headers = cg_arena_reserve(arena, (size_t)function->order.count + 1, sizeof(BlockId)); // by depth
    headers[0] = NO_BLOCK;
    estimate.blocks[0].frequency = 1;
    for (uint32_t position = 0; position < function->order.count; position++) {
        BlockId id = function->order.items[position];
        Block *block = &estimate.blocks[id];
        while (estimate.loops.count > inherited_depth(&estimate, id))
            close_loop(&estimate, headers[estimate.loops.count - 1], position);
        if (block->frequency < LEAST_FREQUENCY)
            block->frequency = LEAST_FREQUENCY;
        if (block->loop_header == id) {
            ARRAY_PUSH(arena, estimate.loops, (OpenLoop){block->frequency, estimate.exits.count});
            headers[block->loop_depth] = id;
            block->frequency *= block->loop_depth <= DEEPEST_COUNTED ? trips_of(&estimate, id) : 1;
        }
        divide_flow(&estimate, block);
    }
}
