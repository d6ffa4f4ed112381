// Questions about value types.
#ifndef CG_MACHINE_TYPE_H
#define CG_MACHINE_TYPE_H

#include "machine/tables.h"

static inline uint32_t type_element_bits(ValueType type) {
    return type & 0xffffU;
}

static inline bool type_is_vector(ValueType type) {
    return type >> 16 & 0x3fffU;
}

// 1 for a scalar.
static inline uint32_t type_lanes(ValueType type) {
    return type_is_vector(type) ? type >> 16 & 0x3fffU : 1;
}

// True of a vector of floats too.
static inline bool type_is_float(ValueType type) {
    return type >> 30 & 1;
}

static inline ValueType type_element(ValueType type) {
    return type & ~(0x3fffU << 16);
}

static inline uint32_t type_bits(ValueType type) {
    return type_element_bits(type) * type_lanes(type);
}

// The bytes that a load or a store of the type touches.
static inline uint32_t type_bytes(ValueType type) {
    return (type_bits(type) + 7) / 8;
}

typedef struct {
    char text[16];
} TypeName;

// As descriptions spell it: i32, f64, v4i32.
TypeName cg_type_name(ValueType type);

#endif
