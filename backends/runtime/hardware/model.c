// The simulator's own loop faults where this one must go on, so only its operations that compute are borrowed.
#include "hardware/model.h"

#include <assert.h>
#include <string.h>

enum { MOST_STACKED = 16, LOOSE_STACK_POINTER = 0x70 };

typedef struct ModelCells {
    uint32_t count;                 // of the cells that hold registers
    StateCell *fresh[LAYOUT_COUNT]; // all poison, but with other values in each layout
    uint64_t *forbidden;            // by cell: the bits of modes and reserved registers, which must not be written
    CellId first_operand;           // a cell for each operand that is a symbol or a label
    uint32_t kept_count;            // of all cells
    uint32_t code_alignment;        // in addresses
    PhysicalRegister loose_stack;   // a stack pointer that the rig cannot load; or 0
} ModelCells;

// One run on its way.
typedef struct {
    Rig *rig;
    ModelRun *run;
    StateCell *cells;
    Anchor target, next; // of the step at hand
    bool is_subject, uses_loose_stack, has_jumped;
    uint32_t events, computed;
    struct {
        uint64_t address;
        StateCell byte;
    } stacked[MOST_STACKED];
    uint32_t stacked_count;
} ModelState;

// ---- Setting up ----

static void mark_bits(const Rig *rig, uint64_t *masks, PhysicalRegister physical, bool is_set) {
    Fields span = rig->simulator->registers[physical].span;
    for (const BitField *field = span.fields.items; field < span.fields.items + span.fields.count; field++)
        masks[field->cell] =
            is_set ? masks[field->cell] | field_mask(*field) : masks[field->cell] & ~field_mask(*field);
}

static void find_forbidden(const Rig *rig, ModelCells *cells) {
    for (PhysicalRegister physical = 1; physical < rig->machine->registers->register_count; physical++) {
        const RegisterInfo *info = rig_register(rig, physical);
        if ((info->reserved || info->simulated || info->bits == 1) && !cg_rig_holds(rig, physical))
            mark_bits(rig, cells->forbidden, physical, true);
    }
    for (uint32_t i = 0; i < rig->flags.count; i++)
        mark_bits(rig, cells->forbidden, rig->flags.items[i], false);
    if (cells->loose_stack)
        mark_bits(rig, cells->forbidden, cells->loose_stack, false);
}

// What only the simulator knows of is taken to be 0, as after a reset, when a behaviour is chosen by it.
static void make_fresh(const Rig *rig, ModelCells *cells, uint32_t layout) {
    Simulator *simulator = rig->simulator;
    const uint64_t junk[LAYOUT_COUNT] = {0, UINT64_MAX, UINT64_C(0x6a09e667f3bcc908)};
    for (PhysicalRegister physical = 1; physical < rig->machine->registers->register_count; physical++)
        cg_registers_poison(simulator, physical);
    for (CellId id = 0; id < cells->count; id++)
        simulator->cells.items[id].value = junk[layout] & simulator->cells.items[id].poison & ~cells->forbidden[id];
    if (cells->loose_stack)
        cg_span_write(simulator, simulator->registers[cells->loose_stack].span,
                      (Scalar){wide_of(LOOSE_STACK_POINTER), wide_mask(WIDE_BITS)});
    cells->fresh[layout] = ARENA_NEW(rig->arena, StateCell, cells->count + 1);
    memcpy(cells->fresh[layout], simulator->cells.items, cells->count * sizeof(StateCell));
}

static uint32_t find_code_alignment(const Machine *machine) {
    uint32_t sizes = 0;
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < machine->instruction_count; opcode++)
        sizes |= machine->instructions[opcode].size;
    uint32_t alignment = natural_alignment(sizes) >> space_code_shift(machine->spaces);
    return alignment ? alignment : 1;
}

void cg_model_start(Rig *rig) {
    Simulator *simulator = rig->simulator;
    const CallTables *calls = rig->machine->calls;
    ModelCells *cells = rig->cells = ARENA_NEW(rig->arena, ModelCells, 1);
    cells->count = simulator->next_address;
    cells->forbidden = ARENA_NEW(rig->arena, uint64_t, cells->count + 1);
    cells->first_operand = simulator->first_temporary;
    simulator->first_temporary += MAXIMUM_ENCODED_OPERANDS;
    cells->kept_count = simulator->cells.count;
    cells->code_alignment = find_code_alignment(rig->machine);
    PhysicalRegister stack = calls->return_stack ? calls->return_stack : calls->stack_pointer;
    cells->loose_stack = cg_rig_holds(rig, stack) ? 0 : stack;
    find_forbidden(rig, cells);
    for (uint32_t layout = 0; layout < LAYOUT_COUNT; layout++)
        make_fresh(rig, cells, layout);
}

// ---- Translating ----

typedef struct {
    Rig *rig;
    TrialStep *step;
} StepTranslation;

static bool is_anchored(const CodeOperand *operand) {
    return operand->kind == CODE_SYMBOL || operand->kind == CODE_LABEL;
}

static void translate(void *data) {
    const StepTranslation *job = data;
    CodeOperand operands[MAXIMUM_ENCODED_OPERANDS];
    for (uint32_t i = 0; i < rig_info(job->rig, job->step->opcode)->operand_count; i++)
        operands[i] = is_anchored(&job->step->operands[i])
                          ? (CodeOperand){.kind = CODE_SLOT, .id = job->rig->cells->first_operand + i}
                          : job->step->operands[i];
    job->step->micros = cg_translate_alone(job->rig->simulator, job->step->opcode, operands);
}

bool cg_model_translate(Rig *rig, TrialStep *step) {
    bool is_done = cg_attempt(&rig->context->failure, translate, &(StepTranslation){rig, step});
    rig->context->failure.file = NULL;
    return is_done;
}

void cg_model_forget(Rig *rig) {
    rig->simulator->cells.count = rig->cells->kept_count;
    cg_arena_reset(&rig->context->function_arena);
}

void cg_model_keep(Rig *rig, TrialStep *step) {
    Micro *copy = ARENA_NEW(rig->arena, Micro, step->micros.count + 1);
    for (uint32_t i = 0; i < step->micros.count; i++)
        copy[i] = step->micros.items[i];
    step->micros.items = copy;
    rig->cells->kept_count = rig->simulator->cells.count;
}

// ---- Addresses ----

// The second layout is the complement of the first, so each bit that is not known changes.
static StateCell anchor_cell(const Rig *rig, Anchor anchor, uint32_t layout) {
    const Machine *machine = rig->machine;
    if (anchor == ANCHOR_NONE)
        return (StateCell){0};
    Dice dice = {(uint64_t)anchor << 8 | layout / 2};
    uint64_t unknown = anchor == ANCHOR_STATE   ? bits_mask(rig->unit_bits)
                       : anchor == ANCHOR_TABLE ? bits_mask(machine->spaces->spaces[rig->table_space].address_bits)
                                                : bits_mask(machine->code_address_bits);
    unknown &= 0 - (uint64_t)(anchor == ANCHOR_STATE   ? rig->alignment >> space_shift(machine->spaces, 0)
                              : anchor == ANCHOR_TABLE ? rig->unit
                                                       : rig->cells->code_alignment);
    uint64_t value = (layout % 2 ? ~cg_dice_roll(&dice) : cg_dice_roll(&dice)) & unknown;
    return (StateCell){value + (anchor >= ANCHOR_TAKEN ? machine->encodings->function_mark : 0), unknown};
}

StateCell cg_model_value(const Rig *rig, SlotValue value, uint32_t layout) {
    StateCell cell = anchor_cell(rig, (Anchor)value.anchor, layout);
    return (StateCell){(cell.value + value.number) & bits_mask(rig->unit_bits),
                       cell.poison & bits_mask(rig->unit_bits)};
}

static void stray(ModelState *state, StateCell address, Anchor goal, uint32_t size, uint32_t alignment) {
    state->run->end = MODEL_STRAYED;
    state->run->stray = (ModelStray){state->events, address.value, address.poison != 0, goal, size, alignment};
}

// ---- Memory ----

static StateCell access_stacked(ModelState *state, uint64_t address, const StateCell *stored) {
    uint32_t i = 0;
    while (i < state->stacked_count && state->stacked[i].address != address)
        i++;
    if (i == state->stacked_count && (!stored || i == MOST_STACKED)) {
        state->run->end = MODEL_REFUSED;
        return (StateCell){0};
    }
    state->stacked_count += i == state->stacked_count;
    state->stacked[i].address = address;
    return stored ? (state->stacked[i].byte = *stored) : state->stacked[i].byte;
}

static StateCell access_state(ModelState *state, uint64_t offset, const StateCell *stored) {
    const Rig *rig = state->rig;
    uint64_t slot = (offset - rig->first_offset) / rig->unit, within = offset % rig->unit;
    uint64_t shift = 8 * (rig->machine->big_endian ? rig->unit - 1 - within : within), mask = (uint64_t)0xff << shift;
    assert(state->run->is_touched); // a setter has none, but has no accesses either
    StateCell *cell = &state->run->results[slot];
    state->run->is_touched[slot] = true;
    if (stored)
        *cell = (StateCell){(cell->value & ~mask) | stored->value << shift,
                            (cell->poison & ~mask) | stored->poison << shift};
    return (StateCell){cell->value >> shift & 0xff, cell->poison >> shift & 0xff};
}

// Gives the offset from the anchor in bytes, or false.
static bool locate(ModelState *state, const Micro *micro, uint64_t *offset) {
    const Rig *rig = state->rig;
    const SpaceInfo *space = &rig->machine->spaces->spaces[micro->space];
    StateCell address = state->cells[micro->a];
    Anchor anchor = micro->space ? ANCHOR_TABLE : ANCHOR_STATE;
    if (micro->space && (micro->space != rig->table_space || micro->kind == MICRO_STORE)) {
        state->run->end = MODEL_REFUSED;
        return false;
    }
    uint64_t distance = address.value - anchor_cell(rig, anchor, state->run->layout).value;
    uint64_t start = (state->uses_loose_stack ? address.value : distance & bits_mask(space->address_bits))
                     << space->shift;
    uint64_t first = micro->space ? 0 : rig_slot_offset(rig, rig->first_memory_slot);
    uint64_t end = micro->space ? TABLE_BYTES : rig->size;
    *offset = start + micro->offset;
    if (!state->uses_loose_stack &&
        (start < first || start >= end || *offset + micro->count > end || start & micro->mask || !address.poison)) {
        stray(state, address, anchor, micro->offset + micro->count, (uint32_t)micro->mask + 1);
        return false;
    }
    state->events++;
    state->run->path = state->run->path * 31 + *offset;
    return true;
}

static void access(ModelState *state, const Micro *micro) {
    uint64_t offset = 0;
    if (!locate(state, micro, &offset))
        return;
    StateCell value = state->cells[micro->b], loaded = {0};
    for (uint32_t i = 0; i < micro->count; i++) {
        uint32_t shift = 8 * (state->rig->machine->big_endian ? micro->count - 1U - i : i);
        StateCell part = {value.value >> shift & 0xff, value.poison >> shift & 0xff};
        const StateCell *stored = micro->kind == MICRO_STORE ? &part : NULL;
        StateCell byte = state->uses_loose_stack ? access_stacked(state, offset + i, stored)
                         : micro->space          ? (StateCell){state->rig->table[offset + i], 0}
                                                 : access_state(state, offset + i, stored);
        loaded = (StateCell){loaded.value | byte.value << shift, loaded.poison | byte.poison << shift};
        state->run->has_told |= state->is_subject && stored && part.poison != 0xff;
    }
    if (micro->kind == MICRO_LOAD)
        state->cells[micro->to] = loaded;
}

// ---- Computing ----

static bool is_not_a_number(ValueType type, uint64_t bits) {
    double number = cg_float_read(type, bits);
    return number != number;
}

// Processors differ in which NaN they give, and in which zero is the lesser.
static bool is_unsettled_float(const StateCell *cells, const Micro *micro) {
    if (!evaluate_needs_floats((Operator)micro->op) || !type_is_float(micro->type))
        return false;
    uint64_t a = cells[micro->a].value, b = cells[micro->b].value;
    return is_not_a_number(micro->type, cells[micro->to].value) ||
           ((micro->op == OP_FMINNUM || micro->op == OP_FMAXNUM) &&
            (is_not_a_number(micro->type, a) || is_not_a_number(micro->type, b) ||
             !((a | b) & bits_mask(type_bits(micro->type) - 1))));
}

static Wide read_wide(const StateCell *cells, const Micro *micro, CellId id) {
    return (Wide){cells[id].value, micro->kind == MICRO_WIDE ? cells[id + 1].value : 0};
}

// The evaluator lets the lowest number divided by -1 wrap, but the IR leaves that undefined.
static bool divides_badly(const StateCell *cells, const Micro *micro) {
    if (!operator_has((Operator)micro->op, OPERATOR_DIVIDES))
        return false;
    uint32_t bits = type_bits(micro->type);
    return cells[micro->to].poison ||
           (operator_has((Operator)micro->op, OPERATOR_SIGNED) &&
            wide_equal(read_wide(cells, micro, micro->b), wide_mask(bits)) &&
            wide_equal(read_wide(cells, micro, micro->a), cg_wide_shift_left(wide_of(1), bits - 1)));
}

// Whether the result is still an address plus a constant, wherever the address is, if an operand was.
static bool keeps_address(const ModelState *state, const Micro *micro) {
    StateCell a = state->cells[micro->a], b = state->cells[micro->b];
    uint64_t unknown = a.poison | b.poison, other = a.poison ? b.value : a.value;
    if (micro->op == OP_SELECT)
        return !a.poison;
    if ((a.poison && b.poison) || state->cells[micro->c].poison || type_bits(micro->type) < state->rig->unit_bits)
        return false;
    switch (micro->op) {
    case OP_AND: return !(unknown & ~other);
    case OP_OR:
    case OP_XOR: return !(unknown & other);
    case OP_ADD:
    case OP_SUB:
    case OP_ADDCARRY:
    case OP_SUBBORROW:
    case OP_BSWAP: return true; // which a call and its return may both do
    case OP_SHL: return !b.poison;
    default: return false;
    }
}

// Bits that are known stay so, unless the rest are too few to make luck unlikely.
static void scramble(ModelState *state, const Micro *micro) {
    enum { ENOUGH_BITS = 12 };
    StateCell *result = &state->cells[micro->to];
    Dice dice = {result->value + state->run->layout};
    result->poison |=
        bits_count(result->poison) < ENOUGH_BITS && type_bits(micro->type) >= state->rig->unit_bits ? micro->mask : 0;
    result->value ^= cg_dice_roll(&dice) & result->poison;
}

static void note_feature(ModelState *state, uint32_t feature) {
    bitset_add(state->run->features, feature % (64 * FEATURE_WORDS));
}

static void compute(ModelState *state, const Micro *micro) {
    StateCell *cells = state->cells;
    cg_execute_micro(cells, micro);
    bool is_bad = divides_badly(cells, micro);
    if (cells[micro->to].poison && micro->type != TYPE_CONDITION && !state->uses_loose_stack &&
        !keeps_address(state, micro))
        scramble(state, micro);
    state->run->divides_badly |= is_bad;
    if (is_bad || is_unsettled_float(cells, micro))
        cells[micro->to].poison = micro->mask;
    if (micro->type == TYPE_CONDITION && !cells[micro->to].poison)
        note_feature(state, 2 * state->computed + (uint32_t)cells[micro->to].value);
    state->computed += micro->type == TYPE_CONDITION;
}

// A register that is only clobbered gets a constant that is all poison.
static void deposit(ModelState *state, const Micro *micro) {
    const ModelCells *cells = state->rig->cells;
    StateCell part = state->cells[micro->b];
    bool is_clobber = micro->b >= state->rig->simulator->first_constant && part.poison == UINT64_MAX;
    if (micro->to < cells->count && micro->mask & cells->forbidden[micro->to] && !is_clobber)
        state->run->end = MODEL_REFUSED;
    state->run->has_told |=
        state->is_subject && micro->to < cells->count && micro->mask & ~(part.poison << micro->shift);
    cg_execute_micro(state->cells, micro);
}

// ---- Steps ----

static void jump(ModelState *state, const Micro *micro) {
    StateCell condition = state->cells[micro->b], address = state->cells[micro->a];
    state->run->has_told |= state->is_subject;
    if (condition.poison)
        state->run->end = MODEL_REFUSED;
    else if (condition.value && address.value != anchor_cell(state->rig, state->target, state->run->layout).value)
        stray(state, address, state->target, 0, 1);
    state->has_jumped = condition.value;
    state->events++;
}

static void run_micros(ModelState *state, MicroList micros) {
    for (uint32_t i = 0; i < micros.count && state->run->end == MODEL_FINISHED; i++) {
        const Micro *micro = &micros.items[i];
        switch (micro->kind == MICRO_DELAY ? micro->op : micro->kind) {
        case MICRO_EXTRACT:
        case MICRO_PICK: cg_execute_micro(state->cells, micro); break;
        case MICRO_DEPOSIT: deposit(state, micro); break;
        case MICRO_COMPUTE:
        case MICRO_WIDE: compute(state, micro); break;
        case MICRO_LOAD:
        case MICRO_STORE: access(state, micro); break;
        case MICRO_JUMP:
        case MICRO_RETURN: jump(state, micro); break;
        case MICRO_SKIP:
            state->run->is_unsure |= state->cells[micro->b].poison != 0;
            i += state->cells[micro->b].value ? 0 : (uint32_t)micro->mask;
            break;
        case MICRO_ENTER: break;
        case MICRO_DONE: return;
        default: state->run->end = MODEL_REFUSED;
        }
    }
}

static void run_step(ModelState *state, const TrialStep *step) {
    const Rig *rig = state->rig;
    uint32_t layout = state->run->layout;
    for (uint32_t i = 0; i < rig_info(rig, step->opcode)->operand_count; i++) {
        if (!is_anchored(&step->operands[i]))
            continue;
        StateCell cell = anchor_cell(rig, (Anchor)step->operands[i].id, layout);
        cell.value += (uint64_t)step->operands[i].value;
        state->cells[rig->cells->first_operand + i] = cell;
    }
    state->cells[rig->simulator->next_address] = state->next
                                                     ? anchor_cell(rig, state->next, layout)
                                                     : (StateCell){0, bits_mask(rig->machine->code_address_bits)};
    state->uses_loose_stack = cg_rig_overlaps_any(rig, &rig->facts[step->opcode].named, rig->cells->loose_stack);
    run_micros(state, step->micros);
}

void cg_model_reset(Rig *rig, uint32_t layout) {
    memcpy(rig->simulator->cells.items, rig->cells->fresh[layout], rig->cells->count * sizeof(StateCell));
}

bool cg_model_run_step(Rig *rig, const TrialStep *step) {
    ModelRun run = {.rig = rig};
    run_micros(&(ModelState){.rig = rig, .run = &run, .cells = rig->simulator->cells.items}, step->micros);
    return run.end == MODEL_FINISHED;
}

// The jump is the last operation, but for the mark that ends a behaviour.
StateCell cg_model_condition(Rig *rig, const TrialStep *branch) {
    StateCell *cells = rig->simulator->cells.items;
    for (const Micro *micro = branch->micros.items; micro < branch->micros.items + branch->micros.count; micro++) {
        if (micro->kind == MICRO_JUMP || micro->kind == MICRO_DELAY)
            return cells[micro->b];
        if (micro->kind > MICRO_PICK)
            break;
        cg_execute_micro(cells, micro);
    }
    return (StateCell){0, 1};
}

// ---- Trials ----

static uint32_t read_conditions(ModelRun *run) {
    Rig *rig = run->rig;
    const RigRegisters *spoiled = &rig->spoiled[run->trial->uses_stack];
    for (uint32_t i = 0; i < spoiled->count; i++)
        cg_registers_poison(rig->simulator, spoiled->items[i]);
    uint32_t values = run->known_conditions = 0;
    for (uint32_t i = 0; i < rig->conditions.count; i++) {
        StateCell cell = cg_model_condition(rig, &rig->conditions.items[i].branch);
        run->known_conditions |= (uint32_t)!cell.poison << i;
        values |= (uint32_t)(!cell.poison && cell.value != rig->conditions.items[i].is_inverted) << i;
    }
    return values;
}

static void load_inputs(ModelRun *run) {
    Rig *rig = run->rig;
    cg_model_reset(rig, run->layout);
    for (const UsedSlot *used = run->used->items; used < run->used->items + run->used->count; used++) {
        StateCell cell = cg_model_value(rig, run->inputs[used->slot], run->layout);
        if (used->role != SLOT_OUTPUT)
            cg_span_write(rig->simulator, rig->slots.items[used->slot].span,
                          (Scalar){wide_of(cell.value), wide_of(cell.poison)});
    }
    for (uint32_t slot = rig->first_memory_slot; slot < rig->slots.count; slot++) {
        run->results[slot] = cg_model_value(rig, run->inputs[slot], run->layout);
        run->is_touched[slot] = false;
    }
    for (uint32_t i = 0; i < rig->setters.count; i++)
        cg_model_run_step(rig, &rig->setters.items[i]);
}

static Scalar read_register(const Rig *rig, PhysicalRegister physical) {
    return cg_span_read(rig->simulator, rig->simulator->registers[physical].span);
}

// A flag that is handed on must be known, and a call that leads to a return must happen.
static bool leads_on(const ModelState *state) {
    const HardwareTrial *trial = state->run->trial;
    return (trial->shape != SHAPE_VIA || state->has_jumped) &&
           (rig_register(state->rig, trial->link)->bits != 1 || !read_register(state->rig, trial->link).poison.low);
}

static void run_steps(ModelState *state) {
    const HardwareTrial *trial = state->run->trial;
    for (uint32_t i = 0; i < trial->step_count && state->run->end == MODEL_FINISHED; i++) {
        bool is_call = trial->shape == SHAPE_VIA && !i;
        bool is_last = trial->shape == SHAPE_SLOT ? !i : i + 1 == trial->step_count;
        state->target = is_call ? ANCHOR_VIA : ANCHOR_TAKEN;
        state->next = is_call ? ANCHOR_TAKEN : is_last ? ANCHOR_NEXT : ANCHOR_NONE;
        state->is_subject = trial->steps[i].opcode == trial->subject;
        run_step(state, &trial->steps[i]);
        if (!i && state->run->end == MODEL_FINISHED && !leads_on(state))
            state->run->end = MODEL_REFUSED;
    }
}

// A stack pointer that the rig cannot restore has to be put back by the trial itself.
static bool has_loose_stack_moved(const Rig *rig) {
    Scalar pointer = read_register(rig, rig->cells->loose_stack);
    return rig->cells->loose_stack && (pointer.value.low != LOOSE_STACK_POINTER || !pointer.poison.low);
}

void cg_model_run(ModelRun *run) {
    Rig *rig = run->rig;
    *run =
        (ModelRun){rig, run->trial, run->used, run->inputs, run->layout, run->results, .is_touched = run->is_touched};
    load_inputs(run);
    run->conditions_before = read_conditions(run);
    ModelState state = {.rig = rig, .run = run, .cells = rig->simulator->cells.items};
    run_steps(&state);
    if (run->end == MODEL_FINISHED && has_loose_stack_moved(rig))
        run->end = MODEL_REFUSED;
    if (run->end != MODEL_FINISHED)
        return;
    run->outcome = read_conditions(run) | (state.has_jumped ? rig_taken_bit(rig) : 0);
    note_feature(&state, 64 * FEATURE_WORDS - 1 - run->outcome);
    for (const UsedSlot *used = run->used->items; used < run->used->items + run->used->count; used++) {
        Scalar scalar = cg_span_read(rig->simulator, rig->slots.items[used->slot].span);
        run->results[used->slot] = (StateCell){scalar.value.low, scalar.poison.low};
    }
}
