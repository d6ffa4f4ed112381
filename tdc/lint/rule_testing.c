// A trial draws inputs, moves them to the edge of one comparison or constant, mends them until the rule applies, and
// sees whether its sides differ.
#include "tdc/lint/rule_testing.h"

enum { PLAIN_TRIALS = 100, TRIALS_PER_TARGET = 12, FEWEST_TRIALS = 16, MOST_REPAIRS = 4 };
// The gates that the trials of one case may evaluate, which bounds the time for a rule on many lanes.
enum { WORK_LIMIT = 50000, THOROUGH_FACTOR = 8 };

static bool make_apply(RuleTester *tester) {
    Judge *judge = tester->judge;
    gates_evaluate(&tester->gates);
    for (int i = 0; i < MOST_REPAIRS && judge->applies.symbol && !circuit_value(judge->applies); i++) {
        tester_make_hold(tester, circuit_gate(&judge->circuit, judge->applies));
        gates_evaluate(&tester->gates);
    }
    return circuit_value(judge->applies);
}

// Without a difference to look for, it is only to be seen whether the rule ever applies.
static uint32_t plan_trials(RuleTester *tester, bool is_thorough) {
    Judge *judge = tester->judge;
    Datum root = judge->is_wrong.symbol ? judge->is_wrong : judge->applies;
    circuit_gather(&judge->circuit, circuit_gate(&judge->circuit, root), &tester->gates);
    tester->targets.count = 0;
    for (uint32_t i = 0; i < tester->gates.count; i++)
        if (tester_can_aim_at(tester->gates.items[i]))
            ARRAY_PUSH(&tester->targets, tester->gates.items[i]);
    uint32_t wanted = PLAIN_TRIALS + TRIALS_PER_TARGET * tester->targets.count;
    uint32_t affordable = FEWEST_TRIALS + WORK_LIMIT / (1 + tester->gates.count);
    return (wanted < affordable ? wanted : affordable) * (is_thorough ? THOROUGH_FACTOR : 1);
}

TestResult tester_try(RuleTester *tester, bool is_thorough) {
    Judge *judge = tester->judge;
    TestResult result = TEST_NEVER_APPLIED;
    tester->random = 0;
    for (uint32_t trial = 0, count = plan_trials(tester, is_thorough); trial < count; trial++) {
        // Every other trial starts from the last one's inputs, which meets two conditions at once.
        bool is_fresh = trial % 2 == 0;
        if (is_fresh) {
            tester_draw(tester);
            if (make_apply(tester) && circuit_value(judge->is_wrong))
                return TEST_FAILED;
        }
        if (tester->targets.count) {
            uint32_t choice = is_fresh ? tester->targets.count - 1 - trial / 2 % tester->targets.count
                                       : tester_below(tester, tester->targets.count);
            tester_aim_at(tester, tester->targets.items[choice]);
        }
        if (!make_apply(tester))
            continue;
        if (circuit_value(judge->is_wrong))
            return TEST_FAILED;
        if (!judge->is_wrong.symbol)
            return TEST_PASSED;
        result = TEST_PASSED;
    }
    return result;
}

void tester_free(RuleTester *tester) {
    ARRAY_FREE(&tester->gates);
    ARRAY_FREE(&tester->targets);
    map_free(&tester->pools);
    arena_free(&tester->arena);
}

// Returns why the claim could not be tested, or NULL.
static const char *test_claim(RuleTester *tester, const RuleClaim *claim, bool is_thorough) {
    Judge *judge = tester->judge;
    bool has_applied = false;
    for (uint32_t i = 0; i < claim->case_count; i++) {
        if (!judge_build(judge, claim, &claim->cases[i]))
            return judge->machine.semantics.obstacle;
        if (datum_is(judge->is_wrong, false) && (!is_thorough || claim->kind == CLAIM_DERIVED))
            continue;
        TestResult result = tester_try(tester, is_thorough);
        if (result == TEST_FAILED) {
            // Nobody asked for a derived rule, and it may never match, so the compiler may well work.
            judge_report_wrong(judge, claim->kind == CLAIM_DERIVED ? SEVERITY_WARNING : SEVERITY_ERROR);
            return NULL;
        }
        has_applied |= result == TEST_PASSED;
    }
    return has_applied ? NULL : "no inputs were found that it applies to";
}

// The library's expansions are the same in every run, and tdc's own tests try them.
void check_rules_against_effects(const Lint *lint) {
    RuleClaims claims;
    Judge judge;
    RuleTester tester = {.judge = &judge};
    claims_list(&claims, lint, false);
    judge_start(&judge, lint);
    for (uint32_t i = 0; i < claims.all.count; i++) {
        const RuleClaim *claim = &claims.all.items[i];
        const char *obstacle = test_claim(&tester, claim, lint->is_thorough);
        if (obstacle && lint->is_thorough && claim->kind != CLAIM_DERIVED)
            report_warning(lint->target, claim->record, report_record_location(lint->target, claim->record),
                           "untested-rule", "it cannot be tested: %s", obstacle);
    }
    tester_free(&tester);
    judge_free(&judge);
    claims_free(&claims);
}
