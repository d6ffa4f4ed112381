// Checks that machine code is well formed for its stage. Whether it computes the right thing is not asked here.
#ifndef CG_MIR_VERIFY_H
#define CG_MIR_VERIFY_H

#include "mir/code.h"

// Fails with an internal error that names the first fault, and the pass that has just run.
void cg_code_verify(const Code *code, const char *pass);

#endif
