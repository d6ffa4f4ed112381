// What follows from the register tables and the features that are on. It is worked out when it is first asked for.
#ifndef CG_MACHINE_REGISTERS_H
#define CG_MACHINE_REGISTERS_H

#include "machine/context.h"
#include "support/bits.h"
#include "support/memo.h"

// See machine/subclasses.h.
typedef uint32_t SubclassId;
enum { SUBCLASS_ANY, SUBCLASS_EMPTY }; // SUBCLASS_ANY constrains nothing, and has no list of members

typedef struct {
    const uint64_t *members;
    const PhysicalRegister *order;
    uint32_t count;
} Subclass;

// A register unit that can tell two registers apart. The upper half of a 64-bit register never comes without the
// lower, so it is no atom, and most registers have just one.
typedef uint16_t Atom;

typedef struct {
    const Atom *atoms;
    const PhysicalRegister *aliases; // those with the same lowest bit, itself first; ends with 0
    uint32_t atom_count;
    uint32_t flags;    // a bit for each flag that it is or holds
    bool leaves_stale; // it is part of a register whose other bits a write keeps
} RegisterFacts;

// The registers that have a unit, in rising order.
typedef struct {
    PhysicalRegister *items;
    uint32_t count;
} UnitHolders;

typedef struct {
    ValueType type;
    uint32_t bits;      // how many of a register's lowest bits hold the value; of a tuple, those of one lane
    SubclassId holders; // the members of all classes that list the type
    SubclassId home;    // for a value that no instruction constrains
    uint32_t lane_count;
    const PartId *lanes; // NULL unless tuples hold it
    ValueType lane_type;
} TypeFacts;

typedef struct {
    uint32_t changed_flags;
    uint32_t reach; // grows with the range of its offset
    bool usable;    // its features are on, and if it has a base, that can be the frame's
} MoveFacts;

typedef struct RegisterCache {
    Context *context;
    const RegisterTables *tables;
    RegisterFacts *registers;
    UnitHolders *unit_holders; // by the unit
    uint64_t *reserved;        // a bit for each register
    uint32_t atom_count;
    SubclassId *class_subclasses;
    SubclassId carriers; // every allocatable register that is not a tuple, or one for floats that are avoided
    ARRAY(Subclass) subclasses;
    ARRAY(TypeFacts *) types;
    MoveFacts *moves;
    uint32_t shared_flags; // a bit that stands for several flags, so that writing one of them does not end its life
    uint32_t flags_that_moves_change;
    uint32_t fragile_flags; // which every reload changes
    // Much of the code is copies: registers are narrow, or most work goes through a few of them. Late passes then do
    // more.
    bool is_cramped;
    AnswerMemo subclass_memo, move_memo;
} RegisterCache;

RegisterCache *cg_register_cache(Context *context);

// Where `type` starts in a register. `register_class` may be 0, for any class that holds it.
uint32_t cg_register_place(const Machine *machine, PhysicalRegister physical, ClassId register_class, ValueType type);

// The flags among the registers of a list that ends with 0, or is NULL.
uint32_t cg_register_flags(const RegisterCache *cache, const PhysicalRegister *list);
bool cg_register_overlaps(const RegisterCache *cache, PhysicalRegister left, PhysicalRegister right);
// Takes all that overlap a register out of a set, which has a bit for each.
void cg_register_remove_overlapping(const RegisterCache *cache, uint64_t *set, PhysicalRegister physical);
bool cg_register_is_alias(const RegisterCache *cache, PhysicalRegister left, PhysicalRegister right);

static inline PhysicalRegister register_part(const RegisterCache *cache, PhysicalRegister whole, PartId part) {
    return part ? cache->tables->sub_registers[whole * cache->tables->part_count + part] : whole;
}

// 0 if there is no such part, unless both are 0.
static inline PartId part_compose(const RegisterCache *cache, PartId outer, PartId inner) {
    if (!outer || !inner)
        return outer | inner;
    return cache->tables->composed_parts[outer * cache->tables->part_count + inner];
}

static inline uint32_t part_offset(const RegisterCache *cache, PartId part) {
    return part ? cache->tables->parts[part].offset : 0;
}

#endif
