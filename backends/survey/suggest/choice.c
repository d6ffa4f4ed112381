// Chooses among the proposals by taking them away. Many are of use only together, as the links of a long sum are, so
// none can be judged by adding it alone. Those that come last are the most special and go first, so that of two rules
// which do the same job the general one stays.
#include "backends/survey/suggest/advisor.h"

#include "backends/survey/probes.h"

#include <string.h>

// A worth is the share of a gauge's price that is saved, in thousandths. Less than LEAST_WORTH is not worth a rule.
enum { WHOLE = 1000, LEAST_WORTH = 75, WORTH_OF_GAP = 1000 * WHOLE, HARM_FACTOR = 2 };

typedef ARRAY(Proposal *) Proposals;

// What some gauges say of taking rules away.
typedef struct {
    int64_t total, best;
    const Gauge *witness;
    CodePrice without; // of the witness
} Worth;

// ---- Worth ----

static int64_t share_saved(int64_t without, int64_t with) {
    return without == with ? 0 : (without - with) * WHOLE / (without > with ? without : with);
}

// A rule that leads from one failure to another is taken to have mended the first.
static int64_t worth_between(CodePrice without, CodePrice with) {
    if (without.failure || with.failure)
        return without.failure == with.failure ? 0
               : !with.failure                 ? WORTH_OF_GAP
               : without.failure               ? WHOLE
                                               : -WORTH_OF_GAP;
    int64_t cost = share_saved(without.cost, with.cost), bytes = share_saved(without.bytes, with.bytes);
    return cost < 0 && bytes > 0 ? cost : cost + bytes / 2;
}

// A rule earns nothing for undoing what another has made worse.
static int64_t worth_to(const Gauge *gauge, CodePrice without) {
    int64_t worth = worth_between(without, gauge->latest);
    return worth > 0 && (worth < LEAST_WORTH || worth_between(gauge->first, gauge->latest) <= 0) ? 0 : worth;
}

static Worth worth_of(Gauges gauges, const CodePrice *without) {
    Worth worth = {0};
    for (uint32_t i = 0; i < gauges.count; i++) {
        int64_t own = worth_to(gauges.items[i], without[i]);
        worth.total += own < 0 ? HARM_FACTOR * own : own;
        if (own > worth.best)
            worth = (Worth){worth.total, own, gauges.items[i], without[i]};
    }
    return worth;
}

static Worth worth_on_own_gauges(Advisor *advisor, const Machine *without, Proposal *const *group, uint32_t count) {
    Gauges gauges = {0};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < group[i]->discovery.goal->probe_count; k++)
            ARRAY_PUSH(&gauges, gauge_of_probe(advisor, &group[i]->discovery.goal->probes[k]));
    CodePrice *prices = gauges_price(advisor, without, gauges);
    Worth worth = worth_of(gauges, prices);
    free(prices);
    ARRAY_FREE(&gauges);
    return worth;
}

// ---- Taking away ----

static void set_state(Proposal *const *group, uint32_t count, ProposalState state) {
    for (uint32_t i = 0; i < count; i++)
        group[i]->state = state;
}

static void set_latest(Advisor *advisor, const CodePrice *prices) {
    for (uint32_t i = 0; i < advisor->workload.count; i++)
        advisor->workload.items[i]->latest = prices[i];
}

// Its own gauges show best what a rule is for, unless it fills a gap elsewhere.
static void name_witness(Proposal *proposal, Worth own, Worth all) {
    Worth chosen = own.best > 0 && (own.best >= WORTH_OF_GAP || all.best < WORTH_OF_GAP) ? own : all;
    proposal->witness = chosen.witness;
    proposal->with = chosen.witness->latest;
    proposal->without = chosen.without;
}

// A rule for a value must make that value cheaper. If only other code gains, that is by a chance of allocation.
static bool is_lucky(const Proposal *proposal, Worth own, Worth all) {
    return own.best <= 0 && all.best < WORTH_OF_GAP && !goal_is_condition(proposal->discovery.goal);
}

// Drops them if nothing gains by them. One alone also goes if it does more harm than good.
static bool try_dropping(Advisor *advisor, Proposal *const *group, uint32_t count) {
    set_state(group, count, PROPOSAL_DROPPED);
    const Machine *machine = trial(advisor);
    Worth own = worth_on_own_gauges(advisor, machine, group, count);
    bool is_dropped = false;
    if (own.best <= 0 || (count == 1 && own.best < WORTH_OF_GAP)) {
        CodePrice *prices = gauges_price(advisor, machine, advisor->workload);
        Worth all = worth_of(advisor->workload, prices);
        is_dropped = all.best <= 0 || (count == 1 && (all.total <= 0 || is_lucky(*group, own, all)));
        if (is_dropped)
            set_latest(advisor, prices);
        else if (count == 1)
            name_witness(*group, own, all);
        free(prices);
    } else if (count == 1) {
        name_witness(*group, own, own);
    }
    set_state(group, count, is_dropped ? PROPOSAL_DROPPED : PROPOSAL_OPEN);
    return is_dropped;
}

// Most are of no use, so they are tried in groups, which grow while they can be dropped.
static void drop_useless(Advisor *advisor, Proposals open) {
    for (uint32_t left = open.count, size = 1; left;) {
        advisor_show_progress(advisor, open.count - left, open.count);
        size = size < left ? size : left;
        bool is_dropped = try_dropping(advisor, open.items + left - size, size);
        left -= is_dropped || size == 1 ? size : 0;
        size = is_dropped ? 2 * size : (size + 3) / 4;
    }
}

// A rule goes if the user's programs are the worse for it, or if it was made for them and they do not gain by it.
static void weigh_by_programs(Advisor *advisor, Proposal *proposal) {
    proposal->state = PROPOSAL_DROPPED;
    const Machine *machine = trial(advisor);
    programs_weigh(advisor, machine, proposal);
    bool is_needed = proposal->enabled || proposal->saved > 0 ||
                     (!proposal->saved && proposal->discovery.goal->round != ROUND_SHAPES);
    CodePrice *prices = is_needed ? NULL : gauges_price(advisor, machine, advisor->workload);
    if (is_needed || worth_of(advisor->workload, prices).best >= WORTH_OF_GAP) {
        proposal->state = PROPOSAL_OPEN;
    } else {
        set_latest(advisor, prices);
        programs_price(advisor, machine);
    }
    free(prices);
}

static void drop_by_programs(Advisor *advisor, Proposals open) {
    const Machine *machine = trial(advisor);
    programs_price(advisor, machine);
    advisor->activity = "weighing rules by the programs";
    for (uint32_t i = open.count; i-- > 0;) {
        advisor_show_progress(advisor, open.count - 1 - i, open.count);
        if (open.items[i]->state == PROPOSAL_OPEN)
            weigh_by_programs(advisor, open.items[i]);
    }
}

// What a rule is worth may have changed as others went.
static void restate_worth(Advisor *advisor, Proposal *proposal) {
    proposal->state = PROPOSAL_DROPPED;
    const Machine *machine = trial(advisor);
    Worth own = worth_on_own_gauges(advisor, machine, &proposal, 1);
    proposal->state = PROPOSAL_OPEN;
    if (own.best > 0 && (own.without.failure || !proposal->without.failure))
        name_witness(proposal, own, own);
    else
        try_dropping(advisor, &proposal, 1);
}

// ---- Completeness ----

// The linter's probes that do not compile with the proposals that are left.
static Gauges find_gaps(Advisor *advisor) {
    const Machine *machine = trial(advisor);
    Probes probes;
    probes_make(&probes, advisor->amended.selection, machine, true);
    Gauge *all = ARENA_ARRAY(&probes.arena, Gauge, probes.list.count);
    Gauges gauges = {0}, gaps = {0};
    for (uint32_t i = 0; i < probes.list.count; i++) {
        all[i].source = (CgSource){"probe", probes.list.items[i].text, strlen(probes.list.items[i].text)};
        ARRAY_PUSH(&gauges, &all[i]);
    }
    CodePrice *prices = gauges_price(advisor, machine, gauges);
    Map reasons = {0};
    for (uint32_t i = 0; i < gauges.count; i++) {
        if (!prices[i].failure || map_get(&reasons, prices[i].failure))
            continue;
        map_put(&reasons, prices[i].failure, advisor);
        all[i].source.text = arena_string(&advisor->arena, all[i].source.text, all[i].source.length);
        ARRAY_PUSH(&gaps, arena_copy(&advisor->arena, &all[i], sizeof all[i]));
    }
    map_free(&reasons);
    free(prices);
    ARRAY_FREE(&gauges);
    probes_free(&probes);
    return gaps;
}

static bool is_in_workload(const Advisor *advisor, const Gauge *gauge) {
    for (uint32_t i = 0; i < advisor->workload.count; i++)
        if (strcmp(advisor->workload.items[i]->source.text, gauge->source.text) == 0)
            return true;
    return false;
}

// Adds to the workload those of the linter's probes that a dropped proposal would mend. Gives whether there are any.
static bool watch_gaps(Advisor *advisor, Proposals open) {
    Gauges gaps = find_gaps(advisor);
    Proposals dropped = {0};
    uint32_t count = advisor->workload.count;
    advisor->leaves_gaps = gaps.count;
    for (uint32_t i = 0; i < open.count && gaps.count; i++)
        if (open.items[i]->state == PROPOSAL_DROPPED)
            ARRAY_PUSH(&dropped, open.items[i]);
    if (dropped.count) {
        set_state(dropped.items, dropped.count, PROPOSAL_OPEN);
        const Machine *machine = trial(advisor);
        CodePrice *prices = gauges_price(advisor, machine, gaps);
        for (uint32_t i = 0; i < gaps.count; i++)
            if (!prices[i].failure && !is_in_workload(advisor, gaps.items[i]))
                ARRAY_PUSH(&advisor->workload, gaps.items[i]);
        free(prices);
        set_state(dropped.items, dropped.count, PROPOSAL_DROPPED);
    }
    ARRAY_FREE(&gaps);
    ARRAY_FREE(&dropped);
    return count < advisor->workload.count;
}

// ---- The choice ----

static Proposals reopen(Advisor *advisor) {
    Proposals open = {0};
    for (uint32_t i = 0; i < advisor->proposals.count; i++)
        if (advisor->proposals.items[i]->state <= PROPOSAL_DROPPED)
            ARRAY_PUSH(&open, advisor->proposals.items[i]);
    for (int is_open = 0; is_open < 2 && open.count; is_open++) {
        set_state(open.items, open.count, is_open ? PROPOSAL_OPEN : PROPOSAL_DROPPED);
        const Machine *machine = trial(advisor);
        CodePrice *prices = gauges_price(advisor, machine, advisor->workload);
        for (uint32_t i = 0; i < advisor->workload.count; i++)
            *(is_open ? &advisor->workload.items[i]->latest : &advisor->workload.items[i]->first) = prices[i];
        free(prices);
    }
    return open;
}

// Each further time round, a proposal has been refused or the workload has another of the linter's probes.
void choose_proposals(Advisor *advisor, bool weighs_programs) {
    for (bool is_settled = false; !is_settled && !advisor->diagnostics->error_count;) {
        Proposals open = reopen(advisor);
        advisor->activity = "pricing rules";
        drop_useless(advisor, open);
        if (weighs_programs)
            drop_by_programs(advisor, open);
        for (uint32_t i = open.count; i-- > 0;)
            if (open.items[i]->state == PROPOSAL_OPEN)
                restate_worth(advisor, open.items[i]);
        advisor->activity = "proving rules";
        advisor_show_progress(advisor, 0, 0);
        is_settled = !watch_gaps(advisor, open) && !proposals_check(advisor, false);
        ARRAY_FREE(&open);
    }
    for (uint32_t i = 0; i < advisor->proposals.count; i++) {
        Proposal *proposal = advisor->proposals.items[i];
        if (proposal->state <= PROPOSAL_DROPPED)
            proposal->state = proposal->state == PROPOSAL_OPEN ? PROPOSAL_ADOPTED : PROPOSAL_REFUSED;
    }
}
