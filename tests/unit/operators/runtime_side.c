#include "tests/unit/operators/runtime_side.h"

#include "machine/evaluate.h"

static ValueType type_of(uint32_t width, bool is_float) {
    return is_float ? TYPE_FLOAT(width) : TYPE_INTEGER(width);
}

bool runtime_evaluate(RuntimeWay way, const Sample *sample, Number *result) {
    Operator op = sample->op;
    uint32_t bits = sample->operands[op == OP_SELECT].width;
    Wide in[3], out = {0};
    int64_t extended[3], answer = 0;
    for (uint32_t i = 0; i < 3; i++) {
        in[i] = (Wide){(uint64_t)sample->operands[i].number, (uint64_t)(sample->operands[i].number >> 64)};
        extended[i] = bits_sign_extend(in[i].low, sample->operands[i].width);
    }
    ValueType type = type_of(sample->width, operator_has(op, OPERATOR_GIVES_FLOATS));
    ValueType operand_type = type_of(bits, operator_has(op, OPERATOR_TAKES_FLOATS));
    if (way == WAY_FULL) {
        bool defined = cg_evaluate_knows(op, type, operand_type) && cg_evaluate(op, type, operand_type, in, &out);
        *result = (Number)out.high << 64 | out.low;
        return defined;
    }
    if (bits > 64 || sample->width > 64)
        return false;
    bool defined = way == WAY_QUICK ? evaluate_quickly(op, bits, in[0].low, in[1].low, in[2].low, &out.low)
                                    : cg_evaluate_integer(op, bits, extended, &answer);
    *result = (way == WAY_QUICK ? out.low : (uint64_t)answer) & bits_mask(sample->width);
    return defined;
}
