// One search, for goals that have the same variables: what its parts share.
#pragma once

#include "tdc/search/search.h"

enum { BATCH_COUNT = 16, CONSTANT_LIMIT = 24, CATCH_LIMIT = 12, QUICK_SAMPLES = 4 };

// The best rule so far that ends in one way, with its variables in certain classes.
typedef struct {
    Discovery discovery;
    uint64_t kind; // stands for where it leaves its result, and where it takes a carry from
    const TargetClass *classes[PHRASE_VARIABLE_LIMIT];
    int64_t cost, awkwardness;
} Catch;

typedef struct {
    Wish wish;
    const Computation *value, *is_undefined;
    Samples samples;
    uint64_t hash;
    Catch catches[CATCH_LIMIT];
    uint32_t catch_count;
} Quarry;

typedef struct {
    int64_t items[CONSTANT_LIMIT];
    uint32_t count;
} HuntConstants;

// Values for each variable. The search runs on the first batch, and checks its catches on the others.
typedef struct {
    Samples variables[PHRASE_VARIABLE_LIMIT];
} SampleBatch;

typedef ARRAY(const SoughtValue *) SoughtValues;

typedef struct {
    Repertoire *repertoire;
    Arena arena;
    const SearchGoal *model; // the first goal, which has the variables and the domain of all
    ARRAY(Quarry *) quarries;
    HuntConstants constants;
    SampleBatch *batches[BATCH_COUNT];
    Map numbers; // what can be given to an immediate, by its type and its formula
} Hunt;

// ---- inputs.c ----

// The numbers that are worth trying as immediates.
HuntConstants inputs_constants(const SearchGoal *goal);

// It is drawn when it is first wanted, such that each goal is defined.
const SampleBatch *inputs_batch(Hunt *hunt, uint32_t index);

// The values that need no instruction.
void inputs_leaves(Hunt *hunt, SoughtValues *leaves);
// For an immediate or a symbol.
const SoughtValues *inputs_numbers(Hunt *hunt, const Port *port);

// Computes a value that no step makes. False if it is a number that the port, unless that is null, does not take.
bool inputs_compute(const Hunt *hunt, const SoughtValue *leaf, const Port *port, const SampleBatch *batch,
                    Samples *result);

// Computes an outlet. Flags that it does not state get junk.
void inputs_run(const Outlet *outlet, const Samples *const *inputs, uint32_t count, Samples *result);

// ---- enumerate.c ----

// Gives false if the limit ended it.
bool enumerate(Hunt *hunt, uint64_t limit);

// ---- catches.c ----

void quarry_compute(const Quarry *quarry, const SampleBatch *batch, Samples *result);

// Is given a value that has the quarry's samples. Keeps it if it passes more tests and is among the best.
void quarry_offer(Hunt *hunt, Quarry *quarry, const SoughtValue *value);
