// Types the effects of an instruction, and the meaning of a form, in tdc's descriptions.
// Each use of an operand has a type of its own, out of those that the operand's class holds.
#include "tdc/infer/inference.h"

#include <string.h>

static const char check[] = "pattern-operand";

// `imm` and `bb` say no more than what kind of operand it is.
static bool agrees_with_declaration(const Record *written, const TargetOperand *operand) {
    return !written || written == operand->record ||
           (operand->kind == TARGET_OPERAND_IMMEDIATE && record_is_named(written, "imm")) ||
           (operand->kind == TARGET_OPERAND_LABEL && record_is_named(written, "bb"));
}

typedef enum { LEAF_IS_READ, LEAF_IS_WRITTEN, LEAF_IS_CALLED } LeafRole;

static void constrain_operand(Inference *inference, Tree *leaf, const TargetSignature *signature, LeafRole role) {
    bool is_written = role == LEAF_IS_WRITTEN;
    Location location = leaf->place.location;
    const Name *name = leaf->name;
    const TargetOperand *operand = target_find_operand(signature, name);
    if (!name) {
        rule_error(inference, location, check, "%s needs the name of an operand, as in %s:$name",
                   leaf->record->name->text, leaf->record->name->text);
    } else if (!operand) {
        if (rule_error(inference, location, check, "the pattern names $%s, which is not an operand", name->text))
            report_suggest_operand(inference->target, signature, name->text, name->length);
    } else if (!agrees_with_declaration(leaf->record, operand)) {
        rule_error(inference, location, check, "$%s is declared as %s, not %s", name->text, operand->record->name->text,
                   leaf->record->name->text);
    } else if (is_written && !operand->is_output && !(inference->sets_inputs && operand->register_class)) {
        rule_error(inference, location, check,
                   "the pattern sets $%s, which is an input; set an output, and tie the two with Constraints",
                   name->text);
    } else if (!is_written && operand->is_output) {
        rule_error(inference, location, check,
                   "the pattern reads $%s, which is an output; read an input, and tie the two with Constraints",
                   name->text);
    } else {
        leaf->operand = operand;
        leaf->record = operand->record;
        constrain_slots(inference, leaf, 1, false);
        // A call goes to a label's address. The simulator knows that too, so its effects may compute with it.
        if ((!inference->is_simulated && role != LEAF_IS_CALLED) || operand->kind != TARGET_OPERAND_LABEL)
            constrain_declared(inference, leaf, operand->record);
    }
}

static void constrain_callee(Inference *inference, Tree *tree, void *signature) {
    if (tree->kind == TREE_LEAF)
        constrain_operand(inference, tree, signature, LEAF_IS_CALLED);
    else
        constrain_effect_value(inference, tree, signature);
}

void constrain_effect_value(Inference *inference, Tree *tree, void *signature) {
    if (tree->kind == TREE_LEAF)
        constrain_operand(inference, tree, signature, LEAF_IS_READ);
    else if (tree->kind == TREE_OPERATOR && strcmp(field_string(tree->record, "Opcode"), "intrinsic") == 0)
        rule_error(inference, tree->place.location, "pattern-syntax",
                   "%s is an Intrinsic, which does not say what happens; state that here, and bind the two with a Pat",
                   tree->record->name->text);
    else if (record_is_named(tree->record, "call") || record_is_named(tree->record, "tailcall"))
        constrain_shared_node(inference, tree, false, constrain_callee, signature);
    else
        constrain_shared_node(inference, tree, false, constrain_effect_value, signature);
}

static void constrain_destination(Inference *inference, Tree *tree, void *signature) {
    if (tree->kind == TREE_LEAF)
        constrain_operand(inference, tree, signature, LEAF_IS_WRITTEN);
    else if (tree->kind == TREE_REGISTER || tree->kind == TREE_EXTRACT_SUBREG)
        constrain_shared_node(inference, tree, false, constrain_destination, signature);
    else
        rule_error(inference, tree->place.location, "pattern-syntax",
                   "only an output operand, a register or a part of one can be set");
}

void constrain_effect(Inference *inference, Tree *tree, const TargetSignature *signature) {
    if (tree->kind != TREE_SET) {
        constrain_effect_value(inference, tree, (void *)signature);
        if (tree->result_count)
            rule_error(inference, tree->place.location, "result-count",
                       "%s is a value, not an effect; say where it goes with (set TARGET, ...)",
                       title_of(inference, tree));
        return;
    }
    constrain_slots(inference, tree, 0, false);
    if (!require_child_count(inference, tree, 2))
        return;
    constrain_effect_value(inference, tree->children[1], (void *)signature);
    constrain_destination(inference, tree->children[0], (void *)signature);
    if (require_value(inference, tree->children[1]))
        problem_relate(&inference->problem, tree->children[1]->first_slot, RELATION_SAME, tree->children[0]->first_slot,
                       reason_at(tree, "it is stored there", NULL));
}

// Expands a dag, and returns the trees that that adds to `alternatives`.
static TypedEffect expand_effect(Inference *inference, const Value *dag) {
    uint32_t first = inference->alternatives.count;
    if (dag)
        expand_alternatives(inference, dag);
    uint32_t count = inference->alternatives.count - first;
    if (!count)
        rule_error(inference, NO_LOCATION, "pattern-syntax",
                   "an effect or a meaning is missing, or is a fragment with no alternative");
    if (inference->has_failed)
        return (TypedEffect){0};
    return (TypedEffect){arena_copy(&inference->target->arena, (const void *)(inference->alternatives.items + first),
                                    count * sizeof(Tree *)),
                         count};
}

// ---- What follows from the typed trees ----

typedef struct {
    Target *target;
    const TargetRegisterList *defs, *uses;
    const TargetType **operand_types;
} EffectSummary;

static void summarise_tree(const EffectSummary *summary, const Tree *tree, bool is_written) {
    if (tree->kind == TREE_LEAF && !summary->operand_types[tree->operand->index])
        summary->operand_types[tree->operand->index] = tree->type;
    if (tree->kind == TREE_REGISTER)
        target_list_register(summary->target, is_written ? summary->defs : summary->uses, tree->reg);
    for (uint32_t i = 0; i < tree->child_count; i++)
        summarise_tree(summary, tree->children[i], is_written || (tree->kind == TREE_SET && i == 0));
}

static const TargetType *const *summarise_effects(EffectSummary summary, const TargetSignature *signature,
                                                  const TypedEffect *effects, uint32_t count) {
    summary.operand_types = ARENA_ARRAY(&summary.target->arena, const TargetType *, signature->operand_count);
    for (uint32_t i = 0; i < count; i++)
        summarise_tree(&summary, effects[i].items[0], false);
    for (uint32_t i = 0; i < signature->operand_count; i++) {
        const TargetOperand *operand = &signature->operands[i];
        if (!summary.operand_types[i])
            summary.operand_types[i] =
                operand->register_class ? operand->register_class->types.items[0] : operand->type;
    }
    return summary.operand_types;
}

static bool destinations_overlap(const Tree *left, const Tree *right) {
    if (left->kind == TREE_EXTRACT_SUBREG && right->kind == TREE_EXTRACT_SUBREG)
        return left->index == right->index && destinations_overlap(left->children[0], right->children[0]);
    if (left->kind == TREE_REGISTER && right->kind == TREE_REGISTER)
        return target_registers_overlap(left->reg, right->reg);
    return left->kind == TREE_LEAF && left->operand == right->operand;
}

static void check_set_once(Inference *inference, const TypedEffect *effects, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const Tree *effect = effects[i].items[0];
        for (uint32_t j = 0; j < i && effect->kind == TREE_SET; j++)
            if (effects[j].items[0]->kind == TREE_SET &&
                destinations_overlap(effects[j].items[0]->children[0], effect->children[0]))
                rule_error(inference, effect->place.location, check,
                           "an earlier effect sets %s too, and effects happen together",
                           title_of(inference, effect->children[0]));
    }
}

TypedInstruction infer_effects(Inference *inference, const TargetInstruction *instruction) {
    const TargetSignature *signature = &instruction->signature;
    const Value *dags = field_list(instruction->record, "Pattern");
    TypedEffect *effects = ARENA_ARRAY(&inference->target->arena, TypedEffect, dags->count);
    inference_begin(inference, instruction->record);
    inference->has_failed = signature->lacks_operands;
    for (uint32_t i = 0; i < dags->count; i++)
        effects[i] = expand_effect(inference, dags->items[i]);
    for (uint32_t i = 0; i < inference->alternatives.count && !inference->has_failed; i++)
        constrain_effect(inference, inference->alternatives.items[i], signature);
    if (inference_finish(inference))
        check_set_once(inference, effects, dags->count);

    uint32_t count = inference->has_failed ? 0 : dags->count;
    ((TargetInstruction *)instruction)->is_faulty |= inference->has_failed;
    EffectSummary summary = {.target = inference->target, .defs = &instruction->defs, .uses = &instruction->uses};
    return (TypedInstruction){instruction, effects, count, summarise_effects(summary, signature, effects, count)};
}

TypedForm infer_form(Inference *inference, const TargetForm *form) {
    inference_begin(inference, form->record);
    inference->has_failed = form->signature.lacks_operands || !form->mode;
    TypedEffect meaning = expand_effect(inference, field_dag(form->record, "Meaning"));
    for (uint32_t i = 0; i < meaning.count && !inference->has_failed; i++) {
        Tree *tree = inference->alternatives.items[i];
        constrain_effect_value(inference, tree, (void *)&form->signature);
        if (require_value(inference, tree) && form->mode)
            constrain_declared(inference, tree, form->mode->record);
    }
    if (!inference_finish(inference))
        meaning.count = 0;
    ((TargetForm *)form)->is_faulty |= inference->has_failed;
    EffectSummary summary = {.target = inference->target, .defs = &form->uses, .uses = &form->uses};
    return (TypedForm){form, meaning, summarise_effects(summary, &form->signature, &meaning, meaning.count ? 1 : 0)};
}
