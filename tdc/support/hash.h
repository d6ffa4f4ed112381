// Hash functions for the tables. No output depends on their values.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 32);
}

static inline uint64_t hash_pointer(uint64_t hash, const void *pointer) {
    return hash_mix(hash, (uintptr_t)pointer);
}

// The last word overlaps the one before it, so that no loop goes byte by byte.
static inline uint32_t hash_bytes(const void *bytes, size_t length) {
    const unsigned char *start = bytes;
    uint64_t hash = length;
    uint64_t word = 0;
    if (length >= sizeof word) {
        for (size_t done = 0; done + sizeof word < length; done += sizeof word) {
            memcpy(&word, start + done, sizeof word);
            hash = hash_mix(hash, word);
        }
        memcpy(&word, start + length - sizeof word, sizeof word);
    } else if (length >= sizeof(uint32_t)) {
        uint32_t first = 0, last = 0;
        memcpy(&first, start, sizeof first);
        memcpy(&last, start + length - sizeof last, sizeof last);
        word = (uint64_t)last << 32 | first;
    } else if (length) {
        word = (uint64_t)start[0] << 24 | (uint64_t)start[length / 2] << 16 | (uint64_t)start[length - 1] << 8;
    }
    return (uint32_t)hash_mix(hash_mix(hash, word), 0);
}
