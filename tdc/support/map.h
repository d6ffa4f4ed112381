// Two hash tables, both empty and ready when zeroed. Neither can be iterated, so hash order never decides anything.
#pragma once

#include "tdc/support/hash.h"

#include <stdbool.h>
#include <stdint.h>

// From a 64-bit key (a number, an address, two indices) to a pointer that is not null.
typedef struct {
    uint64_t key;
    void *value;
} MapEntry;

typedef struct {
    MapEntry *entries;
    uint32_t count, capacity;
} Map;

void *map_get(const Map *map, uint64_t key); // NULL if absent
void map_put(Map *map, uint64_t key, const void *value);
void map_free(Map *map);

static inline uint64_t map_key(const void *pointer) {
    return (uintptr_t)pointer;
}

// Objects found by their content, for interning. The caller supplies the hash and the test for equality.
typedef struct {
    uint32_t *hashes; // 0 for a free slot. They lie apart, since the search for a new object reads nothing else.
    void **members;
    uint32_t count, capacity;
} HashSet;

typedef bool HashSetEqual(const void *member, const void *key);

static inline uint32_t hash_set_digest(uint64_t hash) {
    uint32_t digest = (uint32_t)hash_mix(0, hash);
    return digest ? digest : 1;
}

// NULL if absent.
static inline void *hash_set_find(const HashSet *set, uint64_t hash, HashSetEqual *equal, const void *key) {
    uint32_t digest = hash_set_digest(hash), mask = set->capacity - 1;
    for (uint32_t slot = digest & mask; set->count && set->hashes[slot]; slot = (slot + 1) & mask)
        if (set->hashes[slot] == digest && equal(set->members[slot], key))
            return set->members[slot];
    return NULL;
}

void hash_set_add(HashSet *set, uint64_t hash, const void *member);
void hash_set_free(HashSet *set);
