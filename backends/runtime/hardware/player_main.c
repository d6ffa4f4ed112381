// If an instruction that the player relies on is broken, the player may not be able to say so. So `main` first tests
// those with code that has no loops and no tables: it stores constants in the state, calls a trial, compares the state
// with constants, and prints by calling putchar with constants.
#include "hardware/player.h"

#include "hardware/trials.h"

#include <stdarg.h>
#include <string.h>

static void write_line(const Player *player, const char *format, ...) PRINTF_LIKE(2, 3);

static void write_line(const Player *player, const char *format, ...) {
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    cg_player_write(player, line);
    cg_text_character(player->text, '\n');
}

static void write_printing(const Player *player, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        write_line(player, "  call $c $i @putchar($i signext %d)", (uint8_t)text[i]);
}

static void write_name(const Player *player, Opcode opcode) {
    Span title = cg_instruction_title(rig_info(player->rig, opcode));
    write_printing(player, title.text, title.length);
}

// ---- The early trials ----

typedef struct {
    const Player *player;
    const HardwareTrial *trial;
    uint32_t serial;    // of the last value that was made
    bool expects_wrong; // of the next comparison
} EarlyWriter;

static const char *name_of(const Player *player, const HardwareTrial *trial, Anchor anchor) {
    return module_symbol(player->rig->context, cg_stub_symbol(player->rig, trial, anchor))->name;
}

// Gives the number in the name of the value.
static uint32_t write_value(EarlyWriter *writer, SlotValue value) {
    const Player *player = writer->player;
    uint32_t n = ++writer->serial;
    if (value.anchor)
        write_line(player, "  %%a%" PRIu32 " = ptrtoint %s @%s to $w", n,
                   value.anchor == ANCHOR_STATE   ? "ptr"
                   : value.anchor == ANCHOR_TABLE ? "$t"
                                                  : "ptr $c",
                   name_of(player, writer->trial, (Anchor)value.anchor));
    else
        write_line(player, "  %%a%" PRIu32 " = add $w 0, 0", n);
    write_line(player, "  %%b%" PRIu32 " = lshr $w %%a%" PRIu32 ", %s", n, n,
               value.anchor == ANCHOR_STATE ? "$z" : "0");
    write_line(player, "  %%v%" PRIu32 " = add $w %%b%" PRIu32 ", %" PRIu64, n, n,
               slot_value_addend(player->rig, value) & bits_mask(player->rig->unit_bits));
    return n;
}

static void write_comparison(EarlyWriter *writer, const SlotCheck *check) {
    const Player *player = writer->player;
    uint32_t n = write_value(writer, check->after);
    write_line(player,
               "  %%all%" PRIu32 " = load volatile $w, ptr getelementptr (i8, ptr @state, $p %" PRIu32 "), align $W", n,
               rig_slot_offset(player->rig, check->slot));
    write_line(player, "  %%actual%" PRIu32 " = and $w %%all%" PRIu32 ", %" PRIu64, n, n, check->mask);
    write_line(player, "  %%agree%" PRIu32 " = icmp eq $w %%actual%" PRIu32 ", %%v%" PRIu32, n, n, n);
    write_line(player, "  br i1 %%agree%" PRIu32 ", label %%on%" PRIu32 ", label %%wrong%s\non%" PRIu32 ":", n, n,
               writer->expects_wrong ? ", !prof !0" : "", n);
    writer->expects_wrong = false;
}

static void write_run(EarlyWriter *writer, const TrialCase *found) {
    const Player *player = writer->player;
    const SlotCheck *end = found->checks + found->count;
    for (const SlotCheck *check = found->checks; check < end; check++)
        if (check->role != SLOT_OUTPUT || player->rig->slots.items[check->slot].span.width < player->rig->unit_bits)
            write_line(player,
                       "  store volatile $w %%v%" PRIu32 ", ptr getelementptr (i8, ptr @state, $p %" PRIu32
                       "), align $W",
                       write_value(writer, check->before), rig_slot_offset(player->rig, check->slot));
    write_line(player, "  call $c void @trial%" PRIu32 "()", writer->trial->number);
}

// Only what is to change is compared, unless that is just the flags. A comparison that also changes its inputs would
// otherwise spoil the checks of other instructions, and pass its own.
static void write_case(EarlyWriter *writer, const TrialCase *found) {
    const Rig *rig = writer->player->rig;
    const EffectFacts *facts = &rig->facts[writer->trial->subject];
    bool compares = !rig_info(rig, writer->trial->subject)->output_count && !facts->jumps && !facts->accessed_bytes;
    write_run(writer, found);
    for (const SlotCheck *check = found->checks; check < found->checks + found->count; check++)
        if (check->mask && (check->role == SLOT_OUTPUT || (compares && check->role == SLOT_INPUT) ||
                            !slot_values_equal(check->before, check->after)))
            write_comparison(writer, check);
}

// The variants of one instruction are announced once.
static bool is_new_name(const Player *player, const TrialList *trials, uint32_t index) {
    return !index || !cg_trials_are_kin(player->rig, trials->items[index - 1]->subject, trials->items[index]->subject);
}

static void write_announcement(const Player *player, Opcode opcode) {
    write_printing(player, " ", 1);
    write_name(player, opcode);
}

// A comparison needs a branch. So each direct jump and branch is announced and run once before anything is compared,
// and one that stops the processor is then the last to be named.
static void write_unchecked_runs(const Player *player, const TrialList *jumps) {
    EarlyWriter writer = {.player = player};
    write_line(player, "define dso_local void @test_early_jumps() $c {");
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < jumps->count && !player->is_quiet; i++) {
            writer.trial = jumps->items[i];
            bool branches = rig_info(player->rig, writer.trial->subject)->properties & INSTRUCTION_BRANCHES;
            if (branches != round)
                continue;
            if (is_new_name(player, jumps, i))
                write_announcement(player, writer.trial->subject);
            write_run(&writer, writer.trial->cases);
        }
    }
    write_line(player, "  ret void }");
}

static void write_rehearsals(const Player *player) {
    static const char heading[] = "trying:";
    const GlueRehearsal *first = player->rehearsals.items;
    uint32_t count = player->rehearsals.count;
    write_line(player, "define dso_local void @test_rehearsals() $c {");
    write_printing(player, heading, count ? strlen(heading) : 0);
    for (uint32_t i = 0; i < count; i++) {
        write_announcement(player, first[i].subject);
        write_line(player, "  call $c void @%s()", module_symbol(player->rig->context, first[i].symbol)->name);
    }
    write_printing(player, "\n", count != 0);
    write_line(player, "  ret void }");
    for (uint32_t i = 0; i < count; i++)
        write_line(player, "declare dso_local void @%s() $c",
                   module_symbol(player->rig->context, first[i].symbol)->name);
}

// A branch that is never taken would pass every comparison that branches on failure. So a branch's first comparison is
// said to fail as a rule, which makes the compiler lay it out the other way round.
static void write_early_trial(const Player *player, const EarlyTrials *early, uint32_t index) {
    const HardwareTrial *trial = early->trials.items[index];
    EarlyWriter writer = {player, trial, 0, rig_info(player->rig, trial->subject)->properties & INSTRUCTION_BRANCHES};
    bool announces =
        !player->is_quiet && !early_is_jump(player->rig, trial) && is_new_name(player, &early->trials, index);
    write_line(player, "define dso_local void @test_early%" PRIu32 "() $c {", trial->number);
    if (announces)
        write_announcement(player, trial->subject);
    for (uint32_t i = 0; i < early_case_count(player->rig, early, trial); i++)
        write_case(&writer, &trial->cases[i]);
    write_line(player, "  ret void\nwrong:");
    write_printing(player, " ", !announces && !player->is_quiet);
    if (!announces)
        write_name(player, trial->subject);
    write_line(player, "  call $c void @test_fail_early()\n  ret void }");
}

// ---- main ----

static void write_calls_by_number(const Player *player, const TrialList *played) {
    write_line(player, "define dso_local void @test_call_by_number($p %%number) $c {");
    for (uint32_t i = 1; i <= played->count && !player->has_indirect_calls; i++) {
        write_line(player, "  %%is%" PRIu32 " = icmp eq $p %%number, %" PRIu32, i, i);
        write_line(player, "  br i1 %%is%" PRIu32 ", label %%do%" PRIu32 ", label %%on%" PRIu32, i, i, i);
        write_line(player, "do%" PRIu32 ": call $c void @trial%" PRIu32 "()\n  ret void\non%" PRIu32 ":", i,
                   played->items[i - 1]->number, i);
    }
    write_line(player, "  ret void }");
}

static void write_main(const Player *player, const TrialList *early) {
    static const char heading[] = "first:", verdict[] = " FAILED\n";
    bool announces = early->count && !player->is_quiet;
    write_line(player, "define dso_local void @test_fail_early() $c {");
    write_printing(player, verdict, strlen(verdict));
    write_line(player, "  store $w 1, ptr @test_failed\n  ret void }");
    write_line(player, "define dso_local signext $i @main() $c {\n  store $w 0, ptr @test_failed");
    write_line(player, "  call $c void @test_rehearsals()");
    write_printing(player, heading, announces ? strlen(heading) : 0);
    write_line(player, "  call $c void @test_early_jumps()");
    for (uint32_t i = 0; i < early->count; i++)
        write_line(player, "  call $c void @test_early%" PRIu32 "()", early->items[i]->number);
    write_printing(player, "\n", announces);
    write_line(player, "  call $c void @test_play()\n  %%failed = load $w, ptr @test_failed");
    write_line(player, "  %%passed = icmp eq $w %%failed, 0\n  br i1 %%passed, label %%right, label %%wrong");
    write_line(player, "right: ret $i 0\nwrong: ret $i 1 }");
}

static void declare_with_labels(const Player *player, const TrialList *trials) {
    for (uint32_t i = 0; i < trials->count; i++)
        for (uint32_t anchor = ANCHOR_NONE; anchor < ANCHOR_COUNT; anchor++)
            if (!anchor || (anchor >= ANCHOR_TAKEN && trials->items[i]->anchors >> anchor & 1))
                write_line(player, "declare dso_local void @%s() $c",
                           name_of(player, trials->items[i], (Anchor)anchor));
}

// The same trial may be in both lists.
static void declare_trials(const Player *player, const TrialList *early, const TrialList *played) {
    for (uint32_t i = 0; i < played->count && !player->has_indirect_calls; i++) {
        uint32_t other = 0;
        while (other < early->count && early->items[other] != played->items[i])
            other++;
        if (other == early->count)
            write_line(player, "declare dso_local void @trial%" PRIu32 "() $c", played->items[i]->number);
    }
    declare_with_labels(player, early);
}

// IR can name only what other files can see, and no label. So while the text is read, the test's own symbols are
// visible and its labels pass for functions. Afterwards no other file is to see any but `main`.
static void read_with_all_visible(const Player *player) {
    const Context *context = player->rig->context;
    uint32_t count = context->module->symbols.count;
    SymbolKind *kinds = ARENA_NEW(player->rig->arena, SymbolKind, count);
    for (SymbolId id = 1; id < count; id++) {
        Symbol *symbol = module_symbol(context, id);
        kinds[id] = symbol->kind;
        symbol->kind = symbol->kind == SYMBOL_LABEL ? SYMBOL_FUNCTION : symbol->kind;
        symbol->linkage = LINKAGE_EXTERNAL;
    }
    cg_player_read(player);
    for (SymbolId id = 1; id < context->module->symbols.count; id++) {
        Symbol *symbol = module_symbol(context, id);
        symbol->kind = id < count ? kinds[id] : symbol->kind;
        if (strcmp(symbol->name, "main") != 0 && strcmp(symbol->name, "putchar") != 0)
            symbol->linkage = symbol->kind == SYMBOL_LABEL ? LINKAGE_PRIVATE : LINKAGE_INTERNAL;
    }
}

void cg_player_define_main(const Player *player, const EarlyTrials *early, const TrialList *played) {
    cg_player_write(player, "declare signext $i @putchar($i signext) $c\n"
                            "declare dso_local void @test_play() $c\n"
                            "@state = external dso_local global [$S x i8], align $A\n"
                            "@table = external dso_local $s constant i8\n"
                            "@test_failed = external dso_local global $w\n"
                            "!0 = !{!\"branch_weights\", i32 1, i32 1000}\n");
    declare_trials(player, &early->trials, played);
    declare_with_labels(player, &early->jumps);
    write_main(player, &early->trials);
    write_rehearsals(player);
    write_unchecked_runs(player, &early->jumps);
    for (uint32_t i = 0; i < early->trials.count; i++)
        write_early_trial(player, early, i);
    write_calls_by_number(player, played);
    read_with_all_visible(player);
}
