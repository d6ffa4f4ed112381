/* The tokens of TableGen. Includes and preprocessor directives are carried out here, so the parser never sees them.
   Every start of a token matches some rule, so the scanner never backs up (flex -b checks it) and its loop is short. */

%option reentrant bison-bridge bison-locations prefix="scanner_" extra-type="SyntaxReader *"
%option 8bit full ecs never-interactive nodefault noyywrap nounput noinput warn

%top{
#include "grammar/parser.h"
#include "grammar/reader.h"

#include <limits.h>

#define YYSTYPE GRAMMAR_STYPE
#define YYLTYPE GRAMMAR_LTYPE
}

%{
#define YY_DECL static int scan(YYSTYPE *yylval_param, YYLTYPE *yylloc_param, yyscan_t yyscanner)
#define YY_USER_ACTION *yylloc = location_of(reader, yytext);
#define INTERN(text, length) names_intern_bytes(reader->context.names, (text), (size_t)(length))
#define RESUME() BEGIN(preprocessor_is_live(reader) ? INITIAL : SKIPPING)

static Location location_of(const SyntaxReader *reader, const char *text) {
    const OpenFile *file = &ARRAY_LAST(&reader->files);
    return file->source->start + (Location)(text - file->text);
}

#define NO_MACRO "this directive needs the name of a macro"
#define NO_PATH "'include' needs the name of a file, in double quotes"

// For errors after which the rest of the text cannot be trusted.
static int stop(SyntaxReader *reader, Location location, const char *message) {
    reader_error(reader, location, "%s", message);
    reader->stopped = true;
    return TOKEN_END;
}
%}

%x COMMENT CODE INCLUDE MACRO_NAME DIRECTIVE_END SKIPPING

blank    [ \t\f\v]
newline  [\n\r]
letter   [a-zA-Z_]
word     [a-zA-Z_0-9]
in_string ([^"\\\n\r\0]|\\[^\n\r\0])
open_string \"{in_string}*\\?

%%
    SyntaxReader *reader = yyextra;
    const char *code_start = NULL;

<INITIAL,INCLUDE,MACRO_NAME,DIRECTIVE_END,SKIPPING>{blank}+ ;
<INITIAL,INCLUDE,DIRECTIVE_END>"//"[^\n\r\0]* ;
<INITIAL,INCLUDE,SKIPPING>{newline}({newline}|{blank})* reader->line_has_token = false;

<INITIAL,INCLUDE,DIRECTIVE_END,SKIPPING>"/*" {
    reader->comment_location = *yylloc;
    reader->comment_depth = 1;
    reader->state_after_comment = YY_START;
    BEGIN(COMMENT);
}
<COMMENT>{
    "/*"         reader->comment_depth++;
    "*/"         if (--reader->comment_depth == 0) BEGIN(reader->state_after_comment);
    [^*/\0]+|.   ;
    <<EOF>>  return stop(reader, reader->comment_location, "this comment is never closed");
}

<INITIAL,SKIPPING>"#"{word}* {
    Directive directive = reader->line_has_token ? DIRECTIVE_NONE : preprocessor_directive(yytext);
    reader->directive = directive;
    reader->directive_location = *yylloc;
    if (YY_START == SKIPPING && (directive == DIRECTIVE_NONE || directive == DIRECTIVE_DEFINE)) {
        reader->line_has_token = true;
    } else if (directive == DIRECTIVE_NONE) {
        yyless(1);
        return '#';
    } else if (directive == DIRECTIVE_ELSE || directive == DIRECTIVE_ENDIF) {
        preprocessor_apply(reader, NULL);
        BEGIN(DIRECTIVE_END);
    } else {
        BEGIN(MACRO_NAME);
    }
}
<MACRO_NAME>{
    {letter}{word}* {
        preprocessor_apply(reader, INTERN(yytext, yyleng));
        BEGIN(DIRECTIVE_END);
    }
    .|\n     return stop(reader, reader->directive_location, NO_MACRO);
    <<EOF>>  return stop(reader, reader->directive_location, NO_MACRO);
}
<DIRECTIVE_END>{
    {newline} RESUME();
    [^ \t\f\v\n\r/][^\n\r\0]*|"/" reader_error(reader, *yylloc, "only a comment may follow a directive on its line");
}
<SKIPPING>[^ \t\f\v\n\r/#][^\n\r\0]*|"/"([^*\n\r][^\n\r\0]*)? reader->line_has_token = true;

"include" BEGIN(INCLUDE);
<INCLUDE>{
    \"{in_string}*\" {
        BEGIN(INITIAL);
        reader_include(reader, reader_string(reader, yytext, (size_t)yyleng, *yylloc), *yylloc,
                       *yylloc + (Location)yyleng);
        if (reader->stopped)
            return TOKEN_END;
    }
    {open_string}|. return stop(reader, *yylloc, NO_PATH);
    <<EOF>>  return stop(reader, *yylloc, NO_PATH);
}

"assert"      return TOKEN_ASSERT;
"bit"         return TOKEN_BIT;
"bits"        return TOKEN_BITS;
"class"       return TOKEN_CLASS;
"code"        return TOKEN_CODE;
"dag"         return TOKEN_DAG;
"def"         return TOKEN_DEF;
"defm"        return TOKEN_DEFM;
"defset"      return TOKEN_DEFSET;
"deftype"     return TOKEN_DEFTYPE;
"defvar"      return TOKEN_DEFVAR;
"dump"        return TOKEN_DUMP;
"else"        return TOKEN_ELSE;
"false"       return TOKEN_FALSE;
"field"       return TOKEN_FIELD;
"foreach"     return TOKEN_FOREACH;
"if"          return TOKEN_IF;
"in"          return TOKEN_IN;
"int"         return TOKEN_INT;
"let"         return TOKEN_LET;
"list"        return TOKEN_LIST;
"multiclass"  return TOKEN_MULTICLASS;
"string"      return TOKEN_STRING;
"then"        return TOKEN_THEN;
"true"        return TOKEN_TRUE;
"!cond"       return TOKEN_COND;
"..."         return TOKEN_ELLIPSIS;
".."          yyless(1); return '.';
"{"           reader->brace_depth++; return '{';
"}"           reader->brace_depth -= reader->brace_depth > 0; return '}';
[-\[\]()<>;.?] return yytext[0];
[,:=]{blank}* return yytext[0];

[-+]?[0-9]+|0x[0-9a-fA-F]+ yylval->integer = reader_integer(reader, yytext, *yylloc); return TOKEN_INTEGER;
0b[01]+                    yylval->name = INTERN(yytext + 2, yyleng - 2); return TOKEN_BINARY;
[0-9]*{letter}{word}*      yylval->name = INTERN(yytext, yyleng); return TOKEN_IDENTIFIER;
"$"{letter}{word}*         yylval->name = INTERN(yytext + 1, yyleng - 1); return TOKEN_LABEL;
"!"[a-zA-Z]+               yylval->code = reader_operator(reader, yytext, *yylloc); return TOKEN_OPERATOR;

\"{in_string}*\" yylval->name = reader_string(reader, yytext, (size_t)yyleng, *yylloc); return TOKEN_TEXT;
{open_string} {
    reader_error(reader, *yylloc, "this string is not closed on its line");
    return TOKEN_GRAMMAR_error;
}

"[{" code_start = yytext; BEGIN(CODE);
<CODE>{
    [^}\0]+|. ;
    "}]" {
        BEGIN(INITIAL);
        *yylloc = location_of(reader, code_start);
        yylval->name = INTERN(code_start + 2, yytext - code_start - 2);
        return TOKEN_CODE_TEXT;
    }
    <<EOF>>  return stop(reader, location_of(reader, code_start), "this code block is never closed with '}]'");
}

[\x80-\xff]+|. {
    if (yytext[0] > ' ' && yytext[0] <= '~')
        reader_error(reader, *yylloc, "unexpected character '%c'", yytext[0]);
    else
        reader_error(reader, *yylloc, "unexpected byte 0x%02x outside a string or a comment", yytext[0] & 0xff);
    return TOKEN_GRAMMAR_error;
}

<INITIAL,DIRECTIVE_END,SKIPPING><<EOF>> {
    BEGIN(INITIAL);
    if (!reader_leave_file(reader))
        return TOKEN_END;
}

%%

int grammar_lex(YYSTYPE *value, YYLTYPE *location, SyntaxReader *reader) {
    int token = reader->stopped ? TOKEN_END : scan(value, location, reader->scanner);
    reader->line_has_token = true;
    reader->previous_token_end = reader->token_end;
    if (token != TOKEN_END) {
        reader->token_start = *location;
        bool is_mark = token <= UCHAR_MAX; // some take the blanks after them along, to save a round of the scanner
        reader->token_end =
            is_mark ? *location + 1 : location_of(reader, yyget_text(reader->scanner) + yyget_leng(reader->scanner));
    }
    return token;
}

void scanner_start(SyntaxReader *reader) {
    yylex_init_extra(reader, &reader->scanner);
}

void scanner_enter(SyntaxReader *reader, OpenFile *file) {
    file->buffer = yy_scan_buffer(file->text, (size_t)file->source->length + 2, reader->scanner);
}

void scanner_leave(SyntaxReader *reader, OpenFile *file, const OpenFile *outer) {
    if (outer)
        yy_switch_to_buffer(outer->buffer, reader->scanner);
    yy_delete_buffer(file->buffer, reader->scanner);
}

void scanner_finish(SyntaxReader *reader) {
    yylex_destroy(reader->scanner);
}
