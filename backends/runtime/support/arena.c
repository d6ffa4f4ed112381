#include "support/arena.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// Under AddressSanitizer each object has a fence after it, and no chunk is used twice, so that an overrun or a use
// after a reset is seen.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { FIRST_CHUNK_SIZE = 1 << 14, CHUNK_SIZE = 1 << 14, FENCE = 32, KEEPS_CHUNKS = false };
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
// Most functions need only the first chunk. The others are large, so that the arrays of a long function fit in them
// too, and the next pass finds those pages ready: to touch a fresh one takes as long as thousands of instructions.
enum { FIRST_CHUNK_SIZE = 1 << 19, CHUNK_SIZE = 1 << 23, FENCE = 0, KEEPS_CHUNKS = true };
#endif

enum { ALIGNMENT = alignof(max_align_t) };

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    max_align_t bytes[];
};

static ArenaChunk *new_chunk(CgArena *arena, size_t size) {
    ArenaChunk *chunk = malloc(sizeof(ArenaChunk) + size);
    if (!chunk)
        cg_fail_at(arena->failure, 0, "out of memory");
    chunk->size = size;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
    return chunk;
}

// The first spare one that has room, or else a new one.
static ArenaChunk *take_chunk(CgArena *arena, size_t size) {
    for (ArenaChunk **link = &arena->spare; *link; link = &(*link)->next) {
        ArenaChunk *chunk = *link;
        if (chunk->size >= size) {
            *link = chunk->next;
            return chunk;
        }
    }
    return new_chunk(arena, size <= FIRST_CHUNK_SIZE && !arena->used ? FIRST_CHUNK_SIZE
                            : size > CHUNK_SIZE                      ? size
                                                                     : CHUNK_SIZE);
}

static void *reserve_in_new_chunk(CgArena *arena, size_t size) {
    ArenaChunk *chunk = take_chunk(arena, size);
    chunk->next = arena->used;
    arena->used = chunk;
    // Later objects go where there is more room left.
    if (!arena->next || chunk->size - size > (size_t)(arena->end - arena->next)) {
        arena->next = (char *)chunk->bytes + size;
        arena->end = (char *)chunk->bytes + chunk->size;
    }
    return chunk->bytes;
}

void *cg_arena_reserve(CgArena *arena, size_t count, size_t size) {
    // Only large factors are worth a division.
    if ((count | size) >> (4 * sizeof size - 1) && size && count > SIZE_MAX / 2 / size)
        cg_fail_at(arena->failure, 0, "out of memory");
    size_t bytes = (count * size + FENCE + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    void *memory = arena->next;
    if (memory && bytes <= (size_t)(arena->end - arena->next))
        arena->next += bytes;
    else
        memory = reserve_in_new_chunk(arena, bytes);
    ASAN_UNPOISON_MEMORY_REGION(memory, count * size);
    return memory;
}

void *cg_arena_zeroed(CgArena *arena, size_t count, size_t size) {
    return memset(cg_arena_reserve(arena, count, size), 0, count * size);
}

void *cg_arena_copy(CgArena *arena, const void *items, size_t count, size_t size) {
    void *copy = cg_arena_reserve(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *cg_arena_text(CgArena *arena, const char *text, size_t length) {
    char *copy = cg_arena_reserve(arena, length + 1, 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

void cg_arena_reset(CgArena *arena) {
    while (arena->used) {
        ArenaChunk *chunk = arena->used;
        arena->used = chunk->next;
        if (KEEPS_CHUNKS && chunk->size <= CHUNK_SIZE) {
            chunk->next = arena->spare;
            arena->spare = chunk;
        } else {
            free(chunk);
        }
    }
    arena->next = arena->end = NULL;
}

void cg_arena_release(CgArena *arena) {
    cg_arena_reset(arena);
    while (arena->spare) {
        ArenaChunk *chunk = arena->spare;
        arena->spare = chunk->next;
        free(chunk);
    }
}

void cg_arena_adopt(CgArena *to, CgArena *from) {
    while (from->used) {
        ArenaChunk *chunk = from->used;
        from->used = chunk->next;
        chunk->next = to->used;
        to->used = chunk;
    }
    from->next = from->end = NULL;
}

void *cg_arena_grow_array(CgArena *arena, void *items, uint32_t count, uint32_t *capacity, size_t more, size_t size) {
    if (more > UINT32_MAX / 2 || count + more > UINT32_MAX / 2)
        cg_fail_at(arena->failure, 0, "the input is too large: an array would pass 2^31 items");
    size_t wanted = count + more;
    size_t doubled = *capacity ? (size_t)*capacity * 2 : 8;
    *capacity = (uint32_t)(wanted > doubled ? wanted : doubled);
    void *grown = cg_arena_reserve(arena, *capacity, size);
    return count ? memcpy(grown, items, count * size) : grown;
}
