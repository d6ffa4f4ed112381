// Chooses what the search may use, and adds the abilities that take no instruction.
#include "tdc/search/repertoire.h"

#include "tdc/target/fields.h"

#include <ctype.h>
#include <string.h>

enum { PLAIN_COST = 4, LONGEST_NAME = 100 };

bool repertoire_can_name(const Record *record) {
    const char *name = record->name->text;
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    return !record->is_anonymous && !name[length] && !isdigit((unsigned char)*name) && length < LONGEST_NAME;
}

bool repertoire_classes_meet(const TargetClass *left, const TargetClass *right) {
    for (uint32_t i = 0; left && right && left != right && i < left->members.count; i++)
        if (!left->members.items[i]->is_reserved && target_class_has(right, left->members.items[i]))
            return true;
    return !left || !right || left == right;
}

static void add_flags(Repertoire *repertoire, TargetRegisterList uses) {
    for (uint32_t i = 0; i < uses.count && repertoire->flag_count < FLAG_LIMIT; i++)
        if (uses.items[i]->size == 1 &&
            !target_register_listed((TargetRegisterList){repertoire->flags, repertoire->flag_count}, uses.items[i]))
            repertoire->flags[repertoire->flag_count++] = uses.items[i];
}

// ---- Instructions ----

static bool has_role_in_abi(const Target *target, const TargetRegister *reg) {
    static const char *const roles[] = {"StackPointer", "FramePointer", "ThreadPointer"};
    RecordList abis = records_of_class(target->records, "ABI");
    for (size_t i = 0; i < COUNT_OF(roles) && abis.count; i++) {
        const TargetRegister *holder = target_register(target, field_def(abis.items[0], roles[i]));
        if (holder && target_registers_overlap(holder, reg))
            return true;
    }
    return false;
}

// The effect that sets the register, or NULL.
static const Term *sets(const Terms *terms, const Variant *variant, const TargetRegister *reg) {
    for (uint32_t i = 0; i < variant->effect_count; i++)
        if (term_is(variant->effects[i], OP_SET) && term_register(terms, variant->effects[i]->children[0]) == reg)
            return variant->effects[i];
    return NULL;
}

// A reserved register may be changed only where the machine leaves a result in it, as AVR does a product in r1:r0.
static bool may_change(const Repertoire *repertoire, const Variant *variant, const TargetRegister *reg) {
    const Terms *terms = &repertoire->terms;
    if (reg->part_count && reg->parts[0].reg->size == 1) // flags, of which some may control interrupts
        return !reg->is_reserved || !sets(terms, variant, reg);
    if (!reg->is_reserved && !reg->is_kept_zero)
        return true;
    const SelectionNonterminal *bank = nonterminal_of_register(repertoire->selection, reg, reg->type);
    if (!bank || !bank->bank || !target_class_has(bank->bank, reg) || has_role_in_abi(terms->target, reg))
        return false;
    const Term *effect = sets(terms, variant, reg);
    return effect && !term_contains(effect->children[1], effect->children[0]) &&
           (effect->children[1]->child_count || reg->is_kept_zero);
}

// A branch that takes a mode is reached through that mode's forms.
static bool is_plain_branch(const Variant *variant) {
    const TargetSignature *signature = &variant->instruction->signature;
    for (uint32_t i = 0; i < signature->operand_count; i++)
        if (signature->operands[i].mode && signature->operands[i].mode->type->size == 1)
            return false;
    return !variant->output_count && term_is(variant->control->children[1], OP_OPERAND);
}

static bool is_safe(const Repertoire *repertoire, const Variant *variant) {
    const TargetInstruction *instruction = variant->instruction;
    bool is_safe = !instruction->has_side_effects && !instruction->is_short_form && !instruction->signature.list &&
                   !instruction->ordering && repertoire_can_name(instruction->record);
    for (uint32_t i = 0; i < variant->effect_count && is_safe; i++)
        is_safe = term_is(variant->effects[i], OP_SET) ||
                  (term_is(variant->effects[i], OP_BRCOND) && is_plain_branch(variant));
    for (uint32_t i = 0; i < variant->defs.count && is_safe; i++)
        is_safe = may_change(repertoire, variant, variant->defs.items[i]);
    for (uint32_t i = 0; i < variant->features.count && is_safe; i++)
        is_safe = repertoire_can_name(variant->features.items[i]);
    return is_safe;
}

// Of two that give the same, the search builds on the first. So a comparison comes before a subtraction.
static int by_cost(const void *first, const void *second) {
    const Ability *left = *(const Ability *const *)first, *right = *(const Ability *const *)second;
    int64_t order = left->cost - right->cost;
    order = order ? order : (int64_t)left->features.count - right->features.count;
    order = order ? order : (int64_t)left->variant->output_count - right->variant->output_count;
    order = order ? order : (int64_t)left->outlet_count - right->outlet_count;
    order = order ? order : (int64_t)left->variant->id - right->variant->id;
    return (order > 0) - (order < 0);
}

static void lower_to(int64_t *least, int64_t cost) {
    *least = cost > 0 && (!*least || cost < *least) ? cost : *least;
}

static void add_instructions(Repertoire *repertoire, VariantFilter *wanted, const void *context) {
    const Variants *variants = &repertoire->selection->variants;
    for (const Variant *variant = variants->items; variant < variants->items + variants->count; variant++) {
        if (variant->control && term_is(variant->control, OP_BRCOND)) {
            lower_to(&repertoire->branch_cost, variant->cost);
            lower_to(&repertoire->branch_size, variant->size);
        }
        const Ability *ability =
            wanted(context, variant) && is_safe(repertoire, variant) ? ability_of_variant(repertoire, variant) : NULL;
        if (ability && variant->control) {
            ARRAY_PUSH(&repertoire->endings, ability);
        } else if (ability) {
            ARRAY_PUSH(&repertoire->instructions, ability);
            lower_to(&repertoire->least_cost, ability->port_count ? ability->cost : 0);
        }
    }
    if (repertoire->instructions.count)
        qsort((void *)repertoire->instructions.items, repertoire->instructions.count, sizeof(const Ability *), by_cost);
    const FoundMoves *moves = &repertoire->selection->moves;
    for (uint32_t i = 0; i < moves->count; i++)
        if (moves->items[i].kind == FOUND_COPY)
            lower_to(&repertoire->copy_cost, moves->items[i].variant->cost);
    repertoire->copy_cost = repertoire->copy_cost ? repertoire->copy_cost : PLAIN_COST;
}

// ---- Endings ----

static bool loads_through(const Tree *tree, const TargetMode *mode) {
    bool found = tree->kind == TREE_OPERATOR && record_is_named(tree->record, "load") && tree->children[0]->operand &&
                 tree->children[0]->operand->mode == mode;
    for (uint32_t i = 0; i < tree->child_count && !found; i++)
        found = loads_through(tree->children[i], mode);
    return found;
}

static bool is_address(const Selection *selection, const TargetMode *mode) {
    for (uint32_t i = 0; i < selection->rules.count; i++) {
        const SelectionRule *rule = &selection->rules.items[i];
        const Term *address = term_is(rule->pattern, OP_STORE) ? rule->pattern->children[1] : NULL;
        const SelectionNonterminal *taken =
            address && term_is(address, OP_VARIABLE) ? rule->variables[address->value].nonterminal : NULL;
        if (taken && taken->mode == mode)
            return true;
    }
    for (uint32_t i = 0; i < selection->terms.target->instructions.count; i++) {
        const TypedInstruction *typed = &selection->typed->instructions[i];
        if (typed->effect_count == 1 && loads_through(typed->effects[0].items[0], mode))
            return true;
    }
    return false;
}

// Keeps an ability whose one outlet is `value`, a function of the circuit's variables.
static const Ability *keep(Repertoire *repertoire, Ability ability, Circuit *circuit, Datum value) {
    ability.outlet_count = 1;
    ability.outlets[0].computation = computation_of(&repertoire->terms.arena, circuit, value, ability.port_count);
    circuit_clear(circuit);
    return arena_copy(&repertoire->terms.arena, &ability, sizeof ability);
}

static void add_endings(Repertoire *repertoire) {
    const Selection *selection = repertoire->selection;
    const Target *target = repertoire->terms.target;
    for (uint32_t i = 0; i < target->modes.count; i++) {
        const TargetMode *mode = target->modes.items[i];
        bool is_wanted = mode->type->size == 1 || is_address(selection, mode);
        for (uint32_t k = 0; is_wanted && k < mode->forms.count; k++) {
            const Ability *ability = ability_of_form(repertoire, mode->forms.items[k]);
            if (ability)
                ARRAY_PUSH(&repertoire->endings, ability);
        }
    }
    for (uint32_t i = 0; i < repertoire->flag_count; i++) {
        const TargetRegister *flag = repertoire->flags[i];
        if (!nonterminal_of_register(selection, flag, flag->type) || !repertoire_can_name(flag->record))
            continue;
        Circuit circuit = circuit_new();
        Ability ability = {ABILITY_ENDING, flag->name, .ports = {{PORT_FLAGS, .flags = (uint64_t)1 << i}},
                           .outlets = {{OUTLET_FLAG, flag->type, .reg = flag}}, .port_count = 1};
        ARRAY_PUSH(&repertoire->endings,
                   keep(repertoire, ability, &circuit, datum_slice(circuit_variable(&circuit, FLAG_LIMIT), i, 1)));
    }
}

// ---- Parts of registers ----

static const TargetRegister *first_free(const TargetClass *class) {
    uint32_t i = 0;
    while (class->members.items[i]->is_reserved)
        i++;
    return class->members.items[i];
}

static void add_view(Repertoire *repertoire, AbilityKind kind, const SelectionNonterminal *from,
                     const SelectionNonterminal *to, const TargetIndex *index) {
    Circuit circuit = circuit_new();
    Datum given = circuit_variable(&circuit, from->type->size);
    Datum rest = kind == ABILITY_WHOLE ? circuit_variable(&circuit, to->type->size) : datum_of(0, to->type->size);
    Datum seen = kind == ABILITY_PART ? datum_slice(given, index->offset, index->size)
                                      : datum_overlay(&circuit.algebra, rest, index->offset, given);
    Ability ability = {kind, .indices = {index}, .ports = {{PORT_REGISTER, from->type, .class = from->bank}},
                       .outlets = {{OUTLET_REGISTER, .type = to->type}}, .port_count = 1};
    ARRAY_PUSH(&repertoire->views, keep(repertoire, ability, &circuit, seen));
}

static void add_join(Repertoire *repertoire, const SelectionNonterminal *whole, const SelectionNonterminal *half,
                     const TargetIndex *const halves[2]) {
    Circuit circuit = circuit_new();
    Datum low = circuit_variable(&circuit, half->type->size), high = circuit_variable(&circuit, half->type->size);
    Port port = {PORT_REGISTER, half->type, .class = half->bank};
    Ability ability = {ABILITY_JOIN, .indices = {halves[0], halves[1]}, .ports = {port, port},
                       .outlets = {{OUTLET_REGISTER, whole->type, .class = whole->bank}}, .port_count = 2};
    ARRAY_PUSH(&repertoire->joins, keep(repertoire, ability, &circuit, datum_join(&circuit.algebra, high, low)));
}

static void add_parts(Repertoire *repertoire, const SelectionNonterminal *whole) {
    const Selection *selection = repertoire->selection;
    const TargetRegister *reg = first_free(whole->bank);
    const TargetIndex *halves[2] = {0};
    for (const TargetPart *part = reg->parts; part && part < reg->parts + reg->part_count; part++) {
        const TargetIndex *index = part->index;
        const SelectionNonterminal *narrow =
            repertoire_handles(part->reg->type) ? nonterminal_widest(selection, part->reg->type) : NULL;
        if (!narrow || !target_class_has(narrow->bank, part->reg) || !index->record ||
            !repertoire_can_name(index->record) || index->size != narrow->type->size ||
            (index->offset && whole->type != selection->pair_type))
            continue;
        add_view(repertoire, ABILITY_PART, whole, narrow, index);
        if (whole->type != selection->pair_type)
            add_view(repertoire, ABILITY_WHOLE, narrow, whole, index);
        if (index->clears_rest)
            add_view(repertoire, ABILITY_ZEROED, narrow, whole, index);
        halves[index->offset != 0] = index;
        if (halves[0] && halves[1])
            add_join(repertoire, whole, narrow, halves);
    }
}

void repertoire_build(Repertoire *repertoire, const Selection *selection, VariantFilter *wanted, const void *context) {
    const Target *target = selection->terms.target;
    *repertoire =
        (Repertoire){.selection = selection, .terms = {.target = target, .diagnostics = selection->terms.diagnostics}};
    for (uint32_t i = 0; i < target->instructions.count; i++)
        add_flags(repertoire, target->instructions.items[i]->uses);
    for (uint32_t i = 0; i < target->forms.count; i++)
        add_flags(repertoire, target->forms.items[i]->uses);
    add_instructions(repertoire, wanted, context);
    if (!repertoire->instructions.count)
        return;
    add_endings(repertoire);
    for (uint32_t i = 0; i < selection->nonterminal_count; i++) {
        const SelectionNonterminal *bank = &selection->nonterminals[i];
        if (repertoire_handles(bank->type) && nonterminal_is_allocatable(bank) &&
            bank == nonterminal_widest(selection, bank->type) && first_free(bank->bank)->size == bank->type->size &&
            repertoire_can_name(bank->bank->record))
            add_parts(repertoire, bank);
    }
}

void repertoire_free(Repertoire *repertoire) {
    ARRAY_FREE(&repertoire->instructions);
    ARRAY_FREE(&repertoire->endings);
    ARRAY_FREE(&repertoire->views);
    ARRAY_FREE(&repertoire->joins);
    terms_free(&repertoire->terms);
}
