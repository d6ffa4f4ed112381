// Reads the traits of all instructions in one pass.
#include "tdc/target/llvm/traits.h"

const char *trait_field(TraitFlag flag) {
    static const char *const fields[TRAIT_COUNT] = {
        [TRAIT_PSEUDO] = "isPseudo",
        [TRAIT_CUSTOM_INSERTER] = "usesCustomInserter",
        [TRAIT_CODE_GENERATOR_ONLY] = "isCodeGenOnly",
        [TRAIT_PARSER_ONLY] = "isAsmParserOnly",
        [TRAIT_TERMINATOR] = "isTerminator",
        [TRAIT_CALL] = "isCall",
        [TRAIT_RETURN] = "isReturn",
        [TRAIT_BRANCH] = "isBranch",
        [TRAIT_INDIRECT_BRANCH] = "isIndirectBranch",
        [TRAIT_SIDE_EFFECTS] = "hasSideEffects",
        [TRAIT_MAY_STORE] = "mayStore",
        [TRAIT_MAY_LOAD] = "mayLoad",
        [TRAIT_UNSCHEDULED] = "hasNoSchedulingInfo",
    };
    return fields[flag];
}

typedef struct {
    const Name *flags[TRAIT_COUNT];
    const Name *space, *replaced, *encoding, *encodings_by_mode, *schedule, *itinerary;
} TraitNames;

static InstructionTraits read_one(const TraitNames *names, const Record *record) {
    InstructionTraits traits = {.encoding = record_field(record, names->encoding),
                                .encodings_by_mode = value_as_def(record_field(record, names->encodings_by_mode)),
                                .schedule = record_field(record, names->schedule),
                                .itinerary = value_as_def(record_field(record, names->itinerary))};
    // One that takes the place of a generic instruction counts as that.
    traits.is_generic = name_is(value_as_string(record_field(record, names->space)), "TargetOpcode") ||
                        value_as_def(record_field(record, names->replaced));
    for (TraitFlag flag = 0; flag < TRAIT_COUNT; flag++) {
        int64_t number = 0;
        traits.stated |= (uint16_t)(value_as_integer(record_field(record, names->flags[flag]), &number) << flag);
        traits.set |= (uint16_t)((number != 0) << flag);
    }
    return traits;
}

void traits_read(Target *target) {
    Records *records = target->records;
    TraitNames names = {.space = records_intern(records, "Namespace"),
                        .replaced = records_intern(records, "Instruction"),
                        .encoding = records_intern(records, "Inst"),
                        .encodings_by_mode = records_intern(records, "EncodingInfos"),
                        .schedule = records_intern(records, "SchedRW"),
                        .itinerary = records_intern(records, "Itinerary")};
    for (TraitFlag flag = 0; flag < TRAIT_COUNT; flag++)
        names.flags[flag] = records_intern(records, trait_field(flag));
    InstructionTraits *traits = ARENA_ARRAY(&target->arena, InstructionTraits, target->instructions.count);
    for (uint32_t i = 0; i < target->instructions.count; i++) {
        TargetInstruction *instruction = (TargetInstruction *)target->instructions.items[i];
        traits[i] = read_one(&names, instruction->record);
        instruction->traits = &traits[i];
    }
}
