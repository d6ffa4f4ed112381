// Finds where registers are live: the physical ones, flags among them, within each block, and the virtual ones by
// walking back from their reads to their write. The work is in proportion to the blocks that each is live in.
#include "machine/moves.h"
#include "regalloc/occupancy.h"

// ---- Physical registers ----

typedef struct {
    Allocator *allocator;
    StepPosition *ends; // by atom: where its present live range ends, or 0
    uint32_t live_count;
    uint32_t flags;
} FixedScan;

static void scan_write(FixedScan *scan, uint32_t physical, StepPosition start) {
    const RegisterFacts *facts = &scan->allocator->cache->registers[physical];
    scan->flags &= ~facts->flags | scan->allocator->cache->shared_flags;
    if (facts->flags || bitset_has(scan->allocator->unavailable, physical))
        return;
    for (uint32_t i = 0; i < facts->atom_count; i++) {
        StepPosition *end = &scan->ends[facts->atoms[i]];
        cg_occupancy_fix(scan->allocator, facts->atoms[i], start, *end ? *end : (start | 1) + 1);
        scan->live_count -= *end != 0;
        *end = 0;
    }
}

static void scan_read(FixedScan *scan, uint32_t physical, StepPosition position) {
    const RegisterFacts *facts = &scan->allocator->cache->registers[physical];
    scan->flags |= facts->flags;
    if (facts->flags || bitset_has(scan->allocator->unavailable, physical))
        return;
    for (uint32_t i = 0; i < facts->atom_count; i++) {
        if (!scan->ends[facts->atoms[i]]) {
            scan->ends[facts->atoms[i]] = position + 1;
            scan->live_count++;
        }
    }
}

static StepPosition write_position(const Allocator *allocator, uint32_t index, uint32_t operand) {
    const Step *step = &allocator->steps.items[index];
    const InstructionInfo *info = step_info(allocator, step);
    return 2 * index +
           !(step_is_described(step) && operand < info->operand_count && info->operands[operand].early_clobber);
}

static void scan_step(FixedScan *scan, uint32_t index) {
    Allocator *allocator = scan->allocator;
    Step *step = &allocator->steps.items[index];
    const CodeOperand *operands = step_operands(allocator, step);
    const InstructionInfo *info = step_info(allocator, step);
    bool reads_physical = false;
    for (uint32_t i = 0; i < step->operand_count; i++) {
        if (operands[i].kind != CODE_PHYSICAL)
            continue;
        if (operands[i].flags & CODE_WRITTEN)
            scan_write(scan, operands[i].id, write_position(allocator, index, i));
        else
            reads_physical = true;
    }
    for (const PhysicalRegister *written = info->implicit_defs; written && *written; written++)
        scan_write(scan, *written, 2 * index + !(info->properties & INSTRUCTION_IS_ASSEMBLY));
    for (uint32_t i = 0; reads_physical && i < step->operand_count; i++)
        if (operands[i].kind == CODE_PHYSICAL && !(operands[i].flags & CODE_WRITTEN))
            scan_read(scan, operands[i].id, 2 * index);
    for (const PhysicalRegister *read = info->implicit_uses; read && *read; read++)
        scan_read(scan, *read, 2 * index);
    if (step_is_described(step) && allocator->selected[step->origin].clobbers)
        bitset_add(allocator->occupancy->calls, 2 * index + 1);
    step->live_flags = scan->flags;
}

static void scan_span(FixedScan *scan, const BlockSpan *span) {
    Allocator *allocator = scan->allocator;
    scan->flags = 0;
    for (uint32_t i = span->end_step; --i > span->first_step;) {
        scan_step(scan, i);
        Step *step = &allocator->steps.items[i];
        step->glued |= i > span->first_terminator || step->live_flags & allocator->cache->flags_that_moves_change;
    }
    for (Atom atom = 0; scan->live_count; atom++) {
        if (scan->ends[atom]) {
            cg_occupancy_fix(allocator, atom, 2 * span->first_step, scan->ends[atom]);
            scan->ends[atom] = 0;
            scan->live_count--;
        }
    }
}

// ---- Uses ----

// A value is named by the use that writes it, and a copy passes the name on.
typedef struct {
    Allocator *allocator;
    uint32_t *first_lanes; // by virtual register: into `values`
    uint32_t *values;      // that each lane has at this point of the line
    uint32_t spill_flags;  // that every spill changes
} UseScan;

static uint32_t *lane_value(const UseScan *scan, const CodeOperand *operand) {
    const TypeFacts *type = scan->allocator->variables.items[operand->id].type;
    uint32_t lane = type->lanes ? bits_trailing_zeros(cg_tuples_lanes(scan->allocator->cache, type, operand->part)) : 0;
    return &scan->values[scan->first_lanes[operand->id] + lane];
}

// One write of several lanes gives each a different value. No function has so many uses as to reach the lane's bits.
static inline uint32_t written_value(const Allocator *allocator, const Use *write, uint32_t lane) {
    const TypeFacts *type = allocator->variables.items[write->variable].type;
    bool several = type->lanes && !bits_is_power_of_two(cg_tuples_lanes(allocator->cache, type, write->part));
    return several ? write->value | lane << 27 : write->value;
}

static inline Use *add_use(Allocator *allocator, CodeOperand *operand, StepPosition position, SubclassId subclass,
                           float frequency) {
    LiveRange *variable = &allocator->variables.items[operand->id];
    bool written = operand->flags & CODE_WRITTEN;
    bool keeps_rest = written && operand->part && !(operand->flags & CODE_FRESH) && variable->use_count;
    operand->value = allocator->uses.count;
    Use *use = &allocator->uses.items[allocator->uses.count++];
    *use = (Use){.position = keeps_rest ? position & ~1U : position,
                 .variable = operand->id,
                 .value = (uint32_t)operand->value,
                 .frequency = frequency,
                 .subclass = subclass,
                 .part = operand->part,
                 .flags = (uint8_t)((written ? USE_WRITES : 0) | (!written || keeps_rest ? USE_READS : 0))};
    variable->subclass = subclasses_meet(allocator->cache, variable->subclass, subclass);
    variable->use_count++;
    return use;
}

// A slot can stand in for a register unless only a part of the value is to change.
static void link_copy(Allocator *allocator, const CodeOperand *operands, uint8_t flags) {
    for (uint32_t i = 0; i < 2; i++) {
        const CodeOperand *own = &operands[i], *other = &operands[1 - i];
        if (own->kind != CODE_VIRTUAL)
            continue;
        Use *use = &allocator->uses.items[own->value];
        use->partner = other->kind == CODE_VIRTUAL ? (uint32_t)other->value : 0;
        use->hint = other->kind == CODE_PHYSICAL ? (PhysicalRegister)other->id : 0;
        use->flags |= flags;
        if ((use->flags & (USE_READS | USE_WRITES)) != (USE_READS | USE_WRITES) && !(use->flags & USE_TIED))
            use->flags |= USE_FLEXIBLE;
    }
}

static bool is_whole_lane(const Allocator *allocator, const CodeOperand *operand) {
    return operand->kind == CODE_VIRTUAL && (!operand->part || allocator->variables.items[operand->id].type->lanes);
}

// A result that is put away before its flags are read must go where it can go without changing them: on the 6502 to a
// cell, and neither to X nor to the stack.
static void spare_flags(const UseScan *scan, const CodeOperand *operands, uint32_t live_flags) {
    RegisterCache *cache = scan->allocator->cache;
    Use *use = &scan->allocator->uses.items[operands[0].value];
    LiveRange *variable = &scan->allocator->variables.items[operands[0].id];
    if (live_flags & scan->spill_flags)
        use->flags &= (uint8_t)~USE_FLEXIBLE;
    for (ClassId id = 1; id < cache->tables->class_count && !use->part; id++) {
        SubclassId subclass = subclasses_meet(cache, cache->class_subclasses[id], variable->type->holders);
        SubclassId common = subclasses_meet(cache, subclass, variable->subclass);
        if (!subclasses_is_roomy(cache, common))
            continue;
        MoveRequest request = {MOVE_COPY, cache->subclasses.items[common].order[0], (PhysicalRegister)operands[1].id,
                               variable->type->bits, .live_flags = live_flags};
        if (cg_move_choose(cache, request).move) {
            use->subclass = subclass;
            variable->subclass = common;
            return;
        }
    }
}

static void add_copy_uses(UseScan *scan, uint32_t index) {
    Allocator *allocator = scan->allocator;
    const CodeOperand *operands = step_operands(allocator, &allocator->steps.items[index]);
    const LiveRange *variables = allocator->variables.items;
    if (is_whole_lane(allocator, &operands[0]) && is_whole_lane(allocator, &operands[1]) &&
        variables[operands[0].id].type->bits == variables[operands[1].id].type->bits)
        allocator->uses.items[operands[0].value].value = *lane_value(scan, &operands[1]);
    link_copy(allocator, operands, 0);
    uint32_t live_flags = allocator->steps.items[index + 1].live_flags;
    if (operands[0].kind == CODE_VIRTUAL && operands[1].kind == CODE_PHYSICAL &&
        live_flags & allocator->cache->fragile_flags)
        spare_flags(scan, operands, live_flags);
}

// The copy that constrain.c made for a tie is the latest write of the same register.
static void mark_tied(Allocator *allocator, uint32_t index, const CodeOperand *output) {
    while (allocator->steps.items[index].glued && allocator->steps.items[--index].opcode == OPCODE_COPY) {
        const CodeOperand *to = step_operands(allocator, &allocator->steps.items[index]);
        if (to->kind == CODE_VIRTUAL && to->id == output->id) {
            Use *use = &allocator->uses.items[to->value];
            use->flags = (uint8_t)((use->flags | USE_TIED) & ~USE_FLEXIBLE);
            return;
        }
    }
}

static void note_write(UseScan *scan, uint32_t index, const CodeOperand *operand) {
    Allocator *allocator = scan->allocator;
    const Step *step = &allocator->steps.items[index];
    LiveRange *variable = &allocator->variables.items[operand->id];
    uint32_t *values = &scan->values[scan->first_lanes[operand->id]];
    bool repeatable =
        !values[0] && cg_steps_is_repeatable(allocator, step) && !(recipe_flags(allocator, index) & step[1].live_flags);
    variable->recipe = repeatable ? index : 0;
    uint32_t lanes = variable->type->lanes ? cg_tuples_lanes(allocator->cache, variable->type, operand->part) : 1;
    for (uint32_t lane = 0; lanes; lanes >>= 1, lane++)
        if (lanes & 1)
            values[lane] = written_value(allocator, &allocator->uses.items[operand->value], lane);
}

static void add_step_uses(UseScan *scan, uint32_t index, float frequency) {
    Allocator *allocator = scan->allocator;
    const Step *step = &allocator->steps.items[index];
    CodeOperand *operands = step_operands(allocator, step);
    uint32_t written = 0;
    while (written < step->operand_count && operands[written].flags & CODE_WRITTEN)
        written++;
    for (uint32_t i = written; i < step->operand_count; i++)
        if (operands[i].kind == CODE_VIRTUAL)
            add_use(allocator, &operands[i], 2 * index, step_operand_demand(allocator, step, i), frequency);
    for (uint32_t i = 0; i < written; i++) {
        if (operands[i].kind != CODE_VIRTUAL)
            continue;
        if (step->glued && step_is_described(step) && step_info(allocator, step)->operands[i].tied_to != NO_OPERAND)
            mark_tied(allocator, index, &operands[i]);
        add_use(allocator, &operands[i], write_position(allocator, index, i), step_operand_demand(allocator, step, i),
                frequency);
    }
    if (step->opcode == OPCODE_COPY)
        add_copy_uses(scan, index);
    for (uint32_t i = 0; i < written; i++)
        if (operands[i].kind == CODE_VIRTUAL)
            note_write(scan, index, &operands[i]);
}

// `side` is 0 for the phis, which are written at the start of the edge's target, and 1 for what they are given.
static void add_join_uses(UseScan *scan, uint32_t edge, uint32_t side, StepPosition position) {
    Allocator *allocator = scan->allocator;
    for (uint32_t join = allocator->edges[edge].first_join; join; join = allocator->joins.items[join].next) {
        CodeOperand *operand = &join_operands(allocator, join)[side];
        if (operand->kind != CODE_VIRTUAL)
            continue;
        Use *use = add_use(allocator, operand, position, operand_demand(allocator, operand, SUBCLASS_ANY),
                           allocator->edges[edge].frequency);
        use->edge = edge;
        use->operand = allocator->joins.items[join].first_operand;
        if (side == 0) {
            uint32_t *value = lane_value(scan, operand);
            use->value = *value = *value ? *value : use->value;
        }
    }
}

static uint32_t flags_that_spills_change(const RegisterCache *cache) {
    uint32_t flags = cache->flags_that_moves_change;
    for (uint32_t i = 0; flags && i < cache->tables->move_count; i++) {
        const Move *move = &cache->tables->moves[i];
        if (move->kind == MOVE_STORE && cache->moves[i].usable && move->is_absolute == cache->context->has_fixed_frame)
            flags &= cache->moves[i].changed_flags;
    }
    return flags;
}

static void find_uses(Allocator *allocator) {
    UseScan scan = {.allocator = allocator,
                    .spill_flags = flags_that_spills_change(allocator->cache),
                    .first_lanes = ARENA_NEW(allocator->arena, uint32_t, allocator->variables.count)};
    uint32_t lane_count = 0;
    for (VirtualRegister id = 0; id < allocator->variables.count; id++) {
        scan.first_lanes[id] = lane_count;
        lane_count += allocator->variables.items[id].type->lane_count;
    }
    scan.values = ARENA_NEW(allocator->arena, uint32_t, lane_count);
    ARRAY_RESERVE(allocator->arena, allocator->uses, allocator->code->operands.count + 1);
    ARRAY_PUSH(allocator->arena, allocator->uses, (Use){.flags = USE_GONE});
    for (uint32_t index = 0; index < allocator->span_count; index++) {
        const BlockSpan *span = &allocator->spans[index];
        for (uint32_t edge = span->first_entry; edge < span->end_entry; edge++)
            add_join_uses(&scan, edge, 0, 2 * span->first_step);
        for (uint32_t i = span->first_step + 1; i < span->end_step; i++)
            add_step_uses(&scan, i, span->frequency);
        for (uint32_t i = span->first_exit; i < span->end_exit; i++)
            add_join_uses(&scan, allocator->exits[i], 1, 2 * span->end_step - 1);
    }
    for (uint32_t edge = 0; edge < allocator->edge_count; edge++)
        for (uint32_t join = allocator->edges[edge].first_join; join; join = allocator->joins.items[join].next)
            link_copy(allocator, join_operands(allocator, join), USE_JOINS);
}

void cg_liveness_sort_uses(Allocator *allocator) {
    LiveRange *variables = allocator->variables.items;
    for (uint32_t id = 0, total = 0; id < allocator->variables.count; id++) {
        variables[id].first_use = total;
        total += variables[id].use_count;
        variables[id].use_count = 0;
    }
    for (uint32_t i = 1; i < allocator->uses.count; i++) {
        LiveRange *variable = &variables[allocator->uses.items[i].variable];
        if (!(allocator->uses.items[i].flags & USE_GONE))
            allocator->use_order[variable->first_use + variable->use_count++] = i;
    }
}

// ---- Virtual registers ----

typedef struct {
    Allocator *allocator;
    uint64_t *live_in;         // by span; all clear between registers
    VirtualRegister *live_out; // by span: the latest register that was found to be
    StepPosition *read_ends;   // by span: after the last read there, if it is live in
    uint32_t *pending;
    uint32_t last_span; // that the register is live into
} Walk;

static inline void add_segment(Allocator *allocator, LiveRange *variable, Segment segment) {
    if (variable->segment_count) {
        Segment *last = &allocator->segments.items[allocator->segments.count - 1];
        if (last->end >= segment.start && last->lane == segment.lane && last->value == segment.value) {
            last->end = segment.end;
            return;
        }
    }
    ARRAY_PUSH(allocator->arena, allocator->segments, segment);
    variable->segment_count++;
}

// Each span is pending once at most, when it is first found to be live in.
static void walk_back(Walk *walk, VirtualRegister id, uint32_t from, uint32_t written) {
    const Allocator *allocator = walk->allocator;
    if (bitset_has(walk->live_in, from))
        return;
    bitset_add(walk->live_in, from);
    uint32_t count = 0;
    for (walk->pending[count++] = from; count;) {
        uint32_t index = walk->pending[--count];
        const BlockSpan *span = &allocator->spans[index];
        walk->last_span = index > walk->last_span ? index : walk->last_span;
        for (uint32_t edge = span->first_entry; edge < span->end_entry; edge++) {
            uint32_t before = allocator->edges[edge].from;
            walk->live_out[before] = id;
            if (before > written && !bitset_has(walk->live_in, before)) {
                bitset_add(walk->live_in, before);
                walk->pending[count++] = before;
            }
        }
    }
}

static void add_later_spans(Walk *walk, VirtualRegister id, uint32_t written, Segment last) {
    Allocator *allocator = walk->allocator;
    for (uint32_t word = written / 64; word <= walk->last_span / 64; word++) {
        for (uint64_t *spans = &walk->live_in[word]; *spans; *spans &= *spans - 1) {
            uint32_t index = word * 64 + bits_trailing_zeros(*spans);
            last.start = 2 * allocator->spans[index].first_step;
            last.end = walk->live_out[index] == id ? 2 * allocator->spans[index].end_step : walk->read_ends[index];
            add_segment(allocator, &allocator->variables.items[id], last);
        }
    }
}

static void find_segments(Walk *walk, VirtualRegister id, uint32_t lane) {
    Allocator *allocator = walk->allocator;
    LiveRange *variable = &allocator->variables.items[id];
    Segment open = {.lane = lane};
    uint32_t written = 0;
    StepPosition span_end = 0;
    walk->last_span = 0;
    for (uint32_t i = 0; i < variable->use_count; i++) {
        const Use *use = &allocator->uses.items[allocator->use_order[variable->first_use + i]];
        if (variable->type->lanes && !(cg_tuples_lanes(allocator->cache, variable->type, use->part) >> lane & 1))
            continue;
        StepPosition end = (use->flags & USE_WRITES ? use->position | 1 : use->position) + 1;
        uint32_t value = written_value(allocator, use, lane);
        if (!open.end) {
            if (!(use->flags & USE_WRITES))
                cg_fail_at(&allocator->context->failure, cg_steps_line(allocator, use->position / 2),
                           "internal error: %%%u is read before it is written", id);
            written = span_index_at(allocator, use->position);
            span_end = 2 * allocator->spans[written].end_step;
            open = (Segment){use->position, end, lane, value};
        } else if (use->position >= span_end) {
            uint32_t index = span_index_at(allocator, use->position);
            walk->read_ends[index] = end;
            walk_back(walk, id, index, written);
            open.value = use->flags & USE_WRITES ? value : open.value;
        } else if (use->flags & USE_WRITES && value != open.value) {
            open.end = use->position;
            add_segment(allocator, variable, open);
            open = (Segment){use->position, end, lane, value};
        } else {
            open.end = end;
        }
    }
    if (!open.end)
        return;
    open.end = walk->live_out[written] == id ? span_end : open.end;
    add_segment(allocator, variable, open);
    if (walk->last_span)
        add_later_spans(walk, id, written, open);
}

void cg_liveness_compute(Allocator *allocator) {
    CgArena *arena = allocator->arena;
    allocator->occupancy = cg_occupancy_new(allocator);
    FixedScan scan = {.allocator = allocator, .ends = ARENA_NEW(arena, StepPosition, allocator->cache->atom_count)};
    for (uint32_t index = 0; index < allocator->span_count; index++)
        scan_span(&scan, &allocator->spans[index]);

    find_uses(allocator);
    allocator->use_order = cg_arena_reserve(arena, allocator->uses.count, sizeof *allocator->use_order);
    cg_liveness_sort_uses(allocator);

    Walk walk = {.allocator = allocator,
                 .live_in = ARENA_NEW(arena, uint64_t, bitset_words(allocator->span_count)),
                 .live_out = ARENA_NEW(arena, VirtualRegister, allocator->span_count),
                 .read_ends = ARENA_NEW(arena, StepPosition, allocator->span_count),
                 .pending = ARENA_NEW(arena, uint32_t, allocator->span_count)};
    ARRAY_RESERVE(arena, allocator->segments, 4 * (size_t)allocator->variables.count);
    for (VirtualRegister id = 1; id < allocator->variables.count; id++) {
        LiveRange *variable = &allocator->variables.items[id];
        variable->first_segment = allocator->segments.count;
        for (uint32_t lane = 0; variable->use_count && lane < variable->type->lane_count; lane++)
            find_segments(&walk, id, lane);
        if (variable->subclass == SUBCLASS_EMPTY)
            cg_fail_at(
                &allocator->context->failure,
                cg_steps_line(allocator, allocator->uses.items[allocator->use_order[variable->first_use]].position / 2),
                "no allocatable register is in all the classes that the instructions for this value ask for");
    }
}
