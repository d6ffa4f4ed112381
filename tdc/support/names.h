// Interned strings: equal text gives the same pointer, so names compare with ==. A zeroed Names is empty and ready.
#pragma once

#include "tdc/support/arena.h"
#include "tdc/support/array.h"
#include "tdc/support/map.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    // What the evaluation of records has made of it so far. Tables of these would cost a second miss of the cache.
    const struct Value *string;
    const struct Record *def;

    uint32_t id; // 0, 1, 2 ... in order of creation, for side tables
    uint32_t hash;
    uint32_t length;
    char text[]; // ends in a NUL
} Name;

typedef struct {
    Arena arena;
    HashSet set;
    ARRAY(const Name *) numbered; // anonymous_0, anonymous_1 ..., which are not in the set
    bool has_stray_number;        // the set has a name of that form too
    uint32_t count;
} Names;

const Name *names_intern(Names *names, const char *text);
const Name *names_intern_bytes(Names *names, const char *bytes, size_t length);
const Name *names_find(const Names *names, const char *text); // NULL if it was never interned
void names_free(Names *names);

// Both are false for a null name.
static inline bool name_is_spelt(const Name *name, const char *bytes, size_t length) {
    return name && name->length == length && memcmp(name->text, bytes, length) == 0;
}

static inline bool name_is(const Name *name, const char *text) {
    return name_is_spelt(name, text, strlen(text));
}

int name_compare(const Name *left, const Name *right);          // by bytes, as memcmp
int name_compare_numbered(const Name *left, const Name *right); // with runs of digits as numbers: R2 before R10
