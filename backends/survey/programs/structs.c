// Structs of several sizes, copied, passed and returned as clang has arranged.
#include "suite.h"

typedef struct {
    uint8_t first, second;
} Tiny;

typedef struct {
    uint8_t tag;
    int16_t x;
    uint32_t weight;
} Middling;

typedef struct {
    uint16_t items[9];
} LargeStruct;

APART Tiny exchange(Tiny tiny) {
    return (Tiny){tiny.second, tiny.first};
}

APART Middling combine(uint8_t extra, Middling left, Middling right) {
    return (Middling){(uint8_t)(left.tag ^ right.tag ^ extra), (int16_t)(left.x - right.x), left.weight + right.weight};
}

APART LargeStruct turn(LargeStruct large) {
    large.items[0] += large.items[8];
    return large;
}

APART static void small_ones(void) {
    Tiny tiny = exchange((Tiny){U8(1), U8(200)});
    EXPECT(mix(tiny.first, tiny.second), 6401);
    Middling both = combine(U8(4), (Middling){1, S16(-300), 70000}, (Middling){2, 5, U32(0x10000000)});
    EXPECT(mix(mix(both.tag, (uint32_t)both.x), both.weight), 0x1001076f);
}

APART static void large_one(void) {
    LargeStruct large = {{U16(10), 1, 2, 3, 4, 5, 6, 7, U16(500)}};
    LargeStruct turned = turn(large);
    EXPECT(mix(mix(turned.items[0], turned.items[7]), large.items[0]), 0x7f8ea);
}

int main(void) {
    small_ones();
    large_one();
    return 0;
}
