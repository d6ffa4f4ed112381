// How the model is read from a description that is built on LLVM's Target.td.
#include "tdc/records/llvm_release.h"
#include "tdc/target/build.h"
#include "tdc/target/llvm/traits.h"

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

static bool check_version(const Target *target) {
    if (!llvm_release_is_too_old(records_llvm_release(target->records)))
        return true;
    report_error(target, target->record, NO_LOCATION, NULL,
                 "this target is built on LLVM %d or earlier, and tdc reads those of LLVM %d to %d",
                 LLVM_OLDEST_RELEASE - 1, LLVM_OLDEST_RELEASE, LLVM_NEWEST_RELEASE);
    return false;
}

// A PtrValueType repeats what identifies its integer: a number up to LLVM 21, and a name since.
static const TargetType *find_same_type(const Target *target, const TargetType *type) {
    const char *field = record_get(type->record, "Value") ? "Value" : "LLVMName";
    const Value *identity = record_get(type->record, field);
    for (uint32_t i = 0; identity && i < target->types.count; i++) {
        const TargetType *other = target->types.items[i];
        const Value *others = other->size == type->size ? record_get(other->record, field) : NULL;
        if (others && value_equal(others, identity))
            return other;
    }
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

static const char *find_fault_in_parts(const TargetOperand *operand, const Value *names) {
    const Value *info = field_dag(operand->record, "MIOperandInfo");
    if (info && !record_is_named(value_as_def(dag_operator(info)), "ops"))
        return "has an MIOperandInfo that is not of the form (ops ...)";
    for (uint32_t i = 0; i < operand->part_count; i++)
        if (!operand->parts[i].record)
            return "has an MIOperandInfo that holds something other than classes and Operands";
    if (names && !operand->names_its_parts)
        return "must name each of the parts in its MIOperandInfo, and no more";
    for (uint32_t i = 0; names && i < names->count; i++) {
        const Name *name = dag_argument_name(names, i);
        bool is_new = name && name != operand->name;
        for (uint32_t j = 0; j < i; j++)
            is_new &= dag_argument_name(names, j) != name;
        if (!is_new || names->items[i]->kind != VALUE_UNSET)
            return "must give each of its parts a new name and nothing else, as in (memory $base, $offset):$address";
    }
    return NULL;
}

static const char *read_operand(Target *target, const Value *entry, TargetOperand *operand) {
    const Value *part_names = entry->kind == VALUE_DAG ? entry : NULL;
    if (!target_describe_operand(target, value_as_def(part_names ? dag_operator(entry) : entry), operand))
        return "must be a register class or an Operand";
    read_parts(target, operand, part_names);
    return find_fault_in_parts(operand, part_names);
}

const Dialect llvm_dialect = {
    .id = DIALECT_LLVM,
    .is_strict_in_form = true,
    .has_printer_directives = true,
    .hardware_mode_class = "HwMode",
    .variadic_marker = "variable_ops",
    .role_classes = role_classes,
    .check_version = check_version,
    .find_same_type = find_same_type,
    .read_target = read_target,
    .read_operand = read_operand,
    .read_traits = traits_read,
};
