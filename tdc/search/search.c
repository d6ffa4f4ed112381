// Sorts wishes into sets that can share one search, and runs each.
#include "tdc/lint/semantics.h"
#include "tdc/search/hunt.h"
#include "tdc/support/hash.h"
#include "tdc/support/memory.h"

typedef struct {
    Semantics semantics; // first, so that a SemanticsLeaf can find the rest
    Circuit circuit;
} GoalCircuit;

static Datum read_variable(Semantics *semantics, const Term *term) {
    return gate_datum(((GoalCircuit *)semantics)->circuit.variables.items[term->value]);
}

// False if the goal cannot be computed on samples.
static bool prepare(Quarry *quarry, Hunt *hunt) {
    const Phrase *phrase = &quarry->wish.goal->phrase;
    GoalCircuit goal = {.circuit = circuit_new()};
    goal.semantics = semantics_new(hunt->repertoire->terms.target, &goal.circuit.algebra, read_variable);
    for (uint32_t i = 0; i < phrase->variable_count; i++)
        circuit_variable(&goal.circuit, phrase->variables[i].type->size);
    Datum value = semantics_evaluate(&goal.semantics, phrase->term);
    quarry->value = computation_of(&hunt->arena, &goal.circuit, value, phrase->variable_count);
    quarry->is_undefined =
        computation_of(&hunt->arena, &goal.circuit, goal.semantics.is_undefined, phrase->variable_count);
    bool is_possible = !goal.semantics.obstacle && quarry->value && quarry->is_undefined;
    semantics_free(&goal.semantics);
    circuit_clear(&goal.circuit);
    return is_possible;
}

// Stands for what keeps some inputs from it: a shift by a variable, or a division.
static uint64_t restriction_of(const Term *term) {
    bool is_partial =
        operator_has(term->op, OPERATOR_SHIFTS | OPERATOR_DIVIDES) && !term_is(term->children[1], OP_CONSTANT);
    uint64_t hash = is_partial ? hash_pointer(1 + operator_has(term->op, OPERATOR_SHIFTS), term->children[1]) : 0;
    for (uint32_t i = 0; i < term->child_count; i++)
        hash += restriction_of(term->children[i]);
    return hash;
}

static uint64_t set_of(const SearchGoal *goal) {
    HuntConstants constants = inputs_constants(goal);
    uint64_t hash = hash_pointer(hash_mix(restriction_of(goal->phrase.term), goal->is_chain), goal->domain);
    for (uint32_t i = 0; i < constants.count; i++)
        hash = hash_mix(hash, (uint64_t)constants.items[i]);
    for (uint32_t i = 0; i < goal->phrase.variable_count; i++)
        hash = hash_pointer(
            hash_mix(hash, goal->phrase.variables[i].kind * 2U + goal->phrase.variables[i].is_not_negative),
            goal->phrase.variables[i].type);
    return hash_mix(hash, goal->domain && !goal->phrase.term->child_count) | 1;
}

// Searches for those wishes from `first` on that are in its set, and takes them out of any set.
static void hunt_set(Repertoire *repertoire, Quarry *quarries, uint64_t *sets, uint32_t first, uint32_t count,
                     SearchEffort *effort) {
    const SearchGoal *model = quarries[first].wish.goal;
    Hunt hunt = {repertoire, .model = model, .constants = inputs_constants(model)};
    uint64_t set = sets[first];
    bool has_gap = false;
    for (uint32_t i = first; i < count; i++) {
        if (sets[i] != set)
            continue;
        sets[i] = 0;
        has_gap |= quarries[i].wish.is_gap;
        if (prepare(&quarries[i], &hunt))
            ARRAY_PUSH(&hunt.quarries, &quarries[i]);
    }
    effort->count++;
    effort->cut_count += !enumerate(&hunt, effort->limit * (has_gap ? SEARCH_GAP_FACTOR : 1));
    ARRAY_FREE(&hunt.quarries);
    map_free(&hunt.numbers);
    arena_free(&hunt.arena);
}

void search_wishes(Discoveries *discoveries, Repertoire *repertoire, const Wish *wishes, uint32_t count,
                   SearchEffort *effort) {
    Quarry *quarries = memory_zeroed(count + 1, sizeof(Quarry));
    uint64_t *sets = memory_zeroed(count + 1, sizeof(uint64_t));
    for (uint32_t i = 0; i < count; i++) {
        quarries[i].wish = wishes[i];
        if (wishes[i].goal->longest < wishes[i].longest)
            quarries[i].wish.longest = wishes[i].goal->longest;
        sets[i] = set_of(wishes[i].goal);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (sets[i] && effort->show_progress)
            effort->show_progress(effort->context, i, count);
        if (sets[i])
            hunt_set(repertoire, quarries, sets, i, count, effort);
        for (uint32_t k = 0; k < quarries[i].catch_count; k++)
            ARRAY_PUSH(discoveries, quarries[i].catches[k].discovery);
    }
    free(quarries);
    free(sets);
}
