// Finds the instructions that the generated disassembler cannot tell apart.
//
// That disassembler is a tree of tests. Each tests a run of bits, and an instruction that leaves some of them open is
// tried only after those that fix them all. So `nop` may be a special case of `add`, but two instructions conflict if
// neither is the more special. This builds the same tree, by sorting and not by comparing pairs.
#include "tdc/lint/llvm/fixed_bits.h"
#include "tdc/support/memory.h"

#include <limits.h>
#include <string.h>

// Encodings that the tests so far have not told apart.
typedef struct {
    Decodable **items;
    uint32_t count;
    BitMask untested;
} Undecided;

static int compare_tested(const Decodable *left, const Decodable *right) {
    if (left->table != right->table)
        return left->table < right->table ? -1 : 1;
    if (left->leaves_test_open || right->leaves_test_open)
        return left->leaves_test_open - right->leaves_test_open;
    return memcmp(&left->tested, &right->tested, sizeof(BitMask));
}

static int compare_encodings(const void *left_item, const void *right_item) {
    const Decodable *left = *(const Decodable *const *)left_item;
    const Decodable *right = *(const Decodable *const *)right_item;
    int order = compare_tested(left, right);
    return order ? order : (left->record->index > right->record->index) - (left->record->index < right->record->index);
}

// Sorts by the outcome of a test, with those that leave it open last. Returns the number of outcomes.
static uint32_t sort_by_test(const Undecided *set, const BitMask *test) {
    for (uint32_t i = 0; i < set->count; i++) {
        Decodable *encoding = set->items[i];
        encoding->leaves_test_open = !bitset_is_subset(test->words, encoding->fixed.words, MASK_WORDS);
        for (uint32_t word = 0; word < MASK_WORDS; word++)
            encoding->tested.words[word] = encoding->ones.words[word] & test->words[word];
    }
    qsort((void *)set->items, set->count, sizeof(Decodable *), compare_encodings);
    uint32_t outcomes = 0;
    for (uint32_t i = 0; i < set->count && !set->items[i]->leaves_test_open; i++)
        outcomes += !i || compare_tested(set->items[i - 1], set->items[i]);
    return outcomes;
}

static bool mask_is_empty(const BitMask *mask) {
    return !bitset_intersects(mask->words, mask->words, MASK_WORDS);
}

// Moves the lowest run of ones out of `mask`.
static BitMask take_run(BitMask *mask) {
    BitMask run = {0};
    uint32_t bit = 0;
    while (bit < MOST_BITS && !bitset_has(mask->words, bit))
        bit++;
    for (; bit < MOST_BITS && bitset_has(mask->words, bit); bit++) {
        bitset_add(run.words, bit);
        bitset_remove(mask->words, bit);
    }
    return run;
}

// The untested bits that every one of the encodings has.
static BitMask testable_bits(const Undecided *set) {
    uint32_t width = MOST_BITS;
    for (uint32_t i = 0; i < set->count; i++)
        width = set->items[i]->width < width ? set->items[i]->width : width;
    BitMask bits = set->untested;
    for (uint32_t word = width / 64; word < MASK_WORDS; word++)
        bits.words[word] &= word == width / 64 ? ((uint64_t)1 << width % 64) - 1 : 0;
    return bits;
}

// The bits that all fix, or else the run of those that some fix which has the most outcomes. Empty if there is none.
static BitMask choose_test(const Undecided *set) {
    BitMask testable = testable_bits(set);
    BitMask best = testable;
    BitMask fixed_by_some = {0};
    for (uint32_t i = 0; i < set->count; i++) {
        for (uint32_t word = 0; word < MASK_WORDS; word++) {
            best.words[word] &= set->items[i]->fixed.words[word];
            fixed_by_some.words[word] |= set->items[i]->fixed.words[word] & testable.words[word];
        }
    }
    if (!mask_is_empty(&best))
        return best;
    for (uint32_t most = 0; !mask_is_empty(&fixed_by_some);) {
        BitMask run = take_run(&fixed_by_some);
        uint32_t outcomes = sort_by_test(set, &run);
        if (outcomes > most) {
            most = outcomes;
            best = run;
        }
    }
    // Among exactly three, llvm-tblgen also settles for a run that one of them fixes.
    for (uint32_t i = 0; set->count == 3 && i < set->count && mask_is_empty(&best); i++) {
        BitMask fixed = testable;
        for (uint32_t word = 0; word < MASK_WORDS; word++)
            fixed.words[word] &= set->items[i]->fixed.words[word];
        best = take_run(&fixed);
    }
    return best;
}

static void note_bits(const Target *target, const Decodable *encoding) {
    Text bits = {0};
    for (uint32_t i = encoding->width; i-- > 0;) {
        text_append_char(&bits, bitset_has(encoding->fixed.words, i) ? "01"[bitset_has(encoding->ones.words, i)] : '.');
        text_append(&bits, i && i % CHAR_BIT == 0 ? " " : "");
    }
    diagnostics_note(target->diagnostics, place_at(report_record_location(target, encoding->record)), "%s is %s",
                     text_contents(&bits), record_title(target->records, encoding->record));
    text_free(&bits);
}

// At the one that is defined last, since that is the likeliest to be new.
static void report_conflict(const Target *target, const Undecided *set) {
    enum { MOST_SHOWN = 4 };
    sort_by_test(set, &(BitMask){0});
    const Decodable *last = set->items[set->count - 1];
    bool is_same = memcmp(&last->fixed, &set->items[0]->fixed, sizeof(BitMask)) == 0;
    if (!REPORT_CONFLICT(
            target, last->record,
            "the disassembler cannot tell it from %s, %s; mend the bits, or give one of them isCodeGenOnly, "
            "isAsmParserOnly or another DecoderNamespace",
            record_title(target->records, set->items[0]->record),
            is_same ? "which fixes the same bits alike" : "and neither is a special case of the other"))
        return;
    for (uint32_t i = 0; i + 1 < set->count && i < MOST_SHOWN; i++)
        note_bits(target, set->items[i]);
    note_bits(target, last);
}

// Takes from the front of a sorted set those that have the same outcome.
static Undecided take_alike(Undecided *set) {
    Undecided alike = {set->items, 1, set->untested};
    while (alike.count < set->count && compare_tested(set->items[0], set->items[alike.count]) == 0)
        alike.count++;
    set->items += alike.count;
    set->count -= alike.count;
    return alike;
}

// Each call within has fewer bits left to test, and each round leaves fewer encodings.
static void separate(const Target *target, Undecided set) {
    while (set.count > 1) {
        BitMask test = choose_test(&set);
        if (mask_is_empty(&test)) {
            report_conflict(target, &set);
            return;
        }
        for (uint32_t outcomes = sort_by_test(&set, &test); outcomes; outcomes--) {
            Undecided alike = take_alike(&set);
            for (uint32_t word = 0; word < MASK_WORDS; word++)
                alike.untested.words[word] &= ~test.words[word];
            separate(target, alike);
        }
    }
}

static void separate_tables(const Target *target, const Decodables *encodings) {
    Decodable **items = (Decodable **)memory_zeroed(encodings->count + 1, sizeof(Decodable *));
    Undecided all = {.items = items, .count = encodings->count};
    memset(&all.untested, UCHAR_MAX, sizeof all.untested);
    for (uint32_t i = 0; i < encodings->count; i++)
        items[i] = &encodings->items[i];
    for (uint32_t tables = sort_by_test(&all, &(BitMask){0}); tables; tables--)
        separate(target, take_alike(&all));
    free((void *)items);
}

// If most instructions have an Inst, the encoder needs one in all that are not pseudo instructions.
static void check_all_are_encoded(const Target *target) {
    uint32_t real = 0;
    ARRAY(const Record *) lacking = {0};
    for (uint32_t i = 0; i < target->instructions.count; i++) {
        const TargetInstruction *instruction = target->instructions.items[i];
        if (instruction_has(instruction, TRAIT_PSEUDO) || instruction->traits->is_generic)
            continue;
        real++;
        if (!instruction->traits->encoding && !instruction->traits->encodings_by_mode)
            ARRAY_PUSH(&lacking, instruction->record);
    }
    for (uint32_t i = 0; i < lacking.count && lacking.count * 2 < real; i++)
        report_error(target, lacking.items[i], NO_LOCATION, "encoding-layout",
                     "it has no field Inst, so it cannot be encoded; give it one, or set isPseudo");
    ARRAY_FREE(&lacking);
}

void check_decoding(const Lint *lint) {
    if (target_has_processors(lint->target) && target_has_assembler(lint->target))
        check_all_are_encoded(lint->target);
    check_opcodes_differ(lint->target);
    Decodables encodings = {0};
    uint32_t named = 1;
    for (uint32_t hardware_mode = 0; hardware_mode < lint->target->hardware_modes.count; hardware_mode++) {
        if (!(named >> hardware_mode & 1))
            continue;
        encodings.count = 0;
        named |= decodables_read(lint->target, hardware_mode, &encodings);
        separate_tables(lint->target, &encodings);
    }
    ARRAY_FREE(&encodings);
}
