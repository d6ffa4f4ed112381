#include "tdc/rules/datum.h"

// ---- The primitives on numbers ----

static Number high_product(Number x, Number y, uint32_t width) {
    x <<= NUMBER_BITS - width;
    Number middle = (x >> 64) * (uint64_t)y + ((Number)(uint64_t)x * (uint64_t)y >> 64);
    Number other = (uint64_t)x * (y >> 64) + (uint64_t)middle;
    return (x >> 64) * (y >> 64) + (middle >> 64) + (other >> 64);
}

// Bits beyond the width may be left in the result.
static Number combine_signed(Primitive primitive, Number x, Number y, uint32_t width) {
    SignedNumber a = (SignedNumber)number_sign_extend(x, width), b = (SignedNumber)number_sign_extend(y, width);
    switch (primitive) {
    case PRIMITIVE_SIGNED_HIGH_PRODUCT: return high_product(x, y, width) - (a < 0 ? y : 0) - (b < 0 ? x : 0);
    case PRIMITIVE_SIGNED_DIVIDE: return b == 0 ? (Number)(a < 0 ? 1 : -1) : b == -1 ? -x : (Number)(a / b);
    case PRIMITIVE_SIGNED_REMAINDER: return b == 0 ? x : b == -1 ? 0 : (Number)(a % b);
    case PRIMITIVE_SIGNED_SHIFT_RIGHT: return (Number)(a >> (y < width ? y : width - 1));
    default: return a < b;
    }
}

Number number_combine(Primitive primitive, Number x, Number y, uint32_t width) {
    switch (primitive) {
    case PRIMITIVE_ADD: return x + y;
    case PRIMITIVE_SUBTRACT: return x - y;
    case PRIMITIVE_MULTIPLY: return x * y;
    case PRIMITIVE_HIGH_PRODUCT: return high_product(x, y, width);
    case PRIMITIVE_DIVIDE: return y ? x / y : ~(Number)0;
    case PRIMITIVE_REMAINDER: return y ? x % y : x;
    case PRIMITIVE_AND: return x & y;
    case PRIMITIVE_OR: return x | y;
    case PRIMITIVE_XOR: return x ^ y;
    case PRIMITIVE_SHIFT_LEFT: return y < width ? x << y : 0;
    case PRIMITIVE_SHIFT_RIGHT: return y < width ? x >> y : 0;
    case PRIMITIVE_EQUAL: return x == y;
    case PRIMITIVE_BELOW: return x < y;
    default: return combine_signed(primitive, x, y, width);
    }
}

// ---- On symbols too ----

Datum datum_slice_symbol(Datum datum, uint32_t offset, uint32_t width) {
    if (offset >= datum.width || !width)
        return datum_of(0, width);
    Algebra *algebra = datum.symbol->algebra;
    uint32_t present = datum.width - offset < width ? datum.width - offset : width;
    Datum slice = present == datum.width ? datum : algebra->slice(algebra, datum, offset, present);
    return datum_join(algebra, datum_of(0, width - present), slice);
}

Datum datum_resize_signed(Datum datum, uint32_t width) {
    if (width <= datum.width)
        return datum_resize(datum, width);
    if (!datum.symbol)
        return datum_of(number_sign_extend(datum.number, datum.width), width);
    uint32_t added = width - datum.width;
    Datum signs = datum_choose(datum_slice(datum, datum.width - 1, 1), datum_of(~(Number)0, added), datum_of(0, added));
    return datum_join(datum.symbol->algebra, signs, datum);
}

Datum datum_join_widely(Algebra *algebra, Datum high, Datum low) {
    uint32_t width = high.width + low.width;
    if (!high.width || !low.width)
        return high.width ? high : low;
    if (high.symbol || low.symbol)
        algebra = (high.symbol ? high.symbol : low.symbol)->algebra;
    else if (!high.number)
        return datum_of(low.number, width);
    return algebra->join(algebra, high, low);
}

Datum datum_overlay(Algebra *algebra, Datum whole, uint32_t offset, Datum part) {
    uint32_t end = offset + part.width;
    Datum lower = offset ? datum_join(algebra, part, datum_resize(whole, offset)) : part;
    return end < whole.width ? datum_join(algebra, datum_slice(whole, end, whole.width - end), lower) : lower;
}
