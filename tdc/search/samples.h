// The search tells values apart by what they are on a few samples of the inputs. So it runs each effect millions of
// times, and a Datum would be too slow. Instead an effect is run once, on a Circuit, by the linter's meaning of the
// operators. The gates that this leaves are a Computation, which works on all the samples at once.
#pragma once

#include "tdc/lint/circuit.h"

enum { SAMPLE_COUNT = 32 };

// Each is zero beyond its width.
typedef struct {
    uint64_t at[SAMPLE_COUNT];
} Samples;

typedef struct Computation Computation;

// Its inputs are the circuit's first variables, and the rest are junk. NULL if it has floats, more than 64 bits or very
// many gates.
const Computation *computation_of(Arena *arena, Circuit *circuit, Datum result, uint32_t input_count);

// Computes the first `count` samples.
void computation_run(const Computation *computation, const Samples *const *inputs, uint32_t count, Samples *result);

uint64_t samples_hash(const Samples *samples, uint32_t count);

// Seeded, so that a description always gets the same rules.
uint64_t samples_random(uint64_t *state);

static inline uint64_t samples_mask(uint32_t width) {
    return (uint64_t)number_mask(width);
}

static inline int64_t samples_signed(uint64_t bits, uint32_t width) {
    return (int64_t)(uint64_t)number_sign_extend(bits, width);
}
