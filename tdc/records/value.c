// Questions about values that need no evaluator: what number one stands for, and whether two are the same.
#include "tdc/records/build.h"
#include "tdc/support/hash.h"

bool value_bits_as_integer(const Value *value, int64_t *result) {
    uint64_t number = 0;
    for (uint32_t i = 0; i < value->count; i++) {
        if (value->items[i]->kind != VALUE_BIT || (i >= 64 && value->items[i]->integer))
            return false;
        number |= (uint64_t)value->items[i]->integer << i % 64;
    }
    *result = (int64_t)number;
    return true;
}

bool operator_short_circuits(BangOperator code, const Value *first) {
    int64_t number = 0;
    return (code == BANG_AND || code == BANG_OR) && value_as_integer(first, &number) &&
           number == (code == BANG_AND ? 0 : -1);
}

bool value_is_complete(const Value *value) {
    if (value->kind == VALUE_BITS || value->kind == VALUE_LIST)
        for (uint32_t i = 0; i < value->count; i++)
            if (!value_is_complete(value->items[i]))
                return false;
    return value->kind != VALUE_UNSET;
}

// What tells a value from others of its kind, apart from its items and a dag's labels.
static uint64_t payload(const Value *value) {
    switch ((ValueKind)value->kind) {
    case VALUE_UNSET:
    case VALUE_BITS:
    case VALUE_LIST:
    case VALUE_DAG: return 0;
    case VALUE_BIT:
    case VALUE_INT:
    case VALUE_BIT_OF: return (uint64_t)value->integer;
    case VALUE_DEF:
    case VALUE_CALL: return map_key(value->record);
    case VALUE_OPERATION: return map_key(value->operand_type);
    default: return map_key(value->text);
    }
}

bool value_equal(const Value *left, const Value *right) {
    if (left == right)
        return true;
    if (left->hash != right->hash || left->kind != right->kind ||
        (left->kind != VALUE_BITS && left->variant != right->variant) || left->type != right->type ||
        left->count != right->count || payload(left) != payload(right))
        return false;
    for (uint32_t i = 0; i < value_item_count(left); i++)
        if ((left->kind == VALUE_DAG && left->labels[i].name != right->labels[i].name) ||
            !value_equal(left->items[i], right->items[i]))
            return false;
    return true;
}
