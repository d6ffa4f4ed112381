// Finds the types of one rule. Each result of each node has a slot, which starts with every type; constraints narrow
// the slots to a fixed point, and every step is remembered, so that a failure can be explained.
#pragma once

#include "tdc/infer/cascades.h"
#include "tdc/infer/domains.h"
#include "tdc/infer/typed_rules.h"
#include "tdc/support/array.h"

typedef uint32_t SlotId;

// Why a constraint holds: "%s holds no other". The names fill the %s in order.
typedef struct {
    Location location;
    const char *text;
    const char *names[3];
} Reason;

// With a domain, `slot` must lie in it. Without, it must stand in `relation` to `other`.
typedef struct {
    SlotId slot, other;
    Relation relation;
    const Domain *domain;
    Reason reason;
} Constraint;

// What to do about slots that the constraints leave open. It is done in this order, for the pattern and then the
// output.
typedef enum {
    PREFER_EARLY, // narrow to the domain, if that leaves anything
    // (Here slots take the types that their operand has elsewhere, and then those that classes hold.)
    PREFER_LATE, // the same; with no domain, take the first type that is left
} PreferenceRound;

typedef struct {
    SlotId slot;
    PreferenceRound round;
    const Domain *domain;
} Preference;

typedef struct Slot {
    Allowed allowed;
    uint32_t last_step; // plus one; 0 if there is none
    uint32_t result;
    Tree *tree;
    bool in_output;
} Slot;

typedef struct {
    Allowed after;
    SlotId slot;
    const Constraint *constraint; // null for a preference
    uint32_t previous;            // the step before in the same slot, plus one
    uint32_t cause;               // the last step then in the constraint's other slot, plus one
} Narrowing;

typedef enum { SOLVED, CONTRADICTORY, AMBIGUOUS, UNTYPED } SolverOutcome;

// A zeroed Problem with `domains` set is ready. It keeps its storage from one rule to the next.
typedef struct {
    Domains *domains;
    ARRAY(Slot) slots;
    ARRAY(Constraint) bounds, relations; // with and without a domain
    ARRAY(Preference) preferences;
    uint32_t hardware_modes; // a bit for each hardware mode that a domain tells from the default

    ARRAY(Narrowing) steps;
    uint32_t hardware_mode;
    const Constraint *broken; // after a contradiction; null if no class holds what is left in `culprit`
    SlotId culprit;
    Cascades cascades; // of all the rules so far
} Problem;

void problem_reset(Problem *problem);
void problem_free(Problem *problem);

void problem_add_slots(Problem *problem, Tree *tree, uint32_t result_count, bool in_output);
void problem_bound(Problem *problem, SlotId slot, const Domain *domain, Reason reason); // does nothing if it is null
void problem_relate(Problem *problem, SlotId slot, Relation relation, SlotId other, Reason reason);
void problem_prefer(Problem *problem, SlotId slot, PreferenceRound round, const Domain *domain);

// UNTYPED says that nothing at all is known of `culprit`, where the policy drops such rules.
SolverOutcome problem_solve(Problem *problem, uint32_t hardware_mode);
const TargetType *problem_type(const Problem *problem, SlotId slot); // after a solution; null for LLVM's iPTR

// Reports the last outcome, with the reasons for it, as a finding in `record`. Returns whether it was shown.
bool problem_explain(Problem *problem, SolverOutcome outcome, const Record *record);

// How a message refers to a node: $a, 5, (add ...). The text lives as long as the target.
const char *tree_title(Target *target, const Tree *tree);
