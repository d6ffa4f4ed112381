// What the files of this folder share.
#ifndef CG_LOWER_ABI_CALL_STATE_H
#define CG_LOWER_ABI_CALL_STATE_H

#include "ir/frame.h"
#include "lower/builder/builder.h"
#include "machine/convention.h"

typedef struct CallState {
    Frame *frame;
    CallPlan plan;         // of the function itself
    Handle result_address; // its sret argument, or its RESULT_AREA
    const Handle *homes;   // for each parameter that came in memory of its own, the address of that
    bool lends_frame; // it has a va_list or its frame's address, which `tail` does not promise a callee will not use
    uint32_t save_object;  // holds the register save areas that do not adjoin the stack arguments
    BlockId guard_failure; // where the stack protector goes; 0 until it is needed
} CallState;

// ---- plans.c ----

// As cg_convention_plan. What the plan points to is shared, and must not be changed.
CallPlan cg_plans_find(const Builder *builder, const Signature *signature);

// ---- pieces.c: between values and the pieces that locations hold ----

Handle cg_pieces_extract(Builder *builder, Handle value, const PassingPlace *location);

// Puts together the value of `type` from the pieces of its `count` locations.
Handle cg_pieces_join(Builder *builder, ValueType type, const PassingPlace *locations, const Handle *pieces,
                      uint32_t count);

// The argument itself, from the pieces of all its locations: loads it, if they hold the address of a copy.
Handle cg_pieces_receive(Builder *builder, const Parameter *parameter, const PassingPlace *locations,
                         const Handle *pieces, uint32_t count);

// ---- protector.c: these do nothing in a function that needs no stack protector ----

void cg_protector_enter(Builder *builder);
// Before a return or a tail call. Starts a new block.
void cg_protector_leave(Builder *builder);

// ---- stack.c ----

// Gives the objects that are aligned more strictly than the stack their addresses.
void cg_stack_align_objects(Builder *builder);

// The address of a new object, however it is aligned.
Handle cg_stack_new_object(Builder *builder, uint64_t size, uint32_t alignment);

// The stack pointer as it is now, and the alignment of what lies `offset` bytes from it.
Handle cg_stack_top(Builder *builder);
uint32_t cg_stack_alignment_at(const Builder *builder, int64_t offset);

// Moves the stack pointer on to a multiple of `alignment`, and back to what cg_stack_top gave. The frame must be
// dynamic.
void cg_stack_align_top(Builder *builder, uint32_t alignment);
void cg_stack_set_top(Builder *builder, Handle top);

Handle cg_stack_round_up(Builder *builder, Handle number, uint32_t alignment);

// ---- tail_calls.c ----

// Whether the call, whose `clobbers` are set, can be a jump to `callee`.
bool cg_tail_call_is_possible(const Builder *builder, const Call *call, const CallPlan *plan, NodeId callee);

// Puts the arguments that have memory of their own where the function's own came, and gives the arguments with each of
// those replaced by its address.
const Handle *cg_tail_call_move_objects(Builder *builder, const Signature *signature, const CallPlan *plan,
                                        const Handle *arguments);

// ---- varargs.c ----

// Right after the named OP_ARGUMENTs: stores the registers that may hold unnamed ones, and adds them to the set.
void cg_varargs_save_registers(Builder *builder, uint64_t *argument_units);

#endif
