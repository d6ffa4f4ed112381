// Unnamed arguments. clang reads them by its own idea of a va_list, which the description's VarArgs must share.
// May lack: variadic
#include "suite.h"

#include <stdarg.h>

APART static uint32_t read_list(const char *format, va_list arguments) {
    uint32_t sum = 0;
    for (; *format; format++) {
        if (*format == 'i')
            sum = mix(sum, (uint32_t)va_arg(arguments, int));
        else if (*format == 'w')
            sum = mix(sum, va_arg(arguments, uint32_t));
        else if (*format == 'l')
            sum = mix(sum, (uint32_t)(va_arg(arguments, uint64_t) >> 16));
        else
            sum = mix(sum, *va_arg(arguments, const uint8_t *));
    }
    return sum;
}

APART static uint32_t read_twice(const char *format, ...) {
    va_list arguments, copy;
    va_start(arguments, format);
    va_copy(copy, arguments);
    uint32_t sum = read_list(format, arguments);
    sum = mix(sum, read_list(format, copy));
    va_end(copy);
    va_end(arguments);
    return sum;
}

APART int after_many(int a, int b, int c, int d, int e, int f, int g, int h, int i, ...) {
    va_list arguments;
    va_start(arguments, i);
    int last = va_arg(arguments, int);
    va_end(arguments);
    return a + b + c + d + e + f + g + h + i - last;
}

int main(void) {
    uint8_t byte = U8(200);
    EXPECT(read_twice("i", S16(-3)), 0xffffffbc);
    EXPECT(read_twice("lilwp", (uint64_t)0x123456789abc, 7, (uint64_t)-1 << 20, U32(70000), &byte), 0x5c78d3b9);
    EXPECT(read_twice("iiiiiiiiiw", 1, 2, 3, 4, 5, 6, 7, 8, 9, U32(0x80000000)), 0xd6dc2a6a);
    EXPECT((int32_t)after_many(1, 2, 3, 4, 5, 6, 7, 8, S8(9), 100), 0xffffffc9);
    return 0;
}
