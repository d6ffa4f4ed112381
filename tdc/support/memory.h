// Heap allocation that does not return when memory runs out, so that callers need no failure path.
#pragma once

#include <stddef.h>

void *memory_allocate(size_t size);
void *memory_zeroed(size_t count, size_t size);
void *memory_resize(void *block, size_t size);
_Noreturn void memory_exhausted(void);

// Zeroed room for a table or an arena. A large one has huge pages of its own, and they go back to the system with it.
enum { MEMORY_HUGE_PAGE = 2 << 20 };
void *memory_take_block(size_t size);
void memory_return_block(void *block, size_t size);

// For what another library has allocated.
static inline void *memory_checked(void *block) {
    if (!block)
        memory_exhausted();
    return block;
}
