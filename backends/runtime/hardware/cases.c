// Finds values for a trial. It draws candidates, aims their addresses at the state, asks the model what must come of
// each, and keeps the best.
#include "hardware/model.h"

#include <string.h>

enum {
    MOST_AIMS = 8,
    NUDGE = 64,            // more than any instruction rounds off an address
    HOPELESS_DRAWS = 12,   // with no case yet
    MOST_DRAWS_A_CASE = 4, // that is wanted
};

// A register that the trial reads.
typedef struct {
    PhysicalRegister physical;
    ValueType type;
    uint32_t place;
    bool is_setters;
} InputRegister;

typedef struct {
    TrialCase found;
    uint32_t known_conditions, unknown_bits;
    uint64_t features[FEATURE_WORDS];
    bool is_taken_over;
} CaseCandidate;

typedef struct {
    Rig *rig;
    Dice *dice;
    HardwareTrial *trial;
    CgArena *arena; // the function's
    UsedSlots used;
    ARRAY(InputRegister) registers;
    ARRAY(int64_t) hints;
    ValueType loaded_type; // TYPE_NONE if it leaves memory alone
    bool reads_flags;
    uint32_t fixed_setting; // the boundary that the setters' first input keeps, which saves setting it each time

    SlotValue *inputs; // by slot
    bool *is_aimed;    // by slot
    uint64_t last_goal;
    ModelRun runs[LAYOUT_COUNT];
    ARRAY(CaseCandidate) candidates;
} CaseFinder;

// ---- What the trial has ----

static void use_slots(CaseFinder *finder, PhysicalRegister physical, SlotRole role) {
    const Rig *rig = finder->rig;
    for (uint32_t slot = 0; slot < rig->first_memory_slot; slot++) {
        PhysicalRegister root = rig->slots.items[slot].root;
        if (!root || !rig_overlaps(rig, root, physical))
            continue;
        bool is_whole = rig_register(rig, physical)->bits >= rig_register(rig, root)->bits;
        UsedSlot wanted = {(uint16_t)slot, (uint8_t)(role == SLOT_OUTPUT && !is_whole ? SLOT_SETTING : role)};
        UsedSlot *used = finder->used.items, *end = used + finder->used.count;
        while (used < end && used->slot != slot)
            used++;
        if (used == end)
            ARRAY_PUSH(finder->arena, finder->used, wanted);
        else if (wanted.role < used->role)
            *used = wanted;
    }
    finder->trial->uses_stack |= cg_rig_is_stack_pointer(rig, physical) && cg_rig_holds(rig, physical);
}

static void use_input(CaseFinder *finder, InputRegister input, ClassId class) {
    const Rig *rig = finder->rig;
    use_slots(finder, input.physical, input.is_setters ? SLOT_SETTING : SLOT_INPUT);
    if (!input.type)
        input.type = TYPE_INTEGER(rig_register(rig, input.physical)->bits);
    input.place = cg_register_place(rig->machine, input.physical, class, input.type);
    if (cg_rig_holds(rig, input.physical))
        ARRAY_PUSH(finder->arena, finder->registers, input);
    else
        finder->reads_flags |= !input.is_setters && cg_rig_overlaps_any(rig, &rig->flags, input.physical);
}

static void use_step(CaseFinder *finder, const TrialStep *step, bool is_setter) {
    const Rig *rig = finder->rig;
    const InstructionInfo *info = rig_info(rig, step->opcode);
    const EffectFacts *facts = &rig->facts[step->opcode];
    for (uint32_t i = 0; i < info->operand_count; i++) {
        const CodeOperand *operand = &step->operands[i];
        PhysicalRegister physical = (PhysicalRegister)operand->id;
        if (operand->kind == CODE_NUMBER)
            ARRAY_PUSH(finder->arena, finder->hints, operand->value);
        else if (operand->kind != CODE_PHYSICAL)
            finder->trial->anchors |= 1U << operand->id;
        else if (i < info->output_count)
            use_slots(finder, physical, SLOT_OUTPUT);
        else
            use_input(finder, (InputRegister){physical, info->operands[i].type, .is_setters = is_setter},
                      info->operands[i].register_class);
    }
    for (const PhysicalRegister *read = facts->read.items; read < facts->read.items + facts->read.count; read++)
        use_input(finder, (InputRegister){*read, rig_register(rig, *read)->type, .is_setters = is_setter}, 0);
    for (uint32_t i = 0; i < facts->written.count; i++)
        use_slots(finder, facts->written.items[i], SLOT_SETTING);
    for (uint32_t i = 0; i < facts->constants.count && !is_setter; i++)
        ARRAY_PUSH(finder->arena, finder->hints, facts->constants.items[i]);
    if (facts->accessed_bytes && (facts->loaded_type || !finder->loaded_type))
        finder->loaded_type = facts->loaded_type ? facts->loaded_type : TYPE_INTEGER(rig->unit_bits);
    finder->trial->jumps |= facts->jumps;
}

// The setters come first, so that the trial's own values win where both have a register.
static void survey(CaseFinder *finder) {
    const Rig *rig = finder->rig;
    for (uint32_t i = 0; i < rig->kept_zeros.count; i++)
        use_slots(finder, rig->kept_zeros.items[i], SLOT_SETTING);
    for (uint32_t i = 0; i < rig->setters.count; i++)
        use_step(finder, &rig->setters.items[i], true);
    for (uint32_t i = 0; i < finder->trial->step_count; i++)
        use_step(finder, &finder->trial->steps[i], false);
}

// ---- Drawing ----

static void write_bits(const CaseFinder *finder, PhysicalRegister physical, uint32_t first, uint32_t count,
                       uint64_t value) {
    Simulator *simulator = finder->rig->simulator;
    cg_span_write(simulator, cg_span_slice(finder->arena, simulator->registers[physical].span, first, count),
                  (Scalar){.value = wide_of(value)});
}

static ValueType lane_type(ValueType type) {
    return type_element_bits(type) > 64 ? TYPE_INTEGER(64) : type_element(type);
}

// Some processors take a narrow float for a NaN unless the rest of its register is all ones.
static void draw_register(const CaseFinder *finder, Drawing *drawing, const InputRegister *input) {
    ValueType lane = lane_type(input->type);
    uint32_t bits = type_bits(input->type), whole = rig_register(finder->rig, input->physical)->bits;
    for (uint32_t done = bits; type_is_float(input->type) && !input->place && done < whole; done += 64)
        write_bits(finder, input->physical, done, 64, UINT64_MAX);
    Drawing own = *drawing;
    for (uint32_t done = 0; done < bits; done += type_bits(lane), own.index++) {
        uint64_t value = cg_draw_value(&own, lane);
        write_bits(finder, input->physical, input->place + done, type_bits(lane), value);
        drawing->previous = done ? drawing->previous : value;
    }
    drawing->index /= BOUNDARY_COUNT;
}

static void draw_memory(const CaseFinder *finder, Drawing drawing) {
    const Rig *rig = finder->rig;
    ValueType lane = type_element_bits(finder->loaded_type) < 8 ? TYPE_INTEGER(8) : lane_type(finder->loaded_type);
    uint32_t lane_bytes = type_bytes(lane), count = rig->size - rig_slot_offset(rig, rig->first_memory_slot);
    bool is_big = rig->machine->big_endian;
    uint64_t value = 0;
    for (uint32_t at = 0; at < count; at++) {
        SlotValue *slot = &finder->inputs[rig->first_memory_slot + at / rig->unit];
        value = at % lane_bytes ? value : cg_draw_value(&drawing, lane);
        drawing.index += type_is_vector(finder->loaded_type) && !(at % lane_bytes);
        uint64_t byte = value >> 8 * (is_big ? lane_bytes - 1 - at % lane_bytes : at % lane_bytes) & 0xff;
        *slot = (SlotValue){.number = (at % rig->unit ? slot->number : 0) |
                                      byte << 8 * (is_big ? rig->unit - 1 - at % rig->unit : at % rig->unit)};
    }
}

static bool is_stack_slot(const Rig *rig, uint32_t slot) {
    return cg_rig_is_stack_pointer(rig, rig->slots.items[slot].root);
}

// What a stack pointer is a multiple of, in addresses. Some processors have no bits below that.
static uint64_t stack_step(const Rig *rig) {
    uint32_t alignment = rig->machine->calls->stack_alignment;
    int64_t step = stack_addresses(rig->machine->spaces, alignment < rig->unit ? alignment : rig->unit);
    return step ? (uint64_t)step : 1;
}

static void fill_slots(const CaseFinder *finder) {
    const Rig *rig = finder->rig;
    for (const UsedSlot *used = finder->used.items; used < finder->used.items + finder->used.count; used++)
        cg_span_write(rig->simulator, rig->slots.items[used->slot].span,
                      (Scalar){.value = wide_of(used->role == SLOT_INPUT ? cg_dice_roll(finder->dice) : 0)});
    for (uint32_t i = 0; i < rig->kept_zeros.count; i++)
        write_bits(finder, rig->kept_zeros.items[i], 0, 64, 0);
}

// Every other candidate takes the next combination of boundaries. A step of 7 goes through all of them.
static void draw_inputs(CaseFinder *finder, uint32_t number) {
    const Rig *rig = finder->rig;
    Dice *dice = finder->dice;
    Drawing drawing = {dice,
                       number % 2       ? DRAW_BOUNDARY
                       : number % 8 < 1 ? DRAW_ANY
                                        : DRAW_MIXED,
                       number / 2 * 7 + finder->fixed_setting,
                       finder->hints.items,
                       finder->hints.count,
                       0};
    fill_slots(finder);
    for (uint32_t i = 0; i < finder->registers.count; i++) {
        uint32_t boundary = i || finder->reads_flags ? dice_below(dice, BOUNDARY_COUNT) : finder->fixed_setting;
        Drawing setting = {.dice = dice, .style = DRAW_BOUNDARY, .index = boundary % BOUNDARY_COUNT};
        draw_register(finder, finder->registers.items[i].is_setters ? &setting : &drawing, &finder->registers.items[i]);
    }
    uint32_t middle = rig_slot_offset(rig, (rig->first_memory_slot + rig->slots.count) / 2);
    for (const UsedSlot *used = finder->used.items; used < finder->used.items + finder->used.count; used++)
        finder->inputs[used->slot] =
            is_stack_slot(rig, used->slot) && rig->slots.items[used->slot].span.width == rig->unit_bits
                ? (SlotValue){(uint64_t)stack_addresses(rig->machine->spaces, middle), ANCHOR_STATE}
                : (SlotValue){.number = cg_span_read(rig->simulator, rig->slots.items[used->slot].span).value.low};
    if (finder->loaded_type)
        draw_memory(finder, drawing);
}

// ---- Aiming ----

// An offset from the goal's anchor. A second access often goes where the first did, which tests a load after a store.
static uint64_t choose_goal(CaseFinder *finder, const ModelStray *stray) {
    const Rig *rig = finder->rig;
    if (stray->goal >= ANCHOR_TAKEN)
        return 0;
    uint32_t start = stray->goal == ANCHOR_TABLE ? 0 : rig_slot_offset(rig, rig->first_memory_slot);
    uint32_t room = (stray->goal == ANCHOR_TABLE ? TABLE_BYTES : rig->size) - start;
    uint32_t natural = natural_alignment(stray->size), alignment = stray->alignment ? stray->alignment : 1;
    if (natural > alignment && dice_below(finder->dice, 4))
        alignment = natural;
    if (!stray->number || dice_below(finder->dice, finder->trial->step_count > 1 ? 8 : 2) == 0)
        finder->last_goal = start + dice_below(finder->dice, room - room / 4);
    uint32_t space = stray->goal == ANCHOR_TABLE ? rig->table_space : 0;
    return finder->last_goal / alignment * alignment >> space_shift(rig->machine->spaces, space);
}

static uint64_t slot_mask(const Rig *rig, uint32_t slot) {
    return bits_mask(slot < rig->first_memory_slot ? rig->slots.items[slot].span.width : rig->unit_bits);
}

// Whether adding to the slot adds as much to the address.
static bool steers(CaseFinder *finder, uint32_t slot, const ModelStray *stray) {
    ModelRun *run = &finder->runs[1];
    SlotValue kept = finder->inputs[slot];
    finder->inputs[slot].number = (kept.number + NUDGE) & slot_mask(finder->rig, slot);
    run->layout = 0;
    cg_model_run(run);
    run->layout = 1;
    finder->inputs[slot] = kept;
    return run->end == MODEL_STRAYED && run->stray.number == stray->number &&
           !((run->stray.address - stray->address - NUDGE) & bits_mask(finder->rig->unit_bits));
}

static bool aim_with(CaseFinder *finder, uint32_t slot, const ModelStray *stray) {
    const Rig *rig = finder->rig;
    SlotValue *value = &finder->inputs[slot];
    bool can_anchor = slot_mask(rig, slot) == bits_mask(rig->unit_bits) &&
                      (stray->goal == ANCHOR_STATE || rig->unit_bits == rig->machine->pointer_bits);
    if (finder->is_aimed[slot] || (!stray->is_anchored && !can_anchor) || !steers(finder, slot, stray))
        return false;
    uint64_t anchor = cg_model_value(rig, (SlotValue){.anchor = (uint8_t)stray->goal}, 0).value;
    value->number += choose_goal(finder, stray) - stray->address + (stray->is_anchored ? anchor : 0);
    value->number &= slot_mask(rig, slot);
    value->anchor = stray->is_anchored ? value->anchor : (uint8_t)stray->goal;
    finder->is_aimed[slot] = true;
    return true;
}

// An address may come from a register, or from memory that was loaded before.
static bool aim_stray(CaseFinder *finder) {
    const ModelRun *run = &finder->runs[0];
    uint32_t count = finder->used.count, first = count ? dice_below(finder->dice, count) : 0;
    for (uint32_t i = 0; i < count; i++) {
        const UsedSlot *used = &finder->used.items[(first + i) % count];
        if (used->role == SLOT_INPUT && aim_with(finder, used->slot, &run->stray))
            return true;
    }
    for (uint32_t slot = finder->rig->first_memory_slot; slot < finder->rig->slots.count; slot++)
        if (run->is_touched[slot] && aim_with(finder, slot, &run->stray))
            return true;
    return false;
}

static void aim(CaseFinder *finder) {
    memset(finder->is_aimed, 0, finder->rig->slots.count * sizeof *finder->is_aimed);
    finder->last_goal = rig_slot_offset(finder->rig, finder->rig->first_memory_slot);
    uint32_t round = 0;
    do
        cg_model_run(&finder->runs[0]);
    while (finder->runs[0].end == MODEL_STRAYED && round++ < MOST_AIMS && aim_stray(finder));
}

// ---- What must come of it ----

// Whether the slot ends as `value` in each layout.
static bool ends_as(const CaseFinder *finder, uint32_t slot, SlotValue value) {
    for (uint32_t layout = 0; layout < LAYOUT_COUNT; layout++)
        if (finder->runs[layout].results[slot].value != cg_model_value(finder->rig, value, layout).value)
            return false;
    return true;
}

static SlotCheck check_slot(const CaseFinder *finder, UsedSlot used, bool has_layouts) {
    const Rig *rig = finder->rig;
    StateCell result = finder->runs[0].results[used.slot];
    SlotCheck check = {finder->inputs[used.slot],
                       {.number = result.value & ~result.poison},
                       ~result.poison & bits_mask(rig->unit_bits),
                       used.slot,
                       used.role};
    uint32_t end = rig->unit_bits == rig->machine->pointer_bits ? ANCHOR_COUNT : ANCHOR_STATE + 1;
    for (uint8_t anchor = ANCHOR_STATE; anchor < end && result.poison && has_layouts; anchor++) {
        SlotValue value = {result.value - cg_model_value(rig, (SlotValue){.anchor = anchor}, 0).value, anchor};
        value.number &= bits_mask(rig->unit_bits);
        if (ends_as(finder, used.slot, value)) {
            check.after = value;
            check.mask = bits_mask(rig->unit_bits);
        }
    }
    return check;
}

static bool may_depend_on_layout(const CaseFinder *finder) {
    bool found = finder->runs[0].is_unsure || finder->loaded_type || finder->trial->jumps;
    for (uint32_t i = 0; i < finder->used.count; i++)
        found |= finder->runs[0].results[finder->used.items[i].slot].poison != 0;
    return found;
}

static bool layouts_agree(CaseFinder *finder) {
    const ModelRun *first = &finder->runs[0];
    for (ModelRun *run = &finder->runs[1]; run < finder->runs + LAYOUT_COUNT; run++) {
        cg_model_run(run);
        if (run->end != MODEL_FINISHED || run->path != first->path || run->outcome != first->outcome)
            return false;
        for (uint32_t slot = 0; slot < finder->rig->slots.count && first->is_unsure; slot++)
            if ((run->results[slot].value ^ first->results[slot].value) & ~first->results[slot].poison)
                return false;
    }
    return true;
}

// How far a push, a call or a return moves the stack is seldom the test's choice, so there any result is checked.
static bool keeps_stack_aligned(const CaseFinder *finder, const SlotCheck *check) {
    const Rig *rig = finder->rig;
    const HardwareTrial *trial = finder->trial;
    bool is_fixed = (rig->facts[trial->subject].stores && !trial->is_dependent) ||
                    rig_info(rig, trial->subject)->properties & (INSTRUCTION_CALLS | INSTRUCTION_RETURNS);
    uint64_t numbers = check->before.number | (is_fixed ? 0 : check->after.number);
    return !is_stack_slot(rig, check->slot) || !(numbers % stack_step(rig));
}

static TrialCase list_checks(const CaseFinder *finder, bool has_layouts) {
    const Rig *rig = finder->rig;
    const ModelRun *run = &finder->runs[0];
    uint32_t most = 1 + finder->used.count + rig->slots.count - rig->first_memory_slot;
    TrialCase found = {.checks = cg_arena_reserve(finder->arena, most, sizeof(SlotCheck))};
    found.checks[found.count++] = (SlotCheck){{.number = run->conditions_before | rig_present_bit(rig)},
                                              {.number = run->outcome | rig_present_bit(rig)},
                                              bits_mask(rig->unit_bits),
                                              (uint16_t)rig->outcome_slot,
                                              finder->reads_flags ? SLOT_INPUT : SLOT_OUTPUT};
    for (uint32_t i = 0; i < finder->used.count; i++)
        found.checks[found.count++] = check_slot(finder, finder->used.items[i], has_layouts);
    for (uint32_t slot = rig->first_memory_slot; slot < rig->slots.count; slot++)
        if (run->is_touched[slot])
            found.checks[found.count++] = check_slot(finder, (UsedSlot){(uint16_t)slot, SLOT_INPUT}, has_layouts);
    return found;
}

static CasesVerdict add_candidate(CaseFinder *finder) {
    const Rig *rig = finder->rig;
    const ModelRun *run = &finder->runs[0];
    if (run->end != MODEL_FINISHED)
        return run->end == MODEL_STRAYED ? CASES_STRAY : CASES_REFUSED;
    bool has_layouts = may_depend_on_layout(finder),
         has_told = run->has_told || !rig->facts[finder->trial->subject].has_effects;
    if (has_layouts && !layouts_agree(finder))
        return CASES_STRAY;
    CaseCandidate candidate = {list_checks(finder, has_layouts), .known_conditions = run->known_conditions};
    for (const SlotCheck *check = candidate.found.checks; check < candidate.found.checks + candidate.found.count;
         check++) {
        if (!keeps_stack_aligned(finder, check))
            return CASES_REFUSED;
        candidate.unknown_bits += rig->unit_bits - bits_count(check->mask);
        has_told |= check->after.anchor && !slot_values_equal(check->before, check->after);
    }
    if (!has_told || (run->divides_badly && candidate.unknown_bits))
        return CASES_SILENT;
    memcpy(candidate.features, run->features, sizeof candidate.features);
    ARRAY_PUSH(finder->arena, finder->candidates, candidate);
    return CASES_FOUND;
}

// ---- Choosing ----

// That which leaves least unknown sets the standard. The others have shifted too far, say, or made a NaN.
static const CaseCandidate *find_standard(const CaseFinder *finder) {
    const CaseCandidate *best = finder->candidates.items;
    for (const CaseCandidate *other = best; other < finder->candidates.items + finder->candidates.count; other++)
        if (other->unknown_bits < best->unknown_bits ||
            (other->unknown_bits == best->unknown_bits &&
             bits_count(other->known_conditions) > bits_count(best->known_conditions)))
            best = other;
    return best;
}

static bool meets(const CaseCandidate *candidate, const CaseCandidate *standard) {
    return candidate->unknown_bits == standard->unknown_bits &&
           candidate->known_conditions == standard->known_conditions;
}

static uint32_t count_good(const CaseFinder *finder) {
    const CaseCandidate *standard = find_standard(finder);
    uint32_t count = 0;
    for (uint32_t i = 0; i < finder->candidates.count; i++)
        count += meets(&finder->candidates.items[i], standard);
    return count;
}

static uint32_t count_new(const CaseCandidate *candidate, const uint64_t *seen) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < FEATURE_WORDS; i++)
        count += bits_count(candidate->features[i] & ~seen[i]);
    return count;
}

static bool is_repeat(const HardwareTrial *trial, const TrialCase *found) {
    for (const TrialCase *other = trial->cases; other < trial->cases + trial->case_count; other++) {
        bool is_same = other->count == found->count;
        for (uint32_t i = 0; i < found->count && is_same; i++)
            is_same = other->checks[i].slot == found->checks[i].slot &&
                      slot_values_equal(other->checks[i].before, found->checks[i].before);
        if (is_same)
            return true;
    }
    return false;
}

static void take_over(const CaseFinder *finder, const TrialCase *found) {
    HardwareTrial *trial = finder->trial;
    SlotCheck *checks = cg_arena_reserve(finder->rig->arena, found->count, sizeof *checks);
    for (uint32_t i = 0; i < found->count; i++) {
        checks[i] = found->checks[i];
        trial->anchors |= 1U << checks[i].before.anchor | 1U << checks[i].after.anchor;
    }
    trial->cases[trial->case_count++] = (TrialCase){.checks = checks, .count = found->count};
}

// The first has random values. Each after it makes as many comparisons as it can come out in a new way.
static void choose(const CaseFinder *finder, uint32_t wanted) {
    HardwareTrial *trial = finder->trial;
    const CaseCandidate *standard = find_standard(finder);
    CaseCandidate *first = finder->candidates.items, *end = first + finder->candidates.count;
    uint64_t seen[FEATURE_WORDS] = {0};
    trial->conditions = standard->known_conditions;
    trial->cases = ARENA_NEW(finder->rig->arena, TrialCase, wanted);
    for (bool finds_new = true; trial->case_count < wanted;) {
        CaseCandidate *best = NULL;
        for (CaseCandidate *other = first; other < end && !(best && (!trial->case_count || !finds_new)); other++)
            if (!other->is_taken_over && meets(other, standard) &&
                (!best || count_new(other, seen) > count_new(best, seen)))
                best = other;
        if (!best)
            return;
        best->is_taken_over = true;
        finds_new = count_new(best, seen);
        for (uint32_t i = 0; i < FEATURE_WORDS; i++)
            seen[i] |= best->features[i];
        if (!is_repeat(trial, &best->found))
            take_over(finder, &best->found);
    }
}

static void start_runs(CaseFinder *finder) {
    uint32_t count = finder->rig->slots.count;
    finder->inputs = ARENA_NEW(finder->arena, SlotValue, count);
    finder->is_aimed = ARENA_NEW(finder->arena, bool, count);
    for (uint32_t layout = 0; layout < LAYOUT_COUNT; layout++)
        finder->runs[layout] = (ModelRun){.rig = finder->rig,
                                          .trial = finder->trial,
                                          .used = &finder->used,
                                          .inputs = finder->inputs,
                                          .layout = layout,
                                          .results = ARENA_NEW(finder->arena, StateCell, count),
                                          .is_touched = ARENA_NEW(finder->arena, bool, count)};
}

CasesVerdict cg_cases_find(Rig *rig, Dice *dice, HardwareTrial *trial, uint32_t wanted) {
    cg_model_forget(rig);
    for (uint32_t i = 0; i < trial->step_count; i++)
        if (!cg_model_translate(rig, &trial->steps[i]))
            return CASES_NOT_COMPUTED;
    CaseFinder finder = {rig, dice, trial, &rig->context->function_arena,
                         .fixed_setting = dice_below(dice, BOUNDARY_COUNT * BOUNDARY_COUNT)};
    survey(&finder);
    start_runs(&finder);
    // There is a choice only where a comparison can come out two ways.
    uint32_t enough = wanted + (rig->conditions.count || trial->jumps ? wanted / 2 + 4 : 0);
    CasesVerdict verdict = CASES_FOUND;
    for (uint32_t number = 0; number < (finder.candidates.count ? MOST_DRAWS_A_CASE * enough : HOPELESS_DRAWS);
         number++) {
        draw_inputs(&finder, number);
        aim(&finder);
        CasesVerdict own = add_candidate(&finder);
        verdict = own > verdict ? own : verdict;
        if (finder.candidates.count >= enough && count_good(&finder) >= enough)
            break;
    }
    if (!finder.candidates.count)
        return verdict;
    choose(&finder, wanted);
    return CASES_FOUND;
}
