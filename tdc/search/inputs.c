// What a search starts from: samples of the variables, and the values that take no instruction.
#include "tdc/search/hunt.h"

#include "tdc/support/hash.h"

#include <string.h>

// ---- Constants ----

static void add_constant(HuntConstants *constants, uint64_t bits, uint32_t width) {
    int64_t number = samples_signed(bits, width);
    for (uint32_t i = 0; i < constants->count; i++)
        if (constants->items[i] == number)
            return;
    if (constants->count < CONSTANT_LIMIT)
        constants->items[constants->count++] = number;
}

static void add_for_count(HuntConstants *constants, uint64_t count, uint32_t width) {
    uint64_t ones = samples_mask(width), place = count % width;
    const uint64_t related[] = {count, width - count, ones >> place, ones << place, (uint64_t)1 << place};
    for (size_t i = 0; i < COUNT_OF(related); i++)
        add_constant(constants, related[i], width);
}

static void add_for_number(HuntConstants *constants, int64_t number, uint32_t width) {
    uint64_t bits = (uint64_t)number & samples_mask(width);
    if (number >= -1 && number <= 1)
        return;
    uint64_t low_zeros = (uint64_t)__builtin_ctzll(bits), high_zeros = (uint64_t)__builtin_clzll(bits) - (64 - width);
    const uint64_t related[] = {bits, ~bits, 0 - bits, bits + 1, low_zeros, high_zeros, bits >> low_zeros};
    for (size_t i = 0; i < COUNT_OF(related); i++)
        add_constant(constants, related[i], width);
}

static void add_for_term(HuntConstants *constants, const Term *term) {
    uint32_t width = term->type->size;
    if (term_is(term, OP_CONSTANT))
        add_for_number(constants, term->value, width);
    if (operator_resizes(term->op) && term->children[0]->type->size > 1) {
        uint32_t other = term->children[0]->type->size, wide = width > other ? width : other;
        add_constant(constants, 2 * wide - width - other, wide);
        add_constant(constants, samples_mask(width + other - wide), wide);
    }
    for (uint32_t i = 0; i < term->child_count; i++) {
        bool is_count = i + 1 == term->child_count && operator_has(term->op, OPERATOR_SHIFTS | OPERATOR_ROTATES);
        if (is_count && term_is(term->children[i], OP_CONSTANT))
            add_for_count(constants, (uint64_t)term->children[i]->value, width);
        else
            add_for_term(constants, term->children[i]);
    }
}

HuntConstants inputs_constants(const SearchGoal *goal) {
    HuntConstants constants = {{0, 1, -1}, 3};
    const Phrase *phrase = &goal->phrase;
    const TargetType *type = phrase->variable_count ? phrase->variables[0].type : phrase->term->type;
    uint32_t width = type->size > 1 ? type->size : phrase->term->type->size;
    add_constant(&constants, width - 1, width);
    add_constant(&constants, (uint64_t)1 << (width - 1), width);
    add_for_term(&constants, phrase->term);
    for (uint32_t start = 1; goal->domain && phrase->variable_count == 1 && start < width; start++)
        if (goal->vocabulary->field_starts >> start & 1)
            add_constant(&constants, start, width);
    return constants;
}

// ---- Samples ----

// Conditions tell sequences apart only where their operands are near each other or near an edge. So a variable is often
// drawn from its partner, which is the other of the two that it comes with, or from a constant.
static uint64_t draw_near(uint64_t *seed, uint64_t other, uint32_t width) {
    uint64_t any = samples_random(seed), sign = (uint64_t)1 << (width - 1);
    const uint64_t near[] = {other,     other,        other + 1,    other - 1,          ~other,
                             0 - other, any & ~other, other ^ sign, (other ^ sign) - 1, other ^ sign >> any % width};
    return near[samples_random(seed) % COUNT_OF(near)];
}

// `mood` is the same for all the variables of a sample: 0 makes them random, and 1 makes most equal to their partners.
static uint64_t draw(const Hunt *hunt, uint64_t *seed, const uint64_t *partner, uint32_t width, uint32_t mood) {
    uint64_t any = samples_random(seed), choice = samples_random(seed) % 8;
    if (mood == 0 || choice == 0)
        return any;
    if (mood == 1)
        return partner ? *partner : any;
    if (choice == 1)
        return any % width;
    if (choice == 2)
        return any >> samples_random(seed) % 64;
    uint64_t constant = (uint64_t)hunt->constants.items[any % hunt->constants.count];
    return choice == 3 ? constant : draw_near(seed, partner && choice > 4 ? *partner : constant, width);
}

static bool is_number(const PhraseVariable *variable) {
    return variable->kind == PHRASE_CONSTANT || variable->kind == PHRASE_SYMBOL;
}

static void draw_sample(const Hunt *hunt, uint64_t *seed, SampleBatch *batch, uint32_t at, uint32_t mood) {
    const Phrase *phrase = &hunt->model->phrase;
    const NumberDomain *domain = hunt->model->domain;
    for (uint32_t i = 0; i < phrase->variable_count; i++) {
        if (!is_number(&phrase->variables[i]))
            continue;
        uint64_t choice = at + 2 < SAMPLE_COUNT ? samples_random(seed) : at % 2 * (domain->member_count - 1);
        batch->variables[i].at[at] =
            (uint64_t)domain->members[choice % domain->member_count] & samples_mask(phrase->variables[i].type->size);
    }
    for (uint32_t i = 0; i < phrase->variable_count; i++) {
        uint32_t other = i ^ 1, width = phrase->variables[i].type->size;
        bool has_partner = other < i || (other < phrase->variable_count && is_number(&phrase->variables[other]));
        if (!is_number(&phrase->variables[i]))
            batch->variables[i].at[at] =
                draw(hunt, seed, has_partner ? &batch->variables[other].at[at] : NULL, width, width > 1 ? mood : 0) &
                samples_mask(width - phrase->variables[i].is_not_negative);
    }
}

static bool is_defined(const Hunt *hunt, const SampleBatch *batch, uint32_t at) {
    Samples alone[PHRASE_VARIABLE_LIMIT], is_undefined = {0};
    const Samples *inputs[PHRASE_VARIABLE_LIMIT];
    for (uint32_t i = 0; i < PHRASE_VARIABLE_LIMIT; i++) {
        alone[i].at[0] = batch->variables[i].at[at];
        inputs[i] = &alone[i];
    }
    for (uint32_t i = 0; i < hunt->quarries.count && !is_undefined.at[0]; i++)
        computation_run(hunt->quarries.items[i]->is_undefined, inputs, 1, &is_undefined);
    return !is_undefined.at[0];
}

// The first samples are random, since a quick look at those is to turn most sequences down.
const SampleBatch *inputs_batch(Hunt *hunt, uint32_t index) {
    enum { MOST_TRIES = 200 };
    if (hunt->batches[index])
        return hunt->batches[index];
    SampleBatch *batch = hunt->batches[index] = ARENA_NEW(&hunt->arena, SampleBatch);
    uint64_t seed = (uint64_t)index << 32;
    for (uint32_t at = 0; at < SAMPLE_COUNT; at++) {
        draw_sample(hunt, &seed, batch, at, at + 1 < QUICK_SAMPLES ? 0 : at % 8);
        for (uint32_t tries = 0; tries < MOST_TRIES && !is_defined(hunt, batch, at); tries++)
            draw_sample(hunt, &seed, batch, at, 2);
    }
    return batch;
}

// ---- Values ----

static void add_junk(Samples *flags, uint64_t stated, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        flags->at[i] = (flags->at[i] & stated) | (hash_mix(i, 0x5bd1e995) & ~stated);
}

void inputs_run(const Outlet *outlet, const Samples *const *inputs, uint32_t count, Samples *result) {
    computation_run(outlet->computation, inputs, count, result);
    if (outlet->kind == OUTLET_FLAGS)
        add_junk(result, outlet->flags, count);
}

// An immediate that accepts all still has no more bits than its type.
static bool port_takes(const Port *port, int64_t number) {
    uint32_t width = port->type->size;
    return (samples_signed((uint64_t)number, width) == number || (uint64_t)number <= samples_mask(width)) &&
           formula_accepts(port->accepts, number);
}

bool inputs_compute(const Hunt *hunt, const SoughtValue *leaf, const Port *port, const SampleBatch *batch,
                    Samples *result) {
    const Samples *variable = &batch->variables[leaf->variable];
    uint32_t width = leaf->variables ? hunt->model->phrase.variables[leaf->variable].type->size : 64;
    for (uint32_t i = 0; i < SAMPLE_COUNT; i++) {
        int64_t number = leaf->variables ? samples_signed(variable->at[i], width) : leaf->number;
        number = leaf->derivation ? formula_evaluate(leaf->derivation->value, number) : number;
        if (port && leaf->kind == SOUGHT_NUMBER && (!i || leaf->variables) && !port_takes(port, number))
            return false;
        result->at[i] = leaf->type ? (uint64_t)number & samples_mask(leaf->type->size)
                                   : (uint64_t)(leaf->is_inverted ? ~number : number);
    }
    if (!leaf->type)
        add_junk(result, leaf->flags, SAMPLE_COUNT);
    return true;
}

// Leaves it out if the port refuses it, or a value that is there already has its samples.
static void add_leaf(Hunt *hunt, SoughtValues *leaves, SoughtValue leaf, const Port *port) {
    if (!inputs_compute(hunt, &leaf, port, inputs_batch(hunt, 0), &leaf.samples))
        return;
    for (uint32_t i = 0; i < leaves->count && port; i++)
        if (memcmp(&leaves->items[i]->samples, &leaf.samples, sizeof leaf.samples) == 0)
            return;
    ARRAY_PUSH(leaves, arena_copy(&hunt->arena, &leaf, sizeof leaf));
}

// The goal's constant or symbol. It has no variables if there is none.
static SoughtValue number_of_goal(const Hunt *hunt, SoughtKind kind, const TargetType *type) {
    const Phrase *phrase = &hunt->model->phrase;
    for (uint32_t i = 0; i < phrase->variable_count; i++)
        if (is_number(&phrase->variables[i]))
            return (SoughtValue){kind, type, .variables = 1U << i, .variable = i};
    return (SoughtValue){kind, .type = type};
}

const SoughtValues *inputs_numbers(Hunt *hunt, const Port *port) {
    uint64_t key = hash_pointer(hash_pointer(port->kind, port->type), port->accepts);
    const SoughtValues *known = map_get(&hunt->numbers, key);
    if (known)
        return known;
    const SearchGoal *goal = hunt->model;
    SoughtValues numbers = {0};
    for (uint32_t i = 0; i < hunt->constants.count && port->kind == PORT_IMMEDIATE; i++)
        add_leaf(hunt, &numbers, (SoughtValue){SOUGHT_NUMBER, port->type, .number = hunt->constants.items[i]}, port);
    // What a symbol's formula asks cannot be tested on samples.
    bool is_symbol = goal->domain && goal->domain->families & FAMILY_SYMBOL;
    if (goal->domain && (port->kind == PORT_IMMEDIATE || (is_symbol && !port->accepts))) {
        SoughtValue number = number_of_goal(hunt, SOUGHT_NUMBER, port->type);
        if (!is_symbol || (!port->accepts && port->type == goal->vocabulary->type))
            add_leaf(hunt, &numbers, number, port);
        for (uint32_t i = 0; i < goal->vocabulary->derivation_count; i++) {
            number.derivation = &goal->vocabulary->derivations[i];
            if (number.derivation->families & goal->domain->families)
                add_leaf(hunt, &numbers, number, port);
        }
    }
    SoughtValues kept = {arena_copy(&hunt->arena, (void *)numbers.items, numbers.count * sizeof(SoughtValue *)),
                         numbers.count, 0};
    ARRAY_FREE(&numbers);
    known = arena_copy(&hunt->arena, &kept, sizeof kept);
    map_put(&hunt->numbers, key, known);
    return known;
}

// A carry comes in a flag, or in a mode whose one form is a flag or its opposite.
static void add_carries(Hunt *hunt, SoughtValues *leaves, SoughtValue carry) {
    const Abilities *endings = &hunt->repertoire->endings;
    for (uint32_t i = 0; i < endings->count; i++) {
        const Ability *ending = endings->items[i];
        const Outlet *outlet = &ending->outlets[0];
        uint64_t flag = ending->ports[0].flags;
        if (ending->variant || ending->port_count != 1 || !flag || flag & (flag - 1) ||
            (outlet->mode && outlet->mode->forms.count > 1))
            continue;
        Samples clear = {0}, meaning;
        computation_run(outlet->computation, (const Samples *[]){&clear}, 1, &meaning);
        carry.flags = flag;
        carry.reg = outlet->reg;
        carry.mode = outlet->mode;
        carry.is_inverted = meaning.at[0];
        add_leaf(hunt, leaves, carry, NULL);
    }
}

static void add_zeros(Hunt *hunt, SoughtValues *leaves) {
    const Selection *selection = hunt->repertoire->selection;
    TargetRegisterList all = selection->terms.target->registers;
    for (uint32_t i = 0; i < all.count; i++) {
        const TargetRegister *reg = all.items[i];
        if ((reg->is_constant || reg->is_kept_zero) && repertoire_handles(reg->type) &&
            repertoire_can_name(reg->record))
            add_leaf(hunt, leaves, (SoughtValue){SOUGHT_ZERO, reg->type, .reg = reg}, NULL);
    }
}

// Only a rule for a constant builds on a simpler one. It is taken to cost over two instructions, so that a rule which
// says all wins a tie.
static void add_simpler_constants(Hunt *hunt, SoughtValues *leaves) {
    const SearchGoal *goal = hunt->model;
    SoughtValue simpler = number_of_goal(hunt, SOUGHT_IN_TURN, goal->vocabulary->type);
    simpler.cost = 2 * hunt->repertoire->least_cost + 1;
    for (uint32_t i = 0; i < goal->vocabulary->derivation_count; i++) {
        simpler.derivation = &goal->vocabulary->derivations[i];
        bool is_even = goal->domain->members[goal->domain->member_count - 1] % 2 == 0 && goal->domain->members[0] < 0;
        if (simpler.derivation->simplifies & goal->domain->families & (is_even ? FAMILY_ROUND : FAMILY_ANY))
            add_leaf(hunt, leaves, simpler, NULL);
    }
}

void inputs_leaves(Hunt *hunt, SoughtValues *leaves) {
    const Phrase *phrase = &hunt->model->phrase;
    for (uint32_t i = 0; i < phrase->variable_count; i++) {
        const PhraseVariable *variable = &phrase->variables[i];
        SoughtValue leaf = {SOUGHT_VARIABLE, variable->kind == PHRASE_CARRY ? NULL : variable->type,
                            .variables = 1U << i, .variable = i};
        if (variable->kind == PHRASE_CARRY)
            add_carries(hunt, leaves, leaf);
        else if (!is_number(variable))
            add_leaf(hunt, leaves, leaf, NULL);
    }
    add_zeros(hunt, leaves);
    if (hunt->model->domain && !phrase->term->child_count)
        add_simpler_constants(hunt, leaves);
}
