// Adds the copies without which the operands' constraints cannot all be met:
//   - a value that is wanted in classes with no roomy intersection gets a twin for each further class;
//   - an operand whose class has one register becomes that register, with a copy before or after;
//   - a tied input is first copied to the output. Coalescing removes that copy if the input dies.
// Afterwards the operands of each virtual register have a common subclass.
#include "regalloc/allocator.h"

typedef struct {
    SubclassId subclass;       // that all its operands allow
    SubclassId write_subclass; // that its writes allow
    uint32_t last_write, last_read, write_count;
    uint32_t first_demand;
    VirtualRegister feeds;   // a phi that reads it
    uint32_t hottest_source; // for a phi: an index into Code.operands
    float source_frequency;
    bool is_phi;
} ConstrainedValue;

// A read of a value that is wanted in several classes.
typedef struct {
    uint32_t step, operand, next;
    SubclassId subclass;
    uint32_t group;
} ClassDemand;

typedef struct {
    Step step;
    uint32_t next;
} Insertion;

typedef struct {
    Allocator *allocator;
    RegisterCache *cache;
    ConstrainedValue *values;
    uint32_t value_count;
    ARRAY(ClassDemand) demands;
    ARRAY(Insertion) insertions;
    uint32_t *first_insertions; // before each step
    uint32_t *dominators;
    bool *is_constrained; // by step: it has an operand that is tied, or virtual and fixed
    Steps steps;
} Constrainer;

enum { MOST_GROUPS = 16, LONGEST_CLIMB = 64 };

static PhysicalRegister reserved_member(const RegisterTables *tables, const ClassInfo *class_info) {
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++)
        if (bitset_has(class_info->members, physical) && !tables->registers[physical].constant)
            return physical;
    return 0;
}

// The one register that an operand allows, or 0.
static inline PhysicalRegister fixed_register(const Constrainer *constrainer, const InstructionInfo *info,
                                              uint32_t index) {
    const RegisterTables *tables = constrainer->cache->tables;
    if (index >= info->operand_count)
        return 0;
    const ClassInfo *class_info = &tables->classes[info->operands[index].register_class];
    if (class_info->order_count > 1)
        return 0;
    return class_info->order_count ? class_info->order[0] : reserved_member(tables, class_info);
}

// What the operand will demand of its register once this pass has made copies of the fixed and tied ones.
static inline SubclassId lasting_demand(Constrainer *constrainer, const Step *step, uint32_t index) {
    Allocator *allocator = constrainer->allocator;
    const InstructionInfo *info = step_info(allocator, step);
    bool tied_input =
        index >= info->output_count && index < info->operand_count && info->operands[index].tied_to != NO_OPERAND;
    if (!step_is_described(step) || !(tied_input || fixed_register(constrainer, info, index)))
        return step_operand_demand(allocator, step, index);
    return operand_demand(allocator, &step_operands(allocator, step)[index], SUBCLASS_ANY);
}

static void study_steps(Constrainer *constrainer) {
    const Allocator *allocator = constrainer->allocator;
    for (uint32_t i = 0; i < allocator->steps.count; i++) {
        const Step *step = &allocator->steps.items[i];
        const CodeOperand *operands = step_operands(allocator, step);
        const InstructionInfo *info = step_info(allocator, step);
        uint32_t described = step_is_described(step) ? info->operand_count : 0;
        bool is_constrained = false;
        for (uint32_t k = 0; k < step->operand_count; k++) {
            is_constrained |= k < described && info->operands[k].tied_to != NO_OPERAND;
            if (operands[k].kind != CODE_VIRTUAL)
                continue;
            is_constrained |= k < described && fixed_register(constrainer, info, k);
            ConstrainedValue *value = &constrainer->values[operands[k].id];
            SubclassId subclass = lasting_demand(constrainer, step, k);
            value->subclass = subclasses_meet(constrainer->cache, value->subclass, subclass);
            if (operands[k].flags & CODE_WRITTEN) {
                value->write_subclass = subclasses_meet(constrainer->cache, value->write_subclass, subclass);
                value->last_write = i;
                value->write_count++;
            } else {
                value->last_read = i;
            }
        }
        constrainer->is_constrained[i] = is_constrained;
    }
}

static void study_joins(Constrainer *constrainer, const Edge *edge) {
    const Allocator *allocator = constrainer->allocator;
    for (uint32_t join = edge->first_join; join; join = allocator->joins.items[join].next) {
        const CodeOperand *operands = join_operands(allocator, join);
        ConstrainedValue *phi = &constrainer->values[operands[0].id];
        phi->is_phi = true;
        if (!phi->write_count)
            phi->last_write = allocator->spans[edge->to].first_step;
        if (operands[1].kind != CODE_VIRTUAL)
            continue;
        if (edge->frequency > phi->source_frequency) {
            phi->source_frequency = edge->frequency;
            phi->hottest_source = allocator->joins.items[join].first_operand + 1;
        }
        ConstrainedValue *source = &constrainer->values[operands[1].id];
        source->feeds = operands[0].id;
        if (source->last_read < allocator->spans[edge->from].end_step)
            source->last_read = allocator->spans[edge->from].end_step;
        if (operands[1].part) {
            SubclassId holders = allocator->variables.items[operands[1].id].type->holders;
            SubclassId subclass = cg_subclasses_with_part(constrainer->cache, holders, operands[1].part, SUBCLASS_ANY);
            source->subclass = subclasses_meet(constrainer->cache, source->subclass, subclass);
            source->write_subclass = subclasses_meet(constrainer->cache, source->write_subclass, subclass);
        }
    }
}

// ---- Values that are wanted in several classes ----

// Cooper, Harvey and Kennedy's iteration. A dominator only ever moves up the tree, so it ends.
static void find_dominators(Constrainer *constrainer) {
    const Allocator *allocator = constrainer->allocator;
    uint32_t *dominators = constrainer->dominators = ARENA_NEW(allocator->arena, uint32_t, allocator->span_count);
    for (bool changed = true, first = true; changed; first = false) {
        changed = first;
        for (uint32_t index = 1; index < allocator->span_count; index++) {
            uint32_t common = UINT32_MAX;
            for (uint32_t edge = allocator->spans[index].end_entry; edge-- > allocator->spans[index].first_entry;) {
                uint32_t other = allocator->edges[edge].from;
                if (first && other >= index)
                    continue;
                common = common == UINT32_MAX ? other : common;
                while (common != other)
                    *(common > other ? &common : &other) = dominators[common > other ? common : other];
            }
            changed |= dominators[index] != common;
            dominators[index] = common;
        }
    }
}

// The step before which one copy serves all of a group: in the coldest block between the write and the reads.
static uint32_t coldest_place(const Constrainer *constrainer, const ConstrainedValue *value, uint32_t group) {
    const Allocator *allocator = constrainer->allocator;
    uint32_t written = allocator->steps.items[value->last_write].span, common = UINT32_MAX, first_read = UINT32_MAX;
    for (uint32_t i = value->first_demand; i; i = constrainer->demands.items[i].next) {
        const ClassDemand *demand = &constrainer->demands.items[i];
        if (demand->group != group)
            continue;
        first_read = demand->step < first_read ? demand->step : first_read;
        uint32_t other = allocator->steps.items[demand->step].span;
        common = common == UINT32_MAX ? other : common;
        for (uint32_t climb = 0; common != other && common != written && climb < LONGEST_CLIMB; climb++)
            *(common > other ? &common : &other) = constrainer->dominators[common > other ? common : other];
        common = common == other ? common : written;
    }
    uint32_t best = common;
    for (uint32_t index = common, climb = 0; index > written; climb++) {
        index = climb < LONGEST_CLIMB ? constrainer->dominators[index] : written;
        if (allocator->spans[index].frequency < 0.99F * allocator->spans[best].frequency)
            best = index;
    }
    uint32_t last = allocator->spans[best].first_terminator;
    return first_read < last && allocator->steps.items[first_read].span == best ? first_read : last;
}

static bool has_recipe(const Constrainer *constrainer, const ConstrainedValue *value) {
    return value->write_count == 1 && !value->is_phi &&
           cg_steps_is_repeatable(constrainer->allocator, &constrainer->allocator->steps.items[value->last_write]);
}

// A constant is computed again in the other class if the same instruction can do that.
static Step twin_definition(Constrainer *constrainer, VirtualRegister id, VirtualRegister twin, SubclassId subclass,
                            const Step *place) {
    Allocator *allocator = constrainer->allocator;
    const ConstrainedValue *value = &constrainer->values[id];
    if (!has_recipe(constrainer, value) || recipe_flags(allocator, value->last_write) ||
        !subclasses_is_roomy(constrainer->cache, subclasses_meet(constrainer->cache, value->write_subclass, subclass)))
        return cg_steps_copy(allocator, place, virtual_operand(twin, 0, 0), virtual_operand(id, 0, 0));
    Step step = allocator->steps.items[value->last_write];
    uint32_t first = allocator->code->operands.count;
    for (uint32_t i = 0; i < step.operand_count; i++) {
        CodeOperand operand = step_operands(allocator, &step)[i];
        ARRAY_PUSH(&allocator->context->function_arena, allocator->code->operands, operand);
    }
    step.first_operand = first;
    step.span = place->span;
    step_operands(allocator, &step)->id = twin;
    return step;
}

static void make_twin(Constrainer *constrainer, VirtualRegister id, uint32_t group, SubclassId subclass) {
    Allocator *allocator = constrainer->allocator;
    const ConstrainedValue *value = &constrainer->values[id];
    VirtualRegister twin = cg_steps_new_virtual(allocator, allocator->variables.items[id].type);
    for (uint32_t i = value->first_demand; i; i = constrainer->demands.items[i].next)
        if (constrainer->demands.items[i].group == group)
            allocator->code->operands.items[constrainer->demands.items[i].operand].id = twin;
    uint32_t before = coldest_place(constrainer, value, group);
    // A block with no terminator ends where the next begins.
    Step place = allocator->steps.items[before - (allocator->steps.items[before].opcode == OPCODE_NONE)];
    Insertion insertion = {twin_definition(constrainer, id, twin, subclass, &place),
                           constrainer->first_insertions[before]};
    constrainer->first_insertions[before] = constrainer->insertions.count;
    ARRAY_PUSH(allocator->arena, constrainer->insertions, insertion);
}

// How well a subclass suits what a phi or a copy is given, and the phi that the value goes on to. Choosing such a
// subclass for the value itself saves a second copy.
static uint32_t neighbour_score(Constrainer *constrainer, const ConstrainedValue *value, SubclassId subclass) {
    const Allocator *allocator = constrainer->allocator;
    const Step *write = &allocator->steps.items[value->last_write];
    uint32_t source = write->opcode == OPCODE_COPY ? write->first_operand + 1 : value->hottest_source;
    const CodeOperand *operand = &allocator->code->operands.items[source];
    uint32_t score = 0;
    if (source && operand->kind == CODE_PHYSICAL) {
        score += 2U * subclasses_has(constrainer->cache, subclass, (PhysicalRegister)operand->id);
    } else if (source && operand->id < constrainer->value_count) {
        const ConstrainedValue *other = &constrainer->values[operand->id];
        SubclassId other_subclass =
            subclasses_is_roomy(constrainer->cache, other->subclass) ? other->subclass : other->write_subclass;
        score +=
            2U * subclasses_is_roomy(constrainer->cache, subclasses_meet(constrainer->cache, subclass, other_subclass));
    }
    SubclassId fed = constrainer->values[value->feeds].subclass;
    return score + (value->feeds &&
                    subclasses_is_roomy(constrainer->cache, subclasses_meet(constrainer->cache, subclass, fed)));
}

static void separate_classes(Constrainer *constrainer, VirtualRegister id) {
    Allocator *allocator = constrainer->allocator;
    RegisterCache *cache = constrainer->cache;
    ConstrainedValue *value = &constrainer->values[id];
    SubclassId subclasses[MOST_GROUPS];
    float heat[MOST_GROUPS] = {0};
    uint32_t count = 0;
    for (uint32_t i = value->first_demand; i; i = constrainer->demands.items[i].next) {
        ClassDemand *demand = &constrainer->demands.items[i];
        uint32_t group = 0;
        while (group < count &&
               !subclasses_is_roomy(cache, subclasses_meet(cache, subclasses[group], demand->subclass)))
            group++;
        if (group == MOST_GROUPS)
            cg_fail_at(&allocator->context->failure, cg_steps_line(allocator, demand->step),
                       "a value is wanted in more than %d register classes with nothing in common", MOST_GROUPS);
        subclasses[group] =
            group < count ? subclasses_meet(cache, subclasses[group], demand->subclass) : demand->subclass;
        count += group == count;
        heat[group] += allocator->spans[allocator->steps.items[demand->step].span].frequency;
        demand->group = group;
    }
    uint32_t own = count, own_score = 0;
    for (uint32_t group = 0; group < count; group++) {
        SubclassId subclass = subclasses_meet(cache, value->write_subclass, subclasses[group]);
        if (!subclasses_is_roomy(cache, subclass))
            continue;
        uint32_t score = 1 + neighbour_score(constrainer, value, subclass);
        if (score > own_score || (score == own_score && heat[group] > heat[own])) {
            own = group;
            own_score = score;
        }
    }
    for (uint32_t group = 0; group < count; group++)
        if (group != own)
            make_twin(constrainer, id, group, subclasses[group]);
    value->subclass =
        own < count ? subclasses_meet(cache, value->write_subclass, subclasses[own]) : value->write_subclass;
}

static void separate_all_classes(Constrainer *constrainer) {
    Allocator *allocator = constrainer->allocator;
    ARRAY_PUSH(allocator->arena, constrainer->demands, (ClassDemand){0});
    ARRAY_PUSH(allocator->arena, constrainer->insertions, (Insertion){0});
    constrainer->first_insertions = ARENA_NEW(allocator->arena, uint32_t, allocator->steps.count);
    find_dominators(constrainer);
    for (uint32_t i = 0; i < allocator->steps.count; i++) {
        const Step *step = &allocator->steps.items[i];
        for (uint32_t k = 0; k < step->operand_count; k++) {
            const CodeOperand *operand = &step_operands(allocator, step)[k];
            if (operand->kind != CODE_VIRTUAL || operand->flags & CODE_WRITTEN)
                continue;
            ConstrainedValue *value = &constrainer->values[operand->id];
            SubclassId subclass = lasting_demand(constrainer, step, k);
            if (subclasses_is_roomy(constrainer->cache, value->subclass) || subclass == SUBCLASS_ANY ||
                i <= value->last_write)
                continue;
            ARRAY_PUSH(allocator->arena, constrainer->demands,
                       (ClassDemand){i, step->first_operand + k, value->first_demand, subclass, 0});
            value->first_demand = constrainer->demands.count - 1;
        }
    }
    for (VirtualRegister id = 1; id < constrainer->value_count; id++)
        if (constrainer->values[id].first_demand && !allocator->variables.items[id].type->lanes)
            separate_classes(constrainer, id);
}

// ---- Fixed and tied operands ----

// How much is gained if the operand is the one that the instruction overwrites. Liveness is not known yet: a value is
// taken to die at its last read in the line of steps, unless it comes from outside a loop that the step is in.
static uint32_t overwrite_score(const Constrainer *constrainer, uint32_t index, const CodeOperand *operand,
                                const CodeOperand *output) {
    const Allocator *allocator = constrainer->allocator;
    if (operand->kind != CODE_VIRTUAL)
        return 0;
    if (operand->id >= constrainer->value_count)
        return 1;
    const ConstrainedValue *value = &constrainer->values[operand->id];
    const CodeBlock *blocks = allocator->code->blocks.items;
    uint32_t written = blocks[allocator->spans[allocator->steps.items[value->last_write].span].block].loop_depth;
    if (value->last_read != index ||
        written < blocks[allocator->spans[allocator->steps.items[index].span].block].loop_depth)
        return has_recipe(constrainer, value);
    bool closes_cycle = output->kind == CODE_VIRTUAL && constrainer->values[output->id].feeds == operand->id;
    return 2U + value->is_phi + 2U * closes_cycle;
}

static void commute(Constrainer *constrainer, Step *step, uint32_t index) {
    const InstructionInfo *info = step_info(constrainer->allocator, step);
    CodeOperand *operands = step_operands(constrainer->allocator, step);
    uint8_t tied = info->commuting[0], other = info->commuting[1];
    if (info->operands[other].tied_to != NO_OPERAND) {
        tied = info->commuting[1];
        other = info->commuting[0];
    }
    if (info->operands[tied].tied_to == NO_OPERAND || info->operands[other].tied_to != NO_OPERAND ||
        operands[tied].kind != CODE_VIRTUAL || operands[tied].id >= constrainer->value_count)
        return;
    const CodeOperand *output = &operands[info->operands[tied].tied_to];
    if (overwrite_score(constrainer, index, &operands[other], output) <=
        overwrite_score(constrainer, index, &operands[tied], output))
        return;
    // The operand that was tied is now read where it is, so its subclass has to allow that.
    ConstrainedValue *value = &constrainer->values[operands[tied].id];
    CodeOperand first = operands[tied], second = operands[other];
    operands[tied] = second;
    operands[other] = first;
    SubclassId subclass =
        subclasses_meet(constrainer->cache, value->subclass, lasting_demand(constrainer, step, other));
    step->swapped = subclasses_is_roomy(constrainer->cache, subclass);
    if (step->swapped) {
        value->subclass = subclass;
    } else {
        operands[tied] = first;
        operands[other] = second;
    }
}

static inline void add_step(Constrainer *constrainer, Step step) {
    ARRAY_PUSH(constrainer->allocator->arena, constrainer->steps, step);
}

// An operand whose class is the frame pointer alone can be given nothing but that.
static void check_not_withheld(const Constrainer *constrainer, const Step *step, PhysicalRegister fixed,
                               const CodeOperand *operand) {
    const Allocator *allocator = constrainer->allocator;
    if (!allocator->code->frame->has_frame_pointer || allocator->cache->tables->registers[fixed].reserved ||
        !cg_register_overlaps(allocator->cache, fixed, allocator->context->machine->calls->frame_pointer))
        return;
    if (!(operand->flags & CODE_WRITTEN) && operand->id < constrainer->value_count) {
        const Step *write = &allocator->steps.items[constrainer->values[operand->id].last_write];
        const CodeOperand *source = &step_operands(allocator, write)[write->opcode == OPCODE_COPY];
        if (write->opcode == OPCODE_COPY && source->kind == CODE_PHYSICAL && source->id == fixed)
            return;
    }
    cg_fail_at(&allocator->context->failure, allocator->selected[step->origin].line,
               "%s needs %s, which this function keeps as its frame pointer", step_info(allocator, step)->name,
               allocator->cache->tables->registers[fixed].name);
}

static void fix_inputs(Constrainer *constrainer, const Step *step) {
    Allocator *allocator = constrainer->allocator;
    const InstructionInfo *info = step_info(allocator, step);
    for (uint32_t i = info->output_count; i < info->operand_count; i++) {
        CodeOperand operand = step_operands(allocator, step)[i];
        if (operand.kind != CODE_VIRTUAL || info->operands[i].tied_to != NO_OPERAND)
            continue;
        PhysicalRegister fixed = fixed_register(constrainer, info, i);
        if (fixed) {
            check_not_withheld(constrainer, step, fixed, &operand);
            step_operands(allocator, step)[i] = code_physical(fixed, 0);
            add_step(constrainer, cg_steps_copy(allocator, step, code_physical(fixed, 0), operand));
        }
    }
}

// Gives whether it added a copy to a virtual register, which has to stay beside the instruction.
static bool tie_input(Constrainer *constrainer, const Step *step, uint32_t output, bool glued) {
    Allocator *allocator = constrainer->allocator;
    uint8_t input = step_info(allocator, step)->operands[output].tied_to;
    CodeOperand to = step_operands(allocator, step)[output], from = step_operands(allocator, step)[input];
    if (to.kind == from.kind && to.id == from.id && to.part == from.part)
        return false;
    step_operands(allocator, step)[input] = to;
    step_operands(allocator, step)[input].flags = 0;
    Step copy = cg_steps_copy(allocator, step, to, from);
    copy.glued = glued;
    copy.reason = REASON_TIED;
    add_step(constrainer, copy);
    return to.kind == CODE_VIRTUAL;
}

static void constrain_instruction(Constrainer *constrainer, uint32_t index) {
    Allocator *allocator = constrainer->allocator;
    Step step = allocator->steps.items[index];
    const InstructionInfo *info = step_info(allocator, &step);
    if (info->commuting[0] != NO_OPERAND)
        commute(constrainer, &step, index);
    fix_inputs(constrainer, &step);
    CodeOperand outputs[UINT8_MAX];
    for (uint32_t i = 0; i < info->output_count; i++) {
        outputs[i] = step_operands(allocator, &step)[i];
        PhysicalRegister fixed = outputs[i].kind == CODE_VIRTUAL ? fixed_register(constrainer, info, i) : 0;
        if (fixed) {
            check_not_withheld(constrainer, &step, fixed, &outputs[i]);
            step_operands(allocator, &step)[i] = code_physical(fixed, CODE_WRITTEN);
        }
        if (info->operands[i].tied_to != NO_OPERAND)
            step.glued |= tie_input(constrainer, &step, i, step.glued);
    }
    add_step(constrainer, step);
    for (uint32_t i = 0; i < info->output_count; i++) {
        CodeOperand written = step_operands(allocator, &step)[i];
        bool is_unread = outputs[i].id < constrainer->value_count && !constrainer->values[outputs[i].id].last_read;
        if (written.kind != outputs[i].kind && !is_unread)
            add_step(constrainer, cg_steps_copy(allocator, &step, outputs[i], written));
    }
}

void cg_constrain_operands(Allocator *allocator) {
    Constrainer constrainer = {.allocator = allocator,
                               .cache = allocator->cache,
                               .values = ARENA_NEW(allocator->arena, ConstrainedValue, allocator->variables.count),
                               .is_constrained =
                                   cg_arena_reserve(allocator->arena, allocator->steps.count, sizeof(bool)),
                               .value_count = allocator->variables.count};
    study_steps(&constrainer);
    for (uint32_t edge = 0; edge < allocator->edge_count; edge++)
        study_joins(&constrainer, &allocator->edges[edge]);
    for (VirtualRegister id = 1; id < constrainer.value_count && !constrainer.first_insertions; id++)
        if (!subclasses_is_roomy(allocator->cache, constrainer.values[id].subclass))
            separate_all_classes(&constrainer);

    ARRAY_RESERVE(allocator->arena, constrainer.steps, allocator->steps.count + allocator->steps.count / 2);
    for (uint32_t i = 0; i < allocator->steps.count; i++) {
        const Step *step = &allocator->steps.items[i];
        for (uint32_t k = constrainer.first_insertions ? constrainer.first_insertions[i] : 0; k;
             k = constrainer.insertions.items[k].next)
            add_step(&constrainer, constrainer.insertions.items[k].step);
        if (constrainer.is_constrained[i])
            constrain_instruction(&constrainer, i);
        else if (step->opcode != OPCODE_NONE || !i || step[-1].span != step->span)
            add_step(&constrainer, *step);
    }
    cg_steps_replace(allocator, constrainer.steps);
}
