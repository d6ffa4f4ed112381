// A rule as the selector tries it. In the tables, what one place of a pattern asks of a node is spread over an
// expression, a variable and a nonterminal. Here it is gathered in one record, when the rule is first a candidate.
#ifndef CG_SELECT_MATCHER_H
#define CG_SELECT_MATCHER_H

#include "machine/context.h"

typedef enum {
    PATTERN_NONTERMINAL, // a variable for a node in a bank, a flag or a mode
    PATTERN_IMMEDIATE,   // a variable for a node that is `op`: a constant or a symbol
    PATTERN_LABEL,       // a variable that stands for no node
    PATTERN_OPERATOR,
} PatternPlaceKind;

typedef struct PatternPlace {
    uint8_t kind; // PatternPlaceKind
    uint8_t op;   // Operator
    uint8_t child_count;
    uint8_t variable;
    NonterminalId nonterminal;
    uint8_t slot;         // of that nonterminal
    bool is_bank;         // and its kind
    bool overwritten;     // as in Variable
    ValueType type;       // of the node
    ExpressionId accepts; // as in Variable
    int64_t value;        // as in Expression
    const struct PatternPlace *children;
} PatternPlace;

typedef struct {
    PatternPlace pattern;
    const Rule *rule;
    const PatternPlace *companion; // or NULL
    uint16_t index, cost;          // of the rule
    NonterminalId result;
    uint8_t slot; // of its result; 0 if it has none
    bool has_guard;
    uint8_t gives;       // NonterminalKind; a bank if it has no result
    bool may_move_stack; // its result goes to a class that holds just reserved registers, among them the stack pointer
} Matcher;

// It is in the worker arena.
const Matcher *cg_matcher_new(Context *context, uint16_t index);

PatternPlace cg_matcher_variable(const Machine *machine, const Rule *rule, uint32_t variable, ValueType type);

#endif
