// Stands between a torture test and the heap, to tell whether the test failed for want of memory.
#include "include/stdlib.h"

enum { NO_MEMORY = 77 }; // as in verdicts.py

static void *checked(void *block) {
    if (!block)
        exit(NO_MEMORY);
    return block;
}

void *checked_malloc(size_t size) {
    return checked(malloc(size));
}

void *checked_calloc(size_t count, size_t size) {
    return checked(calloc(count, size));
}
