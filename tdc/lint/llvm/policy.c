// What C++ may excuse in LLVM's descriptions, and how LLVM chooses between two rules.
#include "tdc/lint/llvm/llvm.h"

#include <string.h>

// ---- Registers ----

static bool refuses_repeated_names(const Target *target) {
    return is_since(target, 20);
}

static bool needs_unique_names(const Target *target, const char *field) {
    const Record *parser = target_assembly_parser(target);
    const char *switch_name =
        strcmp(field, "AsmName") == 0 ? "ShouldEmitMatchRegisterName" : "ShouldEmitMatchRegisterAltName";
    return parser && field_flag(parser, switch_name) && !field_flag(parser, "AllowDuplicateRegisterNames");
}

// A target such as WebAssembly numbers no registers, and neither passes values in them nor saves them. A sketch may
// lack all that too, so it counts only if no class offers a choice.
static bool allocates_no_registers(const Target *target) {
    if (records_of_class(target->records, "CalleeSavedRegs").count ||
        records_of_class(target->records, "CallingConv").count)
        return false;
    for (uint32_t i = 0; i < target->registers.count; i++)
        if (field_flag(target->registers.items[i]->record, "HWEncoding"))
            return false;
    for (uint32_t i = 0; i < target->classes.count && !target_has_processors(target); i++)
        if (target->classes.items[i]->members.count > 1)
            return false;
    return true;
}

// ---- Instructions ----

// C++ can make a tie between a register and a part of it work. Before LLVM 22, its own targets had other such ties too,
// in instructions that were never selected.
static bool excuses_tie(const Target *target, const TargetClass *left, const TargetClass *right) {
    for (uint32_t i = 0; i < left->members.count; i++)
        for (uint32_t j = 0; j < right->members.count; j++)
            if (target_registers_overlap(left->members.items[i], right->members.items[j]))
                return true;
    return !is_since(target, 22);
}

// C++ replaces these with others before anything is printed.
static bool is_rewritten(const TargetInstruction *instruction) {
    return instruction_is_pseudo(instruction) || instruction_has(instruction, TRAIT_CODE_GENERATOR_ONLY) ||
           instruction->signature.piece_count < 2;
}

// ---- Features ----

static bool needs_something(RecordList features) {
    for (uint32_t i = 0; i < features.count; i++)
        if (!feature_is_always_true(features.items[i]))
            return true;
    return false;
}

// Whether the tree can arise on any subtarget: it has only LLVM's own operators, no C++, and types that some
// instruction with no predicate yields.
static bool is_universal(const Target *target, const Tree *tree, const bool *is_basic_type) {
    if (tree->kind == TREE_COMPLEX || (tree->type && !is_basic_type[tree->type->id]))
        return false;
    if (tree->kind == TREE_OPERATOR && strncmp(field_string(tree->record, "Opcode"), "ISD::", strlen("ISD::")) != 0)
        return false;
    for (const TreePredicate *predicate = tree->predicates; predicate; predicate = predicate->next)
        if (*field_string(predicate->fragment, "PredicateCode") || *field_string(predicate->fragment, "ImmediateCode"))
            return false;
    for (uint32_t i = 0; i < tree->child_count; i++)
        if (!is_universal(target, tree->children[i], is_basic_type))
            return false;
    return true;
}

// Vectors and wide scalars are often legal only with a feature, even where an instruction for them states none.
static void find_basic_types(const Target *target, bool *is_basic_type) {
    enum { WORD_SIZE = 32 };
    bool has_any = false;
    bool has_word = false;
    for (uint32_t i = 0; i < target->instructions.count; i++) {
        const TargetInstruction *instruction = target->instructions.items[i];
        const TargetClass *class =
            instruction->signature.output_count ? instruction->signature.operands[0].register_class : NULL;
        if (!class || needs_something(instruction->signature.features) || instruction_is_pseudo(instruction))
            continue;
        is_basic_type[class->types.items[0]->id] = has_any = true;
        has_word |= class->types.items[0]->size == WORD_SIZE;
    }
    for (uint32_t i = 0; i < target->types.count; i++) {
        const TargetType *type = target->types.items[i];
        is_basic_type[i] = !has_any || type == target->other_type || record_is_named(type->record, "iPTR") ||
                           (type->size && is_basic_type[i] && !type->lanes && (type->size <= WORD_SIZE || !has_word));
    }
}

// A predicate is C++, so one may imply any other, and C++ may keep a node or a type from ever reaching a rule. A rule
// is therefore checked only if it has no predicate and its pattern can arise on every subtarget.
static void excuse_features(const TypedRules *rules, bool *is_excused) {
    const Target *target = rules->target;
    bool is_basic_type[TARGET_TYPE_LIMIT] = {0};
    find_basic_types(target, is_basic_type);
    for (uint32_t i = 0; i < rules->pattern_count; i++) {
        const TypedPattern *pattern = rule_in_turn(rules, i);
        is_excused[i] = needs_something(pattern->features) ||
                        (uint32_t)__builtin_popcount(pattern->hardware_modes) != target->hardware_modes.count ||
                        !is_universal(target, pattern->pattern, is_basic_type);
    }
}

// ---- Which rule wins ----

// The sum of a field over the instructions of an output.
static int64_t total(const Tree *tree, const char *field) {
    int64_t sum = tree->kind == TREE_INSTRUCTION ? field_integer(tree->record, field, 0) : 0;
    for (uint32_t i = 0; i < tree->child_count; i++)
        sum += total(tree->children[i], field);
    return sum;
}

static const char *advantage(const TypedPattern *winner, const TypedPattern *loser) {
    enum { INSERTER_COST = 10 };
    // GlobalISel has only the loser.
    if (field_flag(winner->record, "GISelShouldIgnore") && !field_flag(loser->record, "GISelShouldIgnore"))
        return NULL;
    int64_t complexity =
        field_integer(winner->record, "AddedComplexity", 0) - field_integer(loser->record, "AddedComplexity", 0);
    if (complexity)
        return complexity > 0 ? "has a higher AddedComplexity" : NULL;
    int64_t cost =
        winner->cost - loser->cost +
        INSERTER_COST * (total(winner->output, "usesCustomInserter") - total(loser->output, "usesCustomInserter"));
    if (cost)
        return cost < 0 ? "costs less" : NULL;
    int64_t size = total(winner->output, "CodeSize") - total(loser->output, "CodeSize");
    if (size)
        return size < 0 ? "has a smaller CodeSize" : NULL;
    return winner->record->index < loser->record->index ? "comes first" : NULL;
}

const LintPolicy llvm_lint_policy = {
    .scope = LINT_ON_LLVM,
    .refuses_repeated_parts = true,
    .refuses_repeated_names = refuses_repeated_names,
    .named_classes = (const char *const[]){"Processor", "SubtargetFeature", NULL},
    .needs_unique_names = needs_unique_names,
    .check_parts = check_llvm_register_parts,
    .check_sets = check_other_register_sets,
    .excuses_few_registers = allocates_no_registers,
    .excuses_tie = excuses_tie,
    .excuses_assembly = is_rewritten,
    .excuse_features = excuse_features,
    .advantage = advantage,
    .how_to_win = "raise its AddedComplexity",
};
