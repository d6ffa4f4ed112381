// Reads the tree of entries in .debug_info into flat arrays, and answers questions about one entry.
#include "inspect/dwarf.h"

#include "support/memo.h"
#include "support/search.h"

// ---- Forms ----

static void read_block(DwarfCursor *cursor, EntryAttribute *attribute, uint64_t size) {
    DwarfCursor block = cg_cursor_take(cursor, size);
    attribute->holds = HOLDS_BLOCK;
    attribute->number = block.at;
    attribute->block_end = block.end;
}

static void read_string(DwarfFile *file, DebugSectionId section, uint64_t offset, EntryAttribute *attribute) {
    DwarfCursor strings = cg_cursor_at(file, section, offset);
    attribute->holds = HOLDS_STRING;
    attribute->string = cg_cursor_string(&strings);
}

static uint64_t read_number(DwarfCursor *cursor, const EntryUnit *unit, uint32_t form) {
    static const uint8_t sizes[] = {
        [DW_FORM_data1] = 1,    [DW_FORM_data2] = 2,  [DW_FORM_data4] = 4,  [DW_FORM_data8] = 8,  [DW_FORM_ref1] = 1,
        [DW_FORM_ref2] = 2,     [DW_FORM_ref4] = 4,   [DW_FORM_ref8] = 8,   [DW_FORM_strx1] = 1,  [DW_FORM_strx2] = 2,
        [DW_FORM_strx3] = 3,    [DW_FORM_strx4] = 4,  [DW_FORM_addrx1] = 1, [DW_FORM_addrx2] = 2, [DW_FORM_addrx3] = 3,
        [DW_FORM_addrx4] = 4,   [DW_FORM_block1] = 1, [DW_FORM_block2] = 2, [DW_FORM_block4] = 4, [DW_FORM_flag] = 1,
        [DW_FORM_ref_sig8] = 8,
    };
    switch (form) {
    case DW_FORM_addr: return cg_cursor_fixed(cursor, unit->address_size);
    case DW_FORM_ref_addr: return cg_cursor_fixed(cursor, unit->version == 2 ? unit->address_size : unit->offset_size);
    case DW_FORM_strp:
    case DW_FORM_line_strp:
    case DW_FORM_sec_offset: return cg_cursor_fixed(cursor, unit->offset_size);
    case DW_FORM_udata:
    case DW_FORM_ref_udata:
    case DW_FORM_block:
    case DW_FORM_exprloc:
    case DW_FORM_strx:
    case DW_FORM_addrx:
    case DW_FORM_loclistx:
    case DW_FORM_rnglistx: return cg_cursor_unsigned(cursor);
    case DW_FORM_sdata: return cg_cursor_signed(cursor);
    case DW_FORM_flag_present: return 1;
    case DW_FORM_data16: return 16;
    default:
        if (form < COUNT_OF(sizes) && sizes[form])
            return cg_cursor_fixed(cursor, sizes[form]);
        cg_cursor_fail(cursor);
        return 0;
    }
}

void cg_dwarf_read_form(DwarfCursor *cursor, const EntryUnit *unit, EntryAttribute *attribute) {
    if (attribute->form == DW_FORM_indirect)
        attribute->form = (uint16_t)cg_cursor_unsigned(cursor);
    uint32_t form = attribute->form;
    if (form != DW_FORM_string && form != DW_FORM_implicit_const)
        attribute->number = read_number(cursor, unit, form);
    switch (form) {
    case DW_FORM_string:
        attribute->holds = HOLDS_STRING;
        attribute->string = cg_cursor_string(cursor);
        break;
    case DW_FORM_strp: read_string(cursor->file, DEBUG_STR, attribute->number, attribute); break;
    case DW_FORM_line_strp: read_string(cursor->file, DEBUG_LINE_STR, attribute->number, attribute); break;
    case DW_FORM_block1:
    case DW_FORM_block2:
    case DW_FORM_block4:
    case DW_FORM_block:
    case DW_FORM_data16:
    case DW_FORM_exprloc: read_block(cursor, attribute, attribute->number); break;
    case DW_FORM_addr: attribute->holds = HOLDS_ADDRESS; break;
    case DW_FORM_sec_offset: attribute->holds = HOLDS_OFFSET; break;
    case DW_FORM_ref_addr: attribute->holds = HOLDS_REFERENCE; break;
    default:
        if (form >= DW_FORM_ref1 && form <= DW_FORM_ref_udata) {
            attribute->holds = HOLDS_REFERENCE;
            attribute->number += unit->offset;
        }
    }
}

static uint64_t table_item(DwarfFile *file, DebugSectionId section, uint64_t base, uint64_t index, uint32_t size) {
    DwarfCursor cursor = cg_cursor_at(file, section, base + index * size);
    return cg_cursor_fixed(&cursor, size);
}

uint64_t cg_dwarf_indexed_address(DwarfFile *file, const EntryUnit *unit, uint64_t index) {
    return table_item(file, DEBUG_ADDR, unit->addresses_base, index, unit->address_size);
}

static void resolve_index(DwarfFile *file, const EntryUnit *unit, EntryAttribute *attribute) {
    uint32_t form = attribute->form;
    uint64_t index = attribute->number;
    if (form == DW_FORM_strx || (form >= DW_FORM_strx1 && form <= DW_FORM_strx4)) {
        read_string(file, DEBUG_STR, table_item(file, DEBUG_STR_OFFSETS, unit->strings_base, index, unit->offset_size),
                    attribute);
    } else if (form == DW_FORM_addrx || (form >= DW_FORM_addrx1 && form <= DW_FORM_addrx4)) {
        attribute->holds = HOLDS_ADDRESS;
        attribute->number = cg_dwarf_indexed_address(file, unit, index);
    } else if (form == DW_FORM_loclistx || form == DW_FORM_rnglistx) {
        uint64_t base = form == DW_FORM_loclistx ? unit->locations_base : unit->ranges_base;
        attribute->holds = HOLDS_OFFSET;
        attribute->number = base + table_item(file, form == DW_FORM_loclistx ? DEBUG_LOCLISTS : DEBUG_RNGLISTS, base,
                                              index, unit->offset_size);
    }
}

// ---- Abbreviations ----

typedef struct {
    Dwarf *dwarf;
    AnswerMemo abbreviations; // by their table and code: the offset of the tag. For code 0, whether the table was read.
} EntryReader;

static uint64_t *abbreviation(EntryReader *reader, uint64_t table, uint64_t code) {
    return cg_memo_answer(&reader->dwarf->file.context->function_arena, &reader->abbreviations,
                          (table << 32 | (uint32_t)code) | (uint64_t)1 << 63);
}

// False at the end of the abbreviation.
static bool next_attribute(DwarfCursor *shape, EntryAttribute *attribute) {
    *attribute = (EntryAttribute){.name = (uint16_t)cg_cursor_unsigned(shape)};
    attribute->form = (uint16_t)cg_cursor_unsigned(shape);
    if (attribute->form == DW_FORM_implicit_const)
        attribute->number = cg_cursor_signed(shape);
    return attribute->form != 0;
}

static void find_abbreviations(EntryReader *reader, uint64_t table) {
    if ((*abbreviation(reader, table, 0))++)
        return;
    DwarfCursor cursor = cg_cursor_at(&reader->dwarf->file, DEBUG_ABBREV, table);
    for (uint64_t code = 0; cursor_has_more(&cursor) && (code = cg_cursor_unsigned(&cursor));) {
        *abbreviation(reader, table, code) = cursor.at;
        cg_cursor_unsigned(&cursor);
        cg_cursor_fixed(&cursor, 1);
        for (EntryAttribute attribute; next_attribute(&cursor, &attribute);)
            continue;
    }
}

// ---- Units ----

static void note_bases(const Dwarf *dwarf, EntryUnit *unit) {
    unit->strings_base = cg_entry_number(dwarf, unit->root, DW_AT_str_offsets_base, 0);
    unit->addresses_base = cg_entry_number(dwarf, unit->root, DW_AT_addr_base, 0);
    unit->ranges_base = cg_entry_number(dwarf, unit->root, DW_AT_rnglists_base, 0);
    unit->locations_base = cg_entry_number(dwarf, unit->root, DW_AT_loclists_base, 0);
}

// Adds the entry unless the cursor fails. Gives whether it has children.
static bool read_entry(Dwarf *dwarf, DwarfCursor *cursor, DwarfCursor shape, DwarfEntry entry) {
    enum { MOST_ATTRIBUTES = 64 };
    CgArena *arena = &dwarf->file.context->module_arena;
    EntryUnit *unit = &dwarf->units.items[entry.unit];
    entry.tag = (uint32_t)cg_cursor_unsigned(&shape);
    entry.first_attribute = dwarf->attributes.count;
    entry.end = dwarf->entries.count + 1;
    bool has_children = cg_cursor_fixed(&shape, 1);
    for (EntryAttribute attribute; !cursor->has_failed && next_attribute(&shape, &attribute);) {
        cg_dwarf_read_form(cursor, unit, &attribute);
        ARRAY_PUSH(arena, dwarf->attributes, attribute);
        if (++entry.attribute_count > MOST_ATTRIBUTES)
            cg_cursor_fail(cursor);
    }
    if (cursor->has_failed)
        return false;
    ARRAY_PUSH(arena, dwarf->entries, entry);
    if (!unit->root) {
        unit->root = dwarf->entries.count - 1;
        note_bases(dwarf, unit);
    }
    for (uint32_t i = entry.first_attribute; i < dwarf->attributes.count; i++)
        resolve_index(&dwarf->file, unit, &dwarf->attributes.items[i]);
    return has_children;
}

static EntryId close_entry(Dwarf *dwarf, EntryId entry) {
    dwarf->entries.items[entry].end = dwarf->entries.count;
    return dwarf->entries.items[entry].parent;
}

static void read_entries(EntryReader *reader, DwarfCursor *cursor, uint64_t table) {
    Dwarf *dwarf = reader->dwarf;
    EntryId parent = 0;
    while (cursor_has_more(cursor)) {
        DwarfEntry entry = {.offset = cursor->at, .unit = dwarf->units.count - 1, .parent = parent};
        uint64_t code = cg_cursor_unsigned(cursor);
        uint64_t shape = code ? *abbreviation(reader, table, code) : 0;
        if (!code)
            parent = parent ? close_entry(dwarf, parent) : 0;
        else if (!shape)
            cg_cursor_fail(cursor);
        else if (read_entry(dwarf, cursor, cg_cursor_at(&dwarf->file, DEBUG_ABBREV, shape), entry))
            parent = dwarf->entries.count - 1;
    }
    while (parent)
        parent = close_entry(dwarf, parent);
}

static void read_lines_and_scopes(Dwarf *dwarf, EntryUnit *unit) {
    unit->base_address = cg_entry_number(dwarf, unit->root, DW_AT_low_pc, 0);
    const EntryAttribute *lines = cg_entry_own(dwarf, unit->root, DW_AT_stmt_list);
    const EntryAttribute *folder = cg_entry_own(dwarf, unit->root, DW_AT_comp_dir);
    if (lines)
        cg_dwarf_read_lines(dwarf, unit, lines->number, folder && folder->holds == HOLDS_STRING ? folder->string : "");
    for (EntryId entry = unit->root; entry && entry < dwarf->entries.count; entry++)
        cg_dwarf_add_scope(dwarf, entry);
}

static void read_unit(EntryReader *reader, DwarfCursor *section) {
    Dwarf *dwarf = reader->dwarf;
    EntryUnit unit = {.offset = section->at};
    DwarfCursor cursor = cg_cursor_take_unit(section, &unit.offset_size);
    uint64_t version = cg_cursor_fixed(&cursor, 2);
    if (version < 2 || version > 5)
        cg_cursor_fail(&cursor);
    unit.version = (uint8_t)version;
    if (version == 5 && cg_cursor_fixed(&cursor, 1) != DW_UT_compile)
        cg_cursor_fail(&cursor);
    if (version == 5)
        unit.address_size = (uint8_t)cg_cursor_fixed(&cursor, 1);
    uint64_t table = cg_cursor_fixed(&cursor, unit.offset_size);
    if (version < 5)
        unit.address_size = (uint8_t)cg_cursor_fixed(&cursor, 1);
    if (!unit.address_size || unit.address_size > sizeof(uint64_t))
        cg_cursor_fail(&cursor);
    if (cursor.has_failed)
        return;
    ARRAY_PUSH(&dwarf->file.context->module_arena, dwarf->units, unit);
    find_abbreviations(reader, table);
    read_entries(reader, &cursor, table);
    read_lines_and_scopes(dwarf, &dwarf->units.items[dwarf->units.count - 1]);
}

Dwarf *cg_dwarf_read(const Image *image, const char *name) {
    CgArena *arena = &image->context->module_arena;
    Dwarf *dwarf = ARENA_NEW(arena, Dwarf, 1);
    *dwarf = (Dwarf){.file = cg_cursor_find_sections(image, name), .image = image};
    ARRAY_PUSH(arena, dwarf->files, (SourceFileNames){"?", "?"});
    ARRAY_PUSH(arena, dwarf->units, (EntryUnit){0});
    ARRAY_PUSH(arena, dwarf->entries, (DwarfEntry){0});
    EntryReader reader = {.dwarf = dwarf};
    for (DwarfCursor section = cg_cursor_at(&dwarf->file, DEBUG_INFO, 0); cursor_has_more(&section);)
        read_unit(&reader, &section);
    cg_dwarf_sort_lines(dwarf);
    cg_dwarf_read_frames(dwarf);
    return dwarf;
}

// ---- Questions ----

const EntryAttribute *cg_entry_own(const Dwarf *dwarf, EntryId entry, uint32_t name) {
    const DwarfEntry *owner = &dwarf->entries.items[entry];
    for (uint32_t i = owner->first_attribute; i < owner->first_attribute + owner->attribute_count; i++)
        if (dwarf->attributes.items[i].name == name)
            return &dwarf->attributes.items[i];
    return NULL;
}

EntryId cg_entry_at(const Dwarf *dwarf, uint64_t offset) {
    EntryId at;
    SEARCH_SORTED(at, dwarf->entries.count, !at || dwarf->entries.items[at].offset < offset);
    return at < dwarf->entries.count && dwarf->entries.items[at].offset == offset ? at : 0;
}

static EntryId referred_to(const Dwarf *dwarf, const EntryAttribute *attribute) {
    return attribute && attribute->holds == HOLDS_REFERENCE ? cg_entry_at(dwarf, attribute->number) : 0;
}

const EntryAttribute *cg_entry_attribute(const Dwarf *dwarf, EntryId entry, uint32_t name) {
    enum { MOST_ORIGINS = 4 }; // damaged entries may refer to each other in a circle
    for (uint32_t depth = 0; entry && depth < MOST_ORIGINS; depth++) {
        const EntryAttribute *found = cg_entry_own(dwarf, entry, name);
        if (found)
            return found;
        const EntryAttribute *origin = cg_entry_own(dwarf, entry, DW_AT_abstract_origin);
        entry = referred_to(dwarf, origin ? origin : cg_entry_own(dwarf, entry, DW_AT_specification));
    }
    return NULL;
}

uint64_t cg_entry_number(const Dwarf *dwarf, EntryId entry, uint32_t name, uint64_t otherwise) {
    const EntryAttribute *found = cg_entry_attribute(dwarf, entry, name);
    bool is_number =
        found && (found->holds == HOLDS_NUMBER || found->holds == HOLDS_ADDRESS || found->holds == HOLDS_OFFSET);
    return is_number ? found->number : otherwise;
}

EntryId cg_entry_reference(const Dwarf *dwarf, EntryId entry, uint32_t name) {
    return referred_to(dwarf, cg_entry_attribute(dwarf, entry, name));
}

const char *cg_entry_name(const Dwarf *dwarf, EntryId entry) {
    const EntryAttribute *name = cg_entry_attribute(dwarf, entry, DW_AT_name);
    return name && name->holds == HOLDS_STRING ? name->string : "";
}
