#include "tdc/rules/formula.h"

#include "tdc/rules/meaning.h"

#include <string.h>

// ---- Reading ----

// Calls are replaced by bodies, so a few short formulas could stand for a vast one.
enum { MOST_NODES = 1 << 14, DEEPEST_CALL = 64 };

typedef struct {
    Terms *terms;
    Place place;
    FormulaScope scope;
    uint32_t nodes, depth;
    bool failed;
} FormulaReader;

// A call in progress.
typedef struct {
    const Term *value;
    const Value *parameters; // a Formula's (ops ...); null at the top, where the scope's variables are seen
    const Term *const *arguments;
} Activation;

static const Term *number(FormulaReader *reader, int64_t value) {
    return term_leaf(reader->terms, OP_CONSTANT, NULL, value);
}

__attribute__((format(printf, 3, 4))) static const Term *fault(FormulaReader *reader, Location location,
                                                               const char *format, ...) {
    Place place = reader->place;
    place.location = reader->depth || !location ? place.location : location;
    va_list arguments;
    va_start(arguments, format);
    if (!reader->failed)
        diagnostics_report(reader->terms->diagnostics, SEVERITY_ERROR, place, NULL, format, arguments);
    va_end(arguments);
    reader->failed = true;
    return number(reader, 0);
}

static bool is_a(const FormulaReader *reader, const Record *record, const char *class) {
    return record_is_a(record, records_class(reader->terms->target->records, class));
}

static const Term *read_value(FormulaReader *reader, const Activation *call, const Value *value, Location location);

static const Term *read_name(FormulaReader *reader, const Activation *call, const Name *name, Location location) {
    for (uint32_t i = 0; call->parameters && i < call->parameters->count; i++)
        if (dag_argument_name(call->parameters, i) == name)
            return call->arguments[i];
    for (uint32_t i = 0; !reader->depth && i < reader->scope.variable_count; i++)
        if (reader->scope.variables[i] == name)
            return term_leaf(reader->terms, OP_VARIABLE, NULL, i);
    return fault(reader, location, "this formula has no variable '$%s'", name->text);
}

static const Term *read_body(FormulaReader *reader, const Record *callee, const char *field, Activation call) {
    if (reader->depth == DEEPEST_CALL)
        return fault(reader, 0, "formulas call each other more than %d deep, through '%s'", DEEPEST_CALL,
                     callee->name->text);
    reader->depth++;
    const Term *body = read_value(reader, &call, record_get(callee, field), 0);
    reader->depth--;
    return body;
}

static const Term *read_junction(FormulaReader *reader, bool all, const Term *const *operands, uint32_t count) {
    const Term *result = NULL;
    for (uint32_t i = 0; i < count; i++) {
        bool is_condition = operator_has(operands[i]->op, OPERATOR_TESTS);
        const Term *truth =
            is_condition ? operands[i] : term_binary(reader->terms, OP_SETNE, NULL, operands[i], number(reader, 0));
        result = result ? term_binary(reader->terms, all ? OP_AND : OP_OR, NULL, result, truth) : truth;
    }
    return result ? result : number(reader, all);
}

static Operator operator_in_formula(const FormulaReader *reader, const Record *record) {
    if (is_a(reader, record, "FormulaPrimitive"))
        return term_operator_named(record->name->text);
    return is_a(reader, record, "SDNode") ? term_operator_of(record) : OP_NONE;
}

// How many operands the record takes in a formula, or -1 if it has no place in one.
static int64_t operand_count(const FormulaReader *reader, const Record *record, uint32_t given) {
    const char *name = record->name->text;
    if (is_a(reader, record, "Formula")) {
        const Value *parameters = record_get(record, "Operands");
        return parameters->kind == VALUE_DAG ? parameters->count : 0;
    }
    if (is_a(reader, record, "Immediate") || is_a(reader, record, "Transform"))
        return 1;
    if (strcmp(name, "all") == 0 || strcmp(name, "any") == 0)
        return given;
    if (strcmp(name, "ir_pointer_width") == 0)
        return 0;
    Operator op = operator_in_formula(reader, record);
    return operator_suits_formulas(op) || operator_has(op, OPERATOR_ASKS) ? cg_operator_infos[op].operand_count : -1;
}

static const Term *apply(FormulaReader *reader, const Activation *call, const Record *record,
                         const Term *const *operands, uint32_t count, Location location) {
    const char *name = record->name->text;
    int64_t wanted = operand_count(reader, record, count);
    if (wanted < 0)
        return fault(reader, location, "'%s' cannot be used in a formula", name);
    if (wanted != count)
        return fault(reader, location, "'%s' takes %d operand%s in a formula, not %u", name, (int)wanted,
                     wanted == 1 ? "" : "s", count);

    if (is_a(reader, record, "Formula"))
        return read_body(reader, record, "Body",
                         (Activation){call->value, count ? record_get(record, "Operands") : NULL, operands});
    if (count && (is_a(reader, record, "Immediate") || is_a(reader, record, "Transform")))
        return read_body(reader, record, is_a(reader, record, "Immediate") ? "Accepts" : "Value",
                         (Activation){.value = operands[0]});
    if (strcmp(name, "all") == 0 || strcmp(name, "any") == 0)
        return read_junction(reader, strcmp(name, "all") == 0, operands, count);
    if (strcmp(name, "value") == 0)
        return call->value;
    if (strcmp(name, "ir_pointer_width") == 0)
        return number(reader, reader->terms->target->pointer_type->size);
    if (strcmp(name, "width") == 0 && reader->scope.width)
        return number(reader, reader->scope.width);
    return term_intern(reader->terms,
                       (Term){.op = operator_in_formula(reader, record), .child_count = count, .children = operands});
}

static const Term *read_value(FormulaReader *reader, const Activation *call, const Value *value, Location location) {
    int64_t integer = 0;
    if (++reader->nodes > MOST_NODES)
        return fault(reader, 0, "this formula has more than %d nodes once its calls are expanded", MOST_NODES);
    if (value_as_integer(value, &integer))
        return number(reader, integer);
    if (value->kind == VALUE_DEF)
        return apply(reader, call, value->record, NULL, 0, location);
    if (value->kind != VALUE_DAG || !value_as_def(dag_operator(value)))
        return fault(reader, location, "a formula is made of numbers, variables and operators");

    const Term **operands = ARENA_ARRAY(&reader->terms->arena, const Term *, value->count);
    for (uint32_t i = 0; i < value->count; i++) {
        const Name *name = dag_argument_name(value, i);
        Location at = dag_argument_location(value, i);
        operands[i] = name ? read_name(reader, call, name, at) : read_value(reader, call, value->items[i], at);
    }
    const Term *result = apply(reader, call, dag_operator(value)->record, operands, value->count, dag_location(value));
    // An argument that is used twice is read once, but is walked twice by whoever evaluates it.
    if (term_size(result) > MOST_NODES)
        return fault(reader, 0, "this formula has more than %d nodes once its calls are expanded", MOST_NODES);
    return result;
}

const Term *formula_read(Terms *terms, const Value *dag, Place place, FormulaScope scope) {
    FormulaReader reader = {.terms = terms, .place = place, .scope = scope};
    const Term *formula = read_value(&reader, &(Activation){.value = term_leaf(terms, OP_VALUE, NULL, 0)}, dag, 0);
    return reader.failed ? number(&reader, 0) : formula;
}

const Term *formula_condition(Terms *terms, const Record *record, const char *field, FormulaScope scope) {
    const Value *dag = record_get(record, field);
    const Term *condition = dag ? formula_read(terms, dag, record_field_place(record, field), scope) : NULL;
    return condition && term_is(condition, OP_CONSTANT) && condition->value ? NULL : condition;
}

uint32_t formula_transform(Terms *terms, const Record *transform, uint32_t width) {
    const Term *value = formula_read(terms, record_get(transform, "Value"), record_field_place(transform, "Value"),
                                     (FormulaScope){.width = width});
    for (uint32_t i = 0; i < terms->transforms.count; i++)
        if (terms->transforms.items[i].record == transform && terms->transforms.items[i].value == value)
            return i;
    const Name *spelling = value_as_string(record_get(transform, "Spelling"));
    ARRAY_PUSH(&terms->transforms, (TermTransform){transform, value, spelling ? spelling->text : ""});
    return terms->transforms.count - 1;
}

void formula_check_all(Terms *terms) {
    static const char *const holders[][2] = {
        {"Immediate", "Accepts"}, {"Symbol", "Accepts"}, {"Label", "Accepts"}, {"Transform", "Value"}};
    Records *records = terms->target->records;
    for (size_t i = 0; i < COUNT_OF(holders); i++) {
        RecordList list = records_instances(records, records_class(records, holders[i][0]));
        for (uint32_t j = 0; j < list.count; j++)
            formula_condition(terms, list.items[j], holders[i][1], (FormulaScope){0});
    }
}

// ---- Evaluating ----

Datum formula_compute(const Term *formula, Datum value, FormulaLeaf *leaves, void *context) {
    if (term_is(formula, OP_CONSTANT))
        return datum_of_integer(formula->value);
    if (term_is(formula, OP_VALUE))
        return value;
    if (!operator_suits_formulas(formula->op))
        return leaves ? leaves(context, formula) : datum_of_integer(0);
    Datum operands[3] = {0};
    for (uint32_t i = 0; i < formula->child_count; i++)
        operands[i] = formula_compute(formula->children[i], value, leaves, context);
    return datum_resize(meaning_of(NULL, formula->op, 64, operands).value, 64);
}

int64_t formula_evaluate(const Term *formula, int64_t value) {
    return (int64_t)formula_compute(formula, datum_of_integer(value), NULL, NULL).number;
}

bool formula_accepts(const Term *condition, int64_t value) {
    return !condition || formula_evaluate(condition, value);
}
