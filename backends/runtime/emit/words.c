#include "emit/words.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { WORDS_PER_LINE = 8, SHORTEST_ZERO_RUN = 8, PART_LENGTH = 64 };

typedef struct {
    Printer *printer;
    SymbolId id;
    const Symbol *symbol;
    uint32_t unit;
    uint32_t next_fixup; // the first that does not end before the word being printed
} WordPrinter;

// Of byte `index` among `count`, in bits.
static uint32_t significance(const WordPrinter *words, uint64_t index, uint32_t count) {
    return 8 * (uint32_t)(words->printer->context->machine->big_endian ? count - 1 - index : index);
}

// The bytes of an address are zeros here.
static uint64_t word_at(const WordPrinter *words, uint64_t at) {
    uint64_t word = 0;
    for (uint32_t i = 0; i < words->unit && at + i < words->symbol->byte_count; i++)
        word |= (uint64_t)words->symbol->bytes[at + i] << significance(words, i, words->unit);
    return word;
}

static void print_data(const WordPrinter *words, uint32_t size, const char *text) {
    cg_printer_require(words->printer, printer_data_directive(size), words->id);
    cg_printer_directive(words->printer, printer_data_directive(size), "", text);
}

// Prints a line of the words from `at` to `end`, and gives where it stops.
static uint64_t print_numbers(const WordPrinter *words, uint64_t at, uint64_t end) {
    uint64_t next = at;
    while (printer_can(words->printer, SYNTAX_ZEROS) && next < end && !word_at(words, next))
        next += words->unit;
    if (next == end || next - at >= (uint64_t)SHORTEST_ZERO_RUN * words->unit) {
        cg_printer_number_directive(words->printer, SYNTAX_ZEROS, "", next - at);
        return next;
    }
    char line[WORDS_PER_LINE * NUMBER_LENGTH];
    size_t length = 0;
    for (uint32_t i = 0; i < WORDS_PER_LINE && at < end; i++, at += words->unit)
        length += (size_t)snprintf(line + length, sizeof line - length, "%s%" PRIu64, i ? "," : "", word_at(words, at));
    print_data(words, words->unit, line);
    return at;
}

static const char *spell(const WordPrinter *words, const DataFixup *fixup) {
    return cg_symbols_spell_pointer(words->printer, fixup->symbol, fixup->relative_to, fixup->addend);
}

static const char *add_byte(const WordPrinter *words, const char *sum, const char *address, uint32_t from,
                            uint32_t to) {
    size_t size = strlen(sum) + strlen(address) + PART_LENGTH;
    char *text = cg_arena_reserve(&words->printer->context->function_arena, size, 1);
    (void)snprintf(text, size, "%s+((((%s)>>%" PRIu32 ")&255)<<%" PRIu32 ")", sum, address, from, to);
    return text;
}

// In a packed struct, an address may share its words with other data.
static void print_mixed_word(const WordPrinter *words, uint64_t at) {
    char digits[NUMBER_LENGTH];
    (void)snprintf(digits, sizeof digits, "%" PRIu64, word_at(words, at));
    const char *sum = digits;
    const DataFixup *fixups = words->symbol->fixups.items;
    for (uint32_t i = words->next_fixup; i < words->symbol->fixups.count && fixups[i].offset < at + words->unit; i++)
        for (uint64_t byte = at; byte < at + words->unit; byte++)
            if (byte - fixups[i].offset < fixups[i].size)
                sum = add_byte(words, sum, spell(words, &fixups[i]),
                               significance(words, byte - fixups[i].offset, fixups[i].size),
                               significance(words, byte - at, words->unit));
    print_data(words, words->unit, sum);
}

static uint64_t print_line(WordPrinter *words, uint64_t at) {
    const Symbol *symbol = words->symbol;
    for (; words->next_fixup < symbol->fixups.count; words->next_fixup++) {
        const DataFixup *fixup = &symbol->fixups.items[words->next_fixup];
        if (fixup->offset + fixup->size <= at)
            continue;
        if (fixup->offset >= at + words->unit)
            return print_numbers(words, at, fixup->offset - fixup->offset % words->unit);
        if (fixup->offset == at && fixup->size % words->unit == 0) {
            print_data(words, fixup->size, spell(words, fixup));
            return at + fixup->size;
        }
        print_mixed_word(words, at);
        return at + words->unit;
    }
    return print_numbers(words, at, symbol->size);
}

void cg_words_print_contents(Printer *printer, SymbolId id) {
    WordPrinter words = {printer, id, module_symbol(printer->context, id), 1U << printer->shift, 0};
    for (uint64_t at = 0; at < words.symbol->size;)
        at = print_line(&words, at);
}
