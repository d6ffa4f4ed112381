#include "mir/moves.h"

CodeInstruction *cg_move_insert(const CodeCursor *cursor, const Move *move, PhysicalRegister to, PhysicalRegister from,
                                int64_t offset) {
    const InstructionInfo *info = &cursor->code->descriptors[move->opcode];
    CodeOperand operands[UINT8_MAX];
    for (uint32_t i = 0; i < info->operand_count; i++) {
        MoveOperand operand = move->operands[i];
        switch ((MoveOperandRole)operand.role) {
        case MOVE_OPERAND_TO: operands[i] = code_physical(to, i < info->output_count ? CODE_WRITTEN : 0); break;
        case MOVE_OPERAND_FROM: operands[i] = code_physical(from, 0); break;
        case MOVE_OPERAND_REGISTER: operands[i] = code_physical((PhysicalRegister)operand.value, 0); break;
        case MOVE_OPERAND_OFFSET: operands[i] = (CodeOperand){.kind = CODE_NUMBER, .value = offset}; break;
        case MOVE_OPERAND_NUMBER: operands[i] = (CodeOperand){.kind = CODE_NUMBER, .value = operand.value}; break;
        }
    }
    return code_insert(cursor, move->opcode, operands, info->operand_count);
}

bool cg_move_insert_copy(const CodeCursor *cursor, PhysicalRegister to, PhysicalRegister from,
                         const PhysicalRegister *scratch) {
    RegisterCache *cache = cg_register_cache(cursor->code->context);
    if (cg_register_is_alias(cache, to, from))
        return true;
    const RegisterInfo *registers = cache->tables->registers;
    uint32_t bits = registers[to].bits < registers[from].bits ? registers[to].bits : registers[from].bits;
    MoveChoice first = {0}, last = cg_move_choose_copy(cache, to, from, bits);
    for (; !last.move && scratch && *scratch; scratch++) {
        first = cg_move_choose_copy(cache, *scratch, from, bits);
        if (first.move)
            last = cg_move_choose_copy(cache, to, *scratch, bits);
    }
    if (!last.move)
        return false;
    if (first.move)
        cg_move_insert(cursor, first.move, first.to, first.from, 0);
    cg_move_insert(cursor, last.move, last.to, last.from, 0);
    return true;
}
