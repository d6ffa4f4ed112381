#include "support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *room_for(CgText *text, size_t length) {
    if (text->capacity - text->length <= length) {
        size_t capacity = 2 * (text->length + length) + 256;
        char *bytes = realloc(text->bytes, capacity);
        if (!bytes)
            cg_fail_at(text->failure, 0, "out of memory");
        text->bytes = bytes;
        text->capacity = capacity;
    }
    return text->bytes + text->length;
}

void cg_text_bytes(CgText *text, const char *bytes, size_t length) {
    memcpy(room_for(text, length), bytes, length);
    text->length += length;
}

void cg_text_string(CgText *text, const char *string) {
    cg_text_bytes(text, string, strlen(string));
}

void cg_text_character(CgText *text, char character) {
    *room_for(text, 1) = character;
    text->length++;
}

char *cg_text_spell_integer(char digits[NUMBER_LENGTH], int64_t number) {
    char *start = &digits[NUMBER_LENGTH - 1];
    uint64_t magnitude = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    *start = '\0';
    do
        *--start = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
    if (number < 0)
        *--start = '-';
    return start;
}

void cg_text_integer(CgText *text, int64_t number) {
    char digits[NUMBER_LENGTH];
    cg_text_string(text, cg_text_spell_integer(digits, number));
}

void cg_text_printf(CgText *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *room = room_for(text, length);
    va_start(arguments, format);
    (void)vsnprintf(room, length + 1, format, arguments);
    va_end(arguments);
    text->length += length;
}

void cg_text_release(CgText *text) {
    free(text->bytes);
    *text = (CgText){.failure = text->failure};
}
