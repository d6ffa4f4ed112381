// A merge sort: the keys mostly come in long rising runs, on which this does little more than look at them.
#include "support/sort.h"

#include <string.h>

enum { SHORT_RUN = 12 };

static void insert_each(uint64_t *keys, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        uint32_t at = i;
        for (; at && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static void merge_halves(uint64_t *keys, uint64_t *spare, uint32_t count) {
    if (count <= SHORT_RUN) {
        insert_each(keys, count);
        return;
    }
    uint32_t half = count / 2;
    merge_halves(keys, spare, half);
    merge_halves(keys + half, spare, count - half);
    if (keys[half - 1] <= keys[half])
        return;
    memcpy(spare, keys, half * sizeof *keys);
    for (uint32_t left = 0, right = half, out = 0; left < half; out++)
        keys[out] = right < count && keys[right] < spare[left] ? keys[right++] : spare[left++];
}

void cg_sort_numbers(CgArena *arena, uint64_t *keys, uint32_t count) {
    uint64_t small[64];
    merge_halves(keys, count / 2 <= COUNT_OF(small) ? small : cg_arena_reserve(arena, count / 2, sizeof *keys), count);
}
