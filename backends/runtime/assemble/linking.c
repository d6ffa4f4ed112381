// Joins the symbols of the files with each other, and with those of the compiled program.
#include "assemble/assembler.h"

#include "machine/linked_names.h"
#include "read/library.h"

#include <string.h>

// A line that is tried as one instruction and then read as another leaves symbols behind, but no terms.
static void note_mentions(const Assembler *assembler) {
    for (uint32_t i = 0; i < assembler->terms.count; i++)
        if (assembler->terms.items[i].op == OP_SYMBOL)
            assembler->terms.items[i].symbol->is_mentioned = true;
}

// ---- What the compiler must keep ----

// What the IR calls a name of the assembly, or NULL.
static const char *name_in_ir(Context *context, const char *name) {
    const char *prefix = context->machine->syntax->texts[SYNTAX_SYMBOL_PREFIX];
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return NULL;
    name += strlen(prefix);
    SymbolId id = cg_module_find(context, name);
    return id && module_symbol(context, id)->defined ? name : cg_name_usual(context->machine, name);
}

static void retain(Context *context, const char *name, bool is_needed) {
    if (!(name = name_in_ir(context, name)))
        return;
    if (is_needed)
        cg_library_supply(context, name);
    SymbolId id = cg_module_find(context, name);
    if (id)
        module_symbol(context, id)->retained = true;
}

// Start-up code may be C, whose function then has the SymbolPrefix.
static void retain_entry(Assembler *assembler) {
    Context *context = assembler->context;
    retain(context, ENTRY_NAME, true);
    if (*context->machine->assembler->entry)
        retain(context, context->machine->assembler->entry, true);
    for (uint32_t i = 0; i < assembler->symbols.count; i++)
        if (assembler->symbols.items[i]->mark && strcmp(assembler->symbols.items[i]->name, ENTRY_NAME) == 0)
            return;
    SymbolId id = cg_module_find(context, ENTRY_NAME);
    if (id)
        module_symbol(context, id)->retained = true;
}

void cg_assembler_retain_mentioned(Assembler *assembler) {
    for (uint32_t i = 0; i < assembler->symbols.count; i++) {
        const AsmSymbol *symbol = assembler->symbols.items[i];
        const char *name = name_in_ir(assembler->context, symbol->name);
        if (name && symbol->mark && symbol->binding == BINDING_GLOBAL)
            cg_library_withhold(assembler->context, name);
        else if (name && symbol->mark && symbol->binding == BINDING_WEAK)
            cg_library_note_fallback(assembler->context, name);
    }
    retain_entry(assembler);
    note_mentions(assembler);
    for (uint32_t i = 0; i < assembler->symbols.count; i++) {
        const AsmSymbol *symbol = assembler->symbols.items[i];
        if (symbol->binding != BINDING_LOCAL || (!symbol->mark && symbol->is_mentioned))
            retain(assembler->context, symbol->name, !symbol->mark || symbol->is_mentioned);
    }
}

// ---- Definitions ----

// Of two common symbols, the larger serves both.
static bool overrides(const Assembler *assembler, const AsmSymbol *symbol, const AsmSymbol *rival) {
    const AsmTerm *terms = assembler->terms.items;
    return symbol->binding == BINDING_GLOBAL ||
           (symbol->is_common && rival->is_common && terms[symbol->size].op == OP_CONSTANT &&
            terms[rival->size].op == OP_CONSTANT && terms[symbol->size].number > terms[rival->size].number);
}

static void enter_global(Assembler *assembler, AsmSymbol *symbol) {
    NameEntry *entry = cg_name_table_enter(&assembler->globals, assembler->arena, cg_span_of(symbol->name));
    const AsmSymbol *rival = entry->pointer;
    if (rival && rival->binding == BINDING_GLOBAL && symbol->binding == BINDING_GLOBAL)
        cg_assembler_refuse_double(assembler, rival, &symbol->mark->origin);
    if (!rival || overrides(assembler, symbol, rival))
        entry->pointer = symbol;
}

static void provide(Assembler *assembler, const TextPair *provided) {
    assembler->file = (AsmFile){0};
    assembler->origin = (AsmOrigin){.owner = provided->text, .text = cg_span_of(provided->meaning)};
    Cursor text = cursor_of_span(assembler->origin.text);
    TermId value = cg_expression_read(assembler, &text);
    if (!value || !cg_scan_is_finished(&text))
        cg_assembler_fail(assembler, &assembler->origin, "the description gives this symbol no expression");
    AsmSymbol *symbol = cg_assembler_symbol(assembler, cg_span_of(provided->text));
    symbol->binding = BINDING_WEAK;
    cg_assembler_define(assembler, symbol, value);
    enter_global(assembler, symbol);
}

// The description's symbols are defined only for a program that names them and has none of its own.
static void provide_wanted(Assembler *assembler) {
    note_mentions(assembler);
    for (uint32_t i = 0; i < assembler->symbols.count; i++) {
        const AsmSymbol *symbol = assembler->symbols.items[i];
        if (symbol->mark || !symbol->is_mentioned || cg_name_table_find(&assembler->globals, cg_span_of(symbol->name)))
            continue;
        for (const TextPair *provided = assembler->context->machine->assembler->symbols; provided->text; provided++)
            if (strcmp(provided->text, symbol->name) == 0)
                provide(assembler, provided);
    }
}

// A syntax that has no weak symbols cannot say that the compiled code may do without one.
static bool is_weak_only_in_ir(Context *context, const AsmSymbol *symbol) {
    const char *name = *context->machine->syntax->texts[SYNTAX_WEAK] ? NULL : name_in_ir(context, symbol->name);
    SymbolId id = name ? cg_module_find(context, name) : 0;
    return id && module_symbol(context, id)->linkage == LINKAGE_WEAK && !module_symbol(context, id)->defined;
}

void cg_assembler_link(Assembler *assembler) {
    for (uint32_t i = 0; i < assembler->symbols.count; i++)
        if (assembler->symbols.items[i]->mark && assembler->symbols.items[i]->binding != BINDING_LOCAL)
            enter_global(assembler, assembler->symbols.items[i]);
    provide_wanted(assembler);
    for (uint32_t i = 0; i < assembler->symbols.count; i++) {
        AsmSymbol *symbol = assembler->symbols.items[i];
        const NameEntry *entry = cg_name_table_find(&assembler->globals, cg_span_of(symbol->name));
        if (entry && (!symbol->mark || symbol->binding != BINDING_LOCAL))
            symbol->definition = entry->pointer;
        else if (!symbol->mark && is_weak_only_in_ir(assembler->context, symbol))
            symbol->binding = BINDING_WEAK;
    }
    assembler->pass++;
}
