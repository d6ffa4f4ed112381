#include "backends/tables/table.h"

#include <inttypes.h>
#include <string.h>

enum { LINE_WIDTH = 116, WIDEST_NUMBER = 20 };

Cell cell_bits(const Sheet *sheet, uint64_t bits) {
    return (Cell){.number = (int64_t)bits, .spelling = bits ? arena_format(sheet->arena, "0x%" PRIx64, bits) : NULL};
}

static const char *keep(const Sheet *sheet, Text *text) {
    const char *kept = arena_string(sheet->arena, text_contents(text), text->length);
    text_free(text);
    return kept;
}

// A question mark could start a trigraph, and an octal escape cannot run on into the next character.
Cell cell_string(const Sheet *sheet, const char *text) {
    if (!text)
        return (Cell){0};
    Text literal = {0};
    text_append_char(&literal, '"');
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        if (*next == '\n' || *next == '\t') {
            text_append(&literal, *next == '\n' ? "\\n" : "\\t");
        } else if (*next < ' ' || *next > '~') {
            text_format(&literal, "\\%03o", *next);
        } else {
            text_append(&literal, strchr("\"\\?", *next) ? "\\" : "");
            text_append_char(&literal, (char)*next);
        }
    }
    text_append_char(&literal, '"');
    return (Cell){.address = text, .spelling = keep(sheet, &literal)};
}

// ---- In memory ----

static void *add_item(Table *table) {
    static const char zeros[64];
    for (size_t done = 0; done < table->item_size; done += sizeof zeros)
        text_append_bytes(&table->bytes, zeros,
                          table->item_size - done < sizeof zeros ? table->item_size - done : sizeof zeros);
    return table->bytes.bytes + table->item_size * table->count++;
}

static void store(const Table *table, const char *name, void *field, size_t size, Cell cell) {
    union {
        uint8_t of_8;
        uint16_t of_16;
        uint32_t of_32;
        int64_t of_64;
        const void *address;
    } item = {.of_64 = cell.number};
    if (cell.address)
        item.address = cell.address;
    else if (size == sizeof item.of_8)
        item.of_8 = (uint8_t)cell.number;
    else if (size == sizeof item.of_16)
        item.of_16 = (uint16_t)cell.number;
    else if (size == sizeof item.of_32)
        item.of_32 = (uint32_t)cell.number;
    memcpy(field, &item, size);
    if (size < sizeof item.of_64 &&
        (cell.number >= (int64_t)1 << size * 8 || cell.number < -((int64_t)1 << size * 8) / 2))
        diagnostics_error(table->sheet->diagnostics, place_at(NO_LOCATION), NULL,
                          "%" PRId64 " is too large for the generated tables, where %s%s has %zu bits", cell.number,
                          table->type, name, size * 8);
}

// ---- As text ----

static size_t column(const Text *text) {
    size_t start = text->length;
    while (start && text->bytes[start - 1] != '\n')
        start--;
    return text->length - start;
}

// Makes way for `width` more characters. A compound literal does not know its column, so it breaks only between rows.
static void separate(Table *table, size_t width) {
    bool breaks = table->name && column(&table->text) + width > LINE_WIDTH;
    if (table->wants_comma)
        text_append(&table->text, !breaks ? ", " : table->is_in_row ? ",\n        " : ",\n    ");
    else if (table->name && !table->is_in_row)
        text_append(&table->text, "\n    ");
    table->wants_comma = true;
}

static void write_cell(Table *table, const char *designator, Cell cell) {
    separate(table, strlen(designator) + (cell.spelling ? strlen(cell.spelling) : WIDEST_NUMBER / 2));
    if (*designator) {
        text_append_char(&table->text, '.');
        text_append(&table->text, designator);
        text_append(&table->text, " = ");
    }
    if (cell.spelling || cell.number == INT64_MIN)
        text_append(&table->text, cell.spelling ? cell.spelling : "INT64_MIN");
    else
        text_append_integer(&table->text, cell.number);
}

static void end_row(Table *table) {
    if (table->is_in_row)
        text_append(&table->text, table->wants_comma ? "}," : "0},");
    else if (table->wants_comma && table->name)
        text_append_char(&table->text, ',');
    table->is_in_row = table->wants_comma = false;
}

void table_add(Table *table, Cell cell) {
    store(table, "", add_item(table), table->item_size, cell);
    if (table->sheet->out)
        write_cell(table, "", cell);
}

void *table_add_row(Table *table) {
    if (!table->sheet->out)
        return add_item(table);
    end_row(table);
    text_append(&table->text, table->name ? "\n    [" : "\n            {");
    if (table->name) {
        text_append_integer(&table->text, table->count);
        text_append(&table->text, "] = {");
    }
    table->is_in_row = true;
    return add_item(table);
}

void table_put(Table *table, const char *designator, void *field, size_t size, Cell cell) {
    designator = strchr(designator, '>');
    store(table, designator - 1, field, size, cell);
    if (table->sheet->out && (cell.number || cell.spelling))
        write_cell(table, designator + 1, cell);
}

// A backslash, or the trigraph for one, would join the next line to the comment.
void table_comment(Table *table, const char *format, ...) {
    if (!table->sheet->out)
        return;
    Text *out = &table->text;
    end_row(table);
    text_append(out, "\n    // ");
    size_t start = out->length;
    va_list arguments;
    va_start(arguments, format);
    text_vformat(out, format, arguments);
    va_end(arguments);
    for (char *next = out->bytes + start; next < out->bytes + out->length; next++)
        if (*next < ' ' || *next > '~' || *next == '\\' || *next == '?')
            *next = '_';
}

static Cell hand_over(Table *table, const char *spelling) {
    Cell cell = {.address = arena_copy(table->sheet->arena, table->bytes.bytes, table->bytes.length),
                 .spelling = spelling};
    text_free(&table->bytes);
    text_free(&table->text);
    return cell;
}

// C has no empty arrays, so an empty table is NULL.
Cell table_finish(Table *table) {
    if (!table->count)
        return (Cell){0};
    if (!table->sheet->out)
        return hand_over(table, table->type);
    end_row(table);
    const Sheet *sheet = table->sheet;
    const char *items = text_contents(&table->text);
    if (!table->name) {
        Text literal = {0};
        const char *pieces[] = {"(", table->type, " const[]){", items, "}"};
        for (size_t i = 0; i < COUNT_OF(pieces); i++)
            text_append(&literal, pieces[i]);
        return hand_over(table, keep(sheet, &literal));
    }
    text_format(sheet->out, "static %s const %s[] = {", table->type, table->name);
    text_append(sheet->out, items);
    text_append(sheet->out, "\n};\n\n");
    return hand_over(table, table->name);
}

Cell table_finish_structure(Table *table, const char *storage) {
    if (!table->sheet->out)
        return hand_over(table, table->type);
    text_format(table->sheet->out, "%sconst %s %s = {\n        %s};\n\n", storage, table->type, table->name,
                table->wants_comma ? strchr(text_contents(&table->text), '{') + 1 : "0");
    return hand_over(table, arena_format(table->sheet->arena, "&%s", table->name));
}
