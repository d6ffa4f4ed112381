// Types go up from variables and casts, and down to numbers, conversions and calls, which have none of their own.
#include "tdc/rules/expansions.h"

#include "tdc/rules/formula.h"
#include "tdc/target/fields.h"
#include "tdc/target/report.h"

const TargetType expansion_operand_type = {.name = "TYPE_OF_OPERAND"};
const TargetType expansion_result_type = {.name = "TYPE_OF_RESULT"};
const TargetType expansion_operand_bits = {.name = "TYPE_OF_OPERAND_BITS"};
const TargetType expansion_c_int = {.name = "TYPE_OF_C_INT"};

enum { MOST_NODES = 1 << 12, DEEPEST_FRAGMENT = 32 };

// ---- Operators ----

typedef enum { KIND_ANY, KIND_INTEGER, KIND_FLOAT } Kind;

static Kind operand_kind(Operator op) {
    return operator_has(op, OPERATOR_TAKES_FLOATS)     ? KIND_FLOAT
           : operator_has(op, OPERATOR_TAKES_INTEGERS) ? KIND_INTEGER
                                                       : KIND_ANY;
}

static Kind result_kind(Operator op) {
    return operator_has(op, OPERATOR_GIVES_FLOATS) ? KIND_FLOAT : operand_kind(op) ? KIND_INTEGER : KIND_ANY;
}

// OP_NONE if the record is no operator that an expansion can use.
static Operator usable_operator(const Target *target, const Record *record) {
    Operator op = target_is(target, record, ROLE_NODE) ? term_operator_of(record) : OP_NONE;
    bool usable = op == OP_BITCONVERT || (operator_is_lanewise(op) && !operator_has(op, OPERATOR_TAKES_CARRY));
    return usable ? op : OP_NONE;
}

// Lowering has its own ways with the others.
static bool can_be_expanded(Operator op) {
    return operand_kind(op) != KIND_ANY && !operator_resizes(op);
}

static int64_t operand_count_of(const Record *node) {
    const Record *profile = field_def(node, "TypeProfile");
    return profile ? field_integer(profile, "NumOperands", 0) : 0;
}

// ---- Reading ----

typedef struct {
    Terms *terms;
    const Target *target;
    ARRAY(const char *) routines;

    TypedExpansion *expansion;
    const TargetType *operand_type, *result_type;
    uint32_t nodes;
    bool failed;
} ExpansionReader;

// A value in the result, with what its names mean: the arguments of a fragment, or else the operation's variables.
typedef struct WrittenResult {
    const Value *value;
    const Name *name;
    Location location;
    const struct WrittenResult *use; // of the fragment that it stands in
    uint32_t depth;
} WrittenResult;

__attribute__((format(printf, 3, 4))) static void fault(ExpansionReader *reader, Location location, const char *format,
                                                        ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!reader->failed)
        report_finding(reader->target, SEVERITY_ERROR, reader->expansion->record, location, "expansion", format,
                       arguments);
    va_end(arguments);
    reader->failed = true;
}

static const TargetType *condition_type(const ExpansionReader *reader) {
    return target_find_type(reader->target, false, 1, 0);
}

static const char *spelling(const TargetType *type) {
    if (type == &expansion_operand_type || type == &expansion_result_type)
        return type == &expansion_operand_type ? "operand_type" : "result_type";
    return type->record ? type->name : type == &expansion_c_int ? "c_int" : "operand_bits";
}

static Kind kind_of(const ExpansionReader *reader, const TargetType *type) {
    if (type == &expansion_operand_type || type == &expansion_result_type)
        return type == &expansion_operand_type ? operand_kind(reader->expansion->op)
                                               : result_kind(reader->expansion->op);
    return type->is_float ? KIND_FLOAT : KIND_INTEGER;
}

static const TargetType *cast_type(const ExpansionReader *reader, const Record *record) {
    if (record_is_named(record, "operand_type"))
        return reader->operand_type;
    if (record_is_named(record, "result_type"))
        return reader->result_type;
    if (record_is_named(record, "operand_bits"))
        return operand_kind(reader->expansion->op) == KIND_INTEGER ? reader->operand_type : &expansion_operand_bits;
    const TargetType *type = record_is_named(record, "c_int") ? &expansion_c_int : target_type(reader->target, record);
    return type && (type->size || !type->record) ? type : NULL;
}

static const Record *head_of(const Value *value) {
    return value && value->kind == VALUE_DAG ? value_as_def(dag_operator(value)) : NULL;
}

static WrittenResult argument_of(const WrittenResult *dag, uint32_t index) {
    return (WrittenResult){dag->value->items[index], dag_argument_name(dag->value, index),
                           dag->use ? dag->location : dag_argument_location(dag->value, index), dag->use, dag->depth};
}

// Goes into fragments, and out of them again at their operands.
static WrittenResult unfolded(ExpansionReader *reader, WrittenResult written) {
    while (!reader->failed) {
        if (++reader->nodes > MOST_NODES * DEEPEST_FRAGMENT || written.depth > DEEPEST_FRAGMENT)
            fault(reader, written.location, "this expansion is too large, or one of its fragments holds itself");
        const Record *head = head_of(written.value);
        if (written.name && written.use && written.value->kind != VALUE_DAG) {
            const Value *formals = field_dag(head_of(written.use->value), "Operands");
            uint32_t index = 0;
            while (index < formals->count && dag_argument_name(formals, index) != written.name)
                index++;
            if (index == formals->count)
                break;
            written = argument_of(written.use, index);
        } else if (target_is(reader->target, head, ROLE_FRAGMENT)) {
            const Value *formals = field_dag(head, "Operands");
            const Value *bodies = field_list(head, "Fragments");
            if (!formals || !bodies->count || formals->count != written.value->count) {
                fault(reader, written.location, "'%s' is given the wrong number of operands", head->name->text);
                break;
            }
            written = (WrittenResult){bodies->items[0], NULL, written.location,
                                      arena_copy(&reader->terms->arena, &written, sizeof written), written.depth + 1};
        } else {
            break;
        }
    }
    return written;
}

// The type that a value has whatever uses it, or NULL.
static const TargetType *own_type(ExpansionReader *reader, WrittenResult written) {
    written = unfolded(reader, written);
    const Record *head = head_of(written.value);
    if (reader->failed || !head)
        return written.name ? reader->operand_type : NULL;
    Operator op = usable_operator(reader->target, head);
    if (!op || op == OP_BITCONVERT || operator_has(op, OPERATOR_CONVERTS))
        return cast_type(reader, head);
    const TargetType *type = operator_has(op, OPERATOR_TESTS) ? condition_type(reader) : NULL;
    for (uint32_t i = op == OP_SELECT; !type && i < written.value->count; i++)
        type = own_type(reader, argument_of(&written, i));
    return type;
}

static const Term *read_value(ExpansionReader *reader, WrittenResult written, const TargetType *type);

static const Term *read_leaf(ExpansionReader *reader, const WrittenResult *written, const TargetType *type) {
    int64_t number = 0;
    for (uint32_t i = 0; written->name && i < reader->expansion->operand_count; i++)
        if (reader->expansion->variables[i] == written->name)
            return term_leaf(reader->terms, OP_VARIABLE, type, i);
    if (written->name)
        fault(reader, written->location, "the operation has no variable '$%s'", written->name->text);
    else if (record_is_named(value_as_def(written->value), "width") && kind_of(reader, type) == KIND_INTEGER)
        return term_leaf(reader->terms, OP_WIDTH, type, 0);
    else if (!value_as_integer(written->value, &number))
        fault(reader, written->location,
              "an expansion is made of operators, variables, numbers and the integer 'width'");
    return term_leaf(reader->terms, OP_CONSTANT, type, number);
}

static const Term *read_call(ExpansionReader *reader, const WrittenResult *written, const TargetType *type) {
    const Name *name = written->value->count ? value_as_string(written->value->items[0]) : NULL;
    if (!name || !*name->text || written->value->count > EXPANSION_ARGUMENT_LIMIT + 1) {
        fault(reader, written->location, "'routine' takes a name and then at most %d arguments",
              EXPANSION_ARGUMENT_LIMIT);
        return NULL;
    }
    const Term *arguments[EXPANSION_ARGUMENT_LIMIT];
    Term call = {.op = OP_CALL, .type = type, .children = arguments};
    for (uint32_t i = 1; i < written->value->count; i++) {
        const TargetType *own = own_type(reader, argument_of(written, i));
        arguments[call.child_count++] = read_value(reader, argument_of(written, i), own ? own : &expansion_c_int);
    }
    while (call.value < reader->routines.count && reader->routines.items[call.value] != name->text)
        call.value++;
    if (call.value == reader->routines.count)
        ARRAY_PUSH(&reader->routines, name->text);
    return reader->failed ? NULL : term_intern(reader->terms, call);
}

static bool suits(const ExpansionReader *reader, Kind kind, const TargetType *type) {
    return kind == KIND_ANY || kind == kind_of(reader, type);
}

static uint32_t known_size(const ExpansionReader *reader, const TargetType *type) {
    return type == &expansion_operand_bits ? reader->operand_type->size : type->size;
}

static bool keeps_size(const ExpansionReader *reader, const TargetType *type, const TargetType *from) {
    if (known_size(reader, type) || known_size(reader, from))
        return known_size(reader, type) == known_size(reader, from);
    return type == from || ((type == &expansion_operand_bits || from == &expansion_operand_bits) &&
                            (type == &expansion_operand_type || from == &expansion_operand_type));
}

static const Term *read_operator(ExpansionReader *reader, const WrittenResult *written, const TargetType *type) {
    const Record *head = head_of(written->value);
    Operator op = usable_operator(reader->target, head);
    if (!op || operand_count_of(head) != written->value->count || written->value->count > 3) {
        fault(reader, written->location,
              op ? "'%s' is given the wrong number of operands" : "'%s' cannot be used in an expansion",
              head ? head->name->text : "?");
        return NULL;
    }
    const TargetType *operand_type = operator_has(op, OPERATOR_UNIFORM) || op == OP_SELECT ? type : NULL;
    for (uint32_t i = 0; !operand_type && i < written->value->count; i++)
        operand_type = own_type(reader, argument_of(written, i));
    if (!operand_type)
        fault(reader, written->location, "the operand of '%s' needs a cast, as nothing gives its type",
              operator_name(op));
    else if (!suits(reader, result_kind(op), type) || !suits(reader, operand_kind(op), operand_type) ||
             (op == OP_BITCONVERT && !keeps_size(reader, type, operand_type)))
        fault(reader, written->location, "'%s' cannot make %s from %s", operator_name(op), spelling(type),
              spelling(operand_type));
    const Term *operands[3] = {0};
    for (uint32_t i = 0; i < written->value->count && !reader->failed; i++)
        operands[i] = read_value(reader, argument_of(written, i),
                                 op == OP_SELECT && i == 0 ? condition_type(reader) : operand_type);
    if (reader->failed)
        return NULL;
    return term_intern(reader->terms,
                       (Term){.op = op, .type = type, .child_count = written->value->count, .children = operands});
}

// Gives NULL only after a fault.
static const Term *read_value(ExpansionReader *reader, WrittenResult written, const TargetType *type) {
    written = unfolded(reader, written);
    const TargetType *own = own_type(reader, written);
    if (own && own != type)
        fault(reader, written.location, "this is %s, where %s is needed", spelling(own), spelling(type));
    if (reader->failed)
        return NULL;
    const Record *head = head_of(written.value);
    if (written.value->kind != VALUE_DAG)
        return read_leaf(reader, &written, type);
    if (cast_type(reader, head) && written.value->count == 1)
        return read_value(reader, argument_of(&written, 0), type);
    return record_is_named(head, "routine") ? read_call(reader, &written, type) : read_operator(reader, &written, type);
}

// ---- The operation ----

static void narrow_type(ExpansionReader *reader, const TargetType **known, const TargetType *type, Location location) {
    if (*known && *known != type)
        fault(reader, location, "this is %s, where %s is needed", type->name, (*known)->name);
    *known = type;
}

static void read_variable(ExpansionReader *reader, const Value *operation, uint32_t index) {
    const Value *value = operation->items[index];
    const Record *record = value_as_def(value);
    const TargetType *type = target_type(reader->target, record);
    Location location = dag_argument_location(operation, index);
    reader->expansion->variables[index] = dag_argument_name(operation, index);
    if (type && type->size)
        narrow_type(reader, &reader->expansion->operand_type, type, location);
    else if (record_is_named(record, "imm"))
        reader->expansion->constant_operands |= 1U << index;
    else if (value->kind != VALUE_UNSET && !record_is_named(record, "node"))
        reader->expansion->variables[index] = NULL;
    for (uint32_t i = 0; i < index; i++)
        if (reader->expansion->variables[i] == reader->expansion->variables[index])
            reader->expansion->variables[index] = NULL;
    if (!reader->expansion->variables[index])
        fault(reader, location, "each operand here must be a variable of its own: $x, TYPE:$x or imm:$x");
}

static void settle_types(ExpansionReader *reader, Location location) {
    TypedExpansion *expansion = reader->expansion;
    if (operator_has(expansion->op, OPERATOR_UNIFORM) && expansion->type)
        narrow_type(reader, &expansion->operand_type, expansion->type, location);
    reader->operand_type = expansion->operand_type ? expansion->operand_type : &expansion_operand_type;
    reader->result_type = expansion->type ? expansion->type : &expansion_result_type;
    if (operator_has(expansion->op, OPERATOR_UNIFORM))
        reader->result_type = reader->operand_type;
    if (operator_has(expansion->op, OPERATOR_TESTS))
        reader->result_type = condition_type(reader);
    if (!suits(reader, result_kind(reader->expansion->op), reader->result_type) ||
        !suits(reader, operand_kind(reader->expansion->op), reader->operand_type) ||
        (expansion->type && expansion->type != reader->result_type) ||
        (operator_has(expansion->op, OPERATOR_TESTS) && reader->operand_type->lanes))
        fault(reader, location, "'%s' cannot be expanded to make %s from %s", operator_name(expansion->op),
              spelling(expansion->type ? expansion->type : reader->result_type), spelling(reader->operand_type));
}

static void read_operation(ExpansionReader *reader) {
    TypedExpansion *expansion = reader->expansion;
    const Value *operation = field_dag(expansion->record, "Operation");
    Location location = operation ? dag_location(operation) : expansion->record->place.location;
    const TargetType *cast = target_type(reader->target, head_of(operation));
    if (cast && cast->size && operation->count == 1) {
        expansion->type = cast;
        operation = operation->items[0];
    }
    expansion->op = usable_operator(reader->target, head_of(operation));
    if (!can_be_expanded(expansion->op) || operation->count > 3 ||
        operand_count_of(head_of(operation)) != operation->count) {
        fault(
            reader, location,
            "what is expanded must be one arithmetic operator, comparison or float conversion, with all its operands");
        return;
    }
    expansion->operand_count = operation->count;
    for (uint32_t i = 0; i < operation->count; i++)
        read_variable(reader, operation, i);
    settle_types(reader, location);
}

static bool read_expansion(ExpansionReader *reader, TypedExpansion *expansion) {
    const Record *record = expansion->record;
    reader->expansion = expansion;
    reader->nodes = 0;
    reader->failed = false;
    read_operation(reader);
    const Value *needs = field_list(record, "Using");
    if (needs->count > EXPANSION_NEED_LIMIT)
        fault(reader, field_location(record, "Using"), "an expansion can ask for %d operators at most",
              EXPANSION_NEED_LIMIT);
    if (reader->failed)
        return false;
    for (uint32_t i = 0; i < needs->count; i++)
        expansion->needs[i] = term_operator_of(value_as_def(needs->items[i]));
    const Value *result = record_get(record, "Result");
    Location location = result->kind == VALUE_DAG ? dag_location(result) : field_location(record, "Result");
    expansion->result = read_value(reader, (WrittenResult){.value = result, .location = location}, reader->result_type);
    expansion->guard = formula_condition(
        reader->terms, record, "Guard",
        (FormulaScope){.variables = expansion->variables, .variable_count = expansion->operand_count});
    const Value *features = field_list(record, "Predicates");
    const Record **items = ARENA_ARRAY(&reader->terms->arena, const Record *, features->count);
    for (uint32_t i = 0; i < features->count; i++)
        items[i] = value_as_def(features->items[i]);
    expansion->features = (RecordList){items, features->count};
    return !reader->failed;
}

Expansions expansions_read(Terms *terms) {
    ExpansionReader reader = {.terms = terms, .target = terms->target};
    RecordList records = records_of_class(terms->target->records, "Expansion");
    TypedExpansion *items = ARENA_ARRAY(&terms->arena, TypedExpansion, records.count);
    // Read in the order of definition, for the messages' sake, and stored from the end.
    uint32_t first = records.count;
    for (uint32_t i = 0; i < records.count; i++) {
        TypedExpansion expansion = {.record = records.items[i]};
        if (read_expansion(&reader, &expansion))
            items[--first] = expansion;
    }
    Expansions expansions = {items + first, records.count - first,
                             ARENA_ARRAY(&terms->arena, const char *, reader.routines.count), reader.routines.count};
    for (uint32_t i = 0; i < reader.routines.count; i++)
        expansions.routines[i] = reader.routines.items[i];
    ARRAY_FREE(&reader.routines);
    return expansions;
}
