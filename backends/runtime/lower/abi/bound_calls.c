// A call of a function that the description binds to rules becomes one node, for those rules to select. A rule has the
// types of registers and the call has C's, so an i8 argument may be widened to i32, and the result cut back.
#include "ir/bindings.h"
#include "lower/abi/calls.h"
#include "lower/legalise/inputs.h"
#include "lower/legalise/operations.h"
#include "machine/evaluate.h"

#include <inttypes.h>

static const Expression *pattern_for(const Builder *builder, const Node *call) {
    const Node *callee = function_node(builder->input, function_operand(builder->input, call, 0));
    if (!builder->machine->lowering->intrinsic_count || callee->op != OP_SYMBOL || callee->value)
        return NULL;
    const Symbol *symbol = module_symbol(builder->context, callee->detail);
    bool is_visible = symbol->linkage != LINKAGE_INTERNAL && symbol->linkage != LINKAGE_PRIVATE;
    return is_visible ? cg_bindings_find(builder->context, symbol->name) : NULL;
}

static void check_type(const Builder *builder, const char *name, const Parameter *given, ValueType described) {
    Failure *failure = &builder->context->failure;
    bool is_narrower = type_is_integer(given->type) && type_is_integer(described) && given->type < described;
    if (given->flags & PARAMETER_BY_VALUE || (given->type != described && !is_narrower))
        cg_fail_at(failure, builder->line, "this call of @%s has %s where the description has %s", name,
                   given->flags & PARAMETER_BY_VALUE ? "a struct" : cg_type_name(given->type).text,
                   cg_type_name(described).text);
    if (!cg_builder_is_legal(builder, described))
        cg_fail_at(failure, builder->line, "the description gives @%s the type %s, which no register holds", name,
                   cg_type_name(described).text);
}

static void check_signature(const Builder *builder, const Expression *pattern, const Signature *signature) {
    const char *name = builder->machine->lowering->intrinsics[pattern->value];
    uint32_t result_count = pattern->type != TYPE_NONE;
    if (signature->parameter_count != pattern->child_count || signature->result_count != result_count)
        cg_fail_at(&builder->context->failure, builder->line,
                   "the description's @%s takes %" PRIu32 " and gives %" PRIu32 " values, but this call passes %" PRIu32
                   " and wants %" PRIu32,
                   name, (uint32_t)pattern->child_count, result_count, signature->parameter_count,
                   signature->result_count);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        check_type(builder, name, &signature->parameters[i], expression_child(builder->machine, pattern, i)->type);
    if (result_count)
        check_type(builder, name, signature->results, pattern->type);
}

bool cg_calls_lower_bound(Builder *builder, const Node *call, Handle *result) {
    const Expression *pattern = pattern_for(builder, call);
    if (!pattern)
        return false;
    const Signature *signature = &builder->input->calls.items[call->detail].signature;
    check_signature(builder, pattern, signature);

    NodeId *operands = value_list(builder, pattern->child_count);
    for (uint32_t i = 0; i < pattern->child_count; i++) {
        Operator extension = signature->parameters[i].flags & PARAMETER_SIGN_EXTENDED ? OP_SEXT : OP_ZEXT;
        operands[i] = cg_builder_node(builder, cg_build_resize(builder, extension,
                                                               expression_child(builder->machine, pattern, i)->type,
                                                               builder_operand(builder, call, i + 1)));
    }
    Node node = {.op = OP_INTRINSIC, .type = pattern->type, .detail = (uint32_t)pattern->value};
    NodeId id = cg_builder_append(builder, node, operands, pattern->child_count);
    if (signature->result_count)
        *result = cg_build_resize(builder, OP_ANYEXT, signature->results->type, id);
    return true;
}
