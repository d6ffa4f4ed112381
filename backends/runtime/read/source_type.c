// Reads types and keeps one object for each. Nothing is laid out yet, because a struct may name one that is defined
// later, and nothing is refused yet, because a header may declare what the program never uses.
#include "read/source_type.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static SourceType *new_type(TypeTable *types, SourceType model) {
    CgArena *arena = types->arena;
    SourceType *type = ARENA_NEW(arena, SourceType, 1);
    *type = model;
    type->number = types->all.count;
    ARRAY_PUSH(arena, types->all, type);
    return type;
}

static SourceType *new_float(TypeTable *types, uint32_t bits) {
    return new_type(types, (SourceType){.kind = SOURCE_FLOAT, .value = TYPE_FLOAT(bits)});
}

void cg_type_table_start(TypeTable *types, Context *context) {
    uint32_t pointer_bits = context->machine->pointer_bits;
    *types = (TypeTable){.context = context,
                         .arena = &context->module_arena,
                         .pointer_alignment = pointer_bits / 8,
                         .aggregate_alignment = 1,
                         .aggregate_preferred = 8};
    types->void_type = new_type(types, (SourceType){.kind = SOURCE_VOID});
    types->label = new_type(types, (SourceType){.kind = SOURCE_LABEL});
    types->pointer = new_type(types, (SourceType){.kind = SOURCE_POINTER, .value = TYPE_INTEGER(pointer_bits)});
    types->half = new_float(types, 16);
    types->single = new_float(types, 32);
    types->double_type = new_float(types, 64);
    types->quad = new_float(types, 128);
    types->x87 = new_float(types, 80);
    types->x87->refusal = "x86_fp80 (long double)";
}

// The copy's own object for a type of the original.
static SourceType *counterpart(const TypeTable *copy, const SourceType *type) {
    return type ? copy->all.items[type->number] : NULL;
}

static NameTable copy_names(const TypeTable *copy, NameTable names) {
    const NameEntry *entries = names.entries;
    names.entries = ARENA_NEW(copy->arena, NameEntry, names.capacity);
    for (uint32_t i = 0; i < names.capacity; i++) {
        names.entries[i] = entries[i];
        names.entries[i].pointer = counterpart(copy, entries[i].pointer);
    }
    return names;
}

static void copy_parts(const TypeTable *copy, SourceType *type) {
    type->element = counterpart(copy, type->element);
    if (type->kind != SOURCE_STRUCT && type->kind != SOURCE_FUNCTION)
        return;
    const SourceField *fields = type->fields;
    type->fields = ARENA_NEW(copy->arena, SourceField, type->count);
    for (uint64_t i = 0; i < type->count; i++) {
        type->fields[i] = fields[i];
        type->fields[i].type = counterpart(copy, fields[i].type);
    }
}

void cg_type_table_copy(TypeTable *copy, const TypeTable *original, Context *context) {
    *copy = *original;
    copy->context = context;
    copy->arena = &context->worker_arena;
    memset(&copy->parts, 0, sizeof copy->parts);
    memset(&copy->all, 0, sizeof copy->all);
    for (uint32_t i = 0; i < original->all.count; i++)
        new_type(copy, *original->all.items[i]);
    for (uint32_t i = 0; i < copy->all.count; i++)
        copy_parts(copy, copy->all.items[i]);

    SourceType **basic[] = {&copy->void_type, &copy->label,       &copy->pointer, &copy->half,
                            &copy->single,    &copy->double_type, &copy->quad,    &copy->x87};
    for (size_t i = 0; i < COUNT_OF(basic); i++)
        *basic[i] = counterpart(copy, *basic[i]);
    for (size_t i = 0; i < COUNT_OF(copy->integers); i++)
        copy->integers[i] = counterpart(copy, copy->integers[i]);
    copy->named = copy_names(copy, original->named);
    copy->structural = copy_names(copy, original->structural);
}

static void push_part(TypeTable *types, uint32_t number) {
    ARRAY_PUSH(types->arena, types->parts, number);
}

// The type like `model` whose fields are on the stack of parts from `base`, which this pops.
static SourceType *intern(TypeTable *types, SourceType model, uint32_t base) {
    CgArena *arena = types->arena;
    uint32_t field_count = types->parts.count - base;
    push_part(types,
              model.kind | (uint32_t)model.packed << 8 | (uint32_t)model.variadic << 9 | (uint32_t)model.space << 16);
    push_part(types, model.element ? model.element->number : 0);
    push_part(types, (uint32_t)model.count);
    push_part(types, (uint32_t)(model.count >> 32));
    const uint32_t *key = types->parts.items + base;
    Span span = {(const char *)key, (types->parts.count - base) * (uint32_t)sizeof *key};
    types->parts.count = base;

    NameEntry *entry = cg_name_table_enter(&types->structural, arena, span);
    if (!entry->pointer) {
        entry->text = cg_arena_text(arena, span.text, span.length);
        model.fields = ARENA_NEW(arena, SourceField, field_count);
        for (uint32_t i = 0; i < field_count; i++)
            model.fields[i].type = types->all.items[key[i]];
        entry->pointer = new_type(types, model);
    }
    return entry->pointer;
}

static SourceType *unsupported(TypeTable *types, const char *name) {
    Span key = {name, (uint32_t)strlen(name)};
    NameEntry *entry = cg_name_table_enter(&types->structural, types->arena, key);
    if (!entry->pointer)
        entry->pointer = new_type(types, (SourceType){.kind = SOURCE_UNSUPPORTED, .refusal = name});
    return entry->pointer;
}

SourceType *cg_source_type_integer(TypeTable *types, uint32_t bits) {
    if (!types->integers[bits])
        types->integers[bits] = new_type(types, (SourceType){.kind = SOURCE_INTEGER, .value = TYPE_INTEGER(bits)});
    return types->integers[bits];
}

SourceType *cg_source_type_pointer(TypeTable *types, uint64_t space) {
    if (!space)
        return types->pointer;
    if (!space_info(types->context->machine->spaces, space))
        return unsupported(types, "a pointer into another address space");
    SourceType model = {.kind = SOURCE_POINTER, .space = (uint8_t)space, .value = types->pointer->value};
    return intern(types, model, types->parts.count);
}

SourceType *cg_source_type_vector(TypeTable *types, uint64_t lanes, SourceType *element) {
    if (lanes > MAXIMUM_LANES)
        return unsupported(types, "a vector of more than 4096 lanes");
    SourceType model = {.kind = SOURCE_VECTOR, .element = element, .count = lanes};
    model.value = TYPE_VECTOR(lanes, element->value);
    return intern(types, model, types->parts.count);
}

SourceType *cg_source_type_pair(TypeTable *types, SourceType *first, SourceType *second) {
    push_part(types, first->number);
    push_part(types, second->number);
    return intern(types, (SourceType){.kind = SOURCE_STRUCT, .count = 2}, types->parts.count - 2);
}

static SourceType *named_type(TypeTable *types, Span name) {
    CgArena *arena = types->arena;
    NameEntry *entry = cg_name_table_enter(&types->named, arena, name);
    if (!entry->pointer) {
        name.text = entry->text = cg_arena_text(arena, name.text, name.length);
        entry->pointer = new_type(types, (SourceType){.kind = SOURCE_OPAQUE, .name = name});
    }
    return entry->pointer;
}

// The fields of a struct or the parameters of a function, after the opening bracket.
static SourceType *read_fields(TypeTable *types, Lexer *lexer, SourceType model, TokenKind closer) {
    uint32_t base = types->parts.count;
    for (; !model.variadic && lexer->token.kind != closer; model.count += !model.variadic) {
        if (model.count)
            lexer_expect(lexer, ',');
        model.variadic = model.kind == SOURCE_FUNCTION && lexer_accept(lexer, TOKEN_ELLIPSIS);
        if (!model.variadic)
            push_part(types, cg_source_type_read(types, lexer)->number);
    }
    lexer_expect(lexer, closer);
    return intern(types, model, base);
}

static SourceType *read_array(TypeTable *types, Lexer *lexer) {
    SourceType model = {.kind = SOURCE_ARRAY, .count = cg_lexer_take_count(lexer)};
    lexer_expect(lexer, WORD_TIMES);
    model.element = cg_source_type_read(types, lexer);
    lexer_expect(lexer, ']');
    return intern(types, model, types->parts.count);
}

static SourceType *read_vector(TypeTable *types, Lexer *lexer) {
    bool scalable = lexer_accept(lexer, WORD_VSCALE);
    if (scalable)
        lexer_expect(lexer, WORD_TIMES);
    uint64_t lanes = cg_lexer_take_count(lexer);
    lexer_expect(lexer, WORD_TIMES);
    SourceType *element = cg_source_type_read(types, lexer);
    if (scalable)
        return unsupported(types, "a scalable vector");
    if (element->kind == SOURCE_UNSUPPORTED)
        return element;
    if (!lanes || !element->value || element->kind == SOURCE_VECTOR)
        LEXER_FAIL(lexer, "a vector needs one or more integers, floats or pointers");
    return cg_source_type_vector(types, lanes, element);
}

static SourceType *read_angled(TypeTable *types, Lexer *lexer) {
    SourceType *type = lexer_accept(lexer, '{')
                           ? read_fields(types, lexer, (SourceType){.kind = SOURCE_STRUCT, .packed = true}, '}')
                           : read_vector(types, lexer);
    lexer_expect(lexer, '>');
    return type;
}

// NULL unless the token is a whole type.
static SourceType *type_of_token(TypeTable *types, const Token *token) {
    switch (token->kind) {
    case TOKEN_INTEGER_TYPE:
        if (token->number > MAXIMUM_INTEGER_BITS)
            return unsupported(types, "an integer of more than 1024 bits");
        return token->number ? cg_source_type_integer(types, (uint32_t)token->number) : NULL;
    case WORD_PTR: return types->pointer;
    case TOKEN_LOCAL: return named_type(types, token->text);
    case WORD_VOID: return types->void_type;
    case WORD_LABEL: return types->label;
    case WORD_HALF: return types->half;
    case WORD_FLOAT: return types->single;
    case WORD_DOUBLE: return types->double_type;
    case WORD_FP128: return types->quad;
    case WORD_X86_FP80: return types->x87;
    default:
        return token->kind >= WORD_BFLOAT && token->kind <= WORD_TOKEN
                   ? unsupported(types, cg_word_spelling(token->kind))
                   : NULL;
    }
}

static SourceType *read_base(TypeTable *types, Lexer *lexer) {
    SourceType *type = type_of_token(types, &lexer->token);
    if (type) {
        cg_lexer_advance(lexer);
        return type;
    }
    if (lexer_accept(lexer, '['))
        return read_array(types, lexer);
    if (lexer_accept(lexer, '{'))
        return read_fields(types, lexer, (SourceType){.kind = SOURCE_STRUCT}, '}');
    if (lexer_accept(lexer, '<'))
        return read_angled(types, lexer);
    if (lexer->token.kind != WORD_TARGET)
        cg_lexer_unexpected(lexer, "a type");
    cg_lexer_skip_word(lexer);
    return unsupported(types, "a machine's own type");
}

uint64_t cg_source_type_read_space(Lexer *lexer) {
    lexer_expect(lexer, '(');
    uint64_t space = cg_lexer_take_count(lexer);
    lexer_expect(lexer, ')');
    return space;
}

static SourceType *read_address_space(TypeTable *types, Lexer *lexer) {
    uint64_t space = cg_source_type_read_space(lexer);
    lexer_accept(lexer, '*');
    return cg_source_type_pointer(types, space);
}

static bool extends_type(TokenKind kind) {
    return kind == '*' || kind == '(' || kind == WORD_ADDRSPACE;
}

// `type` is its base if that has been taken, and else NULL.
static SourceType *read_rest(TypeTable *types, Lexer *lexer, SourceType *type) {
    if (++types->nesting > MAXIMUM_NESTING)
        LEXER_FAIL(lexer, "a type is nested more than %d deep", MAXIMUM_NESTING);
    if (!type)
        type = read_base(types, lexer);
    while (extends_type(lexer->token.kind)) {
        TokenKind kind = lexer->token.kind;
        cg_lexer_advance(lexer);
        type = kind == '*'   ? types->pointer
               : kind == '(' ? read_fields(types, lexer, (SourceType){.kind = SOURCE_FUNCTION, .element = type}, ')')
                             : read_address_space(types, lexer);
    }
    types->nesting--;
    return type;
}

// Most types are just `ptr`, or an integer that has been met before.
SourceType *cg_source_type_read(TypeTable *types, Lexer *lexer) {
    const Token *token = &lexer->token;
    bool is_integer = token->kind == TOKEN_INTEGER_TYPE && token->number <= MAXIMUM_INTEGER_BITS;
    SourceType *type = token->kind == WORD_PTR ? types->pointer : is_integer ? types->integers[token->number] : NULL;
    if (!type || types->nesting == MAXIMUM_NESTING)
        return read_rest(types, lexer, NULL);
    cg_lexer_advance(lexer);
    return extends_type(token->kind) ? read_rest(types, lexer, type) : type;
}

void cg_type_table_read_definition(TypeTable *types, Lexer *lexer) {
    SourceType *type = named_type(types, lexer_take(lexer, TOKEN_LOCAL).text);
    lexer_expect(lexer, '=');
    lexer_expect(lexer, WORD_TYPE);
    if (type->defined)
        LEXER_FAIL(lexer, "the type %s is defined twice", cg_source_type_name(type).text);
    type->defined = true;
    if (lexer_accept(lexer, WORD_OPAQUE))
        return;
    const SourceType *body = cg_source_type_read(types, lexer);
    if (body->kind != SOURCE_STRUCT)
        LEXER_FAIL(lexer, "only a struct can have a name, not %s", cg_source_type_name(body).text);
    type->kind = SOURCE_STRUCT;
    type->packed = body->packed;
    type->count = body->count;
    type->fields = body->fields;
}

// ---- Names, for messages. One that is too long is cut short, which also bounds the recursion. ----

static bool append(SourceTypeName *name, const char *text) {
    size_t length = strlen(name->text);
    (void)snprintf(name->text + length, sizeof name->text - length, "%s", text);
    return length + 1 < sizeof name->text;
}

static void append_type(SourceTypeName *name, const SourceType *type);

static void append_fields(SourceTypeName *name, const SourceType *type) {
    for (uint64_t i = 0; i < type->count && append(name, i ? ", " : ""); i++)
        append_type(name, type->fields[i].type);
}

static const char *float_name(ValueType type) {
    switch (type_bits(type)) {
    case 16: return "half";
    case 32: return "float";
    case 64: return "double";
    case 80: return "x86_fp80";
    default: return "fp128";
    }
}

static void append_type(SourceTypeName *name, const SourceType *type) {
    char count[32];
    if (type->name.text) {
        append(name, "%");
        append(name, type->name.text);
    } else if (type->kind == SOURCE_ARRAY || type->kind == SOURCE_VECTOR) {
        (void)snprintf(count, sizeof count, "%c%" PRIu64 " x ", type->kind == SOURCE_ARRAY ? '[' : '<', type->count);
        if (append(name, count))
            append_type(name, type->element);
        append(name, type->kind == SOURCE_ARRAY ? "]" : ">");
    } else if (type->kind == SOURCE_STRUCT) {
        append(name, type->packed ? "<{ " : "{ ");
        append_fields(name, type);
        append(name, type->packed ? " }>" : " }");
    } else if (type->kind == SOURCE_FLOAT || type->kind == SOURCE_INTEGER) {
        TypeName integer = cg_type_name(type->value);
        append(name, type->kind == SOURCE_FLOAT ? float_name(type->value) : integer.text);
    } else if (type->space) {
        (void)snprintf(count, sizeof count, "ptr addrspace(%d)", type->space);
        append(name, count);
    } else {
        static const char *const words[] = {[SOURCE_VOID] = "void",
                                            [SOURCE_LABEL] = "label",
                                            [SOURCE_POINTER] = "ptr",
                                            [SOURCE_FUNCTION] = "a function type"};
        append(name, type->kind == SOURCE_UNSUPPORTED ? type->refusal : words[type->kind]);
    }
}

SourceTypeName cg_source_type_name(const SourceType *type) {
    SourceTypeName name = {""};
    append_type(&name, type);
    return name;
}
