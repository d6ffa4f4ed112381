// The implicit conversions: between bit, bits and int, between lists of those, and from a record to its classes.
#include "tdc/records/build.h"
#include "tdc/records/fold.h"
#include "tdc/records/types.h"

// Either as an unsigned or as a signed number.
static bool fits(int64_t integer, uint32_t width) {
    if (width >= 64 || integer == 0)
        return true;
    return integer > 0 ? (uint64_t)integer >> width == 0 : width > 0 && ~(uint64_t)integer >> (width - 1) == 0;
}

static const Value *spell_out_bits(Evaluator *evaluator, const Value *value, uint32_t width) {
    const Value **bits = scratch_values(evaluator, width);
    for (uint32_t i = 0; i < width; i++)
        bits[i] = value_bit_at(evaluator, value, i);
    const Value *result = value_bits(evaluator, bits, width);
    scratch_release(evaluator, bits);
    return result;
}

static const Value *integer_as_bits(Evaluator *evaluator, const Value *value, uint32_t width) {
    if (width > WIDEST_CACHED_BITS)
        return spell_out_bits(evaluator, value, width);
    const Value **known = &evaluator->narrow_bits[1U << width | ((uint32_t)value->integer & ((1U << width) - 1))];
    return *known ? *known : (*known = spell_out_bits(evaluator, value, width));
}

static const Value *convert_list(Evaluator *evaluator, const Value *list, const Type *element) {
    evaluator_charge(evaluator, list->count);
    const Value **items = scratch_values(evaluator, list->count);
    const Value *result = list;
    bool changed = false;
    for (uint32_t i = 0; i < list->count && result; i++) {
        items[i] = value_convert(evaluator, list->items[i], element);
        changed |= items[i] != list->items[i];
        result = items[i] ? list : NULL;
    }
    if (result && changed)
        result = value_list(evaluator, element, items, list->count);
    scratch_release(evaluator, items);
    return result;
}

const Value *value_convert(Evaluator *evaluator, const Value *value, const Type *type) {
    if (value->type == type || !value->type)
        return value;
    int64_t integer = 0;
    switch (type->kind) {
    case TYPE_LIST:
        if (value->kind == VALUE_LIST)
            return convert_list(evaluator, value, type->element);
        break;
    case TYPE_INT: return value_as_integer(value, &integer) ? value_integer(evaluator, integer) : NULL;
    case TYPE_BIT:
        if (value->kind == VALUE_INT)
            return value->integer == 0 || value->integer == 1 ? evaluator->bit[value->integer] : NULL;
        return value->kind == VALUE_BITS && value->count == 1 ? value->items[0] : NULL;
    case TYPE_BITS:
        if (value->kind == VALUE_INT)
            return fits(value->integer, type->count) ? integer_as_bits(evaluator, value, type->count) : NULL;
        return value->type->kind == TYPE_BIT && type->count == 1 ? value_bits(evaluator, &value, 1) : NULL;
    default: break;
    }
    return type_is_a(value->type, type) ? value : NULL;
}

const Value *value_cast(Evaluator *evaluator, const Value *value, const Type *type, Location location) {
    if (value->type == type || !value->type || type_is_a(value->type, type))
        return value;
    const Value *converted = value_convert(evaluator, value, type);
    if (converted || !type_converts(value->type, type))
        return converted;
    return fold(evaluator, &(BangOperation){BANG_CAST, location, type, NULL, &value, 1}, (Moment){0});
}

const Value *value_for_field(Evaluator *evaluator, const Value *value, const Type *type, Location location) {
    value = value_cast(evaluator, value, type, location);
    if (value && type->kind == TYPE_BITS && value->kind != VALUE_BITS)
        return spell_out_bits(evaluator, value, type->count);
    return value;
}
