// Finds rules that can never win, because another matches exactly the same and is always preferred.
//
// Patterns are grouped by a hash that ignores what their variables are called. Rules that merely overlap are left
// alone: which of those wins depends on the program. So are rules that give the same output, since nothing is lost.
#include "tdc/lint/checks.h"
#include "tdc/support/hash.h"
#include "tdc/support/map.h"

typedef struct Contender {
    TypedPattern rule;
    uint64_t hash;
    const struct Contender *first_alike, *next_alike; // with the same hash
} Contender;

typedef ARRAY(Contender) Contenders;
typedef ARRAY(const Name *) NameArray;

// ---- Equal patterns ----

static uint64_t hash_tree(uint64_t hash, const Tree *tree) {
    hash = hash_mix(hash_pointer(hash, tree->operand ? tree->operand->record : tree->record),
                    tree->kind == TREE_NUMBER ? (uint64_t)tree->number : 0);
    if (!tree->all_types)
        hash = hash_pointer(hash, tree->type);
    for (uint32_t i = 0; i < tree->child_count; i++)
        hash = hash_tree(hash, tree->children[i]);
    return hash;
}

typedef struct {
    uint32_t hardware_modes;
    NameArray left, right; // of the nodes so far
} Comparison;

static uint32_t first_use(const NameArray *names, const Name *name) {
    uint32_t i = name ? 0 : names->count;
    while (i < names->count && names->items[i] != name)
        i++;
    return i;
}

static bool same_predicates(const TreePredicate *left, const TreePredicate *right) {
    for (; left && right && left->fragment == right->fragment; right = right->next)
        left = left->next;
    return !left && !right;
}

static bool same_tree(Comparison *comparison, const Tree *left, const Tree *right) {
    if (left->kind != right->kind || left->child_count != right->child_count ||
        left->result_count != right->result_count ||
        (left->operand ? left->operand->record : left->record) !=
            (right->operand ? right->operand->record : right->record) ||
        left->number != right->number || !same_predicates(left->predicates, right->predicates) ||
        first_use(&comparison->left, left->name) != first_use(&comparison->right, right->name))
        return false;
    ARRAY_PUSH(&comparison->left, left->name);
    ARRAY_PUSH(&comparison->right, right->name);
    for (uint32_t hardware_modes = comparison->hardware_modes; hardware_modes; hardware_modes &= hardware_modes - 1)
        for (uint32_t i = 0, hardware_mode = (uint32_t)__builtin_ctz(hardware_modes); i < left->result_count; i++)
            if (tree_type(left, hardware_mode, i) != tree_type(right, hardware_mode, i))
                return false;
    for (uint32_t i = 0; i < left->child_count; i++)
        if (!same_tree(comparison, left->children[i], right->children[i]))
            return false;
    return true;
}

// Goes on from a comparison of two patterns, whose variables then correspond.
static bool same_output(const Comparison *comparison, const Tree *left, const Tree *right) {
    if (left->name && right->name && !left->child_count && !right->child_count)
        return first_use(&comparison->left, left->name) == first_use(&comparison->right, right->name);
    if (left->kind != right->kind || left->child_count != right->child_count || left->record != right->record ||
        left->number != right->number)
        return false;
    for (uint32_t i = 0; i < left->child_count; i++)
        if (!same_output(comparison, left->children[i], right->children[i]))
            return false;
    return true;
}

// The rule of an effect has an output with no operands written out.
static bool repeats_effect(const TypedPattern *winner, const TypedPattern *loser) {
    bool is_same = winner->output->record == loser->output->record && !winner->output->child_count;
    for (uint32_t i = 0; is_same && i < loser->output->child_count; i++)
        is_same = !loser->output->children[i]->child_count;
    return is_same;
}

static bool gives_the_same(const TypedPattern *winner, const TypedPattern *loser) {
    Comparison comparison = {0};
    same_tree(&comparison, winner->pattern, loser->pattern);
    bool is_same = repeats_effect(winner, loser) || same_output(&comparison, winner->output, loser->output);
    ARRAY_FREE(&comparison.left);
    ARRAY_FREE(&comparison.right);
    return is_same;
}

static const TargetClass *result_class(const Tree *output) {
    return output->kind == TREE_INSTRUCTION && output->instruction->signature.output_count
               ? output->instruction->signature.operands[0].register_class
               : NULL;
}

// Such a rule is for atomic operations alone.
static bool is_ordered(const Tree *output) {
    return output->kind == TREE_INSTRUCTION && output->instruction->ordering;
}

// tdc's selector and GlobalISel both choose by where the value is wanted, so the classes of the results count too.
static bool applies_whenever(const TypedPattern *winner, const TypedPattern *loser) {
    if (!features_include_all(loser->features, winner->features))
        return false;
    if (loser->hardware_modes & ~winner->hardware_modes || result_class(winner->output) != result_class(loser->output))
        return false;
    if (is_ordered(winner->output) || is_ordered(loser->output))
        return false;
    Comparison comparison = {.hardware_modes = loser->hardware_modes};
    bool is_same = same_tree(&comparison, winner->pattern, loser->pattern);
    ARRAY_FREE(&comparison.left);
    ARRAY_FREE(&comparison.right);
    return is_same;
}

// ---- Which is preferred ----

// Whether an output costs just what its instructions do, wherever it is used: it leaves its value in an output operand,
// has no constant to select in turn, and ties, clobbers and aligns nothing.
static bool is_plain(const Tree *tree) {
    if (tree->kind != TREE_INSTRUCTION)
        return tree->kind == TREE_LEAF || tree->kind == TREE_NUMBER || tree->kind == TREE_TRANSFORM;
    const TargetInstruction *instruction = tree->instruction;
    const TargetSignature *signature = &instruction->signature;
    if (instruction->defs.count || instruction->uses.count || instruction->alignment > 1)
        return false;
    for (uint32_t i = 0; i < tree->child_count; i++) {
        const TargetOperand *operand = &signature->operands[signature->output_count + i];
        const Tree *input = tree->children[i];
        const TargetClass *class = input->kind == TREE_INSTRUCTION && input->instruction->signature.output_count
                                       ? input->instruction->signature.operands[0].register_class
                                   : input->operand ? input->operand->register_class
                                                    : NULL;
        if (operand->tied_to || operand->register_class != class || !is_plain(input))
            return false;
    }
    return true;
}

const char *advantage_by_cost(const TypedPattern *winner, const TypedPattern *loser) {
    const Value *guard = field_dag(winner->record, "Guard");
    bool is_guarded = guard && (guard->count || !record_is_named(value_as_def(dag_operator(guard)), "all"));
    if (is_guarded || winner->output->kind != TREE_INSTRUCTION || loser->output->kind != TREE_INSTRUCTION ||
        !is_plain(winner->output))
        return NULL;
    if (winner->cost != loser->cost)
        return winner->cost < loser->cost ? "costs less" : NULL;
    return winner < loser ? "costs the same and comes first" : NULL;
}

// ---- The check ----

static void add_contender(Contenders *contenders, TypedPattern rule) {
    ARRAY_PUSH(contenders, (Contender){.rule = rule, .hash = hash_tree(0, rule.pattern)});
}

static void link_alike(const Contenders *contenders) {
    Map last_by_hash = {0};
    for (uint32_t i = 0; i < contenders->count; i++) {
        Contender *contender = &contenders->items[i];
        Contender *last = map_get(&last_by_hash, contender->hash);
        contender->first_alike = last ? last->first_alike : contender;
        if (last)
            last->next_alike = contender;
        map_put(&last_by_hash, contender->hash, contender);
    }
    map_free(&last_by_hash);
}

// An instruction with one effect is a rule too, and may shadow a Pat. It is never reported as shadowed itself, since a
// Pat's output may still use it.
static void add_effect(Contenders *contenders, const TypedInstruction *typed, Arena *arena) {
    const TargetInstruction *instruction = typed->instruction;
    const TargetSignature *signature = &instruction->signature;
    if (typed->effect_count != 1 || instruction->has_side_effects || instruction->is_short_form)
        return;
    const Tree *effect = typed->effects[0].items[0];
    for (uint32_t i = 0; i < signature->operand_count; i++)
        if (signature->operands[i].tied_to)
            return;
    if (effect->kind == TREE_SET && (effect->children[0]->kind != TREE_LEAF || signature->output_count != 1))
        return;
    Tree output = {.kind = TREE_INSTRUCTION, .record = instruction->record, .instruction = instruction};
    TypedPattern rule = {instruction->record,
                         effect->kind == TREE_SET ? effect->children[1] : effect,
                         arena_copy(arena, &output, sizeof output),
                         signature->features,
                         signature->cost,
                         1};
    add_contender(contenders, rule);
}

static const char *output_title(const Tree *output) {
    return output->kind == TREE_INSTRUCTION || output->kind == TREE_FORM ? output->record->name->text
                                                                         : "no instruction";
}

// A rule that loses to its own twin is not reported: if the twin loses in turn, the twin is.
static const Contender *find_winner(const Lint *lint, const Contender *loser, const char **advantage) {
    const Contender *winner = NULL;
    for (const Contender *other = loser->first_alike; other; other = other->next_alike) {
        if (other->rule.record == loser->rule.record || !applies_whenever(&other->rule, &loser->rule))
            continue;
        const char *reason = lint->policy->advantage(&other->rule, &loser->rule);
        if (reason && gives_the_same(&other->rule, &loser->rule))
            return NULL;
        if (reason && !winner) {
            winner = other;
            *advantage = reason;
        }
    }
    return winner;
}

static bool passes_through(Place place, Location location) {
    while (place.stack && place.stack->location != location)
        place.stack = place.stack->inner;
    return place.stack || place.location == location;
}

// The statement that sets the winner apart: the innermost that has no part in the loser or, if they have no def in
// common, the one that gives the winner its name.
static Location where_winner_differs(Place winner, Place loser) {
    if (winner.location != loser.location)
        return winner.stack && winner.stack->kind == INSTANTIATION_DEFM &&
                       !passes_through(loser, winner.stack->location)
                   ? winner.stack->location
                   : winner.location;
    Location location = winner.location;
    for (const Instantiation *step = winner.stack; step; step = step->inner)
        if (!passes_through(loser, step->location))
            location = step->location;
    return location;
}

// The alternatives of one record lie together. It is reported if all of them lose.
static void report_losers(const Lint *lint, const Contenders *contenders, uint32_t first_pattern) {
    const Target *target = lint->target;
    const Contender *end = contenders->items + contenders->count;
    for (const Contender *loser = contenders->items + first_pattern, *next = NULL; loser < end; loser = next) {
        const char *advantage = NULL;
        const Contender *winner = find_winner(lint, loser, &advantage);
        for (next = loser + 1; next < end && next->rule.record == loser->rule.record; next++)
            if (winner && !find_winner(lint, next, &(const char *){NULL}))
                winner = NULL;
        if (winner &&
            report_warning(
                target, loser->rule.record, NO_LOCATION, "shadowed-rule",
                "the rule that selects %s can never win: another, for %s, matches the same and %s; remove it, or %s",
                output_title(loser->rule.output), output_title(winner->rule.output), advantage,
                lint->policy->how_to_win))
            diagnostics_note(target->diagnostics,
                             place_at(where_winner_differs(winner->rule.record->place, loser->rule.record->place)),
                             "the rule that wins is here");
    }
}

void check_shadowed_rules(const Lint *lint) {
    const Target *target = lint->target;
    Arena arena = {0};
    Contenders contenders = {0};
    for (uint32_t i = 0; i < target->instructions.count; i++)
        add_effect(&contenders, &lint->rules->instructions[i], &arena);
    uint32_t first_pattern = contenders.count;
    ARRAY_RESERVE(&contenders, lint->rules->pattern_count);
    for (uint32_t i = 0; i < lint->rules->pattern_count; i++)
        add_contender(&contenders, *rule_in_turn(lint->rules, i));
    link_alike(&contenders);
    if (contenders.count)
        report_losers(lint, &contenders, first_pattern);
    ARRAY_FREE(&contenders);
    arena_free(&arena);
}
