/* AES-128, which works on bytes, and XTEA, which works on words of 32 bits. */
#include <stdint.h>

/* The example of FIPS 197, appendix C.1, has the key 00 01 02 ... and the block 00 11 22 ... */
uint8_t key_step = 0x01, block_step = 0x11;
uint8_t expected[16] = {0x69, 0xc4, 0xe0, 0xd8, 0x6a, 0x7b, 0x04, 0x30, 0xd8, 0xcd, 0xb7, 0x80, 0x70, 0xb4, 0xc5, 0x5a};
uint32_t xtea_key[4] = {0x00010203UL, 0x04050607UL, 0x08090a0bUL, 0x0c0d0e0fUL};
uint32_t xtea_block[2] = {0x41424344UL, 0x45464748UL};
uint8_t substitution[256], state[16], key[16];

static uint8_t doubled(uint8_t value) {
    return value & 0x80 ? (value << 1) ^ 0x1b : value << 1;
}

/* Walks the powers of 3 and of its inverse together, which saves keeping the table in ROM. */
void make_substitution(void) {
    uint8_t power = 1, inverse = 1, rotated, result, turn;
    do {
        power ^= doubled(power);
        inverse ^= inverse << 1;
        inverse ^= inverse << 2;
        inverse ^= inverse << 4;
        if (inverse & 0x80)
            inverse ^= 9;
        result = rotated = inverse;
        for (turn = 0; turn < 4; ++turn) {
            rotated = rotated << 1 | rotated >> 7;
            result ^= rotated;
        }
        substitution[power] = result ^ 0x63;
    } while (power != 1);
    substitution[0] = 0x63;
}

void next_key(uint8_t constant) {
    uint8_t index;
    key[0] ^= substitution[key[13]] ^ constant;
    key[1] ^= substitution[key[14]];
    key[2] ^= substitution[key[15]];
    key[3] ^= substitution[key[12]];
    for (index = 4; index < 16; ++index)
        key[index] ^= key[index - 4];
}

void mix_column(uint8_t *column) {
    uint8_t first = column[0], all = first ^ column[1] ^ column[2] ^ column[3];
    column[0] ^= all ^ doubled(first ^ column[1]);
    column[1] ^= all ^ doubled(column[1] ^ column[2]);
    column[2] ^= all ^ doubled(column[2] ^ column[3]);
    column[3] ^= all ^ doubled(column[3] ^ first);
}

void aes_encrypt(void) {
    uint8_t shifted[16], constant = 1, round, index;
    for (index = 0; index < 16; ++index)
        state[index] ^= key[index];
    for (round = 1; round <= 10; ++round) {
        for (index = 0; index < 16; ++index)
            shifted[index] = substitution[state[(index + (index << 2)) & 15]];
        if (round < 10)
            for (index = 0; index < 16; index += 4)
                mix_column(shifted + index);
        next_key(constant);
        constant = doubled(constant);
        for (index = 0; index < 16; ++index)
            state[index] = shifted[index] ^ key[index];
    }
}

void xtea_encrypt(uint32_t *block, const uint32_t *words) {
    uint32_t left = block[0], right = block[1], sum = 0;
    uint8_t round;
    for (round = 0; round < 32; ++round) {
        left += (((right << 4) ^ (right >> 5)) + right) ^ (sum + words[(uint8_t)sum & 3]);
        sum += 0x9e3779b9UL;
        right += (((left << 4) ^ (left >> 5)) + left) ^ (sum + words[(uint16_t)sum >> 11 & 3]);
    }
    block[0] = left;
    block[1] = right;
}

int main(void) {
    uint8_t index;
    for (index = 1; index < 16; ++index) {
        key[index] = key[index - 1] + key_step;
        state[index] = state[index - 1] + block_step;
    }
    make_substitution();
    aes_encrypt();
    for (index = 0; index < 16; ++index)
        if (state[index] != expected[index])
            return 1;
    xtea_encrypt(xtea_block, xtea_key);
    return xtea_block[0] != 0x497df3d0UL || xtea_block[1] != 0x72612cb5UL;
}
