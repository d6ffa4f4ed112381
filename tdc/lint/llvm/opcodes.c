// A target such as X86 has no Inst. It keeps an Opcode and the rest of each encoding in TSFlags, and has a disassembler
// of its own. What the bits mean is not in the description, so only instructions that agree in all of them are found.
#include "tdc/lint/llvm/fixed_bits.h"

#include "tdc/support/hash.h"

static bool is_encoded_in_flags(const TargetInstruction *instruction) {
    if (instruction->traits->encoding || !instruction_is_for_disassembler(instruction))
        return false;
    const Value *opcode = record_get(instruction->record, "Opcode");
    return opcode && opcode->kind == VALUE_BITS && field_flag(instruction->record, "TSFlags");
}

// The predicates that an assembler can test are the processor's modes, and the same bits may mean something else in
// each.
static bool has_modes_of(const TargetInstruction *instruction, const TargetInstruction *other) {
    for (uint32_t i = 0; i < other->signature.features.count; i++) {
        const Record *feature = other->signature.features.items[i];
        if (field_flag(feature, "AssemblerMatcherPredicate") &&
            !features_include(instruction->signature.features, feature))
            return false;
    }
    return true;
}

static bool is_encoded_alike(const void *member, const void *key) {
    const TargetInstruction *left = member;
    const TargetInstruction *right = key;
    return value_equal(record_get(left->record, "TSFlags"), record_get(right->record, "TSFlags")) &&
           value_equal(record_get(left->record, "Opcode"), record_get(right->record, "Opcode")) &&
           has_modes_of(left, right) && has_modes_of(right, left);
}

void check_opcodes_differ(const Target *target) {
    HashSet seen = {0};
    for (uint32_t i = 0; i < target->instructions.count; i++) {
        const TargetInstruction *instruction = target->instructions.items[i];
        if (!is_encoded_in_flags(instruction))
            continue;
        uint64_t hash =
            hash_mix(record_get(instruction->record, "TSFlags")->hash, record_get(instruction->record, "Opcode")->hash);
        const TargetInstruction *earlier = hash_set_find(&seen, hash, is_encoded_alike, instruction);
        if (!earlier)
            hash_set_add(&seen, hash, instruction);
        else if (REPORT_CONFLICT(
                     target, instruction->record,
                     "the disassembler cannot tell it from %s, which has the same Opcode and TSFlags; mend the "
                     "encoding, or give one of them isCodeGenOnly or isAsmParserOnly",
                     earlier->name))
            diagnostics_note(target->diagnostics, earlier->record->place, "%s is here", earlier->name);
    }
    hash_set_free(&seen);
}
