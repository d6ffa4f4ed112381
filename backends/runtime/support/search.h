// Binary search. Unlike bsearch, it also finds where a missing item would stand.
#ifndef CG_SUPPORT_SEARCH_H
#define CG_SUPPORT_SEARCH_H

#include <stdint.h>

// Sets the variable `at` to the first index where `is_before`, an expression in `at`, is false; or else to `count`.
#define SEARCH_SORTED(at, count, is_before)                                                                            \
    do {                                                                                                               \
        for (uint32_t low_ = 0, high_ = (count); (at) = low_ + (high_ - low_) / 2, low_ < high_;) {                    \
            if (is_before)                                                                                             \
                low_ = (at) + 1;                                                                                       \
            else                                                                                                       \
                high_ = (at);                                                                                          \
        }                                                                                                              \
    } while (0)

#endif
