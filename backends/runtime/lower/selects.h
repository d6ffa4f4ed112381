// Where a select becomes a branch, what only one of its arms needs is computed on that side alone. The optimiser has
// made `if (x & 1) crc ^= 0x8c` into a select, and this makes it an `if` again.
#ifndef CG_LOWER_SELECTS_H
#define CG_LOWER_SELECTS_H

#include "lower/builder/builder.h"

// Lowers an input node, and defines its value.
typedef void NodeLowerer(const void *lowering, NodeId id);

typedef struct {
    Builder *builder;
    NodeLowerer *lower;
    const void *lowering;
    struct SelectRole *roles; // for each input node
} Selects;

// NULL if the machine has rules for selects.
Selects *cg_selects_find(Builder *builder, NodeLowerer *lower, const void *lowering);

// Lowers the node if it is such a select. Gives whether it has been dealt with, now or as part of another select.
bool cg_selects_lower(const Selects *selects, NodeId id);

#endif
