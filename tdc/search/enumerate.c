// Tries every ability on every choice of the values so far, from the shortest sequences up.
#include "tdc/search/hunt.h"

#include "tdc/support/hash.h"

#include <assert.h>
#include <string.h>

// A value takes some hundreds of bytes, and one that is beyond these would hardly be built on within the limit.
enum { TRIES_FOR_EACH_KEPT = 8, LEAST_KEPT = 1000, MOST_KEPT = 1 << 20, WIDTH_COUNT = 65 };

typedef struct {
    Hunt *hunt;
    const Repertoire *repertoire;
    SoughtValues shelves[WIDTH_COUNT][LONGEST_SEQUENCE + 1]; // by width, which is 0 for flags, and by length
    Map kept;                                                // by the hash of their samples and place
    Map promising; // the first samples of each goal, and of the parts from which it could be put together
    uint32_t least_width, most_width, register_variables;

    // For the length in hand.
    uint32_t length;
    int64_t bound;
    bool wants_conditions, wants_addresses, keeps_registers, keeps_flags;
    uint64_t tries, last_try, room;

    // For the ability in hand.
    SoughtStep step;
    const SoughtValues *numbers[PORT_LIMIT];
    uint32_t last_value_port;
} Enumeration;

static uint32_t width_of(const TargetType *type) {
    return type ? type->size : 0;
}

static uint64_t hash_of(const Samples *samples, uint32_t count, uint32_t width) {
    return samples_hash(samples, count) + width;
}

// ---- New values ----

static bool is_scratch(const TargetRegister *reg) {
    return reg && (reg->is_reserved || reg->is_kept_zero);
}

// Classes that share registers count as one place, by their first member.
static uint64_t place_of(const Enumeration *search, const SoughtValue *value) {
    if (value->kind != SOUGHT_RESULT || !value->class)
        return value->flags ^ (value->mode ? value->mode->id + 1 : 0) << 16;
    if (is_scratch(value->reg))
        return (value->reg->id + 1) << 8;
    const SelectionNonterminal *widest = nonterminal_widest(search->repertoire->selection, value->type);
    return repertoire_classes_meet(value->class, widest->bank) ? 0 : value->class->id + 1;
}

static bool is_worth_keeping(const Enumeration *search, uint64_t key, int64_t cost) {
    const SoughtValue *known = map_get(&search->kept, key);
    return search->room && (!known || cost < known->cost);
}

static void shelve(Enumeration *search, SoughtValue *value, uint64_t key) {
    SoughtValue *known = map_get(&search->kept, key);
    if (known)
        known->is_superseded = true;
    map_put(&search->kept, key, value);
    value->serial = search->kept.count;
    search->room--;
    ARRAY_PUSH(&search->shelves[width_of(value->type)][search->length], value);
}

static int64_t copy_cost(const Enumeration *search, const Port *port, const SoughtValue *value) {
    bool stays = port->kind > PORT_FIXED || (port->kind == PORT_FIXED && value->reg == port->reg);
    if (!stays && value->reg)
        stays = port->kind == PORT_REGISTER && target_class_has(port->class, value->reg) &&
                !(port->is_overwritten && (value->kind == SOUGHT_ZERO || is_scratch(value->reg)));
    else if (!stays)
        stays = repertoire_classes_meet(value->class, port->class);
    return stays ? 0 : search->repertoire->copy_cost;
}

// All but its samples.
static void describe(SoughtValue *value, const SoughtStep *step, const Outlet *outlet) {
    memset(value, 0, offsetof(SoughtValue, samples));
    value->kind = SOUGHT_RESULT;
    value->type = outlet->type;
    value->class = outlet->class;
    value->reg = outlet->reg;
    value->flags = outlet->flags;
    value->outlet = outlet;
    value->step = step;
    for (uint32_t i = 0; i < step->ability->port_count; i++)
        value->variables |= step->inputs[i]->variables;
}

static void run(const SoughtStep *step, const Outlet *outlet, uint32_t count, Samples *result) {
    const Samples *inputs[PORT_LIMIT];
    for (uint32_t i = 0; i < step->ability->port_count; i++)
        inputs[i] = &step->inputs[i]->samples;
    inputs_run(outlet, inputs, count, result);
}

// Applies a view or a join.
static SoughtValue *derive(Enumeration *search, const Ability *ability, const SoughtValue *first,
                           const SoughtValue *second) {
    SoughtStep *step = ARENA_NEW(&search->hunt->arena, SoughtStep);
    SoughtValue *value = ARENA_NEW(&search->hunt->arena, SoughtValue);
    *step = (SoughtStep){ability, {first, second}, {value}, 0};
    describe(value, step, &ability->outlets[0]);
    run(step, value->outlet, SAMPLE_COUNT, &value->samples);
    value->cost = second ? second->cost : first->cost;
    if (first->reg && ability->kind == ABILITY_PART)
        value->reg = target_sub_register(first->reg, ability->indices[0]);
    return value;
}

static void compare_with_goals(Enumeration *search, const SoughtValue *value, uint64_t hash) {
    Hunt *hunt = search->hunt;
    for (uint32_t i = 0; i < hunt->quarries.count; i++)
        if (hunt->quarries.items[i]->hash == hash)
            quarry_offer(hunt, hunt->quarries.items[i], value);
}

// Where the value is the high half of a goal, its low half may be one that its steps have made too, or any other.
static void try_join(Enumeration *search, const Ability *join, const SoughtValue *high, const Quarry *quarry) {
    uint32_t width = high->type->size;
    Samples halves[2];
    for (uint32_t i = 0; i < 2 * SAMPLE_COUNT; i++)
        halves[i % 2].at[i / 2] = quarry->samples.at[i / 2] >> i % 2 * width & samples_mask(width);
    StepSet steps = {0};
    if (memcmp(&halves[1], &high->samples, sizeof(Samples)) != 0 || !steps_gather(&steps, high))
        return;
    const SoughtValue *low = map_get(&search->kept, hash_mix(hash_of(&halves[0], SAMPLE_COUNT, width), 0));
    for (uint32_t i = 0; i < steps.count; i++) {
        const SoughtValue *made = steps.items[i]->outputs[0];
        if (made && made->type == high->type && memcmp(&halves[0], &made->samples, sizeof(Samples)) == 0)
            low = made;
    }
    if (low)
        compare_with_goals(search, derive(search, join, low, high), quarry->hash);
}

static bool can_view(const Enumeration *search, const Ability *view, const SoughtValue *value) {
    uint32_t width = view->outlets[0].type->size;
    if (view->ports[0].type != value->type || value->kind == SOUGHT_ZERO || value->kind == SOUGHT_IN_TURN ||
        !repertoire_classes_meet(value->class, view->ports[0].class) || width < search->least_width ||
        width > search->most_width)
        return false;
    if (value->reg)
        return view->kind == ABILITY_PART && target_sub_register(value->reg, view->indices[0]);
    return value->step || (view->kind != ABILITY_ZEROED &&
                           search->hunt->model->phrase.variables[value->variable].kind == PHRASE_REGISTER);
}

static void add_views(Enumeration *search, const SoughtValue *value) {
    const Repertoire *repertoire = search->repertoire;
    for (uint32_t i = 0; i < repertoire->views.count; i++) {
        if (!can_view(search, repertoire->views.items[i], value))
            continue;
        SoughtValue *view = derive(search, repertoire->views.items[i], value, NULL);
        uint64_t hash = hash_of(&view->samples, SAMPLE_COUNT, view->type->size);
        uint64_t key = hash_mix(hash, is_scratch(view->reg) ? (view->reg->id + 1) << 8 : 0);
        compare_with_goals(search, view, hash);
        if (search->keeps_registers && is_worth_keeping(search, key, view->cost))
            shelve(search, view, key);
    }
    for (uint32_t i = 0; i < repertoire->joins.count * search->hunt->quarries.count; i++) {
        const Ability *join = repertoire->joins.items[i % repertoire->joins.count];
        const Quarry *quarry = search->hunt->quarries.items[i / repertoire->joins.count];
        if (join->ports[1].type == value->type && join->outlets[0].type == quarry->wish.goal->phrase.term->type)
            try_join(search, join, value, quarry);
    }
}

// ---- One step ----

static int64_t total_cost(const SoughtStep *step) {
    StepSet steps = {0};
    int64_t cost = step->cost;
    for (uint32_t i = 0; i < step->ability->port_count; i++)
        if (!steps_gather(&steps, step->inputs[i]))
            return INT64_MAX;
    for (uint32_t i = 0; i < steps.count; i++)
        cost += steps.items[i]->cost;
    return cost;
}

static bool is_promising(const Enumeration *search, const SoughtValue *value) {
    return value->type && map_get(&search->promising, hash_of(&value->samples, QUICK_SAMPLES, value->type->size));
}

static bool is_goal(const Enumeration *search, uint64_t hash) {
    for (uint32_t i = 0; i < search->hunt->quarries.count; i++)
        if (search->hunt->quarries.items[i]->hash == hash)
            return true;
    return false;
}

// What a step gives, before it is known whether any of that is wanted.
typedef struct {
    SoughtValue value;
    uint64_t hash, key;
    bool is_computed, is_new;
} Yield;

static void keep_step(Enumeration *search, Yield *yields, int64_t cost) {
    Arena *arena = &search->hunt->arena;
    SoughtStep *step = arena_copy(arena, &search->step, sizeof *step);
    SoughtValue *values[OUTLET_LIMIT];
    uint32_t count = step->ability->outlet_count;
    for (uint32_t i = 0; i < count; i++) {
        if (!yields[i].is_computed)
            run(step, yields[i].value.outlet, SAMPLE_COUNT, &yields[i].value.samples);
        step->outputs[i] = values[i] = arena_copy(arena, &yields[i].value, sizeof(SoughtValue));
        values[i]->step = step;
        values[i]->cost = cost;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (yields[i].is_new && search->room)
            shelve(search, values[i], yields[i].key);
        if (yields[i].is_computed && values[i]->type)
            compare_with_goals(search, values[i], yields[i].hash);
        // A copy is nothing new, but one that clears the rest of a register is.
        if (yields[i].is_computed && values[i]->outlet->kind <= OUTLET_FIXED)
            add_views(search, values[i]);
    }
}

// Gives whether the step is worth keeping for that outlet.
static bool examine(Enumeration *search, Yield *yields, uint32_t index, int64_t cost) {
    const SoughtStep *step = &search->step;
    const Outlet *outlet = &step->ability->outlets[index];
    Yield *yield = &yields[index];
    SoughtValue *value = &yield->value;
    bool is_flags = outlet->kind == OUTLET_FLAGS, is_register = outlet->kind <= OUTLET_FIXED;
    bool may_keep = search->room && (is_flags ? search->keeps_flags : is_register && search->keeps_registers);
    describe(value, step, outlet);
    yield->is_computed = yield->is_new = false;
    if (!may_keep && is_flags)
        return false;
    if (!may_keep && outlet->type->size > 1) {
        run(step, outlet, QUICK_SAMPLES, &value->samples);
        if (!is_promising(search, value))
            return false;
    }
    run(step, outlet, SAMPLE_COUNT, &value->samples);
    yield->is_computed = true;
    yield->hash = hash_of(&value->samples, SAMPLE_COUNT, width_of(value->type));
    // The same flags are worth more with another result beside them.
    yield->key = hash_mix(yield->hash, is_flags && index && yields[0].is_computed ? yields[0].hash ^ outlet->flags
                                                                                  : place_of(search, value));
    yield->is_new = may_keep && is_worth_keeping(search, yield->key, cost);
    if (yield->is_new || is_flags)
        return yield->is_new;
    return is_goal(search, yield->hash) ||
           (is_register && search->repertoire->views.count && value->type->size < search->most_width &&
            (search->length == 1 || is_promising(search, value)));
}

// Where there are registers to work on, the selector makes constants, and one instruction for each is enough here.
static bool is_sensible(const Enumeration *search) {
    const SoughtStep *step = &search->step;
    uint32_t variables = 0, taken = 0;
    bool has_flags = false, is_in_turn = false;
    for (uint32_t i = 0; i < step->ability->port_count; i++) {
        variables |= step->inputs[i]->variables;
        taken |= step->inputs[i]->step ? 0 : step->inputs[i]->variables;
        has_flags |= !step->inputs[i]->type;
        is_in_turn |= step->inputs[i]->kind == SOUGHT_IN_TURN;
    }
    if (search->hunt->model->is_chain && step->ability->outlets[0].kind < OUTLET_MODE)
        return taken == 3U << 2 * (search->length - 1);
    // Making a constant may change the flags.
    return !(has_flags && is_in_turn) &&
           (search->length == 1 || !search->register_variables || variables & search->register_variables);
}

static void try_step(Enumeration *search) {
    SoughtStep *step = &search->step;
    const Ability *ability = step->ability;
    search->tries++;
    if (!is_sensible(search))
        return;
    step->cost = ability->cost;
    for (uint32_t i = 0; i < ability->port_count; i++) {
        const SoughtValue *input = step->inputs[i];
        assert(input);
        step->cost += copy_cost(search, &ability->ports[i], input) + (input->kind == SOUGHT_IN_TURN ? input->cost : 0);
    }
    int64_t cost = total_cost(step);
    Yield yields[OUTLET_LIMIT];
    bool is_wanted = false;
    for (uint32_t i = 0; i < ability->outlet_count && cost <= search->bound; i++)
        is_wanted |= examine(search, yields, i, cost);
    if (is_wanted)
        keep_step(search, yields, cost);
}

// ---- Choosing inputs ----

static bool suits(const Enumeration *search, const Port *port, const SoughtValue *value) {
    if (value->type != port->type)
        return false;
    if (port->kind == PORT_FLAGS)
        return value->flags & port->flags;
    bool is_in_memory =
        value->kind == SOUGHT_VARIABLE && search->hunt->model->phrase.variables[value->variable].kind == PHRASE_MEMORY;
    if (port->kind == PORT_FIXED && is_scratch(port->reg))
        return value->reg == port->reg;
    return is_in_memory == (port->kind == PORT_MEMORY);
}

static void choose_inputs(Enumeration *search, uint32_t index, uint32_t length);

static void choose(Enumeration *search, uint32_t index, const SoughtValue *value, uint32_t length) {
    search->step.inputs[index] = value;
    choose_inputs(search, index + 1, length);
}

// What the steps of the earlier inputs make takes no more instructions.
static void choose_shared(Enumeration *search, uint32_t index, uint32_t length) {
    StepSet steps = {0};
    for (uint32_t i = 0; i < index; i++)
        steps_gather(&steps, search->step.inputs[i]);
    for (uint32_t i = 0; i < steps.count; i++)
        for (uint32_t k = 0; k < steps.items[i]->ability->outlet_count; k++)
            if (suits(search, &search->step.ability->ports[index], steps.items[i]->outputs[k]))
                choose(search, index, steps.items[i]->outputs[k], length);
}

// `length` is how many instructions the inputs from `index` on are to take.
static void choose_inputs(Enumeration *search, uint32_t index, uint32_t length) {
    const Ability *ability = search->step.ability;
    if (index == ability->port_count) {
        if (!length && search->tries < search->last_try)
            try_step(search);
        return;
    }
    const Port *port = &ability->ports[index];
    for (uint32_t i = 0; search->numbers[index] && i < search->numbers[index]->count; i++)
        choose(search, index, search->numbers[index]->items[i], length);
    if (search->numbers[index])
        return;
    bool is_last = index == search->last_value_port;
    if (!is_last || !length)
        choose_shared(search, index, length);
    for (uint32_t own = is_last ? length : 0; own <= length; own++) {
        const SoughtValues *shelf = &search->shelves[width_of(port->type)][own];
        for (uint32_t i = 0; i < shelf->count && search->tries < search->last_try; i++) {
            const SoughtValue *value = shelf->items[i];
            // Of two orders, that with the longer input first reads better.
            const SoughtValue *first = ability->commutes && index == 1 ? search->step.inputs[0] : NULL;
            if (first && (first->step || value->step ? first->serial < value->serial : first->serial > value->serial))
                continue;
            if (!value->is_superseded && suits(search, port, value))
                choose(search, index, value, length - own);
        }
    }
}

static bool is_of_use(const Enumeration *search, const Ability *ability) {
    const Outlet *outlet = &ability->outlets[0];
    if (outlet->kind >= OUTLET_MODE && !(outlet->type->size == 1 ? search->wants_conditions : search->wants_addresses))
        return false;
    for (const Port *port = ability->ports; port < ability->ports + ability->port_count; port++)
        if (port->kind < PORT_FLAGS &&
            (port->type->size < search->least_width || port->type->size > search->most_width))
            return false;
    return outlet->kind != OUTLET_REGISTER ||
           (outlet->type->size >= search->least_width && outlet->type->size <= search->most_width);
}

static void try_ability(Enumeration *search, const Ability *ability, uint32_t length) {
    search->step = (SoughtStep){.ability = ability};
    for (uint32_t i = 0; i < ability->port_count; i++) {
        const Port *port = &ability->ports[i];
        search->numbers[i] = port->kind >= PORT_IMMEDIATE ? inputs_numbers(search->hunt, port) : NULL;
        search->last_value_port = search->numbers[i] ? search->last_value_port : i;
        if (search->numbers[i] ? !search->numbers[i]->count
                               : port->kind == PORT_MEMORY && !search->shelves[port->type->size][0].count)
            return;
    }
    choose_inputs(search, 0, length);
}

// Each may take a few times its share of the tries and of the room, so that the limit does not fall on the last ones
// alone. Gives false if it fell on any.
static bool try_abilities(Enumeration *search, Abilities abilities, uint32_t length, uint64_t limit) {
    enum { SHARES = 6 };
    uint32_t left = 0;
    bool is_complete = true;
    for (uint32_t i = 0; i < abilities.count; i++)
        left += is_of_use(search, abilities.items[i]);
    for (uint32_t i = 0; i < abilities.count; i++) {
        if (!is_of_use(search, abilities.items[i]) || abilities.items[i]->cost > search->bound)
            continue;
        uint64_t parts = --left + SHARES, spare_room = search->room - search->room / parts * SHARES;
        search->last_try = search->tries + (limit - search->tries) / parts * SHARES;
        search->room -= spare_room;
        try_ability(search, abilities.items[i], length);
        search->room += spare_room;
        is_complete &= search->tries < search->last_try;
    }
    return is_complete;
}

// ---- One length after another ----

static bool is_open(const Enumeration *search, const Quarry *quarry, uint32_t length) {
    return length <= quarry->wish.longest && length * search->repertoire->least_cost < quarry->wish.bound;
}

// Gives false if no goal could use so many instructions.
static bool begin_length(Enumeration *search, uint32_t length) {
    const Hunt *hunt = search->hunt;
    bool goes_on = false;
    search->length = length;
    search->bound = 0;
    search->wants_conditions = search->wants_addresses = false;
    for (uint32_t i = 0; i < hunt->quarries.count; i++) {
        const Quarry *quarry = hunt->quarries.items[i];
        if (!is_open(search, quarry, length))
            continue;
        search->bound = quarry->wish.bound > search->bound ? quarry->wish.bound : search->bound;
        search->wants_conditions |= goal_is_condition(quarry->wish.goal);
        search->wants_addresses |= quarry->wish.goal->is_address;
        goes_on |= is_open(search, quarry, length + 1);
    }
    search->keeps_registers = (goes_on || search->wants_addresses || !length) && !hunt->model->is_chain;
    search->keeps_flags = goes_on || search->wants_conditions;
    return search->bound;
}

static void note_widths(Enumeration *search, const Term *term) {
    uint32_t width = term->type->size;
    if (width > 1 && (!search->least_width || width < search->least_width))
        search->least_width = width;
    search->most_width = width > search->most_width ? width : search->most_width;
    for (uint32_t i = 0; i < term->child_count; i++)
        note_widths(search, term->children[i]);
}

static void note_goal(Enumeration *search, Quarry *quarry) {
    const Term *term = quarry->wish.goal->phrase.term;
    uint32_t width = term->type->size;
    quarry_compute(quarry, inputs_batch(search->hunt, 0), &quarry->samples);
    quarry->hash = hash_of(&quarry->samples, SAMPLE_COUNT, width);
    note_widths(search, term);
    map_put(&search->promising, hash_of(&quarry->samples, QUICK_SAMPLES, width), quarry);
    for (uint32_t i = 0; i < search->repertoire->views.count; i++) {
        const Ability *view = search->repertoire->views.items[i];
        Samples part;
        if (view->kind != ABILITY_PART || view->ports[0].type != term->type)
            continue;
        computation_run(view->outlets[0].computation, (const Samples *[]){&quarry->samples}, QUICK_SAMPLES, &part);
        map_put(&search->promising, hash_of(&part, QUICK_SAMPLES, view->outlets[0].type->size), quarry);
    }
}

static void shelve_leaves(Enumeration *search) {
    const Phrase *phrase = &search->hunt->model->phrase;
    SoughtValues leaves = {0};
    inputs_leaves(search->hunt, &leaves);
    for (uint32_t i = 0; i < leaves.count; i++) {
        SoughtValue *leaf = (SoughtValue *)leaves.items[i];
        uint64_t hash = hash_of(&leaf->samples, SAMPLE_COUNT, width_of(leaf->type));
        bool is_variable = leaf->kind == SOUGHT_VARIABLE;
        bool is_plain = is_variable && phrase->variables[leaf->variable].kind == PHRASE_REGISTER;
        search->register_variables |= is_variable ? leaf->variables : 0;
        shelve(search, leaf, hash_mix(hash, is_plain ? 0 : UINT32_MAX - i));
        if (leaf->type)
            add_views(search, leaf);
    }
    ARRAY_FREE(&leaves);
}

bool enumerate(Hunt *hunt, uint64_t limit) {
    const Repertoire *repertoire = hunt->repertoire;
    Enumeration *search = ARENA_NEW(&hunt->arena, Enumeration);
    *search = (Enumeration){hunt, repertoire, .room = limit / TRIES_FOR_EACH_KEPT + LEAST_KEPT};
    search->room = search->room < MOST_KEPT ? search->room : MOST_KEPT;
    for (uint32_t i = 0; i < hunt->quarries.count; i++)
        note_goal(search, hunt->quarries.items[i]);
    // An instruction on the low half may serve, and so may one on a pair.
    search->least_width /= 2;
    if (repertoire->selection->pair_type && repertoire->selection->pair_type->size > search->most_width)
        search->most_width = repertoire->selection->pair_type->size;
    bool is_complete = true;
    for (uint32_t length = 0; is_complete && begin_length(search, length); length++) {
        if (length)
            is_complete = try_abilities(search, repertoire->instructions, length - 1, limit);
        else
            shelve_leaves(search);
        is_complete &= try_abilities(search, repertoire->endings, length, search->tries + limit / 2);
        is_complete &= search->tries < limit;
    }
    for (uint32_t i = 0; i < WIDTH_COUNT * (LONGEST_SEQUENCE + 1); i++)
        ARRAY_FREE(&search->shelves[i % WIDTH_COUNT][i / WIDTH_COUNT]);
    map_free(&search->kept);
    map_free(&search->promising);
    return is_complete;
}
