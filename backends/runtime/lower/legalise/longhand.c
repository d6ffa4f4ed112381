// Division and float conversion of an integer that is too wide for any routine, done as by hand: a bit of the quotient
// at a time, and a float's fields one by one. The code grows with the width, and it calls nothing.
#include "lower/legalise/loops.h"
#include "lower/legalise/operations.h"

// Holds any width, and any float's exponent.
#define TYPE_OF_COUNTS TYPE_INTEGER(32)

static Handle is_negative(Builder *builder, Handle value) {
    return cg_build_with_constant(builder, OP_SETLT, value, 0);
}

static Handle negate_if(Builder *builder, Handle condition, Handle value) {
    Handle zero = cg_build_constant(builder, value_type(builder, value), 0);
    return cg_build_select(builder, condition, cg_build_binary(builder, OP_SUB, zero, value), value);
}

static Handle magnitude_of(Builder *builder, Handle value) {
    return negate_if(builder, is_negative(builder, value), value);
}

// Applies `op` to `value` and a number or a condition of another type, which is taken as unsigned.
static Handle with_resized(Builder *builder, Operator op, Handle value, Handle other) {
    return cg_build_binary(builder, op, value, cg_build_resize(builder, OP_ZEXT, value_type(builder, value), other));
}

// `number << count`, where that may be too wide for an int64_t.
static Handle shifted_constant(Builder *builder, ValueType type, int64_t number, uint32_t count) {
    return cg_build_with_constant(builder, OP_SHL, cg_build_constant(builder, type, number), count);
}

// ---- Division ----

static Handle shift_in(Builder *builder, Handle value, Handle condition) {
    return with_resized(builder, OP_OR, cg_build_with_constant(builder, OP_SHL, value, 1), condition);
}

// The dividend leaves the top of one value as the quotient enters its bottom. After n rounds the remainder has n bits
// at most, so doubling it never overflows.
static Handle divide_unsigned(Builder *builder, Handle dividend, Handle divisor, bool gives_quotient) {
    ValueType type = value_type(builder, dividend);
    ValueType counter = cg_builder_holding_type(builder, TYPE_INTEGER(bits_length(type)));
    Handle rounds = cg_build_constant(builder, counter ? counter : TYPE_OF_COUNTS, type);
    Loop loop = cg_loop_begin(builder, (Handle[]){dividend, cg_build_constant(builder, type, 0), rounds}, 3);

    Handle remainder = shift_in(builder, loop.values[1], is_negative(builder, loop.values[0]));
    Handle fits = cg_value_settle(builder, cg_build_binary(builder, OP_SETUGE, remainder, divisor));
    Handle quotient = shift_in(builder, loop.values[0], fits);
    remainder = cg_build_select(builder, fits, cg_build_binary(builder, OP_SUB, remainder, divisor), remainder);
    rounds = cg_build_with_constant(builder, OP_ADD, loop.values[2], -1);
    cg_loop_repeat_if(builder, &loop, cg_build_with_constant(builder, OP_SETNE, rounds, 0),
                      (Handle[]){quotient, remainder, rounds});
    return gives_quotient ? quotient : remainder;
}

Handle cg_longhand_divide(Builder *builder, const Operation *operation) {
    Handle dividend = operation->operands[0], divisor = operation->operands[1];
    bool gives_quotient = operation->op == OP_SDIV || operation->op == OP_UDIV;
    if (!operator_has(operation->op, OPERATOR_SIGNED))
        return divide_unsigned(builder, dividend, divisor, gives_quotient);
    Handle sign = gives_quotient ? cg_build_binary(builder, OP_XOR, dividend, divisor) : dividend;
    dividend = magnitude_of(builder, dividend);
    divisor = magnitude_of(builder, divisor);
    Handle result = divide_unsigned(builder, dividend, divisor, gives_quotient);
    return negate_if(builder, is_negative(builder, sign), result);
}

// ---- Floats ----

typedef struct {
    ValueType bits;         // the integer that is as wide
    uint32_t fraction_bits; // without the leading one
    int64_t bias;
} FloatFields;

static FloatFields fields_of(ValueType type) {
    uint32_t bits = type_bits(type);
    uint32_t exponent_bits = bits == 16 ? 5 : bits == 32 ? 8 : bits == 64 ? 11 : 15;
    return (FloatFields){TYPE_INTEGER(bits), bits - exponent_bits - 1, (int64_t)bits_mask(exponent_bits - 1)};
}

// The leading bits of a value whose top bit is set, rounded to the nearest, and in a tie to the even one.
static Handle round_significand(Builder *builder, FloatFields fields, Handle value) {
    ValueType type = value_type(builder, value);
    uint32_t precision = fields.fraction_bits + 1;
    Handle kept = cg_build_with_constant(builder, OP_SRL, value, type - precision);
    Handle dropped = cg_build_with_constant(builder, OP_SHL, value, precision);
    // An odd significand makes exactly a half look like more.
    dropped = cg_build_binary(builder, OP_OR, dropped, cg_build_with_constant(builder, OP_AND, kept, 1));
    Handle rounds_up = cg_build_binary(builder, OP_SETUGT, dropped, shifted_constant(builder, type, 1, type - 1));
    return with_resized(builder, OP_ADD, cg_build_resize(builder, OP_ZEXT, fields.bits, kept), rounds_up);
}

static Handle bits_of_magnitude(Builder *builder, FloatFields fields, Handle value) {
    ValueType type = value_type(builder, value);
    // The added bit keeps the shift within the width when the value is zero.
    Handle zeros = cg_build_unary(builder, OP_CTLZ, type, cg_build_with_constant(builder, OP_OR, value, 1));
    Handle significand = round_significand(builder, fields, cg_build_binary(builder, OP_SHL, value, zeros));
    Handle exponent = with_resized(builder, OP_SUB, cg_build_constant(builder, TYPE_OF_COUNTS, type - 1), zeros);

    // The significand's leading one adds 1 to the exponent's field, and a carry out of the rounding adds another.
    Handle field = cg_build_with_constant(builder, OP_ADD, exponent, fields.bias - 1);
    field = cg_build_resize(builder, OP_ZEXT, fields.bits, field);
    field = cg_build_with_constant(builder, OP_SHL, field, fields.fraction_bits);
    Handle bits = cg_build_binary(builder, OP_ADD, field, significand);

    Handle infinity = shifted_constant(builder, fields.bits, 2 * fields.bias + 1, fields.fraction_bits);
    bits = cg_build_select(builder, cg_build_with_constant(builder, OP_SETGT, exponent, fields.bias), infinity, bits);
    Handle zero = cg_build_constant(builder, fields.bits, 0);
    return cg_build_select(builder, cg_build_with_constant(builder, OP_SETEQ, value, 0), zero, bits);
}

static Handle to_float(Builder *builder, const Operation *operation) {
    FloatFields fields = fields_of(operation->type);
    bool is_signed = operation->op == OP_SINT_TO_FP;
    Handle value = operation->operands[0];
    Handle magnitude = is_signed ? magnitude_of(builder, value) : value;
    if (value_type(builder, value) < fields.bits)
        magnitude = cg_build_resize(builder, OP_ZEXT, fields.bits, magnitude);
    Handle bits = bits_of_magnitude(builder, fields, magnitude);
    if (is_signed) {
        Handle sign = cg_build_resize(builder, OP_ZEXT, fields.bits, is_negative(builder, value));
        bits = cg_build_binary(builder, OP_OR, bits, cg_build_with_constant(builder, OP_SHL, sign, fields.bits - 1));
    }
    return cg_build_bitconvert(builder, operation->type, bits);
}

// Puts the significand at the top of the integer, and shifts it down to where the exponent says.
static Handle to_integer(Builder *builder, const Operation *operation) {
    FloatFields fields = fields_of(value_type(builder, operation->operands[0]));
    ValueType type = operation->type > fields.bits ? operation->type : fields.bits;
    Handle bits = cg_build_bitconvert(builder, fields.bits, operation->operands[0]);
    Handle field = cg_build_with_constant(builder, OP_SRL, bits, fields.fraction_bits);
    field = cg_build_resize(builder, OP_ZEXT, TYPE_OF_COUNTS, field);
    field = cg_build_with_constant(builder, OP_AND, field, 2 * fields.bias + 1);

    Handle top = cg_build_resize(builder, OP_ZEXT, type, bits);
    top = cg_build_with_constant(builder, OP_SHL, top, type - 1 - fields.fraction_bits);
    top = cg_build_binary(builder, OP_OR, top, shifted_constant(builder, type, 1, type - 1));
    Handle count =
        cg_build_binary(builder, OP_SUB, cg_build_constant(builder, TYPE_OF_COUNTS, fields.bias + type - 1), field);

    // Below 1 the answer is zero. So it is for a float that is too large, where any would do.
    Handle in_range = cg_value_settle(builder, cg_build_with_constant(builder, OP_SETULT, count, type));
    count = cg_build_select(builder, in_range, count, cg_build_constant(builder, TYPE_OF_COUNTS, 0));
    Handle shifted = with_resized(builder, OP_SRL, top, count);
    Handle value = cg_build_select(builder, in_range, shifted, cg_build_constant(builder, type, 0));
    value = cg_build_resize(builder, OP_ZEXT, operation->type, value);
    return operation->op == OP_FP_TO_SINT ? negate_if(builder, is_negative(builder, bits), value) : value;
}

Handle cg_longhand_convert(Builder *builder, const Operation *operation) {
    return type_is_float(operation->type) ? to_float(builder, operation) : to_integer(builder, operation);
}
