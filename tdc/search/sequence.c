// Puts the steps of a value in order, and counts what they cost as a rule.
#include "tdc/search/sequence.h"

static uint32_t position_of(const StepSet *steps, const SoughtStep *step) {
    uint32_t position = 0;
    while (position < steps->count && steps->items[position] != step)
        position++;
    return position;
}

bool steps_gather(StepSet *steps, const SoughtValue *value) {
    const SoughtStep *step = sought_origin(value)->step;
    if (!step || position_of(steps, step) < steps->count)
        return true;
    // What sets the flags is best just before what reads them, and theirs is the last port.
    for (uint32_t i = 0; i < step->ability->port_count; i++)
        if (!steps_gather(steps, step->inputs[i]))
            return false;
    if (steps->count == STEP_LIMIT)
        return false;
    steps->items[steps->count++] = step;
    return true;
}

// ---- Order ----

static bool is_carry(const SoughtValue *value) {
    return value->kind == SOUGHT_VARIABLE && !value->type;
}

static bool changes(const Ability *ability, const TargetRegister *reg) {
    for (uint32_t i = 0; ability->variant && i < ability->variant->defs.count; i++)
        if (target_registers_overlap(ability->variant->defs.items[i], reg))
            return true;
    return false;
}

// A carry is computed just before the step that takes it, by instructions that may change anything.
static bool preparation_spoils(const SoughtStep *step, const SoughtValue *value) {
    for (uint32_t i = 0; i < step->ability->port_count; i++) {
        const Port *port = &step->ability->ports[i];
        if (is_carry(step->inputs[i]) && value->step)
            return true;
        if (port->kind == PORT_FIXED && value->reg && step->inputs[i] != value &&
            target_registers_overlap(port->reg, value->reg))
            return true;
    }
    return false;
}

static bool is_kept(const StepSet *order, const SoughtValue *value, uint64_t flags, uint32_t position) {
    const SoughtStep *maker = sought_origin(value)->step;
    for (uint32_t i = maker ? position_of(order, maker) + 1 : 0; i <= position; i++) {
        const Ability *ability = order->items[i]->ability;
        if (preparation_spoils(order->items[i], value) ||
            (i < position && (ability->changed_flags & flags || (value->reg && changes(ability, value->reg)))))
            return false;
    }
    return true;
}

bool sequence_keeps(const Sequence *sequence, const SoughtValue *value, uint32_t position) {
    return is_kept(&sequence->steps, value, 0, position);
}

static bool must_stay(const SoughtValue *value) {
    const SoughtValue *origin = sought_origin(value);
    return origin->kind == SOUGHT_ZERO || (origin->outlet && origin->outlet->kind != OUTLET_REGISTER);
}

static bool can_end(const StepSet *order) {
    const SoughtStep *step = order->items[order->count - 1];
    for (uint32_t i = 0; i < step->ability->port_count; i++) {
        const SoughtValue *input = step->inputs[i];
        const SoughtStep *maker = sought_origin(input)->step;
        if (maker && position_of(order, maker) == order->count)
            return false;
        if (must_stay(input) && !is_kept(order, input, input->flags & step->ability->ports[i].flags, order->count - 1))
            return false;
    }
    return true;
}

// The order in which they were gathered is tried first, since it can be written as one tree.
static bool find_order(StepSet *order, const StepSet *all) {
    for (uint32_t i = 0; i < all->count && order->count < all->count; i++) {
        if (position_of(order, all->items[i]) < order->count)
            continue;
        order->items[order->count++] = all->items[i];
        if (!can_end(order) || !find_order(order, all))
            order->count--;
    }
    return order->count == all->count;
}

// ---- Variables and costs ----

static void note_variable(Sequence *sequence, const Repertoire *repertoire, const SoughtValue *value,
                          const Port *port) {
    const SoughtValue *leaf = sought_origin(value);
    if (leaf->kind != SOUGHT_VARIABLE)
        return;
    const Port **deciding = &sequence->ports[leaf->variable];
    port = leaf == value ? port : &value->step->ability->ports[0];
    sequence->leaves[leaf->variable] = leaf;
    sequence->uses[leaf->variable]++;
    if (*deciding && !repertoire_classes_meet((*deciding)->class, port->class))
        sequence->cost += repertoire->copy_cost;
    else if (!*deciding || (port->class && port->class->members.count < (*deciding)->class->members.count))
        *deciding = port;
}

static bool is_read_later(const StepSet *steps, const SoughtValue *value, uint32_t position) {
    for (uint32_t i = position + 1; i < steps->count; i++)
        for (uint32_t k = 0; k < steps->items[i]->ability->port_count; k++)
            if (steps->items[i]->inputs[k] == value)
                return true;
    return false;
}

static bool takes_mode(const Ability *ability, const TargetMode *mode) {
    for (uint32_t i = 0; i < ability->argument_count; i++)
        if (ability->arguments[i].mode == mode)
            return true;
    return false;
}

static bool count_step(Sequence *sequence, const Repertoire *repertoire, uint32_t position) {
    const SoughtStep *step = sequence->steps.items[position];
    sequence->cost += step->cost;
    sequence->size += step->ability->size;
    sequence->instruction_count += step->ability->kind == ABILITY_INSTRUCTION;
    for (uint32_t i = 0; i < step->ability->port_count; i++) {
        const Port *port = &step->ability->ports[i];
        const SoughtValue *input = step->inputs[i];
        if (is_carry(input) && input->mode && !takes_mode(step->ability, input->mode))
            return false;
        note_variable(sequence, repertoire, input, port);
        if (port->is_overwritten && is_read_later(&sequence->steps, input, position))
            sequence->cost += repertoire->copy_cost;
    }
    return true;
}

// A load or a carry is computed where it is used, and so must be used once.
static bool uses_variables_rightly(const Sequence *sequence) {
    const Phrase *phrase = &sequence->goal->phrase;
    for (uint32_t i = 0; i < phrase->variable_count; i++) {
        PhraseVariableKind kind = phrase->variables[i].kind;
        if (kind == PHRASE_REGISTER ? !sequence->uses[i] : kind >= PHRASE_MEMORY && sequence->uses[i] != 1)
            return false;
    }
    return true;
}

static const Ability *find_restorer(const Repertoire *repertoire, const TargetRegister *reg) {
    for (uint32_t i = 0; i < repertoire->instructions.count; i++) {
        const Ability *ability = repertoire->instructions.items[i];
        Samples value = {{1}};
        if (!ability->port_count && ability->outlets[0].reg == reg)
            computation_run(ability->outlets[0].computation, NULL, 1, &value);
        if (!value.at[0])
            return ability;
    }
    return NULL;
}

// That may change the flags, so it can only follow a value in a register.
static bool restore_zero(Sequence *sequence, const Repertoire *repertoire) {
    TargetRegisterList all = repertoire->terms.target->registers;
    for (uint32_t i = 0; i < all.count; i++) {
        bool is_changed = false;
        for (uint32_t k = 0; all.items[i]->is_kept_zero && k < sequence->steps.count; k++)
            is_changed |= changes(sequence->steps.items[k]->ability, all.items[i]);
        if (!is_changed)
            continue;
        if (sequence->restorer || sequence->result->outlet->kind != OUTLET_REGISTER)
            return false;
        sequence->restorer = find_restorer(repertoire, all.items[i]);
        if (!sequence->restorer)
            return false;
        sequence->cost += sequence->restorer->cost;
        sequence->size += sequence->restorer->size;
        sequence->instruction_count++;
    }
    return true;
}

bool sequence_arrange(Sequence *sequence, const Repertoire *repertoire, const SearchGoal *goal,
                      const SoughtValue *result) {
    StepSet all = {0};
    *sequence = (Sequence){.goal = goal, .result = result};
    // The selector would leave a result in a reserved register, where the next rule may overwrite it.
    if (result->reg && result->reg->size > 1 && (result->reg->is_reserved || result->reg->is_kept_zero))
        return false;
    if (!steps_gather(&all, result) || !all.count || !find_order(&sequence->steps, &all))
        return false;
    for (uint32_t i = 0; i < all.count; i++)
        if (!count_step(sequence, repertoire, i))
            return false;
    return uses_variables_rightly(sequence) && restore_zero(sequence, repertoire);
}
