// Who holds each register at each position.
//
// Positions come in chunks of 64, and each atom has a word for each chunk. Asking whether a short live range fits a
// register is then one AND, and a long one stops at its first conflict.
#ifndef CG_REGALLOC_OCCUPANCY_H
#define CG_REGALLOC_OCCUPANCY_H

#include "regalloc/allocator.h"

enum { CHUNK = 64 };

// The positions that a piece covers in one chunk and lane.
typedef struct {
    uint64_t positions;
    uint32_t chunk, lane;
} Patch;

typedef struct {
    uint64_t positions;
    uint32_t piece; // 0: the code names the register itself
    uint32_t next;
} Tenant;

struct Occupancy {
    uint32_t atom_count, chunk_count;
    uint64_t *taken;         // [chunk * atom_count + atom]
    uint32_t *first_tenants; // likewise
    uint64_t *calls;         // by chunk: where calls clobber
    ARRAY(Tenant) tenants;
    uint32_t *crowded_before; // by chunk: in how many earlier ones far more values are live than fit; NULL for none

    // The footprint: that of the piece last given to cg_occupancy_focus.
    ARRAY(Patch) patches;
    const TypeFacts *type;
    bool crosses_call;
};

Occupancy *cg_occupancy_new(Allocator *allocator);
void cg_occupancy_fix(Allocator *allocator, Atom atom, StepPosition start, StepPosition end);
// Whether nothing holds the register at any position from `first` to `last`.
bool cg_occupancy_is_free(const Allocator *allocator, PhysicalRegister physical, StepPosition first, StepPosition last);

// With n values all live at once, to try each in each register would take time in n squared. A crowd is code where
// hundreds are live. A piece that passes through much of that, with few uses, would be evicted anyway and is not tried.
void cg_occupancy_find_crowds(Allocator *allocator);
bool cg_occupancy_is_lost_in_crowd(const Allocator *allocator, const Piece *piece);

// The functions after this one are about the piece in focus.
void cg_occupancy_focus(Allocator *allocator, const Piece *piece);
bool cg_occupancy_fits(const Allocator *allocator, PhysicalRegister physical);
void cg_occupancy_enter(Allocator *allocator, uint32_t piece, PhysicalRegister physical);
// For any piece. It leaves the focus alone.
void cg_occupancy_leave(Allocator *allocator, uint32_t index);

// The positions of a chunk that lie in [start, end), which must reach into it.
static inline uint64_t chunk_positions(uint32_t chunk, StepPosition start, StepPosition end) {
    uint64_t positions = start > chunk * CHUNK ? UINT64_MAX << start % CHUNK : UINT64_MAX;
    return end < (chunk + 1) * CHUNK ? positions & ~(UINT64_MAX << end % CHUNK) : positions;
}

static inline const RegisterFacts *patch_register(const Allocator *allocator, const Patch *patch,
                                                  PhysicalRegister whole) {
    return &allocator->cache->registers[lane_register(allocator, allocator->occupancy->type, whole, patch->lane)];
}

static inline size_t occupancy_cell(const Occupancy *occupancy, uint32_t chunk, Atom atom) {
    return (size_t)chunk * occupancy->atom_count + atom;
}

// A quick look at where the piece in focus starts, which rules out most of the registers that it does not fit.
static inline bool occupancy_may_fit(const Allocator *allocator, PhysicalRegister physical) {
    const Occupancy *occupancy = allocator->occupancy;
    if (occupancy->crosses_call && bitset_has(allocator->clobbered, physical))
        return false;
    const RegisterFacts *facts = &allocator->cache->registers[physical];
    const Patch *first = occupancy->patches.items;
    return occupancy->type->lanes || !facts->atom_count || !occupancy->patches.count ||
           !(occupancy->taken[occupancy_cell(occupancy, first->chunk, *facts->atoms)] & first->positions);
}

#endif
