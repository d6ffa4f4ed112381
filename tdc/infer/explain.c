// Says why a rule has no types, or too many: the constraint that failed, then the steps that led there, each at its
// line.
#include "tdc/infer/solver.h"
#include "tdc/support/hash.h"
#include "tdc/target/report.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_NOTES = 8 };

typedef struct {
    const Problem *problem;
    Target *target;
    uint32_t shown[MOST_NOTES]; // steps, plus one
    uint32_t shown_count;
} Explanation;

// What the first slot of a constraint must do, and the second.
static const char *const relation_words[][2] = {
    [RELATION_NARROWER] = {"be narrower than", "be wider than"},
    [RELATION_SAME_SIZE] = {"have the size of", "have the size of"},
    [RELATION_SAME_LANES] = {"have as many lanes as", "have as many lanes as"},
    [RELATION_ELEMENT] = {"be an element of", "be a vector of"},
    [RELATION_SUBVECTOR] = {"be a shorter vector of the elements of", "be a longer vector of the elements of"},
    [RELATION_CONDITION] = {"have an i1 for each lane of", "have a lane for each i1 of"},
    [RELATION_SAME] = {"have the type of", "have the type of"},
    [RELATION_FOLLOWS] = {"have the type of", "have the type of"},
};

static const char *keep(Target *target, Text *text) {
    const char *kept = arena_format(&target->arena, "%s", text_contents(text));
    text_free(text);
    return kept;
}

const char *tree_title(Target *target, const Tree *tree) {
    if (tree->kind == TREE_NUMBER)
        return arena_format(&target->arena, "%" PRId64, tree->number);
    if (tree->name && !tree->child_count)
        return arena_format(&target->arena, "$%s", tree->name->text);
    const char *name = tree->record ? tree->record->name->text : "node";
    if (tree->kind == TREE_LEAF || tree->kind == TREE_REGISTER || tree->kind == TREE_RECORD)
        return name;
    return arena_format(&target->arena, "(%s%s)", name, tree->child_count ? " ..." : "");
}

static const char *slot_title(const Explanation *explanation, SlotId id) {
    const Slot *slot = &explanation->problem->slots.items[id];
    const char *title = tree_title(explanation->target, slot->tree);
    if (slot->tree->result_count == 1)
        return title;
    return arena_format(&explanation->target->arena, "result %u of %s", slot->result + 1, title);
}

static const char *types_text(const Explanation *explanation, const Allowed *allowed) {
    Text text = {0};
    domains_describe(explanation->problem->domains, allowed, &text);
    return keep(explanation->target, &text);
}

static const char *reason_text(const Explanation *explanation, const Reason *reason) {
    Text text = {0};
    const char *rest = reason->text;
    for (const char *const *name = reason->names; strstr(rest, "%s"); name++) {
        const char *gap = strstr(rest, "%s");
        text_format(&text, "%.*s%s", (int)(gap - rest), rest, *name);
        rest = gap + 2;
    }
    text_append(&text, rest);
    return keep(explanation->target, &text);
}

// Whether a step would have had the same outcome without the earlier ones in its slot.
static bool stands_alone(const Problem *problem, const Narrowing *step) {
    const Allowed *source = NULL;
    if (step->constraint && step->constraint->domain)
        source = domain_in_hardware_mode(step->constraint->domain, problem->hardware_mode);
    else if (step->constraint && step->constraint->relation >= RELATION_SAME && step->cause)
        source = &problem->steps.items[step->cause - 1].after;
    return source && memcmp(&source->set, &step->after.set, sizeof source->set) == 0;
}

static void explain_step(Explanation *explanation, uint32_t number) {
    for (uint32_t i = 0; i < explanation->shown_count; i++)
        if (explanation->shown[i] == number)
            return;
    if (!number || explanation->shown_count == MOST_NOTES)
        return;
    explanation->shown[explanation->shown_count++] = number;

    const Problem *problem = explanation->problem;
    Diagnostics *diagnostics = explanation->target->diagnostics;
    const Narrowing *step = &problem->steps.items[number - 1];
    const Constraint *constraint = step->constraint;
    const char *title = slot_title(explanation, step->slot);
    const char *types = types_text(explanation, &step->after);
    if (!constraint) {
        diagnostics_note(diagnostics, place_at(problem->slots.items[step->slot].tree->place.location),
                         "%s is taken to be %s, going by what the machine's registers and instructions hold", title,
                         types);
    } else if (constraint->domain) {
        diagnostics_note(diagnostics, place_at(constraint->reason.location), "%s is %s, because %s", title, types,
                         reason_text(explanation, &constraint->reason));
    } else {
        bool is_second = step->slot != constraint->slot;
        diagnostics_note(diagnostics, place_at(constraint->reason.location), "%s is %s, as it must %s %s (%s)", title,
                         types, relation_words[constraint->relation][is_second],
                         slot_title(explanation, is_second ? constraint->slot : constraint->other),
                         reason_text(explanation, &constraint->reason));
    }
    explain_step(explanation, step->cause);
    uint32_t previous = step->previous;
    while (!constraint && previous &&
           !problem->steps.items[previous - 1].constraint) // one note does for all preferences
        previous = problem->steps.items[previous - 1].previous;
    if (!stands_alone(problem, step))
        explain_step(explanation, previous);
}

static const char *hardware_mode_text(const Explanation *explanation, const char *format) {
    const Problem *problem = explanation->problem;
    Reason reason = {.text = problem->hardware_modes ? format : ""};
    if (problem->hardware_modes)
        reason.names[0] = explanation->target->hardware_modes.items[problem->hardware_mode]->name->text;
    return reason_text(explanation, &reason);
}

static bool report_contradiction(const Explanation *explanation, const Record *record) {
    static const char check[] = "type-contradiction";
    const Problem *problem = explanation->problem;
    const Constraint *broken = problem->broken;
    const Slot *slot = &problem->slots.items[broken ? broken->slot : problem->culprit];
    const char *title = slot_title(explanation, broken ? broken->slot : problem->culprit);
    const char *types = types_text(explanation, &slot->allowed);
    const char *hardware_mode = hardware_mode_text(explanation, " in %s, and no other hardware mode works");
    if (!broken)
        return report_error(explanation->target, record, slot->tree->place.location, check,
                            "%s must be %s, but no register class holds such a type%s", title, types, hardware_mode);
    const char *reason = reason_text(explanation, &broken->reason);
    if (broken->domain)
        return report_error(explanation->target, record, broken->reason.location, check,
                            "%s must be %s, because %s, but it is %s%s", title,
                            types_text(explanation, domain_in_hardware_mode(broken->domain, problem->hardware_mode)),
                            reason, types, hardware_mode);
    return report_error(explanation->target, record, broken->reason.location, check,
                        "%s must %s %s (%s), but the first is %s and the second is %s%s", title,
                        relation_words[broken->relation][0], slot_title(explanation, broken->other), reason, types,
                        types_text(explanation, &problem->slots.items[broken->other].allowed), hardware_mode);
}

static bool report_ambiguity(const Explanation *explanation, const Record *record) {
    const Problem *problem = explanation->problem;
    const Slot *slot = &problem->slots.items[problem->culprit];
    Target *target = explanation->target;
    Text cast = {0};
    for (uint32_t i = 0; i < slot->tree->result_count; i++) {
        const TypeSet *set = &problem->slots.items[slot->tree->first_slot + i].allowed.set;
        // The widest of the first kind of type is the likeliest: i32, given i1, i8, i32 and f32.
        const TargetType *choice = target->types.items[type_set_next(set, 0)];
        for (uint32_t id = choice->id; id < target->types.count; id = type_set_next(set, id + 1))
            if (target->types.items[id]->is_integer && choice->is_integer && !target->types.items[id]->lanes)
                choice = target->types.items[id];
        text_format(&cast, "%s%s", i ? ", " : "", choice->name);
    }
    bool is_list = slot->tree->result_count > 1;
    return report_error(target, record, slot->tree->place.location, "type-ambiguity",
                        "%s could be %s%s; say which with a cast, such as (%s%s%s %s)",
                        slot_title(explanation, problem->culprit), types_text(explanation, &slot->allowed),
                        hardware_mode_text(explanation, " in hardware mode %s"), is_list ? "[" : "",
                        keep(target, &cast), is_list ? "]" : "", tree_title(target, slot->tree));
}

// ---- Cascades ----

typedef struct {
    const Record *items[MOST_NOTES];
    uint32_t count;
} SourceList;

// The user's definition that a bound comes from. An operator of the library that asks for one type wants an address.
static void add_source(const Problem *problem, SourceList *list, const Constraint *bound) {
    const Target *target = problem->domains->target;
    const Record *source = bound->reason.names[0] ? records_def(target->records, bound->reason.names[0]) : NULL;
    if (source && sources_in_library(records_sources(target->records), report_record_location(target, source))) {
        const Allowed *allowed = domain_in_hardware_mode(bound->domain, problem->hardware_mode);
        bool is_address = target_is(target, source, ROLE_NODE) && !type_set_has_several(&allowed->set);
        source = is_address ? target->record : NULL;
    }
    for (uint32_t i = 0; i < list->count; i++)
        source = list->items[i] == source ? NULL : source;
    if (source && list->count < MOST_NOTES)
        list->items[list->count++] = source;
}

// Follows a type back through the slots that passed it on. Each cause is an earlier step, so this ends.
static void add_sources_of(const Problem *problem, SourceList *list, uint32_t number) {
    while (number) {
        const Narrowing *step = &problem->steps.items[number - 1];
        if (step->constraint && step->constraint->domain)
            add_source(problem, list, step->constraint);
        number = step->cause ? step->cause : step->constraint && stands_alone(problem, step) ? 0 : step->previous;
    }
}

static bool report_unless_cascading(Problem *problem, const Explanation *explanation, const Record *record) {
    const Constraint *broken = problem->broken;
    if (!broken)
        return report_contradiction(explanation, record);
    SourceList list = {0};
    const Slot *slot = &problem->slots.items[broken->slot], *other = &problem->slots.items[broken->other];
    add_sources_of(problem, &list, slot->last_step);
    if (broken->domain)
        add_source(problem, &list, broken);
    else
        add_sources_of(problem, &list, other->last_step);
    RecordList sources = {list.items, list.count};
    const Allowed *wanted =
        broken->domain ? domain_in_hardware_mode(broken->domain, problem->hardware_mode) : &other->allowed;
    uint64_t clash = hash_bytes(&slot->allowed.set, sizeof(TypeSet)) ^ hash_bytes(&wanted->set, sizeof(TypeSet));
    if (cascades_hide(&problem->cascades, sources, clash) || !report_contradiction(explanation, record))
        return false;
    cascades_note_shown(&problem->cascades, sources, clash);
    return true;
}

bool problem_explain(Problem *problem, SolverOutcome outcome, const Record *record) {
    Explanation explanation = {.problem = problem, .target = problem->domains->target};
    const Slot *culprit = &problem->slots.items[problem->culprit];
    if (outcome == UNTYPED)
        return report_warning(explanation.target, record, culprit->tree->place.location, "dropped-rule",
                              "nothing gives %s a type, so LLVM drops this rule in silence; add a cast",
                              slot_title(&explanation, problem->culprit));
    if (outcome == AMBIGUOUS ? !report_ambiguity(&explanation, record)
                             : !report_unless_cascading(problem, &explanation, record))
        return false;
    if (outcome == CONTRADICTORY && problem->broken && !problem->broken->domain) {
        explain_step(&explanation, problem->slots.items[problem->broken->slot].last_step);
        explain_step(&explanation, problem->slots.items[problem->broken->other].last_step);
    } else {
        explain_step(&explanation, culprit->last_step);
    }
    return true;
}
