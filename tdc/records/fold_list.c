// The operators on lists. A list can be taken apart as soon as its length is known, whatever its items are.
// The caller releases the scratch arrays.
#include "tdc/records/fold.h"

#include "tdc/records/resolve.h"

#include <inttypes.h>
#include <string.h>

static const Value *same_kind_of_list(Evaluator *evaluator, const Value *model, const Value *const *items,
                                      uint32_t count) {
    return value_list(evaluator, model->type->element, items, count);
}

static const Value *join(Evaluator *evaluator, const Type *element, const Value *const *lists, uint32_t list_count) {
    size_t total = 0;
    for (uint32_t i = 0; i < list_count; i++) {
        if (lists[i]->kind != VALUE_LIST)
            return NULL;
        total += lists[i]->count;
    }
    const Value **items = scratch_values(evaluator, total);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list_count; count += lists[i++]->count)
        memcpy((items + count), lists[i]->items, lists[i]->count * sizeof(const Value *));
    return value_list(evaluator, element, items, count);
}

static const Value *remove_items(Evaluator *evaluator, const Value *list, const Value *unwanted) {
    evaluator_charge(evaluator, (uint64_t)list->count * unwanted->count * 2);
    const Value **items = scratch_values(evaluator, list->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        bool found = false;
        for (uint32_t j = 0; j < unwanted->count && !found; j++) {
            int order = 0;
            found = fold_compare(list->items[i], unwanted->items[j], &order) && order == 0;
        }
        if (!found)
            items[count++] = list->items[i];
    }
    return same_kind_of_list(evaluator, list, items, count);
}

static const Value *splat(Evaluator *evaluator, const BangOperation *operation) {
    const Value *item = operation->operands[0];
    int64_t count = 0;
    if (!item->type || !value_as_integer(operation->operands[1], &count))
        return NULL;
    if (count < 0)
        return FOLD_FAILURE(evaluator, operation, "!listsplat has the negative count %" PRId64, count);
    const Value **items = scratch_values(evaluator, (size_t)count);
    for (int64_t i = 0; i < count; i++)
        items[i] = item;
    return value_list(evaluator, item->type, items, (uint32_t)count);
}

// !range(first, end, step), which stops before its end, and first...last, which runs in either direction.
static const Value *count_up_or_down(Evaluator *evaluator, const BangOperation *operation) {
    int64_t first = 0;
    int64_t end = 0;
    if (!value_as_integer(operation->operands[0], &first) || !value_as_integer(operation->operands[1], &end))
        return NULL;
    int64_t step = first <= end ? 1 : -1;
    if (operation->code == BANG_RANGE && !value_as_integer(operation->operands[2], &step))
        return NULL;
    if (step == 0)
        return FOLD_FAILURE(evaluator, operation, "the step of !range is 0");
    uint64_t distance = first <= end ? (uint64_t)end - (uint64_t)first : (uint64_t)first - (uint64_t)end;
    uint64_t count = distance > MAX_ITEMS ? distance : distance + 1;
    if (operation->code == BANG_RANGE)
        count = distance && (first < end) == (step > 0)
                    ? (distance - 1) / (step > 0 ? (uint64_t)step : 0 - (uint64_t)step) + 1
                    : 0;
    const Value **items = scratch_values(evaluator, count);
    evaluator_charge(evaluator, count * 8);
    for (uint64_t i = 0; i < count; i++)
        items[i] = value_integer(evaluator, (int64_t)((uint64_t)first + i * (uint64_t)step));
    return value_list(evaluator, evaluator->int_type, items, (uint32_t)count);
}

// An index outside the list is no failure: LLVM's own descriptions leave such fields unresolved in the records of
// calls.
static const Value *element_at(const Value *list, const Value *index) {
    int64_t position = 0;
    return value_as_integer(index, &position) && position >= 0 && position < list->count ? list->items[position] : NULL;
}

static const Value *slice(Evaluator *evaluator, const BangOperation *operation) {
    const Value *indices = operation->operands[1];
    if (indices->kind != VALUE_LIST)
        return NULL;
    const Value **items = scratch_values(evaluator, indices->count);
    for (uint32_t i = 0; i < indices->count; i++) {
        items[i] = element_at(operation->operands[0], indices->items[i]);
        if (!items[i])
            return NULL;
    }
    return same_kind_of_list(evaluator, operation->operands[0], items, indices->count);
}

const Value *fold_apply(Evaluator *evaluator, const BangOperation *operation, const Value *item, Moment moment) {
    Binding binding = {.variable = operation->operands[0], .value = item};
    Resolver resolver = resolver_for_bindings(evaluator, &binding, 1, moment);
    evaluator_charge(evaluator, 4);
    return resolve(&resolver, operation->operands[2]);
}

static const Value *map_or_filter(Evaluator *evaluator, const BangOperation *operation, Moment moment) {
    const Value *list = operation->operands[1];
    const Value **items = scratch_values(evaluator, list->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const Value *result = fold_apply(evaluator, operation, list->items[i], moment);
        int64_t keep = 0;
        if (operation->code == BANG_FOREACH)
            items[count++] = result;
        else if (!value_as_integer(result, &keep))
            return result->kind == VALUE_FAILURE
                       ? value_failure(evaluator, operation->type, NO_LOCATION, result, "%s", "")
                       : NULL;
        else if (keep)
            items[count++] = list->items[i];
    }
    return value_list(evaluator, operation->type->element, items, count);
}

static const Value *fold_left(Evaluator *evaluator, const BangOperation *operation, Moment moment) {
    const Value *const *operands = operation->operands;
    const Value *total = operands[0];
    for (uint32_t i = 0; i < operands[1]->count; i++) {
        Binding bindings[] = {{.variable = operands[2], .value = total},
                              {.variable = operands[3], .value = operands[1]->items[i]}};
        Resolver resolver = resolver_for_bindings(evaluator, bindings, 2, moment);
        evaluator_charge(evaluator, 4);
        total = resolve(&resolver, operands[4]);
    }
    return total;
}

// The operators whose first operand is a list, once it is known.
static const Value *take_apart(Evaluator *evaluator, const BangOperation *operation) {
    const Value *list = operation->operands[0];
    const Type *element = list->type->element;
    switch (operation->code) {
    case BANG_LISTCONCAT: return join(evaluator, element, operation->operands, 2);
    case BANG_LISTFLATTEN: return element->element ? join(evaluator, element->element, list->items, list->count) : list;
    case BANG_LISTREMOVE:
        return operation->operands[1]->kind == VALUE_LIST ? remove_items(evaluator, list, operation->operands[1])
                                                          : NULL;
    case BANG_ELEMENT: return element_at(list, operation->operands[1]);
    case BANG_SLICE: return slice(evaluator, operation);
    default:
        if (!list->count)
            return FOLD_FAILURE(evaluator, operation, "%s of an empty list", bang_name(operation->code));
        return operation->code == BANG_HEAD ? list->items[0]
                                            : same_kind_of_list(evaluator, list, list->items + 1, list->count - 1);
    }
}

const Value *fold_list(Evaluator *evaluator, const BangOperation *operation, Moment moment) {
    const Value *const *operands = operation->operands;
    switch (operation->code) {
    case BANG_LISTSPLAT: return splat(evaluator, operation);
    case BANG_RANGE:
    case BANG_THROUGH: return count_up_or_down(evaluator, operation);
    case BANG_FOREACH:
    case BANG_FILTER: return operands[1]->kind == VALUE_LIST ? map_or_filter(evaluator, operation, moment) : NULL;
    case BANG_FOLDL: return operands[1]->kind == VALUE_LIST ? fold_left(evaluator, operation, moment) : NULL;
    default: return operands[0]->kind == VALUE_LIST ? take_apart(evaluator, operation) : NULL;
    }
}
