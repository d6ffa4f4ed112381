/* Cleans a noisy signal with a median, a FIR filter and a moving average, and measures its level. */
#include <stdint.h>

enum { TAPS = 12, WINDOW = 8, SAMPLES = 96 };

int8_t coefficients[TAPS] = {-2, -3, 2, 12, 24, 31, 31, 24, 12, 2, -3, -2};
int8_t wave[16] = {0, 38, 71, 92, 100, 92, 71, 38, 0, -38, -71, -92, -100, -92, -71, -38};
uint16_t noise_state = 0xace1;
int8_t history[TAPS];
uint8_t newest, oldest;
int16_t window[WINDOW], window_sum;

int8_t noise(void) {
    noise_state = noise_state & 1 ? (noise_state >> 1) ^ 0xb400 : noise_state >> 1;
    return (int8_t)((noise_state & 31) - 16);
}

int8_t median(int8_t first, int8_t second, int8_t third) {
    int8_t low = first < second ? first : second, high = first < second ? second : first;
    if (third < low)
        return low;
    return third > high ? high : third;
}

int16_t fir(int8_t sample) {
    int16_t sum = 0;
    uint8_t tap, position;
    if (++newest == TAPS)
        newest = 0;
    history[newest] = sample;
    position = newest;
    for (tap = 0; tap < TAPS; ++tap) {
        sum += coefficients[tap] * history[position];
        position = position ? position - 1 : TAPS - 1;
    }
    return sum >> 4;
}

int16_t moving_average(int16_t sample) {
    window_sum += sample - window[oldest];
    window[oldest] = sample;
    oldest = (oldest + 1) & (WINDOW - 1);
    return window_sum >> 3;
}

uint16_t square_root(uint32_t value) {
    uint32_t root = 0, bit;
    for (bit = 0x40000000UL; bit; bit >>= 2) {
        if (value >= root + bit) {
            value -= root + bit;
            root = (root >> 1) + bit;
        } else {
            root >>= 1;
        }
    }
    return (uint16_t)root;
}

int main(void) {
    int8_t sample, previous = 0, earlier = 0;
    int16_t level, last_level = 0, peak = 0;
    uint8_t time, crossings = 0;
    uint32_t squares = 0;
    for (time = 0; time < SAMPLES; ++time) {
        sample = (int8_t)(wave[time & 15] + noise());
        level = moving_average(fir(median(earlier, previous, sample)));
        earlier = previous;
        previous = sample;
        if (level > peak)
            peak = level;
        if (last_level < 0 && level >= 0)
            ++crossings;
        last_level = level;
        squares += (int32_t)level * level;
    }
    return peak != 532 || crossings != 6 || square_root(squares / SAMPLES) != 320;
}
