// A tuple is several vector registers, its rows, that some instruction takes as one operand.
//
// Its type does not count as legal. A vector of that size is held as its rows, so each has its own phis and its own
// life, and changing one touches no other. Only a load, a store or a lookup sees the whole: OP_CONCAT puts the rows
// together just before it, or OP_ROW takes them out just after, and the allocator then keeps them side by side.
#ifndef CG_LOWER_TUPLES_H
#define CG_LOWER_TUPLES_H

#include "machine/context.h"

typedef struct {
    ValueType whole, row;
    uint32_t row_count;
    bool has_lookup; // a rule reads a row's worth of lanes at variable indices
} TupleShape;

// The smallest tuple that holds so many bytes, or NULL.
const TupleShape *cg_tuples_holding(Context *context, uint64_t bytes);

#endif
