#include "tests/unit/operators/hidden.h"

#include <assert.h>

typedef struct {
    DatumSymbol symbol;
    Datum value;
} Disguise;

Datum hide(Hidden *hidden, Datum datum) {
    if (!datum.width)
        return datum;
    Disguise *disguise = ARENA_NEW(&hidden->arena, Disguise);
    *disguise = (Disguise){{&hidden->algebra}, datum};
    return (Datum){.symbol = &disguise->symbol, .width = datum.width};
}

Datum reveal(Datum datum) {
    return datum.symbol ? ((const Disguise *)datum.symbol)->value : datum;
}

static Algebra *plain(Algebra *algebra) {
    return &((Hidden *)algebra)->numbers->algebra;
}

static Datum combine(Algebra *algebra, Primitive primitive, Datum left, Datum right) {
    assert(left.width && left.width == right.width && left.width <= NUMBER_BITS);
    return hide((Hidden *)algebra, datum_combine(primitive, reveal(left), reveal(right)));
}

static Datum slice(Algebra *algebra, Datum datum, uint32_t offset, uint32_t width) {
    assert(width && offset + width <= datum.width);
    return hide((Hidden *)algebra, datum_slice(reveal(datum), offset, width));
}

static Datum join(Algebra *algebra, Datum high, Datum low) {
    assert(high.width && low.width);
    return hide((Hidden *)algebra, datum_join(plain(algebra), reveal(high), reveal(low)));
}

static Datum choose(Algebra *algebra, Datum condition, Datum then, Datum otherwise) {
    assert(condition.width == 1 && then.width && then.width == otherwise.width);
    return hide((Hidden *)algebra, reveal(reveal(condition).number ? then : otherwise));
}

static Datum arbitrary(Algebra *algebra, uint32_t width) {
    assert(width);
    return hide((Hidden *)algebra, plain(algebra)->arbitrary(plain(algebra), width));
}

static Datum first_register(Algebra *algebra, uint32_t id, uint32_t width) {
    assert(width);
    return hide((Hidden *)algebra, plain(algebra)->first_register(plain(algebra), id, width));
}

static Datum first_byte(Algebra *algebra, Datum address) {
    assert(address.width == 64);
    return hide((Hidden *)algebra, plain(algebra)->first_byte(plain(algebra), reveal(address)));
}

static Meaning compute_float(Algebra *algebra, Operator op, uint32_t width, const Datum operands[3]) {
    const Datum numbers[3] = {reveal(operands[0]), reveal(operands[1]), reveal(operands[2])};
    Meaning meaning = floats_compute(plain(algebra), op, width, numbers);
    return (Meaning){hide((Hidden *)algebra, meaning.value), hide((Hidden *)algebra, meaning.is_undefined)};
}

Hidden hidden_new(Numbers *numbers) {
    return (Hidden){{combine, slice, join, choose, arbitrary, first_register, first_byte, compute_float},
                    .numbers = numbers};
}
