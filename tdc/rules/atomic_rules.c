// Makes a rule of each indivisible instruction whose effects are those of an atomic operation. The rule's pattern is
// (atomic ADDRESS, VALUES...), which names an AtomicKind; lowering chooses among the kinds. Other effects are no error.
#include "tdc/rules/rule_draft.h"

enum { MOST_ATOMIC_OPERANDS = 5 }; // an address, and two values of two halves each

typedef struct {
    RuleDraft draft;
    const TypedInstruction *typed;
    AtomicKind kind;
    const Term *loaded, *reservation;
    const Term *operands[MOST_ATOMIC_OPERANDS];
    uint32_t operand_count;
    const Tree *result; // the target that gets the old value or its low half, or that says whether the store was made
} AtomicDraft;

static const Term *without_not(const Term *term, bool *is_inverted) {
    *is_inverted = term_is(term, OP_XOR) && term_is(term->children[1], OP_CONSTANT) && term->children[1]->value == -1;
    return *is_inverted ? term->children[0] : term;
}

static bool shifts_by_half(const Term *term, Operator shift) {
    return term_is(term, shift) && term_is(term->children[1], OP_CONSTANT) &&
           term->children[1]->value == term->type->size / 2;
}

static bool add_operand(AtomicDraft *atomic, const Term *term) {
    atomic->operands[atomic->operand_count++] = term;
    return term_is(term, OP_VARIABLE);
}

static bool add_half(AtomicDraft *atomic, const Term *term) {
    return term_is(term, OP_ZEXT) && term->children[0]->type->size * 2 == term->type->size &&
           add_operand(atomic, term->children[0]);
}

// An operand, its low bits, or (or (shl (zext HIGH), BITS), (zext LOW)).
static bool add_value(AtomicDraft *atomic, const Term *term) {
    if (!term_is(term, OP_OR))
        return add_operand(atomic, term_is(term, OP_TRUNC) ? term->children[0] : term);
    atomic->kind.is_pair = true;
    return shifts_by_half(term->children[0], OP_SHL) && add_half(atomic, term->children[1]) &&
           add_half(atomic, term->children[0]->children[0]);
}

// For (OP LOADED, OTHER), or the other way round if that is the same: OTHER. Otherwise NULL.
static const Term *beside_loaded(const AtomicDraft *atomic, const Term *term) {
    if (term->child_count != 2)
        return NULL;
    if (term->children[0] == atomic->loaded)
        return term->children[1];
    return term_commutes(term) && term->children[1] == atomic->loaded ? term->children[0] : NULL;
}

static bool read_stored(AtomicDraft *atomic, const Term *stored) {
    if (term_is(stored, OP_SELECT) && stored->children[2] == atomic->loaded) {
        const Term *condition = stored->children[0];
        const Term *expected = term_is(condition, OP_SETEQ) ? beside_loaded(atomic, condition) : NULL;
        atomic->kind.op = expected ? OP_COMPARE_EXCHANGE : OP_STORE;
        atomic->reservation = expected ? NULL : condition;
        return (expected ? add_value(atomic, expected) : term_is(condition, OP_REGISTER)) &&
               add_value(atomic, stored->children[1]);
    }
    const Term *other = beside_loaded(atomic, stored);
    atomic->kind.op = other ? stored->op : OP_NONE;
    return add_value(atomic, other ? without_not(other, &atomic->kind.inverts) : stored);
}

// The access, as the load of what it finds.
static bool read_address(AtomicDraft *atomic, const Term *access) {
    const Term *address = access->children[term_is(access, OP_STORE)];
    atomic->kind.type = term_is(access, OP_STORE) ? access->children[0]->type : access->type;
    atomic->loaded = term_unary(atomic->draft.terms, OP_LOAD, atomic->kind.type, address);
    return !access->value && atomic->kind.type->is_integer && !atomic->kind.type->lanes && add_operand(atomic, address);
}

static const Tree *find_access(const Tree *tree, Operator op) {
    const Tree *found = tree->kind == TREE_OPERATOR && term_operator_of(tree->record) == op ? tree : NULL;
    for (uint32_t i = 0; i < tree->child_count && !found; i++)
        found = find_access(tree->children[i], op);
    return found;
}

// One that only loads is a linked load.
static bool read_access(AtomicDraft *atomic) {
    const Tree *store = NULL, *load = NULL;
    for (uint32_t i = 0; i < atomic->typed->effect_count; i++) {
        const Tree *effect = atomic->typed->effects[i].items[0];
        if (effect->kind != TREE_SET && store)
            return false;
        store = effect->kind == TREE_SET ? store : effect;
        load = load ? load : find_access(effect, OP_LOAD);
    }
    if (!store && !load)
        return false;
    const Term *access = rule_draft_pattern(&atomic->draft, store ? store : load);
    atomic->kind.op = OP_LOAD;
    return term_is(access, store ? OP_STORE : OP_LOAD) && read_address(atomic, access) &&
           (!store || read_stored(atomic, access->children[0]));
}

static void read_result(AtomicDraft *atomic, const Tree *target, const Term *value) {
    const Term *inner = operator_resizes(value->op) ? value->children[0] : value;
    if (atomic->reservation) {
        bool is_inverted = false;
        if (term_is(value, OP_ZEXT) && without_not(inner, &is_inverted) == atomic->reservation) {
            atomic->result = target;
            atomic->kind.inverts = is_inverted;
        }
    } else if (inner == atomic->loaded) {
        atomic->result = target;
        atomic->kind.is_pair |= term_is(value, OP_TRUNC);
        atomic->kind.extension = term_is(value, OP_ZEXT) || term_is(value, OP_SEXT) ? value->op : OP_NONE;
    } else if (term_is(value, OP_TRUNC) && shifts_by_half(inner, OP_SRL) && inner->children[0] == atomic->loaded) {
        atomic->kind.high_register = target->reg;
        atomic->kind.high_output = target->reg ? 0 : target->operand->index;
    }
}

// Gives whether it has all the results that its kind needs.
static bool read_results(AtomicDraft *atomic) {
    for (uint32_t i = 0; i < atomic->typed->effect_count; i++) {
        const Tree *effect = atomic->typed->effects[i].items[0];
        if (effect->kind != TREE_SET)
            continue;
        const Tree *target = effect->children[0];
        RuleDraft scratch = atomic->draft; // what only a flag reads must not become a variable
        if (target->kind == TREE_LEAF || (target->kind == TREE_REGISTER && !target->reg->is_reserved))
            read_result(atomic, target, rule_draft_pattern(&scratch, effect->children[1]));
    }
    const AtomicKind *kind = &atomic->kind;
    if (!atomic->result)
        return kind->op != OP_LOAD && kind->op != OP_STORE && kind->op != OP_COMPARE_EXCHANGE;
    return !kind->is_pair || kind->op == OP_STORE || kind->high_register || kind->high_output;
}

static int64_t number_kind(Selection *selection, const AtomicKind *kind) {
    for (uint32_t i = 0; i < selection->atomics.count; i++) {
        const AtomicKind *known = &selection->atomics.items[i];
        if (known->op == kind->op && known->type == kind->type && known->extension == kind->extension &&
            known->inverts == kind->inverts && known->is_pair == kind->is_pair &&
            known->high_register == kind->high_register && known->high_output == kind->high_output)
            return i;
    }
    ARRAY_PUSH(&selection->atomics, *kind);
    return selection->atomics.count - 1;
}

void atomic_rules_add(Selection *selection, const TypedInstruction *typed) {
    AtomicDraft atomic = {.draft = rule_draft_new(selection, typed->instruction->record), .typed = typed};
    if (!read_access(&atomic) || !read_results(&atomic))
        return;
    Term pattern = {OP_ATOMIC, atomic.result ? atomic.result->type : NULL, number_kind(selection, &atomic.kind),
                    .child_count = atomic.operand_count, .children = atomic.operands};
    atomic.draft.rule.pattern = term_intern(atomic.draft.terms, pattern);
    if (rule_draft_give_to(&atomic.draft, atomic.result, pattern.type))
        rule_draft_commit_instruction(&atomic.draft, typed->instruction, atomic.result);
}
