// Variables with initial values, arrays, bit fields, and fields that are not aligned.
#include "suite.h"

typedef struct __attribute__((packed)) {
    uint8_t tag;
    uint32_t value;
    int16_t rest;
} Packed;

typedef struct {
    unsigned low : 3;
    signed middle : 7;
    unsigned high : 5;
} BitFields;

static int16_t halves[5] = {1, -2, 300, -400, 5};
static const char text[] = "frame";
static int16_t *volatile third = &halves[2];
static uint32_t zeroed[3];
static volatile Packed packed = {1, 0x12345678, -9};
static volatile BitFields fields = {5, -20, 17};

APART static uint32_t sum_of(const int16_t *items, uint8_t count) {
    uint32_t sum = 0;
    while (count--)
        sum = mix(sum, (uint32_t)*items++);
    return sum;
}

APART static void fill(uint32_t *items, uint8_t count, uint32_t value) {
    for (uint8_t i = 0; i < count; i++)
        items[i] += value + i;
}

int main(void) {
    halves[U8(1)] = (int16_t)(*third + third[1]);
    EXPECT(sum_of(halves, U8(5)), 0xffe2fe04);
    EXPECT(text[U8(3)], 109);
    fill(zeroed, U8(2), U32(0xffffffff));
    EXPECT(mix(mix(zeroed[0], zeroed[1]), zeroed[2]), 0xffffffff);
    packed.value += 0x01010199;
    EXPECT(mix(mix(packed.tag, packed.value), (uint32_t)packed.rest), 0x66ab0619);
    fields.middle -= 7;
    EXPECT(mix(mix(fields.low, (uint32_t)fields.middle), fields.high), 4273);
    __builtin_memmove(&halves[1], &halves[0], U8(6));
    __builtin_memset(&halves[4], U8(0x11), 2);
    EXPECT(sum_of(halves, 5), 0xf2691);
    return 0;
}
