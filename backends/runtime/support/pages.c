#if defined __linux__ && !defined _DEFAULT_SOURCE
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): it declares madvise
#endif

#include "support/pages.h"

#include <stdlib.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

void *cg_pages_allocate(size_t size) {
#ifdef MADV_HUGEPAGE
    if (size >= HUGE_PAGE_SIZE / 2) {
        size_t whole = (size + HUGE_PAGE_SIZE - 1) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE;
        void *pages = aligned_alloc(HUGE_PAGE_SIZE, whole);
        if (pages)
            (void)madvise(pages, whole, MADV_HUGEPAGE);
        return pages;
    }
#endif
    return malloc(size);
}
