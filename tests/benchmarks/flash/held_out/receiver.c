// Parses the sentences of a satellite receiver, a character at a time, into variables of this file.
#include <stdbool.h>
#include <stdint.h>

static char field[12];
static uint8_t field_length, field_number, parity, sentence, satellites, new_satellites;
static bool is_checksum, has_fix;
static int32_t latitude, longitude, altitude, new_latitude, new_longitude, new_altitude;
static uint32_t time_of_day, new_time_of_day, characters;
static uint16_t good_sentences, bad_sentences;

static int32_t hundredths(void) {
    int32_t value = 0;
    int8_t decimals = -1;
    for (const char *next = field; *next && decimals < 2; next++) {
        if (*next == '.') {
            decimals = 0;
        } else {
            value = value * 10 + (*next - '0');
            decimals += decimals >= 0;
        }
    }
    return value;
}

static uint8_t hex_digit(char digit) {
    return (uint8_t)(digit >= 'A' ? digit - 'A' + 10 : digit - '0');
}

static bool finish_sentence(void) {
    if ((hex_digit(field[0]) << 4 | hex_digit(field[1])) != parity) {
        bad_sentences++;
        return false;
    }
    good_sentences++;
    if (sentence != 'A' || !has_fix)
        return false;
    time_of_day = new_time_of_day;
    latitude = new_latitude;
    longitude = new_longitude;
    altitude = new_altitude;
    satellites = new_satellites;
    return true;
}

static void finish_field(void) {
    switch (field_number++) {
    case 0: sentence = (uint8_t)field[4]; break;
    case 1: new_time_of_day = (uint32_t)hundredths(); break;
    case 2: new_latitude = hundredths(); break;
    case 3: new_latitude = field[0] == 'S' ? -new_latitude : new_latitude; break;
    case 4: new_longitude = hundredths(); break;
    case 5: new_longitude = field[0] == 'W' ? -new_longitude : new_longitude; break;
    case 6: has_fix = field[0] > '0'; break;
    case 7: new_satellites = (uint8_t)hundredths(); break;
    case 9: new_altitude = hundredths(); break;
    default: break;
    }
}

bool take_character(char character) {
    characters++;
    if (character == '$') {
        field_length = field_number = parity = sentence = 0;
        is_checksum = has_fix = false;
    } else if (character == ',' || character == '*' || character == '\r') {
        field[field_length] = 0;
        field_length = 0;
        if (is_checksum)
            return finish_sentence();
        finish_field();
        is_checksum = character == '*';
        parity ^= character == ',' ? ',' : 0;
    } else {
        if (field_length < sizeof field - 1)
            field[field_length++] = character;
        if (!is_checksum)
            parity ^= (uint8_t)character;
    }
    return false;
}

uint32_t get_place(int32_t *place, uint32_t *counts) {
    place[0] = latitude;
    place[1] = longitude;
    place[2] = altitude;
    counts[0] = characters;
    counts[1] = good_sentences;
    counts[2] = bad_sentences;
    counts[3] = satellites;
    return time_of_day;
}
