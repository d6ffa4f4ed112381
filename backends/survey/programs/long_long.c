// Integers of 64 bits.
#include "suite.h"

APART static uint32_t fold(uint64_t value) {
    return mix((uint32_t)(value >> 32), (uint32_t)value);
}

static volatile uint64_t a = 0xfedcba98f6543210, b = 0x1234567f9abcdef;

int main(void) {
    EXPECT(fold(a + b), 0xefffffff);
    EXPECT(fold(b - a), 0x4c28f5bf);
    EXPECT(fold(a << U8(37)), 0x50c84019);
    EXPECT(fold((uint64_t)((int64_t)a >> U8(5))), 0xc68f5c2f);
    EXPECT(fold((uint64_t)(int64_t)S32(-5)), 0xfffffffa);
    EXPECT(a > b, 1);
    EXPECT((int64_t)a > (int64_t)b, 0);
    EXPECT(fold(a * b), 0xbf943aca);
    EXPECT(fold(a / U32(1000003)), 0xdda243d2);
    return 0;
}
