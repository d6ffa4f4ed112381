// Which registers a call keeps, and which it may change.
#include "machine/convention.h"
#include "machine/halves.h"
#include "machine/units.h"
#include "support/bits.h"

// A pair may be reserved for the sake of one half.
static bool is_all_reserved(const Machine *machine, PhysicalRegister physical) {
    const RegisterInfo *registers = machine->registers->registers;
    if (!registers[physical].reserved)
        return false;
    RegisterHalves halves = cg_halves_of(machine, physical);
    return registers[halves.low].reserved == registers[halves.high].reserved;
}

const uint64_t *cg_convention_clobbers_all_but(const Machine *machine, CgArena *arena, const PhysicalRegister *kept) {
    const CallTables *calls = machine->calls;
    size_t words = bitset_words(machine->registers->unit_count);
    uint64_t *units = ARENA_NEW(arena, uint64_t, words);
    for (; *kept; kept++)
        cg_units_add(machine, units, *kept);
    cg_units_add(machine, units, calls->stack_pointer);
    cg_units_add(machine, units, calls->thread_pointer);
    for (uint32_t i = 1; i < machine->registers->register_count; i++)
        if (is_all_reserved(machine, (PhysicalRegister)i) && i != calls->return_address)
            cg_units_add(machine, units, (PhysicalRegister)i);
    for (size_t i = 0; i < words; i++)
        units[i] = ~units[i] & bits_mask(machine->registers->unit_count - (uint32_t)i * 64);
    return units;
}

const uint64_t *cg_convention_clobbers(const Machine *machine, CgArena *arena) {
    return cg_convention_clobbers_all_but(machine, arena, machine->calls->conventions->callee_saved);
}

static void add_placement(const Machine *machine, uint64_t *units, const Placement *placement) {
    for (uint32_t i = 0; i < placement->locations.count; i++)
        cg_units_add(machine, units, placement->locations.items[i].physical);
}

uint64_t *cg_convention_result_units(const Machine *machine, CgArena *arena, const CallPlan *plan) {
    if (plan->convention == machine->calls->conventions)
        return NULL;
    uint64_t *units = ARENA_NEW(arena, uint64_t, bitset_words(machine->registers->unit_count));
    add_placement(machine, units, &plan->results);
    add_placement(machine, units, &plan->returned_address);
    return units;
}

const PhysicalRegister *cg_convention_kept(const Machine *machine, CgArena *arena, const CallingConvention *convention,
                                           const uint64_t *units) {
    if (!units)
        return convention->callee_saved;
    ARRAY(PhysicalRegister) kept = {0};
    for (const PhysicalRegister *saved = convention->callee_saved; *saved; saved++)
        if (!cg_units_overlap(machine, units, *saved))
            ARRAY_PUSH(arena, kept, *saved);
    ARRAY_PUSH(arena, kept, 0);
    return kept.items;
}

const uint64_t *cg_convention_call_clobbers(const Machine *machine, CgArena *arena, const CallPlan *plan) {
    uint64_t *units = cg_convention_result_units(machine, arena, plan);
    if (plan->convention->arguments_may_change)
        add_placement(machine, units, &plan->arguments);
    return cg_convention_clobbers_all_but(machine, arena, cg_convention_kept(machine, arena, plan->convention, units));
}
