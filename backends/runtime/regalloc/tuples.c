// Takes tuples apart, so that each lane is an ordinary value: writing one copies nothing, and a dead one is dropped.
//
// An instruction that needs a whole tuple gets one that is put together just before it, or taken apart just after.
// Coalescing then moves the lanes into that tuple for as long as they can stay there. Only these short-lived tuples
// are left afterwards.
#include "regalloc/allocator.h"

typedef struct {
    Allocator *allocator;
    Steps steps;
    VirtualRegister **lanes; // for each of the selector's tuples, the values that its lanes have now
    uint32_t virtual_count;  // the selector's
} Scalariser;

enum { MOST_LANES = 32 };

uint32_t cg_tuples_lanes(const RegisterCache *cache, const TypeFacts *type, PartId part) {
    if (!type->lanes)
        return 1;
    PhysicalRegister whole = cache->subclasses.items[type->home].order[0];
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < type->lane_count; lane++)
        if (cg_register_overlaps(cache, register_part(cache, whole, type->lanes[lane]),
                                 register_part(cache, whole, part)))
            lanes |= (uint32_t)1 << lane;
    return lanes;
}

static const TypeFacts *type_of(const Scalariser *scalariser, CodeOperand operand) {
    return scalariser->allocator->variables.items[operand.id].type;
}

static bool is_tuple(const Scalariser *scalariser, CodeOperand operand) {
    return operand.kind == CODE_VIRTUAL && operand.id < scalariser->virtual_count && scalariser->lanes[operand.id];
}

static uint32_t lanes_of(const Scalariser *scalariser, CodeOperand operand) {
    return cg_tuples_lanes(scalariser->allocator->cache, type_of(scalariser, operand), operand.part);
}

static void add_step(Scalariser *scalariser, Step step) {
    ARRAY_PUSH(scalariser->allocator->arena, scalariser->steps, step);
}

static void add_copy(Scalariser *scalariser, const Step *served, CodeOperand to, CodeOperand from) {
    add_step(scalariser, cg_steps_copy(scalariser->allocator, served, to, from));
}

static CodeOperand new_lane(Scalariser *scalariser, CodeOperand tuple, uint32_t lane) {
    Allocator *allocator = scalariser->allocator;
    VirtualRegister id =
        cg_steps_new_virtual(allocator, cg_subclasses_of_type(allocator->cache, type_of(scalariser, tuple)->lane_type));
    scalariser->lanes[tuple.id][lane] = id;
    return virtual_operand(id, 0, CODE_WRITTEN);
}

static void undefine_lanes(Scalariser *scalariser, const Step *served, CodeOperand tuple, uint32_t lanes) {
    for (; lanes; lanes &= lanes - 1) {
        CodeOperand lane = new_lane(scalariser, tuple, bits_trailing_zeros(lanes));
        Step step = cg_steps_copy(scalariser->allocator, served, lane, lane);
        step.opcode = OPCODE_UNDEFINED;
        step.operand_count = 1;
        add_step(scalariser, step);
    }
}

// The part of its lane that an operand within one lane means.
static PartId part_within_lane(const Scalariser *scalariser, CodeOperand operand, uint32_t lane) {
    const RegisterCache *cache = scalariser->allocator->cache;
    PartId outer = type_of(scalariser, operand)->lanes[lane];
    for (uint32_t inner = 1; operand.part != outer && inner < cache->tables->part_count; inner++)
        if (part_compose(cache, outer, (PartId)inner) == operand.part)
            return (PartId)inner;
    return 0;
}

static CodeOperand read_lane(const Scalariser *scalariser, CodeOperand operand, uint32_t lane) {
    bool alone = bits_is_power_of_two(lanes_of(scalariser, operand));
    return virtual_operand(scalariser->lanes[operand.id][lane], alone ? part_within_lane(scalariser, operand, lane) : 0,
                           0);
}

static CodeOperand write_lane(Scalariser *scalariser, const Step *served, CodeOperand operand, uint32_t lane) {
    CodeOperand old = read_lane(scalariser, operand, lane), written = new_lane(scalariser, operand, lane);
    if (old.part && old.id && !(operand.flags & CODE_FRESH))
        add_copy(scalariser, served, written, virtual_operand(old.id, 0, 0));
    else if (old.part)
        written.flags |= CODE_FRESH;
    written.part = old.part;
    return written;
}

// Gives a value to the lanes that a write leaves without one.
static void undefine_rest(Scalariser *scalariser, const Step *served, CodeOperand operand) {
    if (operand.part && (operand.flags & CODE_FRESH || !scalariser->lanes[operand.id][0])) {
        uint32_t all = (uint32_t)bits_mask(type_of(scalariser, operand)->lane_count);
        undefine_lanes(scalariser, served, operand, all & ~lanes_of(scalariser, operand));
    }
}

// What stands at the other end of a copy from the `rank`th of several lanes: a physical tuple has the same parts.
static CodeOperand matching_lane(const Scalariser *scalariser, CodeOperand operand, CodeOperand tuple, uint32_t rank) {
    if (is_tuple(scalariser, operand)) {
        uint32_t lanes = lanes_of(scalariser, operand);
        while (rank--)
            lanes &= lanes - 1;
        return read_lane(scalariser, operand, bits_trailing_zeros(lanes));
    }
    if (operand.kind == CODE_PHYSICAL && !bits_is_power_of_two(lanes_of(scalariser, tuple)))
        operand.id = register_part(scalariser->allocator->cache, (PhysicalRegister)operand.id,
                                   type_of(scalariser, tuple)->lanes[rank]);
    return operand;
}

static void scalarise_copy(Scalariser *scalariser, const Step *step, CodeOperand to, CodeOperand from) {
    CodeOperand tuple = is_tuple(scalariser, to) ? to : from, sources[MOST_LANES];
    uint32_t lanes = lanes_of(scalariser, tuple), count = bits_count(lanes);
    for (uint32_t rank = 0; rank < count; rank++)
        sources[rank] = matching_lane(scalariser, from, tuple, rank);
    if (is_tuple(scalariser, to))
        undefine_rest(scalariser, step, to);
    for (uint32_t rank = 0; rank < count; rank++, lanes &= lanes - 1) {
        CodeOperand target = is_tuple(scalariser, to) ? write_lane(scalariser, step, to, bits_trailing_zeros(lanes))
                                                      : matching_lane(scalariser, to, tuple, rank);
        add_copy(scalariser, step, target, sources[rank]);
    }
}

static CodeOperand scalarise_input(Scalariser *scalariser, const Step *step, CodeOperand operand) {
    uint32_t lanes = lanes_of(scalariser, operand);
    if (bits_is_power_of_two(lanes))
        return read_lane(scalariser, operand, bits_trailing_zeros(lanes));
    const TypeFacts *type = type_of(scalariser, operand);
    VirtualRegister whole = cg_steps_new_virtual(scalariser->allocator, type);
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = bits_trailing_zeros(lanes);
        add_copy(scalariser, step, virtual_operand(whole, type->lanes[lane], CODE_FRESH),
                 read_lane(scalariser, operand, lane));
    }
    return virtual_operand(whole, operand.part, 0);
}

static CodeOperand scalarise_output(Scalariser *scalariser, const Step *step, uint32_t index, CodeOperand operand) {
    Allocator *allocator = scalariser->allocator;
    uint32_t lanes = lanes_of(scalariser, operand);
    undefine_rest(scalariser, step, operand);
    if (bits_is_power_of_two(lanes))
        return write_lane(scalariser, step, operand, bits_trailing_zeros(lanes));
    const InstructionInfo *info = step_info(allocator, step);
    if (index < info->operand_count && info->operands[index].tied_to != NO_OPERAND) {
        CodeOperand input = step_operands(allocator, step)[info->operands[index].tied_to];
        return virtual_operand(input.id, input.part, CODE_WRITTEN | CODE_FRESH);
    }
    return virtual_operand(cg_steps_new_virtual(allocator, type_of(scalariser, operand)), operand.part,
                           CODE_WRITTEN | CODE_FRESH);
}

static void scalarise_instruction(Scalariser *scalariser, const Step *step) {
    Allocator *allocator = scalariser->allocator;
    uint32_t output_count = step_info(allocator, step)->output_count;
    CodeOperand outputs[UINT8_MAX];
    for (uint32_t i = step->operand_count; i-- > 0;) {
        CodeOperand operand = step_operands(allocator, step)[i];
        if (i < output_count)
            outputs[i] = operand;
        if (is_tuple(scalariser, operand)) {
            operand = i < output_count ? scalarise_output(scalariser, step, i, operand)
                                       : scalarise_input(scalariser, step, operand);
            step_operands(allocator, step)[i] = operand;
        }
    }
    add_step(scalariser, *step);
    for (uint32_t i = 0; i < output_count && i < step->operand_count; i++) {
        CodeOperand whole = step_operands(allocator, step)[i];
        if (!is_tuple(scalariser, outputs[i]) || !type_of(scalariser, whole)->lanes)
            continue;
        uint32_t sources = lanes_of(scalariser, whole);
        for (uint32_t lanes = lanes_of(scalariser, outputs[i]); lanes; lanes &= lanes - 1, sources &= sources - 1)
            add_copy(scalariser, step, new_lane(scalariser, outputs[i], bits_trailing_zeros(lanes)),
                     virtual_operand(whole.id, type_of(scalariser, whole)->lanes[bits_trailing_zeros(sources)], 0));
    }
}

static void scalarise_step(Scalariser *scalariser, const Step *step) {
    const CodeOperand *operands = step_operands(scalariser->allocator, step);
    if (step_is_described(step))
        scalarise_instruction(scalariser, step);
    else if (step->opcode == OPCODE_UNDEFINED && is_tuple(scalariser, operands[0]))
        undefine_lanes(scalariser, step, operands[0], lanes_of(scalariser, operands[0]));
    else if (step->opcode == OPCODE_COPY && (is_tuple(scalariser, operands[0]) || is_tuple(scalariser, operands[1])))
        scalarise_copy(scalariser, step, operands[0], operands[1]);
    else
        add_step(scalariser, *step);
}

// The lanes of a phi are named before any step is seen. A later write renames a lane, so the names are kept here.
static VirtualRegister *name_phi_lanes(Scalariser *scalariser) {
    Allocator *allocator = scalariser->allocator;
    VirtualRegister *first_lanes = ARENA_NEW(allocator->arena, VirtualRegister, scalariser->virtual_count);
    for (uint32_t join = 1; join < allocator->joins.count; join++) {
        CodeOperand to = join_operands(allocator, join)[0];
        if (!is_tuple(scalariser, to) || first_lanes[to.id])
            continue;
        first_lanes[to.id] = allocator->variables.count;
        for (uint32_t lane = 0; lane < type_of(scalariser, to)->lane_count; lane++)
            new_lane(scalariser, to, lane);
    }
    return first_lanes;
}

static void scalarise_joins(Scalariser *scalariser, uint32_t edge, const VirtualRegister *first_lanes) {
    Allocator *allocator = scalariser->allocator;
    uint32_t join = allocator->edges[edge].first_join;
    allocator->edges[edge].first_join = 0;
    for (; join; join = allocator->joins.items[join].next) {
        CodeOperand to = join_operands(allocator, join)[0], from = join_operands(allocator, join)[1];
        if (!is_tuple(scalariser, to)) {
            cg_steps_add_join(allocator, edge, to,
                              is_tuple(scalariser, from) ? matching_lane(scalariser, from, from, 0) : from);
            continue;
        }
        for (uint32_t lane = 0; lane < type_of(scalariser, to)->lane_count; lane++)
            cg_steps_add_join(allocator, edge, virtual_operand(first_lanes[to.id] + lane, 0, 0),
                              matching_lane(scalariser, from, to, lane));
    }
}

void cg_tuples_scalarise(Allocator *allocator) {
    Scalariser scalariser = {.allocator = allocator, .virtual_count = allocator->variables.count};
    for (VirtualRegister id = 1; id < scalariser.virtual_count; id++) {
        const TypeFacts *type = allocator->variables.items[id].type;
        if (!type->lanes)
            continue;
        if (!scalariser.lanes)
            scalariser.lanes = ARENA_NEW(allocator->arena, VirtualRegister *, scalariser.virtual_count);
        scalariser.lanes[id] = ARENA_NEW(allocator->arena, VirtualRegister, type->lane_count);
    }
    if (!scalariser.lanes)
        return;
    const VirtualRegister *first_lanes = name_phi_lanes(&scalariser);
    for (uint32_t i = 0; i < allocator->steps.count; i++)
        scalarise_step(&scalariser, &allocator->steps.items[i]);
    for (uint32_t edge = 0; edge < allocator->edge_count; edge++)
        scalarise_joins(&scalariser, edge, first_lanes);
    cg_steps_replace(allocator, scalariser.steps);
}
