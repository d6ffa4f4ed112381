#include "machine/halves.h"

#include "machine/moves.h"

RegisterHalves cg_halves_of(const Machine *machine, PhysicalRegister physical) {
    const RegisterTables *tables = machine->registers;
    RegisterHalves halves = {0};
    for (uint32_t id = 1; id < tables->part_count; id++) {
        PhysicalRegister part = tables->sub_registers[physical * tables->part_count + id];
        if (part && tables->parts[id].bits * 2 == tables->registers[physical].bits && tables->parts[id].bits >= 8)
            *(tables->parts[id].offset ? &halves.high : &halves.low) = part;
    }
    return halves.low && halves.high ? halves : (RegisterHalves){0};
}

PhysicalRegister cg_halves_join(const Machine *machine, const PhysicalRegister *parts, uint32_t count) {
    if (count == 1)
        return *parts;
    PhysicalRegister first = cg_halves_join(machine, parts, count / 2);
    PhysicalRegister second = cg_halves_join(machine, parts + count / 2, count / 2);
    for (PhysicalRegister whole = 1; first && whole < machine->registers->register_count; whole++) {
        RegisterHalves halves = cg_halves_of(machine, whole);
        if (halves.low == (machine->big_endian ? second : first) &&
            halves.high == (machine->big_endian ? first : second))
            return whole;
    }
    return 0;
}

static bool is_copied(const RegisterTables *tables, PhysicalRegister physical) {
    for (const Move *move = tables->moves; move < tables->moves + tables->move_count; move++)
        if (move->kind == MOVE_COPY && move_end_has(tables, move->from, physical))
            return true;
    return false;
}

RegisterHalves cg_halves_of_stack_pointer(const Machine *machine) {
    RegisterHalves halves = cg_halves_of(machine, machine->calls->stack_pointer);
    bool is_split = halves.high && is_copied(machine->registers, halves.high) &&
                    !is_copied(machine->registers, machine->calls->stack_pointer);
    return is_split ? halves : (RegisterHalves){0};
}
