// Lists the immediates that a rule may derive from its constant: by the description's Transforms, and by new ones.
#include "tdc/search/phrase.h"
#include "tdc/search/vocabulary.h"
#include "tdc/target/fields.h"

#include <inttypes.h>
#include <string.h>

enum { FAMILY_NUMBERS = FAMILY_SYMBOL - 1, FAMILY_FIELDS = FAMILY_ANY | FAMILY_WIDE };

typedef struct {
    Repertoire *repertoire;
    Arena *arena;
    const SearchVocabulary *vocabulary;
    ARRAY(Derivation) all;
} DerivationList;

// The names of `defvar`s are not kept, so this looks at the text.
static bool is_taken(const Repertoire *repertoire, const char *name) {
    const Records *records = repertoire->terms.target->records;
    const Sources *sources = records_sources(records);
    bool is_taken = records_def(records, name) || records_class(records, name);
    for (uint32_t i = 0; i < sources->files.count && !is_taken; i++) {
        const SourceFile *file = sources->files.items[i];
        for (const char *at = strstr(file->text, "defvar"); at && !is_taken; at = strstr(at + 1, "defvar")) {
            const char *word = at + strlen("defvar") + strspn(at + strlen("defvar"), " \t\n");
            is_taken = strncmp(word, name, strlen(name)) == 0 && strchr(" \t\n=", word[strlen(name)]);
        }
    }
    return is_taken;
}

const char *vocabulary_fresh_name(Repertoire *repertoire, const char *name) {
    const char *fresh = name;
    for (uint32_t number = 2; is_taken(repertoire, fresh); number++)
        fresh = arena_format(&repertoire->terms.arena, "%s_%" PRIu32, name, number);
    return fresh;
}

static bool asks(const Term *formula) {
    bool found = operator_has(formula->op, OPERATOR_ASKS) && !term_is(formula, OP_VALUE);
    for (uint32_t i = 0; i < formula->child_count && !found; i++)
        found = asks(formula->children[i]);
    return found;
}

static void add_described(DerivationList *list) {
    Terms *terms = &list->repertoire->terms;
    RecordList all = records_of_class(terms->target->records, "Transform");
    for (uint32_t i = 0; i < all.count; i++) {
        const Record *record = all.items[i];
        const Term *value = formula_read(terms, record_get(record, "Value"), record->place,
                                         (FormulaScope){.width = list->vocabulary->type->size});
        unsigned families = FAMILY_NUMBERS | (*field_string(record, "Spelling") ? FAMILY_SYMBOL : 0);
        if (repertoire_can_name(record) && !asks(value))
            ARRAY_PUSH(&list->all, (Derivation){{record->name->text, NULL}, value, families, 0});
    }
}

static void add_new(DerivationList *list, unsigned families, unsigned simplifies, const char *name,
                    const char *formula) {
    const Term *value = phrase_read_formula(&list->repertoire->terms, formula, list->vocabulary->type->size);
    for (uint32_t i = 0; i < list->all.count; i++)
        if (list->all.items[i].value == value) {
            list->all.items[i].families |= families;
            list->all.items[i].simplifies |= simplifies;
            return;
        }
    name = vocabulary_fresh_name(list->repertoire, name);
    Mention mention = {name, arena_format(list->arena, "def %s : Transform<%s>;", name, formula)};
    ARRAY_PUSH(&list->all, (Derivation){mention, value, families, simplifies});
}

static void add_common(DerivationList *list) {
    static const struct {
        unsigned families, simplifies;
        const char *name, *formula;
    } common[] = {
        {FAMILY_NUMBERS, 0, "decremented", "(sub value, 1)"},
        {FAMILY_NUMBERS, 0, "complemented", "(xor value, -1)"},
        {FAMILY_ANY, 0, "with_sign_flipped", "(xor value, (shl -1, (sub width, 1)))"},
        {FAMILY_DOUBLED, 0, "first_half", "(sra value, 1)"},
        {FAMILY_DOUBLED, 0, "second_half", "(sub value, (sra value, 1))"},
        {FAMILY_COUNT, 0, "rest_of_width", "(sub width, value)"},
        {FAMILY_COUNT, 0, "power_of_two", "(shl 1, value)"},
        {FAMILY_BIT | FAMILY_MASK, 0, "zeros_above", "(sub (ctlz unsigned_value), (sub 64, width))"},
        {FAMILY_MASK, 0, "trailing_ones", "(cttz (xor value, -1))"},
        {FAMILY_ROUND, FAMILY_ROUND, "odd_part", "(sra value, (cttz value))"},
    };
    for (size_t i = 0; i < COUNT_OF(common); i++)
        add_new(list, common[i].families, common[i].simplifies, common[i].name, common[i].formula);
}

// ---- Fields ----

// Where the bits below are to be added with their sign, what is above them must be rounded.
static const char *bits_from(DerivationList *list, const char *whole, uint32_t start, bool is_rounded) {
    if (is_rounded)
        whole = arena_format(list->arena, "(add %s, 0x%" PRIx64 ")", whole, (uint64_t)1 << (start - 1));
    return start ? arena_format(list->arena, "(sra %s, %" PRIu32 ")", whole, start) : whole;
}

static void add_field(DerivationList *list, const char *prefix, const char *source, uint32_t start, uint32_t count,
                      bool is_signed) {
    const char *name = start
                           ? arena_format(list->arena, "%sbits%" PRIu32 "_to%" PRIu32, prefix, start, start + count - 1)
                           : arena_format(list->arena, "%slow%" PRIu32, prefix, count);
    add_new(list, FAMILY_FIELDS, 0, is_signed ? arena_format(list->arena, "signed_%s", name) : name,
            arena_format(list->arena, "(%slow_bits %s, %" PRIu32 ")", is_signed ? "signed_" : "", source, count));
}

static void add_fields_at(DerivationList *list, FieldWidths widths, uint32_t start, bool is_rounded) {
    const char *source = bits_from(list, "value", start, is_rounded), *prefix = is_rounded ? "rounded_" : "";
    for (uint32_t count = 1; count < 64; count++) {
        if (widths.of_unsigned >> (count - 1) & 1)
            add_field(list, prefix, source, start, count, false);
        if (widths.of_signed >> (count - 1) & 1)
            add_field(list, prefix, source, start, count, true);
    }
    // This comes to 0, or to -1, which only a signed immediate is sure to hold.
    if (start)
        add_new(list, FAMILY_FIELDS, FAMILY_FIELDS, arena_format(list->arena, "%sabove%" PRIu32, prefix, start),
                widths.of_signed ? source : arena_format(list->arena, "(srl unsigned_value, %" PRIu32 ")", start));
}

// Narrow fields are mostly the counts of shifts, so they are used only if there are no others.
static FieldWidths useful_widths(FieldWidths widths) {
    uint64_t all = widths.of_signed | widths.of_unsigned, wide = ~samples_mask(6);
    uint64_t kept = all & wide ? wide : all;
    return (FieldWidths){widths.of_signed & kept, widths.of_unsigned & kept};
}

void derivations_add(SearchVocabulary *vocabulary, Repertoire *repertoire, FieldWidths widths) {
    DerivationList list = {repertoire, &repertoire->terms.arena, .vocabulary = vocabulary};
    uint32_t width = vocabulary->type->size;
    add_described(&list);
    add_common(&list);
    widths = useful_widths(widths);
    vocabulary->field_starts |= (widths.of_signed | widths.of_unsigned) << 1;
    vocabulary->field_starts &= samples_mask(width);
    for (uint32_t start = 0; start < width; start++) {
        if (!start || vocabulary->field_starts >> start & 1)
            add_fields_at(&list, widths, start, false);
        if (start && widths.of_signed >> (start - 1) & 1)
            add_fields_at(&list, widths, start, true);
    }
    for (uint32_t start = 0; vocabulary->type == repertoire->selection->pair_type && start < width; start += width / 2)
        add_field(&list, "negated_", bits_from(&list, "(sub 0, value)", start, false), start, width / 2, false);
    vocabulary->derivations = arena_copy(list.arena, list.all.items, list.all.count * sizeof(Derivation));
    vocabulary->derivation_count = list.all.count;
    ARRAY_FREE(&list.all);
}
