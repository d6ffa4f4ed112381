// Copies of a machine's tables for one subtarget. Every index stays the same, so code is valid with any of them.
#ifndef CG_MACHINE_SPECIALISE_H
#define CG_MACHINE_SPECIALISE_H

#include "machine/subtarget.h"

// Reserves the kept registers, relaxes alignments if a feature says so, and makes costs of sizes if code is to be
// small. Gives the machine itself if nothing changes.
const Machine *cg_specialise_machine(CgArena *arena, const Machine *machine, const SubtargetKey *key);

#endif
