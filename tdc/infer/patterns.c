// Types a Pattern in tdc's descriptions: each alternative of its pattern, together with a copy of its output.
//
// A variable has one type on both sides. An instruction in the output takes and yields any type that its classes hold,
// whatever its effects use, so that a rule can give a scalar view of an instruction on whole vectors.
#include "tdc/infer/inference.h"

static const char check[] = "output-operand";

static void constrain_output(Inference *inference, Tree *tree, bool is_wanted);

// ---- Variables ----

static void describe_variable(Inference *inference, Tree *leaf) {
    TargetOperand operand = {.name = leaf->name, .place = leaf->place};
    target_describe_operand(inference->target, leaf->record, &operand);
    if (operand.kind == TARGET_OPERAND_OTHER)
        rule_error(inference, leaf->place.location, "pattern-syntax",
                   "%s is a plain Operand; use an Immediate, a Symbol, a Label or an OperandMode",
                   leaf->record->name->text);
    leaf->operand = arena_copy(&inference->target->arena, &operand, sizeof operand);
}

// Finds the first node of each name, and puts the variable's class on it.
static void declare_variables(Inference *inference, Tree *tree, bool in_output) {
    Tree *first = tree->name ? find_named(inference, tree->name, 0) : NULL;
    if (tree->name && !first && !in_output)
        ARRAY_PUSH(&inference->named, first = tree);
    if (tree->kind == TREE_LEAF && tree->record && (!in_output || (first && first->kind == TREE_LEAF))) {
        if (!first || !first->operand)
            describe_variable(inference, tree);
        else if (!in_output && first->operand->record != tree->record)
            rule_error(inference, tree->place.location, "pattern-operand", "$%s is %s here, but %s before",
                       tree->name->text, tree->record->name->text, first->operand->record->name->text);
        if (first && !first->operand && first->kind == TREE_LEAF)
            first->operand = tree->operand;
    }
    for (uint32_t i = 0; i < tree->child_count; i++)
        declare_variables(inference, tree->children[i], in_output);
}

static void tie_to_variable(Inference *inference, const Tree *tree, const Tree *first) {
    if (first != tree && require_value(inference, tree) && require_value(inference, first))
        problem_relate(&inference->problem, tree->first_slot, RELATION_SAME, first->first_slot,
                       reason_at(tree, "a variable has one type", NULL));
}

static void constrain_pattern(Inference *inference, Tree *tree, void *context) {
    const Tree *first = tree->name ? find_named(inference, tree->name, 0) : tree;
    if (tree->kind == TREE_LEAF) {
        tree->operand = first->operand;
        constrain_slots(inference, tree, 1, false);
        if (tree->operand)
            constrain_declared(inference, tree, tree->operand->record);
    } else {
        constrain_shared_node(inference, tree, false, constrain_pattern, context);
    }
    tie_to_variable(inference, tree, first);
}

// A variable that is the whole output may be cast to another type: the register is used as it stands.
static void constrain_variable_use(Inference *inference, Tree *leaf, bool may_change_type) {
    const Tree *first = leaf->name ? find_named(inference, leaf->name, 0) : NULL;
    if (!first) {
        if (leaf->name)
            report_unknown_variable(inference, leaf, inference->named.count);
        else
            rule_error(inference, leaf->place.location, "pattern-syntax",
                       "%s needs the name of a variable of the pattern", leaf->record->name->text);
        return;
    }
    leaf->operand = first->operand;
    constrain_slots(inference, leaf, 1, true);
    if (may_change_type && leaf->operand && leaf->operand->kind == TARGET_OPERAND_REGISTER)
        constrain_declared(inference, leaf, leaf->operand->record);
    else
        tie_to_variable(inference, leaf, first);
}

// ---- The operands of instructions and forms ----

static bool is_constant(const Inference *inference, const Tree *tree) {
    if (tree->kind == TREE_LEAF && tree->operand)
        return tree->operand->kind == TARGET_OPERAND_IMMEDIATE || tree->operand->kind == TARGET_OPERAND_SYMBOL;
    if (tree->kind == TREE_LEAF)
        return find_named(inference, tree->name, 0)->kind == TREE_NUMBER;
    return tree->kind == TREE_NUMBER || tree->kind == TREE_TRANSFORM;
}

static bool suits(const Inference *inference, const Tree *tree, TargetOperandKind kind, const TargetMode *mode) {
    const TargetMode *given_mode = tree->kind == TREE_FORM ? tree->form->mode
                                   : tree->operand         ? tree->operand->mode
                                                           : NULL;
    bool is_label = tree->operand && tree->operand->kind == TARGET_OPERAND_LABEL;
    switch (kind) {
    case TARGET_OPERAND_REGISTER: return !given_mode && !is_label;
    case TARGET_OPERAND_MODE: return given_mode == mode;
    case TARGET_OPERAND_LABEL: return is_label;
    default: return is_constant(inference, tree);
    }
}

static void prefer_type(Inference *inference, const Tree *tree, const TargetType *type) {
    if (type)
        problem_prefer(&inference->problem, tree->first_slot, PREFER_EARLY, domain_of_type(&inference->domains, type));
}

// Formulas compute on 64 bits, so that is the type of a constant that nothing else gives one.
static void prefer_formula_type(Inference *inference, const Tree *tree) {
    if (tree->kind == TREE_NUMBER || tree->kind == TREE_TRANSFORM)
        prefer_type(inference, tree, target_find_type(inference->target, false, 64, 0));
}

static void constrain_input(Inference *inference, const Tree *user, Tree *input, const TargetOperand *operand,
                            const TargetType *usual_type) {
    static const char *const needs[] = {
        [TARGET_OPERAND_REGISTER] = "a value in a register",
        [TARGET_OPERAND_IMMEDIATE] = "a constant",
        [TARGET_OPERAND_SYMBOL] = "a symbol",
        [TARGET_OPERAND_LABEL] = "a label",
        [TARGET_OPERAND_MODE] = "one of that mode's forms, or a variable of that mode",
        [TARGET_OPERAND_OTHER] = "a constant",
    };
    constrain_output(inference, input, true);
    if (!require_value(inference, input))
        return;
    Reason reason = {input->place.location,
                     "the operand $%s of %s is %s",
                     {operand->name->text, user->record->name->text, operand->record->name->text}};
    if (!suits(inference, input, operand->kind, operand->mode)) {
        rule_error(inference, reason.location, check, "the operand $%s of %s is %s, so it needs %s, which %s is not",
                   reason.names[0], reason.names[1], reason.names[2], needs[operand->kind], title_of(inference, input));
        return;
    }
    if (!is_constant(inference, input))
        problem_bound(&inference->problem, input->first_slot, domain_of_record(&inference->domains, operand->record),
                      reason);
    if (input->kind != TREE_LEAF)
        prefer_type(inference, input, usual_type);
    prefer_formula_type(inference, input);
}

static void constrain_inputs(Inference *inference, Tree *tree, const TargetSignature *signature,
                             const TargetType *const *types) {
    uint32_t first = signature->output_count;
    inference->has_failed |= signature->lacks_operands;
    require_child_count(inference, tree, signature->operand_count - first);
    for (uint32_t i = 0; i < tree->child_count && !inference->has_failed; i++)
        constrain_input(inference, tree, tree->children[i], &signature->operands[first + i], types[first + i]);
}

// ---- The results of instructions ----

// The registers that can hold the value of an instruction with no outputs: those that its effects set, then its Defs.
// NULL after the last.
static const TargetRegister *result_candidate(const TypedInstruction *typed, uint32_t index) {
    for (uint32_t i = 0; i < typed->effect_count; i++) {
        const Tree *effect = typed->effects[i].items[0];
        if (effect->kind == TREE_SET && effect->children[0]->kind == TREE_REGISTER && index-- == 0)
            return effect->children[0]->reg;
    }
    return index < typed->instruction->defs.count ? typed->instruction->defs.items[index] : NULL;
}

static const TargetType *type_set_by_effect(const TypedInstruction *typed, const TargetRegister *reg) {
    for (uint32_t i = 0; i < typed->effect_count; i++) {
        const Tree *effect = typed->effects[i].items[0];
        if (effect->kind == TREE_SET && effect->children[0]->reg == reg)
            return effect->children[0]->type;
    }
    return reg->type;
}

static void constrain_implicit_result(Inference *inference, const Tree *tree, const TypedInstruction *typed) {
    TypeSet types = {0};
    const TargetRegister *reg = NULL;
    for (uint32_t i = 0; (reg = result_candidate(typed, i)); i++) {
        TypeSet reached = domains_of_sizes(&inference->domains, 1, tree->casts || !reg->type->size ? reg->size : 0);
        type_set_include(&types, &reached);
        bitset_add(types.words, reg->type->id);
        bitset_add(types.words, type_set_by_effect(typed, reg)->id);
        if (reg->size > 1) // a flag is the result only if nothing else fits
            prefer_type(inference, tree, type_set_by_effect(typed, reg));
    }
    problem_bound(&inference->problem, tree->first_slot, domain_of_set(&inference->domains, types),
                  reason_at(tree, "that is what the registers hold which %s sets", tree->instruction->name));
}

static const TargetRegister *choose_result(const TypedInstruction *typed, const TargetType *type) {
    const TargetRegister *wide_enough = NULL;
    const TargetRegister *reg = NULL;
    for (uint32_t i = 0; (reg = result_candidate(typed, i)); i++) {
        bool is_set = false;
        for (uint32_t j = 0; j < typed->effect_count; j++)
            is_set |=
                typed->effects[j].items[0]->kind == TREE_SET && typed->effects[j].items[0]->children[0]->reg == reg;
        if (!is_set && wide_enough && type->size > 1)
            break; // a clobbered register does not displace one that holds a stated value
        if (reg->type == type || type_set_by_effect(typed, reg) == type)
            return reg;
        if (!wide_enough && reg->size >= type->size && (is_set || !typed->effect_count))
            wide_enough = reg;
    }
    for (uint32_t i = 0; !wide_enough && (reg = result_candidate(typed, i)); i++)
        wide_enough = reg->size >= type->size ? reg : NULL;
    return wide_enough;
}

static void choose_results(const Inference *inference, Tree *tree) {
    if (tree->kind == TREE_INSTRUCTION && tree->type && !tree->instruction->signature.output_count)
        tree->reg = choose_result(&inference->instructions[tree->instruction->id], tree->type);
    for (uint32_t i = 0; i < tree->child_count; i++)
        choose_results(inference, tree->children[i]);
}

static void constrain_instruction(Inference *inference, Tree *tree, bool is_wanted) {
    const TargetInstruction *instruction = tree->instruction;
    const TargetSignature *signature = &instruction->signature;
    const TypedInstruction *typed = &inference->instructions[instruction->id];
    if (signature->list) {
        rule_error(inference, tree->place.location, "pattern-syntax",
                   "%s has a RegisterList, so no rule can use it; describe it again with plain operands, as an alias",
                   instruction->name);
        return;
    }
    // What a faulty instruction sets is not known, and its own error says enough.
    inference->has_failed |= instruction->is_faulty && !signature->output_count && is_wanted;
    bool has_value = (is_wanted || tree->casts) && (signature->output_count || instruction->defs.count);
    constrain_slots(inference, tree, has_value ? 1 : 0, true);
    if (has_value && signature->output_count) {
        const Record *class = signature->operands[0].record;
        problem_bound(
            &inference->problem, tree->first_slot, domain_of_record(&inference->domains, class),
            (Reason){tree->place.location, "the result of %s is in %s", {instruction->name, class->name->text}});
        prefer_type(inference, tree, typed->operand_types[0]);
    } else if (has_value) {
        constrain_implicit_result(inference, tree, typed);
    }
    if (has_value)
        problem_prefer(&inference->problem, tree->first_slot, PREFER_LATE, NULL);
    constrain_inputs(inference, tree, signature, typed->operand_types);
}

// ---- Outputs ----

static void constrain_part_of_output(Inference *inference, Tree *tree, void *context) {
    (void)context;
    constrain_output(inference, tree, true);
}

static void constrain_assignment(Inference *inference, Tree *tree) {
    constrain_slots(inference, tree, 0, true);
    if (!require_child_count(inference, tree, 2))
        return;
    Tree *reg = tree->children[0];
    Tree *value = tree->children[1];
    if (reg->kind != TREE_REGISTER)
        rule_error(inference, reg->place.location, "pattern-syntax",
                   "a step can set only a register; to keep a value, name its step: (NEG:$name ...)");
    constrain_output(inference, reg, true);
    constrain_output(inference, value, true);
    if (!require_value(inference, value))
        return;
    if (!suits(inference, value, TARGET_OPERAND_REGISTER, NULL))
        rule_error(inference, value->place.location, check, "%s cannot be put in a register",
                   title_of(inference, value));
    else if (value->kind != TREE_LEAF || !is_constant(inference, value))
        problem_relate(&inference->problem, value->first_slot, RELATION_SAME, reg->first_slot,
                       reason_at(tree, "it is stored there", NULL));
}

static void constrain_steps(Inference *inference, Tree *tree, bool is_wanted) {
    if (!tree->child_count)
        rule_error(inference, tree->place.location, "operand-count", "steps needs at least one step");
    for (uint32_t i = 0; i < tree->child_count && !inference->has_failed; i++) {
        if (tree->children[i]->kind == TREE_SET)
            constrain_assignment(inference, tree->children[i]);
        else
            constrain_output(inference, tree->children[i], is_wanted && i + 1 == tree->child_count);
    }
    if (inference->has_failed)
        return;
    const Tree *last = tree->children[tree->child_count - 1];
    constrain_slots(inference, tree, is_wanted ? last->result_count : 0, true);
    if (tree->result_count)
        problem_relate(&inference->problem, tree->first_slot, RELATION_SAME, last->first_slot,
                       reason_at(tree, "that is the last step", NULL));
}

static void constrain_output(Inference *inference, Tree *tree, bool is_wanted) {
    if (inference->has_failed)
        return;
    bool is_kept = tree->name && tree->kind != TREE_LEAF;
    switch (tree->kind) {
    case TREE_LEAF: constrain_variable_use(inference, tree, false); break;
    case TREE_INSTRUCTION: constrain_instruction(inference, tree, is_wanted || is_kept); break;
    case TREE_STEPS: constrain_steps(inference, tree, is_wanted || is_kept); break;
    case TREE_FORM:
        inference->has_failed = !tree->form->mode;
        constrain_slots(inference, tree, 1, true);
        if (tree->form->mode)
            constrain_declared(inference, tree, tree->form->mode->record);
        constrain_inputs(inference, tree, &tree->form->signature, inference->forms[tree->form->id].operand_types);
        break;
    case TREE_TRANSFORM:
        constrain_slots(inference, tree, 1, true);
        if (require_child_count(inference, tree, 1)) {
            constrain_output(inference, tree->children[0], true);
            if (require_value(inference, tree->children[0]))
                prefer_formula_type(inference, tree->children[0]);
        }
        break;
    default: constrain_shared_node(inference, tree, true, constrain_part_of_output, NULL);
    }
    if (is_kept && find_named(inference, tree->name, 0))
        rule_error(inference, tree->place.location, "pattern-syntax", "$%s names something else already",
                   tree->name->text);
    else if (is_kept && require_value(inference, tree))
        ARRAY_PUSH(&inference->named, tree);
}

static void infer_alternative(Inference *inference, Tree *pattern) {
    Tree *output = expand_output(inference);
    if (!output)
        return;
    // The IR's `ret` does not say where it returns to.
    bool is_return = pattern->kind == TREE_OPERATOR && record_is_named(pattern->record, "ret");
    if (is_return)
        pattern->child_count = 0;
    declare_variables(inference, pattern, false);
    declare_variables(inference, output, true);
    if (!is_return)
        constrain_pattern(inference, pattern, NULL);
    if (inference->has_failed)
        return;

    if (output->kind == TREE_LEAF)
        constrain_variable_use(inference, output, true);
    else
        constrain_output(inference, output, pattern->result_count != 0);
    if (pattern->result_count && !output->result_count)
        rule_error(inference, output->place.location, "result-count", "%s has a result, but %s has none",
                   title_of(inference, pattern), title_of(inference, output));
    else if (pattern->result_count)
        problem_relate(&inference->problem, output->first_slot, RELATION_SAME, pattern->first_slot,
                       reason_at(output, "it takes the pattern's place", NULL));
    if (!inference_finish(inference))
        return;
    choose_results(inference, output);
    inference_add_pattern(inference, pattern, output, 1);
}

void infer_pattern(Inference *inference, const Record *record) {
    inference_begin(inference, record);
    const Value *dag = field_dag(record, "PatternToMatch");
    if (dag)
        expand_alternatives(inference, dag);
    else
        rule_error(inference, NO_LOCATION, "pattern-syntax", "the rule has no pattern");
    uint32_t earlier = inference->patterns.count;
    for (uint32_t i = 0; i < inference->alternatives.count && !inference->has_failed; i++) {
        problem_reset(&inference->problem);
        inference->named.count = 0;
        infer_alternative(inference, inference->alternatives.items[i]);
    }
    if (inference->has_failed)
        inference->patterns.count = earlier;
}
