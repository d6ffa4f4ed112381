#include "tdc/rules/formula.h"

#include <string.h>

// X(name, operand count, its value in terms of signed a, b, c and unsigned x, y)
// clang-format off
#define FOR_EACH_FUNCTION(X) \
    X(add, 2, x + y) X(sub, 2, x - y) X(mul, 2, x * y) X(and, 2, x & y) X(or, 2, x | y) X(xor, 2, x ^ y) \
    X(sdiv, 2, b == -1 ? 0 - x : (uint64_t)(b ? a / b : 0)) X(srem, 2, b && b != -1 ? a % b : 0) \
    X(udiv, 2, y ? x / y : 0) X(urem, 2, y ? x % y : 0) \
    X(shl, 2, y < 64 ? x << y : 0) X(srl, 2, y < 64 ? x >> y : 0) X(sra, 2, y < 64 ? a >> y : 0) \
    X(rotl, 2, x << (y & 63) | x >> (-y & 63)) X(rotr, 2, x >> (y & 63) | x << (-y & 63)) \
    X(smin, 2, a < b ? a : b) X(smax, 2, a > b ? a : b) X(umin, 2, x < y ? x : y) X(umax, 2, x > y ? x : y) \
    X(abs, 1, a < 0 ? 0 - x : x) X(ctpop, 1, __builtin_popcountll(x)) \
    X(ctlz, 1, x ? __builtin_clzll(x) : 64) X(cttz, 1, x ? __builtin_ctzll(x) : 64) \
    X(seteq, 2, a == b) X(setne, 2, a != b) X(setlt, 2, a < b) X(setle, 2, a <= b) X(setgt, 2, a > b) \
    X(setge, 2, a >= b) X(setult, 2, x < y) X(setule, 2, x <= y) X(setugt, 2, x > y) X(setuge, 2, x >= y) \
    X(select, 3, a ? b : c)
// clang-format on

#define FUNCTION_CODE(name, count, result) FUNCTION_##name,
enum { FOR_EACH_FUNCTION(FUNCTION_CODE) FUNCTION_COUNT };

#define FUNCTION_ENTRY(name, count, result) {#name, count},
// The functions, and then the primitives that only the asker can answer.
static const struct {
    const char *name;
    uint32_t operand_count;
} operators[] = {FOR_EACH_FUNCTION(FUNCTION_ENTRY){"known_zeros", 1},
                 {"known_ones", 1},
                 {"table_entry", 1},
                 {"thread_offset", 1},
                 {"is_local", 0},
                 {"is_thread_local", 0}};

static size_t find_operator(const char *name) {
    size_t index = 0;
    while (index < COUNT_OF(operators) && strcmp(operators[index].name, name) != 0)
        index++;
    return index;
}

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
    if (strcmp(name, "value") == 0 || strcmp(name, "width") == 0)
        return 0;
    size_t index = find_operator(name);
    return index < COUNT_OF(operators) ? (int64_t)operators[index].operand_count : -1;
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
    if (strcmp(name, "width") == 0 && reader->scope.width)
        return number(reader, reader->scope.width);
    return term_intern(reader->terms,
                       (Term){.op = term_operator_named(name), .child_count = count, .children = operands});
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

// NOLINTNEXTLINE(readability-function-cognitive-complexity): one line for each function
static int64_t compute(size_t function, int64_t a, int64_t b, int64_t c) {
    uint64_t x = (uint64_t)a;
    uint64_t y = (uint64_t)b;
#define FUNCTION_CASE(name, count, result)                                                                             \
    case FUNCTION_##name: return (int64_t)(result);
    switch (function) {
        FOR_EACH_FUNCTION(FUNCTION_CASE)
    default: return 0;
    }
}

int64_t formula_evaluate(const Term *formula, int64_t value, FormulaLeaf *leaves, void *context) {
    if (term_is(formula, OP_CONSTANT))
        return formula->value;
    if (term_is(formula, OP_VALUE))
        return value;
    size_t function = find_operator(operator_name(formula->op));
    if (function >= FUNCTION_COUNT)
        return leaves ? leaves(context, formula) : 0;
    int64_t operands[3] = {0};
    for (uint32_t i = 0; i < formula->child_count; i++)
        operands[i] = formula_evaluate(formula->children[i], value, leaves, context);
    return compute(function, operands[0], operands[1], operands[2]);
}

bool formula_accepts(const Term *condition, int64_t value) {
    return !condition || formula_evaluate(condition, value, NULL, NULL);
}
