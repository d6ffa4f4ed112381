// Dense and sparse switches, and loops.
#include "suite.h"

APART static uint16_t dense(uint8_t choice, uint16_t value) {
    switch (choice) {
    case 0: return (uint16_t)(value + 3);
    case 1: return value >> 1;
    case 2: return value ^ 0x55;
    case 3: return value & 0xf0f;
    case 4: return (uint16_t)(value << 2);
    case 6: return (uint16_t)(9 - value);
    default: return 7;
    }
}

APART static uint8_t sparse(int32_t choice) {
    switch (choice) {
    case -70000: return 1;
    case -1: return 2;
    case 300: return 3;
    case 0x10000: return 4;
    default: return 5;
    }
}

APART static uint16_t steps_to_one(uint16_t value) {
    uint16_t steps = 0;
    for (; value != 1; steps++)
        value = value & 1 ? (uint16_t)(value + value + value + 1) : value >> 1;
    return steps;
}

int main(void) {
    uint32_t sum = 0;
    for (uint8_t choice = 0; choice < U8(9); choice++)
        sum = mix(sum, dense(choice, U16(0xabcd)));
    EXPECT(sum, 0xf431b1e);
    EXPECT(mix(mix(sparse(S32(-70000)), sparse(S32(-1))), mix(sparse(S32(0x10000)), sparse(S32(0)))), 1221);
    EXPECT(steps_to_one(U16(27)), 111);
    return 0;
}
