// A tail call through a pointer jumps after the callee-saved registers are restored and the arguments are in place. Its
// target needs a register that is neither, or the compiler makes a plain call.
#include "tdc/lint/checks.h"

#include "tdc/target/convention.h"

static const TargetRegister *overlapping(TargetRegisterList list, const TargetRegister *reg) {
    for (uint32_t i = 0; i < list.count; i++)
        if (target_registers_overlap(list.items[i], reg))
            return list.items[i];
    return NULL;
}

static bool carries_arguments(const ConventionVariant *usual, const TargetRegister *reg) {
    for (uint32_t i = 0; i < usual->arguments.count; i++)
        if (overlapping(usual->arguments.items[i].registers, reg))
            return true;
    return false;
}

static void check_target(const Lint *lint, const Convention *convention, const Record *record,
                         const TargetOperand *operand) {
    const TargetClass *class = operand->register_class;
    const TargetRegister *saved = NULL;
    bool has_room = false;
    for (uint32_t i = 0; i < class->members.count; i++) {
        const TargetRegister *reg = class->members.items[i];
        if (reg->is_reserved || reg == convention->return_address)
            continue;
        saved = !saved && overlapping(convention->variants->callee_saved, reg) ? reg : saved;
        has_room |= !carries_arguments(convention->variants, reg);
    }
    if (saved)
        report_warning(lint->target, record, operand->place.location, "tail-call-class",
                       "%s has %s, which is callee-saved and is restored before the jump, so plain calls are made "
                       "instead; give $%s a class with no callee-saved register",
                       class->name, saved->name, operand->name->text);
    else if (!has_room)
        report_warning(lint->target, record, operand->place.location, "tail-call-class",
                       "every register of %s may hold an argument, and then a plain call is made instead; add one that "
                       "is neither for arguments nor callee-saved",
                       class->name);
}

void check_tail_call_classes(const Lint *lint) {
    // Mistakes in the ABI are reported when the tables are made.
    Diagnostics unheard = {.sources = lint->diagnostics->sources};
    const Convention *convention = convention_read((Target *)lint->target, &unheard);
    diagnostics_free(&unheard);
    const Variants *variants = &lint->selection->variants;
    for (const Variant *variant = variants->items; convention && variant < variants->items + variants->count; variant++)
        for (uint32_t i = 0; variant->control && term_is(variant->control, OP_TAILCALL) && i < variant->operand_count;
             i++)
            if (variant->operands[i].source->register_class)
                check_target(lint, convention, variant->instruction->record, variant->operands[i].source);
}
