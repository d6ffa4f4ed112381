// A function as machine instructions: what the selector makes, the allocator rewrites, and the printer and the
// simulator read.
//
// From the selector it is in SSA form over virtual registers, which have a type but no class yet. A physical register
// is named directly where an instruction or a convention fixes it, with a copy just before or after, so that only
// reserved registers and the entry's arguments are live into a block. Flags are physical too: whatever sets one stands
// just before what reads it, with only copies between. Every block ends with all its branches; none falls through.
//
// Besides described instructions there are:
//   OPCODE_COPY       to, from
//   OPCODE_PHI        to, then a register and a label for each predecessor
//   OPCODE_UNDEFINED  to: gives a register a value that does not matter
//   OPCODE_SPILL      from, slot        OPCODE_RELOAD   to, slot
// None of them is left when a function is finished.
#ifndef CG_MIR_CODE_H
#define CG_MIR_CODE_H

#include "ir/function.h"

typedef uint32_t VirtualRegister; // 0 is "none"

typedef enum {
    CODE_VIRTUAL,  // id: VirtualRegister
    CODE_PHYSICAL, // id: PhysicalRegister
    CODE_NUMBER,   // value
    CODE_SYMBOL,   // id: SymbolId; value: offset; `transform`
    CODE_LABEL,    // id: BlockId
    CODE_SLOT,     // id: index into Code.slots; value: offset
} CodeOperandKind;

typedef enum {
    CODE_WRITTEN = 1 << 0, // otherwise it is read
    // With `part`, on a write: what the rest of the register held is not wanted. Without this the rest is kept, which
    // is the one way in which a virtual register is written twice.
    CODE_FRESH = 1 << 1,
} CodeOperandFlag;

typedef struct {
    uint8_t kind;      // CodeOperandKind
    uint8_t flags;     // CodeOperandFlag
    PartId part;       // only this sub-register of a virtual register is meant
    uint8_t transform; // an index into Machine.transforms
    uint32_t id;
    int64_t value;
} CodeOperand;

// Why an instruction that no rule chose is there.
typedef enum {
    REASON_NONE,
    REASON_SPILL,
    REASON_RELOAD,
    REASON_SPLIT,    // a live range continues in another register
    REASON_REPEATED, // computed again instead of reloaded
    REASON_PHI,
    REASON_CLASS, // a value is wanted in two classes that share no register
    REASON_FIXED, // an instruction or a convention fixes the register
    REASON_TIED,
    REASON_FRAME,
} CodeReason;

// The operands are those of the opcode's InstructionInfo. A call or a return has more after them: the physical
// registers that carry arguments and results. The implicit defs and uses of the InstructionInfo are not repeated.
typedef struct {
    Opcode opcode;
    uint16_t rule;                         // 1 + the index of the rule that chose it, or 0
    uint32_t first_operand, operand_count; // into Code.operands
    uint32_t line;                         // of the IR text
    uint8_t reason;                        // CodeReason
    const uint64_t *clobbers;              // for a call: a bit for each register unit that the callee may change
} CodeInstruction;

typedef struct {
    uint32_t first_instruction, end_instruction;
    uint32_t first_successor, successor_count; // into Code.block_lists, each once
    uint32_t loop_depth;
    float frequency;
    uint32_t alignment; // in bytes; 0 for none
} CodeBlock;

// A block whose address is taken. Until blocks are ordered, its one predecessor is the one that jumps indirectly.
typedef struct {
    SymbolId symbol;
    BlockId block;
} CodeLabel;

typedef struct {
    SymbolId symbol;
    bool calls_returns_twice; // a spill slot must not be shared, as a second return may still read it
    ARRAY(CodeInstruction) instructions;
    ARRAY(CodeOperand) operands;
    ARRAY(CodeBlock) blocks;
    ARRAY(BlockId) block_lists;
    ARRAY(BlockId) order; // the blocks that count: in reverse postorder, and as they are printed when finished
    ARRAY(CodeLabel) labels;
    ARRAY(ValueType) virtual_types;
    ARRAY(StackObject) slots;
    struct Frame *frame;
} Code;

static inline CodeOperand *code_operands(const Code *code, const CodeInstruction *instruction) {
    return &code->operands.items[instruction->first_operand];
}

static inline const InstructionInfo *code_info(const Context *context, const CodeInstruction *instruction) {
    return &context->machine->instructions[instruction->opcode];
}

static inline bool code_is_register(const CodeOperand *operand) {
    return operand->kind == CODE_VIRTUAL || operand->kind == CODE_PHYSICAL;
}

static inline CodeOperand code_physical(PhysicalRegister physical, uint8_t flags) {
    return (CodeOperand){.kind = CODE_PHYSICAL, .flags = flags, .id = physical};
}

static inline VirtualRegister code_new_virtual(Context *context, Code *code, ValueType type) {
    ARRAY_PUSH(&context->function_arena, code->virtual_types, type);
    return code->virtual_types.count - 1;
}

// Appends to Code.instructions. A pass that inserts starts a new array and appends each block again.
static inline CodeInstruction *code_append(Context *context, Code *code, Opcode opcode, const CodeOperand *operands,
                                           uint32_t count, uint32_t line) {
    CgArena *arena = &context->function_arena;
    CodeInstruction instruction = {
        .opcode = opcode, .first_operand = code->operands.count, .operand_count = count, .line = line};
    ARRAY_RESERVE(arena, code->operands, count);
    for (uint32_t i = 0; i < count; i++)
        code->operands.items[code->operands.count++] = operands[i];
    ARRAY_PUSH(arena, code->instructions, instruction);
    return &code->instructions.items[code->instructions.count - 1];
}

#endif
