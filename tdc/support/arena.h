// Memory for objects that die together. A zeroed Arena is empty and ready.
// Under AddressSanitizer each object is fenced, so that an overrun is seen.
#pragma once

#include <stddef.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { ARENA_FENCE = 16 };
#define ARENA_POISON(address, size) ASAN_POISON_MEMORY_REGION(address, size)
#else
enum { ARENA_FENCE = 0 };
#define ARENA_POISON(address, size) ((void)0)
#endif

typedef struct ArenaBlock ArenaBlock;

typedef struct {
    char *next;
    size_t left;
    size_t reserved; // bytes taken from the system
    ArenaBlock *oldest, *newest;
} Arena;

enum { ARENA_ALIGNMENT = 8 };

void arena_add_block(Arena *arena, size_t needed);

// The object is zeroed.
static inline void *arena_allocate(Arena *arena, size_t size) {
    size_t padded = (size + ARENA_FENCE + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    if (padded >= arena->left)
        arena_add_block(arena, padded);
    char *object = arena->next;
    arena->next += padded;
    arena->left -= padded;
    ARENA_POISON(object + size, padded - size);
    return object;
}

static inline void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length); // adds the final NUL
__attribute__((format(printf, 2, 3))) char *arena_format(Arena *arena, const char *format, ...);
void arena_free(Arena *arena);
// The objects that are older than this one are no longer needed.
void arena_free_before(Arena *arena, const void *object);

#define ARENA_NEW(arena, type) ((type *)arena_allocate((arena), sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_allocate((arena), sizeof(type) * (size_t)(count)))
