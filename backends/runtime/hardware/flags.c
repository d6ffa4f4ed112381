// Few machines can load and store their flags, so the rig gives them values with instructions such as a comparison,
// and reads them with branches. Both are found by trying each instruction on the model.
#include "hardware/model.h"

enum { SAMPLE_COUNT = 128, FEWEST_SPARE_REGISTERS = 4 };

// ---- Conditions ----

static bool names_only_flags(const Rig *rig, const RigRegisters *registers) {
    for (uint32_t i = 0; i < registers->count; i++)
        if (!registers_have(&rig->flags, registers->items[i]))
            return false;
    return true;
}

static bool is_branch_on_flags(const Rig *rig, Opcode opcode, uint32_t flag_count) {
    const InstructionInfo *info = rig_info(rig, opcode);
    const EffectFacts *facts = &rig->facts[opcode];
    return facts->jumps && info->operand_count == 1 && info->operands->kind == OPERAND_LABEL &&
           facts->read.count == flag_count && !facts->written.count && !facts->accessed_bytes &&
           names_only_flags(rig, &facts->read) && rig_has_instruction(rig, opcode);
}

static void set_flags(Rig *rig, uint64_t values) {
    for (uint32_t i = 0; i < rig->flags.count; i++)
        cg_span_write(rig->simulator, rig->simulator->registers[rig->flags.items[i]].span,
                      (Scalar){.value = wide_of(values >> i % 64 & 1)});
}

// Whether it tells apart two settings of the flags that the conditions so far do not.
static bool tells_more(Rig *rig, const TrialStep *branch) {
    uint8_t seen[1 << MOST_CONDITIONS] = {0};
    Dice dice = {0};
    for (uint32_t sample = 0; sample < SAMPLE_COUNT; sample++) {
        set_flags(rig, cg_dice_roll(&dice));
        uint32_t known = 0;
        for (uint32_t i = 0; i < rig->conditions.count; i++)
            known |= (uint32_t)cg_model_condition(rig, &rig->conditions.items[i].branch).value << i;
        StateCell cell = cg_model_condition(rig, branch);
        if (cell.poison)
            return false;
        if ((seen[known] |= (uint8_t)(1U << cell.value)) == 3)
            return true;
    }
    return false;
}

static void try_condition(Rig *rig, Opcode opcode) {
    RigCondition condition = {.branch = {opcode, .operands = ARENA_NEW(rig->arena, CodeOperand, 1)}};
    const RigRegisters *read = &rig->facts[opcode].read;
    *condition.branch.operands = (CodeOperand){.kind = CODE_LABEL, .id = ANCHOR_TAKEN};
    if (!cg_model_translate(rig, &condition.branch) || !tells_more(rig, &condition.branch))
        return;
    set_flags(rig, 0);
    condition.is_inverted = read->count == 1 && cg_model_condition(rig, &condition.branch).value;
    condition.name = read->count == 1 ? rig_register(rig, *read->items)->name : rig_info(rig, opcode)->name;
    cg_model_keep(rig, &condition.branch);
    ARRAY_PUSH(rig->arena, rig->conditions, condition);
}

// A branch on one flag is best, and one that the compiler has comes before one that only people write.
static void find_conditions(Rig *rig) {
    for (uint32_t round = 2; round < 2 * (rig->flags.count + 1); round++)
        for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < rig->machine->instruction_count; opcode++)
            if (rig->conditions.count < MOST_CONDITIONS && is_branch_on_flags(rig, opcode, round / 2) &&
                !(rig_info(rig, opcode)->properties & INSTRUCTION_OPAQUE) == !(round % 2))
                try_condition(rig, opcode);
}

bool cg_flags_is_read(const Rig *rig, PhysicalRegister flag) {
    for (uint32_t i = 0; i < rig->conditions.count; i++)
        if (registers_have(&rig->facts[rig->conditions.items[i].branch.opcode].read, flag))
            return true;
    return false;
}

// ---- Setters ----

// What it writes is lost as an operand, so there must be enough others.
static bool may_be_setter(const Rig *rig, Opcode opcode) {
    const InstructionInfo *info = rig_info(rig, opcode);
    const EffectFacts *facts = &rig->facts[opcode];
    for (uint32_t i = 0; i < info->operand_count; i++) {
        const OperandInfo *operand = &info->operands[i];
        if (operand->is_symbol || type_is_float(operand->type) || type_bits(operand->type) > 64 ||
            (i < info->output_count &&
             rig->machine->registers->classes[operand->register_class].order_count < FEWEST_SPARE_REGISTERS))
            return false;
    }
    for (uint32_t i = 0; i < facts->named.count; i++)
        if (cg_rig_holds(rig, facts->named.items[i]))
            return false;
    return facts->written.count && !facts->jumps && !facts->accessed_bytes && !info->list &&
           !(info->properties & INSTRUCTION_OPAQUE) && rig_has_instruction(rig, opcode);
}

static void draw_inputs(Rig *rig, Dice *dice, const TrialStep *setter) {
    const InstructionInfo *info = rig_info(rig, setter->opcode);
    for (uint32_t i = info->output_count; i < info->operand_count; i++) {
        Drawing drawing = {.dice = dice, .style = DRAW_BOUNDARY, .index = dice_below(dice, BOUNDARY_COUNT)};
        if (setter->operands[i].kind == CODE_PHYSICAL)
            cg_registers_write(rig->simulator, (PhysicalRegister)setter->operands[i].id, info->operands[i].type,
                               (Scalar){.value = wide_of(cg_draw_value(&drawing, info->operands[i].type))});
    }
}

static bool run_setters(Rig *rig, Dice *dice) {
    cg_model_reset(rig, 0);
    for (uint32_t i = 0; i < rig->setters.count; i++)
        draw_inputs(rig, dice, &rig->setters.items[i]);
    for (uint32_t i = 0; i < rig->setters.count; i++)
        if (!cg_model_run_step(rig, &rig->setters.items[i]))
            return false;
    return true;
}

// Counts the flags that the setters give both values, and below that the combinations.
static uint32_t score_setters(Rig *rig) {
    Dice dice = {0};
    uint64_t ones = 0, zeros = 0, unknown = 0, combinations = 0;
    for (uint32_t sample = 0; sample < SAMPLE_COUNT / 2; sample++) {
        if (!run_setters(rig, &dice))
            return 0;
        uint64_t values = 0;
        for (uint32_t i = 0; i < rig->flags.count && i < 64; i++) {
            Scalar flag = cg_span_read(rig->simulator, rig->simulator->registers[rig->flags.items[i]].span);
            values |= (flag.value.low & ~flag.poison.low) << i;
            unknown |= flag.poison.low << i;
        }
        ones |= values;
        zeros |= ~values;
        combinations |= (uint64_t)1 << values % 64;
    }
    return bits_count(ones & zeros & ~unknown) << 16 | bits_count(combinations) << 8;
}

// Both sides run the same setters, and those come before the registers that are loaded late.
static OperandWishes wish_for_setter(const Rig *rig, Dice *dice) {
    OperandWishes wishes = {.dice = dice, .immediates = IMMEDIATE_SMALL};
    FOR_EACH_PIECE (rig)
        if (piece->time != LOADED_WITH_THE_REST || rig_overlaps(rig, piece->physical, rig->bases[1]))
            ARRAY_PUSH(rig->arena, wishes.used, piece->physical);
    return wishes;
}

static bool choose_setter_operands(const Rig *rig, Dice *dice, TrialStep *step) {
    OperandWishes wishes = wish_for_setter(rig, dice);
    RigRegisters barred = wishes.used;
    if (!cg_operands_choose(rig, step, &wishes))
        return false;
    for (uint32_t i = 0; i < rig_info(rig, step->opcode)->operand_count; i++)
        if (step->operands[i].kind == CODE_PHYSICAL &&
            cg_rig_overlaps_any(rig, &barred, (PhysicalRegister)step->operands[i].id))
            return false;
    return true;
}

// Adds the one that does best after those so far, if it reaches another flag. Gives the new score, or else 0.
static uint32_t add_setter(Rig *rig, Dice *dice, uint32_t score) {
    TrialStep best = {0};
    uint32_t best_score = score | UINT16_MAX;
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < rig->machine->instruction_count; opcode++) {
        TrialStep step = {.opcode = opcode};
        if (!may_be_setter(rig, opcode) || !choose_setter_operands(rig, dice, &step))
            continue;
        cg_model_forget(rig);
        if (!cg_model_translate(rig, &step))
            continue;
        ARRAY_PUSH(rig->arena, rig->setters, step);
        uint32_t own = score_setters(rig) | (uint32_t)!rig_info(rig, opcode)->output_count << 15;
        rig->setters.count--;
        best = own > best_score ? step : best;
        best_score = own > best_score ? own : best_score;
    }
    if (!best.opcode || !cg_model_translate(rig, &best))
        return 0;
    cg_model_keep(rig, &best);
    ARRAY_PUSH(rig->arena, rig->setters, best);
    return best_score;
}

void cg_flags_study(Rig *rig, Dice *dice) {
    find_conditions(rig);
    uint32_t score = 0;
    while (rig->setters.count < MOST_SETTERS && score >> 16 < rig->flags.count &&
           (score = add_setter(rig, dice, score)))
        continue;
    run_setters(rig, dice);
    for (uint32_t i = 0; i < rig->flags.count; i++)
        if (!cg_span_read(rig->simulator, rig->simulator->registers[rig->flags.items[i]].span).poison.low)
            ARRAY_PUSH(rig->arena, rig->set_flags, rig->flags.items[i]);
}
