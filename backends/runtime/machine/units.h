// Sets of register units. A unit is a smallest piece of register storage, and two registers overlap exactly when they
// share one: a pair made of r0 and r1 has the units of both. A set has one bit for each of RegisterTables.unit_count.
#ifndef CG_MACHINE_UNITS_H
#define CG_MACHINE_UNITS_H

#include "machine/tables.h"

// Whether any unit of the register is in the set.
bool cg_units_overlap(const Machine *machine, const uint64_t *units, PhysicalRegister physical);

// Adds all the units of the register to the set.
void cg_units_add(const Machine *machine, uint64_t *units, PhysicalRegister physical);

#endif
