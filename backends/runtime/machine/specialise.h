// Copies of a machine's tables for one subtarget. Every index stays the same, so code is valid with any of them.
#ifndef CG_MACHINE_SPECIALISE_H
#define CG_MACHINE_SPECIALISE_H

#include "machine/tables.h"
#include "support/arena.h"

// Reserves each register that has one of `kept_units`, which may be NULL, and relaxes alignments if a feature says so.
// Gives the machine itself if nothing changes.
const Machine *cg_specialise_machine(CgArena *arena, const Machine *machine, FeatureSet features,
                                     const uint64_t *kept_units);

#endif
