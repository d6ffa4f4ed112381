// The machine IR: a function as machine instructions. Selection makes it, every later pass edits it, and the printer
// and the simulator read it.
//
// Instructions lie in one array and never move; each block links its own into a list, so an insertion or a removal
// takes constant time. edit.h changes code, verify.h checks it, and text.h writes it as text and reads it back.
//
// Besides the instructions of the description there are pseudo-instructions:
//   OPCODE_COPY        to, from
//   OPCODE_PHI         to, then a register and a label for each predecessor
//   OPCODE_UNDEFINED   to: gives a register a value that does not matter
//   OPCODE_SPILL       from, slot, move      The move, an index into RegisterTables.moves, is one that does the job.
//   OPCODE_RELOAD      to, slot, move
//   OPCODE_LABEL       symbol: is defined here
//   OPCODE_DATA        number or symbol, size in bytes: lies among the instructions, and is never executed
#ifndef CG_MIR_CODE_H
#define CG_MIR_CODE_H

#include "ir/frame.h"

// How far the passes have taken a function, and so what it may hold.
typedef enum {
    // SSA over virtual registers, which have a type but no class yet, with copies, phis and undefined values. A
    // physical
    // register is named where an instruction or a convention fixes it, with a copy just before or after, so that only
    // reserved registers and the entry's arguments are live into a block. Flags are physical too: whatever sets one
    // stands just before what reads it, with only copies between. Every block ends with all its branches.
    CODE_SELECTED,
    // Only physical registers. The pseudo-instructions are spills and reloads.
    CODE_ALLOCATED,
    // No pseudo-instructions. Blocks no longer list their successors, since late passes change where branches go.
    CODE_FRAMED,
    // Blocks are in their final order, and fall through. Now there may be labels, data and bundles.
    CODE_ORDERED,
} CodeStage;

// ---- Operands ----

typedef uint32_t VirtualRegister; // 0 is "none"

typedef enum {
    CODE_VIRTUAL,  // id: VirtualRegister
    CODE_PHYSICAL, // id: PhysicalRegister; value: a mark, for debug information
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

// What an address is known to point into. Two different objects never overlap.
typedef enum {
    OBJECT_UNKNOWN,
    OBJECT_SYMBOL,   // object: SymbolId
    OBJECT_STACK,    // object: index into Function.objects
    OBJECT_SLOT,     // object: index into Code.slots
    OBJECT_SAVE,     // object: the PhysicalRegister that the prologue saves there
    OBJECT_INCOMING, // the function's arguments; the offset is from the caller's stack pointer
    OBJECT_OUTGOING, // its callees' arguments; the offset is from its own
} ObjectKind;

// An access that an instruction may make. One that loads or stores but has none of these may touch anything,
// and counts as volatile.
typedef struct {
    int64_t offset; // within the object, if that is known
    uint32_t object;
    uint16_t size;       // in bytes; 0 if it is not known
    uint8_t object_kind; // ObjectKind
    uint8_t space;       // its number in the IR
    uint8_t ordering;    // Ordering; none unless it is atomic
    bool stores : 1;
    bool is_volatile : 1;
} MemoryOperand;

// ---- Instructions ----

typedef uint32_t InstructionId; // an index into Code.instructions; 0 is "none"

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
    REASON_SHARED, // a detour: see shared.h
    REASON_COUNT,
} CodeReason;

// The operands are those of its descriptor. A call or a return has more after them: the physical registers that carry
// arguments and results. The descriptor's implicit defs and uses are not repeated.
typedef struct {
    Opcode opcode;                         // an index into Code.descriptors
    uint16_t rule;                         // 1 + the index of the rule that chose it, or 0
    uint32_t first_operand, operand_count; // into Code.operands; no two instructions share any
    InstructionId previous, next;          // in its block
    uint32_t line;                         // of the IR text
    uint32_t first_memory;                 // into Code.memory
    uint8_t memory_count;
    uint8_t reason; // CodeReason
    // It belongs to the instruction before it, as a delay slot does to its branch. Nothing comes between the two.
    bool bundled;
    // For debug information: it also runs for other lines of the IR than its own, and for other lines of the source.
    bool is_shared : 1, has_no_line : 1;
    const uint64_t *clobbers; // for a call: a bit for each register unit that the callee may change
} CodeInstruction;

// ---- Blocks and functions ----

typedef struct {
    InstructionId first, last;                 // both 0 if it is empty
    uint32_t first_successor, successor_count; // into Code.block_lists, each once
    uint32_t loop_depth;
    float frequency;
    uint32_t alignment; // in bytes; 0 for none
    bool is_dead_end;   // when ordered: the program never gets to its end, so it does not fall through
    bool is_linked;     // when ordered: nothing that touches memory may be added to it; see linked_loops.h
} CodeBlock;

// A block whose address is taken. Its one predecessor is the one that jumps indirectly. Ordering the blocks turns each
// of these into an OPCODE_LABEL.
typedef struct {
    SymbolId symbol;
    BlockId block;
} CodeLabel;

// All of it is in the context's function arena.
typedef struct {
    Context *context;
    SymbolId symbol;
    CodeStage stage;
    bool calls_returns_twice; // a spill slot must not be shared, as a second return may still read it
    bool has_landings;        // see landings.h
    bool has_barrier;         // that the program's accesses must not cross. It may have no instruction to show where.
    bool is_unoptimised;      // as in Function

    // The machine's, by opcode, and after them any that belong to this function alone.
    const InstructionInfo *descriptors;
    uint32_t descriptor_count, descriptor_capacity;

    ARRAY(CodeInstruction) instructions; // those that were removed too
    ARRAY(CodeOperand) operands;
    ARRAY(MemoryOperand) memory;
    ARRAY(CodeBlock) blocks;
    ARRAY(BlockId) block_lists;
    ARRAY(BlockId) order; // the blocks that count: in reverse postorder, until they are CODE_ORDERED
    ARRAY(CodeLabel) labels;
    ARRAY(ValueType) virtual_types;
    ARRAY(StackObject) slots;
    Frame *frame;
    struct LinkedLoop *linked_loops;
    struct CodeDebug *debug; // NULL unless it has debug information: see debug.h

    // Each is NULL unless code is shared: see shared.h.
    const struct SharedRoutine *routine;          // that this is
    const struct Detour *detours;                 // by instruction
    const struct RehearsedInstruction *rehearsed; // see share/share.h
} Code;

// ---- Looking at code. An insertion may move the array, so hold an InstructionId across one, not a pointer. ----

static inline CodeInstruction *code_at(const Code *code, InstructionId id) {
    return &code->instructions.items[id];
}

static inline InstructionId code_id(const Code *code, const CodeInstruction *instruction) {
    return (InstructionId)(instruction - code->instructions.items);
}

static inline CodeBlock *code_block(const Code *code, BlockId id) {
    return &code->blocks.items[id];
}

static inline BlockId code_successor(const Code *code, const CodeBlock *block, uint32_t index) {
    return code->block_lists.items[block->first_successor + index];
}

// NOLINTBEGIN(bugprone-macro-parentheses): each names a variable.
// Declares `block`, a BlockId, and takes it through Code.order.
#define FOR_EACH_BLOCK(block, code)                                                                                    \
    for (BlockId block##_position = 0, block = 0;                                                                      \
         block##_position < (code)->order.count && ((block) = (code)->order.items[block##_position], true);            \
         block##_position++)

// Declares `instruction`, a pointer, and takes it through a block. The body must not insert.
#define FOR_EACH_INSTRUCTION(instruction, code, block)                                                                 \
    for (CodeInstruction *instruction = code_at(code, code_block(code, block)->first);                                 \
         instruction != (code)->instructions.items; instruction = code_at(code, instruction->next))
// NOLINTEND(bugprone-macro-parentheses)

static inline CodeOperand *code_operands(const Code *code, const CodeInstruction *instruction) {
    return &code->operands.items[instruction->first_operand];
}

static inline const InstructionInfo *code_info(const Code *code, const CodeInstruction *instruction) {
    return &code->descriptors[instruction->opcode];
}

// Whether it has any of the InstructionProperty bits. Instruction 0 has none.
static inline bool code_has(const Code *code, const CodeInstruction *instruction, uint32_t properties) {
    return code_info(code, instruction)->properties & properties;
}

// Whether its accesses are all known, and none is volatile or atomic, so that they may be moved or joined.
static inline bool code_has_plain_accesses(const Code *code, const CodeInstruction *instruction) {
    for (uint32_t i = 0; i < instruction->memory_count; i++) {
        const MemoryOperand *access = &code->memory.items[instruction->first_memory + i];
        if (access->is_volatile || access->ordering)
            return false;
    }
    return instruction->memory_count > 0;
}

// The label of a direct jump or branch, or NULL.
static inline CodeOperand *code_branch_target(const Code *code, const CodeInstruction *instruction) {
    if (!code_has(code, instruction, INSTRUCTION_JUMPS | INSTRUCTION_BRANCHES))
        return NULL;
    CodeOperand *operand = code_operands(code, instruction);
    while (operand->kind != CODE_LABEL)
        operand++;
    return operand;
}

// In bytes, at most.
static inline uint32_t code_size(const Code *code, const CodeInstruction *instruction) {
    return instruction->opcode == OPCODE_DATA ? (uint32_t)code_operands(code, instruction)[1].value
                                              : code_info(code, instruction)->size;
}

static inline bool code_is_register(const CodeOperand *operand) {
    return operand->kind == CODE_VIRTUAL || operand->kind == CODE_PHYSICAL;
}

static inline CodeOperand code_physical(PhysicalRegister physical, uint8_t flags) {
    return (CodeOperand){.kind = CODE_PHYSICAL, .flags = flags, .id = physical};
}

#endif
