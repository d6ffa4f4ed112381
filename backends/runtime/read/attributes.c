// The words that qualify functions, parameters and instructions. Most only inform an optimiser, and are passed over.
#include "read/reader.h"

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
        case WORD_WEAK: break;
        case TOKEN_WORD:
            if (!cg_span_is(reader->lexer.token.text, "inrange"))
                break;
            cg_lexer_skip_word(&reader->lexer); // the last flag, and the only one with parentheses of its own
            return flags;
        default: return flags;
        }
    }
}

// The value is a vector's number, or else a word such as "machine".
static uint32_t handler_attributes(Span value) {
    uint32_t vector = 0, digits = 0;
    for (; digits < value.length && vector <= LARGEST_VECTOR && cg_hexadecimal_digit(value.text[digits]) < 10; digits++)
        vector = vector * 10 + cg_hexadecimal_digit(value.text[digits]);
    vector = vector <= LARGEST_VECTOR ? vector : LARGEST_VECTOR + 1;
    return FUNCTION_INTERRUPT | FUNCTION_MAKES_NO_TAIL_CALLS | (digits ? vector + 1 : 0) << FUNCTION_VECTOR_SHIFT;
}

// "key" or "key"="value".
static uint32_t read_string_attribute(Lexer *lexer) {
    Span key = lexer_take(lexer, TOKEN_STRING).text;
    Span value = lexer_accept(lexer, '=') ? lexer_take(lexer, TOKEN_STRING).text : (Span){"", 0};
    if (cg_span_is(key, "frame-pointer") && cg_span_is(value, "all"))
        return FUNCTION_KEEPS_FRAME_POINTER;
    if (cg_span_is(key, "frame-pointer") && value.length >= 8 && memcmp(value.text, "non-leaf", 8) == 0)
        return FUNCTION_KEEPS_FRAME_POINTER_IF_CALLING;
    if (cg_span_is(key, "disable-tail-calls") && cg_span_is(value, "true"))
        return FUNCTION_MAKES_NO_TAIL_CALLS;
    return cg_span_is(key, "interrupt") ? handler_attributes(value) : 0;
}

uint32_t cg_read_function_attribute(IrReader *reader) {
    Lexer *lexer = &reader->lexer;
    Token token = lexer->token;
    if (token.kind == TOKEN_STRING)
        return read_string_attribute(lexer);
    if (token.kind == '(' || token.kind == '{' || token.kind == '[')
        cg_lexer_skip_brackets(lexer);
    else
        cg_lexer_advance(lexer);
    switch (token.kind) {
    case TOKEN_GROUP: {
        const NameEntry *group = cg_name_table_find(&reader->file->groups, token.text);
        return group ? group->number : 0;
    }
    case WORD_NORETURN: return FUNCTION_NEVER_RETURNS;
    case WORD_RETURNS_TWICE: return FUNCTION_RETURNS_TWICE;
    case TOKEN_WORD: return cg_span_is(token.text, "nobuiltin") ? FUNCTION_IS_NOT_BUILT_IN : 0;
    case WORD_NAKED: return FUNCTION_NAKED;
    case WORD_PREFIX:
    case WORD_PROLOGUE: return FUNCTION_HAS_PREFIX;
    default: return 0;
    }
}

static void read_other_word(IrReader *reader, ValueAttributes *attributes) {
    Span word = reader->lexer.token.text;
    if (word.length > 3 && word.text[word.length - 1] == 'c' && word.text[word.length - 2] == 'c')
        attributes->convention = cg_arena_text(reader->arena, word.text, word.length);
    cg_lexer_skip_word(&reader->lexer);
}

static const char *read_numbered_convention(IrReader *reader) {
    char name[32];
    uint64_t number = cg_lexer_take_count(&reader->lexer);
    int length = snprintf(name, sizeof name, "cc%" PRIu64, number);
    return number ? cg_arena_text(reader->arena, name, (size_t)length) : NULL;
}

// Gives false if the next token is not an attribute.
static bool read_value_attribute(IrReader *reader, ValueAttributes *attributes) {
    Lexer *lexer = &reader->lexer;
    TokenKind word = lexer->token.kind;
    if (word == TOKEN_WORD || (word >= WORD_PRIVATE && word <= WORD_THREAD_LOCAL)) {
        read_other_word(reader, attributes);
    } else if (word == TOKEN_STRING) {
        read_string_attribute(lexer);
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
    } else if (lexer_accept(lexer, WORD_CC)) {
        attributes->convention = read_numbered_convention(reader);
    } else if (word == WORD_INALLOCA || word == WORD_PREALLOCATED) {
        READER_FAIL(reader, "%s is not supported", cg_word_spelling(word));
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
