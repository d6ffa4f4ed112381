// Builds a description from text on top of the standard library. Criterion gives each test a process, and so its own.
#pragma once

#include "tdc/embedded.h"
#include "tdc/infer/typed_rules.h"

#include <criterion/criterion.h>

static Sources sources;
static Diagnostics diagnostics;
static Records *records;
static Description description;

static inline void forget_description(void) {
    description_free(&description);
    records_free(records);
    records = NULL;
    diagnostics_free(&diagnostics);
    sources_free(&sources);
}

// The text must have no errors.
static inline const Target *describe(const char *body) {
    forget_description();
    sources = (Sources){.builtins = embedded_library.files, .builtin_count = embedded_library.count};
    diagnostics = (Diagnostics){.sources = &sources, .stream = stderr};
    Text text = {0};
    text_format(&text, "include \"tdc/Target.td\"\n%s", body);
    const SourceFile *file = sources_add(&sources, "test.td", text.bytes, text.length);
    text_free(&text);
    records = records_read(&sources, file, &(RecordOptions){0}, &diagnostics);
    cr_assert(records && description_build(&description, records, &diagnostics), "%s", body);
    return description.target;
}
