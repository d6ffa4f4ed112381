#include "tdc/rules/short_forms.h"

#include "tdc/target/report.h"

#include <stdlib.h>
#include <string.h>

// The first few operators that commute are tried both ways round.
enum { CROSSINGS = 1 << 3, MOST_SHORT_FORMS = UINT8_MAX - 1 };

typedef struct {
    const Terms *terms;
    Shortening found;
    uint32_t crossings; // a bit for each commuting operator still to come
} Unification;

// ---- Operands ----

static bool are_same_operand(ShortenedOperand left, ShortenedOperand right) {
    return left.place == right.place && left.reg == right.reg && left.number == right.number;
}

static const TargetRegister *zero_register(const TargetClass *class) {
    for (uint32_t i = 0; i < class->members.count; i++)
        if (class->members.items[i]->is_constant)
            return class->members.items[i];
    return NULL;
}

static bool are_alike(const TargetOperand *longer, const TargetOperand *shorter) {
    return longer->kind == shorter->kind && longer->kind != TARGET_OPERAND_SYMBOL && !longer->is_skip &&
           !shorter->is_skip && !longer->is_pooled && !shorter->is_pooled && longer->is_output == shorter->is_output &&
           longer->is_early_clobber >= shorter->is_early_clobber;
}

static bool bind(Unification *unification, uint32_t index, const Term *shorter) {
    const TargetOperand *source = unification->found.longer->operands[index].source;
    ShortenedOperand meant = {.place = VARIANT_NO_OPERAND, .is_known = true};
    bool suits = false;
    if (term_is(shorter, OP_OPERAND)) {
        meant.place = (uint8_t)shorter->value;
        suits = are_alike(source, unification->found.shorter->operands[meant.place].source);
    } else if (source->register_class) {
        meant.reg = term_is(shorter, OP_CONSTANT) && !shorter->value ? zero_register(source->register_class)
                                                                     : term_register(unification->terms, shorter);
        suits = meant.reg && target_class_has(source->register_class, meant.reg);
    } else {
        meant.number = shorter->value;
        suits = source->kind == TARGET_OPERAND_IMMEDIATE && term_is(shorter, OP_CONSTANT);
    }
    ShortenedOperand *known = &unification->found.operands[index];
    suits &= !known->is_known || are_same_operand(*known, meant);
    *known = meant;
    return suits;
}

// ---- Effects ----

static bool unify(Unification *unification, const Term *longer, const Term *shorter) {
    if (longer->type != shorter->type)
        return false;
    if (term_is(longer, OP_OPERAND))
        return bind(unification, (uint32_t)longer->value, shorter);
    if (!term_is(longer, shorter->op) || longer->value != shorter->value || longer->child_count != shorter->child_count)
        return false;
    uint32_t crossed = 0;
    if (term_commutes(longer)) {
        crossed = unification->crossings & 1;
        unification->crossings >>= 1;
    }
    for (uint32_t i = 0; i < longer->child_count; i++)
        if (!unify(unification, longer->children[i < 2 ? i ^ crossed : i], shorter->children[i]))
            return false;
    return true;
}

static bool stays_within(const Shortening *found, TargetRegisterList shorter, TargetRegisterList longer, bool written) {
    for (uint32_t i = 0; i < shorter.count; i++) {
        bool is_there = target_register_listed(longer, shorter.items[i]);
        for (uint32_t j = 0; j < found->longer->operand_count; j++)
            is_there |= found->operands[j].reg == shorter.items[i] && (j < found->longer->output_count) == written;
        if (!is_there)
            return false;
    }
    return true;
}

// Every operand of both must have played a part.
static bool is_complete(const Shortening *found) {
    uint64_t places = 0;
    for (uint32_t i = 0; i < found->longer->operand_count; i++) {
        if (!found->operands[i].is_known)
            return false;
        places |= found->operands[i].place == VARIANT_NO_OPERAND ? 0 : (uint64_t)1 << found->operands[i].place;
    }
    return places == ((uint64_t)1 << found->shorter->operand_count) - 1 &&
           stays_within(found, found->shorter->defs, found->longer->defs, true) &&
           stays_within(found, found->shorter->uses, found->longer->uses, false);
}

static bool could_replace(const Variant *longer, const Variant *shorter) {
    const TargetInstruction *old = longer->instruction, *new = shorter->instruction;
    return !old->is_short_form && shorter->size && shorter->size < longer->size && shorter->effect_count &&
           shorter->effect_count == longer->effect_count && !old->has_side_effects && !new->has_side_effects &&
           strcmp(old->ordering ? old->ordering : "", new->ordering ? new->ordering : "") == 0 &&
           new->alignment <= old->alignment && new->relaxed_alignment <= old->relaxed_alignment;
}

static bool is_listed(const Shortenings *all, uint32_t first, const Shortening *found) {
    for (uint32_t i = first; i < all->count; i++) {
        bool same = true;
        for (uint32_t j = 0; j < found->longer->operand_count; j++)
            same &= are_same_operand(all->items[i].operands[j], found->operands[j]);
        if (same)
            return true;
    }
    return false;
}

static void compare(const Terms *terms, const Variant *longer, const Variant *shorter, Shortenings *all) {
    uint32_t first = all->count;
    if (!could_replace(longer, shorter) || !term_is(longer->effects[0], shorter->effects[0]->op))
        return;
    for (uint32_t crossings = 0; crossings < CROSSINGS; crossings++) {
        Unification unification = {terms, {.longer = longer, .shorter = shorter}, crossings};
        uint32_t same = 0;
        while (same < longer->effect_count && unify(&unification, longer->effects[same], shorter->effects[same]))
            same++;
        if (same == longer->effect_count && is_complete(&unification.found) &&
            !is_listed(all, first, &unification.found))
            ARRAY_PUSH(all, unification.found);
    }
}

// ---- All of them ----

static int compare_sizes(const void *first, const void *second) {
    const Variant *left = *(const Variant *const *)first, *right = *(const Variant *const *)second;
    if (left->size != right->size)
        return left->size < right->size ? -1 : 1;
    return left->id < right->id ? -1 : 1;
}

static void check_is_used(const Terms *terms, const Shortenings *all, const TargetInstruction *instruction) {
    for (uint32_t i = 0; i < all->count; i++)
        if (all->items[i].shorter->instruction == instruction)
            return;
    report_error(terms->target, instruction->record, NO_LOCATION, NULL,
                 "it is a short form, but no longer instruction has the same effects in the same order, and allows "
                 "its Defs, Uses and Alignment");
}

Shortenings short_forms_find(const Terms *terms, const Variants *variants) {
    ARRAY(const Variant *) forms = {0};
    Shortenings all = {0};
    for (uint32_t i = 0; i < variants->count; i++)
        if (variants->items[i].instruction->is_short_form)
            ARRAY_PUSH(&forms, &variants->items[i]);
    if (!forms.count)
        return all;
    qsort((void *)forms.items, forms.count, sizeof(const Variant *), compare_sizes);
    for (uint32_t i = 0; i < variants->count; i++) {
        uint32_t most = all.count + MOST_SHORT_FORMS;
        for (uint32_t j = 0; j < forms.count; j++)
            compare(terms, &variants->items[i], forms.items[j], &all);
        all.count = all.count < most ? all.count : most;
    }
    for (uint32_t i = 0; i < terms->target->instructions.count; i++)
        if (terms->target->instructions.items[i]->is_short_form)
            check_is_used(terms, &all, terms->target->instructions.items[i]);
    ARRAY_FREE(&forms);
    return all;
}
