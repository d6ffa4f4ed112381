// Text that grows at its end.
#ifndef CG_SUPPORT_TEXT_H
#define CG_SUPPORT_TEXT_H

#include "support/failure.h"

#include <stddef.h>
#include <stdint.h>

// Empty when `failure` is set and the rest is zero. It is kept outside the arenas because a module's assembly is large,
// and would leave each outgrown copy behind. `bytes` is not terminated.
typedef struct {
    Failure *failure;
    char *bytes;
    size_t length, capacity;
} CgText;

void cg_text_bytes(CgText *text, const char *bytes, size_t length);
void cg_text_string(CgText *text, const char *string);
void cg_text_character(CgText *text, char character);
void cg_text_integer(CgText *text, int64_t number);
void cg_text_printf(CgText *text, const char *format, ...) PRINTF_LIKE(2, 3);
void cg_text_release(CgText *text);

enum { NUMBER_LENGTH = 24 };

// Writes the number at the end of `digits`, and gives its start. It is several times as fast as snprintf.
char *cg_text_spell_integer(char digits[NUMBER_LENGTH], int64_t number);

#endif
