// The assembler. Each file is read into statements, which gather in sections by name. link/ then gives each statement
// an address, and only after that does an expression that names a label have its final value.
#ifndef CG_ASSEMBLE_ASSEMBLER_H
#define CG_ASSEMBLE_ASSEMBLER_H

#include "assemble/encode.h"
#include "machine/context.h"
#include "support/name_table.h"

#define ENTRY_NAME "_start"

typedef struct AsmSymbol AsmSymbol;

// ---- Expressions ----

typedef uint32_t TermId; // an index into Assembler.terms; 0 is "none"

// OP_CONSTANT, OP_SYMBOL, OP_NEXT_ADDRESS for `.`, OP_TRANSFORM of `left`, or an integer operator.
typedef struct {
    uint8_t op; // Operator
    TermId left, right;
    union {
        int64_t number;
        AsmSymbol *symbol;
        const Transform *transform;
    };
} AsmTerm;

// ---- Statements ----

// An encoding whose text a line matches.
typedef struct EncodingMatch {
    const Encoding *encoding;
    const struct EncodingMatch *next; // no shorter than this one
    uint32_t operands[];              // each a PhysicalRegister or a TermId
} EncodingMatch;

typedef enum {
    STATEMENT_MARK, // the place of a label, or the `.` of a symbol's value
    STATEMENT_INSTRUCTION,
    STATEMENT_BYTES,
    STATEMENT_NUMBER,
    STATEMENT_ZEROS,
    STATEMENT_ALIGN,
} AsmStatementKind;

// For messages. Compiled code has no file, and is known by the symbol that it is in.
typedef struct {
    const char *file, *owner;
    uint32_t line;
    Span text;
} AsmOrigin;

typedef struct AsmStatement {
    AsmStatementKind kind;
    bool is_skipped;        // the instruction before it is a skip, so it cannot become several
    uint8_t shift;          // once it has a region: expressions see its address in words of 1 << this bytes
    uint64_t address, size; // in bytes
    union {
        const EncodingMatch *candidates;
        const uint8_t *bytes;
        TermId number;
        uint64_t alignment;
    };
    AsmOrigin origin;
    struct AsmStatement *next;
} AsmStatement;

// In the order in which a region that holds "constants" takes the three kinds that count as such.
typedef enum {
    SECTION_CODE,
    SECTION_CONSTANTS,
    SECTION_CONSTRUCTORS,
    SECTION_DESTRUCTORS,
    SECTION_DATA,
    SECTION_ZEROED,
    SECTION_KIND_COUNT
} SectionKind;

enum { NO_SECTION = UINT32_MAX };

typedef struct {
    const char *name;
    SectionKind kind;
    uint64_t alignment;
    AsmStatement *first, *last;
    bool has_contents, ends_with_skip;

    const MemoryRegion *region;
    uint8_t space; // that it must lie in, if it holds code or the variables of a space other than 0
    bool placed_by_name;
    uint64_t address, size;
    uint64_t image_offset; // of its region's memory space
    uint32_t index;        // among the image's sections, or NO_SECTION
} AsmSection;

// ---- Symbols ----

typedef enum { BINDING_LOCAL, BINDING_GLOBAL, BINDING_WEAK } SymbolBinding;

typedef enum { ASM_LABEL, ASM_OBJECT, ASM_FUNCTION } AsmSymbolKind; // numbered as in ELF

// Each file has its own for each name. Linking points those that are not local at the definition.
struct AsmSymbol {
    const char *name;
    SymbolBinding binding;
    AsmSymbolKind kind;
    const AsmStatement *mark; // where it is defined, or NULL
    const AsmSection *section;
    TermId value; // 0 for a label
    TermId size;
    const AsmStatement *size_mark;
    AsmSymbol *definition;

    uint32_t known_in_pass; // in which `number` was computed
    int64_t number;
};

typedef struct AsmDirective AsmDirective;

typedef struct {
    Context *context;
    CgArena *arena;
    ARRAY(AsmDirective) directives;
    NameTable register_names, reserved_words; // in lower case
    bool avoids_reserved_words;               // as symbols, until a line has matched no instruction that way
    ARRAY(AsmTerm) terms;
    ARRAY(AsmSection *) sections;
    NameTable section_names;
    ARRAY(AsmSymbol *) symbols;
    NameTable globals;
    uint32_t pass; // changes whenever an address may have

    // The file being read.
    NameTable names;
    NameTable numbered_labels; // how often each has been defined
    AsmSection *section;
    AsmOrigin origin;
    uint32_t effort; // spent on the present line
} Assembler;

// What is left of a line.
typedef struct {
    const char *next, *end;
} Cursor;

// ---- assemble.c ----

Assembler *cg_assembler_new(Context *context);
// `file` is NULL for compiled code. The text must outlive the assembler.
void cg_assembler_read(Assembler *assembler, const char *file, const char *text, size_t length);
// Makes the compiler keep what the assembly read so far names, and the entry point.
void cg_assembler_retain_mentioned(Assembler *assembler);
// Gives each use of a symbol its definition.
void cg_assembler_link(Assembler *assembler);

_Noreturn void cg_assembler_fail(const Assembler *assembler, const AsmOrigin *origin, const char *format, ...)
    PRINTF_LIKE(3, 4);
AsmStatement *cg_assembler_add(Assembler *assembler, AsmStatementKind kind, uint64_t size);
AsmSymbol *cg_assembler_symbol(Assembler *assembler, Span name);
// The last definition of a label such as `1:`, or the next.
AsmSymbol *cg_assembler_numbered_label(Assembler *assembler, Span digits, bool next);
// At the present place. `value` is 0 for a label.
void cg_assembler_define(Assembler *assembler, AsmSymbol *symbol, TermId value);
// `kind` counts if the section is new.
void cg_assembler_enter_section(Assembler *assembler, Span name, SectionKind kind);

// ---- scan.c ----

static inline bool is_blank(char character) {
    return character == ' ' || character == '\t' || character == '\r';
}

static inline bool is_decimal_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline char to_lower_case(char character) {
    return (char)(character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
}

static inline bool is_word_character(char character) {
    return is_decimal_digit(character) || (to_lower_case(character) >= 'a' && to_lower_case(character) <= 'z') ||
           character == '_';
}

// Those that take something leave the cursor alone if it is not there.
bool cg_scan_is_finished(Cursor *cursor); // skips blanks
bool cg_scan_literal(const Assembler *assembler, Cursor *cursor, Span literal);
bool cg_scan_string(const Assembler *assembler, Cursor *cursor, const char *literal);
bool cg_scan_name(const Assembler *assembler, Cursor *cursor, Span *name, bool *quoted);
bool cg_scan_number(Cursor *cursor, uint64_t *number); // as C writes it
bool cg_scan_machine_number(const Assembler *assembler, Cursor *cursor, uint64_t *number);
// One byte of quoted text, which may be an escape. The cursor is not at its end.
uint8_t cg_scan_character(Cursor *cursor);
// Moves on to the first `stop` that is not in quotes, or to the end.
void cg_scan_up_to(Cursor *cursor, const char *stop);

// ---- expression.c ----

// 0 if there is none. It stops before whatever cannot continue it, such as `+ REGISTER`.
TermId cg_expression_read(Assembler *assembler, Cursor *cursor);
// `at` is the statement whose address is `.`, and which is blamed for an error.
int64_t cg_expression_value(Assembler *assembler, TermId term, const AsmStatement *at);
// The same as data, where the address of a function has the FunctionMark.
int64_t cg_expression_datum(Assembler *assembler, TermId term, const AsmStatement *at);
int64_t cg_asm_symbol_value(Assembler *assembler, AsmSymbol *symbol, const AsmStatement *at);
// For a size or an alignment, which must be known where it is read.
int64_t cg_expression_constant(Assembler *assembler, TermId term);
TermId cg_expression_number(Assembler *assembler, int64_t number);

// ---- directives.c ----

void cg_directives_prepare(Assembler *assembler);
// False if the line is no directive.
bool cg_directive_read(Assembler *assembler, Cursor line);

// ---- instructions.c ----

// Adds the line's instruction, or says what is wrong with it.
void cg_instruction_read(Assembler *assembler, Cursor line);
// Finds the shortest way, no shorter than its present size, to write the instruction at its address, and gives the
// size. If there is none it gives 0, or with `must_fit` an error.
uint32_t cg_instruction_assemble(Assembler *assembler, const AsmStatement *statement, bool must_fit, uint8_t *bytes);
enum { LONGEST_INSTRUCTION = 3 * MAXIMUM_ENCODING_BYTES };

#endif
