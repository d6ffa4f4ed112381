// A struct as an unnamed argument, which many conventions treat apart.
// May lack: variadic
// Needs: variadic structs
#include "suite.h"

#include <stdarg.h>

typedef struct {
    int16_t low, high;
} Halves;

APART static int32_t spread(int first, ...) {
    va_list arguments;
    va_start(arguments, first);
    Halves halves = va_arg(arguments, Halves);
    first += va_arg(arguments, int);
    va_end(arguments);
    return halves.high - halves.low + first;
}

int main(void) {
    EXPECT(spread(1, (Halves){S16(-5), 300}, 20), 326);
    return 0;
}
