// Turns the text of a literal into its bits.
#include "read/reader.h"

#include "support/bits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint32_t cg_float_fraction_bits(ValueType type) {
    switch (type_element_bits(type)) {
    case 16: return 10;
    case 32: return 23;
    case 64: return 52;
    default: return 112;
    }
}

static void sign_extend(WideNumber *number, uint32_t bits) {
    uint32_t top = (bits - 1) / 64;
    number->words[top] = (uint64_t)bits_sign_extend(number->words[top], bits - top * 64);
    for (uint32_t i = top + 1; i < COUNT_OF(number->words); i++)
        number->words[i] = -(number->words[top] >> 63);
}

// number = number * factor + addend, by half words.
static void multiply_add(WideNumber *number, uint32_t factor, uint64_t addend) {
    for (uint32_t i = 0; i < COUNT_OF(number->words); i++) {
        uint64_t low = (number->words[i] & UINT32_MAX) * factor + addend;
        uint64_t high = (number->words[i] >> 32) * factor + (low >> 32);
        number->words[i] = high << 32 | (low & UINT32_MAX);
        addend = high >> 32;
    }
}

static void convert_integer(Span text, WideNumber *number) {
    bool negative = text.text[0] == '-';
    *number = (WideNumber){{0}};
    for (uint32_t i = negative; i < text.length; i++)
        multiply_add(number, 10, cg_hexadecimal_digit(text.text[i]));
    if (!negative)
        return;
    for (uint32_t i = 0; i < COUNT_OF(number->words); i++)
        number->words[i] = ~number->words[i];
    multiply_add(number, 1, 1);
}

static void convert_wide_hexadecimal(Span text, WideNumber *number) {
    uint32_t bits = 0;
    *number = (WideNumber){{0}};
    for (uint32_t i = 3; i < text.length; i++) {
        multiply_add(number, 16, cg_hexadecimal_digit(text.text[i]));
        bits = bits ? bits + 4 : bits_length(number->words[0]);
    }
    if (text.text[0] == 's' && bits && bits <= MAXIMUM_INTEGER_BITS)
        sign_extend(number, bits);
}

static bool convert_hexadecimal(const char *digits, uint32_t count, uint64_t *bits) {
    *bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (cg_hexadecimal_digit(digits[i]) == 16)
            return false;
        *bits = *bits << 4 | cg_hexadecimal_digit(digits[i]);
    }
    return count && count <= 16;
}

// strtod takes the decimal point from the locale, so it is given "15e-1" for "1.5".
static bool convert_decimal(IrReader *reader, Span text, uint64_t *bits) {
    char *original = cg_arena_text(reader->arena, text.text, text.length);
    char *point = strchr(original, '.');
    if (!point)
        return false;
    size_t places = strspn(point + 1, "0123456789");
    char *end = point + 1 + places;
    long exponent = 0;
    if ((*end == 'e' || *end == 'E') && end[1])
        exponent = strtol(end + 1, &end, 10);
    if (*end || exponent < -99999 || exponent > 99999)
        return false;
    size_t size = (size_t)text.length + 32;
    char *plain = cg_arena_reserve(reader->arena, size, 1);
    (void)snprintf(plain, size, "%.*s%.*se%ld", (int)(point - original), original, (int)places, point + 1,
                   exponent - (long)places);
    double value = strtod(plain, NULL);
    memcpy(bits, &value, sizeof *bits);
    return true;
}

// IR writes a half or a float as the double of the same value. This works on the bits, since the host's conversion
// might change a NaN. Gives false if any would be lost.
static bool narrow_double(uint64_t *bits, ValueType type) {
    uint32_t width = type == TYPE_FLOAT(16) ? 16 : 32;
    uint32_t fraction_bits = cg_float_fraction_bits(TYPE_FLOAT(width));
    int64_t infinite = (int64_t)bits_mask(width - 1 - fraction_bits);
    int64_t exponent = (int64_t)(*bits >> 52 & 0x7ff);
    uint64_t fraction = *bits & bits_mask(52);
    int64_t dropped = 52 - fraction_bits;
    if (exponent == 0x7ff) {
        exponent = infinite;
    } else if (exponent || fraction) {
        exponent += infinite / 2 - 1023;
        if (exponent >= infinite)
            return false;
        if (exponent <= 0) {
            fraction |= (uint64_t)1 << 52;
            dropped += 1 - exponent;
            exponent = 0;
        }
    }
    if (fraction & bits_mask((uint32_t)dropped))
        return false;
    *bits = *bits >> 63 << (width - 1) | (uint64_t)exponent << fraction_bits | fraction >> dropped;
    return true;
}

static bool convert_float(IrReader *reader, Span text, ValueType type, uint64_t *words) {
    const char *at = text.text;
    bool hexadecimal = text.length > 2 && at[0] == '0' && at[1] == 'x';
    if (type_bits(type) == 128) // the low half comes first
        return hexadecimal && at[2] == 'L' && text.length == 35 && convert_hexadecimal(at + 3, 16, &words[0]) &&
               convert_hexadecimal(at + 19, 16, &words[1]);
    if (hexadecimal && at[2] == 'H')
        return type_bits(type) == 16 && text.length == 7 && convert_hexadecimal(at + 3, 4, words);
    if (hexadecimal ? !convert_hexadecimal(at + 2, text.length - 2, words) : !convert_decimal(reader, text, words))
        return false;
    return type_bits(type) == 64 || narrow_double(words, type);
}

void cg_read_number(IrReader *reader, const SourceType *type, WideNumber *number) {
    Token token = reader->lexer.token;
    cg_lexer_advance(&reader->lexer);
    bool valid = type->kind == (token.kind == TOKEN_INTEGER ? SOURCE_INTEGER : SOURCE_FLOAT);
    if (valid && token.kind == TOKEN_FLOAT)
        valid = convert_float(reader, token.text, type->value, number->words);
    else if (valid && type_bits(type->value) <= 64)
        number->words[0] = token.number;
    else if (valid && (token.text.text[0] == 'u' || token.text.text[0] == 's'))
        convert_wide_hexadecimal(token.text, number);
    else if (valid)
        convert_integer(token.text, number);
    if (!valid)
        READER_FAIL(reader, "%.*s is not a value of type %s", SPAN_ARGUMENTS(token.text),
                    cg_source_type_name(type).text);
    sign_extend(number, type_bits(type->value));
}
