// Objects that lie beyond the reach of a short offset, on the stack and off it.
#include "suite.h"

static volatile uint8_t table[2500];

APART static uint32_t ends(const volatile uint8_t *bytes, uint16_t count) {
    return mix(bytes[0], bytes[count - 1]);
}

APART static uint32_t deep(uint8_t first, uint16_t kept) {
    volatile uint8_t bytes[2500];
    bytes[0] = first;
    bytes[300] = 2;
    bytes[2499] = 3;
    return mix(ends(bytes, 2500), ends(bytes, 301)) + kept;
}

int main(void) {
    EXPECT(deep(U8(1), U16(1000)), 2154);
    table[300] = 4;
    table[2499] = 5;
    EXPECT(mix(ends(table, U16(301)), ends(table, U16(2500))), 133);
    return 0;
}
