// Terms are the expressions of the generated tables: effects, patterns, outputs and formulas, cut loose from the text
// that they came from. Equal terms are one object, so they compare with ==.
//
// What `value` means depends on the operator:
//   constant      the number            operand       an index among a variant's operands
//   register      the register's id     variable, name   an index among a rule's variables
//   transform     an index into Terms.transforms      extract_subreg and its like   the index's id
//   instruction   the id of its first variant; `detail` says which output is its value
//   form          its first variant within the mode; `detail` is the number of variants of the mode
//   materialise   the id of a bank     load, store   the number of the memory space
#pragma once

#include "operator_table.h"
#include "tdc/infer/typed_rules.h"

typedef struct Term {
    Operator op;
    const TargetType *type; // null in a formula, and for what has no value
    int64_t value;
    uint32_t detail;
    uint32_t child_count;
    const struct Term *const *children;
} Term;

typedef struct {
    const Record *record;
    const Term *value;    // a formula
    const char *spelling; // for a symbol; empty if it has none
} TermTransform;

typedef struct {
    const Target *target;
    Diagnostics *diagnostics;
    Arena arena; // for the terms, and for all that is built on them
    HashSet set;
    ARRAY(TermTransform) transforms;
} Terms;

void terms_free(Terms *terms);

// OP_NONE if no operator has that name.
Operator term_operator_named(const char *name);
// The operator that an SDNode stands for. OP_NONE if the record is null or no SDNode, or descriptions may not use it.
Operator term_operator_of(const Record *node);

// The one term that equals `model`, whose children may be temporary.
const Term *term_intern(Terms *terms, Term model);
const Term *term_leaf(Terms *terms, Operator op, const TargetType *type, int64_t value);
const Term *term_unary(Terms *terms, Operator op, const TargetType *type, const Term *child);
const Term *term_binary(Terms *terms, Operator op, const TargetType *type, const Term *left, const Term *right);

// Converts an effect, a meaning or a pattern. The caller says what its operands and registers become.
typedef const Term *TermOfLeaf(void *context, const Tree *leaf);
const Term *term_of_tree(Terms *terms, const Tree *tree, TermOfLeaf *leaves, void *context);

static inline bool term_is(const Term *term, Operator op) {
    return term->op == op;
}

bool term_has(const Term *term, Operator op); // at any depth
bool term_contains(const Term *term, const Term *part);
uint32_t term_size(const Term *term);
bool term_commutes(const Term *term);                                      // in its first two children
const TargetRegister *term_register(const Terms *terms, const Term *term); // NULL if it is not one

// (add:i64 $0, 1)
void term_print(Text *out, const Terms *terms, const Term *term);
