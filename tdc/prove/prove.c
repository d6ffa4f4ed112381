// Each case of a claim is settled by the cheapest means that can: its two sides are the same gate, the cache knows the
// answer, the tester finds a counterexample, or the solver is asked.
#include "tdc/prove/prove.h"

#include "tdc/lint/rule_testing.h"
#include "tdc/prove/cache.h"
#include "tdc/prove/smt.h"
#include "tdc/prove/solver.h"

#include <unistd.h>

// From the best to the worst. A claim has the worst of its cases.
typedef enum {
    PROOF_DONE,
    PROOF_NEEDS_FLOATS, // the solver's counterexample depends on what it made up for an operator on floats
    PROOF_TIMED_OUT,
    PROOF_OBSTRUCTED,
    PROOF_REFUTED,
    PROOF_SOLVER_FAILED,
} ProofResult;

typedef struct {
    uint32_t proved, unproved, wrong;
} ProofCounts;

typedef struct {
    Judge judge;
    RuleTester tester;
    Solver solver;
    ProofCache cache;
    Gates gates;
    Text question, fact;

    bool shows_progress;
    uint32_t done, total;     // claims
    uint32_t asked, recalled; // questions
    uint32_t unlisted;        // of the unproved
    ProofCounts of_integers, of_floats;
} Prover;

// ---- One case ----

// What the cache keeps of a result. Another solver, or more time, is a reason to ask again.
static const char *fact_of(Prover *prover, ProofResult result) {
    static const char *const answers[] = {"unsat", "sat, but not with true floats", "unknown"};
    prover->fact.length = 0;
    text_format(&prover->fact, "%s says %s", prover->solver.program, answers[result]);
    if (result == PROOF_TIMED_OUT)
        text_format(&prover->fact, " after %g seconds", prover->solver.seconds);
    return text_contents(&prover->fact);
}

// The solver's inputs are believed only if the rule is then seen to be wrong on them.
static ProofResult check_counterexample(Prover *prover) {
    Text request = {0};
    bool has_variables = smt_write_model_request(&request, &prover->gates);
    const char *model = has_variables ? solver_follow_up(&prover->solver, text_contents(&request)) : "";
    text_free(&request);
    if (!model)
        return PROOF_SOLVER_FAILED;
    bool is_read = smt_read_model(model, &prover->gates);
    if (is_read && judge_finds_wrong(&prover->judge))
        return PROOF_REFUTED;
    if (is_read && smt_has_floats(&prover->gates))
        return PROOF_NEEDS_FLOATS;
    text_format(&prover->solver.failure, "the solver '%s' says that a rule is wrong, but %s", prover->solver.program,
                is_read ? "the rule is right for the inputs that it gives" : "gives no inputs that tdc can read");
    return PROOF_SOLVER_FAILED;
}

static ProofResult ask_solver(Prover *prover) {
    if (prover->shows_progress)
        fprintf(stderr, "proving rule %u of %u", prover->done + 1, prover->total);
    SolverAnswer answer = solver_ask(&prover->solver, text_contents(&prover->question));
    if (prover->shows_progress)
        fputs("\r\033[K", stderr);
    prover->asked++;
    switch (answer) {
    case SOLVER_UNSAT: return PROOF_DONE;
    case SOLVER_SAT: return check_counterexample(prover);
    case SOLVER_GAVE_UP: return PROOF_TIMED_OUT;
    default: return PROOF_SOLVER_FAILED;
    }
}

static ProofResult prove_case(Prover *prover, const RuleClaim *claim, const SelectionRule *rule) {
    Judge *judge = &prover->judge;
    if (!judge_build(judge, claim, rule))
        return PROOF_OBSTRUCTED;
    if (datum_is(judge->is_wrong, false))
        return PROOF_DONE;

    circuit_gather(&judge->circuit, circuit_gate(&judge->circuit, judge->is_wrong), &prover->gates);
    prover->question.length = 0;
    smt_write_question(&prover->question, &prover->gates);
    const char *question = text_contents(&prover->question);
    for (ProofResult known = PROOF_DONE; known <= PROOF_TIMED_OUT; known++) {
        if (proof_cache_has(&prover->cache, question, fact_of(prover, known))) {
            prover->recalled++;
            return known;
        }
    }
    ProofResult result = tester_try(&prover->tester, true) == TEST_FAILED ? PROOF_REFUTED : ask_solver(prover);
    if (result <= PROOF_TIMED_OUT)
        proof_cache_add(&prover->cache, question, fact_of(prover, result));
    return result;
}

// ---- One claim ----

static bool has_floats(const Term *term) {
    bool found = term->type && term->type->is_float;
    for (uint32_t i = 0; i < term->child_count && !found; i++)
        found = has_floats(term->children[i]);
    return found;
}

// The library has dozens of expansions on floats, which would bury the user's own rules.
static void list_unproved(Text *out, Prover *prover, const SelectionRule *rule, ProofResult result) {
    const Lint *lint = prover->judge.machine.lint;
    const Record *record = rule->record;
    Position position = sources_position(lint->diagnostics->sources, report_record_location(lint->target, record));
    if (position.file && position.file->is_builtin && result == PROOF_NEEDS_FLOATS) {
        prover->unlisted++;
        return;
    }
    if (position.file)
        text_format(out, "%s:%u: ", position.file->path, position.line);
    text_format(out, "unproved: %s%s", record->is_anonymous ? "" : record->name->text,
                record->is_anonymous ? "" : ": ");
    if (prover->judge.claim->kind == CLAIM_EXPANSION)
        text_format(out, "the expansion of %s, as %s", operator_name(rule->pattern->op), rule->variables[0].type->name);
    else
        term_print(out, &lint->selection->terms, rule->pattern);
    if (result == PROOF_TIMED_OUT)
        text_format(out, ": timed out after %g s\n", prover->solver.seconds);
    else if (result == PROOF_NEEDS_FLOATS)
        text_append(out, ": it depends on the arithmetic of floats\n");
    else
        text_format(out, ": %s\n", prover->judge.machine.semantics.obstacle);
}

// What times out at one width would at the wider ones too, so those are only tested.
static ProofResult test_case(Prover *prover, const RuleClaim *claim, const SelectionRule *rule) {
    if (!judge_build(&prover->judge, claim, rule))
        return PROOF_OBSTRUCTED;
    return tester_try(&prover->tester, true) == TEST_FAILED ? PROOF_REFUTED : PROOF_TIMED_OUT;
}

static void prove_claim(Text *summary, Prover *prover, const RuleClaim *claim) {
    ProofResult worst = PROOF_DONE;
    const SelectionRule *worst_case = claim->cases;
    for (uint32_t i = 0; i < claim->case_count && worst < PROOF_OBSTRUCTED; i++) {
        ProofResult result = (worst == PROOF_TIMED_OUT ? test_case : prove_case)(prover, claim, &claim->cases[i]);
        worst_case = result > worst ? &claim->cases[i] : worst_case;
        worst = result > worst ? result : worst;
    }
    ProofCounts *counts = has_floats(worst_case->pattern) ? &prover->of_floats : &prover->of_integers;
    if (worst == PROOF_DONE) {
        counts->proved++;
    } else if (worst == PROOF_REFUTED) {
        counts->wrong++;
        judge_report_wrong(&prover->judge, SEVERITY_ERROR);
    } else if (worst != PROOF_SOLVER_FAILED) {
        counts->unproved++;
        list_unproved(summary, prover, worst_case, worst);
    }
}

// ---- A description ----

static void print_counts(Text *out, const char *title, ProofCounts counts) {
    text_format(out, "%s: %u proved, %u unproved, %u wrong\n", title, counts.proved, counts.unproved, counts.wrong);
}

static void summarise(Text *out, const Prover *prover) {
    ProofCounts a = prover->of_integers, b = prover->of_floats;
    if (prover->unlisted)
        text_format(out, "unproved: %u expansions of the standard library: they depend on the arithmetic of floats\n",
                    prover->unlisted);
    print_counts(out, "all rules", (ProofCounts){a.proved + b.proved, a.unproved + b.unproved, a.wrong + b.wrong});
    print_counts(out, "  on integers, memory and branches", a);
    print_counts(out, "  on floats", b);
    text_format(out, "questions: %u put to %s, %u answered from the cache\n", prover->asked, prover->solver.program,
                prover->recalled);
}

static void prove_claims(Text *summary, Prover *prover, const Lint *lint) {
    RuleClaims claims;
    claims_list(&claims, lint, true);
    prover->total = claims.all.count;
    for (; prover->done < claims.all.count && !prover->solver.failure.length; prover->done++)
        if (claims.all.items[prover->done].case_count)
            prove_claim(summary, prover, &claims.all.items[prover->done]);
    summarise(summary, prover);
    claims_free(&claims);
}

static Lint lint_of(const Selection *selection, Diagnostics *diagnostics) {
    return (Lint){.target = selection->terms.target,
                  .rules = selection->typed,
                  .selection = selection,
                  .diagnostics = diagnostics};
}

static void prover_start(Prover *prover, const Lint *lint, const char *cache) {
    *prover = (Prover){.cache = proof_cache_open(cache)};
    prover->tester.judge = &prover->judge;
    judge_start(&prover->judge, lint);
}

static void prover_stop(Prover *prover, Diagnostics *diagnostics) {
    if (prover->solver.failure.length)
        diagnostics_error(diagnostics, place_at(NO_LOCATION), NULL, "%s", text_contents(&prover->solver.failure));
    solver_stop(&prover->solver);
    proof_cache_close(&prover->cache);
    tester_free(&prover->tester);
    judge_free(&prover->judge);
    ARRAY_FREE(&prover->gates);
    text_free(&prover->question);
    text_free(&prover->fact);
}

void prove_rules(Text *summary, const Selection *selection, const ProofOptions *options, Diagnostics *diagnostics) {
    Lint lint = lint_of(selection, diagnostics);
    Prover prover;
    prover_start(&prover, &lint, options->cache);
    prover.shows_progress = isatty(STDERR_FILENO);
    if (solver_start(&prover.solver, options->solver, options->seconds))
        prove_claims(summary, &prover, &lint);
    if (prover.solver.failure.length)
        summary->length = 0;
    prover_stop(&prover, diagnostics);
}

// ---- Some rules ----

static RuleStanding standing_of(Prover *prover, const RuleClaim *claim, bool has_solver) {
    if (!has_solver)
        return test_case(prover, claim, claim->cases) == PROOF_TIMED_OUT ? STANDING_TESTED : STANDING_DOUBTFUL;
    ProofResult result = prove_case(prover, claim, claim->cases);
    return result == PROOF_DONE ? STANDING_PROVED : result <= PROOF_TIMED_OUT ? STANDING_TIMED_OUT : STANDING_DOUBTFUL;
}

void prove_some(const Selection *selection, CheckedRule *rules, uint32_t count, const ProofOptions *options,
                Diagnostics *diagnostics) {
    Lint lint = lint_of(selection, selection->terms.diagnostics);
    Prover prover;
    prover_start(&prover, &lint, options ? options->cache : "");
    bool has_solver = options && solver_start(&prover.solver, options->solver, options->seconds);
    if (prover.solver.is_missing)
        prover.solver.failure.length = 0;
    RuleClaims claims;
    claims_list(&claims, &lint, false);
    for (uint32_t i = 0; i < claims.all.count; i++)
        for (uint32_t k = 0; k < count && !prover.solver.failure.length; k++)
            if (rules[k].record == claims.all.items[i].record)
                rules[k].standing = standing_of(&prover, &claims.all.items[i], has_solver);
    claims_free(&claims);
    prover_stop(&prover, diagnostics);
}
