// The plainest Algebra, which judges the others: every value is at hand, and what is arbitrary is drawn from a seeded
// generator. Its only symbols are values that are too wide for a Number, which it can slice and join.
#pragma once

#include "tdc/lint/circuit.h"
#include "tdc/lint/floats.h"

typedef struct {
    Algebra algebra; // first, so that its functions can find the rest
    uint64_t random; // the state of the generator
    uint64_t seed;   // decides what registers and memory hold at first
    JunkKind junk;   // what arbitrary bits are
    Arena wide_values;
} Numbers;

Numbers numbers_new(void);
// Frees the values of more than 128 bits. It can go on being used.
void numbers_forget(Numbers *numbers);

uint64_t numbers_random(Numbers *numbers);
