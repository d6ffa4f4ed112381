// The values that the lanes of the input's integer vectors can have.
#ifndef CG_LOWER_LANE_RANGES_H
#define CG_LOWER_LANE_RANGES_H

#include "lower/builder/builder.h"

// As signed numbers. It says nothing of lanes that are undefined.
typedef struct LaneRange {
    int64_t lowest, highest;
    bool is_found;
} LaneRange;

// For a scalar, or a vector, of up to 64 bits a lane.
LaneRange cg_lane_range_of(Builder *builder, NodeId input);

// All that `bits` hold, which must be less than 64 unless they are signed.
static inline LaneRange lane_range_of_width(uint32_t bits, bool is_signed) {
    int64_t highest = (int64_t)(UINT64_MAX >> (64 - bits) >> is_signed);
    return (LaneRange){is_signed ? -highest - 1 : 0, highest, true};
}

static inline bool lane_range_fits(LaneRange range, uint32_t bits, bool is_signed) {
    LaneRange all = lane_range_of_width(bits, is_signed);
    return range.lowest >= all.lowest && range.highest <= all.highest;
}

static inline bool lane_range_is_one(LaneRange range) {
    return range.lowest == range.highest;
}

#endif
