// The code generator is a library, so it cannot exit. All its memory is in arenas that the context owns, which lets
// the first error jump straight back to the entry point without leaking.
#ifndef CG_SUPPORT_FAILURE_H
#define CG_SUPPORT_FAILURE_H

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __GNUC__
#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#else
#define PRINTF_LIKE(format_index, first_index)
#endif

typedef struct {
    jmp_buf exit;
    const char *file; // the input being worked on, or NULL
    char message[2048];
} Failure;

// Words the message as "FILE:LINE: error: ..." and jumps to `exit`. Line 0 means that no line is to blame.
_Noreturn void cg_fail_at(Failure *failure, uint32_t line, const char *format, ...) PRINTF_LIKE(3, 4);

// Gives false if the work fails, and keeps `exit` for the next failure.
bool cg_attempt(Failure *failure, void (*work)(void *data), void *data);

#endif
