// What the programs of `tdc --test` share. They must be right for any byte order and for an int of 16 bits or more, and
// small enough for 256 bytes of memory.
#pragma once

#include <stdint.h>

int putchar(int character);

#define APART __attribute__((noinline))

// Only the line and the value are sent. tdc reads the right value from that line, so no compiled code has a say in it.
#define EXPECT(value, right) send(__LINE__, (uint32_t)(value))

APART static void send(uint8_t line, uint32_t value) {
    putchar(line);
    for (int i = 0; i < 4; i++, value >>= 8)
        putchar((uint8_t)value);
}

// The optimiser cannot see through these, so the work is left to the generated code.
#define HIDDEN(Type, value) ((volatile Type){(Type)(value)})
#define U8(value) HIDDEN(uint8_t, value)
#define U16(value) HIDDEN(uint16_t, value)
#define U32(value) HIDDEN(uint32_t, value)
#define S8(value) HIDDEN(int8_t, value)
#define S16(value) HIDDEN(int16_t, value)
#define S32(value) HIDDEN(int32_t, value)

static inline uint32_t mix(uint32_t sum, uint32_t value) {
    return (sum << 5 | sum >> 27) + value;
}
