// Holds the flags of LLVM's instructions against their patterns.
//
// An instruction takes the flags that it leaves unset from the first rule whose output is that instruction alone. Those
// that it sets must agree with that rule. After that, each rule's output must do at least what its pattern does.
#include "tdc/lint/llvm/llvm.h"

#include "tdc/support/memory.h"

#include <string.h>

static const char check[] = "instruction-flags";

typedef enum { MAY_LOAD = 1, MAY_STORE = 2, HAS_SIDE_EFFECTS = 4, ALL_CONDUCT = 7 } Conduct;

static const struct {
    Conduct conduct;
    TraitFlag flag;
    const char *property, *words;
} conducts[] = {
    {HAS_SIDE_EFFECTS, TRAIT_SIDE_EFFECTS, "SDNPSideEffect", "has side effects"},
    {MAY_STORE, TRAIT_MAY_STORE, "SDNPMayStore", "may store"},
    {MAY_LOAD, TRAIT_MAY_LOAD, "SDNPMayLoad", "may load"},
};

typedef struct {
    unsigned stated, conduct;   // the flags that the record sets, and those that are 1 in the end
    const TypedPattern *source; // the rule that it takes the others from, or null
    unsigned source_conduct;
} InstructionConduct;

typedef struct {
    const Target *target;
    InstructionConduct *instructions; // by id
    uint8_t *operators;               // by the def's index: its conduct plus one, once that is known
    uint8_t *rules;                   // the conduct of each one's pattern
} FlagCheck;

// ---- What a pattern does ----

static bool lists(const Record *record, const char *field, const char *name) {
    const Value *list = field_list(record, field);
    for (uint32_t i = 0; i < list->count; i++)
        if (record_is_named(value_as_def(list->items[i]), name))
            return true;
    return false;
}

// One that says nothing about memory may do anything.
static unsigned intrinsic_conduct(const Target *target, const Record *intrinsic) {
    unsigned conduct = ALL_CONDUCT;
    const Value *properties = field_list(intrinsic, "IntrProperties");
    for (uint32_t i = 0; i < properties->count; i++) {
        const Record *property = value_as_def(properties->items[i]);
        if (record_is_named(property, "IntrNoMem"))
            conduct = 0;
        else if (record_is_named(property, "IntrReadMem"))
            conduct &= MAY_LOAD;
        else if (record_is_named(property, "IntrWriteMem"))
            conduct &= MAY_STORE;
        else if ((property && strstr(property->name->text, "MemOnly")) || is_of_class(target, property, "IntrRead") ||
                 is_of_class(target, property, "IntrWrite"))
            conduct &= MAY_LOAD | MAY_STORE;
    }
    return conduct | (lists(intrinsic, "IntrProperties", "IntrHasSideEffects") ? HAS_SIDE_EFFECTS : 0U);
}

static unsigned node_conduct(const FlagCheck *flags, const Tree *tree) {
    if (tree->kind != TREE_OPERATOR && (tree->kind != TREE_COMPLEX || tree->child_count))
        return 0;
    const Record *record = tree->record;
    if (!flags->operators[record->index]) {
        unsigned conduct =
            target_is(flags->target, record, ROLE_INTRINSIC) ? intrinsic_conduct(flags->target, record) : 0;
        for (size_t i = 0; i < COUNT_OF(conducts); i++)
            conduct |= lists(record, "Properties", conducts[i].property) ? conducts[i].conduct : 0U;
        flags->operators[record->index] = (uint8_t)(conduct + 1);
    }
    return flags->operators[record->index] - 1U;
}

// The first node that does it, or NULL.
static const Tree *find_conduct(const FlagCheck *flags, const Tree *tree, Conduct conduct) {
    if (node_conduct(flags, tree) & conduct)
        return tree;
    const Tree *found = NULL;
    for (uint32_t i = 0; !found && i < tree->child_count; i++)
        found = find_conduct(flags, tree->children[i], conduct);
    return found;
}

static unsigned pattern_conduct(const FlagCheck *flags, const Tree *tree) {
    unsigned conduct = node_conduct(flags, tree);
    for (uint32_t i = 0; i < tree->child_count; i++)
        conduct |= pattern_conduct(flags, tree->children[i]);
    return conduct;
}

// ---- What an output does ----

typedef struct {
    const TargetInstruction *first;
    uint32_t count;
    unsigned conduct;
} OutputConduct;

static void add_output(const FlagCheck *flags, const Tree *tree, OutputConduct *output) {
    if (tree->kind == TREE_INSTRUCTION) {
        output->first = output->count++ ? output->first : tree->instruction;
        output->conduct |= flags->instructions[tree->instruction->id].conduct;
    }
    for (uint32_t i = 0; i < tree->child_count; i++)
        add_output(flags, tree->children[i], output);
}

// llvm-tblgen takes the patterns of instructions first, and then the other rules by their names.
static void read_rules(const FlagCheck *flags, const TypedRules *rules) {
    for (uint32_t i = 0; i < rules->pattern_count; i++) {
        const TypedPattern *rule = rule_in_turn(rules, i);
        flags->rules[i] = (uint8_t)pattern_conduct(flags, rule->pattern);
        OutputConduct output = {0};
        add_output(flags, rule->output, &output);
        InstructionConduct *known = output.count == 1 ? &flags->instructions[output.first->id] : NULL;
        if (known && (!known->source || (known->source->record != output.first->record &&
                                         name_compare_numbered(rule->record->name, known->source->record->name) < 0)))
            *known = (InstructionConduct){.source = rule, .source_conduct = flags->rules[i]};
    }
}

static void report_contradiction(const FlagCheck *flags, const TargetInstruction *instruction, size_t flag,
                                 const Tree *node) {
    const Target *target = flags->target;
    const Record *rule = flags->instructions[instruction->id].source->record;
    const char *field = trait_field(conducts[flag].flag);
    bool is_shown = node ? report_error(target, instruction->record, NO_LOCATION, check,
                                        "%s is 0, but the %s in its pattern %s; set it to 1, or leave it unset", field,
                                        node->record->name->text, conducts[flag].words)
                         : report_error(target, instruction->record, NO_LOCATION, check,
                                        "%s is 1, but nothing in its pattern %s; leave it unset, or give the node %s",
                                        field, conducts[flag].words, conducts[flag].property);
    if (is_shown && rule != instruction->record)
        diagnostics_note(target->diagnostics, rule->place, "its pattern is that of this rule, the first to select it");
    if (is_shown && field_is_stated(target, instruction->record, field))
        diagnostics_note(target->diagnostics, place_at(field_location(instruction->record, field)), "%s is set here",
                         field);
}

// An instruction may claim to load or to have side effects where its pattern does not, but it may not claim to store.
static void infer_conduct(const FlagCheck *flags, const TargetInstruction *instruction) {
    InstructionConduct *known = &flags->instructions[instruction->id];
    for (size_t i = 0; i < COUNT_OF(conducts); i++) {
        Conduct conduct = conducts[i].conduct;
        int stated =
            instruction_states(instruction, conducts[i].flag) ? instruction_has(instruction, conducts[i].flag) : -1;
        bool is_done = known->source_conduct & conduct;
        known->stated |= stated >= 0 ? conduct : 0U;
        if (stated > 0 || is_done || (stated < 0 && !known->source && conduct == HAS_SIDE_EFFECTS))
            known->conduct |= conduct;
        if (is_done ? stated == 0 : stated == 1 && known->source && conduct == MAY_STORE)
            report_contradiction(flags, instruction, i, find_conduct(flags, known->source->pattern, conduct));
    }
}

static void check_all_stated(const FlagCheck *flags, const TargetInstruction *instruction) {
    const InstructionConduct *known = &flags->instructions[instruction->id];
    for (size_t i = 0; !known->source && i < COUNT_OF(conducts); i++)
        if (!(known->stated & conducts[i].conduct))
            report_error(flags->target, instruction->record, NO_LOCATION, check,
                         "%s is unset, no rule shows what it should be, and guessInstructionProperties is off; set it",
                         trait_field(conducts[i].flag));
}

// Side effects stand for stores too, and a store for loads.
static void check_rule(const FlagCheck *flags, const TypedPattern *rule) {
    OutputConduct output = {0};
    add_output(flags, rule->output, &output);
    bool is_implied = false;
    for (size_t i = 0; output.count && i < COUNT_OF(conducts); i++) {
        const Tree *node = find_conduct(flags, rule->pattern, conducts[i].conduct);
        const TypedPattern *source = flags->instructions[output.first->id].source;
        if (node && !is_implied && !(output.conduct & conducts[i].conduct) &&
            report_error(flags->target, rule->record, node->place.location, check,
                         "%s %s, but %s%s lacks %s; set it there", node->record->name->text, conducts[i].words,
                         output.first->name, output.count > 1 ? ", like the rest of the output," : "",
                         trait_field(conducts[i].flag)) &&
            source && source->record != rule->record)
            diagnostics_note(flags->target->diagnostics, source->record->place, "%s takes its flags from this pattern",
                             output.first->name);
        is_implied = node != NULL;
    }
}

void check_instruction_flags(const Lint *lint) {
    const Target *target = lint->target;
    // A rule with an error is missing, and an instruction may have been meant to take its flags from that one.
    if (lint->follows_errors)
        return;
    FlagCheck flags = {target, memory_zeroed(target->instructions.count + 1, sizeof(InstructionConduct)),
                       memory_zeroed(records_defs(target->records).count, 1),
                       memory_zeroed(lint->rules->pattern_count, 1)};
    const Record *set = field_def(target->record, "InstructionSet");
    bool may_guess = !set || field_integer(set, "guessInstructionProperties", 1);
    read_rules(&flags, lint->rules);
    for (uint32_t i = 0; i < target->instructions.count; i++) {
        infer_conduct(&flags, target->instructions.items[i]);
        if (!may_guess)
            check_all_stated(&flags, target->instructions.items[i]);
    }
    for (uint32_t i = 0; i < lint->rules->pattern_count; i++)
        if (flags.rules[i])
            check_rule(&flags, &lint->rules->patterns[i]);
    free(flags.instructions);
    free(flags.operators);
    free(flags.rules);
}
