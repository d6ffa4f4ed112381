// Atomic updates by the machine's own instructions.
#ifndef CG_LOWER_ATOMIC_UPDATES_H
#define CG_LOWER_ATOMIC_UPDATES_H

#include "lower/legalise/memory.h"

typedef struct {
    Access access;
    ValueType integer; // as wide as what is updated
    Ordering ordering, failure_ordering;
    Ordering load_ordering; // what the platform's table asks of the instruction for a load with that ordering
    // As the `detail` of OP_ATOMIC_UPDATE, or else OP_COMPARE_EXCHANGE, which alone has `expected`.
    uint32_t op;
    Handle operand, expected;
    bool is_wanted; // the program uses the old value
} AtomicUpdate;

// Whether instructions can make any update of that width and alignment, with that ordering. Where they cannot make
// every one, none may be used, since the routines that do the rest may take a lock.
bool cg_atomic_updates_are_native(const Builder *builder, const AtomicUpdate *update);

// Gives the bits that were in memory, if they are wanted.
Handle cg_atomic_updates_lower(Builder *builder, const AtomicUpdate *update);

typedef Handle CompareExchanger(Builder *builder, const AtomicUpdate *update, Handle expected, Handle replacement);

// The same by loading, computing, and exchanging the result if no other thread has changed the value meanwhile.
Handle cg_atomic_updates_retry(Builder *builder, const AtomicUpdate *update, CompareExchanger *compare_exchange);

#endif
