#include "tdc/rules/rule_draft.h"

#include "tdc/target/fields.h"

RuleDraft rule_draft_new(Selection *selection, const Record *record) {
    return (RuleDraft){.selection = selection,
                       .terms = &selection->terms,
                       .rule = {.record = record, .alignment = 1, .relaxed_alignment = 1}};
}

RecordList rule_features_join(Selection *selection, RecordList left, RecordList right) {
    const Record **items = ARENA_ARRAY(&selection->terms.arena, const Record *, left.count + right.count);
    for (uint32_t i = 0; i < left.count + right.count; i++)
        items[i] = i < left.count ? left.items[i] : right.items[i - left.count];
    return (RecordList){items, left.count + right.count};
}

int64_t rule_draft_find(const RuleDraft *draft, const Name *name) {
    for (uint32_t i = 0; name && i < draft->rule.variable_count; i++)
        if (draft->variables[i].name == name)
            return i;
    return -1;
}

const Term *rule_draft_variable(RuleDraft *draft, int64_t index) {
    return term_leaf(draft->terms, OP_VARIABLE, draft->variables[index].type, index);
}

const Term *rule_draft_add_variable(RuleDraft *draft, RuleVariable binding) {
    if (draft->rule.variable_count == SELECTION_VARIABLE_LIMIT)
        draft->obstacle = "it has more than 16 variables";
    else
        draft->variables[draft->rule.variable_count++] = binding;
    return rule_draft_variable(draft, draft->rule.variable_count - 1);
}

static const Term *bind_register(RuleDraft *draft, const Tree *leaf) {
    if (leaf->reg->is_reserved)
        return term_leaf(draft->terms, OP_REGISTER, leaf->type, leaf->reg->id);
    for (uint32_t i = 0; i < draft->rule.variable_count; i++)
        if (draft->variables[i].reg == leaf->reg)
            return rule_draft_variable(draft, i);
    const SelectionNonterminal *nonterminal = nonterminal_of_register(draft->selection, leaf->reg, leaf->type);
    return rule_draft_add_variable(
        draft, (RuleVariable){BINDING_NONTERMINAL, leaf->name, leaf->type, nonterminal, .reg = leaf->reg});
}

static RuleVariable binding_of(RuleDraft *draft, const Tree *leaf) {
    const Selection *selection = draft->selection;
    const TargetOperand *operand = leaf->operand;
    RuleVariable binding = {BINDING_NONTERMINAL, leaf->name, leaf->type,
                            .nonterminal = nonterminal_widest(selection, leaf->type)};
    if (!operand)
        return binding;
    switch (operand->kind) {
    case TARGET_OPERAND_REGISTER:
        binding.nonterminal = nonterminal_of_bank(selection, operand->register_class, leaf->type);
        break;
    case TARGET_OPERAND_MODE: binding.nonterminal = nonterminal_of_mode(selection, operand->mode); break;
    case TARGET_OPERAND_LABEL: binding.kind = BINDING_LABEL; break;
    default:
        binding.kind = operand->kind == TARGET_OPERAND_SYMBOL ? BINDING_SYMBOL : BINDING_CONSTANT;
        binding.accepts =
            formula_condition(draft->terms, operand->record, "Accepts", (FormulaScope){.width = leaf->type->size});
    }
    binding.nonterminal = binding.kind == BINDING_NONTERMINAL ? binding.nonterminal : NULL;
    return binding;
}

static const Term *bind_leaf(void *context, const Tree *leaf) {
    RuleDraft *draft = context;
    if (leaf->kind == TREE_REGISTER)
        return bind_register(draft, leaf);
    int64_t known = rule_draft_find(draft, leaf->name);
    if (known < 0)
        return rule_draft_add_variable(draft, binding_of(draft, leaf));
    if (draft->variables[known].type != leaf->type)
        draft->obstacle = "it reads one operand at two types";
    return rule_draft_variable(draft, known);
}

const Term *rule_draft_pattern(RuleDraft *draft, const Tree *tree) {
    static const Operator never_in_ir[] = {OP_SET,           OP_NEXT_ADDRESS, OP_EXTRACT_SUBREG, OP_INSERT_SUBREG,
                                           OP_SUBREG_TO_REG, OP_LIST_LENGTH,  OP_LIST_POSITION};
    if (tree->kind == TREE_OPERATOR && name_is(tree->record->name, "ret"))
        return term_leaf(draft->terms, OP_RET, NULL, 0);
    const Term *pattern = term_of_tree(draft->terms, tree, bind_leaf, draft);
    for (size_t i = 0; i < COUNT_OF(never_in_ir); i++)
        if (term_has(pattern, never_in_ir[i]))
            draft->obstacle = "its pattern has an operator that only effects and outputs can have";
    for (uint32_t i = 0; i < pattern->child_count; i++)
        if (term_has(pattern->children[i], OP_INTRINSIC))
            draft->obstacle = "an Intrinsic can only be the root of a pattern";
    return pattern;
}

// Computing a flag may take any fixed register, while filling one takes only a copy. So flags come first.
const Term *rule_draft_with_fixed_inputs(RuleDraft *draft, const Term *output) {
    const Term *steps[SELECTION_VARIABLE_LIMIT + 1];
    uint32_t count = 0;
    for (int flags = 1; flags >= 0; flags--) {
        for (uint32_t i = 0; i < draft->rule.variable_count; i++) {
            const RuleVariable *binding = &draft->variables[i];
            if (binding->reg && (binding->type->size == 1) == flags)
                steps[count++] = term_binary(draft->terms, OP_SET, NULL,
                                             term_leaf(draft->terms, OP_REGISTER, binding->type, binding->reg->id),
                                             rule_draft_variable(draft, i));
        }
    }
    if (!count)
        return output;
    steps[count++] = output;
    return term_intern(draft->terms, (Term){OP_STEPS, output->type, .child_count = count, .children = steps});
}

static bool is_skip(const TargetSignature *signature) {
    for (uint32_t i = 0; i < signature->operand_count; i++)
        if (signature->operands[i].is_skip)
            return true;
    return false;
}

static int64_t entry_bytes(const TargetOperand *pooled) {
    int64_t stated = field_integer(pooled->record, "EntrySize", 0);
    return stated > 0 && stated <= 8 ? stated : pooled->type ? pooled->type->size / 8 : 0;
}

const Term *rule_draft_instruction(RuleDraft *draft, const TargetInstruction *instruction, uint32_t result,
                                   const TargetType *type, const Term *const *inputs) {
    enum { PLAIN_COST = 4 };
    const TargetSignature *signature = &instruction->signature;
    for (uint32_t i = signature->output_count; i < signature->operand_count; i++) {
        const Term *input = inputs[i - signature->output_count];
        if (signature->operands[i].tied_to && term_is(input, OP_VARIABLE))
            draft->variables[input->value].is_overwritten = true;
        draft->rule.bytes += signature->operands[i].is_pooled ? entry_bytes(&signature->operands[i]) : 0;
    }
    // What a skip costs beyond a plain instruction is the jump that it skips, which takes room too.
    draft->rule.spent += is_skip(signature) && signature->cost > PLAIN_COST ? PLAIN_COST : signature->cost;
    draft->rule.bytes += signature->size;
    if (instruction->alignment > draft->rule.alignment)
        draft->rule.alignment = instruction->alignment;
    if (instruction->relaxed_alignment > draft->rule.relaxed_alignment)
        draft->rule.relaxed_alignment = instruction->relaxed_alignment;
    if (instruction->ordering)
        draft->rule.ordering = instruction->ordering;
    return term_intern(draft->terms,
                       (Term){OP_INSTRUCTION, type, draft->selection->variants.first_of_instruction[instruction->id],
                              result, signature->operand_count - signature->output_count, inputs});
}

const Term *rule_draft_form(RuleDraft *draft, const TargetForm *form, const Term *const *inputs) {
    const Variants *variants = &draft->selection->variants;
    draft->rule.spent += form->signature.cost;
    draft->rule.bytes += form->signature.size;
    return term_intern(draft->terms,
                       (Term){OP_FORM, form->mode->type, variants->first_of_form[form->id],
                              variants->count_of_mode[form->mode->id], form->signature.operand_count, inputs});
}

enum { MOST_ORDERS = 16 };

typedef struct {
    const Term *items[MOST_ORDERS];
    uint32_t count;
} Orders;

static const RuleVariable *binding_at(const RuleDraft *draft, const Term *term) {
    return term_is(term, OP_VARIABLE) ? &draft->variables[term->value] : NULL;
}

static uint32_t occurrences(const Term *term, const Term *part) {
    uint32_t count = term == part;
    for (uint32_t i = 0; i < term->child_count; i++)
        count += occurrences(term->children[i], part);
    return count;
}

// Lowering puts constants on the right, and two plain registers of one bank match either way round.
static bool worth_swapping(const RuleDraft *draft, const Term *term) {
    if (!term_commutes(term) || term->children[0] == term->children[1])
        return false;
    const RuleVariable *left = binding_at(draft, term->children[0]);
    const RuleVariable *right = binding_at(draft, term->children[1]);
    if (term_is(term->children[1], OP_CONSTANT) || (right && right->kind == BINDING_CONSTANT))
        return false;
    return !left || !right || left->nonterminal != right->nonterminal ||
           left->is_overwritten != right->is_overwritten || draft->rule.guard ||
           occurrences(draft->rule.pattern, term->children[0]) + occurrences(draft->rule.pattern, term->children[1]) >
               2;
}

static void add_order(RuleDraft *draft, Orders *orders, const Term *term, uint32_t index, const Term *first,
                      const Term *second) {
    const Term **children = ARENA_ARRAY(&draft->terms->arena, const Term *, term->child_count);
    for (uint32_t i = 0; i < term->child_count; i++)
        children[i] = i == index ? first : second && i == index + 1 ? second : term->children[i];
    Term model = *term;
    model.children = children;
    if (orders->count < MOST_ORDERS)
        orders->items[orders->count++] = term_intern(draft->terms, model);
}

static Orders orders_of(RuleDraft *draft, const Term *term) {
    Orders orders = {{term}, 1};
    for (uint32_t i = 0; i < term->child_count; i++) {
        Orders inner = orders_of(draft, term->children[i]);
        for (uint32_t known = orders.count, j = 0; j < known; j++)
            for (uint32_t k = 1; k < inner.count; k++)
                add_order(draft, &orders, orders.items[j], i, inner.items[k], NULL);
    }
    for (uint32_t known = worth_swapping(draft, term) ? orders.count : 0, j = 0; j < known; j++)
        add_order(draft, &orders, orders.items[j], 0, orders.items[j]->children[1], orders.items[j]->children[0]);
    return orders;
}

void rule_draft_commit(RuleDraft *draft) {
    Selection *selection = draft->selection;
    SelectionRule rule = draft->rule;
    rule.variables = arena_copy(&draft->terms->arena, draft->variables, rule.variable_count * sizeof(RuleVariable));
    Orders orders = orders_of(draft, rule.pattern);
    for (uint32_t i = 0; i < orders.count; i++) {
        rule.pattern = orders.items[i];
        rule.order = selection->rules.count;
        ARRAY_PUSH(&selection->rules, rule);
    }
}
