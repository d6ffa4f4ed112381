// Heap allocation that ends the program with a message when memory runs out.
#include "tdc/support/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

void memory_exhausted(void) {
    fputs("tdc: error: out of memory\n", stderr);
    exit(1);
}

static void *checked(void *block) {
    if (!block)
        memory_exhausted();
    return block;
}

void *memory_allocate(size_t size) {
    return checked(malloc(size ? size : 1));
}

void *memory_zeroed(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size));
}

void *memory_resize(void *block, size_t size) {
    return checked(realloc(block, size ? size : 1));
}

// AddressSanitizer watches only what comes from the heap.
static bool is_mapped(size_t size) {
#ifdef __SANITIZE_ADDRESS__
    size = 0;
#endif
    return size && size % MEMORY_HUGE_PAGE == 0;
}

// With small pages, their faults are a quarter of the time that a large description takes.
void *memory_take_block(size_t size) {
    if (!is_mapped(size))
        return memory_zeroed(1, size);
    char *start = mmap(NULL, size + MEMORY_HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        memory_exhausted();
    size_t skipped = -(uintptr_t)start % MEMORY_HUGE_PAGE;
    if (skipped)
        munmap(start, skipped);
    munmap(start + skipped + size, MEMORY_HUGE_PAGE - skipped);
#ifdef MADV_HUGEPAGE
    madvise(start + skipped, size, MADV_HUGEPAGE);
#endif
    return start + skipped;
}

void memory_return_block(void *block, size_t size) {
    if (is_mapped(size))
        munmap(block, size);
    else
        free(block);
}
