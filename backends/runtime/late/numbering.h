// Follows finished code by its effects, and numbers the values that registers hold: equal numbers mean equal bits.
#ifndef CG_LATE_NUMBERING_H
#define CG_LATE_NUMBERING_H

#include "machine/registers.h"
#include "mir/code.h"

typedef uint32_t ValueNumber; // 0: not asked for yet

// What is known at one place. It may be copied, with an array of its own.
typedef struct {
    ValueNumber *registers;
    ValueNumber memory; // changes with whatever may store
} Holdings;

typedef struct {
    Code *code;
    RegisterCache *cache;
    ARRAY(struct NumberedValue) values;
    uint32_t *buckets;
    uint32_t bucket_mask;
    Holdings now;
} Numbering;

Numbering cg_numbering_new(Code *code);
Holdings cg_numbering_copy(const Numbering *numbering);
void cg_numbering_forget(Numbering *numbering);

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

// Goes past the instruction.
void cg_numbering_step(Numbering *numbering, const CodeInstruction *instruction);

#endif
