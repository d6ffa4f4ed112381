// A selection rule while it is being made. Each source of rules has a file, and these are the tools that they share.
#pragma once

#include "tdc/rules/selection.h"

typedef struct {
    Selection *selection;
    Terms *terms;
    SelectionRule rule;
    RuleVariable variables[SELECTION_VARIABLE_LIMIT];
    const char *obstacle; // why it cannot be a rule, or null
} RuleDraft;

RuleDraft rule_draft_new(Selection *selection, const Record *record);

// What a rule needs that is made of two pieces.
RecordList rule_features_join(Selection *selection, RecordList left, RecordList right);

// The index of the variable with that name, or -1.
int64_t rule_draft_find(const RuleDraft *draft, const Name *name);
const Term *rule_draft_add_variable(RuleDraft *draft, RuleVariable binding);
const Term *rule_draft_variable(RuleDraft *draft, int64_t index);

// Converts a pattern. Its operands become variables, and so do the registers that it reads, unless they are reserved.
const Term *rule_draft_pattern(RuleDraft *draft, const Tree *tree);

// Puts steps that fill those registers before the output.
const Term *rule_draft_with_fixed_inputs(RuleDraft *draft, const Term *output);

const Term *rule_draft_instruction(RuleDraft *draft, const TargetInstruction *instruction, uint32_t result,
                                   const TargetType *type, const Term *const *inputs);
const Term *rule_draft_form(RuleDraft *draft, const TargetForm *form, const Term *const *inputs);

// Adds the rule, once for each order in which its commuting operators may find their operands.
void rule_draft_commit(RuleDraft *draft);

// These two are for a rule whose output is one instruction. `target` is what an effect of that sets, or NULL.
// Gives false if no value of the type can be wanted there.
bool rule_draft_give_to(RuleDraft *draft, const Tree *target, const TargetType *type);
// Adds the rule, unless its pattern leaves an input of the instruction unsaid.
void rule_draft_commit_instruction(RuleDraft *draft, const TargetInstruction *instruction, const Tree *target);

void effect_rules_add(Selection *selection);
void atomic_rules_add(Selection *selection, const TypedInstruction *typed);
void pattern_rules_add(Selection *selection);
void free_rules_add(Selection *selection);
// Needs the coverage of the other rules. Gives whether it added any.
bool pair_rules_add(Selection *selection);
void zero_offsets_add(Selection *selection);
