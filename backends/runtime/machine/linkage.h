// What calls, pushes and pops do to a stack, found by putting a number for its pointer into their effects.
#ifndef CG_MACHINE_LINKAGE_H
#define CG_MACHINE_LINKAGE_H

#include "machine/context.h"

// One that says where it leaves the return address, or NULL.
const InstructionInfo *cg_linkage_find_call(const Context *context);

// With `pointer` holding `value`, and 0 for the next address. Gives false if the expression depends on anything else.
// A `pointer` of 0 stands for any operand.
bool cg_linkage_evaluate(const Machine *machine, const Expression *expression, PhysicalRegister pointer, uint64_t value,
                         uint64_t *result);

// What `pointer` holds after the instruction.
uint64_t cg_linkage_step(const Machine *machine, const InstructionInfo *info, PhysicalRegister pointer, uint64_t value);

typedef struct {
    uint64_t start, end;
} AddressRange;

// From the first to the last of the bytes that the instruction stores.
AddressRange cg_linkage_stores(const Machine *machine, const InstructionInfo *info, PhysicalRegister pointer,
                               uint64_t value);

// The stack on which calls push, if that is not the stack pointer's; otherwise all zero.
typedef struct {
    int64_t step; // what a call adds to its pointer
    // Where the simulator has it.
    AddressRange room;
    uint64_t first_pointer;
} ReturnStack;

ReturnStack cg_linkage_return_stack(const Context *context);

#endif
