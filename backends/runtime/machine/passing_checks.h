// Refuses a call or a definition whose values cannot go where the function's subtarget wants them.
#ifndef CG_MACHINE_PASSING_CHECKS_H
#define CG_MACHINE_PASSING_CHECKS_H

#include "machine/convention.h"

void cg_passing_check(Context *context, const Signature *signature, const CallPlan *plan, uint32_t line);

#endif
