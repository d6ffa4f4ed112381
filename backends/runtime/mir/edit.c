#include "mir/edit.h"

#include <string.h>

Code *cg_code_new(Context *context, SymbolId symbol) {
    CgArena *arena = &context->function_arena;
    Code *code = ARENA_NEW(arena, Code, 1);
    code->context = context;
    code->symbol = symbol;
    code->descriptors = context->machine->instructions;
    code->descriptor_count = code->descriptor_capacity = context->machine->instruction_count;
    ARRAY_PUSH(arena, code->instructions, (CodeInstruction){0});
    ARRAY_PUSH(arena, code->virtual_types, TYPE_NONE);
    return code;
}

// The first one copies the machine's table, so that finding a descriptor is always one look into an array.
Opcode cg_code_add_descriptor(Code *code, const InstructionInfo *info, uint32_t line) {
    if (code->descriptor_count > UINT16_MAX)
        cg_fail_at(&code->context->failure, line, "the function has more than %u instructions that define themselves",
                   UINT16_MAX + 1U - code->context->machine->instruction_count);
    InstructionInfo *descriptors = (InstructionInfo *)code->descriptors;
    if (code->descriptor_count == code->descriptor_capacity)
        descriptors = cg_arena_grow_array(&code->context->function_arena, descriptors, code->descriptor_count,
                                          &code->descriptor_capacity, 1, sizeof *descriptors);
    descriptors[code->descriptor_count] = *info;
    code->descriptors = descriptors;
    return (Opcode)code->descriptor_count++;
}

BlockId cg_code_add_block_like(Code *code, BlockId like) {
    CodeBlock block = {.loop_depth = code_block(code, like)->loop_depth,
                       .frequency = code_block(code, like)->frequency};
    ARRAY_PUSH(&code->context->function_arena, code->blocks, block);
    return code->blocks.count - 1;
}

const BlockId *cg_code_take_order(Code *code) {
    const BlockId *old = code->order.items;
    uint32_t count = code->order.count;
    code->order.count = code->order.capacity = 0;
    ARRAY_RESERVE(&code->context->function_arena, code->order, count);
    return old;
}

void cg_code_split_block(Code *code, BlockId from, InstructionId first, BlockId to) {
    if (!first)
        return;
    code_block(code, to)->first = first;
    code_block(code, to)->last = code_block(code, from)->last;
    cg_code_remove_rest(code, from, first);
    code_at(code, first)->previous = 0;
}

CodeInstruction *cg_code_insert_twin(const CodeCursor *cursor, InstructionId original) {
    CodeInstruction model = *code_at(cursor->code, original);
    CodeInstruction *twin = code_insert(cursor, model.opcode, code_operands(cursor->code, &model), model.operand_count);
    model.first_operand = twin->first_operand;
    model.previous = twin->previous;
    model.next = twin->next;
    *twin = model;
    return twin;
}

CodeInstruction *cg_code_insert_jump(const CodeCursor *cursor, BlockId to) {
    Context *context = cursor->code->context;
    if (!context->machine->jump)
        cg_fail_at(&context->failure, cursor->line, "no instruction has the effect (br bb:$target)");
    return code_insert(cursor, context->machine->jump, &(CodeOperand){.kind = CODE_LABEL, .id = to}, 1);
}

void cg_code_add_operand(Code *code, CodeOperand operand) {
    ARRAY_PUSH(&code->context->function_arena, code->operands, operand);
    code_at(code, code->instructions.count - 1)->operand_count++;
}

// Memory operands never change, so twins share theirs, and a list that is not the last is copied to grow.
void cg_code_add_memory(Code *code, CodeInstruction *instruction, MemoryOperand access) {
    uint32_t count = instruction->memory_count;
    ARRAY_RESERVE(&code->context->function_arena, code->memory, count + 1);
    if (instruction->first_memory + count != code->memory.count) {
        memcpy(&code->memory.items[code->memory.count], &code->memory.items[instruction->first_memory],
               count * sizeof access);
        instruction->first_memory = code->memory.count;
        code->memory.count += count;
    }
    code->memory.items[code->memory.count++] = access;
    instruction->memory_count++;
}

void cg_code_remove(Code *code, BlockId block, InstructionId id) {
    const CodeInstruction *removed = code_at(code, id);
    *(removed->previous ? &code_at(code, removed->previous)->next : &code_block(code, block)->first) = removed->next;
    *(removed->next ? &code_at(code, removed->next)->previous : &code_block(code, block)->last) = removed->previous;
}

void cg_code_remove_rest(Code *code, BlockId block, InstructionId first) {
    InstructionId last = code_block(code, block)->last = code_at(code, first)->previous;
    *(last ? &code_at(code, last)->next : &code_block(code, block)->first) = 0;
}

// Some of them may have been removed already.
void cg_code_take_back(const CodeCursor *cursor, InstructionId mark) {
    Code *code = cursor->code;
    InstructionId id = cursor->before ? code_at(code, cursor->before)->previous : code_block(code, cursor->block)->last;
    for (; id >= mark; id = code_at(code, id)->previous)
        cg_code_remove(code, cursor->block, id);
    code->instructions.count = mark;
}

void cg_code_start_again(Code *code, size_t expected_count) {
    code->instructions.count = code->instructions.capacity = 0;
    ARRAY_RESERVE(&code->context->function_arena, code->instructions, expected_count + 1);
    code->instructions.items[code->instructions.count++] = (CodeInstruction){0};
    for (BlockId id = 0; id < code->blocks.count; id++)
        code_block(code, id)->first = code_block(code, id)->last = 0;
}
