// Makes a selection rule of each effect that an instruction could be chosen for, and of each form's meaning.
// An effect that cannot be a rule is no error: the simulator still needs it, and a Pat may use the instruction.
#include "tdc/rules/linkage.h"
#include "tdc/rules/rule_draft.h"

static bool is_operator(const Tree *tree, const char *name) {
    return tree->kind == TREE_OPERATOR && term_operator_of(tree->record) == term_operator_named(name);
}

static uint32_t count_loads(const Tree *tree) {
    uint32_t count = is_operator(tree, "load");
    for (uint32_t i = 0; i < tree->child_count; i++)
        count += count_loads(tree->children[i]);
    return count;
}

static bool are_equal(const Tree *left, const Tree *right) {
    bool equal = left->kind == right->kind && left->record == right->record && left->name == right->name &&
                 left->type == right->type && left->child_count == right->child_count &&
                 (left->kind != TREE_NUMBER || left->number == right->number);
    for (uint32_t i = 0; equal && i < left->child_count; i++)
        equal = are_equal(left->children[i], right->children[i]);
    return equal;
}

static bool contains(const Tree *whole, const Tree *part) {
    bool found = are_equal(whole, part);
    for (uint32_t i = 0; !found && i < whole->child_count; i++)
        found = contains(whole->children[i], part);
    return found;
}

static bool loads_more(const Tree *effect, const Tree *primary) {
    if (is_operator(effect, "load"))
        return !contains(primary, effect);
    for (uint32_t i = 0; i < effect->child_count; i++)
        if (loads_more(effect->children[i], primary))
            return true;
    return false;
}

// Whether the instruction's other effects leave the program's meaning alone when it is chosen for `wanted`. Each must
// only set an output or an unreserved register, and load nothing that `wanted` does not. Whatever else a call or a
// return does is part of calling or returning.
static bool others_are_harmless(const TypedInstruction *typed, uint32_t wanted) {
    const Tree *primary = typed->effects[wanted].items[0];
    if (is_operator(primary, "call") || is_operator(primary, "tailcall") || is_operator(primary, "ret"))
        return true;
    for (uint32_t i = 0; i < typed->effect_count; i++) {
        const Tree *effect = typed->effects[i].items[0];
        if (i == wanted)
            continue;
        if (effect->kind != TREE_SET || loads_more(effect, primary))
            return false;
        if (effect->children[0]->kind == TREE_REGISTER && effect->children[0]->reg->is_reserved)
            return false;
    }
    return true;
}

// A companion is a second result that the selector may use as well, such as the (add $p, 4) of a post-incrementing
// load. It is looked for among the users of its first operand, so the pattern must bind that. Any new variable is a
// constant.
static void add_companion(RuleDraft *draft, const TypedInstruction *typed, uint32_t wanted) {
    for (uint32_t i = 0; i < typed->effect_count && !draft->rule.companion; i++) {
        const Tree *effect = typed->effects[i].items[0];
        if (i == wanted || effect->kind != TREE_SET || effect->children[0]->kind != TREE_LEAF || count_loads(effect))
            continue;
        const Tree *value = effect->children[1];
        if (value->child_count != 2 || rule_draft_find(draft, value->children[0]->name) < 0)
            continue;
        RuleDraft attempt = *draft;
        attempt.rule.companion = rule_draft_pattern(&attempt, value);
        attempt.rule.companion_output = effect->children[0]->operand->index;
        for (uint32_t j = draft->rule.variable_count; j < attempt.rule.variable_count; j++)
            attempt.obstacle = attempt.variables[j].kind == BINDING_CONSTANT ? attempt.obstacle : "needs a register";
        if (!attempt.obstacle)
            *draft = attempt;
    }
}

// The variable of each input, or NULL if the pattern does not say what one of them is.
static const Term **find_inputs(RuleDraft *draft, const TargetSignature *signature) {
    const Term **inputs = ARENA_ARRAY(&draft->terms->arena, const Term *, signature->operand_count);
    for (uint32_t i = signature->output_count; i < signature->operand_count; i++) {
        int64_t variable = rule_draft_find(draft, signature->operands[i].name);
        if (variable < 0)
            return NULL;
        inputs[i - signature->output_count] = rule_draft_variable(draft, variable);
    }
    for (uint32_t i = 0; i < draft->rule.variable_count; i++)
        if (draft->variables[i].kind == BINDING_NONTERMINAL && !draft->variables[i].nonterminal)
            return NULL;
    return draft->obstacle ? NULL : inputs;
}

// A rotation through the carry also gives the top bit of its operand, but cannot be chosen for that: nothing would set
// the carry that it reads. A flag that only goes into its own next value, `gathering`, does no harm.
static bool reads_unset_flag(const RuleDraft *draft, const Tree *tree, const TargetRegister *gathering) {
    if (tree->kind == TREE_REGISTER && tree->type->size == 1) {
        for (uint32_t i = 0; i < draft->rule.variable_count; i++)
            if (draft->variables[i].reg == tree->reg)
                return false;
        return tree->reg != gathering;
    }
    if (tree->kind == TREE_SET)
        return reads_unset_flag(draft, tree->children[1],
                                tree->children[0]->kind == TREE_REGISTER ? tree->children[0]->reg : NULL);
    for (uint32_t i = 0; i < tree->child_count; i++)
        if (reads_unset_flag(draft, tree->children[i], gathering))
            return true;
    return false;
}

// The allocator makes copies, and the selector only counts them.
static bool is_copy(const RuleDraft *draft) {
    const Term *pattern = draft->rule.pattern;
    const SelectionNonterminal *source =
        term_is(pattern, OP_VARIABLE) ? draft->variables[pattern->value].nonterminal : NULL;
    return term_is(pattern, OP_REGISTER) || (source && !source->mode);
}

bool rule_draft_give_to(RuleDraft *draft, const Tree *target, const TargetType *type) {
    if (target && target->kind == TREE_LEAF && target->operand->register_class)
        draft->rule.result = nonterminal_of_bank(draft->selection, target->operand->register_class, type);
    else if (target && target->kind == TREE_REGISTER && !target->reg->is_reserved)
        draft->rule.result = nonterminal_of_register(draft->selection, target->reg, type);
    return !target || draft->rule.result;
}

void rule_draft_commit_instruction(RuleDraft *draft, const TargetInstruction *instruction, const Tree *target) {
    const Term **inputs = find_inputs(draft, &instruction->signature);
    if (!inputs)
        return;
    const TargetType *type = draft->rule.pattern->type;
    bool is_explicit = target && target->kind == TREE_LEAF;
    const Term *output = rule_draft_instruction(draft, instruction, is_explicit ? target->operand->index : 0,
                                                is_explicit ? type : NULL, inputs);
    if (target && !is_explicit)
        output = term_binary(draft->terms, OP_STEPS, type, output,
                             term_leaf(draft->terms, OP_REGISTER, type, target->reg->id));
    draft->rule.output = rule_draft_with_fixed_inputs(draft, output);
    draft->rule.features = instruction->signature.features;
    draft->rule.cost = instruction->signature.cost;
    rule_draft_commit(draft);
}

static void add_effect(Selection *selection, const TypedInstruction *typed, uint32_t index, const Tree *effect) {
    const Tree *target = effect->kind == TREE_SET ? effect->children[0] : NULL;
    const Tree *value = target ? effect->children[1] : effect;
    RuleDraft draft = rule_draft_new(selection, typed->instruction->record);
    if (!rule_draft_give_to(&draft, target, value->type) || is_operator(effect, "br"))
        return;

    draft.rule.pattern = rule_draft_pattern(&draft, value);
    add_companion(&draft, typed, index);
    if (is_copy(&draft) || term_has(draft.rule.pattern, OP_UNDEF))
        return;
    for (uint32_t i = 0; draft.rule.result && draft.rule.result->flag && i < typed->effect_count; i++)
        if (typed->effects[i].count && reads_unset_flag(&draft, typed->effects[i].items[0], NULL))
            return;
    rule_draft_commit_instruction(&draft, typed->instruction, target);
}

// A meaning that reads flags is reached through Pats, which say how to set them.
static void add_meaning(Selection *selection, const TargetForm *form, const Tree *meaning) {
    RuleDraft draft = rule_draft_new(selection, form->record);
    draft.rule.pattern = rule_draft_pattern(&draft, meaning);
    const Term **inputs = find_inputs(&draft, &form->signature);
    for (uint32_t i = 0; i < form->uses.count; i++)
        inputs = form->uses.items[i]->size == 1 ? NULL : inputs;
    if (!inputs)
        return;
    draft.rule.result = nonterminal_of_mode(selection, form->mode);
    draft.rule.output = rule_draft_with_fixed_inputs(&draft, rule_draft_form(&draft, form, inputs));
    draft.rule.features = form->signature.features;
    draft.rule.cost = form->signature.cost;
    rule_draft_commit(&draft);
}

// `mov SOURCE, $d` selects whatever its mode does. But a mode holds a load only if that can move to the mode's user, so
// each form that loads also gets a rule of its own, which loads where the program did.
static void add_load_through(Selection *selection, const TypedInstruction *typed, const TargetForm *form,
                             const Tree *meaning) {
    const TargetSignature *signature = &typed->instruction->signature;
    if (signature->output_count != 1 || signature->operand_count != 2 || signature->operands[1].mode != form->mode ||
        !typed->effect_count || !typed->effects[0].count || !others_are_harmless(typed, 0))
        return;
    const Tree *effect = typed->effects[0].items[0];
    if (effect->kind != TREE_SET || effect->children[0]->kind != TREE_LEAF || effect->children[1]->kind != TREE_LEAF)
        return;
    RuleDraft draft = rule_draft_new(selection, typed->instruction->record);
    draft.rule.result = nonterminal_of_bank(selection, signature->operands[0].register_class, form->mode->type);
    draft.rule.pattern = rule_draft_pattern(&draft, meaning);
    const Term **inputs = find_inputs(&draft, &form->signature);
    if (!inputs || !draft.rule.result)
        return;
    const Term **source = ARENA_ARRAY(&draft.terms->arena, const Term *, 1);
    *source = rule_draft_form(&draft, form, inputs);
    draft.rule.output = rule_draft_with_fixed_inputs(
        &draft, rule_draft_instruction(&draft, typed->instruction, 0, form->mode->type, source));
    draft.rule.features = rule_features_join(selection, signature->features, form->signature.features);
    draft.rule.cost = signature->cost + form->signature.cost;
    rule_draft_commit(&draft);
}

static void add_loads_through(Selection *selection, const TargetForm *form, const Tree *meaning) {
    const TypedRules *rules = selection->typed;
    for (uint32_t i = 0; is_operator(meaning, "load") && i < rules->target->instructions.count; i++)
        if (!rules->instructions[i].instruction->has_side_effects && !rules->instructions[i].instruction->is_short_form)
            add_load_through(selection, &rules->instructions[i], form, meaning);
}

void effect_rules_add(Selection *selection) {
    const TypedRules *rules = selection->typed;
    for (uint32_t i = 0; i < rules->target->instructions.count; i++) {
        const TypedInstruction *typed = &rules->instructions[i];
        const Variants *variants = &selection->variants;
        if (typed->instruction->signature.list || typed->instruction->is_short_form ||
            linkage_is_near(&variants->items[variants->first_of_instruction[i]]) ||
            linkage_is_spare_return(&selection->terms, variants, &variants->items[variants->first_of_instruction[i]]))
            continue;
        if (typed->instruction->has_side_effects)
            continue;
        if (typed->instruction->is_indivisible)
            atomic_rules_add(selection, typed);
        for (uint32_t j = 0; j < typed->effect_count && !typed->instruction->is_indivisible; j++)
            for (uint32_t k = 0; k < typed->effects[j].count && others_are_harmless(typed, j); k++)
                add_effect(selection, typed, j, typed->effects[j].items[k]);
    }
    for (uint32_t i = 0; i < rules->target->forms.count; i++)
        for (uint32_t j = 0; j < rules->forms[i].meaning.count; j++) {
            add_meaning(selection, rules->forms[i].form, rules->forms[i].meaning.items[j]);
            add_loads_through(selection, rules->forms[i].form, rules->forms[i].meaning.items[j]);
        }
}
