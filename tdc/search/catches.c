// Decides which of the sequences that have a goal's samples become its rules. A goal may need several: one for each
// place that can take its result, and one for each choice of registers that a copy would be needed to reach.
#include "tdc/search/hunt.h"

#include "tdc/support/hash.h"

#include <string.h>

void quarry_compute(const Quarry *quarry, const SampleBatch *batch, Samples *result) {
    const Samples *inputs[PHRASE_VARIABLE_LIMIT];
    for (uint32_t i = 0; i < PHRASE_VARIABLE_LIMIT; i++)
        inputs[i] = &batch->variables[i];
    computation_run(quarry->value, inputs, SAMPLE_COUNT, result);
}

// ---- Testing ----

static bool replay(const Hunt *hunt, const SoughtValue *value, const Port *port, const SampleBatch *batch,
                   Samples *result) {
    const SoughtStep *step = value->step;
    if (!step)
        return inputs_compute(hunt, value, port, batch, result);
    Samples given[PORT_LIMIT];
    const Samples *inputs[PORT_LIMIT];
    for (uint32_t i = 0; i < step->ability->port_count; i++) {
        inputs[i] = &given[i];
        if (!replay(hunt, step->inputs[i], &step->ability->ports[i], batch, &given[i]))
            return false;
    }
    inputs_run(value->outlet, inputs, SAMPLE_COUNT, result);
    return true;
}

static bool passes_tests(Hunt *hunt, const Quarry *quarry, const SoughtValue *value) {
    for (uint32_t i = 1; i < BATCH_COUNT; i++) {
        Samples wanted, found;
        quarry_compute(quarry, inputs_batch(hunt, i), &wanted);
        if (!replay(hunt, value, NULL, inputs_batch(hunt, i), &found) || memcmp(&wanted, &found, sizeof found) != 0)
            return false;
    }
    return true;
}

// ---- Comparing ----

// Breaks ties: bytes count most, then overwriting a variable that may be wanted again, and then what a reader has to
// look up.
static int64_t awkwardness(const Sequence *sequence) {
    int64_t total = sequence->size * 64;
    for (uint32_t i = 0; i < sequence->steps.count; i++) {
        const SoughtStep *step = sequence->steps.items[i];
        total += 2 * (int64_t)step->ability->features.count + 4 + (step->ability->changed_flags != 0);
        for (uint32_t k = 0; k < step->ability->port_count; k++) {
            const SoughtValue *input = step->inputs[k];
            total += input->derivation ? 1 + (input->derivation->mention.definition != NULL) : 0;
            total += step_is_view(input->step) + (input->kind == SOUGHT_NUMBER);
            total +=
                step->ability->ports[k].is_overwritten && input->kind == SOUGHT_VARIABLE ? 16 + input->variable : 0;
            total -= input->kind == SOUGHT_VARIABLE && step->ability->ports[k].mode;
        }
    }
    return total;
}

static Catch catch_of(const Sequence *sequence) {
    const Outlet *outlet = sequence->result->outlet;
    Catch catch = {{.goal = sequence->goal, .ending = outlet, .instruction_count = sequence->instruction_count},
                   .cost = sequence->cost,
                   .awkwardness = awkwardness(sequence)};
    if (outlet->kind >= OUTLET_MODE)
        catch.kind = hash_pointer(hash_pointer(outlet->kind, outlet->mode), outlet->reg);
    for (uint32_t i = 0; i < sequence->goal->phrase.variable_count; i++) {
        const SoughtValue *leaf = sequence->leaves[i];
        catch.classes[i] = leaf ? sequence->ports[i]->class : NULL;
        if (leaf && !leaf->type)
            catch.kind = hash_pointer(hash_pointer(catch.kind, leaf->mode), leaf->reg);
    }
    for (uint32_t i = sequence->steps.count; i-- > 0;)
        if (sequence->steps.items[i]->ability->variant)
            catch.discovery.instruction = sequence->steps.items[i]->ability->variant->instruction;
    return catch;
}

static bool includes(const TargetClass *whole, const TargetClass *part) {
    for (uint32_t i = 0; whole && part && i < part->members.count; i++)
        if (!part->members.items[i]->is_reserved && !target_class_has(whole, part->members.items[i]))
            return false;
    return true;
}

static bool is_as_good(const Hunt *hunt, const Catch *left, const Catch *right) {
    bool is_as_free = true;
    for (uint32_t i = 0; i < PHRASE_VARIABLE_LIMIT; i++)
        is_as_free &= includes(left->classes[i], right->classes[i]);
    if (left->kind != right->kind || left->cost + (is_as_free ? 0 : hunt->repertoire->copy_cost) > right->cost)
        return false;
    return left->cost < right->cost || left->awkwardness <= right->awkwardness;
}

static bool is_outdone(const Hunt *hunt, const Quarry *quarry, const Catch *catch) {
    enum { MOST_OF_A_KIND = 3 };
    uint32_t rivals = 0;
    for (const Catch *known = quarry->catches; known < quarry->catches + quarry->catch_count; known++) {
        if (is_as_good(hunt, known, catch))
            return true;
        rivals += known->kind == catch->kind && known->cost <= catch->cost && !is_as_good(hunt, catch, known);
    }
    return rivals >= MOST_OF_A_KIND;
}

static void keep(const Hunt *hunt, Quarry *quarry, const Catch *catch) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < quarry->catch_count; i++)
        if (!is_as_good(hunt, catch, &quarry->catches[i]))
            quarry->catches[count++] = quarry->catches[i];
    // Of two that turn out to serve equally, the earlier is kept.
    uint32_t place = count < CATCH_LIMIT ? count++ : count - 1;
    for (; place && quarry->catches[place - 1].cost == catch->cost &&
           quarry->catches[place - 1].awkwardness > catch->awkwardness;
         place--)
        quarry->catches[place] = quarry->catches[place - 1];
    quarry->catches[place] = *catch;
    quarry->catch_count = count;
}

static bool is_saving(const Wish *wish, int64_t cost, int64_t size) {
    return cost < wish->bound || (cost == wish->bound && size < wish->bytes);
}

void quarry_offer(Hunt *hunt, Quarry *quarry, const SoughtValue *value) {
    Repertoire *repertoire = hunt->repertoire;
    const SearchGoal *goal = quarry->wish.goal;
    OutletKind kind = value->outlet->kind;
    bool is_condition = goal_is_condition(goal);
    // A condition is priced with its branch.
    int64_t branch = is_condition && kind != OUTLET_BRANCH ? repertoire->branch_cost : 0;
    Sequence sequence;
    if (value->cost + branch > quarry->wish.bound || (kind == OUTLET_MODE && !is_condition && !goal->is_address) ||
        !sequence_arrange(&sequence, repertoire, goal, value) ||
        !is_saving(&quarry->wish, sequence.cost + branch, sequence.size + (branch ? repertoire->branch_size : 0)))
        return;
    // A value that is in a register already needs no rule to put it there.
    if (kind != OUTLET_MODE && !goal->domain && term_is(goal->phrase.term, OP_VARIABLE))
        return;
    Catch catch = catch_of(&sequence);
    if (is_outdone(hunt, quarry, &catch) || !passes_tests(hunt, quarry, value) ||
        !sequence_write(&catch.discovery.rule, &repertoire->terms.arena, &sequence))
        return;
    keep(hunt, quarry, &catch);
    // Another place for the result may take one more instruction.
    int64_t bound = sequence.cost + branch + repertoire->least_cost * (1 + (is_condition || goal->is_address));
    if (bound < quarry->wish.bound)
        quarry->wish = (Wish){goal, bound, 0, quarry->wish.longest, false};
}
