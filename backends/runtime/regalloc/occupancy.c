#include "regalloc/occupancy.h"

// A chunk is crowded if more than CROWD values are live in it. A piece is lost if it spans more than IDLE_CHUNKS
// crowded chunks for each of its uses.
enum { CROWD = 200, IDLE_CHUNKS = 3 };

Occupancy *cg_occupancy_new(Allocator *allocator) {
    Occupancy *occupancy = ARENA_NEW(allocator->arena, Occupancy, 1);
    occupancy->atom_count = allocator->cache->atom_count;
    occupancy->chunk_count = allocator->steps.count * 2 / CHUNK + 1;
    size_t cells = (size_t)occupancy->chunk_count * occupancy->atom_count;
    occupancy->taken = ARENA_NEW(allocator->arena, uint64_t, cells);
    occupancy->first_tenants = ARENA_NEW(allocator->arena, uint32_t, cells);
    occupancy->calls = ARENA_NEW(allocator->arena, uint64_t, occupancy->chunk_count);
    ARRAY_RESERVE(allocator->arena, occupancy->tenants, allocator->steps.count);
    ARRAY_PUSH(allocator->arena, occupancy->tenants, (Tenant){0});
    return occupancy;
}

static void add_tenant(Allocator *allocator, size_t cell, uint64_t positions, uint32_t piece) {
    Occupancy *occupancy = allocator->occupancy;
    Tenant *first = &occupancy->tenants.items[occupancy->first_tenants[cell]];
    occupancy->taken[cell] |= positions;
    if (occupancy->first_tenants[cell] && first->piece == piece) {
        first->positions |= positions;
        return;
    }
    ARRAY_PUSH(allocator->arena, occupancy->tenants, (Tenant){positions, piece, occupancy->first_tenants[cell]});
    occupancy->first_tenants[cell] = occupancy->tenants.count - 1;
}

void cg_occupancy_fix(Allocator *allocator, Atom atom, StepPosition start, StepPosition end) {
    for (uint32_t chunk = start / CHUNK; chunk * CHUNK < end; chunk++)
        add_tenant(allocator, occupancy_cell(allocator->occupancy, chunk, atom), chunk_positions(chunk, start, end), 0);
}

bool cg_occupancy_is_free(const Allocator *allocator, PhysicalRegister physical, StepPosition first,
                          StepPosition last) {
    const Occupancy *occupancy = allocator->occupancy;
    const RegisterFacts *facts = &allocator->cache->registers[physical];
    for (uint32_t chunk = first / CHUNK; chunk <= last / CHUNK; chunk++)
        for (uint32_t i = 0; i < facts->atom_count; i++)
            if (occupancy->taken[occupancy_cell(occupancy, chunk, facts->atoms[i])] &
                chunk_positions(chunk, first, last + 1))
                return false;
    return true;
}

void cg_occupancy_find_crowds(Allocator *allocator) {
    Occupancy *occupancy = allocator->occupancy;
    if (allocator->variables.count <= CROWD)
        return;
    int32_t *arrivals = ARENA_NEW(allocator->arena, int32_t, occupancy->chunk_count + 1);
    for (VirtualRegister id = 1; id < allocator->variables.count; id++) {
        const LiveRange *variable = &allocator->variables.items[id];
        for (uint32_t i = 0; i < variable->segment_count; i++) {
            const Segment *segment = &allocator->segments.items[variable->first_segment + i];
            arrivals[segment->start / CHUNK]++;
            arrivals[segment->end / CHUNK]--;
        }
    }
    uint32_t *before = ARENA_NEW(allocator->arena, uint32_t, occupancy->chunk_count + 1);
    int32_t live = 0;
    for (uint32_t chunk = 0; chunk < occupancy->chunk_count; chunk++) {
        live += arrivals[chunk];
        before[chunk + 1] = before[chunk] + (live > CROWD);
    }
    occupancy->crowded_before = before[occupancy->chunk_count] ? before : NULL;
}

bool cg_occupancy_is_lost_in_crowd(const Allocator *allocator, const Piece *piece) {
    const uint32_t *before = allocator->occupancy->crowded_before;
    if (!before || piece->stage == PIECE_FINAL || allocator->variables.items[piece->variable].type->lanes)
        return false;
    uint32_t crowded = 0;
    for (uint32_t i = 0; i < piece->segment_count; i++) {
        const Segment *segment = &allocator->segments.items[piece->first_segment + i];
        crowded += before[segment->end / CHUNK] - before[segment->start / CHUNK];
    }
    return crowded > IDLE_CHUNKS * (piece->use_count + 1);
}

void cg_occupancy_focus(Allocator *allocator, const Piece *piece) {
    Occupancy *occupancy = allocator->occupancy;
    occupancy->type = allocator->variables.items[piece->variable].type;
    occupancy->patches.count = 0;
    uint64_t calls = 0;
    Patch *last = NULL;
    for (uint32_t i = 0; i < piece->segment_count; i++) {
        const Segment *segment = &allocator->segments.items[piece->first_segment + i];
        for (uint32_t chunk = segment->start / CHUNK; chunk * CHUNK < segment->end; chunk++) {
            if (!last || last->chunk != chunk || last->lane != segment->lane) {
                ARRAY_PUSH(allocator->arena, occupancy->patches, (Patch){.chunk = chunk, .lane = segment->lane});
                last = &occupancy->patches.items[occupancy->patches.count - 1];
            }
            last->positions |= chunk_positions(chunk, segment->start, segment->end);
            calls |= last->positions & occupancy->calls[chunk];
        }
    }
    occupancy->crosses_call = calls;
}

bool cg_occupancy_fits(const Allocator *allocator, PhysicalRegister physical) {
    const Occupancy *occupancy = allocator->occupancy;
    if (bitset_has(allocator->unavailable, physical) ||
        (occupancy->crosses_call && bitset_has(allocator->clobbered, physical)))
        return false;
    for (uint32_t i = 0; i < occupancy->patches.count; i++) {
        const Patch *patch = &occupancy->patches.items[i];
        const RegisterFacts *facts = patch_register(allocator, patch, physical);
        for (uint32_t k = 0; k < facts->atom_count; k++)
            if (occupancy->taken[occupancy_cell(occupancy, patch->chunk, facts->atoms[k])] & patch->positions)
                return false;
    }
    return true;
}

void cg_occupancy_enter(Allocator *allocator, uint32_t piece, PhysicalRegister physical) {
    const Occupancy *occupancy = allocator->occupancy;
    for (uint32_t i = 0; i < occupancy->patches.count; i++) {
        const Patch *patch = &occupancy->patches.items[i];
        const RegisterFacts *facts = patch_register(allocator, patch, physical);
        for (uint32_t k = 0; k < facts->atom_count; k++)
            add_tenant(allocator, occupancy_cell(occupancy, patch->chunk, facts->atoms[k]), patch->positions, piece);
    }
    allocator->pieces.items[piece].physical = physical;
}

static void remove_tenant(Occupancy *occupancy, size_t cell, uint32_t piece) {
    for (uint32_t *link = &occupancy->first_tenants[cell]; *link; link = &occupancy->tenants.items[*link].next) {
        const Tenant *tenant = &occupancy->tenants.items[*link];
        if (tenant->piece == piece) {
            occupancy->taken[cell] &= ~tenant->positions;
            *link = tenant->next;
            return;
        }
    }
}

void cg_occupancy_leave(Allocator *allocator, uint32_t index) {
    Piece *piece = &allocator->pieces.items[index];
    const TypeFacts *type = allocator->variables.items[piece->variable].type;
    for (uint32_t i = 0; i < piece->segment_count; i++) {
        const Segment *segment = &allocator->segments.items[piece->first_segment + i];
        const RegisterFacts *facts =
            &allocator->cache->registers[lane_register(allocator, type, piece->physical, segment->lane)];
        for (uint32_t chunk = segment->start / CHUNK; chunk * CHUNK < segment->end; chunk++)
            for (uint32_t k = 0; k < facts->atom_count; k++)
                remove_tenant(allocator->occupancy, occupancy_cell(allocator->occupancy, chunk, facts->atoms[k]),
                              index);
    }
    piece->physical = 0;
}
