/* Takes characters from a serial port through a ring buffer, and obeys lines such as "set 3 0x1f". */
#include <stdint.h>

enum { RING_SIZE = 32, LINE_SIZE = 24, SETTINGS = 8 };

typedef struct {
    uint8_t head, tail;
    char data[RING_SIZE];
} Ring;

char typed[] = "set 1 1000\nset 3 0x1f\nadd 1 234\nget 1\nadd  3 0xA0\nget 3\nget 9\nreset\nsex\bt 7 65535\nget 7\n"
               "add 7 2\nget 7\nset 2\nthis line is far too long for the buffer\nget 0\n";
char expected[] = "ok\nok\nok\n04d2\nok\n00bf\n?\n?\nok\nffff\nok\n0001\n?\n?\n0000\n";
Ring received, sending;
char line[LINE_SIZE];
uint8_t line_length;
uint16_t settings[SETTINGS];
const char *cursor;

uint8_t ring_put(Ring *ring, char character) {
    uint8_t next = (ring->head + 1) & (RING_SIZE - 1);
    if (next == ring->tail)
        return 0;
    ring->data[ring->head] = character;
    ring->head = next;
    return 1;
}

int ring_get(Ring *ring) {
    uint8_t character;
    if (ring->head == ring->tail)
        return -1;
    character = ring->data[ring->tail];
    ring->tail = (ring->tail + 1) & (RING_SIZE - 1);
    return character;
}

void reply(const char *text) {
    while (*text)
        ring_put(&sending, *text++);
}

uint8_t take_word(const char *word) {
    const char *next = cursor;
    while (*next == ' ')
        ++next;
    while (*word)
        if (*next++ != *word++)
            return 0;
    cursor = next;
    return 1;
}

uint8_t take_number(uint16_t *result) {
    uint8_t is_hex = take_word("0x"), digits = 0, character;
    uint16_t value = 0;
    for (take_word(""); *cursor; ++cursor, ++digits) {
        character = *cursor | 0x20;
        if (character >= '0' && character <= '9')
            character -= '0';
        else if (is_hex && character >= 'a' && character <= 'f')
            character -= 'a' - 10;
        else
            break;
        value = (is_hex ? value << 4 : value * 10) + character;
    }
    *result = value;
    return digits;
}

const char *obey(void) {
    uint16_t index, value;
    uint8_t command, digit;
    cursor = line;
    command = take_word("set") ? 's' : take_word("add") ? 'a' : take_word("get") ? 'g' : 0;
    if (!command || !take_number(&index) || index >= SETTINGS)
        return "?\n";
    if (command == 'g') {
        for (value = settings[index], digit = 0; digit < 4; ++digit, value <<= 4)
            ring_put(&sending, "0123456789abcdef"[value >> 12]);
        return "\n";
    }
    if (!take_number(&value))
        return "?\n";
    settings[index] = command == 'a' ? settings[index] + value : value;
    return "ok\n";
}

void edit_line(char character) {
    if (character == '\n') {
        line[line_length] = 0;
        line_length = 0;
        reply(obey());
    } else if (character == '\b') {
        if (line_length)
            --line_length;
    } else if (line_length < LINE_SIZE - 1) {
        line[line_length++] = character;
    }
}

int main(void) {
    const char *input = typed, *output = expected;
    int character;
    while (*input) {
        while (*input && ring_put(&received, *input))
            ++input;
        while ((character = ring_get(&received)) >= 0)
            edit_line((char)character);
        while ((character = ring_get(&sending)) >= 0)
            if (character != *output++)
                return 1;
    }
    return *output != 0;
}
