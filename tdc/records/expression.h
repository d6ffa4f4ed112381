// From the syntax of expressions and types to values and types: looks names up, checks types, and folds what it can.
// On an error these report it and abandon the statement.
#pragma once

#include "tdc/records/draft.h"

// In the name of a def, and to the right of #, a word that is not a local name stands for itself.
typedef enum { WORDS_ARE_GLOBALS, WORDS_ARE_TEXT } WordMode;

// `expected`, which may be null, gives an empty list its type.
const Value *evaluate(Evaluator *evaluator, const SyntaxExpression *expression, const Type *expected);
const Value *evaluate_in_mode(Evaluator *evaluator, const SyntaxExpression *expression, const Type *expected,
                              WordMode mode);
const Value *evaluate_typed(Evaluator *evaluator, const SyntaxExpression *expression, const Type *expected); // not ?
const Value *evaluate_operation(Evaluator *evaluator, const SyntaxExpression *expression, const Type *expected);
const Type *evaluate_type(Evaluator *evaluator, const TypeSyntax *syntax);

// Ranges whose ends are known, such as 3...0, 7, in the order written. The array is scratch.
uint32_t *evaluate_ranges(Evaluator *evaluator, const SyntaxExpression *ranges, uint32_t *count);
BitIndices evaluate_bit_indices(Evaluator *evaluator, const SyntaxExpression *ranges); // likewise, reversed
const Value *evaluate_subscript(Evaluator *evaluator, const Value *list, const SyntaxExpression *subscript);

// Checks the arguments against the template's parameters. The array of arguments is scratch.
Reference evaluate_reference(Evaluator *evaluator, const SyntaxExpression *call, const Template *template,
                             bool converts);
Reference evaluate_class_reference(Evaluator *evaluator, const SyntaxExpression *call);

// scope.c
void scope_push(Evaluator *evaluator, const Draft *draft, Template *template);
void scope_pop(Evaluator *evaluator);
void scope_add(Evaluator *evaluator, Local local);
bool scope_has_local(Evaluator *evaluator, const Name *name);    // in the innermost scope
const Value *scope_find(Evaluator *evaluator, const Name *name); // NULL if it is not a local name
const Value *scope_find_global(const Evaluator *evaluator, const Name *name);
const Value *scope_require(Evaluator *evaluator, const Name *name, Location location);
const Record *scope_require_class(Evaluator *evaluator, const Name *name, Location location);
Template *scope_require_multiclass(Evaluator *evaluator, const Name *name, Location location);

static inline Moment current_moment(const Evaluator *evaluator) {
    return (Moment){evaluator->context.draft, false};
}
