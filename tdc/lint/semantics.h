// What the operators mean, on actual values.
//
// Nothing is tracked as poison. Where an operator leaves bits open they are filled with junk, so that a rule which
// depends on them is soon caught with a wrong value.
#pragma once

#include "tdc/rules/term.h"

__extension__ typedef unsigned __int128 Number;

enum { DATUM_BITS = 512, NUMBER_BITS = 128 };

// The bits of a value or of a whole register, from the least significant up.
typedef struct {
    uint64_t words[DATUM_BITS / 64];
} Datum;

static inline Number number_mask(uint32_t width) {
    return width >= NUMBER_BITS ? ~(Number)0 : ((Number)1 << width) - 1;
}

static inline Number number_sign_extend(Number number, uint32_t width) {
    Number sign = (Number)1 << (width - 1);
    return ((number & number_mask(width)) ^ sign) - sign;
}

Number datum_get(const Datum *datum, uint32_t offset, uint32_t width);
void datum_put(Datum *datum, uint32_t offset, uint32_t width, Number number);
Datum datum_slice(const Datum *datum, uint32_t offset, uint32_t width);
void datum_overlay(Datum *datum, uint32_t offset, uint32_t width, const Datum *part);

typedef enum { JUNK_RANDOM, JUNK_ZEROS, JUNK_ONES } JunkKind;

typedef struct Semantics Semantics;

// Gives the value of a term that is not an operator on values: a variable, an operand, a register, a load and so on.
typedef Datum SemanticsLeaf(Semantics *semantics, const Term *term);

struct Semantics {
    const Target *target;
    SemanticsLeaf *leaf;
    uint64_t random; // the state of the generator
    JunkKind junk;
    bool was_undefined;   // an operator was given operands for which it has no one result
    const char *obstacle; // why something could not be evaluated at all, or null
    Map meanings;         // by the address of an operator's name
    Arena arena;
};

void semantics_free(Semantics *semantics);

uint64_t semantics_random(Semantics *semantics);
Datum semantics_junk(Semantics *semantics, uint32_t width);

// A scalar is its own lane 0.
static inline uint32_t semantics_lanes(const TargetType *type) {
    return type->lanes ? type->lanes : 1;
}

static inline uint32_t semantics_lane_offset(const Semantics *semantics, const TargetType *type, uint32_t lane) {
    return (semantics->target->big_endian ? semantics_lanes(type) - 1 - lane : lane) * type->element->size;
}

static inline Number semantics_lane(const Semantics *semantics, const Datum *datum, const TargetType *type,
                                    uint32_t lane) {
    return datum_get(datum, semantics_lane_offset(semantics, type, lane), type->element->size);
}

// The number in every lane. A label has no type, and gets 64 bits.
Datum semantics_constant(const Semantics *semantics, const TargetType *type, int64_t number);

Datum semantics_evaluate(Semantics *semantics, const Term *term);

// ---- semantics_scalar.c ----

// An operation on one lane. `operand_type` is that of the first operand.
typedef struct {
    const TargetType *type, *operand_type;
    Number a, b, c;
    bool is_undefined; // the answer
} ScalarOperation;

typedef struct ScalarOperator ScalarOperator;

const ScalarOperator *semantics_find_scalar(const char *name); // NULL if there is none
bool semantics_can_compute(const ScalarOperator *op, const ScalarOperation *operation);
// Bits beyond the width may be left in the result.
Number semantics_compute(const ScalarOperator *op, ScalarOperation *operation);

// For f16, f32 and f64.
double semantics_read_float(const TargetType *type, Number bits);
Number semantics_write_float(const TargetType *type, double number);
