// Which instructions have short forms, and which load from pools. Any opcode may be asked about.
#ifndef CG_MACHINE_SIZES_H
#define CG_MACHINE_SIZES_H

#include "machine/context.h"

// Whether any could be used, with the features that are on.
static inline bool context_has_short_forms(const Context *context) {
    const SizeTables *sizes = context->machine->sizes;
    return sizes->short_forms && context_has_features(context, sizes->short_form_features);
}

// NULL if it has none.
static inline const ShortForm *machine_short_forms(const Machine *machine, Opcode opcode) {
    const ShortForm *const *forms = machine->sizes->short_forms;
    return forms && opcode < machine->instruction_count ? forms[opcode] : NULL;
}

// NULL if it uses none.
static inline const PoolUse *machine_pool_use(const Machine *machine, Opcode opcode) {
    const PoolUse *uses = machine->sizes->pool_uses;
    return uses && opcode < machine->instruction_count && uses[opcode].size ? &uses[opcode] : NULL;
}

static inline bool machine_is_pooled(const Machine *machine, Opcode opcode, uint32_t operand) {
    const PoolUse *use = machine_pool_use(machine, opcode);
    return use && use->operand == operand;
}

#endif
