#include "debug/steps.h"

typedef struct {
    const Code *code;
    const FunctionDebug *source;
    CgArena *arena;
    DebugSteps steps;
    uint32_t *entrances; // by block: the run that it starts with, or NO_RUN
} StepFinder;

// ---- Steps and runs ----

static void add_step(StepFinder *finder, DebugStepKind kind, const CodeInstruction *instruction, BlockId block) {
    ARRAY_PUSH(finder->arena, finder->steps.all, (DebugStep){.kind = kind, .instruction = instruction, .block = block});
}

static void add_instruction(StepFinder *finder, const CodeInstruction *head, BlockId block) {
    const Code *code = finder->code;
    bool calls = code_has(code, head, INSTRUCTION_CALLS) && !code_has(code, head, INSTRUCTION_RETURNS);
    add_step(finder, head->opcode == OPCODE_DATA ? STEP_FILLING : STEP_INSTRUCTION, head, block);
    if (calls && !code_at(code, head->next)->bundled)
        add_step(finder, STEP_IN_CALL, NULL, block);
    for (const CodeInstruction *slot = code_at(code, head->next); slot->bundled; slot = code_at(code, slot->next))
        if (slot->opcode >= OPCODE_FIRST_DESCRIBED)
            add_step(finder, calls ? STEP_IN_CALL : STEP_IN_BUNDLE, slot, block);
}

// Where a branch goes, or a call if its callee throws. NO_RUN if there is no such block.
static BlockId other_way(const Code *code, const CodeInstruction *instruction) {
    const CodeOperand *operands = code_operands(code, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_LABEL && (code_has(code, instruction, INSTRUCTION_JUMPS | INSTRUCTION_BRANCHES) ||
                                               i >= code_info(code, instruction)->operand_count))
            return operands[i].id;
    return NO_RUN;
}

static void add_block(StepFinder *finder, BlockId block) {
    const Code *code = finder->code;
    DebugSteps *steps = &finder->steps;
    if (code_block(code, block)->alignment > 1)
        add_step(finder, STEP_FILLING, NULL, block);
    finder->entrances[block] = steps->runs.count;
    StepRun run = {.first = steps->all.count, .successors = {NO_RUN, NO_RUN}};
    bool goes_on = true;
    FOR_EACH_INSTRUCTION (instruction, code, block) {
        run.has_label |= instruction->opcode == OPCODE_LABEL && run.first == steps->all.count && steps->runs.count;
        if (instruction->bundled ||
            (instruction->opcode < OPCODE_FIRST_DESCRIBED && instruction->opcode != OPCODE_DATA))
            continue;
        add_instruction(finder, instruction, block);
        goes_on = instruction->opcode != OPCODE_DATA && (!code_has(code, instruction, INSTRUCTION_TERMINATES) ||
                                                         code_has(code, instruction, INSTRUCTION_BRANCHES));
        run.successors[0] = other_way(code, instruction); // a block, until all have their runs
        if (run.successors[0] == NO_RUN && !code_has(code, instruction, INSTRUCTION_TERMINATES))
            continue;
        run.successors[1] = goes_on ? steps->runs.count + 1 : NO_RUN;
        run.jumps_indirectly = code_has(code, instruction, INSTRUCTION_JUMPS_INDIRECTLY);
        run.end = steps->all.count;
        ARRAY_PUSH(finder->arena, steps->runs, run);
        run = (StepRun){.first = run.end, .successors = {NO_RUN, NO_RUN}};
    }
    if (!goes_on)
        return;
    run.end = steps->all.count;
    run.successors[1] = code_block(code, block)->is_dead_end ? NO_RUN : steps->runs.count + 1;
    ARRAY_PUSH(finder->arena, steps->runs, run);
}

static void link_runs(const StepFinder *finder) {
    const DebugSteps *steps = &finder->steps;
    for (uint32_t i = 0; i < steps->runs.count; i++) {
        uint32_t *successors = steps->runs.items[i].successors;
        successors[0] = successors[0] == NO_RUN ? NO_RUN : finder->entrances[successors[0]];
        for (uint32_t k = 0; k < 2; k++)
            successors[k] = successors[k] < steps->runs.count ? successors[k] : NO_RUN;
    }
}

// ---- Places in the source ----

// The allocator's moves have the line of a neighbour, but start no statement.
static const Metadata *own_location(const StepFinder *finder, const DebugStep *step) {
    const CodeInstruction *instruction = step->instruction;
    if (step->kind != STEP_INSTRUCTION || instruction->reason == REASON_PHI || instruction->reason == REASON_SPLIT ||
        instruction->reason == REASON_SPILL)
        return NULL;
    return debug_location(finder->source, instruction->line);
}

static void place_as(DebugStep *step, const CodeInstruction *model, const Metadata *location) {
    step->line = model->is_shared ? 0 : model->line;
    step->has_no_line = model->has_no_line || !cg_metadata_position(location).line;
    step->location = model->has_no_line ? NULL : location;
}

// What has no location belongs to the statement before it. At the start of a block that could be any, so it belongs
// to the next instead, and shows the variables as they are there.
static void place_first_of_block(const StepFinder *finder, DebugStep *step) {
    const DebugStep *end = finder->steps.all.items + finder->steps.all.count, *next = step;
    while (next < end && next->block == step->block && !own_location(finder, next))
        next++;
    step->is_statement = next < end && next->block == step->block;
    next = step->is_statement ? next : step;
    place_as(step, next->instruction, debug_location(finder->source, next->instruction->line));
}

// The neighbour whose line it has may have been taken from another block.
static bool is_further_on(const StepFinder *finder, const DebugStep *step) {
    uint32_t line = step->instruction->line;
    return line > step->line &&
           (!step->line || debug_block(finder->source, line) == debug_block(finder->source, step->line));
}

static void place_step(const StepFinder *finder, DebugStep *step, bool is_first_of_block) {
    const Metadata *own = own_location(finder, step);
    if (own) {
        place_as(step, step->instruction, own);
        step->is_statement = true;
    } else if (is_first_of_block) {
        place_first_of_block(finder, step);
    } else {
        DebugStep before = step[-1];
        step->location = before.location;
        step->has_no_line = before.has_no_line;
        step->is_statement = before.is_statement;
        step->line = step->kind == STEP_FILLING ? 0 : before.line;
        if (step->kind == STEP_INSTRUCTION && (step->instruction->is_shared || is_further_on(finder, step)))
            step->line = step->instruction->is_shared ? 0 : step->instruction->line;
    }
}

// The prologue ends where the first statement starts. It shows the variables as they are there, so that the arguments
// are known from the start.
static void place_steps(StepFinder *finder) {
    DebugSteps *steps = &finder->steps;
    DebugStep *all = steps->all.items;
    uint32_t body = 0;
    while (body < steps->all.count && all[body].block == all->block && !own_location(finder, &all[body]))
        body++;
    uint32_t line = body < steps->all.count && all[body].instruction ? all[body].instruction->line : 0;
    if (debug_block(finder->source, line) != 0)
        line = function_node(finder->source->input, finder->source->input->blocks.items[0].end_node - 1)->line;
    for (uint32_t i = 0; i < body; i++) {
        all[i].line = all[i].kind == STEP_FILLING ? 0 : line;
        all[i].is_statement = true;
    }
    for (uint32_t i = body; i < steps->all.count; i++)
        place_step(finder, &all[i],
                   all[i].kind == STEP_INSTRUCTION &&
                       (!i || all[i - 1].block != all[i].block || all[i - 1].kind == STEP_FILLING));
    // A shared ending goes on to the end of its block, whatever has been put in since.
    for (uint32_t i = 1; i < steps->all.count; i++)
        if (all[i - 1].block == all[i].block && !all[i - 1].line && all[i - 1].kind != STEP_FILLING)
            all[i].line = 0;
    while (body < steps->all.count && (all[body].has_no_line || !all[body].location || !all[body].is_statement))
        body++;
    steps->prologue_end = body;
}

// ---- Stores that have moved ----

typedef struct {
    uint32_t least, most; // lines of the IR; 0 if it neither stores nor calls
} StoreLines;

static const StoreLines *find_stores(const StepFinder *finder) {
    const Code *code = finder->code;
    StoreLines *stores = ARENA_NEW(finder->arena, StoreLines, code->instructions.count);
    FOR_EACH_BLOCK (block, code)
        FOR_EACH_INSTRUCTION (instruction, code, block)
            if (code_has(code, instruction, INSTRUCTION_STORES | INSTRUCTION_CALLS) &&
                (!instruction->reason || instruction->reason == REASON_SHARED))
                stores[code_id(code, instruction)] = (StoreLines){instruction->line, instruction->line};
    for (uint32_t i = 0; i < code->debug->joined.count; i++) {
        JoinedLine joined = code->debug->joined.items[i];
        StoreLines *lines = &stores[joined.instruction];
        if (lines->least && joined.line != code_at(code, joined.instruction)->line)
            *(joined.line < lines->least ? &lines->least : &lines->most) = joined.line;
    }
    return stores;
}

// By the time that a callee looks at its caller, the call's delay slot has run.
static void find_overtaking(StepFinder *finder, const StoreLines *stores, const StepRun *run) {
    DebugStep *all = finder->steps.all.items;
    uint32_t latest = 0, earliest = UINT32_MAX;
    for (uint32_t i = run->first; i < run->end; i++) {
        StoreLines done = stores[all[i].instruction ? code_id(finder->code, all[i].instruction) : 0];
        all[i].overtaking_line = all[i].line && latest > all[i].line ? latest : 0;
        latest = done.most > latest ? done.most : latest;
    }
    for (uint32_t i = run->end; i-- > run->first;) {
        StoreLines due = stores[all[i].instruction ? code_id(finder->code, all[i].instruction) : 0];
        earliest = due.least && due.least < earliest ? due.least : earliest;
        bool is_ahead = earliest < all[i].line && all[i].kind != STEP_IN_CALL && i >= finder->steps.prologue_end;
        all[i].overtaken_line = is_ahead ? earliest : 0;
        finder->steps.has_overtaking |= all[i].overtaken_line || all[i].overtaking_line;
    }
}

DebugSteps cg_debug_steps_find(const Code *code) {
    CgArena *arena = &code->context->function_arena;
    StepFinder finder = {.code = code,
                         .source = code->debug->source,
                         .arena = arena,
                         .entrances = ARENA_NEW(arena, uint32_t, code->blocks.count)};
    FOR_EACH_BLOCK (block, code)
        add_block(&finder, block);
    link_runs(&finder);
    place_steps(&finder);
    const StoreLines *stores = code->is_unoptimised ? NULL : find_stores(&finder);
    for (uint32_t i = 0; stores && i < finder.steps.runs.count; i++)
        find_overtaking(&finder, stores, &finder.steps.runs.items[i]);
    return finder.steps;
}
