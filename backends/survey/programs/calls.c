// Nested and recursive calls, tail calls, narrow arguments, and more arguments than there are registers.
#include "suite.h"

APART uint16_t fibonacci(uint8_t n) {
    return n < 2 ? n : (uint16_t)(fibonacci((uint8_t)(n - 1)) + fibonacci((uint8_t)(n - 2)));
}

APART int8_t negated(int8_t value) {
    return (int8_t)-value;
}

APART uint32_t many(uint8_t a, int16_t b, uint32_t c, int8_t d, uint16_t e, uint32_t f, uint8_t g, int16_t h, uint8_t i,
                    uint32_t j, int8_t k) {
    uint32_t sum = mix(mix(mix(mix(a, (uint32_t)b), c), (uint32_t)d), e);
    return mix(mix(mix(mix(mix(mix(sum, f), g), (uint32_t)h), i), j), (uint32_t)k);
}

APART uint32_t difference(uint32_t a, uint32_t b) {
    return a - b;
}

APART uint32_t reversed(uint32_t a, uint32_t b) {
    return difference(b, a);
}

int main(void) {
    EXPECT(fibonacci(U8(7)), 13);
    EXPECT((int32_t)negated(S8(100)), 0xffffff9c);
    EXPECT(many(U8(1), S16(-2), U32(70003), -4, 50005, 6, 207, -8, 9, U32(0x80000010), S8(-11)), 0x5a01899a);
    EXPECT(reversed(U32(5), reversed(U32(100), U32(70000))), 69895);
    return 0;
}
