// Where ways meet, a register keeps its number if all bring the same, and two registers stay equal if they are equal on
// each way. A loop is first assumed to change nothing. Each way back to its start then splits off the registers for
// which that is wrong, and the function is walked again, until nothing is refuted.
#include "late/holdings.h"

#include <string.h>

enum { MOST_ROUNDS = 12 };

typedef struct BlockHoldings {
    Holdings held;
    // For the start of a loop, by register: 0 if the loop keeps it, or else 1 + the first that changes along with it.
    uint16_t *groups;
    bool is_reached, is_entered;
} BlockHoldings;

static uint32_t register_count(const HoldingsWalk *walk) {
    return walk->numbering.flow->cache->tables->register_count;
}

static bool is_flag(const HoldingsWalk *walk, uint32_t physical) {
    return walk->numbering.flow->cache->registers[physical].flags;
}

static ValueNumber either(HoldingsWalk *walk, BlockId block, ValueNumber first, ValueNumber second, uint16_t group) {
    return cg_numbering_find(&walk->numbering,
                             (NumberedValue){OP_PHI, .operands = {first, second, group}, .value = block});
}

static void refute(HoldingsWalk *walk, BlockHoldings *start) {
    const ValueNumber *now = walk->numbering.now;
    for (uint32_t i = register_count(walk); i-- > 0 && !walk->assumes_nothing;) {
        if (is_flag(walk, i) || (!start->groups[i] && now[i] == start->held[i]))
            continue;
        uint32_t first = 0;
        while (start->groups[first] != start->groups[i] || start->held[first] != start->held[i] || now[first] != now[i])
            first++;
        walk->was_refuted |= start->groups[i] != first + 1;
        start->groups[i] = (uint16_t)(first + 1);
    }
}

// A register that no one has asked about gets its number here, so that all the ways on agree.
static void number_all(HoldingsWalk *walk) {
    for (uint32_t i = 0; i < register_count(walk); i++)
        if (!walk->numbering.now[i] && !numbering_is_pair(&walk->numbering, (PhysicalRegister)i))
            cg_numbering_read(&walk->numbering, (PhysicalRegister)i);
}

static void arrive(HoldingsWalk *walk, BlockId block) {
    BlockHoldings *target = &walk->blocks[block];
    const ValueNumber *now = walk->numbering.now;
    if (target->is_entered) {
        refute(walk, target);
        return;
    }
    // With many registers, it takes too long to see which stay equal.
    bool compares = walk->numbering.flow->cache->is_cramped;
    for (uint32_t i = 0; i < register_count(walk); i++)
        if (!target->is_reached)
            target->held[i] = now[i];
        else if (target->held[i] != now[i])
            target->held[i] = compares ? either(walk, block, target->held[i], now[i], 0) : 0;
    target->is_reached = true;
}

void cg_holdings_enter(HoldingsWalk *walk, BlockId block) {
    const Code *code = walk->numbering.flow->code;
    BlockHoldings *start = &walk->blocks[block];
    ValueNumber *now = walk->numbering.now;
    cg_numbering_forget(&walk->numbering);
    for (uint32_t i = 0; start->is_reached && !(start->groups && walk->assumes_nothing) && i < register_count(walk);
         i++)
        if (!is_flag(walk, i) || (walk->keeps_flags && !start->groups))
            now[i] = start->groups && start->groups[i] ? either(walk, block, start->held[i], 0, start->groups[i])
                                                       : start->held[i];
    // A handler may interrupt a rule that has borrowed such a register.
    if (block == code->order.items[0] && !start->groups && !code->frame->is_handler)
        cg_numbering_assume_zeros(&walk->numbering);
    number_all(walk);
    memcpy(start->held, now, register_count(walk) * sizeof *now);
    start->is_entered = true;
}

void cg_holdings_pass(HoldingsWalk *walk, const CodeInstruction *instruction) {
    Numbering *numbering = &walk->numbering;
    const Code *code = numbering->flow->code;
    bool branches = code_has(code, instruction, INSTRUCTION_BRANCHES);
    ValueNumber condition =
        branches ? cg_numbering_condition(numbering, code_info(code, instruction), code_operands(code, instruction))
                 : 0;
    cg_numbering_step(numbering, instruction);
    if (!code_has(code, instruction, INSTRUCTION_TERMINATES))
        return;
    number_all(walk);
    memcpy(walk->spare, numbering->now, register_count(walk) * sizeof *walk->spare);
    if (branches)
        cg_numbering_learn(numbering, condition, true);
    BlockId target;
    for (uint32_t i = 0; (target = cg_flow_target(code, instruction, i)) != NO_BLOCK; i++)
        if (target < code->blocks.count && walk->blocks[target].held)
            arrive(walk, target);
    memcpy(numbering->now, walk->spare, register_count(walk) * sizeof *walk->spare);
    if (branches)
        cg_numbering_learn(numbering, condition, false);
}

static void find_loops(HoldingsWalk *walk) {
    const Code *code = walk->numbering.flow->code;
    CgArena *arena = &code->context->function_arena;
    FOR_EACH_BLOCK (block, code) {
        walk->blocks[block].held = ARENA_NEW(arena, ValueNumber, register_count(walk));
        FOR_EACH_INSTRUCTION (instruction, code, block) {
            BlockId target;
            for (uint32_t i = 0; (target = cg_flow_target(code, instruction, i)) != NO_BLOCK; i++) {
                if (target >= code->blocks.count || !walk->blocks[target].held || walk->blocks[target].groups)
                    continue;
                walk->blocks[target].groups = ARENA_NEW(arena, uint16_t, register_count(walk));
                walk->was_refuted = true;
            }
        }
    }
}

static void start_round(HoldingsWalk *walk) {
    cg_numbering_restart(&walk->numbering);
    walk->was_refuted = false;
    FOR_EACH_BLOCK (block, walk->numbering.flow->code)
        walk->blocks[block].is_reached = walk->blocks[block].is_entered = false;
}

// Until the prologue is written, no flag may live from one block into another. Nor may one if a jump changes flags.
static bool can_keep_flags(const Code *code) {
    const Machine *machine = code->context->machine;
    return code->stage == CODE_FRAMED && machine->jump && !*machine->instructions[machine->jump].implicit_defs &&
           !*machine->instructions[machine->short_jump].implicit_defs;
}

HoldingsWalk cg_holdings_start(const CodeFlow *flow) {
    const Code *code = flow->code;
    CgArena *arena = &code->context->function_arena;
    HoldingsWalk walk = {.numbering = cg_numbering_new(flow),
                         .blocks = ARENA_NEW(arena, BlockHoldings, code->blocks.count),
                         .spare = ARENA_NEW(arena, ValueNumber, flow->cache->tables->register_count),
                         .keeps_flags = can_keep_flags(code)};
    find_loops(&walk);
    // What stays the same round a loop is worth finding only where most instructions are moves.
    for (uint32_t round = 0; walk.was_refuted && round < MOST_ROUNDS && flow->cache->is_cramped; round++) {
        start_round(&walk);
        FOR_EACH_BLOCK (block, code) {
            cg_holdings_enter(&walk, block);
            FOR_EACH_INSTRUCTION (instruction, code, block)
                cg_holdings_pass(&walk, instruction);
        }
    }
    walk.assumes_nothing = walk.was_refuted;
    start_round(&walk);
    return walk;
}

void cg_holdings_start_plainly(HoldingsWalk *walk) {
    walk->assumes_nothing = true;
    start_round(walk);
}
