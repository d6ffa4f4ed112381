// One array of the generated tables, made twice at once: as C text for the user's compiler, and in memory, so that tdc
// can try the code generator on the very same data.
//
//     Table parts = TABLE(sheet, PartInfo, "parts");
//     PartInfo *row = table_add_row(&parts);
//     PUT(&parts, row->bits, cell_number(8));
//     Cell address = table_finish(&parts);
#pragma once

#include "tdc/support/diagnostics.h"
#include "tdc/support/text.h"

// A value, and the C that means it.
typedef struct {
    int64_t number;
    const void *address;  // for a pointer that is not null
    const char *spelling; // null: the number in decimal
} Cell;

// Where finished tables go.
typedef struct {
    Text *out; // null if they are wanted only in memory
    Arena *arena;
    Diagnostics *diagnostics;
} Sheet;

typedef struct {
    const Sheet *sheet;
    const char *type;
    size_t item_size;
    const char *name; // null: it is written as a compound literal, where it is used
    uint32_t count;

    Text bytes, text;
    bool is_in_row, wants_comma;
} Table;

#define TABLE(where, Type, called)                                                                                     \
    ((Table){.sheet = (where), .type = #Type, .item_size = sizeof(Type), .name = (called)})

// The cell for a constant of the generated code, such as an enumerator.
#define CELL(constant) ((Cell){.number = (constant), .spelling = #constant})
// The same, as entry `index` of an array of cells.
#define CELL_AT(index, constant) [index] = {.number = (constant), .spelling = #constant}

static inline Cell cell_number(int64_t number) {
    return (Cell){.number = number};
}

static inline Cell cell_flag(bool flag) {
    return flag ? CELL(true) : (Cell){0};
}

Cell cell_bits(const Sheet *sheet, uint64_t bits);      // in hexadecimal
Cell cell_string(const Sheet *sheet, const char *text); // a literal that holds any text; NULL for null

// Appends a number or a pointer.
void table_add(Table *table, Cell cell);

// Appends a structure, all zero. The pointer lasts until the table is added to again.
void *table_add_row(Table *table);

// Sets a field of the latest row, which must be written as `ROW->FIELD`. A plain zero is left out of the text.
// NOLINTNEXTLINE(bugprone-sizeof-expression): the field may well be a pointer
#define PUT(table, field, ...) table_put((table), #field, (void *)&(field), sizeof(field), (__VA_ARGS__))
void table_put(Table *table, const char *designator, void *field, size_t size, Cell cell);

// A line about the next row. Whatever the text holds, it stays a comment.
__attribute__((format(printf, 2, 3))) void table_comment(Table *table, const char *format, ...);

// Each gives the address, which is NULL if there are no items.
Cell table_finish(Table *table);
// For a table of one row, which is written as a structure. `storage` is "static " or "".
Cell table_finish_structure(Table *table, const char *storage);
