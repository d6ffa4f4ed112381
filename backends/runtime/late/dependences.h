// Which instructions must keep their order, and how far apart they should stand. This is read from their operands, the
// registers that their effects name, and their memory operands.
#ifndef CG_LATE_DEPENDENCES_H
#define CG_LATE_DEPENDENCES_H

#include "machine/timing.h"
#include "mir/code.h"

// Sets of register units. They leave out the arguments and results of a call or a return, which pass only after its
// delay slots, and registers that are constant.
typedef struct {
    uint64_t *reads, *writes;
    bool moves_stack_pointer;
} Footprint;

typedef struct {
    Code *code;
    const Machine *machine;
    size_t words;                // in a set of units
    ARRAY(Footprint) footprints; // by instruction, each made on first use
} Dependences;

// It lives in the pass arena.
Dependences cg_dependences_new(Code *code);

Footprint cg_dependences_footprint(Dependences *dependences, InstructionId id);

// Whether the two may not change places. Barriers are for the caller to see.
bool cg_dependences_bind(Dependences *dependences, InstructionId first, InstructionId second);

// How many instructions must lie between the two, because the processor would not wait.
uint32_t cg_dependences_hazard(Dependences *dependences, InstructionId first, InstructionId second);

// The cycles from the start of the first to the earliest start of the second, which is bound to it.
uint32_t cg_dependences_delay(Dependences *dependences, InstructionId first, InstructionId second);

static inline const TimingInfo *dependences_timing(const Dependences *dependences, InstructionId id) {
    return timing_of(dependences->machine, code_at(dependences->code, id)->opcode);
}

static inline bool dependences_meet(const Dependences *dependences, const uint64_t *left, const uint64_t *right) {
    uint64_t common = 0;
    for (size_t i = 0; i < dependences->words; i++)
        common |= left[i] & right[i];
    return common;
}

#endif
