// Above 64 bits, this knows what instructions do with a register pair or a whole vector register, and what libgcc does.
#include "simulate/wide.h"

#include "machine/evaluate.h"
#include "machine/type.h"

Wide cg_wide_shift_left(Wide a, uint32_t amount) {
    if (amount >= 64)
        return (Wide){0, amount < WIDE_BITS ? a.low << (amount - 64) : 0};
    return amount ? (Wide){a.low << amount, a.high << amount | a.low >> (64 - amount)} : a;
}

Wide cg_wide_shift_right(Wide a, uint32_t amount) {
    if (amount >= 64)
        return (Wide){amount < WIDE_BITS ? a.high >> (amount - 64) : 0, 0};
    return amount ? (Wide){a.low >> amount | a.high << (64 - amount), a.high >> amount} : a;
}

static Wide multiply(Wide a, Wide b) {
    int64_t carried = 0;
    cg_evaluate_integer(OP_MULHU, 64, (const int64_t[3]){(int64_t)a.low, (int64_t)b.low}, &carried);
    return (Wide){a.low * b.low, (uint64_t)carried + a.low * b.high + a.high * b.low};
}

// Leaves the remainder in `dividend`.
static Wide divide_unsigned(Wide *dividend, Wide divisor) {
    if (!dividend->high && !divisor.high) {
        Wide quotient = wide_of(dividend->low / divisor.low);
        dividend->low %= divisor.low;
        return quotient;
    }
    Wide quotient = {0};
    for (int shift = (int)wide_length(*dividend) - (int)wide_length(divisor); shift >= 0; shift--) {
        Wide part = cg_wide_shift_left(divisor, (uint32_t)shift);
        quotient = cg_wide_shift_left(quotient, 1);
        if (!wide_below(*dividend, part)) {
            *dividend = wide_subtract(*dividend, part);
            quotient.low |= 1;
        }
    }
    return quotient;
}

static Wide negate_if(bool condition, Wide a) {
    return condition ? wide_negate(a) : a;
}

static Wide divide(Operator op, uint32_t bits, Wide a, Wide b) {
    bool is_signed = op == OP_SDIV || op == OP_SREM;
    bool a_negative = is_signed && wide_bit(a, bits - 1), b_negative = is_signed && wide_bit(b, bits - 1);
    Wide remainder = wide_and(negate_if(a_negative, a), wide_mask(bits));
    Wide quotient = divide_unsigned(&remainder, wide_and(negate_if(b_negative, b), wide_mask(bits)));
    return op == OP_SDIV || op == OP_UDIV ? negate_if(a_negative != b_negative, quotient)
                                          : negate_if(a_negative, remainder);
}

static Wide funnel(bool leftward, uint32_t bits, Wide high, Wide low, Wide amount) {
    divide_unsigned(&amount, wide_of(bits));
    uint32_t left = leftward ? (uint32_t)amount.low : bits - (uint32_t)amount.low;
    return wide_or(cg_wide_shift_left(high, left), cg_wide_shift_right(low, bits - left));
}

static Wide shift(Operator op, uint32_t bits, Wide a, uint32_t amount) {
    if (op == OP_SHL)
        return cg_wide_shift_left(a, amount);
    Wide shifted = cg_wide_shift_right(a, amount);
    return op == OP_SRA ? wide_sign_extend(shifted, bits - amount) : shifted;
}

static Wide reverse(Wide a, uint32_t bits, uint32_t step) {
    Wide reversed = {0};
    for (uint32_t at = 0; at < bits; at += step)
        reversed = wide_or(cg_wide_shift_left(reversed, step), wide_and(cg_wide_shift_right(a, at), wide_mask(step)));
    return reversed;
}

static bool less(uint32_t bits, Wide a, Wide b) {
    return wide_bit(a, bits - 1) != wide_bit(b, bits - 1) ? wide_bit(a, bits - 1) : wide_below(a, b);
}

// Gives false if it does not know the operator. Bits beyond the width may be left in the result.
static bool compute(Operator op, uint32_t bits, const Wide operands[3], Wide *result) {
    Wide a = operands[0], b = operands[1];
    switch (op) {
    case OP_ADD: *result = wide_add(a, b); break;
    case OP_SUB: *result = wide_subtract(a, b); break;
    case OP_MUL: *result = multiply(a, b); break;
    case OP_SDIV:
    case OP_UDIV:
    case OP_SREM:
    case OP_UREM: *result = divide(op, bits, a, b); break;
    case OP_AND: *result = wide_and(a, b); break;
    case OP_OR: *result = wide_or(a, b); break;
    case OP_XOR: *result = wide_xor(a, b); break;
    case OP_SHL:
    case OP_SRL:
    case OP_SRA: *result = shift(op, bits, a, (uint32_t)b.low); break;
    case OP_ROTL:
    case OP_ROTR: *result = funnel(op == OP_ROTL, bits, a, a, b); break;
    case OP_FSHL:
    case OP_FSHR: *result = funnel(op == OP_FSHL, bits, a, b, operands[2]); break;
    case OP_CTPOP: *result = wide_of(bits_count(a.low) + bits_count(a.high)); break;
    case OP_CTLZ: *result = wide_of(bits - wide_length(a)); break;
    case OP_CTTZ: *result = wide_of(wide_any(a) ? wide_trailing_zeros(a) : bits); break;
    case OP_BSWAP: *result = reverse(a, bits, 8); break;
    case OP_BITREVERSE: *result = reverse(a, bits, 1); break;
    case OP_SETEQ: *result = wide_of(wide_equal(a, b)); break;
    case OP_SETNE: *result = wide_of(!wide_equal(a, b)); break;
    case OP_SETULT: *result = wide_of(wide_below(a, b)); break;
    case OP_SETUGE: *result = wide_of(!wide_below(a, b)); break;
    case OP_SETUGT: *result = wide_of(wide_below(b, a)); break;
    case OP_SETULE: *result = wide_of(!wide_below(b, a)); break;
    case OP_SETLT: *result = wide_of(less(bits, a, b)); break;
    case OP_SETGE: *result = wide_of(!less(bits, a, b)); break;
    case OP_SETGT: *result = wide_of(less(bits, b, a)); break;
    case OP_SETLE: *result = wide_of(!less(bits, b, a)); break;
    default: return false;
    }
    return true;
}

bool cg_wide_knows(Operator op) {
    Wide result;
    return compute(op, WIDE_BITS, (const Wide[3]){wide_of(1), wide_of(1), wide_of(1)}, &result);
}

bool cg_wide_compute(Operator op, uint32_t bits, const Wide operands[3], Wide *result) {
    if (bits <= 64) {
        int64_t narrow[3] = {(int64_t)operands[0].low, (int64_t)operands[1].low, (int64_t)operands[2].low};
        int64_t answer = 0;
        bool defined = cg_evaluate_integer(op, bits, narrow, &answer);
        *result = wide_of((uint64_t)answer & bits_mask(bits));
        return defined;
    }
    *result = wide_of(0);
    if (operator_has(op, OPERATOR_DIVIDES) && !wide_any(operands[1]))
        return false;
    if (operator_has(op, OPERATOR_SHIFTS) && !wide_below(operands[1], wide_of(bits)))
        return false;
    bool known = compute(op, bits, operands, result);
    *result = wide_and(*result, wide_mask(bits));
    return known;
}
