// The state that the scanner and the parser share, and the work that their actions call for.
#pragma once

#include "grammar/lexemes.h"
#include "grammar/syntax.h"
#include "tdc/support/array.h"
#include "tdc/support/map.h"
#include "tdc/support/text.h"

enum { MAX_INCLUDE_DEPTH = 200, MAX_INCLUDES = 50000, MAX_SYNTAX_ERRORS = 50 };

typedef struct {
    const SourceFile *source;
    char *text;             // a copy, because flex writes into what it scans
    void *buffer;           // flex's
    uint32_t outer_regions; // how many regions were open at the include
} OpenFile;

// The text between #ifdef or #ifndef and #endif.
typedef struct {
    Location location;
    bool outer_is_live, test_holds, in_else;
} Region;

typedef enum {
    DIRECTIVE_NONE,
    DIRECTIVE_DEFINE,
    DIRECTIVE_IFDEF,
    DIRECTIVE_IFNDEF,
    DIRECTIVE_ELSE,
    DIRECTIVE_ENDIF
} Directive;

typedef struct {
    SyntaxContext context;
    Lexemes *lexemes; // if not null, the file is only being split into these
    void *scanner;
    ARRAY(OpenFile) files;
    ARRAY(Region) regions;
    Map macros;
    Text scratch;

    Directive directive; // the one being read
    Location directive_location;
    Location comment_location;
    uint32_t comment_depth;
    int state_after_comment;
    bool line_has_token;

    uint32_t brace_depth;
    Location token_start, token_end, previous_token_end;
    uint32_t error_count;
    bool stopped; // nothing more is read or reported
    const Statement *result;
} SyntaxReader;

typedef struct {
    Statement *first, *last;
    uint32_t brace_depth; // at the start of the list, for recovery from errors
} StatementList;

// reader.c
void reader_start(SyntaxReader *reader, const SourceFile *file);
void reader_finish(SyntaxReader *reader);
__attribute__((format(printf, 3, 4))) bool reader_error(SyntaxReader *reader, Location location, const char *format,
                                                        ...);
void reader_include(SyntaxReader *reader, const Name *path, Location location, Location end);
bool reader_leave_file(SyntaxReader *reader); // false at the end of the main file
int64_t reader_integer(SyntaxReader *reader, const char *text, Location location);
const Name *reader_string(SyntaxReader *reader, const char *text, size_t length, Location location);
const Name *reader_join(SyntaxReader *reader, const SyntaxExpression *strings);
BangOperator reader_operator(SyntaxReader *reader, const char *name, Location location);

// preprocessor.c
Directive preprocessor_directive(const char *word);
void preprocessor_define(SyntaxReader *reader, const Name *macro);
void preprocessor_apply(SyntaxReader *reader, const Name *macro); // acts on reader->directive
bool preprocessor_is_live(const SyntaxReader *reader);
void preprocessor_leave_file(SyntaxReader *reader);

// syntax.c
SyntaxExpression *expression_chain(SyntaxExpression *first, SyntaxExpression *rest);
SyntaxExpression *expressions_in_order(SyntaxExpression *last); // of a list that was chained from its end
StatementList *statement_list_new(SyntaxReader *reader);
StatementList *statement_append(StatementList *list, Statement *item);

// syntax_error.c: `expected` holds the tokens' names as the grammar spells them.
void reader_unexpected(SyntaxReader *reader, const char *const *expected, size_t count, bool at_end);

// scanner.l
void scanner_start(SyntaxReader *reader);
void scanner_enter(SyntaxReader *reader, OpenFile *file);
void scanner_leave(SyntaxReader *reader, OpenFile *file, const OpenFile *outer);
void scanner_finish(SyntaxReader *reader);
