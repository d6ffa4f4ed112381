// Says what a hardware test has, and what it cannot test.
#ifndef CG_HARDWARE_NOTES_H
#define CG_HARDWARE_NOTES_H

#include "hardware/plan.h"

// Gives whole lines, in the module arena.
const char *cg_notes_write(const Rig *rig, const HardwareTrials *trials, const HardwarePlan *plan, CgText *scratch);

#endif
