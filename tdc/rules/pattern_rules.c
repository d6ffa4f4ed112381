// Makes a selection rule of each Pat, spelling out in its output what the description may leave unsaid.
#include "tdc/rules/rule_draft.h"

// What the selector is taken to pay for a constant that an output asks it to make.
enum { CONSTANT_COST = 4 };

// A piece of an output, and where its value is.
typedef struct {
    const Term *term;
    const SelectionNonterminal *nonterminal;
    bool is_immediate;
} OutputPiece;

static OutputPiece convert(RuleDraft *draft, const Tree *tree);

static OutputPiece in_register(RuleDraft *draft, OutputPiece piece, const TargetClass *class, const TargetType *type) {
    if (!piece.is_immediate)
        return piece;
    const SelectionNonterminal *bank =
        class ? nonterminal_of_bank(draft->selection, class, type) : nonterminal_widest(draft->selection, type);
    if (!bank) {
        draft->obstacle = "its output puts a constant in a register that cannot hold it";
        return piece;
    }
    draft->rule.cost += CONSTANT_COST;
    Term model = {OP_MATERIALISE, type, bank->id, .child_count = 1, .children = &piece.term};
    return (OutputPiece){term_intern(draft->terms, model), bank, false};
}

static const Term *const *convert_inputs(RuleDraft *draft, const Tree *tree, const TargetSignature *signature) {
    const Term **inputs = ARENA_ARRAY(&draft->terms->arena, const Term *, tree->child_count);
    for (uint32_t i = 0; i < tree->child_count; i++) {
        const TargetOperand *operand = &signature->operands[signature->output_count + i];
        OutputPiece piece = convert(draft, tree->children[i]);
        const TargetMode *mode = piece.nonterminal ? piece.nonterminal->mode : NULL;
        if (operand->kind == TARGET_OPERAND_REGISTER)
            piece = in_register(draft, piece, operand->register_class, tree->children[i]->type);
        if (mode != operand->mode)
            draft->obstacle = "its output gives an operand something that is not a form of that operand's mode";
        else if (!mode && piece.is_immediate != (operand->kind != TARGET_OPERAND_REGISTER))
            draft->obstacle = "its output gives a register where an immediate or a label is wanted";
        inputs[i] = piece.term;
    }
    return inputs;
}

static OutputPiece convert_instruction(RuleDraft *draft, const Tree *tree) {
    const TargetSignature *signature = &tree->instruction->signature;
    const Term *const *inputs = convert_inputs(draft, tree, signature);
    const Term *term = rule_draft_instruction(draft, tree->instruction, 0, tree->reg ? NULL : tree->type, inputs);
    if (tree->reg) {
        const Term *result = term_leaf(draft->terms, OP_REGISTER, tree->type, tree->reg->id);
        return (OutputPiece){term_binary(draft->terms, OP_STEPS, tree->type, term, result),
                             nonterminal_of_register(draft->selection, tree->reg, tree->type), false};
    }
    const TargetClass *class = signature->output_count ? signature->operands[0].register_class : NULL;
    return (OutputPiece){term, class ? nonterminal_of_bank(draft->selection, class, tree->type) : NULL, false};
}

static OutputPiece convert_variable(RuleDraft *draft, const Tree *tree) {
    int64_t index = rule_draft_find(draft, tree->name);
    if (index < 0) {
        if (!draft->obstacle) // One that was too many has no entry.
            draft->obstacle = "its output uses a name that is not a leaf of its pattern or an earlier step";
        return (OutputPiece){term_leaf(draft->terms, OP_UNDEF, tree->type, 0), NULL, false};
    }
    const RuleVariable *binding = &draft->variables[index];
    return (OutputPiece){rule_draft_variable(draft, index), binding->nonterminal,
                         binding->kind != BINDING_NONTERMINAL && binding->kind != BINDING_STEP};
}

static OutputPiece convert_set(RuleDraft *draft, const Tree *tree) {
    const Tree *target = tree->children[0];
    if (target->kind != TREE_REGISTER) {
        draft->obstacle = "its output sets something that is not a register";
        return convert(draft, tree->children[1]);
    }
    // A condition has no bank, so it is the flag that it is put in that says how to compute it.
    const SelectionNonterminal *nonterminal = nonterminal_of_register(draft->selection, target->reg, target->type);
    int64_t variable = tree->children[1]->kind == TREE_LEAF ? rule_draft_find(draft, tree->children[1]->name) : -1;
    if (variable >= 0 && draft->variables[variable].kind == BINDING_NONTERMINAL &&
        !draft->variables[variable].nonterminal)
        draft->variables[variable].nonterminal = nonterminal;
    OutputPiece value =
        in_register(draft, convert(draft, tree->children[1]), nonterminal ? nonterminal->bank : NULL, target->type);
    const Term *reg = term_leaf(draft->terms, OP_REGISTER, target->type, target->reg->id);
    return (OutputPiece){term_binary(draft->terms, OP_SET, NULL, reg, value.term), NULL, false};
}

static OutputPiece convert_transform(RuleDraft *draft, const Tree *tree) {
    OutputPiece argument = convert(draft, tree->children[0]);
    const TargetType *type = tree->children[0]->type;
    uint32_t index = formula_transform(draft->terms, tree->record, type ? type->size : 0);
    bool is_symbol =
        term_is(argument.term, OP_VARIABLE) && draft->variables[argument.term->value].kind == BINDING_SYMBOL;
    const TermTransform *transform = &draft->terms->transforms.items[index];
    bool asks = term_has(transform->value, OP_KNOWN_ZEROS) || term_has(transform->value, OP_KNOWN_ONES);
    if (is_symbol && !*transform->spelling && !asks)
        draft->obstacle = "it applies a Transform that has no Spelling to a symbol";
    Term model = {OP_TRANSFORM, tree->type, index, .child_count = 1, .children = &argument.term};
    return (OutputPiece){term_intern(draft->terms, model), NULL, true};
}

// Steps, and the operators on sub-registers.
static OutputPiece convert_compound(RuleDraft *draft, const Tree *tree, Operator op) {
    const Term **children = ARENA_ARRAY(&draft->terms->arena, const Term *, tree->child_count);
    OutputPiece last = {0};
    for (uint32_t i = 0; i < tree->child_count; i++) {
        last = in_register(draft, convert(draft, tree->children[i]), NULL, tree->children[i]->type);
        children[i] = last.term;
    }
    bool is_steps = tree->kind == TREE_STEPS;
    Term model = {op, tree->type, is_steps ? 0 : tree->index->id, .child_count = tree->child_count,
                  .children = children};
    return (OutputPiece){term_intern(draft->terms, model), is_steps ? last.nonterminal : NULL, false};
}

static OutputPiece convert_unnamed(RuleDraft *draft, const Tree *tree) {
    Terms *terms = draft->terms;
    switch (tree->kind) {
    case TREE_INSTRUCTION: return convert_instruction(draft, tree);
    case TREE_FORM:
        return (OutputPiece){rule_draft_form(draft, tree->form, convert_inputs(draft, tree, &tree->form->signature)),
                             nonterminal_of_mode(draft->selection, tree->form->mode), false};
    case TREE_NUMBER: return (OutputPiece){term_leaf(terms, OP_CONSTANT, tree->type, tree->number), NULL, true};
    case TREE_REGISTER:
        return (OutputPiece){term_leaf(terms, OP_REGISTER, tree->type, tree->reg->id),
                             nonterminal_of_register(draft->selection, tree->reg, tree->type), false};
    case TREE_SET: return convert_set(draft, tree);
    case TREE_TRANSFORM: return convert_transform(draft, tree);
    case TREE_STEPS: return convert_compound(draft, tree, OP_STEPS);
    case TREE_EXTRACT_SUBREG: return convert_compound(draft, tree, OP_EXTRACT_SUBREG);
    case TREE_INSERT_SUBREG: return convert_compound(draft, tree, OP_INSERT_SUBREG);
    case TREE_SUBREG_TO_REG: return convert_compound(draft, tree, OP_SUBREG_TO_REG);
    case TREE_IMPLICIT_DEF: break;
    default: draft->obstacle = "its output has an operator where an instruction is wanted";
    }
    return (OutputPiece){term_leaf(terms, OP_UNDEF, tree->type, 0), NULL, false};
}

static OutputPiece convert(RuleDraft *draft, const Tree *tree) {
    if (tree->kind == TREE_LEAF)
        return convert_variable(draft, tree);
    OutputPiece piece = convert_unnamed(draft, tree);
    if (!tree->name || (!tree->child_count && tree->kind != TREE_INSTRUCTION) || piece.is_immediate)
        return piece;
    const Term *variable =
        rule_draft_add_variable(draft, (RuleVariable){BINDING_STEP, tree->name, tree->type, .nonterminal = NULL});
    Term model = {OP_NAME, tree->type, variable->value, .child_count = 1, .children = &piece.term};
    piece.term = term_intern(draft->terms, model);
    return piece;
}

static const Term *flag_leaf(void *context, const Tree *leaf) {
    return term_leaf(context, OP_REGISTER, leaf->type, leaf->reg->id);
}

// The meaning of the form that an output ends in, if that is all flags: they may be set already.
static const Term *flags_of(RuleDraft *draft, const Tree *output) {
    const Tree *last = output->kind == TREE_STEPS ? output->children[output->child_count - 1] : NULL;
    if (!last || last->kind != TREE_FORM || last->child_count)
        return NULL;
    return term_of_tree(draft->terms, draft->selection->typed->forms[last->form->id].meaning.items[0], flag_leaf,
                        draft->terms);
}

static const Term *read_guard(RuleDraft *draft) {
    const Name *names[SELECTION_VARIABLE_LIMIT];
    for (uint32_t i = 0; i < draft->rule.variable_count; i++)
        names[i] = draft->variables[i].name;
    FormulaScope scope = {.variables = names, .variable_count = draft->rule.variable_count};
    return formula_condition(draft->terms, draft->rule.record, "Guard", scope);
}

static void add_pattern(Selection *selection, const TypedPattern *pattern) {
    RuleDraft draft = rule_draft_new(selection, pattern->record);
    const TargetType *type = pattern->pattern->type;
    draft.rule.is_pattern = true;
    draft.rule.features = pattern->features;
    draft.rule.cost = pattern->cost;
    value_as_integer(record_get(pattern->record, "Alignment"), &draft.rule.alignment);
    draft.rule.relaxed_alignment = draft.rule.alignment;
    draft.rule.pattern = rule_draft_pattern(&draft, pattern->pattern);
    draft.rule.guard = read_guard(&draft);
    OutputPiece output = in_register(&draft, convert(&draft, pattern->output), NULL, type);
    draft.rule.output = rule_draft_with_fixed_inputs(&draft, output.term);
    draft.rule.flags = flags_of(&draft, pattern->output);
    if (type)
        draft.rule.result = output.nonterminal && output.nonterminal->type == type
                                ? output.nonterminal
                                : nonterminal_widest(selection, type);

    if (type && !draft.rule.result)
        draft.obstacle = "no class, mode or flag in use holds the type of its result";
    for (uint32_t i = 0; i < draft.rule.variable_count; i++)
        if (draft.variables[i].kind == BINDING_NONTERMINAL && !draft.variables[i].nonterminal)
            draft.obstacle = "no class, mode or flag in use holds the type of one of its variables";
    if (draft.obstacle)
        diagnostics_error(draft.terms->diagnostics, pattern->record->place, NULL, "this rule cannot be selected: %s",
                          draft.obstacle);
    else
        rule_draft_commit(&draft);
}

void pattern_rules_add(Selection *selection) {
    for (uint32_t i = 0; i < selection->typed->pattern_count; i++)
        add_pattern(selection, &selection->typed->patterns[i]);
}
