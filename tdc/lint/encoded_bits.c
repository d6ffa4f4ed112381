// Checks that the encodings of one of tdc's descriptions are whole, and that a processor could tell them apart.
#include "tdc/lint/checks.h"
#include "tdc/support/memory.h"
#include "tdc/target/spaces.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

static void check_field_is_set(const Target *target, const Record *record, const char *field) {
    const Value *bits = encoding_field(record, field);
    for (uint32_t low = 0; bits && low < bits->count; low++) {
        if (bits->items[low]->kind != VALUE_UNSET)
            continue;
        uint32_t high = low;
        while (high + 1 < bits->count && bits->items[high + 1]->kind == VALUE_UNSET)
            high++;
        report_warning(target, record, NO_LOCATION, "unset-bits", "nothing sets %s{%u...%u}, which will be zero", field,
                       high, low);
        return;
    }
}

void check_unset_bits(const Lint *lint) {
    const Target *target = lint->target;
    for (uint32_t i = 0; i < target->instructions.count; i++)
        check_field_is_set(target, target->instructions.items[i]->record, "Inst");
    for (uint32_t i = 0; i < target->forms.count; i++) {
        check_field_is_set(target, target->forms.items[i]->record, "Inst");
        check_field_is_set(target, target->forms.items[i]->record, "Extension");
    }
}

// ---- Instructions with no encoding ----

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '.')
        length++;
    return length;
}

static bool is_encoded_word(const Encodings *encodings, const char *word, size_t length) {
    for (uint32_t i = 0; i < encodings->count; i++) {
        const char *text = encodings->items[i]->variant->pieces[0].text;
        if (word_length(text) == length && memcmp(text, word, length) == 0)
            return true;
    }
    return false;
}

// Only the first word of each line is looked at. The assembler has the last say.
static void check_lines(const Lint *lint, const Variant *variant) {
    for (uint32_t i = 0; i < variant->piece_count; i++) {
        const char *text = variant->pieces[i].text;
        for (const char *line = i ? strchr(text, '\n') : text; line; line = strchr(line, '\n')) {
            line += strspn(line, "\n\t ");
            size_t length = word_length(line);
            if (length && *line != '.' && line[length] != ':' &&
                !is_encoded_word(&lint->selection->encodings, line, length))
                report_warning(lint->target, variant->instruction->record, NO_LOCATION, "missing-encoding",
                               "no encoded instruction starts with '%.*s', so an image cannot hold this one; give "
                               "it an Inst",
                               (int)length, line);
        }
    }
}

void check_missing_encodings(const Lint *lint) {
    const Variants *variants = &lint->selection->variants;
    for (uint32_t i = 0; i < variants->count && lint->selection->encodings.count; i++)
        if (!encoding_field(variants->items[i].instruction->record, "Inst"))
            check_lines(lint, &variants->items[i]);
}

// ---- Two instructions with one encoding ----

// What `other` fixes of the bits of an operand of `encoding`.
typedef struct {
    uint64_t kept, fixed, value;
} Demand;

static Demand demand_on(const VariantEncoding *encoding, uint32_t operand, const VariantEncoding *other) {
    Demand demand = {0};
    for (uint32_t i = 0; i < encoding->size * CHAR_BIT; i++) {
        if (encoding->bits[i].kind != ENCODED_OPERAND || encoding->bits[i].operand != operand)
            continue;
        uint64_t bit = (uint64_t)1 << encoding->bits[i].bit;
        demand.kept |= bit;
        demand.fixed |= encoded_bit_is_fixed(other->bits[i]) ? bit : 0;
        demand.value |= other->bits[i].kind == ENCODED_ONE ? bit : 0;
    }
    return demand;
}

// What the bits of an operand stand for, read without a sign or with one.
static int64_t reading_of(const EncodedOperand *number, uint64_t kept, uint64_t bits, bool is_signed) {
    uint64_t sign = is_signed ? (uint64_t)1 << (63 - __builtin_clzll(kept)) : 0;
    int64_t value = (int64_t)((bits ^ sign) - sign);
    return number->decode ? formula_evaluate(number->decode, value) : value;
}

static bool number_can_meet(const EncodedOperand *number, Demand demand) {
    if (!demand.kept || demand.fixed != demand.kept)
        return true;
    return formula_accepts(number->accepts, reading_of(number, demand.kept, demand.value, false)) ||
           formula_accepts(number->accepts, reading_of(number, demand.kept, demand.value, true));
}

// A list is never empty.
static bool list_can_meet(const EncodedOperand *list, Demand demand) {
    int64_t bits = (int64_t)demand.value;
    return demand.fixed != demand.kept || (list->decode ? formula_evaluate(list->decode, bits) : bits) > 0;
}

static VariantEncoding with_register(VariantEncoding encoding, uint32_t operand, uint64_t number) {
    for (EncodedBit *bit = encoding.bits; bit < encoding.bits + ENCODING_BIT_LIMIT; bit++)
        if (bit->kind == ENCODED_OPERAND && bit->operand == operand)
            bit->kind = number >> bit->bit & 1 ? ENCODED_ONE : ENCODED_ZERO;
    return encoding;
}

// Whether each operand by itself can be what `other` has in its place. With `in_turn`, the operands of `other` must
// also allow the register that was found, which tells apart two classes that share a field.
static bool operands_can_meet(const VariantEncoding *encoding, const VariantEncoding *other, bool in_turn) {
    for (uint32_t i = 0; i < encoding->variant->operand_count; i++) {
        bool is_list = variant_is_list_member(encoding->variant, i);
        const TargetClass *class = is_list ? NULL : encoding->variant->operands[i].source->register_class;
        Demand demand = demand_on(encoding, i, other);
        bool can = is_list ? list_can_meet(&encoding->operands[i], demand)
                           : !class && number_can_meet(&encoding->operands[i], demand);
        for (uint32_t j = 0; class && !can && j < class->members.count; j++) {
            uint64_t number = encoding_register_number(class->members.items[j]);
            if ((number & demand.fixed) != demand.value)
                continue;
            VariantEncoding chosen = with_register(*encoding, i, number);
            can = !in_turn || operands_can_meet(other, &chosen, false);
        }
        if (!can)
            return false;
    }
    return true;
}

static bool are_written_alike(const Variant *left, const Variant *right) {
    bool alike = left->piece_count == right->piece_count;
    for (uint32_t i = 0; alike && i < left->piece_count; i++)
        alike = strcmp(left->pieces[i].text, right->pieces[i].text) == 0;
    return alike;
}

static bool collide(const VariantEncoding *left, const VariantEncoding *right) {
    for (uint32_t i = 0; i < left->size * CHAR_BIT; i++)
        if (encoded_bit_is_fixed(left->bits[i]) && encoded_bit_is_fixed(right->bits[i]) &&
            left->bits[i].kind != right->bits[i].kind)
            return false;
    return !are_written_alike(left->variant, right->variant) && operands_can_meet(left, right, true) &&
           operands_can_meet(right, left, true);
}

typedef struct {
    const Lint *lint;
    bool *reported; // by instruction
} ClashSearch;

static void compare_pairs(ClashSearch *search, const VariantEncoding *const *group, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const TargetInstruction *later = group[i]->variant->instruction;
        for (uint32_t j = 0; j < count && !search->reported[later->id]; j++) {
            const Variant *earlier = group[j]->variant;
            if (earlier->id >= group[i]->variant->id || !collide(group[i], group[j]))
                continue;
            search->reported[later->id] = true;
            if (report_warning(search->lint->target, later->record, NO_LOCATION, "same-encoding",
                               "%s can have the same bits as %s; change one, or set isAlias on the one that is only "
                               "another way to write the other",
                               group[i]->variant->name, earlier->name))
                diagnostics_note(search->lint->diagnostics, earlier->instruction->record->place, "%s is here",
                                 earlier->instruction->name);
        }
    }
}

// Splits the group at each bit that all its members fix, so that few pairs are left to compare.
static void search_group(ClashSearch *search, const VariantEncoding **group, uint32_t count) {
    for (uint32_t bit = 0; bit < ENCODING_BIT_LIMIT && count > 1; bit++) {
        uint32_t zeros = 0, fixed = 0;
        for (; fixed < count && encoded_bit_is_fixed(group[fixed]->bits[bit]); fixed++) {
            const VariantEncoding *member = group[fixed];
            if (member->bits[bit].kind == ENCODED_ZERO) {
                group[fixed] = group[zeros];
                group[zeros++] = member;
            }
        }
        if (fixed == count && zeros && zeros < count) {
            search_group(search, group, zeros);
            search_group(search, group + zeros, count - zeros);
            return;
        }
    }
    compare_pairs(search, group, count);
}

void check_same_encodings(const Lint *lint) {
    Encodings encodings = lint->selection->encodings;
    ARRAY(const VariantEncoding *) group = {0};
    for (uint32_t i = 0; i < encodings.count; i++)
        if (!encodings.items[i]->is_alias && encodings.items[i]->variant->list_length <= 1)
            ARRAY_PUSH(&group, encodings.items[i]);
    ClashSearch search = {lint, memory_zeroed(lint->target->instructions.count + 1, sizeof(bool))};
    search_group(&search, group.items, group.count);
    free(search.reported);
    ARRAY_FREE(&group);
}

// ---- Distances that the bits cannot hold ----

static bool holds(const EncodedOperand *number, uint64_t kept, int64_t value) {
    uint64_t bits = (uint64_t)(number->encode ? formula_evaluate(number->encode, value) : value) & kept;
    return reading_of(number, kept, bits, false) == value || reading_of(number, kept, bits, true) == value;
}

// Ranges end near powers of two. A distance counts only if one that is aligned alike, and about half as far, is held.
// Gives 0 if none is found.
static int64_t find_overreach(const EncodedOperand *number, uint64_t kept, uint32_t shift) {
    for (int64_t power = 64; power < (int64_t)1 << 30; power *= 2)
        for (int64_t sign = -1; sign <= 1; sign += 2)
            for (int64_t far = power - 8; far <= power + 16; far += 1 << shift)
                if (formula_accepts(number->accepts, sign * far) && !holds(number, kept, sign * far / (1 << shift)) &&
                    holds(number, kept, sign * (far - power / 2) / (1 << shift)))
                    return sign * far;
    return 0;
}

void check_reaches(const Lint *lint) {
    const Target *target = lint->target;
    const Encodings *encodings = &lint->selection->encodings;
    uint32_t shift = spaces_shift(target, target->code_space ? target->code_space->number : 0);
    Map seen = {0};
    for (uint32_t i = 0; i < encodings->count; i++) {
        const VariantEncoding *encoding = encodings->items[i];
        for (uint32_t k = 0; k < encoding->variant->operand_count; k++) {
            const EncodedOperand *number = &encoding->operands[k];
            const TargetOperand *operand = encoding->variant->operands[k].source;
            uint64_t kept = number->is_relative && number->accepts ? demand_on(encoding, k, encoding).kept : 0;
            int64_t far = kept && !map_get(&seen, (uintptr_t)operand->record) ? find_overreach(number, kept, shift) : 0;
            if (!far)
                continue;
            map_put(&seen, (uintptr_t)operand->record, &seen);
            report_warning(target, operand->record, NO_LOCATION, "long-reach",
                           "its range allows %" PRId64 " bytes, which the bits of %s cannot hold", far,
                           encoding->variant->name);
        }
    }
    map_free(&seen);
}
