#include "select/invariants.h"

enum { FARTHEST_TWIN = 48 };

typedef struct {
    uint32_t writes;      // in the loop, by instructions that are still there
    VirtualRegister same; // an earlier one with its value, or 0
} LoopRegister;

typedef struct {
    Code *code;
    LoopRegister *registers;
} Hoister;

// It computes a whole vector or float from its operands, and does nothing else.
static bool is_pure(const Hoister *hoister, const CodeInstruction *instruction) {
    const Code *code = hoister->code;
    const InstructionInfo *info = code_info(code, instruction);
    const CodeOperand *operands = code_operands(code, instruction);
    bool holds = instruction->opcode == OPCODE_COPY ||
                 (instruction->opcode >= OPCODE_FIRST_DESCRIBED && !(info->properties & ~INSTRUCTION_REPEATABLE) &&
                  info->output_count == 1 && !*info->implicit_defs && !*info->implicit_uses);
    for (uint32_t i = 0; i < instruction->operand_count && holds; i++)
        holds = operands[i].kind != CODE_PHYSICAL;
    ValueType type = holds ? code->virtual_types.items[operands->id] : TYPE_NONE;
    return (type_is_vector(type) || type_is_float(type)) && hoister->registers[operands->id].writes == 1;
}

static bool reads_only_invariants(const Hoister *hoister, const CodeInstruction *instruction) {
    const CodeOperand *operands = code_operands(hoister->code, instruction);
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_VIRTUAL && hoister->registers[operands[i].id].writes)
            return false;
    return true;
}

static uint32_t identity_of(const Hoister *hoister, const CodeOperand *operand) {
    VirtualRegister same = operand->kind == CODE_VIRTUAL ? hoister->registers[operand->id].same : 0;
    return same ? same : operand->id;
}

static bool are_twins(const Hoister *hoister, const CodeInstruction *earlier, const CodeInstruction *later) {
    const Code *code = hoister->code;
    const CodeOperand *left = code_operands(code, earlier), *right = code_operands(code, later);
    bool holds = earlier->opcode == later->opcode && left->kind == CODE_VIRTUAL && !left->part && !right->part &&
                 code->virtual_types.items[left->id] == code->virtual_types.items[right->id] &&
                 hoister->registers[left->id].writes == 1;
    for (uint32_t i = 1; i < later->operand_count && holds; i++)
        holds = left[i].kind == right[i].kind && left[i].part == right[i].part && left[i].value == right[i].value &&
                left[i].transform == right[i].transform &&
                identity_of(hoister, &left[i]) == identity_of(hoister, &right[i]) &&
                (left[i].kind != CODE_VIRTUAL || hoister->registers[left[i].id].writes <= 1);
    return holds;
}

// Makes the instruction a copy of its twin's result, if it has one.
static void join_twin(Hoister *hoister, CodeInstruction *instruction) {
    Code *code = hoister->code;
    CodeOperand *operands = code_operands(code, instruction);
    const CodeInstruction *earlier = code_at(code, instruction->previous);
    for (uint32_t i = 0; i < FARTHEST_TWIN && earlier->opcode && instruction->operand_count > 1; i++) {
        if (are_twins(hoister, earlier, instruction)) {
            operands[1] = (CodeOperand){.kind = CODE_VIRTUAL, .id = identity_of(hoister, code_operands(code, earlier))};
            hoister->registers[operands->id].same = operands[1].id;
            instruction->opcode = OPCODE_COPY;
            instruction->operand_count = 2;
            instruction->rule = 0;
            return;
        }
        earlier = code_at(code, earlier->previous);
    }
}

// Gives whether it has a vector.
static bool count_writes(Hoister *hoister, BlockId block, bool is_counted) {
    const Code *code = hoister->code;
    bool has_vector = false;
    FOR_EACH_INSTRUCTION (instruction, code, block) {
        const CodeOperand *operands = code_operands(code, instruction);
        for (uint32_t i = 0; i < instruction->operand_count && operands[i].flags & CODE_WRITTEN; i++) {
            if (operands[i].kind != CODE_VIRTUAL)
                continue;
            has_vector |= type_is_vector(code->virtual_types.items[operands[i].id]);
            if (hoister->registers)
                hoister->registers[operands[i].id].writes =
                    is_counted ? hoister->registers[operands[i].id].writes + 1 : 0;
        }
    }
    return has_vector;
}

static void hoist_from(Hoister *hoister, BlockId loop, BlockId entrance) {
    Code *code = hoister->code;
    count_writes(hoister, loop, true);
    FOR_EACH_INSTRUCTION (instruction, code, loop)
        if (is_pure(hoister, instruction))
            join_twin(hoister, instruction);
    CodeCursor cursor = {.code = code, .block = entrance, .before = code_block(code, entrance)->last};
    for (InstructionId id = code_block(code, loop)->first; id; id = code_at(code, id)->next) {
        if (!is_pure(hoister, code_at(code, id)) || !reads_only_invariants(hoister, code_at(code, id)))
            continue;
        hoister->registers[code_operands(code, code_at(code, id))->id].writes = 0;
        cg_code_remove(code, loop, id);
        cg_code_insert_twin(&cursor, id);
    }
    count_writes(hoister, loop, false);
}

// The block that alone leads into a loop of one block, and nowhere else. NO_BLOCK if it is no such loop.
static BlockId entrance_of(const Code *code, BlockId loop) {
    const CodeInstruction *phi = code_at(code, code_block(code, loop)->first);
    if (phi->opcode != OPCODE_PHI || phi->operand_count != 5)
        return NO_BLOCK;
    BlockId first = code_operands(code, phi)[2].id, second = code_operands(code, phi)[4].id;
    BlockId entrance = first == loop ? second : second == loop ? first : NO_BLOCK;
    if (entrance == NO_BLOCK)
        return NO_BLOCK;
    const CodeInstruction *jump = code_at(code, code_block(code, entrance)->last);
    return code_has(code, jump, INSTRUCTION_JUMPS) &&
                   !code_has(code, code_at(code, jump->previous), INSTRUCTION_TERMINATES)
               ? entrance
               : NO_BLOCK;
}

void cg_invariants_hoist(Selector *selector) {
    Code *code = selector->code;
    Hoister hoister = {.code = code};
    InstructionId mark = code_mark(code);
    FOR_EACH_BLOCK (block, code) {
        BlockId entrance = code_block(code, block)->loop_depth ? entrance_of(code, block) : NO_BLOCK;
        if (entrance == NO_BLOCK || code->is_unoptimised || !count_writes(&hoister, block, false))
            continue;
        if (!hoister.registers)
            hoister.registers = ARENA_NEW(selector->arena, LoopRegister, code->virtual_types.count);
        hoist_from(&hoister, block, entrance);
    }
    if (code_mark(code) != mark)
        cg_dead_close_gaps(selector);
}
