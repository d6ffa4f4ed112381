#include "machine/passing_checks.h"

#include "machine/subtarget.h"
#include "machine/type.h"

#include <string.h>

static ValueType find_type_in_register(const Placement *placement, const ValueType *types) {
    for (uint32_t i = 0; i < placement->locations.count; i++)
        for (const ValueType *type = types; *type && placement->locations.items[i].physical; type++)
            if (placement->locations.items[i].type == *type)
                return *type;
    return TYPE_NONE;
}

static ValueType find_vector(const Parameter *values, uint32_t count, uint32_t least_bits) {
    for (uint32_t i = 0; i < count && least_bits; i++)
        if (type_is_vector(values[i].type) && type_bits(values[i].type) >= least_bits)
            return values[i].type;
    return TYPE_NONE;
}

// Only this module calls a fastcc function, so both sides agree unless their features make them differ.
static ValueType find_refused_type(const IrRequest *request, const Signature *signature, const CallPlan *plan) {
    if (signature->convention && strcmp(signature->convention, "fastcc") == 0 && !(request->with | request->without))
        return TYPE_NONE;
    ValueType type = find_vector(signature->parameters, signature->parameter_count, request->passed_vector_bits);
    type = type ? type : find_vector(signature->results, signature->result_count, request->passed_vector_bits);
    type = type ? type : find_type_in_register(&plan->arguments, request->passed_types);
    return type ? type : find_type_in_register(&plan->results, request->passed_types);
}

static void check_registers(Context *context, const Placement *placement, const char *purpose, uint32_t line) {
    for (uint32_t i = 0; i < placement->locations.count; i++)
        cg_subtarget_check_register(context, placement->locations.items[i].physical, purpose, line);
}

void cg_passing_check(Context *context, const Signature *signature, const CallPlan *plan, uint32_t line) {
    const TargetChoice *choice = context->choice;
    for (uint32_t i = 0; choice && i < choice->passing_refusals.count; i++) {
        HeldRequest held = choice->passing_refusals.items[i];
        ValueType type = find_refused_type(held.request, signature, plan);
        if (type)
            cg_fail_at(&context->failure, line, "a value of type %s cannot be passed or returned%s%.*s: %s",
                       cg_type_name(type).text, held.word.length ? " with " : "", SPAN_ARGUMENTS(held.word),
                       held.request->refusal);
    }
    if (!choice || !choice->key.kept_units)
        return;
    check_registers(context, &plan->arguments, "an argument", line);
    check_registers(context, &plan->results, "a result", line);
}
