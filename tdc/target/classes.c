// Register classes: their members, the types that they hold and where, and whether anything refers to them.
#include "tdc/support/memory.h"
#include "tdc/target/build.h"

static const char check[] = "register-class";

bool target_class_holds(const TargetClass *class, const TargetType *type) {
    for (uint32_t i = 0; i < class->types.count; i++)
        if (class->types.items[i] == type)
            return true;
    return false;
}

uint32_t target_class_offset(const TargetClass *class, const TargetType *type) {
    for (uint32_t i = 0; i < class->place_count; i++)
        if (class->places[i].type == type)
            return class->places[i].offset;
    return 0;
}

static void read_types(Target *target, TargetClass *class) {
    const Value *list = field_list(class->record, "RegTypes");
    const TargetType **types = ARENA_ARRAY(&target->arena, const TargetType *, list->count + 1);
    class->types.items = types;
    for (uint32_t i = 0; i < list->count; i++) {
        const TargetType *type = target_type(target, value_as_def(list->items[i]));
        if (target->dialect->states_bit_layout && (!type || (!type->size && type != target->untyped_type)))
            report_error(target, class->record, NO_LOCATION, check,
                         "a class holds types that have a size, or `untyped`");
        else if (type && !target_class_holds(class, type))
            types[class->types.count++] = type;
    }
    if (!list->count)
        report_error(target, class->record, NO_LOCATION, check, "a class needs at least one type");
    if (!class->types.count)
        types[class->types.count++] = target->untyped_type;
}

static void read_places(Target *target, TargetClass *class) {
    const Value *list = field_list(class->record, "Places");
    TargetPlace *places = ARENA_ARRAY(&target->arena, TargetPlace, list->count);
    class->places = places;
    for (uint32_t i = 0; i < list->count; i++) {
        const Record *place = value_as_def(list->items[i]);
        const TargetType *type = place ? target_type(target, field_def(place, "Type")) : NULL;
        int64_t offset = place ? field_integer(place, "Offset", -1) : -1;
        if (type && target_class_holds(class, type) && offset >= 0 && offset <= UINT16_MAX)
            places[class->place_count++] = (TargetPlace){type, (uint32_t)offset};
        else
            report_error(target, class->record, field_location(class->record, "Places"), check,
                         "a Place needs one of the class's types, and an offset within its registers");
    }
}

static void check_members_hold_types(const Target *target, const TargetClass *class) {
    for (uint32_t i = 0; i < class->types.count; i++) {
        const TargetType *type = class->types.items[i];
        uint32_t needed = target_class_offset(class, type) + type->size;
        for (uint32_t j = 0; j < class->members.count; j++) {
            const TargetRegister *member = class->members.items[j];
            if (member->size >= needed)
                continue;
            report_error(target, class->record, NO_LOCATION, check, "%s needs %u bits, but its member %s has %u",
                         type->name, needed, member->name, member->size);
            return;
        }
    }
}

static void read_class(Target *target, TargetClass *class) {
    const Record *record = class->record;
    uint32_t errors = report_error_count(target);
    class->name = record->name->text;
    class->members = sets_members(target, record);
    uint64_t *member_set = ARENA_ARRAY(&target->arena, uint64_t, bitset_words(target->registers.count));
    for (uint32_t i = 0; i < class->members.count; i++)
        bitset_add(member_set, class->members.items[i]->id);
    class->member_set = member_set;
    class->is_allocatable = field_flag(record, "isAllocatable");
    int64_t alignment = field_integer(record, "Alignment", 0);
    class->alignment = (uint32_t)alignment;
    read_types(target, class);
    if (!target->dialect->states_bit_layout)
        return;
    read_places(target, class);
    if (!class->members.count && errors == report_error_count(target))
        report_error(target, record, NO_LOCATION, check, "the class has no registers");
    if (alignment < 1 || alignment > UINT16_MAX || alignment & (alignment - 1))
        report_error(target, record, NO_LOCATION, check,
                     "the alignment is a number of bits, and must be a power of two");
}

void classes_build(Target *target) {
    RecordList records = records_of_class(target->records, "RegisterClass");
    TargetClass **classes = (TargetClass **)target_new_objects(target, records, sizeof(TargetClass));
    target->classes.items = (const TargetClass *const *)classes;
    target->classes.count = records.count;
    for (uint32_t i = 0; i < records.count; i++) {
        *classes[i] = (TargetClass){.id = i, .record = records.items[i]};
        read_class(target, classes[i]);
    }
}

// ---- References ----

typedef struct {
    Target *target;
    bool *seen;                      // by the def's index
    ARRAY(const Record *) fragments; // that are yet to be searched
} ReferenceSearch;

static void search_value(ReferenceSearch *search, const Value *value) {
    if (!value)
        return;
    if (value->kind == VALUE_DAG || value->kind == VALUE_LIST) {
        for (uint32_t i = 0; i < value->count + (value->kind == VALUE_DAG); i++)
            search_value(search, value->items[i]);
        return;
    }
    const Record *record = value_as_def(value);
    if (!record || search->seen[record->index])
        return;
    search->seen[record->index] = true;
    TargetClass *class = (TargetClass *)target_class(search->target, record);
    if (class)
        class->is_referenced = class->is_bank = true;
    if (target_is(search->target, record, ROLE_FRAGMENT))
        ARRAY_PUSH(&search->fragments, record);
}

static void find_references_of_short_forms(const Target *target) {
    for (uint32_t i = 0; i < target->instructions.count; i++) {
        const TargetInstruction *instruction = target->instructions.items[i];
        for (uint32_t j = 0; instruction->is_short_form && j < instruction->signature.operand_count; j++)
            if (instruction->signature.operands[j].register_class)
                ((TargetClass *)instruction->signature.operands[j].register_class)->is_referenced = true;
    }
}

void classes_find_references(Target *target) {
    static const struct {
        const char *class, *fields[2];
    } referrers[] = {
        {"Instruction", {"OutOperandList", "InOperandList"}},
        {"Form", {"InOperandList", "Meaning"}},
        {"Pattern", {"PatternToMatch", "ResultInstrs"}},
    };
    ReferenceSearch search = {target, memory_zeroed(records_defs(target->records).count, sizeof(bool)), {0}};
    const Name *short_form = records_intern(target->records, "isShortForm");
    for (size_t i = 0; i < COUNT_OF(referrers); i++) {
        RecordList records = records_of_class(target->records, referrers[i].class);
        const Name *first = records_intern(target->records, referrers[i].fields[0]);
        const Name *second = records_intern(target->records, referrers[i].fields[1]);
        for (uint32_t j = 0; j < records.count; j++) {
            int64_t is_short = 0;
            if (value_as_integer(record_field(records.items[j], short_form), &is_short) && is_short)
                continue;
            search_value(&search, record_field(records.items[j], first));
            search_value(&search, record_field(records.items[j], second));
        }
    }
    while (search.fragments.count)
        search_value(&search, record_get(ARRAY_POP(&search.fragments), "Fragments"));
    ARRAY_FREE(&search.fragments);
    free(search.seen);
    find_references_of_short_forms(target);

    // A class that is not used can do no harm, whatever it says.
    for (uint32_t i = 0; target->dialect->states_bit_layout && i < target->classes.count; i++)
        if (target->classes.items[i]->is_referenced)
            check_members_hold_types(target, target->classes.items[i]);
}
