#include "expect.h"

#include <stdbool.h>
#include <stdint.h>

typedef int32_t Row __attribute__((vector_size(16)));

Row pick(Row left, Row right, bool change, uint64_t index);
void accumulate(Row *state, Row step, int32_t count);
Row escapes(Row first);
void fetch_ahead(const void *address);
int32_t sum_words(const int32_t *start, const int32_t *end);

void observe(Row *rows) {
    rows[0] *= 3;
}

static bool same(Row left, Row right) {
    return left[0] == right[0] && left[1] == right[1] && left[2] == right[2] && left[3] == right[3];
}

int main(void) {
    const Row left = {10, -20, 300000, 7}, right = {1, 2, -3, 0x1020304};
    EXPECT(same(pick(left, right, false, 0), left));
    EXPECT(same(pick(left, right, false, 1), right));
    EXPECT(same(pick(left, right, true, 1), (Row){10, -40, -900000, 0x70e151c}));
    EXPECT(same(pick(left, right, true, 2), (Row){11, -18, 299997, 0x102030b}));
    EXPECT(same(pick(left, right, false, 7), (Row){9, -22, 300003, -0x10202fd}));

    Row state[5] = {{1, 2, 3, 4}, left, {8, 0, -1, 256}, right, left};
    accumulate(state, (Row){1, 2, 4, 8}, 2);
    EXPECT(same(state[0], (Row){3, 6, 11, 20}));
    EXPECT(same(state[2], (Row){8 ^ 2 ^ 3, 4 ^ 6, -1 ^ 7 ^ 11, 256 ^ 12 ^ 20}));
    EXPECT(same(state[1], left) && same(state[3], right) && same(state[4], left));

    EXPECT(same(escapes(left), (Row){30, -60, 900000, 21}));

    static const int32_t words[] = {5, -70, 1000000, 3};
    EXPECT(sum_words(words, words + 1) == 5);
    EXPECT(sum_words(words, words + 4) == 999938);

    fetch_ahead(0); // a prefetch never faults
}
