// The memory spaces of a description, and the one that holds code.
#include "tdc/target/spaces.h"

#include "tdc/target/build.h"

#include <string.h>

enum { LARGEST_UNIT = 8, LARGEST_CODE_UNIT = 16 };

#define SPACE_ERROR(target, record, field, ...)                                                                        \
    report_error(target, record, field_location(record, field), NULL, __VA_ARGS__)

const TargetSpace *target_space(const Target *target, int64_t number) {
    return number >= 0 && number < TARGET_SPACE_LIMIT ? target->spaces[number] : NULL;
}

static bool is_unit(int64_t bytes, int64_t largest) {
    return bytes >= 1 && bytes <= largest && !(bytes & (bytes - 1));
}

uint32_t spaces_shift(const Target *target, int64_t number) {
    const TargetSpace *space = target_space(target, number);
    int64_t unit = space && space->record ? field_integer(space->record, "Unit", 1) : 1;
    return is_unit(unit, LARGEST_UNIT) ? (uint32_t)__builtin_ctzll((uint64_t)unit) : 0;
}

static void check_unit(const Target *target, const TargetSpace *space) {
    const Record *record = space->record;
    int64_t unit = field_integer(record, "Unit", 0);
    if (!is_unit(unit, LARGEST_UNIT) || (unit > 1 && unit * 8 > target->pointer_type->size))
        SPACE_ERROR(target, record, "Unit", "Unit must be a power of two, and no more than the bytes of a pointer");
    else if (unit > 1 && space->address_type != target->pointer_type)
        SPACE_ERROR(target, record, "Unit", "with a Unit above 1, an address must have the Target's PointerType");
    else if (unit > 1 && field_integer(record, "CodeUnit", 1) > 1)
        SPACE_ERROR(target, record, "Unit", "the Unit holds for code too, so leave the CodeUnit at 1");
}

static void check_space(const Target *target, const TargetSpace *space) {
    const Record *record = space->record;
    const TargetType *type = space->address_type;
    bool has_section = *field_string(record, "Section");
    if (!type || !type->is_integer || type->lanes || !type->size || type->size > target->pointer_type->size)
        SPACE_ERROR(target, record, "AddressType", "AddressType must be an integer type, no wider than a pointer");
    else if (!space->number && type != target->data_address_type)
        SPACE_ERROR(target, record, "AddressType", "the AddressType of space 0 is the Target's DataAddressType");
    if (!space->number && has_section)
        SPACE_ERROR(target, record, "Section", "space 0 has the sections of the AsmSyntax, and no Section");
    if (space->number && !has_section)
        report_error(target, record, NO_LOCATION, NULL, "a space other than 0 needs a Section for its variables");
    if (field_integer(record, "ImageOffset", -1) < 0)
        SPACE_ERROR(target, record, "ImageOffset", "ImageOffset cannot be negative");
}

static void read_space(Target *target, const Record *record) {
    int64_t number = field_integer(record, "Number", -1);
    if (number < 0 || number >= TARGET_SPACE_LIMIT) {
        SPACE_ERROR(target, record, "Number", "the Number of a space must be from 0 to %d", TARGET_SPACE_LIMIT - 1);
        return;
    }
    if (target->spaces[number] && target->spaces[number]->record) {
        SPACE_ERROR(target, record, "Number", "%s is space %d too", target->spaces[number]->name, (int)number);
        return;
    }
    TargetSpace space = {(uint32_t)number, record, record->name->text,
                         target_type(target, field_def(record, "AddressType"))};
    check_space(target, &space);
    check_unit(target, &space);
    target->spaces[number] = arena_copy(&target->arena, &space, sizeof space);
}

static void read_code_space(Target *target, const Record *record) {
    int64_t unit = field_integer(record, "CodeUnit", 0);
    const char *spelling = field_string(record, "CodePointerSpelling");
    const char *mark = strchr(spelling, '$');
    const TargetSpace *space = target_space(target, field_integer(record, "Number", -1));
    if (!is_unit(unit, LARGEST_CODE_UNIT))
        SPACE_ERROR(target, record, "CodeUnit", "CodeUnit must be a power of two, up to %d", LARGEST_CODE_UNIT);
    else if (unit > 1 && (!mark || mark == spelling))
        report_error(target, record, NO_LOCATION, NULL,
                     "with a CodeUnit above 1, CodePointerSpelling must have some text before a $, as in \"gs($)\"");
    else if (space) {
        target->code_space = space;
        target->code_shift = (uint32_t)__builtin_ctzll((uint64_t)unit);
    }
}

void spaces_build(Target *target) {
    TargetSpace ordinary = {.name = "space 0", .address_type = target->data_address_type};
    target->code_space = target->spaces[0] = arena_copy(&target->arena, &ordinary, sizeof ordinary);
    RecordList spaces = records_of_class(target->records, "MemorySpace");
    for (uint32_t i = 0; i < spaces.count; i++)
        read_space(target, spaces.items[i]);
    RecordList code_spaces = records_of_class(target->records, "CodeSpace");
    if (code_spaces.count)
        read_code_space(target, code_spaces.items[0]);
    if (code_spaces.count > 1)
        report_error(target, code_spaces.items[1], NO_LOCATION, NULL, "a description has one CodeSpace at most");
    RecordList nodes = records_of_class(target->records, "SDNode");
    for (uint32_t i = 0; i < nodes.count; i++)
        if (!target_space(target, field_integer(nodes.items[i], "SpaceNumber", 0)))
            report_error(target, nodes.items[i], NO_LOCATION, NULL, "no MemorySpace has its SpaceNumber");
}
