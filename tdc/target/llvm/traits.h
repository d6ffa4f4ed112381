// The fields of LLVM's instructions that many checks ask for. An instruction has hundreds, and a target has tens of
// thousands of instructions, so these are read once and kept together.
#pragma once

#include "tdc/target/target.h"

typedef enum {
    TRAIT_PSEUDO,
    TRAIT_CUSTOM_INSERTER,
    TRAIT_CODE_GENERATOR_ONLY,
    TRAIT_PARSER_ONLY,
    TRAIT_TERMINATOR,
    TRAIT_CALL,
    TRAIT_RETURN,
    TRAIT_BRANCH,
    TRAIT_INDIRECT_BRANCH,
    TRAIT_SIDE_EFFECTS,
    TRAIT_MAY_STORE,
    TRAIT_MAY_LOAD,
    TRAIT_UNSCHEDULED,
    TRAIT_COUNT
} TraitFlag;

// Each pointer is null if the instruction lacks the field.
typedef struct InstructionTraits {
    uint16_t stated, set;            // a bit for each TraitFlag
    bool is_generic;                 // it is one of those that every target has, such as COPY
    const Value *encoding;           // Inst
    const Record *encodings_by_mode; // EncodingInfos
    const Value *schedule;           // SchedRW
    const Record *itinerary;
} InstructionTraits;

void traits_read(Target *target);
const char *trait_field(TraitFlag flag);

static inline bool instruction_has(const TargetInstruction *instruction, TraitFlag flag) {
    return instruction->traits->set >> flag & 1;
}

static inline bool instruction_states(const TargetInstruction *instruction, TraitFlag flag) {
    return instruction->traits->stated >> flag & 1;
}
