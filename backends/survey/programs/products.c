// Products, quotients and bit counts, which may take routines of the support library.
#include "suite.h"

APART static void narrow(uint16_t word, int16_t half, uint8_t byte) {
    EXPECT((uint16_t)((unsigned)word * byte), 38163);
    EXPECT(word / byte, 414);
    EXPECT((int32_t)(half / (int16_t)byte), 0xffffff4d);
    EXPECT((int32_t)(half % 7), 0xfffffffa);
}

APART static void wide(uint32_t a, uint32_t b) {
    EXPECT(a * b, 0xaa0e5f08);
    EXPECT(a * 10, 0xb2c97556);
    EXPECT(a / b, 53364);
    EXPECT(a % 1000, 559);
    EXPECT((int32_t)a / (int32_t)b, 0xffffe0cf);
    EXPECT((int32_t)a % (int32_t)b, 0xffff9ee7);
    EXPECT(__builtin_popcountl(a), 24);
    EXPECT(__builtin_ctzl(b), 3);
    EXPECT(__builtin_bswap32(a), 0xefbeadde);
}

int main(void) {
    narrow(U16(54321), S16(-23456), U8(131));
    wide(U32(0xdeadbeef), U32(70008));
    return 0;
}
