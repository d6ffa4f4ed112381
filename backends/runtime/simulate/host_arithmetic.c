// The routines of libgcc and libm. A compiler may call one of these ahead of need, on values that turn out not to
// matter, so poison passes through them as it does through an instruction.
#include "simulate/host.h"

#include <math.h>

static ValueType result_type(const HostCall *call) {
    return call->signature->results->type;
}

static ValueType operand_type(const HostCall *call) {
    return call->signature->parameters->type;
}

static Scalar serve_operator(const HostCall *call) {
    return cg_operator_apply(call->routine->op, result_type(call), operand_type(call), call->arguments);
}

static Scalar serve_count(const HostCall *call) {
    return cg_operator_apply(call->routine->op, operand_type(call), operand_type(call), call->arguments);
}

// The quotient, and above it the remainder.
static Scalar serve_division(const HostCall *call) {
    ValueType type = operand_type(call);
    Operator op = call->routine->op;
    Scalar quotient = cg_operator_apply(op, type, type, call->arguments);
    Scalar remainder = cg_operator_apply(op == OP_SDIV ? OP_SREM : OP_UREM, type, type, call->arguments);
    uint32_t bits = type_bits(type);
    return (Scalar){wide_or(wide_and(quotient.value, wide_mask(bits)), cg_wide_shift_left(remainder.value, bits)),
                    wide_or(wide_and(quotient.poison, wide_mask(bits)), cg_wide_shift_left(remainder.poison, bits))};
}

static double float_argument(const HostCall *call, uint32_t index) {
    return cg_float_read(operand_type(call), call->arguments[index].value.low);
}

static Scalar result_from(const HostCall *call, uint64_t bits) {
    bool poisoned = wide_any(call->arguments[0].poison) || wide_any(call->arguments[1].poison);
    return (Scalar){wide_of(bits), wide_mask(poisoned ? type_bits(result_type(call)) : 0)};
}

// The result compares with zero as the operands do with each other. With a NaN, it makes the named comparison false.
static Scalar serve_comparison(const HostCall *call) {
    double left = float_argument(call, 0), right = float_argument(call, 1);
    Operator op = call->routine->op;
    if (isunordered(left, right))
        return result_from(call, op == OP_SETOGT || op == OP_SETOGE ? UINT64_MAX : 1);
    return result_from(call, op == OP_SETUO ? 0 : (uint64_t)(int64_t)((left > right) - (left < right)));
}

static Scalar serve_function(const HostCall *call) {
    const HostRoutine *routine = call->routine;
    double first = float_argument(call, 0);
    double result = routine->unary ? routine->unary(first) : routine->binary(first, float_argument(call, 1));
    return result_from(call, cg_float_write(result_type(call), result));
}

static Scalar serve_ldexp(const HostCall *call) {
    int64_t exponent = bits_sign_extend(call->arguments[1].value.low, type_bits(call->signature->parameters[1].type));
    return result_from(call, cg_float_write(result_type(call), ldexp(float_argument(call, 0), (int)exponent)));
}

#define SERVED(routine, letters, function, operator)                                                                   \
    {.name = (routine), .types = (letters), .serve = (function), .op = (operator)}
#define OPERATION(routine, letters, operator) SERVED(routine, letters, serve_operator, operator)
#define UNARY(function) {.name = #function "^", .types = "~~", .serve = serve_function, .unary = (function)}
#define BINARY(function) {.name = #function "^", .types = "~~~", .serve = serve_function, .binary = (function)}

// clang-format off
const HostRoutine cg_host_arithmetic_routines[] = {
    OPERATION("__mul#3", "###", OP_MUL),
    OPERATION("__div#3", "###", OP_SDIV), OPERATION("__udiv#3", "###", OP_UDIV),
    OPERATION("__mod#3", "###", OP_SREM), OPERATION("__umod#3", "###", OP_UREM),
    SERVED("__divmod#4", "2##", serve_division, OP_SDIV), SERVED("__udivmod#4", "2##", serve_division, OP_UDIV),
    OPERATION("__ashl#3", "##i", OP_SHL), OPERATION("__lshr#3", "##i", OP_SRL), OPERATION("__ashr#3", "##i", OP_SRA),
    OPERATION("__bswap#2", "##", OP_BSWAP), SERVED("__popcount#2", "i#", serve_count, OP_CTPOP),
    SERVED("__clz#2", "i#", serve_count, OP_CTLZ), SERVED("__ctz#2", "i#", serve_count, OP_CTTZ),

    OPERATION("__add~3", "~~~", OP_FADD), OPERATION("__sub~3", "~~~", OP_FSUB), OPERATION("__neg~2", "~~", OP_FNEG),
    OPERATION("__mul~3", "~~~", OP_FMUL), OPERATION("__div~3", "~~~", OP_FDIV),
    OPERATION("__extendsfdf2", "df", OP_FPEXTEND), OPERATION("__truncdfsf2", "fd", OP_FPROUND),
    OPERATION("__fix~#", "#~", OP_FP_TO_SINT), OPERATION("__fixuns~#", "#~", OP_FP_TO_UINT),
    OPERATION("__float#~", "~#", OP_SINT_TO_FP), OPERATION("__floatun#~", "~#", OP_UINT_TO_FP),
    SERVED("__eq~2", "i~~", serve_comparison, OP_SETOEQ), SERVED("__ne~2", "i~~", serve_comparison, OP_SETUNE),
    SERVED("__lt~2", "i~~", serve_comparison, OP_SETOLT), SERVED("__le~2", "i~~", serve_comparison, OP_SETOLE),
    SERVED("__gt~2", "i~~", serve_comparison, OP_SETOGT), SERVED("__ge~2", "i~~", serve_comparison, OP_SETOGE),
    SERVED("__unord~2", "i~~", serve_comparison, OP_SETUO),

    OPERATION("abs", "ii", OP_ABS), OPERATION("labs", "ll", OP_ABS), OPERATION("llabs", "LL", OP_ABS),
    OPERATION("sqrt^", "~~", OP_FSQRT), OPERATION("fabs^", "~~", OP_FABS), OPERATION("copysign^", "~~~", OP_FCOPYSIGN),
    OPERATION("floor^", "~~", OP_FFLOOR), OPERATION("ceil^", "~~", OP_FCEIL), OPERATION("trunc^", "~~", OP_FTRUNC),
    OPERATION("round^", "~~", OP_FROUND), OPERATION("rint^", "~~", OP_FRINT), OPERATION("nearbyint^", "~~", OP_FRINT),
    OPERATION("fmin^", "~~~", OP_FMINNUM), OPERATION("fmax^", "~~~", OP_FMAXNUM),
    OPERATION("fmod^", "~~~", OP_FREM), OPERATION("fma^", "~~~~", OP_FMA), SERVED("ldexp^", "~~i", serve_ldexp, OP_NONE),
    UNARY(sin), UNARY(cos), UNARY(tan), UNARY(asin), UNARY(acos), UNARY(atan), UNARY(sinh), UNARY(cosh), UNARY(tanh),
    UNARY(exp), UNARY(exp2), UNARY(log), UNARY(log2), UNARY(log10), UNARY(cbrt),
    BINARY(pow), BINARY(atan2), BINARY(hypot),
    {0},
};
// clang-format on
