// Gives the player's tables their contents.
#include "hardware/player.h"

#include "hardware/glue.h"

#include <string.h>

typedef struct {
    uint32_t slot;
    uint64_t field;
    const char *name; // empty for memory
} SlotView;

typedef ARRAY(SlotView) SlotViews;

// ---- Views ----

// The slots of a wide register are named by their bits, as in v3[127:64].
static const char *name_bits(const Rig *rig, const RigPiece *piece, const RigSlot *slot) {
    const char *name = rig_register(rig, piece->physical)->name;
    if (piece->bits <= rig->unit_bits)
        return name;
    size_t size = strlen(name) + sizeof "[65535:65535]";
    char *text = cg_arena_reserve(rig->arena, size, 1);
    (void)snprintf(text, size, "%s[%" PRIu32 ":%d]", name, slot->first_bit + slot->span.width - 1, slot->first_bit);
    return text;
}

static void view_register(const Rig *rig, SlotViews *views, uint32_t index) {
    const RigSlot *slot = &rig->slots.items[index];
    FOR_EACH_PIECE (rig) {
        if (piece->root != slot->root)
            continue;
        uint32_t first = rig_register(rig, piece->physical)->storage - rig_register(rig, piece->root)->storage;
        uint64_t field = bits_mask(piece->bits) << first & bits_mask(slot->span.width);
        ARRAY_PUSH(rig->arena, *views, (SlotView){index, field, name_bits(rig, piece, slot)});
    }
}

// A slot that pads is shown as memory, since a store that has gone astray may change it.
static SlotViews list_views(const Rig *rig) {
    SlotViews views = {0};
    for (uint32_t slot = 0; slot < rig->slots.count; slot++) {
        if (rig->slots.items[slot].root)
            view_register(rig, &views, slot);
        else if (slot != rig->outcome_slot && !rig->slots.items[slot].is_junk)
            ARRAY_PUSH(rig->arena, views, (SlotView){slot, bits_mask(rig->unit_bits), ""});
    }
    for (uint32_t i = 0; i < rig->conditions.count; i++)
        ARRAY_PUSH(rig->arena, views, (SlotView){rig->outcome_slot, 1U << i, rig->conditions.items[i].name});
    ARRAY_PUSH(rig->arena, views, (SlotView){rig->outcome_slot, rig_taken_bit(rig), "taken"});
    return views;
}

uint32_t cg_player_count_views(const Rig *rig) {
    return list_views(rig).count;
}

// ---- Contents ----

// The pointer lasts until a symbol is added.
static Symbol *make_room(const Rig *rig, const char *name, uint64_t size) {
    Symbol *symbol = module_symbol(rig->context, cg_module_find_any(rig->context, name));
    symbol->size = symbol->byte_count = size;
    symbol->bytes = ARENA_NEW(rig->arena, uint8_t, size + 1);
    return symbol;
}

static void put_number(const Rig *rig, uint8_t *bytes, uint32_t size, uint64_t number) {
    for (uint32_t i = 0; i < size; i++)
        bytes[rig->machine->big_endian ? size - 1 - i : i] = (uint8_t)(number >> 8 * i);
}

static void fill_bytes(const Rig *rig, const char *name, const void *bytes, size_t size) {
    Symbol *symbol = make_room(rig, name, size);
    if (size)
        memcpy(symbol->bytes, bytes, size);
}

static void fill_views(const Rig *rig) {
    SlotViews views = list_views(rig);
    uint32_t word = rig->machine->pointer_bits / 8U;
    uint8_t *next = make_room(rig, "test_views", (uint64_t)views.count * VIEW_WORDS * word)->bytes;
    Script names = {.rig = rig};
    for (const SlotView *view = views.items; view < views.items + views.count; view++) {
        put_number(rig, next, word, script_row(rig, view->slot, ROW_BEFORE));
        put_number(rig, next += word, word, rig_slot_offset(rig, view->slot));
        put_number(rig, next += word, rig->unit, view->field);
        next += word;
        cg_script_text(&names, view->name, strlen(view->name));
    }
    fill_bytes(rig, "test_view_names", names.texts.items, names.texts.count);
}

static void fill_values(const Rig *rig, const Script *script) {
    uint8_t *bytes = make_room(rig, "test_values", (uint64_t)script->values.count * rig->unit)->bytes;
    SymbolId table = cg_module_find_any(rig->context, "test_values");
    for (uint32_t i = 0; i < script->values.count; i++) {
        const ScriptValue *value = &script->values.items[i];
        uint64_t offset = (uint64_t)i * rig->unit;
        put_number(rig, bytes + offset, rig->unit, value->number);
        if (!value->trial)
            continue;
        DataFixup fixup = {offset, .symbol = cg_stub_symbol(rig, value->trial, value->anchor),
                           .size = (uint8_t)rig->unit};
        ARRAY_PUSH(rig->arena, module_symbol(rig->context, table)->fixups, fixup);
    }
}

void cg_player_fill_tables(const Player *player, const Script *script) {
    const Rig *rig = player->rig;
    uint32_t size = cg_script_order_bytes(rig);
    uint8_t *orders = make_room(rig, "test_orders", (uint64_t)script->orders.count * size)->bytes;
    for (uint32_t i = 0; i < script->orders.count; i++)
        put_number(rig, orders + (size_t)i * size, size, script->orders.items[i]);
    fill_values(rig, script);
    fill_bytes(rig, "test_texts", script->texts.items, script->texts.count);
    fill_bytes(rig, "table", rig->table, rig->table_space ? TABLE_BYTES : 1);
    fill_views(rig);
}
