#include "emit/frame_notes.h"

// ---- Which functions, and in which section ----

static bool is_wanted_at_run_time(const Printer *printer, const Symbol *function) {
    return function->has_unwind_table && !printer->is_for_image;
}

// A debugger has to get through all of the program. An assembler wants one choice of section for the whole file.
static void choose_section(Printer *printer) {
    const Module *module = printer->context->module;
    bool is_loaded = false;
    for (uint32_t i = 0; i < module->files.count; i++)
        printer->describes_all_frames |= properties_find(&module->files.items[i]->flags, "Debug Info Version") != NULL;
    for (SymbolId id = 1; id < module->symbols.count && !is_loaded; id++)
        is_loaded = is_wanted_at_run_time(printer, &module->symbols.items[id]);
    if (printer->describes_all_frames && !is_loaded)
        cg_printer_string(printer, "\t.cfi_sections .debug_frame\n");
    printer->has_frame_section = true;
}

static bool is_described(Printer *printer, const Code *code) {
    if (!printer->is_for_image && !printer->context->machine->syntax->takes_frame_directives)
        return false;
    if (!printer->has_frame_section)
        choose_section(printer);
    return printer->describes_all_frames || module_symbol(printer->context, code->symbol)->has_unwind_table;
}

// ---- Rules ----

static void print_note(Printer *printer, const char *directive, uint32_t count, int64_t first, int64_t second) {
    cg_printer_string(printer, "\t.cfi_");
    cg_printer_string(printer, directive);
    for (uint32_t i = 0; i < count; i++) {
        cg_printer_string(printer, i ? ", " : " ");
        cg_printer_integer(printer, i ? second : first);
    }
    printer_character(printer, '\n');
}

static void print_address_byte(const FrameNotes *notes, const UnwindRule *rule, uint32_t byte) {
    Printer *printer = notes->printer;
    printer_character(printer, '(');
    cg_printer_string(printer, cg_symbols_spell_pointer(printer, notes->code->frame->fixed_symbol, 0, rule->offset));
    cg_printer_string(printer, ")>>");
    cg_printer_integer(printer, 8 * (int64_t)(printer->context->machine->big_endian ? 3 - byte : byte));
    cg_printer_string(printer, "&255");
}

static void print_as_bytes(const FrameNotes *notes, const UnwindRule *rule) {
    Printer *printer = notes->printer;
    const Machine *machine = printer->context->machine;
    DwarfBytes out = dwarf_bytes_for(&printer->context->function_arena, machine->big_endian, machine->pointer_bits);
    cg_unwind_encode(&out, machine, rule);
    uint32_t known = out.bytes.count - (rule->kind == UNWIND_IN_FIXED_FRAME ? 4 : 0);
    for (uint32_t i = 0; i < out.bytes.count; i++) {
        cg_printer_string(printer, i ? ", " : "\t.cfi_escape ");
        if (i < known)
            cg_printer_integer(printer, out.bytes.items[i]);
        else
            print_address_byte(notes, rule, i - known);
    }
    printer_character(printer, '\n');
}

// `old` is NULL on entry.
static void print_rule(const FrameNotes *notes, const UnwindRule *rule, const UnwindRule *old) {
    Printer *printer = notes->printer;
    // Only our own assembler takes an address among the bytes.
    if (rule->kind == UNWIND_LOST || (rule->kind == UNWIND_IN_FIXED_FRAME && !printer->is_for_image))
        print_note(printer, "undefined", 1, rule->column, 0);
    else if (cg_unwind_needs_expression(rule))
        print_as_bytes(notes, rule);
    else if (rule->column == FRAME_COLUMN && old && !cg_unwind_needs_expression(old) && old->base == rule->base)
        print_note(printer, "def_cfa_offset", 1, rule->offset, 0);
    else if (rule->column == FRAME_COLUMN)
        print_note(printer, "def_cfa", 2, rule->base, rule->offset);
    else if (rule->kind == UNWIND_IN_FRAME)
        print_note(printer, "offset", 2, rule->column, rule->offset);
    else if (rule->kind == UNWIND_IN_REGISTER)
        print_note(printer, "register", 2, rule->column, rule->base);
    else if (old) // To restore is to go back to the rule on entry, and a shared ending starts with registers saved.
        print_note(printer, notes->code->routine ? "same_value" : "restore", 1, rule->column, 0);
}

// ---- Rows ----

// An epilogue in the middle of a function is followed by more of its body, whose row is worth remembering.
void cg_frame_notes_change_to(FrameNotes *notes, const UnwindRow *row) {
    const UnwindRow *old = notes->row;
    notes->row = row;
    if (row == notes->remembered) {
        print_note(notes->printer, "restore_state", 0, 0, 0);
        notes->remembered = NULL;
        return;
    }
    if (!notes->remembered && old->last_start > notes->position) {
        print_note(notes->printer, "remember_state", 0, 0, 0);
        notes->remembered = old;
    }
    for (uint32_t i = 0; i < row->count; i++)
        if (!unwind_rules_agree(&row->rules[i], &old->rules[i]))
            print_rule(notes, &row->rules[i], &old->rules[i]);
}

// `simple` stops the assembler from starting with rules of its own, which need not be those of this description.
FrameNotes cg_frame_notes_begin(Printer *printer, const Code *code) {
    if (!is_described(printer, code))
        return (FrameNotes){0};
    const Machine *machine = printer->context->machine;
    FrameNotes notes = {.printer = printer, .code = code, .rows = cg_unwind_find_rows(code)};
    notes.row = notes.rows.on_entry;
    print_note(printer, "startproc simple", 0, 0, 0);
    uint16_t return_column = notes.row->rules[RETURN_RULE].column;
    if (return_column != machine->registers->registers[machine->calls->return_address].dwarf_number)
        print_note(printer, "return_column", 1, return_column, 0);
    for (uint32_t i = 0; i < notes.row->count; i++)
        print_rule(&notes, &notes.row->rules[i], NULL);
    notes.sites = code->has_landings ? cg_call_sites_begin(printer, code) : NULL;
    return notes;
}

void cg_frame_notes_end(const FrameNotes *notes) {
    if (notes->sites)
        cg_call_sites_end_code(notes->sites);
    if (notes->row)
        print_note(notes->printer, "endproc", 0, 0, 0);
}
