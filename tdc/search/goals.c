// The list of operations and idioms. phrase.h has the notation.
#include "tdc/search/goals.h"

#include <string.h>

typedef enum {
    // The types for T. With none of these, it is each legal integer but a pair.
    AT_WORD = 1 << 0,    // the widest of those
    AT_NARROW = 1 << 1,  // the word, if a pointer takes several
    AT_ADDRESS = 1 << 2, // that of an address
    AT_POINTER = 1 << 3, // that of a pointer, if it takes two words. H is the word.
    AT_PAIR = 1 << 4,    // H is the word
    AT_ALSO_PAIR = 1 << 5,
    // What else varies.
    EACH_NARROWER = 1 << 6, // H, through the legal types
    EACH_PART = 1 << 7,     // H, through 8, 16 and 32 bits
    EACH_COUNT = 1 << 8,    // N, from 2 to TOP
    AS_ADDRESS = 1 << 9,
    AS_CHAIN = 1 << 10,
    AS_OPERATION = 1 << 11, // the linter asks whether one instruction does it
    ONLY_WATCHED = 1 << 12,
    AS_SHORT = 1 << 13, // it is worth a rule only if that has two instructions at most
} GoalTrait;

typedef struct {
    GoalRound round;
    const char *text;      // the pattern, and then any probes, after semicolons. Without those it is its own probe.
    const char *operators; // for OP
    unsigned traits;       // GoalTrait
    unsigned families;     // of the domains for $k or $s
} GoalEntry;

#define ORDERS "seteq setne setlt setge setult setuge" // lowering has the rest by exchanging operands
#define COMPARISONS ORDERS " setgt setle setugt setule"
#define SIGN_TESTS "seteq setne setlt setge setgt setle"
#define EQUALITIES "seteq setne"
#define SHIFTS "shl srl sra"
#define WIDE_SUMS "; (D (add $a, $b)); (D3 (add $a, $b))"
#define WIDE_DIFFERENCES "; (D (sub $a, $b)); (D3 (sub $a, $b)); (setult (D $a), $b); (setult (D3 $a), $b)"
#define FOUR_EQUAL "(seteq $a2, $b2)), (seteq $a3, $b3)))"

enum {
    MADE = FAMILY_ANY | FAMILY_TAKEN | FAMILY_NEGATED | FAMILY_INVERTED | FAMILY_DOUBLED | FAMILY_WIDE | FAMILY_ROUND |
           FAMILY_BIT | FAMILY_MASK,
    ADDED = FAMILY_ANY | FAMILY_TAKEN | FAMILY_NEGATED | FAMILY_DOUBLED | FAMILY_WIDE,
    COMPARED = FAMILY_TAKEN | FAMILY_NEGATED,
};

// clang-format off
static const GoalEntry entries[] = {
    {ROUND_BASICS, "$k", "", 0, MADE},
    {ROUND_BASICS, "(H (trunc $s)); $s", "", AT_POINTER, FAMILY_SYMBOL},
    {ROUND_BASICS, "(H (trunc (srl $s, HW))); $s", "", AT_POINTER, FAMILY_SYMBOL},
    {ROUND_BASICS, "$s", "", AT_ADDRESS | AS_ADDRESS, FAMILY_SYMBOL},
    {ROUND_BASICS, "$a", "", AT_ADDRESS | AS_ADDRESS, 0},
    {ROUND_BASICS, "(OP $a, $b)", "add sub and or xor " SHIFTS " mul sdiv udiv srem urem", AS_OPERATION, 0},
    {ROUND_BASICS, "(OP $a, 1); (OP $a, 1); (OP $a, 3); (D (OP $a, 1))", SHIFTS, 0, 0},
    {ROUND_BASICS, "(OP $a, $b); (OP $a, $b); (OP $a, 0); (OP $a, 5)", COMPARISONS, AS_OPERATION, 0},
    {ROUND_BASICS, "(OP (H $a)); (OP (H $a)); (OP (H $m))", "zext sext", EACH_NARROWER | AT_ALSO_PAIR, 0},
    {ROUND_BASICS, "(H (trunc $a))", "", EACH_NARROWER, 0},

    {ROUND_CONSTANTS, "(OP $a, $k)", SHIFTS " rotl rotr", AS_OPERATION, FAMILY_COUNT},
    {ROUND_CONSTANTS, "(srl $p, 1); (srl $a, 3)", "", AS_SHORT, 0},
    {ROUND_CONSTANTS, "(add $a, $k)", "", AT_ALSO_PAIR | AS_ADDRESS, ADDED},
    {ROUND_CONSTANTS, "(add $a, $s)", "", AT_ADDRESS | AS_ADDRESS, FAMILY_SYMBOL},
    {ROUND_CONSTANTS, "(OP $a, $k)", "and or xor", 0, FAMILY_TAKEN | FAMILY_INVERTED | FAMILY_BIT | FAMILY_MASK},
    {ROUND_CONSTANTS, "(OP $a, $k)", COMPARISONS, 0, COMPARED},
    {ROUND_CONSTANTS, "(OP $a, 0)", SIGN_TESTS, 0, 0},
    {ROUND_CONSTANTS, "(OP $a, 0)", EQUALITIES, AT_PAIR, 0},
    {ROUND_CONSTANTS, "(uaddo $a, $b)" WIDE_SUMS, "", AT_WORD, 0},
    {ROUND_CONSTANTS, "(usubo $a, $b)" WIDE_DIFFERENCES, "", AT_WORD, 0},
    {ROUND_CONSTANTS, "(carry $a, $b, $in)" WIDE_SUMS, "", AT_WORD, 0},
    {ROUND_CONSTANTS, "(borrow $a, $b, $in)" WIDE_DIFFERENCES, "", AT_WORD, 0},
    {ROUND_CONSTANTS, "(addcarry $a, $b, $in)" WIDE_SUMS, "", AT_WORD, 0},
    {ROUND_CONSTANTS, "(subborrow $a, $b, $in)" WIDE_DIFFERENCES, "", AT_WORD, 0},
    {ROUND_CONSTANTS, "(OP $in); (OP (setult $a, $b))", "zext sext", 0, 0},
    {ROUND_CONSTANTS, "(zext (OP $a, $b))", ORDERS, 0, 0},

    {ROUND_IDIOMS, "(addcarry $a, $b, (uaddo $c, $d)); (D (add $a, $b))", "", AT_WORD, 0},
    {ROUND_IDIOMS, "(subborrow $a, $b, (usubo $c, $d)); (D (sub $a, $b))", "", AT_WORD, 0},
    {ROUND_IDIOMS, "(borrow (xor $a, SIGN), (xor $b, SIGN), $in); (setlt (D $a), $b)", "", AT_WORD | AS_SHORT, 0},
    {ROUND_IDIOMS, "(borrow (xor $a, SIGN), $k, $in); (setlt (D $a), BIG)", "", AT_WORD, FAMILY_ANY},
    {ROUND_IDIOMS, "(borrow (xor $a, SIGN), SIGN, $in); (setlt (D $a), 5)", "", AT_WORD | AS_SHORT, 0},
    {ROUND_IDIOMS, "(i1 (and (seteq $a0, $b0), (seteq $a1, $b1))); (seteq (D $a), $b)", "", AT_NARROW | AS_CHAIN, 0},
    {ROUND_IDIOMS, "(i1 (and (seteq $a0, $k), (seteq $a1, $b1))); (seteq (D $a), 5)", "", AT_NARROW | AS_CHAIN, FAMILY_ANY},
    {ROUND_IDIOMS, "(i1 (and (and (and (seteq $a0, $b0), (seteq $a1, $b1)), " FOUR_EQUAL "; (seteq (D4 $a), $b)", "",
     AT_NARROW | AS_CHAIN, 0},
    {ROUND_IDIOMS, "(i1 (and (and (and (seteq $a0, $k), (seteq $a1, $b1)), " FOUR_EQUAL "; (seteq (D4 $a), 5)", "",
     AT_NARROW | AS_CHAIN, FAMILY_ANY},
    {ROUND_IDIOMS, "(OP $m, $b); (OP $m, $b); (OP $m, 5)", COMPARISONS, 0, 0},
    {ROUND_IDIOMS, "(OP (and $a, $b), 0); (OP (and $a, 2), 0); (OP (and $a, 85), 0)", EQUALITIES, 0, 0},
    {ROUND_IDIOMS, "(OP (and $a, $k), 0)", EQUALITIES, 0, FAMILY_TAKEN | FAMILY_BIT},
    {ROUND_IDIOMS, "(zext (OP $a, $k))", EQUALITIES " setlt setult", 0, COMPARED},
    {ROUND_IDIOMS, "(zext (OP $a, 0))", SIGN_TESTS, 0, 0},
    {ROUND_IDIOMS, "(sext (OP $a, $b))", ORDERS, 0, 0},
    {ROUND_IDIOMS, "(sext (OP $a, 0))", EQUALITIES, 0, 0},
    {ROUND_IDIOMS, "(select (OP $a, $b), $c, $d)", EQUALITIES " setlt setult", 0, 0},
    {ROUND_IDIOMS, "(select (OP $a, 0), $c, $d)", EQUALITIES " setlt", 0, 0},
    {ROUND_IDIOMS, "(sext (H (trunc $a)))", "", EACH_PART, 0},
    {ROUND_IDIOMS, "(and $a, MASK)", "", EACH_PART, 0},
    {ROUND_IDIOMS, "(xor $a, -1)", "", 0, 0},
    {ROUND_IDIOMS, "(sub 0, $a)", "", 0, 0},
    {ROUND_IDIOMS, "(add $a, 1)", "", 0, 0},
    {ROUND_IDIOMS, "(add $a, -1)", "", 0, 0},
    {ROUND_IDIOMS, "(OP $a, (xor $b, -1))", "and or", 0, 0},
    {ROUND_IDIOMS, "(xor (OP $a, $b), -1)", "and or xor", 0, 0},
    {ROUND_IDIOMS, "(OP $a)", "abs ctpop ctlz cttz bswap bitreverse", AS_OPERATION, 0},
    {ROUND_IDIOMS, "(OP $a, $b)", "smin smax umin umax rotl rotr mulhu mulhs uaddsat usubsat saddsat ssubsat",
     AS_OPERATION, 0},
    {ROUND_IDIOMS, "(mul (OP (H $a)), (OP (H $b)))", "zext sext", AT_PAIR, 0},
    {ROUND_IDIOMS, "(rotl $a, 1)", "", 0, 0},
    {ROUND_IDIOMS, "(OP $a, $b, 1); (D (srl $a, 1)); (D (shl $a, 1))", "fshl fshr", AT_WORD, 0},
    {ROUND_IDIOMS, "(OP $a, N)", SHIFTS " rotl", EACH_COUNT, 0},

    // Lowering chooses its ways by the rules that there are, so a rule can make these worse.
    {ROUND_BASICS, "(D (OP $a, 3))", SHIFTS, AT_WORD | ONLY_WATCHED, 0},
    {ROUND_BASICS, "(D (OP $a, TOP))", SHIFTS, AT_WORD | ONLY_WATCHED, 0},
    {ROUND_BASICS, "(D (OP $a, $b))", SHIFTS " mul", AT_WORD | ONLY_WATCHED, 0},
    {ROUND_BASICS, "(D4 (OP $a, 5))", SHIFTS, AT_NARROW | ONLY_WATCHED, 0},
    {ROUND_BASICS, "(D4 (mul $a, $b))", "", AT_NARROW | ONLY_WATCHED, 0},
    {ROUND_BASICS, "(OP $a, 10)", "mul udiv sdiv", ONLY_WATCHED, 0},
    {ROUND_BASICS, "(D (OP $a, 10))", "add mul udiv", AT_WORD | ONLY_WATCHED, 0},
    {ROUND_BASICS, "(select (OP $a, 5), $b, 0)", "seteq setlt", ONLY_WATCHED, 0},
    {ROUND_BASICS, "(select (OP $a, 5), 3, 7)", "setne setugt", ONLY_WATCHED, 0},
};
// clang-format on

typedef struct {
    Goals *goals;
    Repertoire *repertoire;
    const TargetType *word;
    const GoalEntry *entry;
    const SearchVocabulary *vocabulary;
    PhraseWords words;
} GoalMaker;

// ---- One goal ----

static bool has_constant(const Phrase *phrase) {
    for (uint32_t i = 0; i < phrase->variable_count; i++)
        if (phrase->variables[i].kind == PHRASE_CONSTANT)
            return true;
    return false;
}

static void add_probes(const GoalMaker *maker, SearchGoal *goal) {
    ARRAY(GoalProbe) probes = {0};
    const char *text = maker->entry->text, *first = strchr(text, ';');
    for (const char *next = first ? first : text; next; next = strchr(next + 1, ';')) {
        Phrase phrase = phrase_read(&maker->words, next + (*next == ';'));
        uint32_t count = goal->domain && has_constant(&phrase) ? goal->domain->example_count : 1;
        for (uint32_t i = 0; i < count * (1U + goal->is_address); i++)
            ARRAY_PUSH(&probes, (GoalProbe){phrase, goal->domain ? goal->domain->examples[i % count] : 0, i >= count});
    }
    goal->probes = arena_copy(&maker->repertoire->terms.arena, probes.items, probes.count * sizeof(GoalProbe));
    goal->probe_count = probes.count;
    ARRAY_FREE(&probes);
}

// With a constant there are many more immediates to try, and many more goals.
static uint32_t longest_for(const SearchGoal *goal, unsigned traits) {
    if (traits & ONLY_WATCHED)
        return 0;
    if (traits & AS_CHAIN)
        return goal->phrase.variable_count / 2;
    if (goal->domain && goal->phrase.variable_count > 1)
        return operator_has(goal->phrase.term->op, OPERATOR_ROTATES) ? 3 : 2;
    return traits & AS_SHORT ? 2 : LONGEST_SEQUENCE;
}

static void add_goal(const GoalMaker *maker, const NumberDomain *domain) {
    const TargetType *type = maker->words.type;
    unsigned traits = maker->entry->traits;
    if (operator_has(maker->words.op, OPERATOR_BYTE_PAIRS) && type->size % 16)
        return;
    SearchGoal goal = {phrase_read(&maker->words, maker->entry->text),
                       maker->vocabulary,
                       domain,
                       maker->entry->round,
                       .is_address = traits & AS_ADDRESS && type == maker->repertoire->terms.target->data_address_type,
                       .is_chain = traits & AS_CHAIN};
    goal.longest = longest_for(&goal, traits);
    add_probes(maker, &goal);
    ARRAY_PUSH(maker->goals, arena_copy(&maker->repertoire->terms.arena, &goal, sizeof goal));
}

// ---- The goals of an entry ----

static void add_for_each_domain(const GoalMaker *maker) {
    if (!maker->entry->families)
        add_goal(maker, NULL);
    for (uint32_t i = 0; i < maker->vocabulary->domain_count; i++)
        if (maker->vocabulary->domains[i].families & maker->entry->families)
            add_goal(maker, &maker->vocabulary->domains[i]);
}

static void add_for_each_operator(GoalMaker *maker) {
    const char *next = maker->entry->operators;
    do {
        char name[16];
        size_t length = strcspn(next, " ");
        snprintf(name, sizeof name, "%.*s", (int)length, next);
        maker->words.op = length ? term_operator_named(name) : OP_NONE;
        add_for_each_domain(maker);
        next += length + (next[length] == ' ');
    } while (*next);
}

static bool is_legal(const GoalMaker *maker, const TargetType *type) {
    return repertoire_handles(type) && selection_is_legal(maker->repertoire->selection, type);
}

static bool suits_type(const GoalMaker *maker) {
    const Target *target = maker->repertoire->terms.target;
    const TargetType *type = maker->words.type, *word = maker->word;
    unsigned traits = maker->entry->traits;
    bool is_pair = type == maker->repertoire->selection->pair_type;
    if (traits & (AT_WORD | AT_NARROW))
        return type == word && (traits & AT_WORD || word->size < target->pointer_type->size);
    if (traits & AT_POINTER)
        return type == target->pointer_type && type->size == 2 * word->size;
    if (traits & (AT_ADDRESS | AT_PAIR))
        return traits & AT_PAIR ? is_pair : type == target->data_address_type && is_legal(maker, type);
    return is_legal(maker, type) && (!is_pair || traits & AT_ALSO_PAIR);
}

static void add_entry(GoalMaker *maker) {
    PhraseWords *words = &maker->words;
    unsigned traits = maker->entry->traits;
    words->narrow = maker->word;
    if (!(traits & (EACH_NARROWER | EACH_PART | EACH_COUNT)))
        add_for_each_operator(maker);
    for (uint32_t bits = 8; traits & (EACH_NARROWER | EACH_PART) && bits < words->type->size; bits *= 2) {
        words->narrow = target_find_type(words->terms->target, false, bits, 0);
        if (traits & EACH_PART || is_legal(maker, words->narrow))
            add_for_each_operator(maker);
    }
    for (words->number = 2; traits & EACH_COUNT && words->number < words->type->size; words->number++)
        add_for_each_operator(maker);
}

// `needed` has the traits that an entry must have.
static void add_entries(Goals *goals, Repertoire *repertoire, unsigned needed, unsigned families) {
    const Target *target = repertoire->terms.target;
    GoalMaker maker = {goals, repertoire, .words = {.terms = &repertoire->terms}};
    const SearchVocabulary *vocabularies[65] = {0};
    for (uint32_t bits = 8; bits <= 64; bits++) {
        const TargetType *type = target_find_type(target, false, bits, 0);
        if (type && (is_legal(&maker, type) || (type == target->pointer_type && !needed)))
            vocabularies[bits] = vocabulary_of(repertoire, type, families);
        maker.word = is_legal(&maker, type) && type != repertoire->selection->pair_type ? type : maker.word;
    }
    for (maker.entry = entries; maker.word && maker.entry < entries + COUNT_OF(entries); maker.entry++) {
        for (uint32_t bits = 64; bits >= 8 && (maker.entry->traits & needed) == needed; bits--) {
            maker.vocabulary = vocabularies[bits];
            maker.words.type = maker.vocabulary ? maker.vocabulary->type : NULL;
            if (maker.words.type && suits_type(&maker))
                add_entry(&maker);
        }
    }
}

void goals_add_common(Goals *goals, Repertoire *repertoire) {
    add_entries(goals, repertoire, 0, ~0U);
}

void goals_add_operations(Goals *goals, Repertoire *repertoire) {
    add_entries(goals, repertoire, AS_OPERATION, FAMILY_COUNT);
}

void goals_add_shape(Goals *goals, Repertoire *repertoire, const char *text) {
    const TargetType *type = repertoire->terms.target->pointer_type;
    add_goal(&(GoalMaker){goals, repertoire, .entry = &(GoalEntry){ROUND_SHAPES, .text = text},
                          .vocabulary = vocabulary_of(repertoire, type, 0),
                          .words = {.terms = &repertoire->terms, .type = type}},
             NULL);
}
