// What is compiled, but not quite as it was asked for, is told once.
#ifndef CG_MACHINE_WARNING_H
#define CG_MACHINE_WARNING_H

#include "machine/context.h"

// Writes "FILE:LINE: warning: ..." to the context's `warnings`, unless the same words were written before for any
// place. So leave the names of functions out. The file is the one that an error would name.
void cg_warn_at(Context *context, uint32_t line, const char *format, ...) PRINTF_LIKE(3, 4);

// For warnings whose words differ within a kind: gives true the first time that it is asked of `kind`.
bool cg_warning_is_new(Context *context, const char *kind);

#endif
