// What the files that infer types share. A rule goes from dags to trees (expand.c), from trees to constraints
// (constrain.c, and a file for each kind of rule), and from those to types (solver.c). It is dropped at its first
// error.
#pragma once

#include "tdc/infer/solver.h"
#include "tdc/support/map.h"
#include "tdc/target/fields.h"
#include "tdc/target/report.h"

typedef ARRAY(Tree *) TreeArray;

typedef struct {
    uint32_t chosen, count;
} FragmentChoice;

typedef struct Inference {
    Target *target;
    const InferencePolicy *policy;
    Domains domains;
    Problem problem;
    ARRAY(TypedPattern) patterns;
    const TypedInstruction *instructions;
    const TypedForm *forms;
    const TargetType *pointer_type, *number_type; // iPTR, and the i32 that LLVM gives a class or an index as an operand
    const Record *null_fragment, *any_node, *register_sequence, *insertion; // each null if the library lacks it

    // The rule in hand.
    const Record *record;
    bool has_failed;
    bool is_simulated, sets_inputs; // it is a TypedBehaviour; of an instruction with side effects
    uint32_t node_count;
    TreeArray alternatives; // of its pattern, or of all its effects
    TreeArray named;        // the first node of each name: see find_named

    // Kept for their storage, or to save work.
    ARRAY(FragmentChoice) choices;
    ARRAY(const TargetType *) solutions; // [hardware mode * slot count + slot]
    const void **digests;                // by the def's index: what was read from a fragment
    Map profiles;                        // from an SDNode
} Inference;

// Reports an error in the rule in hand, unless it has one already. Returns whether it was shown.
__attribute__((format(printf, 4, 5))) bool rule_error(Inference *inference, Location location, const char *check,
                                                      const char *format, ...);

static inline Reason reason_at(const Tree *tree, const char *text, const char *name) {
    return (Reason){tree->place.location, text, {name}};
}

static inline const char *title_of(const Inference *inference, const Tree *tree) {
    return tree_title(inference->target, tree);
}

void inference_begin(Inference *inference, const Record *record);
// Solves the problem and writes the types into its trees. Returns the hardware modes that work, or 0 after a report.
uint32_t inference_finish(Inference *inference);
void inference_add_pattern(Inference *inference, const Tree *pattern, const Tree *output, uint32_t hardware_modes);

// ---- expand.c ----

Tree *tree_new(Inference *inference, TreeKind kind, const Record *record, uint32_t child_count, Location location);
// Appends a tree to `alternatives` for each choice among the alternatives of the dag's fragments.
void expand_alternatives(Inference *inference, const Value *dag);
Tree *expand_first(Inference *inference, const Value *dag); // NULL if it has an error, or no alternative
Tree *expand_output(Inference *inference);                  // the ResultInstrs of the Pattern in hand
bool mentions_null_fragment(const Inference *inference, const Value *value);

// ---- constrain.c ----

void constrain_slots(Inference *inference, Tree *tree, uint32_t result_count, bool in_output); // and applies its casts
void constrain_declared(Inference *inference, const Tree *tree,
                        const Record *record); // to a class's or an operand's types
uint32_t operator_result_count(Inference *inference, const Tree *tree);
void constrain_operator(Inference *inference, const Tree *tree); // after it and its children have their slots
bool require_value(Inference *inference, const Tree *tree);
bool require_child_count(Inference *inference, const Tree *tree, uint32_t count);
Tree *find_named(const Inference *inference, const Name *name, uint32_t first); // among `named`, from `first` on
void report_unknown_variable(Inference *inference, const Tree *tree, uint32_t variable_count);

// ---- tdc's descriptions ----

// Constrains a node that is not a leaf, an instruction, a form, a transform or steps. `visit` does the children.
typedef void NodeVisitor(Inference *inference, Tree *tree, void *context);
void constrain_shared_node(Inference *inference, Tree *tree, bool in_output, NodeVisitor *visit, void *context);

NodeVisitor constrain_effect_value; // its context is the TargetSignature
void constrain_effect(Inference *inference, Tree *tree, const TargetSignature *signature);

TypedForm infer_form(Inference *inference, const TargetForm *form);
TypedInstruction infer_effects(Inference *inference, const TargetInstruction *instruction);
void infer_pattern(Inference *inference, const Record *record);
void infer_behaviours(Inference *inference, TypedRules *rules);
