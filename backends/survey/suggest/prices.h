// What compiled code costs, and what it is made of. The runtime's headers cannot be mixed with tdc's, so this speaks
// only of the tables.
#pragma once

#include "backends/runtime/cg.h"
#include "backends/runtime/machine/tables.h"

// What a routine is taken to cost, besides its call.
enum { PRICE_OF_ROUTINE = 160 };

// Of a function, without its returns. An instruction in a loop counts as often as it is thought to run.
typedef struct {
    uint64_t failure; // 0 if it compiles; otherwise it stands for the reason
    int64_t cost, bytes;
    bool loops, calls;
} CodePrice;

// IR files that are compiled as one module.
typedef struct {
    const CgSource *sources;
    uint32_t source_count;
    bool are_probes;     // then their stores are left out of a price, and they have just the `features`
    FeatureSet features; // otherwise the IR may change those
} PricedCode;

// Sets an entry for each function in order, but for those that `wanted` has false for, unless that is null.
void prices_take(const Machine *machine, PricedCode code, const bool *wanted, CodePrice *prices);

// Counts the functions. If the IR cannot be read, gives false and puts the message in `error`.
bool prices_count(const Machine *machine, PricedCode code, uint32_t *count, char *error, size_t room);

// Is given each small tree of operations in the lowered code, as tdc/search/phrase.h writes it, and how often it runs.
typedef void ShapeVisitor(void *visitor, const char *shape, uint32_t weight);
void prices_visit_shapes(const Machine *machine, PricedCode code, ShapeVisitor *visit, void *visitor);
