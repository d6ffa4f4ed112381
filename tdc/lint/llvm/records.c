// Mistakes that show in one record: a field that is unset or out of range, and a pointer without a class.
#include "tdc/lint/llvm/llvm.h"

// ---- Fields ----

static const char field_check[] = "field-value";

static void check_is_set(const Target *target, const Record *record, const Name *field) {
    const Value *value = record_field(record, field);
    if (value && value->kind == VALUE_UNSET)
        report_error(target, record, NO_LOCATION, field_check, "%s is unset; give it a value", field->text);
    for (uint32_t i = 0; value && value->kind == VALUE_BITS && i < value->count; i++) {
        const Value *bit = value->items[i];
        if (bit->kind == VALUE_BIT)
            continue;
        const Value *source = bit->kind == VALUE_BIT_OF ? bit->items[0] : bit;
        report_error(target, record, NO_LOCATION, field_check, "bit %u of %s has no value; set %s", i, field->text,
                     source->kind == VALUE_VARIABLE ? source->text->text : "it");
        return;
    }
}

static void check_fields_are_set(const Target *target) {
    static const struct {
        const char *class, *field;
    } required[] = {{"Instruction", "TSFlags"},
                    {"Instruction", "Size"},
                    {"RegisterClass", "TSFlags"},
                    {"AsmOperandClass", "Name"},
                    {"Target", "InstructionSet"}};
    for (size_t i = 0; i < COUNT_OF(required); i++) {
        RecordList records = records_of_class(target->records, required[i].class);
        const Name *field = records_intern(target->records, required[i].field);
        for (uint32_t j = 0; j < records.count; j++)
            check_is_set(target, records.items[j], field);
    }
}

static void check_ranges(const Target *target) {
    static const struct {
        const char *class, *field;
        int least, most;
        uint32_t first_release;
    } ranges[] = {{"RegisterClass", "AllocationPriority", 0, 31, 18},
                  {"RegisterClass", "CopyCost", INT32_MIN, UINT8_MAX, 22},
                  {"RegisterFile", "NumPhysRegs", 1, INT32_MAX, 18}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        RecordList records = records_of_class(target->records, ranges[i].class);
        for (uint32_t j = 0; j < records.count && is_since(target, ranges[i].first_release); j++) {
            int64_t value = field_integer(records.items[j], ranges[i].field, ranges[i].least);
            if (value < ranges[i].least || value > ranges[i].most)
                report_error(target, records.items[j], field_location(records.items[j], ranges[i].field), field_check,
                             "%s must be at %s %d", ranges[i].field, value < ranges[i].least ? "least" : "most",
                             value < ranges[i].least ? ranges[i].least : ranges[i].most);
        }
    }
}

static void check_shadow_lists(const Target *target) {
    RecordList records = records_of_class(target->records, "CCAssignToRegWithShadow");
    for (uint32_t i = 0; i < records.count; i++) {
        uint32_t count = field_list(records.items[i], "RegList")->count;
        uint32_t shadows = field_list(records.items[i], "ShadowRegList")->count;
        if (shadows && shadows != count)
            report_error(target, records.items[i], NO_LOCATION, field_check,
                         "each register needs one shadow, but the lists have %u and %u", count, shadows);
    }
}

static void check_tuple_names(const Target *target) {
    RecordList records = records_of_class(target->records, "CCAssignToRegTuple");
    Names registers = {0};
    for (uint32_t i = 0; records.count && i < target->registers.count; i++)
        names_intern(&registers, target->registers.items[i]->name);
    for (uint32_t i = 0; i < records.count; i++) {
        const Value *list = field_list(records.items[i], "RegList");
        for (uint32_t j = 0; j < list->count; j++)
            if (value_as_string(list->items[j]) && !names_find(&registers, list->items[j]->text->text))
                report_error(target, records.items[i], NO_LOCATION, field_check, "no register or tuple is called %s",
                             list->items[j]->text->text);
    }
    names_free(&registers);
}

static void check_alternative_names(const Target *target) {
    for (uint32_t i = 0; i < target->registers.count && !target->registers.items[i]->is_tuple; i++) {
        const Record *record = target->registers.items[i]->record;
        const Value *indices = field_list(record, "RegAltNameIndices");
        for (uint32_t j = field_list(record, "AltNames")->count; j < indices->count; j++)
            if (value_as_def(indices->items[j]) && !record_is_named(indices->items[j]->record, "NoRegAltName"))
                report_error(target, record, NO_LOCATION, field_check, "AltNames lacks a name for %s",
                             indices->items[j]->record->name->text);
    }
}

void check_field_values(const Lint *lint) {
    check_fields_are_set(lint->target);
    check_ranges(lint->target);
    check_shadow_lists(lint->target);
    check_tuple_names(lint->target);
    check_alternative_names(lint->target);
}

// ---- Pointers ----

static const TargetOperand *find_pointer_operand(const Target *target, const TargetSignature *signature) {
    for (uint32_t i = 0; i < signature->operand_count; i++)
        if (target_is(target, signature->operands[i].record, ROLE_POINTER_CLASS))
            return &signature->operands[i];
    return NULL;
}

void check_pointer_classes(const Lint *lint) {
    const Target *target = lint->target;
    if (!is_since(target, 22))
        return;
    Map overrides = {0};
    RecordList records = records_of_class(target->records, "TargetSpecializedStandardPseudoInstruction");
    for (uint32_t i = 0; i < records.count; i++) {
        const Record *generic = field_def(records.items[i], "Instruction");
        if (generic && map_get(&overrides, generic->index))
            report_error(target, records.items[i], NO_LOCATION, "pointer-class",
                         "the generic instructions have been given a class for pointers already");
        else if (generic)
            map_put(&overrides, generic->index, records.items[i]);
    }
    for (uint32_t i = 0; i < target->instructions.count; i++) {
        const TargetInstruction *instruction = target->instructions.items[i];
        const TargetOperand *operand = find_pointer_operand(target, &instruction->signature);
        if (operand && !instruction->traits->is_generic)
            report_error(target, instruction->record, operand->place.location, "pointer-class",
                         "%s is only for generic instructions; use a class or a RegClassByHwMode",
                         operand->record->name->text);
        else if (operand && target_has_processors(target) && !map_get(&overrides, instruction->record->index))
            report_error(target, target->record, NO_LOCATION, "pointer-class",
                         "the generic instructions need a class for pointers; add defm : "
                         "RemapAllTargetPseudoPointerOperands<CLASS>;");
    }
    map_free(&overrides);
}
