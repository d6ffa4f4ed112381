// AES-128 by tables, both by bytes and by words. Another file fills the tables.
#include <stdint.h>

extern const uint8_t substitution[256], inverse_substitution[256], doubled[256], tripled[256];
extern const uint32_t round_table[4][256];

static uint8_t round_keys[176];
static uint8_t state[16];

void expand_key(const uint8_t *key) {
    uint8_t constant = 1;
    for (int i = 0; i < 16; i++)
        round_keys[i] = key[i];
    for (int i = 16; i < 176; i += 4) {
        uint8_t word[4] = {round_keys[i - 4], round_keys[i - 3], round_keys[i - 2], round_keys[i - 1]};
        if (i % 16 == 0) {
            uint8_t first = word[0];
            word[0] = substitution[word[1]] ^ constant;
            word[1] = substitution[word[2]];
            word[2] = substitution[word[3]];
            word[3] = substitution[first];
            constant = doubled[constant];
        }
        for (int j = 0; j < 4; j++)
            round_keys[i + j] = round_keys[i + j - 16] ^ word[j];
    }
}

static void add_key(int round) {
    for (int i = 0; i < 16; i++)
        state[i] ^= round_keys[round * 16 + i];
}

static void substitute_and_shift(void) {
    uint8_t old[16];
    for (int i = 0; i < 16; i++)
        old[i] = state[i];
    for (int i = 0; i < 16; i++)
        state[i] = substitution[old[(i * 5) & 15]];
}

static void mix_columns(void) {
    for (uint8_t *column = state; column < state + 16; column += 4) {
        uint8_t a = column[0], b = column[1], c = column[2], d = column[3];
        column[0] = doubled[a] ^ tripled[b] ^ c ^ d;
        column[1] = a ^ doubled[b] ^ tripled[c] ^ d;
        column[2] = a ^ b ^ doubled[c] ^ tripled[d];
        column[3] = tripled[a] ^ b ^ c ^ doubled[d];
    }
}

void encrypt_bytes(uint8_t *block) {
    for (int i = 0; i < 16; i++)
        state[i] = block[i];
    add_key(0);
    for (int round = 1; round <= 10; round++) {
        substitute_and_shift();
        if (round < 10)
            mix_columns();
        add_key(round);
    }
    for (int i = 0; i < 16; i++)
        block[i] = state[i];
}

void undo_last_round(uint8_t *block) {
    for (int i = 0; i < 16; i++)
        state[(i * 5) & 15] = inverse_substitution[block[i] ^ round_keys[160 + i]];
}

#define COLUMN(a, b, c, d)                                                                                             \
    (round_table[0][(a) >> 24] ^ round_table[1][(b) >> 16 & 255] ^ round_table[2][(c) >> 8 & 255] ^                    \
     round_table[3][(d) & 255])

void encrypt_words(uint32_t *block, const uint32_t *keys) {
    uint32_t a = block[0] ^ keys[0], b = block[1] ^ keys[1], c = block[2] ^ keys[2], d = block[3] ^ keys[3];
    for (int round = 1; round < 10; round++) {
        keys += 4;
        uint32_t next_a = COLUMN(a, b, c, d) ^ keys[0], next_b = COLUMN(b, c, d, a) ^ keys[1];
        uint32_t next_c = COLUMN(c, d, a, b) ^ keys[2], next_d = COLUMN(d, a, b, c) ^ keys[3];
        a = next_a;
        b = next_b;
        c = next_c;
        d = next_d;
    }
    block[0] = a;
    block[1] = b;
    block[2] = c;
    block[3] = d;
}
