// Chooses the instruction that carries some bits between two registers, or between a register and a stack slot.
//
// A move may name a wider or narrower alias of the register that is meant: a byte is best copied by a 32-bit move, and
// some machines have no other.
#ifndef CG_MACHINE_MOVES_H
#define CG_MACHINE_MOVES_H

#include "machine/registers.h"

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

MoveChoice cg_move_choose(RegisterCache *cache, MoveRequest request);
MoveChoice cg_move_choose_copy(RegisterCache *cache, PhysicalRegister to, PhysicalRegister from, uint32_t bits);

// The size of a slot in which the lowest `bits` of the register can be kept.
StackObject cg_move_slot_for(RegisterCache *cache, PhysicalRegister physical, uint32_t bits);

// Whether a value gets from `home` to `spare` and back at no more than the cost of a store and a load.
bool cg_move_is_nearer_than_stack(RegisterCache *cache, PhysicalRegister home, PhysicalRegister spare, uint32_t bits);

static inline bool move_end_has(const RegisterTables *tables, MoveEnd end, PhysicalRegister physical) {
    if (end.fixed)
        return end.fixed == physical;
    return tables->classes[end.register_class].members[physical / 64] >> physical % 64 & 1;
}

// Whether every reload changes the flag. Nothing that may need one can then stand between its setter and its reader.
bool cg_move_flag_is_fragile(Context *context, PhysicalRegister flag);

// The MOVE_LOAD or MOVE_STORE of exactly `bits` of the register whose offset reaches farthest, or NULL. Without one,
// the register has to be copied to another that has one.
const Move *cg_move_find_access(Context *context, MoveKind kind, PhysicalRegister physical, uint32_t bits,
                                bool is_absolute);

bool cg_move_takes_offset(Context *context, const Move *move, int64_t offset);

void cg_move_derive_facts(RegisterCache *cache);

// The two highest bits of a question in RegisterCache.move_memo say which kind it is.
#define ASKS_FOR_ACCESS ((uint64_t)1 << 62)
#define ASKS_FOR_CHOICE ((uint64_t)2 << 62)
#define ASKS_FOR_STAND_INS ((uint64_t)3 << 62)

// A move, or NULL, as a number that is not 0.
static inline uint64_t move_as_answer(const RegisterTables *tables, const Move *move) {
    return move ? (uint64_t)(move - tables->moves) + 2 : 1;
}

static inline const Move *move_of_answer(const RegisterTables *tables, uint64_t answer) {
    return answer > 1 ? &tables->moves[answer - 2] : NULL;
}

#endif
