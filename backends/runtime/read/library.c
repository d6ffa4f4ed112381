#include "read/library.h"

#include "read/read.h"

#include <string.h>

enum { NAME_ASKED = 1, NAME_WITHHELD };

static Span span_of_name(const char *name) {
    return (Span){name, (uint32_t)strlen(name)};
}

static NameEntry *entry_for(Context *context, const char *name) {
    CgArena *arena = &context->module_arena;
    return cg_name_table_enter(&context->library->settled, arena,
                               span_of_name(cg_arena_text(arena, name, strlen(name))));
}

bool cg_library_supply(Context *context, const char *name) {
    Library *library = context->library;
    SymbolId known = library ? cg_module_find(context, name) : 0;
    if (!library || (known && module_symbol(context, known)->defined))
        return false;
    NameEntry *entry = entry_for(context, name);
    if (entry->number)
        return false;
    entry->number = NAME_ASKED;
    const char *file = NULL;
    size_t length = 0;
    const char *text = library->find(library->finder, name, &file, &length);
    for (uint32_t i = 0; text && i < library->texts.count; i++)
        text = text == library->texts.items[i] ? NULL : text;
    if (!text)
        return false;
    ARRAY_PUSH(&context->module_arena, library->texts, text);
    library->is_being_read = true;
    cg_module_read(context, file, text, length);
    library->is_being_read = false;
    return true;
}

void cg_library_withhold(Context *context, const char *name) {
    if (context->library)
        entry_for(context, name)->number = NAME_WITHHELD;
}

bool cg_library_is_withheld(const Context *context, const char *name) {
    const NameEntry *entry = cg_name_table_find(&context->library->settled, span_of_name(name));
    return entry && entry->number == NAME_WITHHELD;
}
