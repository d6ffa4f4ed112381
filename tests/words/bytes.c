// Bytes and halves at every place in a word, and sums of pointers that a shift could get wrong. Gives 0, or the line
// that fails.
#include <stdint.h>

#define CHECK(condition)                                                                                               \
    if (!(condition))                                                                                                  \
    return __LINE__
#define APART __attribute__((noinline))

struct mixed {
    char first;
    int number;
    char second, third;
    int16_t half;
};

struct __attribute__((packed)) packed {
    char before;
    const char *text;
    uint32_t wide;
    int (*function)(void);
};

static int seven(void) {
    return 7;
}

static const char letters[] = "abcdefghi";
volatile struct packed crooked = {1, letters + 3, 0x12345678, seven};
volatile char lone = 5, neighbour = 6;
int numbers[40];
volatile int one = 1;

APART static int read_mixed(const struct mixed *mixed) {
    return mixed->number + mixed->third * 2 + mixed[-1].second + mixed[1].half;
}

APART int at(const int *middle, int index) {
    return middle[index] + middle[index + 3];
}

// The first sum wraps round, and the second comes back.
APART int round_about(uintptr_t far_away) {
    return *(const int *)(far_away + UINTPTR_MAX / 2 + 1 + sizeof(int)); // NOLINT(performance-no-int-to-ptr)
}

APART int after_odd_byte(const char *odd) {
    return *(const int *)(odd + sizeof(int) - 1);
}

static int every_place(int count) {
    volatile unsigned char bytes[count];
    volatile uint16_t halves[5];
    for (int i = 0; i < count; i++)
        bytes[i] = (unsigned char)(250 + i);
    for (int i = 0; i < 5; i++)
        halves[i] = (uint16_t)(0xfffdU + (unsigned)i);
    for (int i = 0; i < count; i++)
        CHECK(bytes[i] == (unsigned char)(250 + i) && (signed char)bytes[i] == i - 6);
    for (int i = 0; i < 5; i++)
        CHECK((int16_t)halves[i] == i - 3);
    return 0;
}

static int in_memory_order(void) {
    volatile union {
        uint32_t whole;
        unsigned char bytes[4];
    } both = {0x01020304};
    int low = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 3 : 0;
    CHECK(both.bytes[low] == 4 && both.bytes[low ^ one] == 3);
    both.bytes[low ^ 2 * one] = 9;
    CHECK(both.whole == 0x01090304);
    return 0;
}

int main(void) {
    CHECK(*crooked.text == 'd' && crooked.wide == 0x12345678 && crooked.function() == 7);
    crooked.wide += 0x01010101;
    CHECK(crooked.before == 1 && crooked.text[one] == 'e' && crooked.wide == 0x13355779 && crooked.function() == 7);
    lone = 9;
    CHECK(lone == 9 && neighbour == 6);

    struct mixed three[3] = {{1, 2, 3, 4, 5}, {6, 7, 8, 9, 10}, {11, 12, 13, 14, 15}};
    CHECK(read_mixed(&three[one]) == 7 + 18 + 3 + 15);
    for (int i = 0; i < 40; i++)
        numbers[i] = i * one;
    CHECK(at(numbers + 20, -20 * one) == 3 && at(numbers + 20, -one) == 19 + 22);
    CHECK(round_about((uintptr_t)&numbers[one] + UINTPTR_MAX / 2 + 1) == 2);
    CHECK(after_odd_byte((const char *)&numbers[4] + one) == 5);
    int line = every_place(9 * one);
    return line ? line : in_memory_order();
}
