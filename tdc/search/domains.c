// Finds a type's domains. What an immediate accepts is learnt by trying a pool of numbers on its formula.
#include "tdc/search/phrase.h"
#include "tdc/search/vocabulary.h"
#include "tdc/support/hash.h"
#include "tdc/target/fields.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

typedef ARRAY(int64_t) NumberPool;

typedef struct {
    int64_t low, high;
} NumberRange;

typedef struct {
    Repertoire *repertoire;
    Arena *arena;
    SearchVocabulary *vocabulary;
    uint32_t width;
    unsigned families;
    NumberPool pool;
    ARRAY(NumberRange) intervals;
    ARRAY(NumberDomain) domains;
    FieldWidths widths;
    uint8_t raised_to[64]; // where the bits end of an immediate that an instruction raises by so many
} DomainFinder;

// ---- The pool ----

static void add_number(DomainFinder *finder, uint64_t bits) {
    ARRAY_PUSH(&finder->pool, samples_signed(bits, finder->width));
}

static int by_value(const void *left, const void *right) {
    int64_t first = *(const int64_t *)left, second = *(const int64_t *)right;
    return (first > second) - (first < second);
}

static void settle_pool(NumberPool *pool) {
    assert(pool->items);
    qsort(pool->items, pool->count, sizeof(int64_t), by_value);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < pool->count; i++)
        if (pool->items[i] != pool->items[kept - 1])
            pool->items[kept++] = pool->items[i];
    pool->count = kept;
}

static void fill_pool(DomainFinder *finder) {
    uint64_t seed = 0;
    for (uint32_t i = 0; i < 2 * finder->width; i++) {
        uint32_t bit = i / 2;
        uint64_t power = (uint64_t)1 << bit, sign = 0 - (uint64_t)(i % 2);
        uint64_t any = power | (samples_random(&seed) & (power - 1)) | 1;
        const uint64_t numbers[] = {bit, power - 1, power, power + 1, any, any << 8, any << 12, any << 16, any << bit};
        for (size_t k = 0; k < COUNT_OF(numbers); k++)
            add_number(finder, (numbers[k] ^ sign) - sign);
    }
    settle_pool(&finder->pool);
}

// ---- Domains ----

static uint32_t count_members(const DomainFinder *finder, const Term *accepts, int64_t *members) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < finder->pool.count; i++)
        if (formula_accepts(accepts, finder->pool.items[i]))
            members[count++] = finder->pool.items[i];
    return count;
}

static bool has_just(const DomainFinder *finder, const NumberDomain *domain, const Term *accepts) {
    for (uint32_t i = 0, next = 0; i < finder->pool.count; i++) {
        bool is_member = next < domain->member_count && domain->members[next] == finder->pool.items[i];
        if (is_member != formula_accepts(accepts, finder->pool.items[i]))
            return false;
        next += is_member;
    }
    return true;
}

static const char *described_name(DomainFinder *finder, const NumberDomain *domain) {
    Terms *terms = &finder->repertoire->terms;
    RecordList all = records_of_class(terms->target->records, "Immediate");
    for (uint32_t i = all.count; i-- > 0;) {
        const Record *record = all.items[(all.count - i) % all.count]; // the library's `imm` comes last
        bool has_type = target_type(terms->target, field_def(record, "Type")) == finder->vocabulary->type;
        if ((has_type || record_is_named(record, "imm")) && repertoire_can_name(record) &&
            !record_get(record, "Reach") &&
            has_just(finder, domain, formula_condition(terms, record, "Accepts", (FormulaScope){finder->width, 0, 0})))
            return record->name->text;
    }
    return NULL;
}

// How like an ordinary large constant it is: it changes between ones and zeros often.
static int unevenness(int64_t number) {
    return __builtin_popcountll((uint64_t)number ^ (uint64_t)number << 1);
}

// For each sign, a small member and a large one. The ends of a range would make a rule seem needed for one constant.
static void choose_examples(NumberDomain *domain) {
    uint32_t zero = 0;
    while (zero < domain->member_count && domain->members[zero] < 0)
        zero++;
    for (int is_negative = 0; is_negative < 2; is_negative++) {
        uint32_t count = is_negative ? zero : domain->member_count - zero;
        const int64_t *members = is_negative ? domain->members : domain->members + zero;
        if (count < 3)
            continue;
        int64_t small = 0, large = 0;
        for (uint32_t i = 1; i + 1 < count; i++) {
            int64_t member = members[is_negative ? count - 1 - i : i];
            small = small > 4 || small < -4 ? small : member;
            large = unevenness(member) + (int)(i * 2 / count) > unevenness(large) ? member : large;
        }
        domain->examples[domain->example_count++] = large;
        if (small != large)
            domain->examples[domain->example_count++] = small;
    }
}

// One with no `name` is written out where it is used.
static void add_domain(DomainFinder *finder, unsigned family, const char *name, const char *formula) {
    if (!(family & finder->families))
        return;
    const Term *accepts = formula ? phrase_read_formula(&finder->repertoire->terms, formula, finder->width) : NULL;
    int64_t *members = ARENA_ARRAY(finder->arena, int64_t, finder->pool.count);
    NumberDomain domain = {
        .families = family, .members = members, .member_count = count_members(finder, accepts, members)};
    for (NumberDomain *known = finder->domains.items; known && known < finder->domains.items + finder->domains.count;
         known++)
        if (known->member_count == domain.member_count &&
            memcmp(known->members, members, domain.member_count * sizeof *members) == 0) {
            known->families |= family;
            return;
        }
    choose_examples(&domain);
    if (!domain.example_count)
        return;
    const char *type = finder->vocabulary->type->name;
    domain.mention.text = described_name(finder, &domain);
    if (!domain.mention.text && name) {
        name = vocabulary_fresh_name(finder->repertoire, arena_format(finder->arena, "%s_%s", name, type));
        domain.mention =
            (Mention){name, arena_format(finder->arena, "def %s : Immediate<%s, %s>;", name, type, formula)};
    } else if (!domain.mention.text) {
        domain.mention.text = arena_format(finder->arena, "Immediate<%s, %s>", type, formula);
    }
    ARRAY_PUSH(&finder->domains, domain);
}

static NumberRange whole_range(uint32_t width) {
    return (NumberRange){~(int64_t)samples_mask(width - 1), (int64_t)samples_mask(width - 1)};
}

static void add_range(DomainFinder *finder, unsigned family, SignedNumber low, SignedNumber high) {
    NumberRange whole = whole_range(finder->width);
    if (low >= whole.low && high <= whole.high)
        add_domain(finder, family, NULL,
                   arena_format(finder->arena, "(in_range %" PRId64 ", %" PRId64 ")", (int64_t)low, (int64_t)high));
}

// ---- What the immediates accept ----

static int64_t last_accepted(const Term *accepts, int64_t inside, int64_t outside) {
    for (int64_t middle = 0; (middle = (int64_t)(((SignedNumber)inside + outside) / 2)) != inside && middle != outside;)
        *(formula_accepts(accepts, middle) ? &inside : &outside) = middle;
    return inside;
}

// One that its instruction raises matters only as a field.
static void add_interval(DomainFinder *finder, NumberRange interval, bool is_raised) {
    for (uint32_t i = 0; i < finder->intervals.count; i++)
        if (finder->intervals.items[i].low == interval.low && finder->intervals.items[i].high == interval.high)
            return;
    if (!is_raised)
        ARRAY_PUSH(&finder->intervals, interval);
    uint64_t span = (uint64_t)interval.high - (uint64_t)interval.low, top = span - (span >> 1);
    if (!(span & (span + 1)) && span >= 7 && (interval.low == 0 || interval.low == ~interval.high))
        *(interval.low ? &finder->widths.of_signed : &finder->widths.of_unsigned) |= top;
}

static void examine_formula(DomainFinder *finder, const Term *accepts, bool is_raised) {
    const int64_t *pool = finder->pool.items;
    uint32_t first = 0, count = finder->pool.count;
    while (first < count && !formula_accepts(accepts, pool[first]))
        first++;
    uint32_t end = first, next = 0;
    while (end < count && formula_accepts(accepts, pool[end]))
        end++;
    for (next = end; next < count && !formula_accepts(accepts, pool[next]);)
        next++;
    if (first && first < end && end < count && next == count)
        add_interval(finder,
                     (NumberRange){last_accepted(accepts, pool[first], pool[first - 1]),
                                   last_accepted(accepts, pool[end - 1], pool[end])},
                     is_raised);
}

// As `lui` does.
static bool examine_raising(DomainFinder *finder, const Ability *ability) {
    Samples one = {{1}}, result;
    const Samples *inputs[PORT_LIMIT] = {&one};
    if (ability->port_count != 1 || ability->outlets[0].kind != OUTLET_REGISTER)
        return false;
    computation_run(ability->outlets[0].computation, inputs, 1, &result);
    if (result.at[0] < 2 || result.at[0] & (result.at[0] - 1))
        return false;
    const Port *port = &ability->ports[0];
    uint32_t shift = (uint32_t)__builtin_ctzll(result.at[0]), bits = 1;
    while (bits + 1 < port->type->size && formula_accepts(port->accepts, (int64_t)1 << bits))
        bits++;
    finder->raised_to[shift] = (uint8_t)(shift + bits + formula_accepts(port->accepts, -1));
    return true;
}

// The count of a shift says nothing of what other operations take.
static bool is_count(const DomainFinder *finder, const Ability *ability, const Port *port) {
    static const Operator shifts[] = {OP_SHL, OP_SRL, OP_SRA, OP_ROTL, OP_ROTR};
    bool has_shift = false;
    for (size_t i = 0; i < COUNT_OF(shifts) && ability->variant; i++)
        has_shift |= term_has(ability->variant->effects[0], shifts[i]);
    return has_shift && ability->port_count > 1 && !formula_accepts(port->accepts, 2 * (int64_t)finder->width - 1);
}

static void examine_abilities(DomainFinder *finder, Abilities abilities) {
    const TargetType *type = finder->vocabulary->type;
    Map seen = {0};
    for (uint32_t i = 0; i < abilities.count; i++) {
        const Ability *ability = abilities.items[i];
        bool has_type = ability->outlets[0].type == type || ability->ports[0].type == type ||
                        ability->ports[1].type == type || type == finder->repertoire->selection->pair_type;
        for (const Port *port = ability->ports; has_type && port < ability->ports + ability->port_count; port++) {
            if (port->kind != PORT_IMMEDIATE || is_count(finder, ability, port))
                continue;
            bool is_raised = examine_raising(finder, ability);
            if (port->accepts && !map_get(&seen, map_key(port->accepts) + is_raised)) {
                map_put(&seen, map_key(port->accepts) + is_raised, port);
                examine_formula(finder, port->accepts, is_raised);
            } else if (!port->accepts && port->type->size < finder->width) {
                add_interval(finder, whole_range(port->type->size), is_raised);
                add_interval(finder, (NumberRange){0, (int64_t)samples_mask(port->type->size)}, is_raised);
            }
        }
    }
    map_free(&seen);
}

// Two formulas can be told apart only if the pool has the numbers at their edges.
static void add_edges(DomainFinder *finder) {
    for (uint32_t i = 0; i < 2 * finder->intervals.count; i++) {
        uint64_t edge = (uint64_t)(i % 2 ? finder->intervals.items[i / 2].low : finder->intervals.items[i / 2].high);
        for (uint64_t near = 0; near < 5; near++) {
            add_number(finder, edge + near - 2);
            add_number(finder, near - edge - 2);
            add_number(finder, 2 * edge + near - 2);
        }
    }
    for (uint32_t shift = 1; shift < finder->width; shift++)
        for (uint64_t near = 0; near < 2 && finder->raised_to[shift] && finder->raised_to[shift] < finder->width;
             near++)
            add_number(finder, samples_mask(finder->raised_to[shift] - 1U) - samples_mask(shift - 1) - near);
    settle_pool(&finder->pool);
}

// ---- The families ----

static void add_ranges(DomainFinder *finder) {
    for (uint32_t i = 0; i < finder->intervals.count; i++) {
        SignedNumber low = finder->intervals.items[i].low, high = finder->intervals.items[i].high;
        add_range(finder, FAMILY_TAKEN, low, high);
        add_range(finder, FAMILY_NEGATED, -high, low == 0 ? -1 : -low);
        add_range(finder, FAMILY_INVERTED, ~high, ~low);
        add_range(finder, FAMILY_DOUBLED, 2 * low, 2 * high);
    }
}

static void add_raised(DomainFinder *finder, uint32_t shift, uint32_t bits) {
    Arena *arena = finder->arena;
    finder->vocabulary->field_starts |= (uint64_t)1 << shift;
    const char *round = arena_format(arena, "(multiple_of %" PRIu64 ")", (uint64_t)1 << shift);
    const char *name = arena_format(arena, "above_bit%" PRIu32, shift);
    if (bits >= finder->width)
        add_domain(finder, FAMILY_WIDE, NULL, round);
    for (int is_signed = 0; is_signed < 2 && bits < finder->width; is_signed++) {
        const char *fits = arena_format(arena, "(fits_%s %" PRIu32 ")", is_signed ? "signed" : "unsigned", bits);
        add_domain(finder, FAMILY_WIDE, NULL, fits);
        add_domain(finder, FAMILY_WIDE, arena_format(arena, "%s%" PRIu32 "_%s", is_signed ? "s" : "u", bits, name),
                   arena_format(arena, "(all %s, %s)", fits, round));
    }
    if (bits < finder->width &&
        finder->widths.of_signed >> (shift - 1) & 1) // the highest would be rounded up, past the field
        add_range(finder, FAMILY_WIDE, whole_range(bits).low, whole_range(bits).high + whole_range(shift).low);
}

static void add_wide(DomainFinder *finder) {
    uint64_t widths = finder->widths.of_signed | finder->widths.of_unsigned;
    for (uint32_t shift = 1; shift + 1 < finder->width; shift++)
        if (finder->raised_to[shift])
            add_raised(finder, shift, finder->raised_to[shift]);
    for (uint32_t bits = 6; bits < finder->width; bits++) {
        if (!(widths >> (bits - 1) & 1))
            continue;
        add_domain(finder, FAMILY_ROUND, arena_format(finder->arena, "shifted%" PRIu32, bits),
                   arena_format(finder->arena, "(all (setgt value, 0), (setlt (sra value, (cttz value)), %" PRIu64 "))",
                                (uint64_t)1 << (bits - (finder->widths.of_unsigned >> (bits - 1) & 1 ? 0 : 1))));
    }
    add_domain(finder, FAMILY_ROUND, "ends_in_zeros", "(all (setne value, 0), (multiple_of 256))");
}

// A description has a Symbol for just the addresses that are fixed when the program is linked, if it has such.
static bool is_fixed_address(Terms *terms, const Record *record, bool has_threads) {
    const Term *accepts = formula_condition(terms, record, "Accepts", (FormulaScope){.width = 64});
    bool asks = accepts && (term_has(accepts, OP_IS_LOCAL) || term_has(accepts, OP_IS_CODE));
    bool is_only_assembled = false;
    for (uint32_t i = 0; i < terms->target->instructions.count; i++) {
        const TargetInstruction *instruction = terms->target->instructions.items[i];
        for (uint32_t k = 0; k < instruction->signature.operand_count && instruction->has_side_effects; k++)
            is_only_assembled |= instruction->signature.operands[k].record == record;
    }
    return !asks && !is_only_assembled && repertoire_can_name(record) && formula_accepts(accepts, 0) &&
           formula_accepts(accepts, 5) && (!has_threads || (accepts && term_has(accepts, OP_IS_THREAD_LOCAL)));
}

static void add_symbols(DomainFinder *finder) {
    enum { SYMBOL_BITS = 30 }; // as a proof assumes
    Terms *terms = &finder->repertoire->terms;
    const TargetType *type = finder->vocabulary->type;
    bool has_threads = field_def(records_of_class(terms->target->records, "ABI").items[0], "ThreadPointer");
    const char *guess =
        arena_format(finder->arena, "Symbol<%s%s>", type->name, has_threads ? ", (seteq is_thread_local, 0)" : "");
    NumberDomain domain = {{guess, NULL}, FAMILY_SYMBOL, .example_count = 1, .is_guess = true};
    RecordList all = records_of_class(terms->target->records, "Symbol");
    for (uint32_t i = 0; i < all.count && domain.is_guess; i++)
        if (target_type(terms->target, field_def(all.items[i], "Type")) == type &&
            is_fixed_address(terms, all.items[i], has_threads)) {
            domain.mention.text = all.items[i]->name->text;
            domain.is_guess = false;
        }
    int64_t *members = ARENA_ARRAY(finder->arena, int64_t, finder->pool.count);
    for (uint32_t i = 0; i < finder->pool.count; i++)
        if (finder->width <= SYMBOL_BITS || !((uint64_t)finder->pool.items[i] >> SYMBOL_BITS))
            members[domain.member_count++] = finder->pool.items[i];
    domain.members = members;
    ARRAY_PUSH(&finder->domains, domain);
}

// The general come first.
static void add_domains(DomainFinder *finder) {
    add_domain(finder, FAMILY_ANY | FAMILY_TAKEN | FAMILY_NEGATED, NULL, NULL);
    add_ranges(finder);
    add_range(finder, FAMILY_COUNT, 1, finder->width - 1);
    add_wide(finder);
    add_domain(finder, FAMILY_BIT, "one_bit", "(is_power_of_two)");
    add_domain(finder, FAMILY_MASK, "low_ones", "(all (setgt value, 0), (seteq (and value, (add value, 1)), 0))");
    add_domain(finder, FAMILY_MASK, "high_ones", "(all (setlt value, 0), (seteq (or value, (sub value, 1)), -1))");
    add_domain(finder, FAMILY_MASK, "one_zero", "(seteq (ctpop unsigned_value), (sub width, 1))");
    if (finder->families & FAMILY_SYMBOL)
        add_symbols(finder);
}

const SearchVocabulary *vocabulary_of(Repertoire *repertoire, const TargetType *type, unsigned families) {
    Arena *arena = &repertoire->terms.arena;
    SearchVocabulary *vocabulary = ARENA_NEW(arena, SearchVocabulary);
    DomainFinder finder = {repertoire, arena, vocabulary, type->size, .families = families};
    vocabulary->type = type;
    if (!families)
        return vocabulary;
    fill_pool(&finder);
    examine_abilities(&finder, repertoire->instructions);
    examine_abilities(&finder, repertoire->endings);
    add_edges(&finder);
    add_domains(&finder);
    vocabulary->domains = arena_copy(arena, finder.domains.items, finder.domains.count * sizeof(NumberDomain));
    vocabulary->domain_count = finder.domains.count;
    derivations_add(vocabulary, repertoire, finder.widths);
    ARRAY_FREE(&finder.pool);
    ARRAY_FREE(&finder.intervals);
    ARRAY_FREE(&finder.domains);
    return vocabulary;
}
