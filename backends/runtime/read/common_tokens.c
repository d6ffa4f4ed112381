// Nine tokens in ten are a numbered name, a word of the lexicon, a small integer or a mark, after a space or a line
// break. Those are read here, with no calls. Anything else is left to lexer.c, which can read every token.
#include "read/lexer.h"

// Each of these gives the end of the token, or NULL if it is not one for it.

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

static inline const char *scan_word(Token *token, const Lexicon *lexicon, const char *start) {
    const char *end = start;
    uint64_t ending = 0;
    for (; lexicon->in_name[(uint8_t)*end]; end++)
        ending = ending << 8 | (uint8_t)*end;
    Span word = {start, (uint32_t)(end - start)};
    const LexiconEntry *entry = &lexicon->words[lexicon_slot(lexicon, word, ending)];
    token->kind = entry->kind;
    token->marks = entry->marks;
    token->number = entry->number;
    token->text = word;
    return entry->length && *end != ':' ? end : NULL;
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
    const char *end = scan_token(&lexer->token, lexer->lexicon, at);
    if (end)
        lexer->after.at = end;
    else
        cg_lexer_scan_from(lexer, at);
}
