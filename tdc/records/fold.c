// The operators on numbers, records and choices, and the way in to all the others.
//
// An operator that cannot be applied gives a VALUE_FAILURE and reports nothing, because it may stand in an arm of !if
// or !cond that is not chosen. The failure is reported when a field or a statement receives it.
#include "tdc/records/fold.h"

#include "tdc/records/types.h"

#include <inttypes.h>

// How many of an operator's leading operands it always needs.
static uint32_t strict_operand_count(BangOperator code, uint32_t count) {
    switch (code) {
    case BANG_IF:
    case BANG_COND:
    case BANG_AND:
    case BANG_OR: return 1;
    case BANG_FOREACH:
    case BANG_FILTER:
    case BANG_FOLDL: return count - 1;
    default: return count;
    }
}

static const Value *first_certain_failure(const Value *const *values, uint32_t count) {
    const Value *failure = NULL;
    for (uint32_t i = 0; i < count && !failure; i++)
        if (values[i]->pending & PENDING_FAILURE)
            failure = value_certain_failure(values[i]);
    return failure;
}

const Value *value_certain_failure(const Value *value) {
    if (value->kind == VALUE_FAILURE || !(value->pending & PENDING_FAILURE))
        return value->kind == VALUE_FAILURE ? value : NULL;
    uint32_t count = value_item_count(value);
    return first_certain_failure(value->items, value->kind == VALUE_OPERATION
                                                   ? strict_operand_count((BangOperator)value->variant, count)
                                                   : count);
}

void failure_report(Evaluator *evaluator, const Value *failure) {
    enum { MOST_CALLS_SHOWN = 8 };
    // A failure with a cause stands for the call in which the cause arose.
    const Value *calls[MOST_CALLS_SHOWN];
    uint32_t count = 0;
    for (; failure->count; failure = failure->items[0])
        if (failure->text->length && count < MOST_CALLS_SHOWN)
            calls[count++] = failure;
    // One without a message follows from an error that was already reported.
    if (!failure->text->length)
        return;
    evaluator_error(evaluator, failure->location, "%s", failure->text->text);
    while (count-- > 0)
        diagnostics_note(evaluator->diagnostics, place_at(calls[count]->location), "%s", calls[count]->text->text);
}

const Value *value_require_success(Evaluator *evaluator, const Value *value) {
    const Value *failure = value->pending & PENDING_FAILURE ? value_certain_failure(value) : NULL;
    if (!failure)
        return value;
    failure_report(evaluator, failure);
    evaluator_abandon(evaluator);
}

static const Value *retype_failure(Evaluator *evaluator, const Value *failure, const Type *type) {
    if (failure->type == type)
        return failure;
    return value_failure(evaluator, type, failure->location, failure->count ? failure->items[0] : NULL, "%s",
                         failure->text->text);
}

static const Value *fold_shift(Evaluator *evaluator, const BangOperation *operation, int64_t left, int64_t count) {
    if (count < 0 || count > 63)
        return FOLD_FAILURE(evaluator, operation, "%s shifts by %" PRId64 ", but the count must be from 0 to 63",
                            bang_name(operation->code), count);
    uint64_t bits = (uint64_t)left;
    if (operation->code == BANG_SHL)
        return value_integer(evaluator, (int64_t)(bits << count));
    return value_integer(evaluator,
                         (int64_t)(operation->code == BANG_SRA && left < 0 ? ~(~bits >> count) : bits >> count));
}

static const Value *fold_arithmetic(Evaluator *evaluator, const BangOperation *operation) {
    int64_t left = 0;
    int64_t right = 0;
    if (!value_as_integer(operation->operands[0], &left))
        return NULL;
    if (operation->count > 1 && !value_as_integer(operation->operands[1], &right)) {
        // !and and !or need their right operand unless the left decides.
        const Value *failure = value_certain_failure(operation->operands[1]);
        if (failure && operator_short_circuits(operation->code, operation->operands[0]))
            return value_integer(evaluator, left);
        return failure ? retype_failure(evaluator, failure, operation->type) : NULL;
    }
    switch (operation->code) {
    case BANG_ADD: return value_integer(evaluator, (int64_t)((uint64_t)left + (uint64_t)right));
    case BANG_SUB: return value_integer(evaluator, (int64_t)((uint64_t)left - (uint64_t)right));
    case BANG_MUL: return value_integer(evaluator, (int64_t)((uint64_t)left * (uint64_t)right));
    case BANG_AND: return value_integer(evaluator, left & right);
    case BANG_OR: return value_integer(evaluator, left | right);
    case BANG_XOR: return value_integer(evaluator, left ^ right);
    case BANG_NOT: return value_integer(evaluator, !left);
    case BANG_DIV:
        if (right == 0 || (left == INT64_MIN && right == -1))
            return FOLD_FAILURE(evaluator, operation, "!div of %" PRId64 " by %s", left,
                                right ? "-1 overflows" : "zero");
        return value_integer(evaluator, left / right);
    case BANG_LOGTWO:
        if (left <= 0)
            return FOLD_FAILURE(evaluator, operation, "!logtwo needs a positive number, not %" PRId64, left);
        return value_integer(evaluator, 63 - __builtin_clzll((uint64_t)left));
    default: return fold_shift(evaluator, operation, left, right);
    }
}

bool fold_compare(const Value *left, const Value *right, int *order) {
    int64_t left_number = 0;
    int64_t right_number = 0;
    if (left->kind == VALUE_STRING && right->kind == VALUE_STRING)
        *order = left->text == right->text ? 0 : name_compare(left->text, right->text);
    else if (left->kind == VALUE_DEF && right->kind == VALUE_DEF)
        *order = left != right;
    else if (value_as_integer(left, &left_number) && value_as_integer(right, &right_number))
        *order = (left_number > right_number) - (left_number < right_number);
    else
        return false;
    return true;
}

static const Value *fold_comparison(Evaluator *evaluator, const BangOperation *operation) {
    int order = 0;
    if (!fold_compare(operation->operands[0], operation->operands[1], &order))
        return NULL;
    switch (operation->code) {
    case BANG_EQ: return evaluator->bit[order == 0];
    case BANG_NE: return evaluator->bit[order != 0];
    case BANG_LT: return evaluator->bit[order < 0];
    case BANG_LE: return evaluator->bit[order <= 0];
    case BANG_GT: return evaluator->bit[order > 0];
    default: return evaluator->bit[order >= 0];
    }
}

static const Value *fold_cond(Evaluator *evaluator, const BangOperation *operation) {
    for (uint32_t i = 0; i < operation->count; i += 2) {
        int64_t test = 0;
        if (!value_as_integer(operation->operands[i], &test)) {
            const Value *failure = value_certain_failure(operation->operands[i]);
            return failure ? retype_failure(evaluator, failure, operation->type) : NULL;
        }
        if (!test)
            continue;
        const Value *chosen = operation->operands[i + 1];
        const Value *result = value_convert(evaluator, chosen, operation->type);
        if (!result)
            result = value_cast(evaluator, chosen, operation->type, operation->location);
        return result ? result : chosen;
    }
    return FOLD_FAILURE(evaluator, operation, "no test of this !cond is true");
}

static bool names_own_record(const Name *name, Moment moment) {
    const Value *own = moment.draft ? moment.draft->name : NULL;
    return own && (own->kind == VALUE_STRING || own->kind == VALUE_OWN_NAME) && own->text == name;
}

// A record finds itself only once it is finished, because until then it may gain classes.
static const Value *find_def(const Name *name, Moment moment) {
    const Record *record = name->def;
    if (!record && moment.is_final && names_own_record(name, moment))
        record = &moment.draft->record;
    return record ? record->value : NULL;
}

static const Value *fold_cast_by_name(Evaluator *evaluator, const BangOperation *operation, Moment moment) {
    const Name *name = operation->operands[0]->text;
    const Value *def = find_def(name, moment);
    if (def && type_is_a(def->type, operation->type))
        return def;
    if (!def && !moment.is_final)
        return NULL;
    if (def ? draft_of(def->record)->is_broken : evaluator_has_lost(evaluator, name))
        return FOLD_FAILURE(evaluator, operation, "%s", "");
    if (def)
        return FOLD_FAILURE(evaluator, operation, "cannot !cast %s to %s", describe_typed(evaluator, def),
                            describe_type(evaluator, operation->type));
    return FOLD_FAILURE(evaluator, operation, "!cast finds no record named '%s'", name->text);
}

static const Value *fold_cast(Evaluator *evaluator, const BangOperation *operation, Moment moment) {
    const Value *operand = operation->operands[0];
    int64_t integer = 0;
    if (operation->type->kind == TYPE_RECORD && operand->kind == VALUE_STRING)
        return fold_cast_by_name(evaluator, operation, moment);
    if (operation->type->kind == TYPE_STRING && operand->kind == VALUE_DEF)
        return value_string(evaluator, operand->record->name);
    if (operation->type->kind == TYPE_STRING && value_as_integer(operand, &integer)) {
        evaluator->text.length = 0;
        text_append_integer(&evaluator->text, integer);
        return value_text(evaluator, evaluator->text.bytes, evaluator->text.length, false);
    }
    return value_convert(evaluator, operand, operation->type);
}

static const Value *fold_isa(Evaluator *evaluator, const BangOperation *operation) {
    const Value *operand = operation->operands[0];
    if (!operand->type || !operation->operand_type)
        return NULL;
    if (type_converts(operand->type, operation->operand_type))
        return value_integer(evaluator, 1);
    // A record that is not known yet may have more classes than its type says.
    bool may_change = operation->operand_type->kind == TYPE_RECORD && !value_is_concrete(operand);
    return may_change ? NULL : value_integer(evaluator, 0);
}

static const Value *fold_exists(Evaluator *evaluator, const BangOperation *operation, Moment moment) {
    const Name *name = value_as_string(operation->operands[0]);
    const Value *def = name ? find_def(name, moment) : NULL;
    if (!name || (!def && !moment.is_final))
        return NULL;
    return value_integer(evaluator, def && type_is_a(def->type, operation->operand_type));
}

static const Value *fold_size(Evaluator *evaluator, const BangOperation *operation) {
    const Value *operand = operation->operands[0];
    if (operand->kind != VALUE_STRING && operand->kind != VALUE_LIST && operand->kind != VALUE_DAG)
        return NULL;
    uint32_t size = operand->kind == VALUE_STRING ? operand->text->length : operand->count;
    return value_integer(evaluator, operation->code == BANG_SIZE ? size : size == 0);
}

static const Value *try_to_fold(Evaluator *evaluator, const BangOperation *operation, Moment moment) {
    const Value *const *operands = operation->operands;
    int64_t test = 0;
    switch (operation->code) {
    case BANG_ADD:
    case BANG_SUB:
    case BANG_MUL:
    case BANG_DIV:
    case BANG_AND:
    case BANG_OR:
    case BANG_XOR:
    case BANG_NOT:
    case BANG_SHL:
    case BANG_SRA:
    case BANG_SRL:
    case BANG_LOGTWO: return fold_arithmetic(evaluator, operation);
    case BANG_EQ:
    case BANG_NE:
    case BANG_LT:
    case BANG_LE:
    case BANG_GT:
    case BANG_GE: return fold_comparison(evaluator, operation);
    case BANG_IF: return value_as_integer(operands[0], &test) ? operands[test ? 1 : 2] : NULL;
    case BANG_COND: return fold_cond(evaluator, operation);
    case BANG_CAST: return fold_cast(evaluator, operation, moment);
    case BANG_ISA: return fold_isa(evaluator, operation);
    case BANG_EXISTS: return fold_exists(evaluator, operation, moment);
    case BANG_SIZE:
    case BANG_EMPTY: return fold_size(evaluator, operation);
    case BANG_INITIALIZED:
        return value_is_concrete(operands[0]) ? value_integer(evaluator, operands[0]->kind != VALUE_UNSET) : NULL;
    case BANG_STRCONCAT:
    case BANG_SUBST:
    case BANG_SUBSTR:
    case BANG_FIND:
    case BANG_TOLOWER:
    case BANG_TOUPPER:
    case BANG_INTERLEAVE:
    case BANG_REPR: return fold_string(evaluator, operation);
    case BANG_MATCH: return fold_regex(evaluator, operation);
    case BANG_INSTANCES: return moment.draft && !moment.is_final ? NULL : fold_regex(evaluator, operation);
    case BANG_CON:
    case BANG_DAG:
    case BANG_GETDAGARG:
    case BANG_GETDAGNAME:
    case BANG_GETDAGOP:
    case BANG_GETDAGOPNAME:
    case BANG_SETDAGARG:
    case BANG_SETDAGNAME:
    case BANG_SETDAGOP:
    case BANG_SETDAGOPNAME: return fold_dag(evaluator, operation, moment);
    case BANG_FOREACH:
        // An argument of the wrong type may have put a list where a dag was declared.
        if (operands[1]->kind == VALUE_LIST && operation->type->kind != TYPE_LIST)
            return NULL;
        return (operands[1]->kind == VALUE_DAG ? fold_dag : fold_list)(evaluator, operation, moment);
    default: return fold_list(evaluator, operation, moment);
    }
}

const Value *fold(Evaluator *evaluator, const BangOperation *operation, Moment moment) {
    const Value *failure =
        first_certain_failure(operation->operands, strict_operand_count(operation->code, operation->count));
    if (failure)
        return retype_failure(evaluator, failure, operation->type);
    size_t scratch_used = evaluator->context.scratch_used;
    const Value *result = try_to_fold(evaluator, operation, moment);
    evaluator->context.scratch_used = scratch_used;
    return result ? result : value_operation(evaluator, operation);
}

const Value *fold_pair(Evaluator *evaluator, BangOperator code, Location location, const Type *type, const Value *left,
                       const Value *right) {
    return fold(evaluator, &(BangOperation){code, location, type, NULL, (const Value *[]){left, right}, 2},
                (Moment){0});
}

const Value *fold_field(Evaluator *evaluator, const Value *record, const Name *field, const Type *type,
                        Location location) {
    if (record->kind == VALUE_FAILURE)
        return retype_failure(evaluator, record, type);
    if (record->kind == VALUE_DEF) {
        const Value *value = record_field(record->record, field);
        if (draft_of(record->record)->is_broken)
            return value_failure(evaluator, type, location, NULL, "%s", "");
        if (!value)
            return value_failure(evaluator, type, location, NULL, "'%s' has no field '%s'", record->record->name->text,
                                 field->text);
        if (!draft_of(record->record)->is_finished)
            return value_failure(evaluator, type, location, NULL,
                                 "'%s' reads its own field '%s' by way of its name; write just the field",
                                 record->record->name->text, field->text);
        if (value_is_concrete(value))
            return value;
    }
    return value_field_of(evaluator, record, field, type, location);
}
