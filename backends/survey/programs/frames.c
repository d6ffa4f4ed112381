// Frames that grow as the program runs, and objects that want more alignment than the stack has.
// May lack: frame pointer
#include "suite.h"

APART static uint32_t fold(const volatile uint8_t *bytes, uint8_t count) {
    uint32_t sum = 0;
    while (count--)
        sum = mix(sum, bytes[count]);
    return sum;
}

APART static uint32_t growing(uint8_t length) {
    uint32_t sum = 0;
    for (uint8_t round = 0; round < 2; round++) {
        volatile uint8_t bytes[length + round];
        for (uint8_t i = 0; i < length + round; i++)
            bytes[i] = (uint8_t)(i + length);
        sum = mix(sum, fold(bytes, length));
    }
    return sum;
}

APART static uint32_t aligned(uint8_t value) {
    _Alignas(32) volatile uint8_t bytes[2] = {value, 9};
    return fold(bytes, 2) + (uint32_t)(HIDDEN(uintptr_t, bytes) % 32);
}

int main(void) {
    EXPECT(growing(U8(5)), 0x1317b565);
    EXPECT(aligned(U8(7)), 295);
    return 0;
}
