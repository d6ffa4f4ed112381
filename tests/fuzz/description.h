// What the fuzzers of descriptions share.
#pragma once

#include "tdc/embedded.h"
#include "tdc/records/records.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

// The fuzzer must not wander through the file system.
static inline bool mentions_include(const uint8_t *bytes, size_t length) {
    static const char word[] = "include";
    for (size_t i = 0; i + sizeof word - 1 <= length; i++)
        if (memcmp(bytes + i, word, sizeof word - 1) == 0)
            return true;
    return false;
}

// Gives `use` the records of the preface and the bytes, if they have any. Aborts if a message has no place.
static inline int fuzz_description(const char *preface, const uint8_t *bytes, size_t length,
                                   void (*use)(Records *, Diagnostics *)) {
    if (mentions_include(bytes, length))
        return -1;
    FILE *sink = fopen("/dev/null", "w");
    if (!sink)
        abort();
    Text text = {0};
    text_append(&text, preface);
    text_append_bytes(&text, (const char *)bytes, length);
    Sources sources = {.builtins = embedded_library.files, .builtin_count = embedded_library.count};
    Diagnostics diagnostics = {.sources = &sources, .stream = sink};
    const SourceFile *file = sources_add(&sources, "fuzz.td", text_contents(&text), text.length);
    Records *records = records_read(&sources, file, &(RecordOptions){.step_limit = 5000000}, &diagnostics);
    if ((records == NULL) != (diagnostics.error_count > 0) ||
        (diagnostics.findings.count && diagnostics.findings.items[0].location == NO_LOCATION))
        abort();
    if (records)
        use(records, &diagnostics);
    records_free(records);
    diagnostics_free(&diagnostics);
    sources_free(&sources);
    text_free(&text);
    fclose(sink);
    return 0;
}
