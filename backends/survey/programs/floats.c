// Floats, in hardware or by the support library. Every double here is also exact as a float.
#include "suite.h"

APART static uint32_t bits_of(float value) {
    union {
        float value;
        uint32_t bits;
    } number = {value};
    return number.bits;
}

APART float blend(float a, int8_t count, float b) {
    return a * (float)count - b;
}

APART static uint8_t compare(float a, float b) {
    return (uint8_t)((a == b) | (a != b) << 1 | (a < b) << 2 | (a <= b) << 3 | (a > b) << 4 | (a >= b) << 5);
}

APART double halfway(double a, double b) {
    return (a + b) / 2;
}

int main(void) {
    static volatile float third = 1.0F / 3, ten = 10, nan = __builtin_nanf("");
    EXPECT(bits_of(third + ten), 0x41255555);
    EXPECT(bits_of(ten / third), 0x41f00000);
    EXPECT(bits_of(blend(ten, S8(-3), 0.5F)), 0xc1f40000);
    EXPECT((int32_t)(-ten * 7000.25F), 0xfffeee8e);
    EXPECT(bits_of((float)U32(0x80000100)), 0x4f000001);
    EXPECT(mix(mix(compare(third, ten), compare(ten, ten)), mix(compare(ten, third), compare(nan, ten))), 17250);
    EXPECT(bits_of((float)halfway(ten, -2.5)), 0x40700000);
    return 0;
}
