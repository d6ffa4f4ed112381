#include "tdc/rules/list_effects.h"

#include "tdc/target/report.h"

static bool is_list(const Variant *variant, const Term *term) {
    return term_is(term, OP_OPERAND) && variant_is_list_member(variant, (uint32_t)term->value);
}

static bool names_member(const Variant *variant, const Term *term) {
    bool found = is_list(variant, term) || term_is(term, OP_LIST_POSITION);
    for (uint32_t i = 0; !found && i < term->child_count; i++)
        found = names_member(variant, term->children[i]);
    return found;
}

static const Term *for_member(Terms *terms, const Variant *variant, const Term *term, uint32_t position) {
    if (is_list(variant, term))
        return term_leaf(terms, OP_OPERAND, term->type, variant->list_start + position);
    if (term_is(term, OP_LIST_LENGTH) || term_is(term, OP_LIST_POSITION))
        return term_leaf(terms, OP_CONSTANT, term->type,
                         term_is(term, OP_LIST_LENGTH) ? variant->list_length : position);
    const Term **children = ARENA_ARRAY(&terms->arena, const Term *, term->child_count);
    for (uint32_t i = 0; i < term->child_count; i++)
        children[i] = for_member(terms, variant, term->children[i], position);
    Term model = *term;
    model.children = children;
    return term_intern(terms, model);
}

// Any other effect would set one register, or go to one place, several times over.
static bool can_repeat(const Variant *variant, const Term *effect) {
    return term_is(effect, OP_STORE) || (term_is(effect, OP_SET) && is_list(variant, effect->children[0]));
}

static const char *find_fault(const Variant *variant, const Term *effect) {
    if (!variant->list_length && (term_has(effect, OP_LIST_LENGTH) || term_has(effect, OP_LIST_POSITION)))
        return "list_length and list_position need an operand that is a RegisterList";
    if (names_member(variant, effect) && !can_repeat(variant, effect))
        return "an effect for each member of a RegisterList must be a store, or must set that member";
    return NULL;
}

void list_effects_expand(Terms *terms, Variant *variant) {
    const Record *record = variant->instruction->record;
    for (uint32_t i = 0; variant->list_length <= 1 && i < variant->effect_count; i++) {
        const char *fault = find_fault(variant, variant->effects[i]);
        if (fault)
            report_error(terms->target, record, record_field_place(record, "Pattern").location, "pattern-syntax", "%s",
                         fault);
    }
    if (!variant->list_length)
        return;
    const Term **effects =
        ARENA_ARRAY(&terms->arena, const Term *, (size_t)variant->effect_count * variant->list_length);
    uint32_t count = 0;
    for (uint32_t i = 0; i < variant->effect_count; i++) {
        uint32_t times = names_member(variant, variant->effects[i]) ? variant->list_length : 1;
        for (uint32_t position = 0; position < times; position++)
            effects[count++] = for_member(terms, variant, variant->effects[i], position);
    }
    variant->effects = effects;
    variant->effect_count = count;
}
