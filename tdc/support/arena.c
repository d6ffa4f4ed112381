// An arena is a chain of zeroed blocks, each as large as all before it, up to the size of a huge page.
#include "tdc/support/arena.h"

#include "tdc/support/memory.h"
#include "tdc/support/text.h"

#include <stdint.h>

enum { SMALLEST_BLOCK = 16 << 10 };

struct ArenaBlock {
    ArenaBlock *newer;
    size_t size; // with this header
    char bytes[];
};

void arena_add_block(Arena *arena, size_t needed) {
    size_t size =
        arena->reserved < MEMORY_HUGE_PAGE / 2 - SMALLEST_BLOCK ? arena->reserved + SMALLEST_BLOCK : MEMORY_HUGE_PAGE;
    if (size < sizeof(ArenaBlock) + needed)
        size = sizeof(ArenaBlock) + needed;
    ArenaBlock *block = memory_take_block(size);
    block->size = size;
    *(arena->newest ? &arena->newest->newer : &arena->oldest) = block;
    arena->newest = block;
    arena->next = block->bytes;
    arena->left = size - sizeof(ArenaBlock);
    arena->reserved += size;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    char *copy = arena_allocate(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_format(Arena *arena, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    char *copy = arena_string(arena, text.bytes, text.length);
    text_free(&text);
    return copy;
}

void arena_free_before(Arena *arena, const void *object) {
    while (arena->oldest && (uintptr_t)object - (uintptr_t)arena->oldest >= arena->oldest->size) {
        ArenaBlock *block = arena->oldest;
        arena->oldest = block->newer;
        memory_return_block(block, block->size);
    }
}

void arena_free(Arena *arena) {
    arena_free_before(arena, NULL);
    *arena = (Arena){0};
}
