// The symbol table, and the rules by which the symbols of several files become one program.
#include "read/reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

ModuleIndex *cg_module_index(Context *context) {
    CgArena *arena = &context->module_arena;
    if (!context->module) {
        Module *module = ARENA_NEW(arena, Module, 1);
        module->index = ARENA_NEW(arena, ModuleIndex, 1);
        cg_lexicon_fill(&module->index->lexicon);
        ARRAY_PUSH(arena, module->symbols, (Symbol){.name = ""});
        context->module = module;
    }
    return context->module->index;
}

static Span span_of(const char *name) {
    return (Span){name, (uint32_t)strlen(name)};
}

static SymbolId find_any(const Context *context, const char *name) {
    const NameEntry *entry =
        context->module ? cg_name_table_find(&context->module->index->symbols, span_of(name)) : NULL;
    return entry ? entry->number : 0;
}

static void set_name(Context *context, SymbolId id, const char *name) {
    module_symbol(context, id)->name = name;
    cg_name_table_enter(&cg_module_index(context)->symbols, &context->module_arena, span_of(name))->number = id;
}

static SymbolId add_symbol(Context *context, Symbol symbol) {
    cg_module_index(context);
    ARRAY_PUSH(&context->module_arena, context->module->symbols, symbol);
    SymbolId id = context->module->symbols.count - 1;
    set_name(context, id, symbol.name);
    return id;
}

static const char *unique_name(Context *context, const char *stem) {
    size_t size = strlen(stem) + sizeof ".4294967295";
    char *name = cg_arena_reserve(&context->module_arena, size, 1);
    do {
        (void)snprintf(name, size, "%s.%" PRIu32, stem, ++cg_module_index(context)->next_suffix);
    } while (find_any(context, name));
    return name;
}

static bool is_visible(const Symbol *symbol) {
    return symbol->linkage != LINKAGE_INTERNAL && symbol->linkage != LINKAGE_PRIVATE;
}

SymbolId cg_module_find(const Context *context, const char *name) {
    SymbolId id = find_any(context, name);
    return id && is_visible(module_symbol(context, id)) ? id : 0;
}

// An internal symbol of that name may have been printed already, so it is too late to rename it. C reserves the names
// of library functions, and one that a program defines anyway is taken to be the routine.
SymbolId cg_module_routine(Context *context, const char *name) {
    SymbolId id = find_any(context, name);
    if (id)
        return id;
    name = cg_arena_text(&context->module_arena, name, strlen(name));
    return add_symbol(context, (Symbol){.name = name, .kind = SYMBOL_FUNCTION});
}

SymbolId cg_module_add_private(Context *context, SymbolKind kind, const char *stem) {
    const char *name = unique_name(context, stem);
    return add_symbol(context,
                      (Symbol){.name = name, .kind = kind, .linkage = LINKAGE_PRIVATE, .defined = true, .local = true});
}

// Of two symbols with one name, the stronger stays.
typedef enum { WEAK_REFERENCE, REFERENCE, WEAK_DEFINITION, COMMON_DEFINITION, DEFINITION } Strength;

static Strength strength_of(const Symbol *symbol) {
    if (symbol->linkage == LINKAGE_WEAK)
        return symbol->defined ? WEAK_DEFINITION : WEAK_REFERENCE;
    if (symbol->linkage == LINKAGE_COMMON)
        return COMMON_DEFINITION;
    return symbol->defined ? DEFINITION : REFERENCE;
}

// Data may still refer to the blocks of a function that lost, though nothing will jump to them.
static void retire_labels(Context *context, const FunctionSource *source) {
    for (uint32_t i = 0; source && i < source->addressed.count; i++)
        module_symbol(context, source->addressed.items[i].symbol)->kind = SYMBOL_ALIAS;
}

static bool merge(Context *context, Symbol *old, Symbol symbol) {
    bool in_one_file = old->file == symbol.file && old->defined && symbol.defined; // as @x and @"\01x"
    if (in_one_file || (strength_of(old) == DEFINITION && strength_of(&symbol) == DEFINITION))
        cg_fail_at(&context->failure, symbol.line, "@%s is already defined at %s:%" PRIu32, old->name, old->file,
                   old->line);
    if (old->per_thread != symbol.per_thread)
        cg_fail_at(&context->failure, symbol.line, "@%s is thread-local in one file and not in another", old->name);
    Symbol loser = symbol;
    bool wins = strength_of(&symbol) > strength_of(old);
    if (wins) {
        retire_labels(context, old->source);
        loser = *old;
        *old = symbol;
    }
    old->local |= loser.local;
    old->retained |= loser.retained;
    old->returns_twice |= loser.returns_twice;
    if (old->visibility == VISIBILITY_DEFAULT || loser.visibility == VISIBILITY_HIDDEN)
        old->visibility = loser.visibility;
    return wins;
}

SymbolId cg_module_link(Context *context, Symbol symbol, bool *wins) {
    SymbolId id = find_any(context, symbol.name);
    if (id && !is_visible(&symbol)) {
        symbol.name = unique_name(context, symbol.name);
    } else if (id && !is_visible(module_symbol(context, id))) {
        set_name(context, id, unique_name(context, symbol.name));
    } else if (id) {
        *wins = merge(context, module_symbol(context, id), symbol) && symbol.defined;
        return id;
    }
    *wins = symbol.defined;
    return add_symbol(context, symbol);
}
