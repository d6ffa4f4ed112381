#include "lower/builder/values.h"

#include "lower/builder/coverage.h"

Handle cg_value_new(Builder *builder, LoweredValue value) {
    ARRAY_PUSH(builder->arena, builder->values, value);
    return FIRST_VALUE_HANDLE + builder->values.count - 1;
}

static bool parts_are_constant(const Builder *builder, const LoweredValue *wide, int64_t *constant) {
    uint32_t word = builder->cache->word;
    uint64_t low = 0;
    for (uint32_t i = 0; i < wide->count; i++) {
        const Node *part = node_at(builder, wide->items[i]);
        uint32_t offset = i * word;
        if (part->op != OP_CONSTANT)
            return false;
        if (offset < 64)
            low |= ((uint64_t)part->value & bits_mask(word)) << offset;
        else if (bits_sign_extend((uint64_t)part->value, wide->type - offset) != -(int64_t)(low >> 63))
            return false;
    }
    *constant = bits_sign_extend(low, wide->type);
    return true;
}

bool cg_builder_is_constant(const Builder *builder, Handle value, int64_t *constant) {
    if (value_is_node(value)) {
        *constant = node_at(builder, value)->value;
        return node_is(builder, value, OP_CONSTANT);
    }
    const LoweredValue *made = &builder->values.items[value - FIRST_VALUE_HANDLE];
    if (made->kind == VALUE_PARTS)
        return parts_are_constant(builder, made, constant);
    if ((made->kind != VALUE_HELD && made->kind != VALUE_BITS) ||
        !cg_builder_is_constant(builder, made->operands[0], constant))
        return false;
    *constant = bits_sign_extend((uint64_t)*constant, type_bits(made->type));
    return true;
}

bool cg_value_equals(const Builder *builder, Handle value, int64_t constant) {
    int64_t found = 0;
    return cg_builder_is_constant(builder, value, &found) && found == constant;
}

bool cg_value_is_undefined(const Builder *builder, Handle value) {
    if (value_is_node(value))
        return node_is(builder, value, OP_UNDEF);
    LoweredValue made = value_of(builder, value);
    if (made.kind == VALUE_HELD || made.kind == VALUE_BITS)
        return cg_value_is_undefined(builder, made.operands[0]);
    for (uint32_t i = 0; made.items && i < made.count; i++)
        if (!cg_value_is_undefined(builder, made.items[i]))
            return false;
    return made.items != NULL;
}
