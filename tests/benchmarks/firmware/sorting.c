/* Sorts bytes, words and records, each in its own way, and searches the result. */
#include <stdint.h>

enum { BYTES = 48, WORDS = 100, RECORDS = 20 };

typedef struct {
    uint8_t channel;
    uint16_t strength;
} Station;

uint16_t seed = 7;
uint8_t bytes[BYTES];
int16_t words[WORDS];
Station stations[RECORDS];

uint16_t next_random(void) {
    seed ^= seed << 7;
    seed ^= seed >> 9;
    seed ^= seed << 8;
    return seed;
}

void insertion_sort(uint8_t *values, uint8_t count) {
    uint8_t next, place, value;
    for (next = 1; next < count; ++next) {
        value = values[next];
        for (place = next; place && values[place - 1] > value; --place)
            values[place] = values[place - 1];
        values[place] = value;
    }
}

void quicksort(int16_t *first, int16_t *last) {
    int16_t *low, *scan, pivot, value;
    while (first < last) {
        pivot = *last;
        for (low = scan = first; scan < last; ++scan) {
            value = *scan;
            if (value < pivot) {
                *scan = *low;
                *low++ = value;
            }
        }
        *last = *low;
        *low = pivot;
        if (low > first)
            quicksort(first, low - 1);
        first = low + 1;
    }
}

void strongest_first(void) {
    Station spare;
    uint8_t place, other, best;
    for (place = 0; place < RECORDS - 1; ++place) {
        best = place;
        for (other = place + 1; other < RECORDS; ++other)
            if (stations[other].strength > stations[best].strength)
                best = other;
        spare = stations[place];
        stations[place] = stations[best];
        stations[best] = spare;
    }
}

uint8_t position_of(int16_t wanted) {
    uint8_t low = 0, high = WORDS, middle;
    while (low < high) {
        middle = (low + high) >> 1;
        if (words[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int main(void) {
    uint8_t index;
    uint16_t digest = 0;
    for (index = 0; index < BYTES; ++index)
        bytes[index] = (uint8_t)next_random();
    for (index = 0; index < WORDS; ++index)
        words[index] = (int16_t)next_random();
    for (index = 0; index < RECORDS; ++index) {
        stations[index].channel = index;
        stations[index].strength = next_random();
    }
    insertion_sort(bytes, BYTES);
    quicksort(words, words + WORDS - 1);
    strongest_first();
    for (index = 0; index < WORDS; ++index)
        if (position_of(words[index]) != index)
            return 1;
    for (index = 0; index < BYTES; ++index)
        digest += (digest << 1) + bytes[index];
    for (index = 0; index < RECORDS; ++index)
        digest += (digest << 1) + stations[index].channel;
    return digest != 10;
}
