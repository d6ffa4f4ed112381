#include "lower/legalise/routines.h"

#include "ir/additions.h"
#include "lower/legalise/operations.h"

ValueType cg_routine_int_type(const Builder *builder) {
    return TYPE_INTEGER(builder->machine->pointer_bits < 32 ? 16 : 32);
}

static Parameter parameter_for(ValueType type, Operator extension) {
    uint32_t bytes = type_bytes(type);
    uint16_t extended = extension == OP_SEXT ? PARAMETER_SIGN_EXTENDED : PARAMETER_ZERO_EXTENDED;
    return (Parameter){.type = type,
                       .flags = type_is_integer(type) && extension != OP_ANYEXT ? extended : 0,
                       .alignment = bytes & (0 - bytes),
                       .size = bytes};
}

Handle cg_routine_call(Builder *builder, const char *name, ValueType type, const Handle *arguments, uint32_t count,
                       Operator extension) {
    Parameter *parameters = ARENA_NEW(builder->arena, Parameter, count + 1);
    for (uint32_t i = 0; i < count; i++)
        parameters[i] = parameter_for(value_type(builder, arguments[i]), extension);
    parameters[count] = parameter_for(type, OP_ANYEXT);
    Signature signature = {.parameters = parameters,
                           .parameter_count = count,
                           .results = parameters + count,
                           .result_count = type != TYPE_NONE};
    Handle routine = cg_build_symbol(builder, cg_additions_routine(builder->context, name), 0);
    return builder->call_routine(builder, routine, &signature, arguments);
}
