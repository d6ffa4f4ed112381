#include "machine/linkage.h"

#include "machine/evaluate.h"
#include "machine/type.h"
#include "support/bits.h"

enum { RETURN_STACK_VALUES = 256 };

static bool mentions(const Machine *machine, const Expression *expression, Operator op) {
    bool found = expression->op == op;
    for (uint32_t i = 0; !found && i < expression->child_count; i++)
        found = mentions(machine, expression_child(machine, expression, i), op);
    return found;
}

const InstructionInfo *cg_linkage_find_call(const Context *context) {
    const Machine *machine = context->machine;
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < machine->instruction_count; opcode++) {
        const InstructionInfo *info = &machine->instructions[opcode];
        if (!(info->properties & INSTRUCTION_CALLS) || info->output_count ||
            (info->operand_count && info->operands->kind == OPERAND_LABEL) ||
            !context_has_features(context, info->features))
            continue;
        for (const ExpressionId *id = info->effects; *id; id++)
            if (mentions(machine, expression_at(machine, *id), OP_NEXT_ADDRESS))
                return info;
    }
    return NULL;
}

bool cg_linkage_evaluate(const Machine *machine, const Expression *expression, PhysicalRegister pointer, uint64_t value,
                         uint64_t *result) {
    ValueType type = expression->type;
    Wide operands[3] = {0}, computed;
    if (!type || type_is_float(type) || type_is_vector(type) || type_bits(type) > 64 ||
        expression->child_count > COUNT_OF(operands))
        return false;
    if (!expression->child_count) {
        bool is_pointer =
            pointer ? expression->op == OP_REGISTER && expression->value == pointer : expression->op == OP_OPERAND;
        *result = (is_pointer                      ? value
                   : expression->op == OP_CONSTANT ? (uint64_t)expression->value
                                                   : 0) &
                  bits_mask(type_bits(type));
        return is_pointer || expression->op == OP_CONSTANT || expression->op == OP_NEXT_ADDRESS;
    }
    for (uint32_t i = 0; i < expression->child_count; i++)
        if (!cg_linkage_evaluate(machine, expression_child(machine, expression, i), pointer, value, &operands[i].low))
            return false;
    ValueType operand_type = expression_child(machine, expression, expression->op == OP_SELECT)->type;
    if (!cg_evaluate_knows(expression->op, type, operand_type) ||
        !cg_evaluate(expression->op, type, operand_type, operands, &computed))
        return false;
    *result = computed.low;
    return true;
}

uint64_t cg_linkage_step(const Machine *machine, const InstructionInfo *info, PhysicalRegister pointer,
                         uint64_t value) {
    for (const ExpressionId *id = info->effects; *id; id++) {
        const Expression *effect = expression_at(machine, *id);
        const Expression *target = effect->op == OP_SET ? expression_child(machine, effect, 0) : NULL;
        uint64_t after;
        if (target && target->op == OP_REGISTER && target->value == pointer &&
            cg_linkage_evaluate(machine, expression_child(machine, effect, 1), pointer, value, &after))
            return after;
    }
    return value;
}

AddressRange cg_linkage_stores(const Machine *machine, const InstructionInfo *info, PhysicalRegister pointer,
                               uint64_t value) {
    AddressRange range = {0};
    for (const ExpressionId *id = info->effects; *id; id++) {
        const Expression *effect = expression_at(machine, *id);
        uint64_t address;
        if (effect->op != OP_STORE ||
            !cg_linkage_evaluate(machine, expression_child(machine, effect, 1), pointer, value, &address))
            continue;
        uint64_t end = address + type_bytes(expression_child(machine, effect, 0)->type);
        range.start = !range.end || address < range.start ? address : range.start;
        range.end = end > range.end ? end : range.end;
    }
    return range;
}

ReturnStack cg_linkage_return_stack(const Context *context) {
    const Machine *machine = context->machine;
    PhysicalRegister pointer = machine->calls->return_stack;
    const InstructionInfo *call = pointer ? cg_linkage_find_call(context) : NULL;
    if (!call)
        return (ReturnStack){0};
    uint32_t bits = machine->registers->registers[pointer].bits;
    ReturnStack stack = {.step = bits_sign_extend(cg_linkage_step(machine, call, pointer, 0), bits)};
    // The pointer stays clear of both ends of its range, where a call's stores would wrap round.
    uint64_t margin = (uint64_t)(stack.step < 0 ? -stack.step : stack.step);
    uint64_t lowest = bits < machine->data_address_bits ? 0 : machine->data_start + RETURN_STACK_VALUES;
    lowest = bits_align_up(lowest, RETURN_STACK_VALUES);
    uint64_t highest = lowest + RETURN_STACK_VALUES - margin;
    lowest += margin;
    stack.first_pointer = stack.step < 0 ? highest : lowest;
    stack.room = (AddressRange){cg_linkage_stores(machine, call, pointer, lowest).start,
                                cg_linkage_stores(machine, call, pointer, highest).end};
    return stack;
}
