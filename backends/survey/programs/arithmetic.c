// Sums, logic, shifts and conversions of 8 to 32 bits.
#include "suite.h"

APART static void narrow(uint8_t byte, int8_t small, uint16_t word, int16_t half) {
    EXPECT((uint8_t)(byte + 100), 47);
    EXPECT((uint8_t)(byte - (uint8_t)small), 24);
    EXPECT((int32_t)small, 0xffffffb3);
    EXPECT((int32_t)half >> 3, 0xfffff9f8);
    EXPECT((uint16_t)(word + (uint16_t)half), 36454);
    EXPECT((uint16_t)(word << (byte & 7)), 62712);
    EXPECT(word >> (byte & 15), 23);
    EXPECT((int32_t)(int8_t)word, 0xffffff9f);
    EXPECT((uint16_t)(~word | byte), 16875);
}

APART static void wide(uint32_t a, uint32_t b, uint8_t count) {
    EXPECT(a + b, 0x5ead4012);
    EXPECT(b - a, 0xa151c234);
    EXPECT((a & b) | (~a & 0xff00ff), 0x5eff8033);
    EXPECT(a ^ b ^ 0x80000001, 0x21523fcd);
    EXPECT(a << count, 0xf7780000);
    EXPECT(a >> count, 7125);
    EXPECT((int32_t)a >> count, 0xfffffbd5);
    EXPECT((int32_t)a >> 31, 0xffffffff);
    EXPECT(a << 7 | a >> 25, 0x56df77ef);
    EXPECT(-b + 2047, 0x800086dc);
}

int main(void) {
    narrow(U8(203), S8(-77), U16(0xbe9f), S16(-12345));
    wide(U32(0xdeadbeef), U32(0x7fff8123), U8(19));
    return 0;
}
