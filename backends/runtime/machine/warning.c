#include "machine/warning.h"

#include <inttypes.h>
#include <stdarg.h>

void cg_warn_at(Context *context, uint32_t line, const char *format, ...) {
    if (!context->warnings)
        return;
    char text[sizeof context->failure.message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    Span words = cg_span_of(text);
    if (cg_name_table_find(&context->warned, words))
        return;
    words.text = cg_arena_text(&context->worker_arena, words.text, words.length);
    cg_name_table_enter(&context->warned, &context->worker_arena, words);
    const char *file = context->failure.file;
    if (file && line)
        (void)fprintf(context->warnings, "%s:%" PRIu32 ": ", file, line);
    else if (file)
        (void)fprintf(context->warnings, "%s: ", file);
    (void)fprintf(context->warnings, "warning: %s\n", text);
}
