#include "emit/debug.h"

#include "emit/sections.h"
#include "machine/warning.h"

#include <inttypes.h>
#include <string.h>

typedef struct DebugPrinter {
    DebugWriter *writer;      // NULL if the assembler cannot take it
    uint32_t announced_files; // by directives
    char *room;               // for an expression of two labels and a number
    bool is_statement;        // as the last directive left it
} DebugPrinter;

static const char *const section_names[WRITTEN_SECTION_COUNT] = {".debug_abbrev", ".debug_info", ".debug_loc",
                                                                 ".debug_ranges", ".debug_line"};

static uint32_t count_units(const Module *module) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < module->files.count; i++)
        count += module->files.items[i]->units.count;
    return count;
}

// The name of a field of AsmSyntax that debug information needs, and that is empty. NULL if there is none.
static const char *missing_directive(const Printer *printer) {
    if (printer->is_for_image)
        return NULL;
    return !sections_can_be_unloaded(printer)                                                     ? "DebugSection"
           : !printer_can(printer, SYNTAX_DATA8)                                                  ? "Data8"
           : !printer_can(printer, SYNTAX_DATA16)                                                 ? "Data16"
           : !printer_can(printer, SYNTAX_DATA32)                                                 ? "Data32"
           : printer->context->machine->pointer_bits > 32 && !printer_can(printer, SYNTAX_DATA64) ? "Data64"
                                                                                                  : NULL;
}

static DebugWriter *writer_of(Printer *printer) {
    Context *context = printer->context;
    if (printer->debug)
        return printer->debug->writer;
    printer->debug = ARENA_NEW(&context->module_arena, DebugPrinter, 1);
    printer->debug->is_statement = true;
    if (missing_directive(printer)) {
        cg_warn_at(context, 0, "the AsmSyntax of %s has no %s, so the assembly has no debug information%s",
                   context->machine->name, missing_directive(printer),
                   context->machine->encodings->encoding_count ? "; an ELF image would" : "");
        return NULL;
    }
    DebugWriter *writer = printer->debug->writer = cg_debug_writer_new(context);
    writer->keeps_all = printer->keeps_all;
    writer->finds_threads = printer_can(printer, SYNTAX_THREAD_OFFSET);
    // A library may bring more units.
    writer->leaves_lines = !printer->is_for_image && !context->library && count_units(context->module) == 1 &&
                           printer_can(printer, SYNTAX_SOURCE_FILE) && printer_can(printer, SYNTAX_SOURCE_LINE);
    return writer;
}

// ---- Among the instructions ----

static void announce_files(Printer *printer) {
    DebugPrinter *debug = printer->debug;
    const SourcePaths *paths = debug->writer->leaves_lines ? debug->writer->paths : NULL;
    while (paths && debug->announced_files < paths->count) {
        const char *path = paths->items[debug->announced_files++];
        char *escaped = cg_arena_reserve(&printer->context->function_arena, strlen(path) + 1, ESCAPED_BYTE_LENGTH);
        char digits[NUMBER_LENGTH];
        cg_symbols_escape(escaped, (const uint8_t *)path, strlen(path));
        cg_printer_directive(printer, SYNTAX_SOURCE_FILE, cg_text_spell_integer(digits, debug->announced_files),
                             escaped);
    }
}

const DebugLabels *cg_print_debug_start(Printer *printer, const Code *code) {
    if (!writer_of(printer))
        return NULL;
    DebugLabels *labels = ARENA_NEW(&printer->context->function_arena, DebugLabels, 1);
    *labels = cg_debug_describe_function(printer->debug->writer, code);
    announce_files(printer);
    return labels;
}

static char *append_label(const Printer *printer, char *end, uint32_t label, bool is_section) {
    char digits[NUMBER_LENGTH];
    const char *parts[] = {printer_syntax(printer, SYNTAX_PRIVATE_PREFIX), is_section ? "DS" : "D",
                           cg_text_spell_integer(digits, label)};
    for (uint32_t i = 0; i < COUNT_OF(parts); i++)
        end = (char *)memcpy(end, parts[i], strlen(parts[i]) + 1) + strlen(parts[i]);
    return end;
}

static char *room_for_labels(const Printer *printer) {
    DebugPrinter *debug = printer->debug;
    if (!debug->room)
        debug->room =
            cg_arena_reserve(&printer->context->module_arena, 2,
                             strlen(printer_syntax(printer, SYNTAX_PRIVATE_PREFIX)) + 2 * (size_t)NUMBER_LENGTH);
    return debug->room;
}

static void place_label(Printer *printer, uint32_t label, bool is_section) {
    append_label(printer, room_for_labels(printer), label, is_section);
    cg_printer_directive(printer, SYNTAX_LABEL, room_for_labels(printer), "");
}

void cg_print_debug_label(Printer *printer, uint32_t label) {
    if (label)
        place_label(printer, label, false);
}

void cg_print_debug_row(Printer *printer, const LineRow *row) {
    cg_print_debug_label(printer, row->label);
    if (!row->file)
        return;
    char place[3 * NUMBER_LENGTH + sizeof " prologue_end is_stmt 0"];
    const char *change = row->is_statement == printer->debug->is_statement ? ""
                         : row->is_statement                               ? " is_stmt 1"
                                                                           : " is_stmt 0";
    (void)snprintf(place, sizeof place, "%" PRIu32 " %" PRIu32 " %" PRIu32 "%s%s", row->file, row->line, row->column,
                   row->ends_prologue ? " prologue_end" : "", change);
    printer->debug->is_statement = row->is_statement;
    cg_printer_directive(printer, SYNTAX_SOURCE_LINE, "", place);
}

void cg_print_debug_no_line(Printer *printer) {
    if (printer->debug && printer->debug->announced_files)
        cg_print_debug_row(printer, &(LineRow){.file = 1});
}

// ---- The sections ----

// The description's own directives may count words, and ours do not.
static void print_data(Printer *printer, uint32_t size, const char *value) {
    if (!printer->is_for_image) {
        cg_printer_directive(printer, printer_data_directive(size), "", value);
        return;
    }
    cg_printer_string(printer, size == 1   ? "\t.byte "
                               : size == 2 ? "\t.2byte "
                               : size == 4 ? "\t.4byte "
                                           : "\t.8byte ");
    cg_printer_string(printer, value);
    printer_character(printer, '\n');
}

static void print_numbers(Printer *printer, const uint8_t *bytes, uint32_t count) {
    enum { MOST_IN_LINE = 32 };
    for (uint32_t done = 0; done < count;) {
        char line[MOST_IN_LINE * sizeof "255"], digits[NUMBER_LENGTH], *end = line;
        for (uint32_t i = 0; i < MOST_IN_LINE && done < count; i++) {
            if (i)
                *end++ = ',';
            for (const char *digit = cg_text_spell_integer(digits, bytes[done++]); *digit; digit++)
                *end++ = *digit;
        }
        *end = '\0';
        print_data(printer, 1, line);
    }
}

// Names are written as text, so that they can be read. Any byte that an assembler could take for more is a number.
static void print_bytes(Printer *printer, const uint8_t *bytes, uint32_t count) {
    enum { SHORTEST_TEXT = 4, LONGEST_TEXT = 100 };
    uint32_t done = 0;
    for (uint32_t i = 0; i < count && !printer->is_for_image && printer_can(printer, SYNTAX_ASCII);) {
        char text[LONGEST_TEXT + 1];
        uint32_t length = 0;
        for (; i + length < count && length < LONGEST_TEXT && bytes[i + length] &&
               cg_symbols_is_letter_digit_or((char)bytes[i + length], "_./ ");
             length++)
            text[length] = (char)bytes[i + length];
        if (length >= SHORTEST_TEXT) {
            text[length] = '\0';
            print_numbers(printer, bytes + done, i - done);
            cg_printer_directive(printer, SYNTAX_ASCII, "", text);
            done = i + length;
        }
        i += length ? length : 1;
    }
    print_numbers(printer, bytes + done, count - done);
}

// An alias counts words where memory does, and debug information counts bytes.
static void print_symbol_gap(Printer *printer, const DwarfGap *gap) {
    const Symbol *symbol = module_symbol(printer->context, gap->target);
    bool is_alias = symbol->kind == SYMBOL_ALIAS && !symbol->is_code;
    print_data(printer, gap->size,
               cg_symbols_spell_place(printer, is_alias ? symbol->target : gap->target, is_alias ? symbol->offset : 0));
}

static void print_gap(Printer *printer, const DwarfGap *gap) {
    if (gap->kind == GAP_THREAD_OFFSET) {
        cg_printer_directive(printer, SYNTAX_THREAD_OFFSET, cg_symbols_spell(printer, gap->target), "");
    } else if (gap->kind == GAP_SYMBOL) {
        print_symbol_gap(printer, gap);
    } else if (gap->kind == GAP_LABEL && !gap->target) {
        print_data(printer, gap->size, "0");
    } else {
        char *end = append_label(printer, room_for_labels(printer), gap->target, gap->kind == GAP_SECTION);
        if (gap->base) {
            *end++ = '-';
            end = append_label(printer, end, gap->base, false);
        }
        if (gap->addend)
            (void)snprintf(end, NUMBER_LENGTH, "%+" PRId64, gap->addend);
        print_data(printer, gap->size, room_for_labels(printer));
    }
}

static void print_section(Printer *printer, WrittenSection which) {
    const DwarfBytes *section = &printer->debug->writer->sections[which];
    if (!section->bytes.count && which != WRITTEN_LINES)
        return;
    cg_sections_enter_unloaded(printer, section_names[which]);
    place_label(printer, which, true);
    uint32_t done = 0;
    for (uint32_t i = 0; i < section->gaps.count; i++) {
        const DwarfGap *gap = &section->gaps.items[i];
        print_bytes(printer, section->bytes.items + done, gap->offset - done);
        print_gap(printer, gap);
        done = gap->offset + gap->size;
    }
    if (done < section->bytes.count)
        print_bytes(printer, section->bytes.items + done, section->bytes.count - done);
}

void cg_print_debug_sections(Printer *printer, const Reached *reached) {
    if (!count_units(printer->context->module) || !writer_of(printer))
        return;
    cg_debug_finish(printer->debug->writer, reached);
    printer_character(printer, '\n');
    announce_files(printer);
    for (WrittenSection which = 0; which < WRITTEN_SECTION_COUNT; which++)
        print_section(printer, which);
}
