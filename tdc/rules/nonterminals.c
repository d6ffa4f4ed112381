// The nonterminals of the selector's grammar: a bank for each type of each class that is referred to, each flag that an
// instruction reads, and each operand mode.
#include "tdc/rules/selection.h"

typedef ARRAY(SelectionNonterminal) Nonterminals;

static bool is_read(const Target *target, const TargetRegister *flag) {
    for (uint32_t i = 0; i < target->instructions.count; i++)
        if (target_register_listed(target->instructions.items[i]->uses, flag))
            return true;
    return false;
}

static void add_nonterminals(const Target *target, const TargetType *type, Nonterminals *nonterminals) {
    bool is_condition = type->size == 1;
    for (uint32_t i = 0; i < target->classes.count && type->size > 1; i++) {
        const TargetClass *class = target->classes.items[i];
        if (class->is_bank && target_class_holds(class, type))
            ARRAY_PUSH(nonterminals, (SelectionNonterminal){.name = class->name, .type = type, .bank = class});
    }
    for (uint32_t i = 0; i < target->registers.count && is_condition; i++) {
        const TargetRegister *reg = target->registers.items[i];
        if (reg->type == type && is_read(target, reg))
            ARRAY_PUSH(nonterminals, (SelectionNonterminal){.name = reg->name, .type = type, .flag = reg});
    }
    for (uint32_t i = 0; i < target->modes.count; i++)
        if (target->modes.items[i]->type == type)
            ARRAY_PUSH(nonterminals, (SelectionNonterminal){.name = target->modes.items[i]->name,
                                                            .type = type,
                                                            .mode = target->modes.items[i]});
}

static Place place_of(const SelectionNonterminal *nonterminal) {
    return (nonterminal->bank   ? nonterminal->bank->record
            : nonterminal->flag ? nonterminal->flag->record
                                : nonterminal->mode->record)
        ->place;
}

void nonterminals_build(Selection *selection) {
    const Target *target = selection->terms.target;
    Diagnostics *diagnostics = selection->terms.diagnostics;
    Nonterminals nonterminals = {0};
    for (uint32_t i = 0; i < target->types.count; i++) {
        uint32_t first = nonterminals.count;
        add_nonterminals(target, target->types.items[i], &nonterminals);
        for (uint32_t id = first; id < nonterminals.count; id++) {
            SelectionNonterminal *nonterminal = &nonterminals.items[id];
            nonterminal->id = id;
            nonterminal->slot = id - first;
            if (nonterminal->slot == SELECTION_SLOT_LIMIT)
                diagnostics_error(diagnostics, place_of(nonterminal), NULL,
                                  "with '%s', more than %d classes and modes in use hold the type %s",
                                  nonterminal->name, SELECTION_SLOT_LIMIT, nonterminal->type->name);
            if (id == SELECTION_NONTERMINAL_LIMIT)
                diagnostics_error(diagnostics, place_of(nonterminal), NULL,
                                  "with '%s', more than %d pairs of a type and a class or mode are in use",
                                  nonterminal->name, SELECTION_NONTERMINAL_LIMIT);
        }
    }
    selection->nonterminals =
        arena_copy(&selection->terms.arena, nonterminals.items, nonterminals.count * sizeof(SelectionNonterminal));
    selection->nonterminal_count = nonterminals.count;
    ARRAY_FREE(&nonterminals);
}

bool nonterminal_is_allocatable(const SelectionNonterminal *nonterminal) {
    for (uint32_t i = 0; nonterminal->bank && nonterminal->bank->is_allocatable && i < nonterminal->bank->members.count;
         i++)
        if (!nonterminal->bank->members.items[i]->is_reserved)
            return true;
    return false;
}

bool selection_is_legal(const Selection *selection, const TargetType *type) {
    for (const SelectionNonterminal *nonterminal = selection->nonterminals;
         nonterminal < selection->nonterminals + selection->nonterminal_count; nonterminal++)
        if (nonterminal->type == type && nonterminal_is_allocatable(nonterminal))
            return true;
    return false;
}

const SelectionNonterminal *nonterminal_of_bank(const Selection *selection, const TargetClass *class,
                                                const TargetType *type) {
    for (const SelectionNonterminal *nonterminal = selection->nonterminals;
         nonterminal < selection->nonterminals + selection->nonterminal_count; nonterminal++)
        if (nonterminal->bank == class && nonterminal->type == type)
            return nonterminal;
    return NULL;
}

const SelectionNonterminal *nonterminal_of_mode(const Selection *selection, const TargetMode *mode) {
    for (const SelectionNonterminal *nonterminal = selection->nonterminals;
         nonterminal < selection->nonterminals + selection->nonterminal_count; nonterminal++)
        if (nonterminal->mode == mode)
            return nonterminal;
    return NULL;
}

const SelectionNonterminal *nonterminal_of_register(const Selection *selection, const TargetRegister *reg,
                                                    const TargetType *type) {
    const SelectionNonterminal *best = NULL;
    for (const SelectionNonterminal *nonterminal = selection->nonterminals;
         nonterminal < selection->nonterminals + selection->nonterminal_count; nonterminal++) {
        if (nonterminal->flag == reg)
            return nonterminal;
        if (nonterminal->type == type && nonterminal->bank && target_class_has(nonterminal->bank, reg) &&
            (!best || nonterminal->bank->members.count < best->bank->members.count))
            best = nonterminal;
    }
    return best ? best : nonterminal_widest(selection, type);
}

const SelectionNonterminal *nonterminal_widest(const Selection *selection, const TargetType *type) {
    const SelectionNonterminal *best = NULL;
    for (const SelectionNonterminal *nonterminal = selection->nonterminals;
         nonterminal < selection->nonterminals + selection->nonterminal_count; nonterminal++)
        if (nonterminal->type == type && nonterminal->bank &&
            (!best || nonterminal->bank->members.count > best->bank->members.count))
            best = nonterminal;
    return best;
}

bool nonterminals_overlap(const SelectionNonterminal *left, const SelectionNonterminal *right) {
    for (uint32_t i = 0; left->bank && right->bank && i < left->bank->members.count; i++) {
        const TargetRegister *reg = left->bank->members.items[i];
        if (!reg->is_reserved && target_class_has(right->bank, reg))
            return true;
    }
    return left == right;
}
