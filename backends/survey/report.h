// One self-contained HTML page about a machine, with its default features.
#pragma once

#include "backends/runtime/machine/tables.h"
#include "tdc/rules/selection.h"
#include "tdc/support/text.h"

void report_write(Text *out, const Machine *machine, const Selection *selection);

// ---- For the files that write its sections ----

typedef struct {
    Text *out;
    const Machine *machine;
    const Selection *selection;
    const Target *target;
    Arena arena;
} Page;

// The text as HTML, also fit for an attribute. It lasts as long as the page.
const char *page_escape(Page *page, const char *text);

void page_write_registers(Page *page);  // report_registers.c
void page_write_classes(Page *page);    // report_classes.c
void page_write_routes(Page *page);     // report_classes.c
void page_write_operations(Page *page); // report_operations.c
