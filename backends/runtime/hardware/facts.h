// What the hardware test needs to know of an instruction's effects and behaviours, without running them.
#ifndef CG_HARDWARE_FACTS_H
#define CG_HARDWARE_FACTS_H

#include "machine/context.h"
#include "support/span.h"

typedef ARRAY(PhysicalRegister) RigRegisters;

typedef struct {
    // The registers that it has without an operand for them: all, those that it reads, and those that it changes.
    RigRegisters named, read, written;
    ARRAY(int64_t) constants;
    ValueType loaded_type;   // of its first load
    uint32_t accessed_bytes; // by its loads and stores together, at most
    bool has_effects, jumps, loads, stores;
    bool uses_other_space, always_traps;
} EffectFacts;

// By opcode, in the module arena.
const EffectFacts *cg_effect_facts(Context *context);

static inline bool registers_have(const RigRegisters *array, PhysicalRegister physical) {
    for (uint32_t i = 0; i < array->count; i++)
        if (array->items[i] == physical)
            return true;
    return false;
}

static inline void registers_add(CgArena *arena, RigRegisters *array, PhysicalRegister physical) {
    if (!registers_have(array, physical))
        ARRAY_PUSH(arena, *array, physical);
}

// The greatest power of two that divides the size; 1 for 0.
static inline uint32_t natural_alignment(uint32_t size) {
    return size ? size & (0 - size) : 1;
}

// The name of its record, which that of a variant starts with.
Span cg_instruction_name(const InstructionInfo *info);

// What a report calls it: that, or its first word if the record has no name.
Span cg_instruction_title(const InstructionInfo *info);

// Whether the text shows the operand, and if `plainly` then with no transform.
bool cg_instruction_shows(const InstructionInfo *info, uint32_t operand, bool plainly);

#endif
