// A directive is known by the template that prints it, so the assembler reads whatever the description's AsmSyntax
// makes cg write. The spellings that people use with GNU as follow those, as more templates.
#include "assemble/assembler.h"

#include "support/bits.h"

#include <inttypes.h>
#include <string.h>

enum { LARGEST_ALIGNMENT = 1 << 24 };

// What the templates of AsmSyntax cannot say.
enum { DIRECTIVE_IGNORED = SYNTAX_COUNT, DIRECTIVE_ALIGN_POWER, DIRECTIVE_STRING };

struct AsmDirective {
    Span form;
    uint32_t meaning; // a SyntaxField, or one of the above
};

static const struct {
    const char *form;
    uint32_t meaning;
} usual_directives[] = {
    {".text", SYNTAX_CODE_SECTION},
    {".data", SYNTAX_DATA_SECTION},
    {".bss", SYNTAX_ZEROED_SECTION},
    {".section $name, $value", SYNTAX_NAMED_SECTION},
    {".section $name", SYNTAX_NAMED_SECTION},
    {".globl $name", SYNTAX_GLOBAL},
    {".global $name", SYNTAX_GLOBAL},
    {".weak $name", SYNTAX_WEAK},
    {".set $name, $value", SYNTAX_ALIAS},
    {".equ $name, $value", SYNTAX_ALIAS},
    {".type $name, @function", SYNTAX_FUNCTION_START},
    {".type $name, @object", SYNTAX_DATA_START},
    {".size $name, $value", SYNTAX_DATA_END},
    {".balign $value", SYNTAX_ALIGN},
    {".p2align $value", DIRECTIVE_ALIGN_POWER},
    {".byte $value", SYNTAX_DATA8},
    {".2byte $value", SYNTAX_DATA16},
    {".short $value", SYNTAX_DATA16},
    {".4byte $value", SYNTAX_DATA32},
    {".long $value", SYNTAX_DATA32},
    {".8byte $value", SYNTAX_DATA64},
    {".quad $value", SYNTAX_DATA64},
    {".ascii \"$value\"", SYNTAX_ASCII},
    {".asciz \"$value\"", DIRECTIVE_STRING},
    {".string \"$value\"", DIRECTIVE_STRING},
    {".zero $value", SYNTAX_ZEROS},
    {".space $value", SYNTAX_ZEROS},
    {".skip $value", SYNTAX_ZEROS},
};

// ---- Templates ----

static void add_directive(Assembler *assembler, const char *form, size_t length, uint32_t meaning) {
    Cursor trimmed = {form, form + length};
    cg_scan_up_to(&trimmed, assembler->context->machine->syntax->texts[SYNTAX_COMMENT]);
    trimmed = (Cursor){form, trimmed.next};
    if (!cg_scan_is_finished(&trimmed))
        ARRAY_PUSH(assembler->arena, assembler->directives,
                   (AsmDirective){{trimmed.next, (uint32_t)(trimmed.end - trimmed.next)}, meaning});
}

// Of several lines, the first with a `$` carries the meaning, or else the first of all.
static void add_lines(Assembler *assembler, const char *form, SyntaxField field) {
    const char *mark = strchr(form, '$');
    const char *carrier = field == SYNTAX_HEADER || field == SYNTAX_FOOTER ? NULL : mark ? mark : form;
    while (*form) {
        size_t length = strcspn(form, "\n");
        bool carries = carrier && carrier >= form && carrier <= form + length;
        add_directive(assembler, form, length, carries ? (uint32_t)field : DIRECTIVE_IGNORED);
        form += length + (form[length] != '\0');
    }
}

void cg_directives_prepare(Assembler *assembler) {
    const char *const *forms = assembler->context->machine->syntax->texts;
    // A header or a footer may say what another directive does, such as `.text`, and then it means that.
    for (SyntaxField field = SYNTAX_CODE_SECTION; field < SYNTAX_COUNT; field++)
        if (field != SYNTAX_LABEL && field != SYNTAX_NAMED_SECTION)
            add_lines(assembler, forms[field], field);
    add_lines(assembler, forms[SYNTAX_NAMED_SECTION], SYNTAX_NAMED_SECTION); // which the other sections may fit too
    add_lines(assembler, forms[SYNTAX_HEADER], SYNTAX_HEADER);
    add_lines(assembler, forms[SYNTAX_FOOTER], SYNTAX_FOOTER);
    for (uint32_t i = 0; i < assembler->context->machine->feature_count; i++)
        add_lines(assembler, assembler->context->machine->features[i].directive, SYNTAX_HEADER); // so it is ignored
    for (size_t i = 0; i < COUNT_OF(usual_directives); i++)
        add_directive(assembler, usual_directives[i].form, strlen(usual_directives[i].form),
                      usual_directives[i].meaning);
}

// The text that stood for `$name` and `$value`.
typedef struct {
    Cursor name, value;
} Arguments;

// An argument runs up to the template's next character.
static bool match_form(const Assembler *assembler, Span form, Cursor line, Arguments *arguments) {
    const char *next = form.text, *end = form.text + form.length;
    *arguments = (Arguments){{line.end, line.end}, {line.end, line.end}};
    while (next < end) {
        const char *mark = memchr(next, '$', (size_t)(end - next));
        bool is_dollar = mark && mark[1] == '$';
        if (!cg_scan_literal(assembler, &line, (Span){next, (uint32_t)((mark ? mark + is_dollar : end) - next)}))
            return false;
        if (!mark)
            break;
        next = mark + strlen(is_dollar ? "$$" : mark[1] == 'n' ? "$name" : "$value");
        if (is_dollar)
            continue;
        Cursor rest = {next, end};
        char stop[2] = {cg_scan_is_finished(&rest) ? '\n' : *rest.next};
        Cursor *argument = mark[1] == 'n' ? &arguments->name : &arguments->value;
        argument->next = line.next;
        cg_scan_up_to(&line, stop);
        argument->end = line.next;
    }
    return cg_scan_is_finished(&line);
}

// ---- Arguments ----

static _Noreturn void expected(const Assembler *assembler, const char *what) {
    cg_assembler_fail(assembler, &assembler->origin, "this directive needs %s", what);
}

static AsmSymbol *read_symbol(Assembler *assembler, Cursor text) {
    Span name;
    bool quoted = false;
    if (!cg_scan_name(assembler, &text, &name, &quoted) || !cg_scan_is_finished(&text))
        expected(assembler, "the name of one symbol");
    return cg_assembler_symbol(assembler, name);
}

static void bind_symbols(Assembler *assembler, Cursor names, SymbolBinding binding) {
    do {
        const char *start = names.next;
        cg_scan_up_to(&names, ",");
        read_symbol(assembler, (Cursor){start, names.next})->binding = binding;
    } while (cg_scan_string(assembler, &names, ","));
}

// Takes the comma too, if another item follows.
static TermId read_item(Assembler *assembler, Cursor *text) {
    assembler->effort = 0;
    TermId term = cg_expression_read(assembler, text);
    if (!term || !(cg_scan_is_finished(text) || (cg_scan_string(assembler, text, ",") && !cg_scan_is_finished(text))))
        expected(assembler, "a number or an expression");
    return term;
}

static TermId read_last_item(Assembler *assembler, Cursor text) {
    TermId term = read_item(assembler, &text);
    if (!cg_scan_is_finished(&text))
        expected(assembler, "fewer values");
    return term;
}

static uint64_t amount(Assembler *assembler, TermId term, int64_t most) {
    int64_t value = cg_expression_constant(assembler, term);
    if (value < 0 || value > most)
        cg_assembler_fail(assembler, &assembler->origin, "%" PRId64 " is not from 0 to %" PRId64, value, most);
    return (uint64_t)value;
}

static Span unescape(Assembler *assembler, Cursor text) {
    char *bytes = ARENA_NEW(assembler->arena, char, (size_t)(text.end - text.next) + 1);
    uint32_t length = 0;
    while (text.next < text.end)
        bytes[length++] = (char)cg_scan_character(&text);
    return (Span){bytes, length};
}

// ---- Sections ----

static const char *const usual_sections[SECTION_KIND_COUNT] = {".text",       ".rodata", ".init_array",
                                                               ".fini_array", ".data",   ".bss"};

static void enter_usual_section(Assembler *assembler, SectionKind kind, Cursor suffix) {
    size_t stem = strlen(usual_sections[kind]), length = stem + (size_t)(suffix.end - suffix.next);
    char *name = cg_arena_reserve(assembler->arena, length, 1);
    memcpy(name, usual_sections[kind], stem);
    memcpy(name + stem, suffix.next, length - stem);
    cg_assembler_enter_section(assembler, (Span){name, (uint32_t)length}, kind);
}

static bool has_flag(Cursor flags, char flag) {
    Cursor first = flags;
    cg_scan_up_to(&first, ",");
    return memchr(flags.next, flag, (size_t)(first.next - flags.next));
}

static _Noreturn void refuse_threads(const Assembler *assembler) {
    cg_assembler_fail(assembler, &(AsmOrigin){.file = assembler->origin.file, .line = assembler->origin.line},
                      "an image cannot have thread-local variables");
}

static SectionKind kind_of_section(const char *name, Arguments arguments) {
    for (SectionKind kind = 0; kind < SECTION_KIND_COUNT; kind++) {
        size_t length = strlen(usual_sections[kind]);
        if (strncmp(name, usual_sections[kind], length) == 0 && (!name[length] || name[length] == '.'))
            return kind;
    }
    return has_flag(arguments.value, 'x')   ? SECTION_CODE
           : has_flag(arguments.value, 'w') ? SECTION_DATA
                                            : SECTION_CONSTANTS;
}

static void enter_named_section(Assembler *assembler, Arguments arguments) {
    Cursor text = arguments.name;
    if (!cg_scan_is_finished(&text) && *text.next == '"')
        text.next++;
    while (text.end > text.next && (is_blank(text.end[-1]) || text.end[-1] == '"'))
        text.end--;
    Span name = unescape(assembler, text);
    if (!name.length || strlen(name.text) != name.length)
        expected(assembler, "the name of a section");
    if (has_flag(arguments.value, 'T'))
        refuse_threads(assembler);
    cg_assembler_enter_section(assembler, name, kind_of_section(name.text, arguments));
}

// ---- Contents ----

static void add_alignment(Assembler *assembler, uint64_t alignment) {
    if (!bits_is_power_of_two(alignment))
        expected(assembler, "an alignment that is a power of two");
    cg_assembler_add(assembler, STATEMENT_ALIGN, 0)->alignment = alignment;
    if (assembler->section->alignment < alignment)
        assembler->section->alignment = alignment;
}

// Tables are mostly plain bytes, which share a statement.
static void add_numbers(Assembler *assembler, Cursor text, uint32_t size) {
    AsmStatement *run = NULL;
    uint8_t *bytes = size == 1 ? cg_arena_reserve(assembler->arena, (size_t)(text.end - text.next) / 2 + 1, 1) : NULL;
    do {
        uint32_t term_count = assembler->terms.count;
        TermId id = read_item(assembler, &text);
        AsmTerm term = assembler->terms.items[id];
        if (size > 1 || term.op != OP_CONSTANT || term.number < INT8_MIN || term.number > UINT8_MAX) {
            cg_assembler_add(assembler, STATEMENT_NUMBER, size)->number = id;
            run = NULL;
            continue;
        }
        if (run) {
            run->size++;
        } else {
            run = cg_assembler_add(assembler, STATEMENT_BYTES, 1);
            run->bytes = bytes;
        }
        *bytes++ = (uint8_t)term.number;
        assembler->terms.count = term_count;
    } while (!cg_scan_is_finished(&text));
}

static void add_text(Assembler *assembler, Cursor text, bool terminated) {
    Span bytes = unescape(assembler, text);
    cg_assembler_add(assembler, STATEMENT_BYTES, bytes.length + terminated)->bytes = (const uint8_t *)bytes.text;
}

// A common symbol gives way to any other definition, as a weak one does.
static void add_common(Assembler *assembler, Arguments arguments) {
    AsmSymbol *symbol = read_symbol(assembler, arguments.name);
    AsmSection *before = assembler->section;
    enter_usual_section(assembler, SECTION_ZEROED, (Cursor){arguments.name.end, arguments.name.end});
    symbol->size = read_item(assembler, &arguments.value);
    if (!cg_scan_is_finished(&arguments.value))
        add_alignment(assembler, amount(assembler, read_last_item(assembler, arguments.value), LARGEST_ALIGNMENT));
    cg_assembler_define(assembler, symbol, 0);
    symbol->size_mark = cg_assembler_add(assembler, STATEMENT_ZEROS, amount(assembler, symbol->size, UINT32_MAX));
    symbol->binding = BINDING_WEAK;
    symbol->kind = ASM_OBJECT;
    assembler->section = before;
}

// Without a value, the symbol ends here.
static void set_size(Assembler *assembler, Arguments arguments) {
    if (cg_scan_is_finished(&arguments.name))
        return;
    AsmSymbol *symbol = read_symbol(assembler, arguments.name);
    symbol->size = cg_scan_is_finished(&arguments.value) ? 0 : read_last_item(assembler, arguments.value);
    symbol->size_mark = cg_assembler_add(assembler, STATEMENT_MARK, 0);
}

static void set_kind(Assembler *assembler, Cursor name, AsmSymbolKind kind) {
    if (!cg_scan_is_finished(&name))
        read_symbol(assembler, name)->kind = kind;
}

static void obey(Assembler *assembler, uint32_t meaning, Arguments arguments) {
    Cursor name = arguments.name, value = arguments.value;
    switch (meaning) {
    case SYNTAX_CODE_SECTION: enter_usual_section(assembler, SECTION_CODE, name); break;
    case SYNTAX_DATA_SECTION: enter_usual_section(assembler, SECTION_DATA, name); break;
    case SYNTAX_ZEROED_SECTION: enter_usual_section(assembler, SECTION_ZEROED, name); break;
    case SYNTAX_CONSTANT_SECTION:
    case SYNTAX_RELOCATED_SECTION: enter_usual_section(assembler, SECTION_CONSTANTS, name); break;
    case SYNTAX_INITIAL_VALUES_SECTION:
        cg_assembler_enter_section(assembler, (Span){".initial", sizeof ".initial" - 1}, SECTION_CONSTANTS);
        break;
    case SYNTAX_CONSTRUCTOR_SECTION: enter_usual_section(assembler, SECTION_CONSTRUCTORS, name); break;
    case SYNTAX_DESTRUCTOR_SECTION: enter_usual_section(assembler, SECTION_DESTRUCTORS, name); break;
    case SYNTAX_THREAD_DATA_SECTION:
    case SYNTAX_THREAD_ZEROED_SECTION: refuse_threads(assembler);
    case SYNTAX_NAMED_SECTION: enter_named_section(assembler, arguments); break;

    case SYNTAX_GLOBAL: bind_symbols(assembler, name, BINDING_GLOBAL); break;
    case SYNTAX_WEAK: bind_symbols(assembler, name, BINDING_WEAK); break;
    case SYNTAX_ALIAS: {
        AsmSymbol *symbol = read_symbol(assembler, name);
        cg_assembler_define(assembler, symbol, read_last_item(assembler, value));
        break;
    }
    case SYNTAX_COMMON: add_common(assembler, arguments); break;
    case SYNTAX_FUNCTION_START: set_kind(assembler, name, ASM_FUNCTION); break;
    case SYNTAX_DATA_START: set_kind(assembler, name, ASM_OBJECT); break;
    case SYNTAX_FUNCTION_END:
    case SYNTAX_DATA_END: set_size(assembler, arguments); break;

    case SYNTAX_ALIGN:
        add_alignment(assembler, amount(assembler, read_last_item(assembler, value), LARGEST_ALIGNMENT));
        break;
    case DIRECTIVE_ALIGN_POWER:
        add_alignment(assembler, (uint64_t)1 << amount(assembler, read_last_item(assembler, value),
                                                       bits_trailing_zeros(LARGEST_ALIGNMENT)));
        break;
    case SYNTAX_DATA8: add_numbers(assembler, value, 1); break;
    case SYNTAX_DATA16: add_numbers(assembler, value, 2); break;
    case SYNTAX_DATA32: add_numbers(assembler, value, 4); break;
    case SYNTAX_DATA64: add_numbers(assembler, value, 8); break;
    case SYNTAX_ASCII: add_text(assembler, value, false); break;
    case DIRECTIVE_STRING: add_text(assembler, value, true); break;
    case SYNTAX_ZEROS:
    case SYNTAX_RESERVE:
        cg_assembler_add(assembler, STATEMENT_ZEROS, amount(assembler, read_last_item(assembler, value), UINT32_MAX));
        break;
    default: break; // nothing is outside an image, so visibility does not matter
    }
}

bool cg_directive_read(Assembler *assembler, Cursor line) {
    for (uint32_t i = 0; i < assembler->directives.count; i++) {
        const AsmDirective *directive = &assembler->directives.items[i];
        Arguments arguments;
        char first = *directive->form.text;
        if ((first == '$' || to_lower_case(first) == to_lower_case(*line.next)) &&
            match_form(assembler, directive->form, line, &arguments)) {
            obey(assembler, directive->meaning, arguments);
            return true;
        }
    }
    return false;
}
