// Which register save areas a variadic function can get arguments from.
#ifndef CG_LOWER_ABI_LIST_READS_H
#define CG_LOWER_ABI_LIST_READS_H

#include "ir/function.h"

// False only if every va_list is a stack object that nothing else sees, and no load reads how much of the area is used.
bool cg_list_reads_area(Context *context, const Function *function, const CallingConvention *convention, uint32_t area);

#endif
