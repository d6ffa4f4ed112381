// More values than there are registers, alive across calls that want every register too.
#include "suite.h"

static volatile uint16_t source = 12345;

#define EIGHT(step, n) step(n##0) step(n##1) step(n##2) step(n##3) step(n##4) step(n##5) step(n##6) step(n##7)
#define TAKE(name) uint16_t name = source += 0x3c6f;
#define USE(name) sum = (uint16_t)((sum ^ (name)) + (sum >> 3));

APART static uint16_t inner(uint16_t sum) {
    EIGHT(TAKE, a) EIGHT(TAKE, b);
    source ^= sum;
    EIGHT(USE, b) EIGHT(USE, a);
    return sum;
}

APART static uint16_t outer(uint16_t sum) {
    EIGHT(TAKE, a) EIGHT(TAKE, b) EIGHT(TAKE, c) EIGHT(TAKE, d);
    sum = inner(sum);
    EIGHT(USE, c) EIGHT(USE, a) EIGHT(USE, d) EIGHT(USE, b);
    return sum;
}

int main(void) {
    uint16_t kept = U16(777);
    EXPECT(outer(U16(1)), 11637);
    EXPECT(mix(outer(kept), kept), 0x40f89);
    return 0;
}
