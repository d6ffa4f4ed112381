// The syntax tree of a description: what was written and where, with includes and the preprocessor already applied.
#pragma once

#include "grammar/operators.h"
#include "tdc/support/diagnostics.h"
#include "tdc/support/names.h"
#include "tdc/support/source.h"

typedef enum {
    TYPE_SYNTAX_BIT,
    TYPE_SYNTAX_BITS, // width
    TYPE_SYNTAX_INT,
    TYPE_SYNTAX_STRING,
    TYPE_SYNTAX_CODE,
    TYPE_SYNTAX_DAG,
    TYPE_SYNTAX_LIST, // element
    TYPE_SYNTAX_NAME, // name
} TypeSyntaxKind;

typedef struct TypeSyntax {
    TypeSyntaxKind kind;
    Location location;
    union {
        int64_t width;
        const struct TypeSyntax *element;
        const Name *name;
    };
} TypeSyntax;

// Each comment names the members that are used, and lists the operands in brackets.
typedef enum {
    EXPRESSION_UNSET,
    EXPRESSION_INTEGER,    // integer
    EXPRESSION_BINARY,     // name: the digits
    EXPRESSION_STRING,     // name
    EXPRESSION_CODE,       // name
    EXPRESSION_IDENTIFIER, // name
    EXPRESSION_CALL,       // name [arguments]; also a reference to a parent
    EXPRESSION_BRACES,     // [items]: bits, or the ranges of a foreach
    EXPRESSION_LIST,       // type or null [items]
    EXPRESSION_DAG,        // [operator, arguments]
    EXPRESSION_OPERATION,  // code, type or null [operands]; for !cond, tests and results alternate
    EXPRESSION_PASTE,      // [left, right if any]
    EXPRESSION_FIELD,      // name [record]
    EXPRESSION_BIT_RANGE,  // [bits, ranges]
    EXPRESSION_SUBSCRIPT,  // trailing_comma [list, indices]

    // These stand only in certain lists of operands.
    EXPRESSION_RANGE,          // [first, last]
    EXPRESSION_LABEL,          // name [value]: value:$name
    EXPRESSION_NAMED_ARGUMENT, // [name, value]
} ExpressionKind;

typedef struct SyntaxExpression {
    uint8_t kind; // ExpressionKind
    uint8_t code; // a BangOperator
    bool trailing_comma;
    Location location;
    union {
        int64_t integer;
        const Name *name;
        const TypeSyntax *type;
    };
    struct SyntaxExpression *operands;
    struct SyntaxExpression *next;
} SyntaxExpression;

typedef enum {
    STATEMENT_CLASS,       // name, parameters, parents, body
    STATEMENT_MULTICLASS,  // name, parameters, parents, body, has_braces
    STATEMENT_DEF,         // value: the name or null; parents, body
    STATEMENT_DEFM,        // value: the name or null; parents
    STATEMENT_DEFSET,      // type, name, body
    STATEMENT_DEFTYPE,     // name, type
    STATEMENT_DEFVAR,      // name, value
    STATEMENT_FOREACH,     // name, value, body
    STATEMENT_IF,          // value, body, otherwise
    STATEMENT_LET,         // parameters: the assignments; body, has_braces
    STATEMENT_ASSERT,      // value, message
    STATEMENT_DUMP,        // message
    STATEMENT_DECLARATION, // type, name, value or null, has_field_keyword: a field or a template parameter
    STATEMENT_ASSIGNMENT,  // name, ranges or null, value
} StatementKind;

typedef struct Statement {
    StatementKind kind;
    Location location; // of the name if there is one, else of the keyword
    bool has_braces, has_field_keyword;
    const Name *name;
    const TypeSyntax *type;
    const SyntaxExpression *value;
    union {
        const SyntaxExpression *parents;
        const SyntaxExpression *ranges;
        const SyntaxExpression *message;
    };
    union {
        const struct Statement *parameters;
        const struct Statement *otherwise;
    };
    const struct Statement *body;
    struct Statement *next;
} Statement;

typedef struct {
    Sources *sources;
    Names *names;
    Arena *arena; // for the tree
    Diagnostics *diagnostics;
    const char *const *macros;
    size_t macro_count;
} SyntaxContext;

// Returns false if the text has errors, all of which it reports.
bool syntax_parse(const SyntaxContext *context, const SourceFile *file, const Statement **statements);

uint32_t expression_count(const SyntaxExpression *first);
Location expression_start(const SyntaxExpression *expression); // the location of `a.b` is that of b; this is that of a
