#include "backends/survey/wrong_code.h"

#include "backends/survey/suspects.h"
#include "tdc/lint/lint.h"
#include "tdc/target/fields.h"
#include "tdc/target/report.h"

#include <string.h>

// An exercise that did not run rightly.
typedef struct {
    const Exercise *exercise; // null if there is none
    FeatureSet features;
    ExerciseOutcome outcome;
} Mishap;

// The first exercise with the gravest verdict. They are run alone only if they fail together.
static void find_mishap(const Survey *survey, FeatureSet features, uint32_t count, Mishap *worst) {
    const Exercise *all = survey->probes.exercises.items;
    if (!count || exercises_run(survey->machine, features, all, count, NULL).verdict == VERDICT_RIGHT)
        return;
    for (uint32_t i = 0; i < count && worst->outcome.verdict != VERDICT_WRONG; i++) {
        ExerciseOutcome outcome = exercises_run(survey->machine, features, &all[i], 1, NULL);
        if (outcome.verdict > worst->outcome.verdict && outcome.verdict != VERDICT_UNDECIDED)
            *worst = (Mishap){&all[i], features, outcome};
    }
}

__attribute__((format(printf, 4, 5))) static bool report(const Inquiry *inquiry, Severity severity, Suspect suspect,
                                                         const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bool shown = report_finding(inquiry->target, severity, suspect.record, suspect.location, CHECK_WRONG_CODE, format,
                                arguments);
    va_end(arguments);
    return shown;
}

static const Variant *variant_of(const Survey *survey, Opcode opcode) {
    return &survey->selection->variants.items[opcode - OPCODE_FIRST_DESCRIBED];
}

static void note_evidence(Survey *survey, const Inquiry *inquiry, const Mishap *mishap) {
    const ExerciseOutcome *outcome = &mishap->outcome;
    const Record *record =
        outcome->stopped_at ? variant_of(survey, outcome->stopped_at)->instruction->record : inquiry->abi;
    diagnostics_note(survey->diagnostics, place_at(report_record_location(inquiry->target, record)),
                     "%sa test program that %s %s%s%s", survey_feature_words(survey, mishap->features),
                     mishap->exercise->purpose, outcome->verdict == VERDICT_DOUBTED ? "fails --check: " : "",
                     outcome->account, strstr(outcome->account, "poison") ? " (that is, nothing has set it)" : "");
}

// For when nothing more definite is found.
static Suspect suspect_by_purpose(Inquiry *inquiry, const Exercise *exercise) {
    static const struct {
        const char *field, *advice;
    } hints[] = {
        {"ReturnAddress", "it must be where each call leaves the return address and each return finds it"},
        {"Arguments", "each argument needs a place of its own that holds all of its bits"},
        {"Results", "each result needs a register of its own that holds all of its bits"},
        {"CalleeSaved", "each must be a register that can be stored and loaded whole"},
        {"StackPointer", "instructions must be able to add to it, and to load and store through it"},
        {"FramePointer", "it must be a register that the stack pointer can be copied to and from"},
        {"VariableArguments",
         "va_arg must find each unnamed argument: either keep them out of registers, with CCIfArgFixed round "
         "CCAssignToReg, or list those registers, in order, in a RegisterSaveArea with AdjoinsStackArguments, and "
         "align wide values among them, by CCAlignRegs, as on the stack"},
        {"JumpTables", "NoJumpTables always works"},
        {"ThreadPointer", "it must be the register that the rules for thread-local symbols add"},
        {"OtherConventions", "each value needs a place of its own that holds all of its bits"},
    };
    size_t i = 0;
    while (strcmp(hints[i].field, exercise->field) != 0)
        i++;
    return suspect_field(inquiry, exercise->field,
                         arena_format(&inquiry->arena, "the code for a program that %s goes wrong; look at %s: %s",
                                      exercise->purpose, exercise->field, hints[i].advice));
}

// Reports as errors the suspects that have a part in the mishap, and clears their text. False if there are none.
static bool convict(Survey *survey, Inquiry *inquiry, Suspects *suspects, const Mishap *mishap) {
    bool *opcodes = ARENA_ARRAY(&inquiry->arena, bool, survey->machine->instruction_count);
    exercises_run(survey->machine, mishap->features, mishap->exercise, 1, opcodes);
    bool found = false;
    for (uint32_t i = 0; i < suspects->count; i++) {
        Suspect *suspect = &suspects->items[i];
        if (suspect->variant && !opcodes[suspect->variant->id + OPCODE_FIRST_DESCRIBED])
            continue;
        if (report(inquiry, SEVERITY_ERROR, *suspect, "%s", suspect->text) && !found)
            note_evidence(survey, inquiry, mishap);
        found = true;
        suspect->text = NULL;
    }
    return found;
}

static void explain(Survey *survey, Inquiry *inquiry, Suspects *suspects, const Mishap *mishap) {
    ExerciseVerdict verdict = mishap->outcome.verdict;
    if (verdict >= VERDICT_STRANDED && convict(survey, inquiry, suspects, mishap))
        return;
    Suspect suspect = repairs_search(inquiry, mishap->features, mishap->exercise, survey->probes.exercises.items,
                                     survey->probes.exercises.count);
    // The other verdicts may come of a machine that the simulator or the checker does not understand.
    Severity severity = verdict == VERDICT_WRONG ? SEVERITY_ERROR : SEVERITY_WARNING;
    suspect = suspect.text ? suspect : suspect_by_purpose(inquiry, mishap->exercise);
    if (report(inquiry, severity, suspect, "%s", suspect.text))
        note_evidence(survey, inquiry, mishap);
}

void wrong_code_report(Survey *survey) {
    Target *target = (Target *)survey->selection->terms.target;
    Inquiry inquiry = {.selection = survey->selection,
                       .target = target,
                       .machine = survey->machine,
                       .convention = convention_read(target, survey->diagnostics),
                       .abi = records_of_class(target->records, "ABI").items[0]};
    Mishap mishap = {0};
    for (uint32_t i = 0; i < survey->feature_sets.count && mishap.outcome.verdict != VERDICT_WRONG; i++) {
        // A feature alone, of which there may be dozens, gets the quick set.
        FeatureSet features = survey->feature_sets.items[i];
        bool is_alone = features && i && i + 1 < survey->feature_sets.count;
        find_mishap(survey, features, is_alone ? survey->probes.quick_exercise_count : survey->probes.exercises.count,
                    &mishap);
    }

    Suspects suspects = suspects_find(&inquiry);
    if (mishap.outcome.verdict > VERDICT_REFUSED)
        explain(survey, &inquiry, &suspects, &mishap);
    else if (mishap.exercise)
        survey->refusal = (Refusal){
            mishap.features, arena_format(&survey->probes.arena, "in a program that %s, ", mishap.exercise->purpose),
            arena_format(&survey->probes.arena, "%s", mishap.outcome.account)};
    for (uint32_t i = 0; i < suspects.count; i++)
        if (suspects.items[i].text)
            report(&inquiry, SEVERITY_WARNING, suspects.items[i], "%s", suspects.items[i].text);
    ARRAY_FREE(&suspects);
    arena_free(&inquiry.arena);
}
