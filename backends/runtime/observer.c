#include "observer.h"

#include "ir/print.h"
#include "mir/text.h"

#include <string.h>

uint32_t cg_observer_find_passes(Context *context, const char *name) {
    return strcmp(name, "all") == 0 ? UINT32_MAX : 1U << cg_passes_find(context, name);
}

void cg_observe_time(const Context *context, PassId pass) {
    Observer *observer = context->observer;
    if (!observer || !observer->timing)
        return;
    clock_t now = clock();
    observer->ticks[pass] += now - observer->last_tick;
    observer->last_tick = now;
}

void cg_observe_pass(Context *context, PassId pass, const Function *function, const Code *code) {
    Observer *observer = context->observer;
    cg_observe_time(context, pass);
    if (!observer || !(observer->shown >> pass & 1))
        return;
    observer->text.length = 0;
    cg_text_printf(&observer->text, "; after %s\n", cg_passes_name(pass));
    if (code)
        cg_code_print(code, &observer->text);
    else
        cg_function_print(context, function, &observer->text);
    (void)fwrite(observer->text.bytes, 1, observer->text.length, observer->log);
}

static clock_t report_time(const Observer *observer, const char *name, clock_t ticks) {
    (void)fprintf(observer->log, "%-10s %9.1f ms\n", name, (double)ticks * 1000.0 / CLOCKS_PER_SEC);
    return ticks;
}

void cg_observer_report_times(const Observer *observer) {
    if (!observer->timing)
        return;
    clock_t total = 0;
    for (PassId pass = 0; cg_passes_name(pass); pass++)
        total += report_time(observer, cg_passes_name(pass), observer->ticks[pass]);
    total += report_time(observer, "print", observer->ticks[TIME_OF_PRINTING]);
    report_time(observer, "total", total);
}
