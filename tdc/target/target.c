// Builds the machine model, a part at a time, and says what each record stands for in it.
#include "tdc/target/target.h"

#include "tdc/support/memory.h"
#include "tdc/target/build.h"

// The classes that both dialects have.
static const RoleClass shared_role_classes[] = {
    {"ValueType", ROLE_TYPE},          {"SubRegIndex", ROLE_INDEX},
    {"Register", ROLE_REGISTER},       {"RegisterTuples", ROLE_TUPLES},
    {"RegisterClass", ROLE_CLASS},     {"Operand", ROLE_OPERAND},
    {"Instruction", ROLE_INSTRUCTION}, {"SDNode", ROLE_NODE},
    {"PatFrags", ROLE_FRAGMENT},       {NULL, ROLE_NONE},
};

// A def stands for one object of the model at most.
enum {
    ROLE_OBJECT =
        ROLE_TYPE | ROLE_INDEX | ROLE_REGISTER | ROLE_TUPLES | ROLE_CLASS | ROLE_INSTRUCTION | ROLE_MODE | ROLE_FORM
};

static bool assign_roles_of(Target *target, uint32_t *roles, const RoleClass *classes) {
    for (const RoleClass *entry = classes; entry->class; entry++) {
        RecordList members = records_of_class(target->records, entry->class);
        for (uint32_t i = 0; i < members.count; i++) {
            const Record *member = members.items[i];
            if (entry->role & ROLE_OBJECT && roles[member->index] & ROLE_OBJECT) {
                report_error(target, member, NO_LOCATION, NULL,
                             "it cannot be a %s as well as another part of the machine", entry->class);
                return false;
            }
            roles[member->index] |= entry->role;
        }
    }
    return true;
}

static bool assign_roles(Target *target) {
    RecordList defs = records_defs(target->records);
    uint32_t *roles = ARENA_ARRAY(&target->arena, uint32_t, defs.count);
    target->roles = roles;
    target->lookup->objects = ARENA_ARRAY(&target->arena, void *, defs.count);
    return assign_roles_of(target, roles, shared_role_classes) &&
           assign_roles_of(target, roles, target->dialect->role_classes);
}

static const Record *find_target_record(Records *records, Diagnostics *diagnostics) {
    RecordList targets = records_of_class(records, "Target");
    if (targets.count == 0) {
        Place start = place_at(records_sources(records)->files.items[0]->start);
        diagnostics_error(diagnostics, start, NULL, "the description defines no Target");
        diagnostics_note(diagnostics, place_at(NO_LOCATION),
                         "include \"tdc/Target.td\", and write for example: def Toy : Target<\"toy\", i32>;");
        return NULL;
    }
    if (targets.count > 1) {
        diagnostics_error(diagnostics, targets.items[1]->place, NULL,
                          "a description defines one Target, and this is a second");
        diagnostics_note(diagnostics, targets.items[0]->place, "the first is here");
        return NULL;
    }
    return targets.items[0];
}

Target *target_build(Records *records, Diagnostics *diagnostics) {
    const Record *record = find_target_record(records, diagnostics);
    if (!record)
        return NULL;
    Target *target = memory_zeroed(1, sizeof *target);
    target->records = records;
    target->diagnostics = diagnostics;
    target->record = record;
    target->dialect = record_get(record, "DataAddressType") ? &tdc_dialect : &llvm_dialect;
    target->big_endian = field_flag(record, "BigEndian");
    target->features = records_of_class(records, "Predicate");
    target->lookup = ARENA_NEW(&target->arena, TargetLookup);
    if (!assign_roles(target) || !types_build(target) || !target->dialect->read_target(target)) {
        target_free(target);
        return NULL;
    }
    registers_build(target);
    if (target->dialect->states_bit_layout)
        dwarf_numbers_build(target);
    classes_build(target);
    instructions_build(target);
    if (target->dialect->read_traits)
        target->dialect->read_traits(target);
    classes_find_references(target);
    return target;
}

void target_free(Target *target) {
    if (!target)
        return;
    TargetLookup *lookup = target->lookup;
    ARRAY_FREE(&lookup->indices);
    ARRAY_FREE(&lookup->registers);
    ARRAY_FREE(&lookup->marks);
    map_free(&lookup->compositions);
    map_free(&lookup->sets);
    ARRAY_FREE(&lookup->complaints);
    map_free(&lookup->reported);
    arena_free(&target->arena);
    free(target);
}

void *target_new_objects(Target *target, RecordList records, size_t size) {
    void **objects = ARENA_ARRAY(&target->arena, void *, records.count);
    for (uint32_t i = 0; i < records.count; i++)
        target->lookup->objects[records.items[i]->index] = objects[i] = arena_allocate(&target->arena, size);
    return (void *)objects;
}

static const void *object_of(const Target *target, const Record *record, Role role) {
    return target_is(target, record, role) ? target->lookup->objects[record->index] : NULL;
}

const TargetType *target_type(const Target *target, const Record *record) {
    return object_of(target, target_select(target, record, 0), ROLE_TYPE);
}

const TargetIndex *target_index(const Target *target, const Record *record) {
    return object_of(target, record, ROLE_INDEX);
}

const TargetRegister *target_register(const Target *target, const Record *record) {
    return object_of(target, record, ROLE_REGISTER);
}

const TargetClass *target_class(const Target *target, const Record *record) {
    if (target_is(target, record, ROLE_REGISTER_OPERAND))
        record = field_def(record, "RegClass");
    return object_of(target, target_select(target, record, 0), ROLE_CLASS);
}

const TargetMode *target_mode(const Target *target, const Record *record) {
    return object_of(target, record, ROLE_MODE);
}

const TargetForm *target_form(const Target *target, const Record *record) {
    return object_of(target, record, ROLE_FORM);
}

const TargetInstruction *target_instruction(const Target *target, const Record *record) {
    return object_of(target, record, ROLE_INSTRUCTION);
}
