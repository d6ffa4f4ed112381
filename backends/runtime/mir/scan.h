// The words of machine code's text. Each function first skips spaces, but no line break.
#ifndef CG_MIR_SCAN_H
#define CG_MIR_SCAN_H

#include "mir/spelling.h"

typedef struct {
    Context *context;
    CgArena *arena;
    Code *code;
    const char *at;
    uint32_t line;
} CodeScanner;

_Noreturn void cg_code_scan_fail(const CodeScanner *scanner, const char *expected);

// The next character, which is a line break at a comment.
char cg_code_scan_peek(CodeScanner *scanner);

// Takes the text if it is next, and says whether it was. A word must not go on, except with a number: `block` is taken
// from `block3`, and not from `blocks`.
bool cg_code_scan_take(CodeScanner *scanner, const char *text);
void cg_code_scan_expect(CodeScanner *scanner, const char *text);

// Goes to the start of the next line that holds anything. Fails if this one has more.
void cg_code_scan_next_line(CodeScanner *scanner);

int64_t cg_code_scan_signed(CodeScanner *scanner);
uint64_t cg_code_scan_unsigned(CodeScanner *scanner, uint64_t most);

// A word, or text in quotes.
const char *cg_code_scan_name(CodeScanner *scanner);
// The index of one of the words, a list that ends with NULL.
uint32_t cg_code_scan_choice(CodeScanner *scanner, const char *const *words, const char *expected);
uint32_t cg_code_scan_word(CodeScanner *scanner, Vocabulary vocabulary);
PhysicalRegister cg_code_scan_register(CodeScanner *scanner);
ValueType cg_code_scan_type(CodeScanner *scanner);

// Reads into `record` one of its fields, if one is next.
bool cg_code_scan_field(CodeScanner *scanner, void *record, const SpelledField *fields);

#endif
