// Large blocks of memory. To touch fresh memory in pages of 4 KiB takes a tenth of the time of a large compilation, so
// these are in huge pages where the system has them.
#ifndef CG_SUPPORT_PAGES_H
#define CG_SUPPORT_PAGES_H

#include <stddef.h>

enum { HUGE_PAGE_SIZE = 2 << 20 };

// As malloc, and like that for realloc and free.
void *cg_pages_allocate(size_t size);

#endif
