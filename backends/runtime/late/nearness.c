// A branch that does not reach takes a longer form, or a jump besides. Where bytes count, this brings such branches and
// their targets together. A run of blocks that fall through to each other can stand anywhere, so each run that has a
// far branch is tried next to the run at the other end, and stays there if the function gets shorter.
#include "late/layout.h"

#include "late/extents.h"

// How many branches may be weighed in all, which keeps the time in step with the function's size.
enum { WEIGHINGS_PER_BRANCH = 400, MOST_WEIGHINGS = 1000000, FARTHEST_BITS = 20 };

typedef struct {
    uint32_t first, end; // positions in the order
    int64_t size, address;
} BlockRun;

typedef struct {
    uint32_t run;
    int64_t offset;
} RunPlace;

// A branch whose ends are in two runs. It grows by each of `bytes` when it goes farther than that one's `reaches`.
typedef struct {
    RunPlace from, to;
    int64_t reaches[2];
    uint32_t bytes[2];
} RunCrossing;

typedef struct {
    Code *code;
    CgArena *arena;
    RunPlace *places; // by block
    int64_t *reaches; // by opcode; 0 until it is asked
    ARRAY(BlockRun) runs;
    ARRAY(RunCrossing) crossings;
    uint32_t *sequence; // of the runs
    int64_t budget;
} Nearness;

static Opcode shortest_opcode(const Code *code, const CodeInstruction *instruction) {
    const Machine *machine = code->context->machine;
    Opcode opcode = instruction->opcode == machine->jump ? machine->short_jump : instruction->opcode;
    return cg_short_forms_choose(code, opcode, code_operands(code, instruction));
}

// A skip's label has to stay just past the next instruction.
static bool ends_run(const Code *code, BlockId block) {
    const CodeInstruction *last = code_at(code, code_block(code, block)->last);
    if (code_has(code, code_at(code, last->previous), INSTRUCTION_SKIPS))
        return false;
    return code_has(code, last, INSTRUCTION_TERMINATES & ~INSTRUCTION_BRANCHES);
}

static void find_runs(Nearness *nearness) {
    const Code *code = nearness->code;
    BlockRun run = {0};
    FOR_EACH_BLOCK (block, code) {
        nearness->places[block] = (RunPlace){nearness->runs.count, run.size};
        FOR_EACH_INSTRUCTION (instruction, code, block)
            run.size += code->descriptors[shortest_opcode(code, instruction)].size;
        if (++run.end == code->order.count || ends_run(code, block)) {
            ARRAY_PUSH(nearness->arena, nearness->runs, run);
            run = (BlockRun){.first = run.end, .end = run.end};
        }
    }
}

// Either way, with a little to spare for what grows in between.
static int64_t reach_of(const Nearness *nearness, Opcode opcode) {
    const Code *code = nearness->code;
    for (uint32_t bits = FARTHEST_BITS; !nearness->reaches[opcode]; bits--) {
        int64_t reach = ((int64_t)1 << bits) - 8;
        if (bits == 4 || (label_reaches(code->context->machine, &code->descriptors[opcode], reach) &&
                          label_reaches(code->context->machine, &code->descriptors[opcode], -reach)))
            nearness->reaches[opcode] = reach - reach / 32;
    }
    return nearness->reaches[opcode];
}

static void note_branch(Nearness *nearness, const CodeInstruction *branch, RunPlace from, RunPlace to) {
    const Code *code = nearness->code;
    const Machine *machine = code->context->machine;
    Opcode shortest = shortest_opcode(code, branch);
    ARRAY_PUSH(nearness->arena, nearness->crossings,
               (RunCrossing){from,
                             to,
                             {reach_of(nearness, shortest), reach_of(nearness, branch->opcode)},
                             {code_size(code, branch) - code->descriptors[shortest].size,
                              machine->instructions[machine->short_jump].size}});
}

static void find_crossings(Nearness *nearness) {
    const Code *code = nearness->code;
    FOR_EACH_BLOCK (block, code) {
        RunPlace place = nearness->places[block];
        FOR_EACH_INSTRUCTION (instruction, code, block) {
            const CodeOperand *target = code_branch_target(code, instruction);
            if (target && nearness->places[target->id].run != place.run)
                note_branch(nearness, instruction, place, nearness->places[target->id]);
            place.offset += code->descriptors[shortest_opcode(code, instruction)].size;
        }
    }
}

// ---- The search ----

static uint32_t growth_of(const Nearness *nearness, const RunCrossing *crossing) {
    const BlockRun *runs = nearness->runs.items;
    int64_t distance =
        runs[crossing->to.run].address + crossing->to.offset - runs[crossing->from.run].address - crossing->from.offset;
    distance = distance < 0 ? -distance : distance;
    return (distance > crossing->reaches[0] ? crossing->bytes[0] : 0) +
           (distance > crossing->reaches[1] ? crossing->bytes[1] : 0);
}

// Gives the runs their addresses in the present sequence, and the bytes by which the branches then grow.
static uint64_t weigh(Nearness *nearness) {
    int64_t address = 0;
    for (uint32_t i = 0; i < nearness->runs.count; i++) {
        BlockRun *run = &nearness->runs.items[nearness->sequence[i]];
        run->address = address;
        address += run->size;
    }
    uint64_t growth = 0;
    for (uint32_t i = 0; i < nearness->crossings.count; i++)
        growth += growth_of(nearness, &nearness->crossings.items[i]);
    nearness->budget -= nearness->crossings.count + nearness->runs.count;
    return growth;
}

static uint32_t position_of(const Nearness *nearness, uint32_t run) {
    uint32_t position = 0;
    while (nearness->sequence[position] != run)
        position++;
    return position;
}

static void move_run_to(const Nearness *nearness, uint32_t from, uint32_t to) {
    uint32_t run = nearness->sequence[from];
    for (; from != to; from = from < to ? from + 1 : from - 1)
        nearness->sequence[from] = nearness->sequence[from < to ? from + 1 : from - 1];
    nearness->sequence[to] = run;
}

// Tries `run` on each side of `other`. The entry stays first. Gives the growth that is left.
static uint64_t bring_together(Nearness *nearness, uint32_t run, uint32_t other, uint64_t growth) {
    for (uint32_t is_after = !other; run && is_after < 2; is_after++) {
        uint32_t from = position_of(nearness, run), to = position_of(nearness, other) + is_after;
        to -= to > from;
        move_run_to(nearness, from, to);
        uint64_t tried = weigh(nearness);
        if (tried < growth)
            growth = tried;
        else
            move_run_to(nearness, to, from);
    }
    return growth;
}

// Each round that is followed by another has made the function shorter.
static void search(Nearness *nearness) {
    for (uint64_t growth = weigh(nearness), before = UINT64_MAX; growth < before;) {
        before = growth;
        for (uint32_t i = 0; i < nearness->crossings.count && nearness->budget > 0; i++) {
            const RunCrossing *crossing = &nearness->crossings.items[i];
            if (!growth_of(nearness, crossing))
                continue;
            growth = bring_together(nearness, crossing->to.run, crossing->from.run, growth);
            bring_together(nearness, crossing->from.run, crossing->to.run, growth);
            growth = weigh(nearness);
        }
    }
}

void cg_layout_bring_near(Code *code) {
    const Machine *machine = code->context->machine;
    if (!machine->minimises_size || !machine->plain_size || !machine->short_jump || code->order.count < 3)
        return;
    CgArena *arena = &code->context->function_arena;
    Nearness nearness = {code, arena, ARENA_NEW(arena, RunPlace, code->blocks.count),
                         ARENA_NEW(arena, int64_t, code->descriptor_count), .runs = {0}};
    find_runs(&nearness);
    if (nearness.runs.count < 3)
        return;
    find_crossings(&nearness);
    nearness.budget = (int64_t)nearness.crossings.count * WEIGHINGS_PER_BRANCH;
    nearness.budget = nearness.budget < MOST_WEIGHINGS ? nearness.budget : MOST_WEIGHINGS;
    nearness.sequence = ARENA_NEW(arena, uint32_t, nearness.runs.count);
    for (uint32_t i = 0; i < nearness.runs.count; i++)
        nearness.sequence[i] = i;
    search(&nearness);
    const BlockId *old_order = cg_code_take_order(code);
    for (uint32_t i = 0; i < nearness.runs.count; i++) {
        const BlockRun *run = &nearness.runs.items[nearness.sequence[i]];
        for (uint32_t position = run->first; position < run->end; position++)
            code_place_next(code, old_order[position]);
    }
}
