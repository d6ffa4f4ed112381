#include "share/loose.h"

#include "late/extents.h"
#include "machine/timing.h"
#include "support/bits.h"

#include <string.h>

static size_t clobber_bytes(const Code *code) {
    return bitset_words(code->context->machine->registers->unit_count) * sizeof(uint64_t);
}

LooseInstruction cg_loose_copy(CgArena *arena, const Code *code, const CodeInstruction *instruction) {
    uint32_t count = code_info(code, instruction)->operand_count;
    CodeOperand *operands = ARENA_NEW(arena, CodeOperand, count);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = loose_operand(code_operands(code, instruction)[i]);
    LooseInstruction loose = {operands, NULL, instruction->opcode, instruction->reason == REASON_FRAME};
    if (instruction->clobbers)
        loose.clobbers =
            memcpy(cg_arena_reserve(arena, clobber_bytes(code), 1), instruction->clobbers, clobber_bytes(code));
    return loose;
}

bool cg_loose_is(const Code *code, const CodeInstruction *instruction, const LooseInstruction *loose) {
    if (instruction->opcode != loose->opcode || (instruction->reason == REASON_FRAME) != loose->is_of_frame ||
        !instruction->clobbers != !loose->clobbers)
        return false;
    for (uint32_t i = 0; i < code_info(code, instruction)->operand_count; i++) {
        CodeOperand own = loose_operand(code_operands(code, instruction)[i]), other = loose->operands[i];
        if (own.kind != other.kind || own.id != other.id || own.value != other.value ||
            own.transform != other.transform)
            return false;
    }
    return !instruction->clobbers || memcmp(instruction->clobbers, loose->clobbers, clobber_bytes(code)) == 0;
}

CodeInstruction *cg_loose_insert(const CodeCursor *cursor, const LooseInstruction *loose) {
    CodeInstruction *instruction =
        code_insert(cursor, loose->opcode, loose->operands, cursor->code->descriptors[loose->opcode].operand_count);
    instruction->clobbers = loose->clobbers;
    instruction->reason = loose->is_of_frame ? REASON_FRAME : REASON_NONE;
    return instruction;
}

void cg_loose_insert_all(const CodeCursor *cursor, LooseList list) {
    for (uint32_t i = 0; i < list.count; i++)
        cg_loose_insert(cursor, &list.items[i]);
}

// A description leaves out sizes where they vary with the operands.
static uint32_t guess_size(const Code *code, const CodeInstruction *instruction) {
    enum { LONG_OPERAND = 4 };
    const InstructionInfo *info = code_info(code, instruction);
    const CodeOperand *operands = code_operands(code, instruction);
    uint32_t bytes = 0;
    for (uint32_t i = 0; i < info->operand_count; i++) {
        bool is_long = operands[i].kind == CODE_SYMBOL ||
                       (operands[i].kind == CODE_NUMBER && operands[i].value != (int8_t)operands[i].value);
        bytes += is_long ? LONG_OPERAND : i >= info->output_count || info->operands[i].tied_to == NO_OPERAND;
    }
    return bytes + (bytes != 1);
}

uint32_t cg_loose_size(const Code *code, const CodeInstruction *instruction) {
    const Machine *machine = code->context->machine;
    InstructionExtent extent = {0};
    if (context_has_short_forms(code->context))
        cg_short_forms_advance(code, instruction, &extent);
    Opcode opcode = extent_opcode(machine, instruction, extent);
    uint32_t bytes = timing_own_size(machine, opcode, &code->descriptors[opcode]);
    return (bytes ? bytes : guess_size(code, instruction)) * (1 + timing_slots(machine, opcode));
}
