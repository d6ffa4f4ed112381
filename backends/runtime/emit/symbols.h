// The parts of an assembly file that code and data share: names, directives and linkage.
#ifndef CG_EMIT_SYMBOLS_H
#define CG_EMIT_SYMBOLS_H

#include "ir/module.h"
#include "support/name_table.h"
#include "support/text.h"

typedef struct {
    const char *spelling, *private_spelling; // each is NULL until it is first wanted
    bool has_label, has_pointer;
} PrintedSymbol;

// An assembly file being written.
typedef struct {
    Context *context;
    CgText *out;
    bool explain;                // comment on where each instruction came from
    bool is_for_image;           // our own assembler is to read it
    bool keeps_all;              // every symbol that is defined will be printed
    struct DebugPrinter *debug;  // made on first use: see debug.c
    struct Templates *templates; // likewise: see templates.h

    struct PrintedAssemblies *assemblies; // notes inline assembly, unless it is NULL

    ARRAY(PrintedSymbol) symbols;
    SyntaxField section;
    const char *section_name;
    uint32_t shift;           // of the section's memory space: its sizes and alignments count words of 1 << this bytes
    NameTable named_sections; // the flags of each
    uint64_t code_bytes;      // at most, of the functions so far
    uint32_t files_done;      // whose assembly at file scope has been printed
    size_t longest_register;  // the length of its name, or 0 until that is wanted
    bool has_definitions;     // for inline assembly
    bool asked_to_copy, asked_to_clear;
    bool has_frame_section, describes_all_frames; // see frame_notes.c
    // Output gathers here first, so that adding a character is one comparison and one store.
    size_t pending_count;
    char pending[4096];
} Printer;

void cg_printer_flush(Printer *printer);

// Where the next `length` bytes go, which are few. It is for the caller to count them in `pending_count`.
static inline char *printer_room(Printer *printer, size_t length) {
    if (printer->pending_count > sizeof printer->pending - length)
        cg_printer_flush(printer);
    return &printer->pending[printer->pending_count];
}

static inline void printer_character(Printer *printer, char character) {
    *printer_room(printer, 1) = character;
    printer->pending_count++;
}

void cg_printer_string(Printer *printer, const char *string);
void cg_printer_integer(Printer *printer, int64_t number);

static inline const char *printer_syntax(const Printer *printer, SyntaxField field) {
    return printer->context->machine->syntax->texts[field];
}

static inline bool printer_can(const Printer *printer, SyntaxField directive) {
    return *printer_syntax(printer, directive);
}

// For a number of 1, 2, 4 or 8 bytes.
static inline SyntaxField printer_data_directive(uint32_t size) {
    return size == 1 ? SYNTAX_DATA8 : size == 2 ? SYNTAX_DATA16 : size == 4 ? SYNTAX_DATA32 : SYNTAX_DATA64;
}

// Fills in a directive's template and ends the line. Prints nothing if the assembler has no such directive.
void cg_printer_directive(Printer *printer, SyntaxField directive, const char *name, const char *value);
// For a size or an alignment.
void cg_printer_number_directive(Printer *printer, SyntaxField directive, const char *name, uint64_t bytes);

_Noreturn void cg_printer_refuse(Printer *printer, const Symbol *symbol, const char *reason, const char *detail);

// Refuses the program if the assembler lacks a directive that `symbol` cannot do without.
void cg_printer_require(Printer *printer, SyntaxField directive, SymbolId symbol);

enum { ESCAPED_BYTE_LENGTH = 4 };

// Writes `count` bytes as they stand between double quotes, and a NUL. Returns the address of that.
char *cg_symbols_escape(char *out, const uint8_t *bytes, size_t count);

bool cg_symbols_is_letter_digit_or(char character, const char *others);

// The symbol as the assembler is to read it.
const char *cg_symbols_spell(Printer *printer, SymbolId symbol);

// As an instruction names it, which may be by a private name.
const char *cg_symbols_spell_in_code(Printer *printer, SymbolId id);

// The place, in the assembler's bytes, whose value is `offset` more than the symbol's. The text is in the function
// arena.
const char *cg_symbols_spell_place(Printer *printer, SymbolId symbol, int64_t offset);

// The value of the symbol, less that of `relative_to` if there is one, plus `addend`. Likewise.
const char *cg_symbols_spell_address(Printer *printer, SymbolId symbol, SymbolId relative_to, int64_t addend);

// What a pointer of the program holds for that, where `addend` counts bytes even if addresses name words.
const char *cg_symbols_spell_pointer(Printer *printer, SymbolId symbol, SymbolId relative_to, int64_t addend);

// Gives true the first time that it is asked of the symbol: see emit/exceptions.c.
bool cg_symbols_first_pointer(Printer *printer, SymbolId symbol);

// Prints its linkage and visibility.
void cg_symbols_declare(Printer *printer, SymbolId id);
void cg_symbols_place_label(Printer *printer, SymbolId symbol);

// How far the symbol's value is shifted right from its address in bytes.
static inline uint32_t printer_unit_shift(const Printer *printer, SymbolId symbol) {
    return module_symbol(printer->context, symbol)->is_code ? printer->context->machine->spaces->code_shift : 0;
}

// Whether the assembler keeps the symbol out of the object file.
static inline bool symbols_is_private(const Symbol *symbol) {
    return symbol->linkage == LINKAGE_PRIVATE || symbol->kind == SYMBOL_LABEL;
}

#endif
