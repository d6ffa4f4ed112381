// Loops of each shape. Those in functions named counted_* must become hardware loops, and the others must not.
#include "../programs/report.h"

#define LOOP _Pragma("clang loop unroll(disable) vectorize(disable)")
#define TEN_TIMES(step) step step step step step step step step step step

static volatile uint32_t seen;
static uint32_t words[40];

NOINLINE void counted_up(int count) {
    LOOP for (int i = 0; i < count; i++) seen += (uint32_t)i;
}

NOINLINE void counted_down(unsigned count) {
    LOOP while (count--) seen += 3;
}

NOINLINE void counted_constant(void) {
    LOOP for (int i = 0; i < COUNT(words); i++) words[i] = seen + (uint32_t)i;
}

NOINLINE void counted_pointer(const uint32_t *next, const uint32_t *end) {
    LOOP while (next != end) seen ^= *next++;
}

// From 0 it makes 256 rounds.
NOINLINE void counted_byte(uint8_t count) {
    LOOP do {
        seen += count;
    }
    while (--count)
        ;
}

// Two ways lead to its end, which has no instruction of its own.
NOINLINE void counted_with_choice(int count) {
    LOOP for (int i = 0; i < count; i++) if (seen & 4) seen = 1;
}

NOINLINE void counted_one_after_another(void) {
    LOOP for (int i = 0; i < 7; i++) seen += 5;
    LOOP for (int i = 0; i < 9; i++) seen *= 3;
}

NOINLINE void counted_inner(int rows, int columns) {
    LOOP for (int row = 0; row < rows; row++) {
        LOOP for (int column = 0; column < columns; column++) seen += (uint32_t)row;
    }
}

NOINLINE void plain_with_call(int count) {
    LOOP for (int i = 0; i < count; i++) counted_up(i);
}

NOINLINE void plain_with_exit(int count) {
    LOOP for (int i = 0; i < count && seen % 8; i++) seen++;
}

// From 0 it would make more rounds than the counter holds.
NOINLINE void plain_unguarded(unsigned count) {
    LOOP do {
        seen += 7;
    }
    while (--count)
        ;
}

// The first loop is too long for the labels.
NOINLINE void counted_after_long_one(int count) {
    LOOP for (int i = 0; i < count; i++) {
        TEN_TIMES(TEN_TIMES(seen += 1; seen ^= 8; seen -= 3; seen += 7;))
    }
    LOOP for (int i = 0; i < count; i++) seen += 2;
}

int main(void) {
    static const volatile int counts[] = {0, 1, 2, 17};
    for (int i = 0; i < COUNT(counts); i++) {
        counted_up(counts[i]), report(seen);
        counted_down((unsigned)counts[i]), report(seen);
        counted_constant(), report(words[COUNT(words) - 1]);
        counted_pointer(words + 2, words + 2 + counts[i]), report(seen);
        counted_byte((uint8_t)counts[i]), report(seen);
        counted_one_after_another(), report(seen);
        counted_inner(3, counts[i]), report(seen);
        plain_with_call(counts[i]), report(seen);
        plain_with_exit(counts[i]), report(seen);
        plain_unguarded((unsigned)counts[i] + 1), report(seen);
        counted_after_long_one(counts[i]), report(seen);
        counted_with_choice(counts[i]), report(seen);
    }
    return 0;
}
