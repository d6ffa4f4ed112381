// Ranges and subscripts. The ranges of bits and of loops must be known where they are written; those of lists may wait.
#include "tdc/records/expression.h"

#include "tdc/records/types.h"

static uint32_t range_end(Evaluator *evaluator, const SyntaxExpression *expression) {
    const Value *value = value_require_success(evaluator, evaluate(evaluator, expression, NULL));
    if (value->kind != VALUE_INT)
        EVALUATOR_FAIL(evaluator, expression_start(expression), "a range needs an int that is already known, not %s",
                       describe_typed(evaluator, value));
    if (value->integer < 0 || value->integer > UINT32_MAX)
        EVALUATOR_FAIL(evaluator, expression_start(expression), "a range must lie between 0 and %u, but this is %s",
                       UINT32_MAX, describe_value(evaluator, value));
    return (uint32_t)value->integer;
}

uint32_t *evaluate_ranges(Evaluator *evaluator, const SyntaxExpression *ranges, uint32_t *count) {
    uint32_t *numbers = scratch_take(evaluator, 0);
    *count = 0;
    for (const SyntaxExpression *range = ranges; range; range = range->next) {
        bool is_pair = range->kind == EXPRESSION_RANGE;
        uint32_t first = range_end(evaluator, is_pair ? range->operands : range);
        uint32_t last = is_pair ? range_end(evaluator, range->operands->next) : first;
        size_t length = (size_t)(first <= last ? last - first : first - last) + 1;
        if (*count + length > MAX_ITEMS)
            evaluator_refuse(evaluator, "the length of a range", MAX_ITEMS);
        evaluator_charge(evaluator, length);
        // The array is on top of the scratch stack, so it grows in place.
        scratch_release(evaluator, numbers);
        scratch_take(evaluator, (*count + length) * sizeof(uint32_t));
        for (uint32_t i = 0; i < length; i++)
            numbers[(*count)++] = first <= last ? first + i : first - i;
    }
    return numbers;
}

BitIndices evaluate_bit_indices(Evaluator *evaluator, const SyntaxExpression *ranges) {
    uint32_t count = 0;
    uint32_t *numbers = evaluate_ranges(evaluator, ranges, &count);
    for (uint32_t i = 0; i < count / 2; i++) {
        uint32_t other = numbers[count - 1 - i];
        numbers[count - 1 - i] = numbers[i];
        numbers[i] = other;
    }
    return (BitIndices){numbers, count};
}

static const Value *evaluate_index(Evaluator *evaluator, const SyntaxExpression *expression, bool may_be_list) {
    const Value *index = evaluate_typed(evaluator, expression, NULL);
    if (index->type != evaluator->int_type && !(may_be_list && index->type->element == evaluator->int_type))
        EVALUATOR_FAIL(evaluator, expression_start(expression), "an index must be an int%s, not %s",
                       may_be_list ? " or a list<int>" : "", describe_typed(evaluator, index));
    return index;
}

static const Value *evaluate_slice_piece(Evaluator *evaluator, const SyntaxExpression *piece) {
    if (piece->kind != EXPRESSION_RANGE)
        return evaluate_index(evaluator, piece, true);
    const Value *first = evaluate_index(evaluator, piece->operands, false);
    const Value *last = evaluate_index(evaluator, piece->operands->next, false);
    if (last->kind == VALUE_INT && last->integer < 0)
        EVALUATOR_FAIL(evaluator, expression_start(piece->operands->next),
                       "a range cannot end below 0; is a comma missing?");
    return fold_pair(evaluator, BANG_THROUGH, piece->location, type_list(evaluator, evaluator->int_type), first, last);
}

const Value *evaluate_subscript(Evaluator *evaluator, const Value *list, const SyntaxExpression *subscript) {
    Location location = subscript->location;
    if (!list->type || list->type->kind != TYPE_LIST)
        EVALUATOR_FAIL(evaluator, location, "only a list can be indexed, not %s", describe_typed(evaluator, list));
    const SyntaxExpression *first = subscript->operands->next;
    const Value **pieces = scratch_values(evaluator, expression_count(first));
    uint32_t count = 0;
    for (const SyntaxExpression *piece = first; piece; piece = piece->next)
        pieces[count++] = evaluate_slice_piece(evaluator, piece);
    if (count == 1 && !subscript->trailing_comma && !pieces[0]->type->element)
        return fold_pair(evaluator, BANG_ELEMENT, location, list->type->element, list, pieces[0]);

    // Each run of single indices becomes a list, and the lists are joined.
    const Value *indices = NULL;
    for (uint32_t start = 0, end = 1; start < count; start = end++) {
        const Value *part = pieces[start];
        if (!part->type->element) {
            while (end < count && !pieces[end]->type->element)
                end++;
            part = value_list(evaluator, evaluator->int_type, pieces + start, end - start);
        }
        indices = indices ? fold_pair(evaluator, BANG_LISTCONCAT, location, part->type, indices, part) : part;
    }
    return fold_pair(evaluator, BANG_SLICE, location, list->type, list, indices);
}
