// The words that print.c writes and read.c reads.
#ifndef CG_MIR_SPELLING_H
#define CG_MIR_SPELLING_H

#include "mir/code.h"

// Each list is indexed by its enum, and ends with NULL.
extern const char *const cg_spelling_stages[], *const cg_spelling_reasons[], *const cg_spelling_orderings[];

// A member of a struct that the text names. A flag is only its name, and a number is `name=12`. One that is false or
// zero is left out.
typedef struct {
    const char *name; // NULL ends a list
    uint16_t offset;
    uint8_t size; // of the unsigned number, or 0 for a flag
} SpelledField;

extern const SpelledField cg_spelling_code[], cg_spelling_frame[], cg_spelling_slot[], cg_spelling_block[],
    cg_spelling_instruction[], cg_spelling_descriptor[];

uint64_t cg_spelling_get(const void *record, const SpelledField *field);
void cg_spelling_set(void *record, const SpelledField *field, uint64_t value);

// Variants of one instruction share its name, and so may registers and moves. The later ones are `name#1`, `name#2`
// and so on. A Vocabulary gives the name of each of `count` things.
typedef struct {
    const char *what; // for messages
    uint32_t count;
    const char *(*name)(const Code *code, uint32_t index); // may give NULL
} Vocabulary;

Vocabulary cg_spelling_opcodes(const Code *code);
Vocabulary cg_spelling_registers(const Code *code);
Vocabulary cg_spelling_parts(const Code *code);
Vocabulary cg_spelling_classes(const Code *code);
Vocabulary cg_spelling_moves(const Code *code);
Vocabulary cg_spelling_transforms(const Code *code);

// Whether a name needs no quotes for the sake of this character.
static inline bool spelling_is_plain(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') || character == '_' || character == '.' || character == '%';
}

#endif
