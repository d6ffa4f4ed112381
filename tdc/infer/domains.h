// Sets of types: what a class, an operand or a cast allows, and which pairs of types each relation allows.
#pragma once

#include "tdc/infer/policy.h"
#include "tdc/support/text.h"
#include "tdc/target/target.h"

// A bit for each type's id. One more, UNCONSTRAINED, survives only in a set that nothing has narrowed.
enum { UNCONSTRAINED = TARGET_TYPE_LIMIT, TYPE_SET_WORDS = (TARGET_TYPE_LIMIT + 64) / 64 };

typedef struct {
    uint64_t words[TYPE_SET_WORDS];
} TypeSet;

static inline TypeSet type_set_intersection(TypeSet left, const TypeSet *right) {
    for (int i = 0; i < TYPE_SET_WORDS; i++)
        left.words[i] &= right->words[i];
    return left;
}

static inline void type_set_include(TypeSet *set, const TypeSet *more) {
    for (int i = 0; i < TYPE_SET_WORDS; i++)
        set->words[i] |= more->words[i];
}

// The least member from `start` on, or NO_MEMBER.
enum { NO_MEMBER = TYPE_SET_WORDS * 64 };

static inline uint32_t type_set_next(const TypeSet *set, uint32_t start) {
    uint64_t mask = ~(uint64_t)0 << start % 64;
    for (uint32_t i = start / 64; i < TYPE_SET_WORDS; i++, mask = ~(uint64_t)0)
        if (set->words[i] & mask)
            return i * 64 + (uint32_t)__builtin_ctzll(set->words[i] & mask);
    return NO_MEMBER;
}

static inline bool type_set_is_empty(const TypeSet *set) {
    return type_set_next(set, 0) == NO_MEMBER;
}

static inline bool type_set_has_several(const TypeSet *set) {
    uint64_t crowded = 0;
    uint32_t words_in_use = 0;
    for (int i = 0; i < TYPE_SET_WORDS; i++) {
        crowded |= set->words[i] & (set->words[i] - 1);
        words_in_use += set->words[i] != 0;
    }
    return crowded || words_in_use > 1;
}

// What is known of one value's type. LLVM's iPTR is an integer whose width only C++ knows, so a pointer may keep
// several.
typedef struct {
    TypeSet set;
    bool is_pointer;
} Allowed;

typedef struct {
    uint32_t hardware_modes;    // a bit for each hardware mode that has types of its own; 0 if there is just one entry
    Allowed by_hardware_mode[]; // see domain_in_hardware_mode
} Domain;

static inline const Allowed *domain_in_hardware_mode(const Domain *domain, uint32_t hardware_mode) {
    return &domain->by_hardware_mode[domain->hardware_modes ? hardware_mode : 0];
}

// Of a first type to a second.
typedef enum {
    RELATION_NARROWER,
    RELATION_SAME_SIZE,
    RELATION_SAME_LANES,
    RELATION_ELEMENT,
    RELATION_SUBVECTOR,
    RELATION_CONDITION,
    RELATION_TABLE_COUNT,
    RELATION_SAME = RELATION_TABLE_COUNT,
    RELATION_FOLLOWS, // the same, but the first tells nothing about the second
} Relation;

typedef struct {
    Target *target;
    const InferencePolicy *policy;
    uint32_t hardware_mode_count;
    TypeSet all;  // with UNCONSTRAINED
    TypeSet held; // by some class: see classes_only_break_ties
    const Domain *values, *sized, *integers, *scalar_integers, *floats, *vectors, *pointers;
    const TypeSet *seconds[RELATION_TABLE_COUNT]; // by the id of the first type
    const Domain **by_record;                     // by the def's index
} Domains;

void domains_build(Domains *domains, Target *target, const InferencePolicy *policy);

// The types of a ValueType, a class, an Operand, or one of LLVM's registers. NULL if the record says nothing of them.
const Domain *domain_of_record(Domains *domains, const Record *record);
const Domain *domain_of_type(Domains *domains, const TargetType *type);
const Domain *domain_of_set(Domains *domains, TypeSet set);
TypeSet domains_of_sizes(const Domains *domains, uint32_t least, uint32_t most); // in bits

// "i32", "i32 or f32", "an integer"
void domains_describe(const Domains *domains, const Allowed *allowed, Text *out);
