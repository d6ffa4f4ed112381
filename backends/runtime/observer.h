// Lets a user watch the passes: it shows a function after one of them, and times each.
#ifndef CG_OBSERVER_H
#define CG_OBSERVER_H

#include "mir/code.h"
#include "support/text.h"

#include <stdio.h>
#include <time.h>

typedef enum {
    STAGE_READ,
    STAGE_PROMOTE,
    STAGE_LOWER,
    STAGE_SELECT,
    STAGE_ALLOCATE,
    STAGE_FINISH,
    STAGE_PRINT,
    STAGE_COUNT,
} Stage;

typedef struct Observer {
    FILE *log;
    uint32_t shown; // a bit for each Stage
    bool timing;
    clock_t last_tick, ticks[STAGE_COUNT];
    CgText text;
} Observer;

// The bits of the stages that `pass` names. Fails if there are none.
uint32_t cg_observer_find_stages(Context *context, const char *pass);

// Each says that a stage has just ended. `observer` may be NULL.
void cg_observe_time(Observer *observer, Stage stage);
void cg_observe_function(Observer *observer, Context *context, Stage stage, const Function *function);
void cg_observe_code(Observer *observer, const Context *context, Stage stage, const Code *code);

void cg_observer_report_times(const Observer *observer);

#endif
