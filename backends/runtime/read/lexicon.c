// The words that the lexer knows.
#include "read/lexer.h"

#include <string.h>

#define WORD_SPELLING(constant, spelling) {spelling, sizeof(spelling) - 1},
static const Span spellings[] = {FOR_EACH_WORD(WORD_SPELLING)};

const char *cg_word_spelling(TokenKind word) {
    return spellings[word - TOKEN_WORD - 1].text;
}

static uint64_t beginning_of(Span word) {
    uint64_t beginning = 0;
    for (uint32_t i = 0; i < word.length && i < sizeof beginning; i++)
        beginning |= (uint64_t)(uint8_t)word.text[i] << 8 * i;
    return beginning;
}

// Where the word is, or else the free place for it.
static uint32_t slot_of(const Lexicon *lexicon, Span word) {
    for (uint32_t slot = lexicon_first_slot(beginning_of(word));; slot = (slot + 1) % COUNT_OF(lexicon->words)) {
        const LexiconEntry *entry = &lexicon->words[slot];
        if (!entry->length || (entry->length == word.length && memcmp(entry->text, word.text, word.length) == 0))
            return slot;
    }
}

const LexiconEntry *cg_lexicon_find(const Lexicon *lexicon, Span word) {
    return &lexicon->words[slot_of(lexicon, word)];
}

static LexiconEntry *enter(Lexicon *lexicon, Span word) {
    LexiconEntry *entry = &lexicon->words[slot_of(lexicon, word)];
    if (!entry->length)
        *entry = (LexiconEntry){
            .beginning = beginning_of(word), .text = word.text, .length = (uint16_t)word.length, .kind = TOKEN_WORD};
    return entry;
}

void cg_lexicon_fill(Lexicon *lexicon) {
    static const struct {
        const char *spelling;
        uint16_t bits;
    } integer_types[] = {{"i64", 64}, {"i32", 32}, {"i16", 16}, {"i8", 8}, {"i1", 1}};
    for (uint32_t i = 0; i < COUNT_OF(integer_types); i++) {
        LexiconEntry *entry = enter(lexicon, cg_span_of(integer_types[i].spelling));
        entry->kind = TOKEN_INTEGER_TYPE;
        entry->number = integer_types[i].bits;
    }
    for (uint32_t i = 0; i < COUNT_OF(spellings); i++)
        enter(lexicon, spellings[i])->kind = (uint16_t)(TOKEN_WORD + 1 + i);
    for (char character = 1; character < 127; character++)
        lexicon->in_name[(uint8_t)character] =
            lexer_is_letter(character) || lexer_is_digit(character) || strchr("-$._", character);
}

void cg_lexicon_mark(Lexicon *lexicon, Span word, uint16_t marks) {
    enter(lexicon, word)->marks |= marks;
}
