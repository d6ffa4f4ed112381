// One number, the effort, says how thorough the test is: a trial has as many cases as its weight goes into that. The
// greatest effort that fits is found by halving.
#include "hardware/plan.h"

#include <string.h>

enum {
    FULL_EFFORT = 1 << 12,
    STAGGER = 8,
    EARLY_SHARE = 8, // the early trials are cut short if they take more than this part of the room
    FORMS_SHARE = 4, // and give up their forms if they still take more than this
    // Guesses, in instructions, at what the compiler makes of `main`.
    EARLY_PER_CHARACTER = 2,
    EARLY_PER_CHECK = 6,
    PER_NUMBERED_CALL = 5,
};

typedef struct {
    const PlanRequest *request;
    const Rig *rig;
    TrialList order; // of all trials, as they are to run
    EarlyTrials early;
    uint64_t early_bytes;
} Planner;

// The weights are staggered, so that the trials of one kind do not all come in at the same effort. A trial's own code
// and text take as much as several cases, so it does not come in for just one.
static uint32_t cases_at(const HardwareTrial *trial, uint32_t effort) {
    uint32_t count = effort / (trial->weight * (STAGGER + (trial->weight > 1 ? trial->number % STAGGER : 0)));
    count = count < trial->essential_cases || count < 2 ? trial->essential_cases : count;
    return count < trial->case_count ? count : trial->case_count;
}

// ---- The order ----

static bool is_kin_relied_on(const Planner *planner, Opcode opcode) {
    const Rig *rig = planner->rig;
    while (cg_trials_are_kin(rig, opcode, opcode - 1))
        opcode--;
    for (Opcode kin = opcode; kin < rig->machine->instruction_count && cg_trials_are_kin(rig, opcode, kin); kin++)
        if (bitset_has(planner->request->relied_on, kin))
            return true;
    return false;
}

static void put_in_order(Planner *planner) {
    const HardwareTrials *trials = planner->request->trials;
    for (uint32_t round = 0; round < 3; round++)
        for (const HardwareTrial *trial = trials->all.items; trial < trials->all.items + trials->all.count; trial++)
            if (trial->is_dependent ? round == 2 : round < 2 && is_kin_relied_on(planner, trial->subject) == !round)
                ARRAY_PUSH(planner->rig->arena, planner->order, trial);
}

// Stands for any instruction in a guess. A call may be much longer than most, but few are shorter than a return.
static uint64_t usual_size(const Rig *rig) {
    uint64_t call = rig_info(rig, rig->call.opcode)->size, least = rig_info(rig, rig->ret.opcode)->size;
    uint64_t guess = call < 4 ? call : 4;
    return guess > least ? guess : least;
}

// The tree that reads the flags has branches, which must not run before their own names are printed.
static void add_unchecked_jump(Planner *planner, const HardwareTrial *trial) {
    HardwareTrial *copy = ARENA_NEW(planner->rig->arena, HardwareTrial, 1);
    *copy = *trial;
    copy->number += planner->request->trials->all.count;
    copy->conditions = 0;
    ARRAY_PUSH(planner->rig->arena, planner->early.jumps, copy);
    planner->early_bytes += trial->code_bytes;
}

// Takes one variant of each instruction, and with `has_forms` also any other that has a new form.
static void choose_early(Planner *planner, uint32_t cases, bool has_forms) {
    const Rig *rig = planner->rig;
    planner->early = (EarlyTrials){.cases = cases};
    planner->early_bytes = 0;
    Opcode last = OPCODE_NONE;
    NameTable forms = {0};
    for (uint32_t i = 0; i < planner->order.count; i++) {
        const HardwareTrial *trial = planner->order.items[i];
        if (trial->is_dependent || !bitset_has(planner->request->relied_on, trial->subject))
            continue;
        bool has_new_form = has_forms && cg_trials_note_forms(rig, &forms, trial->subject);
        if (!has_new_form && cg_trials_are_kin(rig, trial->subject, last))
            continue;
        last = trial->subject;
        ARRAY_PUSH(rig->arena, planner->early.trials, trial);
        if (early_is_jump(rig, trial))
            add_unchecked_jump(planner, trial);
        uint32_t count =
            EARLY_PER_CHARACTER * (cg_instruction_title(rig_info(rig, last)).length + 4) +
            EARLY_PER_CHECK * (early_case_count(rig, &planner->early, trial) + trial->jumps) * trial->cases->count;
        planner->early_bytes += trial->code_bytes + count * usual_size(rig);
    }
}

// ---- Fitting ----

static bool starts_group(const Rig *rig, const HardwareTrial *previous, const HardwareTrial *trial) {
    return !previous || previous->is_dependent != trial->is_dependent ||
           !cg_trials_are_kin(rig, previous->subject, trial->subject);
}

static uint64_t bytes_at(const Planner *planner, const HardwareTrial *previous, const HardwareTrial *trial,
                         uint32_t effort) {
    const Rig *rig = planner->rig;
    uint64_t name = cg_instruction_title(rig_info(rig, trial->subject)).length + 1 + 2 * cg_script_order_bytes(rig);
    uint64_t refreshing = (uint64_t)MOST_REFRESHED * (cg_script_order_bytes(rig) + rig->unit);
    return trial->code_bytes + trial->cases[cases_at(trial, effort) - 1].bytes +
           (starts_group(rig, previous, trial) ? name + refreshing : 0) +
           (planner->request->has_indirect_calls ? 0 : PER_NUMBERED_CALL * usual_size(rig));
}

// Fills one part after another up to `room` bytes, and gives how many that takes. Lists the trials of the part that was
// asked for, unless `played` is NULL.
static uint64_t cut(const Planner *planner, uint32_t effort, uint64_t room, TrialList *played) {
    uint64_t part = 1, bytes = planner->early_bytes;
    const HardwareTrial *previous = NULL;
    for (uint32_t i = 0; i < planner->order.count; i++) {
        const HardwareTrial *trial = planner->order.items[i];
        if (!cases_at(trial, effort))
            continue;
        if (bytes + bytes_at(planner, previous, trial, effort) > room) {
            part++;
            bytes = 0;
            previous = NULL;
        }
        if ((bytes += bytes_at(planner, previous, trial, effort)) > room || planner->early_bytes > room)
            return UINT64_MAX;
        if (played && part == planner->request->part)
            ARRAY_PUSH(planner->rig->arena, *played, trial);
        previous = trial;
    }
    return part;
}

static uint32_t choose_effort(const Planner *planner) {
    const PlanRequest *request = planner->request;
    Failure *failure = &planner->rig->context->failure;
    uint64_t needed = cut(planner, 0, request->room, NULL);
    if (needed == UINT64_MAX)
        cg_fail_at(failure, 0, "the memory is too small for any part of the hardware test");
    if (needed > request->part_count)
        cg_fail_at(failure, 0,
                   "the hardware test needs %" PRIu64 " parts to fit in the memory: write each with --part=1/%" PRIu64
                   ", --part=2/%" PRIu64 " and so on",
                   needed, needed, needed);
    uint32_t fits = 0;
    for (uint32_t step = FULL_EFFORT / 2; step; step /= 2)
        fits += cut(planner, fits + step, request->room, NULL) <= request->part_count ? step : 0;
    return fits;
}

// The least that is enough, so that the parts are alike in size.
static uint64_t choose_room(const Planner *planner, uint32_t effort) {
    uint64_t room = planner->request->room;
    for (uint64_t step = (uint64_t)1 << (bits_length(room) - 1); step; step /= 2)
        room -= step < room && cut(planner, effort, room - step, NULL) <= planner->request->part_count ? step : 0;
    return room;
}

static uint32_t count_left_out(const Planner *planner, uint32_t effort) {
    const HardwareTrials *trials = planner->request->trials;
    uint32_t count = 0;
    for (const HardwareTrial *trial = trials->all.items; trial < trials->all.items + trials->all.count; trial++)
        count += !trial->is_dependent && (trial == trials->all.items || trial->subject != trial[-1].subject) &&
                 !cases_at(trial, effort);
    return count;
}

// ---- The script ----

static void write_heading(Script *script, const char *heading) {
    cg_script_order(script, ORDER_STAGE);
    cg_script_text(script, heading, strlen(heading));
}

// An instruction that is wrong alone would make those after it seem wrong too, so the second stage is then left out.
static void write_script(const Planner *planner, uint32_t effort, HardwarePlan *plan) {
    const Rig *rig = planner->rig;
    Script *script = &plan->script;
    Dice dice = {0};
    cg_script_fill(script, &dice);
    for (uint32_t i = 0; i < plan->played.count; i++) {
        const HardwareTrial *trial = plan->played.items[i], *previous = i ? plan->played.items[i - 1] : NULL;
        if (trial->is_dependent && !(previous && previous->is_dependent))
            write_heading(script, "back to back:\n");
        if (starts_group(rig, previous, trial)) {
            Span title = cg_instruction_title(rig_info(rig, trial->subject));
            cg_script_refresh(script, &dice);
            cg_script_order(script, ORDER_NAME);
            cg_script_text(script, title.text, title.length);
        }
        cg_script_trial(script, trial, cases_at(trial, effort));
        plan->case_count += cases_at(trial, effort);
        if (i + 1 == plan->played.count || starts_group(rig, trial, plan->played.items[i + 1]))
            cg_script_order(script, ORDER_VERDICT);
    }
    write_heading(script, "passed\n");
    cg_script_order(script, ORDER_END);
}

HardwarePlan cg_plan_make(const PlanRequest *request) {
    Planner planner = {.request = request, .rig = request->rig};
    HardwarePlan plan = {.script = cg_script_new(request->rig, request->has_indirect_calls)};
    put_in_order(&planner);
    for (uint32_t i = 0; i < planner.order.count; i++) {
        cg_script_trial(&plan.script, planner.order.items[i], planner.order.items[i]->case_count);
        cg_script_clear(&plan.script);
    }
    choose_early(&planner, 2, true);
    if (planner.early_bytes > request->room / EARLY_SHARE)
        choose_early(&planner, 1, true);
    if (planner.early_bytes > request->room / FORMS_SHARE)
        choose_early(&planner, 1, false);
    uint32_t effort = choose_effort(&planner);
    cut(&planner, effort, choose_room(&planner, effort), &plan.played);
    plan.early = request->part == 1 ? planner.early : (EarlyTrials){0};
    plan.left_out = count_left_out(&planner, effort);
    write_script(&planner, effort, &plan);
    return plan;
}
