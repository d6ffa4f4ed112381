// Makes and changes machine code.
#ifndef CG_MIR_EDIT_H
#define CG_MIR_EDIT_H

#include "mir/code.h"

// A function with no blocks.
Code *cg_code_new(Context *context, SymbolId symbol);

// Gives the function a descriptor of its own, for an instruction that the description lacks, such as inline assembly.
// What `info` points to must last as long as the function, and no list in it may be NULL.
Opcode cg_code_add_descriptor(Code *code, const InstructionInfo *info, uint32_t line);

static inline VirtualRegister code_new_virtual(Code *code, ValueType type) {
    ARRAY_PUSH(&code->context->function_arena, code->virtual_types, type);
    return code->virtual_types.count - 1;
}

// An empty block with the frequency and loop depth of another. It is for the caller to put in Code.order.
BlockId cg_code_add_block_like(Code *code, BlockId like);

// Empties Code.order, for a pass that lists the blocks anew, and gives what it held.
const BlockId *cg_code_take_order(Code *code);

// Moves `first` and all that follows it in `from` to the empty block `to`.
void cg_code_split_block(Code *code, BlockId from, InstructionId first, BlockId to);

// ---- Inserting ----

// Where new instructions go, one after another, and what each is told of its source.
typedef struct {
    Code *code;
    BlockId block;
    InstructionId before; // 0: at the end of the block
    uint32_t line;
    CodeReason reason;
} CodeCursor;

// Makes room for an instruction at the cursor, and leaves all but its links zero.
static inline CodeInstruction *code_link_blank(const CodeCursor *cursor) {
    Code *code = cursor->code;
    ARRAY_RESERVE(&code->context->function_arena, code->instructions, 1);
    InstructionId id = code->instructions.count++;
    CodeBlock *block = code_block(code, cursor->block);
    InstructionId *back = cursor->before ? &code_at(code, cursor->before)->previous : &block->last;
    InstructionId previous = *back, next = cursor->before;
    *(previous ? &code_at(code, previous)->next : &block->first) = id;
    *back = id;
    *code_at(code, id) = (CodeInstruction){.previous = previous, .next = next};
    return code_at(code, id);
}

// Inserts an instruction whose operands are already in Code.operands, and belong to no other that is in a block.
static inline CodeInstruction *code_link(const CodeCursor *cursor, CodeInstruction model) {
    CodeInstruction *instruction = code_link_blank(cursor);
    InstructionId previous = instruction->previous;
    *instruction = model;
    instruction->previous = previous;
    instruction->next = cursor->before;
    return instruction;
}

static inline CodeInstruction *code_insert(const CodeCursor *cursor, Opcode opcode, const CodeOperand *operands,
                                           uint32_t count) {
    Code *code = cursor->code;
    uint32_t first = code->operands.count;
    // An array that grows leaves its old items in the arena, so `operands` may be another instruction's.
    ARRAY_RESERVE(&code->context->function_arena, code->operands, count);
    for (uint32_t i = 0; i < count; i++)
        code->operands.items[first + i] = operands[i];
    code->operands.count += count;
    CodeInstruction *instruction = code_link_blank(cursor);
    instruction->opcode = opcode;
    instruction->first_operand = first;
    instruction->operand_count = count;
    instruction->line = cursor->line;
    instruction->reason = (uint8_t)cursor->reason;
    return instruction;
}

// The twin keeps the line and the reason of its original.
CodeInstruction *cg_code_insert_twin(const CodeCursor *cursor, InstructionId original);

// The farthest-reaching jump that the machine has.
CodeInstruction *cg_code_insert_jump(const CodeCursor *cursor, BlockId to);

// Only the instruction that was inserted last can be given more operands.
void cg_code_add_operand(Code *code, CodeOperand operand);

void cg_code_add_memory(Code *code, CodeInstruction *instruction, MemoryOperand access);

// ---- Removing ----

// The instruction keeps its own links, so a walk can go on from it.
void cg_code_remove(Code *code, BlockId block, InstructionId id);

// Removes an instruction and all that follows it in its block.
void cg_code_remove_rest(Code *code, BlockId block, InstructionId first);

// A pass that tries one way and then another takes a mark, and may take back what its cursor has inserted since.
static inline InstructionId code_mark(const Code *code) {
    return code->instructions.count;
}

void cg_code_take_back(const CodeCursor *cursor, InstructionId mark);

// Empties every block, for a pass that writes the whole function anew. The old array stays as it is, in the arena.
void cg_code_start_again(Code *code, size_t expected_count);

#endif
