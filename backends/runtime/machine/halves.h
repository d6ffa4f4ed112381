// Registers that are made of two others, for machines that can move only those.
#ifndef CG_MACHINE_HALVES_H
#define CG_MACHINE_HALVES_H

#include "machine/tables.h"

// The less significant half, then the other; or two zeros.
typedef struct {
    PhysicalRegister low, high;
} RegisterHalves;

RegisterHalves cg_halves_of(const Machine *machine, PhysicalRegister physical);

// The register that is made of `count` others, a power of two, which are listed as they would lie in memory; or 0.
PhysicalRegister cg_halves_join(const Machine *machine, const PhysicalRegister *parts, uint32_t count);

// The halves of the stack pointer, if instructions copy those and none copies the whole.
RegisterHalves cg_halves_of_stack_pointer(const Machine *machine);

#endif
