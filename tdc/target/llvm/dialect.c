// How the model is read from a description that is built on LLVM's Target.td.
#include "tdc/target/build.h"

static const RoleClass role_classes[] = {
    {"SDNodeXForm", ROLE_TRANSFORM},
    {"HwModeSelect", ROLE_BY_HARDWARE_MODE},
    {"RegClassByHwMode", ROLE_CLASS_BY_HARDWARE_MODE},
    {"RegisterOperand", ROLE_REGISTER_OPERAND},
    {"PointerLikeRegClass", ROLE_POINTER_CLASS},
    {"unknown_class", ROLE_UNKNOWN_OPERAND},
    {"OperandWithDefaultOps", ROLE_HAS_DEFAULT},
    {"Intrinsic", ROLE_INTRINSIC},
    {"ComplexPattern", ROLE_COMPLEX},
    {"CondCode", ROLE_CONDITION_CODE},
    {NULL, ROLE_NONE},
};

// A PtrValueType repeats the name of its integer.
static const TargetType *find_same_type(const Target *target, const TargetType *type) {
    const Value *name = record_get(type->record, "LLVMName");
    for (uint32_t i = 0; name && i < target->types.count; i++)
        if (target->types.items[i]->size == type->size &&
            value_as_string(record_get(target->types.items[i]->record, "LLVMName")) == value_as_string(name))
            return target->types.items[i];
    return NULL;
}

// Only C++ knows the types of addresses.
static bool read_target(Target *target) {
    target->name = target->record->name->text;
    return true;
}

// `names` is the dag of `(memory base:$b, offset:$o):$address`, or null.
static void read_parts(Target *target, TargetOperand *operand, const Value *names) {
    const Value *info =
        target_is(target, operand->record, ROLE_OPERAND) ? field_dag(operand->record, "MIOperandInfo") : NULL;
    if (!info || !info->count)
        return;
    TargetOperand *parts = ARENA_ARRAY(&target->arena, TargetOperand, info->count);
    operand->parts = parts;
    operand->part_count = info->count;
    operand->names_its_parts = names && names->count == info->count;
    for (uint32_t i = 0; i < info->count; i++) {
        const Name *name = operand->names_its_parts ? dag_argument_name(names, i) : NULL;
        parts[i] = (TargetOperand){.index = operand->index,
                                   .name = name ? name : dag_argument_name(info, i),
                                   .place = operand->place,
                                   .is_output = operand->is_output};
        target_describe_operand(target, value_as_def(info->items[i]), &parts[i]);
    }
}

static const char *read_operand(Target *target, const Value *entry, TargetOperand *operand) {
    const Value *part_names = entry->kind == VALUE_DAG ? entry : NULL;
    if (!target_describe_operand(target, value_as_def(part_names ? dag_operator(entry) : entry), operand))
        return "must be a register class or an Operand";
    read_parts(target, operand, part_names);
    return NULL;
}

const Dialect llvm_dialect = {
    .id = DIALECT_LLVM,
    .has_printer_directives = true,
    .hardware_mode_class = "HwMode",
    .variadic_marker = "variable_ops",
    .role_classes = role_classes,
    .find_same_type = find_same_type,
    .read_target = read_target,
    .read_operand = read_operand,
};
