// Removes the copies that SSA form makes needless, by reading their sources instead, and then the copies and phis that
// nothing reads. The copies that the classes really demand are put back, in better places, by constrain.c.
#include "regalloc/allocator.h"

typedef struct {
    uint32_t write_count;
    uint32_t source;           // the register that stands for it, or 0
    PartId part;               // of that register
    PhysicalRegister constant; // a constant register that it equals, or 0
    bool needed;
    uint32_t first_need; // the operands that are needed if it is
} PropagatedValue;

typedef struct {
    VirtualRegister id;
    uint32_t next;
} Need;

typedef struct {
    Allocator *allocator;
    PropagatedValue *values;
    ARRAY(Need) needs;
    ARRAY(VirtualRegister) pending;
    ARRAY(Step *) removable;
} Propagator;

static void count_writes(Propagator *propagator) {
    const Allocator *allocator = propagator->allocator;
    for (uint32_t i = 0; i < allocator->steps.count; i++) {
        const Step *step = &allocator->steps.items[i];
        const CodeOperand *operands = step_operands(allocator, step);
        for (uint32_t k = 0; k < step->operand_count && operands[k].flags & CODE_WRITTEN; k++)
            if (operands[k].kind == CODE_VIRTUAL)
                propagator->values[operands[k].id].write_count++;
    }
}

static bool accepts_register(const Allocator *allocator, const Step *step, uint32_t index, PhysicalRegister physical) {
    if (!step || !step_is_described(step))
        return true;
    const InstructionInfo *info = step_info(allocator, step);
    // Assembly that asks for a register means one of its own.
    return index < info->operand_count && !(info->properties & INSTRUCTION_IS_ASSEMBLY) &&
           bitset_has(allocator->cache->tables->classes[info->operands[index].register_class].members, physical);
}

static inline void need(Propagator *propagator, VirtualRegister id) {
    if (!propagator->values[id].needed && propagator->values[id].first_need)
        ARRAY_PUSH(propagator->allocator->arena, propagator->pending, id);
    propagator->values[id].needed = true;
}

static void need_if_needed(Propagator *propagator, VirtualRegister user, const CodeOperand *operand) {
    if (operand->kind != CODE_VIRTUAL)
        return;
    if (propagator->values[user].needed) {
        need(propagator, operand->id);
        return;
    }
    ARRAY_PUSH(propagator->allocator->arena, propagator->needs,
               (Need){operand->id, propagator->values[user].first_need});
    propagator->values[user].first_need = propagator->needs.count - 1;
}

// `step` is NULL for a join.
static void replace_read(Propagator *propagator, const Step *step, uint32_t index, CodeOperand *operand) {
    const Allocator *allocator = propagator->allocator;
    const PropagatedValue *value = &propagator->values[operand->id];
    if (value->source) {
        PartId part = part_compose(allocator->cache, value->part, operand->part);
        if (part || !(value->part | operand->part))
            *operand = virtual_operand(value->source, part, 0);
    } else if (value->constant) {
        PhysicalRegister physical = register_part(allocator->cache, value->constant, operand->part);
        if (physical && accepts_register(allocator, step, index, physical))
            *operand = code_physical(physical, 0);
    }
}

// A copy between types that share no register is a real move, and may have to be of just its own width.
static bool can_stand_for(Propagator *propagator, const CodeOperand *from, const CodeOperand *to) {
    Allocator *allocator = propagator->allocator;
    const TypeFacts *source = allocator->variables.items[from->id].type,
                    *copy = allocator->variables.items[to->id].type;
    if (propagator->values[from->id].write_count > 1 || source->lanes)
        return false;
    if (source == copy && !from->part)
        return true;
    SubclassId shared = cg_subclasses_with_part(allocator->cache, source->holders, from->part, copy->holders);
    return subclasses_is_roomy(allocator->cache, shared) && (from->part || copy->bits <= source->bits);
}

static bool is_removable(const Propagator *propagator, const Step *step) {
    const CodeOperand *to = step_operands(propagator->allocator, step);
    return (step->opcode == OPCODE_COPY || step->opcode == OPCODE_UNDEFINED) && to->kind == CODE_VIRTUAL &&
           propagator->values[to->id].write_count == 1;
}

static bool is_always_zero(const Allocator *allocator, uint32_t physical) {
    const RegisterInfo *info = &allocator->cache->tables->registers[physical];
    return info->constant || (info->kept_zero && !bitset_has(allocator->changed, physical));
}

static void propagate_step(Propagator *propagator, Step *step) {
    const Allocator *allocator = propagator->allocator;
    CodeOperand *operands = step_operands(allocator, step);
    bool removable = is_removable(propagator, step);
    for (uint32_t i = 0; i < step->operand_count; i++) {
        if (operands[i].kind != CODE_VIRTUAL || operands[i].flags & CODE_WRITTEN)
            continue;
        if (propagator->values[operands[i].id].source || propagator->values[operands[i].id].constant)
            replace_read(propagator, step, i, &operands[i]);
        if (removable)
            need_if_needed(propagator, operands[0].id, &operands[i]);
        else if (operands[i].kind == CODE_VIRTUAL)
            need(propagator, operands[i].id);
    }
    if (removable)
        ARRAY_PUSH(allocator->arena, propagator->removable, step);
    if (!removable || step->opcode != OPCODE_COPY || operands[0].part)
        return;
    PropagatedValue *value = &propagator->values[operands[0].id];
    if (operands[1].kind == CODE_PHYSICAL && is_always_zero(allocator, operands[1].id)) {
        value->constant = (PhysicalRegister)operands[1].id;
    } else if (operands[1].kind == CODE_VIRTUAL && can_stand_for(propagator, &operands[1], &operands[0])) {
        value->source = operands[1].id;
        value->part = operands[1].part;
    }
}

static void remove_unneeded(Propagator *propagator) {
    Allocator *allocator = propagator->allocator;
    for (uint32_t i = 0; i < propagator->removable.count; i++) {
        Step *step = propagator->removable.items[i];
        if (!propagator->values[step_operands(allocator, step)->id].needed) {
            step->opcode = OPCODE_NONE;
            step->operand_count = 0;
        }
    }
    for (uint32_t edge = 0; edge < allocator->edge_count; edge++) {
        uint32_t *link = &allocator->edges[edge].first_join;
        while (*link) {
            if (propagator->values[join_operands(allocator, *link)->id].needed)
                link = &allocator->joins.items[*link].next;
            else
                *link = allocator->joins.items[*link].next;
        }
    }
}

void cg_propagate_copies(Allocator *allocator) {
    Propagator propagator = {.allocator = allocator,
                             .values = ARENA_NEW(allocator->arena, PropagatedValue, allocator->variables.count)};
    ARRAY_PUSH(allocator->arena, propagator.needs, (Need){0});
    count_writes(&propagator);
    for (uint32_t i = 0; i < allocator->steps.count; i++)
        propagate_step(&propagator, &allocator->steps.items[i]);
    for (uint32_t edge = 0; edge < allocator->edge_count; edge++) {
        for (uint32_t join = allocator->edges[edge].first_join; join; join = allocator->joins.items[join].next) {
            CodeOperand *operands = join_operands(allocator, join);
            if (operands[1].kind == CODE_VIRTUAL)
                replace_read(&propagator, NULL, 1, &operands[1]);
            need_if_needed(&propagator, operands[0].id, &operands[1]);
        }
    }
    // A value is pending at most once, when it first becomes needed.
    while (propagator.pending.count) {
        VirtualRegister id = propagator.pending.items[--propagator.pending.count];
        for (uint32_t i = propagator.values[id].first_need; i; i = propagator.needs.items[i].next)
            need(&propagator, propagator.needs.items[i].id);
    }
    remove_unneeded(&propagator);
}
