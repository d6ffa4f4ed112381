// SysTick strikes all through a sum that keeps many registers and the flags busy.
enum { CONTROL, PERIOD, COUNT };
volatile unsigned *timer = (volatile unsigned *)0xe000e010;

volatile unsigned ticks, noise = 1, many[12];

__attribute__((noinline)) unsigned stir(unsigned a, unsigned b) {
    return (a * b + noise) / (b | 1);
}

ATTRIBUTE void SysTick_Handler(void) { // NOLINT(readability-identifier-naming)
    unsigned a = many[0], b = many[1], c = many[2], d = many[3], e = many[4], f = many[5], g = many[6], h = many[7];
    many[8] = CALLS ? stir(ticks, 12345) : ticks;
    many[9] = a * b + c * d + e * f + g * h;
    many[10] = a ^ b ^ c ^ d ^ e ^ f ^ g ^ h;
    ticks++;
}

__attribute__((noinline)) unsigned long long sum(void) {
    unsigned long long total = noise, other = 3, third = 5, fourth = 7;
    for (unsigned i = 0; i < 30000; i++) {
        total += (total << 1) + (i ^ (other >> 33));
        other -= third ^ total;
        third += fourth + (total >> 7);
        fourth ^= other + i;
    }
    return total + other + third + fourth;
}

int main(void) {
    unsigned long long quiet = sum();
    timer[PERIOD] = 2003;
    timer[COUNT] = 0;
    timer[CONTROL] = 7; // count the processor's clock, and interrupt
    return (sum() != quiet) + 2 * (ticks < 20);
}
