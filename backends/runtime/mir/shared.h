// Code that several functions share. A *shared routine* is a row of instructions with no branch, which share/ has taken
// out of them. Each now has a *detour* in its place: one call or jump, which enters the routine at its start or
// further on. A *passage* is a way to do that, and to come back.
//
// The instructions that a detour replaces stay in the function's array, outside any block. So whoever follows the
// function's frame or its variables can still go by them.
#ifndef CG_MIR_SHARED_H
#define CG_MIR_SHARED_H

#include "mir/code.h"

// One that belongs to no function. It has only the operands of its descriptor.
typedef struct {
    const CodeOperand *operands;
    const uint64_t *clobbers;
    Opcode opcode;
    bool is_of_frame;
} LooseInstruction;

typedef ARRAY(LooseInstruction) LooseList;

typedef enum {
    PASSAGE_TO_ENDING,   // a jump: the routine leaves the function
    PASSAGE_TO_MIDDLE,   // a call, to code that leaves the frame alone
    PASSAGE_TO_PROLOGUE, // a call in place of the function's first instructions, which comes back with more of a frame
} PassageKind;

typedef struct {
    PassageKind kind;
    uint32_t number; // among those of its subtarget

    // In the function. The last operand of `entry` is for the routine's symbol.
    LooseList before, after;
    LooseInstruction entry;
    // In the routine, round what is shared. The last of `closing` returns.
    LooseList opening, closing;
    // Where what is shared ends in a call, this jump takes the place of that and of `closing`; or OPCODE_NONE.
    Opcode final_jump;
    bool takes_calls; // anywhere else

    PhysicalRegister link;    // where `entry` leaves the return address; 0 for a stack
    PhysicalRegister holder;  // into which `opening` pops it from there; or 0
    PhysicalRegister shelter; // where `before` puts what `link` held; or 0
    uint64_t depth;           // how much farther on the stack pointer is in the routine, in bytes
    Frame frame;              // that `opening` makes

    const PhysicalRegister *spoiled; // those that lose their values on the way there and back; ends with 0
    uint32_t detour_bytes, routine_bytes;
} Passage;

typedef struct SharedRoutine {
    const Passage *passage;
    LooseList originals; // as the functions had them
    LooseList body;      // the same, changed to suit the passage
    SymbolId *entries;   // for each of those, the symbol by which some detour enters there; or 0
    bool has_final_jump;
    Frame frame; // has the registers that it may save or restore
} SharedRoutine;

typedef struct Detour {
    const SharedRoutine *routine; // NULL for any other instruction
    uint32_t start;               // in the routine's body
    InstructionId replaced;       // the first. Each leads to the next, and there is one for each from `start` on.
} Detour;

// NULL unless the instruction is one.
static inline const Detour *code_detour(const Code *code, const CodeInstruction *instruction) {
    return instruction->reason == REASON_SHARED && code->detours ? &code->detours[code_id(code, instruction)] : NULL;
}

// NOLINTBEGIN(bugprone-macro-parentheses): it names a variable.
// Declares `instruction`, a pointer, and takes it through what a detour has replaced. Its place in the routine's body
// is `instruction_index`.
#define FOR_EACH_REPLACED(instruction, code, detour)                                                                   \
    for (uint32_t instruction##_index = (detour)->start; instruction##_index < (detour)->routine->body.count;)         \
        for (const CodeInstruction *instruction = code_at(code, (detour)->replaced);                                   \
             instruction##_index < (detour)->routine->body.count;                                                      \
             instruction = code_at(code, instruction->next), instruction##_index++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
