// Addresses and narrow loads in the forms that the compiler reshapes for speed.
#include "../report.h"

typedef struct {
    uint8_t before[20000];
    uint32_t count, total, last, flags;
} Far;

static Far far;
static uint32_t table[256], words[64];
static uint8_t bytes[200], copied[200];

// Each field is beyond a short offset, and its address is computed on two ways into one loop.
NOINLINE static uint32_t resume(Far *state, int start) {
    if (start) {
        state->count = state->total = state->last = 0;
        putchar('s');
    } else if (state->flags++ & 1) {
        goto middle;
    }
    while (state->count < 20) {
        state->total += state->count * state->last;
        if (state->total % 7 == 3)
            return state->total;
    middle:
        state->last = state->total ^ ++state->count;
    }
    return state->last;
}

// Every byte of `block` gets a phi of its own.
NOINLINE static uint32_t either_block(const uint8_t *block, int masked) {
    uint8_t own[8];
    if (masked) {
        for (int i = 0; i < 8; i++)
            own[i] = (uint8_t)(block[i] & hidden(0x3c));
        block = own;
    }
    return mix(mix(mix(block[0], block[1]), block[4]), block[7]);
}

// The old pointers are wanted after the loop.
NOINLINE static uint8_t *copy_by_threes(uint8_t *to, const uint8_t *from, unsigned length) {
    do {
        *to++ = *from++;
        *to++ = *from++;
        *to++ = *from++;
        length -= 3;
    } while (length > 2);
    if (length)
        *to++ = *from++;
    if (length > 1)
        *to++ = *from;
    return to;
}

// Neighbouring loads lie far apart, and a store may come between them.
NOINLINE static uint32_t fold_pairs(const uint32_t *from, uint32_t *to, int count) {
    uint32_t sum = 1;
    for (; count-- != 0; from += 4, to += 4) {
        sum = mix(sum * 5, from[0]) ^ table[sum >> 8 & 255];
        sum = mix(sum * 7, from[1]) ^ table[sum >> 16 & 255];
        sum = mix(sum * 9, from[2]);
        to[3] = sum;
        sum += from[3] ^ table[sum >> 24];
    }
    return sum;
}

// One byte is wanted as a byte, with its sign and without.
NOINLINE static uint64_t classify(const uint8_t *byte) {
    switch (*byte) {
    case 120: return 1;
    case 123: return (uint64_t)*byte << 40;
    case 127: return table[*byte];
    case 128: return (uint64_t)(int64_t)(int8_t)*byte;
    case 130: return (uint32_t)(int8_t)*byte;
    case 133: return *byte * 3U + byte[1];
    default: return (int8_t)byte[1] < 0 ? byte[1] : *byte + 300U;
    }
}

int main(void) {
    for (int i = 0; i < COUNT(table); i++)
        table[i] = words[i % COUNT(words)] = random32();
    for (int i = 0; i < COUNT(bytes); i++)
        bytes[i] = (uint8_t)hidden(i);
    for (int i = 0; i < 4; i++) {
        report(resume(&far, hidden(i == 0)));
        report(either_block(bytes + 30 * i, hidden(i & 1)));
        report((uint32_t)copy_by_threes(copied, bytes + i, (unsigned)hidden(9 + i))[-1]);
        report(fold_pairs(words, words + hidden(4 * (i & 1)), hidden(3 * i)));
    }
    for (int i = 118; i < 135; i++)
        report_wide(classify(bytes + i));
    return 0;
}
