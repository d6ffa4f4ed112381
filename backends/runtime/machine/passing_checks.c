#include "machine/passing_checks.h"

#include "machine/subtarget.h"
#include "machine/type.h"

#include <string.h>

static bool is_listed(const ValueType *types, ValueType type) {
    while (*types && *types != type)
        types++;
    return *types;
}

static ValueType find_in_registers(const IrRequest *request, const Placement *placement) {
    for (uint32_t i = 0; i < placement->locations.count; i++) {
        const PassingPlace *location = &placement->locations.items[i];
        if (location->physical && is_listed(request->passed_types, location->type))
            return location->type;
    }
    return TYPE_NONE;
}

// For want of a feature the convention may have made a value an integer, and then only the signature shows its type.
static ValueType find_in_values(const IrRequest *request, const Parameter *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        ValueType type = values[i].type;
        if ((request->without && is_listed(request->passed_types, type)) ||
            (request->passed_vector_bits && type_is_vector(type) && type_bits(type) >= request->passed_vector_bits))
            return type;
    }
    return TYPE_NONE;
}

// Only this module calls a fastcc function, so both sides agree unless their features make them differ.
static ValueType find_refused_type(const IrRequest *request, const Signature *signature, const CallPlan *plan) {
    if (signature->convention && strcmp(signature->convention, "fastcc") == 0 && !(request->with | request->without))
        return TYPE_NONE;
    ValueType type = find_in_values(request, signature->parameters, signature->parameter_count);
    type = type ? type : find_in_values(request, signature->results, signature->result_count);
    type = type ? type : find_in_registers(request, &plan->arguments);
    return type ? type : find_in_registers(request, &plan->results);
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
