#include "machine/dwarf_numbers.h"

#include "support/bits.h"

static bool holds_another_number(const RegisterTables *tables, PhysicalRegister whole) {
    for (uint32_t part = 1; part < tables->part_count; part++) {
        uint16_t number = tables->registers[tables->sub_registers[whole * tables->part_count + part]].dwarf_number;
        if (number != NO_DWARF_NUMBER && number != tables->registers[whole].dwarf_number)
            return true;
    }
    return false;
}

static PhysicalRegister widest_with(const RegisterTables *tables, uint32_t number, bool may_be_pair) {
    PhysicalRegister widest = 0;
    for (PhysicalRegister physical = 1; physical < tables->register_count && number != NO_DWARF_NUMBER; physical++) {
        const RegisterInfo *info = &tables->registers[physical];
        if (info->dwarf_number == number && info->bits > tables->registers[widest].bits &&
            (may_be_pair || !holds_another_number(tables, physical)))
            widest = physical;
    }
    return widest;
}

PhysicalRegister cg_dwarf_register(const Machine *machine, uint32_t number) {
    return widest_with(machine->registers, number, false);
}

PhysicalRegister cg_dwarf_base_register(const Machine *machine, uint32_t number) {
    const RegisterTables *tables = machine->registers;
    PhysicalRegister single = widest_with(tables, number, false);
    return tables->registers[single].bits >= machine->data_address_bits ? single : widest_with(tables, number, true);
}

uint32_t cg_dwarf_return_column(const Machine *machine) {
    uint32_t number = machine->registers->registers[machine->calls->return_address].dwarf_number;
    if (number != NO_DWARF_NUMBER)
        return number;
    // The first number that no register has, sought among 64 at a time.
    for (uint32_t first = 0;; first += 64) {
        uint64_t taken = 0;
        for (PhysicalRegister physical = 1; physical < machine->registers->register_count; physical++) {
            const RegisterInfo *info = &machine->registers->registers[physical];
            if (info->bits && info->dwarf_number != NO_DWARF_NUMBER && info->dwarf_number - first < 64)
                taken |= (uint64_t)1 << (info->dwarf_number - first);
        }
        if (~taken)
            return first + bits_trailing_zeros(~taken);
    }
}
