// Whole rules in LLVM's vocabulary: a Pattern with its output, and an instruction's pattern with its operands.
#include "tdc/infer/llvm/llvm.h"

// ---- Patterns ----

static void note_second_type(Inference *inference, const TargetRegister *reg) {
    const Target *target = inference->target;
    TypeSet seen = {0};
    for (uint32_t i = 0; i < target->classes.count; i++) {
        const TargetClass *class = target->classes.items[i];
        const Allowed *types = domain_in_hardware_mode(domain_of_record(&inference->domains, class->record), 0);
        if (!target_class_has(class, reg) || bitset_is_subset(types->set.words, seen.words, TYPE_SET_WORDS))
            continue;
        type_set_include(&seen, &types->set);
        Text text = {0};
        domains_describe(&inference->domains, types, &text);
        diagnostics_note(target->diagnostics, class->record->place, "%s holds %s as %s%s", class->name, reg->name,
                         text_contents(&text),
                         class->is_referenced ? "" : ", and no instruction or rule refers to this class");
        text_free(&text);
    }
}

// The pattern has a result that only an implicit def can supply, and LLVM cannot tell that one's type.
static void warn_of_second_type(Inference *inference, const Tree *output, const char *consequence) {
    const TargetRegister *reg = output->instruction->defs.items[0];
    if (report_warning(inference->target, inference->record, output->place.location, "register-type",
                       "%s is in classes of different types, so LLVM does not count it as a result of %s and %s; keep "
                       "it in classes of one type",
                       reg->name, output->instruction->name, consequence))
        note_second_type(inference, reg);
}

static bool lost_result_to_second_type(Inference *inference, const Tree *output) {
    if (output->kind != TREE_INSTRUCTION || inference->alternatives.items[0]->result_count <= output->result_count)
        return false;
    const Domain *types = llvm_implicit_types(inference, output->instruction);
    return types && type_set_has_several(&types->by_hardware_mode[0].set);
}

static bool is_unused(const Tree *tree) {
    for (const TreePredicate *predicate = tree->predicates; predicate; predicate = predicate->next)
        if (field_flag(predicate->fragment, "HasNoUse"))
            return true;
    return false;
}

static void relate_results(Inference *inference, const Tree *pattern, const Tree *output) {
    uint32_t supplied = output->result_count;
    if (output->kind == TREE_INSTRUCTION)
        supplied = output->instruction->signature.output_count + output->instruction->defs.count;
    if (pattern->result_count > supplied && !is_unused(pattern))
        rule_error(inference, output->place.location, "result-count", "%s has %u result%s, but %s supplies %u",
                   title_of(inference, pattern), pattern->result_count, pattern->result_count == 1 ? "" : "s",
                   title_of(inference, output), supplied);
    for (uint32_t i = 0; i < pattern->result_count && i < output->result_count; i++)
        problem_relate(&inference->problem, output->first_slot + i, RELATION_SAME, pattern->first_slot + i,
                       reason_at(output, "it takes the pattern's place", NULL));
}

static void finish_rule(Inference *inference, const Tree *output) {
    for (uint32_t i = 0; i < inference->alternatives.count && !inference->has_failed; i++)
        relate_results(inference, inference->alternatives.items[i], output);
    if (inference->has_failed)
        return;
    if (lost_result_to_second_type(inference, output)) {
        SolverOutcome outcome = problem_solve(&inference->problem, 0);
        warn_of_second_type(inference, output,
                            outcome == UNTYPED ? "drops the rule in silence" : "leaves that result's type unchecked");
        if (outcome == UNTYPED)
            return;
    }
    uint32_t hardware_modes = inference_finish(inference);
    for (uint32_t i = 0; hardware_modes && i < inference->alternatives.count; i++)
        inference_add_pattern(inference, inference->alternatives.items[i], output, hardware_modes);
}

static void constrain_alternatives(Inference *inference) {
    for (uint32_t i = 0; i < inference->alternatives.count; i++)
        llvm_constrain_node(&(Side){.inference = inference}, inference->alternatives.items[i]);
}

static uint32_t count_uses(const Tree *tree, const Name *name) {
    uint32_t count = tree->name == name;
    for (uint32_t i = 0; i < tree->child_count; i++)
        count += count_uses(tree->children[i], name);
    return count;
}

static void check_variables_are_used(Inference *inference, uint32_t variable_count) {
    for (uint32_t i = 0; i < variable_count; i++) {
        const Tree *variable = inference->named.items[i];
        if (find_named(inference, variable->name, variable_count))
            continue;
        for (uint32_t j = 0; j < inference->alternatives.count; j++)
            if (count_uses(inference->alternatives.items[j], variable->name) == 1)
                rule_error(inference, variable->place.location, "unused-variable",
                           "the output does not use $%s, which LLVM refuses; use it, or drop the name",
                           variable->name->text);
    }
}

void infer_llvm_pattern(Inference *inference, const Record *record) {
    const Value *dag = field_dag(record, "PatternToMatch");
    if (!dag || mentions_null_fragment(inference, dag) || !field_list(record, "ResultInstrs")->count)
        return;
    inference_begin(inference, record);
    expand_alternatives(inference, dag);
    Tree *output = expand_output(inference);
    if (!output || !inference->alternatives.count)
        return;
    constrain_alternatives(inference);
    uint32_t variable_count = inference->named.count;
    llvm_constrain_node(&(Side){inference, true, variable_count, output}, output);
    finish_rule(inference, output);
    check_variables_are_used(inference, variable_count);
}

// ---- The pattern of an instruction, whose output is the instruction itself ----

static void check_declaration(Inference *inference, const Tree *leaf, const TargetOperand *operand) {
    const Target *target = inference->target;
    if (leaf->kind == TREE_LEAF && !leaf->predicates &&
        target_is(target, leaf->record, ROLE_ANY_CLASS | ROLE_OPERAND) && leaf->record != operand->record)
        rule_error(inference, leaf->place.location, "pattern-operand", "$%s is declared as %s, not %s",
                   leaf->name->text, operand->record->name->text, leaf->record->name->text);
}

static const TargetOperand *find_operand(Inference *inference, const Tree *tree, const TargetSignature *signature) {
    const Name *name = tree->name;
    const TargetOperand *operand = target_find_operand(signature, name);
    if (!operand && rule_error(inference, tree->place.location, "pattern-operand",
                               "the pattern names $%s, which is not an operand", name->text))
        report_suggest_operand(inference->target, signature, name->text, name->length);
    if (operand)
        check_declaration(inference, tree, operand);
    return inference->has_failed ? NULL : operand;
}

static void check_implicit_def(Inference *inference, const TargetInstruction *instruction, const Tree *tree) {
    for (uint32_t i = 0; i < instruction->defs.count; i++)
        if (target_registers_overlap(instruction->defs.items[i], tree->reg))
            return;
    rule_error(inference, tree->place.location, "implicit-def",
               "the pattern sets %s, which is not among the instruction's Defs; add it there", tree->reg->name);
}

// Returns the output operand that it is, if it is one.
static const TargetOperand *constrain_destination(Inference *inference, Tree *tree, const Tree *output) {
    if (tree->kind == TREE_REGISTER) {
        check_implicit_def(inference, output->instruction, tree);
        return NULL;
    }
    if (tree->kind != TREE_LEAF || !tree->name) {
        rule_error(inference, tree->place.location, "pattern-syntax",
                   "only an output operand or a register can be set");
        return NULL;
    }
    const TargetOperand *operand = find_operand(inference, tree, &output->instruction->signature);
    if (operand && !operand->is_output)
        rule_error(inference, tree->place.location, "pattern-operand",
                   "the pattern sets $%s, which is an input; set an output, and tie the two with Constraints",
                   tree->name->text);
    if (inference->has_failed || operand->index >= output->result_count)
        return operand;
    llvm_constrain_by_kind(&(Side){.inference = inference, .in_output = true}, tree);
    problem_relate(&inference->problem, tree->first_slot, RELATION_SAME, output->first_slot + operand->index,
                   reason_at(tree, "it is that result", NULL));
    return operand;
}

static void mark_names(const Tree *tree, const TargetSignature *signature, bool *is_named) {
    const TargetOperand *operand = tree->name ? target_find_operand(signature, tree->name) : NULL;
    if (operand)
        is_named[operand->index] = true;
    for (uint32_t i = 0; i < tree->child_count; i++)
        mark_names(tree->children[i], signature, is_named);
}

// The names that fragments use within themselves are not the instruction's business, so this looks at the dag.
static void check_names(Inference *inference, const Value *dag, const TargetSignature *signature) {
    for (uint32_t i = 0; i < dag->count; i++) {
        const Name *name = dag_argument_name(dag, i);
        const Record *record = value_as_def(dag->items[i]);
        if (!name && target_is(inference->target, record, ROLE_ANY_CLASS))
            rule_error(inference, dag_argument_location(dag, i), "pattern-operand",
                       "%s needs the name of an operand, as in %s:$name", record->name->text, record->name->text);
        if (name && !record_is_named(record, "srcvalue"))
            find_operand(inference,
                         &(Tree){.kind = TREE_RECORD, .name = name, .place = place_at(dag_argument_location(dag, i))},
                         signature);
        if (dag->items[i]->kind == VALUE_DAG)
            check_names(inference, dag->items[i], signature);
    }
}

static bool is_transformed(const Tree *tree) {
    for (const TreePredicate *predicate = tree->predicates; predicate; predicate = predicate->next)
        if (!record_is_named(field_def(predicate->fragment, "OperandTransform"), "NOOP_SDNodeXForm"))
            return true;
    return false;
}

static void add_input(Inference *inference, Tree *output, const TargetOperand *operand) {
    const Tree *variable = find_named(inference, operand->name, 0);
    if (!variable)
        return;
    check_declaration(inference, variable, operand);
    if (operand->part_count > 1 && llvm_supplied_count(inference->target, variable) < operand->part_count)
        rule_error(inference, variable->place.location, "pattern-operand",
                   "$%s is %s, which has %u parts; match it with a ComplexPattern that yields as many",
                   operand->name->text, operand->record->name->text, operand->part_count);
    Tree *input = tree_new(inference, TREE_LEAF, operand->record, 0, variable->place.location);
    input->name = operand->name;
    output->children[output->child_count++] = input;
    constrain_slots(inference, input, 1, true);
    llvm_constrain_input(inference, output, input, operand, operand->record);
    if (is_transformed(variable))
        llvm_prefer_any_result(inference, input);
    else
        problem_relate(&inference->problem, input->first_slot, RELATION_FOLLOWS, variable->first_slot,
                       reason_at(input, "a variable has one type", NULL));
}

// Up to LLVM 21, (implicit FLAGS) may repeat what Defs says.
static bool is_implicit(const Value *dag) {
    return dag->kind == VALUE_DAG && record_is_named(value_as_def(dag_operator(dag)), "implicit");
}

// Only the first dag is matched. The others may set registers, and name operands.
static void constrain_dags(Inference *inference, const Value *dags, Tree *output) {
    const TargetSignature *signature = &output->instruction->signature;
    bool *is_named = ARENA_ARRAY(&inference->target->arena, bool, signature->operand_count);
    for (uint32_t i = 0; i < dags->count && !inference->has_failed; i++) {
        if (is_implicit(dags->items[i]))
            continue;
        Tree *tree = i ? expand_first(inference, dags->items[i]) : inference->alternatives.items[0];
        if (!tree)
            continue;
        if (dags->items[i]->kind == VALUE_DAG)
            check_names(inference, dags->items[i], signature);
        mark_names(tree, signature, is_named);
        for (uint32_t j = 0; tree->kind == TREE_SET && j + 1 < tree->child_count; j++)
            constrain_destination(inference, tree->children[j], output);
    }
    for (uint32_t i = 0; i < signature->operand_count; i++) {
        const TargetOperand *operand = &signature->operands[i];
        if (!is_named[i] && !llvm_has_default(inference->target, operand))
            rule_error(inference, operand->place.location, "pattern-operand",
                       "the pattern leaves out $%s, so selection could not fill that operand", operand->name->text);
    }
}

TypedInstruction infer_llvm_instruction(Inference *inference, const TargetInstruction *instruction) {
    TypedInstruction typed = {.instruction = instruction};
    const TargetSignature *signature = &instruction->signature;
    const Value *dags = field_list(instruction->record, "Pattern");
    if (!dags->count || signature->lacks_operands || mentions_null_fragment(inference, dags) ||
        is_implicit(dags->items[0]))
        return typed;
    inference_begin(inference, instruction->record);
    expand_alternatives(inference, dags->items[0]);
    if (inference->has_failed || !inference->alternatives.count)
        return typed;

    const Tree *first = inference->alternatives.items[0];
    Tree *output =
        tree_new(inference, TREE_INSTRUCTION, instruction->record, signature->operand_count, first->place.location);
    output->instruction = instruction;
    output->child_count = 0;
    llvm_constrain_results(inference, output);
    constrain_dags(inference, dags, output);
    uint32_t destinations = first->kind == TREE_SET && first->child_count ? first->child_count - 1 : 0;
    for (uint32_t i = 0; destinations && i < inference->alternatives.count; i++) {
        const Tree *set = inference->alternatives.items[i];
        if (set->kind == TREE_SET && set->child_count)
            inference->alternatives.items[i] = set->children[set->child_count - 1];
    }
    constrain_alternatives(inference);
    const Tree *value = inference->alternatives.items[0];
    uint32_t operands_set = 0;
    for (uint32_t i = 0; i < destinations; i++)
        operands_set += first->children[i]->kind != TREE_REGISTER;
    if (!destinations && value->result_count)
        rule_error(inference, value->place.location, "result-count",
                   "%s has a result; say where it goes with (set TARGET, ...)", title_of(inference, value));
    else if (operands_set > value->result_count && !inference->has_failed)
        report_warning(inference->target, instruction->record, value->place.location, "result-count",
                       "the pattern sets more operands than %s has results; mend the node's type profile",
                       title_of(inference, value));
    for (uint32_t i = signature->output_count; i < signature->operand_count && !inference->has_failed; i++)
        add_input(inference, output, &signature->operands[i]);
    llvm_prefer_any_result(inference, output);
    finish_rule(inference, output);
    return typed;
}
