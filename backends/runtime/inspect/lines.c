// Runs the programs of .debug_line, which say the line that each instruction comes from.
#include "inspect/dwarf.h"
#include "support/search.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Dwarf *dwarf;
    EntryUnit *unit;
    EntryUnit sizes;             // the table has a version and a size of offsets of its own
    ARRAY(const char *) folders; // the compiler's own is the first
    uint64_t instruction_size, line_base, line_range, opcode_base;
    DwarfCursor operand_counts;
    bool starts_as_statement;
} LineTable;

typedef struct {
    uint64_t address, file, line;
    bool is_statement, ends_prologue;
    bool has_row, is_dropped;
    LineSpan span; // of the last row, which ends where the next begins
} LineState;

// ---- Files ----

static const char *join_path(DwarfCursor *cursor, const char *folder, const char *name) {
    while (strncmp(name, "./", 2) == 0)
        name += 2;
    size_t size = strlen(folder) + strlen(name) + 2;
    if (*name == '/' || !*folder || strcmp(folder, ".") == 0 || !cg_cursor_charge(cursor, size / 8))
        return name;
    char *path = ARENA_NEW(&cursor->file->context->module_arena, char, size);
    (void)snprintf(path, size, "%s/%s", folder, name);
    return path;
}

// All the units give one file the same number.
static void add_file(LineTable *table, DwarfCursor *cursor, const char *name, uint64_t folder) {
    Dwarf *dwarf = table->dwarf;
    CgArena *arena = &dwarf->file.context->module_arena;
    if (folder >= table->folders.count)
        cg_cursor_fail(cursor);
    if (cursor->has_failed)
        return;
    SourceFileNames file = {.name = join_path(cursor, folder ? table->folders.items[folder] : "", name)};
    file.path = join_path(cursor, table->folders.items[0], file.name);
    NameEntry *known = cg_name_table_enter(&dwarf->files_by_path, arena, cg_span_of(file.path));
    if (!known->number) {
        known->number = dwarf->files.count;
        ARRAY_PUSH(arena, dwarf->files, file);
    }
    ARRAY_PUSH(arena, table->unit->files, known->number);
}

static void add_folder(LineTable *table, const char *name) {
    ARRAY_PUSH(&table->dwarf->file.context->function_arena, table->folders, name);
}

// Before version 5, the numbers of files and of further folders start from 1.
static void read_plain_lists(LineTable *table, DwarfCursor *cursor, const char *folder) {
    add_folder(table, folder);
    while (*(folder = cg_cursor_string(cursor)))
        add_folder(table, folder);
    ARRAY_PUSH(&table->dwarf->file.context->module_arena, table->unit->files, 0);
    for (const char *name = NULL; *(name = cg_cursor_string(cursor));) {
        add_file(table, cursor, name, cg_cursor_unsigned(cursor));
        cg_cursor_unsigned(cursor); // its time
        cg_cursor_unsigned(cursor); // its size
    }
}

// The list starts with the meaning and the form of each field of its items.
static void read_described_list(LineTable *table, DwarfCursor *cursor, bool of_files) {
    uint64_t field_count = cg_cursor_fixed(cursor, 1);
    DwarfCursor first_field = *cursor;
    for (uint64_t i = 0; i < 2 * field_count; i++)
        cg_cursor_unsigned(cursor);
    for (uint64_t count = cg_cursor_unsigned(cursor); count && !cursor->has_failed && cg_cursor_charge(cursor, 1);
         count--) {
        DwarfCursor fields = first_field;
        const char *name = "";
        uint64_t folder = 0;
        for (uint64_t i = 0; i < field_count; i++) {
            uint64_t meaning = cg_cursor_unsigned(&fields);
            EntryAttribute field = {.form = (uint16_t)cg_cursor_unsigned(&fields)};
            cg_dwarf_read_form(cursor, &table->sizes, &field);
            name = meaning == DW_LNCT_path && field.holds == HOLDS_STRING ? field.string : name;
            folder = meaning == DW_LNCT_directory_index ? field.number : folder;
        }
        if (of_files)
            add_file(table, cursor, name, folder);
        else
            add_folder(table, name);
    }
}

// Leaves the cursor at the program.
static bool read_header(LineTable *table, DwarfCursor *cursor, const char *folder) {
    uint64_t version = cg_cursor_fixed(cursor, 2);
    if (version < 2 || version > 5)
        cg_cursor_fail(cursor);
    cg_cursor_take(cursor, version == 5 ? 2 : 0); // the sizes of an address and a segment
    DwarfCursor header = cg_cursor_take(cursor, cg_cursor_fixed(cursor, table->sizes.offset_size));
    table->instruction_size = cg_cursor_fixed(&header, 1);
    cg_cursor_take(&header, version >= 4); // the operations in an instruction
    table->starts_as_statement = cg_cursor_fixed(&header, 1);
    table->line_base = (uint64_t)(int8_t)cg_cursor_fixed(&header, 1);
    table->line_range = cg_cursor_fixed(&header, 1);
    table->opcode_base = cg_cursor_fixed(&header, 1);
    table->operand_counts = cg_cursor_take(&header, table->opcode_base - 1);
    if (!table->line_range)
        cg_cursor_fail(&header);
    if (version == 5) {
        read_described_list(table, &header, false);
        read_described_list(table, &header, true);
    } else {
        read_plain_lists(table, &header, folder);
    }
    return !header.has_failed;
}

// ---- The program ----

static LineState first_state(const LineTable *table) {
    return (LineState){.file = 1, .line = 1, .is_statement = table->starts_as_statement};
}

// Of several rows at one address the last gives the line, and any may say that it is a place to stop.
static void add_row(const LineTable *table, LineState *state) {
    Dwarf *dwarf = table->dwarf;
    LineSpan *span = &state->span;
    bool is_further = !state->has_row || state->address != span->start;
    span->end = state->address;
    if (!state->has_row)
        state->is_dropped = cg_dwarf_is_dropped(dwarf, state->address);
    else if (span->end > span->start && span->source.line && !state->is_dropped)
        ARRAY_PUSH(&dwarf->file.context->module_arena, dwarf->lines, *span);
    SourceFileId file = state->file < table->unit->files.count ? table->unit->files.items[state->file] : 0;
    *span = (LineSpan){.start = state->address,
                       .source = {file, (uint32_t)state->line},
                       .is_statement = state->is_statement || (!is_further && span->is_statement),
                       .ends_prologue = state->ends_prologue || (!is_further && span->ends_prologue)};
    state->has_row = true;
    state->ends_prologue = false;
}

static void run_extended(const LineTable *table, LineState *state, DwarfCursor *cursor) {
    DwarfCursor operation = cg_cursor_take(cursor, cg_cursor_unsigned(cursor));
    uint64_t opcode = cg_cursor_fixed(&operation, 1);
    if (opcode == DW_LNE_end_sequence) {
        add_row(table, state);
        *state = first_state(table);
    } else if (opcode == DW_LNE_set_address) {
        state->address = cg_cursor_fixed(&operation, (uint32_t)(operation.end - operation.at));
    }
}

static void skip_operands(const LineTable *table, DwarfCursor *cursor, uint64_t opcode) {
    DwarfCursor counts = table->operand_counts;
    cg_cursor_take(&counts, opcode - 1);
    for (uint64_t count = cg_cursor_fixed(&counts, 1); count; count--)
        cg_cursor_unsigned(cursor);
}

static void run_operation(const LineTable *table, LineState *state, DwarfCursor *cursor) {
    uint64_t opcode = cg_cursor_fixed(cursor, 1);
    if (opcode >= table->opcode_base) {
        state->address += (opcode - table->opcode_base) / table->line_range * table->instruction_size;
        state->line += (opcode - table->opcode_base) % table->line_range + table->line_base;
        add_row(table, state);
        return;
    }
    switch (opcode) {
    case 0: run_extended(table, state, cursor); break;
    case DW_LNS_copy: add_row(table, state); break;
    case DW_LNS_advance_pc: state->address += cg_cursor_unsigned(cursor) * table->instruction_size; break;
    case DW_LNS_advance_line: state->line += cg_cursor_signed(cursor); break;
    case DW_LNS_set_file: state->file = cg_cursor_unsigned(cursor); break;
    case DW_LNS_negate_stmt: state->is_statement = !state->is_statement; break;
    case DW_LNS_const_add_pc:
        state->address += (UINT8_MAX - table->opcode_base) / table->line_range * table->instruction_size;
        break;
    case DW_LNS_fixed_advance_pc: state->address += cg_cursor_fixed(cursor, 2); break;
    case DW_LNS_set_prologue_end: state->ends_prologue = true; break;
    default: skip_operands(table, cursor, opcode);
    }
}

void cg_dwarf_read_lines(Dwarf *dwarf, EntryUnit *unit, uint64_t offset, const char *folder) {
    LineTable table = {.dwarf = dwarf, .unit = unit, .sizes = *unit};
    DwarfCursor section = cg_cursor_at(&dwarf->file, DEBUG_LINE, offset);
    DwarfCursor cursor = cg_cursor_take_unit(&section, &table.sizes.offset_size);
    if (!read_header(&table, &cursor, folder))
        return;
    for (LineState state = first_state(&table); cursor_has_more(&cursor);)
        run_operation(&table, &state, &cursor);
}

static int lowest_first(const void *left, const void *right) {
    const LineSpan *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

void cg_dwarf_sort_lines(Dwarf *dwarf) {
    if (dwarf->lines.count)
        qsort(dwarf->lines.items, dwarf->lines.count, sizeof(LineSpan), lowest_first);
}

const LineSpan *cg_dwarf_line_at(const Dwarf *dwarf, uint64_t address) {
    uint32_t after;
    SEARCH_SORTED(after, dwarf->lines.count, dwarf->lines.items[after].start <= address);
    return after && address < dwarf->lines.items[after - 1].end ? &dwarf->lines.items[after - 1] : NULL;
}
