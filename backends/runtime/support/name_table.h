// Finds things by a string of bytes. Only a copy walks a table, so the hash never decides an order.
#ifndef CG_SUPPORT_NAME_TABLE_H
#define CG_SUPPORT_NAME_TABLE_H

#include "support/arena.h"
#include "support/span.h"

typedef struct {
    const char *text;
    uint32_t length, hash;
    union { // the user's choice; all zero in a new entry
        void *pointer;
        uint32_t number;
        float chance;
    };
} NameEntry;

// Empty when zeroed.
typedef struct {
    NameEntry *entries;
    uint32_t count, capacity;
} NameTable;

// NULL if there is none.
NameEntry *cg_name_table_find(const NameTable *table, Span name);

// Adds the entry if there is none. It stays where it is until the next call.
NameEntry *cg_name_table_enter(NameTable *table, CgArena *arena, Span name);

#endif
