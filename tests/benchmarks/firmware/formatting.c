/* A small printf, as firmware has for its display or its log. */
#include <stdarg.h>
#include <stdint.h>

typedef struct {
    const char *name;
    int tenths;
    unsigned flags;
    unsigned long uptime;
} Reading;

Reading readings[] = {{"inlet", 215, 0x1a, 86399UL}, {"outlet", -47, 0xbeef, 4000000000UL}, {"fan", 9990, 0, 7}};
const char *expected[] = {"A   inlet  21.5 [001a] 86399s 100%", "B  outlet  -4.7 [beef] 4000000000s 100%",
                          "C     fan 999.0 [0000] 7s 100%"};
char text[48];
uint8_t length;

void put(char character) {
    if (length < sizeof text - 1)
        text[length++] = character;
}

void put_padded(const char *string, uint8_t width, char padding) {
    uint8_t size = 0;
    while (string[size])
        ++size;
    for (; width > size; --width)
        put(padding);
    while (*string)
        put(*string++);
}

/* Writes backwards from `end`, and returns the first digit. */
char *digits_of(unsigned long value, uint8_t base, char *end) {
    uint8_t digit;
    *end = 0;
    do {
        digit = value % base;
        value /= base;
        if (digit > 9)
            digit += 'a' - '9' - 1;
        *--end = (char)('0' + digit);
    } while (value);
    return end;
}

void put_conversion(char kind, uint8_t width, char padding, va_list *arguments) {
    char buffer[12], *start = buffer + 11;
    int number;
    switch (kind) {
    case 'd':
        number = va_arg(*arguments, int);
        start = digits_of(number < 0 ? -number : number, 10, start);
        if (number < 0)
            *--start = '-';
        break;
    case 'x': start = digits_of(va_arg(*arguments, unsigned), 16, start); break;
    case 'l': start = digits_of(va_arg(*arguments, unsigned long), 10, start); break;
    case 's': start = va_arg(*arguments, char *); break;
    case 'c': put((char)va_arg(*arguments, int)); return;
    default: put(kind); return;
    }
    put_padded(start, width, padding);
}

void format(const char *pattern, ...) {
    va_list arguments;
    uint8_t width;
    char character, padding;
    va_start(arguments, pattern);
    length = 0;
    while ((character = *pattern++) != 0) {
        if (character != '%') {
            put(character);
            continue;
        }
        padding = *pattern == '0' ? '0' : ' ';
        for (width = 0; *pattern >= '0' && *pattern <= '9'; ++pattern)
            width = width * 10 + (*pattern - '0');
        put_conversion(*pattern++, width, padding, &arguments);
    }
    text[length] = 0;
    va_end(arguments);
}

int main(void) {
    uint8_t index, place;
    const Reading *reading = readings;
    for (index = 0; index < 3; ++index, ++reading) {
        format("%c%8s%4d.%d [%04x] %ls 100%%", 'A' + index, reading->name, reading->tenths / 10,
               (reading->tenths < 0 ? -reading->tenths : reading->tenths) % 10, reading->flags, reading->uptime);
        for (place = 0; place <= length; ++place)
            if (text[place] != expected[index][place])
                return 1;
    }
    return 0;
}
