#include "machine/units.h"

#include "support/bits.h"

bool cg_units_overlap(const Machine *machine, const uint64_t *units, PhysicalRegister physical) {
    const RegisterInfo *info = &machine->registers->registers[physical];
    for (uint32_t i = 0; i < info->unit_count; i++)
        if (bitset_has(units, info->units[i]))
            return true;
    return false;
}

void cg_units_add(const Machine *machine, uint64_t *units, PhysicalRegister physical) {
    const RegisterInfo *info = &machine->registers->registers[physical];
    for (uint32_t i = 0; i < info->unit_count; i++)
        bitset_add(units, info->units[i]);
}
