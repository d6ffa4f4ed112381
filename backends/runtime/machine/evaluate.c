#include "machine/evaluate.h"

#include "support/bits.h"

// The operands of an integer operator, read both ways.
typedef struct {
    uint32_t bits;
    int64_t left, right;
    uint64_t unsigned_left, unsigned_right;
    uint64_t third;
} IntegerOperands;

static uint64_t high_product(uint64_t left, uint64_t right) {
    uint64_t low = (left & UINT32_MAX) * (right & UINT32_MAX);
    uint64_t middle = (left >> 32) * (right & UINT32_MAX) + (low >> 32);
    uint64_t other = (left & UINT32_MAX) * (right >> 32) + (middle & UINT32_MAX);
    return (left >> 32) * (right >> 32) + (middle >> 32) + (other >> 32);
}

static uint64_t high_half(const IntegerOperands *in, bool is_signed) {
    uint64_t left = in->unsigned_left;
    uint64_t right = in->unsigned_right;
    uint64_t high = high_product(left << (64 - in->bits), right);
    return is_signed ? high - (in->left < 0 ? right : 0) - (in->right < 0 ? left : 0) : high;
}

static bool is_negative(const IntegerOperands *in, uint64_t value) {
    return value >> (in->bits - 1) & 1;
}

static bool carries(const IntegerOperands *in, uint64_t carry) {
    uint64_t room = bits_mask(in->bits) - in->unsigned_left;
    return carry ? in->unsigned_right >= room : in->unsigned_right > room;
}

static bool sum_overflows(const IntegerOperands *in) {
    uint64_t sum = in->unsigned_left + in->unsigned_right;
    return is_negative(in, (sum ^ in->unsigned_left) & (sum ^ in->unsigned_right));
}

static bool difference_overflows(const IntegerOperands *in) {
    uint64_t difference = in->unsigned_left - in->unsigned_right;
    return is_negative(in, (in->unsigned_left ^ in->unsigned_right) & (difference ^ in->unsigned_left));
}

static bool product_overflows(const IntegerOperands *in) {
    int64_t high = bits_sign_extend(high_half(in, true), in->bits);
    return high != -(int64_t)is_negative(in, in->unsigned_left * in->unsigned_right);
}

// The value nearest to an overflowed sum or difference.
static uint64_t saturated(const IntegerOperands *in) {
    return (bits_mask(in->bits) >> 1) + (in->left < 0);
}

static uint64_t funnel_left(uint64_t high, uint64_t low, uint32_t bits, uint64_t amount) {
    amount %= bits;
    return amount ? high << amount | low >> (bits - amount) : high;
}

static uint64_t funnel_right(uint64_t high, uint64_t low, uint32_t bits, uint64_t amount) {
    amount %= bits;
    return amount ? low >> amount | high << (bits - amount) : low;
}

static uint64_t reverse(uint64_t value, uint32_t bits, uint32_t step) {
    uint64_t reversed = 0;
    for (uint32_t at = 0; at < bits; at += step)
        reversed = reversed << step | (value >> at & bits_mask(step));
    return reversed;
}

// 0 or 1, or -1 if `op` is not an integer condition.
static int test(Operator op, const IntegerOperands *in) {
    switch (op) {
    case OP_SETEQ: return in->left == in->right;
    case OP_SETNE: return in->left != in->right;
    case OP_SETLT: return in->left < in->right;
    case OP_SETLE: return in->left <= in->right;
    case OP_SETGT: return in->left > in->right;
    case OP_SETGE: return in->left >= in->right;
    case OP_SETULT:
    case OP_USUBO: return in->unsigned_left < in->unsigned_right;
    case OP_SETULE: return in->unsigned_left <= in->unsigned_right;
    case OP_SETUGT: return in->unsigned_left > in->unsigned_right;
    case OP_SETUGE: return in->unsigned_left >= in->unsigned_right;
    case OP_UADDO: return carries(in, 0);
    case OP_CARRY: return carries(in, in->third & 1);
    case OP_BORROW:
        return in->third & 1 ? in->unsigned_left <= in->unsigned_right : in->unsigned_left < in->unsigned_right;
    case OP_SADDO: return sum_overflows(in);
    case OP_SSUBO: return difference_overflows(in);
    case OP_UMULO: return high_half(in, false) != 0;
    case OP_SMULO: return product_overflows(in);
    default: return -1;
    }
}

// Dividing the lowest number by -1 wraps, where C would trap.
static bool divide(Operator op, const IntegerOperands *in, uint64_t *result) {
    if (in->right == 0)
        return false;
    switch (op) {
    case OP_SDIV: *result = in->right == -1 ? 0 - in->unsigned_left : (uint64_t)(in->left / in->right); break;
    case OP_SREM: *result = in->right == -1 ? 0 : (uint64_t)(in->left % in->right); break;
    case OP_UDIV: *result = in->unsigned_left / in->unsigned_right; break;
    default: *result = in->unsigned_left % in->unsigned_right; break;
    }
    return true;
}

static bool shift(Operator op, const IntegerOperands *in, uint64_t *result) {
    if (in->unsigned_right >= in->bits)
        return false;
    uint32_t amount = (uint32_t)in->unsigned_right;
    *result = op == OP_SHL ? in->unsigned_left << amount : in->unsigned_left >> amount;
    if (op == OP_SRA)
        *result = (uint64_t)bits_sign_extend(*result, in->bits - amount);
    return true;
}

// Bits above the width may be left in the result.
static bool compute(Operator op, const IntegerOperands *in, uint64_t *result) {
    uint64_t left = in->unsigned_left;
    uint64_t right = in->unsigned_right;
    switch (op) {
    case OP_ADD: *result = left + right; break;
    case OP_SUB: *result = left - right; break;
    case OP_MUL: *result = left * right; break;
    case OP_AND: *result = left & right; break;
    case OP_OR: *result = left | right; break;
    case OP_XOR: *result = left ^ right; break;
    case OP_SHL:
    case OP_SRL:
    case OP_SRA: return shift(op, in, result);
    case OP_SDIV:
    case OP_UDIV:
    case OP_SREM:
    case OP_UREM: return divide(op, in, result);
    case OP_MULHS: *result = high_half(in, true); break;
    case OP_MULHU: *result = high_half(in, false); break;
    case OP_ROTL: *result = funnel_left(left, left, in->bits, right); break;
    case OP_ROTR: *result = funnel_right(left, left, in->bits, right); break;
    case OP_FSHL: *result = funnel_left(left, right, in->bits, in->third); break;
    case OP_FSHR: *result = funnel_right(left, right, in->bits, in->third); break;
    case OP_SMIN: *result = in->left < in->right ? left : right; break;
    case OP_SMAX: *result = in->left > in->right ? left : right; break;
    case OP_UMIN: *result = left < right ? left : right; break;
    case OP_UMAX: *result = left > right ? left : right; break;
    case OP_ABS: *result = in->left < 0 ? 0 - left : left; break;
    case OP_CTPOP: *result = bits_count(left); break;
    case OP_CTLZ: *result = in->bits - bits_length(left); break;
    case OP_CTTZ: *result = left ? bits_trailing_zeros(left) : in->bits; break;
    case OP_BSWAP: *result = reverse(left, in->bits, 8); break;
    case OP_BITREVERSE: *result = reverse(left, in->bits, 1); break;
    case OP_SADDSAT: *result = sum_overflows(in) ? saturated(in) : left + right; break;
    case OP_SSUBSAT: *result = difference_overflows(in) ? saturated(in) : left - right; break;
    case OP_UADDSAT: *result = carries(in, 0) ? UINT64_MAX : left + right; break;
    case OP_USUBSAT: *result = left < right ? 0 : left - right; break;
    case OP_ADDCARRY: *result = left + right + (in->third & 1); break;
    case OP_SUBBORROW: *result = left - right - (in->third & 1); break;
    default: return false;
    }
    return true;
}

bool cg_evaluate_integer(Operator op, uint32_t bits, const int64_t operands[3], int64_t *result) {
    if (op == OP_SELECT) {
        *result = operands[0] ? operands[1] : operands[2];
        return true;
    }
    uint64_t mask = bits_mask(bits);
    IntegerOperands in = {.bits = bits,
                          .left = bits_sign_extend((uint64_t)operands[0], bits),
                          .right = bits_sign_extend((uint64_t)operands[1], bits),
                          .unsigned_left = (uint64_t)operands[0] & mask,
                          .unsigned_right = (uint64_t)operands[1] & mask,
                          .third = (uint64_t)operands[2] & mask};
    uint64_t value = 0;
    if (compute(op, &in, &value)) {
        *result = bits_sign_extend(value, bits);
        return true;
    }
    *result = test(op, &in);
    return *result >= 0;
}

typedef struct {
    const Machine *machine;
    int64_t value;
    LeafEvaluator *leaves;
    void *asker;
} Formula;

static int64_t evaluate_operator(const Formula *formula, const Expression *expression);

static inline int64_t evaluate(const Formula *formula, const Expression *expression) {
    if (expression->op == OP_CONSTANT)
        return expression->value;
    return expression->op == OP_VALUE ? formula->value : evaluate_operator(formula, expression);
}

static int64_t evaluate_operator(const Formula *formula, const Expression *expression) {
    if (!operator_is_lanewise(expression->op))
        return formula->leaves ? formula->leaves(formula->asker, expression) : 0;

    int64_t operands[3] = {evaluate(formula, expression_child(formula->machine, expression, 0))};
    if (expression->op == OP_SELECT)
        return evaluate(formula, expression_child(formula->machine, expression, operands[0] ? 1 : 2));
    if (expression->op == OP_AND && !operands[0])
        return 0;
    for (uint32_t i = 1; i < expression->child_count; i++)
        operands[i] = evaluate(formula, expression_child(formula->machine, expression, i));
    // Most formulas are ranges, for which the general way is slow.
    switch (expression->op) {
    case OP_AND: return operands[0] & operands[1];
    case OP_OR: return operands[0] | operands[1];
    case OP_SETEQ: return operands[0] == operands[1];
    case OP_SETGE: return operands[0] >= operands[1];
    case OP_SETLE: return operands[0] <= operands[1];
    default: break;
    }
    int64_t result = 0;
    return cg_evaluate_integer(expression->op, 64, operands, &result) ? result : 0;
}

int64_t cg_evaluate_formula(const Machine *machine, ExpressionId formula, int64_t value, LeafEvaluator *leaves,
                            void *asker) {
    return evaluate(&(Formula){machine, value, leaves, asker}, expression_at(machine, formula));
}
