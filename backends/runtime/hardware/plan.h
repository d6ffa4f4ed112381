// Decides which trials and cases a program has: as many as fit in the memory, cut into the parts that were asked for.
#ifndef CG_HARDWARE_PLAN_H
#define CG_HARDWARE_PLAN_H

#include "hardware/player.h"
#include "hardware/trials.h"

typedef struct {
    Rig *rig;
    HardwareTrials *trials;
    const uint64_t *relied_on; // a bit for each opcode that the player and the rig have
    uint64_t room;             // for the trials of one part, in bytes
    uint32_t part, part_count; // from 1
    bool has_indirect_calls;
} PlanRequest;

typedef struct {
    EarlyTrials early;
    TrialList played;
    Script script;
    uint32_t case_count;
    uint32_t left_out; // variants that have trials, but in no part
} HardwarePlan;

// Fails if there are too few parts.
HardwarePlan cg_plan_make(const PlanRequest *request);

#endif
