// Finds the symbols that a function names, without reading its instructions.
#include "read/read.h"

#include "read/reader.h"

#include <ctype.h>
#include <string.h>

static uint32_t name_length(const char *text) {
    uint32_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_.$-", text[length])))
        length++;
    return length;
}

// Debug information must not change what is found. Its records are lines of their own, or in older IR calls.
static bool starts_debug_record(const char *text) {
    return *text == '#' ? strncmp(text, "#dbg_", 5) == 0 : strncmp(text, "@llvm.dbg.", 10) == 0;
}

void cg_function_skim(const Context *context, SymbolId function, SymbolVisitor *visit, void *visitor) {
    const FunctionSource *source = module_symbol(context, function)->source;
    const char *text = source->start.at;
    for (uint32_t lines = 0; lines < source->line_count && *(text += strcspn(text, "@#\n")); text++) {
        lines += *text == '\n';
        if (starts_debug_record(text))
            text += strcspn(text, "\n") - 1;
        const NameEntry *entry =
            *text == '@' ? cg_name_table_find(&source->file->globals, (Span){text + 1, name_length(text + 1)}) : NULL;
        const Global *global = entry ? entry->pointer : NULL;
        if (global && global->symbol)
            visit(visitor, global->symbol);
    }
}
