// What LLVM's descriptions state with flags such as mayLoad and isCommutable follows here from the effects.
#include "tdc/rules/variants.h"

#include "tdc/target/report.h"

#include <string.h>

bool variants_is_control(const Term *effect) {
    return operator_has(effect->op, OPERATOR_ENDS_BLOCK) || term_is(effect, OP_CALL);
}

static bool is_repeatable(const Terms *terms, const Variant *variant) {
    if (variant->output_count != 1 || variant->loads || variant->instruction->has_side_effects ||
        !variant->effect_count)
        return false;
    for (uint32_t i = 1; i < variant->operand_count; i++)
        if (variant->operands[i].source->kind == TARGET_OPERAND_REGISTER)
            return false;
    for (uint32_t i = 0; i < variant->uses.count; i++)
        if (!variant->uses.items[i]->is_reserved)
            return false;
    for (uint32_t i = 0; i < variant->effect_count; i++) {
        const Term *effect = variant->effects[i];
        if (!term_is(effect, OP_SET) || term_has(effect, OP_NEXT_ADDRESS))
            return false;
        const TargetRegister *target = term_register(terms, effect->children[0]);
        if (target ? target->size != 1 : !term_is(effect->children[0], OP_OPERAND))
            return false;
    }
    return true;
}

// Whether `right` is `left` with two operands exchanged, as far as commuting operators can tell.
static bool mirrors(const Terms *terms, const Term *left, const Term *right, const uint8_t pair[2]) {
    int64_t value = left->value;
    if (term_is(left, OP_OPERAND) && (value == pair[0] || value == pair[1]))
        value = pair[0] + pair[1] - value;
    if (!term_is(left, right->op) || left->type != right->type || value != right->value ||
        left->child_count != right->child_count)
        return false;
    for (uint32_t crossed = 0; crossed <= term_commutes(left); crossed++) {
        uint32_t i = 0;
        while (i < left->child_count &&
               mirrors(terms, left->children[i], right->children[i < 2 ? i ^ crossed : i], pair))
            i++;
        if (i == left->child_count)
            return true;
    }
    return false;
}

// Swapping matters only where it changes which input is overwritten.
static void find_commuting(const Terms *terms, Variant *variant) {
    variant->commuting[0] = variant->commuting[1] = VARIANT_NO_OPERAND;
    uint8_t tied = variant->output_count ? variant->operands[0].tied_to : VARIANT_NO_OPERAND;
    if (tied == VARIANT_NO_OPERAND || !variant->effect_count || variant->instruction->has_side_effects)
        return;
    for (uint32_t other = variant->output_count; other < variant->operand_count; other++) {
        uint8_t pair[2] = {tied, (uint8_t)other};
        bool symmetric =
            variant->operands[other].tied_to == VARIANT_NO_OPERAND &&
            variant->operands[other].source->register_class == variant->operands[tied].source->register_class;
        for (uint32_t i = 0; i < variant->effect_count && symmetric; i++)
            symmetric = mirrors(terms, variant->effects[i], variant->effects[i], pair);
        if (symmetric)
            memcpy(variant->commuting, pair, sizeof pair);
    }
}

// A condition is a function of its atoms: flags, and comparisons. Two conditions are opposites if they differ for all
// values of the atoms.
enum { MOST_ATOMS = 6 };

typedef struct {
    Terms *terms;
    const Term *atoms[MOST_ATOMS];
    uint32_t atom_count;
    bool overflowed;
} Logic;

static uint64_t atom_table(Logic *logic, const Term *atom) {
    uint32_t index = 0;
    while (index < logic->atom_count && logic->atoms[index] != atom)
        index++;
    logic->overflowed |= index == MOST_ATOMS;
    if (logic->overflowed)
        return 0;
    if (index == logic->atom_count)
        logic->atoms[logic->atom_count++] = atom;
    return UINT64_MAX / (((uint64_t)1 << (1U << index)) + 1);
}

// A bit for each combination of the atoms' values.
static uint64_t truth_table(Logic *logic, const Term *term) {
    if (term_is(term, OP_CONSTANT))
        return term->value ? UINT64_MAX : 0;
    if (term->child_count == 2 && term->children[0]->type == term->type) {
        uint64_t left = truth_table(logic, term->children[0]);
        uint64_t right = truth_table(logic, term->children[1]);
        if (term_is(term, OP_AND) || term_is(term, OP_OR))
            return term_is(term, OP_AND) ? left & right : left | right;
        if (term_is(term, OP_XOR) || term_is(term, OP_SETNE) || term_is(term, OP_SETEQ))
            return term_is(term, OP_SETEQ) ? ~(left ^ right) : left ^ right;
    }
    // Two opposite comparisons share one atom. Either would do, and this takes the one with the lower number.
    Operator opposite = operator_opposite(term->op);
    if (opposite && opposite < term->op)
        return ~atom_table(logic,
                           term_binary(logic->terms, opposite, term->type, term->children[0], term->children[1]));
    return atom_table(logic, term);
}

static bool only_branches(const Variant *variant) {
    return variant->effect_count == 1 && variant->control && term_is(variant->control, OP_BRCOND);
}

static bool is_inverse(Terms *terms, const Variant *branch, const Variant *other) {
    if (!only_branches(other) || other->instruction->is_short_form != branch->instruction->is_short_form ||
        other->operand_count != branch->operand_count || other->control->children[1] != branch->control->children[1] ||
        other->features.count > branch->features.count)
        return false;
    for (uint32_t i = 0; i < branch->operand_count; i++)
        if (branch->operands[i].source->record != other->operands[i].source->record)
            return false;
    Logic logic = {.terms = terms};
    uint64_t table = truth_table(&logic, branch->control->children[0]);
    return truth_table(&logic, other->control->children[0]) == ~table && !logic.overflowed;
}

uint32_t variants_reach(const Variant *jump) {
    uint32_t bits = 0;
    while (bits < 62 && (bits < 4 || formula_accepts(jump->operands[0].accepts, (int64_t)1 << bits)))
        bits++;
    return bits;
}

static bool only_jumps(const Variant *variant) {
    return variant->effect_count == 1 && term_is(variant->effects[0], OP_BR) && variant->operand_count == 1 &&
           !variant->defs.count && !variant->features.count && !variant->instruction->is_short_form;
}

static void check_skip(const Terms *terms, const Variant *variant, uint32_t label) {
    const Term *control = variant->control;
    const char *fault = NULL;
    if (!control || !term_is(control, OP_BRCOND) || !term_is(control->children[1], OP_OPERAND) ||
        control->children[1]->value != label)
        fault = "must be where a brcond goes";
    for (uint32_t i = 0; i < variant->piece_count; i++)
        fault = variant->pieces[i].operand == label ? "cannot be printed" : fault;
    const TargetOperand *source = variant->operands[label].source;
    if (fault)
        report_error(terms->target, variant->instruction->record, source->place.location, NULL,
                     "$%s is a SkipLabel, so it %s", source->name->text, fault);
}

static bool skips(const Terms *terms, const Variant *variant) {
    for (uint32_t i = 0; i < variant->operand_count; i++) {
        if (variant->operands[i].source->is_skip) {
            check_skip(terms, variant, i);
            return true;
        }
    }
    return false;
}

void variants_derive_behaviour(Terms *terms, Variants *variants) {
    for (Variant *variant = variants->items; variant < variants->items + variants->count; variant++) {
        for (uint32_t i = 0; i < variant->effect_count; i++) {
            variant->loads |= term_has(variant->effects[i], OP_LOAD);
            variant->stores |= term_is(variant->effects[i], OP_STORE);
            variant->control = variants_is_control(variant->effects[i]) ? variant->effects[i] : variant->control;
        }
        variant->is_repeatable = is_repeatable(terms, variant);
        variant->skips = skips(terms, variant);
        find_commuting(terms, variant);
        if (only_jumps(variant) && (!variants->jump || variants_reach(variant) > variants_reach(variants->jump)))
            variants->jump = variant;
        if (only_jumps(variant) && (!variants->short_jump || variant->size < variants->short_jump->size))
            variants->short_jump = variant;
    }
    for (Variant *variant = variants->items; variant < variants->items + variants->count; variant++)
        for (uint32_t i = 0; only_branches(variant) && !variant->inverse && i < variants->count; i++)
            variant->inverse = is_inverse(terms, variant, &variants->items[i]) ? &variants->items[i] : NULL;
}
