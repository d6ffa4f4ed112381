// Lets a user watch the passes: it shows a function after one of them, and times each.
#ifndef CG_OBSERVER_H
#define CG_OBSERVER_H

#include "passes.h"
#include "support/text.h"

#include <time.h>

enum { MOST_PASSES = 32 };

// For timing, skimming a file counts as part of the first pass, and output has a place of its own.
enum { TIME_OF_READING = 0, TIME_OF_PRINTING = MOST_PASSES };

typedef struct Observer {
    FILE *log;
    uint32_t shown; // a bit for each pass
    bool timing;
    clock_t last_tick, ticks[MOST_PASSES + 1];
    CgText text;
} Observer;

// The bits of the passes that `name` stands for. Fails if there are none.
uint32_t cg_observer_find_passes(Context *context, const char *name);

// Charges the time since the last call to a pass. Here and below, Context.observer may be NULL.
void cg_observe_time(const Context *context, PassId pass);

// Says that a pass has just ended. It left `code`, or else `function`.
void cg_observe_pass(Context *context, PassId pass, const Function *function, const Code *code);

void cg_observer_report_times(const Observer *observer);

#endif
