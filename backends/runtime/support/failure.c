#include "support/failure.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void cg_fail_at(Failure *failure, uint32_t line, const char *format, ...) {
    char *message = failure->message;
    size_t size = sizeof failure->message;
    if (failure->file && line)
        (void)snprintf(message, size, "%s:%" PRIu32 ": error: ", failure->file, line);
    else if (failure->file)
        (void)snprintf(message, size, "%s: error: ", failure->file);
    else
        (void)snprintf(message, size, "error: ");

    size_t used = strlen(message);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + used, size - used, format, arguments);
    va_end(arguments);
    longjmp(failure->exit, 1);
}

bool cg_attempt(Failure *failure, void (*work)(void *data), void *data) {
    jmp_buf outer;
    memcpy(outer, failure->exit, sizeof outer);
    volatile bool is_done = false;
    if (!setjmp(failure->exit)) {
        work(data);
        is_done = true;
    }
    memcpy(failure->exit, outer, sizeof outer);
    return is_done;
}
