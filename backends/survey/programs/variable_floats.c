// Floats as unnamed arguments, which many conventions treat apart.
// May lack: variadic
#include "suite.h"

#include <stdarg.h>

APART static int32_t total(int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    int32_t sum = 0;
    while (count--)
        sum += (int32_t)(float)va_arg(arguments, double) + va_arg(arguments, int);
    va_end(arguments);
    return sum;
}

int main(void) {
    EXPECT(total(S8(2), 1000.5, 1, -20.0, 2), 983);
    EXPECT(total(S8(9), 1.0, 1, 2.0, 2, 4.0, 3, 8.0, 4, 16.0, 5, 32.0, 6, 64.0, 7, 128.0, 8, 256.0, 9), 556);
    return 0;
}
