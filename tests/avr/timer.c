// A timer strikes all through a sum that keeps many registers and the flags busy, and must not change it.
// KIND is the handler's attribute, and CALLS says whether it calls a function.
#include <stdint.h>

#ifndef KIND
#define KIND signal
#define CALLS 1
#endif

#define NOINLINE __attribute__((noinline))
#define PORT(address) (*(volatile uint8_t *)(address))

enum { STATUS = 0x5f, INTERRUPTS_ALLOWED = 0x80 };
enum { TIMER_MODE = 0x44, TIMER_CLOCK = 0x45, TIMER_PERIOD = 0x47, TIMER_INTERRUPTS = 0x6e };

volatile uint16_t ticks, nestable_ticks, noise = 1, stirred;
volatile uint8_t faults;

NOINLINE uint16_t stir(uint16_t first, uint16_t second) {
    return (uint16_t)(first * second + noise) / (second | 1);
}

// Timer 0 has reached its period. The sum's multiplications leave the zero register dirty, which a handler must mend.
__attribute__((KIND)) void __vector_14(void) { // NOLINT(bugprone-reserved-identifier): avr-libc's name for it
    uint16_t before = ticks;
    ticks = before + 1;
    faults |= (uint16_t)(ticks - before) != 1;
    if (PORT(STATUS) & INTERRUPTS_ALLOWED)
        nestable_ticks++;
    stirred = CALLS ? stir(ticks, 12345) : 0;
    faults |= !CALLS && stirred;
}

NOINLINE static uint32_t sum(void) {
    volatile uint8_t recent[8] = {0};
    uint32_t total = noise, other = 0;
    for (uint16_t i = 0; i < 6000; i++) {
        recent[i & 7] = (uint8_t)total;
        total += (total << 1) + (uint16_t)(i * (uint16_t)other) + recent[(i + 3) & 7];
        other ^= total >> 9;
    }
    return total + other;
}

// Returns 10 if the handler ran with interrupts off, and 11 if with them on.
int main(void) {
    uint32_t quiet = sum();
    PORT(TIMER_MODE) = 2;  // starts again at the period
    PORT(TIMER_CLOCK) = 2; // counts every eighth cycle
    PORT(TIMER_PERIOD) = 126;
    PORT(TIMER_INTERRUPTS) = 2;
    PORT(STATUS) |= INTERRUPTS_ALLOWED;
    uint32_t disturbed = sum();
    PORT(TIMER_INTERRUPTS) = 0;
    if (disturbed != quiet || faults)
        return 1;
    if (ticks < 200)
        return 2;
    return nestable_ticks == 0 ? 10 : nestable_ticks == ticks ? 11 : 3;
}
