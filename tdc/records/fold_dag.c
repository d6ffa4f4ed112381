// The operators on dags. Arguments keep the places where they were written; new ones get that of the bang operator.
// The caller releases the scratch arrays.
#include "tdc/records/fold.h"

#include "tdc/records/types.h"

#include <inttypes.h>
#include <string.h>

// A dag being put together: its arguments, then its operator.
typedef struct {
    const Value **items;
    DagLabel *labels;
    uint32_t count;
} Parts;

static Parts parts_new(Evaluator *evaluator, size_t argument_count) {
    const Value **items = scratch_values(evaluator, argument_count + 1);
    return (Parts){items, ARENA_ARRAY(&evaluator->arena, DagLabel, argument_count + 1), (uint32_t)argument_count};
}

static void parts_copy(Parts parts, uint32_t start, const Value *dag) {
    memcpy((parts.items + start), dag->items, (dag->count + 1) * sizeof(const Value *));
    memcpy(parts.labels + start, dag->labels, (dag->count + 1) * sizeof(DagLabel));
}

static const Value *parts_finish(Evaluator *evaluator, Parts parts) {
    return value_dag(evaluator, parts.items, parts.labels, parts.count);
}

static bool is_def_or_unset(const Value *value) {
    return value->kind == VALUE_DEF || value->kind == VALUE_UNSET;
}

static bool is_string_or_unset(const Value *value) {
    return value->kind == VALUE_STRING || value->kind == VALUE_UNSET;
}

static const Value *concatenate(Evaluator *evaluator, const BangOperation *operation) {
    const Value *left = operation->operands[0];
    const Value *right = operation->operands[1];
    if (right->kind != VALUE_DAG || !is_def_or_unset(dag_operator(left)) || !is_def_or_unset(dag_operator(right)))
        return NULL;
    const Value *leader = dag_operator(left)->kind == VALUE_DEF ? left : right;
    if (dag_operator(right)->kind == VALUE_DEF && dag_operator(right) != dag_operator(leader))
        return FOLD_FAILURE(evaluator, operation, "!con joins dags with different operators, '%s' and '%s'",
                            dag_operator(left)->record->name->text, dag_operator(right)->record->name->text);
    Parts parts = parts_new(evaluator, (size_t)left->count + right->count);
    parts_copy(parts, 0, left);
    parts_copy(parts, left->count, right);
    parts.items[parts.count] = dag_operator(leader);
    parts.labels[parts.count] =
        (DagLabel){dag_operator_name(dag_operator_name(left) ? left : right), dag_location(leader)};
    return parts_finish(evaluator, parts);
}

static const Value *assemble(Evaluator *evaluator, const BangOperation *operation) {
    const Value *arguments = operation->operands[1];
    const Value *names = operation->operands[2];
    bool has_arguments = arguments->kind == VALUE_LIST;
    bool has_names = names->kind == VALUE_LIST;
    if ((!has_arguments && arguments->type) || (!has_names && names->type) || (!has_arguments && !has_names))
        return NULL;
    if (has_arguments && has_names && arguments->count != names->count)
        return FOLD_FAILURE(evaluator, operation, "!dag has %u arguments but %u names", arguments->count, names->count);
    for (uint32_t i = 0; i < names->count; i++)
        if (!is_string_or_unset(names->items[i]))
            return NULL;
    Parts parts = parts_new(evaluator, has_arguments ? arguments->count : names->count);
    for (uint32_t i = 0; i < parts.count; i++) {
        parts.items[i] = has_arguments ? arguments->items[i] : evaluator->unset;
        parts.labels[i] = (DagLabel){has_names ? value_as_string(names->items[i]) : NULL, operation->location};
    }
    parts.items[parts.count] = operation->operands[0];
    parts.labels[parts.count].location = operation->location;
    return parts_finish(evaluator, parts);
}

static const Value *map_leaves(Evaluator *evaluator, const BangOperation *operation, const Value *dag, Moment moment) {
    evaluator_descend(evaluator);
    const Value **items = scratch_values(evaluator, (size_t)dag->count + 1);
    items[dag->count] = fold_apply(evaluator, operation, dag_operator(dag), moment);
    for (uint32_t i = 0; i < dag->count; i++)
        items[i] =
            (dag->items[i]->kind == VALUE_DAG ? map_leaves : fold_apply)(evaluator, operation, dag->items[i], moment);
    bool changed = memcmp(items, dag->items, (dag->count + 1) * sizeof(const Value *)) != 0;
    const Value *result = changed ? value_dag(evaluator, items, dag->labels, dag->count) : dag;
    scratch_release(evaluator, items);
    evaluator_ascend(evaluator);
    return result;
}

// Reads or changes the item at `index`, which may be the operator.
static const Value *access(Evaluator *evaluator, const BangOperation *operation, uint32_t index) {
    const Value *dag = operation->operands[0];
    const Value *item = dag->items[index];
    const Value *given = operation->operands[operation->count - 1];
    DagLabel label = dag->labels[index];
    switch (operation->code) {
    case BANG_GETDAGARG: return !item->type || type_converts(item->type, operation->type) ? item : evaluator->unset;
    case BANG_GETDAGOP:
        if (!item->type || type_is_a(item->type, operation->type))
            return item;
        if (!value_is_concrete(item))
            return NULL;
        return FOLD_FAILURE(evaluator, operation, "!getdagop finds %s, which is not of type %s",
                            describe_typed(evaluator, item), describe_type(evaluator, operation->type));
    case BANG_GETDAGNAME:
    case BANG_GETDAGOPNAME: return label.name ? value_string(evaluator, label.name) : evaluator->unset;
    case BANG_SETDAGOP:
        if (given->kind != VALUE_DEF)
            return NULL;
        item = given;
        label.name = NULL;
        break;
    case BANG_SETDAGARG: item = given; break;
    default:
        if (!is_string_or_unset(given))
            return NULL;
        label.name = value_as_string(given);
    }
    Parts parts = parts_new(evaluator, dag->count);
    parts_copy(parts, 0, dag);
    parts.items[index] = item;
    parts.labels[index] = label;
    return parts_finish(evaluator, parts);
}

static const Value *access_argument(Evaluator *evaluator, const BangOperation *operation) {
    const Value *dag = operation->operands[0];
    const Value *key = operation->operands[1];
    const char *name = bang_name(operation->code);
    int64_t index = 0;
    if (key->kind == VALUE_STRING) {
        while (index < dag->count && dag->labels[index].name != key->text)
            index++;
        evaluator_charge(evaluator, (uint64_t)index);
        if (index == dag->count)
            return FOLD_FAILURE(evaluator, operation, "%s finds no argument named '%s' in %s", name, key->text->text,
                                describe_value(evaluator, dag));
    } else if (!value_as_integer(key, &index)) {
        return NULL;
    } else if (index < 0 || index >= dag->count) {
        return FOLD_FAILURE(evaluator, operation, "%s has index %" PRId64 ", outside the %u arguments of %s", name,
                            index, dag->count, describe_value(evaluator, dag));
    }
    return access(evaluator, operation, (uint32_t)index);
}

const Value *fold_dag(Evaluator *evaluator, const BangOperation *operation, Moment moment) {
    if (operation->code == BANG_DAG)
        return assemble(evaluator, operation);
    if (operation->code == BANG_FOREACH)
        return map_leaves(evaluator, operation, operation->operands[1], moment);
    if (operation->operands[0]->kind != VALUE_DAG)
        return NULL;
    switch (operation->code) {
    case BANG_CON: return concatenate(evaluator, operation);
    case BANG_GETDAGOP:
    case BANG_GETDAGOPNAME:
    case BANG_SETDAGOP:
    case BANG_SETDAGOPNAME: return access(evaluator, operation, operation->operands[0]->count);
    default: return access_argument(evaluator, operation);
    }
}
