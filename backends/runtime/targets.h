// Gives each function the subtarget that its IR asks for: see machine/subtarget.h.
#ifndef CG_TARGETS_H
#define CG_TARGETS_H

#include "ir/function.h"
#include "ir/reached.h"
#include "mir/code.h"

// Fails unless every file is for an ABI that the description has, and all can call each other.
void cg_targets_check_files(Context *context);

// Before the function is read, since the reader asks which registers are reserved and which intrinsics have rules.
void cg_targets_enter(Context *context, SymbolId symbol);

// After it is read: keeps integers out of the registers for floats, if it asks for that and has none of its own.
void cg_targets_avoid_floats(Context *context, const Function *function);

// Fails if the code or its frame has to change a register that the program keeps for itself.
void cg_targets_check_code(const Code *code);

// Once all is compiled: enters a subtarget that has whatever any of the functions has.
void cg_targets_enter_program(Context *context, const Reached *reached);

#endif
