// Simple loops of the kinds that clang vectorises. The arguments are a name or "all", and how many rounds to run.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 4096 };

static uint8_t bytes[3][COUNT];
static int16_t shorts[2][COUNT];
static int32_t integers[2][COUNT];
static float floats[2][COUNT];

#define LOOP __attribute__((noinline))

LOOP void blend(uint8_t *restrict out, const uint8_t *over, const uint8_t *under, uint8_t alpha, int count) {
    for (int i = 0; i < count; i++)
        out[i] = (uint8_t)((over[i] * alpha + under[i] * (255 - alpha)) >> 8);
}

LOOP int differences(const uint8_t *left, const uint8_t *right, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += __builtin_abs(left[i] - right[i]);
    return sum;
}

LOOP int dot_product(const int16_t *left, const int16_t *right, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += left[i] * right[i];
    return sum;
}

LOOP void axpy(float *restrict sums, const float *terms, float factor, int count) {
    for (int i = 0; i < count; i++)
        sums[i] += factor * terms[i];
}

LOOP void clamp(int32_t *restrict out, const int32_t *in, int32_t lowest, int32_t highest, int count) {
    for (int i = 0; i < count; i++)
        out[i] = in[i] < lowest ? lowest : in[i] > highest ? highest : in[i];
}

LOOP int count_equal(const uint8_t *text, uint8_t wanted, int count) {
    int found = 0;
    for (int i = 0; i < count; i++)
        found += text[i] == wanted;
    return found;
}

LOOP void to_bytes(uint8_t *restrict out, const float *in, int count) {
    for (int i = 0; i < count; i++)
        out[i] = (uint8_t)(int)(in[i] * 0.5F + 0.5F);
}

LOOP void mix_channels(int16_t *restrict out, const int16_t *pairs, int shift, int count) {
    for (int i = 0; i < count; i++)
        out[i] = (int16_t)((pairs[(size_t)i * 2] + pairs[(size_t)i * 2 + 1]) >> shift);
}

LOOP uint32_t sum_of_bytes(const uint8_t *in, int count) {
    uint32_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += in[i];
    return sum;
}

LOOP int32_t maximum(const int32_t *in, int count) {
    int32_t greatest = INT32_MIN;
    for (int i = 0; i < count; i++)
        greatest = in[i] > greatest ? in[i] : greatest;
    return greatest;
}

LOOP uint32_t squared_error(const uint8_t *left, const uint8_t *right, int count) {
    uint32_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += (uint32_t)((left[i] - right[i]) * (left[i] - right[i]));
    return sum;
}

LOOP void brighten(uint8_t *restrict out, const uint8_t *in, const uint8_t *light, int count) {
    for (int i = 0; i < count; i++) {
        int sum = in[i] + light[i];
        out[i] = (uint8_t)(sum > 255 ? 255 : sum);
    }
}

LOOP void amplify(int16_t *restrict out, const int16_t *in, int gain, int count) {
    for (int i = 0; i < count; i++) {
        int louder = in[i] * gain >> 8;
        out[i] = (int16_t)(louder > INT16_MAX ? INT16_MAX : louder < INT16_MIN ? INT16_MIN : louder);
    }
}

LOOP void upper_case(uint8_t *restrict out, const uint8_t *text, int count) {
    for (int i = 0; i < count; i++)
        out[i] = (uint8_t)(text[i] >= 'a' && text[i] <= 'z' ? text[i] - 32 : text[i]);
}

LOOP void average(uint8_t *restrict out, const uint8_t *left, const uint8_t *right, int count) {
    for (int i = 0; i < count; i++)
        out[i] = (uint8_t)((left[i] + right[i] + 1) >> 1);
}

LOOP void to_grey(uint8_t *restrict out, const int32_t *pixels, int count) {
    for (int i = 0; i < count; i++)
        out[i] = (uint8_t)(((pixels[i] & 255) * 77 + (pixels[i] >> 8 & 255) * 150 + (pixels[i] >> 16 & 255) * 29) >> 8);
}

LOOP void to_floats(float *restrict out, const int16_t *in, int count) {
    for (int i = 0; i < count; i++)
        out[i] = (float)in[i] * 0.25F;
}

LOOP void swap_bytes(int32_t *restrict out, const int32_t *in, int count) {
    for (int i = 0; i < count; i++)
        out[i] = (int32_t)(__builtin_bswap32((uint32_t)in[i]));
}

LOOP void clip(uint8_t *restrict out, const int32_t *in, int count) {
    for (int i = 0; i < count; i++) {
        int32_t scaled = in[i] >> 6;
        out[i] = (uint8_t)(scaled < 0 ? 0 : scaled > 255 ? 255 : scaled);
    }
}

LOOP void interleave(int16_t *restrict out, const int16_t *left, const int16_t *right, int count) {
    for (int i = 0; i < count; i++) {
        out[(size_t)i * 2] = left[i];
        out[(size_t)i * 2 + 1] = right[i];
    }
}

static const char *const names[] = {"differences", "dot_product", "count",      "sum",        "maximum",
                                    "squares",     "blend",       "axpy",       "clamp",      "to_bytes",
                                    "mix",         "brighten",    "amplify",    "upper_case", "average",
                                    "to_grey",     "to_floats",   "swap_bytes", "clip",       "interleave"};

static uint32_t run_once(size_t name, int round, int count) {
    switch (name) {
    case 0: return (uint32_t)differences(bytes[0] + round % 2, bytes[1], count);
    case 1: return (uint32_t)dot_product(shorts[0] + round % 2, shorts[1], count);
    case 2: return (uint32_t)count_equal(bytes[0], (uint8_t)round, count);
    case 3: return sum_of_bytes(bytes[0] + round % 2, count);
    case 4: return (uint32_t)maximum(integers[0] + round % 2, count);
    case 5: return squared_error(bytes[0] + round % 2, bytes[1], count);
    case 6: blend(bytes[2], bytes[0], bytes[1], (uint8_t)round, count); break;
    case 7: axpy(floats[1], floats[0], round % 2 ? 1.0F : -1.0F, count); break;
    case 8: clamp(integers[1], integers[0], -round, round, count); break;
    case 9: to_bytes(bytes[2], floats[0], count); break;
    case 10: mix_channels(shorts[1], shorts[0], round % 4, count / 2); break;
    case 11: brighten(bytes[2], bytes[0], bytes[1], count); break;
    case 12: amplify(shorts[1], shorts[0], round % 1000 * 400, count); break;
    case 13: upper_case(bytes[2], bytes[0], count); break;
    case 14: average(bytes[2], bytes[0], bytes[1], count); break;
    case 15: to_grey(bytes[2], integers[0], count); break;
    case 16: to_floats(floats[1], shorts[0], count); break;
    case 17: swap_bytes(integers[1], integers[0], count); break;
    case 18: clip(bytes[2], integers[0], count); break;
    default: interleave(shorts[1], shorts[0], shorts[0] + COUNT / 2, count / 2); break;
    }
    int place = round % COUNT;
    return (uint32_t)(bytes[2][place] + (int)floats[1][place] + shorts[1][place]) + (uint32_t)integers[1][place];
}

int main(int count, char **arguments) {
    uint32_t state = 1;
    for (int i = 0; i < COUNT * 2; i++) {
        state = state * 1103515245 + 12345;
        bytes[i % 2][i / 2] = (uint8_t)(state >> 24);
        shorts[i % 2][i / 2] = (int16_t)((int)(state >> 23) - 256);
        integers[i % 2][i / 2] = (int32_t)(state >> 16) - 32768;
        floats[i % 2][i / 2] = (float)(state >> 24);
    }
    long rounds = count > 2 ? strtol(arguments[2], NULL, 10) : 0;
    for (size_t name = 0; name < sizeof names / sizeof *names && rounds; name++) {
        if (strcmp(arguments[1], names[name]) != 0 && strcmp(arguments[1], "all") != 0)
            continue;
        uint32_t total = 0;
        for (int round = 0; round < rounds; round++)
            total = total * 31 + run_once(name, round, COUNT - count);
        printf("%u\n", (unsigned)total);
    }
    return 0;
}
