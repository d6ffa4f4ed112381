// How the model is read from a description that is built on tdc's standard library.
#include "tdc/target/build.h"

static const RoleClass role_classes[] = {
    {"Transform", ROLE_TRANSFORM}, {"Immediate", ROLE_IMMEDIATE}, {"Symbol", ROLE_SYMBOL}, {"Label", ROLE_LABEL},
    {"OperandMode", ROLE_MODE},    {"Form", ROLE_FORM},           {NULL, ROLE_NONE},
};

static const TargetType *find_same_type(const Target *target, const TargetType *type) {
    return type->size ? target_find_type(target, type->is_float, type->element->size, type->lanes) : NULL;
}

static const TargetType *read_address_type(Target *target, const char *field) {
    const TargetType *type = target_type(target, field_def(target->record, field));
    if (type && type->is_integer && !type->lanes && type->size)
        return type;
    report_error(target, target->record, field_location(target->record, field), NULL,
                 "%s must be an integer type, such as i32", field);
    return NULL;
}

static bool read_target(Target *target) {
    target->name = field_string(target->record, "Name");
    if (!(target->pointer_type = read_address_type(target, "PointerType")) ||
        !(target->data_address_type = read_address_type(target, "DataAddressType")) ||
        !(target->code_address_type = read_address_type(target, "CodeAddressType")))
        return false;
    target->lookup->objects[records_def(target->records, "iPTR")->index] = (void *)target->data_address_type;
    spaces_build(target);
    return true;
}

static const char *read_operand(Target *target, const Value *entry, TargetOperand *operand) {
    if (!target_describe_operand(target, value_as_def(entry), operand) || operand->kind == TARGET_OPERAND_OTHER)
        return "must be a register class, an Immediate, a Symbol, a Label or an OperandMode";
    return NULL;
}

const Dialect tdc_dialect = {
    .id = DIALECT_TDC,
    .is_complete = true,
    .states_bit_layout = true,
    .states_operand_kinds = true,
    .states_costs = true,
    .role_classes = role_classes,
    .find_same_type = find_same_type,
    .read_target = read_target,
    .read_operand = read_operand,
};
