// Open addressing, at most half full.
#include "support/name_table.h"

#include <string.h>

// Four bytes at a time, since most of the names are words of the IR, which are looked up at each use.
static uint32_t hash_of(Span name) {
    uint64_t hash = name.length;
    uint32_t at = 0;
    for (uint32_t piece; at + sizeof piece <= name.length; at += sizeof piece) {
        memcpy(&piece, name.text + at, sizeof piece);
        hash = (hash ^ piece) * UINT64_C(0x9e3779b97f4a7c15);
    }
    for (; at < name.length; at++)
        hash = hash * 257 + (uint8_t)name.text[at];
    return (uint32_t)((hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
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
