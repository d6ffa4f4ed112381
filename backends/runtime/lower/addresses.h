// Address arithmetic, rearranged so that its constants end up in the offset of an access.
#ifndef CG_LOWER_ADDRESSES_H
#define CG_LOWER_ADDRESSES_H

#include "lower/builder/builder.h"

// The value of an input node that serves only addresses, or 0 if it is better lowered as it is.
Handle cg_addresses_lower(Builder *builder, const uint8_t *usage, NodeId id);

#endif
