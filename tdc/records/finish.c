// Turns drafts into defs: resolves the fields against each other, checks that nothing is left open, and runs the
// asserts and dumps.
#include "tdc/records/draft.h"

#include "tdc/records/types.h"

static const Value *resolve_own_fields(Evaluator *evaluator, Draft *draft, const Value *new_name) {
    draft->record.value = value_def(evaluator, &draft->record);
    Resolver resolver = resolver_for_fields(evaluator, draft, new_name);
    const Value *failure = draft_resolve(draft, &resolver);
    scratch_release(evaluator, resolver.field_results);
    draft->is_finished = true;
    return failure;
}

// Values are shared, so a def can be far larger to read or print than it was to make. Returns whether any is open.
static bool weigh_fields(Evaluator *evaluator, const Record *record) {
    uint64_t size = 0;
    uint32_t pending = 0;
    for (uint32_t i = 0; i < record->shape->field_count; i++) {
        size += record->values[i]->size;
        pending |= record->values[i]->pending;
    }
    evaluator_charge(evaluator, 64 + size / 2);
    return pending & PENDING_OPEN;
}

static void add_def(Evaluator *evaluator, Record *record) {
    if (evaluator->defs.count == MAX_RECORDS)
        evaluator_refuse(evaluator, "the number of records", MAX_RECORDS);
    record->index = evaluator->defs.count;
    ARRAY_PUSH(&evaluator->defs, record);
    ((Name *)record->name)->def = record;
    for (uint32_t i = 0; i < record->shape->superclasses.count; i++) {
        RecordArray *instances = &evaluator->instances.items[record->shape->superclasses.items[i]->index];
        if (!instances->count || ARRAY_LAST(instances) != record)
            ARRAY_PUSH(instances, record);
    }
}

static const char *message_text(Evaluator *evaluator, const Value *message) {
    return message->kind == VALUE_STRING ? message->text->text : describe_value(evaluator, message);
}

// The innermost part of an open value that keeps it open.
static const Value *find_obstacle(const Value *value) {
    bool binds = value_is_operation(value, BANG_FOREACH) || value_is_operation(value, BANG_FILTER);
    bool chooses = value_is_operation(value, BANG_IF) || value_is_operation(value, BANG_COND);
    uint32_t end = binds || value_is_operation(value, BANG_FOLDL) ? 2 : value_item_count(value);
    for (uint32_t i = binds; i < end && value->kind != VALUE_FAILURE; i++) {
        if (!value_is_concrete(value->items[i]))
            return find_obstacle(value->items[i]);
        if (chooses && !value_is_complete(value->items[i]))
            break;
    }
    return value;
}

static const char *explain_obstacle(Evaluator *evaluator, const Record *record, const Value *obstacle) {
    Arena *arena = &evaluator->arena;
    if (obstacle->kind == VALUE_FAILURE)
        return obstacle->text->text;
    if (obstacle->kind == VALUE_VARIABLE) {
        const Value *value = record ? record_field(record, obstacle->text) : NULL;
        return arena_format(arena, value && value->kind != VALUE_UNSET ? "'%s' depends on itself" : "'%s' has no value",
                            obstacle->text->text);
    }
    if (value_is_operation(obstacle, BANG_CAST))
        return arena_format(arena, "%s does not fit type %s", describe_typed(evaluator, obstacle->items[0]),
                            describe_type(evaluator, obstacle->type));
    if (value_is_operation(obstacle, BANG_ELEMENT) || value_is_operation(obstacle, BANG_SLICE))
        return arena_format(arena, "index %s lies outside the list %s", describe_value(evaluator, obstacle->items[1]),
                            describe_value(evaluator, obstacle->items[0]));
    return arena_format(arena, "'%s' cannot be evaluated", describe_value(evaluator, obstacle));
}

static const Value *assertion_failure(Evaluator *evaluator, const Record *record, Check check) {
    int64_t holds = 0;
    if (value_as_integer(check.condition, &holds))
        return holds ? NULL
                     : value_failure(evaluator, evaluator->bit_type, check.location, NULL, "assertion failed: %s",
                                     message_text(evaluator, check.message));
    const Value *failure = value_certain_failure(check.condition);
    if (failure)
        return failure;
    const char *reason = value_is_concrete(check.condition)
                             ? describe_typed(evaluator, check.condition)
                             : explain_obstacle(evaluator, record, find_obstacle(check.condition));
    return value_failure(evaluator, evaluator->bit_type, check.location, NULL,
                         "the condition of this assert is not a known bit, bits or int: %s", reason);
}

static void dump(Evaluator *evaluator, Check check) {
    evaluator_charge(evaluator, 5000 + (uint64_t)check.message->size * 64);
    if (check.message->kind == VALUE_STRING)
        diagnostics_remark(evaluator->diagnostics, place_at(check.location), check.message->text->text);
    else
        evaluator_error(evaluator, check.location, "dump needs a known string, not %s",
                        describe_typed(evaluator, check.message));
}

static void run_check(Evaluator *evaluator, const Record *record, Check check) {
    const Value *failure =
        check.condition ? assertion_failure(evaluator, record, check) : value_certain_failure(check.message);
    if (failure)
        failure_report(evaluator, failure);
    else if (!check.condition)
        dump(evaluator, check);
}

void check_run(Evaluator *evaluator, Check check) {
    Resolver resolver = resolver_for_bindings(evaluator, NULL, 0, (Moment){NULL, true});
    check.condition = check.condition ? resolve(&resolver, check.condition) : NULL;
    check.message = resolve(&resolver, check.message);
    run_check(evaluator, NULL, check);
}

// Bits may go on naming the unset fields that they come from.
static const Value *open_part(const Record *record, const Value *value) {
    if (value->kind != VALUE_BITS)
        return value;
    for (uint32_t i = 0; i < (value->variant == BITS_OF_ONE ? 1 : value->count); i++) {
        const Value *bit = value->items[i];
        const Value *source = bit->kind == VALUE_BIT_OF ? bit->items[0] : bit;
        if (bit->pending && (source->kind != VALUE_VARIABLE || (source != bit && !record_field(record, source->text))))
            return bit;
    }
    return NULL;
}

static void check_fields_are_known(Evaluator *evaluator, Draft *draft) {
    const Record *record = &draft->record;
    for (uint32_t i = 0; i < record->shape->field_count; i++) {
        if (value_is_concrete(record->values[i]) || record->shape->fields[i].may_stay_open)
            continue;
        const Value *open = open_part(record, record->values[i]);
        if (!open)
            continue;
        const Value *obstacle = find_obstacle(open);
        Location location = obstacle->location ? obstacle->location : record->locations[i];
        evaluator_error(evaluator, location, "field '%s' of %s is not resolved: %s",
                        record->shape->fields[i].name->text, describe_draft(evaluator, draft),
                        explain_obstacle(evaluator, record, obstacle));
        draft->is_broken = true;
    }
}

static void join_defsets(Evaluator *evaluator, const Draft *draft) {
    for (uint32_t i = 0; i < evaluator->context.defset_count; i++) {
        Defset *set = &evaluator->defsets.items[i];
        if (type_is_a(draft->record.shape->type, set->element)) {
            ARRAY_PUSH(&set->members, draft->record.value);
        } else if (!draft->is_broken) {
            evaluator_error(evaluator, draft->record.place.location,
                            "%s is not of type %s, so it cannot join defset '%s'", describe_draft(evaluator, draft),
                            describe_type(evaluator, set->element), set->statement->name->text);
            diagnostics_note(evaluator->diagnostics, place_at(set->statement->location), "the defset is declared here");
        }
    }
}

// A record without a name that a multiclass or loop makes again gets a new number. Returns that, or null.
static const Value *claim_name(Evaluator *evaluator, const Draft *draft) {
    bool has_text = draft->name->kind == VALUE_STRING || draft->name->kind == VALUE_OWN_NAME;
    const Record *holder = has_text ? draft->name->text->def : NULL;
    if (!holder)
        return NULL;
    if (draft->record.is_anonymous)
        return value_own_name(evaluator);
    evaluator_error(evaluator, draft->record.place.location, "a record named '%s' already exists", holder->name->text);
    diagnostics_note(evaluator->diagnostics, holder->place, "it was defined here");
    evaluator_abandon(evaluator);
}

void draft_finish(Evaluator *evaluator, Draft *draft) {
    Record *record = &draft->record;
    evaluator->context.subject = record->place;
    const Value *failure = resolve_own_fields(evaluator, draft, claim_name(evaluator, draft));
    if (failure && failure->kind == VALUE_FAILURE && !draft->is_broken)
        failure_report(evaluator, failure);
    else if (!record->name && !draft->is_broken)
        evaluator_error(evaluator, record->place.location, "the name of this record is not resolved: %s",
                        explain_obstacle(evaluator, record, find_obstacle(draft->name)));
    if (!record->name)
        evaluator_abandon(evaluator);
    draft->is_broken |= failure != NULL;
    if (weigh_fields(evaluator, record) && !draft->is_broken)
        check_fields_are_known(evaluator, draft);
    for (uint32_t i = 0; i < draft->check_count && !draft->is_broken; i++)
        run_check(evaluator, record, draft->checks[i]);
    // A loop gives the named defs of an anonymous defm the same name in each round. llvm-tblgen keeps the first.
    if (record->name->def)
        return;
    join_defsets(evaluator, draft);
    add_def(evaluator, record);
}

static const Value *run_checks_of_call(Evaluator *evaluator, const Draft *draft) {
    const Value *failure = NULL;
    for (uint32_t i = 0; i < draft->check_count && !failure; i++) {
        if (draft->checks[i].condition)
            failure = assertion_failure(evaluator, &draft->record, draft->checks[i]);
        else if (!(failure = value_certain_failure(draft->checks[i].message)))
            dump(evaluator, draft->checks[i]);
    }
    return failure;
}

const Value *draft_finish_call(Evaluator *evaluator, Draft *draft) {
    const Value *failure = resolve_own_fields(evaluator, draft, NULL);
    if (!failure)
        failure = run_checks_of_call(evaluator, draft);
    if (!failure && !draft->record.name->def) {
        weigh_fields(evaluator, &draft->record);
        add_def(evaluator, &draft->record);
    }
    return failure;
}
