// What the compiler can tell of a lowered value's bits: enough for an address's alignment and offset.
#ifndef CG_LOWER_BUILDER_KNOWN_BITS_H
#define CG_LOWER_BUILDER_KNOWN_BITS_H

#include "ir/function.h"

// Bits beyond the type's width are in neither set.
typedef struct {
    uint64_t zeros, ones;
} KnownBits;

// What is noted of each node as it is built.
typedef struct Facts {
    KnownBits known;
    uint32_t sign_bits; // how many of the highest bits are equal: 1 at least
    NodeId next;        // in the builder's hash chain
    uint32_t derived;   // a Handle: for a 0 or 1, the test that it came from; for a vector, its lanes
    bool is_offset;     // a pair plus a constant that is only an address, and so is likely never to be computed
    bool is_shared;     // it holds an input value that has several users, or may have
    uint8_t period;     // of a vector whose lanes are all the same: the bytes of one. Otherwise 0.
} Facts;

// Sets `known` and `sign_bits` of `node` from those of its operands. `facts` has an entry for each of them.
void cg_known_bits_derive(const Context *context, const Function *function, const Facts *facts, const Node *node,
                          Facts *result);

// Keeps the facts of the first `count` nodes of a finished function, for cg_known_bits_of.
void cg_known_bits_keep(Context *context, const Function *function, const Facts *facts, uint32_t count);

// Of any function but the one that cg_lower_function last gave, only leaves are known. Nothing is known of floats,
// vectors and wide integers.
KnownBits cg_known_bits_of(Context *context, const Function *function, NodeId id);

#endif
