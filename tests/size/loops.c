// Loops that keep their test at the top at -Oz, with a first test that is sure to pass.
#include <stdint.h>

#define ALONE __attribute__((noinline))

int putchar(int);

static volatile uint8_t inputs[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8};

ALONE static void show(uint16_t value) {
    for (uint8_t i = 0; i < 4; i++, value >>= 4)
        putchar('a' + (value & 15));
}

// One phi's next value is another phi, and all are wanted afterwards.
ALONE static void rotate(uint16_t first, uint16_t second, uint16_t third) {
    for (int i = 0; i != 7; i++) {
        uint16_t old = first;
        first = second;
        second = third;
        third = (uint16_t)(old + inputs[i]);
    }
    show(first), show(second), show(third);
}

// The test and the body both lead to what follows.
ALONE static void search(uint8_t wanted) {
    int i = 0;
    uint16_t sum = 0;
    for (; i < 12 && inputs[i] != wanted; i++)
        sum = (uint16_t)(sum * 3 + i);
    show((uint16_t)i), show(sum);
}

// The outer loop carries what the inner one leaves, and the next loop starts from that.
ALONE static void nest(uint16_t sum) {
    uint16_t before = 0;
    for (int i = 0; i != 3; i++) {
        show(before);
        for (int j = 1; j < 12; j += 4) {
            before = sum;
            sum = (uint16_t)(sum * 5 + inputs[j]);
        }
    }
    for (uint8_t k = 0; k < 9; k++)
        sum ^= (uint16_t)(before + inputs[2]), before = (uint16_t)(sum >> 1);
    show(sum), show(before);
}

ALONE static int any_differs(int a, int b, int c) {
    return (a != 3) | (b != c) | (c != -700);
}

ALONE static int all_agree(uint8_t a, int16_t b, int32_t c) {
    return -((a == 3) & (b == -700) & (c == 70000));
}

int main(void) {
    rotate(inputs[0], 20, 300);
    search(inputs[0]), search(inputs[5]), search((uint8_t)(inputs[2] + 3));
    nest(inputs[4]);
    for (uint8_t i = 0; i < 8; i++) {
        int a = inputs[i & 1], b = inputs[1] * (i & 2 ? -700 : 68), c = inputs[1] * (i & 4 ? -700 : 68);
        putchar('0' + any_differs(a, b, c) - 2 * all_agree((uint8_t)a, (int16_t)b, (int32_t)c + 70700));
    }
    return 0;
}
