#include "machine/warning.h"

#include <inttypes.h>
#include <stdarg.h>

bool cg_warning_is_new(Context *context, const char *kind) {
    Span words = cg_span_of(kind);
    if (!context->warnings || cg_name_table_find(&context->warned, words))
        return false;
    words.text = cg_arena_text(&context->worker_arena, words.text, words.length);
    cg_name_table_enter(&context->warned, &context->worker_arena, words);
    return !context->only_counts_warnings;
}

void cg_warn_at(Context *context, uint32_t line, const char *format, ...) {
    char text[sizeof context->failure.message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    if (!cg_warning_is_new(context, text))
        return;
    const char *file = context->failure.file;
    if (file && line)
        (void)fprintf(context->warnings, "%s:%" PRIu32 ": ", file, line);
    else if (file)
        (void)fprintf(context->warnings, "%s: ", file);
    (void)fprintf(context->warnings, "warning: %s\n", text);
}
