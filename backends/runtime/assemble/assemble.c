// Reads files of assembly a line at a time, and joins their symbols.
#include "assemble/assembler.h"

#include "machine/linked_names.h"
#include "read/library.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_QUOTATION = 200 };

void cg_assembler_fail(const Assembler *assembler, const AsmOrigin *origin, const char *format, ...) {
    Failure *failure = &assembler->context->failure;
    char problem[sizeof failure->message / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    int shown = origin->text.length < LONGEST_QUOTATION ? (int)origin->text.length : LONGEST_QUOTATION;
    failure->file = origin->file;
    if (!origin->file && origin->owner)
        cg_fail_at(failure, 0, "in '%s': %s\n    %.*s", origin->owner, problem, shown, origin->text.text);
    cg_fail_at(failure, origin->line, "%s%s%.*s", problem, shown ? "\n    " : "", shown,
               shown ? origin->text.text : "");
}

// ---- Sections ----

void cg_assembler_enter_section(Assembler *assembler, Span name, SectionKind kind) {
    NameEntry *entry = cg_name_table_enter(&assembler->section_names, assembler->arena, name);
    if (!entry->pointer) {
        AsmSection *section = ARENA_NEW(assembler->arena, AsmSection, 1);
        *section = (AsmSection){.name = cg_arena_text(assembler->arena, name.text, name.length),
                                .kind = kind,
                                .alignment = 1,
                                .index = NO_SECTION};
        entry->pointer = section;
        ARRAY_PUSH(assembler->arena, assembler->sections, section);
    }
    assembler->section = entry->pointer;
}

AsmStatement *cg_assembler_add(Assembler *assembler, AsmStatementKind kind, uint64_t size) {
    AsmSection *section = assembler->section;
    if (section->kind == SECTION_ZEROED && kind != STATEMENT_MARK && kind != STATEMENT_ZEROS && kind != STATEMENT_ALIGN)
        cg_assembler_fail(assembler, &assembler->origin, "the section %s can only reserve space", section->name);
    AsmStatement *statement = ARENA_NEW(assembler->arena, AsmStatement, 1);
    *statement = (AsmStatement){.kind = kind, .size = size, .origin = assembler->origin};
    *(section->last ? &section->last->next : &section->first) = statement;
    section->last = statement;
    section->has_contents |= size != 0;
    return statement;
}

// ---- Symbols ----

AsmSymbol *cg_assembler_symbol(Assembler *assembler, Span name) {
    NameEntry *entry = cg_name_table_enter(&assembler->names, assembler->arena, name);
    if (!entry->pointer) {
        AsmSymbol *symbol = ARENA_NEW(assembler->arena, AsmSymbol, 1);
        symbol->name = cg_arena_text(assembler->arena, name.text, name.length);
        entry->pointer = symbol;
        ARRAY_PUSH(assembler->arena, assembler->symbols, symbol);
    }
    return entry->pointer;
}

// Each definition of a label such as `1:` is a symbol of its own, named by the digits, a line break, and its count. No
// name in the source can hold a line break, so none clashes with it.
AsmSymbol *cg_assembler_numbered_label(Assembler *assembler, Span digits, bool next) {
    uint32_t count = cg_name_table_enter(&assembler->numbered_labels, assembler->arena, digits)->number;
    size_t size = digits.length + sizeof "\n4294967295";
    char *key = cg_arena_reserve(assembler->arena, size, 1);
    int length = snprintf(key, size, "%.*s\n%" PRIu32, (int)digits.length, digits.text, count + next);
    AsmSymbol *symbol = cg_assembler_symbol(assembler, (Span){key, (uint32_t)length});
    symbol->name = cg_arena_text(assembler->arena, digits.text, digits.length);
    return symbol;
}

static _Noreturn void refuse_double(const Assembler *assembler, const AsmSymbol *symbol, const AsmOrigin *second) {
    const AsmOrigin *first = &symbol->mark->origin;
    if (!second->file && first->file)
        cg_assembler_fail(assembler, first, "'%s' is also defined in the compiled code", symbol->name);
    cg_assembler_fail(assembler, second, "'%s' is already defined at %s:%" PRIu32, symbol->name,
                      first->file ? first->file : "compiled code", first->line);
}

void cg_assembler_define(Assembler *assembler, AsmSymbol *symbol, TermId value) {
    if (symbol->mark)
        refuse_double(assembler, symbol, &assembler->origin);
    symbol->mark = cg_assembler_add(assembler, STATEMENT_MARK, 0);
    symbol->section = assembler->section;
    symbol->value = value;
}

static Span name_of(const AsmSymbol *symbol) {
    return (Span){symbol->name, (uint32_t)strlen(symbol->name)};
}

// What the IR calls a name of the assembly, or NULL.
static const char *name_in_ir(Context *context, const char *name) {
    const char *prefix = context->machine->syntax->texts[SYNTAX_SYMBOL_PREFIX];
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return NULL;
    name += strlen(prefix);
    SymbolId id = cg_module_find(context, name);
    return id && module_symbol(context, id)->defined ? name : cg_name_usual(context->machine, name);
}

static void retain(Context *context, const char *name) {
    if (!(name = name_in_ir(context, name)))
        return;
    cg_library_supply(context, name);
    SymbolId id = cg_module_find(context, name);
    if (id)
        module_symbol(context, id)->retained = true;
}

void cg_assembler_retain_mentioned(Assembler *assembler) {
    for (uint32_t i = 0; i < assembler->symbols.count; i++) {
        const AsmSymbol *symbol = assembler->symbols.items[i];
        const char *name = name_in_ir(assembler->context, symbol->name);
        if (name && symbol->mark && symbol->binding != BINDING_LOCAL)
            cg_library_withhold(assembler->context, name);
    }
    retain(assembler->context, ENTRY_NAME);
    for (uint32_t i = 0; i < assembler->symbols.count; i++) {
        const AsmSymbol *symbol = assembler->symbols.items[i];
        if (!symbol->mark || symbol->binding != BINDING_LOCAL)
            retain(assembler->context, symbol->name);
    }
}

void cg_assembler_link(Assembler *assembler) {
    for (uint32_t i = 0; i < assembler->symbols.count; i++) {
        AsmSymbol *symbol = assembler->symbols.items[i];
        if (!symbol->mark || symbol->binding == BINDING_LOCAL)
            continue;
        NameEntry *entry = cg_name_table_enter(&assembler->globals, assembler->arena, name_of(symbol));
        const AsmSymbol *rival = entry->pointer;
        if (rival && rival->binding == BINDING_GLOBAL && symbol->binding == BINDING_GLOBAL)
            refuse_double(assembler, rival, &symbol->mark->origin);
        if (!rival || symbol->binding == BINDING_GLOBAL)
            entry->pointer = symbol;
    }
    for (uint32_t i = 0; i < assembler->symbols.count; i++) {
        AsmSymbol *symbol = assembler->symbols.items[i];
        const NameEntry *entry = cg_name_table_find(&assembler->globals, name_of(symbol));
        if (entry && (!symbol->mark || symbol->binding != BINDING_LOCAL))
            symbol->definition = entry->pointer;
    }
    assembler->pass++;
}

// ---- Lines ----

static bool read_label(Assembler *assembler, Cursor *line) {
    const char *const *syntax = assembler->context->machine->syntax->texts;
    const char *form = syntax[SYNTAX_LABEL], *mark = strstr(form, "$name");
    const char *after = mark + strlen("$name");
    Cursor at = *line;
    if (!cg_scan_literal(assembler, &at, (Span){form, (uint32_t)(mark - form)}) || cg_scan_is_finished(&at))
        return false;
    Span name = {at.next, 0};
    bool quoted = false, numbered = is_decimal_digit(*at.next);
    for (; numbered && at.next < at.end && is_decimal_digit(*at.next); at.next++)
        name.length++;
    if ((!numbered && !cg_scan_name(assembler, &at, &name, &quoted)) ||
        !cg_scan_string(assembler, &at, *after ? after : ":"))
        return false;

    AsmSymbol *symbol =
        numbered ? cg_assembler_numbered_label(assembler, name, true) : cg_assembler_symbol(assembler, name);
    if (numbered)
        cg_name_table_find(&assembler->numbered_labels, name)->number++;
    else if (strncmp(symbol->name, syntax[SYNTAX_PRIVATE_PREFIX], strlen(syntax[SYNTAX_PRIVATE_PREFIX])) != 0)
        assembler->origin.owner = symbol->name;
    cg_assembler_define(assembler, symbol, 0);
    *line = at;
    return true;
}

static void read_line(Assembler *assembler, Cursor line) {
    const char *carriage_return = memchr(line.next, '\r', (size_t)(line.end - line.next));
    if (carriage_return && !cg_scan_is_finished(&(Cursor){carriage_return, line.end}))
        cg_assembler_fail(assembler, &(AsmOrigin){.file = assembler->origin.file, .line = assembler->origin.line},
                          "lines must end with LF or CR LF, not with CR alone");
    Cursor comment = line;
    cg_scan_up_to(&comment, assembler->context->machine->syntax->texts[SYNTAX_COMMENT]);
    for (line.end = comment.next; line.end > line.next && is_blank(line.end[-1]);)
        line.end--;
    cg_scan_is_finished(&line);
    assembler->origin.text = (Span){line.next, (uint32_t)(line.end - line.next)};
    assembler->effort = 0;
    if (memchr(line.next, '\0', assembler->origin.text.length))
        cg_assembler_fail(assembler, &assembler->origin, "this line holds a zero byte, so the file is not assembly");
    while (read_label(assembler, &line)) {
    }
    if (!cg_scan_is_finished(&line) && !cg_directive_read(assembler, line))
        cg_instruction_read(assembler, line);
}

void cg_assembler_read(Assembler *assembler, const char *file, const char *text, size_t length) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    assembler->names = assembler->numbered_labels = (NameTable){0};
    assembler->origin = (AsmOrigin){.file = file};
    if (length > INT32_MAX)
        cg_assembler_fail(assembler, &assembler->origin, "a file of assembly must be shorter than 2 GiB");
    cg_assembler_enter_section(assembler, (Span){".text", sizeof ".text" - 1}, SECTION_CODE);
    const char *end = text + length;
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    while (text < end) {
        const char *line_end = memchr(text, '\n', (size_t)(end - text));
        assembler->origin.line++;
        read_line(assembler, (Cursor){text, line_end ? line_end : end});
        text = line_end ? line_end + 1 : end;
    }
}

static void reserve_name(Assembler *assembler, NameTable *names, const char *name, size_t length) {
    char *lowered = cg_arena_text(assembler->arena, name, length);
    for (char *next = lowered; *next; next++)
        *next = to_lower_case(*next);
    cg_name_table_enter(names, assembler->arena, (Span){lowered, (uint32_t)length});
}

Assembler *cg_assembler_new(Context *context) {
    const Machine *machine = context->machine;
    Assembler *assembler = ARENA_NEW(&context->module_arena, Assembler, 1);
    *assembler = (Assembler){.context = context, .arena = &context->module_arena, .pass = 1};
    cg_expression_number(assembler, 0); // so that no term is number 0
    for (uint32_t i = 1; i < machine->registers->register_count; i++)
        reserve_name(assembler, &assembler->register_names, machine->registers->registers[i].name,
                     strlen(machine->registers->registers[i].name));
    for (const char *word = machine->syntax->texts[SYNTAX_RESERVED_NAMES]; *(word += strspn(word, " "));
         word += strcspn(word, " "))
        reserve_name(assembler, &assembler->reserved_words, word, strcspn(word, " "));
    cg_directives_prepare(assembler);
    return assembler;
}
