// Memory is scarce on small machines, so a value is written only if its row does not have it already. The exception is
// an input: a report shows the slots that its case has written.
#include "hardware/script.h"

#include <string.h>

Script cg_script_new(const Rig *rig, bool has_addresses) {
    return (Script){.rig = rig,
                    .has_addresses = has_addresses,
                    .before = ARENA_NEW(rig->arena, SlotValue, rig->slots.count),
                    .is_known = ARENA_NEW(rig->arena, bool, rig->slots.count),
                    .masks = ARENA_NEW(rig->arena, uint64_t, rig->slots.count)};
}

void cg_script_clear(Script *script) {
    script->orders.count = script->values.count = script->texts.count = 0;
    memset(script->is_known, 0, script->rig->slots.count * sizeof *script->is_known);
}

// A byte of a memory that counts words takes several instructions to load.
uint32_t cg_script_order_bytes(const Rig *rig) {
    uint32_t word = 1U << space_shift(rig->machine->spaces, 0), last = script_row(rig, rig->slots.count, ROW_BEFORE);
    uint32_t bytes = last <= UINT8_MAX ? 1 : last <= UINT16_MAX ? 2 : 4;
    return bytes > word ? bytes : word;
}

uint32_t cg_script_bytes(const Script *script) {
    return script->orders.count * cg_script_order_bytes(script->rig) + script->values.count * script->rig->unit +
           script->texts.count;
}

void cg_script_order(Script *script, ScriptOrder order) {
    ARRAY_PUSH(script->rig->arena, script->orders, order);
}

void cg_script_text(Script *script, const char *text, size_t length) {
    for (size_t i = 0; i <= length; i++)
        ARRAY_PUSH(script->rig->arena, script->texts, i < length ? text[i] : '\0');
}

// A label's address is written with nothing added, since not every relocation of one can have an addend.
static void write_word(Script *script, const HardwareTrial *trial, uint32_t offset, SlotValue value) {
    const Rig *rig = script->rig;
    if (value.anchor)
        cg_script_order(script, value.anchor == ANCHOR_STATE ? ORDER_NEAR : ORDER_BIAS);
    if (value.anchor > ANCHOR_STATE)
        ARRAY_PUSH(rig->arena, script->values, (ScriptValue){.trial = trial, .anchor = (Anchor)value.anchor});
    ARRAY_PUSH(rig->arena, script->orders, offset);
    ARRAY_PUSH(rig->arena, script->values, (ScriptValue){.number = slot_value_addend(rig, value)});
}

static void write_before(Script *script, const HardwareTrial *trial, uint32_t slot, SlotValue value) {
    write_word(script, trial, script_row(script->rig, slot, ROW_BEFORE), value);
    script->before[slot] = value;
    script->is_known[slot] = value.anchor <= ANCHOR_STATE;
}

static bool holds_already(const Script *script, uint32_t slot, SlotValue value) {
    return script->is_known[slot] && slot_values_equal(script->before[slot], value);
}

static void write_mask(Script *script, uint32_t slot, uint64_t mask) {
    if (script->masks[slot] != mask)
        write_word(script, NULL, script_row(script->rig, slot, ROW_MASK), (SlotValue){.number = mask});
    script->masks[slot] = mask;
}

// The bits of a slot that lie beyond its register are always 0.
static void write_seeded(Script *script, uint32_t slot, Dice *dice) {
    const Rig *rig = script->rig;
    uint32_t bits = slot < rig->first_memory_slot ? rig->slots.items[slot].span.width : rig->unit_bits;
    uint64_t number = cg_dice_roll(dice) & bits_mask(bits);
    write_before(script, NULL, slot, (SlotValue){.number = number ? number : 1});
}

void cg_script_fill(Script *script, Dice *dice) {
    for (uint32_t slot = 0; slot < script->rig->slots.count; slot++)
        write_seeded(script, slot, dice);
}

void cg_script_refresh(Script *script, Dice *dice) {
    for (uint32_t slot = 0, count = 0; slot < script->rig->slots.count && count < MOST_REFRESHED; slot++) {
        if (holds_already(script, slot, (SlotValue){0})) {
            write_seeded(script, slot, dice);
            count++;
        }
    }
}

#define FOR_EACH_CHECK(found)                                                                                          \
    for (const SlotCheck *check = (found)->checks; check < (found)->checks + (found)->count; check++)

// These come before the case's own orders start, so that its report does not show them.
static void write_settings(Script *script, const HardwareTrial *trial, const TrialCase *next) {
    FOR_EACH_CHECK (next)
        if (check->role == SLOT_SETTING && !holds_already(script, check->slot, check->before))
            write_before(script, trial, check->slot, check->before);
}

static void write_case(Script *script, const HardwareTrial *trial, const TrialCase *found) {
    const Rig *rig = script->rig;
    // Its registers are those of the case before, but not its memory.
    for (uint32_t slot = rig->first_memory_slot; slot < rig->slots.count; slot++)
        write_mask(script, slot, bits_mask(rig->unit_bits));
    FOR_EACH_CHECK (found) {
        if (check->role == SLOT_INPUT)
            write_before(script, trial, check->slot, check->before);
        write_mask(script, check->slot, check->mask);
    }
    cg_script_order(script, ORDER_RUN);
    FOR_EACH_CHECK (found) {
        bool is_unchanged = check->role == SLOT_OUTPUT ? holds_already(script, check->slot, check->after)
                                                       : slot_values_equal(check->before, check->after);
        if (check->mask && !is_unchanged)
            write_word(script, trial, script_row(rig, check->slot, ROW_WANTED), check->after);
    }
}

void cg_script_trial(Script *script, const HardwareTrial *trial, uint32_t case_count) {
    const Rig *rig = script->rig;
    write_settings(script, trial, trial->cases);
    cg_script_order(script, ORDER_TRIAL);
    cg_script_text(script, trial->text, strlen(trial->text));
    if (script->has_addresses)
        ARRAY_PUSH(rig->arena, script->values, (ScriptValue){.trial = trial});
    for (uint32_t slot = 0; slot < rig->slots.count; slot++) {
        script->masks[slot] = bits_mask(rig->unit_bits);
        if (rig->slots.items[slot].is_junk)
            write_mask(script, slot, 0);
    }
    for (uint32_t i = 0; i < case_count; i++) {
        write_case(script, trial, &trial->cases[i]);
        trial->cases[i].bytes = cg_script_bytes(script) + cg_script_order_bytes(rig);
        if (i + 1 < case_count)
            write_settings(script, trial, &trial->cases[i + 1]);
        cg_script_order(script, ORDER_CHECK);
    }
}
