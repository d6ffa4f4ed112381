// Literals, names, suffixes and pastes.
#include "tdc/records/expression.h"

#include "tdc/records/types.h"

const Type *evaluate_type(Evaluator *evaluator, const TypeSyntax *syntax) {
    switch (syntax->kind) {
    case TYPE_SYNTAX_BIT: return evaluator->bit_type;
    case TYPE_SYNTAX_INT: return evaluator->int_type;
    case TYPE_SYNTAX_STRING:
    case TYPE_SYNTAX_CODE: return evaluator->string_type;
    case TYPE_SYNTAX_DAG: return evaluator->dag_type;
    case TYPE_SYNTAX_LIST: return type_list(evaluator, evaluate_type(evaluator, syntax->element));
    case TYPE_SYNTAX_BITS:
        if (syntax->width < 0 || syntax->width > MAX_BITS)
            EVALUATOR_FAIL(evaluator, syntax->location, "the width of bits must be from 0 to the limit of %d",
                           MAX_BITS);
        return type_bits(evaluator, (uint32_t)syntax->width);
    case TYPE_SYNTAX_NAME: break;
    }
    const Type *alias = map_get(&evaluator->type_aliases, syntax->name->id);
    return alias ? alias : scope_require_class(evaluator, syntax->name, syntax->location)->template->instance_type;
}

static const Value *evaluate_binary(Evaluator *evaluator, const Name *digits) {
    const Value **bits = scratch_values(evaluator, digits->length);
    for (uint32_t i = 0; i < digits->length; i++)
        bits[i] = evaluator->bit[digits->text[digits->length - 1 - i] == '1'];
    return value_bits(evaluator, bits, digits->length);
}

// { a, b, c }: the most significant part comes first.
static const Value *evaluate_bits(Evaluator *evaluator, const SyntaxExpression *expression) {
    const Value **parts = scratch_values(evaluator, expression_count(expression->operands));
    uint32_t part_count = 0;
    size_t width = 0;
    for (const SyntaxExpression *item = expression->operands; item; item = item->next) {
        const Value *value = evaluate(evaluator, item, NULL);
        bool is_wide = value->type && value->type->kind == TYPE_BITS &&
                       (value->kind == VALUE_BITS || value->kind == VALUE_VARIABLE || value->type->count != 1);
        parts[part_count] = is_wide ? value : value_cast(evaluator, value, evaluator->bit_type, item->location);
        if (!parts[part_count++])
            EVALUATOR_FAIL(evaluator, expression_start(item), "bits are made of bit and bits values, not %s",
                           describe_typed(evaluator, value));
        width += is_wide ? value->type->count : 1;
    }
    const Value **bits = scratch_values(evaluator, width);
    uint32_t count = 0;
    while (part_count-- > 0) {
        const Value *part = parts[part_count];
        if (!part->type || part->type->kind != TYPE_BITS)
            bits[count++] = part;
        else
            for (uint32_t i = 0; i < part->type->count; i++)
                bits[count++] = value_bit_at(evaluator, part, i);
    }
    return value_bits(evaluator, bits, count);
}

static void check_item_type(Evaluator *evaluator, const SyntaxExpression *list, const Value *const *items,
                            const Type *wanted) {
    for (const SyntaxExpression *item = list->operands; item; item = item->next, items++) {
        const Value *value = *items;
        if (!value->type || type_converts(value->type, wanted))
            continue;
        if (value_lacks_classes(value))
            evaluator_abandon(evaluator);
        EVALUATOR_FAIL(evaluator, expression_start(item), "a list of %s cannot hold %s",
                       describe_type(evaluator, wanted), describe_typed(evaluator, value));
    }
}

static const Value *evaluate_list(Evaluator *evaluator, const SyntaxExpression *expression, const Type *expected) {
    const Type *wanted = expected ? expected->element : NULL;
    const Value **items = scratch_values(evaluator, expression_count(expression->operands));
    const Type *element = NULL;
    uint32_t count = 0;
    for (const SyntaxExpression *item = expression->operands; item; item = item->next) {
        const Value *value = items[count++] = evaluate(evaluator, item, wanted);
        const Type *common = element && value->type ? type_common(evaluator, element, value->type)
                             : element              ? element
                                                    : value->type;
        if (element && !common)
            EVALUATOR_FAIL(evaluator, expression_start(item), "a list of %s cannot hold %s",
                           describe_type(evaluator, element), describe_typed(evaluator, value));
        element = common;
    }
    const Type *stated = expression->type ? evaluate_type(evaluator, expression->type) : NULL;
    if (stated && element && !type_converts(element, stated))
        check_item_type(evaluator, expression, items, stated);
    element = stated ? stated : element ? element : wanted;
    if (!element && expected)
        EVALUATOR_FAIL(evaluator, expression->location, "a value of type %s is needed here, not a list",
                       describe_type(evaluator, expected));
    if (!element)
        EVALUATOR_FAIL(evaluator, expression->location,
                       "nothing here gives this list a type; state one, as in []<int>");
    if (wanted && !type_converts(element, wanted)) {
        check_item_type(evaluator, expression, items, wanted);
        EVALUATOR_FAIL(evaluator, expression->location, "a list of %s is needed here, not of %s",
                       describe_type(evaluator, wanted), describe_type(evaluator, element));
    }
    return value_list(evaluator, element, items, count);
}

static bool can_lead_dag(const SyntaxExpression *expression) {
    while (expression->kind >= EXPRESSION_PASTE)
        expression = expression->operands;
    switch (expression->kind) {
    case EXPRESSION_IDENTIFIER:
    case EXPRESSION_CALL:
    case EXPRESSION_UNSET:
    case EXPRESSION_LIST: return true;
    case EXPRESSION_OPERATION: return expression->code == BANG_CAST || expression->code == BANG_GETDAGOP;
    default: return false;
    }
}

static const Value *evaluate_dag(Evaluator *evaluator, const SyntaxExpression *expression) {
    if (!can_lead_dag(expression->operands))
        EVALUATOR_FAIL(evaluator, expression_start(expression->operands),
                       "a dag must start with a name, a list of types, ?, !cast or !getdagop");
    uint32_t count = expression_count(expression->operands) - 1;
    const Value **items = scratch_values(evaluator, (size_t)count + 1);
    DagLabel *labels = ARENA_ARRAY(&evaluator->arena, DagLabel, count + 1);
    uint32_t index = count;
    for (const SyntaxExpression *item = expression->operands; item;
         item = item->next, index = index == count ? 0 : index + 1) {
        bool is_labelled = item->kind == EXPRESSION_LABEL;
        items[index] = evaluate(evaluator, is_labelled ? item->operands : item, NULL);
        labels[index] = (DagLabel){is_labelled ? item->name : NULL, expression_start(item)};
    }
    return value_dag(evaluator, items, labels, count);
}

static const Type *field_type(const Record *record, const Name *name) {
    int32_t index = shape_find(record->shape, name);
    return index == NO_FIELD ? NULL : record->shape->fields[index].type;
}

static const Value *evaluate_field(Evaluator *evaluator, const Value *record, const SyntaxExpression *expression) {
    const Name *name = expression->name;
    if (!record->type || record->type->kind != TYPE_RECORD)
        EVALUATOR_FAIL(evaluator, expression->location, "%s is not a record, so it has no field '%s'",
                       describe_typed(evaluator, record), name->text);
    RecordList holders = record->kind == VALUE_DEF ? (RecordList){&record->record, 1}
                                                   : (RecordList){record->type->classes, record->type->count};
    for (uint32_t i = 0; i < holders.count; i++) {
        const Type *type = field_type(holders.items[i], name);
        if (type)
            return fold_field(evaluator, record, name, type, expression->location);
    }
    Suggestion suggestion = suggestion_for(name->text);
    for (uint32_t i = 0; i < holders.count; i++) {
        if (draft_of(holders.items[i])->lacks_fields)
            evaluator_abandon(evaluator);
        for (uint32_t j = 0; j < holders.items[i]->shape->field_count; j++)
            suggestion_offer(&suggestion, holders.items[i]->shape->fields[j].name->text);
    }
    evaluator_error(evaluator, expression->location, "%s has no field '%s'", describe_typed(evaluator, record),
                    name->text);
    diagnostics_suggest(evaluator->diagnostics, &suggestion);
    evaluator_abandon(evaluator);
}

static const Value *evaluate_bit_range(Evaluator *evaluator, const Value *source, const SyntaxExpression *expression) {
    if (source->kind != VALUE_INT && source->kind != VALUE_FAILURE &&
        (!source->type || source->type->kind != TYPE_BITS))
        EVALUATOR_FAIL(evaluator, expression->location, "bits can be taken from bits or from a known int, not from %s",
                       describe_typed(evaluator, source));
    uint32_t width = source->type->kind == TYPE_BITS ? source->type->count : 64;
    BitIndices indices = evaluate_bit_indices(evaluator, expression->operands->next);
    const Value **bits = scratch_values(evaluator, indices.count);
    for (uint32_t i = 0; i < indices.count; i++) {
        if (indices.items[i] >= width)
            EVALUATOR_FAIL(evaluator, expression->location, "%s has no bit %u", describe_typed(evaluator, source),
                           indices.items[i]);
        bits[i] = value_bit_at(evaluator, source, indices.items[i]);
    }
    return value_bits(evaluator, bits, indices.count);
}

static const Value *paste_operand(Evaluator *evaluator, const Value *value, const SyntaxExpression *expression) {
    Location location = expression_start(expression);
    if (!value->type)
        EVALUATOR_FAIL(evaluator, location, "'?' cannot be pasted");
    if (value->type == evaluator->string_type)
        return value;
    return fold(evaluator, &(BangOperation){BANG_CAST, location, evaluator->string_type, NULL, &value, 1},
                current_moment(evaluator));
}

static const Value *evaluate_paste(Evaluator *evaluator, const Value *left, const SyntaxExpression *expression,
                                   const Type *expected) {
    const SyntaxExpression *second = expression->operands->next;
    if (left->type && left->type->kind == TYPE_LIST) {
        if (!second)
            return left;
        const Value *right = evaluate_typed(evaluator, second, expected ? expected : left->type);
        if (right->type->kind != TYPE_LIST)
            EVALUATOR_FAIL(evaluator, expression_start(second), "only a list can be pasted to a list, not %s",
                           describe_typed(evaluator, right));
        return fold_pair(evaluator, BANG_LISTCONCAT, expression->location, left->type, left, right);
    }
    left = paste_operand(evaluator, left, expression->operands);
    const Value *right =
        second ? paste_operand(evaluator, evaluate_in_mode(evaluator, second, NULL, WORDS_ARE_TEXT), second)
               : value_text(evaluator, "", 0, false);
    return fold_pair(evaluator, BANG_STRCONCAT, expression->location, evaluator->string_type, left, right);
}

static const Value *evaluate_word(Evaluator *evaluator, const SyntaxExpression *word, WordMode mode) {
    if (mode == WORDS_ARE_GLOBALS)
        return scope_require(evaluator, word->name, word->location);
    const Value *local = scope_find(evaluator, word->name);
    return local ? local : value_string(evaluator, word->name);
}

static const Value *evaluate_call(Evaluator *evaluator, const SyntaxExpression *expression) {
    Reference call = evaluate_class_reference(evaluator, expression);
    return call_class(evaluator, call.class, call.arguments, call.count, call.location);
}

static const Value *evaluate_by_kind(Evaluator *evaluator, const SyntaxExpression *expression, const Type *expected,
                                     WordMode mode) {
    const Type *expected_list = expected && expected->element ? expected : NULL;
    const SyntaxExpression *first = expression->operands;
    switch ((ExpressionKind)expression->kind) {
    case EXPRESSION_UNSET: return evaluator->unset;
    case EXPRESSION_INTEGER: return value_integer(evaluator, expression->integer);
    case EXPRESSION_BINARY: return evaluate_binary(evaluator, expression->name);
    case EXPRESSION_STRING: return value_string(evaluator, expression->name);
    case EXPRESSION_CODE: return value_text(evaluator, expression->name->text, expression->name->length, true);
    case EXPRESSION_IDENTIFIER: return evaluate_word(evaluator, expression, mode);
    case EXPRESSION_CALL: return evaluate_call(evaluator, expression);
    case EXPRESSION_BRACES: return evaluate_bits(evaluator, expression);
    case EXPRESSION_LIST: return evaluate_list(evaluator, expression, expected);
    case EXPRESSION_DAG: return evaluate_dag(evaluator, expression);
    case EXPRESSION_OPERATION: return evaluate_operation(evaluator, expression, expected);
    case EXPRESSION_PASTE:
        return evaluate_paste(evaluator, evaluate_in_mode(evaluator, first, expected_list, mode), expression,
                              expected_list);
    case EXPRESSION_FIELD: return evaluate_field(evaluator, evaluate_in_mode(evaluator, first, NULL, mode), expression);
    case EXPRESSION_BIT_RANGE:
        return evaluate_bit_range(evaluator, evaluate_in_mode(evaluator, first, NULL, mode), expression);
    case EXPRESSION_SUBSCRIPT:
        return evaluate_subscript(evaluator, evaluate_in_mode(evaluator, first, NULL, mode), expression);
    default: EVALUATOR_FAIL(evaluator, expression->location, "a range cannot stand here; is a comma missing?");
    }
}

const Value *evaluate_in_mode(Evaluator *evaluator, const SyntaxExpression *expression, const Type *expected,
                              WordMode mode) {
    size_t scratch_used = evaluator->context.scratch_used;
    evaluator_descend(evaluator);
    const Value *value = evaluate_by_kind(evaluator, expression, expected, mode);
    evaluator_ascend(evaluator);
    evaluator->context.scratch_used = scratch_used;
    return value;
}

const Value *evaluate(Evaluator *evaluator, const SyntaxExpression *expression, const Type *expected) {
    return evaluate_in_mode(evaluator, expression, expected, WORDS_ARE_GLOBALS);
}

const Value *evaluate_typed(Evaluator *evaluator, const SyntaxExpression *expression, const Type *expected) {
    const Value *value = evaluate(evaluator, expression, expected);
    if (!value->type)
        EVALUATOR_FAIL(evaluator, expression_start(expression), "this is '?', but a value with a type is needed here");
    return value;
}
