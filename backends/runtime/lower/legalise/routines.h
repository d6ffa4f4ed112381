// Calls of the library routines that stand for operations which the machine lacks.
#ifndef CG_LOWER_LEGALISE_ROUTINES_H
#define CG_LOWER_LEGALISE_ROUTINES_H

#include "lower/builder/builder.h"

// Narrow arguments are passed with `extension`. `type` is that of the result, and may be TYPE_NONE.
Handle cg_routine_call(Builder *builder, const char *name, ValueType type, const Handle *arguments, uint32_t count,
                       Operator extension);

// C's `int` on this machine.
ValueType cg_routine_int_type(const Builder *builder);

#endif
