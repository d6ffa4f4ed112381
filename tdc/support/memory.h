// Heap allocation that does not return when memory runs out, so that callers need no failure path.
#pragma once

#include <stddef.h>

void *memory_allocate(size_t size);
void *memory_zeroed(size_t count, size_t size);
void *memory_resize(void *block, size_t size);
_Noreturn void memory_exhausted(void);

// For what another library has allocated.
static inline void *memory_checked(void *block) {
    if (!block)
        memory_exhausted();
    return block;
}
