// A Datum is a string of bits: a number, or a symbol that stands for bits which are not at hand, such as a gate of a
// circuit. All that tdc knows of operators, formulas and effects is written with the few operations here. They compute
// on numbers at once, and leave symbols to the Algebra that made them. So the same code tests a rule and proves it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "operator_table.h"

// An arena aligns to 8 bytes.
__extension__ typedef unsigned __int128 Number __attribute__((aligned(8)));
__extension__ typedef __int128 SignedNumber;

enum { NUMBER_BITS = 128 };

static inline Number number_mask(uint32_t width) {
    return width >= NUMBER_BITS ? ~(Number)0 : ((Number)1 << width) - 1;
}

static inline Number number_sign_extend(Number number, uint32_t width) {
    Number sign = (Number)1 << (width - 1);
    return ((number & number_mask(width)) ^ sign) - sign;
}

typedef struct Algebra Algebra;

// The first member of whatever an Algebra keeps for a symbol.
typedef struct {
    Algebra *algebra;
} DatumSymbol;

// A condition is a Datum of one bit.
typedef struct {
    Number number;             // if there is no symbol. It is zero beyond the width, and so are any bits beyond 128.
    const DatumSymbol *symbol; // or null
    uint32_t width;
} Datum;

// Each takes two of one width, at most 128, and is defined for all of them as SMT-LIB defines it.
typedef enum {
    PRIMITIVE_ADD,
    PRIMITIVE_SUBTRACT,
    PRIMITIVE_MULTIPLY,
    PRIMITIVE_HIGH_PRODUCT, // the half that PRIMITIVE_MULTIPLY drops
    PRIMITIVE_SIGNED_HIGH_PRODUCT,
    PRIMITIVE_DIVIDE,
    PRIMITIVE_REMAINDER,
    PRIMITIVE_SIGNED_DIVIDE,
    PRIMITIVE_SIGNED_REMAINDER,
    PRIMITIVE_AND,
    PRIMITIVE_OR,
    PRIMITIVE_XOR,
    PRIMITIVE_SHIFT_LEFT,
    PRIMITIVE_SHIFT_RIGHT,
    PRIMITIVE_SIGNED_SHIFT_RIGHT,
    // These three give a condition.
    PRIMITIVE_EQUAL,
    PRIMITIVE_BELOW,
    PRIMITIVE_SIGNED_BELOW,
} Primitive;

static inline bool primitive_tests(Primitive primitive) {
    return primitive >= PRIMITIVE_EQUAL;
}

// What an operator gives. Where `is_undefined` holds, no program may depend on the value.
typedef struct {
    Datum value, is_undefined;
} Meaning;

// What a kind of symbol has to provide.
struct Algebra {
    // These are called only if an operand is a symbol, or a joined number would pass 128 bits. No width is 0, a slice
    // lies within its datum, and the condition of a choice is always a symbol.
    Datum (*combine)(Algebra *algebra, Primitive primitive, Datum left, Datum right);
    Datum (*slice)(Algebra *algebra, Datum datum, uint32_t offset, uint32_t width);
    Datum (*join)(Algebra *algebra, Datum high, Datum low);
    Datum (*choose)(Algebra *algebra, Datum condition, Datum then, Datum otherwise);

    // Bits that may be anything, and something else each time.
    Datum (*arbitrary)(Algebra *algebra, uint32_t width);
    // The state before a rule runs, which is the same for both its sides. An address has 64 bits.
    Datum (*first_register)(Algebra *algebra, uint32_t id, uint32_t width);
    Datum (*first_byte)(Algebra *algebra, Datum address);

    // An operator that reads or makes a float as a number. A width stands for the IEEE format that has it.
    Meaning (*compute_float)(Algebra *algebra, Operator op, uint32_t width, const Datum operands[3]);
};

static inline Datum datum_of(Number number, uint32_t width) {
    return (Datum){number & number_mask(width), 0, width};
}

static inline Datum datum_of_truth(bool holds) {
    return datum_of(holds, 1);
}

// Sign-extended to 64 bits, as formulas and addresses have it.
static inline Datum datum_of_integer(int64_t integer) {
    return datum_of((uint64_t)integer, 64);
}

// Whether it is known to be that number. For a symbol the answer is no, whatever the number.
static inline bool datum_is(Datum datum, Number number) {
    return !datum.symbol && datum.number == number;
}

// The parts of the functions below that are too long to inline.
Number number_combine(Primitive primitive, Number x, Number y, uint32_t width);
Datum datum_slice_symbol(Datum datum, uint32_t offset, uint32_t width);
Datum datum_join_widely(Algebra *algebra, Datum high, Datum low);

static inline Datum datum_combine(Primitive primitive, Datum left, Datum right) {
    const DatumSymbol *symbol = left.symbol ? left.symbol : right.symbol;
    if (symbol)
        return symbol->algebra->combine(symbol->algebra, primitive, left, right);
    return datum_of(number_combine(primitive, left.number, right.number, left.width),
                    primitive_tests(primitive) ? 1 : left.width);
}

static inline Datum datum_choose(Datum condition, Datum then, Datum otherwise) {
    if (condition.symbol)
        return condition.symbol->algebra->choose(condition.symbol->algebra, condition, then, otherwise);
    return condition.number ? then : otherwise;
}

// Bits beyond the datum are zeros, so this also extends.
static inline Datum datum_slice(Datum datum, uint32_t offset, uint32_t width) {
    if (datum.symbol)
        return datum_slice_symbol(datum, offset, width);
    return datum_of(offset < NUMBER_BITS ? datum.number >> offset : 0, width);
}

// `algebra` keeps a result that has more than 128 bits.
static inline Datum datum_join(Algebra *algebra, Datum high, Datum low) {
    if (high.symbol || low.symbol || low.width >= NUMBER_BITS || high.width + low.width > NUMBER_BITS)
        return datum_join_widely(algebra, high, low);
    return (Datum){high.number << low.width | low.number, 0, high.width + low.width};
}

Datum datum_resize_signed(Datum datum, uint32_t width); // of at most 128 bits

// `whole` with `part` in place of its bits from `offset` up. It grows if it must.
Datum datum_overlay(Algebra *algebra, Datum whole, uint32_t offset, Datum part);

static inline Datum datum_resize(Datum datum, uint32_t width) {
    return datum_slice(datum, 0, width);
}

static inline Datum datum_add(Datum left, Datum right) {
    return datum_combine(PRIMITIVE_ADD, left, right);
}

static inline Datum datum_subtract(Datum left, Datum right) {
    return datum_combine(PRIMITIVE_SUBTRACT, left, right);
}

static inline Datum datum_and(Datum left, Datum right) {
    return datum_combine(PRIMITIVE_AND, left, right);
}

static inline Datum datum_or(Datum left, Datum right) {
    return datum_combine(PRIMITIVE_OR, left, right);
}

static inline Datum datum_xor(Datum left, Datum right) {
    return datum_combine(PRIMITIVE_XOR, left, right);
}

static inline Datum datum_not(Datum datum) {
    return datum_xor(datum, datum_of(~(Number)0, datum.width));
}

static inline Datum datum_equal(Datum left, Datum right) {
    return datum_combine(PRIMITIVE_EQUAL, left, right);
}

static inline Datum datum_below(Datum left, Datum right) {
    return datum_combine(PRIMITIVE_BELOW, left, right);
}

static inline Datum datum_equals_number(Datum datum, Number number) {
    return datum_equal(datum, datum_of(number, datum.width));
}

static inline Datum datum_is_nonzero(Datum datum) {
    return datum_not(datum_equals_number(datum, 0));
}
