// The table of interned strings.
//
// Most names in a large description are the numbered ones of records without a name. Those come in order, so they are
// kept in a list, where adding one does not miss the cache.
#include "tdc/support/names.h"

#include "tdc/support/hash.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *bytes;
    size_t length;
} Spelling;

static const char numbered_start[] = "anonymous_";
enum { START_LENGTH = sizeof numbered_start - 1, MOST_DIGITS = 9, NO_NUMBER = -1 };

static bool has_spelling(const void *member, const void *key) {
    const Spelling *spelling = key;
    return name_is_spelt(member, spelling->bytes, spelling->length);
}

static int32_t number_in(Spelling spelling) {
    if (spelling.length <= START_LENGTH || spelling.length > START_LENGTH + MOST_DIGITS ||
        memcmp(spelling.bytes, numbered_start, START_LENGTH) != 0)
        return NO_NUMBER;
    int32_t number = 0;
    for (size_t i = START_LENGTH; i < spelling.length; i++) {
        if (!isdigit((unsigned char)spelling.bytes[i]) || (i > START_LENGTH && !number))
            return NO_NUMBER;
        number = number * 10 + (spelling.bytes[i] - '0');
    }
    return number;
}

static const Name *find(const Names *names, Spelling spelling, uint32_t hash) {
    int32_t number = number_in(spelling);
    if (number != NO_NUMBER && (uint32_t)number < names->numbered.count)
        return names->numbered.items[number];
    if (number != NO_NUMBER && !names->has_stray_number)
        return NULL;
    return hash_set_find(&names->set, hash, has_spelling, &spelling);
}

static const Name *add(Names *names, Spelling spelling, uint32_t hash) {
    Name *name = arena_allocate(&names->arena, offsetof(Name, text) + spelling.length + 1);
    name->id = names->count++;
    name->hash = hash;
    name->length = (uint32_t)spelling.length;
    memcpy(name->text, spelling.bytes, spelling.length);
    int32_t number = number_in(spelling);
    if (number != NO_NUMBER && (uint32_t)number == names->numbered.count) {
        ARRAY_PUSH(&names->numbered, name);
    } else {
        names->has_stray_number |= number != NO_NUMBER;
        hash_set_add(&names->set, hash, name);
    }
    return name;
}

const Name *names_intern_bytes(Names *names, const char *bytes, size_t length) {
    Spelling spelling = {length ? bytes : "", length};
    uint32_t hash = hash_bytes(spelling.bytes, length);
    const Name *name = find(names, spelling, hash);
    return name ? name : add(names, spelling, hash);
}

const Name *names_intern(Names *names, const char *text) {
    return names_intern_bytes(names, text, strlen(text));
}

const Name *names_find(const Names *names, const char *text) {
    Spelling spelling = {text, strlen(text)};
    return find(names, spelling, hash_bytes(text, spelling.length));
}

void names_free(Names *names) {
    arena_free(&names->arena);
    hash_set_free(&names->set);
    ARRAY_FREE(&names->numbered);
    *names = (Names){0};
}

int name_compare(const Name *left, const Name *right) {
    int order = memcmp(left->text, right->text, left->length < right->length ? left->length : right->length);
    return order ? order : (left->length > right->length) - (left->length < right->length);
}

int name_compare_numbered(const Name *left, const Name *right) {
    for (const char *one = left->text, *other = right->text;; one++, other++) {
        size_t left_digits = strspn(one, "0123456789");
        size_t right_digits = strspn(other, "0123456789");
        if (left_digits && right_digits && left_digits != right_digits)
            return left_digits < right_digits ? -1 : 1;
        if (*one != *other || !*one)
            return (unsigned char)*one - (unsigned char)*other;
    }
}
