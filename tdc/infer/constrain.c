// The constraints that mean the same in every kind of rule: casts, classes, and the type profiles of operators.
#include "tdc/infer/inference.h"

// One SDTypeConstraint. Positions count the results, then the operands.
typedef struct {
    int64_t position, other;
    const Domain *domain; // or else:
    Relation relation;
    bool is_of_type_operand; // SDTCisVTSmallerThanOp: the operand is a type, and it is that type which is narrower
} ProfileRule;

typedef struct {
    int64_t result_count, operand_count; // the latter is negative if any number will do
    ARRAY(ProfileRule) rules;            // once it is read, in the arena
} Profile;

static const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

void constrain_slots(Inference *inference, Tree *tree, uint32_t result_count, bool in_output) {
    problem_add_slots(&inference->problem, tree, result_count, in_output);
    // A list cast is noted from its last type to its first.
    for (const TreeCast *cast = tree->casts, *later = NULL; cast; later = cast, cast = cast->next) {
        if (cast->is_on_formal)
            continue;
        uint32_t count = cast->result + 1;
        if ((!later || !later->result) && count != result_count)
            rule_error(inference, cast->location, "result-count", "the cast gives %u type%s, but %s has %u result%s",
                       count, plural(count), title_of(inference, tree), result_count, plural(result_count));
        if (inference->has_failed)
            return;
        problem_bound(&inference->problem, tree->first_slot + cast->result,
                      domain_of_record(&inference->domains, cast->type), (Reason){cast->location, "of a cast", {0}});
    }
}

void constrain_declared(Inference *inference, const Tree *tree, const Record *record) {
    const char *why = target_is(inference->target, record, ROLE_ANY_CLASS)  ? "that is what %s holds"
                      : target_is(inference->target, record, ROLE_REGISTER) ? "that is what the classes of %s hold"
                      : target_is(inference->target, record, ROLE_TYPE)     ? "it is written with %s"
                                                                            : "that is the type of %s";
    problem_bound(&inference->problem, tree->first_slot, domain_of_record(&inference->domains, record),
                  reason_at(tree, why, record->name->text));
}

bool require_value(Inference *inference, const Tree *tree) {
    if (!tree->result_count)
        rule_error(inference, tree->place.location, "result-count", "%s has no result, but a value is needed here",
                   title_of(inference, tree));
    return !inference->has_failed;
}

bool require_child_count(Inference *inference, const Tree *tree, uint32_t count) {
    if (tree->child_count != count)
        rule_error(inference, tree->place.location, "operand-count", "%s takes %u operand%s, but is given %u",
                   tree->record->name->text, count, plural(count), tree->child_count);
    return !inference->has_failed;
}

Tree *find_named(const Inference *inference, const Name *name, uint32_t first) {
    for (uint32_t i = first; i < inference->named.count; i++)
        if (inference->named.items[i]->name == name)
            return inference->named.items[i];
    return NULL;
}

void report_unknown_variable(Inference *inference, const Tree *tree, uint32_t variable_count) {
    if (!rule_error(inference, tree->place.location, "unknown-variable",
                    "the output uses $%s, which the pattern does not name", tree->name->text))
        return;
    Suggestion suggestion = suggestion_for(tree->name->text);
    for (uint32_t i = 0; i < variable_count; i++)
        suggestion_offer(&suggestion, inference->named.items[i]->name->text);
    diagnostics_suggest(inference->target->diagnostics, &suggestion);
}

// ---- Profiles ----

static const Domain *vectors_of(Domains *domains, const Record *element) {
    const TargetType *type = target_type(domains->target, element);
    return type ? domain_of_set(domains, domains->seconds[RELATION_ELEMENT][type->id]) : NULL;
}

static const Domain *constraint_domain(Domains *domains, const Record *constraint, const Name *kind) {
    if (name_is(kind, "SDTCisVT"))
        return domain_of_record(domains, field_def(constraint, "VT"));
    if (name_is(kind, "SDTCVecEltisVT"))
        return vectors_of(domains, field_def(constraint, "VT"));
    if (name_is(kind, "SDTCisCodePtrTy") && domains->target->code_address_type)
        return domain_of_type(domains, domains->target->code_address_type);
    return name_is(kind, "SDTCisPtrTy") ? domains->pointers
           : name_is(kind, "SDTCisInt") ? domains->integers
           : name_is(kind, "SDTCisFP")  ? domains->floats
           : name_is(kind, "SDTCisVec") ? domains->vectors
                                        : NULL;
}

static void read_constraint(Domains *domains, const Record *constraint, Profile *profile) {
    static const struct {
        const char *class, *other_field;
        Relation relation;
    } relations[] = {
        {"SDTCisSameAs", "OtherOperandNum", RELATION_SAME},
        {"SDTCisSameSizeAs", "OtherOperandNum", RELATION_SAME_SIZE},
        {"SDTCisSameNumEltsAs", "OtherOperandNum", RELATION_SAME_LANES},
        {"SDTCisOpSmallerThanOp", "BigOperandNum", RELATION_NARROWER},
        {"SDTCisVTSmallerThanOp", "OtherOperandNum", RELATION_NARROWER},
        {"SDTCisEltOfVec", "OtherOpNum", RELATION_ELEMENT},
        {"SDTCisSubVecOfVec", "OtherOpNum", RELATION_SUBVECTOR},
        {"SDTCisConditionOn", "OtherOperandNum", RELATION_CONDITION},
    };
    int64_t position = field_integer(constraint, "OperandNum", -1);
    for (uint32_t i = 0; i < constraint->shape->superclasses.count; i++) {
        const Name *kind = constraint->shape->superclasses.items[i]->name;
        const Domain *domain = constraint_domain(domains, constraint, kind);
        if (domain)
            ARRAY_PUSH(&profile->rules, (ProfileRule){.position = position, .other = position, .domain = domain});
        for (size_t j = 0; j < COUNT_OF(relations); j++)
            if (name_is(kind, relations[j].class))
                ARRAY_PUSH(&profile->rules,
                           (ProfileRule){position, field_integer(constraint, relations[j].other_field, -1), NULL,
                                         relations[j].relation, name_is(kind, "SDTCisVTSmallerThanOp")});
    }
}

static void read_node_profile(Domains *domains, const Record *node, Profile *profile) {
    const Record *record = field_def(node, "TypeProfile");
    if (!record)
        return;
    profile->result_count = field_integer(record, "NumResults", 0);
    profile->operand_count = field_integer(record, "NumOperands", -1);
    const Value *constraints = field_list(record, "Constraints");
    for (uint32_t i = 0; i < constraints->count; i++)
        if (value_as_def(constraints->items[i]))
            read_constraint(domains, constraints->items[i]->record, profile);
}

// A type that matches an overloaded one is only held to be of the same kind, as in LLVM.
static void read_intrinsic_profile(Domains *domains, const Record *intrinsic, Profile *profile) {
    profile->result_count = field_list(intrinsic, "RetTypes")->count;
    profile->operand_count = field_list(intrinsic, "ParamTypes")->count;
    const Record *info = field_def(intrinsic, "TypeInfo");
    const Value *types = field_list(info ? info : intrinsic, "Types");
    for (uint32_t i = 0; i < types->count; i++) {
        const Record *type = value_as_def(types->items[i]);
        const Domain *domain = type ? domain_of_record(domains, field_def(type, "VT")) : NULL;
        if (domain)
            ARRAY_PUSH(&profile->rules, (ProfileRule){.position = i, .other = i, .domain = domain});
    }
}

static const Profile *profile_of(Inference *inference, const Record *record) {
    Profile *profile = map_get(&inference->profiles, map_key(record));
    if (profile)
        return profile;
    Arena *arena = &inference->target->arena;
    profile = ARENA_NEW(arena, Profile);
    (target_is(inference->target, record, ROLE_NODE) ? read_node_profile : read_intrinsic_profile)(&inference->domains,
                                                                                                   record, profile);
    ProfileRule *rules = profile->rules.items;
    profile->rules.items = rules ? arena_copy(arena, rules, profile->rules.count * sizeof *rules) : NULL;
    free(rules);
    map_put(&inference->profiles, map_key(record), profile);
    return profile;
}

uint32_t operator_result_count(Inference *inference, const Tree *tree) {
    int64_t most = inference->policy->most_results;
    int64_t count = profile_of(inference, tree->record)->result_count;
    if (count >= 0 && count <= most)
        return (uint32_t)count;
    rule_error(inference, tree->place.location, "result-count", "%s must have from 0 to %d results",
               tree->record->name->text, (int)most);
    return 0;
}

static SlotId slot_at(const Tree *tree, int64_t position) {
    return position < tree->result_count ? tree->first_slot + (uint32_t)position
                                         : tree->children[position - tree->result_count]->first_slot;
}

static void constrain_by_type_operand(Inference *inference, const Tree *tree, const ProfileRule *rule) {
    const Tree *operand =
        rule->position < tree->result_count ? tree : tree->children[rule->position - tree->result_count];
    const TargetType *type = operand->kind == TREE_RECORD ? target_type(inference->target, operand->record) : NULL;
    if (!type) {
        rule_error(inference, operand->place.location, "pattern-syntax", "%s needs the name of a type here",
                   tree->record->name->text);
        return;
    }
    if (target_is(inference->target, operand->record, ROLE_BY_HARDWARE_MODE))
        return;
    problem_bound(
        &inference->problem, slot_at(tree, rule->other),
        domain_of_set(&inference->domains, inference->domains.seconds[RELATION_NARROWER][type->id]),
        (Reason){tree->place.location, "%s needs it to be wider than %s", {tree->record->name->text, type->name}});
}

void constrain_operator(Inference *inference, const Tree *tree) {
    const Profile *profile = profile_of(inference, tree->record);
    if (profile->operand_count >= 0 && !require_child_count(inference, tree, (uint32_t)profile->operand_count))
        return;
    for (uint32_t i = 0; i < tree->child_count; i++)
        if (!require_value(inference, tree->children[i]))
            return;
    Reason reason = reason_at(tree, "%s requires it", tree->record->name->text);
    int64_t count = tree->result_count + tree->child_count;
    for (uint32_t i = 0; i < profile->rules.count && !inference->has_failed; i++) {
        const ProfileRule *rule = &profile->rules.items[i];
        if (rule->position < 0 || rule->position >= count || rule->other < 0 || rule->other >= count)
            rule_error(inference, tree->place.location, "operand-count",
                       "the type profile of %s speaks of an operand that it does not have here",
                       tree->record->name->text);
        else if (rule->domain)
            problem_bound(&inference->problem, slot_at(tree, rule->position), rule->domain, reason);
        else if (rule->is_of_type_operand)
            constrain_by_type_operand(inference, tree, rule);
        else
            problem_relate(&inference->problem, slot_at(tree, rule->position), rule->relation,
                           slot_at(tree, rule->other), reason);
    }
}
