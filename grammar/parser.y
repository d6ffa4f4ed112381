/* The grammar of TableGen. Its actions build the tree of syntax.h and do nothing else. */

%require "3.6"
%expect 0
%define api.pure full
%define api.prefix {grammar_}
%define api.token.prefix {TOKEN_}
%define api.location.type {Location}
%define parse.error custom
/* With these two the parser knows exactly which tokens it expected, at no cost while the text is right. */
%define lr.type canonical-lr
%define lr.default-reduction consistent
%locations
%param {SyntaxReader *reader}

%code requires {
#include "grammar/reader.h"
}

%code provides {
int grammar_lex(GRAMMAR_STYPE *value, Location *location, SyntaxReader *reader);
}

%code {
// A construct is where its first token is.
#define YYLLOC_DEFAULT(current, parts, count) ((current) = YYRHSLOC(parts, (count) ? 1 : 0))
#define YYMAXDEPTH 4000

#define EXPRESSION(where, what, ...) \
    expression_new(reader, (SyntaxExpression){.kind = EXPRESSION_##what, .location = where, __VA_ARGS__})
#define STATEMENT(where, what, ...) \
    statement_new(reader, (Statement){.kind = STATEMENT_##what, .location = where, __VA_ARGS__})
#define TYPE(where, what, ...) \
    type_syntax_new(reader, (TypeSyntax){.kind = TYPE_SYNTAX_##what, .location = where, __VA_ARGS__})
#define IN_ORDER expressions_in_order

static inline SyntaxExpression *expression_new(SyntaxReader *reader, SyntaxExpression model) {
    SyntaxExpression *expression = ARENA_NEW(reader->context.arena, SyntaxExpression);
    *expression = model;
    return expression;
}

static inline Statement *statement_new(SyntaxReader *reader, Statement model) {
    Statement *statement = ARENA_NEW(reader->context.arena, Statement);
    *statement = model;
    return statement;
}

static TypeSyntax *type_syntax_new(SyntaxReader *reader, TypeSyntax model) {
    return arena_copy(reader->context.arena, &model, sizeof model);
}

// After an error, goes on with the next item of the list that the error lies in.
#define RECOVER(list, in_record) \
    do { \
        yychar = skip_item(reader, yychar, &yylval, &yylloc, (list)->brace_depth, in_record); \
        if (yychar == TOKEN_END) \
            YYABORT; \
        yyerrok; \
    } while (0)

static int skip_item(SyntaxReader *reader, int token, GRAMMAR_STYPE *value, Location *location, uint32_t depth,
                     bool in_record);
static void grammar_error(const Location *location, SyntaxReader *reader, const char *message);
}

/* The parser copies one of these at every step, so each is a single word. */
%union {
    int64_t integer;
    bool flag;
    BangOperator code;
    const Name *name;
    TypeSyntax *type;
    SyntaxExpression *expression;
    Statement *statement;
    StatementList *statements;
}

%token END 0 "the end of the file"
%token ASSERT "'assert'" BIT "'bit'" BITS "'bits'" CLASS "'class'" CODE "'code'" DAG "'dag'" DEF "'def'" DEFM "'defm'"
%token DEFSET "'defset'" DEFTYPE "'deftype'" DEFVAR "'defvar'" DUMP "'dump'" ELSE "'else'" FALSE "'false'"
%token FIELD "'field'" FOREACH "'foreach'" IF "'if'" IN "'in'" INT "'int'" LET "'let'" LIST "'list'"
%token MULTICLASS "'multiclass'" STRING "'string'" THEN "'then'" TRUE "'true'" COND "'!cond'" ELLIPSIS "'...'"
%token <integer> INTEGER "a number"
%token <name> BINARY "a binary number" IDENTIFIER "a name" LABEL "a $name" TEXT "a string" CODE_TEXT "a code block"
%token <code> OPERATOR "an operator"

%type <flag> field_keyword
%type <type> type optional_type
%type <expression> value name optional_name suffixed name_suffixed suffix simple_value initializer
%type <expression> range parent parents named_argument arguments dag_operator labelled
/* These are lists, chained from their last item to their first until IN_ORDER turns them round. */
%type <expression> values optional_values ranges strings parent_list argument_list dag_arguments clauses
%type <statement> statement bare_statement shared_statement block branch record_body item declaration parameters
%type <statement> assignment
%type <statements> statements items parameter_list assignments

/* Where a construct could end or go on, it goes on: `else` joins the nearest `if`, and `(op [0])` indexes op. */
%precedence SHORTER
%precedence ELSE INTEGER BINARY IDENTIFIER TEXT CODE_TEXT OPERATOR COND TRUE FALSE '?' '(' '[' '{'

%%

file: statements { reader->result = $1->first; };

/* Statements */

statements
    : %empty                { $$ = statement_list_new(reader); }
    | statements statement  { $$ = statement_append($1, $2); }
    | statements error      { $$ = $1; RECOVER($1, false); }
    ;

block: '{' statements '}' { $$ = $2->first; };

branch: block | statement;

/* Its last token is the one before the last, if the parser has had to look ahead. */
statement: bare_statement
    {
        Location end = yychar == TOKEN_GRAMMAR_EMPTY ? reader->token_end : reader->previous_token_end;
        $$ = $1;
        sources_add_statement(reader->context.sources, (StatementExtent){@1, end, $1->kind == STATEMENT_LET});
    };

bare_statement
    : CLASS IDENTIFIER parameters parents record_body
        { $$ = STATEMENT(@2, CLASS, .name = $2, .parameters = $3, .parents = $4, .body = $5); }
    | MULTICLASS IDENTIFIER parameters parents block
        { $$ = STATEMENT(@2, MULTICLASS, .name = $2, .parameters = $3, .parents = $4, .body = $5, .has_braces = true); }
    | MULTICLASS IDENTIFIER parameters parents ';'
        { $$ = STATEMENT(@2, MULTICLASS, .name = $2, .parameters = $3, .parents = $4); }
    | DEF optional_name parents record_body
        { $$ = STATEMENT(@1, DEF, .value = $2, .parents = $3, .body = $4); }
    | DEFM optional_name ':' parent_list ';'
        { $$ = STATEMENT(@1, DEFM, .value = $2, .parents = IN_ORDER($4)); }
    | DEFSET type IDENTIFIER '=' block
        { $$ = STATEMENT(@3, DEFSET, .type = $2, .name = $3, .body = $5); }
    | DEFTYPE IDENTIFIER '=' type ';'
        { $$ = STATEMENT(@2, DEFTYPE, .name = $2, .type = $4); }
    | FOREACH IDENTIFIER '=' range IN branch
        { $$ = STATEMENT(@1, FOREACH, .name = $2, .value = $4, .body = $6); }
    | IF value THEN branch %prec SHORTER
        { $$ = STATEMENT(@1, IF, .value = $2, .body = $4); }
    | IF value THEN branch ELSE branch
        { $$ = STATEMENT(@1, IF, .value = $2, .body = $4, .otherwise = $6); }
    | LET assignments IN block
        { $$ = STATEMENT(@1, LET, .parameters = $2->first, .body = $4, .has_braces = true); }
    | LET assignments IN statement
        { $$ = STATEMENT(@1, LET, .parameters = $2->first, .body = $4); }
    | shared_statement
    ;

/* These may also stand in the body of a record. */
shared_statement
    : DEFVAR IDENTIFIER '=' value ';'  { $$ = STATEMENT(@2, DEFVAR, .name = $2, .value = $4); }
    | ASSERT value ',' value ';'       { $$ = STATEMENT(@1, ASSERT, .value = $2, .message = $4); }
    | DUMP value ';'                   { $$ = STATEMENT(@1, DUMP, .message = $2); }
    ;

assignments
    : assignment                  { $$ = statement_append(statement_list_new(reader), $1); }
    | assignments ',' assignment  { $$ = statement_append($1, $3); }
    ;

assignment
    : IDENTIFIER '=' value
        { $$ = STATEMENT(@1, ASSIGNMENT, .name = $1, .value = $3); }
    | IDENTIFIER '<' ranges '>' '=' value
        { $$ = STATEMENT(@1, ASSIGNMENT, .name = $1, .ranges = IN_ORDER($3), .value = $6); }
    ;

/* Records */

parameters
    : %empty                  { $$ = NULL; }
    | '<' parameter_list '>'  { $$ = $2->first; }
    ;

parameter_list
    : declaration                     { $$ = statement_append(statement_list_new(reader), $1); }
    | parameter_list ',' declaration  { $$ = statement_append($1, $3); }
    ;

declaration: field_keyword type IDENTIFIER initializer
    { $$ = STATEMENT(@3, DECLARATION, .has_field_keyword = $1, .type = $2, .name = $3, .value = $4); };

field_keyword: %empty { $$ = false; } | FIELD { $$ = true; };

initializer: %empty { $$ = NULL; } | '=' value { $$ = $2; };

parents: %empty { $$ = NULL; } | ':' parent_list { $$ = IN_ORDER($2); };

parent_list
    : parent
    | parent_list ',' parent  { $$ = expression_chain($3, $1); }
    ;

parent
    : IDENTIFIER            { $$ = EXPRESSION(@1, CALL, .name = $1); }
    | IDENTIFIER arguments  { $$ = EXPRESSION(@1, CALL, .name = $1, .operands = $2); }
    ;

arguments
    : '<' '>'                { $$ = NULL; }
    | '<' argument_list '>'  { $$ = IN_ORDER($2); }
    ;

argument_list
    : value
    | named_argument
    | argument_list ',' value           { $$ = expression_chain($3, $1); }
    | argument_list ',' named_argument  { $$ = expression_chain($3, $1); }
    ;

named_argument: value '=' value { $$ = EXPRESSION(@1, NAMED_ARGUMENT, .operands = expression_chain($1, $3)); };

record_body: ';' { $$ = NULL; } | '{' items '}' { $$ = $2->first; };

items
    : %empty       { $$ = statement_list_new(reader); }
    | items item   { $$ = statement_append($1, $2); }
    | items error  { $$ = $1; RECOVER($1, true); }
    ;

item
    : declaration ';'
    | LET IDENTIFIER '=' value ';'
        { $$ = STATEMENT(@2, ASSIGNMENT, .name = $2, .value = $4); }
    | LET IDENTIFIER '{' ranges '}' '=' value ';'
        { $$ = STATEMENT(@2, ASSIGNMENT, .name = $2, .ranges = IN_ORDER($4), .value = $7); }
    | shared_statement
    ;

/* Types */

type
    : BIT                   { $$ = TYPE(@1, BIT, .name = NULL); }
    | INT                   { $$ = TYPE(@1, INT, .name = NULL); }
    | STRING                { $$ = TYPE(@1, STRING, .name = NULL); }
    | CODE                  { $$ = TYPE(@1, CODE, .name = NULL); }
    | DAG                   { $$ = TYPE(@1, DAG, .name = NULL); }
    | BITS '<' INTEGER '>'  { $$ = TYPE(@1, BITS, .width = $3); }
    | LIST '<' type '>'     { $$ = TYPE(@1, LIST, .element = $3); }
    | IDENTIFIER            { $$ = TYPE(@1, NAME, .name = $1); }
    ;

optional_type: %empty { $$ = NULL; } | '<' type '>' { $$ = $2; };

/* Values. A `name` is a value with no braces at its top level, where they would open the body of a def. */

value
    : suffixed %prec SHORTER
    | suffixed '#' optional_name  { $$ = EXPRESSION(@2, PASTE, .operands = expression_chain($1, $3)); }
    ;

name
    : name_suffixed %prec SHORTER
    | name_suffixed '#' optional_name  { $$ = EXPRESSION(@2, PASTE, .operands = expression_chain($1, $3)); }
    ;

optional_name: %empty %prec SHORTER { $$ = NULL; } | name;

suffixed
    : simple_value
    | '{' '}'                  { $$ = EXPRESSION(@1, BRACES, .operands = NULL); }
    | '{' ranges '}'           { $$ = EXPRESSION(@1, BRACES, .operands = IN_ORDER($2)); }
    | suffixed '{' ranges '}'  { $$ = EXPRESSION(@2, BIT_RANGE, .operands = expression_chain($1, IN_ORDER($3))); }
    | suffixed suffix          { $$ = $2; $$->operands = expression_chain($1, $2->operands); }
    ;

name_suffixed
    : simple_value
    | name_suffixed suffix  { $$ = $2; $$->operands = expression_chain($1, $2->operands); }
    ;

suffix
    : '.' IDENTIFIER      { $$ = EXPRESSION(@2, FIELD, .name = $2); }
    | '[' ranges ']'      { $$ = EXPRESSION(@1, SUBSCRIPT, .operands = IN_ORDER($2)); }
    | '[' ranges ',' ']'  { $$ = EXPRESSION(@1, SUBSCRIPT, .operands = IN_ORDER($2), .trailing_comma = true); }
    ;

ranges
    : range
    | ranges ',' range  { $$ = expression_chain($3, $1); }
    ;

range
    : value
    | value ELLIPSIS value  { $$ = EXPRESSION(@1, RANGE, .operands = expression_chain($1, $3)); }
    | value '-' value       { $$ = EXPRESSION(@1, RANGE, .operands = expression_chain($1, $3)); }
    | value INTEGER /* 3-5 is scanned as 3 and -5 */
        {
            SyntaxExpression *last = EXPRESSION(@2, INTEGER, .integer = (int64_t)(0 - (uint64_t)$2));
            $$ = EXPRESSION(@1, RANGE, .operands = expression_chain($1, last));
        }
    ;

simple_value
    : '?'                    { $$ = EXPRESSION(@1, UNSET, .name = NULL); }
    | INTEGER                { $$ = EXPRESSION(@1, INTEGER, .integer = $1); }
    | TRUE                   { $$ = EXPRESSION(@1, INTEGER, .integer = 1); }
    | FALSE                  { $$ = EXPRESSION(@1, INTEGER, .integer = 0); }
    | BINARY                 { $$ = EXPRESSION(@1, BINARY, .name = $1); }
    | CODE_TEXT              { $$ = EXPRESSION(@1, CODE, .name = $1); }
    | strings %prec SHORTER  { $$ = IN_ORDER($1); $$->name = reader_join(reader, $$); $$->next = NULL; }
    | IDENTIFIER             { $$ = EXPRESSION(@1, IDENTIFIER, .name = $1); }
    | IDENTIFIER arguments   { $$ = EXPRESSION(@1, CALL, .name = $1, .operands = $2); }
    | '[' optional_values ']' optional_type
        { $$ = EXPRESSION(@1, LIST, .type = $4, .operands = IN_ORDER($2)); }
    | '[' values ',' ']' optional_type
        { $$ = EXPRESSION(@1, LIST, .type = $5, .operands = IN_ORDER($2)); }
    | '(' dag_operator ')'
        { $$ = EXPRESSION(@1, DAG, .operands = $2); }
    | '(' dag_operator dag_arguments ')'
        { $$ = EXPRESSION(@1, DAG, .operands = expression_chain($2, IN_ORDER($3))); }
    | OPERATOR optional_type '(' optional_values ')'
        { $$ = EXPRESSION(@1, OPERATION, .code = (uint8_t)$1, .type = $2, .operands = IN_ORDER($4)); }
    | COND '(' clauses ')'
        { $$ = EXPRESSION(@1, OPERATION, .code = BANG_COND, .operands = IN_ORDER($3)); }
    | COND '(' clauses ',' ')'
        { $$ = EXPRESSION(@1, OPERATION, .code = BANG_COND, .operands = IN_ORDER($3)); }
    ;

strings
    : TEXT          { $$ = EXPRESSION(@1, STRING, .name = $1); }
    | strings TEXT  { $$ = expression_chain(EXPRESSION(@2, STRING, .name = $2), $1); }
    ;

optional_values: %empty { $$ = NULL; } | values;

values
    : value
    | values ',' value  { $$ = expression_chain($3, $1); }
    ;

clauses
    : value ':' value              { $$ = expression_chain($3, $1); }
    | clauses ',' value ':' value  { $$ = expression_chain($5, expression_chain($3, $1)); }
    ;

dag_operator
    : value
    | value ':' LABEL  { $$ = EXPRESSION(@1, LABEL, .name = $3, .operands = $1); }
    ;

dag_arguments
    : value
    | labelled
    | dag_arguments ',' value     { $$ = expression_chain($3, $1); }
    | dag_arguments ',' labelled  { $$ = expression_chain($3, $1); }
    ;

labelled
    : value ':' LABEL  { $$ = EXPRESSION(@1, LABEL, .name = $3, .operands = $1); }
    | LABEL            { $$ = EXPRESSION(@1, LABEL, .name = $1, .operands = EXPRESSION(@1, UNSET, .name = NULL)); }
    ;

%%

static bool starts_definition(int token) {
    return token == TOKEN_CLASS || token == TOKEN_MULTICLASS || token == TOKEN_DEF || token == TOKEN_DEFM ||
           token == TOKEN_DEFSET || token == TOKEN_DEFTYPE || token == TOKEN_FOREACH || token == TOKEN_IF;
}

// Returns the token to go on with. A definition inside a record means that a brace is missing, and then nothing after
// it can be trusted.
static int skip_item(SyntaxReader *reader, int token, GRAMMAR_STYPE *value, Location *location, uint32_t depth,
                     bool in_record) {
    for (; token != TOKEN_END && reader->brace_depth >= depth; token = grammar_lex(value, location, reader)) {
        if (reader->brace_depth > depth)
            continue;
        if (starts_definition(token))
            return in_record ? TOKEN_END : token;
        if (token == TOKEN_LET || token == TOKEN_DEFVAR || token == TOKEN_ASSERT || token == TOKEN_DUMP)
            return token;
        if (token == ';')
            return TOKEN_GRAMMAR_EMPTY;
    }
    return token;
}

static int yyreport_syntax_error(const yypcontext_t *context, SyntaxReader *reader) {
    yysymbol_kind_t tokens[YYNTOKENS];
    const char *names[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, tokens, YYNTOKENS);
    for (int i = 0; i < count; i++)
        names[i] = yysymbol_name(tokens[i]);
    reader_unexpected(reader, names, count > 0 ? (size_t)count : 0, yypcontext_token(context) == YYSYMBOL_YYEOF);
    return 0;
}

// Bison calls this only when its stack is full.
static void grammar_error(const Location *location, SyntaxReader *reader, const char *message) {
    (void)message;
    reader_error(reader, *location, "the text is nested too deeply: the limit is %d open tokens", YYMAXDEPTH);
}
