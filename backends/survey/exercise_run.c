// Runs exercises on the simulator, and tells the faults of the code from the limits of the simulator.
#include "backends/survey/exercise.h"

#include "ir/addressing.h"
#include "program.h"
#include "read/read.h"
#include "simulate/host.h"

#include <inttypes.h>
#include <string.h>

// No exercise has a loop of its own.
enum { EXERCISE_STEP_LIMIT = 1 << 22 };

typedef struct {
    Context context;
    CgText scratch;
    const Exercise *exercises;
    uint32_t count;
    bool *opcodes;
    Simulator *simulator;
    bool is_compiled;
    ExerciseOutcome outcome;
} ExerciseRun;

static void read_exercises(ExerciseRun *run) {
    Context *context = &run->context;
    uint32_t bytes = 1, alignment = 1;
    for (const Exercise *exercise = run->exercises; exercise < run->exercises + run->count; exercise++) {
        cg_module_read(context, exercise->entry, exercise->text, strlen(exercise->text));
        for (const CopiedValue *value = exercise->values; value < exercise->values + exercise->value_count; value++) {
            bytes = value->offset + value->size > bytes ? value->offset + value->size : bytes;
            alignment |= value->size & (0 - value->size);
        }
    }
    alignment = 1U << (bits_length(alignment) - 1);
    enum { ROOM = 256 };
    char *text = cg_arena_zeroed(&context->module_arena, ROOM, 1);
    int length = snprintf(text, ROOM,
                          "@given = global [%" PRIu32 " x i8] zeroinitializer, align %" PRIu32 "\n"
                          "@seen = global [%" PRIu32 " x i8] zeroinitializer, align %" PRIu32 "\n"
                          "define void @main() {\n  ret void\n}\n",
                          bytes, alignment, bytes, alignment);
    cg_module_read(context, "main", text, (size_t)length);
}

// ---- Values ----

static uint64_t address_of_symbol(const ExerciseRun *run, const char *name) {
    return run->simulator->symbols.items[cg_module_find(run->simulator->context, name)].address;
}

// Neighbours differ, as do exercises, so that a stale copy is no answer. No such bytes make a NaN or a denormal.
static uint8_t given_byte(uint32_t exercise, uint32_t offset) {
    return (uint8_t)(0x11 + (offset * 35 + exercise * 11) % 97);
}

static void give_values(ExerciseRun *run, uint32_t index) {
    const Exercise *exercise = &run->exercises[index];
    uint64_t given = address_of_symbol(run, "given"), seen = address_of_symbol(run, "seen");
    for (const CopiedValue *value = exercise->values; value < exercise->values + exercise->value_count; value++) {
        cg_memory_map(run->simulator, &run->simulator->memory, seen + value->offset, value->size, BYTE_WRITABLE);
        for (uint32_t at = value->offset; at < value->offset + value->size; at++)
            cg_memory_store(run->simulator, given + at, 1, (StateCell){given_byte(index, at), 0});
    }
}

static bool values_arrived(ExerciseRun *run, uint32_t index) {
    const Exercise *exercise = &run->exercises[index];
    uint64_t seen = address_of_symbol(run, "seen");
    for (uint32_t i = 0; i < exercise->value_count; i++) {
        const CopiedValue *value = &exercise->values[i];
        for (uint32_t at = value->offset; at < value->offset + value->size; at++) {
            StateCell cell = cg_memory_load(run->simulator, seen + at, 1);
            if (!cell.poison && cell.value == given_byte(index, at))
                continue;
            (void)snprintf(run->outcome.account, sizeof run->outcome.account,
                           "%s value %" PRIu32 " of %" PRIu32 ", an %s", cell.poison ? "loses" : "changes", i + 1,
                           exercise->value_count, value->type);
            return false;
        }
    }
    return true;
}

// ---- Faults ----

static bool has_room(const ExerciseRun *run) {
    const Simulator *simulator = run->simulator;
    const Machine *machine = simulator->machine;
    uint64_t needed = simulator->memory.padding;
    for (LoadedId id = 1; id < simulator->steps.count; id++) {
        const LoadedInstruction *step = &simulator->steps.items[id];
        needed += step->opcode ? step->frame_bytes : machine->code_address_bits / 8U;
    }
    for (uint32_t i = 0; i < run->count; i++)
        needed += run->exercises[i].dynamic_bytes;
    return needed <= simulator->memory.stack_end - simulator->memory.stack_start;
}

// It stopped while linking, or at an instruction or a routine that it cannot translate.
static bool simulator_gave_up(const Simulator *simulator) {
    if (simulator->steps_left == simulator->options.step_limit && !simulator->memory.stack_end)
        return true;
    const LoadedInstruction *step = &simulator->steps.items[simulator->current];
    if (!module_symbol(simulator->context, step->function)->defined)
        return !simulator->symbols.items[step->function].binding;
    return step->opcode && step->executions && !step->micros;
}

static const char *without_place(const char *message) {
    return strstr(message, "error: ") + strlen("error: ");
}

// The simulator says "in @NAME, at `INSTRUCTION`: CAUSE", and then lists the callers.
static void judge_fault(ExerciseRun *run) {
    const Simulator *simulator = run->simulator;
    ExerciseOutcome *outcome = &run->outcome;
    if (simulator_gave_up(simulator) || !has_room(run)) {
        outcome->verdict = VERDICT_UNDECIDED;
        return;
    }
    const char *message = without_place(run->context.failure.message);
    message += strcspn(message, ",:");
    message += *message == ',';
    (void)snprintf(outcome->account, sizeof outcome->account, "stops%.*s", (int)strcspn(message, "\n"), message);
    const LoadedInstruction *step = &simulator->steps.items[simulator->current];
    outcome->stopped_at = step->opcode;
    outcome->verdict = step->function == cg_module_find(simulator->context, "main") ? VERDICT_STRANDED : VERDICT_WRONG;
}

// ---- Running ----

static void compile_and_run(ExerciseRun *run) {
    Context *context = &run->context;
    read_exercises(run);
    cg_addressing_settle(context, true);
    run->simulator =
        cg_simulator_new(context, &(SimulatorOptions){.step_limit = EXERCISE_STEP_LIMIT, .scratch = &run->scratch});
    Reached reached = cg_program_compile(context, false, cg_simulator_load, run->simulator);
    run->is_compiled = true;
    for (LoadedId id = 1; run->opcodes && id < run->simulator->steps.count; id++)
        run->opcodes[run->simulator->steps.items[id].opcode] = true;
    cg_simulator_run(run->simulator, &reached);
    for (uint32_t i = 0; i < run->count && run->outcome.verdict == VERDICT_RIGHT; i++) {
        give_values(run, i);
        cg_host_call_program(run->simulator, cg_module_find(context, run->exercises[i].entry), &(Signature){0}, NULL);
        if (!values_arrived(run, i))
            run->outcome.verdict = has_room(run) ? VERDICT_WRONG : VERDICT_UNDECIDED;
    }
}

static void run_to_the_end(ExerciseRun *run) {
    if (!setjmp(run->context.failure.exit)) {
        compile_and_run(run);
    } else if (run->is_compiled) {
        judge_fault(run);
    } else {
        run->outcome.verdict = VERDICT_REFUSED;
        (void)snprintf(run->outcome.account, sizeof run->outcome.account, "%s",
                       without_place(run->context.failure.message));
    }
}

static ExerciseOutcome attempt(ExerciseRun run, bool check) {
    Context *context = &run.context;
    context->check = check;
    CgArena *arenas[] = {&context->module_arena, &context->worker_arena, &context->function_arena,
                         &context->pass_arena};
    for (size_t i = 0; i < COUNT_OF(arenas); i++)
        arenas[i]->failure = &context->failure;
    run.scratch.failure = &context->failure;
    run_to_the_end(&run);
    for (size_t i = 0; i < COUNT_OF(arenas); i++)
        cg_arena_release(arenas[i]);
    cg_text_release(&run.scratch);
    return run.outcome;
}

ExerciseOutcome exercises_run(const Machine *machine, FeatureSet features, const Exercise *exercises, uint32_t count,
                              bool *opcodes) {
    ExerciseRun run = {.exercises = exercises, .count = count};
    run.context = (Context){.machine = machine, .features = features, .forced_on = features};
    run.context.forced_off = ~features & bits_mask(machine->feature_count);
    run.opcodes = opcodes;
    ExerciseOutcome checked = attempt(run, true);
    if (checked.verdict != VERDICT_REFUSED)
        return checked;
    ExerciseOutcome unchecked = attempt(run, false);
    checked.verdict = VERDICT_DOUBTED;
    return unchecked.verdict <= VERDICT_UNDECIDED ? checked : unchecked;
}
