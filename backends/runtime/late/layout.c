// Orders blocks after Pettis and Hansen: the edges that gain most from falling through are taken first, and each joins
// the end of one chain of blocks to the start of another. On entry every block ends with all its branches.
#include "late/layout.h"

#include "mir/landings.h"
#include "support/sort.h"

#include <string.h>

// Below this many executions for each call, a chain goes to the end of the function.
#define COLD_FREQUENCY 0.02F
// Above this many, a loop is worth the padding that aligns it.
#define HOT_FREQUENCY 4.0F

// Where size counts, every block that falls through saves a jump, however seldom it runs. The most blocks can if the
// edges are taken first whose ends have no other choice.
typedef enum { EDGE_ANY, EDGE_FORWARD, EDGE_ONLY_WAY_IN, EDGE_ONLY_WAY_OUT } EdgeUrgency;

enum { EDGE_BITS = 30 };

typedef struct {
    BlockId from, to;
} LayoutEdge;

typedef struct {
    uint32_t position;          // in reverse postorder
    uint32_t predecessor_count; // before jumps are threaded
    BlockId destination;        // where control really goes on: itself, unless it only jumps
    BlockId next, previous;     // in its chain
    BlockId other_end;          // of its chain; kept only at the two ends
    bool reached, placed;
} LayoutBlock;

typedef struct {
    Code *code;
    LayoutBlock *blocks;
    ARRAY(LayoutEdge) edges;
    ARRAY(uint64_t) ranks; // of each edge: see edge_rank
} Layout;

// The instruction `back` places before the end of a block, if it has one of the properties.
static CodeInstruction *ending(const Layout *layout, BlockId id, uint32_t back, uint32_t properties) {
    const Code *code = layout->code;
    CodeInstruction *instruction = code_at(code, code_block(code, id)->last);
    while (back--)
        instruction = code_at(code, instruction->previous);
    return code_has(code, instruction, properties) ? instruction : NULL;
}

static CodeOperand *target_of(const Layout *layout, const CodeInstruction *instruction) {
    return code_branch_target(layout->code, instruction);
}

static CodeInstruction *sole_instruction(const Layout *layout, BlockId id, uint32_t properties) {
    const CodeBlock *block = &layout->code->blocks.items[id];
    return block->first == block->last ? ending(layout, id, 0, properties) : NULL;
}

// ---- Threading jumps ----

static BlockId destination_of(Layout *layout, BlockId id) {
    LayoutBlock *blocks = layout->blocks;
    while (blocks[id].destination != id) {
        blocks[id].destination = blocks[blocks[id].destination].destination;
        id = blocks[id].destination;
    }
    return id;
}

// In unoptimised code, a statement such as `break` keeps its jump, so that a debugger can stop there.
static bool is_statement(const Layout *layout, BlockId id) {
    const CodeInstruction *jump = layout->code->is_unoptimised ? sole_instruction(layout, id, INSTRUCTION_JUMPS) : NULL;
    return jump && !jump->reason && layout->blocks[id].position && layout->blocks[id].predecessor_count <= 1;
}

// In an empty endless loop the last block to be seen finds itself as its destination, and stays.
static void find_destinations(Layout *layout) {
    const Code *code = layout->code;
    for (BlockId id = 0; id < code->blocks.count; id++)
        layout->blocks[id] = (LayoutBlock){.destination = id, .next = NO_BLOCK, .previous = NO_BLOCK, .other_end = id};
    for (uint32_t i = 0; i < code->order.count; i++) {
        BlockId id = code->order.items[i];
        layout->blocks[id].position = i;
        layout->blocks[id].reached = true;
        const CodeInstruction *exit;
        for (uint32_t back = 0; (exit = ending(layout, id, back, INSTRUCTION_JUMPS | INSTRUCTION_BRANCHES)); back++)
            layout->blocks[target_of(layout, exit)->id].predecessor_count++;
        const CodeInstruction *jump = sole_instruction(layout, id, INSTRUCTION_JUMPS);
        if (jump && i > 0 && !is_statement(layout, id))
            layout->blocks[id].destination = destination_of(layout, target_of(layout, jump)->id);
    }
}

// Only blocks have frequencies. An edge has its target's if it is the only way in, or else what the other edge leaves.
static float edge_frequency(const Layout *layout, BlockId from, BlockId to, BlockId other) {
    const CodeBlock *blocks = layout->code->blocks.items;
    if (layout->blocks[to].predecessor_count == 1)
        return blocks[to].frequency;
    float share = layout->blocks[other].predecessor_count == 1 ? blocks[from].frequency - blocks[other].frequency
                                                               : blocks[from].frequency / 2;
    return share < blocks[to].frequency ? share : blocks[to].frequency;
}

static bool minimises_size(const Layout *layout) {
    return layout->code->context->machine->minimises_size;
}

// The least is the first to be taken: the most urgent, then that with the most gain, then the earliest. The lowest bits
// are the index. The bits of a float rise with it if it is positive, and fall if it is negative.
static uint64_t edge_rank(EdgeUrgency urgency, float gain, uint32_t index) {
    uint32_t bits = 0;
    if (gain != 0)
        memcpy(&bits, &gain, sizeof bits);
    uint32_t loss = gain < 0 ? bits : INT32_MAX - bits;
    return (uint64_t)(EDGE_ONLY_WAY_OUT - urgency) << (32 + EDGE_BITS) | (uint64_t)loss << EDGE_BITS | index;
}

static void add_edge(Layout *layout, BlockId from, BlockId to, EdgeUrgency urgency, float gain) {
    CgArena *arena = &layout->code->context->function_arena;
    ARRAY_PUSH(arena, layout->ranks, edge_rank(minimises_size(layout) ? urgency : EDGE_ANY, gain, layout->edges.count));
    ARRAY_PUSH(arena, layout->edges, (LayoutEdge){from, destination_of(layout, to)});
}

// Falling through saves a jump altogether, but a branch only its being taken. A branch that closes a loop is best
// taken.
static void add_branch_edge(Layout *layout, BlockId from, BlockId to, BlockId other) {
    const LayoutBlock *target = &layout->blocks[destination_of(layout, to)];
    if (target->position > layout->blocks[from].position)
        add_edge(layout, from, to, target->predecessor_count == 1 ? EDGE_ONLY_WAY_IN : EDGE_FORWARD,
                 edge_frequency(layout, from, to, other) / 2);
    else if (minimises_size(layout))
        add_edge(layout, from, to, EDGE_ANY, 0);
}

// The return that is all of a block, if a copy of it is to stand for each jump there.
static const CodeInstruction *return_to_copy(const Layout *layout, BlockId id) {
    const Machine *machine = layout->code->context->machine;
    const CodeInstruction *sole = sole_instruction(layout, id, INSTRUCTION_RETURNS);
    return sole && machine->minimises_size &&
                   code_size(layout->code, sole) > machine->instructions[machine->short_jump].size
               ? NULL
               : sole;
}

static void collect_edges(Layout *layout, BlockId id) {
    const CodeInstruction *jump = ending(layout, id, 0, INSTRUCTION_JUMPS);
    if (!jump)
        return;
    BlockId to = target_of(layout, jump)->id;
    const CodeInstruction *branch = ending(layout, id, 1, INSTRUCTION_BRANCHES);
    if (!branch) {
        // A lone return is copied in place of the jump, so it need not follow.
        bool returns = return_to_copy(layout, destination_of(layout, to));
        add_edge(layout, id, to, returns ? EDGE_ANY : EDGE_ONLY_WAY_OUT,
                 returns ? 0 : layout->code->blocks.items[id].frequency);
        return;
    }
    BlockId taken = target_of(layout, branch)->id;
    // A skip needs no inverse for its own block to follow: it goes over the jump.
    if (code_info(layout->code, branch)->inverse || code_has(layout->code, branch, INSTRUCTION_SKIPS))
        add_branch_edge(layout, id, taken, to);
    add_branch_edge(layout, id, to, taken);
}

static bool only_branches(const Layout *layout, const CodeInstruction *branch) {
    const InstructionInfo *info = code_info(layout->code, branch);
    return !(info->properties & ~(INSTRUCTION_BRANCHES | INSTRUCTION_SKIPS)) && !info->output_count &&
           !*info->implicit_defs;
}

static void thread_jumps(Layout *layout, BlockId id) {
    const CodeInstruction *instruction;
    for (uint32_t back = 0; (instruction = ending(layout, id, back, INSTRUCTION_JUMPS | INSTRUCTION_BRANCHES));
         back++) {
        // Inline assembly may have several.
        CodeOperand *operands = code_operands(layout->code, instruction);
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            if (operands[i].kind == CODE_LABEL)
                operands[i].id = destination_of(layout, operands[i].id);
    }
    const CodeInstruction *jump = ending(layout, id, 0, INSTRUCTION_JUMPS),
                          *branch = ending(layout, id, 1, INSTRUCTION_BRANCHES);
    if (jump && branch && target_of(layout, jump)->id == target_of(layout, branch)->id && only_branches(layout, branch))
        cg_code_remove(layout->code, id, code_id(layout->code, branch));
}

static void thread_landings(Layout *layout, BlockId id) {
    FOR_EACH_INSTRUCTION (instruction, layout->code, id) {
        CodeOperand *landing = code_landing(layout->code, instruction);
        if (landing)
            landing->id = destination_of(layout, landing->id);
    }
}

// ---- Ordering ----

static void join_chains(Layout *layout) {
    LayoutBlock *blocks = layout->blocks;
    cg_sort_numbers(&layout->code->context->function_arena, layout->ranks.items, layout->ranks.count);
    for (uint32_t i = 0; i < layout->edges.count; i++) {
        LayoutEdge edge = layout->edges.items[layout->ranks.items[i] % (1U << EDGE_BITS)];
        if (blocks[edge.from].next != NO_BLOCK || blocks[edge.to].previous != NO_BLOCK ||
            blocks[edge.from].other_end == edge.to)
            continue;
        BlockId head = blocks[edge.from].other_end;
        BlockId tail = blocks[edge.to].other_end;
        blocks[edge.from].next = edge.to;
        blocks[edge.to].previous = edge.from;
        blocks[head].other_end = tail;
        blocks[tail].other_end = head;
    }
}

static void place_chain(Layout *layout, BlockId id) {
    while (layout->blocks[id].previous != NO_BLOCK)
        id = layout->blocks[id].previous;
    for (; id != NO_BLOCK; id = layout->blocks[id].next) {
        layout->blocks[id].placed = true;
        ARRAY_PUSH(&layout->code->context->function_arena, layout->code->order, id);
    }
}

// Chains keep the order of their first blocks in reverse postorder, which holds loops together.
static void order_chains(Layout *layout) {
    Code *code = layout->code;
    uint32_t count = code->order.count;
    const BlockId *old_order = cg_code_take_order(code);
    for (int cold_too = minimises_size(layout); cold_too < 2; cold_too++) {
        for (uint32_t i = 0; i < count; i++) {
            BlockId id = old_order[i];
            if (!layout->blocks[id].placed && layout->blocks[id].destination == id &&
                (cold_too || i == 0 || code->blocks.items[id].frequency >= COLD_FREQUENCY))
                place_chain(layout, id);
        }
    }
}

// Unoptimised code keeps the order of the IR, which is that of the source.
static void order_by_lines(Layout *layout) {
    Code *code = layout->code;
    uint32_t count = code->order.count;
    const BlockId *old_order = cg_code_take_order(code);
    uint64_t *keys = ARENA_NEW(&code->context->function_arena, uint64_t, count);
    for (uint32_t i = 1; i < count; i++)
        keys[i] = (uint64_t)(code_at(code, code_block(code, old_order[i])->last)->line - 1U) << 32 | i;
    cg_sort_numbers(&code->context->function_arena, keys, count);
    for (uint32_t i = 0; i < count; i++) {
        BlockId id = old_order[(uint32_t)keys[i]];
        if (layout->blocks[id].destination == id)
            ARRAY_PUSH(&code->context->function_arena, code->order, id);
    }
}

// ---- Falling through ----

static void shorten_ending(Layout *layout, BlockId id, BlockId next) {
    Code *code = layout->code;
    CodeInstruction *jump = ending(layout, id, 0, INSTRUCTION_JUMPS);
    if (!jump || is_statement(layout, id))
        return;
    BlockId to = target_of(layout, jump)->id;
    CodeInstruction *branch = ending(layout, id, 1, INSTRUCTION_BRANCHES);
    Opcode inverse = branch ? code_info(layout->code, branch)->inverse : OPCODE_NONE;
    const CodeInstruction *returning = return_to_copy(layout, to);
    if (to == next) {
        cg_code_remove(code, id, code_id(code, jump));
    } else if (inverse && target_of(layout, branch)->id == next) {
        branch->opcode = inverse;
        target_of(layout, branch)->id = to;
        cg_code_remove(code, id, code_id(code, jump));
    } else if (returning) {
        cg_code_remove(code, id, code_id(code, jump));
        cg_code_insert_twin(&(CodeCursor){.code = code, .block = id}, code_id(code, returning));
    } else if (inverse &&
               code_block(code, to)->loop_depth > code_block(code, target_of(layout, branch)->id)->loop_depth) {
        // Neither target follows, so the one that stays in the loop gets the branch.
        branch->opcode = inverse;
        target_of(layout, jump)->id = target_of(layout, branch)->id;
        target_of(layout, branch)->id = to;
    }
}

// A loop starts where a backward branch goes. Its padding is executed on the way in, so the loop must be the hotter.
static void align_loops(Layout *layout) {
    Code *code = layout->code;
    for (uint32_t i = 0; i < code->order.count; i++)
        layout->blocks[code->order.items[i]].position = i;
    for (uint32_t i = 0; i < code->order.count; i++) {
        const CodeInstruction *last = ending(layout, code->order.items[i], 0, INSTRUCTION_JUMPS | INSTRUCTION_BRANCHES);
        if (!last)
            continue;
        BlockId target = target_of(layout, last)->id;
        uint32_t position = layout->blocks[target].position;
        CodeBlock *start = &code->blocks.items[target];
        if (position > 0 && position <= i && start->frequency >= HOT_FREQUENCY &&
            start->loop_depth > code->blocks.items[code->order.items[position - 1]].loop_depth)
            start->alignment = layout->code->context->machine->calls->loop_alignment;
    }
}

// The address of a block that cannot be reached is never jumped to, but it must still be defined.
static void place_labels(Layout *layout) {
    Code *code = layout->code;
    while (code->labels.count) {
        CodeLabel label = code->labels.items[--code->labels.count];
        bool reached = label.block < code->blocks.count && layout->blocks[label.block].reached;
        BlockId id = reached ? destination_of(layout, label.block) : code->order.items[0];
        CodeCursor cursor = {.code = code, .block = id, .before = code_block(code, id)->first};
        code_insert(&cursor, OPCODE_LABEL, &(CodeOperand){.kind = CODE_SYMBOL, .id = label.symbol}, 1);
    }
}

void cg_layout_blocks(Code *code) {
    Layout layout = {.code = code,
                     .blocks = ARENA_NEW(&code->context->function_arena, LayoutBlock, code->blocks.count)};
    ARRAY_RESERVE(&code->context->function_arena, layout.edges, 2 * (size_t)code->order.count);
    ARRAY_RESERVE(&code->context->function_arena, layout.ranks, 2 * (size_t)code->order.count);
    find_destinations(&layout);
    FOR_EACH_BLOCK (id, code) {
        code_block(code, id)->is_dead_end = !ending(&layout, id, 0, INSTRUCTION_TERMINATES);
        if (layout.blocks[id].destination == id) {
            collect_edges(&layout, id);
            thread_jumps(&layout, id);
        }
        if (code->has_landings)
            thread_landings(&layout, id);
    }
    if (code->is_unoptimised) {
        order_by_lines(&layout);
    } else {
        join_chains(&layout);
        order_chains(&layout);
    }
    for (uint32_t i = 0; i < code->order.count; i++)
        shorten_ending(&layout, code->order.items[i], i + 1 < code->order.count ? code->order.items[i + 1] : NO_BLOCK);
    cg_layout_bring_near(code);
    if (code->context->machine->calls->loop_alignment > 1 && !minimises_size(&layout) && !code->is_unoptimised)
        align_loops(&layout);
    place_labels(&layout);
    code->stage = CODE_ORDERED;
}
