// The grammar that the generated selector works from. Its rules come from three places: the effects of instructions and
// the meanings of forms, the Pats, and what the registers give for nothing (a zero, a part of a wider register).
// backends/runtime/machine/tables.h has the same things as the generated code sees them.
#pragma once

#include "tdc/rules/encodings.h"
#include "tdc/rules/expansions.h"
#include "tdc/rules/moves.h"
#include "tdc/rules/variants.h"

enum {
    SELECTION_VARIABLE_LIMIT = 16,
    SELECTION_SLOT_LIMIT = 16,
    SELECTION_NONTERMINAL_LIMIT = 255,
    SELECTION_RULE_LIMIT = 65000
};

// Somewhere that the selector can be asked to put a value: a bank, which is a register class at one type, a flag, or an
// operand mode. Exactly one of the three pointers is set.
typedef struct {
    uint32_t id;   // those of one type are consecutive, banks first
    uint32_t slot; // counted within the type
    const char *name;
    const TargetType *type;
    const TargetClass *bank;
    const TargetRegister *flag;
    const TargetMode *mode;
} SelectionNonterminal;

typedef enum { BINDING_NONTERMINAL, BINDING_CONSTANT, BINDING_SYMBOL, BINDING_LABEL, BINDING_STEP } BindingKind;

// A variable of a rule.
typedef struct {
    BindingKind kind;
    const Name *name; // null for one that stands for a fixed register
    const TargetType *type;
    const SelectionNonterminal *nonterminal;
    const Term *accepts; // null: everything
    const TargetRegister *reg;
    bool is_overwritten; // by a tied output
} RuleVariable;

typedef struct {
    const Record *record; // the instruction, form, Pat, register or class that it comes from
    bool is_pattern;      // written as a Pat, and so worth testing against the effects
    bool is_on_halves;    // see pair_rules.c
    const Term *pattern, *output;
    const Term *guard, *companion, *flags; // each may be null
    uint32_t companion_output;
    const RuleVariable *variables;
    uint32_t variable_count;
    const SelectionNonterminal *result; // null if the pattern has no value
    RecordList features;
    int64_t cost, alignment, relaxed_alignment;
    int64_t spent, bytes; // the costs and the sizes of the instructions and forms in its output
    const char *ordering; // the AtomicOrdering of an instruction in its output, or null
    uint32_t order;
} SelectionRule;

// An operation that some rule selects whatever its operands are: see Coverage in backends/runtime/machine/tables.h.
typedef struct {
    Operator op, inner; // `inner` may be OP_NONE
    const TargetType *type, *operand_type, *inner_type;
    int64_t space; // of a load or a store
    int64_t cost, size_cost, alignment, relaxed_alignment;
    RecordList features;
    const SelectionRule *rule;
} CoveredOperation;

// What an indivisible instruction does: see AtomicInfo in backends/runtime/machine/tables_lowering.h.
typedef struct {
    Operator op, extension;
    const TargetType *type;
    bool inverts, is_pair;
    const TargetRegister *high_register;
    uint32_t high_output;
} AtomicKind;

typedef struct {
    const TypedRules *typed;
    Terms terms;
    Variants variants;
    FoundMoves moves;
    Encodings encodings;
    SelectionNonterminal *nonterminals;
    uint32_t nonterminal_count;
    ARRAY(SelectionRule) rules; // grouped by selection_root and type, and then in the order in which they win ties
    ARRAY(CoveredOperation) coverage;
    ARRAY(AtomicKind) atomics; // by the value of an OP_ATOMIC
    int64_t
        plain_size; // the bytes that cost what a plain instruction does, where cost is size; 0 if sizes are not known
    const TargetType *pair_type; // the integer that is worked on by halves, or null: see pair_rules.c
    Expansions expansions;
} Selection;

// For one of tdc's own descriptions that has no errors so far. What it finds wrong is reported, and then the result is
// only fit to be freed.
Selection *selection_build(const TypedRules *rules, Diagnostics *diagnostics);
void selection_free(Selection *selection);

// Makes the rules of a sound selection again, from typed rules that differ only in having fewer or more of its Pats.
void selection_change_patterns(Selection *selection, const TypedRules *rules);

// The operator of the nodes that a rule is tried on: OP_VARIABLE for a chain rule.
Operator selection_root(const SelectionRule *rule);

// What the rule costs in a function that is to be small.
int64_t selection_size_cost(const Selection *selection, const SelectionRule *rule);

// ---- nonterminals.c ----
void nonterminals_build(Selection *selection);
bool selection_is_legal(const Selection *selection, const TargetType *type);
// Each gives NULL if there is none.
const SelectionNonterminal *nonterminal_of_bank(const Selection *selection, const TargetClass *class,
                                                const TargetType *type);
const SelectionNonterminal *nonterminal_of_mode(const Selection *selection, const TargetMode *mode);
// The flag itself, or the smallest bank that holds the register, or failing that the widest.
const SelectionNonterminal *nonterminal_of_register(const Selection *selection, const TargetRegister *reg,
                                                    const TargetType *type);
const SelectionNonterminal *nonterminal_widest(const Selection *selection, const TargetType *type);
// Whether it is a bank with a register to allocate. The others can only name what is in a reserved register.
bool nonterminal_is_allocatable(const SelectionNonterminal *nonterminal);
// Whether one allocatable register is in both.
bool nonterminals_overlap(const SelectionNonterminal *left, const SelectionNonterminal *right);

// ---- coverage.c ----
void coverage_build(Selection *selection);
