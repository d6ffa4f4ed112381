// The runtime's one evaluator of operators. Constant folding, formulas, the assembler and the simulator all use it.
#ifndef CG_MACHINE_EVALUATE_H
#define CG_MACHINE_EVALUATE_H

#include "machine/context.h"
#include "machine/type.h"
#include "support/wide.h"

// ---- evaluate.c ----

// The operand type is that of the first operand, or of the second for OP_SELECT. Both types are scalars.
bool cg_evaluate_knows(Operator op, ValueType type, ValueType operand_type);

// Operands and result are zero beyond their widths. Gives false if the result is undefined: a division by zero, a shift
// by the width or more, or a float that does not fit its integer.
bool cg_evaluate(Operator op, ValueType type, ValueType operand_type, const Wide operands[3], Wide *result);

// A short cut for the commonest operators, up to 64 bits. Gives false to leave the operation to cg_evaluate. Bits
// beyond the width may be left in the result.
static inline bool evaluate_quickly(Operator op, uint32_t bits, uint64_t a, uint64_t b, uint64_t c, uint64_t *result) {
    uint64_t sign = (uint64_t)1 << (bits - 1);
    switch (op) {
    case OP_ADD: *result = a + b; return true;
    case OP_SUB: *result = a - b; return true;
    case OP_MUL: *result = a * b; return true;
    case OP_SREM: *result = b ? a % b : 0; return b && a < sign && b < sign;
    case OP_AND: *result = a & b; return true;
    case OP_OR: *result = a | b; return true;
    case OP_XOR: *result = a ^ b; return true;
    case OP_SHL: *result = a << b % 64; return b < bits;
    case OP_SRL: *result = a >> b % 64; return b < bits;
    case OP_SRA: *result = ((a ^ sign) >> b % 64) - (sign >> b % 64); return b < bits;
    case OP_SEXT: *result = (a ^ sign) - sign; return true;
    case OP_SETEQ: *result = a == b; return true;
    case OP_SETNE: *result = a != b; return true;
    case OP_SETULT:
    case OP_USUBO: *result = a < b; return true;
    case OP_SETUGE: *result = a >= b; return true;
    case OP_SETUGT: *result = a > b; return true;
    case OP_SETULE: *result = a <= b; return true;
    case OP_SETGT: *result = (a ^ sign) > (b ^ sign); return true;
    case OP_SETLE: *result = (a ^ sign) <= (b ^ sign); return true;
    case OP_SETLT: *result = (a ^ sign) < (b ^ sign); return true;
    case OP_SETGE: *result = (a ^ sign) >= (b ^ sign); return true;
    case OP_UADDO: *result = b > (a ^ (sign | (sign - 1))); return true;
    case OP_SADDO: *result = (((a + b) ^ a) & ((a + b) ^ b) & sign) != 0; return true;
    case OP_SSUBO: *result = ((a ^ b) & ((a - b) ^ a) & sign) != 0; return true;
    case OP_SELECT: *result = a ? b : c; return true;
    default: return false;
    }
}

// For integers of up to 64 bits, kept sign-extended; a condition gives 0 or 1. `bits` is the width of the first operand
// that is not a condition. Also gives false if `op` converts, or is not about integers.
bool cg_evaluate_integer(Operator op, uint32_t bits, const int64_t operands[3], int64_t *result);

// ---- evaluate_float.c ----

// Whether the operator reads or makes a float as a number, and does not just move its bits.
static inline bool evaluate_needs_floats(Operator op) {
    return operator_has(op, OPERATOR_TAKES_FLOATS | OPERATOR_GIVES_FLOATS) && op != OP_FNEG && op != OP_FABS &&
           op != OP_FCOPYSIGN;
}

// These are for f32 and f64.
bool cg_evaluate_float(Operator op, ValueType type, ValueType operand_type, const Wide operands[3], Wide *result);
double cg_float_read(ValueType type, uint64_t bits);
uint64_t cg_float_write(ValueType type, double number);

// ---- evaluate_formula.c ----

// Answers what only the caller knows: a variable, or a question such as OP_WIDTH or OP_IS_LOCAL.
typedef int64_t LeafEvaluator(void *asker, const Expression *leaf);

// Computes a predicate or a transform, with `value` for OP_VALUE. Where it is undefined, it gives 0.
// `leaves` may be NULL, and then every other leaf is 0.
int64_t cg_evaluate_formula(const Machine *machine, ExpressionId formula, int64_t value, LeafEvaluator *leaves,
                            void *asker);

static inline bool evaluate_accepts(const Machine *machine, ExpressionId predicate, int64_t value) {
    return !predicate || cg_evaluate_formula(machine, predicate, value, NULL, NULL);
}

#endif
