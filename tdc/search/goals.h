// What the search looks for. A goal is a pattern in the shape that lowering leaves, with the small programs that show
// what a rule for it is worth.
#pragma once

#include "tdc/search/phrase.h"
#include "tdc/search/vocabulary.h"

// Each round's rules are in place when the next asks what its goals cost.
typedef enum { ROUND_BASICS, ROUND_CONSTANTS, ROUND_IDIOMS, ROUND_SHAPES, ROUND_COUNT } GoalRound;

// A function that returns the value, or branches on it if it is a condition.
typedef struct {
    Phrase phrase;
    int64_t constant; // for $k
    bool is_address;  // it loads from the value instead
} GoalProbe;

typedef struct {
    Phrase phrase;
    const SearchVocabulary *vocabulary;
    const NumberDomain *domain; // of its constant or symbol, or null
    GoalRound round;
    uint32_t longest; // the most instructions that are worth trying; 0 if it only has probes, to watch for harm
    bool is_address;  // it may also end in a form of address
    bool is_chain;    // each instruction takes the next two variables
    const GoalProbe *probes;
    uint32_t probe_count;
} SearchGoal;

typedef ARRAY(const SearchGoal *) Goals;

enum { LONGEST_SEQUENCE = 6 };

// These last as long as the repertoire. The general come first.
void goals_add_common(Goals *goals, Repertoire *repertoire);
// Only the operations that one instruction might do.
void goals_add_operations(Goals *goals, Repertoire *repertoire);
// For a phrase whose types are all written out.
void goals_add_shape(Goals *goals, Repertoire *repertoire, const char *text);

static inline bool goal_is_condition(const SearchGoal *goal) {
    return goal->phrase.term->type->size == 1;
}
