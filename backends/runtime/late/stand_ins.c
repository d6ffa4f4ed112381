#include "late/stand_ins.h"

static bool is_dead_flag(const CodeFlow *flow, PhysicalRegister physical, UnitSet live) {
    return flow->cache->tables->registers[physical].type == TYPE_CONDITION && !units_meet(flow->units[physical], live);
}

static PhysicalRegister register_set_by(const Machine *machine, ExpressionId id) {
    const Expression *effect = expression_at(machine, id);
    const Expression *target = effect->op == OP_SET ? expression_child(machine, effect, 0) : effect;
    return target->op == OP_REGISTER ? (PhysicalRegister)target->value : 0;
}

static bool lists_register(const PhysicalRegister *list, PhysicalRegister physical) {
    while (*list && *list != physical)
        list++;
    return *list;
}

// Whether `other` does all that matters of what `info` does.
static bool covers(const CodeFlow *flow, const InstructionInfo *other, const InstructionInfo *info, UnitSet live) {
    const Machine *machine = flow->code->context->machine;
    for (const ExpressionId *effect = info->effects; *effect; effect++) {
        const ExpressionId *same = other->effects;
        while (*same && *same != *effect)
            same++;
        if (!*same && !is_dead_flag(flow, register_set_by(machine, *effect), live))
            return false;
    }
    for (const PhysicalRegister *def = info->implicit_defs; *def; def++)
        if (!is_dead_flag(flow, *def, live) && !lists_register(other->implicit_defs, *def))
            return false;
    for (const PhysicalRegister *use = info->implicit_uses; *use; use++)
        if (!lists_register(other->implicit_uses, *use))
            return false;
    return true;
}

// Their operands at `changed`, if they have so many, are a number and a register.
static bool has_same_shape(const InstructionInfo *left, const InstructionInfo *right, uint32_t changed) {
    if (left->operand_count != right->operand_count || left->output_count != right->output_count ||
        (left->properties ^ right->properties) & ~INSTRUCTION_REPEATABLE || left->alignment != right->alignment)
        return false;
    for (uint32_t i = 0; i < left->operand_count; i++) {
        const OperandInfo *a = &left->operands[i], *b = &right->operands[i];
        if (a->tied_to != b->tied_to || a->early_clobber != b->early_clobber || a->type != b->type ||
            (i == changed ? a->kind == b->kind : a->kind != b->kind || a->accepts != b->accepts))
            return false;
    }
    return true;
}

uint32_t cg_stand_ins_copied_bits(const CodeFlow *flow, Opcode opcode, UnitSet live) {
    const RegisterTables *tables = flow->cache->tables;
    const InstructionInfo *info = &flow->code->descriptors[opcode];
    if (info->operand_count != 2 || info->properties || opcode < OPCODE_FIRST_DESCRIBED)
        return 0;
    for (const PhysicalRegister *def = info->implicit_defs; *def; def++)
        if (!is_dead_flag(flow, *def, live))
            return 0;
    for (const Move *move = tables->moves; move < tables->moves + tables->move_count; move++)
        if (move->opcode == opcode && move->kind == MOVE_COPY && move->operands[0].role == MOVE_OPERAND_TO &&
            move->operands[1].role == MOVE_OPERAND_FROM)
            return move->bits;
    return 0;
}

static bool can_stand_in(const CodeFlow *flow, Opcode candidate, Opcode opcode, uint32_t changed, UnitSet live) {
    const InstructionInfo *info = &flow->code->descriptors[opcode], *other = &flow->code->descriptors[candidate];
    if (!context_has_features(flow->code->context, other->features))
        return false;
    if (opcode == OPCODE_COPY)
        return cg_stand_ins_copied_bits(flow, candidate, live) == flow_word_type(flow);
    return !(info->properties & (INSTRUCTION_OPAQUE | INSTRUCTION_TERMINATES)) &&
           has_same_shape(info, other, changed) && covers(flow, other, info, live) && covers(flow, info, other, live);
}

static void add_in_order(StandIns *stand_ins, uint32_t first, Opcode opcode) {
    const Code *code = stand_ins->flow->code;
    ARRAY_PUSH(&code->context->function_arena, stand_ins->lists, opcode);
    Opcode *list = stand_ins->lists.items;
    uint32_t at = stand_ins->lists.count - 1;
    for (; at > first && code->descriptors[list[at - 1]].cost > code->descriptors[opcode].cost; at--)
        list[at] = list[at - 1];
    list[at] = opcode;
}

uint32_t cg_stand_ins_find(StandIns *stand_ins, Opcode opcode, uint32_t changed, UnitSet live) {
    const CodeFlow *flow = stand_ins->flow;
    Context *context = flow->code->context;
    uint64_t question = (uint64_t)opcode << 48 | (uint64_t)changed << 40;
    uint32_t rank = 0;
    FOR_EACH_UNIT(flag, flow->flags)
    question |= (uint64_t)bitset_has(live.words, flag) << rank++;
    uint64_t *answer = cg_memo_answer(&context->function_arena, &stand_ins->memo, question);
    if (!*answer) {
        uint32_t first = stand_ins->lists.count;
        if (opcode != OPCODE_COPY && changed == NO_OPERAND)
            add_in_order(stand_ins, first, opcode);
        for (Opcode other = OPCODE_FIRST_DESCRIBED; other < context->machine->instruction_count; other++)
            if (other != opcode && can_stand_in(flow, other, opcode, changed, live))
                add_in_order(stand_ins, first, other);
        ARRAY_PUSH(&context->function_arena, stand_ins->lists, OPCODE_NONE);
        *answer = first + 1;
    }
    return (uint32_t)*answer - 1;
}
