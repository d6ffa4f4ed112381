// The constants of one type, as a machine's immediates see them. A domain is a set of constants for which a rule may be
// sought, such as those whose negation some instruction takes. A derivation is an immediate that a rule may compute
// from its constant. Where the description has a name for either, that is used.
#pragma once

#include "tdc/search/repertoire.h"

typedef enum {
    FAMILY_ANY = 1 << 0,
    FAMILY_TAKEN = 1 << 1,    // what some immediate accepts
    FAMILY_NEGATED = 1 << 2,  // the negations of that
    FAMILY_INVERTED = 1 << 3, // its complements
    FAMILY_DOUBLED = 1 << 4,  // sums of two
    FAMILY_WIDE = 1 << 5,     // what takes the bits of several immediates, or of one that is shifted
    FAMILY_ROUND = 1 << 6,    // with low zeros
    FAMILY_COUNT = 1 << 7,    // of a shift
    FAMILY_BIT = 1 << 8,      // one bit
    FAMILY_MASK = 1 << 9,     // the low bits, the high bits, or all but one
    FAMILY_SYMBOL = 1 << 10,
} DomainFamily;

// How a rule refers to an Immediate or a Transform, and the `def` that it needs if the description lacks that.
typedef struct {
    const char *text, *definition;
} Mention;

enum { EXAMPLE_LIMIT = 4 };

typedef struct {
    Mention mention;
    unsigned families;
    const int64_t *members; // some of them, in rising order, with both ends
    uint32_t member_count;
    int64_t examples[EXAMPLE_LIMIT]; // typical members, by which a rule is priced
    uint32_t example_count;
    bool is_guess; // a Symbol that the description lacks: nothing says that such an address may be used
} NumberDomain;

typedef struct {
    Mention mention;
    const Term *value;
    unsigned families; // of the domains that it serves
    // The families for which it gives a simpler constant, which can be selected in its turn without end of the rules.
    unsigned simplifies;
} Derivation;

typedef struct {
    const TargetType *type;
    const NumberDomain *domains;
    const Derivation *derivations;
    uint32_t domain_count, derivation_count;
    uint64_t field_starts; // a bit for each place at which a constant may be cut
} SearchVocabulary;

// Leaves out the domains that are in none of the families. It lasts as long as the repertoire.
const SearchVocabulary *vocabulary_of(Repertoire *repertoire, const TargetType *type, unsigned families);

// ---- Between domains.c and derivations.c ----

// The widths of the immediates that are plain fields, with bit N - 1 for N bits.
typedef struct {
    uint64_t of_signed, of_unsigned;
} FieldWidths;

void derivations_add(SearchVocabulary *vocabulary, Repertoire *repertoire, FieldWidths widths);

// `name`, or that with a number after it if the description has the word already.
const char *vocabulary_fresh_name(Repertoire *repertoire, const char *name);
