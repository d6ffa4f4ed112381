// What each input value's users will want of it. The builder goes forward, and must choose how to load a narrow
// integer, or carry it round a loop, before it has seen them.
#ifndef CG_LOWER_USAGE_H
#define CG_LOWER_USAGE_H

#include "lower/builder/builder.h"

typedef enum {
    USAGE_ZEROS = 1 << 0,        // a user needs it zero-extended
    USAGE_SIGN = 1 << 1,         // sign-extended
    USAGE_EITHER = 1 << 2,       // extended in some way
    USAGE_ELSEWHERE = 1 << 3,    // a user is in another block
    USAGE_VALUE = 1 << 4,        // it is wanted for more than making an address
    USAGE_POINTER = 1 << 5,      // it is an address, or one less a constant
    USAGE_CARRIED = 1 << 6,      // the phi of a loop takes it
    USAGE_ENDS_OPERAND = 1 << 7, // it is the last user of its first operand
} Usage;

// A set of Usages for each input node.
const uint8_t *cg_usage_find(Builder *builder);

// For each input node, whether it has more than one user.
const bool *cg_usage_find_shared(Builder *builder);

// The extension that suits the users of a narrow integer best; OP_ANYEXT if they need none.
Operator cg_usage_extension(const Builder *builder, uint8_t usage, ValueType type);

#endif
