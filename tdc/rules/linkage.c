#include "tdc/rules/linkage.h"

#include "tdc/target/fields.h"
#include "tdc/target/spaces.h"

bool linkage_is_near(const Variant *variant) {
    const Term *control = variant->control;
    return control && (term_is(control, OP_CALL) || term_is(control, OP_TAILCALL)) &&
           term_is(control->children[0], OP_OPERAND) &&
           variant->operands[control->children[0]->value].source->kind == TARGET_OPERAND_LABEL;
}

bool linkage_applies(const Variant *variant) {
    const Term *control = variant->control;
    return control && (term_is(control, OP_CALL) || term_is(control, OP_TAILCALL) || term_is(control, OP_RET));
}

// Goes through casts, lanes and the addition of constants to what a value is made from, and notes what it passes.
static const Term *origin_of(const Term *term, int64_t *addend, bool *is_swapped) {
    switch (term->op) {
    case OP_ADD:
    case OP_SUB: {
        if (!term_is(term->children[1], OP_CONSTANT))
            return term;
        uint64_t number = (uint64_t)term->children[1]->value;
        *addend = (int64_t)((uint64_t)*addend + (term_is(term, OP_ADD) ? number : 0 - number));
        break;
    }
    case OP_BSWAP: *is_swapped = !*is_swapped; break;
    case OP_INSERTELT: return origin_of(term->children[1], addend, is_swapped);
    case OP_ZEXT:
    case OP_SEXT:
    case OP_ANYEXT:
    case OP_TRUNC:
    case OP_BITCONVERT:
    case OP_SPLAT:
    case OP_EXTRACTELT: break;
    default: return term;
    }
    return origin_of(term->children[0], addend, is_swapped);
}

static void place_in_register(const Terms *terms, ReturnLink *linkage, const Term *place) {
    linkage->reg = term_register(terms, place);
    linkage->kind = linkage->reg ? LINK_IN_REGISTER : LINK_UNKNOWN;
}

static void place_in_memory(const Terms *terms, ReturnLink *linkage, const Term *value, const Term *address) {
    linkage->reg = term_register(terms, origin_of(address, &linkage->offset, &(bool){false}));
    linkage->kind = linkage->reg ? LINK_IN_MEMORY : LINK_UNKNOWN;
    linkage->bytes = value->type->size / 8;
}

static void read_return(const Terms *terms, const Term *control, ReturnLink *linkage) {
    linkage->placing = control;
    const Term *origin = origin_of(control->children[0], &linkage->addend, &linkage->is_swapped);
    if (term_is(origin, OP_LOAD) && !origin->value)
        place_in_memory(terms, linkage, origin, origin->children[0]);
    else
        place_in_register(terms, linkage, origin);
}

// A call may leave the address in several places, or in pieces. The ABI's register counts before any other.
static void read_call(const Terms *terms, const Variant *variant, LinkageAbi abi, ReturnLink *linkage) {
    linkage->kind = LINK_NOWHERE;
    for (uint32_t i = 0; i < variant->effect_count; i++) {
        const Term *effect = variant->effects[i];
        bool stores = term_is(effect, OP_STORE);
        if ((!stores && !term_is(effect, OP_SET)) || !term_has(effect, OP_NEXT_ADDRESS))
            continue;
        ReturnLink found = {.placing = effect};
        const Term *value = effect->children[stores ? 0 : 1];
        bool is_plain = term_is(origin_of(value, &found.addend, &found.is_swapped), OP_NEXT_ADDRESS);
        if (is_plain && stores)
            place_in_memory(terms, &found, value, effect->children[1]);
        else if (is_plain)
            place_in_register(terms, &found, effect->children[0]);
        if (linkage->kind == LINK_NOWHERE || !found.kind || found.reg == abi.return_address)
            *linkage = found;
    }
    if (linkage->kind == LINK_IN_MEMORY && linkage->bytes * 8 < terms->target->code_address_type->size &&
        variant->effect_count > 3)
        linkage->kind = LINK_UNKNOWN;
}

static bool reads_register(const Terms *terms, const Term *term, const TargetRegister *reg) {
    for (uint32_t i = 0; i < term->child_count; i++)
        if (reads_register(terms, term->children[i], reg))
            return true;
    return term_register(terms, term) && target_registers_overlap(term_register(terms, term), reg);
}

ReturnLink linkage_of(const Terms *terms, const Variant *variant, LinkageAbi abi) {
    ReturnLink linkage = {0};
    if (term_is(variant->control, OP_RET))
        read_return(terms, variant->control, &linkage);
    else
        read_call(terms, variant, abi, &linkage);
    linkage.is_step_known = true;
    for (uint32_t i = 0; i < variant->effect_count; i++) {
        const Term *effect = variant->effects[i];
        if (!term_is(effect, OP_SET) || term_register(terms, effect->children[0]) != abi.stack_pointer)
            continue;
        const Term *origin = origin_of(effect->children[1], &linkage.step, &(bool){false});
        linkage.is_step_known = term_register(terms, origin) == abi.stack_pointer;
        linkage.loses_stack = !reads_register(terms, effect->children[1], abi.stack_pointer);
        linkage.stepping = effect;
    }
    uint32_t shift = spaces_shift(terms->target, 0);
    linkage.offset = (int64_t)((uint64_t)linkage.offset << shift);
    linkage.step = (int64_t)((uint64_t)linkage.step << shift);
    return linkage;
}

ReturnLink linkage_wanted(const Terms *terms, const Variant *variant, LinkageAbi abi) {
    if (term_is(variant->control, OP_TAILCALL))
        return (ReturnLink){.kind = LINK_NOWHERE};
    if (abi.return_address)
        return (ReturnLink){.kind = LINK_IN_REGISTER, .reg = abi.return_address};
    uint32_t bytes = terms->target->code_address_type->size / 8;
    if (abi.return_stack) {
        // Only running it can tell whether the two agree on the place, as such a stack may wrap round in a page.
        ReturnLink found = linkage_of(terms, variant, abi);
        return (ReturnLink){.kind = LINK_IN_MEMORY, .reg = abi.return_stack, .offset = found.offset, .bytes = bytes};
    }
    bool descends = term_is(variant->control, OP_CALL) != abi.stack_grows_up;
    return (ReturnLink){.kind = LINK_IN_MEMORY,
                        .reg = abi.stack_pointer,
                        .offset = (descends ? -(int64_t)bytes : 0) - abi.stack_bias,
                        .bytes = bytes,
                        .step = descends ? -(int64_t)bytes : bytes};
}

Discord linkage_discord(const Terms *terms, const Variant *variant, LinkageAbi abi) {
    ReturnLink found = linkage_of(terms, variant, abi), wanted = linkage_wanted(terms, variant, abi);
    // A tail call may leave its own address where no one looks for it.
    bool is_harmless = wanted.kind == LINK_NOWHERE && found.kind == LINK_IN_REGISTER && found.reg != abi.return_address;
    if (found.kind && !is_harmless &&
        (found.kind != wanted.kind || (found.reg && !target_registers_overlap(found.reg, wanted.reg))))
        return DISCORD_PLACE;
    if (found.kind && found.bytes != wanted.bytes)
        return DISCORD_SIZE;
    if (found.loses_stack || (found.is_step_known && found.step != wanted.step))
        return DISCORD_STEP;
    return found.kind && found.offset != wanted.offset ? DISCORD_OFFSET : DISCORD_NONE;
}

static bool is_return(const Variant *variant) {
    return variant->control && term_is(variant->control, OP_RET);
}

// The reserved register, other than the stack pointer, that a call moves and stores the return address through.
static const TargetRegister *find_return_stack(const Terms *terms, const Variant *call, LinkageAbi abi) {
    for (uint32_t i = 0; i < call->effect_count; i++) {
        const Term *effect = call->effects[i];
        if (!term_is(effect, OP_STORE) || !term_has(effect->children[0], OP_NEXT_ADDRESS))
            continue;
        for (uint32_t k = 0; k < call->defs.count; k++) {
            const TargetRegister *moved = call->defs.items[k];
            if (moved->is_reserved && !target_registers_overlap(moved, abi.stack_pointer) &&
                reads_register(terms, effect->children[1], moved))
                return moved;
        }
    }
    return NULL;
}

// A call that is at odds with every return is more likely a mistake than a fact about the stack.
static LinkageAbi learn_from_call(const Terms *terms, const Variants *variants, const Variant *call,
                                  LinkageAbi stated) {
    LinkageAbi abi = stated;
    ReturnLink found = linkage_of(terms, call, abi);
    abi.is_swapped = found.is_swapped;
    abi.return_stack = find_return_stack(terms, call, abi);
    if (!abi.return_stack && linkage_discord(terms, call, abi) == DISCORD_OFFSET)
        abi.stack_bias = linkage_wanted(terms, call, abi).offset - found.offset;
    if (abi.stack_bias > 0 || abi.stack_bias < -(int64_t)found.bytes)
        return stated;
    for (const Variant *other = variants->items; other < variants->items + variants->count; other++)
        if (is_return(other) && !linkage_discord(terms, other, abi))
            return abi;
    return stated;
}

LinkageAbi linkage_abi(const Terms *terms, const Variants *variants) {
    const Target *target = terms->target;
    RecordList all = records_of_class(target->records, "ABI");
    if (!all.count)
        return (LinkageAbi){0};
    LinkageAbi abi = {.stack_pointer = target_register(target, field_def(all.items[0], "StackPointer")),
                      .return_address = target_register(target, field_def(all.items[0], "ReturnAddress")),
                      .stack_grows_up = field_flag(all.items[0], "StackGrowsUp")};
    for (uint32_t i = 0; abi.stack_pointer && !abi.return_address && i < variants->count; i++)
        if (variants->items[i].control && term_is(variants->items[i].control, OP_CALL) &&
            !linkage_is_near(&variants->items[i]))
            return learn_from_call(terms, variants, &variants->items[i], abi);
    return abi;
}

bool linkage_is_spare_return(const Terms *terms, const Variants *variants, const Variant *variant) {
    if (!is_return(variant))
        return false;
    LinkageAbi abi = linkage_abi(terms, variants);
    if (!abi.stack_pointer || !linkage_discord(terms, variant, abi))
        return false;
    for (const Variant *other = variants->items; other < variants->items + variants->count; other++)
        if (is_return(other) && linkage_of(terms, other, abi).kind && !linkage_discord(terms, other, abi) &&
            features_include_all(variant->features, other->features))
            return true;
    return false;
}
