// Chooses the instruction that carries some bits between two registers, or between a register and a stack slot.
//
// A move may name a wider or narrower alias of the register that is meant: a byte is best copied by a 32-bit move, and
// some machines have no other.
#ifndef CG_REGALLOC_MOVES_H
#define CG_REGALLOC_MOVES_H

#include "regalloc/banks.h"
#include "regalloc/regalloc.h"

typedef struct {
    MoveKind kind;
    PhysicalRegister to, from; // 0 for memory
    uint32_t bits;             // that must be carried
    uint32_t room;             // for memory: the most bits that may be touched
    bool keeps_rest;           // the registers that contain `to` hold something else too
    uint32_t live_flags;
} MoveRequest;

typedef struct {
    const Move *move; // NULL if no single instruction will do
    PhysicalRegister to, from;
} MoveChoice;

MoveChoice cg_move_choose(AllocationCache *cache, MoveRequest request);

// The size of a slot in which the lowest `bits` of the register can be kept.
StackObject cg_move_slot_for(AllocationCache *cache, PhysicalRegister physical, uint32_t bits);

// Whether a value gets from `home` to `spare` and back at no more than the cost of a store and a load.
bool cg_move_is_nearer_than_stack(AllocationCache *cache, PhysicalRegister home, PhysicalRegister spare, uint32_t bits);

void cg_move_derive_facts(AllocationCache *cache);

#endif
