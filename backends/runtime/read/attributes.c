// The words that qualify functions, parameters and instructions. The table in terms.c says what becomes of each.
#include "read/reader.h"

#include "machine/convention.h"
#include "machine/warning.h"
#include "support/bits.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAXIMUM_ALIGNMENT = 1 << 28 };

uint32_t cg_read_alignment(IrReader *reader, bool is_promise) {
    bool parenthesised = lexer_accept(&reader->lexer, '(');
    uint64_t bytes = cg_lexer_take_count(&reader->lexer);
    if (parenthesised)
        lexer_expect(&reader->lexer, ')');
    if (!bits_is_power_of_two(bytes))
        READER_FAIL(reader, "an alignment must be a power of two, not %" PRIu64, bytes);
    if (bytes > MAXIMUM_ALIGNMENT && !is_promise)
        READER_FAIL(reader, "an alignment of %" PRIu64 " is too large: the limit is 2^28", bytes);
    if (bytes <= reader->context->machine->ignored_alignment)
        return 1;
    return bytes < MAXIMUM_ALIGNMENT ? (uint32_t)bytes : MAXIMUM_ALIGNMENT;
}

void cg_heed_term(IrReader *reader, TermKind kind, Span name) {
    TermUse use = reader_find_term(reader, kind, name, (Span){0});
    cg_term_report(reader->context, reader->lexer.line, &use);
}

// What follows the next word, alone or in parentheses: the 1 of "addrspace(1)", or the string of `code_model "large"`.
static Span argument_of(Lexer lexer) {
    cg_lexer_advance(&lexer);
    bool has_argument = lexer_accept(&lexer, '(') || lexer.token.kind == TOKEN_STRING;
    return has_argument && lexer.token.kind >= TOKEN_INTEGER ? lexer.token.text : (Span){0};
}

// Any such space is honoured as space 0 is.
static bool names_described_space(const IrReader *reader) {
    if (reader->lexer.token.kind != WORD_ADDRSPACE)
        return false;
    Lexer ahead = reader->lexer;
    cg_lexer_advance(&ahead);
    return lexer_accept(&ahead, '(') && ahead.token.kind == TOKEN_INTEGER &&
           space_info(reader->context->machine->spaces, ahead.token.number);
}

// The next word as a term of the first of the kinds that has it, or else as an unknown one of the first kind.
static TermUse find_word(const IrReader *reader, TermKind first, TermKind last) {
    TermUse use = {0};
    for (TermKind kind = first; kind <= last && !use.row; kind++)
        use = reader_find_term(reader, kind, reader->lexer.token.text, (Span){0});
    if (!use.row)
        use.kind = first;
    else if (names_described_space(reader))
        use = reader_find_term(reader, TERM_SYMBOL, use.name, cg_span_of("0"));
    else if (use.kind == TERM_SYMBOL)
        use = reader_find_term(reader, TERM_SYMBOL, use.name, argument_of(reader->lexer));
    return use;
}

uint8_t cg_read_flags(IrReader *reader) {
    for (uint8_t flags = 0;; cg_lexer_advance(&reader->lexer)) {
        switch (reader->lexer.token.kind) {
        case WORD_NUW: flags |= NODE_NO_UNSIGNED_WRAP; break;
        case WORD_NSW: flags |= NODE_NO_SIGNED_WRAP; break;
        case WORD_EXACT: flags |= NODE_EXACT; break;
        case WORD_DISJOINT: flags |= NODE_DISJOINT; break;
        case WORD_NNEG: flags |= NODE_NOT_NEGATIVE; break;
        case WORD_VOLATILE: flags |= NODE_VOLATILE; break;
        case WORD_ATOMIC: flags |= NODE_ATOMIC; break;
        case WORD_WEAK:
        case WORD_ALIGNSTACK: break;
        case TOKEN_WORD:
            if (!term_is_quiet(&reader->lexer.token, TERM_FLAG))
                cg_heed_term(reader, TERM_FLAG, reader->lexer.token.text);
            flags |= cg_span_is(reader->lexer.token.text, "inbounds") ? NODE_EXACT : 0;
            if (!cg_span_is(reader->lexer.token.text, "inrange"))
                break;
            cg_lexer_skip_word(&reader->lexer); // the last flag, and the only one with parentheses of its own
            return flags;
        default: return flags;
        }
    }
}

// ---- Of functions and variables ----

static Span keep(CgArena *arena, Span text) {
    return (Span){cg_arena_text(arena, text.text, text.length), text.length};
}

// "name" or "name"="value".
static TermUse read_string_attribute(IrReader *reader, Span *value) {
    Lexer *lexer = &reader->lexer;
    Span name = lexer_take(lexer, TOKEN_STRING).text;
    *value = lexer_accept(lexer, '=') ? lexer_take(lexer, TOKEN_STRING).text : (Span){"", 0};
    return reader_find_term(reader, TERM_STRING, name, *value);
}

static bool comes_before_constant(const Token *token) {
    return token->kind == WORD_PREFIX || token->kind == WORD_PROLOGUE ||
           (token->kind == TOKEN_WORD && cg_span_is(token->text, "personality"));
}

// Only metadata and the body can come after such constants.
static void skip_constant(Lexer *lexer) {
    while (lexer_on_same_line(lexer) && lexer->token.kind != '{' && lexer->token.kind != TOKEN_METADATA &&
           !comes_before_constant(&lexer->token))
        cg_lexer_skip_word(lexer);
}

static uint64_t read_stack_alignment(Lexer *lexer) {
    cg_lexer_advance(lexer);
    bool is_enclosed = lexer_accept(lexer, '(');
    if (!is_enclosed)
        lexer_take(lexer, '=');
    uint64_t bytes = cg_lexer_take_count(lexer);
    if (is_enclosed)
        lexer_take(lexer, ')');
    return bytes;
}

// A word, with its argument: "uwtable", "uwtable(sync)", `gc "name"` or, in a group, "alignstack=16".
static TermUse read_function_word(IrReader *reader) {
    Lexer *lexer = &reader->lexer;
    Token word = lexer->token;
    TermUse use = find_word(reader, TERM_FUNCTION, TERM_FUNCTION);
    TermUse other = use.row ? use : find_word(reader, TERM_SYMBOL, TERM_SYMBOL);
    if (word.kind == WORD_ALIGNSTACK) {
        use.holds_in_handlers = read_stack_alignment(lexer) <= reader->context->machine->calls->stack_alignment;
        return use;
    }
    bool takes_string =
        cg_span_is(word.text, "gc") || cg_span_is(word.text, "partition") || cg_span_is(word.text, "code_model");
    cg_lexer_skip_word(lexer);
    if (lexer_accept(lexer, '=') || (takes_string && lexer->token.kind == TOKEN_STRING))
        cg_lexer_advance(lexer);
    else if (comes_before_constant(&word))
        skip_constant(lexer);
    return other.row ? other : use;
}

static void add_term(IrReader *reader, SymbolAttributes *attributes, TermUse use) {
    CgArena *arena = &reader->context->module_arena;
    attributes->bits |= use.row ? use.row->attributes : 0;
    if (!term_is_reported(&use))
        return;
    use.name = keep(arena, use.name);
    use.value = keep(arena, use.value);
    ARRAY_PUSH(arena, attributes->reported, use);
}

static const SymbolAttributes *read_group(IrReader *reader) {
    static const SymbolAttributes undefined = {0}; // as LLVM takes it
    const NameEntry *group = cg_name_table_find(&reader->file->groups, lexer_take(&reader->lexer, TOKEN_GROUP).text);
    return group ? group->pointer : &undefined;
}

// A group is all that most functions have, and they share its lists.
static void add_group(IrReader *reader, SymbolAttributes *attributes, const SymbolAttributes *group) {
    CgArena *arena = &reader->context->module_arena;
    if (!attributes->strings.count && !attributes->reported.count) {
        uint32_t bits = attributes->bits;
        *attributes = *group;
        attributes->bits |= bits;
        attributes->strings.capacity = attributes->strings.count;
        attributes->reported.capacity = attributes->reported.count;
        return;
    }
    attributes->bits |= group->bits;
    for (uint32_t i = 0; i < group->strings.count; i++)
        ARRAY_PUSH(arena, attributes->strings, group->strings.items[i]);
    for (uint32_t i = 0; i < group->reported.count; i++)
        ARRAY_PUSH(arena, attributes->reported, group->reported.items[i]);
}

void cg_read_symbol_attribute(IrReader *reader, SymbolAttributes *attributes) {
    Lexer *lexer = &reader->lexer;
    CgArena *arena = &reader->context->module_arena;
    TokenKind kind = lexer->token.kind;
    if (kind == TOKEN_GROUP) {
        add_group(reader, attributes, read_group(reader));
    } else if (kind == TOKEN_STRING) {
        Span value;
        TermUse use = read_string_attribute(reader, &value);
        Property property = {keep(arena, use.name).text, keep(arena, value).text, lexer->line};
        ARRAY_PUSH(arena, attributes->strings, property);
        add_term(reader, attributes, use);
    } else if (kind >= TOKEN_WORD) {
        TermUse use = read_function_word(reader);
        // The subtarget is chosen by the symbol's properties, before the body is read.
        if (use.row && use.row->attributes & FUNCTION_IS_KEPT_SMALL)
            ARRAY_PUSH(arena, attributes->strings, (Property){"optsize", "", lexer->line});
        add_term(reader, attributes, use);
    } else if (kind == TOKEN_ATTACHMENT || (kind == TOKEN_METADATA && !lexer->token.numbered)) {
        add_term(reader, attributes, reader_find_term(reader, TERM_METADATA, lexer->token.text, (Span){0}));
        cg_lexer_advance(lexer);
        if (lexer->token.kind == TOKEN_METADATA) // it may be written in place: !DIExpression()
            cg_lexer_skip_word(lexer);
    } else if (kind == '(' || kind == '{' || kind == '[') {
        cg_lexer_skip_brackets(lexer);
    } else {
        cg_lexer_advance(lexer);
    }
}

void cg_heed_definition(IrReader *reader, const SymbolAttributes *attributes) {
    for (uint32_t i = 0; i < attributes->reported.count; i++) {
        const TermUse *use = &attributes->reported.items[i];
        bool holds = use->holds_in_handlers && attributes->bits & FUNCTION_INTERRUPT;
        if (!use->row || !(holds || use->row->attributes & FUNCTION_SPARES_BODY))
            cg_term_report(reader->context, reader->lexer.line, use);
    }
}

static void heed_in_call(IrReader *reader, const TermUse *use) {
    if (!use->row || use->row->attributes & FUNCTION_BINDS_CALLERS)
        cg_term_report(reader->context, reader->lexer.line, use);
}

uint32_t cg_heed_callee(IrReader *reader, const SymbolAttributes *attributes) {
    for (uint32_t i = 0; i < attributes->reported.count; i++)
        heed_in_call(reader, &attributes->reported.items[i]);
    return attributes->bits;
}

uint32_t cg_read_call_attribute(IrReader *reader) {
    if (reader->lexer.token.kind == TOKEN_GROUP)
        return cg_heed_callee(reader, read_group(reader));
    Span value;
    TermUse use =
        reader->lexer.token.kind == TOKEN_STRING ? read_string_attribute(reader, &value) : read_function_word(reader);
    heed_in_call(reader, &use);
    return use.row ? use.row->attributes : 0;
}

// ---- Of parameters and results ----

static const char *read_numbered_convention(IrReader *reader, CgArena *arena) {
    char name[32];
    uint64_t number = cg_lexer_take_count(&reader->lexer);
    int length = snprintf(name, sizeof name, "cc%" PRIu64, number);
    return number ? cg_arena_text(arena, name, (size_t)length) : NULL;
}

// "cc10" is the same as "cc 10", and a word that ends with "cc" is a convention even if the table lacks it.
static bool looks_like_convention(Span word) {
    return word.length > 2 && (memcmp(word.text + word.length - 2, "cc", 2) == 0 ||
                               (memcmp(word.text, "cc", 2) == 0 && cg_hexadecimal_digit(word.text[2]) < 10));
}

bool cg_read_convention(IrReader *reader, CgArena *arena, const char **convention) {
    Lexer *lexer = &reader->lexer;
    if (lexer_accept(lexer, WORD_CC)) {
        *convention = read_numbered_convention(reader, arena);
        return true;
    }
    if (lexer->token.kind != TOKEN_WORD)
        return false;
    Span word = lexer->token.text;
    const TermRow *row = find_word(reader, TERM_CONVENTION, TERM_CONVENTION).row;
    if (!row && !looks_like_convention(word))
        return false;
    bool is_default = (row && row->verdict == VERDICT_IGNORED) || cg_span_is(word, "cc0");
    *convention = is_default ? NULL : keep(arena, word).text;
    cg_lexer_skip_word(lexer);
    return true;
}

// Most conventions use registers while they have any, so `inreg` is lost only if even a lone argument gets none.
static void check_in_register(IrReader *reader) {
    Context *context = reader->context;
    if (!cg_warning_is_new(context, "inreg"))
        return;
    Parameter word = {.type = reader->types->pointer->value,
                      .size = context->machine->pointer_bits / 8,
                      .flags = PARAMETER_IN_REGISTER,
                      .alignment = 1};
    Signature signature = {.parameters = &word, .parameter_count = 1};
    if (!cg_convention_plan(context, reader->arena, &signature, reader->lexer.line).arguments.locations.items->physical)
        cg_warn_at(context, reader->lexer.line, "the attribute inreg is ignored: %s passes arguments on the stack",
                   context->machine->name);
}

// Before a result there may also be a function's linkage, a call's flags, and the convention of either.
static void read_other_word(IrReader *reader, ValueAttributes *attributes) {
    TermUse use = find_word(reader, TERM_PARAMETER, TERM_CONVENTION);
    if (cg_span_is(use.name, "inreg")) {
        attributes->flags |= PARAMETER_IN_REGISTER;
        check_in_register(reader);
    }
    bool may_be_convention = !use.row || use.kind == TERM_CONVENTION;
    if (!may_be_convention || !cg_read_convention(reader, reader->arena, &attributes->convention))
        cg_lexer_skip_word(&reader->lexer);
    else if (!use.row)
        return;
    cg_term_report(reader->context, reader->lexer.line, &use);
}

// Gives false if the next token is not an attribute.
static bool read_value_attribute(IrReader *reader, ValueAttributes *attributes) {
    Lexer *lexer = &reader->lexer;
    TokenKind word = lexer->token.kind;
    if (word < TOKEN_STRING)
        return false;
    if (word == TOKEN_WORD && term_is_quiet(&lexer->token, TERM_PARAMETER) && !cg_span_is(lexer->token.text, "inreg")) {
        cg_lexer_skip_word(lexer);
    } else if (names_described_space(reader)) {
        cg_lexer_advance(lexer);
        attributes->callee = cg_source_type_pointer(reader->types, cg_source_type_read_space(lexer));
    } else if (word == TOKEN_WORD || word == WORD_CC || word == WORD_ADDRSPACE || word == WORD_INALLOCA ||
               word == WORD_PREALLOCATED || (word >= WORD_PRIVATE && word <= WORD_THREAD_LOCAL)) {
        read_other_word(reader, attributes);
    } else if (word == TOKEN_STRING) {
        Span value;
        TermUse use = read_string_attribute(reader, &value);
        cg_term_report(reader->context, lexer->line, &use);
    } else if (word == WORD_SIGNEXT || word == WORD_ZEROEXT || word == WORD_SRET) {
        uint16_t extension = word == WORD_SIGNEXT ? PARAMETER_SIGN_EXTENDED : PARAMETER_ZERO_EXTENDED;
        attributes->flags |= word == WORD_SRET ? PARAMETER_RESULT_ADDRESS : extension;
        cg_lexer_skip_word(lexer);
    } else if (lexer_accept(lexer, WORD_ALIGN)) {
        attributes->alignment = cg_read_alignment(reader, true);
    } else if (lexer_accept(lexer, WORD_ALIGNSTACK)) {
        attributes->stack_alignment = cg_read_alignment(reader, false);
    } else if (lexer_accept(lexer, WORD_BYVAL)) {
        attributes->flags |= PARAMETER_BY_VALUE;
        lexer_expect(lexer, '(');
        attributes->pointee = cg_read_sized_type(reader);
        lexer_expect(lexer, ')');
    } else if (lexer_accept(lexer, WORD_ELEMENTTYPE)) {
        lexer_expect(lexer, '(');
        attributes->element = cg_source_type_read(reader->types, lexer);
        lexer_expect(lexer, ')');
    } else {
        return false;
    }
    return true;
}

ValueAttributes cg_read_value_attributes(IrReader *reader) {
    ValueAttributes attributes = {0};
    while (read_value_attribute(reader, &attributes)) {
    }
    return attributes;
}
