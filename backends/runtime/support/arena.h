// Memory that is released all at once, and growable arrays that live in it. A reset keeps the storage, so after the
// first few functions the code generator no longer calls malloc.
#ifndef CG_SUPPORT_ARENA_H
#define CG_SUPPORT_ARENA_H

#include "support/failure.h"

#include <stddef.h>
#include <stdint.h>

typedef struct ArenaChunk ArenaChunk;

// Ready for use when `failure` is set and the rest is zero.
typedef struct {
    Failure *failure; // where running out of memory is reported
    ArenaChunk *used, *spare;
    char *next, *end;
} CgArena;

// The memory is not cleared.
void *cg_arena_reserve(CgArena *arena, size_t count, size_t size);
void *cg_arena_zeroed(CgArena *arena, size_t count, size_t size);
void *cg_arena_copy(CgArena *arena, const void *items, size_t count, size_t size);
char *cg_arena_text(CgArena *arena, const char *text, size_t length);
void cg_arena_reset(CgArena *arena);
void cg_arena_release(CgArena *arena);

// What `from` holds now lasts until `to` is reset.
void cg_arena_adopt(CgArena *to, CgArena *from);

#define ARENA_NEW(arena, Type, count) ((Type *)cg_arena_zeroed(arena, count, sizeof(Type)))

// An array is empty when zeroed. Growing moves the items, so hold indices across a push, not pointers.
#define ARRAY(Type)                                                                                                    \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

void *cg_arena_grow_array(CgArena *arena, void *items, uint32_t count, uint32_t *capacity, size_t more, size_t size);

// Makes room for `more` further items.
#define ARRAY_RESERVE(arena, array, more)                                                                              \
    ((size_t)(array).capacity - (array).count < (size_t)(more)                                                         \
         ? (void)((array).items = cg_arena_grow_array(arena, (array).items, (array).count, &(array).capacity, more,    \
                                                      sizeof *(array).items))                                          \
         : (void)0)

// The item is the last argument so that it can be a compound literal. Computing it must not change the array.
#define ARRAY_PUSH(arena, array, ...)                                                                                  \
    (ARRAY_RESERVE(arena, array, 1), (array).items[(array).count] = (__VA_ARGS__), (void)(array).count++)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#endif
