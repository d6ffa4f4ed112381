// Narrows the slots of a Problem until each has one type, or until that fails.
#include "tdc/infer/solver.h"

void problem_reset(Problem *problem) {
    problem->slots.count = problem->bounds.count = problem->relations.count = problem->preferences.count = 0;
    problem->hardware_modes = 0;
}

void problem_free(Problem *problem) {
    ARRAY_FREE(&problem->slots);
    ARRAY_FREE(&problem->bounds);
    ARRAY_FREE(&problem->relations);
    ARRAY_FREE(&problem->preferences);
    ARRAY_FREE(&problem->steps);
}

void problem_add_slots(Problem *problem, Tree *tree, uint32_t result_count, bool in_output) {
    tree->first_slot = problem->slots.count;
    tree->result_count = (uint16_t)result_count;
    ARRAY_RESERVE(&problem->slots, result_count);
    for (uint32_t i = 0; i < result_count; i++) {
        Slot *slot = &problem->slots.items[problem->slots.count++]; // problem_solve sets the rest
        slot->tree = tree;
        slot->result = i;
        slot->in_output = in_output;
    }
}

void problem_bound(Problem *problem, SlotId slot, const Domain *domain, Reason reason) {
    if (!domain)
        return;
    ARRAY_PUSH(&problem->bounds, (Constraint){.slot = slot, .domain = domain, .reason = reason});
    problem->hardware_modes |= domain->hardware_modes;
}

void problem_relate(Problem *problem, SlotId slot, Relation relation, SlotId other, Reason reason) {
    ARRAY_PUSH(&problem->relations, (Constraint){slot, other, relation, NULL, reason});
}

void problem_prefer(Problem *problem, SlotId slot, PreferenceRound round, const Domain *domain) {
    ARRAY_PUSH(&problem->preferences, (Preference){slot, round, domain});
}

// The limit takes something from the slot.
static bool take_step(Problem *problem, SlotId id, const Allowed *limit, const Constraint *constraint) {
    Slot *slot = &problem->slots.items[id];
    if (!bitset_intersects(slot->allowed.set.words, limit->set.words, TYPE_SET_WORDS)) {
        problem->broken = constraint;
        problem->culprit = id;
        return false;
    }
    ARRAY_RESERVE(&problem->steps, 1);
    Narrowing *step = &problem->steps.items[problem->steps.count++];
    for (int i = 0; i < TYPE_SET_WORDS; i++)
        step->after.set.words[i] = slot->allowed.set.words[i] &= limit->set.words[i];
    step->after.is_pointer = slot->allowed.is_pointer |= limit->is_pointer;
    step->slot = id;
    step->constraint = constraint;
    step->previous = slot->last_step;
    step->cause = constraint && !constraint->domain
                      ? problem->slots.items[id == constraint->slot ? constraint->other : constraint->slot].last_step
                      : 0;
    slot->last_step = problem->steps.count;
    return true;
}

// Returns false, and leaves the slot as it was, if nothing would be left.
static inline bool narrow(Problem *problem, SlotId id, const Allowed *limit, const Constraint *constraint) {
    const Allowed *allowed = &problem->slots.items[id].allowed;
    uint64_t lost = limit->is_pointer && !allowed->is_pointer;
    for (int i = 0; i < TYPE_SET_WORDS; i++)
        lost |= allowed->set.words[i] & ~limit->set.words[i];
    return !lost || take_step(problem, id, limit, constraint);
}

static bool apply_relation(Problem *problem, const Constraint *constraint) {
    const Allowed *first = &problem->slots.items[constraint->slot].allowed;
    const Allowed *second = &problem->slots.items[constraint->other].allowed;
    if (constraint->relation >= RELATION_SAME)
        return narrow(problem, constraint->slot, second, constraint) &&
               (constraint->relation == RELATION_FOLLOWS || narrow(problem, constraint->other, first, constraint));

    const TypeSet *seconds = problem->domains->seconds[constraint->relation];
    Allowed firsts_left = {0};
    Allowed seconds_left = {0};
    for (uint32_t id = type_set_next(&first->set, 0); id != NO_MEMBER; id = type_set_next(&first->set, id + 1)) {
        if (bitset_intersects(seconds[id].words, second->set.words, TYPE_SET_WORDS)) {
            bitset_add(firsts_left.set.words, id);
            type_set_include(&seconds_left.set, &seconds[id]);
        }
    }
    return narrow(problem, constraint->slot, &firsts_left, constraint) &&
           narrow(problem, constraint->other, &seconds_left, constraint);
}

// Applies the relations until no slot changes. It ends because each round but the last removes a type from some slot.
// Rounds go up and down the tree in turn, and equalities, which are cheap, settle before the other relations are tried.
static bool propagate(Problem *problem) {
    uint32_t count = problem->relations.count;
    for (bool backwards = false, only_equalities = true;; backwards = !backwards) {
        uint32_t steps = problem->steps.count;
        for (uint32_t i = 0; i < count; i++) {
            const Constraint *constraint = &problem->relations.items[backwards ? count - 1 - i : i];
            if ((!only_equalities || constraint->relation >= RELATION_SAME) && !apply_relation(problem, constraint))
                return false;
        }
        if (steps == problem->steps.count && !only_equalities)
            return true;
        only_equalities = only_equalities && steps != problem->steps.count;
    }
}

static bool is_untouched(const Slot *slot) {
    return bitset_has(slot->allowed.set.words, UNCONSTRAINED);
}

static bool is_open(const Slot *slot) {
    return !slot->allowed.is_pointer && type_set_has_several(&slot->allowed.set);
}

static bool find_open(Problem *problem, bool in_output, bool untouched_counts) {
    for (SlotId id = 0; id < problem->slots.count; id++) {
        const Slot *slot = &problem->slots.items[id];
        if (slot->in_output == in_output && is_open(slot) && (untouched_counts || !is_untouched(slot))) {
            problem->culprit = id;
            return true;
        }
    }
    return false;
}

static bool try_to_narrow(Problem *problem, SlotId id, const Allowed *wish) {
    uint32_t steps = problem->steps.count;
    narrow(problem, id, wish, NULL);
    return steps == problem->steps.count || propagate(problem);
}

static bool apply_preferences(Problem *problem, bool in_output, PreferenceRound round) {
    for (uint32_t i = 0; i < problem->preferences.count; i++) {
        const Preference *preference = &problem->preferences.items[i];
        const Slot *slot = &problem->slots.items[preference->slot];
        if (preference->round != round || slot->in_output != in_output || !is_open(slot) ||
            (!preference->domain && is_untouched(slot)))
            continue;
        Allowed wish = {0};
        if (preference->domain)
            wish = *domain_in_hardware_mode(preference->domain, problem->hardware_mode);
        else
            bitset_add(wish.set.words, type_set_next(&slot->allowed.set, 0));
        if (!try_to_narrow(problem, preference->slot, &wish))
            return false;
    }
    return true;
}

// An open slot takes the types that other uses of the same thing have. Each round narrows a slot, or is the last.
static bool follow_other_uses(Problem *problem) {
    for (uint32_t steps = UINT32_MAX; steps != problem->steps.count;) {
        steps = problem->steps.count;
        for (SlotId id = 0; id < problem->slots.count; id++) {
            const Slot *slot = &problem->slots.items[id];
            if (!is_open(slot))
                continue;
            Allowed elsewhere = {0};
            for (SlotId other = 0; other < problem->slots.count; other++)
                if (problem->domains->policy->may_follow(slot, problem->slots.items[other].tree) &&
                    !is_open(&problem->slots.items[other]))
                    type_set_include(&elsewhere.set, &problem->slots.items[other].allowed.set);
            if (!try_to_narrow(problem, id, &elsewhere))
                return false;
        }
    }
    return true;
}

static bool narrow_to_held_types(Problem *problem, bool in_output) {
    const InferencePolicy *policy = problem->domains->policy;
    for (SlotId id = 0; id < problem->slots.count; id++) {
        const Slot *slot = &problem->slots.items[id];
        if (slot->in_output != in_output || !is_open(slot) || (policy->drops_untyped_rules && is_untouched(slot)))
            continue;
        if (!narrow(problem, id, &(Allowed){.set = problem->domains->held}, NULL) && !policy->classes_only_break_ties)
            return false;
    }
    return propagate(problem);
}

static SolverOutcome settle(Problem *problem, bool in_output) {
    bool untouched_counts = !problem->domains->policy->drops_untyped_rules;
    if (!find_open(problem, in_output, untouched_counts))
        return SOLVED;
    if (!apply_preferences(problem, in_output, PREFER_EARLY) || !follow_other_uses(problem) ||
        !narrow_to_held_types(problem, in_output) || !apply_preferences(problem, in_output, PREFER_LATE) ||
        !follow_other_uses(problem))
        return CONTRADICTORY;
    return find_open(problem, in_output, untouched_counts) ? AMBIGUOUS : SOLVED;
}

SolverOutcome problem_solve(Problem *problem, uint32_t hardware_mode) {
    problem->hardware_mode = hardware_mode;
    problem->steps.count = 0;
    for (SlotId id = 0; id < problem->slots.count; id++) {
        problem->slots.items[id].allowed = (Allowed){.set = problem->domains->all};
        problem->slots.items[id].last_step = 0;
    }
    for (uint32_t i = 0; i < problem->bounds.count; i++) {
        const Constraint *bound = &problem->bounds.items[i];
        if (!narrow(problem, bound->slot, domain_in_hardware_mode(bound->domain, hardware_mode), bound))
            return CONTRADICTORY;
    }
    if (!propagate(problem))
        return CONTRADICTORY;
    SolverOutcome outcome = settle(problem, false);
    if (outcome == SOLVED)
        outcome = settle(problem, true);
    if (outcome == SOLVED && (find_open(problem, false, true) || find_open(problem, true, true)))
        return UNTYPED;
    return outcome;
}

const TargetType *problem_type(const Problem *problem, SlotId slot) {
    const TypeSet *set = &problem->slots.items[slot].allowed.set;
    return type_set_has_several(set) ? NULL : problem->domains->target->types.items[type_set_next(set, 0)];
}
