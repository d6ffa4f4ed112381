// Infers the types of every rule of a description, and writes them into its trees.
#include "tdc/infer/inference.h"
#include "tdc/target/dialect.h"

#include <inttypes.h>

bool rule_error(Inference *inference, Location location, const char *check, const char *format, ...) {
    if (inference->has_failed)
        return false;
    inference->has_failed = true;
    va_list arguments;
    va_start(arguments, format);
    bool shown =
        report_finding(inference->target, SEVERITY_ERROR, inference->record, location, check, format, arguments);
    va_end(arguments);
    return shown;
}

void inference_begin(Inference *inference, const Record *record) {
    inference->record = record;
    inference->has_failed = false;
    inference->node_count = 0;
    inference->alternatives.count = inference->named.count = 0;
    problem_reset(&inference->problem);
}

// Solves for each hardware mode that differs from the default. A contradiction is no error while one is left.
static uint32_t solve_hardware_modes(Inference *inference) {
    Problem *problem = &inference->problem;
    const TargetType *pointer = inference->pointer_type;
    uint32_t slot_count = problem->slots.count;
    uint32_t hardware_mode_count = inference->domains.hardware_mode_count;
    uint32_t solved = 0;
    ARRAY_ENSURE_CAPACITY(&inference->solutions, (size_t)slot_count * hardware_mode_count + 1);
    for (uint32_t hardware_mode = 0; hardware_mode < hardware_mode_count; hardware_mode++) {
        const TargetType **types = inference->solutions.items + (size_t)hardware_mode * slot_count;
        if (hardware_mode && !(problem->hardware_modes >> hardware_mode & 1)) {
            solved |= (solved & 1) << hardware_mode;
            for (SlotId slot = 0; slot < slot_count; slot++)
                types[slot] = inference->solutions.items[slot];
            continue;
        }
        SolverOutcome outcome = problem_solve(problem, hardware_mode);
        if (outcome == AMBIGUOUS || outcome == UNTYPED) {
            problem_explain(problem, outcome, inference->record);
            return 0;
        }
        solved |= (uint32_t)(outcome == SOLVED) << hardware_mode;
        for (SlotId slot = 0; outcome == SOLVED && slot < slot_count; slot++) {
            const TargetType *type = problem_type(problem, slot);
            types[slot] = type ? type : pointer;
        }
    }
    if (!solved)
        problem_explain(problem, problem_solve(problem, 0), inference->record);
    return solved;
}

static void write_types(Inference *inference, Tree *tree, uint32_t hardware_modes) {
    uint32_t slot_count = inference->problem.slots.count;
    uint32_t hardware_mode_count = inference->domains.hardware_mode_count;
    const TargetType *const *types = inference->solutions.items + tree->first_slot;
    tree->type = types[(size_t)__builtin_ctz(hardware_modes) * slot_count];
    bool varies = tree->result_count > 1;
    for (uint32_t hardware_mode = 0; hardware_mode < hardware_mode_count; hardware_mode++)
        varies |= hardware_modes >> hardware_mode & 1 && types[(size_t)hardware_mode * slot_count] != tree->type;
    if (!varies)
        return;
    const TargetType **all =
        ARENA_ARRAY(&inference->target->arena, const TargetType *, hardware_mode_count * tree->result_count);
    for (uint32_t hardware_mode = 0; hardware_mode < hardware_mode_count; hardware_mode++)
        for (uint32_t result = 0; hardware_modes >> hardware_mode & 1 && result < tree->result_count; result++)
            all[hardware_mode * tree->result_count + result] = types[(size_t)hardware_mode * slot_count + result];
    tree->all_types = all;
}

static bool number_fits(int64_t number, uint32_t bits) {
    return bits == 0 || bits >= 64 ||
           (number >= -((int64_t)1 << (bits - 1)) && (number < 0 || (uint64_t)number >> bits == 0));
}

static void finish_number(Inference *inference, Tree *tree, uint32_t hardware_modes) {
    bool fits = false;
    for (uint32_t hardware_mode = 0; hardware_mode < inference->domains.hardware_mode_count; hardware_mode++)
        fits |= hardware_modes >> hardware_mode & 1 &&
                number_fits(tree->number, tree_type(tree, hardware_mode, 0)->element->size);
    uint32_t bits = tree->type->element->size;
    const char *const check = "constant-too-wide";
    if (!fits && inference->policy->excuses_wide_numbers && inference->policy->excuses_wide_numbers(inference->target))
        report_warning(inference->target, inference->record, tree->place.location, check,
                       "%" PRId64 " does not fit in %s, and LLVM 20 will refuse it", tree->number,
                       tree->type->element->name);
    else if (!fits && !cascades_hide_consequence(&inference->problem.cascades))
        rule_error(inference, tree->place.location, check,
                   "%" PRId64 " does not fit in %s, as a signed or an unsigned number", tree->number,
                   tree->type->element->name);
    else if (fits && inference->policy->sign_extends_numbers && bits > 0 && bits < 64 &&
             tree->number >= (int64_t)1 << (bits - 1))
        tree->number = (int64_t)((uint64_t)tree->number - ((uint64_t)1 << bits));
}

uint32_t inference_finish(Inference *inference) {
    if (inference->has_failed)
        return 0;
    Problem *problem = &inference->problem;
    uint32_t hardware_modes = solve_hardware_modes(inference);
    if (!hardware_modes) {
        inference->has_failed = true;
        return 0;
    }
    for (SlotId slot = 0; slot < problem->slots.count; slot++) {
        Tree *tree = problem->slots.items[slot].tree;
        if (problem->slots.items[slot].result == 0)
            write_types(inference, tree, hardware_modes);
        if (tree->kind == TREE_NUMBER)
            finish_number(inference, tree, hardware_modes);
    }
    return inference->has_failed ? 0 : hardware_modes;
}

static int64_t output_cost(const Tree *tree) {
    int64_t cost = tree->kind == TREE_INSTRUCTION ? tree->instruction->signature.cost
                   : tree->kind == TREE_FORM      ? tree->form->signature.cost
                                                  : 0;
    for (uint32_t i = 0; i < tree->child_count; i++)
        cost += output_cost(tree->children[i]);
    return cost;
}

void inference_add_pattern(Inference *inference, const Tree *pattern, const Tree *output, uint32_t hardware_modes) {
    const Record *record = inference->record;
    int64_t added = inference->target->dialect->states_costs ? field_integer(record, "AddedCost", 0) : 0;
    if (added < INT16_MIN || added > UINT16_MAX || output_cost(output) + added < 0) {
        rule_error(inference, field_location(record, "AddedCost"), NULL,
                   "AddedCost must be at most %d, and must not make the rule's cost negative", UINT16_MAX);
        return;
    }
    ARRAY_PUSH(&inference->patterns,
               (TypedPattern){record, pattern, output, target_read_features(inference->target, record),
                              output_cost(output) + added, hardware_modes});
}

const TypedRules *rules_infer(Target *target) {
    static const InferencePolicy *const policies[DIALECT_COUNT] = {[DIALECT_TDC] = &tdc_inference_policy,
                                                                   [DIALECT_LLVM] = &llvm_inference_policy};
    const InferencePolicy *policy = policies[target->dialect->id];
    Arena *arena = &target->arena;
    TypedForm *forms = ARENA_ARRAY(arena, TypedForm, target->forms.count);
    TypedInstruction *instructions = ARENA_ARRAY(arena, TypedInstruction, target->instructions.count);
    Inference inference = {.target = target, .policy = policy, .instructions = instructions, .forms = forms};
    inference.digests = ARENA_ARRAY(arena, const void *, records_defs(target->records).count);
    inference.pointer_type = target_type(target, records_def(target->records, "iPTR"));
    inference.null_fragment = records_def(target->records, "null_frag");
    inference.any_node = records_def(target->records, "node");
    inference.register_sequence = records_def(target->records, "REG_SEQUENCE");
    inference.insertion = records_def(target->records, "INSERT_SUBREG");
    inference.number_type = target_find_type(target, false, 32, 0);
    domains_build(&inference.domains, target, policy);
    inference.problem.domains = &inference.domains;

    for (uint32_t i = 0; i < target->forms.count; i++)
        forms[i] = infer_form(&inference, target->forms.items[i]);
    for (uint32_t i = 0; i < target->instructions.count; i++)
        instructions[i] = policy->infer_instruction(&inference, target->instructions.items[i]);
    RecordList patterns = records_of_class(target->records, "Pattern");
    for (uint32_t i = 0; i < patterns.count; i++)
        policy->infer_pattern(&inference, patterns.items[i]);

    TypedRules rules = {
        .target = target, .instructions = instructions, .forms = forms, .pattern_count = inference.patterns.count};
    if (target->dialect->is_complete)
        infer_behaviours(&inference, &rules);
    if (rules.pattern_count)
        rules.patterns = arena_copy(arena, inference.patterns.items, rules.pattern_count * sizeof(TypedPattern));
    cascades_finish(&inference.problem.cascades, target);
    problem_free(&inference.problem);
    map_free(&inference.profiles);
    ARRAY_FREE(&inference.patterns);
    ARRAY_FREE(&inference.alternatives);
    ARRAY_FREE(&inference.named);
    ARRAY_FREE(&inference.choices);
    ARRAY_FREE(&inference.solutions);
    return arena_copy(arena, &rules, sizeof rules);
}

bool description_build(Description *description, Records *records, Diagnostics *diagnostics) {
    uint32_t errors = diagnostics->error_count;
    Target *target = target_build(records, diagnostics);
    *description = (Description){target, target ? rules_infer(target) : NULL};
    if (target && target->dialect->is_complete && report_error_count(target) && errors == diagnostics->error_count)
        report_error(target, target->record, NO_LOCATION, NULL,
                     "the description has errors that were silenced, and cannot be used until they are mended");
    return target && errors == diagnostics->error_count;
}

void description_free(Description *description) {
    target_free(description->target);
    *description = (Description){0};
}
