// Every comparison, as a value and as a branch, below, at and above the point where it changes.
#include "suite.h"

static volatile uint16_t taken;

#define BRANCH(condition, bit)                                                                                         \
    if (condition)                                                                                                     \
    taken |= (bit)

#define COMPARE(name, Type, right)                                                                                     \
    APART static uint16_t name(Type a, Type b) {                                                                       \
        (void)b;                                                                                                       \
        taken = (uint16_t)((a == (right)) | (a != (right)) << 1 | (a < (right)) << 2 | (a <= (right)) << 3 |           \
                           (a > (right)) << 4 | (a >= (right)) << 5);                                                  \
        BRANCH(a == (right), 0x100);                                                                                   \
        BRANCH(a != (right), 0x200);                                                                                   \
        BRANCH(a < (right), 0x400);                                                                                    \
        BRANCH(a <= (right), 0x800);                                                                                   \
        BRANCH(a > (right), 0x1000);                                                                                   \
        BRANCH(a >= (right), 0x2000);                                                                                  \
        return taken;                                                                                                  \
    }                                                                                                                  \
    APART static uint32_t name##_around(Type b) {                                                                      \
        uint32_t sum = name((Type) - 100, b);                                                                          \
        for (int8_t step = -1; step <= 1; step++)                                                                      \
            sum = mix(sum, name(HIDDEN(Type, b + (Type)step), b));                                                     \
        return sum;                                                                                                    \
    }

COMPARE(bytes, uint8_t, b)
COMPARE(signed_bytes, int8_t, b)
COMPARE(halves, int16_t, b)
COMPARE(words, uint32_t, b)
COMPARE(signed_words, int32_t, b)
COMPARE(with_zero, int32_t, 0)
COMPARE(with_five, int16_t, 5)
COMPARE(with_hundred, uint32_t, 100)

APART static int32_t clamp(int32_t value, int32_t low, int32_t high) {
    return value < low ? low : value > high ? high : value;
}

int main(void) {
    EXPECT(bytes_around(U8(128)), 0x19568f52);
    EXPECT(signed_bytes_around(S8(3)), 0x7448f52);
    EXPECT(halves_around(S16(256)), 0x7448f52);
    EXPECT(words_around(U32(0x80000000)), 0x19568f52);
    EXPECT(signed_words_around(S32(65536)), 0x7448f52);
    EXPECT(with_zero_around(S32(0)), 0x7448f52);
    EXPECT(with_five_around(S16(5)), 0x7448f52);
    EXPECT(with_hundred_around(U32(100)), 0x19568f52);
    EXPECT(clamp(S32(-70000), S32(-3), S32(9)), 0xfffffffd);
    EXPECT(clamp(S32(70000), S32(-3), S32(9)), 9);
    return 0;
}
