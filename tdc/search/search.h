// Searches short sequences of a machine's instructions for those that compute a goal.
//
// It builds up from the goal's variables: first every value that one instruction makes of them, then every value that
// takes two, and so on. A value is known by its samples, and of equal values only the cheapest is built on. Goals with
// the same variables share all that work. What comes out has only been tested, on some hundreds of samples.
#pragma once

#include "tdc/search/sequence.h"

typedef struct {
    const SearchGoal *goal;
    int64_t bound;    // a rule must cost less,
    int64_t bytes;    // or as much if it has fewer than these
    uint32_t longest; // in instructions, if that is fewer than the goal's own limit
    bool is_gap;      // nothing compiles it now, so it is worth a longer search
} Wish;

typedef struct {
    const SearchGoal *goal;
    WrittenRule rule;
    const Outlet *ending;                 // where it leaves its result
    const TargetInstruction *instruction; // its first, or null
    uint32_t instruction_count;
} Discovery;

typedef ARRAY(Discovery) Discoveries;

enum { SEARCH_GAP_FACTOR = 10 };

typedef struct {
    uint64_t limit; // how many sequences to try for one set of goals; SEARCH_GAP_FACTOR times as many for a gap
    void (*show_progress)(void *context, uint32_t done, uint32_t total); // may be null
    void *context;
    uint32_t count, cut_count; // of searches so far, and of those that the limit ended
} SearchEffort;

// Adds the cheapest rules for each wish, in the order of the wishes. They last as long as the repertoire.
void search_wishes(Discoveries *discoveries, Repertoire *repertoire, const Wish *wishes, uint32_t count,
                   SearchEffort *effort);
