// A variable is bytes in the machine's order, with fixups where addresses go. This chooses its section and the
// directives that give those bytes.
#include "emit/data.h"

#include "emit/file_assembly.h"
#include "emit/sections.h"
#include "emit/words.h"
#include "machine/warning.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NUMBERS_PER_LINE = 16,
    CHARACTERS_PER_LINE = 64,
    SHORTEST_ZERO_RUN = 16,
    DEFAULT_PRIORITY = 65535,
};

static uint64_t count_zeros(const Symbol *symbol, uint64_t start, uint64_t end) {
    for (uint64_t at = start; at < end && at < symbol->byte_count; at++)
        if (symbol->bytes[at])
            return at - start;
    return end - start;
}

static bool looks_like_text(const uint8_t *bytes, size_t count) {
    size_t printable = 0;
    for (size_t i = 0; i < count; i++)
        printable += bytes[i] >= ' ' && bytes[i] <= '~';
    return 3 * printable >= 2 * count;
}

// Prints one line's worth of the `count` bytes, and returns how many that is.
static size_t print_line_of_bytes(Printer *printer, const uint8_t *bytes, size_t count) {
    char line[CHARACTERS_PER_LINE * ESCAPED_BYTE_LENGTH + 1];
    if (printer_can(printer, SYNTAX_ASCII) && looks_like_text(bytes, count)) {
        cg_symbols_escape(line, bytes, count);
        cg_printer_directive(printer, SYNTAX_ASCII, "", line);
        return count;
    }
    count = count < NUMBERS_PER_LINE ? count : NUMBERS_PER_LINE;
    char *end = line;
    for (size_t i = 0; i < count; i++) {
        if (bytes[i] >= 100)
            *end++ = (char)('0' + bytes[i] / 100);
        if (bytes[i] >= 10)
            *end++ = (char)('0' + bytes[i] / 10 % 10);
        *end++ = (char)('0' + bytes[i] % 10);
        *end++ = i + 1 < count ? ',' : '\0';
    }
    cg_printer_directive(printer, SYNTAX_DATA8, "", line);
    return count;
}

static void print_bytes(Printer *printer, SymbolId id, uint64_t start, uint64_t end) {
    const Symbol *symbol = module_symbol(printer->context, id);
    while (start < end) {
        uint64_t zeros = printer_can(printer, SYNTAX_ZEROS) ? count_zeros(symbol, start, end) : 0;
        if (zeros >= SHORTEST_ZERO_RUN || zeros == end - start) {
            cg_printer_number_directive(printer, SYNTAX_ZEROS, "", zeros);
            start += zeros;
            continue;
        }
        uint8_t bytes[CHARACTERS_PER_LINE] = {0};
        size_t count = end - start < sizeof bytes ? (size_t)(end - start) : sizeof bytes;
        for (size_t i = 0; i < count && start + i < symbol->byte_count; i++)
            bytes[i] = symbol->bytes[start + i];
        cg_printer_require(printer, SYNTAX_DATA8, id);
        start += print_line_of_bytes(printer, bytes, count);
    }
}

static void print_address(Printer *printer, SymbolId owner, const DataFixup *fixup) {
    SyntaxField directive = printer_data_directive(fixup->size);
    cg_printer_require(printer, directive, owner);
    cg_printer_directive(printer, directive, "",
                         cg_symbols_spell_pointer(printer, fixup->symbol, fixup->relative_to, fixup->addend));
}

static void print_contents(Printer *printer, SymbolId id) {
    const Symbol *symbol = module_symbol(printer->context, id);
    if (printer->shift) {
        cg_words_print_contents(printer, id);
        return;
    }
    uint64_t done = 0;
    for (uint32_t i = 0; i < symbol->fixups.count; i++) {
        const DataFixup *fixup = &symbol->fixups.items[i];
        print_bytes(printer, id, done, fixup->offset);
        print_address(printer, id, fixup);
        done = fixup->offset + fixup->size;
    }
    print_bytes(printer, id, done, symbol->size);
}

// The start-up code copies one whole section to the other, so nothing may disturb their common layout.
static void print_contents_apart(Printer *printer, SymbolId id) {
    const Symbol *symbol = module_symbol(printer->context, id);
    if (symbol->section || symbol->alignment >> printer->shift > 1) {
        printer->context->failure.file = symbol->file;
        cg_fail_at(&printer->context->failure, symbol->line,
                   "@%s cannot have a section or an alignment of its own, as its contents are copied at start-up",
                   symbol->name);
    }
    cg_printer_number_directive(printer, SYNTAX_RESERVE, "", symbol->size);
    cg_sections_enter(printer, id, SYNTAX_INITIAL_VALUES_SECTION);
    print_contents(printer, id);
}

static SyntaxField usual_section(const Printer *printer, const Symbol *symbol) {
    bool zeroed =
        symbol_is_all_zeros(symbol) && printer_can(printer, SYNTAX_RESERVE) && !symbol->section && !symbol->space;
    if (symbol->per_thread)
        return zeroed ? SYNTAX_THREAD_ZEROED_SECTION : SYNTAX_THREAD_DATA_SECTION;
    if (!symbol->constant)
        return zeroed && printer_can(printer, SYNTAX_ZEROED_SECTION) ? SYNTAX_ZEROED_SECTION : SYNTAX_DATA_SECTION;
    return symbol_holds_addresses(symbol) && printer_can(printer, SYNTAX_RELOCATED_SECTION) ? SYNTAX_RELOCATED_SECTION
                                                                                            : SYNTAX_CONSTANT_SECTION;
}

static void ask_once(Printer *printer, SyntaxField request, bool *asked) {
    if (!*asked)
        cg_printer_directive(printer, request, "", "");
    *asked = true;
}

// Only the linker knows whether a section that the program names is copied or cleared.
static void ask_for_start_up(Printer *printer, const Symbol *symbol, SyntaxField section) {
    if (symbol->space)
        return;
    if (section != SYNTAX_ZEROED_SECTION)
        ask_once(printer, SYNTAX_ASKS_TO_COPY, &printer->asked_to_copy);
    if (section == SYNTAX_ZEROED_SECTION || symbol->section)
        ask_once(printer, SYNTAX_ASKS_TO_CLEAR, &printer->asked_to_clear);
}

static void print_common(Printer *printer, SymbolId id) {
    const Symbol *symbol = module_symbol(printer->context, id);
    uint32_t shift = symbol_pointer_shift(printer->context->machine, symbol);
    char shape[48];
    (void)snprintf(shape, sizeof shape, "%" PRIu64 ", %" PRIu32, symbol->size ? symbol->size >> shift : 1,
                   symbol->alignment ? symbol->alignment >> shift : 1);
    if (symbol->visibility == VISIBILITY_HIDDEN)
        cg_printer_directive(printer, SYNTAX_HIDDEN, cg_symbols_spell(printer, id), "");
    cg_printer_directive(printer, SYNTAX_COMMON, cg_symbols_spell(printer, id), shape);
}

static void print_variable(Printer *printer, SymbolId id) {
    const Symbol *symbol = module_symbol(printer->context, id);
    SyntaxField section = usual_section(printer, symbol);
    ask_for_start_up(printer, symbol, section);
    if (symbol->linkage == LINKAGE_COMMON && !symbol->per_thread && !symbol->space &&
        printer_can(printer, SYNTAX_COMMON)) {
        print_common(printer, id);
        return;
    }
    cg_sections_enter(printer, id, section);
    cg_symbols_declare(printer, id);
    if (!symbols_is_private(symbol))
        cg_printer_directive(printer, SYNTAX_DATA_START, cg_symbols_spell(printer, id), "");
    if (symbol->alignment >> printer->shift > 1) {
        cg_printer_require(printer, SYNTAX_ALIGN, id);
        cg_printer_number_directive(printer, SYNTAX_ALIGN, "", symbol->alignment);
    }
    cg_symbols_place_label(printer, id);
    // An empty variable takes a byte, so that its address is not another's.
    if (section == SYNTAX_ZEROED_SECTION || section == SYNTAX_THREAD_ZEROED_SECTION)
        cg_printer_number_directive(printer, SYNTAX_RESERVE, "", symbol->size ? symbol->size : 1);
    else if (printer_can(printer, SYNTAX_INITIAL_VALUES_SECTION) && !symbol->space)
        print_contents_apart(printer, id);
    else
        print_contents(printer, id);
    if (!symbols_is_private(symbol))
        cg_printer_number_directive(printer, SYNTAX_DATA_END, cg_symbols_spell(printer, id), symbol->size);
}

void cg_data_print_symbol(Printer *printer, SymbolId id) {
    const Symbol *symbol = module_symbol(printer->context, id);
    if (symbol->kind == SYMBOL_LABEL) {
        // If its block was found to be unreachable, any address will do.
        cg_symbols_place_label(printer, id);
    } else if (!symbol->defined) {
        cg_symbols_declare(printer, id);
    } else if (symbol->kind == SYMBOL_ALIAS) {
        cg_printer_require(printer, SYNTAX_ALIAS, id);
        cg_symbols_declare(printer, id);
        int64_t unit = (int64_t)1 << symbol_pointer_shift(printer->context->machine, symbol);
        const char *address = cg_symbols_spell_place(printer, symbol->target, symbol->offset / unit);
        cg_printer_directive(printer, SYNTAX_ALIAS, cg_symbols_spell(printer, id), address);
    } else if (symbol->kind == SYMBOL_DATA && (!symbol->leader || symbol->leader == id)) {
        print_variable(printer, id);
        for (SymbolId next = symbol->next_neighbour; next && next != id;
             next = module_symbol(printer->context, next)->next_neighbour)
            print_variable(printer, next);
    }
}

// The linker sorts them by the priority in the section's name.
static void print_structor(Printer *printer, SyntaxField section, const Structor *structor) {
    char priority[16] = "";
    if (structor->priority != DEFAULT_PRIORITY)
        (void)snprintf(priority, sizeof priority, ".%05" PRIu32, structor->priority);
    cg_printer_require(printer, section, structor->function);
    cg_sections_enter_structors(printer, section, priority, structor->key);

    DataFixup entry = {.symbol = structor->function, .size = printer->context->machine->pointer_bits / 8};
    cg_printer_number_directive(printer, SYNTAX_ALIGN, "", entry.size);
    print_address(printer, structor->function, &entry);
}

// Those of one priority keep the order that they have in their array.
static int compare_structors(const void *first, const void *second) {
    const Structor *left = *(const Structor *const *)first;
    const Structor *right = *(const Structor *const *)second;
    if (left->priority != right->priority)
        return left->priority > right->priority ? 1 : -1;
    return (left > right) - (left < right);
}

static void print_structors(Printer *printer, SyntaxField section, const Structor *structors, uint32_t count) {
    if (!count)
        return;
    const Structor **order = ARENA_NEW(&printer->context->module_arena, const Structor *, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = &structors[i];
    qsort((void *)order, count, sizeof *order, compare_structors);
    bool is_reversed = printer->context->machine->syntax->reverses_structors;
    for (uint32_t i = 0; i < count; i++)
        print_structor(printer, section, order[is_reversed ? count - 1 - i : i]);
    if (order[0]->priority != DEFAULT_PRIORITY && !strstr(printer_syntax(printer, section), "$name"))
        cg_warn_at(
            printer->context, 0,
            "this assembler's constructors and destructors have no priorities, so theirs hold only within this output");
}

void cg_data_print_structors(Printer *printer) {
    cg_file_assembly_print(printer); // of a program with no functions
    const Module *module = printer->context->module;
    print_structors(printer, SYNTAX_CONSTRUCTOR_SECTION, module->constructors.items, module->constructors.count);
    print_structors(printer, SYNTAX_DESTRUCTOR_SECTION, module->destructors.items, module->destructors.count);
}
