// Holds the ABI against the registers that it names, and against the effects of the calls and the returns.
#include "backends/survey/suspects.h"

#include "tdc/rules/linkage.h"
#include "tdc/target/report.h"
#include "tdc/target/spaces.h"

#include <inttypes.h>

#define WORDS(audit, ...) arena_format(&(audit)->inquiry->arena, __VA_ARGS__)

typedef struct {
    Inquiry *inquiry;
    const Terms *terms;
    LinkageAbi abi;
    ARRAY(const Variant *) linking; // the calls, tail calls and returns that the selector may choose
    Suspects suspects;
} Audit;

Suspect suspect_field(const Inquiry *inquiry, const char *field, const char *text) {
    return (Suspect){inquiry->abi, report_field_place(inquiry->target, inquiry->abi, field).location, text, NULL};
}

static void accuse_field(Audit *audit, const char *field, const char *text) {
    ARRAY_PUSH(&audit->suspects, suspect_field(audit->inquiry, field, text));
}

// At the effect, if there is one.
static void accuse(Audit *audit, const Variant *variant, const Term *effect, const char *text) {
    const TypedInstruction *typed = &audit->inquiry->selection->typed->instructions[variant->instruction->id];
    Location location = NO_LOCATION;
    for (uint32_t i = 0; i < variant->effect_count && i < typed->effect_count; i++)
        if (variant->effects[i] == effect && typed->effects[i].count)
            location = typed->effects[i].items[0]->place.location;
    ARRAY_PUSH(&audit->suspects, (Suspect){variant->instruction->record, location, text, variant});
}

// ---- Registers with a job ----

static void audit_jobs(Audit *audit) {
    const Convention *convention = audit->inquiry->convention;
    const Target *target = audit->inquiry->target;
    const struct {
        const char *field;
        const TargetRegister *reg;
        const TargetType *type;
    } jobs[] = {{"StackPointer", convention->stack_pointer, target->data_address_type},
                {"ReturnAddress", convention->return_address, target->code_address_type},
                {"FramePointer", convention->frame_pointer, target->data_address_type},
                {"ThreadPointer", convention->thread_pointer, target->data_address_type}};
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        const TargetRegister *reg = jobs[i].reg;
        if (!reg)
            continue;
        const char *flaw = reg->is_constant ? "it always reads as zero (isConstant)"
                           : reg->size < jobs[i].type->size
                               ? WORDS(audit, "it is too narrow for an address, an %s", jobs[i].type->name)
                               : NULL;
        for (size_t k = 0; k < i && !flaw; k++)
            if (jobs[k].reg && target_registers_overlap(jobs[k].reg, reg))
                flaw = WORDS(audit, "it is the %s too", jobs[k].field);
        if (flaw)
            accuse_field(audit, jobs[i].field,
                         WORDS(audit, "%s cannot be the %s: %s; name the register that the processor's manual gives",
                               reg->name, jobs[i].field, flaw));
    }
}

static bool is_carrier(ConventionRules rules, const TargetRegister *reg) {
    for (uint32_t i = 0; i < rules.count; i++)
        for (uint32_t k = 0; k < rules.items[i].registers.count; k++)
            if (target_registers_overlap(rules.items[i].registers.items[k], reg))
                return true;
    return false;
}

static void audit_back_chain(Audit *audit) {
    const Convention *convention = audit->inquiry->convention;
    int64_t bytes = convention->stack_pointer->size / 8;
    if (convention->has_back_chain && convention->return_address_offset >= 0 &&
        convention->return_address_offset < bytes)
        accuse_field(
            audit, "ReturnAddressOffset",
            WORDS(audit, "the return address would overwrite the back chain; make this %" PRId64 " or more", bytes));
}

static void audit_list_fields(Audit *audit) {
    const ConventionVarArgs *list = &audit->inquiry->convention->variants->variable_arguments;
    for (uint32_t i = 0; i < list->field_count; i++) {
        const ConventionField *field = &list->fields[i];
        int64_t bytes = field->kind == CONVENTION_VA_AREA_USED ? 4 : audit->inquiry->target->pointer_type->size / 8;
        for (uint32_t k = 0; k < list->field_count; k++)
            if (k != i && list->fields[k].offset >= field->offset && list->fields[k].offset < field->offset + bytes)
                accuse_field(audit, "VariableArguments",
                             WORDS(audit,
                                   "the field of the va_list at offset %" PRId64 " takes %" PRId64
                                   " bytes, and so overlaps another; give each the offset that it has in clang's",
                                   field->offset, bytes));
    }
}

static void audit_handlers(Audit *audit) {
    const Convention *convention = audit->inquiry->convention;
    const Variants *variants = &audit->inquiry->selection->variants;
    for (uint32_t i = 0; i < convention->interrupt_count; i++) {
        const TargetInstruction *exit = convention->interrupts[i].exit;
        if (!exit->has_side_effects && !variants->items[variants->first_of_instruction[exit->id]].control)
            accuse_field(audit, i ? "OtherInterrupts" : "Interrupts",
                         WORDS(audit,
                               "%s cannot end an interrupt handler: by its effects it goes on to the next instruction; "
                               "name the return from interrupt, and give that hasSideEffects",
                               exit->name));
    }
}

// ---- Words for a linkage ----

// A number of bytes, as effects count it.
static int64_t in_addresses(const Audit *audit, int64_t bytes) {
    return bytes / ((int64_t)1 << spaces_shift(audit->terms->target, 0));
}

static const char *sum_text(Audit *audit, const TargetRegister *reg, int64_t bytes) {
    int64_t offset = in_addresses(audit, bytes);
    if (!offset)
        return reg->name;
    return WORDS(audit, "(%s %s, %" PRIu64 ")", offset < 0 ? "sub" : "add", reg->name,
                 offset < 0 ? 0 - (uint64_t)offset : (uint64_t)offset);
}

static const char *place_text(Audit *audit, ReturnLink linkage) {
    if (linkage.kind == LINK_IN_REGISTER)
        return WORDS(audit, "in %s", linkage.reg->name);
    return WORDS(audit, "in memory at %s", sum_text(audit, linkage.reg, linkage.offset));
}

static const char *abi_text(Audit *audit) {
    if (audit->abi.return_address)
        return WORDS(audit, "the ABI's ReturnAddress is %s", audit->abi.return_address->name);
    if (audit->abi.return_stack)
        return WORDS(audit, "calls push that address on the stack of %s", audit->abi.return_stack->name);
    return WORDS(audit, "the ABI has no ReturnAddress, so a call pushes that address, %" PRIu32 " bytes, %s %s",
                 audit->inquiry->target->code_address_type->size / 8,
                 audit->abi.stack_grows_up ? "upward from" : "below", audit->abi.stack_pointer->name);
}

static const char *advice_text(Audit *audit, const Variant *variant) {
    ReturnLink wanted = linkage_wanted(audit->terms, variant, audit->abi);
    bool is_call = term_is(variant->control, OP_CALL);
    if (audit->abi.return_stack)
        return WORDS(audit, "make it use that stack, and leave %s alone", audit->abi.stack_pointer->name);
    if (wanted.kind == LINK_IN_REGISTER)
        return WORDS(audit,
                     is_call ? "give it the effect (set %s, (next_address)), and leave %s alone"
                             : "give it the effect (ret %s), and leave %s alone",
                     wanted.reg->name, audit->abi.stack_pointer->name);
    return WORDS(audit,
                 is_call ? "give it the effects (store (next_address), %s) and (set %s, %s)"
                         : "give it the effects (ret (load %s)) and (set %s, %s)",
                 sum_text(audit, wanted.reg, wanted.offset), wanted.reg->name,
                 sum_text(audit, wanted.reg, wanted.step));
}

static const char *deed_text(Audit *audit, const Variant *variant, ReturnLink found, Discord discord) {
    const char *verb = term_is(variant->control, OP_RET) ? "looks for" : "leaves";
    if (discord == DISCORD_STEP && found.loses_stack)
        return WORDS(audit, "it sets %s without regard to its old value", audit->abi.stack_pointer->name);
    if (discord == DISCORD_STEP)
        return found.step ? WORDS(audit, "it moves %s by %" PRId64, audit->abi.stack_pointer->name,
                                  in_addresses(audit, found.step))
                          : WORDS(audit, "it does not move %s", audit->abi.stack_pointer->name);
    if (discord == DISCORD_SIZE)
        return WORDS(audit, "it %s a return address of %" PRIu32 " bytes", verb, found.bytes);
    if (found.kind == LINK_NOWHERE)
        return "it does not keep the address to return to";
    return WORDS(audit, "it %s the return address %s", verb, place_text(audit, found));
}

// ---- Calls and returns ----

static bool is_tail_call(const Variant *variant) {
    return term_is(variant->control, OP_TAILCALL);
}

// How many of the calls and returns would have that discord with `abi`.
static uint32_t count_discords(const Audit *audit, LinkageAbi abi, Discord discord, uint32_t *total) {
    uint32_t count = *total = 0;
    for (uint32_t i = 0; i < audit->linking.count; i++) {
        const Variant *variant = audit->linking.items[i];
        *total += !is_tail_call(variant);
        count += !is_tail_call(variant) && linkage_discord(audit->terms, variant, abi) == discord;
    }
    return count;
}

static bool all_have(const Audit *audit, LinkageAbi abi, Discord discord) {
    uint32_t total = 0;
    return count_discords(audit, abi, discord, &total) == total;
}

static const Variant *first_with(const Audit *audit, Operator control) {
    for (uint32_t i = 0; i < audit->linking.count; i++)
        if (term_is(audit->linking.items[i]->control, control))
            return audit->linking.items[i];
    return NULL;
}

// If the calls and the returns agree with each other, it is the ABI that is wrong.
static bool accuse_abi(Audit *audit) {
    const Variant *call = first_with(audit, OP_CALL);
    if (!call || !first_with(audit, OP_RET) || all_have(audit, audit->abi, DISCORD_NONE))
        return false;
    ReturnLink found = linkage_of(audit->terms, call, audit->abi);
    LinkageAbi abi = audit->abi;
    abi.return_stack = NULL;
    abi.return_address = found.kind == LINK_IN_REGISTER ? found.reg : NULL;
    if (found.kind == LINK_IN_MEMORY) {
        abi.stack_pointer = found.reg;
        abi.stack_grows_up = linkage_of(audit->terms, call, abi).step > 0;
    }
    if (!all_have(audit, abi, DISCORD_NONE))
        return false;
    const char *deed =
        WORDS(audit, "%s leaves the return address %s", call->instruction->name, place_text(audit, found));
    if (abi.return_address)
        accuse_field(audit, "ReturnAddress",
                     WORDS(audit, "%s, but %s; write: let ReturnAddress = %s;", deed,
                           audit->abi.return_address ? abi_text(audit)
                                                     : "the ABI does not say so, and that register is never saved",
                           found.reg->name));
    else if (audit->abi.return_address)
        accuse_field(audit, "ReturnAddress", WORDS(audit, "%s, not in a register; remove ReturnAddress", deed));
    else if (abi.stack_pointer != audit->abi.stack_pointer)
        accuse_field(audit, "StackPointer",
                     WORDS(audit, "%s, so that is the stack; write: let StackPointer = %s;", deed, found.reg->name));
    else
        accuse_field(audit, "StackGrowsUp",
                     WORDS(audit, "%s, so the stack grows %s; write: let StackGrowsUp = %s;", deed,
                           abi.stack_grows_up ? "up" : "down", abi.stack_grows_up ? "true" : "false"));
    return true;
}

static void audit_discord(Audit *audit, const Variant *variant, ReturnLink found, Discord discord) {
    const char *deed = deed_text(audit, variant, found, discord);
    const Term *effect = discord == DISCORD_STEP ? found.stepping : found.placing;
    accuse(audit, variant, effect ? effect : variant->control,
           is_tail_call(variant)
               ? WORDS(audit, "%s, but a tail call is only a jump; keep just the effect (tailcall ...)", deed)
               : WORDS(audit, "%s, but %s; %s", deed, abi_text(audit), advice_text(audit, variant)));
}

// What a call does to the return address, a return must undo.
static void audit_pairing(Audit *audit, const Variant *variant, ReturnLink found) {
    const Variant *partner = first_with(audit, term_is(variant->control, OP_RET) ? OP_CALL : OP_RET);
    ReturnLink other = partner ? linkage_of(audit->terms, partner, audit->abi) : (ReturnLink){0};
    if (found.kind < LINK_IN_REGISTER || other.kind < LINK_IN_REGISTER)
        return;
    if (found.addend && (uint64_t)found.addend + (uint64_t)other.addend)
        accuse(audit, variant, found.placing,
               WORDS(audit, "it adds %" PRId64 " to the return address, and %s does not take that off; %s",
                     found.addend, partner->instruction->name, advice_text(audit, variant)));
    else if (found.is_swapped && !other.is_swapped)
        accuse(audit, variant, found.placing,
               WORDS(audit,
                     "it reverses the bytes of the return address, and %s does not; use bswap in both or neither",
                     partner->instruction->name));
}

// What it would be wrong for the instruction to change in `reg`, or NULL.
static const char *cargo_of(const Audit *audit, const Variant *variant, const TargetRegister *reg) {
    const ConventionVariant *usual = audit->inquiry->convention->variants;
    bool returns = term_is(variant->control, OP_RET);
    if (is_carrier(returns ? usual->results : usual->arguments, reg))
        return returns ? "a result" : "an argument";
    if (is_tail_call(variant) && audit->abi.return_address && target_registers_overlap(reg, audit->abi.return_address))
        return "the return address";
    for (uint32_t i = 0; i < usual->callee_saved.count && !term_is(variant->control, OP_CALL); i++)
        if (reg != audit->abi.stack_pointer && reg != audit->abi.return_address &&
            target_registers_overlap(reg, usual->callee_saved.items[i]))
            return "the caller's value, being callee-saved";
    return NULL;
}

static void audit_changes(Audit *audit, const Variant *variant) {
    for (uint32_t i = 0; i < variant->defs.count; i++) {
        const TargetRegister *reg = variant->defs.items[i];
        const char *cargo = cargo_of(audit, variant, reg);
        if (cargo)
            accuse(audit, variant, NULL,
                   WORDS(audit, "it changes %s, which holds %s; take it out of Defs and the effects, or out of the ABI",
                         reg->name, cargo));
    }
}

static void audit_linking(Audit *audit) {
    if (accuse_abi(audit))
        return;
    for (uint32_t i = 0; i < audit->linking.count; i++) {
        const Variant *variant = audit->linking.items[i];
        ReturnLink found = linkage_of(audit->terms, variant, audit->abi);
        Discord discord = linkage_discord(audit->terms, variant, audit->abi);
        if (discord) {
            audit_discord(audit, variant, found, discord);
            continue;
        }
        audit_pairing(audit, variant, found);
        audit_changes(audit, variant);
    }
}

static bool names_instruction(const Variants *variants, const Term *output, const TargetInstruction *instruction) {
    if (term_is(output, OP_INSTRUCTION) && variants->items[output->value].instruction == instruction)
        return true;
    for (uint32_t i = 0; i < output->child_count; i++)
        if (names_instruction(variants, output->children[i], instruction))
            return true;
    return false;
}

static bool is_selected(const Selection *selection, const Variant *variant) {
    for (uint32_t i = 0; i < selection->rules.count; i++) {
        const SelectionRule *rule = &selection->rules.items[i];
        if (rule->pattern->op == variant->control->op &&
            names_instruction(&selection->variants, rule->output, variant->instruction))
            return true;
    }
    return false;
}

Suspects suspects_find(Inquiry *inquiry) {
    const Variants *variants = &inquiry->selection->variants;
    Audit audit = {.inquiry = inquiry,
                   .terms = &inquiry->selection->terms,
                   .abi = linkage_abi(&inquiry->selection->terms, variants)};
    for (const Variant *variant = variants->items; variant < variants->items + variants->count; variant++)
        if (linkage_applies(variant) && is_selected(inquiry->selection, variant))
            ARRAY_PUSH(&audit.linking, variant);
    audit_jobs(&audit);
    // With a job given to the wrong register, every call would seem wrong too.
    if (!audit.suspects.count)
        audit_linking(&audit);
    audit_back_chain(&audit);
    audit_list_fields(&audit);
    audit_handlers(&audit);
    ARRAY_FREE(&audit.linking);
    return audit.suspects;
}
