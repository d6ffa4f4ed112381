// Whether IR is meant for the machine. A triple says more than the sizes of types: clang has already laid out each
// va_list and taken structs apart by that machine's ABI.
#ifndef CG_MACHINE_FRONT_END_H
#define CG_MACHINE_FRONT_END_H

#include "machine/context.h"
#include "support/span.h"

// Whether the text is one of the patterns, in which a star stands for any text. The list ends with NULL.
bool cg_front_end_matches(const char *const *patterns, Span text);

// Each fails if the description is not meant for it. An empty one is taken.
void cg_front_end_check_triple(Context *context, const char *triple, uint32_t line);
void cg_front_end_check_abi(Context *context, const char *abi, uint32_t line);

// The end of a message about IR for another machine: "; make it with clang FLAGS", or nothing if they are not known.
const char *cg_front_end_advice(Context *context);

#endif
