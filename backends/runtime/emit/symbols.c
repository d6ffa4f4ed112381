// A name in the IR may hold any bytes, and an assembler reads only some as a name. One that no other file sees is
// simply replaced; any other is quoted, or refused if the assembler has no way to say it.
#include "emit/symbols.h"

#include "machine/linked_names.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// ---- Output ----

void cg_printer_flush(Printer *printer) {
    cg_text_bytes(printer->out, printer->pending, printer->pending_count);
    printer->pending_count = 0;
}

void cg_printer_string(Printer *printer, const char *string) {
    size_t count = printer->pending_count;
    for (; *string; string++) {
        if (count == sizeof printer->pending) {
            cg_text_bytes(printer->out, printer->pending, count);
            count = 0;
        }
        printer->pending[count++] = *string;
    }
    printer->pending_count = count;
}

void cg_printer_integer(Printer *printer, int64_t number) {
    char *start = printer_room(printer, NUMBER_LENGTH);
    uint64_t magnitude = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    size_t length = 1U + (number < 0) + (magnitude >= 10) + (magnitude >= 100);
    for (uint64_t rest = magnitude / 1000; rest; rest /= 10)
        length++;
    printer->pending_count += length;
    *start = '-';
    do
        start[--length] = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
}

void cg_printer_directive(Printer *printer, SyntaxField directive, const char *name, const char *value) {
    if (!printer_can(printer, directive))
        return;
    for (const char *next = printer_syntax(printer, directive); *next; next++) {
        if (*next != '$' || *++next == '$') {
            printer_character(printer, *next);
        } else if (*next == 'n') {
            cg_printer_string(printer, name);
            next += strlen("name") - 1;
        } else {
            cg_printer_string(printer, value);
            next += strlen("value") - 1;
        }
    }
    printer_character(printer, '\n');
}

void cg_printer_number_directive(Printer *printer, SyntaxField directive, const char *name, uint64_t bytes) {
    uint64_t unit = (uint64_t)1 << printer->shift;
    char digits[NUMBER_LENGTH];
    (void)snprintf(digits, sizeof digits, "%" PRIu64, (bytes + unit - 1) / unit);
    cg_printer_directive(printer, directive, name, digits);
}

_Noreturn void cg_printer_refuse(Printer *printer, const Symbol *symbol, const char *reason, const char *detail) {
    Failure *failure = &printer->context->failure;
    failure->file = symbol->file;
    cg_fail_at(failure, symbol->line, "@%s cannot be written for this assembler: %s%s", symbol->name, reason, detail);
}

void cg_printer_require(Printer *printer, SyntaxField directive, SymbolId symbol) {
#define FIELD_NAME(constant, field) [SYNTAX_##constant] = (field),
    static const char *const field_names[SYNTAX_COUNT] = {FOR_EACH_DIRECTIVE(FIELD_NAME)};
    if (!printer_can(printer, directive))
        cg_printer_refuse(printer, module_symbol(printer->context, symbol), "the description's AsmSyntax has no ",
                          field_names[directive]);
}

char *cg_symbols_escape(char *out, const uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint8_t byte = bytes[i];
        if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
            *out++ = (char)byte;
            continue;
        }
        *out++ = '\\';
        for (int shift = 6; shift >= 0; shift -= 3)
            *out++ = (char)('0' + (byte >> shift & 7));
    }
    *out = '\0';
    return out;
}

// ---- Names ----

// Not <ctype.h>, whose answers depend on the locale of the program that embeds us.
static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static int lower_case(char character) {
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

bool cg_symbols_is_letter_digit_or(char character, const char *others) {
    return is_digit(character) || (lower_case(character) >= 'a' && lower_case(character) <= 'z') ||
           strchr(others, character);
}

static bool is_name_character(const Printer *printer, char character) {
    return cg_symbols_is_letter_digit_or(character, printer_syntax(printer, SYNTAX_NAME_CHARACTERS));
}

// A register that is a cell of memory, such as `[__r1]`, has the name in its brackets. A space ends a name.
static bool is_spelled(const char *register_name, const char *name) {
    while (*register_name == '[' || *register_name == '(')
        register_name++;
    for (; *name && lower_case(*name) == lower_case(*register_name); name++)
        register_name++;
    if (*name)
        return false;
    register_name += strspn(register_name, ")]");
    return !*register_name || *register_name == ' ';
}

static bool is_reserved(const Printer *printer, const char *name) {
    for (const char *word = printer_syntax(printer, SYNTAX_RESERVED_NAMES); word; word = strchr(word, ' ')) {
        word += strspn(word, " ");
        if (*word && is_spelled(word, name))
            return true;
    }
    return false;
}

static size_t longer(size_t length, const char *name) {
    return strlen(name) > length ? strlen(name) : length;
}

static size_t longest_register(const Machine *machine) {
    size_t longest = 0;
    for (uint32_t i = 1; i < machine->registers->register_count; i++)
        longest = machine->registers->registers[i].simulated ? longest
                                                             : longer(longest, machine->registers->registers[i].name);
    for (const RegisterAlias *alias = machine->encodings->register_aliases; alias->name; alias++)
        longest = longer(longest, alias->name);
    return longest;
}

static bool names_a_register(Printer *printer, const char *name) {
    const Machine *machine = printer->context->machine;
    if (!printer->longest_register)
        printer->longest_register = longest_register(machine);
    if (strlen(name) > printer->longest_register)
        return is_reserved(printer, name);
    for (uint32_t i = 1; i < machine->registers->register_count; i++)
        if (!machine->registers->registers[i].simulated && is_spelled(machine->registers->registers[i].name, name))
            return true;
    for (const RegisterAlias *alias = machine->encodings->register_aliases; alias->name; alias++)
        if (is_spelled(alias->name, name))
            return true;
    return is_reserved(printer, name);
}

static bool can_stand_bare(Printer *printer, const char *name) {
    for (const char *next = name; *next; next++)
        if (!is_name_character(printer, *next))
            return false;
    // A leading dot is how sections, private labels and the current address are named.
    return *name && *name != '.' && !is_digit(*name) && !names_a_register(printer, name);
}

// The number makes it unique, and the rest is for the reader.
static const char *make_up_name(Printer *printer, SymbolId id, const char *name) {
    const char *prefix = printer_syntax(printer, SYNTAX_PRIVATE_PREFIX);
    size_t size = strlen(prefix) + NUMBER_LENGTH + strlen(name);
    char *spelling = cg_arena_reserve(&printer->context->module_arena, size, 1);
    char *end = spelling + snprintf(spelling, size, "%s%" PRIu32 "_", prefix, id);
    for (; *name; name++)
        if (is_name_character(printer, *name))
            *end++ = *name;
    *end = '\0';
    return spelling;
}

static const char *quote_name(Printer *printer, const Symbol *symbol, const char *name) {
    const char *quote = printer_syntax(printer, SYNTAX_QUOTE);
    if (!*quote)
        cg_printer_refuse(printer, symbol,
                          names_a_register(printer, name) ? "its name is a register's" : "its name needs quoting",
                          ", and the description's AsmSyntax has no Quote");
    // Assemblers do not agree on escapes in a quoted name, even between a label and an operand.
    if (strpbrk(name, "\n\r\\") || strstr(name, quote))
        cg_printer_refuse(printer, symbol, "its name holds a line break, a backslash or a quotation mark", "");
    size_t size = strlen(name) + 2 * strlen(quote) + 1;
    char *spelling = cg_arena_reserve(&printer->context->module_arena, size, 1);
    (void)snprintf(spelling, size, "%s%s%s", quote, name, quote);
    return spelling;
}

static const char *choose_spelling(Printer *printer, SymbolId id) {
    const Symbol *symbol = module_symbol(printer->context, id);
    if (symbols_is_private(symbol))
        return make_up_name(printer, id, symbol->name);

    // A first byte of 1 is how the IR says that the name is already the assembler's.
    bool verbatim = symbol->name[0] == 1;
    const char *prefix = verbatim ? "" : printer_syntax(printer, SYNTAX_SYMBOL_PREFIX);
    const char *linked = cg_name_linked(printer->context->machine, symbol->name);
    size_t size = strlen(prefix) + strlen(linked) + 1;
    char *name = cg_arena_reserve(&printer->context->module_arena, size, 1);
    (void)snprintf(name, size, "%s%s", prefix, linked + verbatim);
    if (can_stand_bare(printer, name))
        return name;
    return symbol->linkage == LINKAGE_INTERNAL ? make_up_name(printer, id, name) : quote_name(printer, symbol, name);
}

static PrintedSymbol *printed_symbol(Printer *printer, SymbolId id) {
    while (printer->symbols.count <= id)
        ARRAY_PUSH(&printer->context->module_arena, printer->symbols, (PrintedSymbol){0});
    return &printer->symbols.items[id];
}

const char *cg_symbols_spell(Printer *printer, SymbolId symbol) {
    PrintedSymbol *printed = printed_symbol(printer, symbol);
    if (!printed->spelling)
        printed->spelling = choose_spelling(printer, symbol);
    return printed->spelling;
}

const char *cg_symbols_spell_in_code(Printer *printer, SymbolId id) {
    const Symbol *symbol = module_symbol(printer->context, id);
    if (!symbol->has_private_name)
        return cg_symbols_spell(printer, id);
    PrintedSymbol *printed = printed_symbol(printer, id);
    if (!printed->private_spelling)
        printed->private_spelling = make_up_name(printer, id, symbol->name);
    return printed->private_spelling;
}

static const char *join(Printer *printer, const char *first, const char *second, const char *third) {
    size_t size = strlen(first) + strlen(second) + strlen(third) + 1;
    char *joined = cg_arena_reserve(&printer->context->function_arena, size, 1);
    (void)snprintf(joined, size, "%s%s%s", first, second, third);
    return joined;
}

static const char *with_addend(Printer *printer, const char *text, int64_t addend) {
    char digits[NUMBER_LENGTH];
    return addend ? join(printer, text, addend > 0 ? "+" : "", cg_text_spell_integer(digits, addend)) : text;
}

const char *cg_symbols_spell_place(Printer *printer, SymbolId symbol, int64_t offset) {
    return with_addend(printer, cg_symbols_spell(printer, symbol),
                       (int64_t)((uint64_t)offset << printer_unit_shift(printer, symbol)));
}

static const char *spell_value(Printer *printer, SymbolId symbol, int64_t offset) {
    const SpaceTables *spaces = printer->context->machine->spaces;
    const char *place = cg_symbols_spell_place(printer, symbol, offset);
    return printer_unit_shift(printer, symbol) ? join(printer, spaces->code_prefix, place, spaces->code_suffix) : place;
}

const char *cg_symbols_spell_address(Printer *printer, SymbolId symbol, SymbolId relative_to, int64_t addend) {
    if (!relative_to)
        return spell_value(printer, symbol, addend);
    uint32_t shift = printer_unit_shift(printer, symbol);
    if (!shift || !printer_unit_shift(printer, relative_to))
        return with_addend(
            printer, join(printer, spell_value(printer, symbol, 0), "-", spell_value(printer, relative_to, 0)), addend);
    // No relocation subtracts code pointers, but an assembler knows the distance between two labels.
    char unit[NUMBER_LENGTH];
    const char *distance =
        join(printer, cg_symbols_spell(printer, symbol), "-", cg_symbols_spell(printer, relative_to));
    return with_addend(printer,
                       join(printer, join(printer, "(", distance, ")"), "/", cg_text_spell_integer(unit, 1 << shift)),
                       addend);
}

static uint32_t pointer_shift(const Printer *printer, SymbolId symbol) {
    return symbol ? symbol_pointer_shift(printer->context->machine, module_symbol(printer->context, symbol)) : 0;
}

static const char *spell_in_bytes(Printer *printer, SymbolId symbol) {
    char unit[NUMBER_LENGTH];
    const char *value = spell_value(printer, symbol, 0);
    uint32_t shift = pointer_shift(printer, symbol);
    return shift ? join(printer, cg_text_spell_integer(unit, 1 << shift), "*", value) : value;
}

const char *cg_symbols_spell_pointer(Printer *printer, SymbolId symbol, SymbolId relative_to, int64_t addend) {
    if (!pointer_shift(printer, symbol) && !pointer_shift(printer, relative_to))
        return cg_symbols_spell_address(printer, symbol, relative_to, addend);
    const char *pointer = spell_in_bytes(printer, symbol);
    return with_addend(
        printer, relative_to ? join(printer, pointer, "-", spell_in_bytes(printer, relative_to)) : pointer, addend);
}

// ---- Linkage ----

bool cg_symbols_first_pointer(Printer *printer, SymbolId symbol) {
    PrintedSymbol *printed = printed_symbol(printer, symbol);
    bool is_first = !printed->has_pointer;
    printed->has_pointer = true;
    return is_first;
}

void cg_symbols_declare(Printer *printer, SymbolId id) {
    const Symbol *symbol = module_symbol(printer->context, id);
    if (symbols_is_private(symbol) || symbol->linkage == LINKAGE_INTERNAL)
        return;
    const char *name = cg_symbols_spell(printer, id);
    // Where Weak is only Global again, it would export what this file does not define.
    bool has_weak = printer_can(printer, SYNTAX_WEAK) &&
                    strcmp(printer_syntax(printer, SYNTAX_WEAK), printer_syntax(printer, SYNTAX_GLOBAL)) != 0;
    if (symbol->linkage != LINKAGE_EXTERNAL && has_weak)
        cg_printer_directive(printer, SYNTAX_WEAK, name, "");
    else
        cg_printer_directive(printer, symbol->defined ? SYNTAX_GLOBAL : SYNTAX_EXTERNAL, name, "");
    if (symbol->visibility != VISIBILITY_DEFAULT)
        cg_printer_directive(printer, symbol->visibility == VISIBILITY_HIDDEN ? SYNTAX_HIDDEN : SYNTAX_PROTECTED, name,
                             "");
}

void cg_symbols_place_label(Printer *printer, SymbolId symbol) {
    PrintedSymbol *printed = printed_symbol(printer, symbol);
    if (printed->has_label)
        return;
    printed->has_label = true;
    cg_printer_directive(printer, SYNTAX_LABEL, cg_symbols_spell(printer, symbol), "");
    if (module_symbol(printer->context, symbol)->has_private_name)
        cg_printer_directive(printer, SYNTAX_LABEL, cg_symbols_spell_in_code(printer, symbol), "");
}
