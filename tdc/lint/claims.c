#include "tdc/lint/claims.h"

// ---- Expansions ----

// Lowering widens an odd integer for most operators, but not for all.
static const TargetType odd_types[] = {{.name = "i5", .size = 5, .element = &odd_types[0], .is_integer = true},
                                       {.name = "i24", .size = 24, .element = &odd_types[1], .is_integer = true}};

// An expansion at one choice of types.
typedef struct {
    Terms *terms;
    const TypedExpansion *expansion;
    const TargetType *operand_type, *result_type;
} ExpansionCase;

typedef struct {
    const TargetType *items[8];
    uint32_t count;
} CandidateTypes;

static const TargetType *actual_type(const ExpansionCase *at, const TargetType *type) {
    const Target *target = at->terms->target;
    if (type == &expansion_operand_type || type == &expansion_result_type)
        return type == &expansion_operand_type ? at->operand_type : at->result_type;
    if (type == &expansion_operand_bits)
        return target_find_type(target, false, at->operand_type->size, 0);
    return type == &expansion_c_int ? target_find_type(target, false, target->pointer_type->size < 32 ? 16 : 32, 0)
                                    : type;
}

static const Term *instantiate(const ExpansionCase *at, const Term *term) {
    const Term *children[EXPANSION_ARGUMENT_LIMIT] = {0};
    Term instance = *term;
    instance.type = actual_type(at, term->type);
    instance.children = children;
    if (term_is(term, OP_WIDTH))
        return term_leaf(at->terms, OP_CONSTANT, instance.type, at->operand_type->element->size);
    for (uint32_t i = 0; i < term->child_count; i++)
        children[i] = instantiate(at, term->children[i]);
    if ((term_is(term, OP_SHL) || term_is(term, OP_SRL)) && children[1] && term_is(children[1], OP_CONSTANT) &&
        (uint64_t)children[1]->value >= instance.type->element->size)
        return term_leaf(at->terms, OP_CONSTANT, instance.type, 0);
    return term_intern(at->terms, instance);
}

static SelectionRule as_rule(const ExpansionCase *at) {
    const TypedExpansion *expansion = at->expansion;
    uint32_t count = expansion->operand_count;
    RuleVariable *variables = ARENA_ARRAY(&at->terms->arena, RuleVariable, count);
    const Term *operands[COUNT_OF(expansion->variables)];
    for (uint32_t i = 0; i < count; i++) {
        variables[i] =
            (RuleVariable){.kind = expansion->constant_operands >> i & 1 ? BINDING_CONSTANT : BINDING_NONTERMINAL,
                           .name = expansion->variables[i],
                           .type = at->operand_type};
        operands[i] = term_leaf(at->terms, OP_VARIABLE, at->operand_type, i);
    }
    Term operation = {.op = expansion->op, .type = at->result_type, .child_count = count, .children = operands};
    return (SelectionRule){.record = expansion->record,
                           .pattern = term_intern(at->terms, operation),
                           .output = instantiate(at, expansion->result),
                           .guard = expansion->guard,
                           .variables = variables,
                           .variable_count = count};
}

// What a type that is left open may be. One that relies on rules is never odd, nor wider than a register.
static CandidateTypes candidates_for(const ExpansionCase *at, const TargetType *given, bool is_float, uint32_t lanes) {
    if (given)
        return (CandidateTypes){{given}, 1};
    CandidateTypes candidates = {0};
    bool is_free = !at->expansion->needs[0] && !is_float && !lanes;
    for (uint32_t bits = is_float ? 32 : 8; bits <= (is_free ? 128 : 64); bits *= 2)
        if ((candidates.items[candidates.count] = target_find_type(at->terms->target, is_float, bits, lanes)))
            candidates.count++;
    for (size_t i = 0; i < COUNT_OF(odd_types) && is_free; i++)
        candidates.items[candidates.count++] = &odd_types[i];
    return candidates;
}

static bool is_possible(const ExpansionCase *at) {
    Operator op = at->expansion->op;
    uint32_t from = at->operand_type->element->size, to = at->result_type->element->size;
    const Term *guard = at->expansion->guard;
    if (guard && !term_has(guard, OP_VARIABLE) && !inputs_answer(&(Question){.width = from}, guard).number)
        return false;
    return (op != OP_FPEXTEND || from < to) && (op != OP_FPROUND || from > to) &&
           (!operator_has(op, OPERATOR_BYTE_PAIRS) || from % 16 == 0);
}

static RuleClaim claim_of_expansion(Terms *terms, const TypedExpansion *expansion) {
    ExpansionCase at = {.terms = terms, .expansion = expansion};
    const TargetType *result = expansion->result->type;
    CandidateTypes operands =
        candidates_for(&at, expansion->operand_type, operator_has(expansion->op, OPERATOR_TAKES_FLOATS), result->lanes);
    SelectionRule cases[COUNT_OF(operands.items) * COUNT_OF(operands.items)];
    uint32_t count = 0;
    for (uint32_t i = 0; i < operands.count; i++) {
        at.operand_type = operands.items[i];
        CandidateTypes results =
            candidates_for(&at, result == &expansion_result_type ? NULL : actual_type(&at, result),
                           operator_has(expansion->op, OPERATOR_GIVES_FLOATS), at.operand_type->lanes);
        for (uint32_t k = 0; k < results.count; k++) {
            at.result_type = results.items[k];
            if (is_possible(&at))
                cases[count++] = as_rule(&at);
        }
    }
    return (RuleClaim){CLAIM_EXPANSION, expansion->record, arena_copy(&terms->arena, cases, count * sizeof *cases),
                       count};
}

// An expansion that calls a routine says what that does, and there is nothing to compare it with.
static void list_expansions(RuleClaims *claims, const Lint *lint, bool with_library) {
    const Expansions *expansions = &lint->selection->expansions;
    for (uint32_t i = expansions->count; i-- > 0;) {
        const TypedExpansion *expansion = &expansions->items[i];
        const SourceFile *file = sources_file(lint->diagnostics->sources, expansion->record->place.location);
        if (!term_has(expansion->result, OP_CALL) && (with_library || !file->is_builtin))
            ARRAY_PUSH(&claims->all, claim_of_expansion(&claims->terms, expansion));
    }
}

// ---- Rules ----

// A rule's commuted copies follow it, and share its variables.
static bool is_commuted_copy(const SelectionRule *rule, const SelectionRule *previous) {
    return rule->record == previous->record && rule->variables == previous->variables &&
           rule->output == previous->output;
}

static void list_rules(RuleClaims *claims, const Selection *selection) {
    const SelectionRule **in_order = ARENA_ARRAY(&claims->terms.arena, const SelectionRule *, selection->rules.count);
    for (uint32_t i = 0; i < selection->rules.count; i++)
        in_order[selection->rules.items[i].order] = &selection->rules.items[i];
    for (uint32_t i = 0; i < selection->rules.count; i++) {
        const SelectionRule *rule = in_order[i];
        if (!term_is(rule->pattern, OP_INTRINSIC) && !term_is(rule->pattern, OP_ATOMIC) &&
            !(i && is_commuted_copy(rule, in_order[i - 1])))
            ARRAY_PUSH(&claims->all, (RuleClaim){rule->is_pattern ? CLAIM_PAT : CLAIM_DERIVED, rule->record, rule, 1});
    }
}

void claims_list(RuleClaims *claims, const Lint *lint, bool with_library) {
    *claims = (RuleClaims){.terms = {.target = lint->target, .diagnostics = lint->diagnostics}};
    list_rules(claims, lint->selection);
    list_expansions(claims, lint, with_library);
}

void claims_free(RuleClaims *claims) {
    ARRAY_FREE(&claims->all);
    terms_free(&claims->terms);
}
