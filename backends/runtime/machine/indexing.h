// What loads and stores can do for their own addresses, as the rules say. It is a summary for weighing one form of a
// loop against another: the selector has the last word on each access.
#ifndef CG_MACHINE_INDEXING_H
#define CG_MACHINE_INDEXING_H

#include "machine/context.h"

typedef struct Indexing {
    // Each has bit n set if an index can be shifted left by n.
    uint8_t from_register;        // base + index
    uint8_t from_register_offset; // base + index + constant
    uint8_t from_symbol;          // symbol + index
    // Each has bit n set if the access can advance its pointer by n.
    uint64_t load_steps, store_steps;
    uint32_t paired_sizes;   // in bytes, or-ed together: one instruction loads two registers of each size
    bool step_tests_zero;    // adding a constant sets a flag if the sum is zero
    uint32_t register_count; // of the largest class that holds an address
} Indexing;

const Indexing *cg_indexing_find(Context *context);

#endif
