// Reads a function's header and blocks straight into nodes. Phis and branches are here, since they name blocks.
#include "read/body.h"

#include "ir/additions.h"
#include "read/debug.h"
#include "read/read.h"
#include "support/bits.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static Block *current_block(const IrReader *reader) {
    const Function *function = reader->composer.function;
    return &function->blocks.items[function->blocks.count - 1];
}

// ---- Phis ----

typedef struct {
    SourceValue value;
    Span text; // of the value
} PhiEntry;

typedef ARRAY(PhiEntry) PhiEntries;

static bool same_text(Span first, Span second) {
    return first.length == second.length && memcmp(first.text, second.text, first.length) == 0;
}

// A block with several edges to this one is named once for each, but only the first entry is kept.
static void read_phi_entry(IrReader *reader, SourceType *type, PhiEntries *entries) {
    Lexer *lexer = &reader->lexer;
    Body *body = reader->body;
    Function *function = reader->composer.function;
    uint32_t first_use = body->uses.count;
    PhiConstant constant = {.first = function->nodes.count, .block = body->block};
    lexer_expect(lexer, '[');
    const char *start = lexer->token.place.at;
    PhiEntry entry = {.value = cg_read_value(reader, type)};
    entry.text = (Span){start, (uint32_t)(lexer->token.place.at - start)};
    lexer_expect(lexer, ',');
    constant.predecessor = cg_body_read_block_name(reader);
    lexer_expect(lexer, ']');

    if (first_use < body->uses.count) {
        body->uses.items[first_use].predecessor = constant.predecessor;
        body->uses.items[first_use].before_definition = false;
    }
    bool computed = false;
    for (constant.end = constant.first; constant.end < function->nodes.count; constant.end++)
        computed |= function_node(function, constant.end)->operand_count != 0;
    if (computed)
        ARRAY_PUSH(reader->arena, body->phi_constants, constant);

    LocalEntry *block = &body->locals.items[constant.predecessor];
    if (block->phi == body->phi_count) {
        assert(entries->items);
        const PhiEntry *first = &entries->items[block->entry];
        if (first->value.node != entry.value.node && !same_text(first->text, entry.text))
            READER_FAIL(reader, "this phi has two values for one predecessor");
        return;
    }
    block->phi = body->phi_count;
    block->entry = entries->count;
    ARRAY_PUSH(reader->arena, *entries, entry);
    ARRAY_PUSH(reader->arena, function->block_lists, constant.predecessor);
}

static SourceValue read_phi(IrReader *reader) {
    Function *function = reader->composer.function;
    if (!reader->body->in_phi || reader->in_entry_block)
        READER_FAIL(reader, "a phi must be at the start of a block other than the entry");
    cg_read_flags(reader);
    SourceValue result = cg_value_of_type(reader, cg_read_value_type(reader));
    uint32_t blocks = function->block_lists.count;
    PhiEntries entries = {0};
    reader->body->phi_count++;
    if (reader->lexer.token.kind == '[') {
        do {
            read_phi_entry(reader, result.type, &entries);
        } while (lexer_accept(&reader->lexer, ','));
    }
    for (uint32_t leaf = 0; leaf < result.type->leaf_count; leaf++) {
        Node phi = {.op = OP_PHI, .type = result.type->leaves[leaf].type, .detail = blocks};
        NodeId id = cg_compose_node(&reader->composer, phi, NULL, entries.count);
        uint32_t first = function_node(function, id)->first_operand;
        for (uint32_t i = 0; i < entries.count; i++)
            function->operands.items[first + i] = value_leaf(reader, entries.items[i].value, leaf);
        value_set_leaf(reader, &result, leaf, id);
    }
    return result;
}

// ---- Terminators ----

void cg_read_successor(IrReader *reader) {
    Function *function = reader->composer.function;
    lexer_expect(&reader->lexer, WORD_LABEL);
    LocalId id = cg_body_read_block_name(reader);
    if (!current_block(reader)->successor_count++)
        current_block(reader)->first_successor = function->block_lists.count;
    ARRAY_PUSH(reader->arena, function->block_lists, id);
}

static void read_next_successor(IrReader *reader) {
    lexer_expect(&reader->lexer, ',');
    cg_read_successor(reader);
}

static void read_branch(IrReader *reader) {
    if (reader->lexer.token.kind == WORD_LABEL) {
        cg_read_successor(reader);
        cg_compose_node(&reader->composer, (Node){.op = OP_BR}, NULL, 0);
        return;
    }
    NodeId condition = cg_read_value_typed_as(reader, cg_source_type_integer(reader->types, 1)).node;
    read_next_successor(reader);
    read_next_successor(reader);
    cg_compose_unary(&reader->composer, OP_BRCOND, TYPE_NONE, condition);
}

static void read_indirect_branch(IrReader *reader) {
    Lexer *lexer = &reader->lexer;
    NodeId address = cg_read_pointer(reader).node;
    lexer_expect(lexer, ',');
    lexer_expect(lexer, '[');
    if (lexer_accept(lexer, ']')) {
        cg_compose_node(&reader->composer, (Node){.op = OP_UNREACHABLE}, NULL, 0);
        return;
    }
    do {
        cg_read_successor(reader);
    } while (lexer_accept(lexer, ','));
    lexer_expect(lexer, ']');
    cg_compose_unary(&reader->composer, OP_BRIND, TYPE_NONE, address);
}

static int compare_cases(const void *first, const void *second) {
    int64_t a = *(const int64_t *)first;
    int64_t b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

static void require_distinct_cases(IrReader *reader, const NodeId *cases, uint32_t count) {
    int64_t *values = cg_arena_reserve(reader->arena, (size_t)count + 1, sizeof *values);
    for (uint32_t i = 0; i < count; i++)
        values[i] = compose_look(&reader->composer, cases[i])->value;
    qsort(values, count, sizeof *values, compare_cases);
    for (uint32_t i = 1; i < count; i++) {
        if (values[i] == values[i - 1])
            cg_fail_at(&reader->context->failure, reader->composer.line, "this switch has the case %" PRId64 " twice",
                       values[i]);
    }
}

// A case past 64 bits is no single node, so such a switch first finds the number of its case, and goes by that.
static void number_cases(Composer *composer, NodeId *operands, uint32_t count) {
    NodeId chosen = cg_compose_constant(composer, TYPE_INTEGER(32), 0);
    for (uint32_t i = 1; i < count; i++) {
        NodeId matches = cg_compose_binary(composer, OP_SETEQ, operands[0], operands[i]);
        operands[i] = cg_compose_constant(composer, TYPE_INTEGER(32), i);
        chosen = cg_compose_select(composer, matches, operands[i], chosen);
    }
    operands[0] = chosen;
}

static void read_switch(IrReader *reader) {
    Lexer *lexer = &reader->lexer;
    SourceValue value = cg_read_typed_value(reader);
    if (value.type->kind != SOURCE_INTEGER)
        READER_FAIL(reader, "a switch needs an integer, not %s", cg_source_type_name(value.type).text);
    read_next_successor(reader);
    lexer_expect(lexer, '[');
    ARRAY(NodeId) operands = {0};
    ARRAY_PUSH(reader->arena, operands, value.node);
    bool wide = false;
    while (!lexer_accept(lexer, ']')) {
        cg_require_type(reader, cg_read_value_type(reader), value.type);
        if (lexer->token.kind != TOKEN_INTEGER && lexer->token.kind != WORD_TRUE && lexer->token.kind != WORD_FALSE)
            cg_lexer_missing(lexer, TOKEN_INTEGER);
        NodeId constant = cg_read_value(reader, value.type).node;
        wide |= compose_look(&reader->composer, constant)->op != OP_CONSTANT;
        ARRAY_PUSH(reader->arena, operands, constant);
        read_next_successor(reader);
    }
    if (wide)
        number_cases(&reader->composer, operands.items, operands.count);
    require_distinct_cases(reader, operands.items + 1, operands.count - 1);
    cg_compose_node(&reader->composer, (Node){.op = OP_SWITCH}, operands.items, operands.count);
}

static void read_return(IrReader *reader) {
    SourceType *expected = reader->body->result;
    cg_require_type(reader, cg_source_type_read(reader->types, &reader->lexer),
                    expected ? expected : reader->types->void_type);
    if (!expected) {
        cg_compose_node(&reader->composer, (Node){.op = OP_RET}, NULL, 0);
        return;
    }
    SourceValue value = cg_read_value(reader, expected);
    Function *function = reader->composer.function;
    NodeId id = cg_compose_node(&reader->composer, (Node){.op = OP_RET}, NULL, expected->leaf_count);
    for (uint32_t i = 0; i < expected->leaf_count; i++)
        function->operands.items[function_node(function, id)->first_operand + i] = value_leaf(reader, value, i);
}

// ---- Instructions and blocks ----

static SourceValue read_freeze(IrReader *reader) {
    SourceValue value = cg_read_typed_value(reader);
    SourceValue frozen = cg_value_of_type(reader, value.type);
    for (uint32_t i = 0; i < value.type->leaf_count; i++) {
        NodeId leaf = value_leaf(reader, value, i);
        Operator op = compose_look(&reader->composer, leaf)->op;
        if (op == OP_UNDEF)
            leaf = cg_compose_constant(&reader->composer, value.type->leaves[i].type, 0);
        else if (!operator_has(op, OPERATOR_BLOCKLESS))
            leaf = cg_compose_unary(&reader->composer, OP_FREEZE, value.type->leaves[i].type, leaf);
        value_set_leaf(reader, &frozen, i, leaf);
    }
    return frozen;
}

static SourceValue read_after_word(IrReader *reader, TokenKind word) {
    if (word <= WORD_SHUFFLEVECTOR)
        return cg_read_operation(reader, word);
    if (word >= WORD_ALLOCA && word <= WORD_VA_ARG)
        return cg_read_memory_access(reader, word);
    if (word >= WORD_CALL && word <= WORD_NOTAIL)
        return cg_read_call(reader, word);
    switch (word) {
    case WORD_PHI: return read_phi(reader);
    case WORD_FREEZE: return read_freeze(reader);
    case WORD_BR: read_branch(reader); break;
    case WORD_RET: read_return(reader); break;
    case WORD_SWITCH: read_switch(reader); break;
    case WORD_INDIRECTBR: read_indirect_branch(reader); break;
    case WORD_UNREACHABLE: cg_compose_node(&reader->composer, (Node){.op = OP_UNREACHABLE}, NULL, 0); break;
    case WORD_CALLBR: return cg_read_call(reader, word);
    case WORD_INVOKE: return cg_read_invoke(reader);
    case WORD_LANDINGPAD: return cg_read_landing_pad(reader);
    case WORD_RESUME: cg_read_resume(reader); break;
    default: READER_FAIL(reader, "the exceptions of Windows are not supported: this is '%s'", cg_word_spelling(word));
    }
    return (SourceValue){0};
}

static void read_attachments(IrReader *reader, TokenKind instruction) {
    Lexer *lexer = &reader->lexer;
    while (lexer->token.kind == TOKEN_ATTACHMENT) {
        bool is_profile = instruction == WORD_BR && cg_span_is(lexer->token.text, "prof");
        Span name = lexer->token.text;
        if (!term_is_quiet(&lexer->token, TERM_METADATA))
            cg_heed_term(reader, TERM_METADATA, name);
        cg_lexer_advance(lexer);
        if (reader->debug)
            cg_read_debug_attachment(reader, name);
        if (lexer_accept(lexer, '!')) {
            cg_lexer_skip_brackets(lexer);
            continue;
        }
        if (lexer->token.kind != TOKEN_METADATA)
            cg_lexer_unexpected(lexer, "metadata");
        const NameEntry *weights = is_profile ? cg_name_table_find(&reader->file->weights, lexer->token.text) : NULL;
        if (weights)
            current_block(reader)->taken = weights->chance;
        cg_lexer_skip_word(lexer);
    }
}

// Gives whether the instruction ends its block.
static bool read_instruction(IrReader *reader) {
    Lexer *lexer = &reader->lexer;
    reader->composer.line = lexer->line = lexer->token.place.line;
    Token name = lexer->token;
    bool named = lexer_accept(lexer, TOKEN_LOCAL);
    if (named)
        lexer_expect(lexer, '=');
    reader->result_name = named ? name.text : (Span){"", 0};
    TokenKind word = lexer->token.kind;
    if (word == '}' || word == TOKEN_LABEL)
        READER_FAIL(reader, "the block before this does not end with a branch or a return");
    if (word < WORD_ADD || word > WORD_CLEANUPRET)
        cg_lexer_unexpected(lexer, "an instruction");
    cg_lexer_advance(lexer);
    reader->body->in_phi &= word == WORD_PHI || word == WORD_LANDINGPAD;

    SourceValue value = read_after_word(reader, word);
    if (value.type)
        cg_body_define(reader, named ? &name : NULL, value);
    else if (named)
        READER_FAIL(reader, "this instruction has no value to name %%%.*s", SPAN_ARGUMENTS(name.text));
    if (word == WORD_INVOKE)
        cg_read_invoke_targets(reader);
    read_attachments(reader, word);
    return word == WORD_CALLBR || word == WORD_INVOKE || word == WORD_RESUME ||
           (word >= WORD_RET && word <= WORD_UNREACHABLE);
}

static void read_block(IrReader *reader) {
    Lexer *lexer = &reader->lexer;
    Function *function = reader->composer.function;
    reader->in_entry_block = !function->blocks.count;
    Block block = {.first_node = reader->in_entry_block ? 1 : function->nodes.count}; // the arguments are the entry's
    ARRAY_PUSH(reader->arena, function->blocks, block);
    lexer->line = lexer->token.place.line;
    Token name = lexer->token;
    cg_body_define_block(reader, lexer_accept(lexer, TOKEN_LABEL) ? &name : NULL);
    reader->body->in_phi = true;
    while (!read_instruction(reader)) {
    }
    current_block(reader)->end_node = function->nodes.count;
}

// ---- The header ----

static void read_parameter(IrReader *reader, ParameterList *parameters) {
    SourceValue value = cg_value_of_type(reader, cg_read_value_type(reader));
    ValueAttributes attributes = cg_read_value_attributes(reader);
    uint8_t alignment = attributes.alignment ? (uint8_t)bits_trailing_zeros(attributes.alignment) : 0;
    for (uint32_t i = 0; i < value.type->leaf_count; i++) {
        Node argument = {.op = OP_ARGUMENT,
                         .type = value.type->leaves[i].type,
                         .alignment = alignment,
                         .detail = parameters->count + i};
        value_set_leaf(reader, &value, i, cg_compose_node(&reader->composer, argument, NULL, 0));
    }
    cg_add_parameters(reader, parameters, value.type, &attributes);
    Token name = reader->lexer.token;
    cg_body_define(reader, lexer_accept(&reader->lexer, TOKEN_LOCAL) ? &name : NULL, value);
}

static Signature read_signature(IrReader *reader) {
    Lexer *lexer = &reader->lexer;
    ParameterList parameters = {0};
    ParameterList results = {0};
    ValueAttributes attributes = cg_read_value_attributes(reader);
    SourceType *result = cg_source_type_read(reader->types, lexer);
    if (result->kind != SOURCE_VOID) {
        reader->body->result = cg_source_type_for_values(reader->types, lexer, result);
        cg_add_parameters(reader, &results, result, &attributes);
    }
    lexer_expect(lexer, TOKEN_GLOBAL);
    lexer_expect(lexer, '(');
    bool variadic = false;
    for (bool first = true; !variadic && lexer->token.kind != ')'; first = false) {
        if (!first)
            lexer_expect(lexer, ',');
        variadic = lexer_accept(lexer, TOKEN_ELLIPSIS);
        if (!variadic)
            read_parameter(reader, &parameters);
    }
    lexer_expect(lexer, ')');
    return (Signature){parameters.items, results.items, parameters.count,
                       results.count,    variadic,      attributes.convention};
}

// cg_module_read has noted the other words.
static void read_up_to_body(IrReader *reader) {
    Lexer *lexer = &reader->lexer;
    while (lexer->token.kind != '{' && lexer->token.kind != TOKEN_END) {
        if (lexer->token.kind == TOKEN_WORD && cg_span_is(lexer->token.text, "personality"))
            cg_read_personality(reader);
        else
            cg_lexer_skip_word(lexer);
    }
    lexer_expect(lexer, '{');
}

Function *cg_function_read(Context *context, SymbolId symbol) {
    const FunctionSource *source = module_symbol(context, symbol)->source;
    IrReader reader;
    Body body;
    cg_additions_start(context);
    cg_reader_start(&reader, context, source->file, source->start, symbol);
    cg_body_start(&reader, &body, source->line_count);
    reader.attributes = source->attributes.bits;
    cg_heed_definition(&reader, &source->attributes);

    Function *function = reader.composer.function;
    function->signature = read_signature(&reader);
    cg_convention_of_definition(&reader, function);
    read_up_to_body(&reader);
    if (module_symbol(context, symbol)->subprogram)
        cg_read_debug_start(&reader, source);
    do {
        read_block(&reader);
    } while (reader.lexer.token.kind != '}');
    if (reader.debug)
        cg_read_debug_records(&reader, source);
    cg_body_finish(&reader, source);
    cg_arena_reset(&context->pass_arena);

    function->is_unoptimised = reader.attributes & FUNCTION_IS_UNOPTIMISED && !(reader.attributes & FUNCTION_IS_NAKED);
    function->avoids_floats = reader.attributes & FUNCTION_AVOIDS_FLOATS;
    function->avoids_jump_tables = reader.attributes & FUNCTION_AVOIDS_JUMP_TABLES;
    function->keeps_frame_pointer |=
        reader.attributes & FUNCTION_KEEPS_FRAME_POINTER ||
        (reader.attributes & FUNCTION_KEEPS_FRAME_POINTER_IF_CALLING && function->calls.count);
    if (reader.attributes & FUNCTION_IS_NAKED) {
        function->is_naked = true;
        function->keeps_frame_pointer = false;
        function->handler = NULL;
    }
    return function;
}
