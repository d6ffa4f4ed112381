// Questions that several checks ask of one of LLVM's descriptions.
#include "tdc/lint/llvm/llvm.h"

bool target_has_processors(const Target *target) {
    return records_of_class(target->records, "Processor").count != 0;
}

// Target.td defines one of each of the last three itself.
bool target_has_assembler(const Target *target) {
    const Records *records = target->records;
    return records_of_class(records, "InstAlias").count || records_of_class(records, "MnemonicAlias").count ||
           records_of_class(records, "AsmParser").count > 1 ||
           records_of_class(records, "AsmParserVariant").count > 1 ||
           records_of_class(records, "AsmOperandClass").count > 1;
}

const Record *target_assembly_parser(const Target *target) {
    const Value *parsers = field_list(target->record, "AssemblyParsers");
    return parsers->count && target_has_assembler(target) ? value_as_def(parsers->items[0]) : NULL;
}

uint32_t class_size(const TargetClass *class) {
    const TargetType *type = class->types.items[0];
    const Value *types = field_list(class->record, "RegTypes");
    const Record *first = types->count ? value_as_def(types->items[0]) : NULL;
    if (field_def(class->record, "RegInfos") || type->is_scalable || !first || record_get(first, "Modes"))
        return 0;
    int64_t stated = field_integer(class->record, "Size", 0);
    return stated > 0 ? (uint32_t)stated : type->size;
}

// To LLVM, a subclass has registers of at least the same size and alignment.
bool class_includes(const Target *target, const TargetClass *outer, const TargetClass *inner) {
    uint32_t outer_size = class_size(outer);
    uint32_t inner_size = class_size(inner);
    if (outer_size && inner_size &&
        (inner_size < outer_size || (outer->alignment && inner->alignment % outer->alignment)))
        return false;
    return bitset_is_subset(inner->member_set, outer->member_set, bitset_words(target->registers.count));
}

bool value_is_partly_unset(const Value *value) {
    for (uint32_t i = 0; value->kind == VALUE_BITS && i < value->count; i++)
        if (value->items[i]->kind == VALUE_UNSET)
            return true;
    return value->kind == VALUE_UNSET;
}
