#include "observer.h"

#include "emit/print.h"
#include "ir/print.h"

#include <string.h>

static const char *const stage_names[STAGE_COUNT] = {"read",     "promote", "lower", "select",
                                                     "allocate", "finish",  "print"};

uint32_t cg_observer_find_stages(Context *context, const char *pass) {
    if (strcmp(pass, "all") == 0)
        return UINT32_MAX;
    for (uint32_t stage = 0; stage < STAGE_PRINT; stage++)
        if (strcmp(pass, stage_names[stage]) == 0)
            return 1U << stage;
    cg_fail_at(&context->failure, 0,
               "there is no pass '%s'; choose read, promote, lower, select, allocate, finish or all", pass);
}

void cg_observe_time(Observer *observer, Stage stage) {
    if (!observer || !observer->timing)
        return;
    clock_t now = clock();
    observer->ticks[stage] += now - observer->last_tick;
    observer->last_tick = now;
}

static bool starts_showing(Observer *observer, Stage stage) {
    cg_observe_time(observer, stage);
    if (!observer || !(observer->shown >> stage & 1))
        return false;
    (void)fprintf(observer->log, "; after %s\n", stage_names[stage]);
    return true;
}

void cg_observe_function(Observer *observer, Context *context, Stage stage, const Function *function) {
    if (!starts_showing(observer, stage))
        return;
    observer->text.length = 0;
    cg_function_print(context, function, &observer->text);
    (void)fwrite(observer->text.bytes, 1, observer->text.length, observer->log);
}

void cg_observe_code(Observer *observer, const Context *context, Stage stage, const Code *code) {
    if (starts_showing(observer, stage))
        cg_print_unfinished(context, code, observer->log);
}

void cg_observer_report_times(const Observer *observer) {
    if (!observer->timing)
        return;
    const double tick = 1000.0 / CLOCKS_PER_SEC;
    double total = 0;
    for (uint32_t stage = 0; stage < STAGE_COUNT; stage++) {
        total += (double)observer->ticks[stage] * tick;
        (void)fprintf(observer->log, "%-10s %9.1f ms\n", stage_names[stage], (double)observer->ticks[stage] * tick);
    }
    (void)fprintf(observer->log, "%-10s %9.1f ms\n", "total", total);
}
