// Chooses registers, numbers and symbols for an instruction, within what its constraints and the rig allow.
#include "hardware/trial.h"

#include "machine/evaluate.h"
#include "machine/register_lists.h"
#include "simulate/meaning.h"

enum { LIST_ATTEMPTS = 16 };

typedef struct {
    const Rig *rig;
    const InstructionInfo *info;
    const EffectFacts *facts;
    CodeOperand *operands; // a register's id is 0 until it is chosen
    OperandWishes *wishes;
} OperandChooser;

// ---- Registers ----

// How well a register suits an operand. The best that the class has is taken.
typedef enum { SUITS_NOT, SUITS_AT_NEED, SUITS_POORLY, SUITS_WELL, SUITS_BEST } Suitability;

static bool is_written(const OperandChooser *chooser, uint32_t index) {
    return index < chooser->info->output_count;
}

static bool are_alike(ValueType first, ValueType second) {
    return first == second || (!type_is_float(first) && !type_is_float(second));
}

// An instruction that only people write may set any of its operands.
static bool may_share(const OperandChooser *chooser, uint32_t index, uint32_t other) {
    const InstructionInfo *info = chooser->info;
    const OperandInfo *first = &info->operands[index], *second = &info->operands[other];
    if (!is_written(chooser, other) && second->tied_to != NO_OPERAND)
        return may_share(chooser, index, second->tied_to);
    return !(info->properties & INSTRUCTION_OPAQUE) && !(is_written(chooser, index) && is_written(chooser, other)) &&
           !first->early_clobber && !second->early_clobber && are_alike(first->type, second->type) &&
           !list_has_operand(info->list, index) && !list_has_operand(info->list, other);
}

// What a setter writes is not what the state holds.
static bool is_set_aside(const Rig *rig, PhysicalRegister physical) {
    for (const TrialStep *setter = rig->setters.items; setter < rig->setters.items + rig->setters.count; setter++)
        for (uint32_t i = 0; i < rig_info(rig, setter->opcode)->output_count; i++)
            if (rig_overlaps(rig, (PhysicalRegister)setter->operands[i].id, physical))
                return true;
    return cg_rig_is_stack_pointer(rig, physical) || cg_rig_overlaps_any(rig, &rig->kept_zeros, physical);
}

static Suitability judge(const OperandChooser *chooser, uint32_t index, PhysicalRegister physical) {
    const Rig *rig = chooser->rig;
    const OperandWishes *wishes = chooser->wishes;
    bool is_constant = rig_register(rig, physical)->constant, is_shared = false;
    if (!is_constant && (!cg_rig_holds(rig, physical) || rig_overlaps(rig, physical, rig->bases[wishes->side])))
        return SUITS_NOT;
    for (uint32_t other = 0; other < chooser->info->operand_count; other++) {
        const CodeOperand *operand = &chooser->operands[other];
        if (operand->kind != CODE_PHYSICAL || !rig_overlaps(rig, (PhysicalRegister)operand->id, physical))
            continue;
        if (!may_share(chooser, index, other))
            return SUITS_NOT;
        is_shared = true;
    }
    if (is_set_aside(rig, physical) || cg_rig_overlaps_any(rig, &chooser->facts->named, physical))
        return SUITS_AT_NEED;
    if (is_constant)
        return wishes->takes_zero && !is_shared ? SUITS_BEST : SUITS_AT_NEED;
    if (is_shared)
        return wishes->shares ? SUITS_BEST : SUITS_POORLY;
    return cg_rig_overlaps_any(rig, &wishes->used, physical) ? SUITS_POORLY : SUITS_WELL;
}

static void give_register(const OperandChooser *chooser, uint32_t index, PhysicalRegister physical) {
    uint8_t tied = chooser->info->operands[index].tied_to;
    chooser->operands[index] = code_physical(physical, is_written(chooser, index) ? CODE_WRITTEN : 0);
    if (tied != NO_OPERAND)
        chooser->operands[tied] = code_physical(physical, is_written(chooser, tied) ? CODE_WRITTEN : 0);
}

static bool is_member(const OperandChooser *chooser, uint32_t index, PhysicalRegister physical) {
    const ClassInfo *classes = chooser->rig->machine->registers->classes;
    const OperandInfo *operand = &chooser->info->operands[index];
    return operand->kind == OPERAND_REGISTER && bitset_has(classes[operand->register_class].members, physical) &&
           (operand->tied_to == NO_OPERAND ||
            bitset_has(classes[chooser->info->operands[operand->tied_to].register_class].members, physical));
}

// What is wished for is taken only half of the time, so that each operand has its turn.
static bool choose_register(const OperandChooser *chooser, uint32_t index) {
    Dice *dice = chooser->wishes->dice;
    Suitability best = SUITS_AT_NEED, enough = dice_below(dice, 2) ? SUITS_BEST : SUITS_WELL;
    PhysicalRegister chosen = 0;
    uint32_t equals = 0;
    for (PhysicalRegister physical = 1; physical < chooser->rig->machine->registers->register_count; physical++) {
        Suitability suits = is_member(chooser, index, physical) ? judge(chooser, index, physical) : SUITS_NOT;
        suits = suits > enough ? enough : suits;
        equals = suits > best ? 0 : equals;
        best = suits > best ? suits : best;
        if (suits == best && !dice_below(dice, ++equals))
            chosen = physical;
    }
    give_register(chooser, index, chosen);
    return chosen;
}

static bool choose_list(const OperandChooser *chooser) {
    const RegisterList *list = chooser->info->list;
    uint64_t usable = 0;
    for (uint32_t i = 0; list->members[i]; i++)
        usable |= (uint64_t)(judge(chooser, list->start, list->members[i]) > SUITS_AT_NEED) << i;
    for (uint32_t attempt = 0; attempt < LIST_ATTEMPTS; attempt++) {
        uint64_t set = usable;
        while (bits_count(set) > list->length)
            set &= ~((uint64_t)1 << dice_below(chooser->wishes->dice, bits_length(set)));
        PhysicalRegister registers[LONGEST_LIST];
        if (!cg_list_takes(chooser->rig->machine, list, set, registers))
            continue;
        for (uint32_t i = 0; i < list->length; i++)
            give_register(chooser, list->start + i, registers[i]);
        return true;
    }
    return false;
}

static bool place_forced(const OperandChooser *chooser) {
    const OperandWishes *wishes = chooser->wishes;
    const InstructionInfo *info = chooser->info;
    uint32_t first = info->operand_count ? dice_below(wishes->dice, info->operand_count) : 0;
    for (uint32_t i = 0; i < info->operand_count; i++) {
        uint32_t index = (first + i) % info->operand_count;
        if (is_written(chooser, index) == wishes->is_forced_written && is_member(chooser, index, wishes->forced) &&
            !list_has_operand(info->list, index) && are_alike(info->operands[index].type, wishes->forced_type) &&
            judge(chooser, index, wishes->forced) > SUITS_AT_NEED) {
            give_register(chooser, index, wishes->forced);
            return true;
        }
    }
    return !type_is_float(wishes->forced_type) &&
           registers_have(wishes->is_forced_written ? &chooser->facts->written : &chooser->facts->read, wishes->forced);
}

// ---- Symbols and numbers ----

static int64_t answer_for_symbol(void *asker, const Expression *leaf) {
    return symbol_answer(asker, (Operator)leaf->op);
}

static bool try_symbol(const OperandChooser *chooser, uint32_t index, Anchor anchor, int64_t offset) {
    const Rig *rig = chooser->rig;
    ExpressionId accepts = chooser->info->operands[index].accepts;
    Symbol symbol = symbol_located(rig->machine, (Symbol){.kind = anchor >= ANCHOR_TAKEN ? SYMBOL_LABEL : SYMBOL_DATA,
                                                          .local = true,
                                                          .space = anchor == ANCHOR_TABLE ? rig->table_space : 0});
    chooser->operands[index] = (CodeOperand){.kind = CODE_SYMBOL, .id = anchor, .value = offset};
    return !accepts || cg_evaluate_formula(rig->machine, accepts, offset, answer_for_symbol, &symbol);
}

static bool choose_symbol(const OperandChooser *chooser, uint32_t index) {
    const Rig *rig = chooser->rig;
    Dice *dice = chooser->wishes->dice;
    if (cg_meaning_is_destination(rig->machine, chooser->info, (uint8_t)index))
        return try_symbol(chooser, index, chooser->wishes->target, 0);
    if (chooser->facts->uses_other_space && rig->table_space &&
        try_symbol(chooser, index, ANCHOR_TABLE, (int64_t)rig->unit * dice_below(dice, 2)))
        return true;
    // A linker may scale the address by the size of the access.
    uint32_t size = natural_alignment(chooser->facts->accessed_bytes);
    uint32_t step = chooser->info->alignment > rig->unit ? chooser->info->alignment : rig->unit;
    step = size > step && size <= rig->alignment ? size : step;
    uint32_t start = rig_slot_offset(rig, rig->first_memory_slot);
    uint32_t offset = start + dice_below(dice, (rig->size - start) / 2) / step * step;
    return try_symbol(chooser, index, ANCHOR_STATE, stack_addresses(rig->machine->spaces, offset)) ||
           try_symbol(chooser, index, ANCHOR_STATE, 0);
}

static bool choose_immediate(const OperandChooser *chooser, uint32_t index) {
    const OperandInfo *operand = &chooser->info->operands[index];
    const OperandWishes *wishes = chooser->wishes;
    if (operand->is_symbol ||
        (wishes->stands_in && !operand->accepts && operand->type == TYPE_INTEGER(chooser->rig->unit_bits) &&
         cg_instruction_shows(chooser->info, index, true) && dice_below(wishes->dice, 3)))
        return choose_symbol(chooser, index);
    chooser->operands[index].kind = CODE_NUMBER;
    return cg_draw_immediate(chooser->rig->machine, wishes->dice, operand, wishes->immediates,
                             &chooser->operands[index].value);
}

// ---- The instruction ----

static bool choose_operand(const OperandChooser *chooser, uint32_t index) {
    switch (chooser->info->operands[index].kind) {
    case OPERAND_REGISTER:
        return chooser->operands[index].id || list_has_operand(chooser->info->list, index) ||
               choose_register(chooser, index);
    case OPERAND_LABEL:
        chooser->operands[index] = (CodeOperand){.kind = CODE_LABEL, .id = chooser->wishes->target};
        return true;
    default: return choose_immediate(chooser, index);
    }
}

bool cg_operands_choose(const Rig *rig, TrialStep *step, OperandWishes *wishes) {
    const InstructionInfo *info = rig_info(rig, step->opcode);
    step->operands = ARENA_NEW(rig->arena, CodeOperand, info->operand_count + 1U);
    OperandChooser chooser = {rig, info, &rig->facts[step->opcode], step->operands, wishes};
    if (cg_rig_overlaps_any(rig, &chooser.facts->named, rig->bases[wishes->side]) ||
        (wishes->forced && !place_forced(&chooser)))
        return false;
    for (uint32_t i = 0; i < info->operand_count; i++)
        if (!choose_operand(&chooser, i))
            return false;
    if (info->list && !choose_list(&chooser))
        return false;
    for (uint32_t i = 0; i < info->operand_count; i++)
        if (step->operands[i].kind == CODE_PHYSICAL)
            registers_add(rig->arena, &wishes->used, (PhysicalRegister)step->operands[i].id);
    return true;
}
