// Calls through pointers, one of them as a tail call.
// May lack: indirect call
#include "suite.h"

typedef uint16_t Change(uint16_t value, uint16_t by);

static uint16_t add(uint16_t value, uint16_t by) {
    return (uint16_t)(value + by);
}

static uint16_t flip(uint16_t value, uint16_t by) {
    return value ^ by;
}

static Change *const volatile changes[] = {add, flip};

APART uint16_t apply(Change *change, uint16_t value, uint16_t by) {
    return change(by, value);
}

int main(void) {
    uint16_t kept = U16(0x1234);
    EXPECT(changes[U8(0)](kept, 5), 4665);
    EXPECT(mix(apply(changes[1], kept, 0xff), kept), 0x26b94);
    return 0;
}
