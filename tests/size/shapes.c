// The shapes of code that are compiled in a way of their own when a function is to be small.
#include "../programs/report.h"

#define EACH_OF_FOUR(DO, a, b, c, d) DO(a) DO(b) DO(c) DO(d)

// ---- Fields of bits ----

#define FIELDS(count)                                                                                                  \
    sum = mix(sum, (uint32_t)(uint16_t)(x + count) >> (count) % 16);                                                   \
    sum = mix(sum, (uint32_t)((int16_t)(x + 2 * count) >> (count) % 16));                                              \
    sum = mix(sum, (uint32_t)((int8_t)(x + 3 * count) >> (count) % 8));                                                \
    sum = mix(sum, (uint32_t)(int16_t)(x + 4 * count) << (count));                                                     \
    sum = mix(sum, ((x + 5 * count) & 0x3fff) << (count));                                                             \
    sum = mix(sum, (x + 6 * count) >> (count) & 0x1fff);                                                               \
    sum = mix(sum, (uint32_t)((int32_t)(x + 7 * count) >> (count)) & 0x3ffff);                                         \
    sum = mix(sum, (x + 8 * count) << (count) & 0x0fffffff);                                                           \
    sum = mix(sum, (uint32_t)(((uint64_t)x * 0x100000001 + count) >> (count) & 0xfffffffff) >> 4);

NOINLINE static uint32_t fields(uint32_t x) {
    uint32_t sum = 0;
    EACH_OF_FOUR(FIELDS, 1, 7, 14, 15)
    EACH_OF_FOUR(FIELDS, 16, 18, 27, 31)
    return sum;
}

// ---- Counters, and sums that do or do not wrap ----

NOINLINE static uint32_t counters(uint8_t length, uint8_t start) {
    uint32_t sum = 0;
    for (uint8_t i = 0; i < 200; i += 7)
        sum = mix(sum, random32());
    for (int8_t i = 3; i <= 125; i += 2)
        sum = mix(sum, random32() + (uint32_t)i);
    for (uint8_t i = start; i != 4; i++)
        sum = mix(sum, i);
    while (length--)
        sum = mix(sum, length);
    return mix(sum, start < 255 ? (uint8_t)(start + 1) / 3U : (uint8_t)(start + 2) / 3U);
}

NOINLINE static uint32_t bools(const bool *flags) {
    uint32_t sum = flags[0] ? random32() : flags[1];
    report(flags[2]);
    return sum + (flags[3] && !flags[1]);
}

// ---- Switches: a table of bytes, and one too long for a byte to count from its start ----

#define SPREAD(n)                                                                                                      \
    case n:                                                                                                            \
    case n + 11:                                                                                                       \
    case n + 23:                                                                                                       \
    case n + 37:                                                                                                       \
    case n + 52:                                                                                                       \
    case n + 66: return mix(seed, n) * n;
#define PAIR(n)                                                                                                        \
    case n:                                                                                                            \
    case n + 2:
#define WIDE(n)                                                                                                        \
    PAIR(n * 29) PAIR(n * 29 + 4) PAIR(n * 29 + 8) PAIR(n * 29 + 12) PAIR(n * 29 + 16) PAIR(n * 29 + 22) report(n);    \
    putchar('a' + n);                                                                                                  \
    break;

NOINLINE static uint32_t few_targets(int value, uint32_t seed) {
    switch (value) {
        EACH_OF_FOUR(SPREAD, -9, -6, -3, -1)
        SPREAD(1)
    default: return seed;
    }
}

NOINLINE static void many_values(uint16_t value) {
    switch (value) {
        EACH_OF_FOUR(WIDE, 0, 1, 2, 3)
        EACH_OF_FOUR(WIDE, 4, 5, 6, 7)
        WIDE(8)
        WIDE(9)
    default: putchar('.');
    }
}

// ---- Constants that are stored side by side ----

typedef struct {
    uint8_t a, b, c, d;
    uint16_t e, f;
    uint32_t g, h;
} Record;

NOINLINE static void fill(Record *record, uint8_t *other) {
    record->b = 0x82;
    record->a = 0x81;
    record->d = 4;
    *other = 9;
    record->c = 3;
    record->f = 0x8006;
    record->e = 0xff05;
    record->h = 0xffffffff;
    record->g = 0x80000007;
}

static uint32_t sum_of(const Record *record) {
    return mix(
        mix(mix(mix(mix(mix(mix(record->a, record->b), record->c), record->d), record->e), record->f), record->g),
        record->h);
}

// ---- Arguments on the stack, wanted late, on one way only, or in a loop ----

NOINLINE uint32_t late(int a, int b, int c, int d, int e, int f, int g, int h, int8_t i, uint16_t j, int k, int64_t l) {
    uint32_t sum = random32();
    if (a > b)
        sum = mix(sum, (uint32_t)(i + e));
    while (c++ < d)
        sum = mix(sum + random32(), j + (uint32_t)f);
    return l < k ? sum + (uint32_t)g : mix((uint32_t)h, random32());
}

// ---- Loops whose first round is certain ----

NOINLINE static uint32_t certain_rounds(uint32_t a, uint32_t b, uint32_t c) {
    for (int outer = -2; outer < 3; outer++) {
        for (uint8_t inner = 250; inner != 4; inner += 2) {
            uint32_t old = a;
            a = b;
            b = c;
            c = mix(old, inner);
        }
    }
    int at = 0;
    for (; at < 20; at++) {
        if (random32() % 16 == 0)
            break;
        a = mix(a, b);
    }
    for (unsigned step = 0; step < 10; step += 3)
        c = mix(c, random32());
    for (uint8_t round = 0; round < 8; round++)
        b = mix(b, random32());
    return mix(mix(a, b), c + (uint32_t)at);
}

int main(void) {
    for (int i = 0; i < 6; i++)
        report(certain_rounds(random32(), random32(), random32()));
    for (int i = 0; i < 8; i++)
        report(fields(random32()));
    report(counters((uint8_t)hidden(0), (uint8_t)hidden(255)));
    report(counters((uint8_t)hidden(255), (uint8_t)hidden(254)));
    for (int i = 0; i < 16; i += 3)
        report(bools((bool[]){hidden(i & 1), hidden(i & 2), hidden(i & 4), hidden(i & 8)}));
    uint32_t sum = 0;
    for (int value = -20; value < 300; value++) {
        sum = few_targets(value, sum + 1);
        many_values((uint16_t)value);
    }
    report(sum);
    Record record;
    for (int at = 0; at < 6; at++) {
        fill(&record, (uint8_t *)&record + hidden(at));
        report(sum_of(&record));
    }
    for (int i = 0; i < 4; i++)
        report(late(i, 1, 0, i, 5, 6, 7, 8, -9, 60000, 2, hidden(i)));
    return 0;
}
