#include "ir/additions.h"

#include "machine/linked_names.h"

#include <string.h>

void cg_additions_start(Context *context) {
    context->additions = ARENA_NEW(&context->function_arena, Additions, 1);
}

static SymbolId add(Context *context, Symbol symbol, Span key) {
    Additions *additions = context->additions;
    ARRAY_PUSH(&context->function_arena, additions->symbols, symbol_located(context->machine, symbol));
    ARRAY_PUSH(&context->function_arena, additions->keys, key);
    return FIRST_ADDED_SYMBOL + additions->symbols.count - 1;
}

// Adds the symbol unless the function has one of the same kind, target and `contents`, which together make its key.
static SymbolId add_once(Context *context, Symbol symbol, Span contents) {
    const uint32_t head[] = {symbol.kind, symbol.target};
    uint32_t length = (uint32_t)sizeof head + contents.length;
    char *bytes = cg_arena_reserve(&context->function_arena, length, 1);
    memcpy(bytes, head, sizeof head);
    memcpy(bytes + sizeof head, contents.text, contents.length);
    Span key = {bytes, length};
    NameEntry *entry = cg_name_table_enter(&context->additions->by_key, &context->function_arena, key);
    if (!entry->number)
        entry->number = add(context, symbol, key);
    return entry->number;
}

SymbolId cg_additions_routine(Context *context, const char *name) {
    // The program may define the routine under the name that the machine's libraries have for it.
    SymbolId id = cg_module_find_any(context, cg_name_linked(context->machine, name));
    if (!id || !module_symbol(context, id)->defined)
        id = cg_module_find_any(context, name);
    if (id)
        return id;
    Symbol routine = {.name = cg_arena_text(&context->function_arena, name, strlen(name)), .kind = SYMBOL_FUNCTION};
    return add_once(context, routine, cg_span_of(name));
}

SymbolId cg_additions_private(Context *context, SymbolKind kind, const char *stem) {
    return add(context, symbol_private(kind, stem), (Span){0});
}

SymbolId cg_additions_constant(Context *context, uint8_t *bytes, uint32_t size) {
    Symbol constant = symbol_private(SYMBOL_DATA, "constant");
    constant.constant = true;
    constant.alignment = size & (0 - size);
    constant.size = constant.byte_count = size;
    constant.bytes = bytes;
    return add_once(context, constant, (Span){(const char *)bytes, size});
}

SymbolId cg_additions_block_label(Context *context, SymbolId function, Span block, bool is_own, uint32_t line) {
    Symbol label = symbol_private(SYMBOL_LABEL, "block");
    label.target = function;
    label.defined = is_own;
    label.line = line;
    return add_once(context, label, block);
}

void cg_additions_leave_unused(Context *context, SymbolId label) {
    ARRAY_PUSH(&context->function_arena, context->additions->unused_labels, label);
}

// ---- Merging ----

// The fixups are left for later, since they may name symbols that are not merged yet.
static SymbolId copy_private(Context *context, Symbol symbol) {
    if (!symbol.defined)
        cg_fail_at(&context->failure, symbol.line, "the address of a block of another function is not supported");
    symbol.name = cg_module_unique_name(context, symbol.name);
    if (symbol.bytes)
        symbol.bytes = cg_arena_copy(&context->module_arena, symbol.bytes, symbol.byte_count, 1);
    memset(&symbol.fixups, 0, sizeof symbol.fixups);
    return cg_module_add(context, symbol);
}

static SymbolId merge_symbol(Context *context, const Symbol *symbol, Span key) {
    if (symbol->kind == SYMBOL_FUNCTION)
        return cg_module_routine(context, symbol->name);
    if (!key.length)
        return copy_private(context, *symbol);
    const NameEntry *known = cg_name_table_find(&context->module->shared, key);
    if (known)
        return known->number;
    SymbolId id = copy_private(context, *symbol);
    key.text = cg_arena_text(&context->module_arena, key.text, key.length);
    cg_name_table_enter(&context->module->shared, &context->module_arena, key)->number = id;
    return id;
}

static void copy_fixups(Context *context, Symbol *to, const Symbol *from, const SymbolId *merged) {
    ARRAY_RESERVE(&context->module_arena, to->fixups, from->fixups.count);
    for (uint32_t i = 0; i < from->fixups.count; i++) {
        DataFixup fixup = from->fixups.items[i];
        fixup.symbol = additions_merged_id(merged, fixup.symbol);
        fixup.relative_to = additions_merged_id(merged, fixup.relative_to);
        to->fixups.items[to->fixups.count++] = fixup;
    }
}

const SymbolId *cg_additions_merge(Context *context, const Additions *additions) {
    const Symbol *symbols = additions->symbols.items;
    SymbolId *merged = ARENA_NEW(&context->function_arena, SymbolId, additions->symbols.count);
    for (uint32_t i = 0; i < additions->symbols.count; i++)
        merged[i] = merge_symbol(context, &symbols[i], additions->keys.items[i]);
    for (uint32_t i = 0; i < additions->symbols.count; i++)
        copy_fixups(context, module_symbol(context, merged[i]), &symbols[i], merged);
    for (uint32_t i = 0; i < additions->unused_labels.count; i++)
        module_symbol(context, additions_merged_id(merged, additions->unused_labels.items[i]))->kind = SYMBOL_ALIAS;
    return merged;
}
