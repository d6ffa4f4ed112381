// Every word with which IR qualifies a symbol, a parameter, an instruction or a file, and what becomes of it. Nothing
// is passed over unless its row says why that is safe. docs/input.md is generated from the rows.
#ifndef CG_READ_TERMS_H
#define CG_READ_TERMS_H

#include "read/lexer.h"

#include <stdbool.h>

typedef enum {
    TERM_PARAMETER, // an attribute of a parameter or a result
    TERM_FLAG,      // of an instruction
    TERM_SYMBOL,    // linkage, and the other words round a definition
    TERM_CONVENTION,
    TERM_FUNCTION, // an attribute of a function or a call
    TERM_STRING,   // an attribute in quotes, of anything
    TERM_METADATA, // the kind of an attachment, or the name of a list
    TERM_BUNDLE,
    TERM_MODULE_FLAG,
    TERM_KIND_COUNT
} TermKind;

typedef enum { VERDICT_HONOURED, VERDICT_IGNORED, VERDICT_WARNED, VERDICT_REFUSED } TermVerdict;

typedef enum {
    FUNCTION_NEVER_RETURNS = 1 << 0,
    FUNCTION_RETURNS_TWICE = 1 << 1,
    FUNCTION_KEEPS_FRAME_POINTER = 1 << 2,
    FUNCTION_KEEPS_FRAME_POINTER_IF_CALLING = 1 << 3,
    FUNCTION_MAKES_NO_TAIL_CALLS = 1 << 4,
    FUNCTION_INTERRUPT = 1 << 5,
    FUNCTION_IS_NOT_BUILT_IN = 1 << 6, // it may have a library function's name and another meaning
    FUNCTION_CALLS_NO_BUILT_IN = 1 << 7,
    FUNCTION_AVOIDS_JUMP_TABLES = 1 << 8,
    FUNCTION_IS_NOT_TO_BE_CALLED = 1 << 9,
    FUNCTION_KEEPS_MORE = 1 << 10, // registers than C's convention does, and is otherwise the same
    FUNCTION_AVOIDS_FLOATS = 1 << 11,
    FUNCTION_IS_KEPT_SMALL = 1 << 12,
    FUNCTION_IS_NAKED = 1 << 13,
    FUNCTION_HAS_UNWIND_TABLE = 1 << 14,
    FUNCTION_NEVER_UNWINDS = 1 << 15,
    FUNCTION_HAS_PERSONALITY = 1 << 16,
    FUNCTION_PROTECTS_LARGE_BUFFERS = 1 << 17,
    FUNCTION_PROTECTS_STRONGLY = 1 << 18,
    FUNCTION_PROTECTS_ALWAYS = 1 << 19,
    FUNCTION_IS_UNOPTIMISED = 1 << 20,
    FUNCTION_SHARES_CODE = 1 << 23,

    // A row's warning or refusal is for the function's body, unless these say otherwise.
    FUNCTION_BINDS_CALLERS = 1 << 21,
    FUNCTION_SPARES_BODY = 1 << 22,
} FunctionAttribute;

// `names` are separated by ", ". One may be "name=value", which comes before the row for the name alone, or end with
// a star, which stands for any ending.
typedef struct {
    TermKind kind;
    TermVerdict verdict;
    const char *names;
    const char *note;    // what is done, why nothing need be, or what is missing; it follows a colon in messages
    uint32_t attributes; // FunctionAttribute
} TermRow;

extern const TermRow cg_terms[];
extern const uint32_t cg_term_count;

typedef struct {
    NameTable by_name[TERM_KIND_COUNT]; // to an index into cg_terms
} TermIndex;

// Also marks in the lexicon the words that a body has on most of its lines, for term_is_quiet.
void cg_term_index_fill(TermIndex *index, Lexicon *lexicon, CgArena *arena);

// Whether a TOKEN_WORD or a TOKEN_ATTACHMENT is known to be a term of that kind which is not reported.
static inline bool term_is_quiet(const Token *token, TermKind kind) {
    return token->marks >> kind & 1;
}

// A term as the text has it.
typedef struct {
    TermKind kind;
    Span name, value;
    const TermRow *row;     // NULL if there is none
    bool holds_in_handlers; // it asks for no more than an interrupt handler is promised
} TermUse;

TermUse cg_term_find(const TermIndex *index, TermKind kind, Span name, Span value);

static inline bool term_is_reported(const TermUse *use) {
    return !use->row || use->row->verdict >= VERDICT_WARNED;
}

struct Context;

// Warns or fails, if the row asks for that or there is none. Rows with one note share one warning.
void cg_term_report(struct Context *context, uint32_t line, const TermUse *use);

#endif
