// The tokens of LLVM IR text.
#ifndef CG_READ_LEXER_H
#define CG_READ_LEXER_H

#include "support/name_table.h"

#include <stdbool.h>

// The words that the grammar needs. Any other is a TOKEN_WORD, which is looked up in the table of terms.
// clang-format off
#define FOR_EACH_WORD(X) \
    /* Linkage and the like, from PRIVATE to THREAD_LOCAL */ \
    X(PRIVATE, "private") X(INTERNAL, "internal") X(EXTERNAL, "external") X(EXTERN_WEAK, "extern_weak") \
    X(AVAILABLE_EXTERNALLY, "available_externally") X(WEAK, "weak") X(WEAK_ODR, "weak_odr") X(LINKONCE, "linkonce") \
    X(LINKONCE_ODR, "linkonce_odr") X(COMMON, "common") X(APPENDING, "appending") X(HIDDEN, "hidden") \
    X(PROTECTED, "protected") X(DSO_LOCAL, "dso_local") X(THREAD_LOCAL, "thread_local") \
    /* The top level */ \
    X(DEFINE, "define") X(DECLARE, "declare") X(GLOBAL, "global") X(CONSTANT, "constant") X(ALIAS, "alias") \
    X(IFUNC, "ifunc") X(TYPE, "type") X(OPAQUE, "opaque") X(TARGET, "target") X(DATALAYOUT, "datalayout") \
    X(SOURCE_FILENAME, "source_filename") X(ATTRIBUTES, "attributes") X(MODULE, "module") X(SECTION, "section") \
    /* Attributes */ \
    X(ALIGN, "align") X(ALIGNSTACK, "alignstack") X(SIGNEXT, "signext") X(ZEROEXT, "zeroext") X(BYVAL, "byval") \
    X(SRET, "sret") X(INALLOCA, "inalloca") X(PREALLOCATED, "preallocated") X(NORETURN, "noreturn") \
    X(RETURNS_TWICE, "returns_twice") X(NAKED, "naked") X(PREFIX, "prefix") X(PROLOGUE, "prologue") X(CC, "cc") \
    X(NUW, "nuw") X(NSW, "nsw") X(EXACT, "exact") X(DISJOINT, "disjoint") X(NNEG, "nneg") X(VOLATILE, "volatile") \
    X(ATOMIC, "atomic") X(SYNCSCOPE, "syncscope") X(ELEMENTTYPE, "elementtype") \
    /* Types; those from BFLOAT to TOKEN are not supported */ \
    X(VOID, "void") X(PTR, "ptr") X(HALF, "half") X(FLOAT, "float") X(DOUBLE, "double") X(FP128, "fp128") \
    X(LABEL, "label") X(X86_FP80, "x86_fp80") X(BFLOAT, "bfloat") X(PPC_FP128, "ppc_fp128") X(X86_MMX, "x86_mmx") \
    X(X86_AMX, "x86_amx") X(METADATA, "metadata") X(TOKEN, "token") X(ADDRSPACE, "addrspace") X(VSCALE, "vscale") \
    X(TIMES, "x") \
    /* Constants */ \
    X(TRUE, "true") X(FALSE, "false") X(NULL, "null") X(UNDEF, "undef") X(POISON, "poison") \
    X(ZEROINITIALIZER, "zeroinitializer") X(SPLAT, "splat") X(BLOCKADDRESS, "blockaddress") X(ASM, "asm") \
    X(DSO_LOCAL_EQUIVALENT, "dso_local_equivalent") X(NO_CFI, "no_cfi") X(TO, "to") \
    /* Instructions that can be constant expressions too, from ADD to SHUFFLEVECTOR */ \
    X(ADD, "add") X(SUB, "sub") X(MUL, "mul") X(SDIV, "sdiv") X(UDIV, "udiv") X(SREM, "srem") X(UREM, "urem") \
    X(AND, "and") X(OR, "or") X(XOR, "xor") X(SHL, "shl") X(LSHR, "lshr") X(ASHR, "ashr") \
    X(FADD, "fadd") X(FSUB, "fsub") X(FMUL, "fmul") X(FDIV, "fdiv") X(FREM, "frem") \
    X(TRUNC, "trunc") X(ZEXT, "zext") X(SEXT, "sext") X(FPTRUNC, "fptrunc") X(FPEXT, "fpext") X(FPTOUI, "fptoui") \
    X(FPTOSI, "fptosi") X(UITOFP, "uitofp") X(SITOFP, "sitofp") X(PTRTOINT, "ptrtoint") X(PTRTOADDR, "ptrtoaddr") \
    X(INTTOPTR, "inttoptr") X(ADDRSPACECAST, "addrspacecast") X(BITCAST, "bitcast") \
    X(FNEG, "fneg") X(ICMP, "icmp") X(FCMP, "fcmp") X(SELECT, "select") X(GETELEMENTPTR, "getelementptr") \
    X(EXTRACTVALUE, "extractvalue") X(INSERTVALUE, "insertvalue") X(EXTRACTELEMENT, "extractelement") \
    X(INSERTELEMENT, "insertelement") X(SHUFFLEVECTOR, "shufflevector") \
    /* Other instructions */ \
    X(FREEZE, "freeze") X(PHI, "phi") X(ALLOCA, "alloca") X(LOAD, "load") X(STORE, "store") X(FENCE, "fence") \
    X(CMPXCHG, "cmpxchg") X(ATOMICRMW, "atomicrmw") X(VA_ARG, "va_arg") X(CALL, "call") X(TAIL, "tail") \
    X(MUSTTAIL, "musttail") X(NOTAIL, "notail") X(RET, "ret") X(BR, "br") X(SWITCH, "switch") \
    X(INDIRECTBR, "indirectbr") X(UNREACHABLE, "unreachable") X(CALLBR, "callbr") \
    /* Exceptions, from INVOKE to CLEANUPRET */ \
    X(INVOKE, "invoke") X(LANDINGPAD, "landingpad") X(RESUME, "resume") X(CATCHSWITCH, "catchswitch") \
    X(CATCHPAD, "catchpad") X(CATCHRET, "catchret") X(CLEANUPPAD, "cleanuppad") X(CLEANUPRET, "cleanupret") \
    /* Predicates and atomic operations */ \
    X(EQ, "eq") X(NE, "ne") X(SLT, "slt") X(SLE, "sle") X(SGT, "sgt") X(SGE, "sge") X(ULT, "ult") X(ULE, "ule") \
    X(UGT, "ugt") X(UGE, "uge") X(OEQ, "oeq") X(ONE, "one") X(OLT, "olt") X(OLE, "ole") X(OGT, "ogt") X(OGE, "oge") \
    X(ORD, "ord") X(UEQ, "ueq") X(UNE, "une") X(UNO, "uno") \
    X(XCHG, "xchg") X(NAND, "nand") X(MAX, "max") X(MIN, "min") X(UMAX, "umax") X(UMIN, "umin") X(FMAX, "fmax") \
    X(FMIN, "fmin")

// A punctuation mark's kind is its character.
#define WORD_CONSTANT(constant, spelling) WORD_##constant,
enum {
    TOKEN_END = 0,
    TOKEN_LOCAL = 128,  // %name
    TOKEN_GLOBAL,       // @name
    TOKEN_COMDAT,       // $name
    TOKEN_GROUP,        // #1
    TOKEN_METADATA,     // !name
    TOKEN_ATTACHMENT,   // , !name    With the comma as part of it, any other comma promises one more operand.
    TOKEN_LABEL,        // name:
    TOKEN_INTEGER,
    TOKEN_FLOAT,
    TOKEN_STRING,
    TOKEN_BYTES,        // c"text"
    TOKEN_INTEGER_TYPE, // i32
    TOKEN_ELLIPSIS,
    TOKEN_WORD,
    FOR_EACH_WORD(WORD_CONSTANT)
    TOKEN_KIND_COUNT
};
#undef WORD_CONSTANT
// clang-format on

typedef uint32_t TokenKind;

enum { EXACT_DIGITS = 18 }; // an integer token that is no longer has its true value in `number`

typedef struct {
    const char *at;
    uint32_t line;
} TextPlace;

typedef struct {
    TokenKind kind;
    bool numbered;   // a name that is a number, as in %12
    uint16_t marks;  // of a TOKEN_WORD or a TOKEN_ATTACHMENT: see cg_lexicon_mark
    Span text;       // without sigil or quotes, and with escapes decoded
    uint64_t number; // modulo 2^64
    TextPlace place;
} Token;

typedef struct {
    uint64_t beginning; // its first eight characters, from the lowest byte up, which tell most words apart
    const char *text;
    uint16_t length;              // 0 in a free entry
    uint16_t kind, marks, number; // as in Token
} LexiconEntry;

enum { LEXICON_BITS = 10 };

// Made once for a module by cg_lexicon_fill, since the runtime has no global variables.
typedef struct {
    LexiconEntry words[1 << LEXICON_BITS];
    bool in_name[256];
} Lexicon;

typedef struct {
    Token token;     // the next one
    TextPlace after; // the end of that token
    const char *end;
    uint32_t line; // of the last token taken, which is where a fault is reported
    const Lexicon *lexicon;
    CgArena *arena; // for decoded strings; its failure is the lexer's too
} Lexer;

void cg_lexicon_fill(Lexicon *lexicon);
// Gives the word's tokens these bits too, which saves the reader from looking it up again. The text is not copied.
void cg_lexicon_mark(Lexicon *lexicon, Span word, uint16_t marks);
const char *cg_word_spelling(TokenKind word);

// Where the search for a word starts. It goes on upward, and ends at a free entry.
static inline uint32_t lexicon_first_slot(uint64_t beginning) {
    return (uint32_t)(beginning * 0x9e3779b97f4a7c15U >> (64 - LEXICON_BITS));
}

static inline bool lexer_is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline bool lexer_is_letter(char character) {
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

// The word's entry, which is a free one if the lexicon lacks it.
const LexiconEntry *cg_lexicon_find(const Lexicon *lexicon, Span word);

void cg_lexer_seek(Lexer *lexer, TextPlace place);
void cg_lexer_advance(Lexer *lexer);
// Makes the first token from `at` on the next one. `after` has the line of that place.
void cg_lexer_scan_from(Lexer *lexer, const char *at);

#define LEXER_FAIL(lexer, ...) cg_fail_at((lexer)->arena->failure, (lexer)->line, __VA_ARGS__)
_Noreturn void cg_lexer_unexpected(const Lexer *lexer, const char *expected);
_Noreturn void cg_lexer_missing(const Lexer *lexer, TokenKind kind);

static inline bool lexer_accept(Lexer *lexer, TokenKind kind) {
    if (lexer->token.kind != kind)
        return false;
    cg_lexer_advance(lexer);
    return true;
}

static inline void lexer_expect(Lexer *lexer, TokenKind kind) {
    if (!lexer_accept(lexer, kind))
        cg_lexer_missing(lexer, kind);
}

static inline Token lexer_take(Lexer *lexer, TokenKind kind) {
    Token token = lexer->token;
    lexer_expect(lexer, kind);
    return token;
}

static inline bool lexer_on_same_line(const Lexer *lexer) {
    return lexer->token.place.line == lexer->line && lexer->token.kind != TOKEN_END;
}

// Takes an integer that is not negative.
uint64_t cg_lexer_take_count(Lexer *lexer);

// Passes over the bracket that is next, and all up to its partner.
void cg_lexer_skip_brackets(Lexer *lexer);

// Passes over the next token, and what follows it in parentheses.
void cg_lexer_skip_word(Lexer *lexer);

// Passes quickly to the first line break that is outside brackets and, if `has_body`, after a closing brace.
void cg_lexer_skip_statement(Lexer *lexer, bool has_body);

#endif
