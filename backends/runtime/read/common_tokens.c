// Nine tokens in ten are a numbered name, a word of the lexicon, a small integer or a mark, after a space or a line
// break. Those are read here, with no calls. Anything else is left to lexer.c, which can read every token.
#include "read/lexer.h"

enum { FARTHEST_LOOK = sizeof ", !" + sizeof(uint64_t) };

// Each scan_ function gives the end of the token, or NULL if it is not one for it.

static inline const char *scan_digits(Token *token, const Lexicon *lexicon, TokenKind kind, const char *start) {
    const char *end = start;
    uint64_t number = 0;
    for (; lexer_is_digit(*end); end++)
        number = number * 10 + (uint64_t)(*end - '0');
    token->kind = kind;
    token->number = number;
    token->text = (Span){start, (uint32_t)(end - start)};
    return end == start || end - start > EXACT_DIGITS || lexicon->in_name[(uint8_t)*end] || *end == ':' ? NULL : end;
}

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

static inline const char *scan_word(Token *token, const Lexicon *lexicon, const char *start) {
    uint64_t beginning = beginning_at(start);
    for (uint32_t slot = lexicon_first_slot(beginning);; slot = (slot + 1) % COUNT_OF(lexicon->words)) {
        const LexiconEntry *entry = &lexicon->words[slot];
        if (!entry->length)
            return NULL;
        if (entry->beginning == beginning && stands_at(lexicon, entry, start)) {
            token->kind = entry->kind;
            token->marks = entry->marks;
            token->number = entry->number;
            token->text = (Span){start, entry->length};
            return start + entry->length;
        }
    }
}

static inline const char *scan_comma(Token *token, const Lexicon *lexicon, const char *at) {
    token->kind = ',';
    if (at[1] != ' ' || at[2] == ' ' || at[2] == '\t')
        return NULL;
    if (at[2] != '!')
        return at + 2;
    const char *end = scan_word(token, lexicon, at + 3);
    token->kind = TOKEN_ATTACHMENT;
    return end;
}

static inline const char *scan_token(Token *token, const Lexicon *lexicon, const char *at) {
    token->numbered = *at == '%' || *at == '!';
    if (*at >= 'a' && *at <= 'z')
        return scan_word(token, lexicon, at);
    if (*at == '%')
        return scan_digits(token, lexicon, TOKEN_LOCAL, at + 1);
    if (*at == ',')
        return scan_comma(token, lexicon, at);
    if (*at == '=' || *at == '(' || *at == ')' || *at == '[' || *at == ']') {
        token->kind = (TokenKind)*at;
        return at + 1;
    }
    return *at == '!' ? scan_digits(token, lexicon, TOKEN_METADATA, at + 1)
                      : scan_digits(token, lexicon, TOKEN_INTEGER, at);
}

void cg_lexer_advance(Lexer *lexer) {
    const char *at = lexer->after.at;
    lexer->line = lexer->token.place.line;
    at += *at == ' ';
    if (*at == '\n') {
        lexer->after.line++;
        for (at++; *at == ' ';)
            at++;
    }
    lexer->token.place.at = at;
    lexer->token.place.line = lexer->after.line;
    const char *end = lexer->end - at >= FARTHEST_LOOK ? scan_token(&lexer->token, lexer->lexicon, at) : NULL;
    if (end)
        lexer->after.at = end;
    else
        cg_lexer_scan_from(lexer, at);
}
