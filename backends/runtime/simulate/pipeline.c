#include "simulate/pipeline.h"

#include "machine/timing.h"

// Until this many instructions have run, because of that one.
typedef struct {
    uint64_t until;
    LoadedId cause;
} Guard;

typedef struct UnitTimes {
    uint64_t ready; // the cycle from which it can be read without waiting
    Guard as_result, as_input;
} UnitTimes;

typedef struct {
    uint16_t unit;
    PhysicalRegister physical;
    bool is_written;
} UnitUse;

typedef struct StepTimes {
    ARRAY(UnitUse) uses; // found when it first runs
    uint64_t cycles;
} StepTimes;

Pipeline *cg_pipeline_new(Simulator *simulator) {
    if (!simulator->machine->timing)
        return NULL;
    CgArena *arena = &simulator->context->module_arena;
    Pipeline *pipeline = ARENA_NEW(arena, Pipeline, 1);
    pipeline->units = ARENA_NEW(arena, UnitTimes, simulator->machine->registers->unit_count);
    pipeline->steps = ARENA_NEW(arena, StepTimes, simulator->steps.count);
    return pipeline;
}

static void add_use(Simulator *simulator, StepTimes *times, PhysicalRegister physical, bool is_written) {
    const RegisterInfo *info = &simulator->machine->registers->registers[physical];
    for (uint32_t i = 0; i < info->unit_count && !info->constant; i++)
        ARRAY_PUSH(&simulator->context->module_arena, times->uses, (UnitUse){info->units[i], physical, is_written});
}

static void find_uses(Simulator *simulator, const LoadedInstruction *step, StepTimes *times) {
    const InstructionInfo *info = &simulator->machine->instructions[step->opcode];
    // Inputs come first, so that a report names the read of a register that is also written.
    for (uint32_t i = info->operand_count; i-- > 0;)
        if (step->operands[i].kind == CODE_PHYSICAL)
            add_use(simulator, times, (PhysicalRegister)step->operands[i].id, i < info->output_count);
    for (const PhysicalRegister *read = info->implicit_uses; *read; read++)
        add_use(simulator, times, *read, false);
    for (const PhysicalRegister *written = info->implicit_defs; *written; written++)
        add_use(simulator, times, *written, true);
}

static const char *name_of_step(const Simulator *simulator, LoadedId step) {
    return simulator->machine->instructions[simulator->steps.items[step].opcode].name;
}

static void check_guard(Simulator *simulator, const UnitUse *use, Guard guard, const char *deed) {
    if (simulator->pipeline->count < guard.until)
        cg_report_fault(simulator, "a hazard is broken: %s is %s too soon after %s %s it",
                        simulator->machine->registers->registers[use->physical].name,
                        use->is_written ? "written" : "read", name_of_step(simulator, guard.cause), deed);
}

// Gives the cycle in which the instruction starts.
static uint64_t wait_for_inputs(Simulator *simulator, const StepTimes *times) {
    uint64_t start = simulator->pipeline->cycle;
    for (uint32_t i = 0; i < times->uses.count; i++) {
        const UnitUse *use = &times->uses.items[i];
        const UnitTimes *unit = &simulator->pipeline->units[use->unit];
        check_guard(simulator, use, unit->as_result, "wrote");
        if (use->is_written)
            check_guard(simulator, use, unit->as_input, "read");
        else if (unit->ready > start)
            start = unit->ready;
    }
    return start;
}

static void leave_marks(Simulator *simulator, const StepTimes *times, const TimingInfo *timing, uint64_t start) {
    const Pipeline *pipeline = simulator->pipeline;
    for (uint32_t i = 0; i < times->uses.count; i++) {
        const UnitUse *use = &times->uses.items[i];
        UnitTimes *unit = &pipeline->units[use->unit];
        Guard *guard = use->is_written ? &unit->as_result : &unit->as_input;
        HazardInfo hazard = use->is_written ? timing->result_hazard : timing->input_hazard;
        uint64_t until = pipeline->count + timing_hazard_length(simulator->context, hazard);
        if (until > guard->until)
            *guard = (Guard){until, simulator->current};
        if (use->is_written)
            unit->ready = start + timing->latency;
    }
}

void cg_pipeline_start(Simulator *simulator) {
    Pipeline *pipeline = simulator->pipeline;
    const LoadedInstruction *step = &simulator->steps.items[simulator->current];
    const TimingInfo *timing = timing_of(simulator->machine, step->opcode);
    StepTimes *times = &pipeline->steps[simulator->current];
    if (pipeline->delayed.slots_left && !timing->fits_slot)
        cg_report_fault(simulator, "the instruction may not stand in the delay slot of %s",
                        name_of_step(simulator, pipeline->delayed.step));
    // The host's functions take no time.
    if (!step->opcode)
        return;
    if (step->executions == 1)
        find_uses(simulator, step, times);
    uint64_t start = wait_for_inputs(simulator, times), end = start + !timing->is_unwritten;
    times->cycles += end - pipeline->cycle;
    pipeline->cycle = end;
    pipeline->count += !timing->is_unwritten;
    leave_marks(simulator, times, timing, start);
}

void cg_pipeline_redirect(Simulator *simulator, LoadedId step) {
    uint32_t penalty = timing_of(simulator->machine, simulator->steps.items[step].opcode)->taken_penalty;
    simulator->pipeline->cycle += penalty;
    simulator->pipeline->steps[step].cycles += penalty;
}

uint64_t cg_pipeline_cycles(const Simulator *simulator, LoadedId step) {
    return simulator->pipeline->steps[step].cycles;
}
