// The memory functions that a C compiler may call even in a freestanding program.
// Compile with -ffreestanding, or the compiler turns each loop into a call to the function that holds it.
// Defines: memcpy memmove memset memcmp
#include <stddef.h>
#include <stdint.h>

void *memcpy(void *restrict destination, const void *restrict source, size_t size) {
    unsigned char *to = destination;
    const unsigned char *from = source;
    while (size--)
        *to++ = *from++;
    return destination;
}

void *memmove(void *destination, const void *source, size_t size) {
    unsigned char *to = destination;
    const unsigned char *from = source;
    if ((uintptr_t)to < (uintptr_t)from) {
        while (size--)
            *to++ = *from++;
    } else {
        while (size--)
            to[size] = from[size];
    }
    return destination;
}

void *memset(void *destination, int byte, size_t size) {
    unsigned char *to = destination;
    while (size--)
        *to++ = (unsigned char)byte;
    return destination;
}

int memcmp(const void *left, const void *right, size_t size) {
    const unsigned char *a = left;
    const unsigned char *b = right;
    for (; size; size--, a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}
