// Multiplication by a constant as shifts and sums, and division by one as multiplication by its reciprocal (Granlund
// and Montgomery, "Division by invariant integers using multiplication"). The rules' costs say when each pays.
#include "lower/legalise/operations.h"

// What a routine is taken to cost, in plain instructions.
enum { STEPS_FOR_A_CALL = 10 };

static Handle negate(Builder *builder, Handle value) {
    return cg_build_binary(builder, OP_SUB, cg_build_constant(builder, value_type(builder, value), 0), value);
}

// The cost of `op` in the narrowest register that has it.
static uint32_t cost_at(const Builder *builder, Operator op, ValueType type) {
    if (coverage_is_wide(builder, type))
        type = builder->cache->word;
    for (type = cg_builder_holding_type(builder, type); type; type = coverage_wider_type(builder, type))
        if (cg_builder_covers(builder, op, type, type))
            return cg_coverage_cost(builder, op, type);
    return COST_IMPOSSIBLE;
}

// ---- Multiplication ----

// A factor as powers of two to add and to subtract, as few as possible.
typedef struct {
    uint64_t added, subtracted;
} PowerTerms;

static PowerTerms terms_of(uint64_t factor, uint32_t bits) {
    PowerTerms terms = {0};
    for (factor &= bits_mask(bits); factor; factor &= bits_mask(bits)) {
        uint64_t lowest = factor & (0 - factor);
        bool starts_run = factor & lowest << 1 && (factor != lowest * 3 || lowest << 1 >> (bits - 1));
        *(starts_run ? &terms.subtracted : &terms.added) |= lowest;
        factor = starts_run ? factor + lowest : factor - lowest;
    }
    return terms;
}

static Handle apply_terms(Builder *builder, Operator op, Handle total, Handle value, uint64_t terms) {
    for (; terms; terms &= terms - 1) {
        Handle term = cg_build_with_constant(builder, OP_SHL, value, bits_trailing_zeros(terms));
        total = cg_build_binary(builder, op, total, term);
    }
    return total;
}

// Where a shift takes a step for each bit, the terms share them: 10x is (4x + x) * 2. Gives 0 if that does not pay.
static Handle multiply_from_top(Builder *builder, Handle value, PowerTerms terms) {
    ValueType type = value_type(builder, value);
    uint64_t all = terms.added | terms.subtracted;
    uint32_t steps = bits_count(all) + (bits_length(all) - 1) % builder->cache->word;
    const Coverage *product = cg_coverage_find(builder, OP_MUL, type, type, OP_NONE, TYPE_NONE);
    uint32_t step_cost = wide_part_count(builder, type) * cost_at(builder, OP_ADD, type);
    if (bits_count(all) > 1 &&
        (product ? steps * step_cost > product->cost + (uint32_t)PLAIN_COST : steps > STEPS_FOR_A_CALL))
        return 0;
    Handle total = cg_build_constant(builder, type, 0);
    while (all) {
        uint32_t bit = (bits_length(all) - 1) % 64;
        total = cg_build_binary(builder, terms.added >> bit & 1 ? OP_ADD : OP_SUB, total, value);
        all &= bits_mask(bit);
        total = cg_build_with_constant(builder, OP_SHL, total, bit - (all ? bits_length(all) - 1 : 0));
    }
    return total;
}

static Handle multiply(Builder *builder, Handle value, int64_t factor) {
    ValueType type = value_type(builder, value);
    if (type > 64 && factor < 0)
        return 0;
    PowerTerms terms = terms_of((uint64_t)factor, type < 64 ? type : 64);
    if (builder->cache->is_narrow && factor)
        return multiply_from_top(builder, value, terms);
    uint64_t all = terms.added | terms.subtracted;
    uint32_t steps = bits_count(all) - (terms.added != 0) + bits_count(all >> 1);
    uint32_t step_cost = cost_at(builder, OP_ADD, type);
    uint32_t product_cost = cost_at(builder, OP_MUL, type);
    if (product_cost == COST_IMPOSSIBLE)
        product_cost = STEPS_FOR_A_CALL * step_cost;
    else if (coverage_is_wide(builder, type))
        product_cost = step_cost;
    if (steps > 1 && steps * step_cost > product_cost)
        return 0;
    Handle total = apply_terms(builder, OP_ADD, cg_build_constant(builder, type, 0), value, terms.added);
    return apply_terms(builder, OP_SUB, total, value, terms.subtracted);
}

// ---- Division ----

bool cg_by_constant_has_high_product(const Builder *builder, Operator op, ValueType type) {
    if (type_is_vector(type))
        return cg_builder_covers(builder, op, type, type) || type_element_bits(type) < WIDEST_WORD;
    return cg_builder_covers(builder, op, type, type) ||
           (!coverage_is_wide(builder, type * 2) && cost_at(builder, OP_MUL, type * 2) != COST_IMPOSSIBLE);
}

// 2 to the `power` over `divisor`, rounded up, and how far its product with the divisor then overshoots.
typedef struct {
    uint64_t factor; // the low 64 bits
    uint64_t excess;
} Reciprocal;

static Reciprocal reciprocal_of(uint64_t divisor, uint32_t power) {
    uint64_t quotient = 0;
    uint64_t remainder = 1;
    for (uint32_t i = 0; i < power; i++) {
        bool fits = remainder >= divisor - remainder;
        remainder = remainder * 2 - (fits ? divisor : 0);
        quotient = quotient * 2 + fits;
    }
    return (Reciprocal){quotient + 1, divisor - remainder};
}

// The high half of a product, shifted right. In a register of twice the width, the two shifts become one.
static Handle scaled(Builder *builder, Operator op, Handle value, uint64_t factor, uint32_t shift) {
    ValueType type = value_type(builder, value);
    Operator down = op == OP_MULHS ? OP_SRA : OP_SRL;
    if (cg_builder_covers(builder, op, type, type))
        return cg_build_with_constant(builder, down, cg_build_with_constant(builder, op, value, (int64_t)factor),
                                      shift);
    Operator extension = op == OP_MULHS ? OP_SEXT : OP_ZEXT;
    uint32_t bits = type_element_bits(type);
    // Where even the plain product of vectors is pieced together, it is from unsigned ones.
    if (op == OP_MULHS && type_is_vector(type) && cg_builder_covers(builder, OP_MUL, type, type) &&
        cg_coverage_cost(builder, OP_MUL, type) > 3 * PLAIN_COST) {
        Handle sign = cg_build_with_constant(builder, OP_SRA, value, bits - 1);
        Handle high = cg_build_binary(builder, OP_SUB, scaled(builder, OP_MULHU, value, factor, 0),
                                      cg_build_with_constant(builder, OP_AND, sign, (int64_t)factor));
        high = factor >> (bits - 1) & 1 ? cg_build_binary(builder, OP_SUB, high, value) : high;
        return cg_build_with_constant(builder, down, high, shift);
    }
    ValueType wider =
        type_is_vector(type) ? TYPE_VECTOR(type_lanes(type), bits * 2) : cg_builder_holding_type(builder, bits * 2);
    Handle wide_factor = cg_build_unary(builder, extension, wider, cg_build_constant(builder, type, (int64_t)factor));
    Handle product = cg_build_binary(builder, OP_MUL, cg_build_unary(builder, extension, wider, value), wide_factor);
    if (!type_is_vector(type))
        return cg_build_unary(builder, OP_TRUNC, type, cg_build_with_constant(builder, down, product, bits + shift));
    Handle high = cg_build_unary(builder, OP_TRUNC, type, cg_build_with_constant(builder, OP_SRL, product, bits));
    return cg_build_with_constant(builder, down, high, shift);
}

static Handle divide_unsigned(Builder *builder, Handle value, uint64_t divisor) {
    ValueType type = value_type(builder, value);
    uint32_t bits = type_element_bits(type);
    if (bits_is_power_of_two(divisor))
        return cg_build_with_constant(builder, OP_SRL, value, bits_trailing_zeros(divisor));
    if (!cg_by_constant_has_high_product(builder, OP_MULHU, type))
        return 0;
    uint32_t shift = (bits_length(divisor) - 1) % 64;
    Reciprocal reciprocal = reciprocal_of(divisor, bits + shift);
    if (reciprocal.excess <= (uint64_t)1 << shift)
        return scaled(builder, OP_MULHU, value, reciprocal.factor, shift);
    // For an even divisor, shift both right first: x / 14 is (x >> 1) / 7. The dividend is then smaller, so a factor
    // that fits in the type is exact enough.
    uint32_t twos = bits_trailing_zeros(divisor);
    if (twos)
        return scaled(builder, OP_MULHU, cg_build_with_constant(builder, OP_SRL, value, twos),
                      reciprocal_of(divisor >> twos, bits + shift - twos).factor, shift - twos);
    // The factor needs one bit more than the type has, which is added by hand without overflow.
    Handle low = scaled(builder, OP_MULHU, value, reciprocal_of(divisor, bits + shift + 1).factor, 0);
    Handle half = cg_build_with_constant(builder, OP_SRL, cg_build_binary(builder, OP_SUB, value, low), 1);
    return cg_build_with_constant(builder, OP_SRL, cg_build_binary(builder, OP_ADD, half, low), shift);
}

// By a positive divisor.
static Handle divide_signed(Builder *builder, Handle value, uint64_t divisor) {
    ValueType type = value_type(builder, value);
    uint32_t bits = type_element_bits(type);
    uint32_t shift = bits_length(divisor) - 1;
    if (divisor == 1)
        return value;
    if (bits_is_power_of_two(divisor)) {
        Handle sign = shift == 1 ? value : cg_build_with_constant(builder, OP_SRA, value, bits - 1);
        Handle bias = cg_build_with_constant(builder, OP_SRL, sign, bits - shift);
        return cg_build_with_constant(builder, OP_SRA, cg_build_binary(builder, OP_ADD, value, bias), shift);
    }
    if (!cg_by_constant_has_high_product(builder, OP_MULHS, type))
        return 0;
    Reciprocal reciprocal = reciprocal_of(divisor, bits + shift - 1);
    Handle floor = 0;
    if (reciprocal.excess <= (uint64_t)1 << shift) {
        floor = scaled(builder, OP_MULHS, value, reciprocal.factor, shift - 1);
    } else {
        // This factor has its top bit set, so it multiplies as a negative number and leaves out the dividend.
        Handle high = scaled(builder, OP_MULHS, value, reciprocal_of(divisor, bits + shift).factor, 0);
        floor = cg_build_with_constant(builder, OP_SRA, cg_build_binary(builder, OP_ADD, high, value), shift);
    }
    return cg_build_binary(builder, OP_ADD, floor, cg_build_with_constant(builder, OP_SRL, value, bits - 1));
}

Handle cg_by_constant_divide(Builder *builder, Operator op, Handle value, int64_t divisor) {
    uint32_t bits = type_element_bits(value_type(builder, value));
    bool is_signed = op == OP_SDIV || op == OP_SREM;
    uint64_t size = is_signed && divisor < 0 ? 0 - (uint64_t)divisor : (uint64_t)divisor & bits_mask(bits);
    if (size == 0 || (bits > 64 && divisor < 0 && (!is_signed || divisor == INT64_MIN)))
        return 0;
    if (op == OP_UREM && bits_is_power_of_two(size))
        return cg_build_with_constant(builder, OP_AND, value, (int64_t)(size - 1));
    Handle quotient = is_signed ? divide_signed(builder, value, size) : divide_unsigned(builder, value, size);
    if (!quotient || op == OP_UDIV)
        return quotient;
    if (op == OP_SDIV)
        return divisor < 0 ? negate(builder, quotient) : quotient;
    return cg_build_binary(builder, OP_SUB, value, cg_build_with_constant(builder, OP_MUL, quotient, (int64_t)size));
}

// Where bytes count, the machine's own division is shorter than all but a shift or a mask.
static bool is_shorter_as_it_is(const Builder *builder, const Operation *division, int64_t divisor) {
    bool is_signed = division->op == OP_SDIV || division->op == OP_SREM;
    return builder->machine->minimises_size && !coverage_is_wide(builder, division->type) && divisor > 2 &&
           (is_signed || !bits_is_power_of_two((uint64_t)divisor)) &&
           cost_at(builder, division->op, division->type) <= 2 * PLAIN_COST;
}

Handle cg_by_constant_operate(Builder *builder, const Operation *operation) {
    int64_t constant = 0;
    if (operation->op == OP_MULHS || operation->op == OP_MULHU ||
        !cg_builder_is_constant(builder, operation->operands[1], &constant))
        return 0;
    if (operation->op == OP_MUL)
        return multiply(builder, operation->operands[0], constant);
    if (is_shorter_as_it_is(builder, operation, constant))
        return 0;
    return cg_by_constant_divide(builder, operation->op, operation->operands[0], constant);
}

// With no remainder, dividing by an odd number is multiplying by its inverse modulo the word.
Handle cg_by_constant_divide_exactly(Builder *builder, Operator op, Handle dividend, Handle divisor) {
    int64_t constant = 0;
    if (value_type(builder, dividend) > 64 || !cg_builder_is_constant(builder, divisor, &constant) || constant <= 0)
        return cg_build_binary(builder, op, dividend, divisor);
    uint32_t twos = bits_trailing_zeros((uint64_t)constant);
    uint64_t odd = (uint64_t)constant >> twos;
    // An odd number is its own inverse in three bits, and each of Newton's steps doubles that.
    uint64_t inverse = odd;
    for (int i = 0; i < 5; i++)
        inverse *= 2 - odd * inverse;
    Handle halved = cg_build_with_constant(builder, op == OP_SDIV ? OP_SRA : OP_SRL, dividend, twos);
    return cg_build_with_constant(builder, OP_MUL, halved, (int64_t)inverse);
}
