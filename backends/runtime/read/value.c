// Operands: names and constants. A constant becomes nodes, like anything else that computes a value.
#include "ir/additions.h"
#include "ir/bindings.h"
#include "read/reader.h"

#include <inttypes.h>
#include <string.h>

typedef struct ReadingCache {
    ARRAY(FileCache *) files; // by IrFile.number; NULL until a body in that file is read
} ReadingCache;

static FileCache *workers_cache(Context *context, const IrFile *file) {
    CgArena *arena = &context->worker_arena;
    if (!context->reading_cache)
        context->reading_cache = ARENA_NEW(arena, ReadingCache, 1);
    ReadingCache *cache = context->reading_cache;
    while (cache->files.count <= file->number)
        ARRAY_PUSH(arena, cache->files, NULL);
    FileCache **own = &cache->files.items[file->number];
    if (!*own) {
        *own = ARENA_NEW(arena, FileCache, 1);
        cg_type_table_copy(&(*own)->types, &file->cache.types, context);
    }
    return *own;
}

void cg_reader_start(IrReader *reader, Context *context, IrFile *file, TextPlace place, SymbolId function) {
    CgArena *arena = &context->function_arena;
    FileCache *cache = function ? workers_cache(context, file) : &file->cache;
    *reader =
        (IrReader){.lexer = {.end = file->end, .lexicon = &context->module->index->lexicon, .arena = arena},
                   .composer = {.context = context, .function = cg_function_new(context, function), .line = place.line},
                   .context = context,
                   .arena = arena,
                   .file = file,
                   .cache = cache,
                   .types = &cache->types};
    context->failure.file = file->name;
    cache->types.nesting = 0; // a refusal may have left it anywhere
    cg_lexer_seek(&reader->lexer, place);
}

// ---- Types ----

SourceType *cg_read_sized_type(IrReader *reader) {
    return cg_source_type_lay_out(reader->types, &reader->lexer, cg_source_type_read(reader->types, &reader->lexer));
}

SourceType *cg_read_value_type(IrReader *reader) {
    SourceType *type = cg_source_type_read(reader->types, &reader->lexer);
    return type->leaves ? type : cg_source_type_for_values(reader->types, &reader->lexer, type);
}

void cg_require_type(const IrReader *reader, const SourceType *found, const SourceType *expected) {
    if (found == expected)
        return;
    if (found->refusal)
        READER_FAIL(reader, "%s is not supported", found->refusal);
    READER_FAIL(reader, "expected the type %s, but found %s", cg_source_type_name(expected).text,
                cg_source_type_name(found).text);
}

void cg_require_lane_kind(const IrReader *reader, const SourceType *found, SourceKind kind) {
    static const char *const names[] = {
        [SOURCE_INTEGER] = "an integer", [SOURCE_FLOAT] = "a float", [SOURCE_POINTER] = "a pointer"};
    if (source_type_lane_kind(found) != kind)
        READER_FAIL(reader, "expected %s, but found %s", names[kind], cg_source_type_name(found).text);
}

SourceValue cg_read_pointer(IrReader *reader) {
    SourceType *type = cg_read_value_type(reader);
    if (type->kind != SOURCE_POINTER)
        cg_require_type(reader, type, reader->types->pointer);
    return cg_read_value(reader, type);
}

uint8_t cg_require_access(const IrReader *reader, const SourceType *pointer, Operator access) {
    const Machine *machine = reader->context->machine;
    const SpaceInfo *space = space_info(machine->spaces, pointer->space);
    if (access == OP_LOAD ? !space->has_load : !space->has_store)
        READER_FAIL(reader, "%s has no instruction that %s address space %d (%s)", machine->name,
                    access == OP_LOAD ? "loads from" : "stores to", pointer->space, space->name);
    return pointer->space;
}

// ---- Values with several leaves ----

SourceValue cg_value_of_type(IrReader *reader, SourceType *type) {
    cg_source_type_for_values(reader->types, &reader->lexer, type);
    if (!source_type_is_aggregate(type))
        return (SourceValue){type, 0};
    if (reader->leaves.count > 1U << 24)
        READER_FAIL(reader, "the function is too large: its structs and arrays have more than 2^24 parts");
    ARRAY_RESERVE(reader->arena, reader->leaves, type->leaf_count);
    reader->leaves.count += type->leaf_count;
    return (SourceValue){type, reader->leaves.count - type->leaf_count};
}

SourceValue cg_value_undefined(IrReader *reader, SourceType *type) {
    SourceValue value = cg_value_of_type(reader, type);
    for (uint32_t i = 0; i < type->leaf_count; i++)
        value_set_leaf(reader, &value, i, cg_compose_undef(&reader->composer, type->leaves[i].type));
    return value;
}

static SourceValue value_zero(IrReader *reader, SourceType *type) {
    SourceValue value = cg_value_of_type(reader, type);
    for (uint32_t i = 0; i < type->leaf_count; i++)
        value_set_leaf(reader, &value, i, cg_compose_constant(&reader->composer, type->leaves[i].type, 0));
    return value;
}

// ---- Symbols ----

// A name that starts with "llvm." needs no declaration. If the description binds it to rules it is a routine, whose id
// holds for one function only, and so is not cached.
static const Global *find_intrinsic(IrReader *reader, Span name) {
    const NameEntry *known = cg_name_table_find(&reader->cache->intrinsics, name);
    if (known)
        return known->pointer;
    Context *context = reader->context;
    const char *text = cg_arena_text(reader->arena, name.text, name.length);
    if (cg_bindings_find(context, text)) {
        Global *routine = ARENA_NEW(reader->arena, Global, 1);
        routine->symbol = reader->body ? cg_additions_routine(context, text) : cg_module_routine(context, text);
        return routine;
    }
    CgArena *arena = reader->types->arena;
    Global *global = ARENA_NEW(arena, Global, 1);
    name.text = cg_arena_text(arena, name.text, name.length);
    global->intrinsic = cg_intrinsic_find((Span){name.text + 5, name.length - 5});
    if (!global->intrinsic)
        READER_FAIL(reader, "the intrinsic %.*s is not supported", SPAN_ARGUMENTS(name));
    cg_name_table_enter(&reader->cache->intrinsics, arena, name)->pointer = global;
    return global;
}

const Global *cg_read_global(IrReader *reader) {
    Span name = lexer_take(&reader->lexer, TOKEN_GLOBAL).text;
    const NameEntry *entry = cg_name_table_find(&reader->file->globals, name);
    if (entry && ((const Global *)entry->pointer)->indirect)
        READER_FAIL(reader, "@%.*s is an ifunc, which is not supported", SPAN_ARGUMENTS(name));
    if (entry)
        return entry->pointer;
    if (name.length < 5 || memcmp(name.text, "llvm.", 5) != 0)
        READER_FAIL(reader, "@%.*s is not declared", SPAN_ARGUMENTS(name));
    return find_intrinsic(reader, name);
}

NodeId cg_global_address(IrReader *reader, const Global *global) {
    if (global->intrinsic)
        READER_FAIL(reader, "an intrinsic has no address");
    return cg_compose_leaf(&reader->composer, OP_SYMBOL, reader->types->pointer->value, global->symbol, 0);
}

static SymbolId block_symbol_in_body(IrReader *reader, SymbolId function, Token name) {
    bool is_own = function == reader->composer.function->symbol;
    SymbolId label = cg_additions_block_label(reader->context, function, name.text, is_own, reader->lexer.line);
    if (is_own)
        ARRAY_PUSH(reader->arena, reader->addressed, (AddressedBlock){name, label});
    return label;
}

static SymbolId block_symbol(IrReader *reader, SymbolId function, Token name) {
    Context *context = reader->context;
    FunctionSource *source = module_symbol(context, function)->source;
    const NameEntry *known = cg_name_table_find(&source->addressed_by_name, name.text);
    if (known)
        return known->number;
    if (reader->body)
        return block_symbol_in_body(reader, function, name);
    SymbolId label = cg_module_add_private(context, SYMBOL_LABEL, "block");
    module_symbol(context, label)->target = function;
    name.text.text = cg_arena_text(&context->module_arena, name.text.text, name.text.length);
    cg_name_table_enter(&source->addressed_by_name, &context->module_arena, name.text)->number = label;
    ARRAY_PUSH(&context->module_arena, source->addressed, (AddressedBlock){name, label});
    return label;
}

static NodeId read_block_address(IrReader *reader) {
    Lexer *lexer = &reader->lexer;
    lexer_expect(lexer, '(');
    SymbolId function = cg_read_global(reader)->symbol;
    lexer_expect(lexer, ',');
    Token name = lexer_take(lexer, TOKEN_LOCAL);
    lexer_expect(lexer, ')');
    const FunctionSource *source = module_symbol(reader->context, function)->source;
    if (!source)
        READER_FAIL(reader, "blockaddress needs a function that is defined");
    // If another file's definition won, nothing will jump to this block.
    SymbolId label = source->file == reader->file ? block_symbol(reader, function, name) : function;
    return cg_compose_leaf(&reader->composer, OP_SYMBOL, reader->types->pointer->value, label, 0);
}

// ---- Aggregate and vector constants ----

static _Noreturn void fail_not_a_value(const IrReader *reader, const SourceType *type) {
    char expected[sizeof(SourceTypeName) + 32] = "a value of type ";
    SourceTypeName name = cg_source_type_name(type);
    memcpy(expected + strlen(expected), name.text, sizeof name.text);
    cg_lexer_unexpected(&reader->lexer, expected);
}

void cg_read_aggregate_opening(IrReader *reader, const SourceType *type) {
    TokenKind plain = type->kind == SOURCE_ARRAY ? '[' : '{';
    bool has_parts = source_type_is_aggregate(type) || type->kind == SOURCE_VECTOR;
    if (!has_parts || !lexer_accept(&reader->lexer, type->packed || type->kind == SOURCE_VECTOR ? '<' : plain))
        fail_not_a_value(reader, type);
    if (type->packed)
        lexer_expect(&reader->lexer, '{');
}

SourceField cg_read_aggregate_part(IrReader *reader, const SourceType *type, uint64_t index) {
    SourceField part = source_type_part(type, index);
    if (index && !lexer_accept(&reader->lexer, ','))
        READER_FAIL(reader, "%s needs %" PRIu64 " parts, but has %" PRIu64, cg_source_type_name(type).text, type->count,
                    index);
    cg_require_type(reader, cg_source_type_read(reader->types, &reader->lexer), part.type);
    return part;
}

void cg_read_aggregate_closing(IrReader *reader, const SourceType *type) {
    if (type->kind != SOURCE_VECTOR)
        lexer_expect(&reader->lexer, type->kind == SOURCE_ARRAY ? ']' : '}');
    if (type->kind == SOURCE_VECTOR || type->packed)
        lexer_expect(&reader->lexer, '>');
}

Span cg_read_byte_string(IrReader *reader, const SourceType *type) {
    Span bytes = lexer_take(&reader->lexer, TOKEN_BYTES).text;
    if (type->kind != SOURCE_ARRAY || type->element->value != TYPE_INTEGER(8) || type->count != bytes.length)
        READER_FAIL(reader, "a string of %" PRIu32 " bytes is not a value of type %s", bytes.length,
                    cg_source_type_name(type).text);
    return bytes;
}

static NodeId read_string_constant(IrReader *reader, SourceType *type) {
    Span bytes = cg_read_byte_string(reader, type);
    SourceValue value = cg_value_of_type(reader, type);
    for (uint32_t i = 0; i < bytes.length; i++)
        value_set_leaf(reader, &value, i,
                       cg_compose_constant(&reader->composer, TYPE_INTEGER(8), (uint8_t)bytes.text[i]));
    return value.node;
}

static NodeId read_aggregate_constant(IrReader *reader, SourceType *type) {
    SourceValue value = cg_value_of_type(reader, type);
    cg_read_aggregate_opening(reader, type);
    for (uint64_t i = 0; i < type->count; i++) {
        SourceField field = cg_read_aggregate_part(reader, type, i);
        SourceValue part = cg_read_value(reader, cg_source_type_for_values(reader->types, &reader->lexer, field.type));
        for (uint32_t leaf = 0; leaf < field.type->leaf_count; leaf++)
            value_set_leaf(reader, &value, field.first_leaf + leaf, value_leaf(reader, part, leaf));
    }
    cg_read_aggregate_closing(reader, type);
    return value.node;
}

static NodeId read_vector_constant(IrReader *reader, const SourceType *type) {
    SourceType *element = cg_source_type_for_values(reader->types, &reader->lexer, type->element);
    NodeId *lanes = cg_arena_reserve(reader->arena, (size_t)type->count, sizeof *lanes);
    bool uniform = true;
    cg_read_aggregate_opening(reader, type);
    for (uint32_t i = 0; i < type->count; i++) {
        cg_read_aggregate_part(reader, type, i);
        lanes[i] = cg_read_value(reader, element).node;
        uniform &= lanes[i] == lanes[0];
    }
    cg_read_aggregate_closing(reader, type);
    Node vector = {.op = uniform ? OP_SPLAT : OP_BUILD_VECTOR, .type = type->value};
    return cg_compose_node(&reader->composer, vector, lanes, uniform ? 1 : (uint32_t)type->count);
}

static NodeId read_splat(IrReader *reader, const SourceType *type) {
    lexer_expect(&reader->lexer, '(');
    NodeId lane = cg_read_value_typed_as(reader, type->element).node;
    lexer_expect(&reader->lexer, ')');
    return cg_compose_spread(&reader->composer, lane, type->value);
}

// ---- Any value ----

static NodeId read_composite(IrReader *reader, SourceType *type) {
    TokenKind first = reader->lexer.token.kind;
    if (first >= WORD_ADD && first <= WORD_SHUFFLEVECTOR) {
        cg_lexer_advance(&reader->lexer);
        SourceValue value = cg_read_operation(reader, first);
        cg_require_type(reader, value.type, type);
        return value.node;
    }
    if (type->kind == SOURCE_VECTOR)
        return lexer_accept(&reader->lexer, WORD_SPLAT) ? read_splat(reader, type) : read_vector_constant(reader, type);
    return first == TOKEN_BYTES ? read_string_constant(reader, type) : read_aggregate_constant(reader, type);
}

static NodeId read_pointer_constant(IrReader *reader) {
    Lexer *lexer = &reader->lexer;
    if (lexer_accept(lexer, WORD_NULL))
        return cg_compose_constant(&reader->composer, reader->types->pointer->value, 0);
    if (lexer_accept(lexer, WORD_BLOCKADDRESS))
        return read_block_address(reader);
    if (!lexer_accept(lexer, WORD_DSO_LOCAL_EQUIVALENT))
        lexer_accept(lexer, WORD_NO_CFI);
    return cg_global_address(reader, cg_read_global(reader));
}

static NodeId read_literal(IrReader *reader, const SourceType *type) {
    const Token *token = &reader->lexer.token;
    if (token->kind == TOKEN_INTEGER && type->kind == SOURCE_INTEGER && token->text.length <= EXACT_DIGITS) {
        NodeId constant = cg_compose_leaf(&reader->composer, OP_CONSTANT, type->value, 0, (int64_t)token->number);
        cg_lexer_advance(&reader->lexer);
        return constant;
    }
    WideNumber number;
    cg_read_number(reader, type, &number);
    return cg_compose_wide_constant(&reader->composer, type->value, &number);
}

static NodeId read_constant(IrReader *reader, SourceType *type) {
    Lexer *lexer = &reader->lexer;
    TokenKind first = lexer->token.kind;
    switch (first) {
    case TOKEN_LOCAL: cg_lexer_unexpected(lexer, "a constant");
    case TOKEN_INTEGER:
    case TOKEN_FLOAT: return read_literal(reader, type);
    case TOKEN_GLOBAL:
    case WORD_NULL:
    case WORD_BLOCKADDRESS:
    case WORD_DSO_LOCAL_EQUIVALENT:
    case WORD_NO_CFI:
        if (type->kind != SOURCE_POINTER)
            fail_not_a_value(reader, type);
        return read_pointer_constant(reader);
    case WORD_TRUE:
    case WORD_FALSE:
        if (type->value != TYPE_CONDITION)
            fail_not_a_value(reader, type);
        cg_lexer_advance(lexer);
        return cg_compose_constant(&reader->composer, TYPE_CONDITION, first == WORD_TRUE);
    case WORD_UNDEF:
    case WORD_POISON: cg_lexer_advance(lexer); return cg_value_undefined(reader, type).node;
    case WORD_ZEROINITIALIZER: cg_lexer_advance(lexer); return value_zero(reader, type).node;
    default: break;
    }
    if (++reader->constant_depth > MAXIMUM_NESTING)
        READER_FAIL(reader, "a constant is nested more than %d deep", MAXIMUM_NESTING);
    NodeId node = read_composite(reader, type);
    reader->constant_depth--;
    return node;
}

SourceValue cg_read_value(IrReader *reader, SourceType *type) {
    bool is_local = reader->lexer.token.kind == TOKEN_LOCAL && reader->body && !reader->constant_depth;
    return (SourceValue){type, is_local ? cg_read_local(reader, type) : read_constant(reader, type)};
}

SourceValue cg_read_typed_value(IrReader *reader) {
    return cg_read_value(reader, cg_read_value_type(reader));
}

SourceValue cg_read_value_typed_as(IrReader *reader, SourceType *type) {
    cg_require_type(reader, cg_read_value_type(reader), type);
    return cg_read_value(reader, type);
}
