// What the allocator derives from the register tables, once for a machine and only when it is first asked.
//
// A bank is a set of allocatable registers in order of preference: a class, or what is left of one after further
// constraints. Closing the classes under intersection in advance could take exponential room; a program meets only a
// handful of the combinations.
#ifndef CG_REGALLOC_BANKS_H
#define CG_REGALLOC_BANKS_H

#include "machine/context.h"
#include "support/bits.h"

typedef uint32_t BankId;
enum { BANK_ANY, BANK_EMPTY }; // BANK_ANY constrains nothing, and has no list of members

typedef struct {
    const uint64_t *members;
    const PhysicalRegister *order;
    uint32_t count;
} Bank;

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

typedef struct {
    ValueType type;
    uint32_t bits;  // how many of a register's lowest bits hold the value; of a tuple, those of one lane
    BankId holders; // the members of all classes that list the type
    BankId home;    // for a value that no instruction constrains
    uint32_t lane_count;
    const PartId *lanes; // NULL unless tuples hold it
    ValueType lane_type;
} TypeFacts;

typedef struct {
    uint32_t changed_flags;
    uint32_t reach; // grows with the range of its offset
    bool usable;    // its features are on, and if it has a base, that can be the frame's
} MoveFacts;

// Answers by question. No question is 0.
typedef struct {
    uint64_t *questions, *answers;
    uint32_t count, capacity;
} BankMemo;

typedef struct AllocationCache {
    Context *context;
    const RegisterTables *tables;
    RegisterFacts *registers;
    uint64_t *unit_holders; // for each unit, a bit for each register that has it
    uint64_t *reserved;     // a bit for each register
    uint32_t atom_count;
    BankId *class_banks;
    BankId carriers; // every allocatable register that is not a tuple
    ARRAY(Bank) banks;
    ARRAY(TypeFacts *) types;
    MoveFacts *moves;
    uint32_t flags_that_moves_change;
    uint32_t fragile_flags; // which every reload changes
    BankMemo bank_memo, move_memo;
} AllocationCache;

AllocationCache *cg_banks_cache(Context *context);

// The answer's place, which holds 0 if it is new, and is valid until the next question.
uint64_t *cg_memo_entry(AllocationCache *cache, BankMemo *memo, uint64_t question);

BankId cg_banks_intersect(AllocationCache *cache, BankId left, BankId right);
// The members of `wholes` whose `part` is in `parts`.
BankId cg_banks_with_part(AllocationCache *cache, BankId wholes, PartId part, BankId parts);
// Where a value of the type can wait between uses: `own` first, then the classes that are nearer than the stack.
BankId cg_banks_for_waiting(AllocationCache *cache, const TypeFacts *type, BankId own);
const TypeFacts *cg_banks_type(AllocationCache *cache, ValueType type);

// The flags among the registers of a list that ends with 0, or is NULL.
uint32_t cg_banks_flags(const AllocationCache *cache, const PhysicalRegister *list);
bool cg_banks_overlap(const AllocationCache *cache, PhysicalRegister left, PhysicalRegister right);
bool cg_banks_are_aliases(const AllocationCache *cache, PhysicalRegister left, PhysicalRegister right);

static inline BankId banks_meet(AllocationCache *cache, BankId left, BankId right) {
    if (left == right || right == BANK_ANY)
        return left;
    return left == BANK_ANY ? right : cg_banks_intersect(cache, left, right);
}

// Narrowing to a single register would make every such value fight for it.
static inline bool banks_is_roomy(const AllocationCache *cache, BankId bank) {
    return bank == BANK_ANY || cache->banks.items[bank].count > 1;
}

static inline bool banks_has(const AllocationCache *cache, BankId bank, PhysicalRegister physical) {
    return bitset_has(cache->banks.items[bank].members, physical);
}

static inline PhysicalRegister banks_part(const AllocationCache *cache, PhysicalRegister whole, PartId part) {
    return part ? cache->tables->sub_registers[whole * cache->tables->part_count + part] : whole;
}

// 0 if there is no such part, unless both are 0.
static inline PartId banks_compose(const AllocationCache *cache, PartId outer, PartId inner) {
    if (!outer || !inner)
        return outer | inner;
    return cache->tables->composed_parts[outer * cache->tables->part_count + inner];
}

static inline uint32_t banks_part_offset(const AllocationCache *cache, PartId part) {
    return part ? cache->tables->parts[part].offset : 0;
}

#endif
