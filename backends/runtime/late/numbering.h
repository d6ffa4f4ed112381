// Follows allocated code by its effects, and numbers the values that registers hold: equal numbers mean equal bits.
#ifndef CG_LATE_NUMBERING_H
#define CG_LATE_NUMBERING_H

#include "late/flow.h"

typedef uint32_t ValueNumber;

// An operator on numbered values, or with OP_NONE a value of which nothing is known. A load's second operand is the
// state of memory. OP_ROW is a half of a pair, and OP_PHI what two ways into a block bring.
typedef struct {
    Operator op;
    ValueType type;
    ValueNumber operands[3];
    int64_t value;
    ValueNumber same_as; // if a store has shown that this load gives another value
    uint32_t next;
} NumberedValue;

// What is known at one place: a number for each register, or 0 if no one has asked yet. A pair is known by its halves.
// Entry 0 is the state of memory, which changes with whatever may store.
typedef ValueNumber *Holdings;

typedef struct {
    const CodeFlow *flow;
    ARRAY(NumberedValue) values;
    uint32_t *buckets;
    uint32_t bucket_mask;
    const PartId *halves; // of a pair, or NULL
    Holdings now;
} Numbering;

Numbering cg_numbering_new(const CodeFlow *flow);
// Forgets every number.
void cg_numbering_restart(Numbering *numbering);
// Forgets what registers and memory hold.
void cg_numbering_forget(Numbering *numbering);
// Notes what the convention promises on entry and after a call.
void cg_numbering_assume_zeros(Numbering *numbering);

ValueNumber cg_numbering_unknown(Numbering *numbering);
ValueNumber cg_numbering_find(Numbering *numbering, NumberedValue value);
ValueNumber cg_numbering_constant(Numbering *numbering, ValueType type, int64_t value);
ValueNumber cg_numbering_read(Numbering *numbering, PhysicalRegister physical);

enum { MOST_WRITES = 12 };

// What an instruction would write. A register that it only clobbers is not listed.
typedef struct {
    struct {
        PhysicalRegister physical;
        ValueNumber value;
    } items[MOST_WRITES];
    uint32_t count;
} NumberedWrites;

// False if some write is not to a whole register, or if there are too many. `are_plain` speaks of its loads.
bool cg_numbering_writes(Numbering *numbering, const InstructionInfo *info, const CodeOperand *operands, bool are_plain,
                         NumberedWrites *writes);

// The condition on which a branch is taken.
ValueNumber cg_numbering_condition(Numbering *numbering, const InstructionInfo *info, const CodeOperand *operands);

// Notes that a condition is known to hold, or not to.
void cg_numbering_learn(Numbering *numbering, ValueNumber condition, bool holds);

// Goes past the instruction.
void cg_numbering_step(Numbering *numbering, const CodeInstruction *instruction);

static inline const NumberedValue *numbered(const Numbering *numbering, ValueNumber number) {
    return &numbering->values.items[number];
}

static inline bool numbering_is_pair(const Numbering *numbering, PhysicalRegister physical) {
    const RegisterCache *cache = numbering->flow->cache;
    return numbering->halves && cache->tables->registers[physical].type == cache->tables->pair_type &&
           register_part(cache, physical, numbering->halves[0]) && register_part(cache, physical, numbering->halves[1]);
}

#endif
