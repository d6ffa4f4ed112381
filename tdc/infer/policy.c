// How the rules of tdc's own descriptions are typed.
#include "tdc/infer/inference.h"

static TreeKind kind_of_def(const Target *target, const Record *record, bool is_named) {
    static const struct {
        const char *name;
        TreeKind kind;
    } keywords[] = {
        {"steps", TREE_STEPS},
        {"EXTRACT_SUBREG", TREE_EXTRACT_SUBREG},
        {"INSERT_SUBREG", TREE_INSERT_SUBREG},
        {"SUBREG_TO_REG", TREE_SUBREG_TO_REG},
        {"IMPLICIT_DEF", TREE_IMPLICIT_DEF},
    };
    if (target_is(target, record, ROLE_CLASS | ROLE_OPERAND) || (is_named && target_is(target, record, ROLE_TYPE)))
        return TREE_LEAF;
    for (size_t i = 0; i < COUNT_OF(keywords) && !target_is(target, record, UINT32_MAX); i++)
        if (record_is_named(record, keywords[i].name))
            return keywords[i].kind;
    return TREE_RECORD;
}

// So one cast is enough for an operand that several effects use in the same way.
static bool is_same_operand(const Slot *open, const Tree *other) {
    return open->tree->operand && open->tree->operand == other->operand;
}

const InferencePolicy tdc_inference_policy = {
    .kind_of_def = kind_of_def,
    .casts_are_nodes = true,
    .has_steps = true,
    .most_results = 1,
    .classes_only_break_ties = true,
    .may_follow = is_same_operand,
    .sign_extends_numbers = true,
    .infer_instruction = infer_effects,
    .infer_pattern = infer_pattern,
};
