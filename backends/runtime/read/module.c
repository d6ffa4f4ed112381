// Adds a file to the module. IR may use anything before it is defined, so the first step only skims: it reads types and
// attribute groups, links each symbol by name, and notes where the rest of it is. The second step goes back to the
// initialisers and the headers of functions. Bodies are left for cg_function_read.
#include "ir/exceptions.h"
#include "machine/convention.h"
#include "machine/front_end.h"
#include "read/assembly.h"
#include "read/debug.h"
#include "read/read.h"
#include "read/reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAXIMUM_FILE_SIZE = 1 << 30, LARGEST_VECTOR = 9999 };

// What the second step needs of a symbol.
typedef struct {
    Global *global;
    TokenKind word; // define, declare, global, constant, alias or ifunc
    Span name;
    TextPlace rest;
    bool initialised, wins;
} PendingSymbol;

typedef struct {
    IrReader reader;
    ARRAY(PendingSymbol) pending;
    MetadataPlaces metadata;
} Skimmer;

static bool is_reserved(Span name) {
    return name.length > 5 && memcmp(name.text, "llvm.", 5) == 0;
}

static const char *read_name(IrReader *reader, Span name) {
    if (!name.length || memchr(name.text, '\0', name.length))
        READER_FAIL(reader, "a name cannot be empty or hold a NUL");
    return cg_arena_text(&reader->context->module_arena, name.text, name.length);
}

// ---- The first step ----

// Looks past `thread_local`, on a copy of the lexer.
static bool states_fixed_offset(Lexer lexer) {
    cg_lexer_advance(&lexer);
    return lexer_accept(&lexer, '(') &&
           (cg_span_is(lexer.token.text, "initialexec") || cg_span_is(lexer.token.text, "localexec"));
}

// Gives whether an initialiser will follow, if this is data.
static bool read_linkage(IrReader *reader, Symbol *symbol) {
    Lexer *lexer = &reader->lexer;
    bool initialised = true;
    for (;; cg_lexer_skip_word(lexer)) {
        cg_read_convention(reader, &reader->context->module_arena, &symbol->convention);
        switch (lexer->token.kind) {
        case WORD_PRIVATE:
        case WORD_APPENDING: symbol->linkage = LINKAGE_PRIVATE; break;
        case WORD_INTERNAL: symbol->linkage = LINKAGE_INTERNAL; break;
        case WORD_COMMON: symbol->linkage = LINKAGE_COMMON; break;
        case WORD_WEAK:
        case WORD_WEAK_ODR:
        case WORD_LINKONCE:
        case WORD_LINKONCE_ODR: symbol->linkage = LINKAGE_WEAK; break;
        case WORD_EXTERN_WEAK: symbol->linkage = LINKAGE_WEAK; // fall through
        case WORD_EXTERNAL: initialised = false;               // fall through
        case WORD_AVAILABLE_EXTERNALLY: symbol->defined = false; break;
        case WORD_HIDDEN: symbol->visibility = VISIBILITY_HIDDEN; break;
        case WORD_PROTECTED: symbol->visibility = VISIBILITY_PROTECTED; break;
        case WORD_DSO_LOCAL: symbol->local = true; break;
        case WORD_THREAD_LOCAL:
            symbol->per_thread = true;
            symbol->has_fixed_offset = states_fixed_offset(*lexer);
            break;
        case TOKEN_WORD:
            if (symbol->kind != SYMBOL_FUNCTION) // a function's words are judged with its body
                cg_heed_term(reader, TERM_SYMBOL, lexer->token.text);
            break;
        case TOKEN_METADATA: break;
        default: return initialised;
        }
    }
}

static void add_global(Skimmer *skimmer, Symbol symbol, Token name, PendingSymbol pending) {
    IrReader *reader = &skimmer->reader;
    CgArena *arena = &reader->context->module_arena;
    bool internal = symbol.linkage == LINKAGE_INTERNAL || symbol.linkage == LINKAGE_PRIVATE;
    bool may_be_absent = !symbol.defined && symbol.linkage == LINKAGE_WEAK;
    if (internal && !symbol.defined)
        READER_FAIL(reader, "@%.*s is internal, so it needs a definition", SPAN_ARGUMENTS(name.text));
    symbol.local |= internal || (symbol.visibility != VISIBILITY_DEFAULT && !may_be_absent);
    symbol.file = reader->file->name;
    symbol.origin = reader->file->origin;
    symbol.line = name.place.line;

    pending.name = (Span){read_name(reader, name.text), name.text.length};
    // \01 asks that no prefix be added. An assembler would take a name that is a number for a local label.
    symbol.name = pending.name.text + (pending.name.text[0] == '\1' && pending.name.length > 1);
    if (name.numbered && internal)
        symbol.name = "unnamed";
    NameEntry *entry = cg_name_table_enter(&reader->file->globals, arena, pending.name);
    if (entry->pointer)
        READER_FAIL(reader, "@%s is declared twice in this file", pending.name.text);
    entry->pointer = pending.global = ARENA_NEW(arena, Global, 1);
    pending.global->indirect = pending.word == WORD_IFUNC;
    if (pending.global->indirect)
        return;
    pending.global->symbol = cg_module_link(reader->context, symbol, &pending.wins);
    ARRAY_PUSH(reader->arena, skimmer->pending, pending);
}

static void skim_data(Skimmer *skimmer) {
    Lexer *lexer = &skimmer->reader.lexer;
    Token name = lexer_take(lexer, TOKEN_GLOBAL);
    lexer_expect(lexer, '=');
    Symbol symbol = {.kind = SYMBOL_DATA, .defined = true};
    PendingSymbol pending = {.initialised = read_linkage(&skimmer->reader, &symbol)};
    if (lexer_accept(lexer, WORD_ADDRSPACE)) {
        uint64_t space = cg_source_type_read_space(lexer);
        if (!space_info(skimmer->reader.context->machine->spaces, space) || (space && symbol.per_thread))
            LEXER_FAIL(lexer, "data in another address space is not supported");
        symbol.space = (uint8_t)space;
        read_linkage(&skimmer->reader, &symbol);
    }
    pending.word = lexer->token.kind;
    if (pending.word < WORD_GLOBAL || pending.word > WORD_IFUNC)
        cg_lexer_unexpected(lexer, "'global', 'constant' or 'alias'");
    cg_lexer_advance(lexer);
    pending.rest = lexer->token.place;
    symbol.kind = pending.word == WORD_ALIAS ? SYMBOL_ALIAS : SYMBOL_DATA;
    symbol.constant = pending.word == WORD_CONSTANT;
    symbol.defined |= pending.word == WORD_ALIAS;
    add_global(skimmer, symbol, name, pending);
    cg_lexer_skip_statement(lexer, false);
}

static void skim_function(Skimmer *skimmer) {
    IrReader *reader = &skimmer->reader;
    Lexer *lexer = &reader->lexer;
    PendingSymbol pending = {.word = lexer->token.kind};
    bool has_body = pending.word == WORD_DEFINE;
    cg_lexer_advance(lexer);
    Symbol symbol = {.kind = SYMBOL_FUNCTION, .defined = has_body};
    TextPlace start = lexer->token.place;
    read_linkage(reader, &symbol);
    while (lexer->token.kind != TOKEN_GLOBAL && lexer_on_same_line(lexer))
        cg_lexer_advance(lexer);
    Token name = lexer_take(lexer, TOKEN_GLOBAL);
    pending.rest = lexer->token.place;
    if (lexer->token.kind != '(')
        cg_lexer_missing(lexer, '(');
    if (symbol.defined) {
        symbol.source = ARENA_NEW(&reader->context->module_arena, FunctionSource, 1);
        *symbol.source = (FunctionSource){.file = reader->file, .start = start};
    }
    if (!is_reserved(name.text))
        add_global(skimmer, symbol, name, pending);
    cg_lexer_skip_statement(lexer, has_body);
    if (symbol.source)
        symbol.source->line_count = lexer->token.place.line - start.line;
}

static void read_attribute_group(IrReader *reader) {
    Lexer *lexer = &reader->lexer;
    Span name = lexer_take(lexer, TOKEN_GROUP).text;
    name.text = read_name(reader, name);
    lexer_expect(lexer, '=');
    lexer_expect(lexer, '{');
    CgArena *arena = &reader->context->module_arena;
    SymbolAttributes *attributes = ARENA_NEW(arena, SymbolAttributes, 1);
    while (lexer->token.kind != '}' && lexer->token.kind != TOKEN_END)
        cg_read_symbol_attribute(reader, attributes);
    lexer_expect(lexer, '}');
    cg_name_table_enter(&reader->file->groups, arena, name)->pointer = attributes;
}

// `ahead` is at the layout's text. clang puts the triple next, and that says more plainly which machine the IR is for.
static void check_triple_ahead(Context *context, Lexer ahead) {
    if (!lexer_accept(&ahead, TOKEN_STRING) || !lexer_accept(&ahead, WORD_TARGET) ||
        !lexer_accept(&ahead, TOKEN_WORD) || !lexer_accept(&ahead, '=') || ahead.token.kind != TOKEN_STRING)
        return;
    cg_front_end_check_triple(context,
                              cg_arena_text(&context->module_arena, ahead.token.text.text, ahead.token.text.length),
                              ahead.token.place.line);
}

// What follows `target`: the data layout or the triple.
static void read_target(IrReader *reader) {
    Lexer *lexer = &reader->lexer;
    bool is_layout = lexer->token.kind == WORD_DATALAYOUT;
    if (!is_layout && !(lexer->token.kind == TOKEN_WORD && cg_span_is(lexer->token.text, "triple")))
        cg_lexer_unexpected(lexer, "'triple' or 'datalayout'");
    cg_lexer_advance(lexer);
    lexer_expect(lexer, '=');
    Span text = lexer->token.text;
    if (is_layout) {
        check_triple_ahead(reader->context, *lexer);
        cg_type_table_read_layout(reader->types, lexer);
    } else {
        lexer_expect(lexer, TOKEN_STRING);
    }
    ModuleFile *origin = reader->file->origin;
    *(is_layout ? &origin->layout : &origin->triple) =
        (Property){is_layout ? "datalayout" : "triple",
                   cg_arena_text(&reader->context->module_arena, text.text, text.length), lexer->line};
    if (!is_layout)
        cg_front_end_check_triple(reader->context, origin->triple.value, origin->triple.line);
}

// $name = comdat KIND
static void skim_comdat(IrReader *reader) {
    Lexer *lexer = &reader->lexer;
    Span name = cg_span_of(read_name(reader, lexer_take(lexer, TOKEN_COMDAT).text));
    lexer_expect(lexer, '=');
    Span word = lexer_take(lexer, TOKEN_WORD).text;
    TermUse use = reader_find_term(reader, TERM_SYMBOL, word, lexer_take(lexer, TOKEN_WORD).text);
    cg_term_report(reader->context, lexer->line, &use);
    if (cg_span_is(use.value, "nodeduplicate"))
        cg_name_table_enter(&reader->file->repeated_comdats, &reader->context->module_arena, name);
}

static _Noreturn void refuse_statement(const IrReader *reader) {
    const char *ending = strrchr(reader->file->name, '.');
    if (ending && (strcmp(ending, ".s") == 0 || strcmp(ending, ".S") == 0))
        READER_FAIL(reader, "this is not LLVM IR, and only --image reads assembly");
    cg_lexer_unexpected(&reader->lexer, "a declaration or a definition of LLVM IR");
}

static void skim_statement(Skimmer *skimmer) {
    IrReader *reader = &skimmer->reader;
    Lexer *lexer = &reader->lexer;
    lexer->line = lexer->token.place.line;
    switch (lexer->token.kind) {
    case TOKEN_GLOBAL: skim_data(skimmer); break;
    case TOKEN_LOCAL: cg_type_table_read_definition(reader->types, lexer); break;
    case TOKEN_METADATA:
        cg_skim_register_name(reader);
        cg_skim_metadata(reader, &skimmer->metadata);
        break;
    case WORD_DEFINE:
    case WORD_DECLARE: skim_function(skimmer); break;
    case WORD_ATTRIBUTES:
        cg_lexer_advance(lexer);
        read_attribute_group(reader);
        break;
    case WORD_TARGET:
        cg_lexer_advance(lexer);
        read_target(reader);
        break;
    case WORD_MODULE: cg_skim_file_assembly(reader); break;
    case TOKEN_COMDAT: skim_comdat(reader); break;
    case WORD_SOURCE_FILENAME:
    case '^': cg_lexer_skip_statement(lexer, false); break;
    default: refuse_statement(reader);
    }
}

// ---- The second step ----

// After `comdat`: the name in parentheses, or else the symbol's own. Gives NULL if it needs no group.
static const char *read_comdat(IrReader *reader, Span name) {
    Lexer *lexer = &reader->lexer;
    cg_lexer_advance(lexer);
    if (lexer_accept(lexer, '(')) {
        name = cg_span_of(read_name(reader, lexer_take(lexer, TOKEN_COMDAT).text));
        lexer_expect(lexer, ')');
    }
    return cg_name_table_find(&reader->file->repeated_comdats, name) ? NULL : name.text;
}

// Reads the section, the group and the alignment among what follows an initialiser or parameters, into `placement`.
static SymbolAttributes read_trailer(IrReader *reader, const PendingSymbol *pending, Symbol *placement) {
    Lexer *lexer = &reader->lexer;
    bool has_body = pending->word == WORD_DEFINE;
    SymbolAttributes attributes = {0};
    while (has_body ? lexer->token.kind != '{' && lexer->token.kind != TOKEN_END : lexer_on_same_line(lexer)) {
        if (lexer_accept(lexer, WORD_SECTION)) {
            Span name = lexer_take(lexer, TOKEN_STRING).text;
            placement->section = name.length ? read_name(reader, name) : NULL;
        } else if (lexer_accept(lexer, WORD_ALIGN)) {
            placement->alignment = cg_read_alignment(reader, false);
        } else if (lexer->token.kind == TOKEN_WORD && cg_span_is(lexer->token.text, "comdat")) {
            placement->group = read_comdat(reader, pending->name);
        } else {
            if (reader->file->debug)
                cg_read_debug_of_symbol(reader, pending->global->symbol);
            cg_read_symbol_attribute(reader, &attributes);
        }
    }
    return attributes;
}

// The handler's address, as data in the section that the machine has for its vector. `kind` is the vector's number,
// or else a word such as "machine".
static void add_vector(IrReader *reader, SymbolId handler, const char *kind) {
    Context *context = reader->context;
    const HandlerConvention *convention = cg_convention_find_handler(context->machine, kind);
    const char *stem = convention ? convention->vector_section : NULL;
    if (!stem || !*stem || cg_hexadecimal_digit(*kind) >= 10)
        return;
    unsigned long number = strtoul(kind, NULL, 10);
    if (number > LARGEST_VECTOR)
        READER_FAIL(reader, "the number of an interrupt vector is %d at most", LARGEST_VECTOR);
    size_t size = strlen(stem) + sizeof "4294967295";
    char *section = cg_arena_reserve(&context->module_arena, size, 1);
    (void)snprintf(section, size, "%s%lu", stem, number);
    DataFixup address = {.symbol = handler, .size = context->machine->pointer_bits / 8};
    SymbolId id = cg_module_add_private(context, SYMBOL_DATA, "vector");
    Symbol *vector = module_symbol(context, id);
    vector->section = section;
    vector->constant = vector->retained = true;
    vector->size = address.size;
    ARRAY_PUSH(&context->module_arena, vector->fixups, address);
}

static bool needs_unwind_table(const Machine *machine, uint32_t attributes) {
    bool may_unwind = !(attributes & FUNCTION_NEVER_UNWINDS) || attributes & FUNCTION_HAS_PERSONALITY;
    return attributes & FUNCTION_HAS_UNWIND_TABLE || (may_unwind && machine_has_unwinder(machine));
}

static StackProtection protection_for(uint32_t attributes) {
    return attributes & FUNCTION_PROTECTS_ALWAYS          ? PROTECT_ALWAYS
           : attributes & FUNCTION_PROTECTS_STRONGLY      ? PROTECT_STRONGLY
           : attributes & FUNCTION_PROTECTS_LARGE_BUFFERS ? PROTECT_LARGE_BUFFERS
                                                          : PROTECT_NEVER;
}

static void finish_function(IrReader *reader, const PendingSymbol *pending) {
    Symbol placement = {0};
    cg_lexer_skip_brackets(&reader->lexer);
    SymbolAttributes attributes = read_trailer(reader, pending, &placement);
    Symbol *symbol = module_symbol(reader->context, pending->global->symbol);
    pending->global->attributes = attributes;
    symbol->returns_twice |= (attributes.bits & FUNCTION_RETURNS_TWICE) != 0;
    if (pending->wins || (!symbol->defined && symbol->origin == reader->file->origin))
        symbol->attributes = attributes.strings;
    if (pending->wins) {
        symbol->source->attributes = attributes;
        symbol->has_unwind_table = needs_unwind_table(reader->context->machine, attributes.bits);
        symbol->wants_sharing =
            (attributes.bits & (FUNCTION_SHARES_CODE | FUNCTION_IS_UNOPTIMISED)) == FUNCTION_SHARES_CODE;
        reader->context->module->wants_sharing |= symbol->wants_sharing;
        symbol->protection = (uint8_t)protection_for(attributes.bits);
        symbol->section = placement.section;
        symbol->group = placement.group;
        symbol->alignment = placement.alignment;
        const char *kind = properties_value(&attributes.strings, "interrupt");
        if (kind)
            add_vector(reader, pending->global->symbol, kind);
    }
}

// The pointer that a constant expression gives. It is read once to learn that, and the lexer is then put back.
static SourceType *type_of_expression(IrReader *reader) {
    TextPlace start = reader->lexer.token.place;
    TokenKind word = reader->lexer.token.kind;
    if (word > WORD_SHUFFLEVECTOR)
        return reader->types->pointer;
    cg_lexer_advance(&reader->lexer);
    reader->constant_depth++;
    SourceType *type = cg_read_operation(reader, word).type;
    reader->constant_depth--;
    cg_lexer_seek(&reader->lexer, start);
    return type->kind == SOURCE_POINTER ? type : reader->types->pointer;
}

static void finish_alias(IrReader *reader, const PendingSymbol *pending) {
    Lexer *lexer = &reader->lexer;
    cg_source_type_read(reader->types, lexer);
    lexer_expect(lexer, ',');
    // An expression goes without its type.
    SourceType *type = lexer->token.kind < WORD_ADD ? cg_source_type_read(reader->types, lexer) : NULL;
    if (type && type->kind != SOURCE_POINTER)
        cg_require_type(reader, type, reader->types->pointer);
    DataFixup target = cg_read_linkable(reader, type ? type : type_of_expression(reader));
    if (!target.symbol || target.relative_to || !module_symbol(reader->context, target.symbol)->defined)
        READER_FAIL(reader, "an alias must stand for a place in something that is defined");
    Symbol *symbol = module_symbol(reader->context, pending->global->symbol);
    symbol->target = target.symbol;
    symbol->offset = target.addend;
}

// Each entry is { i32 priority, ptr function, ptr key }.
static void add_structors(IrReader *reader, const Symbol *table, const SourceType *type, bool before_main) {
    Module *module = reader->context->module;
    const SourceType *entry = type->element;
    if (type->kind != SOURCE_ARRAY || entry->kind != SOURCE_STRUCT || entry->count < 2 ||
        entry->fields[0].type->value != TYPE_INTEGER(32))
        READER_FAIL(reader, "a list of constructors or destructors cannot be %s", cg_source_type_name(type).text);
    for (uint32_t i = 0; i < table->fixups.count; i++) {
        const DataFixup *fixup = &table->fixups.items[i];
        if (fixup->offset % entry->size != entry->fields[1].offset)
            continue;
        bool has_key = i + 1 < table->fixups.count && fixup[1].offset / entry->size == fixup->offset / entry->size;
        Structor structor = {fixup->symbol, 0, has_key ? fixup[1].symbol : 0};
        uint64_t start = fixup->offset - entry->fields[1].offset;
        for (uint32_t byte = 0; byte < 4 && start + byte < table->byte_count; byte++)
            structor.priority |= (uint32_t)table->bytes[start + byte]
                                 << 8 * (reader->context->machine->big_endian ? 3 - byte : byte);
        if (before_main)
            ARRAY_PUSH(&reader->context->module_arena, module->constructors, structor);
        else
            ARRAY_PUSH(&reader->context->module_arena, module->destructors, structor);
    }
}

// Data named llvm.* speaks to the compiler, and is no part of the program: it stays as a declaration that nothing uses.
static void obey_reserved(IrReader *reader, const PendingSymbol *pending, const SourceType *type) {
    Symbol *table = module_symbol(reader->context, pending->global->symbol);
    if (cg_span_is(pending->name, "llvm.global_ctors") || cg_span_is(pending->name, "llvm.global_dtors"))
        add_structors(reader, table, type, cg_span_is(pending->name, "llvm.global_ctors"));
    if (cg_span_is(pending->name, "llvm.used") || cg_span_is(pending->name, "llvm.compiler.used")) {
        for (uint32_t i = 0; i < table->fixups.count; i++) {
            Symbol *used = module_symbol(reader->context, table->fixups.items[i].symbol);
            used->retained = true;
            used->kept_by_linker |= cg_span_is(pending->name, "llvm.used");
        }
    }
    *table = (Symbol){.name = table->name, .kind = SYMBOL_DATA};
}

static bool can_align_data(const Machine *machine) {
    const char *const *directives = machine->syntax->texts;
    return *directives[SYNTAX_ALIGN] && !*directives[SYNTAX_INITIAL_VALUES_SECTION];
}

// For a definition with no `align`. The optimiser counts on what LLVM would give: the preferred alignment, and 16 if
// it is larger than 16 bytes. But a weak one may lose to a definition that has only what the type needs.
static uint32_t default_alignment(const IrReader *reader, const Symbol *symbol, const SourceType *type) {
    enum { LARGE = 16 };
    uint32_t alignment = type->alignment;
    if (symbol->linkage != LINKAGE_WEAK && symbol->linkage != LINKAGE_COMMON &&
        can_align_data(reader->context->machine)) {
        alignment = cg_source_type_preferred_alignment(reader->types, type);
        alignment = alignment < LARGE && type->size > LARGE ? LARGE : alignment;
    }
    return alignment > reader->context->machine->ignored_alignment ? alignment : 1;
}

// A program can put a variable in a space by naming the space's section.
static uint8_t space_of_section(const SpaceTables *tables, const char *section) {
    for (uint32_t number = 1; number < tables->space_count; number++)
        if (space_info(tables, number) && strcmp(tables->spaces[number].section, section) == 0)
            return (uint8_t)number;
    return 0;
}

static void finish_data(IrReader *reader, const PendingSymbol *pending) {
    Lexer *lexer = &reader->lexer;
    SymbolId id = pending->global->symbol;
    Symbol *symbol = module_symbol(reader->context, id);
    // Common definitions merge, to the largest size and alignment.
    bool defines = pending->wins || (symbol->linkage == LINKAGE_COMMON && pending->initialised);
    if (!defines && pending->initialised)
        return;
    SourceType *type = defines ? cg_read_sized_type(reader) : cg_source_type_read(reader->types, lexer);
    if (defines) {
        symbol->size = type->size > symbol->size ? type->size : symbol->size;
        if (pending->wins)
            cg_read_initialiser(reader, id, type);
    }
    if (pending->wins && lexer_on_same_line(lexer) && lexer->token.kind != ',' && lexer->token.kind != TOKEN_GROUP &&
        lexer->token.kind != TOKEN_ATTACHMENT)
        cg_lexer_unexpected(lexer, "the end of the initialiser");

    Symbol placement = {.alignment = defines ? default_alignment(reader, module_symbol(reader->context, id), type) : 0};
    SymbolAttributes attributes = read_trailer(reader, pending, &placement);
    symbol = module_symbol(reader->context, id);
    if (pending->wins) {
        cg_heed_definition(reader, &attributes);
        symbol->attributes = attributes.strings;
        symbol->section = placement.section;
        symbol->group = placement.group;
        if (symbol->section && !symbol->space)
            symbol->space = space_of_section(reader->context->machine->spaces, symbol->section);
    }
    if ((defines || !symbol->defined) && placement.alignment > symbol->alignment)
        symbol->alignment = placement.alignment;
    if (pending->wins && is_reserved(pending->name))
        obey_reserved(reader, pending, type);
}

// Makes each alias name something that is not an alias.
static void flatten_alias(Context *context, SymbolId id) {
    Symbol *alias = module_symbol(context, id);
    for (uint32_t steps = 0; module_symbol(context, alias->target)->kind == SYMBOL_ALIAS; steps++) {
        const Symbol *next = module_symbol(context, alias->target);
        if (steps == MAXIMUM_NESTING)
            cg_fail_at(&context->failure, alias->line, "the alias @%s leads to itself, or through more than %d others",
                       alias->name, MAXIMUM_NESTING);
        alias->offset = (int64_t)((uint64_t)alias->offset + (uint64_t)next->offset);
        alias->target = next->target;
    }
    alias->is_code = module_symbol(context, alias->target)->is_code;
    alias->space = module_symbol(context, alias->target)->space;
}

static void finish_symbols(Skimmer *skimmer) {
    IrReader *reader = &skimmer->reader;
    for (uint32_t i = 0; i < skimmer->pending.count; i++) {
        const PendingSymbol *pending = &skimmer->pending.items[i];
        cg_lexer_seek(&reader->lexer, pending->rest);
        if (pending->word == WORD_DEFINE || pending->word == WORD_DECLARE)
            finish_function(reader, pending);
        else if (pending->word != WORD_ALIAS)
            finish_data(reader, pending);
        else if (pending->wins)
            finish_alias(reader, pending);
    }
    for (uint32_t i = 0; i < skimmer->pending.count; i++) {
        if (skimmer->pending.items[i].word == WORD_ALIAS && skimmer->pending.items[i].wins)
            flatten_alias(reader->context, skimmer->pending.items[i].global->symbol);
    }
}

static void start_module(Context *context) {
    cg_module_create(context);
    context->module->index = ARENA_NEW(&context->module_arena, ModuleIndex, 1);
    cg_lexicon_fill(&context->module->index->lexicon);
    cg_term_index_fill(&context->module->index->terms, &context->module->index->lexicon, &context->module_arena);
}

void cg_module_read(Context *context, const char *file, const char *text, size_t length) {
    CgArena *arena = &context->module_arena;
    if (!context->module)
        start_module(context);
    IrFile *source = ARENA_NEW(arena, IrFile, 1);
    source->number = context->module->files.count;
    context->failure.file = source->name = cg_arena_text(arena, file, strlen(file));
    source->origin = ARENA_NEW(arena, ModuleFile, 1);
    source->origin->name = source->name;
    ARRAY_PUSH(arena, context->module->files, source->origin);
    source->end = text + length;
    if (length > MAXIMUM_FILE_SIZE)
        cg_fail_at(&context->failure, 0, "the file is too large: the limit is 1 GiB");
    if (strncmp(text, "BC\xc0\xde", 4) == 0)
        cg_fail_at(&context->failure, 0, "this is LLVM bitcode, not text; add -S to clang's options, or run llvm-dis");
    if (!strchr(text, '\n') && strchr(text, '\r')) // the first comment would hide the whole file
        cg_fail_at(&context->failure, 0, "lines must end with LF or CR LF, not with CR alone");
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
        text += 3;
    cg_type_table_start(&source->cache.types, context);

    Skimmer skimmer = {0};
    cg_reader_start(&skimmer.reader, context, source, (TextPlace){text, 1}, 0);
    while (skimmer.reader.lexer.token.kind != TOKEN_END)
        skim_statement(&skimmer);
    cg_read_module_flags(&skimmer.reader, &skimmer.metadata);
    finish_symbols(&skimmer);
    cg_retain_mentioned(&skimmer.reader);
}
