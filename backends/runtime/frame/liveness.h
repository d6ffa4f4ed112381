// Where control can go in allocated code, and which register units are live there.
#ifndef CG_FRAME_LIVENESS_H
#define CG_FRAME_LIVENESS_H

#include "machine/registers.h"
#include "mir/code.h"

enum { MOST_UNITS = 128 };

typedef struct {
    uint64_t words[MOST_UNITS / 64];
} UnitSet;

#define NO_UNITS ((UnitSet){{0}})

typedef struct {
    UnitSet reads, writes;
    UnitSet clobbers; // by a callee
} UnitAccesses;

typedef struct {
    Code *code;
    RegisterCache *cache;
    UnitSet *units;      // by register
    UnitSet flags;       // all of them
    UnitSet fixed;       // reserved, or withheld by the frame, and no flags
    UnitSet constant;    // those of `fixed` that are live everywhere
    UnitSet preserved;   // for the caller, by the prologue and the epilogue
    UnitSet *live_in;    // by block
    UnitSet *live_after; // by instruction

    // Only for cg_flow_for_spills: the unit that each member of a set stands for.
    const RegisterUnit *followed;
    uint32_t followed_count;
} CodeFlow;

// The code is CODE_ALLOCATED or CODE_FRAMED, and the machine has at most MOST_UNITS.
CodeFlow cg_flow_new(Code *code);

// For any machine, while spills and reloads are written: finds what is live of the registers that `is_followed` marks.
// What those accesses will themselves need and change does not count.
CodeFlow cg_flow_for_spills(Code *code, const bool *is_followed);
bool cg_flow_is_live_after(const CodeFlow *flow, PhysicalRegister followed, InstructionId id);

void cg_flow_find_live(CodeFlow *flow);
// Removes the instructions whose results nothing reads, and finds what is live round the others.
void cg_flow_remove_dead(CodeFlow *flow);

// From a bit for each unit, or from NULL.
UnitSet cg_flow_units(const CodeFlow *flow, const uint64_t *words);

// For a spill or a reload, that of its move.
const InstructionInfo *cg_flow_descriptor(const CodeFlow *flow, const CodeInstruction *instruction);
UnitAccesses cg_flow_accesses(const CodeFlow *flow, const CodeInstruction *instruction);

// Whether all that it does is to write registers.
bool cg_flow_is_pure(const Code *code, const CodeInstruction *instruction);

// The `index`th block that the instruction may go to, or NO_BLOCK.
BlockId cg_flow_target(const Code *code, const CodeInstruction *instruction, uint32_t index);

static inline UnitSet units_union(UnitSet left, UnitSet right) {
    for (size_t i = 0; i < COUNT_OF(left.words); i++)
        left.words[i] |= right.words[i];
    return left;
}

static inline UnitSet units_without(UnitSet left, UnitSet right) {
    for (size_t i = 0; i < COUNT_OF(left.words); i++)
        left.words[i] &= ~right.words[i];
    return left;
}

static inline UnitSet units_common(UnitSet left, UnitSet right) {
    return units_without(left, units_without(left, right));
}

static inline bool units_meet(UnitSet left, UnitSet right) {
    uint64_t common = 0;
    for (size_t i = 0; i < COUNT_OF(left.words); i++)
        common |= left.words[i] & right.words[i];
    return common;
}

// The first member from `unit` on, or MOST_UNITS.
static inline uint32_t units_next(UnitSet set, uint32_t unit) {
    for (; unit < MOST_UNITS; unit = (unit | 63) + 1)
        if (set.words[unit / 64] >> unit % 64)
            return unit + bits_trailing_zeros(set.words[unit / 64] >> unit % 64);
    return MOST_UNITS;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): it names a variable.
#define FOR_EACH_UNIT(unit, set) for (uint32_t unit = 0; ((unit) = units_next(set, unit)) < MOST_UNITS; unit++)

static inline UnitSet flow_units_of_list(const CodeFlow *flow, const PhysicalRegister *list) {
    UnitSet set = {0};
    for (; list && *list; list++)
        set = units_union(set, flow->units[*list]);
    return set;
}

static inline UnitSet flow_live_after(const CodeFlow *flow, const CodeInstruction *instruction) {
    return flow->live_after[code_id(flow->code, instruction)];
}

#endif
