// The search's own patterns and formulas are written as a description would have them, but in C strings and for any
// type: "(sext (H (trunc $a)))". This reads them into terms, and prints terms back as TableGen.
//
// A node has the type T unless a cast or its operator says otherwise. These words stand for types and numbers:
//   T  the type in hand      H  a narrower one        D, D3, D4  twice, three and four times T       OP  an operator
//   W  the bits in T         TOP  one fewer           SIGN  T's top bit        BIG  a number with two words
//   HW the bits in H         MASK  all those bits     N  a number
// A variable is a register, except that $k is a constant, $s a symbol, $m a value in memory and $in a carry.
// $p is a register that is known not to be negative.
#pragma once

#include "tdc/rules/term.h"

enum { PHRASE_VARIABLE_LIMIT = 8 };

typedef enum { PHRASE_REGISTER, PHRASE_CONSTANT, PHRASE_SYMBOL, PHRASE_MEMORY, PHRASE_CARRY } PhraseVariableKind;

typedef struct {
    const char *name; // with its $
    PhraseVariableKind kind;
    const TargetType *type;
    bool is_not_negative;
} PhraseVariable;

typedef struct {
    const Term *term;
    PhraseVariable variables[PHRASE_VARIABLE_LIMIT]; // in the order in which they appear
    uint32_t variable_count;
} Phrase;

// What the words stand for.
typedef struct {
    Terms *terms;
    const TargetType *type, *narrow;
    Operator op;
    int64_t number;
} PhraseWords;

// These trust their text, which is never a user's. A phrase ends at a semicolon.
Phrase phrase_read(const PhraseWords *words, const char *text);
// It may call the description's formulas and immediates by name.
const Term *phrase_read_formula(Terms *terms, const char *text, uint32_t width);

// `leaves` has the text of each variable's first mention. With none, the phrase is for a comment.
void phrase_print(Text *out, const Phrase *phrase, const char *const *leaves);
void phrase_print_number(Text *out, int64_t number);
