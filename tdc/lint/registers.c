// Mistakes in registers that leave the machine model usable: most come from copying a line and changing too little.
#include "tdc/lint/checks.h"
#include "tdc/support/hash.h"
#include "tdc/support/memory.h"

#include <ctype.h>
#include <string.h>

// ---- Parts ----

#define PARTS_FAULT(lint, reg, ...)                                                                                    \
    ((lint)->policy->refuses_repeated_parts ? report_error : report_warning)(                                          \
        (lint)->target, (reg)->record, NO_LOCATION, "register-parts", __VA_ARGS__)

static void check_parts_differ(const Lint *lint, const TargetRegister *reg) {
    for (uint32_t i = 0; i < reg->direct_part_count; i++)
        for (uint32_t j = 0; j < i; j++)
            if (reg->parts[i].reg == reg->parts[j].reg)
                PARTS_FAULT(lint, reg, "%s is both its part %s and its part %s", reg->parts[i].reg->name,
                            reg->parts[j].index->name, reg->parts[i].index->name);
}

static bool has_same_parts(const void *member, const void *key) {
    const TargetRegister *left = member;
    const TargetRegister *right = key;
    return left->direct_part_count == right->direct_part_count &&
           memcmp(left->parts, right->parts, left->direct_part_count * sizeof *left->parts) == 0;
}

// Returns whether no earlier register is made of the same parts, and of nothing else.
static bool check_is_new(const Lint *lint, const TargetRegister *reg, HashSet *wholes) {
    if (reg->direct_part_count < 2 || !(reg->is_tuple || field_flag(reg->record, "CoveredBySubRegs")))
        return true;
    uint64_t hash = hash_bytes(reg->parts, reg->direct_part_count * sizeof *reg->parts);
    const TargetRegister *earlier = hash_set_find(wholes, hash, has_same_parts, reg);
    if (!earlier)
        hash_set_add(wholes, hash, reg);
    else if (reg->is_tuple
                 ? PARTS_FAULT(lint, reg,
                               "it makes %s, and so does %s; make each tuple once, and share it between classes",
                               reg->name, earlier->record->name->text)
                 : PARTS_FAULT(lint, reg, "it has the same parts as %s, so the two are one register", earlier->name))
        diagnostics_note(lint->diagnostics, earlier->record->place, "%s is here", earlier->record->name->text);
    return !earlier;
}

void check_register_parts(const Lint *lint) {
    HashSet wholes = {0};
    const Record *repeater = NULL; // one tuple of a RegisterTuples is enough to show
    for (uint32_t i = 0; i < lint->target->registers.count; i++) {
        const TargetRegister *reg = lint->target->registers.items[i];
        check_parts_differ(lint, reg);
        if (reg->record != repeater && !check_is_new(lint, reg, &wholes))
            repeater = reg->record;
    }
    hash_set_free(&wholes);
    if (lint->policy->check_parts)
        lint->policy->check_parts(lint);
}

void check_register_sets(const Lint *lint) {
    if (lint->policy->check_sets)
        lint->policy->check_sets(lint);
}

// ---- Names and numbers ----

// Something that should differ from register to register. `read` gives a negative number for one that has none.
typedef struct {
    const char *field;
    int64_t (*read)(const Record *reg, const char *field);
} RegisterTrait;

static int64_t read_name(const Record *reg, const char *field) {
    const Name *name = value_as_string(record_get(reg, field));
    return name && name->length ? (int64_t)name->id : -1;
}

static int64_t read_number(const Record *reg, const char *field) {
    return field_integer(reg, field, -1);
}

static int64_t read_first_number(const Record *reg, const char *field) {
    const Value *list = field_list(reg, field);
    int64_t number = 0;
    return list->count && value_as_integer(list->items[0], &number) ? number : -1;
}

// R1 and R12 are of one family, and so are XMM1 and XMM2.
static uint64_t family_of(const TargetRegister *reg) {
    uint64_t hash = 0;
    for (const char *next = reg->name; *next; next++)
        hash = isdigit((unsigned char)*next) ? hash : hash_mix(hash, (unsigned char)*next);
    return hash;
}

// Two registers with one value.
typedef struct {
    const TargetRegister *earlier, *later;
    const TargetClass *class; // the largest that holds both, or null
} RegisterTwins;

typedef ARRAY(RegisterTwins) RegisterTwinsArray;

static bool are_twins(const RegisterTrait *trait, RegisterTwins pair) {
    return pair.earlier && !pair.earlier->is_constant && !pair.later->is_constant &&
           trait->read(pair.earlier->record, trait->field) == trait->read(pair.later->record, trait->field) &&
           !target_registers_overlap(pair.earlier, pair.later);
}

// A register is held against those of its family, and against the one before it.
static RegisterTwinsArray find_twins(const Target *target, const RegisterTrait *trait) {
    RegisterTwinsArray twins = {0};
    Map earlier = {0};
    for (uint32_t i = 0; i < target->registers.count && !target->registers.items[i]->is_tuple; i++) {
        const TargetRegister *reg = target->registers.items[i];
        int64_t value = trait->read(reg->record, trait->field);
        if (value < 0)
            continue;
        uint64_t key = hash_mix(family_of(reg), (uint64_t)value);
        RegisterTwins in_family = {map_get(&earlier, key), reg, NULL};
        RegisterTwins in_a_row = {i ? target->registers.items[i - 1] : NULL, reg, NULL};
        if (are_twins(trait, in_family))
            ARRAY_PUSH(&twins, in_family);
        else if (are_twins(trait, in_a_row))
            ARRAY_PUSH(&twins, in_a_row);
        map_put(&earlier, key, reg);
    }
    map_free(&earlier);
    return twins;
}

// Finds the largest class that holds both of each pair, and counts the pairs in each class.
static void find_classes(const Target *target, const RegisterTwinsArray *twins, uint32_t *twin_counts) {
    RegisterTwins **by_later = (RegisterTwins **)memory_zeroed(target->registers.count, sizeof(RegisterTwins *));
    for (uint32_t i = 0; i < twins->count; i++)
        by_later[twins->items[i].later->id] = &twins->items[i];
    for (uint32_t i = 0; i < target->classes.count; i++) {
        const TargetClass *class = target->classes.items[i];
        for (uint32_t j = 0; j < class->members.count; j++) {
            RegisterTwins *pair = by_later[class->members.items[j]->id];
            if (!pair || !target_class_has(class, pair->earlier))
                continue;
            twin_counts[i]++;
            if (!pair->class || class->members.count > pair->class->members.count)
                pair->class = class;
        }
    }
    free((void *)by_later);
}

// Twins may be usual in a class. In a small one, 0 may be a value that nobody has set.
static bool are_telling(const RegisterTrait *trait, const uint32_t *twin_counts, RegisterTwins twins) {
    enum { MOST_MISTAKES = 2, LEAST_MEMBERS_FOR_ZERO = 4 };
    return twins.class && twin_counts[twins.class->id] <= MOST_MISTAKES &&
           (trait->read(twins.later->record, trait->field) || twins.class->members.count >= LEAST_MEMBERS_FOR_ZERO);
}

static void report_twins(const Target *target, const RegisterTrait *trait, RegisterTwins twins) {
    Text value = {0};
    if (trait->read == read_name)
        text_format(&value, "\"%s\"", twins.later->assembly_name);
    else
        text_append_integer(&value, trait->read(twins.later->record, trait->field));
    if (report_warning(target, twins.later->record, NO_LOCATION, "copied-register",
                       "it has %s in %s, and so has %s, which is another register of %s; change one of the two",
                       text_contents(&value), trait->field, twins.earlier->name, twins.class->name))
        diagnostics_note(target->diagnostics, twins.earlier->record->place, "%s is here", twins.earlier->name);
    text_free(&value);
}

static void check_trait(const Target *target, const RegisterTrait *trait) {
    RegisterTwinsArray twins = find_twins(target, trait);
    uint32_t *counts = memory_zeroed(target->classes.count + 1, sizeof *counts);
    find_classes(target, &twins, counts);
    for (uint32_t i = 0; i < twins.count; i++)
        if (are_telling(trait, counts, twins.items[i]))
            report_twins(target, trait, twins.items[i]);
    free(counts);
    ARRAY_FREE(&twins);
}

void check_copied_registers(const Lint *lint) {
    static const RegisterTrait traits[] = {
        {"AsmName", read_name}, {"HWEncoding", read_number}, {"DwarfNumbers", read_first_number}};
    const LintPolicy *policy = lint->policy;
    bool has_error_for_names = policy->needs_unique_names && policy->needs_unique_names(lint->target, "AsmName");
    for (size_t i = has_error_for_names; i < COUNT_OF(traits); i++)
        check_trait(lint->target, &traits[i]);
}
