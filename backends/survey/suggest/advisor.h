// What the parts of --suggest share.
#pragma once

#include "backends/survey/suggest/prices.h"
#include "backends/survey/suggest/suggest.h"
#include "tdc/search/search.h"

// A small function whose price shows what rules are worth.
typedef struct {
    CgSource source;
    const char *title; // what it computes; null for one of the linter's probes
    CodePrice first;   // with none of the rules that are being weighed
    CodePrice latest;  // with all those that are left
    bool is_in_workload;
} Gauge;

typedef ARRAY(Gauge *) Gauges;

typedef enum {
    PROPOSAL_OPEN,
    PROPOSAL_DROPPED, // as of no use, unless the choice is made again
    PROPOSAL_REFUSED, // as wrong
    PROPOSAL_ADOPTED,
} ProposalState;

typedef struct {
    Discovery discovery;
    ProposalState state;
    uint32_t end;         // of its text, in the amended description
    const Record *record; // there
    RuleStanding standing;
    bool is_tested;

    const Gauge *witness;    // that gains most by it
    CodePrice with, without; // of that
    const char *features;    // with which it was priced, to open a comment
    int64_t saved;           // in the user's programs
    uint32_t enabled;        // functions of those that compile only with it
} Proposal;

// The description with the proposals at its end.
typedef struct {
    Sources sources;
    Diagnostics diagnostics;
    Records *records;
    Description description;

    // For the latest trial.
    Selection *selection;
    TypedRules rules;
    Arena tables;
} Amended;

// One of the user's IR files.
typedef struct {
    uint32_t function_count;
    CodePrice *first, *latest;
    bool *is_touched; // its price is not the same with the rules as without
} WeighedProgram;

typedef struct {
    const Selection *selection;
    const Machine *machine;
    const SuggestOptions *options;
    Diagnostics *diagnostics;
    Arena arena;
    SearchEffort effort;
    const char *activity; // for progress

    ARRAY(Proposal *) proposals; // in the order of their goals, so the general come first
    Amended amended;
    WeighedProgram *programs;
    bool leaves_gaps;

    // For the features in hand.
    FeatureSet features;
    Map gauges; // by the hash of their text
    Gauges workload;
} Advisor;

// `context` is the advisor.
void advisor_show_progress(void *context, uint32_t done, uint32_t total);

// ---- gauges.c ----

Gauge *gauge_of_probe(Advisor *advisor, const GoalProbe *probe);
// Gives an array that the caller frees.
CodePrice *gauges_price(const Advisor *advisor, const Machine *machine, Gauges gauges);
void gauges_add_to_workload(Advisor *advisor, const SearchGoal *goal);

// ---- amending.c ----

// Reads the description again with all the proposals, and refuses those that it objects to or that fail their tests.
void amend(Advisor *advisor);
void amended_free(Amended *amended);

// The compiler with the proposals that are open or adopted. It lasts until the next trial, or the next reading.
const Machine *trial(Advisor *advisor);

// Proves the open proposals, or with `only_tests` tries those that are new. Gives how many it has refused.
uint32_t proposals_check(Advisor *advisor, bool only_tests);

// Appends its text, after those of its definitions that `defined` lacks.
void proposal_write_definitions(Text *out, const Proposal *proposal, Map *defined);

// ---- choice.c ----

// Adopts those of the open proposals that make code cheaper, and refuses the rest.
void choose_proposals(Advisor *advisor, bool weighs_programs);

// ---- programs.c ----

bool programs_open(Advisor *advisor); // false after an error
void programs_add_shapes(Advisor *advisor, const Machine *machine, Goals *goals, Repertoire *repertoire);
// Sets their latest prices, and learns which functions the rules touch.
void programs_price(Advisor *advisor, const Machine *machine);
// Sets what the proposal does for them, given a machine that lacks it.
void programs_weigh(Advisor *advisor, const Machine *without, Proposal *proposal);

// ---- advice.c ----

void advice_write(Text *out, Advisor *advisor);
