// cg_flow_analyse against the definitions, on random graphs; and on graphs that would make a simpler method quadratic.
#include "fixture.h"

#include <math.h>

enum { MOST_BLOCKS = 14 };

static Function *start_graph(void) {
    return cg_function_new(fixture_start(64, false), 0);
}

static void add_block(Function *function, const BlockId *successors, uint32_t count) {
    Context *context = fixture_context();
    NodeId last = cg_function_add_node(context, function, (Node){.op = count ? OP_BRIND : OP_RET}, NULL, 0);
    Block block = {.first_node = last,
                   .end_node = last + 1,
                   .first_successor = function->block_lists.count,
                   .successor_count = count};
    ARRAY_PUSH(&context->function_arena, function->blocks, block);
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(&context->function_arena, function->block_lists, successors[i]);
}

// The blocks that one or more edges lead to from `start`, within the set `allowed`.
static uint32_t reached_from(const Function *function, BlockId start, uint32_t allowed) {
    uint32_t reached = 0;
    for (uint32_t round = 0; round < function->blocks.count; round++) {
        for (BlockId id = 0; id < function->blocks.count; id++) {
            const Block *block = &function->blocks.items[id];
            for (uint32_t i = 0; (id == start || reached >> id & 1) && i < block->successor_count; i++)
                reached |= 1U << function_successor(function, block, i) & allowed;
        }
    }
    return reached;
}

static bool dominators_are_right(const Function *function, BlockId id, uint32_t reachable) {
    const Block *blocks = function->blocks.items;
    uint32_t without = id ? reached_from(function, 0, ~(1U << id)) | 1 : 0;
    bool right = true;
    for (BlockId other = 0; other < function->blocks.count; other++) {
        if (!(reachable >> other & 1))
            continue;
        bool dominates = !(without >> other & 1);
        right &= flow_dominates(&blocks[id], &blocks[other]) == dominates;
        if (dominates && other != id)
            right &= blocks[id].position < blocks[other].position &&
                     flow_dominates(&blocks[id], &blocks[blocks[other].dominator]);
    }
    return right;
}

// The blocks from a header on, while they are in its loop.
static uint32_t loop_of(const Function *function, BlockId header) {
    const Block *blocks = function->blocks.items;
    uint32_t members = 1U << header;
    for (uint32_t position = blocks[header].position + 1; position < function->order.count; position++) {
        BlockId id = function->order.items[position];
        if (blocks[id].loop_header == NO_BLOCK ||
            blocks[id].loop_depth - (blocks[id].loop_header == id) < blocks[header].loop_depth)
            break;
        members |= 1U << id;
    }
    return members;
}

// A loop is strongly connected, and only an edge to the header of a loop that holds it goes backwards.
static bool loops_are_right(const Function *function, BlockId id) {
    const Block *blocks = function->blocks.items;
    BlockId header = blocks[id].loop_header;
    bool right = true;
    if (header != NO_BLOCK) {
        uint32_t members = loop_of(function, header);
        right = members >> id & 1 && reached_from(function, id, members) == members;
    }
    for (uint32_t i = 0; i < blocks[id].successor_count; i++) {
        BlockId to = function_successor(function, &blocks[id], i);
        if (blocks[to].position <= blocks[id].position)
            right &= blocks[to].loop_header == to && loop_of(function, to) >> id & 1;
    }
    return right && blocks[id].frequency > 0;
}

Test(flow, random_graphs) {
    for (uint64_t seed = 1; seed <= 3000; seed++) {
        uint64_t state = seed;
        Function *function = start_graph();
        uint32_t count = 2 + fixture_random(&state, MOST_BLOCKS - 1);
        for (BlockId id = 0; id < count; id++) {
            BlockId successors[3];
            for (size_t i = 0; i < COUNT_OF(successors); i++)
                successors[i] = 1 + fixture_random(&state, count - 1);
            add_block(function, successors, (3 + fixture_random(&state, 10)) / 4);
        }
        cg_flow_analyse(fixture_context(), function);
        uint32_t reachable = reached_from(function, 0, UINT32_MAX) | 1;
        bool right = true;
        for (BlockId id = 0; id < count; id++) {
            right &= (function->blocks.items[id].position != NO_BLOCK) == (reachable >> id & 1);
            if (reachable >> id & 1)
                right &= dominators_are_right(function, id, reachable) && loops_are_right(function, id);
        }
        cr_assert(right, "seed %u", (unsigned)seed);
    }
}

enum { HUGE = 200000 };

// Every loop of the nest can be left for the last block, and the entry jumps into every one of them from the side.
Test(flow, a_deep_nest_with_side_entries) {
    Function *function = start_graph();
    BlockId *all = ARENA_NEW(&fixture_context()->function_arena, BlockId, 2 * HUGE);
    for (BlockId id = 0; id < 2 * HUGE; id++)
        all[id] = id + 1;
    add_block(function, all, 2 * HUGE);
    for (BlockId id = 1; id <= HUGE; id++)
        add_block(function, (BlockId[]){id + 1, 2 * HUGE + 1}, 2);
    for (BlockId id = HUGE + 1; id <= 2 * HUGE; id++)
        add_block(function, (BlockId[]){2 * HUGE + 1 - id, id + 1}, 2);
    add_block(function, NULL, 0);
    cg_flow_analyse(fixture_context(), function);
    cr_expect_eq(function->order.count, 2 * HUGE + 2);
    cr_expect_eq(function->blocks.items[HUGE].loop_depth, HUGE);
    cr_expect_eq(function->blocks.items[HUGE].dominator, 0);
    cr_expect(isfinite(function->blocks.items[HUGE].frequency));
}

Test(flow, a_long_chain_that_fans_out) {
    Function *function = start_graph();
    BlockId *fan = ARENA_NEW(&fixture_context()->function_arena, BlockId, HUGE + 1);
    for (BlockId i = 0; i <= HUGE; i++)
        fan[i] = i ? HUGE + i : 1;
    add_block(function, fan, HUGE + 1);
    for (BlockId id = 1; id < HUGE; id++)
        add_block(function, (BlockId[]){id + 1}, 1);
    add_block(function, fan + 1, HUGE);
    for (BlockId i = 0; i < HUGE; i++)
        add_block(function, NULL, 0);
    cg_flow_analyse(fixture_context(), function);
    cr_expect_eq(function->blocks.items[HUGE].dominator, HUGE - 1);
    cr_expect_eq(function->blocks.items[2 * HUGE].dominator, 0);
}

Test(flow, order_and_frequencies) {
    const Function *function = fixture_read("define void @f(i1 %c, i8 %x) {\n"
                                            "b0: br label %b1\n"
                                            "b1: br i1 %c, label %b2, label %b3, !prof !0\n"
                                            "b2: br i1 %c, label %b7, label %b3\n"
                                            "b3: br i1 %c, label %b4, label %b6\n"
                                            "b4: %e = icmp eq i8 %x, 0\n br i1 %e, label %b5, label %b8\n"
                                            "b5: ret void\n"
                                            "b6: br label %b1\n"
                                            "b7: unreachable\n"
                                            "b8: ret void\n}\n"
                                            "!0 = !{!\"branch_weights\", !\"expected\", i32 1, i32 3}");
    cr_expect_arr_eq(function->order.items, ((BlockId[]){0, 1, 2, 3, 6, 4, 5, 7, 8}), 9 * sizeof(BlockId));
    const Block *blocks = function->blocks.items;
    cr_expect_float_eq(blocks[1].frequency, 8, 0.01);
    cr_expect_float_eq(blocks[2].frequency, 2, 0.01);
    cr_expect_float_eq(blocks[4].frequency, 1, 0.01);
    cr_expect_lt(blocks[7].frequency, 0.01);
    cr_expect_lt(blocks[5].frequency, blocks[8].frequency);
}
