#include "support/span.h"

#include <string.h>

Span cg_span_of(const char *string) {
    return (Span){string, (uint32_t)strlen(string)};
}

uint32_t cg_hexadecimal_digit(char character) {
    if (character >= '0' && character <= '9')
        return (uint32_t)(character - '0');
    int lower_case = character | 0x20;
    return lower_case >= 'a' && lower_case <= 'f' ? (uint32_t)(lower_case - 'a' + 10) : 16;
}
