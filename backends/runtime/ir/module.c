#include "ir/module.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void cg_module_create(Context *context) {
    context->module = ARENA_NEW(&context->module_arena, Module, 1);
    ARRAY_PUSH(&context->module_arena, context->module->symbols, (Symbol){.name = ""});
}

Module *cg_module_copy(const Module *module, CgArena *arena) {
    Module *copy = cg_arena_copy(arena, module, 1, sizeof *module);
    copy->symbols.items = cg_arena_copy(arena, module->symbols.items, module->symbols.count, sizeof(Symbol));
    copy->names.entries = cg_arena_copy(arena, module->names.entries, module->names.capacity, sizeof(NameEntry));
    return copy;
}

SymbolId cg_module_find_any(const Context *context, const char *name) {
    const NameEntry *entry = context->module ? cg_name_table_find(&context->module->names, cg_span_of(name)) : NULL;
    return entry ? entry->number : 0;
}

SymbolId cg_module_find(const Context *context, const char *name) {
    SymbolId id = cg_module_find_any(context, name);
    return id && symbol_is_visible(module_symbol(context, id)) ? id : 0;
}

void cg_module_rename(Context *context, SymbolId id, const char *name) {
    module_symbol(context, id)->name = name;
    cg_name_table_enter(&context->module->names, &context->module_arena, cg_span_of(name))->number = id;
}

SymbolId cg_module_add(Context *context, Symbol symbol) {
    ARRAY_PUSH(&context->module_arena, context->module->symbols, symbol_located(context->machine, symbol));
    SymbolId id = context->module->symbols.count - 1;
    cg_module_rename(context, id, symbol.name);
    return id;
}

const char *cg_module_unique_name(Context *context, const char *stem) {
    size_t size = strlen(stem) + sizeof ".4294967295";
    char *name = cg_arena_reserve(&context->module_arena, size, 1);
    do {
        (void)snprintf(name, size, "%s.%" PRIu32, stem, ++context->module->last_suffix);
    } while (cg_module_find_any(context, name));
    return name;
}

// An internal symbol of that name may have been printed already, so it is too late to rename it. C reserves the names
// of library functions, and one that a program defines anyway is taken to be the routine.
SymbolId cg_module_routine(Context *context, const char *name) {
    SymbolId id = cg_module_find_any(context, name);
    if (id)
        return id;
    name = cg_arena_text(&context->module_arena, name, strlen(name));
    return cg_module_add(context, (Symbol){.name = name, .kind = SYMBOL_FUNCTION});
}

SymbolId cg_module_add_private(Context *context, SymbolKind kind, const char *stem) {
    return cg_module_add(context, symbol_private(kind, cg_module_unique_name(context, stem)));
}
