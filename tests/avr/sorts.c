// avr-libc calls back into this code, through addresses that count words.
#include <stddef.h>
#include <stdint.h>

typedef int Comparison(const void *left, const void *right);
void qsort(void *items, size_t count, size_t size, Comparison *compare);
void *bsearch(const void *key, const void *items, size_t count, size_t size, Comparison *compare);

typedef struct {
    uint8_t tag;
    int32_t value;
} Item;

enum { COUNT = 40 };
Item items[COUNT];

static int rising(const void *left, const void *right) {
    int32_t first = ((const Item *)left)->value, second = ((const Item *)right)->value;
    return (first > second) - (first < second);
}

static int by_tag(const void *left, const void *right) {
    return ((const Item *)left)->tag - ((const Item *)right)->tag;
}

Comparison *volatile stored = by_tag;

static int32_t value_of(uint8_t rank) {
    return rank * INT32_C(100003) - 2000000;
}

int main(void) {
    for (int i = 0; i < COUNT; i++)
        items[i] = (Item){(uint8_t)i, value_of((uint8_t)(i * 17 % COUNT))};
    qsort(items, COUNT, sizeof *items, rising);
    for (int i = 0; i < COUNT; i++)
        if (items[i].value != value_of((uint8_t)i) || items[i].tag * 17 % COUNT != i)
            return 1;
    if (bsearch(&(Item){0, value_of(23)}, items, COUNT, sizeof *items, rising) != &items[23])
        return 2;
    qsort(items, COUNT, sizeof *items, stored);
    for (int i = 0; i < COUNT; i++)
        if (items[i].tag != i)
            return 3;
    return 0;
}
