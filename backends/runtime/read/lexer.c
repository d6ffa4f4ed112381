// Splits IR text into tokens, one ahead of the reader. The text ends with a NUL, so no loop checks a length.
#include "read/lexer.h"

#include "support/bits.h"

#include <stdio.h>
#include <string.h>

static Span span_between(const char *start, const char *end) {
    return (Span){start, (uint32_t)(end - start)};
}

static const char *name_end(const Lexer *lexer, const char *at) {
    while (lexer->lexicon->in_name[(uint8_t)*at])
        at++;
    return at;
}

static const char *scan_digits(const char *at, uint64_t *number) {
    uint64_t value = 0;
    for (; lexer_is_digit(*at); at++)
        value = value * 10 + (uint64_t)(*at - '0');
    *number = value;
    return at;
}

static Span decode_escapes(Lexer *lexer, Span raw) {
    char *text = cg_arena_reserve(lexer->arena, raw.length, 1);
    uint32_t length = 0;
    // The closing quote stops each look ahead.
    for (const char *at = raw.text; at < raw.text + raw.length; length++) {
        if (at[0] == '\\' && cg_hexadecimal_digit(at[1]) < 16 && cg_hexadecimal_digit(at[2]) < 16) {
            text[length] = (char)(cg_hexadecimal_digit(at[1]) * 16 + cg_hexadecimal_digit(at[2]));
            at += 3;
        } else {
            text[length] = *at;
            at += at[0] == '\\' && at[1] == '\\' ? 2 : 1;
        }
    }
    return (Span){text, length};
}

static const char *closing_quote(const Lexer *lexer, const char *opening, uint32_t line) {
    const char *end = opening + 1 + strcspn(opening + 1, "\"\n");
    if (*end != '"')
        cg_fail_at(lexer->arena->failure, line, "a string has no closing quote on its line");
    return end;
}

static const char *scan_string(Lexer *lexer, const char *opening) {
    const char *end = closing_quote(lexer, opening, lexer->token.place.line);
    Span raw = span_between(opening + 1, end);
    lexer->token.text = memchr(raw.text, '\\', raw.length) ? decode_escapes(lexer, raw) : raw;
    return end + 1;
}

static const char *scan_name(Lexer *lexer, TokenKind kind, const char *start) {
    Token *token = &lexer->token;
    token->kind = kind;
    if (*start == '"' && kind != TOKEN_METADATA)
        return scan_string(lexer, start);
    const char *digits_end = scan_digits(start, &token->number);
    const char *end = name_end(lexer, digits_end);
    token->text = span_between(start, end);
    token->numbered = end == digits_end && end - start <= EXACT_DIGITS;
    if (end == start)
        token->kind = (uint8_t)start[-1];
    return end;
}

static const char *scan_number(Lexer *lexer, const char *start) {
    Token *token = &lexer->token;
    const char *end = scan_digits(start + (*start == '-'), &token->number);
    token->kind = TOKEN_INTEGER;
    if (*start == '-')
        token->number = -token->number;
    if (*end == '.' || *end == 'x') {
        token->kind = TOKEN_FLOAT;
        end = name_end(lexer, end);
        if (*end == '+')
            end = name_end(lexer, end + 1);
    }
    token->text = span_between(start, end);
    return end;
}

// u0x1F, or s0x1F, whose highest set bit is its sign.
static void scan_hexadecimal(Token *token) {
    uint32_t bits = 0;
    token->number = 0;
    for (uint32_t i = 3; i < token->text.length; i++) {
        uint32_t digit = cg_hexadecimal_digit(token->text.text[i]);
        if (digit == 16)
            return;
        token->number = token->number << 4 | digit;
        bits = bits ? bits + 4 : bits_length(digit);
    }
    token->kind = TOKEN_INTEGER;
    if (token->text.text[0] == 's' && bits)
        token->number |= ~bits_mask(bits);
}

static const char *scan_word(Lexer *lexer, const char *start) {
    Token *token = &lexer->token;
    const char *end = name_end(lexer, start);
    if (*end == ':')
        return scan_name(lexer, TOKEN_LABEL, start) + 1;
    if (lexer_is_digit(start[*start == '-']))
        return scan_number(lexer, start);
    token->text = span_between(start, end);
    if (*start == 'i' && lexer_is_digit(start[1]) && scan_digits(start + 1, &token->number) == end) {
        token->kind = token->text.length <= EXACT_DIGITS ? TOKEN_INTEGER_TYPE : TOKEN_WORD;
    } else if (*start == 'c' && start[1] == '"') {
        token->kind = TOKEN_BYTES;
        return scan_string(lexer, end);
    } else if (*start == '$') {
        return scan_name(lexer, TOKEN_COMDAT, start + 1);
    } else if (*start == '.' && cg_span_is(token->text, "...")) {
        token->kind = TOKEN_ELLIPSIS;
    } else {
        const LexiconEntry *entry = cg_lexicon_find(lexer->lexicon, token->text);
        token->kind = entry->length ? entry->kind : TOKEN_WORD;
        if (token->text.length > 3 && start[1] == '0' && start[2] == 'x' && (*start == 'u' || *start == 's'))
            scan_hexadecimal(token);
    }
    return end;
}

static const char *scan_comma(Lexer *lexer, const char *after) {
    while (*after == ' ' || *after == '\t')
        after++;
    if (*after == '!' && lexer_is_letter(after[1]))
        return scan_name(lexer, TOKEN_ATTACHMENT, after + 1);
    lexer->token.kind = ',';
    return after;
}

static const char *scan_quoted(Lexer *lexer, const char *opening) {
    const char *end = scan_string(lexer, opening);
    lexer->token.kind = *end == ':' ? TOKEN_LABEL : TOKEN_STRING;
    return end + (*end == ':');
}

static const char *scan_token(Lexer *lexer, const char *at) {
    uint8_t first = (uint8_t)*at;
    if (lexer->lexicon->in_name[first])
        return scan_word(lexer, at);
    switch (first) {
    case '%': return scan_name(lexer, TOKEN_LOCAL, at + 1);
    case '@': return scan_name(lexer, TOKEN_GLOBAL, at + 1);
    case '#': return scan_name(lexer, TOKEN_GROUP, at + 1);
    case '!': return scan_name(lexer, TOKEN_METADATA, at + 1);
    case ',': return scan_comma(lexer, at + 1);
    case '"': return scan_quoted(lexer, at);
    default: break;
    }
    if ((first < ' ' || first > '~') && at != lexer->end)
        cg_fail_at(lexer->arena->failure, lexer->token.place.line, "the byte 0x%02x cannot stand here in IR text",
                   first);
    lexer->token.kind = first;
    return at + (first != 0);
}

void cg_lexer_scan_from(Lexer *lexer, const char *at) {
    for (;;) {
        if (*at == ' ')
            at += strspn(at, " ");
        if (*at == '\n' || *at == '\r' || *at == '\t')
            lexer->after.line += *at++ == '\n';
        else if (*at == ';' || (*at == '#' && strncmp(at, "#dbg_", 5) == 0)) // a debug record fills its line
            at += strcspn(at, "\n");
        else
            break;
    }
    lexer->token.place = (TextPlace){at, lexer->after.line};
    lexer->token.numbered = false;
    lexer->token.marks = 0;
    lexer->after.at = scan_token(lexer, at);
}

void cg_lexer_seek(Lexer *lexer, TextPlace place) {
    lexer->after = lexer->token.place = place;
    cg_lexer_advance(lexer);
}

void cg_lexer_unexpected(const Lexer *lexer, const char *expected) {
    if (lexer->token.kind == TOKEN_END)
        LEXER_FAIL(lexer, "expected %s, but the file ends", expected);
    Span found =
        span_between(lexer->token.place.at, lexer->token.kind == ',' ? lexer->token.place.at + 1 : lexer->after.at);
    LEXER_FAIL(lexer, "expected %s, but found '%.*s'", expected, SPAN_ARGUMENTS(found));
}

void cg_lexer_missing(const Lexer *lexer, TokenKind kind) {
    char quoted[32];
    switch (kind) {
    case TOKEN_LOCAL: cg_lexer_unexpected(lexer, "a name with %");
    case TOKEN_GLOBAL: cg_lexer_unexpected(lexer, "a name with @");
    case TOKEN_COMDAT: cg_lexer_unexpected(lexer, "a name with $");
    case TOKEN_WORD: cg_lexer_unexpected(lexer, "a word");
    case TOKEN_GROUP: cg_lexer_unexpected(lexer, "a number with #");
    case TOKEN_INTEGER: cg_lexer_unexpected(lexer, "an integer");
    case TOKEN_STRING: cg_lexer_unexpected(lexer, "a string");
    default: break;
    }
    if (kind > TOKEN_WORD)
        (void)snprintf(quoted, sizeof quoted, "'%s'", cg_word_spelling(kind));
    else
        (void)snprintf(quoted, sizeof quoted, "'%c'", (char)kind);
    cg_lexer_unexpected(lexer, quoted);
}

uint64_t cg_lexer_take_count(Lexer *lexer) {
    Span text = lexer->token.text;
    uint64_t count = lexer->token.number;
    lexer_expect(lexer, TOKEN_INTEGER);
    if (text.text[0] == '-' || count >> 63 || text.length > EXACT_DIGITS)
        LEXER_FAIL(lexer, "%.*s is out of range", SPAN_ARGUMENTS(text));
    return count;
}

static int bracket_step(TokenKind kind) {
    return (kind == '(' || kind == '[' || kind == '{') - (kind == ')' || kind == ']' || kind == '}');
}

void cg_lexer_skip_brackets(Lexer *lexer) {
    uint32_t line = lexer->token.place.line;
    int depth = 0;
    do {
        if (lexer->token.kind == TOKEN_END)
            cg_fail_at(lexer->arena->failure, line, "a bracket is never closed");
        depth += bracket_step(lexer->token.kind);
        cg_lexer_advance(lexer);
    } while (depth > 0);
}

void cg_lexer_skip_word(Lexer *lexer) {
    cg_lexer_advance(lexer);
    if (lexer->token.kind == '(')
        cg_lexer_skip_brackets(lexer);
}

// In stretches of a fixed length, which compilers turn into vector code.
static uint32_t count_line_breaks(const char *at, const char *end) {
    enum { STRETCH = 128 };
    uint32_t count = 0;
    for (; end - at >= STRETCH; at += STRETCH) {
        uint8_t found = 0;
        for (uint32_t i = 0; i < STRETCH; i++)
            found = (uint8_t)(found + (at[i] == '\n'));
        count += found;
    }
    for (; at < end; at++)
        count += *at == '\n';
    return count;
}

// From a function's opening brace to the one that closes it, or to a NUL. Other brackets matter only when the body is
// read.
static TextPlace skip_body(const Lexer *lexer, TextPlace place) {
    const char *at = place.at + 1;
    for (uint32_t depth = 1;; at++) {
        at += strcspn(at, "{}\";");
        if (*at == ';')
            at += strcspn(at, "\n");
        depth = depth + (*at == '{') - (*at == '}');
        if (*at == '"' || !*at || !depth)
            place = (TextPlace){at, place.line + count_line_breaks(place.at, at)};
        if (!*at || !depth)
            return place;
        if (*at == '"')
            at = closing_quote(lexer, at, place.line);
    }
}

void cg_lexer_skip_statement(Lexer *lexer, bool has_body) {
    TextPlace place = lexer->token.place;
    int depth = 0;
    bool may_end = !has_body;
    if (place.line != lexer->line && may_end)
        return;
    for (;; place.at++) {
        place.at += strcspn(place.at, "()[]{}\";\n");
        if (*place.at == ';')
            place.at += strcspn(place.at, "\n");
        if (*place.at == '{' && !depth && has_body) {
            place = skip_body(lexer, place);
            depth++;
        }
        char mark = *place.at;
        if ((mark == '\n' || !mark) && depth <= 0 && may_end)
            break;
        if (!mark && place.at == lexer->end)
            LEXER_FAIL(lexer, "the file ends inside what begins here");
        if (!mark)
            break; // the next token reports the NUL
        if (mark == '"')
            place.at = closing_quote(lexer, place.at, place.line);
        place.line += mark == '\n';
        depth += bracket_step((TokenKind)mark);
        may_end |= mark == '}' && !depth;
    }
    cg_lexer_seek(lexer, place);
}
