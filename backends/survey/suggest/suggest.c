// Goes through the goals in rounds: asks what each costs now, and searches for what would cost less.
#include "backends/survey/suggest/advisor.h"

#include "backends/survey/gaps.h"
#include "tdc/support/memory.h"

#include <inttypes.h>
#include <string.h>

// The features are first those that are on by default.
typedef enum {
    TOUR_USUAL,
    TOUR_ALL,  // for rules that need one of the others
    TOUR_NONE, // for the gaps that open without any
    TOUR_COUNT,
} TourKind;

typedef struct {
    Advisor *advisor;
    TourKind kind;
    Repertoire repertoire;
    Goals goals;
} Tour;

void advisor_show_progress(void *context, uint32_t done, uint32_t total) {
    const Advisor *advisor = context;
    if (!advisor->options->shows_progress)
        return;
    fprintf(stderr, "\r\033[K%s", advisor->activity);
    if (total)
        fprintf(stderr, ": %" PRIu32 " of %" PRIu32, done + 1, total);
}

// ---- Features ----

static FeatureSet features_of(const Advisor *advisor, const Variant *variant) {
    return advisor->machine->instructions[variant->id + OPCODE_FIRST_DESCRIBED].features;
}

static bool is_available(const void *context, const Variant *variant) {
    const Advisor *advisor = context;
    return !(features_of(advisor, variant) & ~advisor->features);
}

static bool is_unusual(const Advisor *advisor, RecordList features) {
    for (uint32_t i = 0; i < features.count; i++)
        for (uint32_t k = 0; k < advisor->machine->feature_count; k++)
            if (advisor->selection->terms.target->features.items[k] == features.items[i] &&
                !(survey_default_features(advisor->machine) >> k & 1))
                return true;
    return false;
}

static bool has_unusual_abilities(const Tour *tour) {
    for (uint32_t i = 0; i < tour->repertoire.instructions.count; i++)
        if (is_unusual(tour->advisor, tour->repertoire.instructions.items[i]->features))
            return true;
    return false;
}

// ---- A round ----

// The bound is the price of the goal itself, if it has a probe that is just that.
static Wish wish_for(const SearchGoal *goal, const CodePrice *prices) {
    Wish wish = {goal, .longest = LONGEST_SEQUENCE};
    int64_t own = -1;
    for (uint32_t i = 0; i < goal->probe_count; i++) {
        bool is_own = goal->probes[i].phrase.term == goal->phrase.term;
        int64_t cost = prices[i].failure ? INT32_MAX : prices[i].cost;
        wish.is_gap |= prices[i].failure && (is_own || own < 0);
        wish.bound = cost > wish.bound ? cost : wish.bound;
        own = is_own && cost > own ? cost : own;
        wish.bytes = is_own && prices[i].bytes > wish.bytes ? prices[i].bytes : wish.bytes;
    }
    wish.bound = own < 0 ? wish.bound : own;
    return wish;
}

static bool is_worth_seeking(const Tour *tour, const Wish *wish) {
    const NumberDomain *domain = wish->goal->domain;
    bool needs_gap = tour->kind == TOUR_NONE || (domain && domain->is_guess);
    return wish->goal->longest && wish->bound > tour->repertoire.least_cost && (wish->is_gap || !needs_gap);
}

typedef ARRAY(Wish) Wishes;

static Wishes make_wishes(Tour *tour, GoalRound round, const Machine *machine) {
    Gauges gauges = {0};
    for (uint32_t i = 0; i < tour->goals.count; i++)
        for (uint32_t k = 0; tour->goals.items[i]->round == round && k < tour->goals.items[i]->probe_count; k++)
            ARRAY_PUSH(&gauges, gauge_of_probe(tour->advisor, &tour->goals.items[i]->probes[k]));
    CodePrice *prices = gauges_price(tour->advisor, machine, gauges), *next = prices;
    Wishes wishes = {0};
    for (uint32_t i = 0; i < tour->goals.count; i++) {
        const SearchGoal *goal = tour->goals.items[i];
        if (goal->round != round)
            continue;
        Wish wish = wish_for(goal, next);
        next += goal->probe_count;
        if (is_worth_seeking(tour, &wish))
            ARRAY_PUSH(&wishes, wish);
        if (round == ROUND_BASICS && !goal->domain)
            gauges_add_to_workload(tour->advisor, goal);
    }
    free(prices);
    ARRAY_FREE(&gauges);
    return wishes;
}

// A rule for a rotation by a register also takes those by a constant, which lowering may have served better.
static void watch_constant_counts(const Tour *tour, const Term *found) {
    if (!operator_has(found->op, OPERATOR_ROTATES) || term_is(found->children[1], OP_CONSTANT))
        return;
    for (uint32_t i = 0; i < tour->goals.count; i++) {
        const Term *other = tour->goals.items[i]->phrase.term;
        if (term_is(other, found->op) && other->type == found->type && term_is(other->children[1], OP_CONSTANT))
            gauges_add_to_workload(tour->advisor, tour->goals.items[i]);
    }
}

static void propose(Tour *tour, Discoveries discoveries) {
    Advisor *advisor = tour->advisor;
    const char *features = survey_describe_features(&advisor->arena, advisor->machine, advisor->features);
    for (uint32_t i = 0; i < discoveries.count; i++) {
        Proposal proposal = {discoveries.items[i], .features = features};
        if (tour->kind == TOUR_ALL && !is_unusual(advisor, proposal.discovery.rule.features))
            continue;
        ARRAY_PUSH(&advisor->proposals, arena_copy(&advisor->arena, &proposal, sizeof proposal));
        gauges_add_to_workload(advisor, proposal.discovery.goal);
        watch_constant_counts(tour, proposal.discovery.goal->phrase.term);
    }
}

static void search_round(Tour *tour, GoalRound round) {
    static const char *const activities[ROUND_COUNT] = {"searching for basic operations",
                                                        "searching for constants and carries", "searching for idioms",
                                                        "searching for the programs' shapes"};
    Advisor *advisor = tour->advisor;
    advisor->activity = activities[round];
    advisor_show_progress(advisor, 0, 0);
    const Machine *machine = trial(advisor);
    if (round == ROUND_SHAPES)
        programs_add_shapes(advisor, machine, &tour->goals, &tour->repertoire);
    Wishes wishes = make_wishes(tour, round, machine);
    Discoveries discoveries = {0};
    search_wishes(&discoveries, &tour->repertoire, wishes.items, wishes.count, &advisor->effort);
    propose(tour, discoveries);
    if (discoveries.count)
        amend(advisor);
    ARRAY_FREE(&wishes);
    ARRAY_FREE(&discoveries);
}

// ---- All the rounds ----

static void make_tour(Tour *tour) {
    Advisor *advisor = tour->advisor;
    FeatureSet usual = survey_default_features(advisor->machine), all = 0;
    for (uint32_t i = 0; i < advisor->machine->feature_count; i++)
        all |= advisor->machine->features[i].brings;
    advisor->features = tour->kind == TOUR_USUAL ? usual : tour->kind == TOUR_ALL ? all : 0;
    if (tour->kind != TOUR_USUAL && advisor->features == usual)
        return;
    repertoire_build(&tour->repertoire, advisor->selection, is_available, advisor);
    if (tour->kind == TOUR_ALL && !has_unusual_abilities(tour))
        return;
    goals_add_common(&tour->goals, &tour->repertoire);
    bool weighs_programs = tour->kind == TOUR_USUAL && advisor->options->program_count;
    uint32_t earlier = advisor->proposals.count;
    GoalRound end = weighs_programs ? ROUND_COUNT : tour->kind == TOUR_NONE ? ROUND_IDIOMS : ROUND_SHAPES;
    for (GoalRound round = ROUND_BASICS; round < end && !advisor->diagnostics->error_count; round++)
        search_round(tour, round);
    bool left_gaps = advisor->leaves_gaps;
    if (tour->kind == TOUR_USUAL || advisor->proposals.count > earlier)
        choose_proposals(advisor, weighs_programs);
    advisor->leaves_gaps = tour->kind == TOUR_USUAL ? advisor->leaves_gaps : left_gaps;
    map_free(&advisor->gauges);
    ARRAY_FREE(&advisor->workload);
}

static bool can_return(const Advisor *advisor) {
    static const char text[] = "define void @f() {\n  ret void\n}\n";
    Cg *cg = memory_checked(cg_new(advisor->machine));
    bool compiles = cg_compile(cg, &(CgSource){"probe", text, strlen(text)}, 1, NULL);
    if (!compiles)
        diagnostics_error(advisor->diagnostics, advisor->selection->terms.target->record->place, NULL,
                          "rules are judged by compiling functions, and not even an empty one compiles: %s",
                          gaps_reason(cg_error(cg)));
    cg_free(cg);
    return compiles;
}

void suggest_rules(Text *out, const Selection *selection, const Machine *machine, const SuggestOptions *options,
                   Diagnostics *diagnostics) {
    Advisor advisor = {selection, machine, options, .diagnostics = diagnostics};
    advisor.effort = (SearchEffort){options->limit, advisor_show_progress, .context = &advisor};
    Tour tours[TOUR_COUNT] = {0};
    // A solver that cannot be used is better known before the search.
    prove_some(selection, NULL, 0, &options->proof, diagnostics);
    if (!diagnostics->error_count && can_return(&advisor) && programs_open(&advisor))
        amend(&advisor);
    for (TourKind kind = TOUR_USUAL; kind < TOUR_COUNT && !diagnostics->error_count; kind++) {
        tours[kind] = (Tour){&advisor, .kind = kind};
        make_tour(&tours[kind]);
    }
    advisor.activity = "";
    advisor_show_progress(&advisor, 0, 0);
    if (!diagnostics->error_count)
        advice_write(out, &advisor);
    for (TourKind kind = TOUR_USUAL; kind < TOUR_COUNT; kind++) {
        repertoire_free(&tours[kind].repertoire);
        ARRAY_FREE(&tours[kind].goals);
    }
    ARRAY_FREE(&advisor.proposals);
    amended_free(&advisor.amended);
    arena_free(&advisor.arena);
}
