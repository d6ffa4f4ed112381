// What everyone asks of the timing tables. A machine that says nothing of time has none.
#ifndef CG_MACHINE_TIMING_H
#define CG_MACHINE_TIMING_H

#include "machine/context.h"

// The machine must have timing tables. An instruction that belongs to one function is taken as a plain barrier.
static inline const TimingInfo *timing_of(const Machine *machine, Opcode opcode) {
    return &machine->timing->instructions[opcode < machine->instruction_count ? opcode : OPCODE_NONE];
}

static inline uint32_t timing_slots(const Machine *machine, Opcode opcode) {
    return machine->timing ? timing_of(machine, opcode)->slots : 0;
}

// In bytes, at most, without what is kept for slots and padding.
static inline uint32_t timing_own_size(const Machine *machine, Opcode opcode, const InstructionInfo *info) {
    return info->size - (machine->timing ? timing_of(machine, opcode)->room : 0U);
}

static inline uint32_t timing_hazard_length(const Context *context, HazardInfo hazard) {
    return context_has_features(context, hazard.features) ? hazard.length : 0;
}

static inline bool timing_keeps_order(const Context *context) {
    return context->features & context->machine->timing->order_keepers;
}

#endif
