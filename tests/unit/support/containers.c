// The arena, arrays, hash tables, names and text.
#include "tdc/support/arena.h"
#include "tdc/support/array.h"
#include "tdc/support/map.h"
#include "tdc/support/names.h"
#include "tdc/support/suggest.h"
#include "tdc/support/text.h"

#include <criterion/criterion.h>
#include <string.h>

Test(arena, objects_are_zeroed_aligned_and_apart) {
    enum { COUNT = 300 };
    Arena arena = {0};
    unsigned char *objects[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        objects[i] = arena_allocate(&arena, i * i + 1);
        cr_assert_eq((uintptr_t)objects[i] % ARENA_ALIGNMENT, 0);
        cr_assert(objects[i][0] == 0 && objects[i][i * i] == 0);
        memset(objects[i], (int)(i % 255 + 1), i * i + 1);
    }
    for (size_t i = 0; i < COUNT; i++)
        cr_assert(objects[i][0] == i % 255 + 1 && objects[i][i * i] == i % 255 + 1);
    cr_assert_str_eq(arena_format(&arena, "%s-%d", "r", 12), "r-12");
    arena_free(&arena);
}

Test(array, keeps_its_items_as_it_grows) {
    ARRAY(uint32_t) numbers = {0};
    for (uint32_t i = 0; i < 1000; i++)
        ARRAY_PUSH(&numbers, i * 3);
    ARRAY_ENSURE_CAPACITY(&numbers, 5000);
    cr_assert_eq(numbers.items[4999], 0);
    ARRAY_RESERVE(&numbers, 4500);
    cr_assert_geq(numbers.capacity, 5500);
    for (uint32_t i = 1000; i-- > 0;)
        cr_assert_eq(ARRAY_POP(&numbers), i * 3);
    ARRAY_FREE(&numbers);
}

Test(map, agrees_with_an_array) {
    enum { KEYS = 4000 };
    static char targets[256];
    static const char *expected[KEYS];
    Map map = {0};
    uint32_t seed = 1;
    for (int i = 0; i < 3 * KEYS; i++) {
        seed = seed * 1664525 + 1013904223;
        uint32_t key = (seed >> 8) % KEYS;
        expected[key] = &targets[seed >> 24];
        map_put(&map, (uint64_t)key << 40, expected[key]);
    }
    for (uint64_t key = 0; key < KEYS; key++)
        cr_assert_eq(map_get(&map, key << 40), expected[key]);
    map_free(&map);
}

Test(names, numbered_ones_are_unique_in_any_order) {
    static const char *const spellings[] = {"anonymous_0",  "anonymous_1", "anonymous_01",        "anonymous_",
                                            "anonymous_3",  "anonymous_2", "anonymous_4",         "anonymous_4x",
                                            "anonymous_00", "anonymous_5", "anonymous_4294967296"};
    const Name *interned[COUNT_OF(spellings)];
    Names names = {0};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        cr_assert_null(names_find(&names, spellings[i]));
        interned[i] = names_intern(&names, spellings[i]);
        cr_assert(name_is(interned[i], spellings[i]));
        for (size_t j = 0; j <= i; j++)
            cr_assert_eq(names_intern(&names, spellings[j]), interned[j]);
    }
    names_free(&names);
}

static bool same_string(const void *member, const void *key) {
    return strcmp(member, key) == 0;
}

Test(hash_set, tells_apart_members_with_one_hash) {
    HashSet set = {0};
    hash_set_add(&set, 7, "one");
    hash_set_add(&set, 7, "two");
    cr_assert_str_eq(hash_set_find(&set, 7, same_string, "two"), "two");
    cr_assert_str_eq(hash_set_find(&set, 7, same_string, "one"), "one");
    cr_assert_null(hash_set_find(&set, 7, same_string, "three"));
    hash_set_free(&set);
}

Test(names, equal_text_is_one_name) {
    Names names = {0};
    const Name *name = names_intern(&names, "add");
    cr_assert_eq(names_intern_bytes(&names, "addi", 3), name);
    cr_assert_null(names_find(&names, "addi"));
    cr_assert_lt(name_compare(name, names_intern(&names, "addi")), 0);
    cr_assert_eq(names_intern_bytes(&names, NULL, 0), names_intern(&names, ""));
    names_free(&names);
}

Test(text, formats_past_its_capacity) {
    Text text = {0};
    text_append_integer(&text, INT64_MIN);
    text_format(&text, "%300d", 7);
    cr_assert_eq(text.length, 320);
    cr_assert_eq(strncmp(text_contents(&text), "-9223372036854775808 ", 21), 0);
    cr_assert_eq(text.bytes[319], '7');
    text_free(&text);
}

Test(text, json_is_always_valid) {
    static const char *const pairs[][2] = {
        {"a\"\\\n\t\r\x01", "\"a\\\"\\\\\\n\\t\\r\\u0001\""},
        {"\xC3\xA9\xF0\x9F\x98\x80", "\"\xC3\xA9\xF0\x9F\x98\x80\""},
        {"\xE9x", "\"\xEF\xBF\xBDx\""},               // Latin-1
        {"\xE2\x82", "\"\xEF\xBF\xBD\""},             // cut short
        {"\xED\xA0", "\"\xEF\xBF\xBD\xEF\xBF\xBD\""}, // a surrogate
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        Text text = {0};
        text_append_json(&text, pairs[i][0], strlen(pairs[i][0]));
        cr_assert_str_eq(text_contents(&text), pairs[i][1]);
        text_free(&text);
    }
}

static const char *nearest(const char *word) {
    static const char *const candidates[] = {"Latency", "Size", "GPR", "mayLoad", "mayStore"};
    Suggestion suggestion = suggestion_for(word);
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        suggestion_offer(&suggestion, candidates[i]);
    return suggestion.best ? suggestion.best : "";
}

Test(suggestion, offers_only_what_is_near) {
    cr_assert_str_eq(nearest("Latancy"), "Latency");
    cr_assert_str_eq(nearest("Szie"), "Size");
    cr_assert_str_eq(nearest("gpr"), "GPR");
    cr_assert_str_eq(nearest("mayStor"), "mayStore");
    cr_assert_str_eq(nearest("Weight"), "");
}
