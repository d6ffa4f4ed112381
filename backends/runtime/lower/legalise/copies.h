// Copying and filling blocks of memory.
#ifndef CG_LOWER_LEGALISE_COPIES_H
#define CG_LOWER_LEGALISE_COPIES_H

#include "lower/builder/builder.h"

// Between objects that do not overlap. A large one is a call, so do not make it among another call's stack arguments:
// cg_build_inline_copy never calls, though it may make a loop.
void cg_build_copy(Builder *builder, Handle to, Handle from, uint64_t size, uint32_t alignment);
void cg_build_inline_copy(Builder *builder, Handle to, Handle from, uint64_t size, uint32_t alignment);

// Lowers the input's OP_MEMCPY, OP_MEMMOVE or OP_MEMSET.
void cg_copies_lower(Builder *builder, const Node *input);

#endif
