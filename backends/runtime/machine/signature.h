// What a function takes and gives, as far as a calling convention needs to know. There are no aggregates: a struct or
// an array is its leaves, one Parameter for each.
#ifndef CG_MACHINE_SIGNATURE_H
#define CG_MACHINE_SIGNATURE_H

#include "machine/tables.h"

typedef enum {
    PARAMETER_SIGN_EXTENDED = 1 << 0,
    PARAMETER_ZERO_EXTENDED = 1 << 1,
    PARAMETER_BY_VALUE = 1 << 2,       // the address of `size` bytes, of which the callee gets a copy
    PARAMETER_RESULT_ADDRESS = 1 << 3, // sret
    PARAMETER_UNNAMED = 1 << 4,        // matches the `...`
    PARAMETER_IN_ARRAY = 1 << 5,       // a leaf of an array, as opposed to a struct or a scalar
    PARAMETER_IN_REGISTER = 1 << 6,    // inreg
} ParameterFlag;

// A scalar or a vector that is passed or returned.
typedef struct {
    ValueType type;
    uint16_t flags;       // ParameterFlag
    uint32_t leaves_left; // how many more leaves of the same aggregate follow
    uint32_t offset;      // within that aggregate
    uint32_t alignment;   // in bytes: of the whole aggregate, of the copied object, or of the scalar
    uint64_t size;        // of the whole aggregate, of the copied object, or of the scalar
} Parameter;

typedef struct {
    const Parameter *parameters, *results;
    uint32_t parameter_count, result_count;
    bool variadic;
    const char *convention; // as the IR names it, such as "fastcc"; NULL for C's
} Signature;

#endif
