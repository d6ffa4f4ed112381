// Functions that have each kind of code in common, in a run that is short enough to be stepped through. It is right
// with any size of int, keeps little data, and exits with 0.
#include <stdarg.h>
#include <stdint.h>

#define APART __attribute__((noinline))
#define THRICE(DEFINE) DEFINE(1) DEFINE(2) DEFINE(3)
#define SUM(name, ...) (uint16_t)(name##1(__VA_ARGS__) + name##2(__VA_ARGS__) + name##3(__VA_ARGS__))

volatile uint16_t input = 3;
uint16_t state[4] = {1, 2, 3, 4};

APART uint16_t mix(uint16_t first, uint16_t second) {
    return (uint16_t)((first << 1 ^ second) + input);
}

APART void fill(uint16_t *numbers, uint16_t count) {
    while (count--)
        numbers[count] = (uint16_t)(count + input);
}

#define STIR(number)                                                                                                   \
    (number) += state[0], (number) ^= (uint16_t)((number) << 3), (number) -= state[1], (number) ^= (number) >> 2,      \
        (number) += state[2], (number) ^= state[3]

// The return address is still where the call left it.
#define LEAF(n)                                                                                                        \
    APART uint16_t leaf##n(uint16_t number) {                                                                          \
        STIR(number);                                                                                                  \
        return (uint16_t)(number - n);                                                                                 \
    }
THRICE(LEAF)

#define ENDING(n)                                                                                                      \
    APART uint16_t ending##n(uint16_t number) {                                                                        \
        number = mix(number, n);                                                                                       \
        STIR(number);                                                                                                  \
        return number;                                                                                                 \
    }
THRICE(ENDING)

#define KEEPS(n)                                                                                                       \
    APART uint16_t keeps##n(uint16_t number) {                                                                         \
        uint16_t a = input, b = input, c = input, d = input, e = input, f = input, g = input, h = input;               \
        uint16_t sum = mix(number, n);                                                                                 \
        return (uint16_t)((((((((sum ^ a) + b) ^ c) + d) ^ e) + f) ^ g) + h);                                          \
    }
THRICE(KEEPS)

#define CALLS(n)                                                                                                       \
    APART uint16_t calls##n(uint16_t number) {                                                                         \
        state[0] = mix(mix(mix(mix(number, 1001), 1002), 1003), 1004);                                                 \
        return (uint16_t)(mix(state[1], n) + n);                                                                       \
    }
THRICE(CALLS)

// Offsets from the stack pointer change under a call that pushes.
#define LOCALS(n)                                                                                                      \
    APART uint16_t locals##n(uint16_t number) {                                                                        \
        uint16_t numbers[6];                                                                                           \
        fill(numbers, 6);                                                                                              \
        if (number == n)                                                                                               \
            fill(numbers, n);                                                                                          \
        number = (uint16_t)((((number ^ numbers[1]) + numbers[2]) ^ numbers[3]) - numbers[4]);                         \
        number = mix(number, numbers[5]);                                                                              \
        return (uint16_t)(mix(number ^ numbers[1], numbers[2]) + n);                                                   \
    }
THRICE(LOCALS)

// A carry may be on its way where a routine starts or ends.
#define WIDE(n)                                                                                                        \
    APART uint16_t wide##n(uint32_t first, uint32_t second) {                                                          \
        uint64_t sum = ((uint64_t)first << 32 | second) + ((uint64_t)second << 32 | first) + 0x7fffffff + n;           \
        return (uint16_t)(sum >> 32 ^ sum >> 48 ^ sum);                                                                \
    }
THRICE(WIDE)

APART uint16_t adds(int count, ...) {
    va_list rest;
    va_start(rest, count);
    uint16_t sum = 0;
    while (count--)
        sum = (uint16_t)(sum * 2 + va_arg(rest, int));
    va_end(rest);
    return sum;
}

#define PASSES(n)                                                                                                      \
    APART uint16_t passes##n(int number) {                                                                             \
        return (uint16_t)(mix(adds(10, 1, 2, 3, 4, 5, 6, 7, 8, 9, number), 77) + n);                                   \
    }
THRICE(PASSES)

#define DYNAMIC(n)                                                                                                     \
    APART uint16_t dynamic##n(uint16_t count) {                                                                        \
        uint16_t numbers[count + n], first = input, second = input;                                                    \
        fill(numbers, count + n);                                                                                      \
        return (uint16_t)((mix(numbers[count], first) ^ second) + first);                                              \
    }
THRICE(DYNAMIC)

#define RECURS(n)                                                                                                      \
    APART uint16_t recurs##n(uint16_t depth) {                                                                         \
        uint16_t number = depth ? recurs##n(depth - 1) : n;                                                            \
        STIR(number);                                                                                                  \
        return (uint16_t)(mix(number, 1001) ^ depth);                                                                  \
    }
THRICE(RECURS)

#ifdef HANDLER
// Enters the first handler as an interrupt would.
void interrupt(void);

volatile uint16_t seen;
#define HANDLES(name, n)                                                                                               \
    __attribute__((HANDLER, used)) void name(void) {                                                                   \
        uint16_t number = mix(seen, n);                                                                                \
        STIR(number);                                                                                                  \
        seen = number;                                                                                                 \
    }
HANDLES(handler, 1)
#undef HANDLER
#define HANDLER SECOND_HANDLER
HANDLES(second_handler, 2)
#else
#define interrupt()
#endif

int main(void) {
    uint16_t sum = SUM(leaf, 500);
    sum = SUM(ending, sum);
    sum = SUM(keeps, sum);
    interrupt();
    sum = calls3(calls2(calls1(sum)));
    sum = (uint16_t)(SUM(locals, sum) + SUM(locals, 2));
    sum = SUM(wide, 0xfedcba98, sum);
    sum = (uint16_t)(sum + SUM(passes, 10) + SUM(dynamic, 2) + SUM(recurs, 2));
    return sum != 9498U;
}
