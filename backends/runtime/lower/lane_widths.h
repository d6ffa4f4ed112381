// C computes on `int`, so a loop over bytes comes as extensions, wide arithmetic and truncations. This lowers such
// operations in the narrowest lanes that hold their values, and by instructions that saturate or shift as they narrow.
#ifndef CG_LOWER_LANE_WIDTHS_H
#define CG_LOWER_LANE_WIDTHS_H

#include "lower/lane_ranges.h"
#include "lower/legalise/build.h"

// The value of an input node whose type is a vector, or 0 if it is best lowered as it is written.
Handle cg_lane_widths_lower(Builder *builder, NodeId id);

// ---- lane_narrowing.c ----

// The fewest bits of which the lanes are extensions that have not been made yet. Those cost nothing to take off.
uint32_t cg_lane_bits_unextended(Builder *builder, Handle vector);

// For OP_TRUNC.
Handle cg_lane_narrowing_truncate(Builder *builder, NodeId id);
// For a shift to the right that halves a sum of two narrow vectors.
Handle cg_lane_narrowing_average(Builder *builder, NodeId id);

static inline Handle lanes_resized(Builder *builder, Operator extension, uint32_t bits, Handle vector) {
    ValueType type = value_type(builder, vector);
    return bits == type_element_bits(type)
               ? vector
               : cg_build_unary(builder, bits < type_element_bits(type) ? OP_TRUNC : extension,
                                TYPE_VECTOR(type_lanes(type), bits), vector);
}

#endif
