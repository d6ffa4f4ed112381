// Checks that a scheduling model says, once, what each write and read costs. A model that has any WriteRes must do so
// for every SchedRW of every instruction, even one that its InstRWs override or that its processor lacks.
#include "tdc/lint/llvm/schedules.h"

// Writes and reads, and the instruction or the entry that lists them.
typedef struct {
    const Value *list;
    const Record *user;
} ScheduleList;

// A write or a read.
typedef struct {
    const Record *record;
    bool is_read;
    bool forwards, is_own_cost; // it is a ReadAdvance itself; that, or a WriteRes
    bool stands_for_others;
    bool is_in_use; // something leads to it, in any model

    struct ModelFacts {
        const Record *model;
        const Record *cost; // its WriteRes or ReadAdvance
        const Record *alias, *second_alias;
        bool is_unsupported_read;
        bool is_required; // it has been looked at
    } here;
} ScheduleSubject;

typedef struct {
    const Target *target;
    ARRAY(ScheduleList) lists; // each different SchedRW
    Map itineraries;           // those that instructions have
    Map subjects;              // from their records
    Arena arena;
    const Record *read_class;
    const Record *model;     // in hand
    ScheduleRecords pending; // writes and reads that are yet to be looked at
} ResourceCheck;

static ScheduleSubject *subject_of(ResourceCheck *check, const Record *record) {
    ScheduleSubject *subject = map_get(&check->subjects, map_key(record));
    if (!subject) {
        subject = ARENA_NEW(&check->arena, ScheduleSubject);
        subject->record = record;
        subject->is_read = record_is_a(record, check->read_class);
        subject->forwards = record_get(record, "ValidWrites");
        subject->is_own_cost = subject->forwards || record_get(record, "ProcResources");
        subject->stands_for_others = record_get(record, "Variants") || record_get(record, "Writes");
        map_put(&check->subjects, map_key(record), subject);
    }
    if (subject->here.model != check->model)
        subject->here = (struct ModelFacts){.model = check->model};
    return subject;
}

static const Record *lookup(const Map *map, const Record *record) {
    return map_get(map, map_key(record));
}

// Returns whether it is new.
static bool remember(Map *map, const Record *record, const Record *value) {
    bool is_new = record && !lookup(map, record);
    if (is_new)
        map_put(map, map_key(record), value);
    return is_new;
}

static void push_list(ScheduleRecords *out, const Value *list) {
    for (uint32_t i = 0; i < list->count; i++)
        ARRAY_PUSH(out, value_as_def(list->items[i]));
}

// The writes of a WriteSequence, or all that a variant may select.
static void push_members(ScheduleRecords *out, const Record *record) {
    const Value *variants = field_list(record, "Variants");
    push_list(out, field_list(record, "Writes"));
    for (uint32_t i = 0; i < variants->count; i++)
        if (value_as_def(variants->items[i]))
            push_list(out, field_list(variants->items[i]->record, "Selected"));
}

// ---- What is in use ----

static bool is_same_list(const void *member, const void *key) {
    return value_equal(member, key);
}

static void read_instructions(ResourceCheck *check) {
    HashSet seen = {0};
    for (uint32_t i = 0; i < check->target->instructions.count; i++) {
        const Record *instruction = check->target->instructions.items[i]->record;
        const InstructionTraits *traits = check->target->instructions.items[i]->traits;
        const Value *list = traits->schedule;
        if (!list || list->kind != VALUE_LIST || !list->count) {
            remember(&check->itineraries, traits->itinerary, instruction);
        } else if (!hash_set_find(&seen, list->hash, is_same_list, list)) {
            hash_set_add(&seen, list->hash, list);
            ARRAY_PUSH(&check->lists, (ScheduleList){list, instruction});
        }
    }
    hash_set_free(&seen);
}

static void find_in_use(ResourceCheck *check, const ScheduleModels *models) {
    ScheduleRecords pending = {0};
    for (uint32_t i = 0; i < check->lists.count; i++)
        push_list(&pending, check->lists.items[i].list);
    for (uint32_t i = 0; i < models->count; i++) {
        const ScheduleRecords *entries = models->items[i].entries;
        for (ScheduleEntryKind kind = ENTRY_FOR_INSTRUCTIONS; kind <= ENTRY_FOR_ITINERARIES; kind++)
            for (uint32_t j = 0; j < entries[kind].count; j++)
                push_list(&pending, field_list(entries[kind].items[j], "OperandReadWrites"));
        for (uint32_t j = 0; j < entries[ENTRY_ALIAS].count; j++) {
            ARRAY_PUSH(&pending, field_def(entries[ENTRY_ALIAS].items[j], "MatchRW"));
            ARRAY_PUSH(&pending, field_def(entries[ENTRY_ALIAS].items[j], "AliasRW"));
        }
    }
    while (pending.count) {
        const Record *record = ARRAY_POP(&pending);
        ScheduleSubject *subject = record ? subject_of(check, record) : NULL;
        if (subject && !subject->is_in_use) {
            subject->is_in_use = true;
            push_members(&pending, record);
        }
    }
    ARRAY_FREE(&pending);
}

// ---- Single entries ----

static int64_t cycle_at(const Value *cycles, uint32_t index, int64_t otherwise) {
    int64_t cycle = 0;
    return index < cycles->count && value_as_integer(cycles->items[index], &cycle) ? cycle : otherwise;
}

static void check_cycles(const Target *target, const Record *entry) {
    static const char *const fields[] = {"AcquireAtCycles", "ReleaseAtCycles"};
    uint32_t count = field_list(entry, "ProcResources")->count;
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        uint32_t listed = field_list(entry, fields[i])->count;
        if (listed && listed != count) {
            report_error(target, entry, NO_LOCATION, CHECK_SCHEDULE_ENTRY,
                         "it has %u resource%s, but %s has %u number%s; give one for each", count,
                         count == 1 ? "" : "s", fields[i], listed, listed == 1 ? "" : "s");
            return;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        int64_t acquired = cycle_at(field_list(entry, fields[0]), i, 0);
        int64_t released = cycle_at(field_list(entry, fields[1]), i, 1);
        if (acquired < 0 || acquired > released)
            report_error(target, entry, NO_LOCATION, CHECK_SCHEDULE_ENTRY,
                         "it acquires a resource in cycle %d and releases it in cycle %d; count upwards from 0",
                         (int)acquired, (int)released);
    }
}

static void check_forwarded_writes(ResourceCheck *check, const Record *entry) {
    const Value *writes = field_list(entry, "ValidWrites");
    for (uint32_t i = 0; i < writes->count; i++)
        if (value_as_def(writes->items[i]) && !subject_of(check, writes->items[i]->record)->is_in_use &&
            is_since(check->target, 19))
            report_error(check->target, entry, NO_LOCATION, CHECK_SCHEDULE_ENTRY,
                         "it names the write %s, which no instruction has; remove that from the list",
                         writes->items[i]->record->name->text);
}

static void read_costs(ResourceCheck *check, const ScheduleRecords *entries, const char *field) {
    const Target *target = check->target;
    for (uint32_t i = 0; i < entries->count; i++) {
        const Record *entry = entries->items[i];
        const Record *record = field_def(entry, field);
        check_forwarded_writes(check, entry);
        if (!record)
            continue;
        ScheduleSubject *subject = subject_of(check, record);
        subject->here.is_unsupported_read |= subject->is_read && field_flag(entry, "Unsupported");
        if (!subject->here.cost)
            subject->here.cost = entry;
        else if (is_since(target, 20) && report_error(target, entry, NO_LOCATION, CHECK_SCHEDULE_ENTRY,
                                                      "%s says already what %s costs; remove one of the two",
                                                      check->model->name->text, record->name->text))
            diagnostics_note(target->diagnostics, subject->here.cost->place, "the other is here");
    }
}

static void read_aliases(ResourceCheck *check, const ScheduleRecords *entries) {
    const Target *target = check->target;
    for (uint32_t i = 0; i < entries->count; i++) {
        const Record *entry = entries->items[i];
        const Record *record = field_def(entry, "MatchRW");
        ScheduleSubject *subject = record ? subject_of(check, record) : NULL;
        if (is_of_class(target, record, "SchedWrite") != is_of_class(target, field_def(entry, "AliasRW"), "SchedWrite"))
            report_error(target, entry, NO_LOCATION, CHECK_SCHEDULE_ENTRY,
                         "a SchedAlias joins two writes or two reads, not one of each");
        else if (subject && !subject->here.second_alias)
            *(subject->here.alias ? &subject->here.second_alias : &subject->here.alias) = entry;
    }
}

// ---- What a model must have ----

// `user` is the instruction or the entry that leads to the subject.
static void report_lack(const ResourceCheck *check, const Record *subject, const Record *user) {
    const Target *target = check->target;
    const char *name = subject->name->text;
    bool is_write = is_of_class(target, subject, "SchedWrite");
    if (report_error(target, check->model, NO_LOCATION, CHECK_SCHEDULE_GAP,
                     "the model does not say what %s costs; give it a %s<%s, %s> or a SchedAlias", name,
                     is_write ? "WriteRes" : "ReadAdvance", name, is_write ? "[...]" : "0"))
        diagnostics_note(target->diagnostics, place_at(report_record_location(target, user)), "%s uses %s",
                         user->is_anonymous ? "this" : user->name->text, name);
}

// If it stands for others, those become pending.
static void require_one(ResourceCheck *check, ScheduleSubject *subject, const Record *user) {
    if (subject->here.is_required)
        return;
    subject->here.is_required = true;
    const Target *target = check->target;
    const Record *alias = subject->here.alias;
    const Record *second = subject->here.second_alias;
    const Record *cost = subject->is_own_cost ? subject->record : subject->here.cost;
    if (second && report_error(target, second, NO_LOCATION, CHECK_SCHEDULE_ENTRY,
                               "%s has a SchedAlias for %s already; remove one of the two", check->model->name->text,
                               subject->record->name->text))
        diagnostics_note(target->diagnostics, alias->place, "the other is here");
    if (alias)
        ARRAY_PUSH(&check->pending, field_def(alias, "AliasRW"));
    else if (subject->stands_for_others)
        push_members(&check->pending, subject->record);
    else if (subject->forwards)
        check_forwarded_writes(check, cost);
    else if (cost && !field_flag(cost, "Unsupported"))
        check_cycles(target, cost);
    else if (!cost && !record_is_named(subject->record, "ReadDefault"))
        report_lack(check, subject->record, user);
}

static void require(ResourceCheck *check, ScheduleSubject *subject, const Record *user) {
    require_one(check, subject, user);
    while (check->pending.count) {
        const Record *record = ARRAY_POP(&check->pending);
        if (record)
            require_one(check, subject_of(check, record), user);
    }
}

// The reads that follow an unsupported one are not looked up.
static void require_list(ResourceCheck *check, ScheduleList listed) {
    const Value *list = listed.list;
    bool skips_reads = false;
    for (uint32_t i = 0; i < list->count; i++) {
        ScheduleSubject *subject = value_as_def(list->items[i]) ? subject_of(check, list->items[i]->record) : NULL;
        if (!subject || (skips_reads && subject->is_read))
            continue;
        require(check, subject, listed.user);
        skips_reads |= subject->here.is_unsupported_read;
    }
}

static void require_entry(ResourceCheck *check, const Record *entry) {
    require_list(check, (ScheduleList){field_list(entry, "OperandReadWrites"), entry});
}

static void check_itinerary_entries(ResourceCheck *check, const ScheduleRecords *entries) {
    Map owners = {0};
    for (uint32_t i = 0; i < entries->count; i++) {
        const Record *entry = entries->items[i];
        const Value *classes = field_list(entry, "MatchedItinClasses");
        for (uint32_t j = 0; j < classes->count; j++) {
            const Record *class = value_as_def(classes->items[j]);
            if (!class || !lookup(&check->itineraries, class))
                continue;
            require_entry(check, entry);
            if (!remember(&owners, class, entry) && lookup(&owners, class) != entry &&
                report_error(check->target, entry, NO_LOCATION, CHECK_SCHEDULE_ENTRY,
                             "%s has an ItinRW for %s already; remove it from one of the two", check->model->name->text,
                             class->name->text))
                diagnostics_note(check->target->diagnostics, lookup(&owners, class)->place, "the other is here");
        }
    }
    map_free(&owners);
}

static void check_model(ResourceCheck *check, const ScheduleModel *model) {
    const ScheduleRecords *entries = model->entries;
    check->model = model->record;
    read_costs(check, &entries[ENTRY_WRITE_RESOURCES], "WriteType");
    read_costs(check, &entries[ENTRY_READ_ADVANCE], "ReadType");
    read_aliases(check, &entries[ENTRY_ALIAS]);
    if (entries[ENTRY_WRITE_RESOURCES].count || entries[ENTRY_OWN_WRITE].count ||
        entries[ENTRY_FOR_ITINERARIES].count) {
        for (uint32_t i = 0; i < check->lists.count; i++)
            require_list(check, check->lists.items[i]);
        for (uint32_t i = 0; i < entries[ENTRY_FOR_INSTRUCTIONS].count; i++)
            require_entry(check, entries[ENTRY_FOR_INSTRUCTIONS].items[i]);
        check_itinerary_entries(check, &entries[ENTRY_FOR_ITINERARIES]);
    }
}

void check_schedule_resources(const Target *target, const ScheduleModels *models) {
    ResourceCheck check = {.target = target, .read_class = records_class(target->records, "SchedRead")};
    read_instructions(&check);
    find_in_use(&check, models);
    for (uint32_t i = 0; i < models->count; i++)
        if (models->items[i].is_used)
            check_model(&check, &models->items[i]);
    ARRAY_FREE(&check.lists);
    map_free(&check.itineraries);
    map_free(&check.subjects);
    ARRAY_FREE(&check.pending);
    arena_free(&check.arena);
}
