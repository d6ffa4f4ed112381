// Evaluates typed terms in any Algebra: their vectors here, and each lane by tdc/rules/meaning.h.
//
// Nothing is tracked as poison. Where an operator leaves bits open they are arbitrary, so a rule that depends on them
// has a counterexample like any other wrong rule.
#pragma once

#include "tdc/rules/meaning.h"
#include "tdc/rules/term.h"

enum { WIDEST_VALUE = 512 };

typedef struct Semantics Semantics;

// Gives the value of a term that is not an operator on values: a variable, an operand, a register, a load and so on.
typedef Datum SemanticsLeaf(Semantics *semantics, const Term *term);

struct Semantics {
    const Target *target;
    Algebra *algebra;
    SemanticsLeaf *leaf;
    Datum is_undefined;   // a condition: an operator was given operands for which it has no one result
    const char *obstacle; // why something could not be evaluated at all, or null
    Arena arena;
};

Semantics semantics_new(const Target *target, Algebra *algebra, SemanticsLeaf *leaf);
void semantics_free(Semantics *semantics);

static inline Datum semantics_junk(const Semantics *semantics, uint32_t width) {
    return width ? semantics->algebra->arbitrary(semantics->algebra, width) : (Datum){0};
}

// A scalar is its own lane 0.
static inline uint32_t semantics_lanes(const TargetType *type) {
    return type->lanes ? type->lanes : 1;
}

static inline Datum semantics_lane(const Semantics *semantics, Datum datum, const TargetType *type, uint32_t lane) {
    uint32_t position = semantics->target->big_endian ? semantics_lanes(type) - 1 - lane : lane;
    return datum_slice(datum, position * type->element->size, type->element->size);
}

// Makes a vector from lane 0 up, starting with a zeroed Datum.
static inline Datum semantics_append_lane(const Semantics *semantics, Datum vector, Datum lane) {
    return semantics->target->big_endian ? datum_join(semantics->algebra, vector, lane)
                                         : datum_join(semantics->algebra, lane, vector);
}

// A signed number of 64 bits, in every lane. A label has no type, and keeps the 64 bits.
Datum semantics_constant(const Semantics *semantics, const TargetType *type, Datum number);

Datum semantics_evaluate(Semantics *semantics, const Term *term);
