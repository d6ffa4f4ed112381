// What is different in the frame information of a shared routine: see mir/shared.h.
#ifndef CG_FRAME_UNWIND_SHARED_H
#define CG_FRAME_UNWIND_SHARED_H

#include "frame/unwind_row.h"

// Says where the routine's return address is.
void cg_unwind_shared_arrive(const Code *code, Arrival *arrival);

// Changes the facts from those on entry to a function, once the reader has its columns.
void cg_unwind_shared_start(RowReader *reader);

// For a routine that pops its return address: sets the rule for that, unless it is still on the stack.
void cg_unwind_shared_find_holder(const RowReader *reader, UnwindRule *rule);

#endif
