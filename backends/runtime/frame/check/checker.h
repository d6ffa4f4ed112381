// What the frame checker's files share: paths.c follows the paths, and duties.c says what must hold along them.
#ifndef CG_FRAME_CHECK_CHECKER_H
#define CG_FRAME_CHECK_CHECKER_H

#include "frame/facts.h"

typedef struct {
    const Code *code;
    const Machine *machine;
    FrameFacts facts;
    const PhysicalRegister *kept; // ends with 0
    const ByteFact *on_entry;     // by location
} FrameChecker;

// Of the border between the stack's used bytes and its free ones. Gives false if it is not known.
bool cg_duties_stack_offset(const FrameChecker *checker, int64_t *offset);

void cg_duties_check_slots(const FrameChecker *checker);

// Each of these looks at the facts from just before the instruction.
void cg_duties_check_accesses(const FrameChecker *checker, const CodeInstruction *instruction, const Subject *subject);
void cg_duties_check_call(const FrameChecker *checker, const CodeInstruction *call);
// For a return or a tail call. May execute it.
void cg_duties_check_exit(FrameChecker *checker, const CodeInstruction *exit, const Subject *subject);

// Nothing may read what a detour has spoiled.
void cg_duties_check_inputs(const FrameChecker *checker, const CodeInstruction *instruction);

// The stack pointer is `depth` farther on than the function has it. Each stack address that `shared` computes must be
// the one that the instruction it replaces would have, and that one must be right.
void cg_duties_check_shared(FrameChecker *checker, const CodeInstruction *replaced, const Subject *original,
                            const Subject *shared, uint64_t depth);

#endif
