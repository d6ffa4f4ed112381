// Reads tables in flash: bytes, wider values, members, and pointers to flash and to code. One is larger than the RAM.
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

typedef struct {
    uint8_t code;
    uint32_t value;
    const __flash char *name;
    uint16_t (*action)(uint16_t);
} Entry;

int putchar(int character);
int strcmp_P(const char *left, const __flash char *right);

static uint16_t twice(uint16_t value) {
    return value * 2;
}

static uint16_t inverted(uint16_t value) {
    return (uint16_t)~value;
}

const __flash uint8_t large[3000] = {[0] = 1, [255] = 2, [256] = 4, [2999] = 8};
const __flash int16_t words[] = {-300, 7, 0x1234};
const __flash char first_name[] = "in ", second_name[] = "flash\n";
const __flash Entry entries[] = {{3, 0x12345678, first_name, twice}, {9, 0xfedcba98, second_name, inverted}};
volatile uint8_t one = 1;

NOINLINE static uint16_t sum(const __flash uint8_t *bytes, uint16_t count) {
    uint16_t total = 0;
    while (count--)
        total += *bytes++;
    return total;
}

NOINLINE static void print(const __flash char *text) {
    while (*text)
        putchar(*text++);
}

int main(void) {
    if (sum(large, sizeof large) != 15 || large[255 + one] != 4)
        return 1;
    if (words[one - 1] != -300 || words[one + 1] != 0x1234)
        return 2;
    const __flash Entry *entry = &entries[one];
    if (entry->code != 9 || entry->value != 0xfedcba98 || entry->action(1) != 0xfffe || entry[-1].action(21) != 42)
        return 3;
    Entry copy = entry[-1];
    if (copy.code != 3 || copy.value != 0x12345678 || strcmp_P("flash\n", entry->name) != 0)
        return 4;
    print(copy.name);
    print(entry->name);
    return 0;
}
