// A stretch of some other text, and what everything that scans text needs.
#ifndef CG_SUPPORT_SPAN_H
#define CG_SUPPORT_SPAN_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *text; // not copied, and not terminated
    uint32_t length;
} Span;

// For "%.*s" in a message.
#define SPAN_ARGUMENTS(span) (int)((span).length < 200 ? (span).length : 200), (span).text

Span cg_span_of(const char *string);

static inline bool cg_span_equal(Span first, Span second) {
    return first.length == second.length && memcmp(first.text, second.text, first.length) == 0;
}

static inline bool cg_span_is(Span span, const char *string) {
    return span.length == strlen(string) && memcmp(span.text, string, span.length) == 0;
}

// The value of a hexadecimal digit, or 16 if the character is none.
uint32_t cg_hexadecimal_digit(char character);

#endif
