// Which register a function reaches its stack through. It follows from the loads and stores that the machine has.
#pragma once

#include "tdc/rules/moves.h"
#include "tdc/target/convention.h"

// False if, with some choice of features, the frame pointer can be the base of a spill or a reload and the stack
// pointer can be the base of none. A description that sets StackPointerCanAddress is taken at its word.
bool stack_pointer_can_address(const Convention *convention, const FoundMoves *moves);

// Whether the offsets that go with the frame pointer lead only toward the caller, so that it must be at the far end.
bool stack_frame_pointer_is_at_end(const Convention *convention, const FoundMoves *moves);
