#include "tests/unit/operators/numbers.h"

#include "tdc/support/hash.h"

typedef struct {
    DatumSymbol symbol;
    Datum high, low;
} Joined;

static Datum join(Algebra *algebra, Datum high, Datum low) {
    Joined *joined = ARENA_NEW(&((Numbers *)algebra)->wide_values, Joined);
    *joined = (Joined){{algebra}, high, low};
    return (Datum){.symbol = &joined->symbol, .width = high.width + low.width};
}

static Datum slice(Algebra *algebra, Datum datum, uint32_t offset, uint32_t width) {
    const Joined *joined = (const Joined *)datum.symbol;
    uint32_t middle = joined->low.width;
    if (offset >= middle)
        return datum_slice(joined->high, offset - middle, width);
    if (offset + width <= middle)
        return datum_slice(joined->low, offset, width);
    return datum_join(algebra, datum_resize(joined->high, offset + width - middle),
                      datum_slice(joined->low, offset, middle - offset));
}

static Datum append_word(Algebra *algebra, Datum datum, uint64_t word, uint32_t full_width) {
    uint32_t left = full_width - datum.width;
    return datum_join(algebra, datum_of(word, left < 64 ? left : 64), datum);
}

static Datum arbitrary(Algebra *algebra, uint32_t width) {
    Numbers *numbers = (Numbers *)algebra;
    Datum junk = {0};
    while (junk.width < width) {
        uint64_t fixed = numbers->junk == JUNK_ONES ? UINT64_MAX : 0;
        junk = append_word(algebra, junk, numbers->junk == JUNK_ANYTHING ? numbers_random(numbers) : fixed, width);
    }
    return junk;
}

static Datum first_register(Algebra *algebra, uint32_t id, uint32_t width) {
    uint64_t key = hash_mix(((Numbers *)algebra)->seed, id);
    Datum bits = {0};
    while (bits.width < width)
        bits = append_word(algebra, bits, hash_mix(hash_mix(key, bits.width / 64), 0), width);
    return bits;
}

static Datum first_byte(Algebra *algebra, Datum address) {
    return datum_of(hash_mix(hash_mix(((Numbers *)algebra)->seed, (uint64_t)address.number), 0), 8);
}

// Operators take one lane at a time, so no symbol of this algebra is ever combined, nor is one a condition.
Numbers numbers_new(void) {
    return (Numbers){.algebra = {.slice = slice,
                                 .join = join,
                                 .arbitrary = arbitrary,
                                 .first_register = first_register,
                                 .first_byte = first_byte,
                                 .compute_float = floats_compute}};
}

void numbers_forget(Numbers *numbers) {
    arena_free(&numbers->wide_values);
}

uint64_t numbers_random(Numbers *numbers) {
    return hash_mix(hash_mix(++numbers->random, 0), 0);
}
