// Tests each expansion at several of the types that it stands for.
#include "tdc/lint/rule_testing.h"

// The library's own expansions are the same in every run, and tdc's tests give them the full number of trials.
enum { TRIALS_OF_LIBRARY = 6, MOST_OPERANDS = 3 };

// Lowering widens an odd integer for most operators, but not for all.
static const TargetType odd_types[] = {{.name = "i5", .size = 5, .element = &odd_types[0], .is_integer = true},
                                       {.name = "i24", .size = 24, .element = &odd_types[1], .is_integer = true}};

typedef struct {
    Semantics semantics; // first, so that a SemanticsLeaf can find the rest
    Numbers numbers;
    const Lint *lint;
    Terms terms;
    const TypedExpansion *expansion;
    const TargetType *operand_type, *result_type;
    Input inputs[MOST_OPERANDS];
    uint32_t trials; // so far, at all types
    Text difference;
} ExpansionTester;

typedef struct {
    const TargetType *items[8];
    uint32_t count;
} CandidateTypes;

static Datum evaluate_leaf(Semantics *semantics, const Term *term) {
    if (term_is(term, OP_VARIABLE))
        return ((ExpansionTester *)semantics)->inputs[term->value].value;
    semantics->obstacle = "it calls a routine";
    return (Datum){0};
}

static const TargetType *actual_type(const ExpansionTester *tester, const TargetType *type) {
    const Target *target = tester->lint->target;
    if (type == &expansion_operand_type || type == &expansion_result_type)
        return type == &expansion_operand_type ? tester->operand_type : tester->result_type;
    if (type == &expansion_operand_bits)
        return target_find_type(target, false, tester->operand_type->size, 0);
    return type == &expansion_c_int ? target_find_type(target, false, target->pointer_type->size < 32 ? 16 : 32, 0)
                                    : type;
}

static const Term *instantiate(ExpansionTester *tester, const Term *term) {
    const Term *children[EXPANSION_ARGUMENT_LIMIT] = {0};
    Term instance = *term;
    instance.type = actual_type(tester, term->type);
    instance.children = children;
    if (term_is(term, OP_WIDTH))
        return term_leaf(&tester->terms, OP_CONSTANT, instance.type, tester->operand_type->element->size);
    for (uint32_t i = 0; i < term->child_count; i++)
        children[i] = instantiate(tester, term->children[i]);
    if ((term_is(term, OP_SHL) || term_is(term, OP_SRL)) && children[1] && term_is(children[1], OP_CONSTANT) &&
        (uint64_t)children[1]->value >= instance.type->element->size)
        return term_leaf(&tester->terms, OP_CONSTANT, instance.type, 0);
    return term_intern(&tester->terms, instance);
}

static const Term *operation_of(ExpansionTester *tester) {
    const Term *operands[MOST_OPERANDS];
    for (uint32_t i = 0; i < tester->expansion->operand_count; i++)
        operands[i] = term_leaf(&tester->terms, OP_VARIABLE, tester->operand_type, i);
    return term_intern(&tester->terms, (Term){.op = tester->expansion->op,
                                              .type = tester->result_type,
                                              .child_count = tester->expansion->operand_count,
                                              .children = operands});
}

static bool guard_holds(ExpansionTester *tester) {
    Question question = {
        .semantics = &tester->semantics, .inputs = tester->inputs, .width = tester->operand_type->element->size};
    return !tester->expansion->guard || inputs_answer(&question, tester->expansion->guard).number;
}

static void run_trials(ExpansionTester *tester, uint32_t wanted) {
    Semantics *semantics = &tester->semantics;
    const TypedExpansion *expansion = tester->expansion;
    if (expansion->guard && !term_has(expansion->guard, OP_VARIABLE) && !guard_holds(tester))
        return;
    const Term *operation = operation_of(tester), *result = instantiate(tester, expansion->result);
    tester->numbers.random = 0;
    Pool pool = {0};
    if (expansion->constant_operands)
        pool = inputs_find_pool(semantics, NULL, expansion->guard, tester->operand_type->element->size);
    for (uint32_t attempt = 0, trials = 0; attempt < ATTEMPTS_PER_TRIAL * wanted && trials < wanted; attempt++) {
        numbers_forget(&tester->numbers);
        for (uint32_t i = 0; i < expansion->operand_count; i++) {
            tester->inputs[i].type = tester->operand_type;
            inputs_draw(semantics, tester->inputs, i, expansion->constant_operands >> i & 1 ? &pool : NULL);
        }
        Expectation expected = {0};
        if (!guard_holds(tester) || !testing_expect(semantics, operation, &expected))
            continue;
        Datum found = semantics_evaluate(semantics, result);
        trials++;
        tester->trials++;
        if (semantics->obstacle)
            return;
        if (!testing_meets(semantics, tester->result_type, &expected, found)) {
            text_format(&tester->difference, "as %s, ", tester->operand_type->name);
            testing_print_difference(&tester->difference, semantics, tester->result_type, expected.value, found);
            return;
        }
    }
}

// What a type that is left open may be. One that relies on rules is never odd, nor wider than a register.
static CandidateTypes candidates_for(const ExpansionTester *tester, const TargetType *given, bool is_float,
                                     uint32_t lanes) {
    if (given)
        return (CandidateTypes){{given}, 1};
    CandidateTypes candidates = {0};
    bool is_free = !tester->expansion->needs[0] && !is_float && !lanes;
    for (uint32_t bits = is_float ? 32 : 8; bits <= (is_free ? 128 : 64); bits *= 2)
        if ((candidates.items[candidates.count] = target_find_type(tester->lint->target, is_float, bits, lanes)))
            candidates.count++;
    for (size_t i = 0; i < COUNT_OF(odd_types) && is_free; i++)
        candidates.items[candidates.count++] = &odd_types[i];
    return candidates;
}

static bool is_possible(const ExpansionTester *tester) {
    Operator op = tester->expansion->op;
    uint32_t from = tester->operand_type->element->size, to = tester->result_type->element->size;
    return (op != OP_FPEXTEND || from < to) && (op != OP_FPROUND || from > to) &&
           (!operator_has(op, OPERATOR_BYTE_PAIRS) || from % 16 == 0);
}

static void run_at_each_type(ExpansionTester *tester, uint32_t trials) {
    const TypedExpansion *expansion = tester->expansion;
    const TargetType *result = expansion->result->type;
    bool result_is_open = result == &expansion_result_type;
    CandidateTypes operands = candidates_for(tester, expansion->operand_type,
                                             operator_has(expansion->op, OPERATOR_TAKES_FLOATS), result->lanes);
    for (uint32_t i = 0; i < operands.count; i++) {
        tester->operand_type = operands.items[i];
        CandidateTypes results =
            candidates_for(tester, result_is_open ? NULL : actual_type(tester, result),
                           operator_has(expansion->op, OPERATOR_GIVES_FLOATS), tester->operand_type->lanes);
        for (uint32_t k = 0; k < results.count; k++) {
            tester->result_type = results.items[k];
            if (is_possible(tester))
                run_trials(tester, trials);
            if (tester->semantics.obstacle || tester->difference.length)
                return;
        }
    }
}

// A Routine or a ComparisonRoutine says what a function does, and there is nothing to compare that with.
static bool defines_routine(const Term *result) {
    return term_is(result, OP_CALL) || (result->child_count == 2 && term_is(result->children[0], OP_CALL) &&
                                        term_is(result->children[1], OP_CONSTANT));
}

static void test_expansion(ExpansionTester *tester, const TypedExpansion *expansion) {
    Semantics *semantics = &tester->semantics;
    tester->expansion = expansion;
    semantics->obstacle = NULL;
    tester->trials = 0;
    tester->difference.length = 0;
    for (uint32_t i = 0; i < expansion->operand_count; i++)
        tester->inputs[i].name = arena_format(&semantics->arena, "$%s", expansion->variables[i]->text);

    const Sources *sources = tester->lint->diagnostics->sources;
    const SourceFile *file = sources_position(sources, expansion->record->place.location).file;
    run_at_each_type(tester, file->is_builtin ? TRIALS_OF_LIBRARY : TRIALS);
    if (semantics->obstacle || (!tester->trials && !file->is_builtin))
        testing_report_untested(tester->lint, expansion->record, semantics->obstacle);
    else if (tester->difference.length)
        testing_report_wrong(tester->lint, expansion->record, semantics, tester->inputs, expansion->operand_count,
                             &tester->difference);
}

void testing_check_expansions(const Lint *lint) {
    ExpansionTester tester = {
        .numbers = numbers_new(), .lint = lint, .terms = {.target = lint->target, .diagnostics = lint->diagnostics}};
    tester.semantics = semantics_new(lint->target, &tester.numbers.algebra, evaluate_leaf);
    const Expansions *expansions = &lint->selection->expansions;
    for (uint32_t i = expansions->count; i-- > 0;)
        if (!defines_routine(expansions->items[i].result))
            test_expansion(&tester, &expansions->items[i]);
    semantics_free(&tester.semantics);
    numbers_forget(&tester.numbers);
    terms_free(&tester.terms);
    text_free(&tester.difference);
}
