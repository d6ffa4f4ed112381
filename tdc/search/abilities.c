// Makes an ability of an instruction or a form: finds its ports among its operands and effects, and then runs the
// effects on a circuit whose variables are the ports.
#include "tdc/lint/semantics.h"
#include "tdc/search/repertoire.h"
#include "tdc/target/fields.h"

#include <assert.h>
#include <string.h>

enum { NO_PORT = PORT_LIMIT };

typedef struct {
    Semantics semantics; // first, so that a SemanticsLeaf can find the rest
    Repertoire *repertoire;
    Circuit circuit;
    Ability ability;
    bool is_unfit;

    const VariantOperand *operands;
    const TargetForm *const *next_form;
    uint32_t next_operand;
    uint8_t port_of_operand[VARIANT_OPERAND_LIMIT];
    const TargetOperand *address; // of the signature: where the instruction loads from; or null
    const TargetType *loaded;
} AbilityDraft;

// ---- Ports ----

static uint32_t add_port(AbilityDraft *draft, Port port) {
    Ability *ability = &draft->ability;
    draft->is_unfit |= ability->port_count == PORT_LIMIT;
    if (!draft->is_unfit)
        ability->ports[ability->port_count++] = port;
    return ability->port_count - 1;
}

static bool can_allocate(const AbilityDraft *draft, const TargetClass *class, const TargetType *type) {
    const SelectionNonterminal *bank = nonterminal_of_bank(draft->repertoire->selection, class, type);
    return class && repertoire_handles(type) && bank && nonterminal_is_allocatable(bank) &&
           repertoire_can_name(class->record);
}

static void add_operand(AbilityDraft *draft, Text *text, uint32_t argument, const TargetMode *plain_in) {
    uint32_t index = draft->next_operand++;
    const VariantOperand *operand = &draft->operands[index];
    Port port = {.type = operand->type, .accepts = operand->accepts, .argument = argument};
    switch (operand->source->kind) {
    case TARGET_OPERAND_LABEL: text_append(text, "$to"); return;
    case TARGET_OPERAND_IMMEDIATE: port.kind = PORT_IMMEDIATE; break;
    case TARGET_OPERAND_SYMBOL: port.kind = PORT_SYMBOL; break;
    default:
        port.class = operand->source->register_class;
        port.mode = plain_in;
        port.is_overwritten = operand->tied_to != VARIANT_NO_OPERAND;
        draft->is_unfit |= !can_allocate(draft, port.class, port.type);
    }
    draft->is_unfit |= !repertoire_handles(port.type);
    draft->port_of_operand[index] = (uint8_t)add_port(draft, port);
    text_format(text, "%%%d", draft->port_of_operand[index]);
}

static void add_form(AbilityDraft *draft, Text *text, uint32_t argument, bool is_outermost) {
    assert(draft->next_form);
    const TargetForm *form = *draft->next_form++;
    const Tree *meaning = draft->repertoire->selection->typed->forms[form->id].meaning.items[0];
    bool is_plain = is_outermost && meaning->kind == TREE_LEAF && repertoire_can_name(form->mode->record);
    draft->is_unfit |= !repertoire_can_name(form->record);
    text_format(text, "(%s", form->name);
    for (uint32_t i = 0; i < form->signature.operand_count; i++) {
        text_append(text, i ? ", " : " ");
        if (form->signature.operands[i].mode)
            add_form(draft, text, argument, false);
        else
            add_operand(draft, text, argument, is_plain && form->signature.operand_count == 1 ? form->mode : NULL);
    }
    text_append(text, ")");
}

// A rule leaves the address to the selector, so one of the variants that differ only in it is enough.
static void pass_address(AbilityDraft *draft, const TargetOperand *operand) {
    if (!operand->mode) {
        draft->next_operand++;
        return;
    }
    assert(draft->next_form);
    const TargetForm *form = *draft->next_form++;
    draft->is_unfit |= form != operand->mode->forms.items[0];
    draft->ability.cost -= form->signature.cost;
    for (uint32_t i = 0; i < form->signature.operand_count; i++)
        pass_address(draft, &form->signature.operands[i]);
}

static void add_argument(AbilityDraft *draft, Text *text, const TargetOperand *operand, uint32_t argument) {
    if (draft->address && operand == draft->address) {
        Port port = {PORT_MEMORY, draft->loaded, operand->register_class, .mode = operand->mode, .argument = argument};
        draft->is_unfit |=
            !repertoire_handles(port.type) || !repertoire_can_name(operand->record) || (!port.class && !port.mode);
        pass_address(draft, operand);
        text_format(text, "%%%u", add_port(draft, port));
    } else if (operand->mode) {
        add_form(draft, text, argument, true);
    } else {
        add_operand(draft, text, argument, NULL);
    }
}

static void add_arguments(AbilityDraft *draft, const TargetSignature *signature) {
    Arena *arena = &draft->repertoire->terms.arena;
    uint32_t count = signature->operand_count - signature->output_count;
    AbilityArgument *arguments = ARENA_ARRAY(arena, AbilityArgument, count);
    memset(draft->port_of_operand, NO_PORT, sizeof draft->port_of_operand);
    draft->next_operand = signature->output_count;
    for (uint32_t i = 0; i < count; i++) {
        const TargetOperand *operand = &signature->operands[signature->output_count + i];
        Text text = {0};
        add_argument(draft, &text, operand, i);
        arguments[i] = (AbilityArgument){arena_string(arena, text_contents(&text), text.length), operand->mode};
        text_free(&text);
    }
    draft->ability.arguments = arguments;
    draft->ability.argument_count = count;
}

static uint64_t flags_in(const Repertoire *repertoire, const TargetRegister *reg) {
    uint64_t flags = 0;
    for (uint32_t i = 0; i < repertoire->flag_count; i++)
        flags |= (uint64_t)target_registers_overlap(repertoire->flags[i], reg) << i;
    return flags;
}

static uint32_t find_port(const Ability *ability, PortKind kind, const TargetRegister *reg) {
    uint32_t index = 0;
    while (index < ability->port_count && (ability->ports[index].kind != kind || ability->ports[index].reg != reg))
        index++;
    return index;
}

static const TargetClass *class_of_register(const AbilityDraft *draft, const TargetRegister *reg,
                                            const TargetType *type) {
    const SelectionNonterminal *bank = nonterminal_of_register(draft->repertoire->selection, reg, type);
    return bank ? bank->bank : NULL;
}

// Adds a port for each register that the term reads by name, and gives the flags that it reads.
static uint64_t add_named_inputs(AbilityDraft *draft, const Term *term) {
    const TargetRegister *reg = term_register(&draft->repertoire->terms, term);
    if (reg && reg->size == 1)
        return flags_in(draft->repertoire, reg);
    if (reg && !reg->is_constant && find_port(&draft->ability, PORT_FIXED, reg) == draft->ability.port_count) {
        const TargetClass *class = class_of_register(draft, reg, term->type);
        draft->is_unfit |= !can_allocate(draft, class, term->type) || !repertoire_can_name(reg->record);
        add_port(draft, (Port){PORT_FIXED, term->type, class, reg,
                               .is_overwritten = draft->ability.variant &&
                                                 target_register_listed(draft->ability.variant->defs, reg)});
    }
    uint64_t flags = 0;
    for (uint32_t i = term_is(term, OP_SET); i < term->child_count && !term_is(term, OP_LOAD); i++)
        flags |= add_named_inputs(draft, term->children[i]);
    return flags;
}

// ---- Outlets ----

static Datum read_port(AbilityDraft *draft, uint32_t index, const TargetType *type) {
    assert(draft->ability.port_count <= PORT_LIMIT);
    const Port *port = index < draft->ability.port_count ? &draft->ability.ports[index] : NULL;
    if (port && (port->type == type || port->kind == PORT_FLAGS))
        return gate_datum(draft->circuit.variables.items[index]);
    draft->is_unfit = true;
    return datum_of(0, 64);
}

static Datum read_leaf(Semantics *semantics, const Term *term) {
    AbilityDraft *draft = (AbilityDraft *)semantics;
    const Ability *ability = &draft->ability;
    const TargetRegister *reg = term_register(&draft->repertoire->terms, term);
    if (reg && reg->is_constant)
        return datum_of(0, reg->size);
    if (reg && reg->size == 1) {
        uint64_t flag = flags_in(draft->repertoire, reg);
        draft->is_unfit |= !flag;
        return datum_slice(read_port(draft, find_port(ability, PORT_FLAGS, NULL), NULL),
                           flag ? (uint32_t)__builtin_ctzll(flag) : 0, 1);
    }
    if (reg || term_is(term, OP_LOAD))
        return read_port(draft, find_port(ability, reg ? PORT_FIXED : PORT_MEMORY, reg), term->type);
    if (term_is(term, OP_EXTRACT_SUBREG))
        return datum_slice(semantics_evaluate(semantics, term->children[0]),
                           semantics->target->indices.items[term->value]->offset, term->type->size);
    return read_port(draft, term_is(term, OP_OPERAND) ? draft->port_of_operand[term->value] : NO_PORT, term->type);
}

static void open_circuit(AbilityDraft *draft, const Term *const *effects, uint32_t count) {
    uint64_t flags = 0;
    for (uint32_t i = 0; i < count; i++)
        flags |= add_named_inputs(draft, effects[i]);
    if (flags)
        add_port(draft, (Port){PORT_FLAGS, .flags = flags});
    draft->circuit = circuit_new();
    draft->semantics = semantics_new(draft->repertoire->terms.target, &draft->circuit.algebra, read_leaf);
    for (const Port *port = draft->ability.ports; port < draft->ability.ports + draft->ability.port_count; port++)
        circuit_variable(&draft->circuit, port->type && port->type->size ? port->type->size : FLAG_LIMIT);
}

static void add_outlet(AbilityDraft *draft, Outlet outlet, Datum value) {
    Ability *ability = &draft->ability;
    if (draft->is_unfit || draft->semantics.obstacle || ability->outlet_count == OUTLET_LIMIT)
        return;
    outlet.computation = computation_of(&draft->repertoire->terms.arena, &draft->circuit, value, ability->port_count);
    if (outlet.computation)
        ability->outlets[ability->outlet_count++] = outlet;
}

static const Ability *finish(AbilityDraft *draft) {
    bool is_fit = !draft->is_unfit && !draft->semantics.obstacle && draft->ability.outlet_count;
    semantics_free(&draft->semantics);
    circuit_clear(&draft->circuit);
    return is_fit ? arena_copy(&draft->repertoire->terms.arena, &draft->ability, sizeof draft->ability) : NULL;
}

// Whether the register is what a rule gets as the value of the instruction.
static bool is_value_of(const Repertoire *repertoire, const Variant *variant, const Term *target) {
    for (uint32_t i = 0; i < variant->effect_count && !variant->output_count; i++) {
        const TargetRegister *reg = term_register(&repertoire->terms, variant->effects[i]->children[0]);
        if (reg && reg->size > 1)
            return variant->effects[i]->children[0] == target && !reg->is_reserved;
    }
    return false;
}

static void add_result(AbilityDraft *draft, const Term *target, const Term *value) {
    const Variant *variant = draft->ability.variant;
    const TargetRegister *reg = term_register(&draft->repertoire->terms, target);
    Outlet outlet = {reg && !is_value_of(draft->repertoire, variant, target) ? OUTLET_FIXED : OUTLET_REGISTER,
                     value->type, .reg = reg};
    if (reg)
        outlet.class = repertoire_can_name(reg->record) ? class_of_register(draft, reg, value->type) : NULL;
    else if (term_is(target, OP_OPERAND) && target->value == 0)
        outlet.class = variant->operands[0].source->register_class;
    if (can_allocate(draft, outlet.class, outlet.type))
        add_outlet(draft, outlet, semantics_evaluate(&draft->semantics, value));
}

static void add_outlets(AbilityDraft *draft, const Variant *variant) {
    Algebra *algebra = &draft->circuit.algebra;
    Datum flags = {0};
    uint64_t stated = 0;
    for (uint32_t i = 0; i < variant->effect_count; i++) {
        const Term *target = variant->effects[i]->children[0], *value = variant->effects[i]->children[1];
        const TargetRegister *reg = term_register(&draft->repertoire->terms, target);
        uint64_t flag = reg && reg->size == 1 ? flags_in(draft->repertoire, reg) : 0;
        if (flag)
            flags = datum_overlay(algebra, flags, (uint32_t)__builtin_ctzll(flag),
                                  semantics_evaluate(&draft->semantics, value));
        else
            add_result(draft, target, value);
        stated |= flag;
    }
    if (stated)
        add_outlet(draft, (Outlet){OUTLET_FLAGS, .flags = stated}, flags);
}

// ---- Instructions and forms ----

static void find_load(AbilityDraft *draft, const Tree *tree) {
    if (tree->kind == TREE_OPERATOR && term_operator_of(tree->record) == OP_LOAD) {
        const TargetOperand *address = tree->children[0]->kind == TREE_LEAF ? tree->children[0]->operand : NULL;
        draft->is_unfit |= !address || !record_is_named(tree->record, "load") ||
                           (draft->address && (draft->address != address || draft->loaded != tree->type));
        draft->address = address;
        draft->loaded = tree->type;
    }
    for (uint32_t i = 0; i < tree->child_count; i++)
        find_load(draft, tree->children[i]);
}

static bool commutes(const Ability *ability, const Variant *variant) {
    const Term *value = variant->effect_count == 1 && !variant->control ? variant->effects[0]->children[1] : NULL;
    bool is_symmetric =
        variant->commuting[0] != VARIANT_NO_OPERAND || (value && term_commutes(value) && term_size(value) == 3);
    return is_symmetric && ability->port_count - (ability->ports[2].kind == PORT_FLAGS) == 2 &&
           ability->ports[0].kind == PORT_REGISTER && ability->ports[1].kind == PORT_REGISTER &&
           ability->ports[0].class == ability->ports[1].class;
}

const Ability *ability_of_variant(Repertoire *repertoire, const Variant *variant) {
    const TargetInstruction *instruction = variant->instruction;
    const TypedInstruction *typed = &repertoire->selection->typed->instructions[instruction->id];
    AbilityDraft draft = {.repertoire = repertoire,
                          .ability = {ABILITY_INSTRUCTION, instruction->name, variant, .features = variant->features,
                                      .cost = variant->cost, .size = variant->size},
                          .operands = variant->operands,
                          .next_form = variant->forms};
    for (uint32_t i = 0; i < typed->effect_count && variant->loads; i++)
        find_load(&draft, typed->effects[i].items[0]);
    if (draft.is_unfit || (variant->loads && !draft.address))
        return NULL;
    add_arguments(&draft, &instruction->signature);
    if (draft.is_unfit)
        return NULL;
    open_circuit(&draft, variant->effects, variant->effect_count);
    for (uint32_t i = 0; i < variant->defs.count; i++)
        draft.ability.changed_flags |= flags_in(repertoire, variant->defs.items[i]);
    const Term *condition = variant->control ? variant->control->children[0] : NULL;
    if (condition && !draft.is_unfit)
        add_outlet(&draft, (Outlet){OUTLET_BRANCH, .type = condition->type},
                   semantics_evaluate(&draft.semantics, condition));
    else if (!draft.is_unfit)
        add_outlets(&draft, variant);
    draft.ability.commutes = commutes(&draft.ability, variant);
    return finish(&draft);
}

static const Term *leaf_of_form(void *terms, const Tree *leaf) {
    return leaf->kind == TREE_REGISTER ? term_leaf(terms, OP_REGISTER, leaf->type, leaf->reg->id)
                                       : term_leaf(terms, OP_OPERAND, leaf->type, leaf->operand->index);
}

const Ability *ability_of_form(Repertoire *repertoire, const TargetForm *form) {
    const TypedForm *typed = &repertoire->selection->typed->forms[form->id];
    const TargetSignature *signature = &form->signature;
    Terms *terms = &repertoire->terms;
    VariantOperand operands[VARIANT_OPERAND_LIMIT];
    for (uint32_t i = 0; i < signature->operand_count; i++) {
        const TargetType *type = typed->operand_types[i];
        if (signature->operands[i].mode || !type || i == PORT_LIMIT)
            return NULL;
        operands[i] = (VariantOperand){
            &signature->operands[i], type,
            formula_condition(terms, signature->operands[i].record, "Accepts", (FormulaScope){.width = type->size}),
            VARIANT_NO_OPERAND};
    }
    AbilityDraft draft = {.repertoire = repertoire,
                          .ability = {ABILITY_ENDING, form->name, .features = signature->features,
                                      .cost = signature->cost, .size = signature->size},
                          .is_unfit = !repertoire_can_name(form->record),
                          .operands = operands};
    const Term *meaning = term_of_tree(terms, typed->meaning.items[0], leaf_of_form, terms);
    add_arguments(&draft, signature);
    open_circuit(&draft, &meaning, 1);
    if (!draft.is_unfit)
        add_outlet(&draft, (Outlet){OUTLET_MODE, form->mode->type, .mode = form->mode},
                   semantics_evaluate(&draft.semantics, meaning));
    return finish(&draft);
}
