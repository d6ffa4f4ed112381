// Sets up the clocks, pins, a serial port and a timer of a microcontroller, through registers at fixed addresses.
#include <stdint.h>

#if UINTPTR_MAX > 0xffff
#define PORTS 0x40020000
#else
#define PORTS 0x100
#endif

typedef struct {
    volatile unsigned control, divider, enable, reset;
} Clocks;
typedef struct {
    volatile unsigned mode, speed, pull, input, output, set, clear, function[2];
} Pins;
typedef struct {
    volatile unsigned status, data, rate, control;
} Serial;
typedef struct {
    volatile unsigned control, events, count, scale, limit, match[4];
} Timer;

#define CLOCKS ((Clocks *)PORTS)
#define LAMPS ((Pins *)(PORTS + 0x400))
#define KEYS ((Pins *)(PORTS + 0x440))
#define SERIAL ((Serial *)(PORTS + 0x1800))
#define TIMER ((Timer *)(PORTS + 0x2c00))

typedef struct {
    uint8_t pin, mode, pull, function;
    uint16_t speed, flags;
    uint32_t timeout;
} PinSettings;

void set_up_pin(Pins *pins, const PinSettings *settings);
void wait(unsigned ticks);

void start_clocks(void) {
    CLOCKS->control |= 1 << 4;
    while (!(CLOCKS->control & 1 << 5))
        ;
    CLOCKS->divider = (CLOCKS->divider & ~0x3f0U) | 0x1c0;
    CLOCKS->control |= 1 << 12;
    while (!(CLOCKS->control & 1 << 13))
        ;
    CLOCKS->enable |= 0x4015;
    CLOCKS->reset = 0x4015;
    CLOCKS->reset = 0;
}

void start_pins(void) {
    PinSettings settings = {0};
    LAMPS->mode = (LAMPS->mode & ~0xf00U) | 0x500;
    LAMPS->speed |= 0xf00;
    LAMPS->clear = 0x30;
    KEYS->mode &= ~0xfU;
    KEYS->pull = (KEYS->pull & ~0xfU) | 5;
    settings.pin = 9;
    settings.mode = 2;
    settings.function = 7;
    set_up_pin(KEYS, &settings);
    settings = (PinSettings){.pin = 10, .mode = 2, .pull = 1, .speed = 300, .timeout = 1000};
    set_up_pin(KEYS, &settings);
}

void start_serial(unsigned divider) {
    SERIAL->control = 0;
    SERIAL->rate = divider;
    SERIAL->status = 0;
    SERIAL->control = 0x202c;
}

void send_text(const char *text) {
    for (; *text; text++) {
        while (!(SERIAL->status & 0x80))
            ;
        SERIAL->data = (uint8_t)*text;
    }
}

void start_timer(unsigned period) {
    TIMER->control = 0;
    TIMER->scale = 47;
    TIMER->limit = period - 1;
    TIMER->match[0] = period / 2;
    TIMER->match[1] = period / 4;
    TIMER->count = 0;
    wait(2);
    TIMER->events = 0;
    TIMER->control = 0x81;
}

void on_timer(void) {
    if (TIMER->events & 1) {
        TIMER->events = ~1U;
        LAMPS->output ^= 0x10;
    }
    if (KEYS->input & 2)
        LAMPS->set = 0x20;
    else
        LAMPS->clear = 0x20;
}
