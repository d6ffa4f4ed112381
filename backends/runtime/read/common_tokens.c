// Nine tokens in ten are a numbered name, a word of the lexicon, a small integer or a mark, after a space or a line
// break. Those are read here, each by a function so small that it needs no frame. Anything else is left to lexer.c,
// which can read every token.
#include "read/lexer.h"

// Reads the token that starts at `at`.
typedef void TokenScanner(Lexer *lexer, const char *at);

// ---- Numbers ----

static inline void scan_digits(Lexer *lexer, const char *at, TokenKind kind, const char *start) {
    const char *end = start;
    uint64_t number = 0;
    for (uint64_t digit; (digit = (uint64_t)(uint8_t)*end - '0') < 10; end++)
        number = number * 10 + digit;
    if (end == start || end - start > EXACT_DIGITS || lexer->lexicon->in_name[(uint8_t)*end] || *end == ':') {
        cg_lexer_scan_from(lexer, at);
        return;
    }
    lexer->token.kind = kind;
    lexer->token.numbered = kind != TOKEN_INTEGER;
    lexer->token.number = number;
    lexer->token.text = (Span){start, (uint32_t)(end - start)};
    lexer->after.at = end;
}

static void scan_integer(Lexer *lexer, const char *at) {
    scan_digits(lexer, at, TOKEN_INTEGER, at);
}

static void scan_local(Lexer *lexer, const char *at) {
    scan_digits(lexer, at, TOKEN_LOCAL, at + 1);
}

static void scan_metadata(Lexer *lexer, const char *at) {
    scan_digits(lexer, at, TOKEN_METADATA, at + 1);
}

// ---- Words ----

// The next eight characters, up to the first that comes before the digits, as spaces, commas and brackets do.
static inline uint64_t beginning_at(const char *at) {
    const uint8_t *bytes = (const uint8_t *)at;
    const uint64_t each = UINT64_MAX / 255;
    uint64_t eight = bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 | (uint64_t)bytes[3] << 24 |
                     (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 | (uint64_t)bytes[6] << 48 |
                     (uint64_t)bytes[7] << 56;
    uint64_t stops = (eight - each * '0') & ~eight & each * 0x80;
    return eight & (((stops & (0 - stops)) >> 7) - 1);
}

static inline bool stands_at(const Lexicon *lexicon, const LexiconEntry *entry, const char *start) {
    for (uint32_t i = sizeof entry->beginning; i < entry->length; i++)
        if (start[i] != entry->text[i])
            return false;
    return !lexicon->in_name[(uint8_t)start[entry->length]] && start[entry->length] != ':';
}

// Gives false if the lexicon has no word that starts there.
static inline bool take_word(Lexer *lexer, const char *start) {
    if (lexer->end - start < (ptrdiff_t)sizeof(uint64_t))
        return false;
    const Lexicon *lexicon = lexer->lexicon;
    uint64_t beginning = beginning_at(start);
    const LexiconEntry *entry = &lexicon->words[lexicon_first_slot(beginning)];
    while (entry->length && (entry->beginning != beginning || !stands_at(lexicon, entry, start)))
        entry = entry + 1 < lexicon->words + COUNT_OF(lexicon->words) ? entry + 1 : lexicon->words;
    lexer->token.kind = entry->kind;
    lexer->token.marks = entry->marks;
    lexer->token.number = entry->number;
    lexer->token.text = (Span){start, entry->length};
    lexer->after.at = start + entry->length;
    return entry->length;
}

static void scan_word(Lexer *lexer, const char *at) {
    if (!take_word(lexer, at))
        cg_lexer_scan_from(lexer, at);
}

// ---- Marks ----

static void scan_mark(Lexer *lexer, const char *at) {
    lexer->token.kind = (TokenKind)*at;
    lexer->after.at = at + 1;
}

static void scan_comma(Lexer *lexer, const char *at) {
    if (at[1] == ' ' && at[2] > '!') {
        lexer->token.kind = ',';
        lexer->after.at = at + 2;
    } else if (at[1] == ' ' && at[2] == '!' && take_word(lexer, at + 3)) {
        lexer->token.kind = TOKEN_ATTACHMENT;
    } else {
        cg_lexer_scan_from(lexer, at);
    }
}

// By the first character. All from 'a' up count as 'a'.
// clang-format off
static TokenScanner *const scanners['a' + 1] = {
    ['a'] = scan_word, ['%'] = scan_local, ['!'] = scan_metadata, [','] = scan_comma,
    ['='] = scan_mark, ['('] = scan_mark, [')'] = scan_mark, ['['] = scan_mark, [']'] = scan_mark,
    ['0'] = scan_integer, ['1'] = scan_integer, ['2'] = scan_integer, ['3'] = scan_integer, ['4'] = scan_integer,
    ['5'] = scan_integer, ['6'] = scan_integer, ['7'] = scan_integer, ['8'] = scan_integer, ['9'] = scan_integer,
};
// clang-format on

void cg_lexer_advance(Lexer *lexer) {
    const char *at = lexer->after.at;
    lexer->line = lexer->token.place.line;
    at += *at == ' ';
    if (*at == '\n') {
        lexer->token.place.line = ++lexer->after.line;
        for (at++; *at == ' ';)
            at++;
    }
    lexer->token.place.at = at;
    lexer->token.numbered = false;
    TokenScanner *scan = scanners[(uint8_t)*at < 'a' ? (uint8_t)*at : 'a'];
    (scan ? scan : cg_lexer_scan_from)(lexer, at);
}
