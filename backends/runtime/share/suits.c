#include "share/suits.h"

#include "machine/evaluate.h"
#include "machine/registers.h"
#include "machine/units.h"

// ---- Calls and jumps ----

const Expression *cg_suits_find_effect(const Machine *machine, const InstructionInfo *info, Operator op) {
    for (const ExpressionId *id = info->effects; id && *id; id++)
        if (expression_at(machine, *id)->op == op)
            return expression_at(machine, *id);
    return NULL;
}

static int64_t answer_for_symbol(void *symbol, const Expression *leaf) {
    return symbol_answer(symbol, leaf->op);
}

bool cg_suits_target(const Machine *machine, const InstructionInfo *info, Operator op, const Symbol *symbol) {
    const Expression *effect = cg_suits_find_effect(machine, info, op);
    const Expression *target = effect ? expression_child(machine, effect, 0) : NULL;
    if (!target || target->op != OP_OPERAND || target->value != info->operand_count - 1)
        return false;
    const OperandInfo *operand = &info->operands[target->value];
    Symbol asked = *symbol;
    return operand->kind == OPERAND_LABEL ||
           (operand->is_symbol &&
            (!operand->accepts || cg_evaluate_formula(machine, operand->accepts, 0, answer_for_symbol, &asked)));
}

bool cg_suits_distance(const Machine *machine, const Passage *passage, uint64_t distance) {
    enum { ANY_ALIGNMENT = 16 }; // that a label's formula may ask for
    const InstructionInfo *info = &machine->instructions[passage->entry.opcode];
    const OperandInfo *target = &info->operands[info->operand_count - 1];
    int64_t farthest = (int64_t)bits_align_up(distance, ANY_ALIGNMENT);
    return target->kind != OPERAND_LABEL || (evaluate_accepts(machine, target->accepts, farthest) &&
                                             evaluate_accepts(machine, target->accepts, -farthest));
}

bool cg_suits_final_jump(const Code *code, const Passage *passage, const CodeInstruction *call) {
    const Machine *machine = code->context->machine;
    const InstructionInfo *info = code_info(code, call), *jump = &machine->instructions[passage->final_jump];
    const CodeOperand *operands = code_operands(code, call);
    if (!call->clobbers || info->operand_count != 1 || operands->kind != CODE_SYMBOL || operands->value ||
        operands->transform)
        return false;
    const Symbol *callee = module_symbol(code->context, operands->id);
    if (!cg_suits_target(machine, info, OP_CALL, callee) || !cg_suits_target(machine, jump, OP_TAILCALL, callee))
        return false;
    for (const PhysicalRegister *changed = jump->implicit_defs; *changed; changed++) {
        if (!cg_units_overlap(machine, call->clobbers, *changed))
            return false;
        for (uint32_t i = 1; i < call->operand_count; i++)
            if (!(operands[i].flags & CODE_WRITTEN) &&
                cg_register_overlaps(cg_register_cache(code->context), *changed, (PhysicalRegister)operands[i].id))
                return false;
    }
    return true;
}

// ---- Operands that must change ----

// How an instruction's effects use the stack pointer.
typedef struct {
    const RegisterCache *cache;
    const Machine *machine;
    const CodeOperand *operands;
    uint64_t added, subtracted; // a bit for each operand that is an offset from it
    uint64_t others;            // and for each that is used in another way
    bool is_used_bare;
} PointerUses;

static PhysicalRegister register_of(const PointerUses *uses, const Expression *leaf) {
    if (leaf->op == OP_OPERAND && uses->operands[leaf->value].kind == CODE_PHYSICAL)
        return (PhysicalRegister)uses->operands[leaf->value].id;
    return leaf->op == OP_REGISTER ? (PhysicalRegister)leaf->value : 0;
}

static void find_pointer_uses(PointerUses *uses, const Expression *expression) {
    PhysicalRegister pointer = uses->machine->calls->stack_pointer, named = register_of(uses, expression);
    uint32_t sides = expression->op == OP_ADD ? 2 : expression->op == OP_SUB;
    for (uint32_t side = 0; side < sides; side++) {
        const Expression *offset = expression_child(uses->machine, expression, !side);
        if (register_of(uses, expression_child(uses->machine, expression, side)) == pointer &&
            offset->op == OP_OPERAND && offset->value < 64 && uses->operands[offset->value].kind == CODE_NUMBER) {
            *(expression->op == OP_ADD ? &uses->added : &uses->subtracted) |= (uint64_t)1 << offset->value;
            return;
        }
    }
    uses->is_used_bare |= named && cg_register_overlaps(uses->cache, named, pointer);
    uses->others |= expression->op == OP_OPERAND && expression->value < 64 ? (uint64_t)1 << expression->value : 0;
    for (uint32_t i = 0; i < expression->child_count; i++)
        find_pointer_uses(uses, expression_child(uses->machine, expression, i));
}

static bool reads_implicitly(const RegisterCache *cache, const InstructionInfo *info, PhysicalRegister physical) {
    for (const PhysicalRegister *read = info->implicit_uses; *read; read++)
        if (cg_register_overlaps(cache, *read, physical))
            return true;
    return false;
}

static bool shift_offsets(Context *context, uint64_t depth, const InstructionInfo *info, CodeOperand *operands) {
    const Machine *machine = context->machine;
    PointerUses uses = {cg_register_cache(context), machine, .operands = operands};
    bool calls = info->properties & INSTRUCTION_CALLS;
    // A call pushes its return address wherever the stack pointer is, so only its target counts.
    for (const ExpressionId *id = info->effects; *id; id++)
        if (!calls || expression_at(machine, *id)->op == OP_CALL)
            find_pointer_uses(&uses, expression_at(machine, *id));
    uint64_t offsets = uses.added | uses.subtracted;
    if (uses.is_used_bare || uses.added & uses.subtracted || offsets & uses.others ||
        (!offsets && !calls && reads_implicitly(uses.cache, info, machine->calls->stack_pointer)))
        return false;
    int64_t shift = stack_addresses(machine->spaces, -frame_offset(machine, depth, 0));
    for (uint32_t i = 0; i < info->operand_count && i < 64; i++) {
        if (!(offsets >> i & 1))
            continue;
        operands[i].value = (int64_t)((uint64_t)operands[i].value + (uint64_t)(uses.added >> i & 1 ? shift : -shift));
        if (operands[i].value != bits_sign_extend((uint64_t)operands[i].value, type_bits(info->operands[i].type)) ||
            !evaluate_accepts(machine, info->operands[i].accepts, operands[i].value))
            return false;
    }
    return true;
}

static bool rename_link(Context *context, const Passage *passage, const InstructionInfo *info, CodeOperand *operands) {
    const RegisterCache *cache = cg_register_cache(context);
    for (uint32_t i = 0; i < info->operand_count; i++) {
        if (operands[i].kind != CODE_PHYSICAL ||
            !cg_register_overlaps(cache, (PhysicalRegister)operands[i].id, passage->link))
            continue;
        if (operands[i].id != passage->link || info->list ||
            !bitset_has(cache->tables->classes[info->operands[i].register_class].members, passage->shelter))
            return false;
        operands[i].id = passage->shelter;
    }
    return !reads_implicitly(cache, info, passage->link);
}

bool cg_suits_adapt(Context *context, const Passage *passage, Opcode opcode, CodeOperand *operands) {
    const InstructionInfo *info = &context->machine->instructions[opcode];
    if (passage->depth)
        return shift_offsets(context, passage->depth, info, operands);
    return !passage->shelter || rename_link(context, passage, info, operands);
}
