// Open addressing with linear probing. Probing ends because a table is never more than three quarters full.
#include "tdc/support/map.h"

#include "tdc/support/memory.h"

static bool is_full(uint32_t count, uint32_t capacity) {
    return count >= capacity / 4 * 3;
}

static uint32_t next_capacity(uint32_t capacity) {
    return capacity ? 2 * capacity : 16;
}

// The entry with this key, or else the free one where it belongs.
static MapEntry *find_entry(const Map *map, uint64_t key) {
    uint32_t mask = map->capacity - 1;
    uint32_t slot = (uint32_t)hash_mix(0, key) & mask;
    while (map->entries[slot].value && map->entries[slot].key != key)
        slot = (slot + 1) & mask;
    return &map->entries[slot];
}

void *map_get(const Map *map, uint64_t key) {
    return map->count ? find_entry(map, key)->value : NULL;
}

static void grow_map(Map *map) {
    Map old = *map;
    map->capacity = next_capacity(old.capacity);
    map->entries = memory_take_block(map->capacity * sizeof(MapEntry));
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].value)
            *find_entry(map, old.entries[i].key) = old.entries[i];
    map_free(&old);
}

void map_put(Map *map, uint64_t key, const void *value) {
    if (is_full(map->count, map->capacity))
        grow_map(map);
    MapEntry *entry = find_entry(map, key);
    map->count += !entry->value;
    *entry = (MapEntry){key, (void *)value};
}

void map_free(Map *map) {
    memory_return_block(map->entries, map->capacity * sizeof(MapEntry));
    *map = (Map){0};
}

static void place_member(HashSet *set, uint32_t digest, void *member) {
    uint32_t mask = set->capacity - 1;
    uint32_t slot = digest & mask;
    while (set->hashes[slot])
        slot = (slot + 1) & mask;
    set->hashes[slot] = digest;
    set->members[slot] = member;
}

static void grow_set(HashSet *set) {
    HashSet old = *set;
    set->capacity = next_capacity(old.capacity);
    set->hashes = memory_take_block(set->capacity * sizeof(uint32_t));
    set->members = (void **)memory_take_block(set->capacity * sizeof(void *));
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.hashes[i])
            place_member(set, old.hashes[i], old.members[i]);
    hash_set_free(&old);
}

void hash_set_add(HashSet *set, uint64_t hash, const void *member) {
    if (is_full(set->count, set->capacity))
        grow_set(set);
    place_member(set, hash_set_digest(hash), (void *)member);
    set->count++;
}

void hash_set_free(HashSet *set) {
    memory_return_block(set->hashes, set->capacity * sizeof(uint32_t));
    memory_return_block((void *)set->members, set->capacity * sizeof(void *));
    *set = (HashSet){0};
}
