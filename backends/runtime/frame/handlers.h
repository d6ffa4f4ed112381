// What an interrupt handler does beyond an ordinary function.
#ifndef CG_FRAME_HANDLERS_H
#define CG_FRAME_HANDLERS_H

#include "mir/code.h"

// The whole registers that a handler must keep if it writes them; the list ends with 0.
const PhysicalRegister *cg_handler_kept_registers(Context *context);

#endif
