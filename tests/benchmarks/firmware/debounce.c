/* Debounces four keys, tells short presses from long ones, and runs a kitchen timer with them. */
#include <stdint.h>

enum { KEY_START, KEY_UP, KEY_DOWN, KEY_CLEAR, KEYS };
enum { IDLE, RUNNING, PAUSED, RINGING };
enum { LONG_PRESS = 0x80, BUZZER = 0x10, LAMP = 0x20 };

volatile uint8_t key_port, output_port;
/* Pairs of the keys that are down and for how many ticks. */
uint8_t script[] = {2, 9, 0, 8, 2, 1, 0, 1,   2, 60, 0, 9,  4, 7, 0, 2,  4, 1, 0, 9,  1, 8, 0, 50, 1, 9, 0, 30,
                    2, 8, 0, 8, 1, 8, 0, 250, 0, 90, 8, 10, 0, 9, 6, 12, 0, 8, 8, 50, 0, 9, 2, 8,  0, 7, 0, 0};
uint8_t stable, count_low, count_high, held[KEYS], mode, divider;
uint16_t remaining, trace;

/* Each key has a counter of two bits, which lies across two bytes. */
uint8_t debounce(uint8_t raw) {
    uint8_t differing = raw ^ stable, changed;
    count_high = (count_high ^ count_low) & differing;
    count_low = ~count_low & differing;
    changed = differing & ~(count_low | count_high);
    stable ^= changed;
    return changed;
}

void handle(uint8_t event) {
    switch (event) {
    case KEY_START:
        if (mode == RUNNING)
            mode = PAUSED;
        else
            mode = remaining ? RUNNING : IDLE;
        break;
    case KEY_UP: ++remaining; break;
    case KEY_UP | LONG_PRESS: remaining += 30; break;
    case KEY_DOWN:
        if (remaining && mode != RUNNING)
            --remaining;
        break;
    case KEY_CLEAR | LONG_PRESS:
        remaining = 0;
        mode = IDLE;
        break;
    default:
        if (mode == RINGING)
            mode = IDLE;
    }
}

void scan_keys(void) {
    uint8_t changed = debounce(key_port), mask = 1, key;
    for (key = 0; key < KEYS; ++key, mask <<= 1) {
        if (stable & mask) {
            if (held[key] < 255 && ++held[key] == 40)
                handle(key | LONG_PRESS);
        } else if (changed & mask) {
            if (held[key] < 40)
                handle(key);
            held[key] = 0;
        }
    }
}

void tick(void) {
    scan_keys();
    if (++divider < 10)
        return;
    divider = 0;
    if (mode == RUNNING && --remaining == 0)
        mode = RINGING;
    if (mode == RINGING)
        output_port ^= BUZZER;
    else
        output_port &= ~BUZZER;
    if (mode == RUNNING)
        output_port |= LAMP;
    else
        output_port &= ~LAMP;
}

int main(void) {
    const uint8_t *step;
    uint8_t ticks;
    for (step = script; step[1]; step += 2) {
        key_port = step[0];
        for (ticks = step[1]; ticks; --ticks) {
            tick();
            trace = (trace << 1 | trace >> 15) + output_port + remaining;
        }
    }
    return trace != 0xf691 || remaining != 1 || mode != 0;
}
