// Makes the trials of every instruction that can be tested, and says why the others cannot.
#ifndef CG_HARDWARE_TRIALS_H
#define CG_HARDWARE_TRIALS_H

#include "hardware/trial.h"

typedef struct {
    // First those of one instruction alone, and then those back to back; each kind by rising opcode.
    ARRAY(HardwareTrial) all;
    const char **obstacles; // by opcode: why it has no trial, or NULL
} HardwareTrials;

// `skipped` names instructions and variants that are to have none, with commas between; or is NULL. The description's
// are skipped too, unless it is empty.
HardwareTrials cg_trials_make(Rig *rig, uint64_t seed, const char *skipped);

// Whether two opcodes are variants of one instruction.
bool cg_trials_are_kin(const Rig *rig, Opcode first, Opcode second);

// Adds the variant's forms to the table, and gives whether any of them was not there.
bool cg_trials_note_forms(const Rig *rig, NameTable *forms, Opcode opcode);

#endif
