// Open addressing, at most half full.
#include "support/name_table.h"

#include <string.h>

static uint32_t hash_of(Span name) {
    uint32_t hash = 2166136261U;
    for (uint32_t i = 0; i < name.length; i++)
        hash = (hash ^ (uint8_t)name.text[i]) * 16777619U;
    return hash ^ hash >> 15;
}

static NameEntry *probe(const NameTable *table, Span name, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        NameEntry *entry = &table->entries[at & (table->capacity - 1)];
        if (!entry->text)
            return entry;
        if (entry->hash == hash && entry->length == name.length && memcmp(entry->text, name.text, name.length) == 0)
            return entry;
    }
}

NameEntry *cg_name_table_find(const NameTable *table, Span name) {
    NameEntry *entry = table->count ? probe(table, name, hash_of(name)) : NULL;
    return entry && entry->text ? entry : NULL;
}

static void grow(NameTable *table, CgArena *arena) {
    NameTable old = *table;
    table->capacity = old.capacity ? old.capacity * 2 : 64;
    table->entries = ARENA_NEW(arena, NameEntry, table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        const NameEntry *entry = &old.entries[i];
        if (entry->text)
            *probe(table, (Span){entry->text, entry->length}, entry->hash) = *entry;
    }
}

NameEntry *cg_name_table_enter(NameTable *table, CgArena *arena, Span name) {
    if (table->count >= table->capacity / 2)
        grow(table, arena);
    uint32_t hash = hash_of(name);
    NameEntry *entry = probe(table, name, hash);
    if (!entry->text) {
        *entry = (NameEntry){.text = name.text, .length = name.length, .hash = hash};
        table->count++;
    }
    return entry;
}
