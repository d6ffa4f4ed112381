// Short encodings. Which instruction can stand for which, tdc has found from their effects; what is left to see is
// whether the registers and the numbers of one particular instruction suit.
#include "late/extents.h"
#include "machine/accepted.h"

static bool is_pinned_to(const CodeOperand *operand, int64_t pinned) {
    return operand->kind == CODE_PHYSICAL ? operand->id == pinned
                                          : operand->kind == CODE_NUMBER && operand->value == pinned;
}

static bool suits(Context *context, const OperandInfo *wanted, const CodeOperand *operand) {
    const Machine *machine = context->machine;
    switch (operand->kind) {
    case CODE_PHYSICAL: return bitset_has(machine->registers->classes[wanted->register_class].members, operand->id);
    case CODE_NUMBER: return cg_accepts_number(context, wanted->accepts, operand->value);
    default: return operand->kind == CODE_LABEL;
    }
}

static bool are_same(const CodeOperand *first, const CodeOperand *second) {
    return first->kind == second->kind &&
           (first->kind == CODE_NUMBER ? first->value == second->value : first->id == second->id);
}

static bool form_suits(const Code *code, Opcode opcode, const CodeOperand *operands, const ShortForm *form) {
    const Machine *machine = code->context->machine;
    const InstructionInfo *info = &machine->instructions[form->opcode];
    if (!context_has_features(code->context, info->features))
        return false;
    for (uint32_t i = 0; i < code->descriptors[opcode].operand_count; i++) {
        uint8_t place = form->operands[i].place;
        if (place == NO_OPERAND ? !is_pinned_to(&operands[i], form->operands[i].pinned)
                                : !suits(code->context, &info->operands[place], &operands[i]))
            return false;
        for (uint32_t j = 0; place != NO_OPERAND && j < i; j++) {
            uint8_t other = form->operands[j].place;
            bool must_agree = other == place || (other != NO_OPERAND && other == info->operands[place].tied_to);
            if (must_agree && !are_same(&operands[i], &operands[j]))
                return false;
        }
    }
    return true;
}

Opcode cg_short_forms_choose(const Code *code, Opcode opcode, const CodeOperand *operands) {
    for (const ShortForm *form = machine_short_forms(code->context->machine, opcode); form && form->opcode; form++)
        if (form_suits(code, opcode, operands, form))
            return form->opcode;
    return opcode;
}

bool cg_short_forms_may_suit(const Code *code, const CodeInstruction *instruction, const ShortForm *form) {
    const InstructionInfo *info = &code->descriptors[form->opcode];
    const CodeOperand *operands = code_operands(code, instruction);
    for (uint32_t i = 0; i < code_info(code, instruction)->operand_count; i++) {
        uint8_t place = form->operands[i].place;
        bool is_free =
            operands[i].kind == CODE_PHYSICAL && !code->context->machine->registers->registers[operands[i].id].reserved;
        if (place == NO_OPERAND ? !is_pinned_to(&operands[i], form->operands[i].pinned)
                                : !is_free && !suits(code->context, &info->operands[place], &operands[i]))
            return false;
    }
    return context_has_features(code->context, info->features);
}

void cg_short_forms_advance(const Code *code, const CodeInstruction *instruction, InstructionExtent *extent) {
    const Machine *machine = code->context->machine;
    const ShortForm *forms = machine_short_forms(machine, instruction->opcode);
    uint8_t next = extent->form;
    extent->form = 0;
    extent->saving = 0;
    for (; forms && forms[next].opcode; next++) {
        if (form_suits(code, instruction->opcode, code_operands(code, instruction), &forms[next])) {
            extent->form = (uint8_t)(next + 1);
            extent->saving = (int16_t)((int32_t)code_size(code, instruction) -
                                       (int32_t)machine->instructions[forms[next].opcode].size);
            return;
        }
    }
}

// The registers that a call or a return carries stay at the end.
static void apply(Code *code, CodeInstruction *instruction, const ShortForm *form) {
    uint32_t old_count = code_info(code, instruction)->operand_count,
             new_count = code->descriptors[form->opcode].operand_count;
    uint32_t carried = instruction->operand_count - old_count;
    ARRAY_RESERVE(&code->context->function_arena, code->operands, new_count + carried);
    const CodeOperand *old = code_operands(code, instruction);
    CodeOperand *operands = &code->operands.items[code->operands.count];
    for (uint32_t i = 0; i < old_count; i++)
        if (form->operands[i].place != NO_OPERAND)
            operands[form->operands[i].place] = old[i];
    for (uint32_t i = 0; i < carried; i++)
        operands[new_count + i] = old[old_count + i];
    instruction->opcode = form->opcode;
    instruction->first_operand = code->operands.count;
    instruction->operand_count = new_count + carried;
    code->operands.count += instruction->operand_count;
}

void cg_short_forms_apply(Code *code, const InstructionExtent *extents) {
    const ShortForm *const *forms = code->context->machine->sizes->short_forms;
    if (!context_has_short_forms(code->context))
        return;
    FOR_EACH_BLOCK (block, code) {
        FOR_EACH_INSTRUCTION (instruction, code, block) {
            uint8_t form = extents[code_id(code, instruction)].form;
            if (form)
                apply(code, instruction, &forms[instruction->opcode][form - 1]);
        }
    }
}
