// Checks that a scheduling model has one InstRW for an instruction at most, and if it is complete, that it knows all.
#include "tdc/lint/llvm/name_search.h"
#include "tdc/lint/llvm/schedules.h"
#include "tdc/support/memory.h"

#include <string.h>

// The InstRW that covers an instruction, and where it names it.
typedef struct {
    const Record *entry;
    Location location;
} ScheduleCover;

typedef struct {
    const Target *target;
    NameSearch *search;
    const ScheduleModel *model;
    const Record *entry;   // the InstRW in hand
    ScheduleCover *covers; // by the instruction's id
    bool has_failed;       // some entry could not be read, so what it was to cover is not known
} CoverageCheck;

#define ENTRY_ERROR(coverage, location, ...)                                                                           \
    ((coverage)->has_failed = true,                                                                                    \
     (void)report_error((coverage)->target, (coverage)->entry, (location), CHECK_SCHEDULE_ENTRY, __VA_ARGS__))

// ---- Sets of instructions ----

static void evaluate(CoverageCheck *coverage, const Value *set, InstructionArray *out);

static void evaluate_argument(CoverageCheck *coverage, const Value *dag, uint32_t index, InstructionArray *out) {
    const Value *item = dag->items[index];
    Location location = dag_argument_location(dag, index);
    uint32_t before = out->count;
    if (!record_is_named(value_as_def(dag_operator(dag)), "instregex"))
        evaluate(coverage, item, out);
    else if (!value_as_string(item) || !name_search_run(coverage->search, item->text, out))
        ENTRY_ERROR(coverage, location, "this is not a string that holds a regular expression");
    else if (out->count == before)
        ENTRY_ERROR(coverage, location, "no instruction's name starts with a match for \"%s\"", item->text->text);
}

// (sub A, B...) keeps what is in no other set, and (and A, B) what is in both.
static void filter(CoverageCheck *coverage, const Value *dag, bool keep_members, InstructionArray *out) {
    InstructionArray first = {0};
    InstructionArray others = {0};
    Map is_member = {0};
    for (uint32_t i = 0; i < dag->count; i++)
        evaluate_argument(coverage, dag, i, i ? &others : &first);
    for (uint32_t i = 0; i < others.count; i++)
        map_put(&is_member, others.items[i]->id, others.items[i]);
    for (uint32_t i = 0; i < first.count; i++)
        if ((map_get(&is_member, first.items[i]->id) != NULL) == keep_members)
            ARRAY_PUSH(out, first.items[i]);
    map_free(&is_member);
    ARRAY_FREE(&first);
    ARRAY_FREE(&others);
}

static bool is_filter(const Value *dag) {
    const Record *head = value_as_def(dag_operator(dag));
    return record_is_named(head, "sub") || record_is_named(head, "and");
}

static void evaluate(CoverageCheck *coverage, const Value *set, InstructionArray *out) {
    const TargetInstruction *instruction = target_instruction(coverage->target, value_as_def(set));
    if (instruction)
        ARRAY_PUSH(out, instruction);
    else if (set->kind == VALUE_DAG && is_filter(set))
        filter(coverage, set, record_is_named(value_as_def(dag_operator(set)), "and"), out);
    else if (set->kind != VALUE_DAG && set->kind != VALUE_LIST)
        ENTRY_ERROR(coverage, NO_LOCATION, "%s is not an instruction%s",
                    value_as_def(set) ? set->record->name->text : "one of its items",
                    value_as_string(set) ? "; a string belongs in (instregex ...)" : "");
    else
        for (uint32_t i = 0; i < set->count; i++)
            set->kind == VALUE_DAG ? evaluate_argument(coverage, set, i, out) : evaluate(coverage, set->items[i], out);
}

// ---- Entries ----

static void cover(CoverageCheck *coverage, const InstructionArray *instructions, Location location) {
    const Target *target = coverage->target;
    bool may_overlap = !field_flag(coverage->model->record, "FullInstRWOverlapCheck");
    for (uint32_t i = 0; i < instructions->count; i++) {
        ScheduleCover *known = &coverage->covers[instructions->items[i]->id];
        if (!known->entry) {
            *known = (ScheduleCover){coverage->entry, location};
        } else if (known->entry != coverage->entry && !may_overlap) {
            may_overlap = true; // one is enough to show
            if (report_error(target, coverage->entry, location, CHECK_SCHEDULE_ENTRY,
                             "%s has an InstRW for %s already; narrow one of the two",
                             coverage->model->record->name->text, instructions->items[i]->name))
                diagnostics_note(target->diagnostics, place_at(known->location), "the other matches it here");
        }
    }
}

// Takes the arguments one by one, so that a finding can point at one.
static void read_entry(CoverageCheck *coverage, const Value *dag) {
    InstructionArray instructions = {0};
    uint32_t errors = report_error_count(coverage->target);
    uint32_t total = 0;
    for (uint32_t i = 0; dag && i < (is_filter(dag) ? 1 : dag->count); i++) {
        instructions.count = 0;
        is_filter(dag) ? evaluate(coverage, dag, &instructions) : evaluate_argument(coverage, dag, i, &instructions);
        cover(coverage, &instructions, is_filter(dag) ? dag_location(dag) : dag_argument_location(dag, i));
        total += instructions.count;
    }
    if (!total && errors == report_error_count(coverage->target))
        ENTRY_ERROR(coverage, NO_LOCATION, "this InstRW names no instruction");
    ARRAY_FREE(&instructions);
}

// ---- Completeness ----

typedef enum { NEEDS_NOTHING, NEEDS_ITINERARIES, NEEDS_ENTRY } ScheduleNeed;

static ScheduleNeed need_of(const TargetInstruction *instruction, const Record *write_class) {
    const Value *listed = instruction->traits->schedule;
    bool has_itinerary = !record_is_named(instruction->traits->itinerary, "NoItinerary");
    if (!listed || instruction_has(instruction, TRAIT_UNSCHEDULED) ||
        (listed->kind == VALUE_LIST && !listed->count && !has_itinerary))
        return NEEDS_NOTHING;
    for (uint32_t i = 0; i < listed->count; i++)
        if (record_is_a(value_as_def(listed->items[i]), write_class))
            return NEEDS_NOTHING;
    return has_itinerary ? NEEDS_ITINERARIES : NEEDS_ENTRY;
}

static bool is_unsupported(const TargetInstruction *instruction, const Value *unsupported) {
    for (uint32_t i = 0; i < unsupported->count; i++)
        if (features_include(instruction->signature.features, value_as_def(unsupported->items[i])))
            return true;
    return false;
}

// A few are reported each at its instruction. Many are one finding at the model, which is then what needs work.
static void report_gaps(const Target *target, const Record *model, const InstructionArray *gaps) {
    enum { FEW = 8 };
    for (uint32_t i = 0; gaps->count <= FEW && i < gaps->count; i++)
        if (report_error(
                target, gaps->items[i]->record, NO_LOCATION, CHECK_SCHEDULE_GAP,
                "%s is a complete model, but does not say how long this takes; give the instruction a write in "
                "SchedRW, or the model an InstRW for it",
                model->name->text))
            diagnostics_note(target->diagnostics, model->place,
                             "if the processor lacks it, add one of its predicates to the UnsupportedFeatures here");
    if (gaps->count > FEW &&
        report_error(target, model, NO_LOCATION, CHECK_SCHEDULE_GAP,
                     "it does not say how long %s and %u other instructions take; give each an InstRW, list their "
                     "predicates in UnsupportedFeatures, or set CompleteModel to 0",
                     gaps->items[0]->name, gaps->count - 1))
        for (uint32_t i = 0; i < FEW; i++)
            diagnostics_note(target->diagnostics, place_at(report_record_location(target, gaps->items[i]->record)),
                             "%s is one of them", gaps->items[i]->name);
}

static void check_complete(const CoverageCheck *coverage, const ScheduleNeed *needs) {
    const Target *target = coverage->target;
    const Record *model = coverage->model->record;
    const Record *itineraries = field_def(model, "Itineraries");
    const Value *unsupported = field_list(model, "UnsupportedFeatures");
    ScheduleNeed met = itineraries && field_list(itineraries, "IID")->count ? NEEDS_ITINERARIES : NEEDS_NOTHING;
    InstructionArray gaps = {0};
    for (uint32_t i = 0; i < target->instructions.count; i++)
        if (needs[i] > met && !coverage->covers[i].entry && !is_unsupported(target->instructions.items[i], unsupported))
            ARRAY_PUSH(&gaps, target->instructions.items[i]);
    report_gaps(target, model, &gaps);
    ARRAY_FREE(&gaps);
}

void check_schedule_coverage(const Target *target, const ScheduleModels *models) {
    uint32_t count = target->instructions.count;
    CoverageCheck coverage = {.target = target, .search = name_search_new(target)};
    coverage.covers = memory_zeroed(count + 1, sizeof *coverage.covers);
    ScheduleNeed *needs = memory_zeroed(count + 1, sizeof *needs);
    const Record *write_class = records_class(target->records, "SchedWrite");
    for (uint32_t i = 0; i < count; i++)
        needs[i] = need_of(target->instructions.items[i], write_class);
    for (uint32_t i = 0; i < models->count; i++) {
        const ScheduleRecords *entries = &models->items[i].entries[ENTRY_FOR_INSTRUCTIONS];
        coverage.model = &models->items[i];
        coverage.has_failed = false;
        memset(coverage.covers, 0, count * sizeof *coverage.covers);
        for (uint32_t j = 0; j < entries->count; j++) {
            coverage.entry = entries->items[j];
            read_entry(&coverage, field_dag(coverage.entry, "Instrs"));
        }
        if (coverage.model->is_used && field_flag(coverage.model->record, "CompleteModel") && !coverage.has_failed)
            check_complete(&coverage, needs);
    }
    free(needs);
    free(coverage.covers);
    name_search_free(coverage.search);
}
