// Places the homes and the slots in the state. What the rig loads and stores comes first, where short offsets reach.
#include "hardware/rig.h"

enum {
    LEAST_MEMORY_SLOTS = 8,
    // A machine with addresses this wide makes one from its page and its place in that. Both are then known.
    PAGED_ADDRESS_BITS = 64,
    PAGE_ALIGNMENT = 4096,
};

static void require_alignment(Rig *rig, uint32_t alignment) {
    if (alignment > rig->alignment && alignment > rig->machine->ignored_alignment)
        rig->alignment = alignment;
}

static void place_homes(Rig *rig) {
    FOR_EACH_PIECE (rig) {
        const RegisterInfo *info = rig_register(rig, piece->physical);
        bool is_kept = info->reserved || rig_overlaps(rig, piece->physical, rig->machine->calls->return_address);
        for (uint32_t i = 0; i < info->unit_count; i++)
            is_kept |= !bitset_has(rig->free_units, info->units[i]);
        uint32_t bytes = piece->bits / 8U, start = (uint32_t)bits_align_up(rig->size, natural_alignment(bytes));
        piece->home = is_kept ? (int32_t)start : NO_HOME;
        rig->size = is_kept ? start + bytes : rig->size;
    }
    rig->first_offset = rig->size = (uint32_t)bits_align_up(rig->size, rig->unit);
}

static void add_slot(Rig *rig, RigSlot slot) {
    ARRAY_PUSH(rig->arena, rig->slots, slot);
    rig->size += rig->unit;
}

// Adds the slots for so many bits, and gives the offset of the first.
static uint32_t add_area(Rig *rig, PhysicalRegister root, uint32_t bits) {
    uint32_t count = (bits + rig->unit_bits - 1) / rig->unit_bits;
    require_alignment(rig, natural_alignment(count * rig->unit));
    while (rig->size % natural_alignment(count * rig->unit))
        add_slot(rig, (RigSlot){0});
    uint32_t start = rig->size;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = (rig->machine->big_endian ? count - 1 - i : i) * rig->unit_bits;
        uint32_t width = bits - first < rig->unit_bits ? bits - first : rig->unit_bits;
        RigSlot slot = {root, (uint16_t)first, .is_junk = !root};
        if (root)
            slot.span = cg_span_slice(rig->arena, rig->simulator->registers[root].span, first, width);
        add_slot(rig, slot);
    }
    return start;
}

// Of the bits from `first` up, in the area that was added last.
static int32_t offset_in_area(const Rig *rig, uint32_t start, uint32_t first, uint32_t bits) {
    return (int32_t)(rig->machine->big_endian ? rig->size - (first + bits) / 8 : start + first / 8);
}

static void place_outcome(Rig *rig) {
    const RigPiece *marker = rig->marker;
    uint32_t start = add_area(rig, 0, marker->bits);
    uint32_t place = cg_register_place(rig->machine, marker->physical, 0, rig_marker_type(rig, marker));
    rig->marker_offset = offset_in_area(rig, start, 0, marker->bits);
    rig->outcome_slot = ((uint32_t)offset_in_area(rig, start, place, 8) - rig->first_offset) / rig->unit;
    rig->slots.items[rig->outcome_slot].is_junk = false;
}

static void place_registers(Rig *rig) {
    uint32_t start = 0;
    FOR_EACH_PIECE (rig) {
        if (piece == rig->pieces.items || piece->root != piece[-1].root)
            start = add_area(rig, piece->root, piece->root_bits);
        uint32_t first = rig_register(rig, piece->physical)->storage - rig_register(rig, piece->root)->storage;
        piece->offset = offset_in_area(rig, start, first, piece->bits);
    }
}

// There is room for any instruction's accesses twice over, so that they can start at different places.
static void place_memory(Rig *rig) {
    uint32_t bytes = LEAST_MEMORY_SLOTS * rig->unit, alignment = rig->unit;
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < rig->machine->instruction_count; opcode++) {
        uint32_t accessed = rig_has_instruction(rig, opcode) ? rig->facts[opcode].accessed_bytes : 0;
        bytes = 2 * accessed > bytes ? 2 * accessed : bytes;
        if (accessed && rig_info(rig, opcode)->alignment > alignment)
            alignment = rig_info(rig, opcode)->alignment;
    }
    require_alignment(rig, alignment);
    while (rig->size % rig->alignment)
        add_slot(rig, (RigSlot){0});
    rig->first_memory_slot = rig->slots.count;
    for (uint32_t done = 0; done < bytes; done += rig->unit)
        add_slot(rig, (RigSlot){0});
}

static uint8_t find_table_space(const Machine *machine) {
    for (uint32_t number = 1; number < machine->spaces->space_count; number++) {
        const SpaceInfo *space = space_info(machine->spaces, number);
        if (space && space->has_load && !space->has_store && !space->shift)
            return (uint8_t)number;
    }
    return 0;
}

void cg_rig_lay_out(Rig *rig) {
    rig->alignment = 1U << space_shift(rig->machine->spaces, 0);
    place_homes(rig);
    place_outcome(rig);
    place_registers(rig);
    place_memory(rig);
    if (rig->unit_bits >= PAGED_ADDRESS_BITS)
        require_alignment(rig, PAGE_ALIGNMENT);
    rig->table_space = find_table_space(rig->machine);
    for (uint32_t i = 0; i < TABLE_BYTES; i++)
        rig->table[i] = (uint8_t)(0x80 + 0x9d * i);
}
