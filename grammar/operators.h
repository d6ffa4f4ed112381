// The bang operators, by name.
#pragma once

#include <stdbool.h>

typedef enum {
    BANG_ADD,
    BANG_AND,
    BANG_CAST,
    BANG_CON,
    BANG_COND,
    BANG_DAG,
    BANG_DIV,
    BANG_EMPTY,
    BANG_EQ,
    BANG_EXISTS,
    BANG_FILTER,
    BANG_FIND,
    BANG_FOLDL,
    BANG_FOREACH,
    BANG_GE,
    BANG_GETDAGARG,
    BANG_GETDAGNAME,
    BANG_GETDAGOP,
    BANG_GETDAGOPNAME,
    BANG_GT,
    BANG_HEAD,
    BANG_IF,
    BANG_INITIALIZED,
    BANG_INSTANCES,
    BANG_INTERLEAVE,
    BANG_ISA,
    BANG_LE,
    BANG_LISTCONCAT,
    BANG_LISTFLATTEN,
    BANG_LISTREMOVE,
    BANG_LISTSPLAT,
    BANG_LOGTWO,
    BANG_LT,
    BANG_MATCH,
    BANG_MUL,
    BANG_NE,
    BANG_NOT,
    BANG_OR,
    BANG_RANGE,
    BANG_REPR,
    BANG_SETDAGARG,
    BANG_SETDAGNAME,
    BANG_SETDAGOP,
    BANG_SETDAGOPNAME,
    BANG_SHL,
    BANG_SIZE,
    BANG_SRA,
    BANG_SRL,
    BANG_STRCONCAT,
    BANG_SUB,
    BANG_SUBST,
    BANG_SUBSTR,
    BANG_TAIL,
    BANG_TOLOWER,
    BANG_TOUPPER,
    BANG_XOR,

    // These have syntax of their own and no name.
    BANG_ELEMENT, // list[index]
    BANG_SLICE,   // list[indices]
    BANG_THROUGH, // first...last
    BANG_COUNT,
} BangOperator;

enum { NAMED_BANG_COUNT = BANG_ELEMENT };

const char *bang_name(BangOperator code); // "!add"
bool bang_find(const char *name, BangOperator *code);
