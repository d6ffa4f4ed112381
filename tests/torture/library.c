// The C library functions that many torture tests call, for a freestanding machine. They are weak, since some tests
// define their own.
#include "include/stdlib.h"
#include "include/string.h"

#define WEAK __attribute__((weak))

enum { HEAP_SIZE = sizeof(int) == 2 ? 4096 : 30000, BLOCK_ALIGNMENT = 16 };

WEAK void *malloc(size_t size) {
    static _Alignas(BLOCK_ALIGNMENT) char heap[HEAP_SIZE];
    static size_t used;
    if (size > sizeof heap - used)
        return NULL;
    char *block = heap + used;
    used += (size + BLOCK_ALIGNMENT - 1) / BLOCK_ALIGNMENT * BLOCK_ALIGNMENT;
    return block;
}

// No block is used twice, so each still holds zeros.
WEAK void *calloc(size_t count, size_t size) {
    return malloc(count * size);
}

WEAK void free(void *block) {
    (void)block;
}

WEAK int abs(int value) {
    return value < 0 ? -value : value;
}

WEAK void *memchr(const void *bytes, int byte, size_t size) {
    for (const unsigned char *next = bytes; size; size--, next++)
        if (*next == (unsigned char)byte)
            return (void *)next;
    return NULL;
}

WEAK size_t strlen(const char *text) {
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

WEAK char *strchr(const char *text, int character) {
    return memchr(text, character, strlen(text) + 1);
}

WEAK int strncmp(const char *left, const char *right, size_t size) {
    for (size_t i = 0; i < size && (left[i] || right[i]); i++)
        if (left[i] != right[i])
            return (unsigned char)left[i] - (unsigned char)right[i];
    return 0;
}

WEAK int strcmp(const char *left, const char *right) {
    return strncmp(left, right, (size_t)-1);
}

WEAK char *strncpy(char *destination, const char *source, size_t size) {
    size_t i = 0;
    for (; i < size && source[i]; i++)
        destination[i] = source[i];
    for (; i < size; i++)
        destination[i] = 0;
    return destination;
}

WEAK char *strcpy(char *destination, const char *source) {
    return strncpy(destination, source, strlen(source) + 1);
}
