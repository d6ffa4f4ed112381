// Instructions, and the modes and forms of their operands.
#include "tdc/support/memory.h"
#include "tdc/target/build.h"

#include <limits.h>

RecordList target_read_features(Target *target, const Record *record) {
    const Value *list = field_list(record, "Predicates");
    const Record **features = ARENA_ARRAY(&target->arena, const Record *, list->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++)
        if (value_as_def(list->items[i]))
            features[count++] = list->items[i]->record;
    return (RecordList){features, count};
}

bool features_include(RecordList features, const Record *feature) {
    for (uint32_t i = 0; i < features.count; i++)
        if (features.items[i] == feature)
            return true;
    return false;
}

bool features_include_all(RecordList features, RecordList wanted) {
    for (uint32_t i = 0; i < wanted.count; i++)
        if (!features_include(features, wanted.items[i]))
            return false;
    return true;
}

void target_list_register(Target *target, const TargetRegisterList *list, const TargetRegister *reg) {
    if (target_register_listed(*list, reg))
        return;
    const TargetRegister **longer = ARENA_ARRAY(&target->arena, const TargetRegister *, list->count + 1);
    for (uint32_t i = 0; i < list->count; i++)
        longer[i] = list->items[i];
    longer[list->count] = reg;
    *(TargetRegisterList *)list = (TargetRegisterList){longer, list->count + 1};
}

static int64_t read_amount(const Target *target, const Record *record, const char *field, int64_t least) {
    int64_t amount = field_integer(record, field, least - 1);
    if (amount >= least && amount <= UINT16_MAX)
        return amount;
    report_error(target, record, field_location(record, field), NULL, "%s must be from %d to %d", field, (int)least,
                 UINT16_MAX);
    return least;
}

static void read_cost_and_size(const Target *target, const Record *record, TargetSignature *signature) {
    if (!target->dialect->states_costs) {
        signature->cost = 1;
        signature->size = field_integer(record, "Size", 0);
        return;
    }
    signature->cost = read_amount(target, record, "Cost", 0);
    signature->size = read_amount(target, record, "Size", 0);
    const Value *bits = record_get(record, target_is(target, record, ROLE_FORM) ? "Extension" : "Inst");
    if (!signature->size && bits && bits->kind == VALUE_BITS)
        signature->size = bits->count / CHAR_BIT;
}

static void read_signature(Target *target, const Record *record, TargetSignature *signature) {
    uint32_t errors = report_error_count(target);
    signature_read_operands(target, record, signature);
    signature->lacks_operands = errors != report_error_count(target);
    if (!signature->lacks_operands) {
        signature_read_constraints(target, record, signature);
        signature_read_assembly(target, record, signature);
    }
    signature->features = target_read_features(target, record);
    read_cost_and_size(target, record, signature);
}

static TargetRegisterList read_registers(Target *target, const Record *record, const char *field) {
    const Value *list = field_list(record, field);
    return list->count ? sets_evaluate(target, list, record, field_location(record, field)) : (TargetRegisterList){0};
}

static void read_instruction(Target *target, TargetInstruction *instruction) {
    const Record *record = instruction->record;
    uint32_t errors = report_error_count(target);
    read_signature(target, record, &instruction->signature);
    instruction->defs = read_registers(target, record, "Defs");
    instruction->uses = read_registers(target, record, "Uses");
    instruction->alignment = target->dialect->states_costs ? read_amount(target, record, "Alignment", 1) : 1;
    if (instruction->alignment & (instruction->alignment - 1))
        report_error(target, record, field_location(record, "Alignment"), NULL, "Alignment must be a power of two");
    int64_t relaxed = field_integer(record, "RelaxedAlignment", 0);
    instruction->relaxed_alignment = relaxed ? relaxed : instruction->alignment;
    if (relaxed < 0 || relaxed & (relaxed - 1) || relaxed > instruction->alignment)
        report_error(target, record, field_location(record, "RelaxedAlignment"), NULL,
                     "RelaxedAlignment must be a power of two, and no more than Alignment");
    instruction->is_indivisible = field_flag(record, "isIndivisible");
    instruction->ordering = instruction->is_indivisible ? "relaxed" : NULL;
    if (*field_string(record, "AtomicOrdering"))
        instruction->ordering = field_string(record, "AtomicOrdering");
    instruction->is_short_form = field_flag(record, "isShortForm");
    instruction->has_side_effects = field_flag(record, "hasSideEffects");
    instruction->is_faulty = errors != report_error_count(target);
}

static void read_form(Target *target, TargetForm *form) {
    uint32_t errors = report_error_count(target);
    read_signature(target, form->record, &form->signature);
    form->mode = target_mode(target, field_def(form->record, "Mode"));
    if (!form->mode)
        report_error(target, form->record, NO_LOCATION, "operand-mode", "a form must belong to an OperandMode");
    form->is_faulty = errors != report_error_count(target);
}

static void collect_forms(Target *target, TargetMode *mode) {
    ARRAY(const TargetForm *) forms = {0};
    for (uint32_t i = 0; i < target->forms.count; i++)
        if (target->forms.items[i]->mode == mode)
            ARRAY_PUSH(&forms, target->forms.items[i]);
    mode->forms.items = TARGET_KEEP(target, &forms);
    mode->forms.count = forms.count;
    ARRAY_FREE(&forms);
    if (!mode->forms.count)
        report_error(target, mode->record, NO_LOCATION, "operand-mode", "the mode has no Form");
}

static void check_mode_ends(const Target *target, const TargetMode *mode, Progress *progress, uint32_t depth) {
    if (progress[mode->id] != UNVISITED)
        return;
    progress[mode->id] = VISITING;
    for (uint32_t i = 0; i < mode->forms.count; i++) {
        const TargetForm *form = mode->forms.items[i];
        for (uint32_t j = 0; j < form->signature.operand_count; j++) {
            const TargetOperand *operand = &form->signature.operands[j];
            if (operand->mode && (progress[operand->mode->id] == VISITING || depth == NESTING_LIMIT))
                report_error(target, form->record, operand->place.location, "operand-mode",
                             "through this operand %s holds itself, or modes nest more than %d deep",
                             operand->mode->name, NESTING_LIMIT);
            else if (operand->mode)
                check_mode_ends(target, operand->mode, progress, depth + 1);
        }
    }
    progress[mode->id] = FINISHED;
}

static void read_modes(Target *target) {
    RecordList mode_records = records_of_class(target->records, "OperandMode");
    TargetMode **modes = (TargetMode **)target_new_objects(target, mode_records, sizeof(TargetMode));
    target->modes.items = (const TargetMode *const *)modes;
    target->modes.count = mode_records.count;
    for (uint32_t i = 0; i < mode_records.count; i++) {
        const Record *record = mode_records.items[i];
        TargetOperand operand = {0};
        target_describe_operand(target, record, &operand);
        *modes[i] = (TargetMode){.id = i, .record = record, .name = record->name->text, .type = operand.type};
    }

    RecordList form_records = records_of_class(target->records, "Form");
    TargetForm **forms = (TargetForm **)target_new_objects(target, form_records, sizeof(TargetForm));
    target->forms.items = (const TargetForm *const *)forms;
    target->forms.count = form_records.count;
    for (uint32_t i = 0; i < form_records.count; i++) {
        *forms[i] = (TargetForm){.id = i, .record = form_records.items[i], .name = form_records.items[i]->name->text};
        read_form(target, forms[i]);
    }

    Progress *progress = memory_zeroed(mode_records.count + 1, sizeof *progress);
    for (uint32_t i = 0; i < mode_records.count; i++)
        collect_forms(target, modes[i]);
    for (uint32_t i = 0; i < mode_records.count; i++)
        check_mode_ends(target, modes[i], progress, 0);
    free(progress);
}

void instructions_build(Target *target) {
    if (target->dialect->states_operand_kinds)
        read_modes(target);
    RecordList records = records_of_class(target->records, "Instruction");
    TargetInstruction **instructions =
        (TargetInstruction **)target_new_objects(target, records, sizeof(TargetInstruction));
    target->instructions.items = (const TargetInstruction *const *)instructions;
    target->instructions.count = records.count;
    for (uint32_t i = 0; i < records.count; i++) {
        *instructions[i] =
            (TargetInstruction){.id = i, .record = records.items[i], .name = records.items[i]->name->text};
        read_instruction(target, instructions[i]);
    }
}
